// A seeded generator (SplitMix64), so that every run with the same seed sees the same values.
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_next(Random *random) {
    uint64_t value = random->state += 0x9e3779b97f4a7c15;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

// A value from 0 to bound - 1.
static inline unsigned random_below(Random *random, unsigned bound) {
    return (unsigned)((random_next(random) >> 32) * bound >> 32);
}
