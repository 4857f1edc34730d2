#include "prove/polynomial.h"

#include "base/map.h"

#include <assert.h>
#include <stdlib.h>

enum {
    BUCKETS = 512,
};

typedef struct {
    Number low;
    Number high;
} Bounds;

static Bounds bounds_of(const Polynomial *a) {
    return (Bounds){a->low, a->high};
}

static Bounds add_bounds(Arena *arena, Bounds a, Bounds b) {
    return (Bounds){number_apply(arena, mpz_add, a.low, b.low), number_apply(arena, mpz_add, a.high, b.high)};
}

static Bounds scale_bounds(Arena *arena, Bounds a, Number factor) {
    Number first = number_apply(arena, mpz_mul, a.low, factor);
    Number second = number_apply(arena, mpz_mul, a.high, factor);
    return (Bounds){number_min(first, second), number_max(first, second)};
}

static Bounds multiply_bounds(Arena *arena, Bounds a, Bounds b) {
    Bounds first = scale_bounds(arena, a, b.low);
    Bounds second = scale_bounds(arena, a, b.high);
    return (Bounds){number_min(first.low, second.low), number_max(first.high, second.high)};
}

// Bounds never cross, so that the work can go on after a contradiction.
static void tighten(Ring *ring, Polynomial *a, Bounds bounds) {
    if (a->low)
        bounds = (Bounds){number_max(a->low, bounds.low), number_min(a->high, bounds.high)};
    if (mpz_cmp(bounds.low, bounds.high) > 0) {
        assert(a->low);
        ring->is_contradictory = true;
        return;
    }
    a->low = bounds.low;
    a->high = bounds.high;
}

static bool are_equal(const MonomialList *a, const MonomialList *b) {
    for (size_t i = 0; i < a->count && a->count == b->count; i++)
        if (a->items[i].atom != b->items[i].atom || mpz_cmp(a->items[i].coefficient, b->items[i].coefficient) != 0)
            return false;
    return a->count == b->count;
}

static Polynomial *intern(Ring *ring, MonomialList monomials, Bounds bounds) {
    uint64_t hash = 0;
    VECTOR_EACH (monomial, &monomials)
        hash = hash_mix(hash_mix(hash, monomial->atom->id), mpz_getlimbn(monomial->coefficient, 0));
    Polynomial **entry = &ring->buckets[hash % BUCKETS];
    while (*entry && !are_equal(&(*entry)->monomials, &monomials))
        entry = &(*entry)->next;
    if (!*entry) {
        *entry = ARENA_NEW(ring->arena, Polynomial);
        (*entry)->monomials = monomials;
    }
    tighten(ring, *entry, bounds);
    return *entry;
}

static MonomialList one_monomial(Ring *ring, Number coefficient, Atom *atom) {
    MonomialList monomials = {0};
    VECTOR_PUSH(ring->arena, &monomials, (Monomial){coefficient, atom});
    return monomials;
}

Atom *ring_add_atom(Ring *ring, Number low, Number high) {
    Atom *atom = ARENA_NEW(ring->arena, Atom);
    atom->id = (unsigned)ring->atoms.count;
    atom->self = intern(ring, one_monomial(ring, number_small(ring->arena, 1), atom), (Bounds){low, high});
    VECTOR_PUSH(ring->arena, &atom->factors, atom);
    VECTOR_PUSH(ring->arena, &ring->atoms, atom);
    return atom;
}

Ring *ring_create(Arena *arena) {
    Ring *ring = ARENA_NEW(arena, Ring);
    *ring = (Ring){.arena = arena, .buckets = ARENA_ARRAY(arena, Polynomial *, BUCKETS)};
    ring_add_atom(ring, number_small(arena, 1), number_small(arena, 1))->factors.count = 0;
    return ring;
}

bool polynomial_is_fixed(const Polynomial *a) {
    return mpz_cmp(a->low, a->high) == 0;
}

static int compare_monomials(const void *left, const void *right) {
    return (int)((const Monomial *)left)->atom->id - (int)((const Monomial *)right)->atom->id;
}

Polynomial *polynomial_of(Ring *ring, MonomialList monomials) {
    Arena *arena = ring->arena;
    ring->steps += monomials.count + 1;
    VECTOR_EACH (monomial, &monomials)
        if (monomial->atom->id && polynomial_is_fixed(monomial->atom->self))
            *monomial = (Monomial){number_apply(arena, mpz_mul, monomial->coefficient, monomial->atom->self->low),
                                   ring->atoms.items[0]};
    if (monomials.count > 1)
        qsort(monomials.items, monomials.count, sizeof(Monomial), compare_monomials);
    Bounds bounds = {number_small(arena, 0), number_small(arena, 0)};
    size_t kept = 0;
    for (size_t i = 0; i < monomials.count;) {
        Monomial sum = monomials.items[i++];
        for (; i < monomials.count && monomials.items[i].atom == sum.atom; i++)
            sum.coefficient = number_apply(arena, mpz_add, sum.coefficient, monomials.items[i].coefficient);
        if (!mpz_sgn(sum.coefficient))
            continue;
        monomials.items[kept++] = sum;
        bounds = add_bounds(arena, bounds, scale_bounds(arena, bounds_of(sum.atom->self), sum.coefficient));
    }
    monomials.count = kept;
    return intern(ring, monomials, bounds);
}

