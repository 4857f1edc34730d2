// Compiles functions that are only in memory, many to one run of llc, and validates each in this process.
#pragma once

#include "reduce/compiler.h"

typedef struct {
    Platforms *platforms;
    const BatchOptions *limits; // For each function.
    double llc_seconds;
    Solver *solver; // Made when it is first needed.
} Checker;

// What became of one function. It lasts as long as the visit.
typedef struct {
    Result result;
    const json_t *fields; // Those that validate adds to a result.
    const char *code;     // Its assembly, without comments and directives.
    // What llc said if it failed on this function, without what differs from case to case. Then the verdict is unknown.
    const char *crash;
    bool may_assume; // Some assumption bears on it.
    bool is_slow;    // llc took longer on it alone than a usual batch may take.
} Checked;

typedef struct {
    const Compiler *compiler;
    const Outline *functions; // They are valid, and have the same context.
    size_t count;
    bool confirms;
    // Called in the order of the functions, until it returns false.
    bool (*visit)(void *context, size_t index, const Checked *checked);
    void *context;
    bool seeks_crash; // Nothing is validated, so what llc compiles is unknown.
    // Another hang is no news, so a function that overran its batch has hung as soon as it is slow by itself.
    bool knows_hang;
} Check;

// A function that llc fails on costs the others nothing but time.
void check_run(Checker *checker, const Check *check);
// The result for one function as JSON, with the fields "crash" or "code" too. The caller owns it.
json_t *check_one(Checker *checker, const Compiler *compiler, const Outline *function, bool confirms);
// Each function as it would be validated, with no code: its features, or why it is unsupported. Only
// those fields are set.
const Function *check_admit(Arena *arena, Checker *checker, const Compiler *compiler, const Outline *functions,
                            size_t count);
void checker_finish(Checker *checker);

#define CHECK_EXCUSED "--assume" // A symptom may start with this.
#define CHECK_WRONG_VALUE "a value differs"
// What two failures have in common if they are of one kind: the crash, the assumption that would excuse them, or the
// reason without its names and numbers. NULL if the function did not fail.
const char *check_symptom(Arena *arena, const Checked *checked);
// The same for one function, which it checks.
const char *check_symptom_of(Arena *arena, Checker *checker, const Compiler *compiler, const Outline *function);
