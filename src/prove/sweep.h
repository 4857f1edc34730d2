// Merges the terms inside a formula that are equal, so that what is built on them becomes one term too.
//
// The conjuncts that samples often satisfy are taken as premises. Terms that agree on every sample that satisfies them
// are candidates. A pair is merged once it is proved not to differ, which assumes the premises unless it is in one.
#pragma once

#include "prove/search.h"

// Whether the formula can be true, within the search's limits.
typedef Answer (*SweepSolver)(Search *search, Term *formula);

// Returns a formula with the same value on every input. It tries the innermost pairs first, while the effort lasts.
Term *sweep_formula(Search *search, const Problem *problem, SweepSolver solve);
