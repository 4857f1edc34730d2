// Runs a loop of the machine together with one of the IR's, for an arbitrary iteration.
//
// A relation says what the machine holds at the header, in terms of the IR's phis and of the number of the iteration.
// It is required where the loop starts and where it goes round, so a false one can only make a proof fail. Both sides
// must go round together, so the code ends whenever the IR does.
#pragma once

#include "function/walker.h"

// The states that leave the loop then wait with the others. It is unrolled if the IR's loops are.
void relation_run_loop(Walker *walker, FlowState entry);
// For a loop that is entered at several places. Returns whether it has changed the graph, since the IR's loop starts at
// another of them.
bool relation_choose_header(Walker *walker, CfgNode *header);
// The states have come to where the IR's run was cut at a join. The machine goes on in its epoch, as in the first
// iteration of a loop.
void relation_pass_join(Walker *walker, const IrEvent *join, const BlockHint *hint, const FlowStateList *states);
