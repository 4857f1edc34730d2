// Finds minima and maxima of the same values that are taken in different orders. A solver would have to rediscover that
// order is transitive, for every triple.
#pragma once

#include "term/term.h"

// Returns a truth that always holds: equations between such extrema, among the terms. Those are in walk.h's order.
Term *extrema_equations(Terms *terms, const TermList *order);
