#include "function/proof.h"

#include "base/clock.h"
#include "base/limit.h"
#include "base/text.h"
#include "function/byval.h"
#include "function/confirm.h"
#include "function/exceptions.h"
#include "function/excuses.h"
#include "function/explain_events.h"
#include "function/fast_math.h"
#include "function/frame.h"
#include "function/frame_address.h"
#include "function/reproducer.h"
#include "function/routines.h"
#include "function/variadic.h"
#include "ir/provenance.h"
#include "ir/regroup.h"
#include "prove/adoption.h"
#include "prove/blame.h"
#include "targets/mode.h"

enum {
    DEPTHS = 4, // Of unrolling, each twice the last.
    UNROLLING_FOR_RUNS = 4,
    MOST_UNCUT_JOINS = 3, // In a function without calls and loops, whose proof then needs no guesses.
};

static const double SHARE_FOR_PROOF = 0.8; // Of the time. The rest is kept for finding a bug.

static const double SHARE_FOR_SECOND_TRY = 0.75; // Of what is left when the first falters.

static const double SHARE_FOR_TERMS = 0.9; // Of the memory, in a function with events.

// In the order of their numbers. The first goes without saying.
static const char *const ROUNDINGS[] = {"", " when rounding downwards", " when rounding upwards",
                                        " when rounding towards zero"};

// One way to read the function. The first is the strict one, and the others only explain or excuse a counterexample.
typedef struct {
    Assumptions assumptions;
    bool assumes_no_aliasing;
    bool spreads_poison;
    bool frees_padding;
    unsigned rounding;     // Under `strictfp`, the mode on entry.
    bool keeps_duplicates; // See `merges_duplicates` in Flow.

    // See IrOptions.
    bool settles_choices;
    unsigned unrolling;
    bool spares_memory;

    bool opens_choices; // See path_start_diagrams.
    bool only_builds;   // The claim is not decided.
} Reading;

typedef struct {
    const Function *function;
    const Object *object;
    const Symbol *symbol;
    const ProofOptions *options;
    Job *job;
    Decoder *decoder;
    const HintIndex *hints; // Or NULL.
    bool has_events;
    double size_limit; // On the job's arena.
    bool lacks_memory; // For the proof with guesses.
    double withheld;   // The effort that is kept for its second try.
    IrOptions guess;
    const FrameLayout *frame;
    int64_t frame_offset; // See frame_address.h.

    Reading reading;
    Segment *segment;
    const Obligation *broken; // By the last counterexample.
    Model model;
    Result result;
    bool is_in_error;
    const RegroupPlan *regroup_plan;
} Proof;

static void keep_model(void *context, const Obligation *broken, const Model *model) {
    Proof *proof = context;
    proof->broken = broken;
    proof->model = *model;
}

static const RegroupPlan *plan_regrouping(const Proof *proof) {
    TermList results = {0};
    VECTOR_EACH (obligation, &proof->segment->claim.obligations)
        if (obligation->comparison)
            VECTOR_PUSH(proof->job->arena, &results, obligation->comparison->actual);
    return regroup_plan(proof->job->arena, proof->segment->ir->regrouping, &results);
}

// A volatile access to an alloca needs the frame, which only a run with events finds.
static bool may_have_volatile_alloca(const IrFunction *function) {
    bool has_alloca = false;
    bool has_volatile = false;
    VECTOR_EACH (instruction, &function->code.instructions) {
        has_alloca |= instruction->opcode == IR_ALLOCA;
        has_volatile |= text_list_contains(&instruction->flags, "volatile");
    }
    return has_alloca && has_volatile;
}

// An alloca that no call can see stays an object of the IR's own where nothing is guessed.
static bool needs_frame(const Proof *proof) {
    return proof->reading.settles_choices || may_have_volatile_alloca(proof->function->ir) ||
           ir_lets_alloca_escape(proof->job->arena, proof->function->ir);
}

static void charge(const Job *job, double effort) {
    Search search = search_create(job->solver, job->terms, job->deadline);
    search.meter.effort = effort;
    search_charge(&search);
}

