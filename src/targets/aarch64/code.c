// Reading A64 code out of an object. An instruction is little-endian in both byte orders.
#include "base/text.h"
#include "targets/aarch64/parts.h"

#include <elf.h>

enum {
    WORD = 4,
    PAGE_BITS = 12,
};

// That of a page is absolute here, since `adrp` adds its own page to a distance from that page.
static const RelocationKind RELOCATIONS[] = {
    {R_AARCH64_ABS64, 8, 0, 0},
    {R_AARCH64_PREL64, 8, RELOCATION_RELATIVE, 0},
    {R_AARCH64_PREL32, WORD, RELOCATION_RELATIVE, 0},
    {R_AARCH64_ADR_PREL_PG_HI21, 0, RELOCATION_BY_PAGE, 0},
    {R_AARCH64_ADD_ABS_LO12_NC, 0, RELOCATION_BY_PAGE, 0},
    {R_AARCH64_LDST8_ABS_LO12_NC, 0, RELOCATION_BY_PAGE, 0},
    {R_AARCH64_LDST16_ABS_LO12_NC, 0, RELOCATION_BY_PAGE, 0},
    {R_AARCH64_LDST32_ABS_LO12_NC, 0, RELOCATION_BY_PAGE, 0},
    {R_AARCH64_LDST64_ABS_LO12_NC, 0, RELOCATION_BY_PAGE, 0},
    {R_AARCH64_LDST128_ABS_LO12_NC, 0, RELOCATION_BY_PAGE, 0},
    {R_AARCH64_ADR_GOT_PAGE, 0, RELOCATION_BY_PAGE | RELOCATION_OF_ENTRY, 0},
    {R_AARCH64_LD64_GOT_LO12_NC, 0, RELOCATION_BY_PAGE | RELOCATION_OF_ENTRY, 0},
    {R_AARCH64_ADR_PREL_LO21, 0, RELOCATION_TINY | RELOCATION_RELATIVE, 0},
    {R_AARCH64_LD_PREL_LO19, 0, RELOCATION_TINY | RELOCATION_RELATIVE, 0},
    {R_AARCH64_GOT_LD_PREL19, 0, RELOCATION_TINY | RELOCATION_RELATIVE | RELOCATION_OF_ENTRY, 0},
    {R_AARCH64_TLSLE_ADD_TPREL_HI12, 0, RELOCATION_FROM_THREAD, 0},
    {R_AARCH64_TLSLE_ADD_TPREL_LO12_NC, 0, RELOCATION_FROM_THREAD, 0},
    {R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21, 0, RELOCATION_BY_PAGE | RELOCATION_FROM_THREAD | RELOCATION_OF_ENTRY, 0},
    {R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC, 0, RELOCATION_BY_PAGE | RELOCATION_FROM_THREAD | RELOCATION_OF_ENTRY, 0},
    {R_AARCH64_CALL26, 0, RELOCATION_RELATIVE | RELOCATION_OF_STUB, 0},
    {R_AARCH64_JUMP26, 0, RELOCATION_RELATIVE | RELOCATION_OF_STUB, 0},
    {0},
};

typedef enum {
    FIELD_PAGE,     // The distance in pages, in two pieces.
    FIELD_DISTANCE, // The same in bytes.
    FIELD_LITERAL,  // The distance in words, in one piece.
    FIELD_OFFSET,   // The offset in a page, in units of the size that is accessed.
    FIELD_HIGH,     // The 12 bits above those. The linker checks that there are no more.
    FIELD_BRANCH,
} FieldKind;

// The instructions that a relocation suits. The mask takes in the field, which must be empty.
typedef struct {
    unsigned type;
    FieldKind kind;
    uint32_t mask;
    uint32_t bits;
    unsigned scale; // The logarithm of an offset's unit.
} Field;

