// Random texts for an IR operation, from its signature or from its examples. They need not be valid.
#pragma once

#include "conform/ir_instance.h"

typedef struct {
    const char *text;    // Whole lines, or NULL if this draw gave none.
    const char *results; // Their names, or NULL for the last value.
    IrCheckList flags;
    const char *index_type; // What $I stood for in an example.
} IrDraft;

typedef struct {
    IrTest *test;
    ShapeList menu;
    IrCheckList flags;
    IrCheckList examples;
    uint64_t constants;  // A bit for each operand that must be a constant. The caller may add more.
    uint64_t alignments; // And for those among them that must be powers of two.
    size_t turn;         // The caller counts its instances here, and the flags and the examples take turns by it.
} IrDrafter;

IrDrafter ir_drafter(IrTest *test);
IrDraft ir_draft(IrDrafter *drafter);

// Operands are named in order, from %a.
static inline unsigned ir_draft_operand_number(const char *name) {
    return (unsigned)(name[1] - 'a');
}
