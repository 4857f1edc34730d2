// Reads one line of assembly as one of a target's forms.
//
// Letter case and spacing do not matter. Where several forms fit, the winner is the one that uses the fewest virtual
// registers outside their own class, then one that can encode the literal immediates, then one that the features
// allow, and then the first.
#pragma once

#include "machine/form.h"
#include "machine/registers.h"

typedef struct Operand Operand;

// What filled a hole. An instruction is an operand too, with a form and no kind.
struct Operand {
    const OperandKind *kind;
    RegisterRef reference;        // Of a register.
    const Expression *expression; // Of an immediate, with the place of its text in the source.
    size_t start;
    size_t end;
    const Form *form; // Otherwise: the alternative, and what filled each of its pieces that is a hole.
    const Operand *const *holes;
};

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const InstructionSet *set;
    FeatureSet features;
    const VirtualRegisterList *virtuals;
    Position start;
    size_t end; // The offset where the instruction's text ends.
} Line;

typedef struct {
    const Operand *instruction; // NULL if no form fits.
    bool is_ambiguous;          // Two forms fit equally, and take different parts of a virtual register.
    size_t furthest;            // The offset up to which some form fitted.
} Match;

// An error in a definition abandons the current attempt.
Match match_line(const Line *line);

// The virtual register with the longest name that starts the text, or NULL.
VirtualRegister *match_virtual(const VirtualRegisterList *virtuals, const char *text);
// The view that the text names, as `:name`, if it applies to the register. Otherwise NULL.
const View *match_view(const Target *target, const VirtualRegister *virtual, const char *text);
// Parses an immediate at the offset, or returns NULL. With `whole` false, it stops at the first binary operator.
const Expression *match_expression(const Line *line, size_t offset, bool whole, size_t *end);

// The features that the form and all of its operands need.
FeatureSet operand_features(const Operand *operand);
// The registers and immediates under an operand, in the order of the text.
typedef VECTOR(const Operand *) OperandList;
OperandList operand_leaves(Arena *arena, const Operand *operand);
