// Binary decision diagrams. They are small for what counts, sums or compares bits in any order, where a SAT solver
// finds nothing in common between two circuits.
#pragma once

#include "prove/circuit.h"
#include "prove/meter.h"
#include "prove/solver.h"

// Giving it more than this does not help.
double diagram_most_effort(void);
// As truth_table_search. The last of the cone's inputs goes nearest the top, so that a carry lies on the one before.
// Inputs that do not matter keep their values.
AnswerKind diagram_search(const Cone *cone, Meter *meter, uint64_t *values);
