// Keeps the machine in step with the IR.
//
// At an event it is required to be so. Elsewhere it only takes the IR's terms where a lemma shows them equal to its
// own, so that what it computes next is the IR's term too.
#pragma once

#include "function/walker.h"

typedef VECTOR(const IrEvent *) EventList;

// Whether the IR comes there next, given that the machine is where it is.
Term *sync_is_next(const Walker *walker, const IrArrival *arrival);
// Those of the events that may be next, as far as is quick to see.
EventList sync_narrow(const Walker *walker, EventList events);

// Makes the machine's place, on the part of its path where the condition holds, that of the claim's next obligations.
void sync_place(const Walker *walker, Term *condition);
// Requires that the IR comes there next, and with the same memory. `message` says what is wrong if it does not.
void sync_require(const Walker *walker, const IrArrival *arrival, const char *message);
// The IR's path condition if it is the same as the machine's, which is known to imply it. Otherwise the machine's.
Term *sync_path(const Walker *walker, Term *reached);
// Starts the event's epoch in the machine's memory.
void sync_pass(Walker *walker, const IrEvent *event);

// The condition of a branch, in the IR's terms if it can be.
Term *sync_branch(const Walker *walker, Term *reached, Term *condition);
// What a register holds, in the IR's terms if it can be. The context is the walker.
Term *sync_value(void *context, Term *contents);
// The same as walker_join, with the IR's terms for what the paths differ in.
FlowState sync_join(Walker *walker, const FlowStateList *states);
// The one of the ways that the machine has plainly come by, or else what they were merged into.
IrArrival sync_way(const Walker *walker, const IrArrivalList *ways, const IrArrival *merged);
// As sync_path, where the machine has been merged from these states. Each way into the event is taken by itself.
Term *sync_path_by_ways(const Walker *walker, const IrEvent *event, const FlowStateList *states);
