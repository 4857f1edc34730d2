#include "prove/path.h"

enum {
    MOST_MONOMIALS = 256, // In a product.
};

static Polynomial *value_of(Path *path, Term *term);

static Number power(const Path *path, unsigned exponent) {
    return number_power(path->ring->arena, exponent, 0);
}

static Polynomial *shift_down(const Path *path, Polynomial *a, unsigned bits) {
    return bits ? polynomial_divide(path->ring, a, polynomial_constant(path->ring, power(path, bits))) : a;
}

static Polynomial *wrap(const Path *path, Polynomial *a, unsigned width) {
    return polynomial_remainder(path->ring, a, polynomial_constant(path->ring, power(path, width)));
}

static Polynomial *negate(const Path *path, Polynomial *a) {
    return polynomial_subtract(path->ring, polynomial_small(path->ring, 0), a);
}

static Polynomial *invert(const Path *path, Polynomial *a) {
    return polynomial_subtract(path->ring, polynomial_small(path->ring, -1), a);
}

static Polynomial *unsigned_value(Path *path, Term *term) {
    return wrap(path, value_of(path, term), term->width);
}

static Polynomial *wrap_signed(const Path *path, Polynomial *a, unsigned width) {
    Ring *ring = path->ring;
    Number low = number_negate(ring->arena, power(path, width - 1));
    Number high = number_power(ring->arena, width - 1, -1);
    if (mpz_cmp(a->low, low) >= 0 && mpz_cmp(a->high, high) <= 0)
        return a;
    a = wrap(path, a, width);
    Polynomial *excess = polynomial_scale(ring, shift_down(path, a, width - 1), power(path, width));
    return polynomial_bound(ring, polynomial_subtract(ring, a, excess), low, high);
}

static Polynomial *signed_value(Path *path, Term *term) {
    return wrap_signed(path, value_of(path, term), term->width);
}

static bool is_less(Path *path, Polynomial *a, Polynomial *b) {
    Ring *ring = path->ring;
    const Polynomial *difference = polynomial_subtract(ring, b, a);
    if (mpz_sgn(difference->low) > 0 || mpz_sgn(difference->high) <= 0)
        return mpz_sgn(difference->low) > 0;
    if (path->taken == path->decisions->count)
        VECTOR_PUSH(path->terms->arena, path->decisions, false);
    bool decision = path->decisions->items[path->taken++];
    if (!decision)
        ring_assume(ring, b, a);
    else if (polynomial_is_fixed(b))
        ring_assume(ring, a, polynomial_add(ring, b, polynomial_small(ring, -1)));
    else
        ring_assume(ring, polynomial_add(ring, a, polynomial_small(ring, 1)), b);
    return decision;
}

static bool is_positive(Path *path, Polynomial *a) {
    return is_less(path, polynomial_small(path->ring, 0), a);
}

// It is zero just when the operands of the equation are equal, and otherwise positive.
static Polynomial *distance(Path *path, const Term *equation) {
    Polynomial *first = value_of(path, equation->operands[0]);
    Polynomial *difference = polynomial_subtract(path->ring, value_of(path, equation->operands[1]), first);
    return wrap(path, difference, equation->operands[0]->width);
}

static Polynomial *operand_of_order(Path *path, const Term *order, unsigned index) {
    return (order->op == TERM_SLT ? signed_value : unsigned_value)(path, order->operands[index]);
}

static bool decide(Path *path, Term *truth) {
    switch (truth->op) {
    case TERM_NOT:
        return !path_holds(path, truth->operands[0]);
    case TERM_AND:
        for (unsigned i = truth->count; i-- > 0;) // The newest is most often the goal, which may need no premise.
            if (!path_holds(path, truth->operands[i]))
                return false;
        return true;
    case TERM_XOR: {
        bool is_odd = false;
        for (unsigned i = 0; i < truth->count; i++)
            is_odd ^= path_holds(path, truth->operands[i]);
        return is_odd;
    }
    case TERM_ITE:
        return path_holds(path, truth->operands[path_holds(path, truth->operands[0]) ? 1 : 2]);
    case TERM_EQ:
        return !is_positive(path, distance(path, truth));
    case TERM_ULT:
    case TERM_SLT: {
        Polynomial *first = operand_of_order(path, truth, 0);
        return is_less(path, first, operand_of_order(path, truth, 1));
    }
    default:
        return is_positive(path, unsigned_value(path, truth));
    }
}

bool path_holds(Path *path, Term *truth) {
    Polynomial *known = map_get(&path->values, truth);
    if (known)
        return is_positive(path, wrap(path, known, 1));
    bool holds = decide(path, truth);
    map_put(path->ring->arena, &path->values, truth, polynomial_small(path->ring, holds));
    return holds;
}

static Polynomial *unknown(Path *path, const Term *term) {
    Polynomial *value = polynomial_unknown(path->ring, number_power(path->ring->arena, term->width, -1));
    map_put(path->ring->arena, &path->unknowns, term, value);
    return value;
}

