#include "prove/problem.h"

const char DID_NOT_REPLAY[] = "the solver's counterexample did not replay";

Problem problem_create(Terms *terms, Term *formula) {
    return (Problem){terms, formula, evaluator_create(terms, &formula, 1)};
}

bool problem_is_solved_by(const Problem *problem, const Model *model) {
    if (model)
        evaluator_load(problem->evaluator, model);
    evaluator_run(problem->evaluator);
    return evaluator_holds(problem->evaluator, problem->formula);
}

Answer problem_solution(const Problem *problem) {
    return (Answer){.kind = ANSWER_SATISFIABLE, .model = evaluator_model(problem->evaluator)};
}
