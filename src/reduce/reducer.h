// Makes a function that llc fails on simpler, for as long as llc fails on it with the same symptom.
#pragma once

#include "reduce/check.h"

// A function, the llc and flags that fail on it, and how. All of it is in one arena.
typedef struct {
    Outline function;
    Compiler compiler;
    const char *symptom; // See check_symptom.
} Miscompile;

typedef struct {
    Checker *checker;
    double deadline; // By clock_seconds.
    // Whether this version is of no more interest. It is asked after each run of llc on cuts. Optional.
    bool (*is_known)(void *context, const Miscompile *miscompile);
    void *context;
    // The same of the last version, whatever its flags, which then stay. Optional.
    bool (*keeps_flags)(void *context, const Miscompile *miscompile);
} Reducer;

typedef enum {
    REDUCED_FULLY, // No one cut makes it simpler.
    REDUCED_UNTIL_DEADLINE,
    REDUCED_TO_KNOWN,
} Reduced;

// Has LLVM read the function again, which gives each line its type, and drops from the context what is not used.
void reducer_normalise(Arena *arena, Outline *function);
// Takes out flags too. The counterexample, in the form of a report, makes it faster, and may be NULL.
Reduced reducer_run(Arena *arena, const Reducer *reducer, Miscompile *miscompile, const json_t *counterexample);
