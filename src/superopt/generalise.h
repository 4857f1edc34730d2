// From a finding to a rule with symbolic constants and a guard, where such a rule can be proved.
#pragma once

#include "superopt/finding.h"

// The text after the rule's header, which has been proved, or NULL.
const char *generalise_finding(Arena *arena, const Finding *finding, Solver *solver, double seconds);
