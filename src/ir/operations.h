// The IR operations and intrinsics that `ir` definitions describe, found by name and by type.
//
// A definition's text is a signature, such as "llvm.fshl(a: int, b: int, n: int) -> int". docs/semantics.md has the
// type variables. A signature is compiled when something first needs it.
#pragma once

#include "base/random.h"
#include "ir/code.h"
#include "sem/library.h"

typedef struct TypePattern TypePattern;

struct IrOperation {
    Definition definition;
    const char *name;
    bool is_compiled;
    Names parameters;
    VECTOR(TypePattern *) parameter_types;
    TypePattern *result_type;
};

typedef VECTOR(IrOperation *) IrOperationList;

typedef struct {
    Library *library;
    DataLayout layout;
    IrOperationList all;
    Map by_name; // To IrOperationList.
} IrOperations;

IrOperations *ir_operations_create(Library *library, DataLayout layout);

// The definitions for a name, or NULL. An intrinsic's name may carry the suffixes that LLVM adds for its types.
const IrOperationList *ir_operations_named(const IrOperations *operations, const char *name);
// The length of the name without any such suffix.
size_t ir_operations_stem_length(const char *name);

// The first of them whose signature fits the instruction's types, or NULL. A bad signature abandons the attempt.
const IrOperation *ir_operations_choose(const IrOperations *operations, const IrOperationList *overloads,
                                        const IrInstruction *instruction, Diagnostics *diagnostics);
void ir_operation_compile(const IrOperations *operations, IrOperation *operation, Diagnostics *diagnostics);

typedef VECTOR(Shape) ShapeList;

// Draws types for a compiled signature's parameters and then for its result, taking those of its variables from the
// menu. The list is empty if the draw found none.
TypeList ir_operation_draw_types(Arena *arena, const IrOperation *operation, const ShapeList *menu, Random *random);
