// From the instruction forms of a target to the primitives over some banks.
#pragma once

#include "superopt/primitive.h"

// The primitives of one derivation share their variables, so those that compute the same have the same term.
typedef struct {
    Terms *terms;
    const InstructionSet *set;
    FeatureSet features;
    const Banks *banks;
    bool wants_floats;

    PrimitiveList primitives;
    Term *sources[MOST_BANKS][MOST_SOURCES];
    Term *immediates[MOST_IMMEDIATES][WORD_BITS + 1];
    Term *noise;
} Derivation;

// What is learnt about forms, which saves running them for other banks. It starts zeroed, but for its arena.
typedef struct {
    Arena *arena;
    Map with_memory;
    Map with_floats;
} FormNotes;

// Leaves out a form that touches memory, may fault or jump, or whose definition is in error.
void derive_forms(Derivation *derivation, FormNotes *notes);
// Adds the primitives that name a part of a register.
void derive_views(Derivation *derivation);