Polynomial *polynomial_constant(Ring *ring, Number number) {
    return polynomial_of(ring, one_monomial(ring, number, ring->atoms.items[0]));
}

Polynomial *polynomial_small(Ring *ring, long number) {
    return polynomial_constant(ring, number_small(ring->arena, number));
}

Polynomial *polynomial_unknown(Ring *ring, Number high) {
    return ring_add_atom(ring, number_small(ring->arena, 0), high)->self;
}

Polynomial *polynomial_bound(Ring *ring, Polynomial *a, Number low, Number high) {
    tighten(ring, a, (Bounds){low, high});
    return polynomial_is_fixed(a) ? polynomial_constant(ring, a->low) : a;
}

static void push_scaled(Ring *ring, MonomialList *monomials, const Polynomial *a, Number factor) {
    VECTOR_EACH (each, &a->monomials)
        VECTOR_PUSH(
            ring->arena, monomials,
            (Monomial){factor ? number_apply(ring->arena, mpz_mul, each->coefficient, factor) : each->coefficient,
                       each->atom});
}

static Polynomial *bounded_sum(Ring *ring, MonomialList monomials, Bounds bounds) {
    return polynomial_bound(ring, polynomial_of(ring, monomials), bounds.low, bounds.high);
}

// a + factor * b, where no factor means 1.
static Polynomial *add_multiple(Ring *ring, const Polynomial *a, const Polynomial *b, Number factor) {
    MonomialList monomials = {0};
    push_scaled(ring, &monomials, a, NULL);
    push_scaled(ring, &monomials, b, factor);
    Bounds added = factor ? scale_bounds(ring->arena, bounds_of(b), factor) : bounds_of(b);
    return bounded_sum(ring, monomials, add_bounds(ring->arena, bounds_of(a), added));
}

Polynomial *polynomial_add(Ring *ring, Polynomial *a, Polynomial *b) {
    return add_multiple(ring, a, b, NULL);
}

Polynomial *polynomial_subtract(Ring *ring, Polynomial *a, Polynomial *b) {
    return add_multiple(ring, a, b, number_small(ring->arena, -1));
}

Polynomial *polynomial_scale(Ring *ring, Polynomial *a, Number factor) {
    return add_multiple(ring, polynomial_small(ring, 0), a, factor);
}

static Atom *product_atom(Ring *ring, const Atom *a, const Atom *b) {
    AtomList factors = {0};
    for (size_t i = 0, j = 0; i + j < a->factors.count + b->factors.count;) {
        bool takes_first =
            j == b->factors.count || (i < a->factors.count && a->factors.items[i]->id < b->factors.items[j]->id);
        VECTOR_PUSH(ring->arena, &factors, takes_first ? a->factors.items[i++] : b->factors.items[j++]);
    }
    ring->steps += ring->atoms.count / BUCKETS;
    VECTOR_EACH (atom, &ring->atoms)
        if ((*atom)->factors.count == factors.count &&
            (!factors.count || memcmp((*atom)->factors.items, factors.items, factors.count * sizeof(Atom *)) == 0))
            return *atom;
    Bounds bounds = multiply_bounds(ring->arena, bounds_of(a->self), bounds_of(b->self));
    Atom *atom = ring_add_atom(ring, bounds.low, bounds.high);
    atom->factors = factors;
    return atom;
}

Polynomial *polynomial_multiply(Ring *ring, Polynomial *a, Polynomial *b) {
    if (polynomial_is_fixed(a) || polynomial_is_fixed(b))
        return polynomial_is_fixed(a) ? polynomial_scale(ring, b, a->low) : polynomial_scale(ring, a, b->low);
    MonomialList monomials = {0};
    VECTOR_EACH (x, &a->monomials)
        VECTOR_EACH (y, &b->monomials)
            VECTOR_PUSH(ring->arena, &monomials,
                        (Monomial){number_apply(ring->arena, mpz_mul, x->coefficient, y->coefficient),
                                   product_atom(ring, x->atom, y->atom)});
    Polynomial *product = bounded_sum(ring, monomials, multiply_bounds(ring->arena, bounds_of(a), bounds_of(b)));
    VECTOR_PUSH(ring->arena, &ring->products, product);
    return product;
}

void ring_assume(Ring *ring, Polynomial *a, Polynomial *b) {
    Polynomial *difference = polynomial_subtract(ring, b, a);
    VECTOR_PUSH(ring->arena, &ring->assumptions, difference);
    if (polynomial_is_fixed(difference))
        return;
    tighten(ring, difference, (Bounds){number_small(ring->arena, 0), difference->high});
    tighten(ring, a, (Bounds){a->low, b->high});
    tighten(ring, b, (Bounds){a->low, b->high});
}
