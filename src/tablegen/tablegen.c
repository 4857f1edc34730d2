#include "tablegen/tablegen.h"

#include "base/clock.h"
#include "base/paths.h"
#include "prove/prover.h"
#include "run/rule_reproducer.h"
#include "tablegen/describe.h"
#include "tablegen/earlier.h"
#include "tablegen/edits.h"
#include "tablegen/encode.h"
#include "tablegen/lit_test.h"
#include "tablegen/rule.h"

#include <inttypes.h>

enum {
    MOST_CASES = 4096,
};

static const double SECONDS_FOR_ORDINARY_VALUES = 1;

typedef struct {
    Arena *arena;
    const TablegenOptions *options;
    const Backend *backend;
    VECTOR(const Pattern *) patterns;
    VECTOR(Subject) subjects;
    Map name_counts;
    Text rules;
    Describer describer;
    const Platform *platform;
    Batch batch;
    Edits *edits; // Or NULL.
} Prover;

// The first instruction that is the target's own, or else the source's operator.
static const char *name_stem(Arena *arena, const Backend *backend, const Pattern *pattern) {
    RecordList instructions = {0};
    backend_add_instructions(arena, backend, pattern->result, &instructions);
    VECTOR_EACH (record, &instructions)
        if (!text_equal(record_text(arena, *record, "Namespace"), "TargetOpcode"))
            return (*record)->name;
    return pattern->source->head;
}

// The hash is of what the pattern matches, so that a pattern keeps its name when its operands are put right.
static const char *pattern_name(Prover *prover, const Pattern *pattern) {
    Arena *scratch = arena_create();
    Text matched = {.arena = scratch};
    const char *stem = "pattern";
    if (pattern->source && pattern->result) {
        tree_format(&matched, pattern->source, record_stable_name);
        stem = name_stem(scratch, prover->backend, pattern);
    }
    text_append(&matched, pattern->condition);
    uint32_t hash = (uint32_t)hash_bytes(text_string(&matched), matched.length);
    arena_destroy(scratch);
    const char *name = arena_format(prover->arena, "%s[%08" PRIx32 "]", stem, hash);
    unsigned *count = map_get_string(&prover->name_counts, name);
    if (count)
        return arena_format(prover->arena, "%s[%08" PRIx32 ",%u]", stem, hash, ++*count + 1);
    map_put_string(prover->arena, &prover->name_counts, name, ARENA_NEW(prover->arena, unsigned));
    return name;
}

static const char *pattern_text(Arena *arena, const Pattern *pattern) {
    Text text = {.arena = arena};
    if (pattern->source && pattern->result) {
        tree_format(&text, pattern->source, NULL);
        text_append(&text, " => ");
        tree_format(&text, pattern->result, NULL);
    }
    return text_string(&text);
}

// That each lane is a number from 1 up to 16, or its negative, with at most four significant bits.
static Term *is_ordinary(Terms *terms, const Node *node) {
    Shape shape = node->type->shape;
    unsigned fraction = shape.lane_width == 16 ? 10 : shape.lane_width == 32 ? 23 : 52;
    unsigned exponent = shape.lane_width - 1 - fraction;
    Term *holds = term_truth(terms, true);
    for (unsigned i = 0; i < shape.lanes; i++) {
        Term *lane = term_lane(terms, node->value.bits, shape.lane_width, i);
        Term *power = term_add_number(terms, term_extract(terms, lane, fraction, exponent), 1 - (1 << (exponent - 1)));
        holds = term_and(terms, holds, term_less(terms, power, term_number(terms, exponent, 4)));
        holds = term_and(terms, holds, term_equal_number(terms, term_extract(terms, lane, 0, fraction - 3), 0));
    }
    return holds;
}

// The smallest counterexample is mostly a subnormal number, on which a real mistake looks like a known flushing.
static Result with_ordinary_values(Job *job, const Selection *selection, Result found) {
    Term *ordinary = term_truth(job->terms, true);
    VECTOR_EACH (node, &selection->nodes)
        if ((*node)->type->kind == TYPE_VALUE && (*node)->type->shape.kind == LANE_FLOAT &&
            ((*node)->is_input || (*node)->access.alignment))
            ordinary = term_and(job->terms, ordinary, is_ordinary(job->terms, *node));
    Claim narrower = *selection->claim;
    narrower.obligations.items =
        arena_copy(job->arena, narrower.obligations.items, narrower.obligations.count * sizeof(Obligation));
    narrower.obligations.capacity = narrower.obligations.count;
    VECTOR_EACH (obligation, &narrower.obligations)
        obligation->premise = term_and(job->terms, obligation->premise, ordinary);
    Result result = found;
    double deadline = MIN((clock_seconds() + job->deadline) / 2, clock_seconds() + SECONDS_FOR_ORDINARY_VALUES);
    bool is_better = !term_is_ones(ordinary) &&
                     claim_prove(&narrower, job->solver, job->options->steps ? job->deadline : deadline,
                                 job->diagnostics, &result) &&
                     result.counterexample;
    return is_better ? result : found;
}

