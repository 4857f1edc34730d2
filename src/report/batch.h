// Decides a list of claims in worker processes, and reports each result in order. Every proving command ends here.
#pragma once

#include "prove/solver.h"
#include "report/report.h"

// What every proving command lets its user choose.
typedef struct {
    StringList filters; // A claim is decided if its name matches any, or if there are none.
    unsigned workers;
    double timeout;
    bool plain;
} BatchOptions;

// What a result is about.
typedef struct {
    const char *name;
    const char *file;
    unsigned line;
    unsigned column;
    const char *target;
} Subject;

// One claim, in a worker. The arena and the diagnostics are its own.
typedef struct {
    size_t index;
    Arena *arena;
    Diagnostics *diagnostics;
    Terms *terms;
    Solver *solver;
    double deadline;

    Result result;
    json_t *fields; // More fields for the result's JSON.
} Job;

typedef struct {
    const Subject *subjects;
    size_t count;
    const BatchOptions *options;
    // Sets the job's result, or returns false after reporting that the input is in error.
    bool (*decide)(void *context, Job *job);
    void *context;
} Batch;

bool batch_selects(const BatchOptions *options, const char *name);
void batch_run(const Batch *batch, Report *report);

// The fields that every result has. It takes the counterexample.
json_t *batch_result_json(const Subject *subject, Result result, double seconds);
