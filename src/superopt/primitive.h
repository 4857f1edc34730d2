// One result of one way to write an instruction, as a function of values in banks and of immediates.
//
// All of it is derived by running the instruction's definition. None of it is trusted: what is found gets proved.
#pragma once

#include "base/text.h"
#include "machine/form.h"
#include "superopt/banks.h"
#include "superopt/kernel.h"

enum {
    MOST_SLOTS = 6,
    MOST_SOURCES = 4,
    MOST_IMMEDIATES = 3,
    MOST_KERNEL_INPUTS = MOST_SOURCES * WIDEST_REGISTER / WORD_BITS + MOST_IMMEDIATES + 1,
    NO_INDEX = -1,
};

// The kinds of work in a term. A search first leaves out the primitives that do work which its goal does not.
typedef enum {
    TRAIT_COMPARES = 1 << 0,
    TRAIT_MULTIPLIES = 1 << 1,
    TRAIT_DIVIDES = 1 << 2,
    TRAIT_COUNTS = 1 << 3,
    TRAIT_SHIFTS = 1 << 4, // By an amount in a register.
    TRAIT_FLOATS = 1 << 5,
} Trait;

// A register that the instruction names, or that it uses without naming it.
typedef struct {
    unsigned bank;
    uint64_t allowed; // The numbers that it may have.
    int source;       // Which source it brings, or NO_INDEX.
    bool is_written;
} RegisterSlot;

// A piece of the assembly: literal text, a slot's register in some class, or else an immediate.
typedef struct {
    const char *literal;
    const RegisterClass *class;
    unsigned index;
} Token;

typedef struct {
    int64_t values[MOST_IMMEDIATES];
    unsigned cost;
} Immediates;

typedef VECTOR(Immediates) ImmediatesList;

// The register that fills a slot.
typedef struct {
    unsigned bank;
    int virtual;      // NO_INDEX for a physical register.
    unsigned number;  // Of that.
    const View *view; // The part of the virtual register that is meant, or NULL.
} Reference;

typedef struct Primitive Primitive;

struct Primitive {
    const View *view; // Set if it is no instruction, and only names a part of its source.
    VECTOR(Token) tokens;
    const char *prefix; // The line that must come before it, such as Thumb's `it`, or NULL.
    FeatureSet features;
    RegisterSlot slots[MOST_SLOTS];
    unsigned slot_count;
    const OperandKind *immediates[MOST_IMMEDIATES];
    unsigned immediate_count;

    unsigned sources[MOST_SOURCES]; // Their banks. The flags come last.
    unsigned source_count;
    unsigned bank;   // Of the result.
    int result_slot; // NO_INDEX for the flags.
    bool clobbers_flags;
    bool commutes;   // Its first two sources may change places.
    bool is_copy;    // It copies all of a register of its bank.
    bool keeps_rest; // The bits of the register above the result are not all set anew.
    bool clears_top; // The top bit of the whole register is a constant afterwards.
    Primitive *twin; // Of one that gives flags: the value that the same instruction gives.

    // The variables are the sources, the immediates, and then noise, which stands for all that is arbitrary.
    TermList variables;
    Term *result;
    Term *encoding; // Of the immediates: 0 if they cannot be encoded, and otherwise the number of words.
    unsigned traits;
    bool is_plain;   // It does one or two operations on each lane.
    bool moves_bits; // It does none, or only choices by its immediates.

    unsigned cost;      // By the chosen measure, with short immediates.
    unsigned long_cost; // With an immediate that does not fit a signed byte.
    unsigned word_cost; // Of each further word.
    unsigned rank;      // The definition's own `cost`, which breaks ties.

    // Made when they are first needed.
    Arena *arena;
    Kernel *kernel;
    Kernel *encoding_kernel;
    ImmediatesList all_settings;
    bool has_all_settings;
    unsigned tested_variables; // A bit for each, and those that unknown_is_triangular holds of.
    unsigned triangular_variables;
};

typedef VECTOR(Primitive *) PrimitiveList;

bool primitive_reads_bank(const Primitive *primitive, unsigned bank);
const Kernel *primitive_kernel(Primitive *primitive);
// Fills a column with each immediate, and points an input at it.
void primitive_fill_immediates(const Primitive *primitive, const Immediates *setting,
                               uint64_t (*columns)[COLUMN_LENGTH], size_t count, const uint64_t **inputs);

// The numbers that stand for an immediate's bit patterns. Those of data are signed.
int64_t immediate_lowest(const OperandKind *kind);
int64_t immediate_highest(const OperandKind *kind);
unsigned immediate_width(const OperandKind *kind);
// The number for the low bits of a pattern.
int64_t immediate_from_bits(const OperandKind *kind, uint64_t bits);

// Keeps the settings that can be encoded, and gives each its cost.
void primitive_price(Primitive *primitive, ImmediatesList *settings, Workspace *workspace);

// The assembly, with these registers in its slots. `names` are those of the virtual ones. An immediate has its text
// from `symbols`, or else its value.
const char *primitive_spell(Arena *arena, const Target *target, const Primitive *primitive, const Reference *slots,
                            const char *const *names, const int64_t *values, const char *const *symbols);

// The traits of a term. The variables in `fixed` count as constants. `operations` gets the bits that it computes.
unsigned traits_of(Terms *terms, Term *term, const TermList *fixed, unsigned *operations);
// The same term among other terms. `images` has each of its leaves, and gets the rest. It grows in `arena`.
Term *import_term(Terms *terms, Arena *arena, const Term *term, Map *images);
