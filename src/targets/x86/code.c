// Reading x86 code out of an object.
#include "base/text.h"
#include "targets/guard.h"
#include "targets/x86/parts.h"

#include <elf.h>
#include <inttypes.h>

enum {
    LONGEST_INSTRUCTION = 15,
    REX = 0x40,
    REX_W = 0x08,
    REX2 = 0xd5,
    VEX2 = 0xc5,
    VEX3 = 0xc4,
    XOP = 0x8f,
    EVEX = 0x62,
    OPERAND_SIZE = 0x66,
    NOTRACK = 0x3e,
};

// Put in a relocated field, to see which operand that is. The complement then shows how the operand extends it.
static const uint64_t MARK = 0x1c2d3e4f5a6b7c10;

static const RelocationKind RELOCATIONS[] = {
    {R_X86_64_64, 8, 0, 0},
    {R_X86_64_32, 4, RELOCATION_NARROW, 0},
    {R_X86_64_32S, 4, 0, 0},
    {R_X86_64_PC32, 4, RELOCATION_RELATIVE, 0},
    {R_X86_64_PLT32, 4, RELOCATION_RELATIVE | RELOCATION_OF_STUB, 0},
    {R_X86_64_PC64, 8, RELOCATION_RELATIVE, 0},
    {R_X86_64_GOTPC32, 4, RELOCATION_RELATIVE | RELOCATION_OF_TABLE, 0},
    {R_X86_64_GOTOFF64, 8, RELOCATION_FROM_TABLE, 0},
    {R_X86_64_GOTPCREL, 4, RELOCATION_RELATIVE | RELOCATION_OF_ENTRY, 0},
    {R_X86_64_GOTPCRELX, 4, RELOCATION_RELATIVE | RELOCATION_OF_ENTRY, 2},
    {R_X86_64_REX_GOTPCRELX, 4, RELOCATION_RELATIVE | RELOCATION_OF_ENTRY, 3},
    {R_X86_64_TPOFF32, 4, RELOCATION_FROM_THREAD, 0},
    {R_X86_64_GOTTPOFF, 4, RELOCATION_RELATIVE | RELOCATION_OF_ENTRY | RELOCATION_FROM_THREAD, 3},
    {0},
};

// The sequences for dynamic thread-local storage, and APX's forms, which older headers do not name.
static const Relaxation RELAXATIONS[] = {
    {R_X86_64_TLSGD, 4, 12},
    {R_X86_64_TLSLD, 3, 10},
    {R_X86_64_GOTPC32_TLSDESC, 3, 4},
    {43, 4, 4}, // R_X86_64_CODE_4_GOTPCRELX
    {44, 4, 4}, // R_X86_64_CODE_4_GOTTPOFF
    {45, 4, 4}, // R_X86_64_CODE_4_GOTPC32_TLSDESC
    {50, 6, 4}, // R_X86_64_CODE_6_GOTTPOFF
    {0},
};

// One that is not modelled gives the end of the table, whose size is 0.
static const RelocationKind *kind_of(const Relocation *relocation) {
    const RelocationKind *kind = RELOCATIONS;
    while (kind->type && kind->type != relocation->type)
        kind++;
    return kind;
}

// The text of an instruction that has exactly these bytes, or "".
static const char *text_of(const Fetch *fetch, const uint8_t *bytes, size_t size) {
    StringList read = {0};
    return decoder_read(fetch->arena, fetch->decoder, bytes, size, 0, &read) == size && read.count ? read.items[0] : "";
}

static void refuse_encoding(Fetch *fetch, const char *what) {
    const char *text = fetch->instructions.items[0];
    fetch->unsupported = arena_format(fetch->arena, "%s %.*s", what, (int)strcspn(text, " "), text);
}

// A linker rewrites the opcode before such a field without decoding it, so the instruction must be one that it expects.
// REX.X and REX.B are idle beside rip, but would choose another register afterwards.
static bool can_be_relaxed(const Fetch *fetch, const Relocation *relocation, const RelocationKind *kind) {
    static const uint8_t OPCODES[] = {0x03, 0x0b, 0x13, 0x1b, 0x23, 0x2b, 0x33, 0x3b, 0x85, 0x8b};
    const uint8_t *bytes = fetch->section->bytes + fetch->offset;
    unsigned before = kind->relaxed_bytes;
    if (relocation->offset != fetch->offset + before || (before == 3 && (bytes[0] & 0xf3) != REX))
        return false;
    bool is_call_or_jump = before == 2 && bytes[0] == 0xff && (bytes[1] == 0x15 || bytes[1] == 0x25);
    bool is_from_rip = (bytes[before - 1] & 0xc7) == 0x05;
    if (relocation->type == R_X86_64_GOTTPOFF)
        return is_from_rip && bytes[0] & REX_W && (bytes[1] == 0x8b || bytes[1] == 0x03);
    return is_call_or_jump || (is_from_rip && memchr(OPCODES, bytes[before - 2], sizeof OPCODES));
}

