// Reading Hexagon's packets out of an object.
#include "base/text.h"
#include "validate/port.h"

#include <elf.h>
#include <stdlib.h>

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
    {R_HEX_GPREL16_0, 0, RELOCATION_FROM_BASE},
    {R_HEX_GPREL16_0 + 1, 0, RELOCATION_FROM_BASE},
    {R_HEX_GPREL16_0 + 2, 0, RELOCATION_FROM_BASE},
    {R_HEX_GPREL16_3, 0, RELOCATION_FROM_BASE},
    {R_HEX_32_6_X, 0, 0},
    {R_HEX_B32_PCREL_X, 0, RELOCATION_RELATIVE},
    {R_HEX_GOTREL_32_6_X, 0, RELOCATION_FROM_TABLE},
    {R_HEX_GOT_32_6_X, 0, RELOCATION_FROM_TABLE | RELOCATION_OF_ENTRY},
    {0},
};

// A relocation on an extender gives the upper 26 bits, and one on the next word must give the rest of the same value.
static bool continues(const Relocation *upper, const Relocation *lower) {
    if (!upper || !lower)
        return false;
    const Symbol *a = upper->symbol;
    const Symbol *b = lower->symbol;
    int64_t distance = (int64_t)(b->offset - a->offset) + lower->addend - upper->addend;
    return (a == b || (a->section && a->section == b->section)) &&
           distance == (upper->type == R_HEX_B32_PCREL_X ? WORD : 0);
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

// Decodes the packet, and returns the text of its word at the offset.
static const char *text_at(const Patch *patch, uint64_t wanted) {
    const char *text = "";
    for (uint64_t offset = patch->start; offset + WORD <= patch->end; offset += WORD) {
        StringList halves = {0};
        if (!decoder_read(patch->arena, patch->decoder, patch->bytes + offset, patch->end - offset,
                          offset - patch->start, &halves))
            break;
        text = offset == wanted ? halves.items[0] : text;
        if (patch->bytes[offset + 1] >> 6 == PARSE_LAST || patch->bytes[offset + 1] >> 6 == PARSE_DUPLEX)
            break;
    }
    return text;
}

// An immediate's bits lie differently in each instruction, so the disassembler is asked what each bit is worth. The
// field is zero so far, and is printed after the mark.
static bool spread(const Patch *patch, uint64_t offset, const char *mark, uint64_t value) {
    const char *original = text_at(patch, offset);
    const char *field = strstr(original, mark);
    size_t start = field ? (size_t)(field - original) + strlen(mark) : 0;
    uint8_t wanted[WORD] = {0};
    for (unsigned bit = 0; field && bit < 8 * WORD; bit++) {
        uint8_t mask = (uint8_t)(1U << bit % 8);
        if (bit == 14 || bit == 15)
            continue;
        patch->bytes[offset + bit / 8] ^= mask;
        const char *text = text_at(patch, offset);
        patch->bytes[offset + bit / 8] ^= mask;
        char *rest = NULL;
        uint64_t weight = strncmp(text, original, start) == 0 ? strtoull(text + start, &rest, 10) : 0;
        if (weight & value && text_equal(rest, original + start + 1)) {
            wanted[bit / 8] |= mask;
            value &= ~weight;
        }
    }
    for (unsigned i = 0; i < WORD; i++)
        patch->bytes[offset + i] |= wanted[i];
    return !value;
}

static bool patch_field(const Patch *patch) {
    unsigned type = patch->relocation->type;
    uint64_t offset = patch->relocation->offset;
    uint32_t value = (uint32_t)patch->value;
    if (type == R_HEX_LO16 || type == R_HEX_HI16)
        return spread(patch, offset, "#", type == R_HEX_HI16 ? value >> 16 : value & 0xffff);
    if (type >= R_HEX_GPREL16_0 && type <= R_HEX_GPREL16_3)
        return spread(patch, offset, "gp+#", value - patch->base);
    uint8_t *extender = patch->bytes + offset;
    if (!spread(patch, offset + WORD, "##", value & 0x3f))
        return false;
    uint32_t bits = (value >> 6 & 0x3fff) | value >> 20 << 16;
    for (unsigned i = 0; i < WORD; i++)
        extender[i] |= (uint8_t)(bits >> 8 * i);
    return true;
}

const CodePort HEXAGON_CODE = {
    .machine = EM_QDSP6,
    .relocations = RELOCATIONS,
    .constant_sections = ".data.rel.ro .gnu.linkonce.l .lita .lit4 .lit8",
    .idle_directives = "",
    .fetch = fetch_packet,
    .patch = patch_field,
    // QEMU adds gp even to an extended address, so it is zero unless it is needed.
    .call = "r31 = ##base\ngp = r31\nr29 = add(r29,##delta)\ncall entry\n"
            "r29 = add(r29,##-delta)\nr31 = #0\ngp = r31\njump done\n",
};
