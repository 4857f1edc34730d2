#include "object/object.h"

#include "base/text.h"
#include "object/elf_kinds.h"

#include <gelf.h>
#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    Arena *arena;
    Elf *elf;
    Object *object;
} ElfParser;

bool object_is_elf(const char *bytes, size_t size) {
    return size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0;
}

static const char *string_at(const ElfParser *parser, size_t table, size_t offset) {
    const char *text = elf_strptr(parser->elf, table, offset);
    return text ? arena_string(parser->arena, text, strlen(text)) : "";
}

// Hexagon's assembler names a constant's section so, and any copy that a linker keeps in its place is then the same.
static bool is_named_by_contents(const ElfParser *parser, const Section *section) {
    if (!section->bytes || (section->size != 4 && section->size != 8))
        return false;
    unsigned size = (unsigned)section->size;
    return text_equal(section->name, arena_format(parser->arena, ".gnu.linkonce.l%u.CONST_%0*" PRIX64, size,
                                                  2 * (int)size, object_number(section->bytes, size, false)));
}

static bool read_sections(ElfParser *parser, const char *bytes, size_t size) {
    size_t count = 0;
    size_t names = 0;
    if (elf_getshdrnum(parser->elf, &count) != 0 || elf_getshdrstrndx(parser->elf, &names) != 0 || !count)
        return false;
    for (size_t i = 0; i < count; i++) {
        GElf_Shdr header;
        if (!gelf_getshdr(elf_getscn(parser->elf, i), &header))
            return false;
        bool has_bytes = header.sh_type != SHT_NOBITS && header.sh_type != SHT_NULL;
        if (has_bytes && (header.sh_offset > size || header.sh_size > size - header.sh_offset))
            return false;
        Section section = {.name = string_at(parser, names, header.sh_name),
                           .bytes = has_bytes ? (const uint8_t *)bytes + header.sh_offset : NULL,
                           .size = header.sh_size,
                           .alignment = MAX(header.sh_addralign & -header.sh_addralign, 1),
                           .entry_size = header.sh_flags & SHF_MERGE ? header.sh_entsize : 0,
                           .has_strings = header.sh_flags & SHF_STRINGS,
                           .is_writable = header.sh_flags & SHF_WRITE,
                           .is_code = has_bytes && header.sh_flags & SHF_EXECINSTR,
                           .is_thread_local = header.sh_flags & SHF_TLS,
                           .is_large = elf_is_large(parser->object->machine, &header)};
        section.refusal = elf_section_refusal(parser->arena, parser->object->machine, &section, &header);
        // This is the older way to make a group.
        if (text_starts_with(section.name, ".gnu.linkonce.") && !is_named_by_contents(parser, &section))
            section.group = i;
        VECTOR_PUSH(parser->arena, &parser->object->sections, section);
    }
    return true;
}

static Symbol describe_symbol(const ElfParser *parser, const char *name, const GElf_Sym *entry) {
    static const char *const VISIBILITIES[] = {
        [STV_INTERNAL] = "hidden", [STV_HIDDEN] = "hidden", [STV_PROTECTED] = "protected"};
    unsigned binding = GELF_ST_BIND(entry->st_info);
    bool is_common = elf_is_common(parser->object->machine, entry);
    return (Symbol){.name = name,
                    .size = entry->st_size,
                    .common_alignment = is_common ? MAX(entry->st_value, 1) : 0,
                    .binding = binding == STB_LOCAL                  ? SYMBOL_LOCAL
                               : binding == STB_GLOBAL && !is_common ? SYMBOL_GLOBAL
                                                                     : SYMBOL_WEAK,
                    .visibility = VISIBILITIES[GELF_ST_VISIBILITY(entry->st_other)],
                    .is_section = GELF_ST_TYPE(entry->st_info) == STT_SECTION,
                    .is_function = GELF_ST_TYPE(entry->st_info) == STT_FUNC,
                    .is_variable = GELF_ST_TYPE(entry->st_info) == STT_OBJECT,
                    .is_thread_local = GELF_ST_TYPE(entry->st_info) == STT_TLS,
                    .refusal = elf_symbol_refusal(parser->arena, parser->object->machine, name, entry)};
}

