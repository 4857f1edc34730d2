// The built-in functions that every definition may call. docs/semantics.md lists them. Each table ends with a NULL
// name.
#pragma once

#include "sem/interpreter.h"

enum {
    ANY_NUMBER_OF_ARGUMENTS = 255,
};

extern const Builtin BIT_BUILTINS[];
extern const Builtin FLOAT_BUILTINS[];
extern const Builtin MEMORY_BUILTINS[];