static void name_flags(Job *job, Selection *selection, const Counterexample *counterexample) {
    const char *name = counterexample->difference.actual.name;
    const Value *row = selection->status_register && name && text_equal(name, "the status")
                           ? backend_look_up(selection->backend, "status_registers", selection->status_register)
                           : NULL;
    json_t *names = row ? json_array() : NULL;
    for (size_t i = 0; row && i < row->list->count; i++)
        json_array_append_new(names, result_string(row->list->items[i].string));
    if (names)
        json_object_set_new(job->fields, "flags", names);
}

static Result decide_case(Job *job, Selection *selection) {
    Result result = {VERDICT_VACUOUS, "nothing passes the pattern's predicates", NULL};
    if (selection->outcome == CASE_UNSUPPORTED)
        return (Result){VERDICT_UNSUPPORTED, selection->reason, NULL};
    if (selection->outcome == CASE_IMPOSSIBLE)
        return result;
    Result nothing = result;
    if (!batch_prove(job, selection->claim, &result))
        return (Result){VERDICT_UNKNOWN, "the claim is in error", NULL};
    if (selection->outcome == CASE_LEFT_OVER && result.verdict == VERDICT_WRONG)
        return (Result){VERDICT_UNSUPPORTED, selection->reason, NULL};
    return selection->outcome != CASE_CLAIMED && result.verdict == VERDICT_PROVED ? nothing : result;
}

// `NAME[hash,2]` has the rules `NAME_hash_2`, `NAME_hash_2_case2` and so on.
static const char *rule_name(Arena *arena, const char *pattern, unsigned number) {
    char *name = arena_string(arena, pattern, strlen(pattern) - 1);
    for (char *at = name; (at = strpbrk(at, "[,"));)
        *at = '_';
    return number > 1 ? arena_format(arena, "%s_case%u", name, number) : name;
}

static void reproduce_case(Job *job, Selection *selection) {
    Text rule = {.arena = job->arena};
    rule_text_append(&rule, selection, "pattern");
    reproduce_rule_text(job, selection->backend->platform, text_string(&rule));
}

// A pattern has the verdict of its worst case, apart from those that are vacuous. Its rules are appended to `rules`,
// and a counterexample gets a reproducer, unless that is NULL.
static Result decide_cases(const Prover *prover, Job *job, Assumptions assumptions, Text *rules) {
    const Pattern *pattern = prover->patterns.items[job->index];
    Result worst = {VERDICT_VACUOUS, NULL, NULL};
    Cases cases = {0};
    unsigned count = 0;
    unsigned written = 0;
    bool writes_rules = rules && prover->options->rules;
    do {
        Selection *selection = ARENA_NEW(job->arena, Selection);
        *selection = (Selection){.terms = job->terms, .backend = prover->backend, .pattern = pattern, .cases = &cases};
        selection->assumptions = assumptions;
        encode_case(selection);
        Result result = ++count > MOST_CASES ? (Result){VERDICT_UNSUPPORTED, "the pattern has too many cases", NULL}
                                             : decide_case(job, selection);
        if (result.counterexample && rules && selection->outcome == CASE_CLAIMED) {
            result = with_ordinary_values(job, selection, result);
            name_flags(job, selection, result.counterexample);
        }
        if (result.verdict == VERDICT_WRONG && rules && (job->options->wants_reproducers || prover->options->llc))
            lit_test_attach(job, selection, result.counterexample);
        if (result.verdict == VERDICT_WRONG && selection->cause)
            result.reason = arena_format(job->arena, "%s, %s", result.reason, selection->cause);
        if (count == 1 || verdict_is_worse(result.verdict, worst.verdict))
            worst = result;
        if (selection->outcome != CASE_CLAIMED || result.verdict == VERDICT_VACUOUS)
            continue;
        if (result.verdict == VERDICT_WRONG && rules && job->options->wants_reproducers)
            reproduce_case(job, selection);
        if (writes_rules && !selection->is_commuted && !selection->is_reversed && !selection->has_poison)
            writes_rules = rule_text_append(rules, selection, rule_name(job->arena, job->subject->name, ++written));
    } while (verdict_is_worse(VERDICT_UNSUPPORTED, worst.verdict) && cases_advance(&cases));
    return worst;
}

