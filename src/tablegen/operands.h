// The operands of one of LLVM's instructions in a pattern's result, and the line of assembly that they make.
#pragma once

#include "tablegen/emit.h"

// One entry of OutOperandList or InOperandList.
struct Slot {
    const char *name;
    const Tree *entry;
    const Record *record;
    const Record *class; // If it is a register.
    bool is_output;
    bool is_early; // It shares its register with no input.
    Slot *tied;
    size_t tied_part; // Which of an input's parts is tied.
    size_t number;    // Of its first machine operand.

    EmittedList parts;        // Of an input.
    const char *text;         // Of a register.
    const char *label;        // Of an output.
    VirtualRegister *virtual; // NULL if its class has only one register, which is then used.
};

typedef struct {
    Selection *selection;
    const Record *record;
    VECTOR(Slot) slots;
    VirtualRegisterList virtuals;
    RecordList classes; // LLVM's, of each of those.
    CodeLine line;
} Operands;

// Runs the tree's children. Each register operand gets a virtual register of its own, unless it is tied.
Operands *operands_bind(Selection *selection, const Tree *tree, const Record *record, const char *label);
// Fills in the AsmString. A pseudo-instruction that semantics/dag/ defines is `pseudo_NAME` with all of its operands.
const char *operands_spell(Operands *operands);
// The input that is the machine operand with that number, or NULL.
Emitted *operands_input(const Operands *operands, size_t number);

// For use between the files that implement this.

// The text for a register of the class that holds the value, and is arbitrary beyond what the class keeps.
const char *operands_hold(Operands *operands, const Record *class, Emitted value);
// The entry of MIOperandInfo for one of the slot's parts, or else the slot's own record.
const Record *operands_part_record(Selection *selection, const Slot *slot, size_t index);
// The one register of the class, or a reference with no class if it has several.
RegisterRef operands_only_register(Selection *selection, const Record *class);
