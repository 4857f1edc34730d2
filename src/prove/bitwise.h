// Decides a formula as a circuit: by its truth table, by a decision diagram, or with a SAT solver.
//
// Opaque terms (see blast.h) start unrelated. When a solution gives two of them equal operands and different values,
// the circuit learns that it may not, and the search goes on.
#pragma once

#include "prove/meter.h"
#include "prove/problem.h"

typedef enum {
    USE_TRUTH_TABLE = 1 << 0,
    USE_DIAGRAM = 1 << 1,
    USE_SAT = 1 << 2,
    USE_ALL_METHODS = USE_TRUTH_TABLE | USE_DIAGRAM | USE_SAT,
    USE_ABSTRACTION = 1 << 3, // Hard operations are opaque.
} BitwiseMethods;

typedef struct Bitwise Bitwise;

Bitwise *bitwise_create(Problem problem, unsigned methods);
void bitwise_destroy(Bitwise *bitwise);

// A model has been replayed. After the reason OUT_OF_TIME, another call goes on with the search.
Answer bitwise_search(Bitwise *bitwise, Meter *meter);
