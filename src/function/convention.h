// Where a function finds its arguments and leaves its result, as LLVM's calling conventions have it.
//
// The registers come from the target's description. The order in which they are given out is in its port.
#pragma once

#include "targets/convention.h"

typedef struct {
    const char *unsupported;  // Or NULL.
    PartList *parameters;     // For each one. That of a `byval` is one part with no fields, where the copy starts.
    uint64_t stack_size;      // Up to the end of the last argument, from the stack pointer on entry.
    uint64_t stack_alignment; // Of the first argument there, which is enough for all of them.
    uint64_t popped;          // How much of that the function takes off the stack, besides its return address.
    VariadicLayout variadic;

    PartList result;
    // A result that does not fit the registers is stored through a hidden argument instead.
    PartList result_address;
    // Where the function must leave that address, or that of an `sret` parameter. Often empty.
    PartList returned_address;

    // Where a variadic call says how many vector registers it uses, or no class. It may say more, up to all.
    RegisterRef vector_count;
    size_t vectors_used;
    size_t vectors_in_all;
} Passing;

Passing convention_passing(Arena *arena, const Function *function);
// The same for a call that the function makes.
Passing convention_of_call(Arena *arena, const Function *function, const IrFunction *signature);

// Of the buffer for a result that does not fit the registers. LLVM's caller gives no more, and its callee counts on it.
uint64_t convention_buffer_alignment(const Target *target, const Type *type);

// Whether a scalar or a vector takes one register, and a vector is neither widened nor promoted for it.
bool convention_is_legal(Arena *arena, const Function *function, const Type *type);
