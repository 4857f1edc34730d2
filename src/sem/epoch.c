#include "sem/epoch.h"

#include "sem/path.h"
#include "sem/path_equality.h"
#include "term/walk.h"

#include <assert.h>

enum {
    EPOCH_WIDTH = 16,
    DEEPEST_HISTORY = 6,
};

Term *epoch_create(Terms *terms, const char *name) {
    return term_variable(terms, VARIABLE_INPUT, EPOCH_WIDTH, name);
}

const TermList *epoch_cases(Terms *terms, Term *epoch) {
    TermList *cases = MAP_ENSURE(terms->arena, &terms->epochs, epoch, TermList);
    if (cases->count)
        return cases;
    if (epoch->op != TERM_ITE) {
        assert(epoch->op == TERM_VARIABLE);
        VECTOR_PUSH(terms->arena, cases, epoch);
        return cases;
    }
    const TermList *a = epoch_cases(terms, epoch->operands[1]);
    const TermList *b = epoch_cases(terms, epoch->operands[2]);
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        bool takes_a = j == b->count || (i < a->count && a->items[i]->id <= b->items[j]->id);
        Term *next = takes_a ? a->items[i++] : b->items[j++];
        if (!cases->count || VECTOR_LAST(cases) != next)
            VECTOR_PUSH(terms->arena, cases, next);
    }
    return cases;
}

bool epoch_may_be_same(Terms *terms, Term *a, Term *b) {
    if (a == b)
        return true;
    const TermList *first = epoch_cases(terms, a);
    const TermList *second = epoch_cases(terms, b);
    for (size_t i = 0, j = 0; i < first->count && j < second->count;) {
        if (first->items[i] == second->items[j])
            return true;
        ++*(first->items[i]->id < second->items[j]->id ? &i : &j);
    }
    return false;
}

Term *epoch_same(Terms *terms, Term *reached, Term *a, Term *b) {
    if (a == b || !epoch_may_be_same(terms, a, b))
        return term_truth(terms, a == b);
    a = path_narrow(terms, reached, a, 0, 0);
    b = path_narrow(terms, reached, b, 0, 0);
    if (path_are_equal(terms, reached, a, b))
        return term_truth(terms, true);
    return epoch_may_be_same(terms, a, b) ? term_equal(terms, a, b) : term_truth(terms, false);
}

static Term *is_among(Terms *terms, Map *known, Term *epoch, Term *others) {
    bool may_be = epoch_may_be_same(terms, epoch, others);
    if (epoch->op != TERM_ITE || epoch == others || !may_be)
        return term_truth(terms, may_be);
    if (!map_get(known, epoch))
        map_put(terms->arena, known, epoch,
                term_ite(terms, epoch->operands[0], is_among(terms, known, epoch->operands[1], others),
                         is_among(terms, known, epoch->operands[2], others)));
    return map_get(known, epoch);
}

Term *epoch_is_among(Terms *terms, Term *epoch, Term *others) {
    return is_among(terms, &(Map){0}, epoch, others);
}

static bool has_begun(Terms *terms, Term *earlier, Term *now, unsigned depth) {
    if (earlier == now || VECTOR_LAST(epoch_cases(terms, earlier))->id <= epoch_cases(terms, now)->items[0]->id)
        return true;
    return now->op == TERM_ITE && depth < DEEPEST_HISTORY && has_begun(terms, earlier, now->operands[1], depth + 1) &&
           has_begun(terms, earlier, now->operands[2], depth + 1);
}

bool epoch_has_begun(Terms *terms, Term *earlier, Term *now) {
    return has_begun(terms, earlier, now, 0);
}