static const Field FIELDS[] = {
    {R_AARCH64_ADR_PREL_PG_HI21, FIELD_PAGE, 0xffffffe0, 0x90000000, 0},
    {R_AARCH64_ADR_GOT_PAGE, FIELD_PAGE, 0xffffffe0, 0x90000000, 0},
    {R_AARCH64_ADR_PREL_LO21, FIELD_DISTANCE, 0xffffffe0, 0x10000000, 0},
    {R_AARCH64_LD_PREL_LO19, FIELD_LITERAL, 0x3bffffe0, 0x18000000, 0},
    {R_AARCH64_GOT_LD_PREL19, FIELD_LITERAL, 0xffffffe0, 0x58000000, 0},
    {R_AARCH64_ADD_ABS_LO12_NC, FIELD_OFFSET, 0xfffffc00, 0x91000000, 0},
    {R_AARCH64_LDST8_ABS_LO12_NC, FIELD_OFFSET, 0xff3ffc00, 0x39000000, 0},
    {R_AARCH64_LDST8_ABS_LO12_NC, FIELD_OFFSET, 0xffbffc00, 0x3d000000, 0}, // Of a B register.
    {R_AARCH64_LDST16_ABS_LO12_NC, FIELD_OFFSET, 0xfb3ffc00, 0x79000000, 1},
    {R_AARCH64_LDST32_ABS_LO12_NC, FIELD_OFFSET, 0xfb3ffc00, 0xb9000000, 2},
    {R_AARCH64_LDST64_ABS_LO12_NC, FIELD_OFFSET, 0xfb3ffc00, 0xf9000000, 3},
    {R_AARCH64_LDST128_ABS_LO12_NC, FIELD_OFFSET, 0xffbffc00, 0x3d800000, 4},
    {R_AARCH64_LD64_GOT_LO12_NC, FIELD_OFFSET, 0xfffffc00, 0xf9400000, 3},
    {R_AARCH64_TLSLE_ADD_TPREL_HI12, FIELD_HIGH, 0xfffffc00, 0x91400000, 0},
    {R_AARCH64_TLSLE_ADD_TPREL_LO12_NC, FIELD_OFFSET, 0xfffffc00, 0x91000000, 0},
    {R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21, FIELD_PAGE, 0xffffffe0, 0x90000000, 0},
    {R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC, FIELD_OFFSET, 0xfffffc00, 0xf9400000, 3},
    {R_AARCH64_CALL26, FIELD_BRANCH, 0xffffffff, 0x94000000, 0},
    {R_AARCH64_JUMP26, FIELD_BRANCH, 0xffffffff, 0x14000000, 0},
};

static uint32_t word_at(const uint8_t *bytes) {
    return (uint32_t)object_number(bytes, WORD, false);
}

// Linkers disagree on what an addend does to an entry of the global offset table. They may turn the load of a
// thread-local variable's entry into `movk`, which is the same only if it loads its own base.
static bool is_fragile(const Relocation *relocation, uint32_t word) {
    for (const RelocationKind *kind = RELOCATIONS; kind->type; kind++)
        if (kind->type == relocation->type && kind->traits & RELOCATION_OF_ENTRY && relocation->addend)
            return true;
    return relocation->type == R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC && (word ^ word >> 5) & 0x1f;
}

static const Field *field_of(const Relocation *relocation, uint32_t word) {
    for (const Field *field = FIELDS; field < FIELDS + COUNT_OF(FIELDS); field++)
        if (field->type == relocation->type && (word & field->mask) == field->bits)
            return is_fragile(relocation, word) ? NULL : field;
    return NULL;
}

