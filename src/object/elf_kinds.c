#include "object/elf_kinds.h"

#include "base/known.h"
#include "base/text.h"

#include "targets/port.h"
#include <inttypes.h>

#define NAMED(constant)                                                                                                \
    { constant, #constant }

static const ElfName SECTION_TYPES[] = {NAMED(SHT_PROGBITS),   NAMED(SHT_NOBITS),     NAMED(SHT_NOTE),
                                        NAMED(SHT_INIT_ARRAY), NAMED(SHT_FINI_ARRAY), {0}};
static const ElfName SECTION_FLAGS[] = {NAMED(SHF_WRITE),
                                        NAMED(SHF_ALLOC),
                                        NAMED(SHF_EXECINSTR),
                                        NAMED(SHF_MERGE),
                                        NAMED(SHF_STRINGS),
                                        NAMED(SHF_LINK_ORDER),
                                        NAMED(SHF_GROUP),
                                        NAMED(SHF_TLS),
                                        NAMED(SHF_COMPRESSED),
                                        NAMED(SHF_EXCLUDE),
                                        {0x200000, "SHF_GNU_RETAIN"},
                                        {0}};
static const ElfName BINDINGS[] = {NAMED(STB_LOCAL), NAMED(STB_GLOBAL), NAMED(STB_WEAK), NAMED(STB_GNU_UNIQUE), {0}};
static const ElfName SYMBOL_TYPES[] = {NAMED(STT_NOTYPE),  NAMED(STT_OBJECT),    NAMED(STT_FUNC),
                                       NAMED(STT_SECTION), NAMED(STT_FILE),      NAMED(STT_COMMON),
                                       NAMED(STT_TLS),     NAMED(STT_GNU_IFUNC), {0}};
static const ElfName SPECIAL_SECTIONS[] = {NAMED(SHN_UNDEF), NAMED(SHN_ABS), NAMED(SHN_COMMON), {0}};

typedef struct {
    Arena *arena;
    const char *list;
    const char *owner; // The name of the section or the symbol.
    const char *refusal;
} KindCheck;

static const char *elf_name(const ElfName *names, uint64_t value) {
    while (names->name && names->value != value)
        names++;
    return names->name;
}

static void check_value(KindCheck *check, const ElfName *names, const char *field, uint64_t value) {
    const char *name =
        elf_name(names, value) ? elf_name(names, value) : arena_format(check->arena, "%s %#" PRIx64, field, value);
    const char *refusal = check->refusal ? NULL : known_refusal(check->arena, check->list, name);
    if (refusal)
        check->refusal = arena_format(check->arena, "in %s, %s", check->owner, refusal);
}

static bool can_be_merged(const Section *section) {
    if (!section->bytes || section->is_writable || section->is_code || section->size % section->entry_size)
        return false;
    for (uint64_t i = 0; section->has_strings && i < MIN(section->entry_size, section->size); i++)
        if (section->bytes[section->size - 1 - i])
            return false;
    return true;
}

// Linkers gather these by name, and the whole is then what its name says, whatever flags a piece has.
static bool belies_name(const Section *section) {
    if (text_matches_any(section->name, ".tdata .tdata.* .tbss .tbss.* .tcommon .gnu.linkonce.td.* .gnu.linkonce.tb.*"))
        return !section->is_thread_local;
    if (text_matches_any(section->name,
                         ".text .text.* .stub .plt .plt.* .iplt .glue_7* .*_veneer .v4_bx .gnu.linkonce.t.*"))
        return section->is_writable;
    return (section->is_thread_local || section->is_code) &&
           text_matches_any(
               section->name,
               ".data .data.* .data1 .rodata .rodata.* .rodata1 .bss .bss.* .sdata .sdata.* .sbss .sbss.* .scommon* "
               ".ldata .ldata.* .lrodata .lrodata.* .lbss .lbss.* .dynbss .dynlbss COMMON LARGE_COMMON "
               ".gnu.linkonce.*");
}

const char *elf_section_refusal(Arena *arena, unsigned machine, const Section *section, const GElf_Shdr *header) {
    if (!(header->sh_flags & SHF_ALLOC))
        return arena_format(arena, "the section %s, which is not loaded, is not modelled", section->name);
    if (section->is_code && section->is_writable)
        return arena_format(arena, "the section %s, whose code is writable, is not modelled", section->name);
    if (section->is_thread_local && !section->is_writable)
        return arena_format(arena, "the section %s, which is thread-local and constant, is not modelled",
                            section->name);
    if (belies_name(section))
        return arena_format(arena, "the section %s has other flags than linkers give to one of that name",
                            section->name);
    if (section->entry_size && !can_be_merged(section))
        return arena_format(arena, "the mergeable section %s does not consist of whole constants", section->name);
    KindCheck check = {arena, "sections", section->name, known_refusal(arena, "section-names", section->name)};
    check_value(&check, SECTION_TYPES, "sh_type", header->sh_type);
    const Port *port = port_of_machine(machine);
    for (uint64_t flags = header->sh_flags; flags; flags &= flags - 1) {
        bool is_own = port && elf_name(port->code->section_flags, flags & -flags);
        check_value(&check, is_own ? port->code->section_flags : SECTION_FLAGS, "sh_flags", flags & -flags);
    }
    return check.refusal;
}

bool elf_is_large(unsigned machine, const GElf_Shdr *header) {
    const Port *port = port_of_machine(machine);
    for (const ElfName *flag = port ? port->code->section_flags : &(ElfName){0}; flag->name; flag++)
        if (header->sh_flags & flag->value && text_ends_with(flag->name, "_LARGE"))
            return true;
    return false;
}

bool elf_is_common(unsigned machine, const GElf_Sym *entry) {
    const Port *port = entry->st_shndx >= SHN_LOPROC ? port_of_machine(machine) : NULL;
    return entry->st_shndx == SHN_COMMON || (port && entry->st_shndx < SHN_LOPROC + port->code->small_commons);
}

const char *elf_symbol_refusal(Arena *arena, unsigned machine, const char *name, const GElf_Sym *entry) {
    if (entry->st_shndx == SHN_UNDEF && (!*name || GELF_ST_BIND(entry->st_info) == STB_LOCAL))
        return "a relocation with no symbol is not modelled";
    KindCheck check = {arena, "symbols", name, NULL};
    check_value(&check, BINDINGS, "binding", GELF_ST_BIND(entry->st_info));
    check_value(&check, SYMBOL_TYPES, "type", GELF_ST_TYPE(entry->st_info));
    if (entry->st_shndx == SHN_UNDEF || entry->st_shndx >= SHN_LORESERVE)
        check_value(&check, SPECIAL_SECTIONS, "st_shndx", elf_is_common(machine, entry) ? SHN_COMMON : entry->st_shndx);
    if (entry->st_other != GELF_ST_VISIBILITY(entry->st_other))
        check_value(&check, &(ElfName){0}, "st_other", entry->st_other);
    return check.refusal;
}