static void index_symbol(ElfParser *parser, Symbol *symbol) {
    Object *object = parser->object;
    const char *name = symbol->name;
    if (symbol->section && name[0] == '$' && name[1] && strchr("adt", name[1]) && (!name[2] || name[2] == '.'))
        VECTOR_PUSH(parser->arena, &object->sections.items[symbol->section - object->sections.items].mappings,
                    (MappingSymbol){symbol->offset, name[1] == 'd', name[1] == 't'});
    const Symbol *namesake = map_get_string(&object->symbols_by_name, name);
    if (symbol->is_section || !*name)
        return;
    if (namesake && !symbol->refusal && (symbol->binding == SYMBOL_LOCAL || namesake->binding != SYMBOL_LOCAL))
        symbol->refusal = arena_format(parser->arena, "the object has two symbols named %s", name);
    map_put_string(parser->arena, &object->symbols_by_name, name, symbol);
}

// To a linker, NAME@@VERSION defines NAME too.
static void check_default_version(ElfParser *parser, const Symbol *symbol) {
    const char *mark = strstr(symbol->name, "@@");
    Symbol *plain = mark ? map_get_string(&parser->object->symbols_by_name,
                                          arena_string(parser->arena, symbol->name, (size_t)(mark - symbol->name)))
                         : NULL;
    if (plain && plain->binding != SYMBOL_LOCAL &&
        (plain->section != symbol->section || plain->offset != symbol->offset))
        plain->refusal = arena_format(parser->arena, "a linker takes the symbol %s for %s", symbol->name, plain->name);
}

static bool read_symbols(ElfParser *parser, Elf_Scn *table, const GElf_Shdr *header) {
    Object *object = parser->object;
    Elf_Data *data = elf_getdata(table, NULL);
    GElf_Sym entry;
    for (int i = 0; data && gelf_getsym(data, i, &entry); i++) {
        Symbol symbol = describe_symbol(parser, string_at(parser, header->sh_link, entry.st_name), &entry);
        if (entry.st_shndx == SHN_XINDEX ||
            (entry.st_shndx < SHN_LORESERVE && entry.st_shndx >= object->sections.count))
            return false;
        if (entry.st_shndx != SHN_UNDEF && entry.st_shndx < SHN_LORESERVE) {
            symbol.section = &object->sections.items[entry.st_shndx];
            symbol.offset = entry.st_value;
            symbol.name = symbol.is_section ? symbol.section->name : symbol.name;
            symbol.is_thread_local = symbol.section->is_thread_local;
        }
        if (GELF_ST_TYPE(entry.st_info) == STT_FILE)
            symbol.name = "";
        VECTOR_PUSH(parser->arena, &object->symbols, symbol);
    }
    VECTOR_EACH (symbol, &object->symbols)
        index_symbol(parser, symbol);
    VECTOR_EACH (symbol, &object->symbols)
        check_default_version(parser, symbol);
    return data != NULL;
}

static int compare_relocations(const void *left, const void *right) {
    uint64_t a = ((const Relocation *)left)->offset;
    uint64_t b = ((const Relocation *)right)->offset;
    return (a > b) - (a < b);
}

static bool read_entry(Elf_Data *data, int index, bool has_addend, GElf_Rela *entry) {
    GElf_Rel plain;
    if (has_addend)
        return gelf_getrela(data, index, entry);
    if (!gelf_getrel(data, index, &plain))
        return false;
    *entry = (GElf_Rela){plain.r_offset, plain.r_info, 0};
    return true;
}

