#include "prove/claim.h"

#include "prove/adoption.h"
#include "prove/choices.h"
#include "sem/path.h"
#include "term/names.h"
#include "term/walk.h"

#include <limits.h>

Term *claim_defined_before(const Claim *claim, size_t step) {
    Terms *terms = claim->terms;
    TermList conditions = {0};
    VECTOR_PUSH(terms->arena, &conditions, claim->assumed);
    VECTOR_EACH (failure, &claim->undefined)
        if (failure->step < step || step == NO_STEP)
            VECTOR_PUSH(terms->arena, &conditions, term_not(terms, failure->condition));
    return term_all(terms, &conditions);
}

void claim_begin(Claim *claim, const Host *ir, const FailureList *undefined, const Host *machine) {
    Terms *terms = claim->terms;
    claim->ir = ir;
    claim->machine = machine;
    claim->undefined = *undefined;
    // What the IR seems to do after it has left the model, such as to be undefined, excuses nothing.
    for (size_t i = 0; ir && i < ir->unmodelled.count; i++) {
        const Failure *failure = &ir->unmodelled.items[i];
        claim_add(claim, (Obligation){claim_defined_before(claim, failure->step), term_not(terms, failure->condition),
                                      failure->message, NO_STEP, .doubt = "what happens then is not modelled"});
    }
    if (claim->lemmas)
        return;
    claim->defined = claim_defined_before(claim, NO_STEP);
    VECTOR_EACH (failure, undefined)
        map_put(terms->arena, &claim->settled, term_not(terms, failure->condition), failure->condition);
}

const char *claim_unsupported(const Claim *claim) {
    if (claim->ir && claim->ir->memory.unsupported)
        return claim->ir->memory.unsupported;
    return claim->machine && claim->machine->memory.unsupported ? claim->machine->memory.unsupported : claim->obstacle;
}

static bool is_settled_by_lemma(Claim *claim, const Obligation *obligation) {
    Terms *terms = claim->terms;
    const Comparison *comparison = obligation->comparison;
    unsigned width = comparison ? comparison->expected->width / comparison->poison->width : 0;
    Term *expected = comparison ? term_lane(terms, comparison->expected, width, obligation->lane) : NULL;
    Term *actual = comparison ? term_lane(terms, comparison->actual, width, obligation->lane) : NULL;
    Term *before = lemmas_move(claim->lemmas, obligation->place.epoch);
    AnswerKind kind = lemmas_decide(claim->lemmas, obligation->place.reached, obligation->holds, expected, actual);
    lemmas_move(claim->lemmas, before);
    return kind == ANSWER_UNSATISFIABLE;
}

// What is left for the prover has no names, and the IR's NaNs may be chosen.
static Term *opened(const Claim *claim, struct NanChoices *nans, const Obligation *obligation, Term *term) {
    term = names_expand(claim->terms, term);
    return nans && obligation->comparison ? adoption_reopen(nans, term, obligation->place.loop) : term;
}

void claim_close(Claim *claim, Premises *premises, Term *entry, struct NanChoices *nans) {
    Terms *terms = claim->terms;
    claim->defined = claim->obligations.count ? term_and(terms, claim->assumed, premises_at(premises, entry))
                                              : term_truth(terms, true);
    claim->defined = names_expand(terms, claim->defined);
    // Values are compared where an epoch ends, after its volatile stores. So all that is undefined excuses them.
    Premises *of_values = premises_create(terms, claim->ir, &claim->undefined, false);
    for (size_t i = 0; i < claim->obligations.count && !claim->obstacle; i++) {
        Obligation *obligation = &claim->obligations.items[i];
        Premises *own = obligation->comparison ? of_values : premises;
        if (obligation->place.epoch)
            obligation->premise = term_and(terms, term_and(terms, claim->assumed, obligation->place.reached),
                                           premises_at(own, obligation->place.epoch));
        obligation->premise = opened(claim, nans, obligation, obligation->premise);
        obligation->holds = opened(claim, nans, obligation, obligation->holds);
        claim->obstacle = terms_are_spent(terms) ? OUT_OF_TIME : NULL;
        if (!obligation->comparison)
            continue;
        Comparison comparison = *obligation->comparison;
        comparison.expected = opened(claim, nans, obligation, comparison.expected);
        comparison.actual = names_expand(terms, comparison.actual);
        obligation->comparison = arena_copy(terms->arena, &comparison, sizeof comparison);
    }
    claim->observables.count = 0;
    claim->lemmas = NULL;
}

