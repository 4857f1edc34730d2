// Chooses a narrow term on whose values to split a formula. With it fixed, addresses become constant offsets, and hard
// operations often meet their twins, or vanish.
#pragma once

#include "term/term.h"

// The one that most often steers an address, or selects an operand or a result of a hard operation. NULL if none does.
Term *branch_subject(Terms *terms, const TermList *order);
