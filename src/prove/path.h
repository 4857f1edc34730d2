// Terms as polynomials, along one path through their conditions.
//
// Sums, products, quotients, slices and comparisons are exact. Any other term is a new unknown, so a path can do all
// that the formula can on it, and perhaps more. Where bounds do not settle a condition, it is decided and assumed.
#pragma once

#include "prove/polynomial.h"
#include "term/term.h"

typedef VECTOR(bool) Decisions;

// Start one by the names of its first four fields.
typedef struct {
    Terms *terms;
    Ring *ring;
    Decisions *decisions; // These are taken first. Any more are false, and are added to them.
    size_t most_steps;    // Once the ring has taken more, the path stops short, and means nothing.

    size_t taken;
    Map values;
    Map unknowns; // Of the terms that became unknowns.
} Path;

// Whether the truth value is true on the path.
bool path_holds(Path *path, Term *truth);
