// The `verify` command: proves every rule in a set of files, and gives each result to a report.
#pragma once

#include "prove/platform.h"
#include "report/batch.h"

typedef struct {
    StringList paths;
    const BatchOptions *batch;
    bool wants_constraints;
} VerifyOptions;

void verify_rules(Arena *arena, const VerifyOptions *options, Platforms *platforms, Report *report);
