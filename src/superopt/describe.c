// The field "superopt" of a result, as docs/superopt.md has it.
#include "function/llc.h"
#include "function/setting.h"
#include "superopt/exports.h"
#include "superopt/generalise.h"
#include "superopt/library.h"
#include "superopt/optimisation.h"
#include "superopt/pat.h"

#include <ctype.h>

// It goes by the wall clock, and gets at least so long however short the search is.
static const double SHORTEST_GENERALISING_SECONDS = 3;

static const char *const ORIGIN_NAMES[] = {"selector", "search", "windows"};

// llc's flags may add features too.
static const char *test_function(Arena *arena, const Function *function, const ModulesOptions *options) {
    StringList command = llc_command(arena, options->llc, &options->llc_flags);
    Setting setting = setting_create(arena, options->overrides, &command);
    return exports_function_text(arena, function, &setting.overrides);
}

static json_t *strings_json(const StringList *strings) {
    json_t *list = json_array();
    VECTOR_EACH (string, strings)
        json_array_append_new(list, result_string(*string));
    return list;
}

json_t *describe_measurement(const Measurement *measurement) {
    if (measurement->problem)
        return json_pack("{s:o}", "problem", result_string(measurement->problem));
    json_t *constants = json_array();
    VECTOR_EACH (constant, &measurement->constants)
        json_array_append_new(
            constants,
            json_pack("{s:s, s:o*}", "value", constant->value, "instruction",
                      constant->instruction == SIZE_MAX ? NULL : json_integer((json_int_t)constant->instruction)));
    return json_pack("{s:f, s:I, s:o, s:o}", "cost", measurement->cost, "bytes", (json_int_t)measurement->size,
                     "instructions", strings_json(&measurement->instructions), "constants", constants);
}

static json_t *mnemonics_json(Arena *arena, const Catalogue *catalogue) {
    StringList mnemonics = {0};
    VECTOR_EACH (primitive, &catalogue->primitives) {
        const char *word = "";
        VECTOR_EACH (token, &(*primitive)->tokens)
            for (const char *at = token->literal; at && *at && !*word && !(at == token->literal && *at == '.'); at++)
                word = isalpha((unsigned char)*at) ? arena_string(arena, at, text_word_length(at, "")) : "";
        if (*word && !text_list_contains(&mnemonics, word))
            VECTOR_PUSH(arena, &mnemonics, word);
    }
    return strings_json(&mnemonics);
}

static json_t *coverage_json(const Optimisation *run, const Coverage *coverage) {
    return json_pack("{s:I, s:f}", "forms", (json_int_t)coverage->primitive_count, "exhausted_below",
                     (double)coverage->exhausted / measure_scale(run->model.measure));
}

json_t *describe_search(const Optimisation *run, const Improvement *improvement) {
    const Catalogue *whole = improvement->whole;
    // A search goes by the sum of the instructions' costs, and code may take fewer cycles than that.
    bool is_exhaustive = improvement->whole && run->best.compiled.text && run->model.measure < MEASURE_LATENCY &&
                         improvement->wide.exhausted >= optimisation_cost_to_beat(run);
    json_t *search =
        json_pack("{s:b, s:I, s:I, s:I, s:f, s:f}", "exhaustive", is_exhaustive, "windows",
                  (json_int_t)improvement->window_count, "windows_exhausted",
                  (json_int_t)improvement->windows_exhausted, "candidates", (json_int_t)improvement->candidates,
                  "seconds", improvement->seconds, "seconds_to_best", improvement->seconds_to_best);
    if (!whole)
        return search;
    StringList classes = {0};
    for (const Bank *bank = whole->key.banks.items; bank < whole->key.banks.items + whole->key.banks.count; bank++)
        if (bank->width)
            VECTOR_PUSH(run->arena, &classes, bank->class->name);
    json_object_update_new(search,
                           json_pack("{s:o, s:b, s:o, s:o}", "classes", strings_json(&classes), "lanewise",
                                     whole->key.banks.slices > 1, "plain", coverage_json(run, &improvement->narrow),
                                     "all", coverage_json(run, &improvement->wide)));
    if (run->optimiser->is_verbose)
        json_object_set_new(search, "mnemonics", mnemonics_json(run->arena, whole));
    return search;
}

// Which registers an expression's values are in is an accident of cutting it out, so copies make no gain there.
static double gain_of(const Optimisation *run) {
    const Measurement *found = &run->best.measurement;
    double gain = run->llc.cost - found->cost;
    if (!run->optimiser->options->expressions || run->model.measure != MEASURE_INSTRUCTIONS || gain <= 0)
        return gain;
    double copies = (double)measure_copies(run->arena, run->function, &run->llc) -
                    (double)measure_copies(run->arena, run->function, found);
    return MAX(gain - MAX(copies, 0), 0);
}

