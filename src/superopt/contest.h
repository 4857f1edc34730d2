// One function's result: the cheapest code that can be proved, among the selector's and what a search makes of it.
#pragma once

#include "select/compile.h"
#include "superopt/catalogue.h"
#include "superopt/superopt.h"

// What a worker keeps from one function to the next.
typedef struct {
    const SuperoptOptions *options;
    Selector *selector;
    Catalogues *catalogues;
    unsigned processes;
    bool is_verbose;
} Contestant;

// Sets the job's result, and its field "superopt" as docs/superopt.md has it. `rival` is llc's code, or NULL.
void contest_run(const Contestant *contestant, const Function *function, const Object *rival, Job *job);
