#include "prove/search.h"

#include "base/clock.h"
#include "term/operation.h"
#include "term/walk.h"

#include <math.h>

enum {
    SAMPLES = 48,
    WIDEST_EASY_PRODUCT = 8,
    WIDEST_ENUMERATION = 40,
    INPUTS_BETWEEN_CLOCK_CHECKS = 1024,
};

// Enumeration is planned from an estimate of its time, so that the plan is the same on every machine.
static const double SECONDS_PER_OPERATION = 1e-8;
static const double SECONDS_PER_FLOAT_OPERATION = 3e-7;
static const double SECONDS_FOR_ANY_QUERY = 2e-3;
static const double SECONDS_BEFORE_A_HARD_QUERY = 2e-2; // Spent on more tests.

static const Answer UNDECIDED = {.kind = ANSWER_UNKNOWN, .reason = OUT_OF_TIME};

static double time_left(const Search *search) {
    return search->deadline - clock_seconds();
}

static double effort_left(const Search *search) {
    return search->effort_limit - search->effort;
}

Search search_create(Solver *solver, Terms *terms, double deadline) {
    return (Search){.solver = solver, .terms = terms, .deadline = deadline, .effort_limit = solver_budget(solver)};
}

static bool satisfies(Evaluator *evaluator, const Term *formula) {
    evaluator_run(evaluator);
    return evaluator_holds(evaluator, formula);
}

static Answer found(const Evaluator *evaluator) {
    return (Answer){.kind = ANSWER_SATISFIABLE, .model = evaluator_model(evaluator)};
}

// Some inputs copy another term's value, because the formula's own constants, and equal values, are edge cases too.
static void sample(Search *search, Evaluator *evaluator, const TermList *models) {
    VECTOR_EACH (leaf, evaluator_leaves(evaluator)) {
        unsigned width = (*leaf)->width;
        const Term *model = models->items[random_below(&search->random, (unsigned)models->count)];
        uint64_t *input = evaluator_input(evaluator, *leaf);
        if (model == *leaf || model->width != width || random_below(&search->random, 3))
            bits_sample(input, width, &search->random);
        else
            memcpy(input, term_is_constant(model) ? model->words : evaluator_input(evaluator, model),
                   bits_word_count(width) * sizeof(uint64_t));
    }
}

static Answer test(Search *search, Evaluator *evaluator, Term *formula, unsigned samples) {
    TermList models = {0};
    VECTOR_EACH (term, evaluator_terms(evaluator))
        if (term_is_constant(*term) || term_is_leaf(*term))
            VECTOR_PUSH(search->terms->arena, &models, *term);
    for (unsigned round = 0; round < samples && models.count; round++) {
        if (satisfies(evaluator, formula))
            return found(evaluator);
        sample(search, evaluator, &models);
    }
    return UNDECIDED;
}

Answer search_by_testing(Search *search, Term *formula) {
    return test(search, evaluator_create(search->terms, &formula, 1), formula, SAMPLES);
}

static size_t input_width(const Evaluator *evaluator) {
    size_t width = 0;
    VECTOR_EACH (leaf, evaluator_leaves(evaluator))
        width += (*leaf)->width;
    return width;
}

static double seconds_per_run(const Evaluator *evaluator) {
    double once = 0;
    VECTOR_EACH (term, evaluator_terms(evaluator))
        once += operation_is_floating((*term)->op) ? SECONDS_PER_FLOAT_OPERATION : SECONDS_PER_OPERATION;
    return once;
}

static double enumeration_seconds(const Evaluator *evaluator) {
    size_t width = input_width(evaluator);
    return width > WIDEST_ENUMERATION ? 1e30 : seconds_per_run(evaluator) * (double)(UINT64_C(1) << width);
}

static Answer enumerate(Search *search, Evaluator *evaluator, Term *formula) {
    const TermList *leaves = evaluator_leaves(evaluator);
    uint64_t **inputs = ARENA_ARRAY(search->terms->arena, uint64_t *, leaves->count);
    for (size_t i = 0; i < leaves->count; i++)
        inputs[i] = evaluator_input(evaluator, leaves->items[i]);
    uint64_t count = UINT64_C(1) << input_width(evaluator);
    search->effort += enumeration_seconds(evaluator);
    for (uint64_t all = 0; all < count; all++) {
        uint64_t rest = all;
        for (size_t i = 0; i < leaves->count; i++) {
            *inputs[i] = rest & bits_low_mask(leaves->items[i]->width);
            rest >>= leaves->items[i]->width;
        }
        if (satisfies(evaluator, formula))
            return found(evaluator);
        if (all % INPUTS_BETWEEN_CLOCK_CHECKS == 0 && time_left(search) <= 0)
            return UNDECIDED;
    }
    return (Answer){.kind = ANSWER_UNSATISFIABLE};
}

