// Each of the four extrema is an unsigned minimum, once a constant is xored into the operands and the result. A
// comparison stands for both extrema of its operands, since the simplifier may have sliced the selections that use it.
#include "prove/extrema.h"

#include "term/rewrite.h"

enum {
    FEWEST_VALUES = 3,
    MOST_VALUES = 512,
};

typedef struct {
    Terms *terms;
    Map values; // From a minimum to the sorted TermList that it is the minimum of.
    Map firsts; // From one term for each such list to its first minimum.
    TermList equations;
} Extrema;

static void push_values(const Extrema *extrema, TermList *values, Term *term) {
    const TermList *own = map_get(&extrema->values, term);
    if (!own || own->count > MOST_VALUES) {
        VECTOR_PUSH(extrema->terms->arena, values, term);
        return;
    }
    VECTOR_EACH (value, own)
        VECTOR_PUSH(extrema->terms->arena, values, *value);
}

static void note_minimum(Extrema *extrema, Term *minimum, Term *a, Term *b) {
    Terms *terms = extrema->terms;
    TermList *values = ARENA_NEW(terms->arena, TermList);
    push_values(extrema, values, a);
    push_values(extrema, values, b);
    rewrite_sort(values);
    size_t distinct = 0;
    VECTOR_EACH (value, values)
        if (!distinct || values->items[distinct - 1] != *value)
            values->items[distinct++] = *value;
    values->count = distinct;
    map_put(terms->arena, &extrema->values, minimum, values);
    const Term *key = term_apply(terms, "minimum", minimum->width, values->items, values->count);
    Term *first = map_get(&extrema->firsts, key);
    if (!first)
        map_put(terms->arena, &extrema->firsts, key, minimum);
    else if (distinct >= FEWEST_VALUES)
        VECTOR_PUSH(terms->arena, &extrema->equations, term_equal(terms, first, minimum));
}

Term *extrema_equations(Terms *terms, const TermList *order) {
    Extrema extrema = {.terms = terms};
    VECTOR_EACH (each, order) {
        Term *less = *each;
        if (less->op != TERM_ULT && less->op != TERM_SLT)
            continue;
        unsigned width = less->operands[0]->width;
        Term *flips = less->op == TERM_SLT ? term_power_of_two(terms, width, width - 1) : term_number(terms, width, 0);
        for (unsigned is_maximum = 0; is_maximum <= 1; is_maximum++, flips = term_not(terms, flips)) {
            Term *extremum = term_ite(terms, less, less->operands[is_maximum], less->operands[!is_maximum]);
            Term *a = term_xor(terms, less->operands[0], flips);
            Term *b = term_xor(terms, less->operands[1], flips);
            note_minimum(&extrema, term_xor(terms, extremum, flips), a, b);
        }
    }
    return term_all(terms, &extrema.equations);
}
