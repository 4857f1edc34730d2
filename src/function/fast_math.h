// The options of llc's and the attributes that stand for fast-math flags on all of a function's operations.
#pragma once

#include "targets/function.h"

// The function with those flags written out.
const Function *fast_math_expand(Arena *arena, const Function *function);
