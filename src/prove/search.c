#include "prove/search.h"

#include "prove/arithmetic.h"
#include "prove/bitwise.h"
#include "prove/blast.h"
#include "prove/propagate.h"
#include "prove/sweep.h"
#include "term/operation.h"

enum {
    SAMPLES = 48,
    WIDEST_EASY_FACTOR = 8,
};

static const double FIRST_TURN = 2e-3;
static const double TURN_GROWTH = 4;
static const double TESTING_SHARE = 0.125;
static const double LONGEST_TESTING = 0.1;

// In the order of their turns.
typedef enum {
    ENGINE_SWEEP,
    ENGINE_ABSTRACT, // A circuit in which hard operations are opaque.
    ENGINE_ARITHMETIC,
    ENGINE_EXACT,
    ENGINE_TESTING,
    ENGINE_COUNT,
} Engine;

// The engines at work on one formula, which may be replaced by a simpler one with the same value.
typedef struct {
    Search *search;
    bool is_inner; // It works for a sweep, and does none of its own.

    Problem problem;
    bool has_products;
    bool is_out[ENGINE_COUNT]; // It cannot decide the formula, however long it runs.
    Bitwise *circuits[ENGINE_COUNT];
    Decisions next_path;
} Race;

Search search_create(Solver *solver, Terms *terms, double deadline) {
    return (Search){.solver = solver, .terms = terms, .meter = {deadline, 0, solver_budget(solver)}};
}

static Answer test(Search *search, const Problem *problem, unsigned samples) {
    for (unsigned round = 0; round < samples; round++) {
        search->meter.effort += problem->effort_per_run;
        if (problem_is_solved_by(problem, NULL))
            return problem_solution(problem);
        problem_sample(problem, &search->random);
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

static void stop_engines(Race *race) {
    for (Engine engine = 0; engine < ENGINE_COUNT; engine++)
        if (race->circuits[engine])
            bitwise_destroy(race->circuits[engine]);
}

static bool is_wide_scaling(const Term *term) {
    return term->op == TERM_MUL && term->width > WIDEST_EASY_FACTOR && !term_is_ones(term->operands[0]);
}

static void start_engines(Race *race, Problem problem) {
    stop_engines(race);
    *race = (Race){.search = race->search, .is_inner = race->is_inner, .problem = problem};
    bool has_hard = false;
    VECTOR_EACH (term, evaluator_terms(problem.evaluator)) {
        has_hard |= blast_is_hard(*term);
        race->has_products |= is_wide_scaling(*term) || (blast_is_hard(*term) && !operation_is_floating((*term)->op));
    }
    race->is_out[ENGINE_ABSTRACT] = !has_hard;
    race->is_out[ENGINE_SWEEP] = race->is_inner;
}

static Answer decide(Search *search, Term *formula, bool is_inner);

static Answer decide_inner(Search *search, Term *formula) {
    return decide(search, formula, true);
}

static Answer take_turn(Race *race, Engine engine) {
    Search *search = race->search;
    const Problem *problem = &race->problem;
    switch (engine) {
    case ENGINE_SWEEP: {
        Term *swept = sweep_formula(search, problem, decide_inner);
        if (swept != problem->formula)
            start_engines(race, problem_create(search->terms, propagate_facts(search->terms, swept)));
        return term_is_zero(problem->formula) ? (Answer){.kind = ANSWER_UNSATISFIABLE} : answer_unknown(OUT_OF_TIME);
    }
    case ENGINE_ARITHMETIC:
        return arithmetic_search(problem, &race->next_path, &search->meter);
    case ENGINE_TESTING: {
        double effort = MIN(meter_left(&search->meter) * TESTING_SHARE, LONGEST_TESTING);
        return test(search, problem, (unsigned)(MAX(effort, 0) / problem->effort_per_run));
    }
    default:
        if (!race->circuits[engine])
            race->circuits[engine] =
                bitwise_create(*problem, USE_ALL_METHODS | (engine == ENGINE_ABSTRACT ? USE_ABSTRACTION : 0));
        return bitwise_search(race->circuits[engine], &search->meter);
    }
}

// Most formulas fall in the first round, which is kept for the engines that are likely to decide them.
static bool has_turn(const Race *race, Engine engine, unsigned round) {
    bool is_unlikely = engine == ENGINE_SWEEP || (engine == ENGINE_ARITHMETIC && !race->has_products);
    return !race->is_out[engine] && (round || !is_unlikely);
}

// Z3 gets what the exact circuit cannot hold.
static Answer run_race(Race *race) {
    Meter *meter = &race->search->meter;
    double turn = FIRST_TURN;
    bool is_last = false;
    for (unsigned round = 0; !is_last && !meter_is_spent(meter); round++) {
        is_last = turn >= meter_left(meter);
        for (Engine engine = 0; engine < ENGINE_COUNT && !meter_is_spent(meter); engine++) {
            if (!has_turn(race, engine, round))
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

// The simpler formula is run first, so that the bytes of memory that it reads keep their values.
static Answer lift(Terms *terms, Term *formula, Term *simpler, const Model *model) {
    Problem both = {terms, formula, .evaluator = evaluator_create(terms, (Term *[]){simpler, formula}, 2)};
    return problem_is_solved_by(&both, model) ? problem_solution(&both) : answer_unknown(DID_NOT_REPLAY);
}

static Answer decide(Search *search, Term *formula, bool is_inner) {
    Term *simpler = propagate_facts(search->terms, formula);
    if (term_is_zero(simpler))
        return (Answer){.kind = ANSWER_UNSATISFIABLE};
    Race race = {.search = search, .is_inner = is_inner};
    start_engines(&race, problem_create(search->terms, simpler));
    Answer answer = test(search, &race.problem, SAMPLES);
    if (answer.kind == ANSWER_UNKNOWN)
        answer = run_race(&race);
    stop_engines(&race);
    if (answer.kind == ANSWER_SATISFIABLE && race.problem.formula != formula)
        return lift(search->terms, formula, race.problem.formula, &answer.model);
    return answer;
}

Answer search_model(Search *search, Term *formula) {
    if (term_is_constant(formula))
        return (Answer){.kind = term_is_zero(formula) ? ANSWER_UNSATISFIABLE : ANSWER_SATISFIABLE};
    if (!search->terms->plain)
        return decide(search, formula, false);
    Problem problem = problem_create(search->terms, formula);
    return ask_z3(search, &problem);
}
