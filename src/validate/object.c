#include "validate/object.h"

#include "base/text.h"

#include <gelf.h>
#include <stdlib.h>

typedef struct {
    Arena *arena;
    Elf *elf;
    Object *object;
} Parser;

bool object_is_elf(const char *bytes, size_t size) {
    return size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0;
}

uint64_t object_number(const uint8_t *bytes, unsigned size, bool big_endian) {
    uint64_t number = 0;
    for (unsigned i = 0; i < size; i++)
        number |= (uint64_t)bytes[big_endian ? size - 1 - i : i] << 8 * i;
    return number;
}

static const char *string_at(const Parser *parser, size_t table, size_t offset) {
    const char *text = elf_strptr(parser->elf, table, offset);
    return text ? arena_string(parser->arena, text, strlen(text)) : "";
}

static bool read_sections(Parser *parser, const char *bytes, size_t size) {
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
                           .entry_size =
                               (header.sh_flags & (SHF_MERGE | SHF_STRINGS)) == SHF_MERGE ? header.sh_entsize : 0,
                           .is_loaded = header.sh_flags & SHF_ALLOC,
                           .is_writable = header.sh_flags & SHF_WRITE,
                           .is_code = has_bytes && header.sh_flags & SHF_EXECINSTR};
        VECTOR_PUSH(parser->arena, &parser->object->sections, section);
    }
    return true;
}

static bool read_symbols(Parser *parser, Elf_Scn *table, const GElf_Shdr *header) {
    Object *object = parser->object;
    Elf_Data *data = elf_getdata(table, NULL);
    GElf_Sym entry;
    for (int i = 0; data && gelf_getsym(data, i, &entry); i++) {
        Symbol symbol = {.name = string_at(parser, header->sh_link, entry.st_name),
                         .size = entry.st_size,
                         .is_thread_local = GELF_ST_TYPE(entry.st_info) == STT_TLS};
        if (entry.st_shndx == SHN_XINDEX ||
            (entry.st_shndx < SHN_LORESERVE && entry.st_shndx >= object->sections.count))
            return false;
        if (entry.st_shndx != SHN_UNDEF && entry.st_shndx < SHN_LORESERVE) {
            symbol.section = &object->sections.items[entry.st_shndx];
            symbol.offset = entry.st_value;
            symbol.name = GELF_ST_TYPE(entry.st_info) == STT_SECTION ? symbol.section->name : symbol.name;
        }
        if (GELF_ST_TYPE(entry.st_info) == STT_FILE)
            symbol.name = "";
        VECTOR_PUSH(parser->arena, &object->symbols, symbol);
    }
    VECTOR_EACH (symbol, &object->symbols)
        map_put_string(parser->arena, &object->symbols_by_name, symbol->name, symbol);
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

static bool read_relocations(Parser *parser, Elf_Scn *table, const GElf_Shdr *header) {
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
                                 &object->symbols.items[GELF_R_SYM(entry.r_info)], entry.r_addend};
        if (relocation.type)
            VECTOR_PUSH(parser->arena, &section->relocations, relocation);
    }
    if (section->relocations.count)
        qsort(section->relocations.items, section->relocations.count, sizeof(Relocation), compare_relocations);
    return true;
}

static bool read_tables(Parser *parser) {
    static const unsigned COMPACT_RELOCATIONS = 0x40000014;
    GElf_Shdr header;
    for (Elf_Scn *table = elf_nextscn(parser->elf, NULL); table; table = elf_nextscn(parser->elf, table))
        if (gelf_getshdr(table, &header)->sh_type == SHT_SYMTAB &&
            (parser->object->symbols.count || !read_symbols(parser, table, &header)))
            return false;
    for (Elf_Scn *table = elf_nextscn(parser->elf, NULL); table; table = elf_nextscn(parser->elf, table)) {
        unsigned type = gelf_getshdr(table, &header)->sh_type;
        if (type == COMPACT_RELOCATIONS ||
            ((type == SHT_REL || type == SHT_RELA) && !read_relocations(parser, table, &header)))
            return false;
    }
    return true;
}

Object *object_parse(Arena *arena, const char *path, const char *bytes, size_t size, const char **problem) {
    elf_version(EV_CURRENT);
    char *image = arena_copy(arena, bytes, size);
    Parser parser = {arena, elf_memory(image, size), ARENA_NEW(arena, Object)};
    GElf_Ehdr header;
    *problem = NULL;
    if (!parser.elf || !gelf_getehdr(parser.elf, &header)) {
        *problem = "it is not an ELF object";
    } else if (header.e_type != ET_REL) {
        *problem = "it is already linked; give the object file";
    } else {
        *parser.object = (Object){.path = path,
                                  .machine = header.e_machine,
                                  .big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB,
                                  .bytes = image,
                                  .size = size};
        if (!read_sections(&parser, image, size) || !read_tables(&parser))
            *problem = "its sections, symbols or relocations are damaged, or in a form that is not read";
    }
    elf_end(parser.elf);
    return *problem ? NULL : parser.object;
}

static size_t first_at_or_after(const Section *section, uint64_t offset) {
    size_t low = 0;
    size_t high = section->relocations.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (section->relocations.items[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Relocation *object_relocations(const Section *section, uint64_t offset, uint64_t end, size_t *count) {
    size_t first = first_at_or_after(section, offset);
    *count = first_at_or_after(section, end) - first;
    return *count ? &section->relocations.items[first] : NULL;
}
