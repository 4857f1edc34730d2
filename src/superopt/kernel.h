// A term compiled to run on many inputs at once, which is where a search spends its time.
//
// A column holds one 64-bit word of a value, for each of the inputs. A kernel gives what the concrete evaluator gives.
#pragma once

#include "term/term.h"

enum {
    COLUMN_LENGTH = 256,
};

typedef struct Kernel Kernel;

// The memory in which kernels run. It starts zeroed, and grows as it is needed.
typedef struct {
    uint64_t *words;
    size_t word_capacity;
    const uint64_t **columns;
    size_t column_capacity;
} Workspace;

// Every leaf of the term is among the variables.
Kernel *kernel_compile(Arena *arena, const Term *term, const TermList *variables);
// About how many word operations one input takes.
unsigned kernel_work(const Kernel *kernel);

// `inputs` has a column for each word of each variable, with room for COLUMN_LENGTH entries of which `count` matter.
// Returns a column for each word of the term. They last until the workspace is used again.
const uint64_t *const *kernel_run(const Kernel *kernel, const uint64_t *const *inputs, size_t count,
                                  Workspace *workspace);

void column_fill(uint64_t *column, size_t count, uint64_t word);
void workspace_release(Workspace *workspace);
