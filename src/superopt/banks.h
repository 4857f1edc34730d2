// The kinds of register that a search keeps values in, and how much of each register it looks at.
//
// A value is the low bits of a register. Where code treats all parts of its vectors alike, they are cut into slices,
// and a value is one slice. A scalar is then the same for every slice.
#pragma once

#include "ir/type.h"
#include "machine/target.h"

enum {
    MOST_BANKS = 8,
    NO_BANK = MOST_BANKS,
    WIDEST_REGISTER = 2048,
};

typedef struct {
    const RegisterClass *class;
    FeatureSet features; // Those with which the class holds its types.
    Shape shape;         // A type whose usual class it is.
    unsigned width;      // Of a value. The flags of a whole file make one.
    unsigned slices;
    bool has_scalars;
    bool has_vectors;
} Bank;

// The banks of one function have the same classes in the same order, sliced or not.
typedef struct {
    Bank items[MOST_BANKS];
    unsigned count;
    unsigned flags; // The bank of the flags, or NO_BANK.
    unsigned slices;
} Banks;

// The banks that hold the types, a general one, the halves of their registers and the flags.
Banks banks_create(const Target *target, FeatureSet features, const TypeList *types);
// The same, cut into slices. Returns false if the types do not allow it.
bool banks_slice(const Target *target, FeatureSet features, const TypeList *types, Banks *banks);
bool banks_equal(const Banks *a, const Banks *b);

// The bank whose registers an operand of the class names, or NO_BANK.
unsigned banks_find_class(const Banks *banks, const RegisterClass *class);
// How a type is held, and in which bank. Returns NULL if it is in none.
const Representation *banks_find_type(const Banks *banks, const Target *target, FeatureSet features, const Type *type,
                                      unsigned *bank);
// How many of its register's low bits a value of the shape spans.
unsigned banks_span(const Representation *held, Shape shape);
