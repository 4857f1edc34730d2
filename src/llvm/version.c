#include "llvm/version.h"

#include <llvm-c/Core.h>

const char *version_of_llvm(Arena *arena) {
    unsigned major = 0;
    unsigned minor = 0;
    unsigned patch = 0;
    LLVMGetVersion(&major, &minor, &patch);
    return arena_format(arena, "%u.%u.%u", major, minor, patch);
}
