#include "sem/path.h"

#include "term/walk.h"

static TermList conjuncts_of(Terms *terms, Term *truth) {
    TermList conjuncts = {0};
    term_push_conjuncts(terms, &conjuncts, truth);
    return conjuncts;
}

static bool follows(Terms *terms, const TermList *known, Term *truth) {
    TermList wanted = conjuncts_of(terms, truth);
    VECTOR_EACH (conjunct, &wanted)
        if (!term_list_contains(known, *conjunct))
            return false;
    return true;
}

Term *path_given(Terms *terms, Term *reached, Term *condition) {
    if (term_is_constant(reached) || term_is_constant(condition))
        return condition;
    TermList known = conjuncts_of(terms, reached);
    TermList conjuncts = conjuncts_of(terms, condition);
    TermList open = {0};
    VECTOR_EACH (conjunct, &conjuncts) {
        if (follows(terms, &known, term_not(terms, *conjunct)))
            return term_truth(terms, false);
        if (!term_list_contains(&known, *conjunct))
            VECTOR_PUSH(terms->arena, &open, *conjunct);
    }
    return term_all(terms, &open);
}

static Term *conjuncts_among(Terms *terms, const TermList *conjuncts, const TermList *others, bool are_among) {
    TermList chosen = {0};
    VECTOR_EACH (conjunct, conjuncts)
        if (term_list_contains(others, *conjunct) == are_among)
            VECTOR_PUSH(terms->arena, &chosen, *conjunct);
    return term_all(terms, &chosen);
}

// What the paths share is set aside first, so that the two arms of a branch join to the condition before it.
Term *path_join(Terms *terms, Term *first, Term *second, Term **is_first) {
    TermList of_first = conjuncts_of(terms, first);
    TermList of_second = conjuncts_of(terms, second);
    *is_first = conjuncts_among(terms, &of_first, &of_second, false);
    Term *is_second = conjuncts_among(terms, &of_second, &of_first, false);
    Term *either =
        is_second == term_not(terms, *is_first) ? term_truth(terms, true) : term_or(terms, *is_first, is_second);
    return term_and(terms, conjuncts_among(terms, &of_first, &of_second, true), either);
}
