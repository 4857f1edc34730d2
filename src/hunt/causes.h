// Tells findings that have one cause from those that have another, by what is left in each after its reduction.
//
// It is a guess. One fault that two operations reach is two causes, and two faults in one operation are one.
#pragma once

#include "reduce/reducer.h"

// The "cause" of a result. Its "traits" are the operations with the kinds of their types, and the selector. Each of its
// "variants" has the same with the very types.
json_t *cause_create(const Miscompile *miscompile, bool is_crash);
// Sets it apart as one that a real run contradicts, so that it explains no function that is really wrong.
void cause_contradict(json_t *cause);
// Adds the variant of an earlier version of the cause's function, if that has the same traits. A reduction changes the
// types, and the next function is likelier to have those that this one began with.
void cause_add_version(json_t *cause, const json_t *version);
// The same for all the findings of a cause, whatever the seed.
const char *cause_name(Arena *arena, const json_t *cause);

// These look among results, and return NULL if there is none.
// The one that has the same cause as a finding.
json_t *causes_find(const json_t *results, const json_t *cause);
// The same, but it must have the very traits of the finding, and neither more nor fewer.
json_t *causes_find_equal(const json_t *results, const json_t *cause);
// One that would explain a function that is not yet reduced, since that has all the operations of one of its variants.
json_t *causes_suspect(const json_t *results, const json_t *cause);
// Counts the finding as one more occurrence, and adds its variants if it has any.
void causes_absorb(json_t *result, const json_t *finding);
