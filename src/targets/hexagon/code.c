// Reading Hexagon's packets out of an object.
#include "base/map.h"
#include "base/text.h"
#include "targets/hexagon/parts.h"

#include <elf.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    WORD = 4,
    LONGEST_PACKET = 4 * WORD,
    PARSE_BITS = 0xc000,
    EXTENDER_FIELD = 0x0fff3fff,
    HALF_FIELD = 0x00c03fff,
    REGULAR_WORDS = 1 << 17, // That are remembered.
    LOW_BITS = 0x3f,         // Those of an extended operand that the instruction itself holds.

    // Bits 15 and 14 of a word.
    PARSE_DUPLEX = 0,
    PARSE_INSIDE = 1,
    PARSE_LAST = 3,

    R_HEX_B22_PCREL = 1,
    R_HEX_B15_PCREL = 2,
    R_HEX_B7_PCREL = 3,
    R_HEX_LO16 = 4,
    R_HEX_HI16 = 5,
    R_HEX_32 = 6,
    R_HEX_B13_PCREL = 7,
    R_HEX_B9_PCREL = 8,
    R_HEX_GPREL16_0 = 9,
    R_HEX_GPREL16_3 = 12,
    R_HEX_B32_PCREL_X = 16,
    R_HEX_32_6_X = 17,
    R_HEX_B22_PCREL_X = 18,
    R_HEX_B15_PCREL_X = 19,
    R_HEX_B13_PCREL_X = 20,
    R_HEX_B9_PCREL_X = 21,
    R_HEX_B7_PCREL_X = 22,
    R_HEX_16_X = 23,
    R_HEX_12_X = 24,
    R_HEX_11_X = 25,
    R_HEX_10_X = 26,
    R_HEX_9_X = 27,
    R_HEX_8_X = 28,
    R_HEX_7_X = 29,
    R_HEX_6_X = 30,
    R_HEX_32_PCREL = 31,
    R_HEX_PLT_B22_PCREL = 36,
    R_HEX_6_PCREL_X = 65,
    R_HEX_GOTREL_32_6_X = 66,
    R_HEX_GOTREL_16_X = 67,
    R_HEX_GOTREL_11_X = 68,
    R_HEX_GOT_32_6_X = 69,
    R_HEX_GOT_16_X = 70,
    R_HEX_GOT_11_X = 71,
    R_HEX_IE_32_6_X = 78,
    R_HEX_IE_16_X = 79,
    R_HEX_IE_GOT_32_6_X = 80,
    R_HEX_IE_GOT_16_X = 81,
    R_HEX_IE_GOT_11_X = 82,
    R_HEX_TPREL_32_6_X = 83,
    R_HEX_TPREL_16_X = 84,
    R_HEX_TPREL_11_X = 85,
};

static const uint32_t CLASS_BITS = 0xf0000000;

