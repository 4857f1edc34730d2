#include "jobs/batch.h"

#include "base/clock.h"
#include "base/limit.h"
#include "jobs/fingerprint.h"
#include "jobs/keys.h"
#include "jobs/since.h"
#include "prove/dump.h"
#include "prove/prover.h"
#include "report/fields.h"

#include "report/counterexample.h"
#include <stdlib.h>

// A worker stops by itself at the time limit, except inside some steps of Z3. This is how long it gets beyond that.
static const double GRACE_SECONDS = 2;

// For a claim, in bytes. A longer time limit than the default allows more.
static const double LEAST_MEMORY = 5e8;
static const double MEMORY_PER_SECOND = 5e7;
static const double MEMORY_GRACE = 1.25; // A worker that takes so many times that before it looks is killed.

// What the cache did for one job, in a worker.
struct Proofs {
    const Cache *cache; // Or NULL.
    const KeyOptions *options;
    json_t *proved; // The keys of the claims that were proved anew.
    size_t asked;
    size_t found;
};

// One of this shard's subjects.
typedef struct {
    size_t index;
    const char *key; // Of the job in the cache, or NULL.
    json_t *cached;  // The result that the cache holds under that key, or NULL.
} BatchTask;

// The result of a changed claim that is undecided, until it is known whether its earlier form was decided.
typedef struct {
    size_t index;
    json_t *result;
} HeldResult;

typedef struct {
    const Batch *batch;
    Report *report;
    Cache *cache;
    KeyOptions key_options;
    size_t first_position;
    VECTOR(BatchTask) tasks;
    VECTOR(size_t) jobs; // The tasks that the cache does not settle.
    size_t next_task;    // The first that has not been reported.
    Solver *solver;      // Of a worker.

    Arena *arena;
    const Change *changes; // Of each subject, or NULL if no revision is compared.
    VECTOR(HeldResult) held;
} BatchRun;

json_t *batch_result_json(const Subject *subject, Result result, double seconds) {
    return json_pack("{s:o, s:o, s:i, s:i, s:s, s:s, s:o, s:f, s:o}", "name", result_string(subject->name), "file",
                     result_string(subject->file), "line", (int)subject->line, "column", (int)subject->column, "target",
                     subject->target, "verdict", verdict_name(result.verdict), "reason", result_string(result.reason),
                     "seconds", seconds, "counterexample", counterexample_json(result.counterexample));
}

bool batch_prove(Job *job, const Claim *claim, Result *result) {
    Proofs *proofs = job->proofs;
    if (!proofs || !proofs->cache || claim_unsupported(claim))
        return claim_prove(claim, job->solver, job->deadline, job->diagnostics, result);
    Fingerprint key = keys_claim(proofs->options, claim);
    const char *reason = cache_find(proofs->cache, key.text);
    proofs->asked++;
    if (reason) {
        proofs->found++;
        *result = (Result){VERDICT_PROVED, reason, NULL};
        return true;
    }
    if (!claim_prove(claim, job->solver, job->deadline, job->diagnostics, result))
        return false;
    if (result->verdict == VERDICT_PROVED)
        json_object_set_new(proofs->proved, key.text, result_string(result->reason));
    return true;
}

static BatchTask *task_of(const BatchRun *running, size_t job) {
    return &running->tasks.items[running->jobs.items[job]];
}

// The prover knows only that a limit was reached. Here it is known which.
static json_t *job_result(const BatchRun *running, Job *job, double start) {
    double now = clock_seconds();
    if (limit_has_lacked_memory() && text_equal(job->result.reason, OUT_OF_TIME))
        job->result.reason = OUT_OF_MEMORY;
    if (running->batch->options->steps && now < job->deadline && text_equal(job->result.reason, OUT_OF_TIME))
        job->result.reason = "the step limit was reached";
    json_t *result = batch_result_json(&running->batch->subjects[job->index], job->result, now - start);
    json_object_update(result, job->fields);
    if (job->result.verdict == VERDICT_PROVED && job->proofs->found && job->proofs->found == job->proofs->asked)
        json_object_set_new(result, "cached", json_true());
    return result;
}

static double memory_for(const BatchOptions *options) {
    return MAX(LEAST_MEMORY, options->timeout * MEMORY_PER_SECOND);
}

