// What the files behind flow.h share.
#pragma once

#include "function/cfg.h"

typedef struct {
    Cell *cell;
    const RegisterFile *file;
    unsigned index;
} WalkerCell;

typedef struct RunningLoop RunningLoop;

struct RunningLoop {
    CfgNode *header;
    RunningLoop *outer;
    FlowStateList again;  // The states that have come back to the header.
    const IrEvent *event; // The IR's innermost loop that is running with it, or NULL.
};

typedef struct {
    Flow *flow;
    Terms *terms;
    Host *host;
    struct Counterparts *counterparts;
    Bundles *bundles;
    Chunk *code;
    VECTOR(WalkerCell) cells; // In the order of a state's.
    Cfg *cfg;
    CfgNode *running;
    FlowStateList pending;
    FlowStateList returns;
    RunningLoop *loop;
    struct Tails *tails;    // See tails.h.
    const Symbol *outlined; // The one that is running, or NULL. See outlined.h.

    // See survey.h. While one is made, the machine runs without the IR.
    struct Survey *survey;
    Map surveys; // By header.
} Walker;

// How far the run had come.
typedef struct {
    FlowStateList pending;
    VECTOR(size_t) again; // For each running loop.
    size_t returns;
    size_t steps;
    size_t accesses;
    size_t faults;
    size_t excesses;
    size_t lemmas;
    size_t obligations;
    size_t adoptions;
    bool is_frame_closed;
    Term **matched;
    Term **held;
} WalkerMark;

WalkerMark walker_mark(const Walker *walker);
// Undoes all that was run since, but leaves the registers and memory to walker_restore.
void walker_rewind(Walker *walker, const WalkerMark *mark);

FlowState walker_save(const Walker *walker, CfgNode *node, Term *reached);
void walker_restore(Walker *walker, const FlowState *state);
FlowStateList walker_copy_states(Arena *arena, const FlowStateList *states);
// With no states, its `reached` is false and it has no cells. The list is spoilt.
FlowState walker_join(const Walker *walker, const FlowStateList *states);

// Runs it and follows its jumps. Returns the condition under which control falls through.
Term *walker_execute(Walker *walker, Term *reached, const Bundle *bundle);
// Runs a loop's body once, from the machine's state. Returns the states that go round. Those that leave it wait.
FlowStateList walker_run_body(Walker *walker, CfgNode *header, const IrEvent *event);
// For the block of the IR that is said to start at the node, or NULL.
const BlockHint *walker_hint(const Walker *walker, const CfgNode *node);
bool walker_has_stopped(Walker *walker);
// The running instruction goes wrong if the condition holds.
void walker_fault(const Walker *walker, Term *condition, const char *message);
// The code is wrong whatever its inputs, if the defect is present.
void walker_note_defect(const Walker *walker, bool is_present, const char *defect);
