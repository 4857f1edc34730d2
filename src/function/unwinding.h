// What a callee that unwinds needs of its caller. The unwind tables are not read, so this is only that the caller's
// registers and the return address still exist. A later return does not show it, since no path need come to one.
#pragma once

#include "function/walker.h"

// The callee has overwritten what it may. `link` is the return address that a tail call gave it, or else NULL.
void unwinding_require(const Walker *walker, const IrCall *call, Term *link);
