// Conversions between floating point and whole numbers, spelt out in bit-vector operations. In our tests, Z3 4.8.12's
// own versions disagree with IEEE 754 on some formats and rounding modes, so it is never given them.
#pragma once

#include "term/term.h"

// The term is a TERM_FROUND, a TERM_FTO_SIGNED or a TERM_FFROM_SIGNED.
Term *lower_rounding(Terms *terms, const Term *term);
