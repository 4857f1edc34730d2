// Merges the terms inside a formula that are always equal, so that what is built on them becomes one term too.
//
// Terms that agree on every sample are candidates. A pair is merged only once it is proved never to differ.
#pragma once

#include "prove/search.h"

// Whether the formula can be true, within the search's limits.
typedef Answer (*SweepSolver)(Search *search, Term *formula);

// Returns a formula with the same value on every input. It tries the innermost pairs first, while the effort lasts.
Term *sweep_formula(Search *search, const Problem *problem, SweepSolver solve);
