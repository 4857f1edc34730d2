// Runs the C++ of predicates and transforms into terms, straight from its tokens.
//
// It knows C++'s integers, operators and statements. A branch on a value that is not known runs both ways. A call of
// `f` goes to the backend's own function, or else to `cpp_f` in semantics/dag/, as that of a method does. Anything else
// declines the pattern. An assertion does nothing, as in a release build, and an undefined shift or division gives
// arbitrary bits. Other signed overflow is noted in the selection.
#pragma once

#include "tablegen/selection.h"

// An integer, of one bit for a `bool`. Without bits it is an object, which only semantics/dag/ can look into.
typedef struct {
    Term *bits;
    bool is_signed;
    Value object;
    bool is_type; // An MVT or an EVT. Our numbers for them are not LLVM's, so only their equality means anything.
} CppValue;

// Whether the predicate accepts the node.
Term *cpp_run_predicate(Selection *selection, const char *name, const Node *node);
// The constant that the transform makes of a node.
Term *cpp_run_transform(Selection *selection, const char *name, const Node *node);

// An integer becomes an object that means its value, with its `pattern` of bits as a member.
Value cpp_to_semantics(Selection *selection, CppValue value);

// For use between the files of the interpreter.

// An integer type, or with no width any other.
typedef struct {
    unsigned width;
    bool is_signed;
    bool is_auto;
} CppType;

typedef struct {
    const char *name;
    CppValue value;
    Term *declared_under;
    bool is_unset; // Its own initialiser is running.
} CppVariable;

// One call of a function.
typedef struct {
    Selection *selection;
    Terms *terms;
    const CppTokens *tokens;
    size_t at;
    unsigned depth; // Of all nesting, through calls too.
    size_t *steps;

    VECTOR(CppVariable) variables;
    Term *active; // Whether control is here.
    Term *broken; // Whether it has left the innermost loop or switch by `break`.

    CppType result_type;
    CppValue result;
    bool has_result;
    // The variables in scope before the last reference to an integer was declared. It may be bound to any of them.
    size_t referable;
} CppFrame;

typedef VECTOR(CppValue) CppValueList;

// The token so far ahead, or "" at the end.
const char *cpp_peek(const CppFrame *frame, size_t ahead);
bool cpp_accept(CppFrame *frame, const char *token);
void cpp_expect(CppFrame *frame, const char *token);
_Noreturn void cpp_decline(CppFrame *frame);
void cpp_descend(CppFrame *frame);
// Takes a name with its namespaces, leaving out `llvm::`.
const char *cpp_qualified_name(CppFrame *frame);
// Takes an integer type or `auto`, if one comes next.
bool cpp_accept_integer_type(CppFrame *frame, CppType *type);
CppVariable *cpp_find_variable(CppFrame *frame, const char *name);

CppValue cpp_from_semantics(CppFrame *frame, Value value);
CppValue cpp_convert(CppFrame *frame, CppValue value, CppType type);
Term *cpp_truth(CppFrame *frame, CppValue value);
CppValue cpp_number(CppFrame *frame, const char *token);
CppValue cpp_unary(CppFrame *frame, char operation, CppValue a);
CppValue cpp_binary(CppFrame *frame, const char *operation, CppValue a, CppValue b);
// Declines a constant node of the source that the matcher has not converted.
void cpp_require_target_constant(Selection *selection, Value object);
CppValue cpp_select(CppFrame *frame, Term *condition, CppValue then, CppValue otherwise);

CppValue cpp_expression(CppFrame *frame);
// Runs a function of the backend's own.
CppValue cpp_call_helper(CppFrame *caller, const CppTokens *definition, const CppValueList *arguments);
