// When an argument's `zeroext` or `signext` can be counted on.
#pragma once

#include "function/convention.h"

// A caller need not extend poison. That shows where the argument lacks `noundef`, and reaches a `freeze`, an arm of a
// `select`, or a phi of a function without loops. Each may give a proper value all the same.
bool extension_may_be_lacking(Arena *arena, const IrFunction *function, const IrParameter *parameter,
                              const PartList *parts);
// The same places, with nothing promised of their other bits.
PartList extension_drop(Arena *arena, const PartList *parts);
