// LLVM's disassembler, one instruction at a time, with every feature of the target turned on.
#pragma once

#include "machine/target.h"

typedef struct Decoder Decoder;

typedef struct {
    Arena *arena;
    VECTOR(uint64_t) addresses;
} DecodedPlaces;

Decoder *decoder_create(const Target *target);
// One that adds to `places` what the instructions that it reads branch to, or refer to by a distance from themselves.
Decoder *decoder_create_noting(const Target *target, DecodedPlaces *places);
void decoder_destroy(Decoder *decoder);

// Appends the instruction at the start of the bytes as LLVM prints it, with single spaces, or the two that one word
// holds. Returns its size, or 0 if the bytes are no instruction. The words of a packet must be given in order.
size_t decoder_read(Arena *arena, Decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address,
                    StringList *instructions);

// For a target whose instructions are each one word: the instruction in each word, or NULL if it holds none.
const char **decoder_print_words(Arena *arena, const Target *target, const uint32_t *words, size_t count);
