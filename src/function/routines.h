// Calls of the library routines that a backend adds. Each is a `control` form in semantics/, and runs as one step.
//
//   routine NAME              It computes in registers, and may then overwrite all that a callee may.
//   routine NAME as OTHER     It is memcpy, memmove or memset, once it has checked and moved its arguments.
//   helper NAME               It does just what its definition says, and jumps by itself.
//
// A routine that the object defines is the program's own, and has no definition here.
#pragma once

#include "function/walker.h"

typedef struct {
    RegisterRef place;
    Term *bits;
} RoutineResult;

typedef VECTOR(RoutineResult) RoutineResultList;

// Whether the object does not define it, and lets a shared library do so.
bool routine_is_left_to_library(const Symbol *symbol);

// These return NULL unless the target is such a routine.
const Bundle *routine_at(const Walker *walker, Term *target);
const Bundle *routine_helper_at(const Walker *walker, Term *target);
const Bundle *routine_variant_at(const Walker *walker, Term *target, const char **other);

// Runs a routine whose caller's stack pointer is `pointer`, and returns what it leaves in registers.
RoutineResultList routine_run(Walker *walker, const Bundle *routine, Term *pointer);

// Prepares for the helper to run as the next instruction. A call of it has set the link register.
void routine_enter_helper(Walker *walker);

// The name of a callee that a backend may replace, and that the code names less often than the IR calls it. Or NULL.
const char *routine_replaced(const IrFunction *function, const Symbol *code);

// Whether the object may call memcpy, memmove or memset by another name.
bool routine_may_be_variant(const Object *object);
