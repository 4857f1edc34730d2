// Finds a symbolic constant that can take only a few values, so that a formula can be taken case by case. With the
// constant fixed, shifts, lanes, offsets and divisors become known, and the simplifier often does the rest.
#pragma once

#include "prove/search.h"

typedef struct {
    Term *constant;  // NULL if there is none.
    TermList values; // All that the premise allows it to be, and perhaps more.
} Cases;

// A constant that `term` mentions and that the premise confines to small numbers, or to numbers next to
// a power of two. Of several, the one with the fewest values.
Cases cases_find(Search *search, const TermList *constants, Term *premise, Term *term);

// From a model of `fixed`, which is the formula with the constant replaced by the value, to a model of the formula.
Model cases_lift(Terms *terms, Term *formula, Term *fixed, Term *constant, Term *value, const Model *model);
