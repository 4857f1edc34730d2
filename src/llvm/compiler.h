// LLVM's code generator, for pieces of IR that are to be run as they are, with no caller.
//
// LLVM ends the process when it cannot select something, so it runs in a child, and that costs only the one piece.
#pragma once

#include "machine/target.h"

typedef struct {
    const char *body; // The instructions of one basic block, without a terminator.
    FeatureSet features;

    // One of these is set. The assembly holds its own constants and falls through at its end. It may use the
    // stack, change any register that is not reserved, and call a library. All its own labels start with ".L".
    const char *assembly;
    const char *failure;
} Compilation;

// Starting the child costs more than a piece, so give it many at once.
void compiler_compile(Arena *arena, const Target *target, Compilation *pieces, size_t count);
