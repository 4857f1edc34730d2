// The ways to write an instruction form with registers of the banks and immediates alone.
#pragma once

#include "machine/match.h"
#include "superopt/banks.h"

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const InstructionSet *set;
    FeatureSet features;
    const Banks *banks;
} Expansion;

// Each is a tree of operands whose leaves are still to be filled, and may be shared with another's. Of the spellings
// that mean the same, only the first is taken. An error in a definition abandons the current attempt.
OperandList variants_expand(const Expansion *expansion, Form *form);
