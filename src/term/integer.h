// Exact integers, as terms that are widened before every operation so that nothing wraps.
#pragma once

#include "term/term.h"

enum {
    INTEGER_LARGEST_SHIFT = 256,
};

typedef struct {
    Term *term;
    bool is_signed; // How the term's bits are read.
} Integer;

// Reads the bits as a number, and drops those that are visibly redundant.
Integer integer_of(Terms *terms, Term *term, bool is_signed);
Integer integer_number(Terms *terms, int64_t number);
// Whether it is a constant that fits, and then its value.
bool integer_to_number(Integer integer, int64_t *number);
// The integer modulo 2^width.
Term *integer_bits(Terms *terms, Integer integer, unsigned width);

Integer integer_add(Terms *terms, Integer a, Integer b);
Integer integer_subtract(Terms *terms, Integer a, Integer b);
Integer integer_multiply(Terms *terms, Integer a, Integer b);
// These round towards zero, as C does. The caller rules out a zero divisor.
Integer integer_divide(Terms *terms, Integer a, Integer b);
Integer integer_remainder(Terms *terms, Integer a, Integer b);
// The caller rules out a negative amount, and on the left one that is not constant and above INTEGER_LARGEST_SHIFT.
Integer integer_shift_left(Terms *terms, Integer a, Integer amount);
Integer integer_shift_right(Terms *terms, Integer a, Integer amount);

Integer integer_not(Terms *terms, Integer a);
Integer integer_and(Terms *terms, Integer a, Integer b);
Integer integer_or(Terms *terms, Integer a, Integer b);
Integer integer_xor(Terms *terms, Integer a, Integer b);
Integer integer_ite(Terms *terms, Term *condition, Integer then, Integer otherwise);

Term *integer_equal(Terms *terms, Integer a, Integer b);
Term *integer_less(Terms *terms, Integer a, Integer b);
Term *integer_is_negative(Terms *terms, Integer a);
// Whether `width` bits can hold it, when they are read as signed or as unsigned.
Term *integer_fits(Terms *terms, Integer a, unsigned width, bool is_signed);
// low <= a <= high
Term *integer_within(Terms *terms, Integer a, int64_t low, int64_t high);
