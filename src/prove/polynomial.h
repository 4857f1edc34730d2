// Polynomials over the integers, with rounded-down quotients among their unknowns.
//
// They are hash-consed and normalised, so a product that is built from limbs and carries comes out as the same
// polynomial as the product itself. Each has bounds, which tighten whenever it is derived again. All of a ring's
// bounds and normal forms hold where its assumptions do.
#pragma once

#include "base/vector.h"
#include "prove/number.h"

typedef struct Polynomial Polynomial;
typedef struct Atom Atom;

typedef VECTOR(Polynomial *) PolynomialList;
typedef VECTOR(Atom *) AtomList;

// An unknown, a quotient, or a product of those. The product of none is the number 1, and has the id 0.
struct Atom {
    unsigned id;
    Polynomial *self; // It holds the atom's bounds.
    AtomList factors; // Sorted. An unknown or a quotient is its own only factor.

    Polynomial *dividend; // Of a quotient.
    Polynomial *divisor;
    Polynomial *remainder;
    Polynomial *slack; // divisor - 1 - remainder
};

typedef struct {
    Number coefficient;
    Atom *atom;
} Monomial;

typedef VECTOR(Monomial) MonomialList;

struct Polynomial {
    MonomialList monomials; // Sorted by atom.
    Number low;
    Number high;
    Polynomial *next; // With the same hash.
};

typedef struct {
    Arena *arena;
    AtomList atoms;
    PolynomialList assumptions; // None is negative.
    PolynomialList products;    // Their bounds say more than those of their atoms.
    bool is_contradictory;      // The assumptions were seen not to hold together.
    size_t steps;               // A measure of the work done.
    Polynomial **buckets;
} Ring;

Ring *ring_create(Arena *arena);
// Assumes that a <= b.
void ring_assume(Ring *ring, Polynomial *a, Polynomial *b);

Polynomial *polynomial_constant(Ring *ring, Number number);
Polynomial *polynomial_small(Ring *ring, long number);
// A new unknown from 0 to `high`.
Polynomial *polynomial_unknown(Ring *ring, Number high);
Polynomial *polynomial_add(Ring *ring, Polynomial *a, Polynomial *b);
Polynomial *polynomial_subtract(Ring *ring, Polynomial *a, Polynomial *b);
Polynomial *polynomial_scale(Ring *ring, Polynomial *a, Number factor);
Polynomial *polynomial_multiply(Ring *ring, Polynomial *a, Polynomial *b);
// These round down. The divisor is positive.
Polynomial *polynomial_divide(Ring *ring, Polynomial *a, Polynomial *divisor);
Polynomial *polynomial_remainder(Ring *ring, Polynomial *a, Polynomial *divisor);

// Records bounds that the caller knows to hold. Returns the polynomial, or its value if it has only one left.
Polynomial *polynomial_bound(Ring *ring, Polynomial *a, Number low, Number high);
bool polynomial_is_fixed(const Polynomial *a);

// For use between polynomial.c and polynomial_division.c.
Atom *ring_add_atom(Ring *ring, Number low, Number high);
// Takes the list, in any order.
Polynomial *polynomial_of(Ring *ring, MonomialList monomials);
