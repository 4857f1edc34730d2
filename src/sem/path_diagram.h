// Path conditions as decision diagrams over their comparisons, so that it does not matter how the branches were
// ordered or joined. Comparisons of the value that a `switch` tests are taken down to its bits, so that it does not
// matter how the switch was lowered either. What these functions say is proved. Where it would take long, they say no.
#pragma once

#include "term/term.h"

// Until this is called, the others see only what is the same term. It forgets all earlier diagrams. With
// `opens_choices`, a comparison of a choice among a few values is taken for a choice among their comparisons. That sees
// through more of what a backend does to branches, but the diagrams grow faster.
void path_start_diagrams(Terms *terms, bool opens_choices);
// Before anything is compared with it.
void path_note_switch(Terms *terms, Term *subject);
// Whether the comparison is only of the bits of such values.
bool path_is_switch_test(Terms *terms, Term *atom);

bool path_implies(Terms *terms, Term *reached, Term *condition);
// A key that is the same for conditions which are equal as diagrams.
const void *path_key(Terms *terms, Term *truth);
// The two are the same for all inputs. They get one diagram, unless each has its own already.
void path_equate(Terms *terms, Term *a, Term *b);
