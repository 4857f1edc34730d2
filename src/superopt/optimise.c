#include "superopt/optimise.h"

#include "base/clock.h"
#include "function/realignment.h"
#include "superopt/optimisation.h"
#include "superopt/placement.h"
#include "targets/mode.h"

// It goes by the wall clock, and gets at least so long however short the search is.
static const double SHORTEST_PROOF_SECONDS = 10;

static double proof_seconds(const Optimisation *run) {
    return MAX(run->optimiser->options->modules.batch->timeout, SHORTEST_PROOF_SECONDS);
}

static void note_failure(Optimisation *run, Verdict verdict, const char *reason) {
    if (!run->failure.reason)
        run->failure = (Result){verdict, reason, NULL};
}

// The code becomes the best if it is cheaper, and can be proved.
static void consider_code(Optimisation *run, CodeOrigin origin, Compiled compiled) {
    Job *job = run->job;
    if (compiled.problem) {
        note_failure(run, VERDICT_UNSUPPORTED, compiled.problem);
        return;
    }
    Measurement measurement =
        measure_assembly(run->arena, &run->model, optimisation_text(run, &compiled), run->function->ir->name);
    if (measurement.problem)
        note_failure(run, VERDICT_UNSUPPORTED, measurement.problem);
    if (measurement.problem || (run->best.compiled.text && measurement.cost >= run->best.measurement.cost))
        return;
    Job proof = *job;
    proof.deadline = clock_seconds() + proof_seconds(run);
    proof.fields = json_object();
    proof.result = (Result){VERDICT_UNKNOWN, "its code is in error", NULL};
    compiled_prove(&compiled, run->function, &proof);
    if (proof.result.verdict == VERDICT_PROVED)
        run->best = (ProvedCode){origin, compiled, measurement};
    else if (proof.result.verdict == VERDICT_UNSUPPORTED)
        note_failure(run, VERDICT_UNSUPPORTED, proof.result.reason);
    else
        note_failure(run, VERDICT_UNKNOWN,
                     arena_format(run->arena, "the code of the %s was not proved: %s",
                                  origin == ORIGIN_SEARCH ? "search" : "selector", proof.result.reason));
    json_decref(proof.fields);
}

// An expression is searched only for what beats llc.
unsigned optimisation_cost_to_beat(const Optimisation *run) {
    bool is_against_llc = run->optimiser->options->expressions && optimisation_has_llc(run);
    const Measurement *measurement = is_against_llc ? &run->llc : &run->best.measurement;
    Measure measure = run->model.measure;
    if (!measurement->instructions.count || measure >= MEASURE_LATENCY)
        return MOST_LEVELS;
    return (unsigned)MIN(measurement->cost - (double)(measure == MEASURE_SIZE ? measurement->return_size : 1),
                         MOST_LEVELS);
}

static void announce(void *context, double cost, double seconds) {
    const Optimisation *run = context;
    bool is_interactive = terminal_is_interactive(stderr);
    if ((is_interactive || run->optimiser->is_verbose) &&
        cost * measure_scale(run->model.measure) < optimisation_cost_to_beat(run))
        fprintf(stderr, "%s%s: %s %g before the return, after %.2f s\n", is_interactive ? "\r\033[K" : "",
                terminal_defuse(run->arena, run->function->ir->name), MEASURE_NAMES[run->model.measure], cost, seconds);
}

static const Source *rules_of(const Optimisation *run, const Composition *composition) {
    Text text = {.arena = run->arena};
    text_format(&text, "target %s\n", run->model.target->name);
    for (size_t i = 0; i < composition->pieces.count; i++)
        text_format(&text, "rule %s\n%s", optimisation_piece_name(run->arena, i),
                    finding_text(run->arena, composition->pieces.items[i], &(Symbols){0}));
    return source_create(run->arena, "the findings", text.data, text.length);
}

