// The failures of an earlier run, which this one accepts.
//
// A result is the same claim as an earlier one if their targets, names and files are the same, however the path is
// spelt. A file that the baseline does not know may also stand for one that no longer exists, or for its namesake in
// another checkout. Its failure is accepted only while the fingerprints are the same (fingerprint.h).
#pragma once

#include "base/diagnostics.h"

#include <jansson.h>

typedef struct Baseline Baseline;

// From the results of a JSON report. It keeps no reference to them.
Baseline *baseline_create(Arena *arena, const json_t *results);
// Says which files the run of a report has read. `merge` does so for all its reports before it judges any result.
void baseline_note_merged(Baseline *baseline, const json_t *report);
// Gives a failure a field "baseline", which is `known` or `new`. Returns false for a result that may turn out to be
// `fixed`, unless a later namesake is the known failure. The result must last until baseline_settle.
bool baseline_judge(Baseline *baseline, json_t *result);
// After the last result, matches the entries that are left, and marks the results that are `fixed`.
void baseline_settle(Baseline *baseline);
// The report's "baseline". Only a whole run can tell which failures have vanished.
json_t *baseline_summary(const Baseline *baseline, bool is_whole_run);
// Whether the run has a newer result than the baseline's at `index`, or shows that its claim is gone. An update of
// the baseline keeps the others.
bool baseline_is_superseded(const Baseline *baseline, size_t index, bool is_whole_run);
