// Dynamic allocas in the code. See ir/dynamic.h and levels.h.
//
// An instruction that lowers the stack pointer by an amount that is not known makes the IR's next object. It must leave
// room for it, and the stack pointer is then that object's address. The object is lost once the pointer rises again.
// The code may access it only in between.
#pragma once

#include "function/walker.h"

// Before the code runs.
void dynamic_enter(Walker *walker);
// An instruction has moved the stack pointer from `before`, or left it, and has made the accesses from `first` on.
void dynamic_follow(Walker *walker, size_t first, Term *before);
// Requires at the claim's place that the frame has the objects that the IR has at that call.
void dynamic_require_kept(const Walker *walker, const IrEvent *call);
// Requires, where the loop goes round, that the IR is done with the iteration's objects. The next one knows of none.
void dynamic_require_freed(const Walker *walker, const IrEvent *loop);
