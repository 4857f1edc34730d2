// Walking down a form's grammar, and the name that reports give a form. An error abandons the current attempt.
#pragma once

#include "machine/form.h"

// Compiles a form that is `depth` operands down, and checks that a walk can go on through each of its holes.
void form_enter(const InstructionSet *set, Form *form, unsigned depth, Diagnostics *diagnostics);
// The template with each hole as its plainest alternative, such as "addl $imm, gr32".
const char *form_name(Arena *arena, const InstructionSet *set, Form *form, Diagnostics *diagnostics);
