// The claim that a function's machine code implements it. It is built in stages: create, enter, run, leave and finish.
//
// Both sides run from the entry to their returns. Calls and the headers of loops are events (ir/events.h), which cut
// the run into segments: the machine must be in step with the IR at each, and both go on from an arbitrary state.
#pragma once

#include "function/flow.h"
#include "function/parts.h"
#include "ir/blocks.h"
#include "jobs/batch.h"

extern const char RESULT_FUNCTION[]; // From an offset to the byte that the result's buffer held on entry.

typedef struct FrameLayout FrameLayout;

typedef struct {
    const Function *function;
    Terms *terms;
    Passing passing;
    IrRun *ir;
    MachineRun *machine;
    Flow flow; // It has the image, the stack and the return address.
    Claim claim;

    const Region *buffer; // Where a result that does not fit the registers goes, or NULL.
    Term *result_address; // Of that, or what an sret argument holds.
    TermList facts;       // What is assumed on entry.
    TermList preserved;   // What each of the convention's preserved registers held on entry.
    Map entry;            // From a cell that holds an argument to its contents on entry.
    bool opens_choices;   // See path_start_diagrams.
    bool has_unplaced_global;
    const char *place_doubt; // That a global's place is a guess, which any failure may come from. Or NULL.
    const char *data_defect; // An initial value that differs in the object, or NULL. The claim leaves it out.
    const char *volatile_doubt;
    const FrameLayout *frame; // With events. See frame.h.
    IrArrival returned;
} Segment;

// An error in a definition abandons the current attempt, in these and all later stages. The globals have their
// addresses after it, and the stack pointer its value on entry.
Segment *segment_create(const Function *function, const Object *object, const Symbol *symbol, Decoder *decoder,
                        const Job *job);
// For a function that has events.
void segment_expect_events(Segment *segment, IrOptions options);
// Puts the arguments and the return address in their places.
void segment_enter(Segment *segment);
// Runs both sides. See ir_run_blocks. Returns false if there can be no verdict from the claim.
// Otherwise the claim has its premises, and requires that the machine neither faults nor accesses what it may not.
bool segment_run(Segment *segment, bool assumes_no_aliasing);
// Requires what the convention promises wherever the machine returns.
void segment_leave(Segment *segment);
// Requires what the IR stored, and completes the claim.
void segment_finish(Segment *segment);
// Why there can be no verdict. Its reason is NULL if there can.
Result segment_obstacle(const Segment *segment);

// For use between the files of this folder.

void segment_place_globals(Segment *segment);
// Stores a result that is returned in memory, as the IR's last step.
void segment_store_result(Segment *segment);
