// The patterns that a backend had in a git revision, for --since.
//
// Making them takes two runs of llvm-tblgen, so their list is kept in the cache, by a hash of the sources.
#pragma once

#include "jobs/since.h"
#include "tablegen/inputs.h"
#include "tablegen/tablegen.h"

// Start one with the fields up to `context`.
typedef struct {
    Arena *arena;
    const TablegenOptions *options;
    const char *backend; // As for outputs_get.
    Report *report;
    // Gives the batch of the patterns in those sources, or NULL after reporting an error.
    const Batch *(*load)(void *context, const OutputOptions *sources, Diagnostics *diagnostics);
    void *context;

    Since *since;
    BackendInputList inputs;
    const char *changed_stray; // A file of strays.h that differs from the revision's, or NULL.
    const char *digest;
    uint64_t stamp;
    const Batch *batch;
    bool is_loaded;
} EarlierBackend;

// Returns false after reporting an error.
bool earlier_begin(EarlierBackend *earlier, const Platforms *platforms);
// Whether no pattern can differ, and the cache has nothing to gain from loading them.
bool earlier_is_same(const EarlierBackend *earlier);
// Gives `since` its list, now that the working tree's patterns are known.
void earlier_compare(EarlierBackend *earlier, const Batch *current);
// In a run without --since, before llvm-tblgen runs and after it. They keep the list, for the time when these sources
// are the revision's.
void earlier_note_inputs(EarlierBackend *earlier);
void earlier_remember(EarlierBackend *earlier, const Batch *current);
