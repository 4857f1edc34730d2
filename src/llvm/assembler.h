// LLVM's assembler, with every feature of the target turned on.
#pragma once

#include "machine/target.h"

typedef struct {
    unsigned line; // From 1, or 0 if LLVM gave none.
    const char *message;
} AssemblerError;

typedef struct {
    const char *object; // An ELF object file, or NULL if there were errors.
    size_t size;
    VECTOR(AssemblerError) errors;
} Assembly;

Assembly assembler_assemble(Arena *arena, const Target *target, const char *text);
