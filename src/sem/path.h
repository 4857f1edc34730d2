// Path conditions: the truth values that say whether control reaches a place. Both sides of a function use these.
#pragma once

#include "term/term.h"

// The conjuncts, by the age of their atoms. The list is shared.
const TermList *path_literals(Terms *terms, Term *truth);
// The condition, simplified on the assumption that `reached` holds.
Term *path_given(Terms *terms, Term *reached, Term *condition);
// The value without the choices that `reached` decides, down to so many operations deep. Terms that are older than
// `first` stay as they are.
Term *path_narrow(Terms *terms, Term *reached, Term *value, unsigned depth, unsigned first);

// The same for a sum such as an address, but it looks into the IR's terms and behind their names too.
Term *path_specialise(Terms *terms, Term *reached, Term *sum);
// The constant that a - b is in every case, or NULL.
Term *path_distance(Terms *terms, Term *reached, Term *a, Term *b);
// The condition of a choice among the summands, or NULL.
Term *path_find_choice(Terms *terms, Term *sum);
// The sum where that condition holds, or where it does not.
Term *path_cofactor(Terms *terms, Term *sum, Term *condition, bool holds);

// Merges what path `from` has into what path `into` has. Where either is taken, `is_from` tells whether it is the
// first.
typedef void PathAbsorb(void *context, size_t into, size_t from, Term *is_from);

// Joins paths that exclude each other, and returns the one that has absorbed all the others. Its condition becomes that
// of them all. They are told apart by the branches that separated them, so their order makes no difference.
size_t path_join(Terms *terms, TermList *reached, PathAbsorb *absorb, void *context);