// With an empty field, an `add` may be printed as a `mov`, and an address has no offset. Returns NULL for such a `mov`.
static const char *with_name(Fetch *fetch, const char *text, const Relocation *relocation, const Field *field) {
    Arena *arena = fetch->arena;
    if (field->kind != FIELD_OFFSET) {
        const char *name = fetch->name(fetch, relocation, relocation->addend, 0, 64);
        if (field->kind == FIELD_HIGH)
            return fetch_replace(fetch, text, "#0, lsl #12", arena_format(arena, ":tprel_hi12:%s", name));
        return fetch_replace(fetch, text, "#0", arena_format(arena, field->kind == FIELD_PAGE ? "%s" : "#%s", name));
    }
    const char *name = fetch->name(fetch, relocation, relocation->addend, 0, PAGE_BITS);
    return strchr(text, ']') ? fetch_replace(fetch, text, "]", arena_format(arena, ", :lo12:%s]", name))
                             : fetch_replace(fetch, text, "#0", arena_format(arena, ":lo12:%s", name));
}

// A linker may turn `adrp` and `ldr` into `adrp` and `add`, and those into `nop` and `adr`, if they have one register.
static bool may_be_fused(const Section *section, const Relocation *page, const Relocation *low) {
    bool is_pair = (page->type == R_AARCH64_ADR_GOT_PAGE && low->type == R_AARCH64_LD64_GOT_LO12_NC) ||
                   (page->type == R_AARCH64_ADR_PREL_PG_HI21 && low->type == R_AARCH64_ADD_ABS_LO12_NC);
    if (!is_pair || page->offset + WORD != low->offset || page->symbol != low->symbol ||
        low->offset + WORD > section->size)
        return false;
    uint32_t second = word_at(section->bytes + low->offset);
    return !(((word_at(section->bytes + page->offset) ^ second) | (second ^ second >> 5)) & 0x1f);
}

// Nothing may jump to the second of such a pair.
static const DecoderState *scan_pairs(Arena *arena, const Function *function, const Section *section, uint64_t start,
                                      uint64_t end) {
    (void)function;
    DecoderState *states = NULL;
    size_t count = 0;
    const Relocation *all = object_relocations(section, start - MIN(start, WORD), end, &count);
    for (size_t i = 1; i < count; i++) {
        if (all[i].offset < start || !may_be_fused(section, &all[i - 1], &all[i]))
            continue;
        states = states ? states : ARENA_ARRAY(arena, DecoderState, end - start + 1);
        states[all[i].offset - start].block = 1;
    }
    return states;
}

static void bind_relocation(Fetch *fetch, uint32_t word) {
    size_t count = 0;
    const Relocation *relocation = object_relocations(fetch->section, fetch->offset, fetch->offset + WORD, &count);
    if (!count)
        return;
    const Field *field = count == 1 && relocation->offset == fetch->offset ? field_of(relocation, word) : NULL;
    const char *named = field ? with_name(fetch, fetch->instructions.items[0], relocation, field) : NULL;
    if (named)
        fetch->instructions.items[0] = named;
    else
        fetch_refuse_relocation(fetch, relocation);
}

static Transfer transfer_of(const Fetch *fetch, const char *text) {
    if (text_starts_with(text, "br "))
        return text_equal(text, "br x16") || text_equal(text, "br x17") ? TRANSFER_TRACKED_JUMP : TRANSFER_INNER_JUMP;
    if (text_starts_with(text, "blr "))
        return TRANSFER_TRACKED_CALL;
    if (text_starts_with(text, "ret"))
        return TRANSFER_RETURN;
    if (text_equal(text, "bti jc") || (text_equal(text, "bti j") && !fetch->is_entry))
        return TRANSFER_LANDING_PAD;
    bool takes_calls = text_equal(text, "bti c") || text_equal(text, "paciasp") || text_equal(text, "pacibsp");
    return takes_calls ? TRANSFER_ENTRY_PAD : TRANSFER_PLAIN;
}

// Many of these have the mnemonics of other instructions.
static const char *scalable_extension(uint32_t word) {
    return (word & 0x1e000000) == 0x04000000 ? "SVE" : (word & 0x9e000000) == 0x80000000 ? "SME" : NULL;
}

