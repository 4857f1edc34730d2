// The half of campaign.h that checks functions.
#include "hunt/campaign.h"

#include "base/clock.h"
#include "hunt/causes.h"
#include "reduce/crash.h"
#include "report/counterexample.h"
#include "report/fields.h"

#include <ctype.h>

enum {
    LONGEST_NOVELTY = 16,
    STEPS_TO_EXCUSE = 1000000,
};

typedef struct {
    size_t index;
    const char *symptom;
    bool is_crash;
    bool may_assume;
    json_t *counterexample;
} BatchFailure;

typedef struct {
    Arena *arena;
    Campaign *campaign;
    Sample sample;
    Map instructions; // Those that are new in this batch.
    json_t *counts;
    json_t *novelties;
    json_t *findings;
    VECTOR(BatchFailure) failures;
    int unexplained; // How many of the wrong functions gave no finding.

    bool is_crash; // Of the function that is being reduced.
    bool may_assume;
    json_t *versions;    // The cause of each version of it, the latest first.
    json_t *explanation; // The known cause that it has, or NULL.
} HuntBatch;

// The mnemonic, or where there are none, the instruction without its numbers.
static const char *form_of(Arena *arena, const char *line, bool is_algebraic) {
    Text form = {.arena = arena};
    if (!is_algebraic)
        return arena_string(arena, line, strcspn(line, " \t"));
    for (const char *rest = line; *rest; rest++) {
        if (*rest == '#' || text_starts_with(rest, ".L"))
            rest += strcspn(rest, ",)<") - 1;
        else if (!isdigit((unsigned char)*rest))
            text_append_span(&form, rest, 1);
    }
    return text_string(&form);
}

static void note_instructions(HuntBatch *batch, const Outline *function, const char *code) {
    Arena *arena = batch->arena;
    StringList lines = text_split(arena, code, "\n");
    json_t *fresh = json_array();
    VECTOR_EACH (line, &lines) {
        const char *form =
            **line == '\t' ? form_of(arena, *line + 1, batch->campaign->shapes.platform->target->is_algebraic) : "";
        if (!isalpha((unsigned char)*form) || map_get_string(&batch->campaign->instructions, form) ||
            map_get_string(&batch->instructions, form))
            continue;
        map_put_string(arena, &batch->instructions, form, batch);
        json_array_append_new(fresh, result_string(form));
    }
    Text definition = {.arena = arena};
    if (json_array_size(fresh) && !batch->sample.has_own_context && function->lines.count <= LONGEST_NOVELTY)
        outline_append(&definition, function, NULL);
    if (json_array_size(fresh))
        json_array_append_new(batch->novelties, json_pack("{s:O, s:s*, s:i}", "instructions", fresh, "definition",
                                                          definition.data, "processor", (int)batch->sample.processor));
    json_decref(fresh);
}

static bool goes_on(const Campaign *campaign) {
    return clock_seconds() < campaign->deadline && !batch_is_interrupted();
}

static bool visit(void *context, size_t index, const Checked *checked) {
    HuntBatch *batch = context;
    const char *outcome = checked->crash ? "crashes" : verdict_name(checked->result.verdict);
    json_object_set_new(batch->counts, outcome, json_integer(number_at(batch->counts, outcome) + 1));
    if (!checked->is_slow) // Whether it is waited for depends on the causes, and later functions must not.
        note_instructions(batch, &batch->sample.functions.items[index], checked->code);
    const char *symptom = check_symptom(batch->arena, checked);
    if (symptom)
        VECTOR_PUSH(batch->arena, &batch->failures,
                    (BatchFailure){index, symptom, checked->crash != NULL, checked->may_assume,
                                   counterexample_json(checked->result.counterexample)});
    return goes_on(batch->campaign);
}

static void read_bulletin(Campaign *campaign) {
    for (json_t *finding; (finding = bulletin_next(&campaign->bulletin)); json_decref(finding)) {
        json_t *known = causes_find(campaign->causes, json_object_get(finding, "cause"));
        if (known)
            causes_absorb(known, finding);
        else if (json_object_get(finding, "ir"))
            json_array_append(campaign->causes, finding);
    }
}

