// Runs a circuit on every input, a thousand at a time.
#pragma once

#include "prove/circuit.h"
#include "prove/meter.h"
#include "prove/solver.h"

// What the whole table costs.
double truth_table_effort(const Cone *cone);
// Whether the cone's output can be true. If so, the cone's inputs in `values`, which has a word for each gate, show
// how.
AnswerKind truth_table_search(const Cone *cone, Meter *meter, uint64_t *values);
