// Register allocation: joins the two ends of each copy where their lives allow it, hands out registers in order of
// need, and spills what gets none.
#pragma once

#include "select/code.h"

// Gives each virtual register its first cell or its slot. Returns false after noting a problem in the code.
bool allocate_registers(Code *code);

// The cells of the file that a function must give back as it found them.
uint64_t allocate_preserved(const Target *target, const RegisterFile *file);

// In spill.c: gives the registers that were just marked as spilled their slots, and rewrites their uses.
void allocate_spill(Code *code, const bool *is_chosen);
