#include "prove/number.h"

static Number of_limbs(Arena *arena, const mp_limb_t *limbs, size_t count, bool is_negative) {
    const mp_limb_t *copy = count ? arena_copy(arena, limbs, count * sizeof(mp_limb_t)) : ARENA_NEW(arena, mp_limb_t);
    return mpz_roinit_n(arena_allocate(arena, sizeof(mpz_t)), copy, is_negative ? -(mp_size_t)count : (mp_size_t)count);
}

Number number_copy(Arena *arena, mpz_srcptr integer) {
    return of_limbs(arena, mpz_limbs_read(integer), mpz_size(integer), mpz_sgn(integer) < 0);
}

static Number take(Arena *arena, mpz_t integer) {
    Number number = number_copy(arena, integer);
    mpz_clear(integer);
    return number;
}

Number number_small(Arena *arena, long integer) {
    mp_limb_t magnitude = integer < 0 ? -(mp_limb_t)integer : (mp_limb_t)integer;
    return of_limbs(arena, &magnitude, 1, integer < 0);
}

Number number_of_bits(Arena *arena, Bits bits, bool is_signed) {
    mpz_t result;
    mpz_init(result);
    bits_to_integer(result, bits, is_signed);
    return take(arena, result);
}

Number number_power(Arena *arena, unsigned exponent, long offset) {
    mpz_t result;
    mpz_init(result);
    mpz_setbit(result, exponent);
    mpz_add(result, result, number_small(arena, offset));
    return take(arena, result);
}

Number number_negate(Arena *arena, Number a) {
    return of_limbs(arena, mpz_limbs_read(a), mpz_size(a), mpz_sgn(a) > 0);
}

Number number_apply(Arena *arena, void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Number a, Number b) {
    mpz_t result;
    mpz_init(result);
    operation(result, a, b);
    return take(arena, result);
}
