// Reads the code out of an object file.
#pragma once

#include "base/map.h"
#include "base/vector.h"

#include <stdbool.h>

typedef struct {
    const char *bytes; // The section .text.
    size_t size;
    Map labels;                 // From a symbol's name to its place in `bytes`.
    VECTOR(size_t) relocations; // The offsets in `bytes` that a linker would have to fill in.
} ObjectCode;

// Returns false if it is not an object file, or has no code.
bool object_read_code(Arena *arena, const char *object, size_t size, ObjectCode *code);
