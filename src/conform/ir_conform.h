// Tests the IR operations and intrinsics against LLVM: its constant folder, and code that it compiles.
#pragma once

#include "conform/conform.h"

// Reports on the target's own intrinsics. The operations that all targets share are tested with one of a run's targets:
// the host's if it is among them, and otherwise the first.
void conform_ir(Arena *arena, const ConformOptions *options, const Platform *platform, Report *report);
