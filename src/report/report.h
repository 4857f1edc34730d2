// The results of one run: printed as they arrive, written to files at the end, and summed up in the exit status.
#pragma once

#include "base/diagnostics.h"
#include "prove/result.h"

typedef enum {
    EXIT_ALL_GOOD = 0,
    EXIT_WRONG = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_UNDECIDED = 3,
} ExitStatus;

typedef struct {
    Diagnostics *diagnostics;
    StringList paths; // Of the files to write.
    bool is_verbose;
    bool is_testing; // Its good verdict is `agrees`, and not `proved`.

    json_t *results;
    size_t counts[VERDICT_COUNT];
    size_t expected_wrong; // Among the wrong ones.
    size_t failures;
    size_t errors_printed;
    double start;
} Report;

// Reports a path whose format is unknown or whose folder is missing, before any time is spent.
bool report_begin(Report *report, Diagnostics *diagnostics, StringList paths, bool is_verbose);
// Takes a reference to a result, in the form of docs/reports.md.
void report_add(Report *report, json_t *result);
// These two carry a worker's errors to the report, which prints them.
json_t *report_pack_errors(const Diagnostics *diagnostics);
void report_add_errors(Report *report, const json_t *errors);
// Prints the errors that were collected since the last call.
void report_print_errors(Report *report);
ExitStatus report_finish(Report *report);
