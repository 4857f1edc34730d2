// Proves a function with loops, from one header of a loop to the next.
//
// The invariant says where each live value is at each header. It is assumed where a claim starts and proved where one
// ends, so a false one can only make the proof fail.
#pragma once

#include "validate/convention.h"

typedef struct {
    RegisterRef reference; // With no class, it is in a slot.
    uint64_t slot;         // From the stack pointer.
} Whereabouts;

typedef struct {
    size_t variable;
    Part part; // Its own place is not used.
    Whereabouts location;
} LivePiece;

typedef struct {
    size_t block;
    const char *label;
    VECTOR(LivePiece) pieces;
} Header;

typedef struct {
    RegisterRef reference;
    uint64_t slot;
} SavedRegister;

typedef struct {
    VECTOR(Header) headers;
    uint64_t frame_size;         // How far the stack pointer is below where it was on entry.
    VECTOR(SavedRegister) saved; // The other registers that the function must preserve still have their values.
} Invariant;

// As function_prove.
bool induction_prove(const Function *function, const Object *object, const Invariant *invariant,
                     const ProofOptions *options, Job *job);
