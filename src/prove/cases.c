#include "prove/cases.h"

#include "term/walk.h"

enum {
    LOWEST_SMALL = -128,
    HIGHEST_SMALL = 256,
};

// What the premise says of the constants alone.
static Term *guard_of(Terms *terms, const TermList *constants, Term *premise) {
    TermList conjuncts = {0};
    TermList guards = {0};
    term_push_conjuncts(terms, &conjuncts, premise);
    VECTOR_EACH (conjunct, &conjuncts) {
        TermList leaves = term_leaves(terms, *conjunct);
        bool is_guard = true;
        VECTOR_EACH (leaf, &leaves)
            is_guard &= term_list_contains(constants, *leaf);
        if (is_guard)
            VECTOR_PUSH(terms->arena, &guards, *conjunct);
    }
    return term_all(terms, &guards);
}

static TermList likely_values(Terms *terms, unsigned width) {
    TermList values = {0};
    for (int64_t number = LOWEST_SMALL; number <= HIGHEST_SMALL; number++)
        VECTOR_PUSH(terms->arena, &values, term_number(terms, width, number));
    for (unsigned bit = 0; bit < MIN(width, 2U * WORD_BITS); bit++) {
        for (int64_t step = -1; step <= 1; step++) {
            Term *value = term_add_number(terms, term_power_of_two(terms, width, bit), step);
            VECTOR_PUSH(terms->arena, &values, value);
            VECTOR_PUSH(terms->arena, &values, term_negate(terms, value));
        }
    }
    return values;
}

// The likely values are only a guess. That the guard allows no other is proved.
static Cases cases_of(Search *search, Term *guard, Term *constant) {
    Terms *terms = search->terms;
    TermList likely = likely_values(terms, constant->width);
    Cases cases = {.constant = constant};
    TermList is_other = {0};
    VECTOR_PUSH(terms->arena, &is_other, guard);
    VECTOR_EACH (value, &likely) {
        if (term_list_contains(&cases.values, *value) || term_is_zero(term_replace(terms, guard, constant, *value)))
            continue;
        VECTOR_PUSH(terms->arena, &cases.values, *value);
        VECTOR_PUSH(terms->arena, &is_other, term_not(terms, term_equal(terms, constant, *value)));
    }
    return search_model(search, term_all(terms, &is_other)).kind == ANSWER_UNSATISFIABLE ? cases : (Cases){0};
}

Cases cases_find(Search *search, const TermList *constants, Term *premise, Term *term) {
    Term *guard = guard_of(search->terms, constants, premise);
    TermList mentioned = term_leaves(search->terms, term);
    Cases best = {0};
    VECTOR_EACH (constant, constants) {
        Cases cases = term_list_contains(&mentioned, *constant) ? cases_of(search, guard, *constant) : (Cases){0};
        if (cases.constant && (!best.constant || cases.values.count < best.values.count))
            best = cases;
    }
    return best;
}

Model cases_lift(Terms *terms, Term *formula, Term *fixed, Term *constant, Term *value, const Model *model) {
    TermList leaves = term_leaves(terms, formula);
    TermList roots = {0};
    VECTOR_PUSH(terms->arena, &roots, fixed);
    VECTOR_EACH (leaf, &leaves)
        VECTOR_PUSH(terms->arena, &roots, term_replace(terms, *leaf, constant, value));
    Evaluator *evaluator = evaluator_create(terms, roots.items, roots.count);
    evaluator_load(evaluator, model);
    evaluator_run(evaluator);
    Model lifted = {0};
    for (size_t i = 0; i < leaves.count; i++)
        map_put(terms->arena, &lifted, leaves.items[i],
                term_constant(terms, evaluator_value(evaluator, roots.items[i + 1])));
    return lifted;
}
