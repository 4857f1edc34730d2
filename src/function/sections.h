// Whether a section's name suits what it holds. Linker scripts and start-up code go by names: `.noinit` is never
// loaded, `.bss` is cleared, and `.rodata` may be in ROM. So a name that the IR does not ask for must be a usual one.
#pragma once

#include "ir/function.h"
#include "machine/target.h"
#include "object/object.h"

// Why the section may not hold what the IR gives no section, as a whole reason, or NULL.
const char *sections_unasked_refusal(Arena *arena, const Section *section);
// The same for a section that the function uses, unless the IR asks for it, for the function or one of its globals.
const char *sections_refusal(Arena *arena, const Object *object, const IrFunction *function, const Section *section);
// Why a load from a section of code may fault, or may not find the piece's bytes as they stand, or NULL.
const char *sections_read_refusal(const Target *target, const Section *section, SectionPiece piece);