// The size of the relocation's field, or 0 if it is not known to lie in the instruction.
static unsigned field_size(const Fetch *fetch, const Relocation *relocation) {
    const RelocationKind *kind = kind_of(relocation);
    bool is_inside = relocation->offset + kind->size <= fetch->offset + fetch->size;
    return is_inside && (!kind->relaxed_bytes || can_be_relaxed(fetch, relocation, kind)) ? kind->size : 0;
}

static uint64_t put_mark(const Fetch *fetch, uint8_t *bytes, const Relocation *relocation, uint64_t mark) {
    unsigned size = field_size(fetch, relocation);
    for (unsigned i = 0; i < size; i++)
        bytes[relocation->offset - fetch->offset + i] = (uint8_t)(mark >> 8 * i);
    return mark & bits_low_mask(8 * size);
}

// How many bits of the value the operand takes, or 0 unless the field is the whole of one operand. `bytes` has the
// mark.
static unsigned operand_width(Fetch *fetch, uint8_t *bytes, const Relocation *relocation, uint64_t mark) {
    const char *marked = text_of(fetch, bytes, fetch->size);
    uint64_t complement = put_mark(fetch, bytes, relocation, ~mark);
    const char *complemented = text_of(fetch, bytes, fetch->size);
    mark = put_mark(fetch, bytes, relocation, mark);
    const char *number = arena_format(fetch->arena, "%" PRIu64, mark);
    const char *as_signed = fetch_replace(fetch, marked, number, arena_format(fetch->arena, "-%" PRIu64, mark + 1));
    const char *as_unsigned = fetch_replace(fetch, marked, number, arena_format(fetch->arena, "%" PRIu64, complement));
    if (!as_signed || text_starts_with(marked, "movabs") != (field_size(fetch, relocation) == 8))
        return 0;
    return text_equal(complemented, as_signed) ? 64 : text_equal(complemented, as_unsigned) ? 32 : 0;
}

static void name_relocations(Fetch *fetch, const Relocation *relocations, size_t count) {
    uint8_t bytes[LONGEST_INSTRUCTION];
    memcpy(bytes, fetch->section->bytes + fetch->offset, fetch->size);
    for (size_t i = 0; i < count; i++) {
        bool overlaps = i && relocations[i].offset < relocations[i - 1].offset + field_size(fetch, &relocations[i - 1]);
        if (overlaps || !field_size(fetch, &relocations[i])) {
            fetch_refuse_relocation(fetch, &relocations[i]);
            return;
        }
        put_mark(fetch, bytes, &relocations[i], MARK + i);
    }
    const char *text = text_of(fetch, bytes, fetch->size);
    for (size_t i = 0; i < count; i++) {
        unsigned width = operand_width(fetch, bytes, &relocations[i], MARK + i);
        if (!width) {
            fetch_refuse_relocation(fetch, &relocations[i]);
            return;
        }
        const char *mark = arena_format(fetch->arena, "%" PRIu64, put_mark(fetch, bytes, &relocations[i], MARK + i));
        text = fetch_replace(fetch, text, mark, fetch->name(fetch, &relocations[i], relocations[i].addend, 0, width));
        // A linker may turn this addq into a leaq, which has a definition of its own.
        if (relocations[i].type == R_X86_64_GOTTPOFF && text_starts_with(text, "addq"))
            text = fetch_replace(fetch, text, "(%rip)", "@GOTTPOFF(%rip)");
    }
    fetch->instructions.items[0] = text;
}

// AVX10.2's copies that zero the rest of a vector, and a conversion with a prefix that it does not have.
// encoding-twins.test lists all opcodes that print alike.
static bool is_other_twin(const char *text, const uint8_t *prefix) {
    unsigned mandatory = prefix[2] & 3;
    bool has_f3 = mandatory == 2;
    if (text_starts_with(text, "vmovd "))
        return has_f3 || prefix[4] == 0xd6;
    if (text_starts_with(text, "vcvtqq2ps") || text_starts_with(text, "vcvtqq2ph"))
        return mandatory != 0;
    return text_starts_with(text, "vmovw ") && has_f3;
}