// An access from gp is read as one at the symbol's own address.
static const RelocationKind RELOCATIONS[] = {
    {R_HEX_32, WORD, 0, 0},
    {R_HEX_32_PCREL, WORD, RELOCATION_RELATIVE, 0},
    {R_HEX_LO16, 0, 0, 0},
    {R_HEX_HI16, 0, 0, 0},
    {R_HEX_GPREL16_0, 0, RELOCATION_FROM_BASE, 0},
    {R_HEX_GPREL16_0 + 1, 0, RELOCATION_FROM_BASE, 0},
    {R_HEX_GPREL16_0 + 2, 0, RELOCATION_FROM_BASE, 0},
    {R_HEX_GPREL16_3, 0, RELOCATION_FROM_BASE, 0},
    {R_HEX_32_6_X, 0, 0, 0},
    {R_HEX_B32_PCREL_X, 0, RELOCATION_RELATIVE, 0},
    {R_HEX_6_PCREL_X, 0, RELOCATION_RELATIVE, 0},
    {R_HEX_GOTREL_32_6_X, 0, RELOCATION_FROM_TABLE, 0},
    {R_HEX_GOT_32_6_X, 0, RELOCATION_FROM_TABLE | RELOCATION_OF_ENTRY, 0},
    {R_HEX_B22_PCREL, 0, RELOCATION_RELATIVE | RELOCATION_OF_STUB, 0},
    {R_HEX_PLT_B22_PCREL, 0, RELOCATION_RELATIVE | RELOCATION_OF_STUB | RELOCATION_ASKS_FOR_STUB, 0},
    {R_HEX_B22_PCREL_X, 0, RELOCATION_RELATIVE | RELOCATION_OF_STUB, 0},
    {R_HEX_B15_PCREL_X, 0, RELOCATION_RELATIVE | RELOCATION_OF_STUB, 0},
    {R_HEX_B9_PCREL_X, 0, RELOCATION_RELATIVE | RELOCATION_OF_STUB, 0},
    {R_HEX_B15_PCREL, 0, RELOCATION_RELATIVE, 0},
    {R_HEX_B13_PCREL, 0, RELOCATION_RELATIVE, 0},
    {R_HEX_B9_PCREL, 0, RELOCATION_RELATIVE, 0},
    {R_HEX_B7_PCREL, 0, RELOCATION_RELATIVE, 0},
    {R_HEX_TPREL_32_6_X, 0, RELOCATION_FROM_THREAD, 0},
    {R_HEX_IE_32_6_X, 0, RELOCATION_FROM_THREAD | RELOCATION_OF_ENTRY, 0},
    {R_HEX_IE_GOT_32_6_X, 0, RELOCATION_FROM_THREAD | RELOCATION_FROM_TABLE | RELOCATION_OF_ENTRY, 0},
    {0},
};

// The offset of a jump, a call or a loop, with its relocations for when it stands alone and when it is extended.
typedef struct {
    unsigned type;
    unsigned extended_type;
    uint32_t field;
} BranchField;

static const BranchField BRANCH_FIELDS[] = {
    {R_HEX_B22_PCREL, R_HEX_B22_PCREL_X, 0x01ff3ffe}, {R_HEX_PLT_B22_PCREL, 0, 0x01ff3ffe},
    {R_HEX_B15_PCREL, R_HEX_B15_PCREL_X, 0x00df20fe}, {R_HEX_B13_PCREL, R_HEX_B13_PCREL_X, 0x00202ffe},
    {R_HEX_B9_PCREL, R_HEX_B9_PCREL_X, 0x003000fe},   {R_HEX_B7_PCREL, R_HEX_B7_PCREL_X, 0x00001f18},
};

// The relocations of an extender, and those that go on with them in the places of R_HEX_16_X and R_HEX_11_X.
static const unsigned PAIRS[][3] = {
    {R_HEX_GOT_32_6_X, R_HEX_GOT_16_X, R_HEX_GOT_11_X},
    {R_HEX_GOTREL_32_6_X, R_HEX_GOTREL_16_X, R_HEX_GOTREL_11_X},
    {R_HEX_TPREL_32_6_X, R_HEX_TPREL_16_X, R_HEX_TPREL_11_X},
    {R_HEX_IE_32_6_X, R_HEX_IE_16_X, 0},
    {R_HEX_IE_GOT_32_6_X, R_HEX_IE_GOT_16_X, R_HEX_IE_GOT_11_X},
};

// Where a linker puts the low bits of an extended operand, by the top byte of the instruction. Where two rows match,
// the first counts.
typedef struct {
    unsigned type;
    uint8_t first_opcode;
    uint8_t last_opcode;
    uint32_t field;
} LowField;

