// One run of a variant of an instruction on registers of its own and unknown immediates, to see what it does.
#pragma once

#include "machine/run.h"
#include "superopt/primitive.h"
#include "superopt/variants.h"

// What a register holds: its first slice, which is its value, and its last.
typedef struct {
    Term *first;
    Term *last;
} Ends;

typedef struct {
    Terms *terms;
    MachineRun *run;
    Primitive outline; // Its text, slots, immediates and features, with no sources or result yet.

    const Cell *cells[MOST_SLOTS];
    Ends before[MOST_SLOTS];
    Ends after[MOST_SLOTS];
    Term *immediates[MOST_IMMEDIATES];
    Term *flags_before; // NULL without a bank for them.
    Term *flags_after;
    Term *encoding;
} Probe;

typedef enum {
    PROBE_DONE,
    PROBE_UNUSABLE,
    PROBE_TOUCHES_MEMORY,
    PROBE_RELATES_REGISTERS, // It cannot be encoded with unrelated registers.
} ProbeOutcome;

// Two of the register operands, by their order in the text, that are to be one register. Equal numbers join none.
typedef struct {
    unsigned kept;
    unsigned joined;
} Sharing;

// All is made in the expansion's arena. An error in a definition abandons the current attempt.
ProbeOutcome probe_run(Probe *probe, const Expansion *expansion, const Operand *variant, Sharing sharing);