// A sign extension is the signed value of what it extends, which has tighter bounds than its parts.
static Polynomial *concatenation(Path *path, Term *term) {
    const Term *top = term->operands[term->count - 1];
    bool is_extension = !term_is_constant(top) && term_signed_width(path->terms, term) == term->width - top->width;
    unsigned count = term->count - is_extension;
    Polynomial *sum = polynomial_small(path->ring, 0);
    for (unsigned i = 0, low = 0; i < count; low += term->operands[i++]->width) {
        Polynomial *part = (i + 1 < count ? unsigned_value : value_of)(path, term->operands[i]);
        sum = polynomial_add(path->ring, sum, polynomial_scale(path->ring, part, power(path, low)));
    }
    return is_extension ? wrap_signed(path, sum, term->width - top->width) : sum;
}

// It is exact where all operands but one are copies of a bit.
static Polynomial *bitwise(Path *path, Term *term) {
    Term *other = NULL;
    bool inverts = false;
    for (unsigned i = 0; i < term->count; i++) {
        if (term->operands[i]->op != TERM_FILL && other)
            return unknown(path, term);
        if (term->operands[i]->op != TERM_FILL)
            other = term->operands[i];
    }
    for (unsigned i = 0; other && i < term->count; i++) {
        if (term->operands[i] == other)
            continue;
        bool is_set = path_holds(path, term->operands[i]->operands[0]);
        if (term->op == TERM_AND && !is_set)
            return polynomial_small(path->ring, 0);
        inverts ^= term->op == TERM_XOR && is_set;
    }
    return !other ? unknown(path, term) : inverts ? invert(path, value_of(path, other)) : value_of(path, other);
}

static Polynomial *sum_or_product(Path *path, Term *term) {
    Polynomial *result = value_of(path, term->operands[0]);
    for (unsigned i = 1; i < term->count; i++) {
        Polynomial *operand = value_of(path, term->operands[i]);
        if (term->op == TERM_MUL && result->monomials.count * operand->monomials.count > MOST_MONOMIALS)
            return unknown(path, term);
        result = (term->op == TERM_MUL ? polynomial_multiply : polynomial_add)(path->ring, result, operand);
    }
    return result;
}

static Polynomial *magnitude(Path *path, Term *term, bool is_negative) {
    return is_negative ? negate(path, signed_value(path, term)) : unsigned_value(path, term);
}

// A quotient and its remainder, signed or not, share one atom.
static Polynomial *division(Path *path, Term *term) {
    bool is_signed = term->op == TERM_SDIV || term->op == TERM_SREM;
    bool is_quotient = term->op == TERM_UDIV || term->op == TERM_SDIV;
    bool is_dividend_negative = is_signed && path_holds(path, term_sign(path->terms, term->operands[0]));
    bool is_divisor_negative = is_signed && path_holds(path, term_sign(path->terms, term->operands[1]));
    Polynomial *dividend = magnitude(path, term->operands[0], is_dividend_negative);
    Polynomial *divisor = magnitude(path, term->operands[1], is_divisor_negative);
    Polynomial *result = is_quotient ? polynomial_small(path->ring, -1) : dividend;
    if (is_positive(path, divisor))
        result = (is_quotient ? polynomial_divide : polynomial_remainder)(path->ring, dividend, divisor);
    return is_dividend_negative != (is_quotient && is_divisor_negative) ? negate(path, result) : result;
}

// A comparison that is used as a number is the borrow of a subtraction, which is what makes a carry cancel.
static Polynomial *comparison(Path *path, const Term *term) {
    Ring *ring = path->ring;
    Polynomial *first = term->op == TERM_EQ ? distance(path, term) : operand_of_order(path, term, 0);
    Polynomial *second = term->op == TERM_EQ ? polynomial_small(ring, 1) : operand_of_order(path, term, 1);
    return negate(path, shift_down(path, polynomial_subtract(ring, first, second), term->operands[0]->width));
}

static Polynomial *translate(Path *path, Term *term) {
    Term *const *operands = term->operands;
    switch (term->op) {
    case TERM_CONSTANT:
        return polynomial_constant(path->ring, number_of_bits(path->ring->arena, term_bits(term), term->width > 1));
    case TERM_EXTRACT:
        return shift_down(path, value_of(path, operands[0]), term->parameter);
    case TERM_CONCAT:
        return concatenation(path, term);
    case TERM_FILL:
        return negate(path, unsigned_value(path, operands[0]));
    case TERM_ITE:
        return value_of(path, operands[path_holds(path, operands[0]) ? 1 : 2]);
    case TERM_NOT:
        return invert(path, value_of(path, operands[0]));
    case TERM_AND:
    case TERM_XOR:
        if (term->width > 1)
            return bitwise(path, term);
        return term->op == TERM_XOR ? sum_or_product(path, term) : polynomial_small(path->ring, decide(path, term));
    case TERM_ADD:
    case TERM_MUL:
        return sum_or_product(path, term);
    case TERM_UDIV:
    case TERM_UREM:
    case TERM_SDIV:
    case TERM_SREM:
        return division(path, term);
    case TERM_EQ:
    case TERM_ULT:
    case TERM_SLT:
        return comparison(path, term);
    default:
        return unknown(path, term);
    }
}

// A polynomial that equals the term modulo 2^width. Nothing is wrapped until its exact value is needed.
static Polynomial *value_of(Path *path, Term *term) {
    Polynomial *value = map_get(&path->values, term);
    if (!value) {
        value = path->ring->steps > path->most_steps ? unknown(path, term) : translate(path, term);
        map_put(path->ring->arena, &path->values, term, value);
    }
    return value;
}
