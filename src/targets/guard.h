// Where the system, or the module's flags, put a stack protector's guard. Any other place may not exist, or may change.
#pragma once

#include "targets/function.h"

// On x86-64, at %fs:40.
bool guard_is_in_usual_slot(const Function *function);
// In __stack_chk_guard.
bool guard_is_global(const Function *function);
