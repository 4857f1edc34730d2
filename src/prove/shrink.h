// Makes a counterexample easy to read: as many zeros as it allows, small numbers, and round addresses.
#pragma once

#include "term/evaluator.h"

// The model satisfies the formula, and so does the result. `pointers` are the variables that are addresses.
Model shrink_model(Terms *terms, Term *formula, const Model *model, const TermList *pointers);
