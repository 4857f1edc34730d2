#include "function/forks.h"

#include "term/walk.h"

enum {
    MOST_FORKS = 4,
};

static AddressCase case_of(Terms *terms, AddressCase whole, Term *fork, bool holds) {
    AddressCase one = {term_replace(terms, whole.address, fork, term_truth(terms, holds)), .forks = whole.forks + 1};
    if (whole.base)
        one.base = term_replace(terms, whole.base, fork, term_truth(terms, holds));
    if (whole.reached)
        one.reached = term_and(terms, whole.reached, holds ? fork : term_not(terms, fork));
    return one;
}

Term *forks_answer(const Memory *memory, AddressCase whole, CaseAnswer *answer, void *context) {
    Terms *terms = memory->terms;
    Term *subject = whole.base ? regions_distance(terms, memory->regions, whole.address, whole.base) : whole.address;
    Term *fork = regions_find(terms, memory->regions, subject).fork;
    if (!fork || whole.forks == MOST_FORKS)
        return answer(context, whole);
    Term *answers[2];
    bool has_changed = false;
    for (int holds = 0; holds <= 1; holds++) {
        AddressCase one = case_of(terms, whole, fork, holds);
        answers[holds] = forks_answer(memory, one, answer, context);
        has_changed |= answers[holds] != one.address;
    }
    return has_changed ? term_ite(terms, fork, answers[1], answers[0]) : whole.address;
}
