// The stretches of a function's run between its events: the entry, each call, and each start of a loop's body.
//
// An event has a variable of its own, and the epoch at some place is the variable of the last event, as a choice among
// the paths that lead there. The variables are inputs of the claim, so two epochs are provably equal only where they
// come from the same event. Events are made in an order that every path keeps to. Where there are none, it is NULL.
#pragma once

#include "term/term.h"

Term *epoch_create(Terms *terms, const char *name);
// The variables that it may be, oldest first. The list is shared.
const TermList *epoch_cases(Terms *terms, Term *epoch);
bool epoch_may_be_same(Terms *terms, Term *a, Term *b);
// Whether they are the same, given that `reached` holds.
Term *epoch_same(Terms *terms, Term *reached, Term *a, Term *b);
// The condition on the branches under which `epoch` is one of the variables that `others` may be.
Term *epoch_is_among(Terms *terms, Term *epoch, Term *others);
// Whether, on any path that has both, `earlier` has evidently begun by `now`.
bool epoch_has_begun(Terms *terms, Term *earlier, Term *now);
