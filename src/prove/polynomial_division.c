// The quotients of polynomial.h. Here [x] is x rounded down.
#include "prove/polynomial.h"

static bool is_positive_number(const Polynomial *a) {
    return polynomial_is_fixed(a) && mpz_sgn(a->low) > 0;
}

static Polynomial *quotient_atom(Ring *ring, Polynomial *dividend, Polynomial *divisor) {
    Arena *arena = ring->arena;
    VECTOR_EACH (atom, &ring->atoms)
        if ((*atom)->dividend == dividend && (*atom)->divisor == divisor)
            return (*atom)->self;
    Number one = number_small(arena, 1);
    Number least = number_max(divisor->low, one);
    Number most = number_max(divisor->high, one);
    Number low = number_apply(arena, mpz_fdiv_q, dividend->low, mpz_sgn(dividend->low) < 0 ? least : most);
    Number high = number_apply(arena, mpz_fdiv_q, dividend->high, mpz_sgn(dividend->high) < 0 ? most : least);
    Atom *atom = ring_add_atom(ring, low, high);
    atom->dividend = dividend;
    atom->divisor = divisor;
    atom->remainder = polynomial_subtract(ring, dividend, polynomial_multiply(ring, atom->self, divisor));
    atom->slack = polynomial_subtract(ring, polynomial_add(ring, divisor, polynomial_small(ring, -1)), atom->remainder);
    return atom->self;
}

static Polynomial *divide_by_number(Ring *ring, Polynomial *a, Number divisor);

// [(g * x + k) / (g * d)] ==> [(x + [k / g]) / d];  [([x / e] + y) / d] ==> [(x + e * y) / (e * d)]
static Polynomial *divide_residues(Ring *ring, Polynomial *a, Number divisor) {
    Arena *arena = ring->arena;
    Number common = divisor;
    const Atom *nested = NULL;
    VECTOR_EACH (each, &a->monomials) {
        if (each->atom->id)
            common = number_apply(arena, mpz_gcd, common, each->coefficient);
        if (each->atom->divisor && is_positive_number(each->atom->divisor) && mpz_cmp_ui(each->coefficient, 1) == 0)
            nested = each->atom;
    }
    if (nested) {
        Number inner = nested->divisor->low;
        Polynomial *others = polynomial_scale(ring, polynomial_subtract(ring, a, nested->self), inner);
        return divide_by_number(ring, polynomial_add(ring, nested->dividend, others),
                                number_apply(arena, mpz_mul, inner, divisor));
    }
    if (mpz_cmp_ui(common, 1) == 0)
        return quotient_atom(ring, a, polynomial_constant(ring, divisor));
    MonomialList reduced = {0};
    VECTOR_EACH (each, &a->monomials)
        VECTOR_PUSH(arena, &reduced,
                    (Monomial){number_apply(arena, mpz_fdiv_q, each->coefficient, common), each->atom});
    return divide_by_number(ring, polynomial_of(ring, reduced), number_apply(arena, mpz_fdiv_q, divisor, common));
}

// Where a quotient only tells the sign, every large enough divisor gives the same one. This is the least power of two.
static Number canonical_divisor(Arena *arena, const Polynomial *a, Number divisor) {
    Number below = number_apply(arena, mpz_sub, number_small(arena, -1), a->low);
    Number reach = number_max(below, a->high);
    if (mpz_sgn(a->low) >= 0 || mpz_cmp(reach, divisor) >= 0)
        return divisor;
    return number_min(divisor, number_power(arena, mpz_sgn(reach) ? (unsigned)mpz_sizeinbase(reach, 2) : 0, 0));
}

// [(d * x + y) / d] ==> x + [y / d], with y's coefficients as near to zero as can be
static Polynomial *divide_by_number(Ring *ring, Polynomial *a, Number divisor) {
    Arena *arena = ring->arena;
    Number low = number_apply(arena, mpz_fdiv_q, a->low, divisor);
    Number high = number_apply(arena, mpz_fdiv_q, a->high, divisor);
    if (mpz_cmp(low, high) == 0)
        return polynomial_constant(ring, low);
    divisor = canonical_divisor(arena, a, divisor);
    Number below = number_apply(arena, mpz_sub, divisor, number_small(arena, 1));
    Number half = number_apply(arena, mpz_fdiv_q, below, number_small(arena, 2));
    MonomialList wholes = {0};
    MonomialList residues = {0};
    VECTOR_EACH (each, &a->monomials) {
        Number rounded = each->atom->id ? number_apply(arena, mpz_add, each->coefficient, half) : each->coefficient;
        Number whole = number_apply(arena, mpz_fdiv_q, rounded, divisor);
        Number residue = number_apply(arena, mpz_sub, each->coefficient, number_apply(arena, mpz_mul, whole, divisor));
        VECTOR_PUSH(arena, &wholes, (Monomial){whole, each->atom});
        VECTOR_PUSH(arena, &residues, (Monomial){residue, each->atom});
    }
    Polynomial *whole = polynomial_of(ring, wholes);
    Polynomial *residue = polynomial_of(ring, residues);
    Polynomial *rest = residue == a ? divide_residues(ring, a, divisor) : divide_by_number(ring, residue, divisor);
    return polynomial_bound(ring, polynomial_add(ring, whole, rest), low, high);
}

Polynomial *polynomial_divide(Ring *ring, Polynomial *a, Polynomial *divisor) {
    if (is_positive_number(divisor))
        return divide_by_number(ring, a, divisor->low);
    return quotient_atom(ring, a, divisor);
}

Polynomial *polynomial_remainder(Ring *ring, Polynomial *a, Polynomial *divisor) {
    Polynomial *multiple = polynomial_multiply(ring, polynomial_divide(ring, a, divisor), divisor);
    Number high = number_apply(ring->arena, mpz_sub, divisor->high, number_small(ring->arena, 1));
    return polynomial_bound(ring, polynomial_subtract(ring, a, multiple), number_small(ring->arena, 0), high);
}
