// Runs jobs in worker processes, and delivers their answers in the order of the jobs.
//
// A worker is a fork of the caller, so it sees all that was loaded before. One that crashes or overruns a limit is
// replaced, and costs only the job that it was on.
#pragma once

#include <jansson.h>
#include <stdbool.h>

typedef struct {
    size_t jobs;
    unsigned workers;
    double seconds_per_job; // A worker that takes longer is killed.
    void *context;

    // In a worker. `finish` runs once before the worker exits, and may be NULL.
    json_t *(*work)(void *context, size_t job);
    void (*finish)(void *context);
    // In the caller. It gets the answer, which it does not own, or else why there is none.
    void (*deliver)(void *context, size_t job, json_t *answer, const char *failure);

    double bytes_per_job; // A worker that grows by more is killed. 0 for no limit.
} Pool;

void pool_run(const Pool *pool);

// Follows a pool, which then stops at SIGINT, SIGTERM or SIGHUP, and delivers the answers that there are.
typedef struct {
    void (*watch)(void *context, double fraction_done); // Called several times a second.
    void *context;
    bool winds_down; // At a signal the busy workers are told and awaited, and not killed.
} Watcher;

void pool_run_watched(const Pool *pool, const Watcher *watcher);
// The signal that stopped a watched pool, or 0. The workers of a pool that winds down see it too.
int pool_stopping_signal(void);