static const LowField LOW_FIELDS[] = {
    {R_HEX_6_X, 0x38, 0x39, 0x0000201f},  {R_HEX_6_X, 0x3e, 0x3f, 0x00001f80},  {R_HEX_6_X, 0x40, 0x40, 0x000020f8},
    {R_HEX_6_X, 0x42, 0x42, 0x000020f8},  {R_HEX_6_X, 0x44, 0x44, 0x000020f8},  {R_HEX_6_X, 0x46, 0x46, 0x000020f8},
    {R_HEX_6_X, 0x41, 0x47, 0x000007e0},  {R_HEX_6_X, 0x6a, 0x6a, 0x00001f80},  {R_HEX_6_X, 0x7c, 0x7c, 0x001f2000},
    {R_HEX_6_X, 0x9a, 0x9d, 0x00000f60},  {R_HEX_6_X, 0x9f, 0x9f, 0x001f0100},  {R_HEX_6_X, 0xab, 0xab, 0x0000003f},
    {R_HEX_6_X, 0xad, 0xad, 0x0000003f},  {R_HEX_6_X, 0xaf, 0xaf, 0x00030078},  {R_HEX_6_X, 0xd7, 0xd8, 0x006020e0},
    {R_HEX_6_X, 0xdb, 0xdb, 0x006020e0},  {R_HEX_6_X, 0xdf, 0xdf, 0x006020e0},  {R_HEX_7_X, 0x00, 0xff, 0x00000fe0},
    {R_HEX_8_X, 0xde, 0xde, 0x00e020e8},  {R_HEX_8_X, 0x3c, 0x3c, 0x0000207f},  {R_HEX_8_X, 0x00, 0xff, 0x00001fe0},
    {R_HEX_9_X, 0x00, 0xff, 0x00003fe0},  {R_HEX_10_X, 0x00, 0xff, 0x00203fe0}, {R_HEX_11_X, 0xa1, 0xa1, 0x060020ff},
    {R_HEX_11_X, 0x00, 0xff, 0x06003fe0}, {R_HEX_12_X, 0x00, 0xff, 0x000007e0}, {R_HEX_16_X, 0x48, 0x48, 0x061f20ff},
    {R_HEX_16_X, 0x49, 0x49, 0x061f3fe0}, {R_HEX_16_X, 0x74, 0x74, 0x00001fe0}, {R_HEX_16_X, 0x78, 0x78, 0x00df3fe0},
    {R_HEX_16_X, 0xb0, 0xb0, 0x0fe03fe0},
};

static uint32_t word_at(const Fetch *fetch, uint64_t offset) {
    return (uint32_t)object_number(fetch->section->bytes + offset, WORD, false);
}

// Puts the value's bits into those of the field, from the lowest up.
static void deposit(uint8_t *word, uint32_t field, uint32_t value) {
    for (; field; field &= field - 1, value >>= 1)
        word[__builtin_ctz(field) / 8] |= (uint8_t)((value & 1) << __builtin_ctz(field) % 8);
}

// Or 0.
static uint32_t branch_field(unsigned type, bool is_extended) {
    for (const BranchField *row = BRANCH_FIELDS; row < BRANCH_FIELDS + COUNT_OF(BRANCH_FIELDS); row++)
        if (type == (is_extended ? row->extended_type : row->type))
            return row->field;
    return 0;
}

static uint32_t lowest_bits(uint32_t field, int count) {
    while (__builtin_popcount(field) > count)
        field &= ~(0x80000000U >> __builtin_clz(field));
    return field;
}

// The bits of the word that a relocation of this type writes, or 0.
static uint32_t field_of(unsigned type, uint32_t word) {
    if (!(word & PARSE_BITS) && (type == R_HEX_6_X || type == R_HEX_16_X))
        return 0x03f00000;
    for (const LowField *row = LOW_FIELDS; row < LOW_FIELDS + COUNT_OF(LOW_FIELDS); row++)
        if (row->type == type && word >> 24 >= row->first_opcode && word >> 24 <= row->last_opcode)
            return row->field;
    return type == R_HEX_16_X ? field_of(R_HEX_6_X, word) : 0;
}

// The absolute relocation that has the same field as the second of a pair, or 0 if the two compute different values.
static unsigned low_type(unsigned upper, unsigned lower) {
    if (upper == R_HEX_32_6_X)
        return lower >= R_HEX_16_X && lower <= R_HEX_6_X ? lower : 0;
    if (upper == R_HEX_B32_PCREL_X)
        return lower == R_HEX_6_PCREL_X ? R_HEX_6_X : 0;
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++)
        if (upper == PAIRS[i][0])
            return lower == PAIRS[i][1] ? R_HEX_16_X : lower == PAIRS[i][2] ? R_HEX_11_X : 0;
    return 0;
}

static uint64_t piece_named(const Relocation *relocation) {
    const Symbol *symbol = relocation->symbol;
    return object_piece(symbol->section, symbol->offset + (symbol->is_section ? (uint64_t)relocation->addend : 0))
        .start;
}

