// CaDiCaL, on a circuit. It keeps what it has learnt from one search to the next.
#pragma once

#include "prove/circuit.h"
#include "prove/meter.h"
#include "prove/solver.h"

typedef struct Sat Sat;

Sat *sat_create(Arena *arena);
void sat_destroy(Sat *sat);

// As truth_table_search. The cones are all of one circuit, and each output must imply those before it.
AnswerKind sat_search(Sat *sat, const Cone *cone, Meter *meter, uint64_t *values);
