#include "term/integer.h"

Integer integer_of(Terms *terms, Term *term, bool is_signed) {
    if (is_signed && !term_is_zero(term_sign(terms, term)))
        return (Integer){term_extract(terms, term, 0, term_signed_width(terms, term)), true};
    return (Integer){term_extract(terms, term, 0, term_unsigned_width(term)), false};
}

Integer integer_number(Terms *terms, int64_t number) {
    return integer_of(terms, term_number(terms, WORD_BITS, number), true);
}

static unsigned signed_width(Integer a) {
    return a.term->width + !a.is_signed;
}

bool integer_to_number(Integer integer, int64_t *number) {
    if (!term_is_constant(integer.term) || signed_width(integer) > WORD_BITS)
        return false;
    uint64_t word = integer.term->words[0];
    bool negative = integer.is_signed && bits_get(term_bits(integer.term), integer.term->width - 1);
    *number = (int64_t)(negative ? word | ~bits_low_mask(integer.term->width) : word);
    return true;
}

Term *integer_bits(Terms *terms, Integer integer, unsigned width) {
    return (integer.is_signed ? term_sign_extend : term_zero_extend)(terms, integer.term, width);
}

// Two integers at one width that holds both, with `spare` more bits.
typedef struct {
    Term *a;
    Term *b;
    bool is_signed;
} Pair;

static Pair widen(Terms *terms, Integer a, Integer b, unsigned spare) {
    bool is_signed = a.is_signed || b.is_signed;
    unsigned width = is_signed ? MAX(signed_width(a), signed_width(b)) : MAX(a.term->width, b.term->width);
    Term *first = integer_bits(terms, a, width + spare);
    return (Pair){first, integer_bits(terms, b, width + spare), is_signed};
}

Integer integer_add(Terms *terms, Integer a, Integer b) {
    Pair pair = widen(terms, a, b, 1);
    return integer_of(terms, term_add(terms, pair.a, pair.b), pair.is_signed);
}

Integer integer_subtract(Terms *terms, Integer a, Integer b) {
    Pair pair = widen(terms, a, b, 1);
    return integer_of(terms, term_subtract(terms, pair.a, pair.b), true);
}

Integer integer_multiply(Terms *terms, Integer a, Integer b) {
    unsigned width = a.term->width + b.term->width;
    Term *first = integer_bits(terms, a, width);
    return integer_of(terms, term_multiply(terms, first, integer_bits(terms, b, width)), a.is_signed || b.is_signed);
}

Integer integer_divide(Terms *terms, Integer a, Integer b) {
    Pair pair = widen(terms, a, b, a.is_signed && b.is_signed);
    Term *quotient = term_binary(terms, pair.is_signed ? TERM_SDIV : TERM_UDIV, pair.a, pair.b);
    return integer_of(terms, quotient, pair.is_signed);
}

Integer integer_remainder(Terms *terms, Integer a, Integer b) {
    Pair pair = widen(terms, a, b, 0);
    Term *remainder = term_binary(terms, pair.is_signed ? TERM_SREM : TERM_UREM, pair.a, pair.b);
    return integer_of(terms, remainder, pair.is_signed);
}

Integer integer_shift_left(Terms *terms, Integer a, Integer amount) {
    int64_t most = 0;
    if (!integer_to_number(amount, &most) || most < 0)
        most = (int64_t)MIN(bits_low_mask(amount.term->width), (uint64_t)INTEGER_LARGEST_SHIFT);
    Term *wide = integer_bits(terms, a, a.term->width + (unsigned)most);
    return integer_of(terms, term_binary(terms, TERM_SHL, wide, amount.term), a.is_signed);
}

Integer integer_shift_right(Terms *terms, Integer a, Integer amount) {
    return integer_of(terms, term_binary(terms, a.is_signed ? TERM_ASHR : TERM_LSHR, a.term, amount.term), a.is_signed);
}

Integer integer_not(Terms *terms, Integer a) {
    return integer_of(terms, term_not(terms, integer_bits(terms, a, signed_width(a))), true);
}

Integer integer_and(Terms *terms, Integer a, Integer b) {
    Pair pair = widen(terms, a, b, 0);
    Term *result = term_and(terms, pair.a, pair.b);
    // The result is no longer than an operand that is not negative. Plain terms would not show that.
    if (!a.is_signed)
        result = term_extract(terms, result, 0, a.term->width);
    if (!b.is_signed)
        result = term_extract(terms, result, 0, MIN(result->width, b.term->width));
    return integer_of(terms, result, a.is_signed && b.is_signed);
}

Integer integer_or(Terms *terms, Integer a, Integer b) {
    Pair pair = widen(terms, a, b, 0);
    return integer_of(terms, term_or(terms, pair.a, pair.b), pair.is_signed);
}

Integer integer_xor(Terms *terms, Integer a, Integer b) {
    Pair pair = widen(terms, a, b, 0);
    return integer_of(terms, term_xor(terms, pair.a, pair.b), pair.is_signed);
}

Integer integer_ite(Terms *terms, Term *condition, Integer then, Integer otherwise) {
    Pair pair = widen(terms, then, otherwise, 0);
    return integer_of(terms, term_ite(terms, condition, pair.a, pair.b), pair.is_signed);
}

Term *integer_equal(Terms *terms, Integer a, Integer b) {
    Pair pair = widen(terms, a, b, 0);
    return term_equal(terms, pair.a, pair.b);
}

Term *integer_less(Terms *terms, Integer a, Integer b) {
    Pair pair = widen(terms, a, b, 0);
    return term_binary(terms, pair.is_signed ? TERM_SLT : TERM_ULT, pair.a, pair.b);
}

Term *integer_is_negative(Terms *terms, Integer a) {
    return a.is_signed ? term_sign(terms, a.term) : term_truth(terms, false);
}

Term *integer_fits(Terms *terms, Integer a, unsigned width, bool is_signed) {
    if (is_signed ? signed_width(a) <= width : !a.is_signed && a.term->width <= width)
        return term_truth(terms, true);
    return integer_equal(terms, a, (Integer){integer_bits(terms, a, width), is_signed});
}

Term *integer_within(Terms *terms, Integer a, int64_t low, int64_t high) {
    Term *below = integer_less(terms, a, integer_number(terms, low));
    return term_not(terms, term_or(terms, below, integer_less(terms, integer_number(terms, high), a)));
}
