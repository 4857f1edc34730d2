#include "term/floating.h"

#include <mpfr.h>

typedef struct {
    unsigned width;
    unsigned fraction_width;
    uint64_t top_exponent; // That of infinities and NaNs.
    long bias;
} Format;

enum {
    WIDEST_PRECISION = 64,
};

unsigned floating_precision(unsigned width) {
    switch (width) {
    case 8:
        return 4;
    case 16:
        return 11;
    case 32:
        return 24;
    case 64:
        return 53;
    default:
        return 0;
    }
}

static Format format_of(unsigned width) {
    if (!floating_precision(width))
        fatal("no floating-point format has %u bits", width);
    unsigned fraction_width = floating_precision(width) - 1;
    uint64_t top = bits_low_mask(width - 1 - fraction_width);
    return (Format){width, fraction_width, top, (long)(top / 2)};
}

static uint64_t sign_mask(Format format) {
    return UINT64_C(1) << (format.width - 1);
}

static uint64_t infinity(Format format) {
    return format.top_exponent << format.fraction_width;
}

static uint64_t magnitude(Bits bits) {
    return bits.words[0] & bits_low_mask(bits.width - 1);
}

static bool is_nan(Bits bits) {
    return magnitude(bits) > infinity(format_of(bits.width));
}

uint64_t floating_default_nan(unsigned width) {
    Format format = format_of(width);
    return infinity(format) | UINT64_C(1) << (format.fraction_width - 1);
}

static void decode(mpfr_t number, Bits bits) {
    Format format = format_of(bits.width);
    uint64_t exponent = magnitude(bits) >> format.fraction_width;
    uint64_t fraction = bits.words[0] & bits_low_mask(format.fraction_width);
    if (is_nan(bits)) {
        mpfr_set_nan(number);
        return;
    }
    if (exponent == format.top_exponent) {
        mpfr_set_inf(number, 1);
    } else {
        uint64_t significand = exponent ? fraction | UINT64_C(1) << format.fraction_width : fraction;
        long scale = (long)MAX(exponent, 1) - format.bias - format.fraction_width;
        mpfr_set_ui_2exp(number, significand, scale, MPFR_RNDN);
    }
    mpfr_setsign(number, number, bits_get(bits, bits.width - 1), MPFR_RNDN);
}

// Brings a number of the format's precision into the format's range. `direction` says how it was already rounded.
static void round_to_range(mpfr_t number, Format format, int direction, mpfr_rnd_t mode) {
    mpfr_exp_t lowest = mpfr_get_emin();
    mpfr_exp_t highest = mpfr_get_emax();
    mpfr_set_emin(2 - format.bias - format.fraction_width);
    mpfr_set_emax(format.bias + 1);
    mpfr_subnormalize(number, mpfr_check_range(number, direction, mode), mode);
    mpfr_set_emin(lowest);
    mpfr_set_emax(highest);
}

static uint64_t encode(mpfr_t number, Format format) {
    if (mpfr_nan_p(number))
        return floating_default_nan(format.width);
    uint64_t sign = mpfr_signbit(number) ? sign_mask(format) : 0;
    if (!mpfr_regular_p(number))
        return mpfr_inf_p(number) ? sign | infinity(format) : sign;
    long exponent = MAX(mpfr_get_exp(number) - 1 + format.bias, 1);
    mpfr_abs(number, number, MPFR_RNDN);
    mpfr_mul_2si(number, number, format.bias + format.fraction_width - exponent, MPFR_RNDN);
    // A normal number's hidden bit carries into the exponent.
    return sign | (((uint64_t)(exponent - 1) << format.fraction_width) + mpfr_get_ui(number, MPFR_RNDN));
}

static mpfr_rnd_t mode_of(const Term *term) {
    static const mpfr_rnd_t MODES[] = {
        [ROUND_NEAREST] = MPFR_RNDN, [ROUND_DOWN] = MPFR_RNDD,          [ROUND_UP] = MPFR_RNDU,
        [ROUND_TO_ZERO] = MPFR_RNDZ, [ROUND_NEAREST_AWAY] = MPFR_RNDNA,
    };
    return MODES[term->parameter];
}

static int from_signed(mpfr_t result, Bits bits, mpfr_rnd_t mode) {
    mpz_t integer;
    mpz_init(integer);
    bits_to_integer(integer, bits, true);
    int direction = mpfr_set_z(result, integer, mode);
    mpz_clear(integer);
    return direction;
}

