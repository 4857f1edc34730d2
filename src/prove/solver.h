// Z3, behind one question: can this term be true? Nothing outside this folder includes z3.h.
#pragma once

#include "term/evaluator.h"

typedef enum {
    ANSWER_UNSATISFIABLE,
    ANSWER_SATISFIABLE,
    ANSWER_UNKNOWN,
} AnswerKind;

typedef struct {
    AnswerKind kind;
    Model model;        // When it is satisfiable.
    const char *reason; // When it is unknown.
    double effort;      // What solver_check spent.
} Answer;

// The reason of an answer that ran out of time.
extern const char OUT_OF_TIME[];

// A Z3 context costs more than most proofs, so a worker keeps one solver. It starts Z3 when it is first asked.
typedef struct Solver Solver;

Solver *solver_create(void);
void solver_destroy(Solver *solver);

// Effort is counted in Z3's own steps, and scaled to be about a second on an idle machine. Unlike time, it does not
// depend on the load, so it is what a choice between strategies goes by.
typedef struct {
    double seconds;
    double effort;
} Limits;

// The model is Z3's word, and has not been replayed. Reaching either limit gives the reason OUT_OF_TIME.
Answer solver_check(Solver *solver, Terms *terms, Term *formula, Limits limits);
