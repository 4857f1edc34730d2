// Exact integers that never change, and live in an arena.
#pragma once

#include "term/bits.h"

typedef mpz_srcptr Number;

Number number_copy(Arena *arena, mpz_srcptr integer);
Number number_small(Arena *arena, long integer);
Number number_of_bits(Arena *arena, Bits bits, bool is_signed);
// 2^exponent + offset
Number number_power(Arena *arena, unsigned exponent, long offset);
Number number_negate(Arena *arena, Number a);
// One of GMP's operations, such as mpz_add or mpz_fdiv_q.
Number number_apply(Arena *arena, void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Number a, Number b);

static inline Number number_min(Number a, Number b) {
    return mpz_cmp(a, b) <= 0 ? a : b;
}

static inline Number number_max(Number a, Number b) {
    return mpz_cmp(a, b) >= 0 ? a : b;
}
