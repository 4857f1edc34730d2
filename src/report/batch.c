#include "report/batch.h"

#include "base/clock.h"
#include "base/text.h"
#include "prove/dump.h"
#include "prove/pool.h"
#include "prove/prover.h"

// A worker stops by itself at the time limit, except inside some steps of Z3. This is how long it gets beyond that.
static const double GRACE_SECONDS = 2;

typedef struct {
    const Batch *batch;
    Report *report;
    Solver *solver; // Of a worker.
} Running;

json_t *batch_result_json(const Subject *subject, Result result, double seconds) {
    return json_pack("{s:o, s:o, s:i, s:i, s:s, s:s, s:o, s:f, s:o?}", "name", result_string(subject->name), "file",
                     result_string(subject->file), "line", (int)subject->line, "column", (int)subject->column, "target",
                     subject->target, "verdict", verdict_name(result.verdict), "reason", result_string(result.reason),
                     "seconds", seconds, "counterexample", result.counterexample);
}

static json_t *work(void *context, size_t index) {
    Running *running = context;
    const Batch *batch = running->batch;
    if (!running->solver)
        running->solver = solver_create();
    solver_begin_job(running->solver, batch->options->steps);
    Dump dump = {.folder = batch->options->dump_smt, .job = index + 1, .name = batch->subjects[index].name};
    solver_set_dump(running->solver, dump.folder ? &dump : NULL);
    double start = clock_seconds();
    Diagnostics diagnostics = {.arena = arena_create()};
    Job job = {.index = index,
               .arena = diagnostics.arena,
               .diagnostics = &diagnostics,
               .terms = terms_create(diagnostics.arena, batch->options->plain),
               .solver = running->solver,
               .deadline = start + batch->options->timeout,
               .fields = json_object()};
    json_t *result = NULL;
    if (batch->decide(batch->context, &job)) {
        result = batch_result_json(&batch->subjects[index], job.result, clock_seconds() - start);
        json_object_update(result, job.fields);
    }
    json_t *answer = json_pack("{s:o*, s:o}", "result", result, "errors", report_pack_errors(&diagnostics));
    json_decref(job.fields);
    arena_destroy(diagnostics.arena);
    return answer;
}

static void finish(void *context) {
    const Running *running = context;
    if (running->solver)
        solver_destroy(running->solver);
}

static void add_result(const Running *running, size_t index, json_t *result) {
    if (running->batch->receive)
        running->batch->receive(running->batch->context, index, result);
    report_add(running->report, result);
}

static void deliver(void *context, size_t index, json_t *answer, const char *failure) {
    const Running *running = context;
    Report *report = running->report;
    if (failure) {
        double seconds = failure == OUT_OF_TIME ? running->batch->options->timeout : 0;
        add_result(
            running, index,
            batch_result_json(&running->batch->subjects[index], (Result){VERDICT_UNKNOWN, failure, NULL}, seconds));
        return;
    }
    report_add_errors(report, json_object_get(answer, "errors"));
    json_t *result = json_object_get(answer, "result");
    if (result)
        add_result(running, index, json_incref(result));
}

bool batch_prove(Job *job, const Claim *claim, Result *result) {
    return claim_prove(claim, job->solver, job->deadline, job->diagnostics, result);
}

bool batch_selects(const BatchOptions *options, const char *name) {
    VECTOR_EACH (filter, &options->filters)
        if (text_matches_wildcards(name, *filter))
            return true;
    return !options->filters.count;
}

void batch_run(const Batch *batch, Report *report) {
    Running running = {batch, report, NULL};
    report_print_errors(report);
    pool_run(&(Pool){batch->count, batch->options->workers, batch->options->timeout + GRACE_SECONDS, &running, work,
                     finish, deliver});
}
