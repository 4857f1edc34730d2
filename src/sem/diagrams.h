// What path_diagram.c and path_equality.c share.
#pragma once

#include "base/bdd.h"
#include "sem/path_equality.h"

typedef struct PathDiagrams {
    Terms *terms;
    Bdd bdd;
    bool opens_choices;
    unsigned atoms;
    Map edges;        // From a truth value.
    Map subject_bits; // The same.
    Map switch_tests;
    Map intervals;                           // From a number to an IntervalList.
    Map orders;                              // From a comparison to its own atom.
    Map compared;                            // By two terms.
    Map stores;                              // From the address of a byte to a PromiseList.
    const struct Counterparts *counterparts; // NULL until the machine runs.
    Term *epoch;
    Map promised;         // By epoch: like `compared`, for what follows from the IR's promises.
    size_t promises_used; // How often.
    bool is_noting;       // New bits become a subject's.
    unsigned cases_left;
    PathOracle *oracle;
    TermList conditions; // Of the case that is being compared.
} PathDiagrams;

BddEdge diagrams_edge(PathDiagrams *diagrams, Term *truth);
// Starts a question.
void diagrams_allow_steps(PathDiagrams *diagrams);
// Whether little of it is new to the diagrams. A bit of a long computation is better compared by its form.
bool diagrams_are_quick_for(const PathDiagrams *diagrams, const Term *truth, unsigned *size);