static json_t *work(void *context, size_t job_number) {
    BatchRun *running = context;
    const Batch *batch = running->batch;
    size_t index = task_of(running, job_number)->index;
    if (!running->solver)
        running->solver = solver_create();
    solver_begin_job(running->solver, batch->options->steps);
    Dump dump = {.folder = batch->options->dump_smt, .job = index + 1, .name = batch->subjects[index].name};
    solver_set_dump(running->solver, dump.folder ? &dump : NULL);
    limit_memory(memory_for(batch->options));
    double start = clock_seconds();
    Diagnostics diagnostics = {.arena = arena_create()};
    Proofs proofs = {running->cache, &running->key_options, .proved = json_object()};
    Job job = {.index = index,
               .arena = diagnostics.arena,
               .diagnostics = &diagnostics,
               .terms = terms_create(diagnostics.arena, batch->options->plain),
               .solver = running->solver,
               .deadline = start + batch->options->timeout,
               .options = batch->options,
               .subject = &batch->subjects[index],
               .fields = json_object(),
               .proofs = &proofs};
    job.terms->deadline = job.deadline;
    job.terms->work_limit =
        batch->options->steps ? (uint64_t)(solver_budget(job.solver) / EFFORT_PER_TERM_STEP) + 1 : 0;
    json_t *result = batch->decide(batch->context, &job) ? job_result(running, &job, start) : NULL;
    const char *key = task_of(running, job_number)->key;
    if (key && result && job.result.verdict == VERDICT_PROVED && !diagnostics.errors.count && !batch_is_interrupted()) {
        json_object_set(job.fields, "reason", json_object_get(result, "reason"));
        char *fields = json_dumps(job.fields, JSON_COMPACT);
        json_object_set_new(proofs.proved, key, json_string(fields));
        free(fields);
    }
    json_t *answer = json_pack("{s:o*, s:o, s:o}", "result", result, "errors", report_pack_errors(&diagnostics),
                               "proved", proofs.proved);
    json_decref(job.fields);
    arena_destroy(diagnostics.arena);
    return answer;
}

void batch_decide_here(const Batch *batch, size_t index, Solver *solver) {
    BatchRun running = {batch, .tasks = {&(BatchTask){.index = index}, 1, 1}, .jobs = {&(size_t){0}, 1, 1},
                        .solver = solver};
    json_decref(work(&running, 0));
}

static void finish(void *context) {
    const BatchRun *running = context;
    if (running->solver)
        solver_destroy(running->solver);
}

static void report_result(const BatchRun *running, size_t index, json_t *result) {
    const Batch *batch = running->batch;
    if ((batch->identify || batch->describe) && fingerprint_is_wanted(running->report, result)) {
        Text claim = {.arena = arena_create()};
        (batch->identify ? batch->identify : batch->describe)(batch->context, index, &claim);
        fingerprint_set(running->report, result, &claim);
        arena_destroy(claim.arena);
    }
    if (batch->receive)
        batch->receive(batch->context, index, result);
    report_add_at(running->report, batch->positions ? batch->positions[index] : running->first_position + index,
                  result);
}

static void add_result(BatchRun *running, size_t index, json_t *result) {
    const Change *change = running->changes ? &running->changes[index] : NULL;
    if (change)
        json_object_set_new(result, "since", json_string(change->kind == CHANGE_ADDED ? "added" : "changed"));
    if (change && change->may_be_known && standing_of(result) == STANDING_UNDECIDED)
        VECTOR_PUSH(running->arena, &running->held, (HeldResult){index, result});
    else
        report_result(running, index, result);
}

static void add_cached_before(BatchRun *running, size_t end) {
    for (; running->next_task < end; running->next_task++) {
        const BatchTask *task = &running->tasks.items[running->next_task];
        if (task->cached)
            add_result(running, task->index, task->cached);
    }
}

static void deliver(void *context, size_t job, json_t *answer, const char *failure) {
    BatchRun *running = context;
    size_t index = task_of(running, job)->index;
    add_cached_before(running, running->jobs.items[job]);
    if (failure) {
        double seconds = failure == OUT_OF_TIME ? running->batch->options->timeout : 0;
        Result lost = {VERDICT_UNKNOWN, failure, NULL};
        add_result(running, index, batch_result_json(&running->batch->subjects[index], lost, seconds));
        return;
    }
    json_t *proved = json_object_get(answer, "proved");
    for (void *proof = json_object_iter(proved); proof; proof = json_object_iter_next(proved, proof))
        cache_add(running->cache, json_object_iter_key(proof), string_of(json_object_iter_value(proof)));
    report_add_errors(running->report, json_object_get(answer, "errors"));
    json_t *result = json_object_get(answer, "result");
    if (result)
        add_result(running, index, json_incref(result));
}

