// Where a function uses its variables, and how its blocks nest in loops.
//
// A stretch is a part of a block between calls. The plan computes each stretch by itself.
#pragma once

#include "base/nest.h"
#include "ir/function.h"

typedef struct {
    LoopNest nest;
    unsigned *depths; // By block.

    // By variable.
    const IrInstruction **definitions; // NULL for an input or a phi.
    unsigned *counts;
    bool *escapes;  // Another stretch than its own uses it.
    bool *is_value; // Something other than the address of a load or a store uses it.
    // Where it is poison, the function is soon undefined, or nothing uses it. Only then do its flags let it be computed
    // in another way, since a proof with calls or loops needs the code's values to be the very same as the IR's.
    bool *may_differ;
} Uses;

typedef bool IsCall(const void *context, const IrInstruction *instruction);

Uses uses_find(Arena *arena, const IrFunction *function, IsCall *is_call, const void *context);
