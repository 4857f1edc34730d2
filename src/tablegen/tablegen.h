// The `tablegen` command: proves the selection patterns of one of LLVM's backends (docs/tablegen.md).
#pragma once

#include "jobs/batch.h"
#include "prove/platform.h"
#include "tablegen/backend.h"
#include "tablegen/subtarget.h"

typedef struct {
    const char *target;
    OutputOptions outputs;
    const char *rules; // The file to write the patterns to, or NULL.
    const char *llc;   // To ask whether it selects a wrong pattern, or NULL.
    const BatchOptions *batch;
} TablegenOptions;

void tablegen_prove(Arena *arena, const TablegenOptions *options, Platforms *platforms, Report *report);
// For a command that needs only a backend's records and patterns. Returns NULL after reporting an error.
const Backend *tablegen_load_backend(Arena *arena, const char *target, const OutputOptions *options,
                                     Platforms *platforms);