// What is left for the prover is mostly either easy or hopeless, so it gets only a part of the time and the steps.
static void hurry(void *context) {
    Proof *proof = context;
    Job *job = proof->job;
    Terms *terms = job->terms;
    terms->deadline = job->deadline -= MAX(job->deadline - clock_seconds(), 0) * SHARE_FOR_SECOND_TRY;
    double effort = terms->work_limit > terms->work
                        ? (double)(terms->work_limit - terms->work) * EFFORT_PER_TERM_STEP * SHARE_FOR_SECOND_TRY
                        : 0;
    charge(job, effort);
    proof->withheld += effort;
}

static Segment *prepare(Proof *proof) {
    Segment *segment = segment_create(proof->function, proof->object, proof->symbol, proof->decoder, proof->job);
    segment->claim.context = proof;
    segment->ir->assumptions = proof->reading.assumptions;
    segment->ir->spreads_poison = proof->reading.spreads_poison;
    segment->ir->frees_padding = proof->reading.frees_padding;
    segment->ir->regroup_plan = proof->regroup_plan;
    segment->ir->host.environment.rounding = segment->machine->host.environment.rounding = proof->reading.rounding;
    segment->flow.merges_duplicates = !proof->reading.keeps_duplicates;
    if (!proof->has_events)
        return segment;
    IrOptions options = proof->guess;
    options.settles_choices = proof->reading.settles_choices;
    options.unrolling = proof->reading.unrolling;
    options.spares_memory = proof->reading.spares_memory;
    // What a result's buffer holds is not cut.
    if (proof->hints && options.settles_choices && !segment->passing.result_address.count) {
        segment->flow.hints = proof->hints;
        segment->flow.merges_duplicates = false;
        options.cuts = proof->hints->is_hinted;
    }
    segment->opens_choices = proof->reading.opens_choices;
    segment_expect_events(segment, options);
    if (needs_frame(proof)) {
        frame_apply(segment, proof->frame, &proof->options->hints);
        segment->flow.is_provisional = segment->ir->options.seeks_places = frame_is_open(segment);
    }
    segment->flow.is_provisional |= options.calls_long_copies;
    if (options.settles_choices && !segment->opens_choices && !segment->flow.is_provisional && !segment->flow.hints)
        segment->claim.falter = hurry;
    return segment;
}

// Returns whether the run has shown a better guess.
static bool learn(Proof *proof, Segment *segment) {
    if (segment->flow.seeks_frame_address && (proof->frame_offset = frame_address_find(&segment->flow)))
        return true;
    if (segment->flow.seeks_frame_address && !segment_obstacle(segment).reason &&
        !flow_has_better_guess(&segment->flow))
        segment->flow.undecided = "no place was found where the code saves its caller's frame pointer";
    proof->guess.fused |= adoption_fused_widths(segment->machine->host.nans);
    VECTOR_EACH (length, &segment->flow.copy_lengths)
        VECTOR_PUSH(proof->job->arena, &proof->guess.called_lengths, *length);
    if (segment_obstacle(segment).reason)
        return false;
    if (flow_has_better_guess(&segment->flow))
        return true;
    if (segment->frame && frame_is_open(segment))
        proof->frame = frame_improve(segment);
    proof->guess.calls_long_copies = false;
    return segment->flow.is_provisional;
}

static void attempt(void *context) {
    Proof *proof = context;
    Segment *segment = NULL;
    bool has_run = false;
    do {
        segment = proof->segment = prepare(proof);
        segment_enter(segment);
        frame_address_enter(segment, proof->frame_offset);
        has_run = segment_run(segment, proof->reading.assumes_no_aliasing);
    } while (learn(proof, segment));
    if (!has_run) {
        proof->result = segment_obstacle(segment);
        return;
    }
    frame_address_require(segment, proof->frame_offset);
    exceptions_require(segment);
    segment_leave(segment);
    segment_finish(segment);
    if (segment->ir->regrouping && !proof->regroup_plan && (proof->regroup_plan = plan_regrouping(proof))) {
        attempt(proof);
        return;
    }
    segment->claim.observe = keep_model;
    if (proof->reading.only_builds)
        return;
    proof->is_in_error = !batch_prove(proof->job, &segment->claim, &proof->result);
}

