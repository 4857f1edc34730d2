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

// A read of a cell of a register file at an even time, or a write at an odd one.
typedef struct {
    const void *cell;
    int time;
} CellUse;

typedef VECTOR(CellUse) CellUseList;

// One instruction of either side.
typedef struct {
    const char *text;
    Position position;
    VECTOR(Splice) splices;
    ShownList results;
    Term *reached;   // Whether it runs, or NULL if it always does.
    Term *epoch;     // See epoch.h.
    uint64_t offset; // Of machine code in its section, plus one. Otherwise 0.
    CellUseList uses;
    bool is_nontemporal; // Other threads may see its stores out of order.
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

// How the processor treats subnormal numbers on entry.
typedef struct {
    bool flushes_inputs;
    bool flushes_results;
    bool is_other; // In some way that these two cannot say.
} DenormalMode;

// The floating-point environment of a function with `strictfp`. Any other rounds to nearest, and ignores exceptions.
typedef struct {
    bool is_strict;
    unsigned rounding;   // The mode on entry, which nothing that is modelled changes.
    bool needs_rounding; // Something has depended on that.
    FailureList raised;  // Each message names an exception.
    size_t last_use;     // One more than the last step that looked at a floating-point number.
    size_t last_account; // The same for saying what it raises.
} FloatEnvironment;

typedef struct {
    Position site;
    const Term *argument;
} ShortcutCall;

// Makes known() and ruled_out() give the other answer, so that what a definition does then can be checked too.
typedef struct {
    Arena *arena;
    VECTOR(ShortcutCall) calls; // Those that the latest run has met, in order.
    size_t most_calls;          // Of any run.
    uint64_t taken;             // A bit for each call.
    Term *ruled_out;            // What the latest run has ignored for that reason, or NULL.
} Shortcuts;

struct Host {
    HostKind kind;
    Memory memory;
    Trace trace;            // The last step is the one that is running.
    FailureList unmodelled; // Of the IR: those among its undefined behaviours that are really just not modelled.

    struct NanChoices *nans; // See prove/adoption.h. Both sides have the same, or NULL.
    Term *(*note_nan)(Host *host, Term *value);

    DenormalMode denormals;
    size_t last_float_step; // One more than the last step that computed on floating-point numbers.
    size_t last_mode_step;  // The same for asking about `denormals`.

    FloatEnvironment environment;

    Shortcuts *shortcuts; // Or NULL.
};

void host_begin_step(Host *host, const char *text, Position position);
// What fails before the first step, such as a promise of an argument, belongs to that one.
const Step *host_step_of(const Host *host, const Failure *failure);
// Notes that something is not modelled, as in "a loop". The first reason is kept, as `memory.unsupported`.
void host_refuse(Host *host, const char *what);
// Whether to run no further, since something is not modelled or the claim's limits are reached.
bool host_must_stop(Host *host);
// Refuses the last step if its definition took no notice of a mode that could change what it does.
void host_check_denormal_mode(Host *host, const char *name);
// Under `strictfp`, refuses the last step if it looked at a floating-point number, and did not say what it raises.
void host_check_exceptions(Host *host, const char *name);

// The running side, which must be of that kind.
Host *host_of(Interpreter *interpreter, HostKind kind);
// Whether the running call of known() or ruled_out() is to give the other answer than its argument makes it give.
bool host_takes_shortcut(const Interpreter *interpreter, const Term *argument);
// Records the failure under the current path condition, unless it cannot happen.
void host_record(Interpreter *interpreter, FailureList *failures, Term *condition, const char *message);
