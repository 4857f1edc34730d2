// What `llvm-tblgen -gen-dag-isel` writes: the expanded patterns, and the C++ of their predicates and transforms.
//
// Only matcher.c knows the layout of that output. Much of it is in comments, so one that is missing is an error.
#pragma once

#include "base/diagnostics.h"
#include "base/map.h"
#include "tablegen/cpp_tokens.h"
#include "tablegen/tree.h"

typedef struct {
    Tree *source; // Either is NULL if it could not be read.
    Tree *result;
    const char *condition; // The C++ that says which subtargets have the pattern, or "".
    // For each result of the source, which of the other side's it is. Empty if they are in the same order.
    VECTOR(unsigned) order;

    // Where it is in a .td file, or else in the matcher.
    const char *file;
    unsigned line;
} Pattern;

typedef struct {
    VECTOR(Pattern) patterns;
    Map predicates; // From the name of a record to CppTokens: a block in which the node is `Node` or `Op`.
    Map transforms; // The same, in which it is `V`.
    VECTOR(const CppTokens *) bodies; // All of those.
} Matcher;

// Returns false after reporting that the text is not a whole matcher.
bool matcher_read(Arena *arena, const Source *source, Diagnostics *diagnostics, Matcher *matcher);
