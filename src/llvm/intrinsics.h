// What LLVM knows about intrinsics, which tells one that is not modelled from one that is misspelt.
#pragma once

#include <stdbool.h>

// The name may carry the suffixes for its types.
bool intrinsic_exists(const char *name);
