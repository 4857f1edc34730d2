// Reading Hexagon's packets out of an object.
#include "base/text.h"
#include "validate/port.h"

#include <elf.h>

enum {
    WORD = 4,

    // Bits 15 and 14 of a word.
    PARSE_DUPLEX = 0,
    PARSE_LOOP_END = 2,
    PARSE_LAST = 3,

    R_HEX_B22_PCREL = 1,
    R_HEX_LO16 = 4,
    R_HEX_HI16 = 5,
    R_HEX_32 = 6,
    R_HEX_GPREL16_0 = 9,
    R_HEX_GPREL16_3 = 12,
    R_HEX_B32_PCREL_X = 16,
    R_HEX_32_6_X = 17,
    R_HEX_B22_PCREL_X = 18,
    R_HEX_32_PCREL = 31,
    R_HEX_PLT_B22_PCREL = 36,
    R_HEX_GOTREL_32_6_X = 66,
    R_HEX_GOT_32_6_X = 69,
};

// An access from gp is read as one at the symbol's own address.
static const RelocationKind RELOCATIONS[] = {
    {R_HEX_32, WORD, 0},
    {R_HEX_32_PCREL, WORD, RELOCATION_RELATIVE},
    {R_HEX_LO16, 0, 0},
    {R_HEX_HI16, 0, 0},
    {R_HEX_GPREL16_0, 0, 0},
    {R_HEX_GPREL16_0 + 1, 0, 0},
    {R_HEX_GPREL16_0 + 2, 0, 0},
    {R_HEX_GPREL16_3, 0, 0},
    {R_HEX_32_6_X, 0, 0},
    {R_HEX_B32_PCREL_X, 0, RELOCATION_RELATIVE},
    {R_HEX_GOTREL_32_6_X, 0, RELOCATION_FROM_TABLE},
    {R_HEX_GOT_32_6_X, 0, RELOCATION_FROM_TABLE | RELOCATION_OF_ENTRY},
    {0},
};

// A relocation on an extender gives the upper 26 bits, and one on the next word must give the rest of the same value.
static bool continues(const Relocation *upper, const Relocation *lower) {
    return upper && lower && lower->symbol == upper->symbol &&
           lower->addend == upper->addend + (upper->type == R_HEX_B32_PCREL_X ? WORD : 0);
}

static const char *named(Fetch *fetch, const char *text, const Relocation *extender, const Relocation *own) {
    const Relocation *used = extender ? extender : own;
    const char *old = "##0";
    const char *prefix = "##";
    bool is_half = !extender && (own->type == R_HEX_LO16 || own->type == R_HEX_HI16);
    if (is_half)
        old = "#0", prefix = "#";
    else if (!extender && own->type >= R_HEX_GPREL16_0 && own->type <= R_HEX_GPREL16_3)
        old = "gp+#0";
    else if (!continues(extender, own))
        return NULL;
    const char *name = fetch->name(fetch, used, used->addend, used->type == R_HEX_HI16 ? 16 : 0, is_half ? 16 : 32);
    return fetch_replace(fetch, text, old, arena_format(fetch->arena, "%s%s", prefix, name));
}

static void add_word(Fetch *fetch, StringList halves, const Relocation *extender, const Relocation *own) {
    if (own && (own->type == R_HEX_B22_PCREL || own->type == R_HEX_B22_PCREL_X || own->type == R_HEX_PLT_B22_PCREL))
        fetch->unsupported = arena_format(fetch->arena, "a call to %s", own->symbol->name);
    else if ((extender || own) && !(halves.items[0] = named(fetch, halves.items[0], extender, own)))
        fetch_refuse_relocation(fetch, extender ? extender : own);
    else
        VECTOR_EACH (half, &halves)
            VECTOR_PUSH(fetch->arena, &fetch->instructions, *half);
}

static void fetch_packet(Fetch *fetch) {
    const Relocation *extender = NULL;
    for (uint64_t offset = fetch->offset; offset + WORD <= fetch->end; offset += WORD) {
        const uint8_t *bytes = fetch->section->bytes + offset;
        StringList halves = {0};
        if (!decoder_read(fetch->arena, fetch->decoder, bytes, fetch->end - offset, offset - fetch->offset, &halves))
            return;
        size_t count = 0;
        const Relocation *relocation = object_relocations(fetch->section, offset, offset + WORD, &count);
        bool is_extender = text_starts_with(halves.items[0], "immext");
        if (count > 1)
            fetch_refuse_relocation(fetch, relocation);
        if (!is_extender)
            add_word(fetch, halves, extender, count ? relocation : NULL);
        extender = is_extender && count ? relocation : NULL;
        unsigned parse = bytes[1] >> 6;
        if (parse == PARSE_LOOP_END)
            fetch->unsupported = "a loop";
        if (parse == PARSE_LAST || parse == PARSE_DUPLEX) {
            fetch->size = offset + WORD - fetch->offset;
            return;
        }
    }
}

const CodePort HEXAGON_CODE = {
    .machine = EM_QDSP6,
    .relocations = RELOCATIONS,
    .constant_sections = ".data.rel.ro .gnu.linkonce.l .lita .lit4 .lit8",
    .idle_directives = "",
    .fetch = fetch_packet,
    .call = "r29 = add(r29,##delta)\ncall entry\nr29 = add(r29,##-delta)\njump done\n",
};