// A relocation on an extender gives the upper 26 bits, and one on the next word must give the rest of the same value.
static bool continues(const Relocation *upper, const Relocation *lower) {
    const Symbol *a = upper->symbol;
    const Symbol *b = lower->symbol;
    if (upper->type == R_HEX_GOT_32_6_X || upper->type == R_HEX_IE_32_6_X || upper->type == R_HEX_IE_GOT_32_6_X)
        return a == b && !upper->addend && !lower->addend;
    bool move_together = a->section && a->section == b->section && piece_named(upper) == piece_named(lower) &&
                         (a == b || (a->binding == SYMBOL_LOCAL && b->binding == SYMBOL_LOCAL && !b->refusal));
    uint64_t distance = b->offset - a->offset + (uint64_t)lower->addend - (uint64_t)upper->addend;
    return (move_together || (a == b && !a->section)) && distance == (upper->type == R_HEX_B32_PCREL_X ? WORD : 0);
}

// The instructions of each word of a packet. It has no words if the bytes are no packet.
typedef struct {
    size_t count;
    StringList words[LONGEST_PACKET / WORD];
} PacketListing;

// The packet that is fetched, with some bits of one word flipped.
static PacketListing list_packet(const Fetch *fetch, uint64_t changed, uint32_t flipped) {
    uint8_t bytes[LONGEST_PACKET];
    size_t size = MIN(fetch->end - fetch->offset, LONGEST_PACKET);
    memcpy(bytes, fetch->section->bytes + fetch->offset, size);
    for (unsigned i = 0; i < WORD && flipped; i++)
        bytes[changed - fetch->offset + i] ^= (uint8_t)(flipped >> 8 * i);
    PacketListing listing = {0};
    for (size_t at = 0; at + WORD <= size; at += WORD) {
        if (!decoder_read(fetch->arena, fetch->decoder, bytes + at, size - at, at, &listing.words[listing.count++]))
            break;
        if (bytes[at + 1] >> 6 == PARSE_LAST || bytes[at + 1] >> 6 == PARSE_DUPLEX)
            return listing;
    }
    return (PacketListing){0};
}

// Whether the word at the offset reads as these instructions once the bits are flipped.
static bool reads_as(const Fetch *fetch, uint64_t offset, uint32_t flipped, const char *first, const StringList *old) {
    PacketListing listing = list_packet(fetch, offset, flipped);
    const StringList *now = &listing.words[(offset - fetch->offset) / WORD];
    return listing.count && now->count == old->count && text_equal(now->items[0], first) &&
           (now->count == 1 || text_equal(now->items[1], old->items[1]));
}

// How a relocated operand is printed while its field is empty, and what it is when the field is full.
typedef struct {
    const char *mark;
    uint32_t field;
    uint32_t full;
} RelocatedOperand;

static RelocatedOperand operand_of(const Fetch *fetch, const Relocation *extender, const Relocation *own) {
    uint32_t word = word_at(fetch, own->offset);
    if (extender) {
        bool is_pair = continues(extender, own) && !(word_at(fetch, extender->offset) & EXTENDER_FIELD);
        unsigned type = is_pair ? low_type(extender->type, own->type) : 0;
        uint32_t field = field_of(type, word);
        // Those of eight bits or fewer get as much of the value as they hold, and the others only its low bits.
        return (RelocatedOperand){"##", lowest_bits(field, type == R_HEX_8_X || type == R_HEX_7_X ? 8 : 6), LOW_BITS};
    }
    if (own->type == R_HEX_LO16 || own->type == R_HEX_HI16)
        return (RelocatedOperand){"#", HALF_FIELD, UINT16_MAX};
    if (own->type >= R_HEX_GPREL16_0 && own->type <= R_HEX_GPREL16_3)
        return (RelocatedOperand){"gp+#", field_of(R_HEX_16_X, word), UINT16_MAX << (own->type - R_HEX_GPREL16_0)};
    return (RelocatedOperand){0};
}