static bool is_hard(const Term *term) {
    switch (term->op) {
    case TERM_MUL:
        return term->width > WIDEST_EASY_PRODUCT && term->count - term_is_constant(term->operands[0]) > 1;
    case TERM_UDIV:
    case TERM_UREM:
    case TERM_SDIV:
    case TERM_SREM:
        return term->width > WIDEST_EASY_PRODUCT;
    case TERM_FEQ:
    case TERM_FLT:
    case TERM_FISNAN:
    case TERM_FFLUSH:
    case TERM_FNAN:
        return false;
    default:
        return operation_is_floating(term->op);
    }
}

// a % b is a - a / b * b, so a remainder shares its quotient with any division of the same numbers.
static Term *expand_remainders(Terms *terms, const Evaluator *evaluator, Term *formula) {
    Map expansions = {0};
    VECTOR_EACH (each, evaluator_terms(evaluator)) {
        const Term *term = *each;
        if ((term->op != TERM_UREM && term->op != TERM_SREM) || !is_hard(term))
            continue;
        Term *quotient =
            term_binary(terms, term->op == TERM_UREM ? TERM_UDIV : TERM_SDIV, term->operands[0], term->operands[1]);
        map_put(terms->arena, &expansions, term,
                term_subtract(terms, term->operands[0], term_multiply(terms, quotient, term->operands[1])));
    }
    return expansions.count ? term_substitute(terms, formula, &expansions) : formula;
}

// The formula with its hard operations made uninterpreted functions. If that is unsatisfiable, so is the formula.
static Term *abstract(Terms *terms, const Evaluator *evaluator, Term *formula) {
    formula = expand_remainders(terms, evaluator, formula);
    TermList order = term_collect(terms, &formula, 1);
    Map images = {0};
    VECTOR_EACH (each, &order) {
        Term *term = *each;
        Term **operands = ARENA_ARRAY(terms->arena, Term *, term->count);
        for (unsigned i = 0; i < term->count; i++)
            operands[i] = map_get(&images, term->operands[i]);
        Term *image = term;
        if (is_hard(term)) {
            const char *name = arena_format(terms->arena, "%s.%u", operation_name(term->op), term->parameter);
            image = term_apply(terms, name, term->width, operands, term->count);
        } else if (term->count) {
            image = term_remake(terms, term, operands);
        }
        map_put(terms->arena, &images, term, image);
    }
    return map_get(&images, formula);
}

// Asks Z3 about `query`, and believes a model only if it satisfies the formula itself.
static Answer solve(Search *search, Evaluator *evaluator, Term *formula, Term *query, Limits limits) {
    Answer answer = solver_check(search->solver, search->terms, query, limits);
    search->effort += answer.effort;
    if (answer.kind != ANSWER_SATISFIABLE)
        return answer;
    evaluator_load(evaluator, &answer.model);
    if (satisfies(evaluator, formula))
        return found(evaluator);
    return (Answer){.kind = ANSWER_UNKNOWN, .reason = "the solver's counterexample did not replay"};
}

Answer search_model(Search *search, Term *formula) {
    if (term_is_constant(formula))
        return (Answer){.kind = term_is_zero(formula) ? ANSWER_UNSATISFIABLE : ANSWER_SATISFIABLE};
    Evaluator *evaluator = evaluator_create(search->terms, &formula, 1);
    if (search->terms->plain)
        return solve(search, evaluator, formula, formula, (Limits){time_left(search), effort_left(search)});

    double to_enumerate = enumeration_seconds(evaluator);
    if (to_enumerate <= SECONDS_FOR_ANY_QUERY)
        return enumerate(search, evaluator, formula);
    // Z3 gets no more than it would cost to enumerate.
    bool can_enumerate = to_enumerate < MIN(time_left(search), effort_left(search)) / 2;
    double effort = can_enumerate ? to_enumerate : effort_left(search);
    Answer answer = test(search, evaluator, formula, SAMPLES);
    Term *abstraction = answer.kind == ANSWER_UNKNOWN ? abstract(search->terms, evaluator, formula) : formula;
    if (abstraction != formula)
        answer = solve(search, evaluator, formula, abstraction, (Limits){time_left(search) / 2, effort / 2});
    if (answer.kind == ANSWER_UNKNOWN && abstraction != formula)
        answer = test(search, evaluator, formula, (unsigned)(SECONDS_BEFORE_A_HARD_QUERY / seconds_per_run(evaluator)));
    if (answer.kind == ANSWER_UNKNOWN)
        answer = solve(search, evaluator, formula, formula, (Limits){time_left(search), effort});
    if (answer.kind == ANSWER_UNKNOWN && can_enumerate)
        answer = enumerate(search, evaluator, formula);
    return answer;
}
