// The results of one run: printed as they arrive, written to files, and summed up in the exit status.
//
// From the start of the run, each file is a valid report, which says that it is partial until the run has ended.
#pragma once

#include "jobs/cache.h"
#include "jobs/pool.h"
#include "jobs/progress.h"
#include "jobs/shard.h"
#include "report/baseline.h"
#include "report/reproducers.h"
#include "report/standing.h"
#include "report/terminal.h"

typedef enum {
    EXIT_ALL_GOOD = 0,
    EXIT_WRONG = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_UNDECIDED = 3,
} ExitStatus;

typedef struct {
    const char *command;
    StringList inputs;  // Those that the command line names.
    StringList paths;   // Of the reports.
    StringList outputs; // The command's own.
    const char *baseline;
    const char *failures; // The one of `paths` that is to hold the failures alone, or NULL.
    const char *since;    // The revision to compare with, or NULL.
    const char *cache;
    const char *reproducers;
    Shard shard;
    ColourChoice colour;
    bool is_verbose;
    bool is_filtered;
    bool only_prints; // The command gives no verdicts, so there is no summary.
} ReportOptions;

typedef struct {
    ReportOptions options;
    Diagnostics *diagnostics;

    // A command may set these.
    FILE *stream;     // Where results are printed.
    bool is_testing;  // Its good verdict is `agrees`, and not `proved`.
    bool is_partial;  // Some results are known to be missing.
    bool is_filtered; // A filter has left out results, in this run or in one that it merges.
    bool lacks_good;  // A report that it merges holds the failures alone.
    json_t *campaign; // What `hunt` has checked, for the report and the progress line. The report owns it.

    Cache *cache;             // Or NULL.
    const char *tool;         // See keys.h.
    const char *surroundings; // See keys.h.
    Map users_semantics;      // From a target's name to their text.
    Baseline *baseline;
    json_t *earlier; // The baseline's document.
    Reproducers reproducers;
    Progress progress;

    json_t *results;
    json_t *skipped;
    VECTOR(json_t *) unsettled; // The results that are printed once it is known whether they are fixed.
    size_t counts[VERDICT_COUNT];
    size_t standings[STANDING_COUNT];
    size_t offered;  // How many subjects the whole run has so far, in all shards.
    size_t expected; // How many of them are this shard's.
    uint64_t run;    // A hash of them, which the shards of one run share.
    bool has_offers;
    bool is_share; // It has read only its own files.
    size_t errors_printed;
    double start;
    double next_checkpoint;
} Report;

// Returns false, before any time is spent, after reporting a file that could not be read or written.
bool report_begin(Report *report, Diagnostics *diagnostics, const ReportOptions *options);

// Adds something that must be the same in all the shards of a run, which `merge` checks.
void report_depend_on(Report *report, const char *text);
// Writes a file that the command makes. After an error it may lack something, so it then replaces no earlier one.
void report_write_output(const char *path, const char *contents, Diagnostics *diagnostics);
// Every shard offers all the subjects, in the same order. Returns the position of the first in the whole run.
size_t report_offer(Report *report, const Subject *subjects, size_t count);
// For a command that prepares each file at a cost: whether each is this shard's. Every shard gives the same list.
const bool *report_share_files(Report *report, const StringList *paths);
// Notes a part of the input that holds no claim, such as a RUN line that makes no code.
void report_skip(Report *report, const char *path, unsigned line, const char *reason);
// Takes a reference to a result, in the form of docs/reports.md, whose subject was offered and is this shard's.
void report_add_at(Report *report, size_t position, json_t *result);
// The same for a result that was not offered. Every shard adds it, and one keeps it.
void report_add(Report *report, json_t *result);
// Runs a pool that gives `results` results, and shows its progress. If a signal asks the run to stop, the reports are
// partial, and the run ends here, unless it `winds_down` (pool.h).
void report_run_pool(Report *report, const Pool *pool, size_t results, bool winds_down);

// These carry a worker's errors to the report, which prints them.
json_t *report_pack_errors(const Diagnostics *diagnostics);
void report_place_error(json_t *packed, unsigned line);
void report_unpack_errors(Diagnostics *diagnostics, const json_t *errors);
void report_add_errors(Report *report, const json_t *errors);
// Prints the errors that were collected since the last call.
void report_print_errors(Report *report);
// After a signal it does not return.
ExitStatus report_finish(Report *report);
