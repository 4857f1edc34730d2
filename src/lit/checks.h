// The code that update_llc_test_checks.py wrote into a test's CHECK lines.
//
// Nothing is guessed. Lines count as code only if FileCheck can pass over nothing between them, and each is plain text.
#pragma once

#include "base/map.h"
#include "base/source.h"
#include "base/text.h"
#include "machine/target.h"

typedef enum {
    CHECK_PLAIN,
    CHECK_NEXT,  // Also CHECK-EMPTY, whose pattern is "".
    CHECK_OTHER, // Such as CHECK-DAG or CHECK-SAME.
} CheckKind;

typedef struct {
    CheckKind kind;
    const char *pattern;
    unsigned line;
} Check;

// From one CHECK-LABEL to the next.
typedef struct {
    unsigned line; // Of the label.
    bool is_repeated;
    bool is_handwritten; // The generator was told to leave some of its lines alone.
    VECTOR(Check) checks;
} CheckBlock;

// Whether the test says that its CHECK lines were generated. Only then is each a whole line of llc's output.
bool checks_are_generated(const Source *test);
// From the name of each function to its CheckBlock, for the checks that have one of the prefixes.
Map checks_index(Arena *arena, const Source *test, const StringList *prefixes);

// What keeps a block from being the function's whole code.
typedef struct {
    const char *reason; // NULL if nothing does.
    unsigned line;
} Omission;

// Appends one line of assembly for each check.
Omission checks_to_assembly(const CheckBlock *block, const Target *target, Text *assembly);