static bool holds_under(const Prover *prover, Job *job, Assumptions assumptions) {
    Result result = decide_cases(prover, job, assumptions, NULL);
    return result.verdict == VERDICT_PROVED;
}

// If the pattern holds under all assumptions, the reason names those that it cannot do without.
static const char *blame_assumptions(const Prover *prover, Job *job, const char *reason) {
    Assumptions given = job->options->assumptions;
    Assumptions needed = ~(Assumptions)0;
    if (!holds_under(prover, job, needed))
        return reason;
    Text faults = {.arena = job->arena};
    Text options = {.arena = job->arena};
    for (const AssumptionEntry *entry = ASSUMPTIONS; entry->name; entry++) {
        if (given & entry->assumption)
            continue;
        if (holds_under(prover, job, needed & ~(Assumptions)entry->assumption)) {
            needed &= ~(Assumptions)entry->assumption;
            continue;
        }
        text_separate(&faults, " and ");
        text_append(&faults, entry->fault);
        text_format(&options, " --assume %s", entry->name);
    }
    return arena_format(job->arena, "%s, only because %s;%s accepts that", reason, text_string(&faults),
                        text_string(&options));
}

static bool decide(void *context, Job *job) {
    Text rules = {.arena = job->arena};
    job->result = decide_cases(context, job, job->options->assumptions, &rules);
    if (job->result.counterexample)
        job->result.reason = blame_assumptions(context, job, job->result.reason);
    if (rules.length)
        json_object_set_new(job->fields, "rules", result_string(text_string(&rules)));
    return true;
}

static void describe(void *context, size_t index, Text *input) {
    Prover *prover = context;
    describe_pattern(&prover->describer, prover->patterns.items[index], input);
}

static void identify(void *context, size_t index, Text *claim) {
    Prover *prover = context;
    describe_input(&prover->describer, prover->patterns.items[index], claim);
}

static void receive(void *context, size_t index, json_t *result) {
    Prover *prover = context;
    const Subject *subject = &prover->subjects.items[index];
    const Pattern *pattern = prover->patterns.items[index];
    const char *text = pattern_text(prover->arena, pattern);
    json_object_set_new(result, "pattern", result_string(text));
    EditedLine edited = prover->edits ? edits_find(prover->edits, pattern, text) : (EditedLine){0};
    if (edited.file && (edited.line != subject->line || !path_is_same_file(edited.file, subject->file)))
        json_object_update_new(result,
                               json_pack("{s:o, s:i, s:{s:o, s:i, s:i}}", "file", result_string(edited.file), "line",
                                         (int)edited.line, "instance", "file", result_string(subject->file), "line",
                                         (int)subject->line, "column", 1));
    json_t *difference = json_object_get(json_object_get(result, "counterexample"), "difference");
    if (json_object_get(result, "flags"))
        json_object_set(difference, "names", json_object_get(result, "flags"));
    json_object_del(result, "flags");
    if (!json_object_get(result, "reproducer") && json_object_get(result, "lit_test") &&
        prover->options->batch->wants_reproducers)
        json_object_set_new(result, "reproducer", json_object());
    lit_test_finish(result, prover->options->llc);
    const char *rules = json_string_value(json_object_get(result, "rules"));
    if (rules)
        text_format(&prover->rules, "// %s:%u\n%s", subject->file, subject->line, rules);
    json_object_del(result, "rules");
}