// An EVEX encoding prints just like its VEX twin, whose features are not enough for it. APX and AVX10.2 have given
// such twins to more instructions, and meanings to two fixed bits.
static void check_evex(Fetch *fetch, const uint8_t *prefix) {
    static const char *const TWINNED[] = {"avx512f", "gfni"};
    const Function *function = fetch->function;
    const Target *target = function->platform->target;
    const char *text = fetch->instructions.items[0];
    if (prefix[1] & 0x08 || !(prefix[2] & 0x04) || *text != 'v' || text_starts_with(text, "vmpsadbw") ||
        is_other_twin(text, prefix))
        refuse_encoding(fetch, "the extended EVEX encoding of");
    if (!function_has(function, "avx512f")) {
        fetch->lacking = "avx512f";
        return;
    }
    fetch->family = "avx512f";
    if (!function_has(function, "avx512vl") || !function_has(function, "avx512bw") ||
        !function_has(function, "avx512dq"))
        return;
    fetch->twins = target->base_features;
    for (size_t i = 0; i < COUNT_OF(TWINNED); i++)
        fetch->twins = features_union(fetch->twins, target_feature(target, TWINNED[i])->implied);
}

// For each byte after the first of a vector prefix: the bits that hold operands or options, and what they are when
// they are not in use.
typedef struct {
    uint8_t escape;
    uint8_t fields[3];
    uint8_t idle[3];
} VectorPrefix;

static const VectorPrefix VECTOR_PREFIXES[] = {
    {VEX2, {0xfc}, {0xf8}},
    {VEX3, {0xe0, 0xfc}, {0xe0, 0x78}},
    {XOP, {0xe0, 0xfc}, {0xe0, 0x78}},
    {EVEX, {0xf0, 0xf8, 0xff}, {0xf0, 0x78, 0x08}},
};

// A bit that the disassembler passes over may be one with which a processor faults.
static void check_vector_bits(Fetch *fetch, const VectorPrefix *prefix, size_t start) {
    uint8_t bytes[LONGEST_INSTRUCTION];
    memcpy(bytes, fetch->section->bytes + fetch->offset, fetch->size);
    for (size_t i = 0; i < sizeof prefix->fields && prefix->fields[i]; i++) {
        uint8_t *byte = &bytes[start + 1 + i];
        for (unsigned used = (*byte ^ prefix->idle[i]) & prefix->fields[i]; used; used &= used - 1) {
            *byte ^= (uint8_t)(used & -used);
            if (text_equal(text_of(fetch, bytes, fetch->size), fetch->instructions.items[0]))
                refuse_encoding(fetch, "a stray bit in the prefix of");
            *byte ^= (uint8_t)(used & -used);
        }
    }
}

static bool is_dropped(const Fetch *fetch, size_t index) {
    uint8_t bytes[LONGEST_INSTRUCTION];
    const uint8_t *original = fetch->section->bytes + fetch->offset;
    memcpy(bytes, original, index);
    memcpy(bytes + index, original + index + 1, fetch->size - index - 1);
    return text_equal(text_of(fetch, bytes, fetch->size - 1), fetch->instructions.items[0]);
}

// Whether the only prefix but for REX is `notrack`.
static bool is_untracked(const uint8_t *prefixes, size_t count) {
    return *prefixes == NOTRACK && (count == 1 || (count == 2 && (prefixes[1] & 0xf0) == REX));
}

