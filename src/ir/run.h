// Runs LLVM IR into terms, with poison for each lane, undefined behaviour, memory and the IR's own choices.
#pragma once

#include "ir/assumptions.h"
#include "ir/function.h"
#include "ir/operations.h"
#include "sem/constants.h"

extern const Builtin IR_BUILTINS[];

typedef struct IrValue IrValue;
typedef struct IrDynamic IrDynamic;
typedef struct IrEvent IrEvent;
typedef struct Provenance Provenance;

struct IrValue {
    const Type *type;
    Term *bits;   // Lane 0 is lowest. A poison lane holds some value that means nothing.
    Term *poison; // One bit a lane.
    IrValue *members;
};

// How to run a function that has events. Any of these that fixes what the IR leaves open is sound for a proof.
typedef struct {
    bool settles_choices; // It makes the likeliest ones itself, but for NaNs, which become inputs. See adoption.h.
    unsigned fused;       // With that, the widths at which llvm.fmuladd fuses, or-ed together.
    Term **placements;    // By variable: where an alloca or a byval argument lies in ordinary memory, or NULL.
    const size_t *slots;  // By variable: the same for those of them that overlap. It is one of their variables.
    VECTOR(uint64_t) called_lengths; // The constant lengths for which memcpy and its kin are called.
    bool calls_long_copies;          // And so they are for all long ones.
    uint64_t stack_alignment;        // That a dynamic alloca has at least.
    const bool *cuts; // By block: those that start an epoch even if they are no loop's header. May be NULL.

    // These leave out some runs, so they only serve to find counterexamples.
    unsigned unrolling; // Loops are not cut, and go round at most so often.
    bool seeks_places;  // The run only serves to find those of allocas.
    bool spares_memory; // A callee whose attributes limit it writes nothing.
} IrOptions;

typedef struct {
    Term *reached;
    Term *condition;
    Term *epoch;
    size_t step; // The last before it.
} IrBranch;

// An llvm.stackrestore.
typedef struct {
    Term *reached;
    size_t saved; // The step of its llvm.stacksave, or SIZE_MAX if that is not known.
    size_t step;
} IrRestore;

// An alloca that is a region of the IR's own.
typedef struct {
    size_t variable;
    const Region *region;
} IrObject;

typedef struct {
    Host host;
    Interpreter interpreter;
    Terms *terms;
    DataLayout layout;
    const IrCode *code;
    Constants *constants;
    Assumptions assumptions;
    bool spreads_poison; // Through target intrinsics, as LLVM's optimisers do. See ir_spread_poison.
    bool frees_padding;  // The bits that fill the last byte of a stored value are any, as in LangRef, and not zeros.
    bool null_is_valid;

    IrValue *values; // By variable. The caller sets the inputs.
    bool *is_used;
    FailureList undefined;  // When the IR has undefined behaviour.
    const char *doubt;      // Why a mismatch might be allowed after all, or NULL.
    const char *excuse;     // The same for any failure: something that a definition leaves out.
    FailureList must_raise; // Those of the host's exceptions that the code may not leave out.

    Assumptions consulted;  // Those that a definition asked about.
    bool has_frozen_poison; // An intrinsic was given a lane that may be poison, and read it as some value.
    bool has_padded;        // It stored a value that `frees_padding` applies to.
    Map free_padding;       // From each choice of such bits to zeros.
    Map copied_lanes;       // From a lane that depends on an `undef` to the last shuffle that took it.
    TermList alloca_anchors;
    struct Regrouping *regrouping;          // Its sums, or NULL if none may be regrouped. See regroup.h.
    const struct RegroupPlan *regroup_plan; // From an earlier run, or NULL.

    // These are for whole functions.
    Provenance *provenance;
    bool has_unused_promises; // The IR says more about aliasing than `undefined` does.
    Map life_regions;         // From an alloca's region to one whose first byte says whether it is alive.
    IrOptions options;
    struct Lifetimes *lifetimes;
    VECTOR(IrObject) objects;
    VECTOR(IrDynamic *) dynamics; // See dynamic.h.
    Map stack_saves;              // From what llvm.stacksave gave to its step.
    VECTOR(IrRestore) stack_restores;
    VECTOR(IrBranch) branches; // Those with two ways.
    Term *entry;               // The first epoch, or NULL if the function is run without events.
    VECTOR(IrEvent *) events;  // See events.h.
    const IrEvent *loop;       // The innermost that is running.
    unsigned asked_fused;      // The widths at which llvm.fmuladd was run.
    TermList open_nans;        // The inputs that stand for choices of NaNs.

    const IrInstruction *instruction; // The one that is running.
    Term *pointer_poison;             // Whether its only pointer is poison, which makes an access undefined.
    Term *poisoned;                   // Whether its definition has made the result, or the lane, poison.
} IrRun;

