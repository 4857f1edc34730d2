// Floating point, spelt out in bit-vector operations.
#pragma once

#include "term/floating.h"

// Any floating-point operation, in terms of none but TERM_FISNAN. NULL for a square root.
Term *lower_floating(Terms *terms, const Term *term);

// For use between lower.c and lower_arithmetic.c.

Term *lower_arithmetic(Terms *terms, const Term *term);
// Whether rounding moves away from zero. `fraction` is what is dropped, and `whole` is what is kept.
Term *lower_rounds_away(Terms *terms, Rounding mode, Term *is_negative, Term *whole, Term *fraction);
// Rounds to the magnitude of a number of that width. The significand has two or more bits beyond the format's. If its
// highest is set, `exponent` is one less than the biased exponent, and otherwise it is zero.
Term *lower_pack(Terms *terms, Rounding mode, Term *is_negative, Term *significand, Term *exponent, unsigned width);
