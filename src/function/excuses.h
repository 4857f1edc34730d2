// Counterexamples that rest on memory which the model takes more strictly than LLVM does.
#pragma once

#include "function/segment.h"
#include "term/evaluator.h"

// What might allow the code to break the obligation on these inputs, or NULL.
const char *excuse_in_memory(const Segment *segment, const Obligation *broken, const Model *model);
