// Dynamic allocas, with llvm.stacksave and llvm.stackrestore.
//
// Such an object lies in ordinary memory, at an address that is an input of the claim. So the claim holds wherever the
// code puts it.
#pragma once

#include "ir/run.h"

struct IrDynamic {
    Region place; // Its anchor and base.
    uint64_t alignment;
    Term *size;
    Term *reached;
    Term *epoch;
    size_t step;
    const IrInstruction *instruction;
};

IrValue ir_dynamic_alloca(IrRun *run, IrValue count);
IrValue ir_stack_save(IrRun *run);
void ir_stack_restore(IrRun *run, IrValue saved);

// Whether the object has been made before that step, and is not known to have been freed.
Term *ir_dynamic_is_live(const IrRun *run, const IrDynamic *object, size_t step);
// Whether each iteration frees the objects of the earlier ones before it accesses memory, calls or makes another.
bool ir_dynamic_frees_first(const IrRun *run, const IrEvent *loop);
// The IR has run. The bytes of a new object are taken to be what memory held there, so this refuses a function that
// might see in them those of an object that it has freed.
void ir_dynamic_finish(IrRun *run);
