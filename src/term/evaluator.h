// The concrete evaluator: terms laid out once, then run on many inputs.
//
// Its inputs are the leaves: variables and applications. An application takes its input only if no earlier application
// of the same function had equal arguments, so every choice of inputs is a real interpretation of the functions.
#pragma once

#include "term/term.h"

// Maps leaves to constants. A leaf that it does not mention is zero.
typedef Map Model;

typedef struct Evaluator Evaluator;

// Lives in the terms' arena. Every input starts as zero.
Evaluator *evaluator_create(Terms *terms, Term *const *roots, size_t count);

const TermList *evaluator_leaves(const Evaluator *evaluator);
const TermList *evaluator_terms(const Evaluator *evaluator);

// Where a leaf's input is kept. The caller keeps the bits above the width clear.
uint64_t *evaluator_input(Evaluator *evaluator, const Term *leaf);
void evaluator_load(Evaluator *evaluator, const Model *model);
// The leaves' values in the last run.
Model evaluator_model(const Evaluator *evaluator);

void evaluator_run(Evaluator *evaluator);

// The value of a root, or of any term under one. Each run updates it in place.
Bits evaluator_value(const Evaluator *evaluator, const Term *term);
bool evaluator_holds(const Evaluator *evaluator, const Term *truth);