// A disassembler may pass over a register's field that `smulh`, `umulh` and a comparison with zero do not use. With
// other than its usual bits, the instruction is CONSTRAINED UNPREDICTABLE.
static bool is_irregular(uint32_t word) {
    return ((word & 0xff608000) == 0x9b400000 && (word & 0x7c00) != 0x7c00) ||
           ((word & 0xff20fc0f) == 0x1e202008 && word & 0x1f0000);
}

static void fetch_instruction(Fetch *fetch) {
    const uint8_t *bytes = fetch->section->bytes + fetch->offset;
    fetch->size =
        decoder_read(fetch->arena, fetch->decoder, bytes, fetch->end - fetch->offset, 0, &fetch->instructions);
    if (!fetch->size)
        return;
    uint32_t word = word_at(bytes);
    const char *text = fetch->instructions.items[0];
    const char *extension = scalable_extension(word);
    fetch->transfer = transfer_of(fetch, text);
    // The class of branches to a register, in which bit 21 makes a call.
    if ((word & 0xfe000000) == 0xd6000000)
        fetch_check_hardening(fetch, word >> 21 & 1, (Barriers){0xd5033f9f, 0xd5033fdf, 0xd50330ff});
    if (extension)
        fetch->unsupported =
            arena_format(fetch->arena, "the %s instruction %.*s", extension, (int)strcspn(text, " "), text);
    else if (is_irregular(word))
        fetch->unsupported = arena_format(fetch->arena, "an irregular encoding of `%s`", text);
    else if (fetch->is_entry && fetch->state.block)
        fetch->unsupported = "an entry within a pair that a linker may rewrite";
    else
        bind_relocation(fetch, word);
}

static bool fits_signed(int64_t value, unsigned width) {
    return value >= -(INT64_C(1) << (width - 1)) && value < INT64_C(1) << (width - 1);
}

static bool patch_field(const Patch *patch) {
    uint8_t *bytes = patch->bytes + patch->start;
    uint32_t word = word_at(bytes);
    const Field *field = field_of(patch->relocation, word);
    int64_t value = (int64_t)patch->value;
    bool fits = true;
    if (field->kind == FIELD_OFFSET) {
        word |= (uint32_t)(patch->value & bits_low_mask(PAGE_BITS)) >> field->scale << 10;
    } else if (field->kind == FIELD_HIGH) {
        fits = false; // No oracle has a thread pointer.
    } else if (field->kind == FIELD_LITERAL) {
        fits = fits_signed(value, 21) && value % WORD == 0;
        word |= ((uint32_t)(value >> 2) & 0x7ffff) << 5;
    } else if (field->kind == FIELD_BRANCH) {
        fits = fits_signed(value, 28);
        word |= (uint32_t)(value >> 2) & 0x3ffffff;
    } else {
        if (field->kind == FIELD_PAGE)
            value = (value >> PAGE_BITS) - (int64_t)((patch->address + patch->start) >> PAGE_BITS);
        fits = fits_signed(value, 21);
        word |= ((uint32_t)value & 3) << 29 | ((uint32_t)(value >> 2) & 0x7ffff) << 5;
    }
    for (unsigned i = 0; i < WORD; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
    return fits;
}

#define LOAD_DELTA "movz w30, #(delta & 0xffff)\nmovk w30, #((delta >> 16) & 0xffff), lsl #16\n"

const CodePort AARCH64_CODE = {
    .machine = EM_AARCH64,
    .section_flags = (const ElfName[]){{0x20000000, "SHF_AARCH64_PURECODE"}, {0}},
    .alignment = WORD,
    .relocations = RELOCATIONS,
    .constant_sections = ".data.rel.ro",
    .idle_directives = ".cpu .arch .arch_extension",
    .comment = "//",
    .padding = "1f2003d5 00",
    .scan = scan_pairs,
    .fetch = fetch_instruction,
    .patch = patch_field,
    .call = LOAD_DELTA "add sp, sp, w30, sxtw\nbl entry\n" LOAD_DELTA "sub sp, sp, w30, sxtw\nb done\n",
};
