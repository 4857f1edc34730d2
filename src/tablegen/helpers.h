// The functions in a backend's C++ sources that its predicates and transforms call.
#pragma once

#include "base/files.h"
#include "tablegen/matcher.h"

typedef struct {
    Map by_name; // From a name without its namespace to CppTokens: the whole definition.
    Text text;   // All of them, as a source in which they are found again.
} Helpers;

// Follows calls to any depth. A name that has several definitions is left out.
Helpers helpers_find(Arena *arena, const Matcher *matcher, const SourceList *sources);
