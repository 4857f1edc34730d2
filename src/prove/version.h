// Which Z3 the program runs with, which may be later than the one that it was built with.
#pragma once

#include "base/arena.h"

const char *version_of_z3(Arena *arena);
