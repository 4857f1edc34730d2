// LLVM's constant folder, as a second opinion on what IR computes.
#pragma once

#include "machine/target.h"

// A scalar or a vector, with lane 0 lowest.
typedef struct {
    Shape shape;
    uint64_t *bits;
    uint64_t *poison; // One bit a lane.
} Datum;

typedef VECTOR(Datum) DatumList;

// All zeros, and not poison.
Datum datum_create(Arena *arena, Shape shape);

// Folds each body, which is a list of instructions whose last is `call void (...) @observe(...)` on integers or vectors
// of them. `observed` gets those arguments for each, or an empty list if they did not all become numbers or poison.
// An `undef` counts as poison.
// Returns LLVM's objection to the text, or NULL.
const char *folder_fold(Arena *arena, const Target *target, const StringList *bodies, DatumList *observed);
