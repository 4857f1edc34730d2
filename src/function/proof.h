// Proves that some machine code implements a function. `validate`, `select` and `superopt` all come here.
//
// A function with calls or loops is first proved with guesses: at the IR's choices, at its frame, and at the relation
// of each loop. A failure may then be the guesses' fault, so a bug is looked for without them, in the first iterations.
#pragma once

#include "function/segment.h"

typedef struct {
    Assumptions assumptions;
    bool confirms;    // Run each counterexample for real.
    unsigned inputs;  // Run each function for real on so many inputs.
    bool *may_assume; // If it is not NULL, it is set to whether more assumptions would change what the IR means.
    bool skips_lines; // Of the assembly, in a counterexample. Finding them assembles the whole file again.
    CodeHints hints;
} ProofOptions;

// Sets the job's result for the function's symbol in the object. Returns false after reporting an error in the input.
bool function_prove(const Function *function, const Object *object, const ProofOptions *options, Job *job);
