#include "llvm/intrinsics.h"

#include <llvm-c/Core.h>
#include <string.h>

bool intrinsic_exists(const char *name) {
    return strncmp(name, "llvm.", strlen("llvm.")) == 0 && LLVMLookupIntrinsicID(name, strlen(name)) != 0;
}
