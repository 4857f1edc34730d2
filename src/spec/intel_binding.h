// Ties an intrinsic's parameters and result to the operands of its instruction, which the guide does not do.
//
// Parameters go in order to the last operands of their kind, and the result is the first operand. The exceptions are in
// specs/vendors/intel-bindings.xml. No binding is searched for, since one that fits could hide swapped operands.
#pragma once

#include "spec/flow.h"
#include "spec/pairing.h"

typedef struct {
    const char *name;
    const char *type;
    const char *element; // Such as "SI16", "MASK" or "IMM".
} Parameter;

typedef struct {
    const char *mnemonic;
    const char *form;    // Its operands, in Intel's order.
    const char *control; // The value of its immediate or its scale, or NULL for all at once.
    // It counts through the choices of registers for each of the spellings that have a definition.
    unsigned variant;
} IntelInstruction;

typedef struct {
    const char *name;
    Parameter result;
    VECTOR(Parameter) parameters;
    VECTOR(IntelInstruction) instructions;
    StringList features;
    const char *operation;
    bool is_sequence;
} Intrinsic;

typedef struct BindingRules BindingRules;

// A register that the intrinsic stores through a pointer.
typedef struct {
    Term *pointer;
    RegisterRef reference;
} OutputPointer;

// The line of assembly is the pairing's, whether or not a form fits it.
typedef struct {
    PseudoFrame frame;  // The parameters.
    RegisterRef result; // Its class is NULL if the intrinsic returns nothing.
    unsigned top_bit;   // Of what the instruction writes there.
    VECTOR(OutputPointer) outputs;
    unsigned variants;   // How many there are.
    const char *domain;  // A condition in the pseudocode's language, outside which the guide says nothing.
    const char *problem; // Why there is no binding, or NULL.
} IntelBinding;

const BindingRules *intel_read_rules(Arena *arena, Diagnostics *diagnostics);
IntelBinding intel_bind(Pairing *pairing, const BindingRules *rules, const Intrinsic *intrinsic,
                        IntelInstruction instruction);

// These give 0 for a type that is not known.
unsigned parameter_width(const Parameter *parameter);
unsigned parameter_lane_width(const Parameter *parameter);
