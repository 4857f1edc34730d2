#include "prove/premises.h"

#include "sem/epoch.h"
#include "sem/path.h"
#include "term/walk.h"

enum {
    MOST_ATOMS = 12,
};

typedef struct {
    Term *truth;
    Term *reached;
    Term *epoch;
} Fact;

typedef VECTOR(Fact) FactList;

struct Premises {
    Terms *terms;
    const Host *ir;
    const FailureList *undefined;
    size_t last;

    size_t indexed; // So many failures.
    Map by_atom;    // To a FactList.
    Map latest;     // From a truth to its last Fact.
    Map atoms;
    Map at; // From an epoch to what premises_at gave.
};

Premises *premises_create(Terms *terms, const Host *ir, const FailureList *undefined, size_t last) {
    Premises premises = {terms, ir, undefined, last, .indexed = 0};
    return arena_copy(terms->arena, &premises, sizeof premises);
}

bool premises_is_atom(const Term *term) {
    return term_is_leaf(term) || term->op == TERM_READ;
}

// Both are sorted, newest first.
static const TermList *newest_of_both(Arena *arena, const TermList *a, const TermList *b) {
    if (a == b || !b->count || !a->count)
        return a->count ? a : b;
    TermList *both = ARENA_NEW(arena, TermList);
    for (size_t i = 0, j = 0; (i < a->count || j < b->count) && both->count < MOST_ATOMS;) {
        bool takes_a = j == b->count || (i < a->count && a->items[i]->id >= b->items[j]->id);
        Term *next = takes_a ? a->items[i++] : b->items[j++];
        if (!both->count || VECTOR_LAST(both) != next)
            VECTOR_PUSH(arena, both, next);
    }
    return both;
}

const TermList *premises_atoms(Premises *premises, Term *term) {
    static const TermList NONE;
    Arena *arena = premises->terms->arena;
    VECTOR_EACH (each, (TermList[]){term_collect_until(premises->terms, term, &premises->atoms, premises_is_atom)}) {
        if (map_get(&premises->atoms, *each))
            continue;
        const TermList *atoms = &NONE;
        if (premises_is_atom(*each))
            atoms = arena_copy(arena, &(TermList){arena_copy(arena, each, sizeof(Term *)), 1, 1}, sizeof(TermList));
        for (unsigned i = 0; !premises_is_atom(*each) && i < (*each)->count; i++)
            atoms = newest_of_both(arena, atoms, map_get(&premises->atoms, (*each)->operands[i]));
        map_put(arena, &premises->atoms, *each, (void *)atoms);
    }
    return map_get(&premises->atoms, term);
}

static void add_facts(Premises *premises, Term *truth, Term *reached, Term *epoch) {
    Arena *arena = premises->terms->arena;
    VECTOR_EACH (literal, path_literals(premises->terms, truth)) {
        Fact *latest = MAP_ENSURE(arena, &premises->latest, *literal, Fact);
        if (term_has_choices(*literal) || term_has_choices(reached) ||
            (latest->reached == reached && latest->epoch == epoch))
            continue;
        *latest = (Fact){*literal, reached, epoch};
        // A path that cannot be taken is a fact about its last branch.
        VECTOR_EACH (atom, premises_atoms(premises, term_is_zero(*literal) ? reached : *literal))
            VECTOR_PUSH(arena, MAP_ENSURE(arena, &premises->by_atom, *atom, FactList), *latest);
    }
}

void premises_assume(Premises *premises, Term *truth) {
    add_facts(premises, truth, term_truth(premises->terms, true), NULL);
}

// Whether a failure of the epoch `own` comes before the next event.
static Term *counts(Terms *terms, Term *own, Term *reached, Term *epoch) {
    return !own || epoch_has_begun(terms, own, epoch) ? term_truth(terms, true)
                                                      : epoch_same(terms, reached, own, epoch);
}

Term *premises_at(Premises *premises, Term *epoch) {
    Terms *terms = premises->terms;
    const void *key = epoch ? (void *)epoch : premises;
    Term *all = map_get(&premises->at, key);
    if (all)
        return all;
    TermList truths = {0};
    VECTOR_EACH (failure, premises->undefined) {
        Term *own = host_step_of(premises->ir, failure)->epoch;
        if (failure->step > premises->last)
            continue;
        Term *is_excuse = term_and(terms, counts(terms, own, term_truth(terms, true), epoch), failure->condition);
        VECTOR_PUSH(terms->arena, &truths, term_not(terms, is_excuse));
    }
    all = term_all(terms, &truths);
    map_put(terms->arena, &premises->at, key, all);
    return all;
}

static void index_failures(Premises *premises) {
    Terms *terms = premises->terms;
    for (; premises->indexed < premises->undefined->count; premises->indexed++) {
        const Failure *failure = &premises->undefined->items[premises->indexed];
        const Step *step = host_step_of(premises->ir, failure);
        // Not every failure has the path of its step.
        bool is_on_path = step->reached && term_is_ones(path_given(terms, failure->condition, step->reached));
        Term *reached = is_on_path ? step->reached : term_truth(terms, true);
        if (failure->step <= premises->last)
            add_facts(premises, term_not(terms, path_given(terms, reached, failure->condition)), reached, step->epoch);
    }
}

void premises_about(Premises *premises, Term *epoch, Term *reached, const Term *atom, PremisesAbout *found) {
    Terms *terms = premises->terms;
    index_failures(premises);
    VECTOR_EACH (fact, (const FactList *)map_get(&premises->by_atom, atom)) {
        Term *applies = counts(terms, fact->epoch, reached, epoch);
        applies = term_is_zero(applies) ? applies : term_and(terms, applies, path_given(terms, reached, fact->reached));
        if (!term_is_zero(applies))
            VECTOR_PUSH(terms->arena, term_is_ones(applies) ? &found->certain : &found->conditional,
                        term_implies(terms, applies, fact->truth));
    }
}

bool premises_share_an_atom(Premises *premises, Term *a, Term *b) {
    const TermList *atoms = premises_atoms(premises, a);
    VECTOR_EACH (atom, premises_atoms(premises, b))
        if (term_list_contains(atoms, *atom))
            return true;
    return false;
}