static Result decide(Proof *proof, Reading reading) {
    proof->reading = reading;
    proof->result = (Result){VERDICT_UNKNOWN, "", NULL};
    if (!diagnostics_try(proof->job->diagnostics, attempt, proof))
        proof->is_in_error = true;
    if (proof->result.verdict == VERDICT_VACUOUS)
        proof->result.verdict = VERDICT_PROVED;
    return proof->result;
}

static bool needs_rounding(const Segment *segment) {
    return segment->ir->host.environment.needs_rounding || segment->machine->host.environment.needs_rounding;
}

// Under `strictfp`, the code must be right in each rounding mode.
static Result decide_in_each_mode(Proof *proof, Reading reading) {
    Result result = decide(proof, reading);
    while (result.verdict == VERDICT_PROVED && needs_rounding(proof->segment) &&
           ++reading.rounding < COUNT_OF(ROUNDINGS)) {
        Result next = decide(proof, reading);
        // A mode that the IR rules out is no reason to call it always undefined.
        result = next.verdict == VERDICT_PROVED && !*result.reason ? result : next;
    }
    return result;
}

static bool may_rule_out_aliasing(const Proof *proof) {
    return proof->function->ir->has_alias_metadata || proof->segment->ir->has_unused_promises;
}

static bool has_limited_call(const Proof *proof) {
    VECTOR_EACH (event, &proof->segment->ir->events)
        if ((*event)->call && ((*event)->call->is_limited || ir_may_spare_frame(proof->segment->ir, (*event)->call)))
            return true;
    return false;
}

static Result excused(const Proof *proof, Result strict, const char *excuse) {
    return (Result){VERDICT_UNKNOWN,
                    arena_format(proof->job->arena, "%s, but %s might allow it", strict.reason, excuse), NULL};
}

// A counterexample counts only if there is one under the lenient reading too. That reading proves nothing.
static Result decide_again(Proof *proof, Result strict, Reading lenient, const char *excuse) {
    Result result = decide(proof, lenient);
    return result.verdict == VERDICT_WRONG ? result : excused(proof, strict, excuse);
}

// Some of what the IR says is modelled only in part, and always so that the code is allowed less.
static Result rule_out_excuses(Proof *proof, Result result) {
    const IrFunction *ir = proof->function->ir;
    Reading lenient = proof->reading;
    if (result.counterexample && ir->excuse)
        return excused(proof, result, ir->excuse);
    if (result.counterexample && proof->segment->ir->excuse)
        return excused(proof, result, proof->segment->ir->excuse);
    const char *in_memory =
        result.counterexample ? excuse_in_memory(proof->segment, proof->broken, &proof->model) : NULL;
    if (in_memory)
        return excused(proof, result, in_memory);
    const char *replaced = result.counterexample ? routine_replaced(ir, proof->symbol) : NULL;
    if (replaced)
        return excused(proof, result, arena_format(proof->job->arena, "what a backend knows of %s", replaced));
    if (result.counterexample && proof->segment->ir->has_frozen_poison) {
        lenient.spreads_poison = true;
        result = decide_again(proof, result, lenient, "the poison lanes that an intrinsic is given");
    }
    if (result.counterexample && proof->segment->ir->has_padded) {
        lenient.frees_padding = true;
        result = decide_again(proof, result, lenient, "the unspecified bits that pad a stored value");
    }
    if (result.counterexample && proof->segment->flow.calls_routine &&
        proof->segment->ir->consulted & ~lenient.assumptions & ASSUME_ANY_NAN) {
        lenient.assumptions |= ASSUME_ANY_NAN;
        result = decide_again(proof, result, lenient, "the NaN that a routine really returns");
    }
    if (result.counterexample && has_limited_call(proof)) {
        lenient.spares_memory = true;
        result = decide_again(proof, result, lenient, "the attributes of a callee");
    }
    if (result.counterexample && may_rule_out_aliasing(proof)) {
        lenient.assumes_no_aliasing = true;
        result = decide_again(proof, result, lenient, "what the IR says of aliasing");
    }
    return result;
}

