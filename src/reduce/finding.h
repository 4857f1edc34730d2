// A reduced function as a result for a report, with all that is needed to file it.
#pragma once

#include "reduce/reducer.h"

typedef VECTOR(Compiler) CompilerList;

// Checks it once more, by itself, and runs its counterexample. The caller owns the result, which has the fields "ir",
// "llc" and "llc_flags", and none of a subject's. One that a real run contradicts is unknown. A hang is not waited for
// again, since it is only ever seen of a function by itself.
json_t *finding_create(Checker *checker, const Miscompile *miscompile);
// Adds to a wrong one the fields "pass", "settings", "issue" and "test". The others get the miscompile's flags.
void finding_diagnose(Checker *checker, const Miscompile *miscompile, const CompilerList *others, json_t *finding);
// Adds the field "suspects": the wrong patterns in a report of tablegen whose first instruction llc selects for it.
void finding_name_patterns(const Checker *checker, const Miscompile *miscompile, const json_t *report, json_t *finding);
