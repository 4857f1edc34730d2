// Circuits for the operations on words. Every result is new, and the operands of one operation have one width.
#pragma once

#include "prove/circuit.h"
#include "term/bits.h"

// Lowest bit first.
typedef struct {
    Wire *wires;
    unsigned width;
} Word;

Word word_fill(Circuit *circuit, Wire wire, unsigned width);
Word word_constant(Circuit *circuit, Bits bits);
// Each bit is inverted if the condition holds.
Word word_invert(Circuit *circuit, Word a, Wire condition);
Word word_select(Circuit *circuit, Wire condition, Word then, Word otherwise);

Wire word_equal(Circuit *circuit, Word a, Word b);
Wire word_less(Circuit *circuit, Word a, Word b, bool is_signed);

Word word_add(Circuit *circuit, Word a, Word b);
Word word_subtract(Circuit *circuit, Word a, Word b);
Word word_multiply(Circuit *circuit, Word a, Word b);
Word word_scale(Circuit *circuit, Word a, Bits factor);

// Division by zero is SMT-LIB's.
typedef struct {
    Word quotient;
    Word remainder;
} Division;

Division word_divide(Circuit *circuit, Word a, Word b, bool is_signed);

// The amount has a width of its own. `fill` is what is shifted in.
Word word_shift_right(Circuit *circuit, Word a, Word amount, Wire fill);
Word word_reverse(Circuit *circuit, Word a);

// A count is just wide enough for the operand's width.
Word word_count_ones(Circuit *circuit, Word a);
Word word_trailing_zeros(Circuit *circuit, Word a);
