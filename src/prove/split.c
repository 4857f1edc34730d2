#include "prove/split.h"

#include "base/clock.h"
#include "prove/generalise.h"
#include "term/integer.h"
#include "term/walk.h"

enum {
    CASE_WIDTH = 8, // A constant is taken case by case only if it fits in this many bits.
};

// Once one lane has needed cases, the next will probably need them too.
static const double PATIENCE_AFTER_CASES = 0.02;

// A constant whose values are among the 2^CASE_WIDTH from `first` on.
typedef struct {
    Term *constant;
    int64_t first;
} Cases;

static TermList *leaves_of(Terms *terms, Term *term) {
    TermList all = term_collect(terms, &term, 1);
    TermList *leaves = ARENA_NEW(terms->arena, TermList);
    VECTOR_EACH (each, &all)
        if (term_is_leaf(*each))
            VECTOR_PUSH(terms->arena, leaves, *each);
    return leaves;
}

static const TermList *leaves_of_premise(Splitter *splitter, Term *premise) {
    Terms *terms = splitter->search->terms;
    TermList *leaves = map_get(&splitter->leaves_of_premises, premise);
    if (!leaves) {
        leaves = leaves_of(terms, premise);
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
    if (rest.count)
        mark(terms->arena, &marked, leaves_of(terms, term));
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

static bool mentions(Terms *terms, Term *term, const Term *variable) {
    VECTOR_EACH (leaf, leaves_of(terms, term))
        if (*leaf == variable)
            return true;
    return false;
}

// What the premise says of the constants alone.
static Term *guard_of(Splitter *splitter, Term *premise) {
    Terms *terms = splitter->search->terms;
    TermList conjuncts = {0};
    TermList guards = {0};
    Map constants = {0};
    term_push_conjuncts(terms, &conjuncts, premise);
    mark(terms->arena, &constants, &splitter->constants);
    VECTOR_EACH (conjunct, &conjuncts) {
        bool is_guard = true;
        VECTOR_EACH (leaf, leaves_of_premise(splitter, *conjunct))
            is_guard &= map_get(&constants, *leaf) != NULL;
        if (is_guard)
            VECTOR_PUSH(terms->arena, &guards, *conjunct);
    }
    return term_all(terms, &guards);
}

// A constant of the term that the guard keeps small, signed or unsigned. Otherwise the result has no constant.
static Cases find_cases(Splitter *splitter, Term *guard, Term *term) {
    Terms *terms = splitter->search->terms;
    VECTOR_EACH (constant, &splitter->constants) {
        for (int is_signed = 0; is_signed <= 1 && mentions(terms, term, *constant); is_signed++) {
            Term *is_large =
                term_not(terms, integer_fits(terms, (Integer){*constant, is_signed}, CASE_WIDTH, is_signed));
            if (search_model(splitter->search, term_and(terms, guard, is_large)).kind == ANSWER_UNSATISFIABLE)
                return (Cases){*constant, is_signed ? -(INT64_C(1) << (CASE_WIDTH - 1)) : 0};
        }
    }
    return (Cases){0};
}

// From a model of `fixed`, which is the formula with the constant replaced by the value, to one of the formula.
static Model lift_model(Terms *terms, Term *formula, Term *fixed, Term *constant, Term *value, const Model *model) {
    const TermList *leaves = leaves_of(terms, formula);
    TermList roots = {0};
    VECTOR_PUSH(terms->arena, &roots, fixed);
    VECTOR_EACH (leaf, leaves)
        VECTOR_PUSH(terms->arena, &roots, term_replace(terms, *leaf, constant, value));
    Evaluator *evaluator = evaluator_create(terms, roots.items, roots.count);
    evaluator_load(evaluator, model);
    evaluator_run(evaluator);
    Model lifted = {0};
    for (size_t i = 0; i < leaves->count; i++)
        map_put(terms->arena, &lifted, leaves->items[i],
                term_constant(terms, evaluator_value(evaluator, roots.items[i + 1])));
    return lifted;
}

// With a constant fixed, shifts, lanes and offsets become known, and the simplifier does the rest.
static Answer refute_by_cases(Splitter *splitter, Term *premise, Term *holds, Cases cases) {
    Terms *terms = splitter->search->terms;
    for (int64_t i = 0; i < INT64_C(1) << MIN(cases.constant->width, (unsigned)CASE_WIDTH); i++) {
        Term *value = term_number(terms, cases.constant->width, cases.first + i);
        Term *own_premise = term_replace(terms, premise, cases.constant, value);
        if (term_is_zero(own_premise))
            continue;
        Term *own_holds = term_replace(terms, holds, cases.constant, value);
        Answer answer = split_refute(splitter, own_premise, own_holds);
        if (answer.kind == ANSWER_SATISFIABLE)
            answer.model = lift_model(terms, term_and(terms, premise, term_not(terms, holds)),
                                      term_and(terms, own_premise, term_not(terms, own_holds)), cases.constant, value,
                                      &answer.model);
        if (answer.kind != ANSWER_UNSATISFIABLE)
            return answer;
    }
    return (Answer){.kind = ANSWER_UNSATISFIABLE};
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

    bool has_constants = false;
    VECTOR_EACH (constant, &splitter->constants)
        has_constants |= mentions(terms, holds, *constant);
    if (has_constants) {
        Answer answer = search_both(splitter, general, exact, clock_seconds() + splitter->patience);
        if (answer.kind != ANSWER_UNKNOWN)
            return answer;
        Cases cases = find_cases(splitter, guard_of(splitter, premise), holds);
        if (cases.constant) {
            splitter->patience = MIN(splitter->patience, PATIENCE_AFTER_CASES);
            return refute_by_cases(splitter, premise, holds, cases);
        }
    }
    return search_both(splitter, general, exact, splitter->search->deadline);
}
