// Rewrites that move bits about: extraction, concatenation and shifts. Here x[h:l] is an extraction, and {a, b} is a
// concatenation with `a` lowest.
#include "term/rewrite.h"

// x[h:l][j:k] ==> x[l+j : l+k]
static Term *extract_of_extract(Terms *terms, Term *term) {
    Term *inner = term->operands[0];
    if (inner->op != TERM_EXTRACT)
        return NULL;
    return term_extract(terms, inner->operands[0], inner->parameter + term->parameter, term->width);
}

// {a, b, c}[h:l] ==> {the parts that it overlaps}
static Term *extract_of_concat(Terms *terms, Term *term) {
    Term *inner = term->operands[0];
    if (inner->op != TERM_CONCAT)
        return NULL;
    unsigned end = term->parameter + term->width;
    TermList parts = {0};
    for (unsigned i = 0, offset = 0; offset < end; offset += inner->operands[i++]->width) {
        unsigned low = MAX(offset, term->parameter);
        unsigned high = MIN(offset + inner->operands[i]->width, end);
        if (low < high)
            VECTOR_PUSH(terms->arena, &parts, term_extract(terms, inner->operands[i], low - offset, high - low));
    }
    return term_concat_list(terms, &parts);
}

// fill(b)[h:l] ==> fill(b)
static Term *extract_of_fill(Terms *terms, Term *term) {
    Term *inner = term->operands[0];
    return inner->op == TERM_FILL ? term_fill(terms, inner->operands[0], term->width) : NULL;
}

// The operation on one slice of each operand from `first` to `end`.
static Term *on_slices(Terms *terms, const Term *term, unsigned first, unsigned end, unsigned low, unsigned width) {
    Term **operands = arena_copy(terms->arena, term->operands, term->count * sizeof(Term *));
    for (unsigned i = first; i < end; i++)
        operands[i] = term_extract(terms, operands[i], low, width);
    return term_make(terms, term->op, width, 0, operands, term->count);
}

// (a & b)[h:l] ==> a[h:l] & b[h:l], and so for ^, ~ and ?:
static Term *extract_of_bitwise(Terms *terms, Term *term) {
    Term *inner = term->operands[0];
    if (inner->op != TERM_AND && inner->op != TERM_XOR && inner->op != TERM_NOT && inner->op != TERM_ITE)
        return NULL;
    return on_slices(terms, inner, inner->op == TERM_ITE, inner->count, term->parameter, term->width);
}

// (a + b)[h:l] ==> (a[h:0] + b[h:0])[h:l], and so for * and <<, where nothing flows downwards
static Term *extract_of_arithmetic(Terms *terms, Term *term) {
    Term *inner = term->operands[0];
    unsigned end = term->parameter + term->width;
    if ((inner->op != TERM_ADD && inner->op != TERM_MUL && inner->op != TERM_SHL) || end == inner->width)
        return NULL;
    Term *narrow = on_slices(terms, inner, 0, inner->op == TERM_SHL ? 1 : inner->count, 0, end);
    return term_extract(terms, narrow, term->parameter, term->width);
}

static Term *filled_bit(Term *term) {
    return term->op == TERM_FILL ? term->operands[0] : term->width == 1 ? term : NULL;
}

// One term for two neighbours, or NULL.
static Term *join(Terms *terms, Term *low, Term *high) {
    unsigned width = low->width + high->width;
    if (term_is_constant(low) && term_is_constant(high))
        return term_concat(terms, low, high);
    if (filled_bit(low) && filled_bit(low) == filled_bit(high))
        return term_fill(terms, filled_bit(low), width);
    if (high->op != TERM_EXTRACT || high->parameter < low->width || term_is_constant(low))
        return NULL;
    Term *whole = high->operands[0];
    unsigned start = high->parameter - low->width;
    if (low->contains & ~whole->contains || term_extract(terms, whole, start, low->width) != low)
        return NULL;
    Term *joined = term_extract(terms, whole, start, width);
    return joined->op == TERM_CONCAT ? NULL : joined;
}

// {a, {b, c}} ==> {a, b, c};  {x[3:0], x[7:4]} ==> x[7:0];  {b, fill(b)} ==> fill(b);  constants join
static Term *concat_join(Terms *terms, Term *term) {
    TermList flat = rewrite_flatten(terms, term);
    TermList parts = {0};
    VECTOR_EACH (each, &flat) {
        Term *part = *each;
        for (Term *joined; parts.count && (joined = join(terms, VECTOR_LAST(&parts), part)); parts.count--)
            part = joined;
        VECTOR_PUSH(terms->arena, &parts, part);
    }
    return term_concat_list(terms, &parts);
}

// x << 3 ==> {000, x[w-4:0]}, and so for >>
static Term *shift_by_constant(Terms *terms, Term *term) {
    Term *value = term->operands[0];
    Term *amount = term->operands[1];
    if (!term_is_constant(amount))
        return NULL;
    unsigned width = term->width;
    if (term_unsigned_width(amount) > WORD_BITS || amount->words[0] >= width)
        return term->op == TERM_ASHR ? term_fill(terms, term_sign(terms, value), width) : term_number(terms, width, 0);
    unsigned count = (unsigned)amount->words[0];
    if (term->op == TERM_SHL)
        return term_insert(terms, term_number(terms, width, 0), count, term_extract(terms, value, 0, width - count));
    Term *kept = term_extract(terms, value, count, width - count);
    return term->op == TERM_ASHR ? term_sign_extend(terms, kept, width) : term_zero_extend(terms, kept, width);
}

// x << {n, 0} ==> x << n, and so for >>
static Term *shift_narrow_amount(Terms *terms, Term *term) {
    Term *amount = term->operands[1];
    return term_binary(terms, term->op, term->operands[0], term_extract(terms, amount, 0, term_unsigned_width(amount)));
}

// {x, 0} >> n ==> {x >> n, 0}
static Term *lshr_narrow(Terms *terms, Term *term) {
    Term *value = term->operands[0];
    if (term_is_constant(value))
        return term_is_zero(value) ? value : NULL;
    Term *narrow = term_extract(terms, value, 0, term_unsigned_width(value));
    return term_zero_extend(terms, term_binary(terms, TERM_LSHR, narrow, term->operands[1]), term->width);
}

// sext(x) >>s n ==> sext(x >>s n)
static Term *ashr_narrow(Terms *terms, Term *term) {
    Term *value = term->operands[0];
    if (term_is_constant(value))
        return NULL;
    Term *narrow = term_extract(terms, value, 0, term_signed_width(terms, value));
    return term_sign_extend(terms, term_binary(terms, TERM_ASHR, narrow, term->operands[1]), term->width);
}

const Rewrite SLICE_REWRITES[] = {
    REWRITE(TERM_EXTRACT, extract_of_extract),
    REWRITE(TERM_EXTRACT, extract_of_concat),
    REWRITE(TERM_EXTRACT, extract_of_fill),
    REWRITE(TERM_EXTRACT, extract_of_bitwise),
    REWRITE(TERM_EXTRACT, extract_of_arithmetic),
    REWRITE(TERM_CONCAT, concat_join),
    REWRITE(TERM_SHL, shift_by_constant),
    REWRITE(TERM_SHL, shift_narrow_amount),
    REWRITE(TERM_LSHR, shift_by_constant),
    REWRITE(TERM_LSHR, shift_narrow_amount),
    REWRITE(TERM_LSHR, lshr_narrow),
    REWRITE(TERM_ASHR, shift_by_constant),
    REWRITE(TERM_ASHR, shift_narrow_amount),
    REWRITE(TERM_ASHR, ashr_narrow),
    {0},
};
