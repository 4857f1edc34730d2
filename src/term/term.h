// Hash-consed terms over bit-vectors. A truth value is one bit wide, and a floating-point number is its bits.
//
// Every constructor returns a normal form (see rewrite.h), so equal pointers mean equal values, and most equal values
// get equal pointers. Every operation is total. Terms belong to their Terms, and last as long as its arena.
#pragma once

#include "base/map.h"
#include "base/vector.h"
#include "term/bits.h"

typedef enum {
    TERM_CONSTANT,
    TERM_VARIABLE,
    TERM_APPLY, // An uninterpreted function, such as the initial contents of memory.

    TERM_EXTRACT, // The parameter is the lowest bit taken.
    TERM_CONCAT,  // Any number of operands, lowest first.
    TERM_FILL,    // Copies of one bit.
    TERM_ITE,
    TERM_NOT,
    TERM_AND, // AND, XOR, ADD and MUL take any number of operands.
    TERM_XOR,
    TERM_ADD,
    TERM_MUL,
    TERM_UDIV, // Division by zero is SMT-LIB's.
    TERM_UREM,
    TERM_SDIV,
    TERM_SREM,
    TERM_SHL, // The amount has a width of its own, and is not reduced.
    TERM_LSHR,
    TERM_ASHR,
    TERM_POPCOUNT, // A count is just wide enough for its operand's width.
    TERM_CLZ,
    TERM_CTZ,
    TERM_EQ,
    TERM_ULT,
    TERM_SLT,
    TERM_LOOKUP, // (offset, page...). See table.h.

    // See log.h.
    TERM_STORE, // (log, address, value)
    TERM_JOIN,  // (condition, log, log)
    TERM_READ,  // (log, address, initial)

    // IEEE 754, with the rounding mode as the parameter. A NaN result is the default NaN.
    TERM_FADD,
    TERM_FMUL,
    TERM_FDIV,
    TERM_FMA,
    TERM_FSQRT,
    TERM_FROUND,
    TERM_FCONVERT,
    TERM_FFROM_SIGNED,
    TERM_FTO_SIGNED, // Saturates, and gives 0 for a NaN.
    TERM_FEQ,
    TERM_FLT,
    TERM_FISNAN,
    TERM_FFLUSH, // A subnormal becomes a zero of its sign, and anything else keeps its bits.
    TERM_FNAN,   // (x, n) is n when both are NaNs, and otherwise x: it says which NaN an operation returns.

    TERM_OP_COUNT,
} TermOp;

// What a variable stands for. A term's `contains` is the union over its variables.
typedef enum {
    VARIABLE_INPUT = 1 << 0,    // A claim must hold for every value.
    VARIABLE_CHOICE = 1 << 1,   // The IR chooses: a claim must hold for some value.
    VARIABLE_UNDEF = 1 << 2,    // A choice that is made again at each use.
    VARIABLE_REGISTER = 1 << 3, // The number of the register that an allocator picks.

    VARIABLE_ANY_CHOICE = VARIABLE_CHOICE | VARIABLE_UNDEF,
} VariableKind;

typedef struct Term Term;

struct Term {
    TermOp op;
    unsigned width;
    unsigned parameter;
    unsigned contains;
    unsigned id;      // Counts up as terms are made, so an operand's is lower than its user's.
    unsigned nesting; // The most sums on any path down from it. A path ends at a load or a truth value.
    union {
        const uint64_t *words; // Of a constant.
        const char *name;      // Of a variable or an uninterpreted function.
    };

    uint64_t hash;
    Term *normal;   // What this term rewrites to.
    unsigned visit; // The last walk that reached it.

    unsigned count;
    Term *operands[];
};

typedef VECTOR(Term *) TermList;

typedef struct Terms Terms;

struct Terms {
    Arena *arena;
    bool plain; // Fold constants, and rewrite nothing else.

    // Told of every rewrite, so that tests can prove it.
    void (*observer)(void *context, const char *rewrite, Term *before, Term *after);
    void *observer_context;

    // Whoever may make very many terms asks terms_are_spent now and then. The limits are 0 where there are none.
    uint64_t work; // The steps that making and walking terms has taken.
    uint64_t work_limit;
    double deadline;   // By clock_seconds.
    double size_limit; // On its arena, in bytes.

    Map conjuncts;                        // For sem/path.h.
    struct PathDiagrams *diagrams;        // For sem/path_diagram.h.
    struct NameTable *names;              // For names.h.
    Map epochs;                           // For sem/epoch.h.
    struct SpareSummands *spare_summands; // For linear.h.

