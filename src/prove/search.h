// Looks for inputs that make a formula true, by the cheapest means first: testing, enumeration, and then Z3.
//
// "Unsatisfiable" comes only from a complete enumeration or from Z3. "Satisfiable" comes only with a model on which the
// concrete evaluator found the formula true. With plain terms, Z3 gets the formula as it is.
#pragma once

#include "prove/solver.h"

typedef struct {
    Solver *solver;
    Terms *terms;
    double deadline; // By clock_seconds.
    Random random;
    double effort;       // Spent so far. See Limits.
    double effort_limit; // Of the strategy that is being tried.
} Search;

Search search_create(Solver *solver, Terms *terms, double deadline);

Answer search_model(Search *search, Term *formula);
// Only tests, so the answer is satisfiable or unknown.
Answer search_by_testing(Search *search, Term *formula);
