// What a register allocator must respect to use code that ran over virtual registers.
//
// The code was run with every virtual register distinct. That carries over to any assignment in which registers that
// are live together do not overlap, and in which every instruction can be encoded.
#pragma once

#include "machine/run.h"

typedef enum {
    ALLOCATION_POSSIBLE,
    ALLOCATION_IMPOSSIBLE,
    ALLOCATION_UNDECIDED, // The search reached its limit.
} Allocation;

// Looks for one assignment. When there is none, `reason` says why.
Allocation allocation_search(MachineRun *run, const char **reason);
// Gives the assignment, as a map from each virtual register that matters to its `unsigned` number. With `are_apart`, no
// two registers share, even where they could.
bool allocation_choose(MachineRun *run, bool are_apart, Map *numbers);

// The constraints in words, one to a line: clobbers, encodable registers, relations, and permitted sharing.
StringList allocation_describe(MachineRun *run);