    Term *truths[2];
    Term **table;
    size_t capacity;
    unsigned count;
    unsigned visit;
    unsigned depth;
};

// The reason for giving up when a limit is reached.
extern const char OUT_OF_TIME[];
extern const char OUT_OF_MEMORY[];

Terms *terms_create(Arena *arena, bool plain);
bool terms_are_spent(const Terms *terms);

// The general constructor. The ones below it are shorthands.
Term *term_make(Terms *terms, TermOp op, unsigned width, unsigned parameter, Term *const *operands, size_t count);
// The same operation on other operands.
Term *term_remake(Terms *terms, const Term *term, Term *const *operands);

Term *term_constant(Terms *terms, Bits bits);
// The number is cut or sign-extended to the width.
Term *term_number(Terms *terms, unsigned width, int64_t number);
Term *term_truth(Terms *terms, bool truth);
// The constant with just that bit set.
Term *term_power_of_two(Terms *terms, unsigned width, unsigned bit);
// A new variable each time. The name is only for people, and is not copied.
Term *term_variable(Terms *terms, VariableKind kind, unsigned width, const char *name);
Term *term_apply(Terms *terms, const char *function, unsigned width, Term *const *operands, size_t count);

Term *term_extract(Terms *terms, Term *term, unsigned low, unsigned width);
Term *term_bit(Terms *terms, Term *term, unsigned index);
Term *term_sign(Terms *terms, Term *term);
Term *term_lane(Terms *terms, Term *term, unsigned width, unsigned index);
Term *term_insert(Terms *terms, Term *term, unsigned low, Term *part);
Term *term_concat(Terms *terms, Term *low, Term *high);
Term *term_concat_list(Terms *terms, const TermList *parts);
Term *term_fill(Terms *terms, Term *bit, unsigned width);
// These two cut the term when the width is smaller.
Term *term_zero_extend(Terms *terms, Term *term, unsigned width);
Term *term_sign_extend(Terms *terms, Term *term, unsigned width);

Term *term_ite(Terms *terms, Term *condition, Term *then, Term *otherwise);
// items[index], or zero when the index is out of range.
Term *term_choose(Terms *terms, const TermList *items, Term *index);

// For the operations whose width follows from their operands. Floating point rounds to nearest.
Term *term_unary(Terms *terms, TermOp op, Term *a);
Term *term_binary(Terms *terms, TermOp op, Term *a, Term *b);

Term *term_not(Terms *terms, Term *a);
Term *term_and(Terms *terms, Term *a, Term *b);
Term *term_or(Terms *terms, Term *a, Term *b);
Term *term_xor(Terms *terms, Term *a, Term *b);
Term *term_implies(Terms *terms, Term *a, Term *b);
Term *term_all(Terms *terms, const TermList *truths);
Term *term_any(Terms *terms, const TermList *truths);
Term *term_add(Terms *terms, Term *a, Term *b);
Term *term_add_number(Terms *terms, Term *a, int64_t number);
// Of an odd constant, modulo two to its width.
Term *term_inverse(Terms *terms, Term *odd);
Term *term_negate(Terms *terms, Term *a);
Term *term_subtract(Terms *terms, Term *a, Term *b);
Term *term_multiply(Terms *terms, Term *a, Term *b);
Term *term_equal(Terms *terms, Term *a, Term *b);
Term *term_equal_number(Terms *terms, Term *a, int64_t number);
Term *term_nonzero(Terms *terms, Term *a);
Term *term_less(Terms *terms, Term *a, Term *b); // Unsigned.

static inline bool term_is_constant(const Term *term) {
    return term->op == TERM_CONSTANT;
}

static inline Bits term_bits(const Term *constant) {
    return (Bits){constant->words, constant->width};
}

// Whether an evaluation needs a value for it: a variable or an application.
static inline bool term_is_leaf(const Term *term) {
    return term->op == TERM_VARIABLE || term->op == TERM_APPLY;
}

static inline bool term_has_choices(const Term *term) {
    return term->contains & VARIABLE_ANY_CHOICE;
}

// These recognise constants. On a truth value they mean "false" and "true".
bool term_is_zero(const Term *term);
bool term_is_ones(const Term *term);

// Whether slices and sums take the term as a whole. At the end of a very long chain of dependent sums, a slice in
// normal form would restate the whole chain, and so would a flat sum.
bool term_is_opaque(const Term *term);

// The variable that the term is, or is a constant away from. Otherwise NULL.
const Term *term_base(const Term *term);

// The fewest low bits from which zero or sign extension visibly restores the term: at least one.
unsigned term_unsigned_width(const Term *term);
unsigned term_signed_width(Terms *terms, Term *term);