// It works on a copy, so that the counterexample stays as it is.
static Verdict decide_assuming(void *context, Assumptions added) {
    Proof proof = *(const Proof *)context;
    Result result = decide_in_each_mode(
        &proof, (Reading){.assumptions = proof.reading.assumptions | added, .unrolling = proof.reading.unrolling});
    return result.verdict;
}

static void add_source_lines(const Proof *proof, Counterexample *counterexample) {
    const Section *section = proof->symbol->section;
    const unsigned *lines = object_lines(proof->job->arena, proof->function->platform->target, proof->object, section);
    VECTOR_EACH (step, &counterexample->machine)
        step->line = lines[step->offset ? step->offset - 1 : 0];
    VECTOR_EACH (step, &counterexample->ir)
        step->source = map_get_string(&proof->function->ir->sources, step->text);
    json_object_set_new(proof->job->fields, "assembly", result_string(proof->object->path));
}

// Guesses say nothing of concrete inputs, so the function is read again without them.
static json_t *run_unrolled(const Proof *proof, bool is_proved) {
    Proof plain = *proof;
    Result result = decide(&plain, (Reading){.assumptions = proof->options->assumptions,
                                             .keeps_duplicates = true,
                                             .unrolling = UNROLLING_FOR_RUNS,
                                             .spares_memory = true,
                                             .only_builds = true});
    bool is_built = !plain.is_in_error && plain.segment->claim.observe && !claim_unsupported(&plain.segment->claim);
    return is_built ? confirm_samples(plain.segment, proof->options->inputs, is_proved)
                    : json_pack("{s:i, s:o}", "inputs", 0, "message",
                                result_string(*result.reason ? result.reason : OUT_OF_TIME));
}

// A proof that a real run contradicts rests on some mistake of ours or of the oracle's, and is not given.
static Result run_samples(const Proof *proof, Result result) {
    bool is_proved = result.verdict == VERDICT_PROVED;
    json_t *run = proof->has_events ? run_unrolled(proof, is_proved)
                                    : confirm_samples(proof->segment, proof->options->inputs, is_proved);
    json_object_set_new(proof->job->fields, "run", run);
    if (!is_proved || !json_integer_value(json_object_get(run, "failing")))
        return result;
    return (Result){VERDICT_UNKNOWN, "it was proved, but a real run disagrees with the IR", NULL};
}

// A counterexample should show the very instructions that ran, so it is looked for again in the code as it stands.
static Result retrace(Proof *proof, Result merged) {
    Proof again = *proof;
    again.reading.keeps_duplicates = true;
    Result result = decide(&again, again.reading);
    if (!result.counterexample)
        return merged;
    *proof = again;
    return result;
}

// A counterexample says more, so it comes first.
static Result with_data_defect(const Proof *proof, Result result) {
    bool is_open = result.verdict == VERDICT_PROVED || result.verdict == VERDICT_UNKNOWN;
    const char *defect = is_open && proof->segment ? proof->segment->data_defect : NULL;
    return defect ? (Result){VERDICT_WRONG, defect, NULL} : result;
}

// With that share of the time and the memory that are left.
static Result decide_within(Proof *proof, Reading reading, double share) {
    Job *job = proof->job;
    double deadline = job->deadline;
    job->terms->deadline = job->deadline = clock_seconds() + (deadline - clock_seconds()) * share;
    reading.assumptions = proof->options->assumptions;
    double size = (double)arena_size(job->arena);
    job->terms->size_limit = size + (proof->size_limit - size) * share;
    Result result = decide(proof, reading);
    proof->lacks_memory |= reading.settles_choices && (double)arena_size(job->arena) >= job->terms->size_limit;
    job->terms->size_limit = 0;
    job->terms->deadline = job->deadline = deadline;
    return result;
}