static bool read_relocations(ElfParser *parser, Elf_Scn *table, const GElf_Shdr *header) {
    Object *object = parser->object;
    Elf_Data *data = elf_getdata(table, NULL);
    if (!data || header->sh_info >= object->sections.count)
        return false;
    Section *section = &object->sections.items[header->sh_info];
    GElf_Rela entry;
    for (int i = 0; read_entry(data, i, header->sh_type == SHT_RELA, &entry); i++) {
        if (GELF_R_SYM(entry.r_info) >= object->symbols.count || entry.r_offset > section->size)
            return false;
        Relocation relocation = {entry.r_offset, (unsigned)GELF_R_TYPE(entry.r_info),
                                 &object->symbols.items[GELF_R_SYM(entry.r_info)], entry.r_addend,
                                 header->sh_type == SHT_RELA};
        if (relocation.type)
            VECTOR_PUSH(parser->arena, &section->relocations, relocation);
    }
    if (section->relocations.count && section->entry_size)
        section->refusal = arena_format(parser->arena, "the mergeable section %s has relocations", section->name);
    if (section->relocations.count)
        qsort(section->relocations.items, section->relocations.count, sizeof(Relocation), compare_relocations);
    return true;
}

static bool read_group(ElfParser *parser, Elf_Scn *table, const GElf_Shdr *header) {
    Elf_Data *data = elf_getdata(table, NULL);
    if (!data || !data->d_buf || data->d_size < sizeof(Elf32_Word) || header->sh_info >= parser->object->symbols.count)
        return false;
    const Elf32_Word *words = arena_copy(parser->arena, data->d_buf, data->d_size);
    for (size_t i = 1; i < data->d_size / sizeof *words && words[0] & GRP_COMDAT; i++) {
        if (words[i] >= parser->object->sections.count)
            return false;
        parser->object->sections.items[words[i]].group = elf_ndxscn(table);
        parser->object->sections.items[words[i]].signature = parser->object->symbols.items[header->sh_info].name;
    }
    return true;
}

// Android's packed forms and the compact one would be passed over, and the bytes taken as they stand.
static bool holds_packed_relocations(unsigned type) {
    static const unsigned PACKED[] = {19, 0x40000014, 0x60000001, 0x60000002, 0x6fffff00};
    for (size_t i = 0; i < COUNT_OF(PACKED); i++)
        if (type == PACKED[i])
            return true;
    return false;
}

static bool read_tables(ElfParser *parser) {
    GElf_Shdr header;
    for (Elf_Scn *table = elf_nextscn(parser->elf, NULL); table; table = elf_nextscn(parser->elf, table))
        if (gelf_getshdr(table, &header)->sh_type == SHT_SYMTAB &&
            (parser->object->symbols.count || !read_symbols(parser, table, &header)))
            return false;
    for (Elf_Scn *table = elf_nextscn(parser->elf, NULL); table; table = elf_nextscn(parser->elf, table)) {
        unsigned type = gelf_getshdr(table, &header)->sh_type;
        if (holds_packed_relocations(type) || (type == SHT_GROUP && !read_group(parser, table, &header)) ||
            ((type == SHT_REL || type == SHT_RELA) && !read_relocations(parser, table, &header)))
            return false;
    }
    return true;
}

Object *object_parse(Arena *arena, const char *path, const char *bytes, size_t size, const char **problem) {
    elf_version(EV_CURRENT);
    char *image = arena_copy(arena, bytes, size);
    ElfParser parser = {arena, elf_memory(image, size), ARENA_NEW(arena, Object)};
    GElf_Ehdr header;
    *problem = NULL;
    if (!parser.elf || !gelf_getehdr(parser.elf, &header)) {
        *problem = source_is_wide(bytes, size) ? SOURCE_WIDE_MESSAGE : "it is not an ELF object";
    } else if (header.e_type != ET_REL) {
        *problem = "it is already linked; give the object file";
    } else {
        *parser.object = (Object){.path = path,
                                  .machine = header.e_machine,
                                  .flags = header.e_flags,
                                  .system = header.e_ident[EI_OSABI],
                                  .pointer_width = header.e_ident[EI_CLASS] == ELFCLASS64 ? 64 : 32,
                                  .big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB,
                                  .bytes = image,
                                  .size = size};
        if (!read_sections(&parser, image, size) || !read_tables(&parser))
            *problem = "its sections, symbols or relocations are damaged, or in a form that is not read";
    }
    elf_end(parser.elf);
    return *problem ? NULL : parser.object;
}
