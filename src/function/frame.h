// Where the allocas of a function with events lie in the machine's frame.
//
// The IR may put an alloca anywhere, so any places that pass the checks here are sound, and bad ones only fail a proof.
// They are guessed from a run in which the allocas had none: from the addresses that calls are given, and from the
// accesses of both sides.
#pragma once

#include "function/segment.h"

// Gives the byval arguments their places, and the allocas those that were found in an earlier run, which may be NULL.
void frame_apply(Segment *segment, const FrameLayout *found, const CodeHints *hints);
// Whether some alloca has no place, and is not known to need none.
bool frame_is_open(const Segment *segment);
// The segment has run. Returns its places and any more that can be guessed.
const FrameLayout *frame_improve(Segment *segment);