// Its counterexamples show nothing.
static Result decide_with_guesses(Proof *proof) {
    double end = proof->job->deadline;
    double kept = (end - clock_seconds()) * (1 - SHARE_FOR_PROOF);
    Result result = decide_within(proof, (Reading){.settles_choices = true}, SHARE_FOR_PROOF);
    charge(proof->job, -proof->withheld);
    if (result.reason == OUT_OF_TIME && !proof->is_in_error && !proof->lacks_memory &&
        !terms_are_spent(proof->job->terms) && clock_seconds() < end - kept)
        result = decide_within(proof, (Reading){.settles_choices = true, .opens_choices = true},
                               1 - kept / (end - clock_seconds()));
    return result.counterexample ? (Result){VERDICT_UNKNOWN, result.reason, NULL} : result;
}

static const char *with_limit_named(const Proof *proof, const char *reason) {
    return reason == OUT_OF_TIME && proof->lacks_memory ? OUT_OF_MEMORY : reason;
}

static Result decide_with_events(Proof *proof) {
    proof->size_limit = (double)arena_size(proof->job->arena) + limit_memory_left() * SHARE_FOR_TERMS;
    Result guessed = decide_with_guesses(proof);
    bool has_loop = proof->function->ir->has_loop;
    if (guessed.verdict == VERDICT_PROVED || guessed.verdict == VERDICT_WRONG || proof->is_in_error ||
        proof->function->ir->has_dynamic_frame ||
        (guessed.verdict == VERDICT_UNSUPPORTED && proof->segment->ir->host.memory.unsupported))
        return guessed;
    unsigned searched = 0;
    // That a few iterations are right may be harder to show than that more are not, so each depth gets its share.
    for (unsigned left = has_loop ? DEPTHS : 1, unrolling = 1; left; left--, unrolling *= 2) {
        Result result = decide_within(proof, (Reading){.unrolling = unrolling}, 1.0 / left);
        if (result.verdict != VERDICT_UNKNOWN || proof->is_in_error || (!has_loop && result.reason != OUT_OF_TIME))
            return result;
        if (strstr(result.reason, BEYOND_UNROLLING))
            searched = unrolling;
        else if (result.reason != OUT_OF_TIME || terms_are_spent(proof->job->terms))
            break;
    }
    if (guessed.verdict != VERDICT_UNKNOWN)
        return guessed;
    if (!has_loop)
        return (Result){VERDICT_UNKNOWN, OUT_OF_TIME, NULL};
    json_object_set_new(proof->job->fields, "iterations", json_integer(searched));
    if (guessed.reason == OUT_OF_TIME && !searched)
        return guessed;
    return (Result){VERDICT_UNKNOWN,
                    arena_format(proof->job->arena, "no invariant was found (%s), and no bug in %u iteration%s",
                                 with_limit_named(proof, guessed.reason), searched, searched == 1 ? "" : "s"),
                    NULL};
}

// A copy of a constant length is an event only if the code calls a routine for it.
static bool may_have_events(const IrFunction *function, const Object *object) {
    VECTOR_EACH (instruction, &function->code.instructions)
        if (instruction->call &&
            (instruction->opcode == IR_CALL || map_get_string(&object->symbols_by_name, instruction->call->name) ||
             routine_may_be_variant(object)))
            return true;
    return function->has_loop || function->has_dynamic_frame || function->frame_address ||
           variadic_has_area(function) || may_have_volatile_alloca(function);
}

// Running a long copy byte by byte is costly, so it is first taken for a call.
static bool has_long_copy(const IrFunction *function, const Object *object) {
    VECTOR_EACH (instruction, &function->code.instructions) {
        const IrOperand *length = instruction->call && instruction->call->is_routine && instruction->operands.count > 2
                                      ? &instruction->operands.items[2]
                                      : NULL;
        if (length && length->kind == IR_OPERAND_BITS && length->words[0] > LONGEST_SHORT_COPY &&
            map_get_string(&object->symbols_by_name, instruction->call->name))
            return true;
    }
    return false;
}

