// What a function's attributes ask of its stack, beyond the calling convention.
#pragma once

#include "function/walker.h"

// Whether the step, which writes where the IR does not, may be a probe that lands in an alloca.
bool prologue_may_probe(const Function *function, const Host *host, size_t step);

// For a call that is no tail call. `pointer` is the address of its stack arguments, which take `size` bytes.
void prologue_require_at_call(const Walker *walker, Term *pointer, uint64_t size);
