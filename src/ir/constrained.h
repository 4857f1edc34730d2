// The constrained intrinsics of a function with `strictfp`. Each is read as the plain operation, with its metadata as
// flags, such as "round.dynamic" and "fpexcept.strict".
#pragma once

#include "ir/run.h"

// After an instruction has run: takes in what its metadata says, or refuses it if it needs some and has none.
void constrained_follow(IrRun *run, const IrValue *operands);
