// The type of a value that fits in registers, and how a target lays types out. Both sides of a claim use these.
#pragma once

#include <stdbool.h>

typedef enum {
    LANE_INTEGER,
    LANE_FLOAT,
    LANE_POINTER,
} LaneKind;

typedef struct {
    LaneKind kind;
    unsigned lane_width;
    unsigned lanes; // 1 for a scalar.
    bool is_vector;
} Shape;

static inline unsigned shape_width(Shape shape) {
    return shape.lane_width * shape.lanes;
}

typedef struct {
    unsigned pointer_width;
    bool big_endian;
    // A type is aligned to its size, rounded up to a power of two. These are the exceptions, in bytes.
    unsigned scalar_alignment; // The most for any scalar.
    unsigned vector_alignment; // Of a vector of exactly 128 bits.
} DataLayout;