// The first instruction of the word with a name for its relocated operand. NULL unless filling the field that the
// linker writes fills that operand, and changes nothing else.
static const char *named(Fetch *fetch, const StringList *halves, const Relocation *extender, const Relocation *own) {
    RelocatedOperand operand = own ? operand_of(fetch, extender, own) : (RelocatedOperand){0};
    if (!operand.field || word_at(fetch, own->offset) & operand.field)
        return NULL;
    const char *empty = arena_format(fetch->arena, "%s0", operand.mark);
    const char *full =
        fetch_replace(fetch, halves->items[0], empty, arena_format(fetch->arena, "%s%u", operand.mark, operand.full));
    if (!full || !reads_as(fetch, own->offset, operand.field, full, halves))
        return NULL;
    const Relocation *used = extender ? extender : own;
    bool is_half = operand.field == HALF_FIELD;
    const char *name = fetch->name(fetch, used, used->addend, used->type == R_HEX_HI16 ? 16 : 0, is_half ? 16 : 32);
    return fetch_replace(fetch, halves->items[0], empty,
                         arena_format(fetch->arena, "%s%s", is_half ? "#" : "##", name));
}

// The same for the target of a branch, which alone is printed in hexadecimal.
static const char *named_branch(Fetch *fetch, const StringList *halves, const Relocation *extender,
                                const Relocation *own) {
    uint32_t field = branch_field(own->type, extender);
    if (word_at(fetch, own->offset) & field ||
        (extender && (extender->type != R_HEX_B32_PCREL_X || !continues(extender, own) ||
                      word_at(fetch, extender->offset) & EXTENDER_FIELD)))
        return NULL;
    const char *full = fetch_replace(fetch, halves->items[0], "0x0", extender ? "0x3f" : "0xfffffffc");
    if (!full || !reads_as(fetch, own->offset, extender ? lowest_bits(field, 6) : field, full, halves))
        return NULL;
    const Relocation *used = extender ? extender : own;
    return fetch_replace(fetch, halves->items[0], "0x0", fetch->name(fetch, used, used->addend, 0, 32));
}

// For an address in the same section, the assembler fills in the extender, and leaves only the low bits to the linker.
static const char *named_near_address(Fetch *fetch, const char *text, const Relocation *own) {
    uint32_t word = word_at(fetch, own->offset);
    uint32_t distance = (uint32_t)(own->symbol->offset + (uint64_t)own->addend - own->offset);
    const char *operand = strstr(text, "add(pc,##");
    if (!operand || own->symbol->section != fetch->section || own->symbol->binding != SYMBOL_LOCAL ||
        word & field_of(R_HEX_6_X, word) ||
        (uint32_t)strtoll(operand + strlen("add(pc,##"), NULL, 0) != (distance & ~(uint32_t)LOW_BITS))
        return NULL;
    return arena_format(fetch->arena, "%.*sadd(pc,##%s)", (int)(operand - text), text,
                        fetch->name(fetch, own, own->addend, 0, 32));
}

static bool ignores_a_bit(const Fetch *fetch, uint64_t offset, const StringList *halves) {
    // A word of another class might be an extender, which the disassembler would carry over to the next packet.
    for (uint32_t bits = word_at(fetch, offset) & ~(PARSE_BITS | CLASS_BITS); bits; bits &= bits - 1)
        if (reads_as(fetch, offset, bits & -bits, halves->items[0], halves))
            return true;
    return false;
}