static void search(Optimisation *run) {
    const Optimiser *optimiser = run->optimiser;
    const SuperoptOptions *options = optimiser->options;
    const Function *function = run->function;
    run->flow = dataflow_create(run->arena, function);
    if (options->is_from_scratch && !run->flow.is_whole) {
        note_failure(
            run, VERDICT_UNSUPPORTED,
            "--from-scratch takes only code that computes one register from others, with no memory and no branch");
        return;
    }
    run->improvement = improve_function(&(ImproveOptions){run->arena, function, &run->flow, optimiser->catalogues,
                                                          run->model, run->job->solver, options->modules.batch->timeout,
                                                          (size_t)options->megabytes << 20, optimiser->processes,
                                                          optimisation_cost_to_beat(run), announce, run});
    if (run->improvement.problem) {
        note_failure(run, VERDICT_UNSUPPORTED, arena_format(run->arena, "%s", run->improvement.problem));
        return;
    }
    const Composition *best = &run->improvement.best;
    if (run->improvement.catalogue && run->flow.is_whole && !best->price.missing)
        consider_code(run, ORIGIN_SEARCH,
                      placement_compile(run->machine, function, &run->flow, run->improvement.catalogue, best));
    bool is_settled = run->improvement.wide.is_complete && run->best.origin == ORIGIN_SEARCH;
    if (!options->is_from_scratch && best->pieces.count && !is_settled)
        consider_code(run, ORIGIN_WINDOWS,
                      selector_compile(optimiser->selector, run->arena, function, rules_of(run, best)));
    json_object_set_new(run->fields, "search", describe_search(run, &run->improvement));
}

static void consider_selector(Optimisation *run) {
    if (run->optimiser->options->is_from_scratch)
        return;
    consider_code(run, ORIGIN_SELECTOR, selector_compile(run->optimiser->selector, run->arena, run->function, NULL));
    if (run->best.compiled.text && run->best.origin == ORIGIN_SELECTOR)
        json_object_set_new(run->fields, "selector", describe_measurement(&run->best.measurement));
}

// One instruction and the return leave nothing to gain.
static bool is_worth_searching(const Optimisation *run) {
    return !run->optimiser->options->expressions || run->model.measure != MEASURE_INSTRUCTIONS ||
           run->llc.instructions.count - measure_copies(run->arena, run->function, &run->llc) > 2;
}

// It is no gain to leave undone what llc was asked to do.
static const char *comparison_problem(const Optimisation *run) {
    const Map *attributes = &run->function->ir->attributes;
    const Measurement *found = &run->best.measurement;
    if (realignment_is_needed(run->function))
        return "not compared, since the found code does not realign the stack";
    if (map_get_string(attributes, "optnone"))
        return "not compared, since optnone keeps llc from optimising";
    bool wants_size = map_get_string(attributes, "optsize") || map_get_string(attributes, "minsize");
    if (wants_size && found->cost < run->llc.cost && found->size > run->llc.size)
        return "not compared, since llc optimises for size, and the found code is larger";
    return NULL;
}

void optimise_function(const Optimiser *optimiser, const Function *function, const Object *llc_code, Job *job) {
    const SuperoptOptions *options = optimiser->options;
    const char *refusal = selector_refusal(job->arena, function);
    if (refusal || function->ir->has_loop) {
        job->result =
            (Result){VERDICT_UNSUPPORTED, refusal ? refusal : "a loop, whose expressions --expressions searches", NULL};
        return;
    }
    TargetInfo *machine = target_info_load(job->arena, function->platform, function->features);
    const Recipe *leave = target_info_recipe(machine, RECIPE_LEAVE, NULL, NULL);
    CostModel model = {options->measure, mode_target(job->arena, machine->target, function->features),
                       options->tune ? options->tune : function->cpu, options->mca,
                       leave ? leave->lines.items[0] : NULL};
    Optimisation run = {optimiser,
                        function,
                        job,
                        job->arena,
                        machine,
                        model,
                        .fields = json_pack("{s:s}", "measure", MEASURE_NAMES[model.measure])};
    json_object_set_new(job->fields, "superopt", run.fields);
    if (model.measure >= MEASURE_LATENCY)
        json_object_set_new(run.fields, "cpu", result_string(model.cpu));
    if (llc_code)
        run.llc = measure_function(job->arena, &model, llc_code, function->ir->name);
    // The first of equals wins, and only the search's code can be written as a pattern.
    if (!options->expressions)
        consider_selector(&run);
    if (is_worth_searching(&run))
        search(&run);
    if (options->expressions)
        consider_selector(&run);
    if (llc_code) {
        run.llc.problem = run.llc.problem ? run.llc.problem : comparison_problem(&run);
        json_object_set_new(run.fields, "llc", describe_measurement(&run.llc));
    }
    note_failure(&run, VERDICT_UNKNOWN,
                 batch_is_interrupted() ? "the search was interrupted before it found any code"
                                        : "the search found no code in its time");
    job->result = run.best.compiled.text ? (Result){VERDICT_PROVED, "", NULL} : run.failure;
    if (run.best.compiled.text)
        describe_best(&run);
}
