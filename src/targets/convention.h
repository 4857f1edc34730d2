// The part of a target's port that gives arguments and results their places, and what it may use for that.
#pragma once

#include "machine/registers.h"
#include "machine/subtarget.h"
#include "targets/function.h"

// A piece of a value, in one register or stack slot. It is `count` adjacent fields of the value, each `width` bits,
// from bit `low`: some lanes of a vector, or some bits of a scalar or of one lane. The other bits of the place are
// arbitrary.
typedef struct {
    size_t member; // Which scalar or vector of an aggregate, counted depth first. 0 for any other value.
    unsigned low;
    unsigned width;
    unsigned count;

    Shape carrier;       // The type of the place. Field i is at the bottom of its lane i.
    bool is_reversed;    // The lanes are numbered from the other end, as on big-endian ARM and AArch64.
    Extension extension; // Of each field, to `extended_width` bits.
    unsigned extended_width;

    RegisterRef place; // Its class is NULL for a stack slot.
    uint64_t offset;   // Of a stack slot, from the stack pointer on entry. The slot holds the carrier.
} Part;

typedef VECTOR(Part) PartList;

// What LLVM does with a vector type that no register holds as it is.
typedef enum {
    PREFER_PROMOTING, // Wider lanes, or else more of them, or else halves.
    PREFER_WIDENING,
    PREFER_SPLITTING,
} Preference;

// Gives out the registers and the stack, first to a function's result and then to its arguments.
typedef struct {
    Arena *arena;
    const Function *function;
    bool is_result;
    bool is_unnamed;         // The argument is one of a variadic call's further ones.
    bool is_result_address;  // The argument is `sret`, or the hidden one that stands for a result.
    bool is_inreg;           // It has that attribute.
    uint64_t *taken;         // The cells of each file.
    uint64_t stack;          // The offset of the next slot.
    uint64_t alignment;      // The largest that a slot has had.
    uint64_t slot_alignment; // What the argument asks of its slot, or 0.
    const char *unsupported;
} Passer;

typedef struct {
    RegisterRef place;
    unsigned width;
    uint64_t offset;
    bool is_counted; // It holds nothing if the caller's count of vector registers is zero.
    bool is_in_second_area;
} SavedRegister;

typedef enum {
    FIELD_NUMBER, // Of 32 bits.
    FIELD_AREA,   // An address so far into the register save area.
    FIELD_STACK,  // The same for the further arguments on the stack.
    FIELD_SECOND_AREA,
} ListFieldKind;

typedef struct {
    uint64_t offset;
    ListFieldKind kind;
    uint64_t value;
} ListField;

// How a variadic function keeps its further arguments, and what va_start puts in a va_list.
typedef struct {
    unsigned list_size;
    VECTOR(ListField) fields; // Empty if va_start is not modelled for the function.
    VECTOR(SavedRegister) saved;
    uint64_t area_size;      // Of the register save area.
    uint64_t second_size;    // Of another, which may lie anywhere.
    bool is_below_arguments; // It ends at the stack pointer on entry. Otherwise it may lie anywhere.
} VariadicLayout;

typedef struct {
    // Does to the features what LLVM's back end does in C++, and sets `passes_floats_as_integers` or `unsupported`.
    void (*complete)(Function *function, Subtarget *subtarget, const char *float_abi);
    // Sets `passes_floats_as_integers` for the function's signature, which may be that of a call. Optional.
    void (*choose_floats)(Function *function);
    const char *conventions; // Those that are modelled, with a space on both sides of each.
    unsigned widest_integer; // That one register holds.
    unsigned most_unprobed; // Bytes at the end of the frame at a call, under "probe-stack". 0 if there is no such rule.
    // In bytes: the least alignment that LLVM's data layout prefers for a struct, and for an integer wider than i1.
    unsigned struct_alignment;
    unsigned integer_alignment;
    bool realigns_stack; // The machine can run with a stack that is aligned only for a word.
    bool returns_result_address;
    bool reads_slot_alignment;
    bool has_guard_slot; // Some systems keep a stack protector's guard in the thread's control block.
    bool counts_vectors; // A variadic call says in the sequence "vector_count" how many "vector_arguments" it uses.

    bool (*is_legal)(const Function *function, Shape vector);
    Preference (*prefer)(const Function *function, Shape vector);
    // For a vector of i1 that has a rule of its own: the carrier of each of its equal parts. Optional.
    bool (*carry_mask)(const Function *function, Shape mask, Shape *carrier);

    // Gives places to the parts of one argument or of the result, and may split them further. Returns false if a result
    // does not fit the registers.
    bool (*assign)(Passer *passer, const Type *type, PartList *parts);
    // The same for the copy of a `byval` argument. Optional.
    uint64_t (*assign_copy)(Passer *passer, uint64_t size, uint64_t alignment);
    // Before that, gives registers to the copy's first words, which become parts. If there are any, returns how far
    // below the stack arguments a callee keeps the first. Optional.
    uint64_t (*split_copy)(Passer *passer, uint64_t size, uint64_t alignment, PartList *words);
    // The passer has given out the named arguments. Optional.
    void (*lay_out_variadic)(Passer *passer, VariadicLayout *layout);
} ConventionPort;

// The scalars and vectors of a type, depth first.
TypeList convention_members(Arena *arena, const Type *type);
bool function_has(const Function *function, const char *feature);

const PhysicalRegisterList *passer_sequence(const Passer *passer, const char *name);
bool passer_is_free(const Passer *passer, PhysicalRegister place);
void passer_take(Passer *passer, PhysicalRegister place);
// How many registers of the sequence come before its first free one.
size_t passer_first_free(const Passer *passer, const char *sequence);
// Gives the part the first free register of the sequence, if there is one.
bool passer_use_register(Passer *passer, const char *sequence, Part *part);
void passer_use_up(Passer *passer, const char *sequence);
uint64_t passer_use_stack(Passer *passer, uint64_t size, uint64_t alignment);
// Saves the registers of the sequence from its first free one on, one after the other from the offset. Returns its end.
uint64_t passer_save_rest(const Passer *passer, const char *sequence, unsigned width, uint64_t offset,
                          VariadicLayout *layout);
// Whether it is the first of several parts of one scalar or vector.
bool part_starts_split(const PartList *parts, const Part *part);
