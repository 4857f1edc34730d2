// The half of lower.h for arithmetic, which is done exactly, or with a sticky lowest bit, and then rounded once.
#include "prove/lower.h"

enum {
    POWER_WIDTH = 14,
    POWER_OF_ZERO = -4096, // Below that of any product.
    GUARD_BITS = 3,
};

typedef struct {
    Term *is_negative;
    Term *significand;
    Term *power; // Of two, at the significand's highest bit, whether or not that is set. Signed.
    Term *is_infinite;
    Term *is_nan; // It overrides the rest.
} Unpacked;

static int64_t bias_of(unsigned width) {
    return (int64_t)bits_low_mask(width - floating_precision(width) - 1);
}

static Term *infinity_of(Terms *terms, unsigned width, unsigned held_in) {
    return term_number(terms, held_in, (2 * bias_of(width) + 1) << (floating_precision(width) - 1));
}

static Unpacked unpack(Terms *terms, Term *x) {
    unsigned stored = floating_precision(x->width) - 1;
    Term *exponent = term_extract(terms, x, stored, x->width - 1 - stored);
    Term *is_normal = term_nonzero(terms, exponent);
    Term *is_special = term_equal_number(terms, exponent, -1);
    Term *fraction = term_extract(terms, x, 0, stored);
    exponent = term_or(terms, exponent, term_zero_extend(terms, term_not(terms, is_normal), exponent->width));
    return (Unpacked){term_sign(terms, x), term_concat(terms, fraction, is_normal),
                      term_add_number(terms, term_zero_extend(terms, exponent, POWER_WIDTH), -bias_of(x->width)),
                      term_and(terms, is_special, term_equal_number(terms, fraction, 0)),
                      term_unary(terms, TERM_FISNAN, x)};
}

static Term *is_zero(Terms *terms, Unpacked x) {
    return term_equal_number(terms, x.significand, 0);
}

static Term *with_low_zeros(Terms *terms, Term *significand, unsigned width) {
    if (width <= significand->width)
        return significand;
    return term_concat(terms, term_number(terms, width - significand->width, 0), significand);
}

static Unpacked normalise(Terms *terms, Unpacked x) {
    Term *zeros = term_unary(terms, TERM_CLZ, x.significand);
    x.power = term_ite(terms, is_zero(terms, x), term_number(terms, POWER_WIDTH, POWER_OF_ZERO),
                       term_subtract(terms, x.power, term_zero_extend(terms, zeros, POWER_WIDTH)));
    x.significand = term_binary(terms, TERM_SHL, x.significand, zeros);
    return x;
}

// The lowest bit also tells whether any set bit was shifted out.
static Term *shift_right_sticky(Terms *terms, Term *significand, Term *amount) {
    Term *kept = term_binary(terms, TERM_SHL, term_number(terms, significand->width, -1), amount);
    Term *is_inexact = term_nonzero(terms, term_and(terms, significand, term_not(terms, kept)));
    return term_or(terms, term_binary(terms, TERM_LSHR, significand, amount),
                   term_zero_extend(terms, is_inexact, significand->width));
}

// The significand's hidden bit, and any carry from rounding, are added into the exponent.
Term *lower_pack(Terms *terms, Rounding mode, Term *is_negative, Term *significand, Term *exponent, unsigned width) {
    unsigned precision = floating_precision(width);
    unsigned wide = precision + exponent->width;
    Term *whole = term_extract(terms, significand, significand->width - precision, precision);
    Term *fraction = term_extract(terms, significand, 0, significand->width - precision);
    Term *away = lower_rounds_away(terms, mode, is_negative, whole, fraction);
    Term *bits = term_zero_extend(terms, with_low_zeros(terms, exponent, wide - 1), wide);
    bits = term_add(terms, bits,
                    term_add(terms, term_zero_extend(terms, whole, wide), term_zero_extend(terms, away, wide)));

    Term *infinity = infinity_of(terms, width, wide);
    Term *is_unbounded = lower_rounds_away(terms, mode, is_negative, whole, term_number(terms, 2, -1));
    Term *limit = term_ite(terms, is_unbounded, infinity, term_add_number(terms, infinity, -1));
    return term_extract(terms, term_ite(terms, term_less(terms, bits, infinity), bits, limit), 0, width - 1);
}

// `room` is how far the significand may move left before the number is subnormal. A sum always has some.
static Term *round_to(Terms *terms, Unpacked x, const Term *operation) {
    unsigned width = operation->width;
    Term *zero = term_number(terms, POWER_WIDTH, 0);
    Term *significand = with_low_zeros(terms, x.significand, floating_precision(width) + 2);
    Term *room = term_add_number(terms, x.power, bias_of(width) - 1);
    Term *zeros = term_unary(terms, TERM_CLZ, significand);
    Term *is_normal = term_less(terms, term_zero_extend(terms, zeros, POWER_WIDTH), room);
    Term *left = term_ite(terms, is_normal, zeros, term_extract(terms, room, 0, zeros->width));
    Term *exponent = term_subtract(terms, room, term_zero_extend(terms, left, POWER_WIDTH));
    bool has_room = operation->op == TERM_FADD || operation->operands[0]->width < width;
    Term *is_tiny = has_room ? term_truth(terms, false) : term_sign(terms, room);
    significand = term_ite(terms, is_tiny, shift_right_sticky(terms, significand, term_negate(terms, room)),
                           term_binary(terms, TERM_SHL, significand, left));
    exponent = term_ite(terms, term_or(terms, is_tiny, is_zero(terms, x)), zero, exponent);

    Term *magnitude = lower_pack(terms, operation->parameter, x.is_negative, significand, exponent, width);
    magnitude = term_ite(terms, x.is_infinite, infinity_of(terms, width, width - 1), magnitude);
    return term_ite(terms, x.is_nan, term_number(terms, width, (int64_t)floating_default_nan(width)),
                    term_concat(terms, magnitude, x.is_negative));
}

