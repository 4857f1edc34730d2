#include "prove/lower.h"

enum {
    POWER_WIDTH = 18, // It holds any width, with a sign.
};

// A number's magnitude, cut at the binary point.
typedef struct {
    Term *power; // Of two, at its leading bit. Signed.
    Term *whole; // Right only if it fits.
    Term *away;  // Whether rounding adds one to it.
} Cut;

Term *lower_rounds_away(Terms *terms, Rounding mode, Term *is_negative, Term *whole, Term *fraction) {
    Term *is_inexact = term_nonzero(terms, fraction);
    Term *beyond_half = term_nonzero(terms, term_extract(terms, fraction, 0, fraction->width - 1));
    switch (mode) {
    case ROUND_NEAREST:
        return term_and(terms, term_sign(terms, fraction), term_or(terms, beyond_half, term_bit(terms, whole, 0)));
    case ROUND_NEAREST_AWAY:
        return term_sign(terms, fraction);
    case ROUND_DOWN:
        return term_and(terms, is_inexact, is_negative);
    case ROUND_UP:
        return term_and(terms, is_inexact, term_not(terms, is_negative));
    default:
        return term_truth(terms, false);
    }
}

static Term *power_is_below(Terms *terms, Term *power, int64_t bound) {
    return term_binary(terms, TERM_SLT, power, term_number(terms, POWER_WIDTH, bound));
}

// In fixed point, with two more fraction bits than the format stores. A smaller number only needs to be told from zero.
static Cut cut(Terms *terms, Term *x, Rounding mode, unsigned whole_width) {
    unsigned stored = floating_precision(x->width) - 1;
    unsigned point = stored + 2;
    Term *exponent = term_extract(terms, x, stored, x->width - 1 - stored);
    int64_t bias = (int64_t)bits_low_mask(exponent->width - 1);
    Term *power = term_add_number(terms, term_zero_extend(terms, exponent, POWER_WIDTH), -bias);
    Term *significand = term_concat(terms, term_extract(terms, x, 0, stored), term_truth(terms, true));
    significand = term_zero_extend(terms, significand, point + whole_width);
    Term *is_nonzero = term_nonzero(terms, term_extract(terms, x, 0, x->width - 1));
    Term *fixed =
        term_ite(terms, power_is_below(terms, power, -2), term_zero_extend(terms, is_nonzero, significand->width),
                 term_binary(terms, TERM_SHL, significand, term_add_number(terms, power, 2)));
    Term *whole = term_extract(terms, fixed, point, whole_width);
    return (Cut){power, whole,
                 lower_rounds_away(terms, mode, term_sign(terms, x), whole, term_extract(terms, fixed, 0, point))};
}

static Term *is_finite(Terms *terms, Term *x) {
    unsigned stored = floating_precision(x->width) - 1;
    return term_not(terms, term_equal_number(terms, term_extract(terms, x, stored, x->width - 1 - stored), -1));
}

static Term *to_signed(Terms *terms, Term *x, Rounding mode, unsigned width) {
    Cut parts = cut(terms, x, mode, width + 1);
    Term *whole = term_add(terms, parts.whole, term_zero_extend(terms, parts.away, width + 1));
    Term *fits = term_and(terms, is_finite(terms, x), power_is_below(terms, parts.power, width));
    fits = term_and(terms, fits, term_equal_number(terms, term_extract(terms, whole, width - 1, 2), 0));
    whole = term_extract(terms, whole, 0, width);
    Term *lowest = term_power_of_two(terms, width, width - 1);
    Term *result = term_ite(terms, term_sign(terms, x), term_ite(terms, fits, term_negate(terms, whole), lowest),
                            term_ite(terms, fits, whole, term_not(terms, lowest)));
    return term_ite(terms, term_unary(terms, TERM_FISNAN, x), term_number(terms, width, 0), result);
}

