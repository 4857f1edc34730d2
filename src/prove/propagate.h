// Uses what each conjunct of a formula says inside the others. The result has the formula's value on every input.
#pragma once

#include "term/term.h"

// Where a conjunct fixes a term, or equates a variable with an older one plus a constant, the others use that instead.
// Pointers that are aligned do not meet at other distances.
Term *propagate_facts(Terms *terms, Term *formula);