static Unpacked pick(Terms *terms, Term *condition, Unpacked a, Unpacked b) {
    Unpacked x = {.is_negative = term_ite(terms, condition, a.is_negative, b.is_negative)};
    x.significand = term_ite(terms, condition, a.significand, b.significand);
    x.power = term_ite(terms, condition, a.power, b.power);
    return x;
}

// Each has its highest bit set, or the lowest power of the two.
static Unpacked add(Terms *terms, Unpacked a, Unpacked b, Rounding mode) {
    unsigned width = MAX(a.significand->width, b.significand->width) + GUARD_BITS;
    a.significand = term_zero_extend(terms, with_low_zeros(terms, a.significand, width), width + 1);
    b.significand = term_zero_extend(terms, with_low_zeros(terms, b.significand, width), width + 1);
    Term *first = term_concat(terms, a.significand, a.power);
    Term *is_less = term_binary(terms, TERM_SLT, first, term_concat(terms, b.significand, b.power));
    Unpacked sum = pick(terms, is_less, b, a);
    Unpacked small = pick(terms, is_less, a, b);
    Term *aligned = shift_right_sticky(terms, small.significand, term_subtract(terms, sum.power, small.power));
    Term *subtracts = term_xor(terms, a.is_negative, b.is_negative);
    aligned = term_xor(terms, aligned, term_fill(terms, subtracts, width + 1));
    sum.significand =
        term_add(terms, sum.significand, term_add(terms, aligned, term_zero_extend(terms, subtracts, width + 1)));
    sum.power = term_add_number(terms, sum.power, 1);

    Term *cancels = term_and(terms, subtracts, is_zero(terms, sum));
    sum.is_negative = term_ite(terms, cancels, term_truth(terms, mode == ROUND_DOWN), sum.is_negative);
    sum.is_negative = term_ite(terms, b.is_infinite, b.is_negative, sum.is_negative);
    sum.is_negative = term_ite(terms, a.is_infinite, a.is_negative, sum.is_negative);
    sum.is_infinite = term_or(terms, a.is_infinite, b.is_infinite);
    sum.is_nan = term_and(terms, subtracts, term_and(terms, a.is_infinite, b.is_infinite));
    sum.is_nan = term_or(terms, sum.is_nan, term_or(terms, a.is_nan, b.is_nan));
    return sum;
}

static Unpacked multiply(Terms *terms, Unpacked a, Unpacked b) {
    unsigned width = a.significand->width * 2;
    Unpacked product = {.is_negative = term_xor(terms, a.is_negative, b.is_negative)};
    Term *first = term_zero_extend(terms, a.significand, width);
    product.significand = term_multiply(terms, first, term_zero_extend(terms, b.significand, width));
    product.power = term_add_number(terms, term_add(terms, a.power, b.power), 1);
    product.is_infinite = term_or(terms, a.is_infinite, b.is_infinite);
    product.is_nan = term_and(terms, product.is_infinite, term_or(terms, is_zero(terms, a), is_zero(terms, b)));
    product.is_nan = term_or(terms, product.is_nan, term_or(terms, a.is_nan, b.is_nan));
    return product;
}

// Both are normalised.
static Unpacked divide(Terms *terms, Unpacked a, Unpacked b) {
    unsigned precision = a.significand->width;
    Term *dividend = with_low_zeros(terms, a.significand, 2 * precision + GUARD_BITS - 1);
    Term *divisor = term_zero_extend(terms, b.significand, dividend->width);
    Term *is_inexact = term_nonzero(terms, term_binary(terms, TERM_UREM, dividend, divisor));
    Term *whole = term_extract(terms, term_binary(terms, TERM_UDIV, dividend, divisor), 0, precision + GUARD_BITS);
    Term *significand = term_concat(terms, is_inexact, whole);
    Unpacked quotient = {.is_negative = term_xor(terms, a.is_negative, b.is_negative)};
    quotient.significand = term_ite(terms, b.is_infinite, term_number(terms, significand->width, 0), significand);
    quotient.power = term_subtract(terms, a.power, b.power);
    quotient.is_infinite = term_or(terms, a.is_infinite, is_zero(terms, b));
    quotient.is_nan = term_and(terms, is_zero(terms, a), is_zero(terms, b));
    quotient.is_nan = term_or(terms, quotient.is_nan, term_and(terms, a.is_infinite, b.is_infinite));
    quotient.is_nan = term_or(terms, quotient.is_nan, term_or(terms, a.is_nan, b.is_nan));
    return quotient;
}

Term *lower_arithmetic(Terms *terms, const Term *term) {
    Unpacked x[3];
    for (unsigned i = 0; i < term->count; i++)
        x[i] = unpack(terms, term->operands[i]);
    for (unsigned i = 0; term->op == TERM_FDIV && i < term->count; i++)
        x[i] = normalise(terms, x[i]);
    if (term->op == TERM_FMUL || term->op == TERM_FMA)
        x[0] = multiply(terms, x[0], x[1]);
    if (term->op == TERM_FDIV)
        x[0] = divide(terms, x[0], x[1]);
    if (term->op == TERM_FADD)
        x[0] = add(terms, x[0], x[1], term->parameter);
    if (term->op == TERM_FMA) {
        Unpacked product = normalise(terms, x[0]);
        x[0] = add(terms, product, normalise(terms, x[2]), term->parameter);
    }
    return round_to(terms, x[0], term);
}
