// Compiles one function from the rules, and proves the result. Nothing in the first step is trusted.
#pragma once

#include "function/proof.h"
#include "select/finish.h"

typedef struct {
    SourceList rules; // Beside the library's. They must have been proved.
    Assumptions assumptions;
    bool explains; // Each line says which rule made it.
} SelectorOptions;

// Keeps the rules that it has read from one function to the next.
typedef struct Selector Selector;

typedef struct {
    const char *problem;  // Why there is no code, or NULL.
    const char *preamble; // The directives that must come before it.
    const char *text;
    const char *hints; // The directives for its proof, or NULL. See hints.h.
    size_t instructions;
    size_t spills;       // The registers that had to live in memory.
    bool lacks_duplexes; // The assembler must not pair its instructions up.
    Assumptions assumptions;
} Compiled;

Selector *selector_create(Arena *arena, const SelectorOptions *options);
// Why no code can be selected for the function, whatever its body is, or NULL.
const char *selector_refusal(Arena *arena, const Function *function);
// `extra_rules` is for this call alone, and may be NULL. The result is in the arena.
Compiled selector_compile(Selector *selector, Arena *arena, const Function *function, const Source *extra_rules);
// Returns NULL after reporting what the assembler refuses, for which the second gives a reason.
Object *compiled_assemble(Arena *arena, const Target *target, bool lacks_duplexes, const char *text,
                          Diagnostics *errors);
const char *compiled_refusal(Arena *arena, const Diagnostic *error);
// Sets the job's result for the object, which has the code and its hints. Returns false after reporting an error in the
// input.
bool compiled_prove_in(const Object *object, Assumptions assumptions, const Function *function, Job *job);
// Assembles the code with the data that it reaches, and does the same.
bool compiled_prove(const Compiled *compiled, const Function *function, Job *job);
