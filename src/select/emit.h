// From a plan and the choices that are picked for it to code over virtual registers.
#pragma once

#include "select/plan.h"
#include "select/tiling.h"

typedef VECTOR(TileSlot *) TileSlotList;

typedef struct {
    const Plan *plan;
    Tiling *tiling;
    unsigned strategy;
    unsigned block_stamp; // Counts the blocks of all runs.
    unsigned depth;       // Of the calls of emit_slot.

    // Of the last run.
    Code *code;
    Place *cells;
    TileSlotList used;
    Map pool_labels;
    TileSlot *flags; // What the flags hold now, or NULL.
} Emitter;

// Finds a slot for all that the plan computes. Returns why it cannot, or NULL.
const char *emit_prepare(Emitter *emitter);
// It may be run again after other choices are picked.
Code *emit_code(Emitter *emitter, Arena *arena);

// For use between the files of the emitter.
Place emit_slot(Emitter *emitter, TileSlot *slot);
void emit_remember(const Emitter *emitter, TileSlot *slot, Place place);
// In emit_symbols.c.
const char *emit_pool_label(Emitter *emitter, const Node *constant);
Place emit_symbol(Emitter *emitter, const Node *address);
Place emit_literal(Emitter *emitter, const TileSlot *slot);
// In emit_calls.c. The arguments of a block's call are in their registers.
void emit_call(Emitter *emitter, const PlanCall *call, Place pointer, const BoundList *arguments, CodeBlock *block);
Place emit_routine(Emitter *emitter, const TileSlot *slot, const Choice *choice);
// In emit_rule.c.
Place emit_rule(Emitter *emitter, TileSlot *slot, const Choice *choice);
// Whether the rule's code, with these constants, exists in a second instruction set, whose limits it was not proved
// for.
bool emit_can_encode(Tiling *tiling, const Covering *covering);
// Whether the function may have no packets, and the rule has one that cannot be taken apart.
bool emit_lacks_packet(const Tiling *tiling, const TileRule *entry);