static bool knows_hang(Campaign *campaign) {
    read_bulletin(campaign);
    JSON_EACH (result, campaign->causes)
        if (has_string(json_object_get(result, "cause"), "symptom", CRASH_HANG))
            return true;
    return false;
}

static bool is_explained(void *context, const Miscompile *miscompile) {
    HuntBatch *batch = context;
    json_t *cause = cause_create(miscompile, batch->is_crash);
    json_array_insert_new(batch->versions, 0, cause);
    read_bulletin(batch->campaign);
    batch->explanation = causes_suspect(batch->campaign->causes, cause);
    return batch->explanation != NULL;
}

// Only the selector among the flags is part of a cause, and a closer look may yet change the symptom.
static bool is_known_whatever_flags(void *context, const Miscompile *miscompile) {
    HuntBatch *batch = context;
    json_t *cause = cause_create(miscompile, batch->is_crash);
    bool is_known = !batch->may_assume && causes_find(batch->campaign->causes, cause);
    json_decref(cause);
    VECTOR_EACH (flag, &miscompile->compiler.flags)
        is_known &= !compiler_flag_is_selector(*flag);
    return is_known;
}

// A cause of this round has no name yet. Its finding is repeated whole, since the batch that had it first may be
// delivered later, or lost.
static json_t *recurrence_of(const json_t *known) {
    return json_object_get(known, "name") ? json_pack("{s:o}", "cause", json_deep_copy(json_object_get(known, "cause")))
                                          : json_deep_copy(known);
}

// Returns NULL if the failure did not repeat by itself.
static json_t *finding_for(HuntBatch *batch, Checker *checker, const Miscompile *miscompile) {
    Campaign *campaign = batch->campaign;
    json_t *cause = cause_create(miscompile, batch->is_crash);
    JSON_EACH (version, batch->versions)
        cause_add_version(cause, version);
    read_bulletin(campaign);
    json_t *known = causes_find(campaign->causes, cause);
    json_t *finding = known ? json_object() : finding_create(checker, miscompile);
    json_object_set_new(finding, "cause", cause);
    if (has_string(json_object_get(finding, "confirmation"), "outcome", "contradicted")) {
        cause_contradict(cause);
        known = causes_find(campaign->causes, cause);
    }
    if (known) {
        causes_absorb(known, finding);
        json_decref(finding);
        return recurrence_of(known);
    }
    if (!json_object_get(finding, "confirmation") && verdict_of(finding) != VERDICT_WRONG &&
        !is_true_at(finding, "crash")) {
        json_decref(finding);
        return NULL;
    }
    if (campaign->options->output)
        finding_diagnose(checker, miscompile, &(CompilerList){0}, finding);
    json_array_append(campaign->causes, finding);
    return finding;
}

static json_t *explained_finding(HuntBatch *batch) {
    JSON_EACH (version, batch->versions)
        cause_add_version(json_object_get(batch->explanation, "cause"), version);
    return recurrence_of(batch->explanation);
}

// It takes a proof to see that an assumption would excuse a failure, and the usual limit is too low for that.
static void look_closer(HuntBatch *batch, Checker *patient, Miscompile *miscompile) {
    const char *symptom = check_symptom_of(batch->arena, patient, &miscompile->compiler, &miscompile->function);
    if (symptom && text_starts_with(symptom, CHECK_EXCUSED))
        miscompile->symptom = symptom;
}

