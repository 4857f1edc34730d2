#include "prove/split.h"

#include "base/clock.h"
#include "prove/cases.h"
#include "prove/generalise.h"
#include "term/walk.h"

// Once one lane has needed cases, the next will probably need them too.
static const double PATIENCE_AFTER_CASES = 0.02;

static const TermList *leaves_of_premise(Splitter *splitter, Term *premise) {
    Terms *terms = splitter->search->terms;
    TermList *leaves = map_get(&splitter->leaves_of_premises, premise);
    if (!leaves) {
        leaves = ARENA_NEW(terms->arena, TermList);
        *leaves = term_leaves(terms, premise);
        map_put(terms->arena, &splitter->leaves_of_premises, premise, leaves);
    }
    return leaves;
}

static void mark(Arena *arena, Map *marked, const TermList *leaves) {
    VECTOR_EACH (leaf, leaves)
        map_put(arena, marked, *leaf, *leaf);
}

// A premise about loaded bytes is not drawn in by their pointer alone, or every lane would bring in all the others.
static bool is_relevant(const Map *marked, const TermList *leaves) {
    bool has_applications = false;
    bool shares_variable = false;
    VECTOR_EACH (leaf, leaves) {
        bool is_marked = map_get(marked, *leaf) != NULL;
        if (is_marked && (*leaf)->op == TERM_APPLY)
            return true;
        has_applications |= (*leaf)->op == TERM_APPLY;
        shares_variable |= is_marked;
    }
    return shares_variable && !has_applications;
}

// The conjuncts of the premise that are connected to the term through shared leaves.
static Term *relevant_part(Splitter *splitter, Term *premise, Term *term) {
    Terms *terms = splitter->search->terms;
    TermList rest = {0};
    TermList relevant = {0};
    Map marked = {0};
    term_push_conjuncts(terms, &rest, premise);
    TermList own = rest.count ? term_leaves(terms, term) : (TermList){0};
    mark(terms->arena, &marked, &own);
    for (size_t before = 0; before != rest.count;) {
        before = rest.count;
        rest.count = 0;
        for (size_t i = 0; i < before; i++) {
            const TermList *leaves = leaves_of_premise(splitter, rest.items[i]);
            if (is_relevant(&marked, leaves)) {
                mark(terms->arena, &marked, leaves);
                VECTOR_PUSH(terms->arena, &relevant, rest.items[i]);
            } else {
                rest.items[rest.count++] = rest.items[i];
            }
        }
    }
    return term_all(terms, &relevant);
}

// The general formula's counterexample may not be one of the exact formula, which is then searched itself.
static Answer search_both(Splitter *splitter, Term *general, Term *exact, double deadline) {
    Search *search = splitter->search;
    double outer = search->deadline;
    search->deadline = MIN(deadline, outer);
    Answer answer = search_model(search, general);
    if (answer.kind == ANSWER_UNSATISFIABLE)
        map_put(search->terms->arena, &splitter->refuted, general, general);
    else
        answer = search_model(search, exact);
    search->deadline = outer;
    return answer;
}

static Answer refute_by_cases(Splitter *splitter, Term *premise, Term *holds, Cases cases) {
    Terms *terms = splitter->search->terms;
    for (size_t i = 0; i < cases.values.count; i++) {
        Term *value = cases.values.items[i];
        Term *own_premise = term_replace(terms, premise, cases.constant, value);
        if (term_is_zero(own_premise))
            continue;
        Term *own_holds = term_replace(terms, holds, cases.constant, value);
        Answer answer = split_refute(splitter, own_premise, own_holds);
        if (answer.kind == ANSWER_SATISFIABLE)
            answer.model = cases_lift(terms, term_and(terms, premise, term_not(terms, holds)),
                                      term_and(terms, own_premise, term_not(terms, own_holds)), cases.constant, value,
                                      &answer.model);
        if (answer.kind != ANSWER_UNSATISFIABLE)
            return answer;
    }
    return (Answer){.kind = ANSWER_UNSATISFIABLE};
}

static bool has_constants(const Splitter *splitter, Term *term) {
    TermList leaves = splitter->constants.count ? term_leaves(splitter->search->terms, term) : (TermList){0};
    VECTOR_EACH (constant, &splitter->constants)
        if (term_list_contains(&leaves, *constant))
            return true;
    return false;
}

Answer split_refute(Splitter *splitter, Term *premise, Term *holds) {
    Terms *terms = splitter->search->terms;
    Term *fails = term_not(terms, holds);
    Term *exact = term_and(terms, premise, fails);
    if (terms->plain || term_is_constant(exact))
        return search_model(splitter->search, exact);
    Term *general = term_and(terms, relevant_part(splitter, premise, holds), fails);
    general = generalise_formula(terms, &splitter->canonical_variables, general);
    if (map_get(&splitter->refuted, general))
        return (Answer){.kind = ANSWER_UNSATISFIABLE};

    if (has_constants(splitter, holds)) {
        Answer answer = search_both(splitter, general, exact, clock_seconds() + splitter->patience);
        if (answer.kind != ANSWER_UNKNOWN)
            return answer;
        Cases cases = cases_find(splitter->search, &splitter->constants, premise, holds);
        if (cases.constant) {
            splitter->patience = MIN(splitter->patience, PATIENCE_AFTER_CASES);
            return refute_by_cases(splitter, premise, holds, cases);
        }
    }
    return search_both(splitter, general, exact, splitter->search->deadline);
}

bool split_is_evident_by_cases(Splitter *splitter, Term *premise, Term *holds) {
    Terms *terms = splitter->search->terms;
    if (terms->plain || !has_constants(splitter, holds))
        return false;
    Cases cases = cases_find(splitter->search, &splitter->constants, premise, holds);
    Term *claimed = term_implies(terms, premise, holds);
    VECTOR_EACH (value, &cases.values)
        if (clock_seconds() > splitter->search->deadline ||
            !term_is_ones(term_replace(terms, claimed, cases.constant, *value)))
            return false;
    return cases.constant != NULL;
}
