// Concrete bit-vectors of any width: 64-bit words, lowest first, with zeros above the width.
#pragma once

#include "base/arena.h"
#include "base/random.h"

#include <gmp.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    WORD_BITS = 64,
    BITS_MAX_WIDTH = 1 << 16,
    BITS_MAX_WORDS = BITS_MAX_WIDTH / WORD_BITS,
};

typedef struct {
    const uint64_t *words;
    unsigned width;
} Bits;

static inline unsigned bits_word_count(unsigned width) {
    return (width + WORD_BITS - 1) / WORD_BITS;
}

// A word with the low `width` bits set.
static inline uint64_t bits_low_mask(unsigned width) {
    return width >= WORD_BITS ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

// How many bits it takes to write the number: at least one.
static inline unsigned bits_needed(uint64_t number) {
    return WORD_BITS - (unsigned)__builtin_clzll(number | 1);
}

static inline bool bits_get(Bits bits, unsigned index) {
    return bits.words[index / WORD_BITS] >> index % WORD_BITS & 1;
}

bool bits_equal(Bits a, Bits b);
unsigned bits_count_ones(Bits bits);
unsigned bits_leading_zeros(Bits bits);
unsigned bits_trailing_zeros(Bits bits);

// Clears what lies above the width in the last word.
void bits_trim(uint64_t *words, unsigned width);
// Copies `width` bits between any two offsets, and leaves the rest of `to` alone.
void bits_copy(uint64_t *to, unsigned to_offset, const uint64_t *from, unsigned from_offset, unsigned width);

void bits_to_integer(mpz_t integer, Bits bits, bool is_signed);
// Stores the integer modulo 2^width.
void bits_from_integer(uint64_t *words, unsigned width, const mpz_t integer);

// Mostly the values at which arithmetic changes its behaviour, integer and floating-point, and otherwise uniform.
void bits_sample(uint64_t *words, unsigned width, Random *random);

// "0x" and one digit for every four bits of the width.
const char *bits_format_hex(Arena *arena, Bits bits);
// The number, in decimal when it is small and otherwise in hexadecimal with no padding.
const char *bits_format_number(Arena *arena, Bits bits, bool is_signed, unsigned largest_decimal);
