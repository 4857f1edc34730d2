// Small proofs that are made while a claim is built, so that its two sides can share terms, and so that the claim is
// left with only what is hard or false. Each looks at few premises, however long the function is.
#pragma once

#include "base/diagnostics.h"
#include "prove/premises.h"
#include "prove/search.h"

typedef struct Lemmas Lemmas;

Lemmas *lemmas_create(Terms *terms, Solver *solver, Diagnostics *diagnostics);
// The IR has run for so many steps, and the machine has not. Until then nothing is proved but what the simplifier sees.
// With `is_sparing`, that stays so, except for those lemmas that are insisted on.
void lemmas_begin(Lemmas *lemmas, Premises *premises, size_t steps, bool is_sparing);
// For code that makes no use of what earlier blocks have tested. A guess is then given none of the ways to its block.
void lemmas_keep_local(Lemmas *lemmas);
// Gives what has to hold several times the effort.
void lemmas_try_harder(Lemmas *lemmas);
// Says which premises count from now on. Returns the epoch that it replaces.
Term *lemmas_move(Lemmas *lemmas, Term *epoch);
// For a proof of another kind, with its effort limited as a lemma's is.
Search *lemmas_search(Lemmas *lemmas);

// Whether a little effort shows the conclusion on the path. These are for guesses, and stop trying if many fail.
bool lemmas_prove(Lemmas *lemmas, Term *reached, Term *conclusion);
bool lemmas_prove_equal(Lemmas *lemmas, Term *reached, Term *a, Term *b);
// The same however many others have failed, for a lemma without which the proof is far harder.
bool lemmas_insist(Lemmas *lemmas, Term *reached, Term *conclusion);

// For what has to hold. Unsatisfiable is a proof. Satisfiable means only that the premises nearby allow it to fail.
// `a` and `b` are two terms whose being equal would show it, or NULL.
AnswerKind lemmas_decide(Lemmas *lemmas, Term *reached, Term *conclusion, Term *a, Term *b);
