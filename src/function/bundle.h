// The instructions or packets of a function: decoded from its bytes, and matched with their definitions.
//
// An offset here is as a symbol or a jump has it: with the port's `mode_bits`, so that one of Thumb code is odd.
#pragma once

#include "function/flow.h"
#include "machine/packet.h"

typedef struct {
    uint64_t offset;
    uint64_t size;
    VECTOR(BoundInstruction) instructions;
    const Symbol *symbol; // One that a relocation in it names, or NULL.
    Transfer transfer;
    bool is_control; // It may jump, or depend on where it lies.

    // As in Fetch.
    Encoding encoding;
    const char *misplaced_jump;
    unsigned stack_alignment;

    // These matter only if it is reached.
    const char *unsupported; // If this is set, the rest may be missing.
    const char *unmatched;   // The instruction that is not modelled, if that is why.
    const char *defect;      // Why the function may not have it, such as a feature that it needs.
    FeatureSet needed;
} Bundle;

typedef struct Bundles Bundles;

Bundles *bundles_create(Flow *flow);
// Lets more code of the function's section be decoded.
void bundles_add(Bundles *bundles, const Symbol *code);
const Bundle *bundle_at(Bundles *bundles, uint64_t offset);
// One that has no bytes, and runs where `caller` lies. NULL if no form has that text.
const Bundle *bundle_of_text(Bundles *bundles, const Bundle *caller, const char *text);
// Tells the flow what it needs. Returns false if it is not modelled.
bool bundle_note_reached(Bundles *bundles, const Bundle *bundle);
// Must be told of each offset that a computed jump is followed to, and may be of any other step. Tells the flow if the
// code cannot be entered there.
void bundle_note_step(Bundles *bundles, const Bundle *from, uint64_t offset, Term *reached);
// Whether they are the same instructions, with no relocations.
bool bundles_are_alike(const Bundle *a, const Bundle *b);
// Leaves its jumps in the run, in the order of their instructions. `base` is the address of its section.
void bundle_execute_on(Bundles *bundles, const Bundle *bundle, MachineRun *run, Term *base);
// After the last bundle: tells the flow of any whose bytes the disassembler may have misread.
void bundles_finish(Bundles *bundles);

// Whether it has a relocation for a symbol that may be a function.
static inline bool bundle_names_code(const Bundle *bundle) {
    return bundle->symbol && (!bundle->symbol->section || bundle->symbol->section->is_code);
}