static json_t *cached_result(const BatchRun *running, const BatchTask *task) {
    const char *text = cache_find(running->cache, task->key);
    json_t *fields = text ? json_loads(text, 0, NULL) : NULL;
    if (!fields)
        return NULL;
    json_t *result = batch_result_json(&running->batch->subjects[task->index], (Result){VERDICT_PROVED, "", NULL}, 0);
    json_object_update_new(result, fields);
    json_object_set_new(result, "cached", json_true());
    return result;
}

static void plan(Arena *arena, BatchRun *running) {
    const Batch *batch = running->batch;
    Report *report = running->report;
    Shard shard = batch->positions ? (Shard){0} : report->options.shard;
    running->first_position = report_offer(report, batch->subjects, batch->positions ? 0 : batch->count);
    report->offered += batch->positions ? batch->count : 0;
    const bool *chosen = shard_choose(arena, shard, batch->subjects, batch->count, running->first_position);
    running->changes = batch->since ? since_compare(batch->since, batch) : NULL;
    Text input = {.arena = arena};
    for (size_t i = 0; i < batch->count; i++) {
        if (running->changes && running->changes[i].kind == CHANGE_NONE)
            continue;
        input.length = 0;
        text_format(&input, "%s\n", batch->subjects[i].target);
        if (batch->describe && (running->cache || shard.count))
            batch->describe(batch->context, i, &input);
        if (shard.count)
            report_depend_on(report, text_string(&input));
        if (!chosen[i])
            continue;
        BatchTask task = {.index = i};
        if (batch->describe && running->cache && !batch->always_decides) {
            Fingerprint key = keys_job(&running->key_options, report->surroundings, batch->subjects[i].name, &input);
            task.key = arena_format(arena, "%s", key.text);
            task.cached = cached_result(running, &task);
        }
        if (!task.cached)
            VECTOR_PUSH(arena, &running->jobs, running->tasks.count);
        VECTOR_PUSH(arena, &running->tasks, task);
    }
}

typedef struct {
    BatchRun earlier; // First, for `work` and `finish`.
    const BatchRun *current;
} EarlierRun;

static void deliver_earlier(void *context, size_t job, json_t *answer, const char *failure) {
    const EarlierRun *rerun = context;
    const json_t *result = json_object_get(answer, "result");
    if (failure == OUT_OF_TIME || failure == OUT_OF_MEMORY || (result && standing_of(result) == STANDING_UNDECIDED))
        json_object_set_new(rerun->current->held.items[job].result, "since", json_string("known"));
}

// A claim that could not be decided before the change either is no news.
static void settle_held(const BatchRun *running, Pool pool) {
    const Batch *earlier = running->held.count ? since_earlier_batch(running->batch->since) : NULL;
    EarlierRun rerun = {{earlier, running->report, running->cache, .key_options = running->key_options}, running};
    for (size_t i = 0; earlier && i < running->held.count; i++) {
        VECTOR_PUSH(running->arena, &rerun.earlier.jobs, i);
        VECTOR_PUSH(running->arena, &rerun.earlier.tasks,
                    (BatchTask){.index = running->changes[running->held.items[i].index].earlier});
    }
    pool.jobs = rerun.earlier.jobs.count;
    pool.context = &rerun;
    pool.deliver = deliver_earlier;
    if (pool.jobs)
        report_run_pool(running->report, &pool, 0, true);
    VECTOR_EACH (held, &running->held)
        report_result(running, held->index, held->result);
}

bool batch_is_interrupted(void) {
    return pool_stopping_signal() != 0;
}

bool batch_filters_select(const StringList *filters, const char *name) {
    VECTOR_EACH (filter, filters)
        if (text_matches_wildcards(name, *filter))
            return true;
    return !filters->count;
}

bool batch_selects(const BatchOptions *options, const char *name) {
    return batch_filters_select(&options->filters, name);
}

void batch_run(const Batch *batch, Report *report) {
    const BatchOptions *options = batch->options;
    Arena *arena = arena_create();
    Cache *cache = options->dump_smt ? NULL : report->cache; // A claim that was skipped would have no goals to write.
    BatchRun running = {batch, report, cache, .key_options = {report->tool, options->plain, options->steps},
                        .arena = arena};
    plan(arena, &running);
    Pool pool = {running.jobs.count,
                 options->workers,
                 options->timeout + GRACE_SECONDS,
                 &running,
                 work,
                 finish,
                 deliver,
                 memory_for(options) * MEMORY_GRACE};
    report_run_pool(report, &pool, running.tasks.count, batch->winds_down);
    add_cached_before(&running, running.tasks.count);
    settle_held(&running, pool);
    arena_destroy(arena);
}