// The last step may be that of a routine which only another path has called.
static ClaimPlace place_of_step(const Claim *claim, const Step *step, Term *holds) {
    Terms *terms = claim->terms;
    if (term_is_ones(path_given(terms, term_not(terms, holds), step->reached)))
        return (ClaimPlace){step->epoch, step->reached, UINT_MAX};
    return (ClaimPlace){claim->machine->trace.items[0].epoch, term_truth(terms, true), UINT_MAX};
}

void claim_add(Claim *claim, Obligation obligation) {
    if (claim->lemmas && obligation.premise == claim->defined && !term_is_ones(obligation.holds)) {
        const Step *step = obligation.step == NO_STEP ? NULL : &claim->machine->trace.items[obligation.step];
        obligation.place = step ? place_of_step(claim, step, obligation.holds) : claim->place;
        if (is_settled_by_lemma(claim, &obligation))
            return;
        if (claim->falter)
            claim->falter(claim->context);
        claim->falter = NULL;
    }
    bool is_usual = obligation.premise == claim->defined && !claim->terms->plain;
    if (term_is_ones(obligation.holds) || (is_usual && map_get(&claim->settled, obligation.holds)))
        return;
    VECTOR_PUSH(claim->terms->arena, &claim->obligations, obligation);
}

void claim_require(Claim *claim, Term *premise, Term *holds, size_t step, const char *message) {
    claim_add(claim, (Obligation){.premise = premise, .holds = holds, .message = message, .step = step});
}

void claim_forbid(Claim *claim, Term *premise, const FailureList *failures, const char *prefix) {
    VECTOR_EACH (failure, failures)
        claim_require(claim, premise, term_not(claim->terms, failure->condition), failure->step,
                      arena_format(claim->terms->arena, "%s%s", prefix, failure->message));
}

// Each use of `undef` chooses anew, so this one may choose what the machine has.
static Comparison with_undefs_chosen(Terms *terms, Comparison comparison) {
    unsigned lanes = comparison.poison->width;
    const Obligation **all = ARENA_ARRAY(terms->arena, const Obligation *, lanes);
    for (unsigned i = 0; i < lanes; i++)
        all[i] = arena_copy(terms->arena, &(Obligation){.comparison = &comparison, .lane = i}, sizeof(Obligation));
    Map guesses = choices_guess(terms, all, lanes);
    Term *both = term_concat(terms, comparison.expected, comparison.poison);
    VECTOR_EACH (undef, (TermList[]){term_variables(terms, both, VARIABLE_UNDEF)})
        if (!map_get(&guesses, *undef))
            map_put(terms->arena, &guesses, *undef, term_number(terms, (*undef)->width, 0));
    comparison.expected = term_substitute(terms, comparison.expected, &guesses);
    comparison.poison = term_substitute(terms, comparison.poison, &guesses);
    return comparison;
}

Comparison claim_settle(const Claim *claim, Comparison comparison) {
    bool has_undef = (comparison.expected->contains | comparison.poison->contains) & VARIABLE_UNDEF;
    return has_undef && claim->settles_choices ? with_undefs_chosen(claim->terms, comparison) : comparison;
}

static void add_lanes(Claim *claim, Comparison comparison, const char *message, bool is_doubtful) {
    Terms *terms = claim->terms;
    comparison = claim_settle(claim, comparison);
    const Comparison *kept = arena_copy(terms->arena, &comparison, sizeof comparison);
    unsigned lanes = comparison.poison->width;
    unsigned width = comparison.expected->width / lanes;
    for (unsigned lane = 0; lane < lanes; lane++) {
        Term *expected = term_lane(terms, comparison.expected, width, lane);
        Term *equal = term_equal(terms, expected, term_lane(terms, comparison.actual, width, lane));
        Term *holds = term_or(terms, term_bit(terms, comparison.poison, lane), equal);
        claim_add(claim, (Obligation){claim->defined, holds, message, NO_STEP, is_doubtful, kept, lane, .doubt = NULL});
    }
}

void claim_compare(Claim *claim, Comparison comparison, const char *message) {
    add_lanes(claim, comparison, message, false);
}

void claim_require_result(Claim *claim, Comparison comparison, Term *happens) {
    Terms *terms = claim->terms;
    comparison.poison =
        term_or(terms, comparison.poison, term_fill(terms, term_not(terms, happens), comparison.poison->width));
    add_lanes(claim, comparison, arena_format(terms->arena, "%s differs", comparison.name), true);
    VECTOR_PUSH(terms->arena, &claim->observables, term_not(terms, term_equal_number(terms, comparison.poison, -1)));
}
