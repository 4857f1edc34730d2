#include "prove/axioms.h"

#include "term/floating.h"

static Term *is_zero(Terms *terms, Term *term) {
    return term_equal_number(terms, term, 0);
}

// Zero times anything is zero. A product that cannot overflow is zero only then, and otherwise has the sign of its
// factors.
static Term *about_product(Terms *terms, Term *term) {
    if (term->count != 2)
        return term_truth(terms, true);
    Term *a = term->operands[0];
    Term *b = term->operands[1];
    Term *vanishes = term_or(terms, is_zero(terms, a), is_zero(terms, b));
    if (term_signed_width(terms, a) + term_signed_width(terms, b) > term->width)
        return term_implies(terms, vanishes, is_zero(terms, term));
    Term *sign = term_xor(terms, term_sign(terms, a), term_sign(terms, b));
    Term *has_sign = term_equal(terms, term_sign(terms, term), sign);
    return term_ite(terms, vanishes, is_zero(terms, term), term_and(terms, has_sign, term_nonzero(terms, term)));
}

// a % b == a - a / b * b, and an unsigned remainder is below its divisor.
static Term *about_remainder(Terms *terms, Term *term) {
    Term *a = term->operands[0];
    Term *b = term->operands[1];
    Term *quotient = term_binary(terms, term->op == TERM_UREM ? TERM_UDIV : TERM_SDIV, a, b);
    Term *identity = term_equal(terms, term, term_subtract(terms, a, term_multiply(terms, quotient, b)));
    if (term->op == TERM_SREM)
        return identity;
    return term_and(terms, identity, term_or(terms, is_zero(terms, b), term_less(terms, term, b)));
}

static Term *magnitude_of(Terms *terms, Term *x) {
    return term_extract(terms, x, 0, x->width - 1);
}

// When rounding to nearest, negating both addends negates a sum, unless it is a zero or a NaN. So each sum is tied to
// the one whose addends have their signs all in one place, and for which the first is positive.
static Term *about_fused_sum(Terms *terms, Term *term) {
    Term *const *operands = term->operands;
    if (term->parameter != ROUND_NEAREST)
        return term_truth(terms, true);
    Term *sign = term_xor(terms, term_sign(terms, operands[0]), term_sign(terms, operands[1]));
    Term *positive[3];
    for (unsigned i = 0; i < 2; i++)
        positive[i] = term_zero_extend(terms, magnitude_of(terms, operands[i]), term->width);
    Term *subtracts = term_xor(terms, sign, term_sign(terms, operands[2]));
    positive[2] = term_concat(terms, magnitude_of(terms, operands[2]), subtracts);
    Term *mirror = term_remake(terms, term, positive);
    Term *is_signless = term_or(terms, is_zero(terms, magnitude_of(terms, term)), term_unary(terms, TERM_FISNAN, term));
    Term *has_sign = term_equal(terms, term_sign(terms, term), term_xor(terms, term_sign(terms, mirror), sign));
    return term_and(terms, term_equal(terms, magnitude_of(terms, term), magnitude_of(terms, mirror)),
                    term_or(terms, is_signless, has_sign));
}

Term *axioms_about(Terms *terms, Term *term) {
    switch (term->op) {
    case TERM_MUL:
        return about_product(terms, term);
    case TERM_UREM:
    case TERM_SREM:
        return about_remainder(terms, term);
    case TERM_FMA:
        return about_fused_sum(terms, term);
    default:
        return term_truth(terms, true);
    }
}