// Clears the fraction's bits, and adds a unit in the last place that is left. A carry runs into the exponent, as it
// must.
static Term *to_integral(Terms *terms, Term *x, Rounding mode) {
    unsigned width = x->width - 1;
    unsigned stored = floating_precision(x->width) - 1;
    Cut parts = cut(terms, x, mode, 1);
    Term *magnitude = term_extract(terms, x, 0, width);
    Term *zero = term_number(terms, width, 0);
    Term *unit = term_binary(terms, TERM_LSHR, term_power_of_two(terms, width, stored), parts.power);
    Term *rounded =
        term_add(terms, term_and(terms, magnitude, term_negate(terms, unit)), term_ite(terms, parts.away, unit, zero));
    Term *one = term_number(terms, width, (int64_t)(bits_low_mask(width - stored - 1) << stored));
    rounded = term_ite(terms, power_is_below(terms, parts.power, 0), term_ite(terms, parts.away, one, zero), rounded);
    rounded = term_ite(terms, power_is_below(terms, parts.power, stored), rounded, magnitude);
    Term *nan = term_number(terms, x->width, (int64_t)floating_default_nan(x->width));
    return term_ite(terms, term_unary(terms, TERM_FISNAN, x), nan, term_concat(terms, rounded, term_sign(terms, x)));
}

static Term *from_signed(Terms *terms, Term *integer, Rounding mode, unsigned width) {
    unsigned precision = floating_precision(width);
    Term *is_negative = term_sign(terms, integer);
    Term *magnitude = term_ite(terms, is_negative, term_negate(terms, integer), integer);
    magnitude = term_zero_extend(terms, magnitude, MAX(integer->width, precision + 2));
    Term *zeros = term_unary(terms, TERM_CLZ, magnitude);
    int64_t bias = (int64_t)bits_low_mask(width - precision - 1);
    Term *exponent = term_subtract(terms, term_number(terms, POWER_WIDTH, magnitude->width - 2 + bias),
                                   term_zero_extend(terms, zeros, POWER_WIDTH));
    Term *bits = lower_pack(terms, mode, is_negative, term_binary(terms, TERM_SHL, magnitude, zeros), exponent, width);
    return term_ite(terms, term_nonzero(terms, integer), term_concat(terms, bits, is_negative),
                    term_number(terms, width, 0));
}

static Term *magnitude_of(Terms *terms, Term *x) {
    return term_extract(terms, x, 0, x->width - 1);
}

static Term *is_nan(Terms *terms, Term *x) {
    Term *fraction = term_extract(terms, x, 0, floating_precision(x->width) - 1);
    return term_and(terms, term_not(terms, is_finite(terms, x)), term_nonzero(terms, fraction));
}

static Term *compare(Terms *terms, TermOp op, Term *a, Term *b) {
    Term *first = magnitude_of(terms, a);
    Term *second = magnitude_of(terms, b);
    Term *are_zeros = term_and(terms, term_equal_number(terms, first, 0), term_equal_number(terms, second, 0));
    Term *is_unordered = term_or(terms, is_nan(terms, a), is_nan(terms, b));
    if (op == TERM_FEQ)
        return term_and(terms, term_not(terms, is_unordered), term_or(terms, are_zeros, term_equal(terms, a, b)));
    Term *is_negative = term_sign(terms, a);
    Term *less = term_ite(terms, is_negative, term_less(terms, second, first), term_less(terms, first, second));
    less = term_ite(terms, term_xor(terms, is_negative, term_sign(terms, b)), is_negative, less);
    return term_and(terms, term_not(terms, term_or(terms, is_unordered, are_zeros)), less);
}

static Term *flush(Terms *terms, Term *x) {
    unsigned stored = floating_precision(x->width) - 1;
    Term *is_normal = term_nonzero(terms, term_extract(terms, x, stored, x->width - 1 - stored));
    return term_insert(terms, x, 0,
                       term_and(terms, term_extract(terms, x, 0, stored), term_fill(terms, is_normal, stored)));
}

Term *lower_floating(Terms *terms, const Term *term) {
    Term *x = term->operands[0];
    switch (term->op) {
    case TERM_FFROM_SIGNED:
        return from_signed(terms, x, term->parameter, term->width);
    case TERM_FROUND:
        return to_integral(terms, x, term->parameter);
    case TERM_FTO_SIGNED:
        return to_signed(terms, x, term->parameter, term->width);
    case TERM_FEQ:
    case TERM_FLT:
        return compare(terms, term->op, x, term->operands[1]);
    case TERM_FISNAN:
        return is_nan(terms, x);
    case TERM_FFLUSH:
        return flush(terms, x);
    case TERM_FNAN:
        return term_ite(terms, term_and(terms, is_nan(terms, x), is_nan(terms, term->operands[1])), term->operands[1],
                        x);
    case TERM_FSQRT:
        return NULL;
    default:
        return lower_arithmetic(terms, term);
    }
}