static void investigate(HuntBatch *batch, const BatchFailure *failure) {
    Campaign *campaign = batch->campaign;
    Miscompile miscompile = {batch->sample.functions.items[failure->index], batch->sample.compiler, failure->symptom};
    double deadline = MIN(clock_seconds() + HUNT_SECONDS_TO_REDUCE, campaign->deadline + HUNT_SECONDS_TO_FINISH);
    if (text_equal(failure->symptom, CRASH_HANG)) // Each step would take the whole limit.
        deadline = 0;
    batch->is_crash = failure->is_crash;
    batch->may_assume = failure->may_assume;
    json_array_clear(batch->versions);
    miscompile.function.name = "@f";
    reducer_normalise(batch->arena, &miscompile.function);
    BatchOptions limits = *campaign->checker.limits;
    limits.steps = MAX(limits.steps, STEPS_TO_EXCUSE);
    Checker patient = campaign->checker;
    patient.limits = &limits;
    if (failure->may_assume && !is_explained(batch, &miscompile) && text_equal(miscompile.symptom, CHECK_WRONG_VALUE))
        look_closer(batch, &patient, &miscompile);
    Checker *checker = text_starts_with(miscompile.symptom, CHECK_EXCUSED) ? &patient : &campaign->checker;
    Reducer reducer = {checker, deadline, is_explained, batch, is_known_whatever_flags};
    Reduced reduced = is_explained(batch, &miscompile)
                          ? REDUCED_TO_KNOWN
                          : reducer_run(batch->arena, &reducer, &miscompile, failure->counterexample);
    if (failure->may_assume && reduced == REDUCED_FULLY && text_equal(miscompile.symptom, CHECK_WRONG_VALUE))
        look_closer(batch, &patient, &miscompile);
    // What is not reduced cannot be told from a known cause, so it is unexplained, unless nothing else was found.
    json_t *finding = reduced == REDUCED_TO_KNOWN ? explained_finding(batch)
                      : reduced == REDUCED_FULLY || goes_on(campaign) || !json_array_size(campaign->causes)
                          ? finding_for(batch, &patient, &miscompile)
                          : NULL;
    if (finding) {
        bulletin_post(&campaign->bulletin, finding);
        json_array_append_new(batch->findings, finding);
    }
    batch->unexplained += !finding && !failure->is_crash;
}

static json_t *unexplained_json(const HuntBatch *batch) {
    const Sample *sample = &batch->sample;
    FunctionOrder order = crash_order(batch->arena, sample->functions.items, sample->functions.count);
    OutlineList compiled = {0};
    VECTOR_EACH (index, &order)
        VECTOR_PUSH(batch->arena, &compiled, sample->functions.items[*index]);
    const char *module = compiler_module(batch->arena, &sample->compiler, compiled.items, compiled.count);
    return json_pack("{s:i, s:{s:o, s:o}}", "occurrences", batch->unexplained, "batch", "ir", result_string(module),
                     "llc_flags", result_string(compiler_flags(batch->arena, &sample->compiler, module)));
}

json_t *campaign_run_batch(Campaign *campaign, uint64_t number, size_t size) {
    if (!goes_on(campaign))
        return json_object();
    Arena *arena = arena_create();
    HuntBatch batch = {arena,
                       campaign,
                       campaign_sample(arena, campaign, number, size),
                       .counts = json_object(),
                       .novelties = json_array(),
                       .findings = json_array(),
                       .versions = json_array()};
    const OutlineList *functions = &batch.sample.functions;
    Text all = {.arena = arena};
    VECTOR_EACH (function, functions)
        outline_append(&all, function, NULL);
    check_run(&campaign->checker, &(Check){&batch.sample.compiler, functions->items, functions->count, .visit = visit,
                                           .context = &batch, .knows_hang = knows_hang(campaign)});
    VECTOR_EACH (failure, &batch.failures) {
        if (!batch_is_interrupted())
            investigate(&batch, failure);
        json_decref(failure->counterexample);
    }
    json_t *answer = json_pack("{s:o, s:I, s:o, s:o}", "counts", batch.counts, "digest",
                               (json_int_t)(hash_bytes(all.data, all.length) >> 1), "novelties", batch.novelties,
                               "findings", batch.findings);
    if (batch.unexplained)
        json_object_set_new(answer, "unexplained", unexplained_json(&batch));
    json_decref(batch.versions);
    arena_destroy(arena);
    return answer;
}
