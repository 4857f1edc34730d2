// Replaces `${name}` and `${arithmetic}` in a rule's text with the values of its `for` variables.
#pragma once

#include "base/diagnostics.h"

typedef struct {
    const char *const *names;
    const char *const *values;
    size_t count;
} Substitution;

// The text from `start` to the offset `end`, as a source that maps back to it. Returns NULL after reporting errors.
const Source *substitute_text(Arena *arena, Position start, size_t end, Substitution substitution,
                              Diagnostics *diagnostics);
