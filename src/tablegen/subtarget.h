// The features that every subtarget has on which a pattern can be selected, or an instruction be used.
//
// A condition that is not understood implies nothing, so the set can only be too small.
#pragma once

#include "tablegen/backend.h"

typedef struct {
    StringList features; // By LLVM's names, with all that they imply. A mode or a byte order counts as one.
    const char *unknown; // A condition that may imply more, or NULL.
} LeastSubtarget;

// The parts of a condition that must all hold, without the parentheses around them, and with single spaces.
StringList subtarget_conjuncts(Arena *arena, const char *condition);

// The name that a getter's feature would have, by the backend's records alone, or NULL.
const char *subtarget_feature_of_getter(Arena *arena, const Backend *backend, const char *getter);

// From its Predicates, and from the types and the nodes in its source, which must be legal.
LeastSubtarget subtarget_of_pattern(Arena *arena, const Backend *backend, const Pattern *pattern);
LeastSubtarget subtarget_of_instruction(Arena *arena, const Backend *backend, const Record *instruction);
// From the names of some Predicates, and of types that must be legal.
LeastSubtarget subtarget_of_names(Arena *arena, const Backend *backend, const StringList *predicates,
                                  const StringList *types);
// The same in the terms of our own description of the target.
FeatureSet subtarget_feature_set(const Backend *backend, const StringList *names);
// Whether a part of the predicate asks for the lack of one of the features, as NoVLX_Or_NoBWI does.
bool subtarget_denies(Arena *arena, const Backend *backend, const Record *predicate, FeatureSet features);
