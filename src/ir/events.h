// The events of a function's run, at which its machine code must be in step with it: calls, and the headers of loops.
//
// Each begins an epoch (sem/epoch.h), in which ordinary memory holds arbitrary bytes. That stands for whatever a callee
// or the earlier iterations have done.
#pragma once

#include "ir/run.h"

enum {
    LONGEST_SHORT_COPY = 128, // In bytes.
};

extern const char CALL_RESULT[]; // The name of the variables that stand for what callees return.

// One way in which control comes to a block or a call, or leaves the function.
typedef struct {
    size_t block;
    Term *reached;
    IrValue *values; // For each phi of the block or operand of the call, or the result if there is one.
    MemoryState memory;
    size_t accesses;     // How many had been made, on any path.
    const bool *is_dead; // By variable: the allocas whose contents do not matter. May be NULL.
} IrArrival;

typedef VECTOR(IrArrival) IrArrivalList;

// A phi of a loop's header, in an arbitrary iteration.
typedef struct {
    const char *name;
    IrValue value;
    Term *step;    // With this, it is its first value plus so much for each iteration. Otherwise it is arbitrary,
    size_t leader; // unless it stays at a distance from another, whose index is one less than this.
    Term *distance;
    bool is_leader;
} IrPhi;

// A guess at what holds of the number of a loop's iteration, or of a phi.
typedef struct {
    Term *holds;
    Term *on_entry;   // It holds at first if this does before the loop.
    Term *when_again; // It is likely to be kept if this holds whenever the loop goes round.
    Term *reason;     // That it is then kept, with variables in place of what the loop starts with.
} IrBound;

struct IrEvent {
    IrArrival before;
    Term *epoch;
    const char *memory; // The function that gives ordinary memory afterwards, or NULL if that stays as it is.
    size_t step;
    const IrEvent *loop; // The innermost around it, or NULL.

    // Of a call.
    const IrCall *call;
    IrValue *copies; // For each `byval` argument, its bytes.
    IrValue result;

    // Of a loop, or of a join that is cut, which has only the phis.
    bool is_join;
    IrArrivalList ways_in; // What `before` was merged from, if joins are cut. The same for `again`.
    IrArrivalList ways_round;
    VECTOR(IrPhi) phis;
    Term *iteration; // How many there have been, modulo the size of the address space.
    VECTOR(IrBound) bounds;
    IrArrival again; // Where it goes round.
};

static inline bool ir_event_is_loop(const IrEvent *event) {
    return !event->call && !event->is_join;
}

// It is the running step's. Memory is then that of the new epoch. `call` is NULL for a loop or a join.
IrEvent *ir_begin_event(IrRun *run, IrValue *values, const IrCall *call);
// Gives either side the memory that follows the event.
void ir_event_write(const IrRun *run, const IrEvent *event, Memory *memory);
// A callee that is marked `tail` keeps out of the frame. Only `spares_memory` counts on that.
bool ir_may_spare_frame(const IrRun *run, const IrCall *call);

IrValue ir_call(IrRun *run, const IrValue *operands);
bool ir_calls_for_length(const IrRun *run, uint64_t length);
// Whether the code is taken to call a routine for the running intrinsic.
bool ir_calls_routine(const IrRun *run, const IrValue *operands);
// The same for aggregates as ir_arbitrary.
IrValue ir_arbitrary_input(IrRun *run, const Type *type, const char *name);
