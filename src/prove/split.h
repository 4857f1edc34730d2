// Decides the obligations of one claim, so that lanes which differ only in their variables are proved once.
//
// An obligation is first made more general: it loses the premises that share no variable with it, and its variables,
// bit ranges and bytes of memory get canonical names. A proof of that is a proof of it. A counterexample to that is
// not trusted, and sends the obligation to the search as it was.
#pragma once

#include "prove/search.h"

// Start one as `Splitter splitter = {.search = search}`.
typedef struct {
    Search *search;
    Map leaves_of_premises; // To TermList.
    Map canonical_variables;
    Map refuted; // The general formulas that are unsatisfiable.
} Splitter;

// Whether the premise can hold while `holds` does not. Neither has choices.
Answer split_refute(Splitter *splitter, Term *premise, Term *holds);
