// Which triples are modelled, and which ones a test's RUN lines name.
#pragma once

#include "base/text.h"
#include "machine/target.h"

// The description of the target that the triple is for, with that triple and its byte order. NULL if the triple is not
// modelled, and then triple_refusal says why.
const Target *triple_target(Arena *arena, const char *triple);
const char *triple_refusal(Arena *arena, const char *triple);

// As llc's -float-abi spells it.
const char *triple_float_abi(const char *triple);
// Whether llc emulates thread-local storage unless it is told not to.
bool triple_emulates_tls(const char *triple);
// The first part of the triple that llc's -march with this value gives.
const char *triple_architecture_of_march(const char *march);
// Whether llc's -march with this value leaves the triple as it is.
bool triple_has_architecture(Arena *arena, const char *triple, const char *march);
// The first triple or architecture in the text's RUN lines that is not for the triple's target, or NULL.
const char *triple_other_in_run_lines(Arena *arena, const char *triple, const char *text);
