// Code as the lines with which one of LLVM's lit tests looks for it.
#pragma once

#include "base/text.h"

// `label` is the function's, or NULL. The instructions of a packet are not ordered.
const char *lit_checks(Arena *arena, const char *label, const StringList *code, bool is_ordered);
// lit obeys its keywords anywhere, even in a name of the IR. If one follows the first line, lit is told to stop there.
const char *lit_end_script(Arena *arena, const char *test);
