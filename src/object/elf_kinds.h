// The types, flags and bindings of ELF's sections and symbols, held against the lists in specs/known/.
#pragma once

#include "object/object.h"

#include <gelf.h>

// Each gives a whole reason why nothing that uses the section or the symbol is modelled, or NULL.
const char *elf_section_refusal(Arena *arena, unsigned machine, const Section *section, const GElf_Shdr *header);
const char *elf_symbol_refusal(Arena *arena, unsigned machine, const char *name, const GElf_Sym *entry);

bool elf_is_common(unsigned machine, const GElf_Sym *entry);
// Whether the section has the flag of large code and data, SHF_X86_64_LARGE.
bool elf_is_large(unsigned machine, const GElf_Shdr *header);
