// llvm.frameaddress(0) and llvm.returnaddress(0).
//
// The frame's address is where the code saves its caller's frame pointer. A provisional run goes as far as the first
// such store, and the claim then requires one there on each path that asks for the address.
#pragma once

#include "function/segment.h"

// Gives the IR both inputs. The offset is from the stack pointer on entry, and with 0 the run is to look for it.
void frame_address_enter(Segment *segment, int64_t offset);
// The offset at which the run has saved the frame pointer, or 0.
int64_t frame_address_find(const Flow *flow);
// Whether the caller's frame pointer is at the frame's address now. True if the IR never asks.
Term *frame_address_is_kept(const Flow *flow);
// Once the IR has asked for the address, a callee may read the frame pointer there. The call has clobbered the stack.
void frame_address_require_at_call(const Flow *flow, const IrEvent *call);
// So may the IR itself, by a pointer that a phi or memory has hidden, and that both sides take for an ordinary one. An
// instruction has made the accesses from `first` on, and `was_kept` is from before it.
void frame_address_require_at_loads(const Flow *flow, size_t first, Term *was_kept);
// The segment has run.
void frame_address_require(Segment *segment, int64_t offset);
