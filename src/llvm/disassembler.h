// LLVM's disassembler, with every feature of the target turned on.
#pragma once

#include "llvm/assembler.h"

// The code under a symbol that has a size.
typedef struct {
    const char *symbol;
    StringList instructions; // As LLVM prints them, with single spaces.
    bool is_valid;           // All of its bytes are instructions.
} Disassembly;

typedef VECTOR(Disassembly) DisassemblyList;

// The assembly must have an object.
DisassemblyList disassembler_symbols(Arena *arena, const Target *target, const Assembly *assembly);
