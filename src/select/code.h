// Machine code over virtual registers, in blocks, as lines of assembly. finish.h turns it into a function.
//
// A virtual register is a run of cells of one register file. Each cell is live by itself, so the halves of a pair and
// the members of a list need no special case.
#pragma once

#include "base/nest.h"
#include "select/recipes.h"
#include "select/symbols.h"

enum {
    PHYSICAL = 0, // In place of a virtual register: the cells are those of the file.
};

// A register of the class, from a cell of a virtual register.
typedef struct {
    const RegisterClass *class;
    unsigned virtual;
    unsigned cell;
} Place;

typedef struct {
    const char *name; // With its `%`.
    Place place;
} Bound;

typedef VECTOR(Bound) BoundList;

typedef struct {
    const RegisterClass *class; // With which it is spilled, or NULL if it may not be.
    const RegisterFile *file;
    unsigned cells;
    uint64_t allowed; // The cells at which it can start.
    uint64_t defined; // Its cells that the code so far has written.

    unsigned first; // The cell that it was given.
    bool is_spilled;
    uint64_t slot; // Its offset from the stack pointer, if it is spilled.
} Virtual;

typedef struct {
    Place place;
    bool is_write;
} Use;

typedef struct {
    Place place; // It has no class in a line that is no spill or reload.
    uint64_t slot;
    bool is_store;
    bool is_whole; // No other line has a part in it.
} SlotAccess;

typedef struct {
    const char *text;       // With the operands' names. NULL for a marker, which only keeps its operands alive.
    const Effects *effects; // NULL for a marker.
    const char *origin;     // The rule that made it, or NULL.
    const char *prefix;     // A line that must come right before it, such as Thumb's `it`, or NULL.
    BoundList operands;
    VECTOR(Use) uses;
    SlotAccess access;
    bool is_copy;      // Then its two uses are the source and the destination.
    bool has_stand_in; // Its effects are those of another line, which tell nothing of the value that it gives.
    bool is_dead;
    bool is_call;
} Instruction;

typedef VECTOR(Instruction) InstructionList;

typedef enum {
    ENDS_RETURNING,
    ENDS_JUMPING,
    ENDS_BRANCHING, // To `taken` if the condition holds. One in a register is the operand of the last instruction.
    ENDS_SWITCHING, // To one of `targets`, whose address is the operand of the last instruction.
    ENDS_TAIL_CALLING,
    ENDS_TRAPPING,
    ENDS_NOWHERE, // After a call that does not return.
} Ending;

typedef struct {
    InstructionList instructions;
    Ending ending;
    size_t next;
    size_t taken;
    const char *condition; // Its class.
    NodeNumbers targets;
    const char *text; // The label of a switch's table, or the jump that makes a tail call.
    unsigned depth;   // In loops.
    bool is_header;   // Of a loop. It keeps its label and its place even if it is empty.
} CodeBlock;

typedef struct {
    const char *label;
    const uint8_t *bytes;
    size_t size;
    const char *directives; // In place of the bytes, or NULL.
} PoolEntry;

// No one order suits every function, so a short one is allocated in each of these ways.
typedef enum {
    STRATEGY_IN_ORDER = 1 << 0,   // Nothing is coalesced beforehand, and registers are given out as the code goes.
    STRATEGY_HIGH_FIRST = 1 << 1, // The upper half of a pair is filled first.
    STRATEGY_COUNT = 1 << 2,
} Strategy;

typedef struct {
    Arena *arena;
    TargetInfo *machine;
    unsigned strategy;
    const char *name;
    VECTOR(Virtual) virtuals;
    VECTOR(CodeBlock) blocks; // The first is the entry.
    VECTOR(PoolEntry) pool;
    const Place *cells; // Of the plan.
    uint64_t locals;    // The bytes in use from the stack pointer up.
    uint64_t save_area; // Those that are kept just below the stack pointer on entry.
    uint64_t popped;    // Those of its arguments that it takes off the stack.
    size_t spills;      // The slots that registers were given.
    // Where data must be near its use, each use has an entry of the pool, whose label is this and its index. Or NULL.
    const char *datum_prefix;
    const char *tables;  // The directives of its jump tables, once it has been laid out.
    const char *problem; // The first thing that went wrong, or NULL.

    InstructionList *current; // Where lines are added.
    const char *origin;       // What they are said to come from.
    const char *prefix;       // That of the next line.
} Code;

Code *code_create(Arena *arena, TargetInfo *machine, const char *name);
Place code_register(Code *code, const RegisterClass *class);
Place code_physical(const RegisterClass *class, unsigned number);
Place code_stack_pointer(const Code *code);

// Adds an instruction or a packet. It may name any of the operands. `like` is the line to analyse, if `text` has a
// symbol in it, and otherwise NULL. Returns its effects, or NULL after noting a problem.
const Effects *code_add(Code *code, const char *text, const char *like, const BoundList *operands);
// Fills in an instruction that is to replace others, but for its uses. Returns false if the line cannot be encoded.
bool code_combine(Code *code, const char *text, const char *like, const BoundList *operands, Instruction *combined);
// Adds the first recipe of the kind that can be encoded, with `${name}` filled in.
void code_add_recipe(Code *code, RecipeKind kind, const char *class, BoundList operands, const char *name,
                     const char *value);
// Calls the symbol, or the address in `pointer` if that has a class. The arguments are in these physical registers.
void code_call(Code *code, CodeSymbol callee, Place pointer, const BoundList *arguments);
// The line of the recipe of that kind for such a call, with `%r` for the pointer.
const char *code_call_text(Code *code, RecipeKind kind, CodeSymbol callee);
// Adds a recipe whose lines change no register, and whose place among the others must stay as it is.
void code_add_event(Code *code, RecipeKind kind);
// Adds the entry under the next label that has `datum_prefix`, and returns that.
const char *code_add_datum(Code *code, PoolEntry entry);
// Copies as much as `to` holds.
void code_copy(Code *code, Place to, Place from);
// Adds a marker that reads the places.
Instruction *code_keep(Code *code, const BoundList *places);

NodeNumbers code_successors(const Code *code, const CodeBlock *block);

// The operand whose name starts the text, or NULL.
const Bound *code_operand_at(const BoundList *operands, const char *text);
// Once the code is allocated: the cell of its file at which the register starts, and its name.
static inline unsigned code_cell(const Code *code, Place place) {
    return code->virtuals.items[place.virtual].first + place.cell;
}

const char *code_spell(const Code *code, Place place);
