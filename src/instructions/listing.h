// What `isel-verify instructions` prints, on the standard output. See docs/instructions.md.
#pragma once

#include "prove/platform.h"

// One line for each target, with how much of it is modelled.
void listing_count(Arena *arena, Platforms *platforms, Diagnostics *diagnostics);
// One line for each form and operation that passes the filters, if there are any.
void listing_list(Arena *arena, const Platform *platform, const StringList *filters, Diagnostics *diagnostics);
// The definitions of the names. One that is not modelled is an error.
void listing_show(Arena *arena, const Platform *platform, const StringList *names, Diagnostics *diagnostics);