// The table is shared with the workers that are forked later, so that each need not learn the same words again.
static _Atomic uint64_t *slot_for_regular(uint64_t key) {
    static _Atomic uint64_t *table;
    if (!table)
        table = mmap(NULL, REGULAR_WORDS * sizeof *table, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (table == MAP_FAILED)
        fatal("out of memory");
    return &table[hash_mix(0, key) % REGULAR_WORDS];
}

// The disassembler passes over reserved bits, which should be zero. Asking it is slow, and slower for a long packet. So
// a word is asked about in a packet of its own, with its extender, and is remembered if it is regular there. One that
// reads otherwise without its neighbours, as a new value does, is asked about in its place each time.
static bool has_reserved_bits(const Fetch *fetch, uint64_t offset, const StringList *halves, bool is_extended) {
    uint32_t word = word_at(fetch, offset);
    uint32_t last = word & PARSE_BITS ? word | PARSE_BITS : word;
    uint32_t extender = is_extended ? (word_at(fetch, offset - WORD) & ~(uint32_t)PARSE_BITS) | PARSE_INSIDE << 14 : 0;
    uint64_t key = (uint64_t)extender << 32 | last;
    _Atomic uint64_t *slot = slot_for_regular(key);
    if (key && *slot == key)
        return false;
    uint8_t bytes[2 * WORD] = {0};
    deposit(bytes, UINT32_MAX, extender);
    deposit(bytes + WORD, UINT32_MAX, last);
    Fetch alone = *fetch;
    alone.section = &(Section){.bytes = bytes};
    alone.offset = is_extended ? 0 : WORD;
    alone.end = sizeof bytes;
    if (!reads_as(&alone, WORD, 0, halves->items[0], halves))
        return ignores_a_bit(fetch, offset, halves);
    if (ignores_a_bit(&alone, WORD, halves))
        return true;
    *slot = key;
    return false;
}

static void add_word(Fetch *fetch, StringList halves, const Relocation *extender, const Relocation *own) {
    bool is_branch = own && branch_field(own->type, extender);
    if (own && !extender && own->type == R_HEX_6_PCREL_X)
        halves.items[0] = named_near_address(fetch, halves.items[0], own);
    else if (extender || own)
        halves.items[0] = (is_branch ? named_branch : named)(fetch, &halves, extender, own);
    if ((extender || own) && !halves.items[0])
        fetch_refuse_relocation(fetch, own ? own : extender);
    else
        VECTOR_EACH (half, &halves)
            VECTOR_PUSH(fetch->arena, &fetch->instructions, *half);
}

// A bit for each slot that may run the word, by its class. A duplex takes slots 1 and 0.
static unsigned slots_of(const Fetch *fetch, uint32_t word, const char *text) {
    static const uint8_t BY_CLASS[] = {0xf, 0xf, 0x3, 0x3, 0x3, 0xc, 0x8, 0xf, 0xc, 0x3, 0x3, 0xf, 0xc, 0xc, 0xc, 0xf};
    unsigned top = word >> 24;
    if (!(word & PARSE_BITS))
        return 0x2;
    bool is_new_value_jump = top >= 0x20 && top <= 0x27;
    bool is_memop = top == 0x3e || top == 0x3f;
    if (is_new_value_jump || is_memop || strstr(text, "dealloc_return") ||
        (strstr(text, "mem") && text_ends_with(text, ".new")))
        return 0x1;
    // From V62 on, any slot can jump to a label, with or without a comparison. The tiny cores have no slot 1.
    bool is_direct_jump = top == 0x58 || top == 0x59 || top == 0x5c || (top >= 0x10 && top <= 0x15);
    if (is_direct_jump && function_has(fetch->function, "v62"))
        return function_has(fetch->function, "tinycore") ? 0xd : 0xf;
    bool is_indirect = top >= 0x50 && top <= 0x53;
    bool is_compound = top >= 0x10 && top <= 0x17;
    bool is_on_predicates = top == 0x6b;
    return is_indirect ? 0x4 : is_compound || is_on_predicates ? 0xc : BY_CLASS[top >> 4];
}

// The words must be in the order of their slots, from 3 down. An extender takes none.
static void check_packet(Fetch *fetch, const PacketListing *listing) {
    unsigned free = 0xf;
    size_t instructions = 0;
    bool has_stored = false;
    for (size_t i = 0; i < listing->count; i++) {
        const char *text = listing->words[i].items[0];
        if (text_starts_with(text, "immext"))
            continue;
        unsigned slots = free & slots_of(fetch, word_at(fetch, fetch->offset + i * WORD), text);
        if (!slots) {
            fetch->unsupported = arena_format(fetch->arena, "a packet whose order leaves no slot for `%s`", text);
            return;
        }
        free = (0x80000000U >> __builtin_clz(slots)) - 1;
        instructions += text_equal(text, "nop") ? 0 : listing->words[i].count;
        bool loads = strstr(text, "= mem") || strstr(text, "= vmem");
        if (has_stored && loads && !function_has(fetch->function, "v65"))
            fetch->lacking = "v65"; // For :mem_noshuf.
        has_stored |= !loads && strstr(text, "mem");
        if (listing->words[i].count > 1 && !function_has(fetch->function, "duplex"))
            fetch->lacking = "duplex";
        if (strstr(text, "gp+#") && !function_has(fetch->function, "small-data"))
            fetch->lacking = "small-data";
        if (strstr(text, "gp+#") && fetch->function->is_pic)
            fetch->unsupported = "an access from gp in position-independent code";
    }
    if (instructions > 1 && !function_has(fetch->function, "packets"))
        fetch->lacking = "packets";
}

// A packet that traps makes none of its stores, so only one without any is read in this way.
static void name_crash(Fetch *fetch) {
    size_t accesses = 0;
    VECTOR_EACH (text, &fetch->instructions)
        accesses += strstr(*text, "mem") || strstr(*text, "allocframe");
    VECTOR_EACH (text, &fetch->instructions) {
        const char *named = fetch_replace(fetch, *text, "r27:26 = memd(##3134984174)", "crash");
        *text = named && accesses == 1 ? named : *text;
    }
}

static void fetch_packet(Fetch *fetch) {
    PacketListing listing = list_packet(fetch, 0, 0);
    fetch->size = listing.count * WORD;
    check_packet(fetch, &listing);
    const Relocation *extender = NULL;
    bool is_extended = false;
    for (size_t i = 0; i < listing.count && !fetch->unsupported; i++) {
        uint64_t offset = fetch->offset + i * WORD;
        const StringList *halves = &listing.words[i];
        size_t count = 0;
        const Relocation *relocation = object_relocations(fetch->section, offset, offset + WORD, &count);
        bool is_extender = text_starts_with(halves->items[0], "immext");
        if (count > 1 || (count && relocation->offset != offset))
            fetch_refuse_relocation(fetch, relocation);
        else if (is_extender && (is_extended || i + 1 == listing.count))
            fetch->unsupported = "an extender that extends nothing";
        else if (!is_extender && has_reserved_bits(fetch, offset, halves, is_extended))
            fetch->unsupported = arena_format(fetch->arena, "a reserved bit in `%s`", halves->items[0]);
        else if (!is_extender)
            add_word(fetch, *halves, extender, relocation);
        extender = is_extender ? relocation : NULL;
        is_extended = is_extender;
    }
    name_crash(fetch);
    if (!fetch->unsupported)
        hexagon_fetch_loop_end(fetch);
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
    if (type == R_HEX_6_PCREL_X) {
        deposit(patch->bytes + offset, field_of(R_HEX_6_X, (uint32_t)object_number(patch->bytes + offset, WORD, false)),
                value);
        return true;
    }
    uint32_t field = branch_field(type, false);
    if (field) {
        unsigned width = (unsigned)__builtin_popcount(field) + 2;
        deposit(patch->bytes + offset, field, value >> 2);
        return (value + (1U << (width - 1))) >> width == 0;
    }
    // An extender's relocation is always followed by that of its instruction.
    field = branch_field(patch->relocation[1].type, true);
    if (field)
        deposit(patch->bytes + offset + WORD, field, value & LOW_BITS);
    else if (!spread(patch, offset + WORD, "##", value & LOW_BITS))
        return false;
    deposit(patch->bytes + offset, EXTENDER_FIELD, value >> 6);
    return true;
}

const CodePort HEXAGON_CODE = {
    .machine = EM_QDSP6,
    .section_flags = (const ElfName[]){{0x10000000, "SHF_HEX_GPREL"}, {0}},
    .small_commons = 5,
    // They name the processor's version, and each instruction is held against the function's features.
    .harmless_header_flags = 0x83ff,
    .alignment = WORD,
    .relocations = RELOCATIONS,
    .constant_sections = ".data.rel.ro .gnu.linkonce.l4 .gnu.linkonce.l8 .lita .lit4 .lit8",
    .idle_directives = "",
    .comment = "//",
    .padding = "0040007f 00c0007f 00",
    .fetch = fetch_packet,
    .patch = patch_field,
    // QEMU adds gp even to an extended address, so it is zero unless it is needed.
    .call = "r31 = ##base\ngp = r31\nr29 = add(r29,##delta)\ncall entry\n"
            "r29 = add(r29,##-delta)\nr31 = #0\ngp = r31\njump done\n",
};
