// LLVM's back end for one of our targets. For use within this folder.
#pragma once

#include "machine/target.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

// Returns NULL, and sets `error`, if this LLVM was built without it.
LLVMTargetRef backend_find(Arena *arena, const Target *target, const char **error);
