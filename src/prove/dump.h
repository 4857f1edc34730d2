// Writes the questions behind a verdict as standard SMT-LIB, so that another solver can answer them.
//
// A file holds one goal as the simplifier left it, before it was generalised, split into cases or given to any engine.
// So the other solver checks all of those stages, and with plain terms the simplifier too.
#pragma once

#include "base/diagnostics.h"
#include "prove/solver.h"

// Where the files of one job go.
struct Dump {
    const char *folder;
    size_t job;
    const char *name;
    unsigned count; // Written so far.
    bool has_failed;
};

// Writes the formula, with the answer that it got as its status. A failure is reported once.
void dump_formula(Solver *solver, Terms *terms, Term *formula, AnswerKind answer, const char *comment,
                  Diagnostics *diagnostics);
