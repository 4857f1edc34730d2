// Runs a function's machine code into terms, by following its jumps. Every path is run at once, and the registers are
// merged where paths join.
#pragma once

#include "function/hints.h"
#include "function/image.h"
#include "function/stack.h"
#include "ir/events.h"
#include "prove/claim.h"
#include "prove/merges.h"
#include "prove/twins.h"
#include "targets/function.h"
#include "llvm/decoder.h"

// The machine at some place.
typedef struct {
    struct CfgNode *node; // Where it is, or NULL after a return.
    Term *reached;
    Term **cells;
    MemoryState memory;
} FlowState;

typedef VECTOR(FlowState) FlowStateList;

// What a linker must put in an instruction, which lies in the packet that starts at `start`.
typedef struct {
    const Relocation *relocation;
    Term *value;
    uint64_t start;
    uint64_t end; // Of the function.
} FlowField;

// Two terms that a claim needs to be equal.
typedef struct {
    Term *expected;
    Term *actual;
} FlowPair;

typedef struct {
    const RegisterFile *file;
    unsigned index;
    Term *contents;
} FlowCell;

// A call that the machine makes. See callees.h.
typedef struct {
    Term *reached;
    Term *stack_pointer; // The callee's, at its start and after it.
    Term *final_pointer;
    uint64_t stack_size;    // How much above that it may overwrite.
    VECTOR(FlowCell) cells; // What it leaves in those that it need not preserve.
    size_t step;
    size_t accesses; // How many had been made, on any path.
} FlowCall;

extern const char CALLEE_JUNK[]; // The name of the variables that stand for what a callee leaves in a register.

typedef struct {
    const Function *function;
    const Symbol *symbol;
    MachineRun *run;
    Decoder *decoder;
    Image *image;
    Stack *stack;
    Term *return_address;
    TermList labels;           // Where an indirectbr may lead. See labels.h.
    const TermList *preserved; // What the convention's preserved registers held on entry.

    // The IR has run. At its events, the machine is required to be in step with it.
    IrRun *ir;
    IrArrival ir_returned;
    Claim *claim;
    const HintIndex *hints; // Or NULL.

    // See cfg.h. A trace may then show one copy of a tail for another.
    bool merges_duplicates;
    bool is_provisional;      // The run only serves to make a better guess, so no lemma is tried.
    bool seeks_frame_address; // It stops once that is found. See frame_address.h.

    // For finding where a jump through a table can lead, in the cases that matter.
    Solver *solver;
    Lemmas *lemmas;
    Twins *twins;
    Merges *merges;
    double deadline;
    Premises *premises;

    // Set by flow_run. What is not modelled is reported to the run's host.
    FlowState returned;       // Its `reached` is false if nothing returns.
    const char *defect;       // What is wrong for all inputs, such as an instruction that the features do not allow.
    const char *undecided;    // Why the run could not be finished.
    VECTOR(FlowCall) calls;   // Only in a run without guesses.
    const char *unmatched;    // An instruction that is not modelled.
    VECTOR(uint64_t) fetched; // The offset of each instruction or packet that was run.
    VECTOR(FlowField) fields;
    FeatureSet needed;
    bool calls_routine; // See routines.h.

    // What a better guess can be made from.
    bool has_merged;               // Some duplicates.
    VECTOR(FlowPair) arguments;    // The pointers that calls were given.
    VECTOR(uint64_t) copy_lengths; // Constant ones, for which the code calls memcpy or its kin. See calls.c.
} Flow;

bool flow_contains(const Flow *flow, uint64_t offset);
// Whether the IR calls that function, and never expects it to return.
bool flow_never_returns(const Flow *flow, Term *target);

// Whether the run has stopped, since the IR should be run in another way.
bool flow_has_better_guess(const Flow *flow);

// Starts from the registers as they are in the run.
void flow_run(Flow *flow);
// Makes the run's registers and memory those of the state.
void flow_restore(MachineRun *run, const FlowState *state);
