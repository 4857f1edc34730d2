// Folds a load into the only instruction that uses it, by the target's `fold` recipes. Rules do the same for the common
// instructions, where the choice of rule depends on it.
#pragma once

#include "select/code.h"

// It comes before allocation, when each value still has a register of its own.
void folding_loads(Code *code);
