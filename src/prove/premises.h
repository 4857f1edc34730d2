// What may be assumed at a place in a function's run: the facts of its entry, and that the IR has had no undefined
// behaviour up to the next event. A callee need not return, nor a loop end, so what comes after those excuses nothing.
#pragma once

#include "sem/host.h"

typedef struct Premises Premises;

typedef struct {
    TermList certain;
    TermList conditional; // Each holds if its own path was taken, and has that path as its condition.
} PremisesAbout;

// The IR has run. Its failures count up to the step `last`, and more may be added to the list later.
Premises *premises_create(Terms *terms, const Host *ir, const FailureList *undefined, size_t last);
// For what holds everywhere.
void premises_assume(Premises *premises, Term *truth);

// All that the IR's failures give in the epoch.
Term *premises_at(Premises *premises, Term *epoch);
// Appends what may be assumed there of an atom, simplified for the path.
void premises_about(Premises *premises, Term *epoch, Term *reached, const Term *atom, PremisesAbout *found);

// Variables and loads.
bool premises_is_atom(const Term *term);
// The newest few atoms that the term is computed from. The list is shared.
const TermList *premises_atoms(Premises *premises, Term *term);
bool premises_share_an_atom(Premises *premises, Term *a, Term *b);
