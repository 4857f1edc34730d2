// What a compiler may say of its own code, so that the proof need not find it out. None of it is trusted: a false hint
// can only make a proof fail.
//
// Where paths join in a hinted block, the run is cut as at a loop's header. Each obligation is then about a few blocks,
// however long the function is.
#pragma once

#include "targets/function.h"

// The low bits of a register's cell or of a slot, which hold some bits of a phi.
typedef struct {
    size_t phi; // Among the block's.
    size_t member;
    unsigned low;
    unsigned width;
    const RegisterFile *file; // NULL for a slot.
    uint64_t index;           // Of the cell, or the slot's offset from the stack pointer.
} PhiHint;

// A block of the IR that has several predecessors.
typedef struct {
    size_t block;
    uint64_t offset; // At which its code starts, from the function's start.
    VECTOR(PhiHint) phis;
} BlockHint;

typedef struct {
    size_t variable;
    uint64_t depth; // Below the stack pointer on entry.
} AllocaHint;

typedef struct {
    VECTOR(BlockHint) blocks; // In the order of their offsets.
    VECTOR(AllocaHint) allocas;
} CodeHints;

typedef struct {
    const BlockHint **by_offset;
    uint64_t size;
    bool *is_hinted; // By block.
} HintIndex;

// NULL if none of them can be used.
const HintIndex *hints_index(Arena *arena, const Function *function, const CodeHints *given);

// The hint for the block that starts there, or NULL. `hints` may be NULL.
static inline const BlockHint *hints_at(const HintIndex *hints, uint64_t offset) {
    return hints && offset < hints->size ? hints->by_offset[offset] : NULL;
}
