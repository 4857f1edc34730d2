// Tells the proof where the selected code keeps each phi. See function/hints.h.
//
// Only the assembler knows where a block starts, so the hints go through it, in a section that no output has.
#pragma once

#include "function/hints.h"
#include "object/object.h"
#include "select/finish.h"
#include "select/plan.h"

// The directives for the function whose text has these lines.
const char *hints_text(const Plan *plan, const Code *code, const StackFrame *frame, const OutputLines *lines);
CodeHints hints_read(Arena *arena, const Object *object, const Function *function);
