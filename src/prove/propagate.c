#include "prove/propagate.h"

#include "term/walk.h"

enum {
    MOST_ROUNDS = 4,
};

// A conjunct, as `subject == value`.
typedef struct {
    Term *subject;
    Term *value;
} Fact;

static bool is_offset_from_older(const Term *value, const Term *variable) {
    const Term *base = term_base(value);
    return variable->op == TERM_VARIABLE && base && base->id < variable->id;
}

// That the high bits of a variable are a constant is said of the whole variable, so that operations on it narrow.
static Fact fact_of_high_bits(Terms *terms, const Term *conjunct) {
    const Term *slice = conjunct->operands[1];
    Term *whole = slice->op == TERM_EXTRACT ? slice->operands[0] : NULL;
    if (!whole || whole->op != TERM_VARIABLE || !term_is_constant(conjunct->operands[0]) ||
        slice->parameter + slice->width != whole->width)
        return (Fact){0};
    return (Fact){whole, term_insert(terms, whole, slice->parameter, conjunct->operands[0])};
}

static Fact fact_of(Terms *terms, Term *conjunct) {
    Fact high = conjunct->op == TERM_EQ ? fact_of_high_bits(terms, conjunct) : (Fact){0};
    if (high.subject)
        return high;
    if (conjunct->op == TERM_NOT)
        return (Fact){conjunct->operands[0], term_truth(terms, false)};
    for (unsigned i = 0; conjunct->op == TERM_EQ && i < 2; i++) {
        Fact fact = {conjunct->operands[!i], conjunct->operands[i]};
        if (term_is_constant(fact.value) || is_offset_from_older(fact.value, fact.subject))
            return fact;
    }
    return (Fact){conjunct, term_truth(terms, true)};
}

// Whether the term equates two variables at a distance that their alignments rule out. `alignments` maps a variable to
// low bits of it that are zero.
static bool is_misaligned(const Map *alignments, const Term *term) {
    if (term->op != TERM_EQ || !alignments->count)
        return false;
    unsigned zeros = WORD_BITS;
    uint64_t offsets[2];
    for (unsigned i = 0; i < 2; i++) {
        const Term *address = term->operands[i];
        const Term *low = term_base(address) ? map_get(alignments, term_base(address)) : NULL;
        if (!low)
            return false;
        zeros = MIN(zeros, low->width);
        offsets[i] = address->op == TERM_ADD ? address->operands[0]->words[0] : 0;
    }
    return (offsets[0] ^ offsets[1]) & bits_low_mask(zeros);
}

// A fact is used only strictly inside the subjects of others, and never on their values. Every fact is stated again,
// so by induction from the oldest subject, the new facts hold just when the old ones do.
static Term *propagate_once(Terms *terms, Term *formula) {
    TermList conjuncts = {0};
    term_push_conjuncts(terms, &conjuncts, formula);
    if (conjuncts.count < 2)
        return formula;
    Arena *scratch = arena_create();
    Map values = {0};
    Map alignments = {0};
    VECTOR_EACH (conjunct, &conjuncts) {
        Fact fact = fact_of(terms, *conjunct);
        map_put(scratch, &values, fact.subject, fact.value);
        if (fact.subject->op == TERM_EXTRACT && fact.subject->parameter == 0 && term_is_zero(fact.value))
            map_put(scratch, &alignments, fact.subject->operands[0], fact.subject);
    }
    TermList order = term_collect(terms, conjuncts.items, conjuncts.count);
    Map images = {0};
    Map rebuilt = {0};
    VECTOR_EACH (each, &order) {
        Term *term = is_misaligned(&alignments, *each) ? term_truth(terms, false) : term_rebuild(terms, *each, &images);
        Term *value = map_get(&values, *each);
        if (term != *each)
            map_put(scratch, &rebuilt, *each, term);
        if (value || term != *each)
            map_put(scratch, &images, *each, value ? value : term);
    }
    VECTOR_EACH (conjunct, &conjuncts) {
        Fact fact = fact_of(terms, *conjunct);
        Term *subject = map_get(&rebuilt, fact.subject);
        if (subject)
            *conjunct = term_equal(terms, subject, fact.value);
    }
    arena_destroy(scratch);
    return term_all(terms, &conjuncts);
}

Term *propagate_facts(Terms *terms, Term *formula) {
    Term *before = NULL;
    for (unsigned round = 0; round < MOST_ROUNDS && formula != before; round++) {
        before = formula;
        formula = propagate_once(terms, formula);
    }
    return formula;
}
