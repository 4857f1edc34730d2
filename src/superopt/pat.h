// A finding as a `def : Pat` for one of LLVM's backends, with its predicates and its transforms.
#pragma once

#include "superopt/finding.h"
#include "superopt/opcodes.h"

// In a pattern's text, the records that it defines have names that start with this, for the caller to replace.
#define PAT_STEM "FINDING"

// Exactly one of the two is set.
typedef struct {
    const char *text;
    const char *obstacle; // Why no pattern can express it.
} Pat;

// The finding is proved again without the flags that a pattern does not see, and generalised for `seconds` at most.
Pat pat_write(Arena *arena, const Opcodes *opcodes, FeatureSet features, const Finding *finding, Solver *solver,
              double seconds);

// For use between the files that implement this.

typedef struct {
    Arena *arena;
    const Opcodes *opcodes;
    const Backend *backend;
    FeatureSet features;
    const Finding *finding;
    const Symbols *symbols;
    const Rule *rule;

    Map symbol_types; // From a constant's name to its type in the DAG.
    Text records;     // Those that the pattern needs.
    Map transforms;   // From the body of each to its name.
    StringList predicates;
    FeatureSet needed;         // By the instructions' own definitions.
    StringList register_types; // Those that the result has.
    StringList limits;         // Of the instructions' immediates, which join the rule's guard.
    const char *obstacle;
} PatWriter;

// Notes the first obstacle, and returns a text to carry on with.
const char *pat_refuse(PatWriter *writer, const char *format, ...) PRINTF_LIKE(2, 3);
// As in "i32" and "v4f32".
const char *pat_type(Arena *arena, Shape shape);

// In pat_source.c.
const char *pat_source(PatWriter *writer);

// In pat_predicates.c: those of one record, whose definition needs the features, and at last those that none lists.
void pat_add_predicates(PatWriter *writer, const Record *instruction, FeatureSet needed);
void pat_complete_predicates(PatWriter *writer);

// In pat_constants.c: the leaf for a constant of the rule, and the operand for an expression of them.
const char *pat_symbol(PatWriter *writer, const char *name, const char *type);
const char *pat_immediate(PatWriter *writer, const char *expression, const char *type);
