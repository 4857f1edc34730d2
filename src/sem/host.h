// What the two sides of a claim have in common while definitions run: memory, and a trace for counterexamples.
#pragma once

#include "sem/memory.h"

// A value to show. A scalar has one lane.
typedef struct {
    const char *name;
    Term *bits;
    unsigned lanes;
    Term *poison; // One bit a lane, or NULL.
    bool is_flag;
} Shown;

typedef VECTOR(Shown) ShownList;

// An expression in a step's text, which a counterexample replaces by its value.
typedef struct {
    size_t start;
    size_t length;
    Integer value;
} Splice;

// One instruction of either side.
typedef struct {
    const char *text;
    Position position;
    VECTOR(Splice) splices;
    ShownList results;
} Step;

typedef VECTOR(Step) Trace;

// Something that goes wrong at a step when the condition holds.
typedef struct {
    Term *condition;
    const char *message;
    size_t step;
} Failure;

typedef VECTOR(Failure) FailureList;

typedef enum {
    HOST_IR,
    HOST_MACHINE,
    HOST_SELECTOR, // What stands for the C++ of an LLVM backend.
} HostKind;

struct Host {
    HostKind kind;
    Memory memory;
    Trace trace; // The last step is the one that is running.
};

// The running side, which must be of that kind.
Host *host_of(Interpreter *interpreter, HostKind kind);
// Records the failure under the current path condition, unless it cannot happen.
void host_record(Interpreter *interpreter, FailureList *failures, Term *condition, const char *message);
