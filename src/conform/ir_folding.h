// Tests an instance against LLVM's constant folder.
#pragma once

#include "conform/ir_trial.h"

// Returns whether LLVM folded every trial that had no poison in it.
bool ir_test_by_folding(IrTest *test, Solver *solver, const IrInstance *instance, size_t trials);
