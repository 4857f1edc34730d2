// What "stackrealign" and alignstack say of a function's stack.
#pragma once

#include "function/convention.h"

// A function that is asked to align its stack may be called with one that is aligned only for a word.
uint64_t realignment_on_entry(const Function *function);
// Whether a call needs a stack that is more aligned than that.
bool realignment_is_needed(const Function *function);
