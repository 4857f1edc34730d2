// The source text of a definition, with the values that its family gave to the names in it.
#pragma once

#include "base/text.h"
#include "sem/interpreter.h"

typedef struct {
    const char *source;    // Its place and its lines, and then those of the functions that were passed to its family.
    const char *constants; // Such as `n = 128, s = "l"`. The forms of one family differ only in these.
    StringList globals;    // The top-level functions and operands that it names.
} Excerpt;

Excerpt excerpt_of_definition(Arena *arena, const Definition *definition);
// The place and the lines of a top-level function or operand, or the value of a constant. NULL if there is none.
const char *excerpt_of_global(Arena *arena, Scope *scope, const char *name);
