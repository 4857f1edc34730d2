#include "conform/findings.h"

#include "base/clock.h"
#include "base/text.h"
#include "jobs/fingerprint.h"
#include "jobs/pool.h"
#include "report/fields.h"

// Only a hang should meet this limit, however slow the emulator and the machine.
static const double SECONDS_PER_BATCH = 600;
static const double SECONDS_PER_TRIAL = 0.01;

typedef struct {
    const TestPlan *plan;
    const ConformOptions *options;
    Report *report;
    size_t position; // Of the plan's first subject in the whole run.
    size_t first;    // The subjects from here up to `end` are tested.
    size_t end;
    size_t batch_size;
} TestRun;

Random findings_random(const ConformOptions *options, const char *name) {
    return (Random){hash_mix(hash_bytes(name, strlen(name)), options->seed)};
}

static json_t *finding_json(const TestRun *running, size_t index, const Finding *finding, double seconds) {
    const Subject *subject = &running->plan->subjects[index];
    json_t *result = batch_result_json(subject, finding->result, seconds);
    json_object_update_new(result,
                           json_pack("{s:s, s:s?, s:s*, s:I}", "kind", running->plan->kind, "oracle", finding->oracle,
                                     "gap", finding->gap, "trials", (json_int_t)finding->trials));
    if (finding->result.verdict == VERDICT_WRONG) {
        Text command = {.arena = arena_create()};
        text_format(&command, "%s %s --filter %s", running->options->repeat, subject->target,
                    conform_quote(command.arena, subject->name));
        json_object_set_new(result, "repeat", result_string(text_string(&command)));
        arena_destroy(command.arena);
    }
    return result;
}

static TestBatch batch_of(const TestRun *running, size_t job) {
    size_t first = running->first + job * running->batch_size;
    return (TestBatch){.first = first, .count = MIN(running->batch_size, running->end - first)};
}

static json_t *work(void *context, size_t job) {
    const TestRun *running = context;
    double start = clock_seconds();
    Diagnostics diagnostics = {.arena = arena_create()};
    TestBatch batch = batch_of(running, job);
    batch.arena = diagnostics.arena;
    batch.diagnostics = &diagnostics;
    batch.findings = ARENA_ARRAY(batch.arena, Finding, batch.count);
    running->plan->test(running->plan->context, &batch);

    double seconds = (clock_seconds() - start) / (double)batch.count;
    json_t *results = json_array();
    for (size_t i = 0; i < batch.count; i++)
        if (!batch.findings[i].is_error)
            json_array_append_new(results, finding_json(running, batch.first + i, &batch.findings[i], seconds));
    json_t *answer = json_pack("{s:o, s:o}", "results", results, "errors", report_pack_errors(&diagnostics));
    arena_destroy(batch.arena);
    return answer;
}

static void add_result(const TestRun *running, size_t index, json_t *result) {
    if (fingerprint_is_wanted(running->report, result)) {
        Text claim = {.arena = arena_create()};
        text_append(&claim, string_at(result, "name"));
        fingerprint_set(running->report, result, &claim);
        arena_destroy(claim.arena);
    }
    report_add_at(running->report, running->position + index, result);
}

static Pool pool_of(TestRun *running, unsigned workers);

static void deliver(void *context, size_t job, json_t *answer, const char *failure) {
    const TestRun *running = context;
    TestBatch batch = batch_of(running, job);
    if (failure && batch.count > 1) {
        TestRun singly = {running->plan,
                          running->options,
                          running->report,
                          running->position,
                          batch.first,
                          batch.first + batch.count,
                          1};
        Pool pool = pool_of(&singly, 1);
        pool_run(&pool);
    } else if (failure) {
        Finding lost = {.result = {VERDICT_UNKNOWN, failure, NULL}};
        add_result(running, batch.first, finding_json(running, batch.first, &lost, 0));
    } else {
        report_add_errors(running->report, json_object_get(answer, "errors"));
        const json_t *results = json_object_get(answer, "results");
        for (size_t i = 0; i < json_array_size(results); i++)
            add_result(running, batch.first + i, json_incref(json_array_get(results, i)));
    }
}

static Pool pool_of(TestRun *running, unsigned workers) {
    size_t jobs = (running->end - running->first + running->batch_size - 1) / running->batch_size;
    double seconds = SECONDS_PER_BATCH + SECONDS_PER_TRIAL * running->options->inputs * (double)running->batch_size;
    return (Pool){jobs, workers, seconds, running, work, .deliver = deliver};
}

// A shard's subjects are consecutive, as a batch's must be.
void findings_run(const TestPlan *plan, const ConformOptions *options, Report *report) {
    size_t position = report_offer(report, plan->subjects, plan->count);
    ShardRange range = shard_range(report->options.shard, plan->count, position);
    size_t share = (range.count + options->workers - 1) / options->workers;
    TestRun running = {
        plan, options, report, position, range.first, range.first + range.count, MAX(MIN(plan->batch_size, share), 1)};
    Pool pool = pool_of(&running, options->workers);
    report_run_pool(report, &pool, range.count, false);
}