IrRun *ir_create(Terms *terms, DataLayout layout, const IrCode *code, Constants *constants, Diagnostics *diagnostics);
// A value that is not poison, with a variable for each lane.
IrValue ir_arbitrary(IrRun *run, const Type *type, VariableKind kind, const char *name);
// Runs one instruction, as one step of the trace.
void ir_execute(IrRun *run, const IrInstruction *instruction);
// One use of a variable, in which every `undef` that it came from chooses again.
IrValue ir_use(IrRun *run, size_t variable);
void ir_show(IrRun *run, const char *name, IrValue value, ShownList *shown);
IrValue ir_operand(IrRun *run, const IrOperand *operand);
IrValue ir_keep_promises(IrRun *run, IrValue value, const IrPromises *promises);
// A new object that only the IR has, with undefined contents. The memory must have regions.
const Region *ir_allocate(IrRun *run, uint64_t size, uint64_t alignment);

// For use between the files of this folder.

IrValue ir_freeze(IrRun *run, IrValue value);
// With `settles_choices`, chooses each `undef` in the value.
IrValue ir_settle(IrRun *run, IrValue value);
Term *ir_alloca(IrRun *run, size_t variable, uint64_t size, uint64_t alignment);
// At a loop's header, makes the IR's own objects alive and arbitrary.
void ir_forget_objects(IrRun *run);
IrValue ir_choose(IrRun *run, Term *is_first, IrValue first, IrValue second);
bool ir_has_flag(const IrRun *run, const char *flag);
void ir_undefined_if(IrRun *run, Term *condition, const char *message);
// What the IR does then is not known, so a proof must show that it does not happen.
void ir_unmodelled_if(IrRun *run, Term *condition, const char *message);
Term *ir_is_misaligned(Terms *terms, Term *address, uint64_t alignment);

// The two halves of `spreads_poison`. The first freezes an operand, and notes in `sources` when each new choice stands
// for poison. The second makes each lane of a result poison when a choice that it depends on does.
IrValue ir_freeze_noting_poison(IrRun *run, IrValue value, Map *sources);
IrValue ir_spread_poison(IrRun *run, IrValue value, const Map *sources);

IrValue ir_run_definition(IrRun *run, const IrValue *operands);
IrValue ir_getelementptr(IrRun *run, const IrValue *operands);
// llvm.lifetime.start or llvm.lifetime.end.
void ir_mark_lifetime(IrRun *run, IrValue pointer, bool starts);
Term *ir_is_writable(IrRun *run, const Region *region);
// These happen under the current path condition.
IrValue ir_load(IrRun *run, const Type *type, IrValue pointer, uint64_t alignment);
// Unless they may overlap, the two blocks are the same or apart.
void ir_copy(IrRun *run, IrValue to, IrValue from, uint64_t size, bool may_overlap);
void ir_store(IrRun *run, IrValue value, IrValue pointer, uint64_t alignment);
// No target has an access for an integer such as i40, and any pieces may stand for a volatile one. They are taken to
// go upwards, each as large as a register and the bytes that are left allow.
bool ir_is_split_volatile(const IrInstruction *instruction);
unsigned ir_volatile_piece(const DataLayout *layout, unsigned bytes_left);
