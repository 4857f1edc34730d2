// How much work an engine may still do. It is counted in effort (see Limits), so only the deadline goes by the clock.
#pragma once

#include "base/clock.h"
#include "base/limit.h"
#include "prove/solver.h"

#include <stdbool.h>

typedef struct {
    double deadline; // By clock_seconds.
    double effort;   // Spent so far.
    double effort_limit;
    const Terms *terms; // Their `work` counts too. May be NULL.
} Meter;

static inline double meter_spent(const Meter *meter) {
    return meter->effort + (meter->terms ? (double)meter->terms->work * EFFORT_PER_TERM_STEP : 0);
}

static inline double meter_left(const Meter *meter) {
    return meter->effort_limit - meter_spent(meter);
}

static inline bool meter_is_spent(const Meter *meter) {
    return meter_left(meter) <= 0 || limit_is_reached(meter->deadline);
}

// Allows no more than this much further effort. Returns the old limit, for the caller to restore.
static inline double meter_limit(Meter *meter, double effort) {
    double outer = meter->effort_limit;
    meter->effort_limit = MIN(outer, meter_spent(meter) + effort);
    return outer;
}
