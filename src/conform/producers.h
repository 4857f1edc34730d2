// An instruction that takes a value from another of its packet cannot run alone. This finds it a companion among the
// target's own definitions: a form that just computes one register from another of its class, with the fewest features.
#pragma once

#include "conform/draft.h"

// Start one for each target, with `found` zeroed.
typedef struct {
    Arena *arena;
    const InstructionSet *set;
    Map found; // From a register class to its Draft, which is empty if there is none.
} Producers;

// An instruction that writes the register, or NULL.
const char *producers_find(Producers *producers, RegisterRef reference, Random *random);
