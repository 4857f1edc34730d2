// Reading x86 code out of an object.
#include "base/text.h"
#include "validate/port.h"

#include <elf.h>

enum {
    LONGEST_INSTRUCTION = 15,
    REX = 0x40,
    EVEX = 0x62,
    OPERAND_SIZE = 0x66,
    MARK = 0x5a6b7c00, // Put in a relocated field, so that its number can be found in the text.
};

static const RelocationKind RELOCATIONS[] = {
    {R_X86_64_64, 8, 0},
    {R_X86_64_32, 4, RELOCATION_NARROW},
    {R_X86_64_32S, 4, 0},
    {R_X86_64_PC32, 4, RELOCATION_RELATIVE},
    {R_X86_64_PLT32, 4, RELOCATION_RELATIVE},
    {R_X86_64_PC64, 8, RELOCATION_RELATIVE},
    {R_X86_64_GOTPC32, 4, RELOCATION_RELATIVE},
    {R_X86_64_GOTOFF64, 8, RELOCATION_FROM_TABLE},
    {R_X86_64_GOTPCREL, 4, RELOCATION_RELATIVE | RELOCATION_OF_ENTRY},
    {R_X86_64_GOTPCRELX, 4, RELOCATION_RELATIVE | RELOCATION_OF_ENTRY},
    {R_X86_64_REX_GOTPCRELX, 4, RELOCATION_RELATIVE | RELOCATION_OF_ENTRY},
    {0},
};

static void name_relocations(Fetch *fetch, const Relocation *relocations, size_t count) {
    uint8_t bytes[LONGEST_INSTRUCTION + sizeof(uint32_t)] = {0};
    memcpy(bytes, fetch->section->bytes + fetch->offset, MIN(fetch->size, LONGEST_INSTRUCTION));
    for (size_t i = 0; i < count; i++)
        for (unsigned byte = 0; byte < sizeof(uint32_t); byte++)
            bytes[relocations[i].offset - fetch->offset + byte] = (uint8_t)((MARK + i) >> 8 * byte);
    fetch->instructions.count = 0;
    bool is_same =
        decoder_read(fetch->arena, fetch->decoder, bytes, fetch->size, 0, &fetch->instructions) == fetch->size;
    for (size_t i = 0; i < count && !fetch->unsupported; i++) {
        const char *mark = arena_format(fetch->arena, "%zu", MARK + i);
        // In a 32-bit operation the linker's value is cut, which the whole of it could not be said to fit.
        bool is_narrow = relocations[i].type == R_X86_64_32;
        const char *name = fetch->name(fetch, &relocations[i], relocations[i].addend, 0, is_narrow ? 32 : 64);
        const char *text = is_same ? fetch_replace(fetch, fetch->instructions.items[0], mark, name) : NULL;
        if (!text || strstr(text, mark))
            fetch_refuse_relocation(fetch, &relocations[i]);
        else
            fetch->instructions.items[0] = text;
    }
}

// An EVEX encoding prints just like its VEX twin, whose features are not enough for it.
static void check_evex(Fetch *fetch) {
    const Function *function = fetch->function;
    if (!function_has(function, "avx512f"))
        fetch->lacking = "avx512f";
    else if (!function_has(function, "avx512vl") || !function_has(function, "avx512bw") ||
             !function_has(function, "avx512dq"))
        fetch->family = "avx512f";
}

// The disassembler passes over some prefixes with which a processor faults, or cuts the target of a jump.
static void check_prefixes(Fetch *fetch, const uint8_t *bytes) {
    static const uint8_t ADDRESSING[] = {0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x67};
    static const uint8_t VECTOR_ESCAPES[] = {EVEX, 0xc4, 0xc5, 0x8f};
    bool is_resized = false;
    for (const uint8_t *last = bytes + fetch->size - 1; bytes < last; bytes++) {
        if (*bytes == OPERAND_SIZE || (*bytes & 0xf0) == REX)
            is_resized = true;
        else if (!memchr(ADDRESSING, *bytes, sizeof ADDRESSING))
            break;
    }
    const char *text = fetch->instructions.items[0];
    bool is_vector = memchr(VECTOR_ESCAPES, *bytes, sizeof VECTOR_ESCAPES) && !text_starts_with(text, "pop");
    if (is_resized && (is_vector || (*text == 'j' && !strchr(text, '*'))))
        fetch->unsupported = arena_format(fetch->arena, "a stray prefix on %.*s", (int)strcspn(text, " "), text);
    if (*bytes == EVEX)
        check_evex(fetch);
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
    if (count)
        name_relocations(fetch, relocations, count);
    // These are the same bytes, and only BMI promises which way they run.
    const char **text = &fetch->instructions.items[0];
    if (text_starts_with(*text, "tzcnt") && !function_has(fetch->function, "bmi"))
        *text = fetch_replace(fetch, *text, "tzcnt", "rep bsf");
}

// The field is whole bytes, which have been filled in like data.
static bool patch_field(const Patch *patch) {
    unsigned type = patch->relocation->type;
    return type == R_X86_64_64 || type == R_X86_64_PC64 || type == R_X86_64_GOTOFF64 ||
           (int64_t)patch->value == (int32_t)patch->value;
}

const CodePort X86_CODE = {
    .machine = EM_X86_64,
    .relocations = RELOCATIONS,
    .constant_sections = ".data.rel.ro",
    .idle_directives = "",
    .fetch = fetch_instruction,
    .patch = patch_field,
    .call = "leaq delta+8(%rsp), %rsp\ncallq entry\nleaq -delta-8(%rsp), %rsp\njmp done\n",
};
