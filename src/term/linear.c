#include "term/linear.h"

#include "term/rewrite.h"

#include <stdlib.h>

enum {
    MOST_SUMMANDS = 160, // A longer sum is an atom, which keeps a long chain from costing cubic time.
};

Linear linear_create(Terms *terms, unsigned width) {
    return (Linear){.terms = terms, .constant = term_number(terms, width, 0)};
}

// The coefficient times a constant that may be narrower.
static Term *scaled(const Linear *sum, Term *coefficient, Term *constant) {
    return term_multiply(sum->terms, coefficient, term_zero_extend(sum->terms, constant, coefficient->width));
}

static unsigned low_zeros(const Term *constant) {
    return bits_trailing_zeros(term_bits(constant));
}

void linear_add(Linear *sum, Term *coefficient, Term *term) {
    Terms *terms = sum->terms;
    if (term_is_zero(coefficient))
        return;
    term = term_extract(terms, term, 0, MIN(term->width, coefficient->width - low_zeros(coefficient)));
    if (term_is_constant(term)) {
        sum->constant = term_add(terms, sum->constant, scaled(sum, coefficient, term));
    } else if (term->op == TERM_ADD && term->count <= MOST_SUMMANDS) {
        for (unsigned i = 0; i < term->count; i++)
            linear_add(sum, coefficient, term->operands[i]);
    } else if (term->op == TERM_NOT) {
        sum->constant = term_subtract(terms, sum->constant, coefficient);
        linear_add(sum, term_negate(terms, coefficient), term->operands[0]);
    } else if (term->op == TERM_MUL && term_is_constant(term->operands[0])) {
        TermList factors = {.items = term->operands + 1, .count = term->count - 1};
        Term *rest = rewrite_combine(terms, TERM_MUL, &factors, term_number(terms, term->width, 1));
        linear_add(sum, scaled(sum, coefficient, term->operands[0]), rest);
    } else if (term->op == TERM_CONCAT && term_is_zero(term->operands[0])) {
        unsigned shift = term->operands[0]->width;
        Term *factor = term_power_of_two(terms, coefficient->width, shift);
        linear_add(sum, scaled(sum, coefficient, factor), term_extract(terms, term, shift, term->width - shift));
    } else {
        VECTOR_PUSH(terms->arena, &sum->summands, (Summand){coefficient, term});
    }
}

// Widest first, so that an atom meets the wider ones that it may be the low part of.
static int compare_summands(const void *left, const void *right) {
    const Term *a = ((const Summand *)left)->atom;
    const Term *b = ((const Summand *)right)->atom;
    if (a->width != b->width)
        return a->width > b->width ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static Summand *find_like(Terms *terms, Summand *summands, size_t count, const Term *atom) {
    if (count && summands[count - 1].atom == atom)
        return &summands[count - 1];
    for (size_t i = 0; i < count && summands[i].atom->width > atom->width; i++)
        if (term_extract(terms, summands[i].atom, 0, atom->width) == atom)
            return &summands[i];
    return NULL;
}

void linear_settle(Linear *sum) {
    Summand *summands = sum->summands.items;
    if (!summands)
        return;
    qsort(summands, sum->summands.count, sizeof(Summand), compare_summands);
    size_t merged = 0;
    VECTOR_EACH (summand, &sum->summands) {
        Summand *like = find_like(sum->terms, summands, merged, summand->atom);
        if (like)
            like->coefficient = term_add(sum->terms, like->coefficient, summand->coefficient);
        else
            summands[merged++] = *summand;
    }
    sum->summands.count = 0;
    for (size_t i = 0; i < merged; i++)
        if (!term_is_zero(summands[i].coefficient))
            summands[sum->summands.count++] = summands[i];
}

static Term *shift_left(Terms *terms, Term *term, unsigned shift) {
    return shift ? term_concat(terms, term_number(terms, shift, 0), term) : term;
}

// The summand divided by 2^shift, which divides its coefficient.
static Term *summand_term(Terms *terms, Summand summand, unsigned shift) {
    unsigned zeros = low_zeros(summand.coefficient);
    unsigned width = summand.coefficient->width - zeros;
    Term *odd = term_extract(terms, summand.coefficient, zeros, width);
    Term *product = term_extract(terms, summand.atom, 0, width);
    if (odd != term_number(terms, width, 1))
        product = term_multiply(terms, odd, product);
    return shift_left(terms, product, zeros - shift);
}

Term *linear_term(const Linear *sum) {
    Terms *terms = sum->terms;
    if (!sum->summands.count)
        return sum->constant;
    Summand first = sum->summands.items[0];
    if (sum->summands.count == 1 && term_is_ones(first.coefficient) && term_is_ones(sum->constant))
        return term_not(terms, first.atom);

    unsigned shift = low_zeros(sum->constant);
    VECTOR_EACH (summand, &sum->summands)
        shift = MIN(shift, low_zeros(summand->coefficient));
    unsigned width = sum->constant->width - shift;
    TermList operands = {0};
    if (!term_is_zero(sum->constant))
        VECTOR_PUSH(terms->arena, &operands, term_extract(terms, sum->constant, shift, width));
    VECTOR_EACH (summand, &sum->summands)
        VECTOR_PUSH(terms->arena, &operands, summand_term(terms, *summand, shift));
    rewrite_sort(&operands);
    return shift_left(terms, rewrite_combine(terms, TERM_ADD, &operands, term_number(terms, width, 0)), shift);
}
