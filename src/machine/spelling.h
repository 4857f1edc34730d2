// Writes an instruction that was matched as assembly again, with physical registers and numbers.
#pragma once

#include "base/text.h"
#include "machine/match.h"

typedef struct {
    Text text;
    Map numbers; // From each virtual register to the `unsigned` number that it has.
    const char *(*immediate)(void *context, Arena *arena, const Operand *operand);
    void *context;
} Spelling;

void spelling_append(Spelling *spelling, const Target *target, const Operand *operand);
// The same register with no virtual one in it.
RegisterRef spelling_resolve(const Spelling *spelling, RegisterRef reference);
