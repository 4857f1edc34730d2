// A function as blocks of graph nodes to compute, with its calling convention and its phis made explicit.
//
// A value leaves its block through cells, each of which is one register. A call ends its block, and every edge that has
// phis has a block of its own.
#pragma once

#include "select/carry.h"
#include "select/code.h"
#include "select/uses.h"

enum {
    STACK_CELL = 0, // It is the stack pointer.
};

#define NO_CELL SIZE_MAX

typedef struct {
    Shape shape;
    bool is_phi;
    bool is_result;    // Of a call.
    RegisterRef entry; // The register that has it on entry, or after its call. Otherwise it has no class.
} PlanCell;

// Computes a node. Its value becomes a cell, or goes to a physical register. With neither, it is a store.
typedef struct {
    Node *node;
    size_t cell;
    RegisterRef exit;
    const char *text; // Of the IR that it is for.
} PlanStep;

typedef VECTOR(PlanStep) PlanSteps;

// A part of a phi, in a cell.
typedef struct {
    Part part;
    size_t cell;
} Carried;

typedef VECTOR(Carried) CarriedList;

typedef struct {
    RecipeKind kind;     // A call, a tail call, a trap or a breakpoint.
    CodeSymbol callee;   // It has no name if it is a pointer.
    Node *pointer;       // That of a tail call is the block's last move instead.
    NodeNumbers results; // Cells.
    uint64_t popped;     // The bytes of arguments that the callee takes off the stack.
} PlanCall;

typedef struct {
    PlanSteps steps;
    PlanSteps moves;      // After the steps, and all at once.
    const PlanCall *call; // After the moves, which place its arguments. Or NULL.
    Ending ending;
    Node *condition;  // Or the address that a switch goes to.
    const char *text; // Of the IR that ends it.
    size_t next;
    size_t taken;
    NodeNumbers targets; // The entries of a switch's table.
    const char *table;   // Its label.
    unsigned depth;
    unsigned last_epoch;
    size_t source;  // The block of the IR that starts with it, or 0.
    bool is_header; // Of a loop.
    bool is_edge;   // Until the plan is complete, `next` is a block of the IR.
} PlanBlock;

// An alloca at a fixed offset from the stack pointer.
typedef struct {
    size_t variable;
    uint64_t offset;
} PlanAlloca;

typedef struct {
    Graph *graph;
    const Function *function;
    VECTOR(PlanCell) cells;
    VECTOR(PlanBlock) blocks;
    CarriedList *carried; // By variable, for phis.
    VECTOR(PlanAlloca) allocas;
    uint64_t locals;
    uint64_t save_area;   // The bytes that a variadic function keeps just below its stack arguments.
    uint64_t popped;      // As in Passing.
    bool uses_frame_size; // An argument is on the stack.
    bool has_volatile;    // An access must stay as it is written.
    const char *problem;
} Plan;

// `frame_size` is how far the stack pointer is taken to be below where it was on entry.
Plan plan_create(Graph *graph, const Function *function, uint64_t frame_size);

// For use between the files of the plan.

typedef struct {
    Plan plan;
    const IrFunction *ir;
    Passing passing;
    uint64_t frame_size;
    Uses uses;
    NodeList *values;    // By variable, with one node for each member.
    NodeNumbers defined; // The variables that the current block has given values.
    size_t block;        // The plan's block that is being filled.
    size_t source;       // The IR's.
    unsigned epoch;
    unsigned open_epoch; // The stores from this one on are plain, and nothing has read memory since.
    Node *stack;
    Map called_lengths; // See plan_survey_copies.
} Planner;

static inline PlanBlock *plan_current(Planner *planner) {
    return &planner->plan.blocks.items[planner->block];
}

// It becomes the current one.
size_t plan_add_block(Planner *planner, unsigned depth, const char *text);
void plan_add_step(Planner *planner, Node *node, size_t cell, const char *text);
// The value as later blocks see it.
Node *plan_export(Planner *planner, Node *value, const char *text);
// The same for each of `defined` that later blocks use. The variables keep their values until the exports are adopted.
NodeList *plan_export_defined(Planner *planner);
void plan_adopt_exports(Planner *planner, const NodeList *exported);
// A comparison that a later block makes again, since that is cheaper than keeping its result.
bool plan_is_short_comparison(const Planner *planner, const Node *node);
Node *plan_export_comparison(Planner *planner, Node *comparison, const char *text);
// The members of a value that comes in these parts: as an argument, or else as the result of a call.
NodeList plan_receive(Planner *planner, const Type *type, const PartList *parts, NodeNumbers *results);
// How aligned a part on the stack is known to be.
uint64_t plan_slot_alignment(const Planner *planner, const Part *part);
Node *plan_symbol(Planner *planner, CodeSymbol symbol);

// In translate.c.
NodeList plan_operand(Planner *planner, const IrOperand *operand);
void plan_instruction(Planner *planner, const IrInstruction *instruction);
NodeList plan_load(Planner *planner, const Type *type, Node *address, uint64_t alignment, unsigned flags,
                   const char *text);
void plan_store(Planner *planner, const Type *type, NodeList values, Node *address, uint64_t alignment,
                const char *text);
// For a node that writes memory.
void plan_add_effect(Planner *planner, Node contents, const char *text);
Node *plan_local(Planner *planner, uint64_t size, uint64_t alignment);

// In plan_calls.c.
// The bytes at the bottom of the frame that the arguments of its calls take.
uint64_t plan_outgoing_size(const Planner *planner);
// The block then ends in ENDS_TAIL_CALLING if nothing more of the IR's block is to be done.
NodeList plan_call(Planner *planner, const IrInstruction *instruction);

// In plan_copies.c.
// Decides which of memcpy and its kin are calls. It comes before the next two.
void plan_survey_copies(Planner *planner);
bool plan_is_call(const Planner *planner, const IrInstruction *instruction);
// Does the instruction in line if it is one of those, and returns whether it is.
bool plan_copy_in_line(Planner *planner, const IrInstruction *instruction);
void plan_copy(Planner *planner, Node *to, Node *from, uint64_t size, uint64_t alignment, const char *text);

// In plan_masked.c. Returns false unless it is a masked access that has to be put in another way.
bool plan_masked(Planner *planner, const Node *access, const char *text, NodeList *results);

// In plan_volatile.c. Returns false unless it is a volatile access that has to be split.
bool plan_volatile_in_pieces(Planner *planner, const IrInstruction *instruction, NodeList *results);

// In plan_branches.c.
// The condition of a block with two edges.
Node *plan_first_edge_taken(Planner *planner, const IrBlock *block);
void plan_branch(Planner *planner, const IrBlock *block);
