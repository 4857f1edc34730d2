// Texts with holes, written {{name}}.
#pragma once

#include "base/arena.h"

typedef struct {
    const char *name;
    const char *text;
} Filling;

// Fills the holes of a file that is compiled into the program. The fillings end with a NULL name, and are not searched
// for holes themselves.
const char *template_fill(Arena *arena, const char *path, const Filling *fillings);