static const Batch *load(Prover *prover, const OutputOptions *sources, Diagnostics *diagnostics) {
    Arena *arena = prover->arena;
    const TablegenOptions *options = prover->options;
    prover->backend = backend_load(arena, prover->platform, sources, diagnostics);
    if (!prover->backend)
        return NULL;
    prover->describer = (Describer){.arena = arena, .backend = prover->backend};
    VECTOR_EACH (pattern, &prover->backend->outputs.matcher.patterns) {
        const char *name = pattern_name(prover, pattern);
        const char *stem = arena_string(arena, name, strcspn(name, "["));
        if (!batch_selects(options->batch, name) && !batch_selects(options->batch, stem))
            continue;
        VECTOR_PUSH(arena, &prover->patterns, pattern);
        VECTOR_PUSH(arena, &prover->subjects, (Subject){name, pattern->file, pattern->line, 1, options->target});
    }
    prover->batch = (Batch){.subjects = prover->subjects.items,
                            .count = prover->subjects.count,
                            .options = options->batch,
                            .decide = decide,
                            .always_decides = options->rules,
                            .describe = describe,
                            .identify = identify,
                            .compare = describe,
                            .numbers_namesakes = true,
                            .receive = receive,
                            .context = prover};
    return &prover->batch;
}

static const Batch *load_earlier(void *context, const OutputOptions *sources, Diagnostics *diagnostics) {
    const Prover *current = context;
    Prover *prover = ARENA_NEW(current->arena, Prover);
    *prover = (Prover){current->arena, current->options, .platform = current->platform};
    return load(prover, sources, diagnostics);
}

// Puts in the ledger what llvm-tblgen reads or wrote, so that no output replaces it.
static void protect_inputs(Arena *arena, const OutputOptions *outputs) {
    StringList folders = {0};
    VECTOR_PUSH(arena, &folders,
                outputs->saved ? outputs->saved : arena_format(arena, "%s/lib/Target", outputs->llvm_source));
    if (!outputs->saved)
        VECTOR_PUSH(arena, &folders, arena_format(arena, "%s/include", outputs->llvm_source));
    VECTOR_EACH (folder, &outputs->includes)
        VECTOR_PUSH(arena, &folders, *folder);
    files_find(arena, &folders, outputs->saved ? "GenDAGISel.inc or Records.txt" : ".td",
               &(Diagnostics){.arena = arena});
}

static const Platform *platform_with_nodes(Arena *arena, Platforms *platforms, const char *target) {
    const Platform *platform = platforms_get_with_nodes(platforms, target);
    scope_define_builtins(arena, platform->library->globals, SELECTOR_BUILTINS);
    return platform;
}

const Backend *tablegen_load_backend(Arena *arena, const char *target, const OutputOptions *options,
                                     Platforms *platforms) {
    protect_inputs(arena, options);
    if (files_embedded(arena, arena_format(arena, "semantics/dag/%s/", target)).count)
        return backend_load(arena, platform_with_nodes(arena, platforms, target), options, platforms->diagnostics);
    diagnostics_file_error(platforms->diagnostics, options->saved ? options->saved : options->llvm_source,
                           "the selection nodes of %s are not modelled, so its backend cannot be read", target);
    return NULL;
}

void tablegen_prove(Arena *arena, const TablegenOptions *options, Platforms *platforms, Report *report) {
    Diagnostics *diagnostics = platforms->diagnostics;
    protect_inputs(arena, &options->outputs);
    const Platform *platform = platform_with_nodes(arena, platforms, options->target);
    Prover prover = {arena, options, .platform = platform, .rules.arena = arena};
    const char *backend = backend_global(&(Backend){.platform = platform}, "backend").string;
    EarlierBackend earlier = {arena, options, backend, report, load_earlier, .context = &prover};
    if (!report->options.since)
        earlier_note_inputs(&earlier);
    else if (!earlier_begin(&earlier, platforms) || (!options->outputs.save && earlier_is_same(&earlier)))
        return;
    if (!load(&prover, &options->outputs, diagnostics))
        return;
    if (!prover.patterns.count)
        diagnostics_file_error(
            diagnostics, options->outputs.saved ? options->outputs.saved : options->outputs.llvm_source,
            "nothing to check: %s",
            prover.backend->outputs.matcher.patterns.count ? "no pattern matches the filter" : "there are no patterns");
    (earlier.since ? earlier_compare : earlier_remember)(&earlier, &prover.batch);
    if (earlier.since) {
        RevisedFileList files = inputs_own(arena, &earlier.inputs, backend);
        prover.edits = edits_read(&earlier.since->revision, &files);
        prover.batch.since = earlier.since;
    }
    text_format(&prover.rules, "target %s\n\n", options->target);
    batch_run(&prover.batch, report);
    if (options->rules && prover.patterns.count)
        report_write_output(options->rules, text_string(&prover.rules), diagnostics);
}
