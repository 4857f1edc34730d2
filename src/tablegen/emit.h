// Runs the result of a pattern: its transforms, its operations on subregisters, and its instructions.
//
// A value keeps only as many bits as the register class that it passes through, since it may be copied or spilt there.
// What lies above those is arbitrary, except to a SUBREG_TO_REG that comes straight after the instruction.
#pragma once

#include "tablegen/selection.h"

typedef enum {
    EMITTED_VALUE, // In a virtual register.
    EMITTED_FLAGS,
    EMITTED_IMMEDIATE,
    EMITTED_RECORD, // A physical register or a class, or without a record no register.
} EmittedKind;

typedef struct {
    EmittedKind kind;
    Term *bits;
    Term *whole; // All of the register as an instruction left it, or NULL.
    const char *label;
    const Record *record;
    bool is_selected_constant;
    bool may_be_frame_index;
    bool is_confined; // It is in a subregister that only some encodings can name, such as X86's ah.
} Emitted;

typedef VECTOR(Emitted) EmittedList;

// An instruction gives its outputs and then its implicit results. `label` is the name for the first, or NULL.
EmittedList emit_tree(Selection *selection, const Tree *tree, const char *label);
// How a register holds the type, if its lanes are not simply adjacent. Otherwise NULL.
const Representation *emit_replication(Selection *selection, const Type *type);
// The low bits of a value, with arbitrary ones above if it has too few.
Term *emit_resized(Selection *selection, Emitted value, unsigned width);

// For use between the files that implement this.

EmittedList emit_instruction(Selection *selection, const Tree *tree, const Record *record, const char *label);
Emitted emit_node(Selection *selection, const Node *node);
const char *emit_label(Selection *selection);
// Shows a step that is no instruction in counterexamples.
void emit_note(Selection *selection, const char *text, Emitted result);
// Declines if the class, or the register, is not modelled.
RegisterRef emit_register(Selection *selection, const Record *record);
// How many bits a class keeps.
unsigned emit_kept(Selection *selection, const Record *class);
