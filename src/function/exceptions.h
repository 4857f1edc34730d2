// The floating-point exceptions of a function with `strictfp`. Their number and their order are free.
#pragma once

#include "function/segment.h"

// Both sides have run. The code raises each that the IR must, and none that the IR does not.
void exceptions_require(Segment *segment);
