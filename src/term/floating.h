// IEEE 754 on concrete values, computed with MPFR so that nothing depends on the host's floating point.
#pragma once

#include "term/term.h"

// Semantics files name these by number, in x86's order.
typedef enum {
    ROUND_NEAREST = 0,
    ROUND_DOWN = 1,
    ROUND_UP = 2,
    ROUND_TO_ZERO = 3,
    ROUND_NEAREST_AWAY = 4, // Only for rounding to an integer.
} Rounding;

// The significand's bits, the hidden one included, or 0 if no format has this width. The formats are half, single and
// double, and one of 8 bits on which tests can prove identities quickly.
unsigned floating_precision(unsigned width);

// Positive and quiet, with no payload.
uint64_t floating_default_nan(unsigned width);

// Converts a double as LLVM does a literal, keeping a NaN's sign and payload. Says whether it was exact.
bool floating_from_double(uint64_t double_bits, unsigned width, uint64_t *bits);

void floating_evaluate(const Term *term, const Bits *operands, uint64_t *result);
