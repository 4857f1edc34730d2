// The floating-point half of smt.h. Comparisons and classes are plain bit-vector logic, so a formula whose arithmetic
// has been abstracted away needs no floating-point theory.
#include "prove/smt.h"

#include "prove/lower.h"

// The fields of a number's bits.
typedef struct {
    Z3_ast bits;
    Z3_ast is_negative;
    Z3_ast magnitude;
    Z3_ast is_nan;
} Fields;

static Fields fields_of(const Translation *translation, const Term *term) {
    Z3_context z3 = translation->context;
    unsigned width = term->width;
    uint64_t infinity = bits_low_mask(width - 1) & ~bits_low_mask(floating_precision(width) - 1);
    Fields fields = {.bits = smt_bits(translation, term)};
    fields.is_negative = Z3_mk_eq(z3, Z3_mk_extract(z3, width - 1, width - 1, fields.bits), smt_number(z3, 1, 1));
    fields.magnitude = Z3_mk_extract(z3, width - 2, 0, fields.bits);
    fields.is_nan = Z3_mk_bvugt(z3, fields.magnitude, smt_number(z3, width - 1, infinity));
    return fields;
}

static Z3_ast both(Z3_context z3, Z3_ast a, Z3_ast b) {
    return Z3_mk_and(z3, 2, (Z3_ast[]){a, b});
}

static Z3_ast compare(const Translation *translation, const Term *term) {
    Z3_context z3 = translation->context;
    Fields a = fields_of(translation, term->operands[0]);
    Fields b = fields_of(translation, term->operands[1]);
    Z3_ast ordered = both(z3, Z3_mk_not(z3, a.is_nan), Z3_mk_not(z3, b.is_nan));
    Z3_ast zero = smt_number(z3, term->operands[0]->width - 1, 0);
    Z3_ast zeros = Z3_mk_eq(z3, Z3_mk_bvor(z3, a.magnitude, b.magnitude), zero);
    if (term->op == TERM_FEQ)
        return both(z3, ordered, Z3_mk_or(z3, 2, (Z3_ast[]){zeros, Z3_mk_eq(z3, a.bits, b.bits)}));
    Z3_ast same_sign = Z3_mk_ite(z3, a.is_negative, Z3_mk_bvugt(z3, a.magnitude, b.magnitude),
                                 Z3_mk_bvult(z3, a.magnitude, b.magnitude));
    Z3_ast less = Z3_mk_ite(z3, Z3_mk_eq(z3, a.is_negative, b.is_negative), same_sign, a.is_negative);
    return both(z3, both(z3, ordered, Z3_mk_not(z3, zeros)), less);
}

static Z3_ast flush(const Translation *translation, const Term *term) {
    Z3_context z3 = translation->context;
    Fields x = fields_of(translation, term->operands[0]);
    uint64_t smallest_normal = UINT64_C(1) << (floating_precision(term->width) - 1);
    Z3_ast sign = Z3_mk_bvand(z3, x.bits, smt_number(z3, term->width, UINT64_C(1) << (term->width - 1)));
    return Z3_mk_ite(z3, Z3_mk_bvult(z3, x.magnitude, smt_number(z3, term->width - 1, smallest_normal)), sign, x.bits);
}

static Z3_sort sort_of(Z3_context z3, unsigned width) {
    return Z3_mk_fpa_sort(z3, width - floating_precision(width), floating_precision(width));
}

static Z3_ast number_of(const Translation *translation, const Term *term, unsigned index) {
    const Term *operand = term->operands[index];
    Z3_context z3 = translation->context;
    return Z3_mk_fpa_to_fp_bv(z3, smt_bits(translation, operand), sort_of(z3, operand->width));
}

static Z3_ast mode_of(Z3_context z3, const Term *term) {
    static Z3_ast (*const MODES[])(Z3_context) = {
        [ROUND_NEAREST] = Z3_mk_fpa_rne,
        [ROUND_DOWN] = Z3_mk_fpa_rtn,
        [ROUND_UP] = Z3_mk_fpa_rtp,
        [ROUND_TO_ZERO] = Z3_mk_fpa_rtz,
    };
    return MODES[term->parameter](z3);
}

static Z3_ast arithmetic(const Translation *translation, const Term *term) {
    Z3_context z3 = translation->context;
    Z3_ast mode = mode_of(z3, term);
    Z3_ast first = number_of(translation, term, 0);
    switch (term->op) {
    case TERM_FADD:
        return Z3_mk_fpa_add(z3, mode, first, number_of(translation, term, 1));
    case TERM_FMUL:
        return Z3_mk_fpa_mul(z3, mode, first, number_of(translation, term, 1));
    case TERM_FDIV:
        return Z3_mk_fpa_div(z3, mode, first, number_of(translation, term, 1));
    case TERM_FMA:
        return Z3_mk_fpa_fma(z3, mode, first, number_of(translation, term, 1), number_of(translation, term, 2));
    case TERM_FSQRT:
        return Z3_mk_fpa_sqrt(z3, mode, first);
    default:
        return Z3_mk_fpa_to_fp_float(z3, mode, first, sort_of(z3, term->width));
    }
}

// SMT-LIB converts only from bits to numbers.
static Z3_ast bits_of(Translation *translation, Z3_ast number, unsigned width) {
    Z3_context z3 = translation->context;
    if (!translation->is_standard)
        return Z3_mk_fpa_to_ieee_bv(z3, number);
    Z3_ast bits = Z3_mk_fresh_const(z3, "bits", Z3_mk_bv_sort(z3, width));
    VECTOR_PUSH(translation->terms->arena, &translation->definitions,
                Z3_mk_eq(z3, Z3_mk_fpa_to_fp_bv(z3, bits, sort_of(z3, width)), number));
    return bits;
}

Z3_ast smt_floating(Translation *translation, const Term *term) {
    Z3_context z3 = translation->context;
    if (term->op == TERM_FEQ || term->op == TERM_FLT)
        return compare(translation, term);
    if (term->op == TERM_FFLUSH)
        return flush(translation, term);
    if (term->op == TERM_FISNAN)
        return fields_of(translation, term->operands[0]).is_nan;
    if (term->op == TERM_FNAN) {
        Fields value = fields_of(translation, term->operands[0]);
        Fields nan = fields_of(translation, term->operands[1]);
        return Z3_mk_ite(z3, both(z3, value.is_nan, nan.is_nan), nan.bits, value.bits);
    }
    // In our tests, Z3 4.8.12's own versions of these disagree with IEEE 754 on some formats and rounding modes.
    if (term->op == TERM_FTO_SIGNED || term->op == TERM_FROUND || term->op == TERM_FFROM_SIGNED) {
        Term *lowered = lower_floating(translation->terms, term);
        smt_translate_all(translation, lowered);
        return smt_bits(translation, lowered);
    }
    translation->has_floats = true;
    Z3_ast result = arithmetic(translation, term);
    Z3_ast nan = smt_number(z3, term->width, floating_default_nan(term->width));
    return Z3_mk_ite(z3, Z3_mk_fpa_is_nan(z3, result), nan, bits_of(translation, result, term->width));
}
