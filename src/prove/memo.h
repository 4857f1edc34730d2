// The formulas that a worker has shown to be unsatisfiable. A compiler lowers an operation in the same way wherever it
// stands, so generalised formulas (generalise.h) recur from one claim to the next.
#pragma once

#include "term/term.h"

// A zeroed one is empty.
typedef struct {
    Arena *arena;
    Map formulas;
    size_t size;
} Memo;

// Spells the formula out in full, so that two have the same key only if they differ just in their variables'
// identities.
const char *memo_key(Terms *terms, Term *formula);
bool memo_has(const Memo *memo, const char *key);
// It forgets everything when it grows too large.
void memo_add(Memo *memo, const char *key);
void memo_clear(Memo *memo);
