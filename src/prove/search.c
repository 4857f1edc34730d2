#include "prove/search.h"

#include "prove/arithmetic.h"
#include "prove/bitwise.h"
#include "prove/blast.h"
#include "term/operation.h"
#include "term/walk.h"

enum {
    SAMPLES = 48,
    WIDEST_EASY_FACTOR = 8,
};

static const double EFFORT_PER_OPERATION = 1e-8;
static const double EFFORT_PER_FLOAT_OPERATION = 3e-7;
static const double FIRST_TURN = 2e-3;
static const double TURN_GROWTH = 4;
static const double TESTING_SHARE = 0.125;

typedef enum {
    ENGINE_ABSTRACT, // A circuit in which hard operations are opaque.
    ENGINE_ARITHMETIC,
    ENGINE_EXACT,
    ENGINE_TESTING,
    ENGINE_COUNT,
} Engine;

// The engines at work on one formula.
typedef struct {
    Search *search;
    Problem problem;
    bool is_out[ENGINE_COUNT]; // It cannot decide the formula, however long it runs.
    Bitwise *circuits[ENGINE_COUNT];
    Decisions next_path;
} Race;

Search search_create(Solver *solver, Terms *terms, double deadline) {
    return (Search){.solver = solver, .terms = terms, .meter = {deadline, 0, solver_budget(solver)}};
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

static double effort_per_run(const Problem *problem) {
    double once = 0;
    VECTOR_EACH (term, evaluator_terms(problem->evaluator))
        once += operation_is_floating((*term)->op) ? EFFORT_PER_FLOAT_OPERATION
                                                   : EFFORT_PER_OPERATION * (1 + (*term)->count + term_is_leaf(*term));
    return once;
}

static Answer test(Search *search, const Problem *problem, unsigned samples) {
    TermList models = {0};
    VECTOR_EACH (term, evaluator_terms(problem->evaluator))
        if (term_is_constant(*term) || term_is_leaf(*term))
            VECTOR_PUSH(search->terms->arena, &models, *term);
    double once = effort_per_run(problem);
    for (unsigned round = 0; round < samples && models.count; round++) {
        search->meter.effort += once;
        if (problem_is_solved_by(problem, NULL))
            return problem_solution(problem);
        sample(search, problem->evaluator, &models);
    }
    return answer_unknown(OUT_OF_TIME);
}

Answer search_by_testing(Search *search, Term *formula) {
    Problem problem = problem_create(search->terms, formula);
    return test(search, &problem, term_is_constant(formula) ? 1 : SAMPLES);
}

static Answer ask_z3(Search *search, const Problem *problem) {
    Limits limits = {search->meter.deadline - clock_seconds(), meter_left(&search->meter)};
    Answer answer = solver_check(search->solver, search->terms, problem->formula, limits);
    search->meter.effort += answer.effort;
    if (answer.kind != ANSWER_SATISFIABLE)
        return answer;
    return problem_is_solved_by(problem, &answer.model) ? problem_solution(problem) : answer_unknown(DID_NOT_REPLAY);
}

static Answer take_turn(Race *race, Engine engine) {
    Meter *meter = &race->search->meter;
    if (engine == ENGINE_ARITHMETIC)
        return arithmetic_search(&race->problem, &race->next_path, meter);
    if (engine == ENGINE_TESTING)
        return test(race->search, &race->problem,
                    (unsigned)(MIN(meter_left(meter), 1) * TESTING_SHARE / effort_per_run(&race->problem)));
    if (!race->circuits[engine])
        race->circuits[engine] =
            bitwise_create(race->problem, USE_ALL_METHODS | (engine == ENGINE_ABSTRACT ? USE_ABSTRACTION : 0));
    return bitwise_search(race->circuits[engine], meter);
}

static bool is_wide_scaling(const Term *term) {
    return term->op == TERM_MUL && term->width > WIDEST_EASY_FACTOR && !term_is_ones(term->operands[0]);
}

// Z3 gets what the exact circuit cannot hold.
static Answer run_race(Race *race) {
    Meter *meter = &race->search->meter;
    bool has_hard = false;
    bool has_products = false;
    VECTOR_EACH (term, evaluator_terms(race->problem.evaluator)) {
        has_hard |= blast_is_hard(*term);
        has_products |= is_wide_scaling(*term) || (blast_is_hard(*term) && !operation_is_floating((*term)->op));
    }
    race->is_out[ENGINE_ABSTRACT] = !has_hard;
    double turn = FIRST_TURN;
    for (unsigned round = 0; !meter_is_spent(meter); round++) {
        for (Engine engine = 0; engine < ENGINE_COUNT && !meter_is_spent(meter); engine++) {
            if (race->is_out[engine] || (engine == ENGINE_ARITHMETIC && !has_products && !round))
                continue;
            double outer = meter_limit(meter, turn);
            Answer answer = take_turn(race, engine);
            meter->effort_limit = outer;
            if (answer.kind != ANSWER_UNKNOWN)
                return answer;
            race->is_out[engine] = answer.reason != OUT_OF_TIME;
        }
        if (race->is_out[ENGINE_EXACT])
            return ask_z3(race->search, &race->problem);
        turn *= TURN_GROWTH;
    }
    return answer_unknown(OUT_OF_TIME);
}

Answer search_model(Search *search, Term *formula) {
    if (term_is_constant(formula))
        return (Answer){.kind = term_is_zero(formula) ? ANSWER_UNSATISFIABLE : ANSWER_SATISFIABLE};
    Race race = {.search = search, .problem = problem_create(search->terms, formula)};
    if (search->terms->plain)
        return ask_z3(search, &race.problem);
    Answer answer = test(search, &race.problem, SAMPLES);
    if (answer.kind == ANSWER_UNKNOWN)
        answer = run_race(&race);
    for (Engine engine = 0; engine < ENGINE_COUNT; engine++)
        if (race.circuits[engine])
            bitwise_destroy(race.circuits[engine]);
    return answer;
}
