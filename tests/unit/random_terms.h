// Seeded random terms. The same seed gives the same expression whether or not the terms are plain, because every
// decision depends only on widths. Shapes that the simplifier looks for, such as extensions and repeats, are common.
#pragma once

#include "term/evaluator.h"

typedef struct {
    Terms *terms;
    Random random;
    unsigned widest;
    bool has_floats;
    bool has_functions;
    TermList variables;
    TermList made;
} TermGenerator;

Term *random_term(TermGenerator *generator, unsigned width, unsigned depth);
unsigned random_width(TermGenerator *generator);

// Gives edge and random values to the variables. With one seed, two generators' variables get the same values.
Model random_model(const TermGenerator *generator, uint64_t seed);
// The term's value as a constant, by the concrete evaluator.
Term *value_under(Terms *terms, Term *term, const Model *model);

// How many cases a property test tries: the usual number, times the environment's ISEL_VERIFY_THOROUGHNESS.
uint64_t seeds(uint64_t usual);
