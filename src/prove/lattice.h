// Whether a ring's assumptions can all hold in the integers, with each product of atoms taken as one more unknown.
//
// isl decides it exactly. It reduces the lattice's basis first, so huge coefficients, as in a division through a
// reciprocal, cost it no more than small ones.
#pragma once

#include "prove/meter.h"
#include "prove/polynomial.h"
#include "prove/problem.h"

// The model of a solution is in the ring's arena, and maps the polynomial of each atom that matters to a Number.
Answer lattice_search(Ring *ring, Meter *meter);
