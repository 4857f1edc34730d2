// Whether a relocation can reach its symbol in every program that the function may be linked into.
#pragma once

#include "function/image.h"

// Why a linker may refuse the relocation, or bind it to the wrong definition. NULL if it will not. `definition` is
// the symbol's in the IR, or NULL.
const char *reach_refusal(const Image *image, const Section *section, const Symbol *symbol,
                          const IrDefinition *definition, const RelocationKind *kind, int64_t addend);
