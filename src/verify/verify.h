// The `verify` command: proves every rule in a set of files, and gives each result to a report.
#pragma once

#include "prove/platform.h"
#include "report/report.h"

typedef struct {
    StringList paths;
    StringList filters; // A rule is proved if it matches any, or if there are none.
    unsigned workers;
    double timeout;
    bool plain;
    bool wants_constraints;
} VerifyOptions;

void verify_rules(Arena *arena, const VerifyOptions *options, Platforms *platforms, Report *report);
