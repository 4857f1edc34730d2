// Making formulas, and asking one engine or plain Z3 about them.
#pragma once

#include "random_terms.h"

#include "prove/bitwise.h"

enum {
    ARITHMETIC = 0, // In place of a circuit's methods.
};

AnswerKind ask_engine(Terms *terms, Term *formula, unsigned engine, double effort);
AnswerKind ask_z3(Solver *solver, Terms *terms, Term *formula);
// A random formula with few solutions, or none.
Term *tight_formula(TermGenerator *generator);
