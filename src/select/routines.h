// Calls of library routines that a rewrite puts in place of an operation. They touch no memory, so they are nodes like
// any other: one for each register of the result, with the registers of the arguments as its operands.
#pragma once

#include "function/convention.h"
#include "select/formula.h"

struct Routine {
    const char *name;
    PartList arguments; // All of them, in a row.
    PartList result;
};

// The first argument gives the result's type: a node that has it, or an integer's width. With `member`, the routine
// returns two of those, and this is one more than the index of the one that is wanted.
Datum routine_build(Formula *formula, const char *name, unsigned member, const Datum *arguments, size_t count);
// The call of the C library's function that an intrinsic is named after, or of fmod for frem.
Datum routine_of_c_library(Formula *formula, Node *node);
// Why a call of that name would not reach the routine, or could not be proved. Or NULL. A module may export its own
// memcpy, memmove and memset, which are those with `is_copy`.
const char *routine_refusal(const Graph *graph, const char *name, bool is_copy);
// The node for another part of the same call's result.
Node *routine_part(Graph *graph, const Node *call, unsigned index);
