// The conditions under which control reaches a place, for code that branches and joins.
#pragma once

#include "term/term.h"

// A condition that equals `condition` wherever `reached` holds, without what is evident there.
Term *path_given(Terms *terms, Term *reached, Term *condition);

// The condition of a place that two exclusive paths lead to. There, `is_first` tells which was taken.
Term *path_join(Terms *terms, Term *first, Term *second, Term **is_first);
