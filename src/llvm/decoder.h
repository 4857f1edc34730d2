// LLVM's disassembler on bare words, for a target whose instructions are each one word.
#pragma once

#include "machine/target.h"

// For each word, the instruction as LLVM prints it, or NULL if it is none.
const char **decoder_print_words(Arena *arena, const Target *target, const uint32_t *words, size_t count);
