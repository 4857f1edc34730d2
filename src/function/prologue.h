// What a function's attributes ask of its stack at a call, beyond the calling convention.
#pragma once

#include "function/walker.h"

// For a call that is no tail call. `pointer` is the address of its stack arguments, which take `size` bytes.
void prologue_require_at_call(const Walker *walker, Term *pointer, uint64_t size);
