// What a result means for the run that it is in. The exit status and every format go by this.
#pragma once

#include "prove/result.h"

typedef enum {
    STANDING_GOOD,
    STANDING_UNTESTED,
    STANDING_KNOWN, // Undecided or failed, and accepted by the baseline.
    STANDING_UNDECIDED,
    STANDING_FAILED,
    STANDING_COUNT,
} Standing;

// VERDICT_COUNT if the result has none.
Verdict verdict_of(const json_t *result);
Standing standing_of(const json_t *result);
const char *standing_name(Standing standing);
// "error", "warning" or "note".
const char *standing_severity(Standing standing);
