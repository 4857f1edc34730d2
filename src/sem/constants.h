// The expressions of rule files: exact integers over symbolic constants, with the functions of docs/rules.md.
#pragma once

#include "sem/host.h"

typedef struct {
    Interpreter interpreter;
    Scope *scope;
    HazardList hazards; // Where the expressions that were evaluated so far are undefined.
} Constants;

// With NULL for the terms, only 64-bit arithmetic on numbers can be evaluated.
Constants *constants_create(Arena *arena, Terms *terms, Diagnostics *diagnostics);
// The constant reads as unsigned, and as signed under signed().
void constants_define(Constants *constants, const char *name, Term *bits);
void constants_define_number(Constants *constants, const char *name, int64_t number);
bool constants_has(Constants *constants, const char *name);

// Reports each name that is not defined or is misused, also where evaluation would not reach it. `index` is one more
// name that is defined, or NULL.
bool constants_check(Constants *constants, const Expression *expression, const char *index);

Value constants_value(Constants *constants, const Expression *expression);
Integer constants_evaluate(Constants *constants, const Expression *expression);
// With `index` standing for the number `lane`.
Integer constants_evaluate_lane(Constants *constants, const Expression *expression, const char *index, unsigned lane);
