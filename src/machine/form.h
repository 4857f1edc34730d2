// The instruction forms of a target: assembly templates with typed holes, from `insn` and `syntax` definitions.
//
// A hole takes a register, an immediate, or one of the alternatives of an `operand`, which are forms themselves. That
// grammar is all that is known about a target's assembly. A template is compiled when something first needs it.
#pragma once

#include "machine/target.h"
#include "sem/library.h"

// Literal text, or a hole.
typedef struct {
    const char *literal;
    Name name;
    OperandKind *kind;
} Piece;

typedef struct {
    Definition definition;
    bool is_compiled;
    VECTOR(Piece) pieces;
    FeatureSet features;
    unsigned cost;
} Form;

typedef VECTOR(Form *) FormList;

typedef enum {
    OPERAND_REGISTER,
    OPERAND_RANGE, // An integer from `lowest` to `highest`.
    OPERAND_DATA,  // `width` bits, written signed or unsigned.
    OPERAND_SYNTAX,
} OperandClass;

struct OperandKind {
    OperandClass is;
    const char *name;
    const RegisterClass *class;
    int64_t lowest;
    int64_t highest;
    unsigned width;
    FormList alternatives;
    FormList control_alternatives;
};

typedef struct {
    const Target *target;
    Library *library;
    FormList forms;
    StringList keys;       // The first literal word of each template, once: for most targets, the mnemonics.
    Map forms_by_key;      // To FormList. A template with no literal word has the key "".
    StringList conditions; // The names of the `condition` definitions.
    Map conditions_by_name;

    // The `control` definitions are kept apart, and are matched only in a copy of the set that admits them.
    FormList control_forms;
    Map control_forms_by_key;
    bool admits_control;
} InstructionSet;

// Defines the target's registers and classes, and the functions for instructions. Call it before the library is loaded.
void instruction_set_prepare(Library *library, const Target *target);
InstructionSet *instruction_set_create(Library *library, const Target *target);

// The forms whose key starts a word of the line, or that have no key.
FormList instruction_set_candidates(Arena *arena, const InstructionSet *set, const char *line);

// In these two, an error abandons the current attempt.
FeatureSet instruction_set_requirements(const InstructionSet *set, const Definition *definition,
                                        Diagnostics *diagnostics);
void form_compile(const InstructionSet *set, Form *form, Diagnostics *diagnostics);
