// Reading code out of an object. What is particular to Thumb is in thumb.c.
#include "base/text.h"
#include "targets/arm/parts.h"

#include <elf.h>
#include <stdlib.h>

enum {
    HALFWORD = 2,
    WORD = 4,
};

static bool names_upper_register(Arena *arena, const char *text) {
    StringList words = text_split(arena, text, " ,{");
    VECTOR_EACH (word, &words)
        if (**word == 'd' && strtoul(*word + 1, NULL, 10) >= 16)
            return true;
    return false;
}

static void read_a32(Fetch *fetch) {
    fetch->size = decoder_read(fetch->arena, fetch->decoder, fetch->section->bytes + fetch->offset,
                               fetch->end - fetch->offset, 0, &fetch->instructions);
    if (fetch->function->platform->target->layout.big_endian && object_mapping(fetch->section, fetch->offset).is_data)
        fetch->unsupported = "big-endian code that is marked as data";
    if (fetch->offset % WORD || fetch->section->alignment < WORD)
        fetch->unsupported = "code that may be misaligned";
}

// Whether it writes to pc, other than by a distance in its own encoding.
static bool jumps_indirectly(const char *text) {
    static const char *const ONLY_READING[] = {"st", "push", "cmp", "cmn", "tst", "teq"};
    for (size_t i = 0; i < COUNT_OF(ONLY_READING); i++)
        if (text_starts_with(text, ONLY_READING[i]))
            return false;
    return text_starts_with(text, "bx") || text_starts_with(text, "tb") || strstr(text, "pc}") ||
           text_starts_with(text + strcspn(text, " "), " pc,");
}

static void check_hardening(Fetch *fetch, bool is_thumb) {
    const char *text = fetch->instructions.items[0];
    bool is_call = text_starts_with(text, "blx") && !strchr(text, '#');
    if (is_call || jumps_indirectly(text))
        fetch_check_hardening(fetch, is_call,
                              is_thumb ? (Barriers){0x8f4ff3bf, 0x8f6ff3bf, 0x8f70f3bf}
                                       : (Barriers){0xf57ff04f, 0xf57ff06f, 0xf57ff070});
}

static void fetch_instruction(Fetch *fetch) {
    const Function *function = fetch->function;
    bool is_thumb = function_has(function, "thumb-mode");
    if (fetch->mode != is_thumb) {
        fetch->unsupported =
            is_thumb ? "A32 code in a function that has +thumb-mode" : "Thumb code in a function without +thumb-mode";
        return;
    }
    (is_thumb ? thumb_read : read_a32)(fetch);
    fetch->stack_alignment = WORD; // The AAPCS asks for this at all times.
    if (!fetch->size || fetch->unsupported)
        return;
    if (function->lacks_upper_registers && names_upper_register(fetch->arena, fetch->instructions.items[0]))
        fetch->lacking = "d32";
    if (function->lacks_double_precision && strstr(fetch->instructions.items[0], ".f64"))
        fetch->lacking = "fp64";
    check_hardening(fetch, is_thumb);
    arm_bind_relocations(fetch);
}

#define LOAD_DELTA "movw lr, #(delta & 0xffff)\nmovt lr, #((delta >> 16) & 0xffff)\n"
#define AROUND(call) LOAD_DELTA "add sp, sp, lr\n" call LOAD_DELTA "sub sp, sp, lr\n"
// The label of a Thumb function is at an odd address, as its symbol is. The caller is Thumb code, since a function for
// the M profile may count on that.
#define INTERWORKING_CALL                                                                                              \
    "add lr, pc, #5\nldr pc, [pc, #-4]\n.word CODE_ADDRESS + (entry - program)\n.thumb\nbx pc\nnop\n.arm\n"

const CodePort ARM_CODE = {
    .machine = EM_ARM,
    .section_flags = (const ElfName[]){{0x20000000, "SHF_ARM_PURECODE"}, {0}},
    .mode_bits = 1, // Thumb.
    .header_flags = EF_ARM_EABI_VER5,
    .harmless_header_flags = EF_ARM_ABI_FLOAT_SOFT | EF_ARM_ABI_FLOAT_HARD,
    .alignment = HALFWORD,
    // The disassembler passes over some bits that should be zero, and some registers that are UNPREDICTABLE together.
    .is_reassembled = true,
    .relocations = ARM_RELOCATIONS,
    .keeps_addends_in_place = true,
    .constant_sections = ".data.rel.ro",
    // When only a function's attributes name NEON, llc writes an `.fpu` under which its own code does not assemble.
    .idle_directives = ".fpu .cpu .arch .arch_extension",
    // The M profile has only Thumb and ARMv4 has none, so the assembler changes its instruction set.
    .mode_switches = (const ModeSwitch[]){{"cortex-m* sc?00 star* *v6*m* *v7*m* *v8*m*", ".thumb"},
                                          {"v4 a*v4 thumb*v4 *v4eb arm8 arm810 strongarm*", ".arm"},
                                          {0}},
    .comment = "@",
    .padding = "00f020e3 e320f000 0000a0e1 e1a00000 00bf bf00 c046 46c0 00",
    .scan = thumb_scan,
    .fetch = fetch_instruction,
    .patch = arm_patch,
    .call = AROUND(INTERWORKING_CALL) "b done\n",
    .call_big_endian = "setend be\n" AROUND("mov lr, pc\nb entry\n") "setend le\nb done\n",
};