// Returns whether the best code is a gain over llc's that llvm-mca does not dispute.
static bool compare_with_llc(const Optimisation *run) {
    if (!optimisation_has_llc(run))
        return false;
    double gain = gain_of(run);
    json_object_set_new(run->fields, "gain", json_real(gain));
    if (gain <= 0 || run->model.measure >= MEASURE_LATENCY)
        return gain > 0;
    Timing theirs = measure_timing(run->arena, &run->model, &run->llc.instructions);
    Timing ours =
        theirs.problem ? theirs : measure_timing(run->arena, &run->model, &run->best.measurement.instructions);
    bool is_slower = !ours.problem && (ours.latency > theirs.latency || ours.throughput > theirs.throughput);
    json_object_set_new(run->fields, "timing",
                        ours.problem ? json_pack("{s:o}", "problem", result_string(ours.problem))
                                     : json_pack("{s:s, s:[f, f], s:[f, f], s:b}", "cpu", run->model.cpu, "latency",
                                                 theirs.latency, ours.latency, "throughput", theirs.throughput,
                                                 ours.throughput, "slower", is_slower));
    return !is_slower;
}

typedef VECTOR(const Finding *) FindingList;

// The findings that the best code is made of.
static FindingList pieces_of(const Optimisation *run) {
    FindingList pieces = {0};
    const Composition *composition = &run->improvement.best;
    for (size_t i = 0; i < composition->pieces.count && run->best.origin != ORIGIN_SELECTOR; i++)
        if (run->best.origin != ORIGIN_WINDOWS ||
            strstr(run->best.compiled.text, optimisation_piece_name(run->arena, i)))
            VECTOR_PUSH(run->arena, &pieces, composition->pieces.items[i]);
    return pieces;
}

static double generalising_seconds(const Optimisation *run, size_t findings) {
    double seconds = MAX(run->optimiser->options->modules.batch->timeout, SHORTEST_GENERALISING_SECONDS);
    return batch_is_interrupted() ? 0 : seconds / (double)findings;
}

static json_t *rules_json(const Optimisation *run) {
    const SuperoptOptions *options = run->optimiser->options;
    FindingList pieces = pieces_of(run);
    json_t *rules = json_array();
    VECTOR_EACH (piece, &pieces) {
        Arena *scratch = arena_create();
        if (options->is_from_scratch ||
            !library_has(scratch, run->optimiser->selector, run->function, &run->flow, *piece)) {
            Generalising generalising = {run->job->solver, .seconds = generalising_seconds(run, pieces.count)};
            const Symbols *symbols =
                options->outputs[OUTPUT_RULES] ? generalise_finding(scratch, *piece, &generalising) : NULL;
            json_array_append_new(rules,
                                  result_string(finding_text(scratch, *piece, symbols ? symbols : &(Symbols){0})));
        }
        arena_destroy(scratch);
    }
    return rules;
}

// Code that the search made alone is one pattern. Otherwise each finding in it is.
static json_t *patterns_json(const Optimisation *run, const Opcodes *opcodes) {
    const Improvement *improvement = &run->improvement;
    FindingList findings = pieces_of(run);
    if (run->best.origin == ORIGIN_SEARCH && improvement->whole_window) {
        Finding whole = composition_finding(run->arena, &improvement->best, run->function, &run->flow,
                                            improvement->catalogue, improvement->whole_window);
        findings.count = 0;
        VECTOR_PUSH(run->arena, &findings, arena_copy(run->arena, &whole, sizeof whole));
    }
    json_t *patterns = json_array();
    if (!findings.count)
        json_array_append_new(
            patterns,
            json_pack("{s:s}", "obstacle", "its code is the selector's, which `select --explain` gives the rules for"));
    VECTOR_EACH (finding, &findings) {
        Arena *scratch = arena_create();
        Pat pat = pat_write(scratch, opcodes, run->function->features, *finding, run->job->solver,
                            generalising_seconds(run, findings.count));
        json_array_append_new(patterns, json_pack("{s:s*, s:s*}", "text", pat.text, "obstacle", pat.obstacle));
        arena_destroy(scratch);
    }
    return patterns;
}

void describe_best(const Optimisation *run) {
    const SuperoptOptions *options = run->optimiser->options;
    json_object_update_new(run->fields,
                           json_pack("{s:o, s:s, s:o}", "found", describe_measurement(&run->best.measurement), "origin",
                                     ORIGIN_NAMES[run->best.origin], "assembly",
                                     result_string(optimisation_text(run, &run->best.compiled))));
    bool gains = compare_with_llc(run);
    if (gains || !options->expressions)
        json_object_set_new(run->fields, "rules", rules_json(run));
    const Opcodes *opcodes = map_get_string(&run->optimiser->opcodes, run->model.target->name);
    if (opcodes && (gains || !options->modules.llc))
        json_object_set_new(run->fields, "patterns", patterns_json(run, opcodes));
    const char *text = gains ? test_function(run->arena, run->function, &options->modules) : NULL;
    if (text)
        json_object_set_new(run->fields, "test",
                            json_pack("{s:o, s:s, s:b}", "function", result_string(text), "triple",
                                      run->function->triple, "packets", run->model.target->packet_words != 0));
}