// The disassembler passes over some prefixes with which a processor faults, or cuts the target of a jump.
static void check_prefixes(Fetch *fetch, const uint8_t *bytes) {
    static const uint8_t NULL_SEGMENTS[] = {0x26, 0x2e, 0x36, 0x3e};
    static const uint8_t ADDRESSING[] = {0x64, 0x65, 0x67};
    static const uint8_t OPERATING[] = {OPERAND_SIZE, 0xf0, 0xf2, 0xf3};
    const char *text = fetch->instructions.items[0];
    bool is_stray = false;
    bool is_modified = false;
    size_t start = 0;
    for (; start + 1 < fetch->size; start++) {
        uint8_t byte = bytes[start];
        bool modifies = (byte & 0xf0) == REX || memchr(OPERATING, byte, sizeof OPERATING);
        bool is_null = memchr(NULL_SEGMENTS, byte, sizeof NULL_SEGMENTS) != NULL;
        if (!modifies && !is_null && !memchr(ADDRESSING, byte, sizeof ADDRESSING))
            break;
        bool may_be_idle = is_null || (byte & 0xf0) == REX || (byte == OPERAND_SIZE && text_starts_with(text, "nop"));
        is_stray |= (start && (bytes[start - 1] & 0xf0) == REX) || (!may_be_idle && is_dropped(fetch, start));
        is_modified |= modifies;
    }
    const VectorPrefix *vector = NULL;
    for (size_t i = 0; i < COUNT_OF(VECTOR_PREFIXES); i++)
        if (VECTOR_PREFIXES[i].escape == bytes[start] && fetch->size > start + 2 && !text_starts_with(text, "pop"))
            vector = &VECTOR_PREFIXES[i];
    if (vector)
        check_vector_bits(fetch, vector, start);
    if (vector && vector->escape == EVEX)
        check_evex(fetch, bytes + start);
    if (text_starts_with(text, "pextrw") && bytes[start + 1] == 0x3a && !function_has(fetch->function, "sse4.1"))
        fetch->lacking = "sse4.1";
    if (text_starts_with(text, "jmp") && strchr(text, '*') && !is_untracked(bytes, start))
        fetch->transfer = TRANSFER_TRACKED_JUMP;
    if (text_starts_with(text, "call") && strchr(text, '*') && !is_untracked(bytes, start))
        fetch->transfer = TRANSFER_TRACKED_CALL;
    if (bytes[start] == REX2)
        refuse_encoding(fetch, "APX's REX2 encoding of");
    if (is_stray || (is_modified && (vector || (*text == 'j' && !strchr(text, '*')))))
        refuse_encoding(fetch, "a stray prefix on");
}

static void fetch_instruction(Fetch *fetch) {
    const uint8_t *bytes = fetch->section->bytes + fetch->offset;
    fetch->size = decoder_read(fetch->arena, fetch->decoder, bytes,
                               MIN(fetch->end - fetch->offset, LONGEST_INSTRUCTION), 0, &fetch->instructions);
    if (!fetch->size)
        return;
    check_prefixes(fetch, bytes);
    size_t count = 0;
    const Relocation *relocations =
        object_relocations(fetch->section, fetch->offset, fetch->offset + fetch->size, &count);
    if (count && !fetch->unsupported)
        name_relocations(fetch, relocations, count);
    // These are the same bytes, and only BMI promises which way they run.
    const char **text = &fetch->instructions.items[0];
    if (text_starts_with(*text, "tzcnt") && !function_has(fetch->function, "bmi"))
        *text = fetch_replace(fetch, *text, "tzcnt", "rep bsf");
    // The disassembler reads `notrack` as a segment.
    if (text_starts_with(*text, "jmpq *%ds:"))
        *text = fetch_replace(fetch, *text, "%ds:", "");
    // The definitions add the segment's base to any address, which lea does not.
    if (text_starts_with(*text, "lea") && strstr(*text, "%fs:"))
        refuse_encoding(fetch, "the segment %fs in");
    if (strstr(*text, " %fs:0, "))
        *text = fetch_replace(fetch, *text, "%fs:0", "%fs:[0]");
    if (strstr(*text, " %fs:40, ") && !guard_is_in_usual_slot(fetch->function))
        fetch->unsupported = "%fs:40, where this system or module has no stack protector's guard,";
    if (strstr(*text, " %fs:40, "))
        *text = fetch_replace(fetch, *text, "%fs:40", "%fs:[40]");
    if (text_starts_with(*text, "ret") || strstr(*text, " ret"))
        fetch->transfer = TRANSFER_RETURN;
    if (fetch->size == 4 && text_equal(*text, "endbr64"))
        fetch->transfer = TRANSFER_LANDING_PAD;
}

static bool patch_field(const Patch *patch) {
    const RelocationKind *kind = kind_of(patch->relocation);
    for (unsigned i = 0; i < kind->size; i++)
        patch->bytes[patch->relocation->offset + i] = (uint8_t)(patch->value >> 8 * i);
    if (kind->traits & RELOCATION_NARROW)
        return patch->value <= UINT32_MAX;
    return kind->size == 8 || (int64_t)patch->value == (int32_t)patch->value;
}

const CodePort X86_CODE = {
    .machine = EM_X86_64,
    .section_flags = (const ElfName[]){{0x10000000, "SHF_X86_64_LARGE"}, {0}},
    .alignment = 1,
    .relocations = RELOCATIONS,
    .relaxations = RELAXATIONS,
    .constant_sections = ".data.rel.ro",
    .idle_directives = "",
    .comment = "#",
    .padding = "66 2e 90 cc 0f1f00 0f1f4000 0f1f440000 0f1f8000000000 0f1f840000000000",
    .fetch = fetch_instruction,
    .patch = patch_field,
    .call = "leaq delta+8(%rsp), %rsp\ncallq entry\nleaq -delta-8(%rsp), %rsp\njmp done\n",
};
