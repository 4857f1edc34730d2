// Why llc gave no code, in words that are the same for all the cases of one crash, and where that is likely.
#pragma once

#include "llvm/outline.h"

#define CRASH_HANG "llc hangs"

typedef VECTOR(size_t) FunctionOrder;

// Takes the error that a run of llc led to. Returns NULL unless llc crashed, hung or gave up on valid IR: it may also
// have refused the IR, or we its code.
const char *crash_summary(Arena *arena, const char *error);
// Whether a symptom is such a summary.
bool crash_is_summary(const char *symptom);
// The functions' indices, with those that llc is likeliest to crash on first, where a crash wastes least.
FunctionOrder crash_order(Arena *arena, const Outline *functions, size_t count);
