// Makes a harness into a static Linux program, so that no linker is needed.
#pragma once

#include "oracle/backend.h"

typedef struct {
    bool is_64_bit;
    uint16_t machine; // As in an ELF header.
    uint32_t flags;
} ExecutableFormat;

// Adds the program to the command, as a file and as the next argument. It has the workspace and the page mapped.
void executable_add(Arena *arena, Command *command, ExecutableFormat format, Code code);
