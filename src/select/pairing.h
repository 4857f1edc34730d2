// Joins loads, or stores, of neighbouring addresses into one instruction, by the target's `pair` recipes.
#pragma once

#include "select/code.h"

// It comes before allocation, when each value still has a register of its own.
void pairing_join(Code *code);