static void to_signed(uint64_t *result, unsigned width, mpfr_t number, mpfr_rnd_t mode) {
    mpz_t integer;
    mpz_init(integer);
    mpfr_rint(number, number, mode);
    if (mpfr_nan_p(number)) {
        mpz_set_ui(integer, 0);
    } else if (mpfr_cmp_si_2exp(number, 1, width - 1) >= 0) {
        mpz_setbit(integer, width - 1);
        mpz_sub_ui(integer, integer, 1);
    } else if (mpfr_cmp_si_2exp(number, -1, width - 1) < 0) {
        mpz_setbit(integer, width - 1);
    } else {
        mpfr_get_z(integer, number, MPFR_RNDN);
    }
    bits_from_integer(result, width, integer);
    mpz_clear(integer);
}

static int compute(const Term *term, mpfr_t result, mpfr_t *inputs, Bits first) {
    mpfr_rnd_t mode = mode_of(term);
    switch (term->op) {
    case TERM_FADD:
        return mpfr_add(result, inputs[0], inputs[1], mode);
    case TERM_FMUL:
        return mpfr_mul(result, inputs[0], inputs[1], mode);
    case TERM_FDIV:
        return mpfr_div(result, inputs[0], inputs[1], mode);
    case TERM_FMA:
        return mpfr_fma(result, inputs[0], inputs[1], inputs[2], mode);
    case TERM_FSQRT:
        return mpfr_sqrt(result, inputs[0], mode);
    case TERM_FROUND:
        mpfr_rint(result, inputs[0], mode);
        return 0;
    case TERM_FFROM_SIGNED:
        return from_signed(result, first, mode);
    default:
        return mpfr_set(result, inputs[0], mode);
    }
}

static uint64_t evaluate_rounded(const Term *term, mpfr_t *inputs, Bits first) {
    Format format = format_of(term->width);
    mpfr_t result;
    mpfr_init2(result, format.fraction_width + 1);
    int direction = compute(term, result, inputs, first);
    if (term->op != TERM_FROUND)
        round_to_range(result, format, direction, mode_of(term));
    uint64_t bits = encode(result, format);
    mpfr_clear(result);
    return bits;
}

static void evaluate_numeric(const Term *term, const Bits *operands, uint64_t *result) {
    mpfr_t inputs[3];
    mpfr_inits2(WIDEST_PRECISION, inputs[0], inputs[1], inputs[2], (mpfr_ptr)NULL);
    for (unsigned i = 0; i < term->count && term->op != TERM_FFROM_SIGNED; i++)
        decode(inputs[i], operands[i]);
    if (term->op == TERM_FEQ)
        result[0] = mpfr_equal_p(inputs[0], inputs[1]) != 0;
    else if (term->op == TERM_FLT)
        result[0] = mpfr_less_p(inputs[0], inputs[1]) != 0;
    else if (term->op == TERM_FTO_SIGNED)
        to_signed(result, term->width, inputs[0], mode_of(term));
    else
        result[0] = evaluate_rounded(term, inputs, operands[0]);
    mpfr_clears(inputs[0], inputs[1], inputs[2], (mpfr_ptr)NULL);
}

void floating_evaluate(const Term *term, const Bits *operands, uint64_t *result) {
    uint64_t first = operands[0].words[0];
    if (term->op == TERM_FISNAN) {
        result[0] = is_nan(operands[0]);
    } else if (term->op == TERM_FNAN) {
        result[0] = is_nan(operands[0]) && is_nan(operands[1]) ? operands[1].words[0] : first;
    } else if (term->op == TERM_FFLUSH) {
        Format format = format_of(term->width);
        result[0] = magnitude(operands[0]) >> format.fraction_width ? first : first & sign_mask(format);
    } else {
        evaluate_numeric(term, operands, result);
    }
}

bool floating_from_double(uint64_t double_bits, unsigned width, uint64_t *bits) {
    Bits wide = {&double_bits, 64};
    Format from = format_of(64);
    Format to = format_of(width);
    if (is_nan(wide)) {
        unsigned dropped = from.fraction_width - to.fraction_width;
        uint64_t payload = (double_bits & bits_low_mask(from.fraction_width)) >> dropped;
        *bits = (bits_get(wide, 63) ? sign_mask(to) : 0) | infinity(to) | payload;
        return (double_bits & bits_low_mask(dropped)) == 0;
    }
    uint64_t back = 0;
    floating_evaluate(&(Term){.op = TERM_FCONVERT, .width = width, .count = 1}, &wide, bits);
    floating_evaluate(&(Term){.op = TERM_FCONVERT, .width = 64, .count = 1}, &(Bits){bits, width}, &back);
    return back == double_bits;
}