static void prove(Proof *proof) {
    Result result = proof->has_events
                        ? decide_with_events(proof)
                        : decide_in_each_mode(proof, (Reading){.assumptions = proof->options->assumptions});
    if (result.counterexample && proof->segment->flow.has_merged)
        result = retrace(proof, result);
    result = with_data_defect(proof, rule_out_excuses(proof, result));
    if (proof->options->may_assume && proof->segment)
        *proof->options->may_assume = proof->segment->ir->consulted & ~proof->segment->ir->assumptions;
    if (result.counterexample) {
        result.reason = arena_format(proof->job->arena, "%s%s", result.reason, ROUNDINGS[proof->reading.rounding]);
        if (!proof->options->skips_lines)
            add_source_lines(proof, result.counterexample);
        if (proof->has_events)
            explain_events(proof->segment, proof->broken, &proof->model, result.counterexample);
        result.reason = blame_assumptions(&proof->segment->claim, proof->segment->ir, result.reason, "--assume",
                                          decide_assuming, proof);
    }
    if (result.counterexample && proof->options->confirms)
        json_object_set_new(proof->job->fields, "confirmation",
                            confirm_function(proof->segment, proof->broken, &proof->model));
    if (proof->options->inputs && !proof->is_in_error && proof->segment->claim.observe)
        result = run_samples(proof, result);
    if (proof->segment && proof->segment->flow.unmatched)
        json_object_set_new(proof->job->fields, "instruction", result_string(proof->segment->flow.unmatched));
    result.reason = with_limit_named(proof, result.reason);
    proof->job->result = result;
    if (result.verdict == VERDICT_WRONG && !proof->is_in_error && proof->job->options->wants_reproducers)
        reproducer_attach(proof->job, proof->segment);
}

static bool prove_as_written(const Function *function, const Object *object, const ProofOptions *options, Job *job) {
    function = byval_expand(job->arena, variadic_expand(job->arena, function));
    const IrFunction *ir = function->ir;
    const Symbol *symbol = object && *ir->name ? map_get_string(&object->symbols_by_name, ir->name) : NULL;
    const char *unsupported = function->unsupported;
    if (object && !(symbol && symbol->section && symbol->section->is_code && symbol->offset <= symbol->section->size)) {
        if (*ir->name && !ir->is_private) {
            diagnostics_error(job->diagnostics, ir->position, "@%s is missing from %s", ir->name, object->path);
            return false;
        }
        unsupported = "a function that has no symbol is not modelled";
    }
    // A callee may change the rounding mode, and read or clear the exceptions.
    if (!unsupported && ir_is_strict(ir) && may_have_events(ir, object))
        unsupported = "strictfp in a function with calls or loops is not modelled";
    if (unsupported) {
        job->result = (Result){VERDICT_UNSUPPORTED, unsupported, NULL};
        return true;
    }
    // A proof with events knows only one rounding mode.
    bool is_cut = options->hints.blocks.count > MOST_UNCUT_JOINS && !ir_is_strict(ir);
    Proof proof = {.function = function,
                   .object = object,
                   .symbol = symbol,
                   .options = options,
                   .job = job,
                   .hints = hints_index(job->arena, function, &options->hints),
                   .has_events = may_have_events(ir, object) || is_cut,
                   .guess.calls_long_copies = has_long_copy(ir, object),
                   .decoder = decoder_create(mode_target(job->arena, function->platform->target, function->features))};
    prove(&proof);
    decoder_destroy(proof.decoder);
    return !proof.is_in_error;
}

// Most code makes no use of the flags that options stand for, and their choices make a proof harder.
bool function_prove(const Function *function, const Object *object, const ProofOptions *options, Job *job) {
    if (!prove_as_written(function, object, options, job))
        return false;
    bool is_open = job->result.verdict == VERDICT_UNKNOWN && clock_seconds() < job->deadline;
    const Function *relaxed = is_open ? fast_math_expand(job->arena, function) : function;
    return relaxed == function || prove_as_written(relaxed, object, options, job);
}
