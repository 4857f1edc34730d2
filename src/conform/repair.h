// Makes a draft encodable by changing its registers and immediates, and keeps its alternatives.
//
// The draft is run once with all of those unknown, which gives the conditions on them as terms. After that a try costs
// only an evaluation, so that rare values are found: a modified immediate, or four consecutive registers.
#pragma once

#include "conform/draft.h"

// Returns false if it found no way. Without `with_body` it heeds only the operands' conditions, which is far cheaper.
bool repair_draft(Walker *walker, Draft *draft, bool with_body);
