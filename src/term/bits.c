#include "term/bits.h"

#include "term/floating.h"

#include <string.h>

_Static_assert(GMP_LIMB_BITS == WORD_BITS, "a GMP limb must be one word");

bool bits_equal(Bits a, Bits b) {
    return a.width == b.width && memcmp(a.words, b.words, bits_word_count(a.width) * sizeof(uint64_t)) == 0;
}

unsigned bits_count_ones(Bits bits) {
    unsigned count = 0;
    for (unsigned i = 0; i < bits_word_count(bits.width); i++)
        count += (unsigned)__builtin_popcountll(bits.words[i]);
    return count;
}

unsigned bits_leading_zeros(Bits bits) {
    for (unsigned i = bits_word_count(bits.width); i-- > 0;)
        if (bits.words[i])
            return bits.width - i * WORD_BITS - bits_needed(bits.words[i]);
    return bits.width;
}

unsigned bits_trailing_zeros(Bits bits) {
    for (unsigned i = 0; i < bits_word_count(bits.width); i++)
        if (bits.words[i])
            return i * WORD_BITS + (unsigned)__builtin_ctzll(bits.words[i]);
    return bits.width;
}

void bits_trim(uint64_t *words, unsigned width) {
    if (width % WORD_BITS)
        words[width / WORD_BITS] &= bits_low_mask(width % WORD_BITS);
}

void bits_copy(uint64_t *to, unsigned to_offset, const uint64_t *from, unsigned from_offset, unsigned width) {
    while (width) {
        unsigned to_shift = to_offset % WORD_BITS;
        unsigned from_shift = from_offset % WORD_BITS;
        unsigned room = WORD_BITS - MAX(to_shift, from_shift);
        unsigned step = MIN(width, room);
        uint64_t mask = bits_low_mask(step);
        uint64_t piece = from[from_offset / WORD_BITS] >> from_shift & mask;
        uint64_t *word = &to[to_offset / WORD_BITS];
        *word = (*word & ~(mask << to_shift)) | piece << to_shift;
        to_offset += step;
        from_offset += step;
        width -= step;
    }
}

void bits_to_integer(mpz_t integer, Bits bits, bool is_signed) {
    mpz_import(integer, bits_word_count(bits.width), -1, sizeof(uint64_t), 0, 0, bits.words);
    if (is_signed && bits_get(bits, bits.width - 1))
        mpz_cdiv_r_2exp(integer, integer, bits.width);
}

void bits_from_integer(uint64_t *words, unsigned width, const mpz_t integer) {
    mp_size_t count = bits_word_count(width);
    for (mp_size_t i = 0; i < count; i++)
        words[i] = mpz_getlimbn(integer, i);
    if (mpz_sgn(integer) < 0)
        mpn_neg(words, words, count);
    bits_trim(words, width);
}

static uint64_t sample_float(unsigned width, Random *random) {
    unsigned fraction_width = floating_precision(width) - 1;
    uint64_t top = bits_low_mask(width - 1 - fraction_width);
    uint64_t bias = top / 2;
    const uint64_t exponents[] = {0, 1, top, top - 1, bias, bias - 1, bias + random_below(random, 66), bias / 2};
    uint64_t uniform = random_next(random);
    const uint64_t fractions[] = {0, 0, 1, UINT64_MAX, uniform, uniform << (fraction_width - 3)};
    uint64_t exponent = exponents[random_below(random, COUNT_OF(exponents))] & top;
    uint64_t fraction = fractions[random_below(random, COUNT_OF(fractions))] & bits_low_mask(fraction_width);
    return random_next(random) << (width - 1) | exponent << fraction_width | fraction;
}

static uint64_t sample_word(unsigned width, Random *random) {
    uint64_t sign = UINT64_C(1) << (width - 1);
    unsigned position = random_below(random, width);
    uint64_t uniform = random_next(random);
    const uint64_t choices[] = {
        0,
        UINT64_MAX,
        sign,
        sign - 1,
        uniform & 3,
        -(uniform & 7),
        position,
        width - 1 + (uniform & 3),
        UINT64_C(1) << position,
        bits_low_mask(position),
        ~bits_low_mask(position),
        uniform & bits_low_mask(position),
        floating_precision(width) ? sample_float(width, random) : uniform,
        width >= 32 && floating_precision(width) ? sample_float(width, random) : uniform,
        uniform,
        uniform,
        uniform,
        uniform,
    };
    return choices[random_below(random, COUNT_OF(choices))];
}

void bits_sample(uint64_t *words, unsigned width, Random *random) {
    for (unsigned offset = 0; offset < width; offset += WORD_BITS)
        words[offset / WORD_BITS] = sample_word(MIN(width - offset, (unsigned)WORD_BITS), random);
    bits_trim(words, width);
}

const char *bits_format_hex(Arena *arena, Bits bits) {
    unsigned digits = (bits.width + 3) / 4;
    char *text = arena_allocate(arena, digits + 3);
    text[0] = '0';
    text[1] = 'x';
    for (unsigned i = 0; i < digits; i++)
        text[digits + 1 - i] = "0123456789abcdef"[bits.words[i / 16] >> i % 16 * 4 & 15];
    return text;
}

const char *bits_format_number(Arena *arena, Bits bits, bool is_signed, unsigned largest_decimal) {
    mpz_t number;
    mpz_init(number);
    bits_to_integer(number, bits, is_signed);
    size_t size = bits.width / 3 + 8;
    char *text = arena_allocate(arena, size);
    gmp_snprintf(text, size, mpz_cmpabs_ui(number, largest_decimal) <= 0 ? "%Zd" : "%#Zx", number);
    mpz_clear(number);
    return text;
}
