// Adjusts a trial's registers so that its accesses land near one end of the oracle's page: aligned or not, and inside
// the page or across that end.
#pragma once

#include "conform/prediction.h"

// Bytes from `start` up to `end`, counted from the start of the page.
typedef struct {
    int64_t start;
    int64_t end;
} Extent;

typedef struct {
    const Instance *instance;
    Addresses addresses;
    bool at_start; // Which end of the page it is.
} Steering;

Steering steering_create(const Instance *instance, Random *random);
// Returns false if some access would be far from the page, where it could harm the oracle. Otherwise it sets the extent
// of all accesses. With `is_plain`, it aims at an aligned place inside the page.
bool steering_steer(const Steering *steering, uint8_t *trial, bool is_plain, Random *random, Extent *extent);
