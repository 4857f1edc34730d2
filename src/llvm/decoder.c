#include "llvm/decoder.h"

#include "base/known.h"
#include "base/text.h"
#include "llvm/backend.h"

#include <llvm-c/Disassembler.h>

enum {
    LONGEST_LINE = 512,
};

static Decoder *create(const Target *target, void *listener, LLVMSymbolLookupCallback listen) {
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllDisassemblers();
    Arena *arena = arena_create();
    // Where a target has this feature, the instructions of a big-endian object are big-endian until they are linked.
    static const char SWAPPED[] = "big-endian-instructions";
    bool is_swapped = target->layout.big_endian &&
                      known_status(arena_format(arena, "features/%s", target->name), SWAPPED) != KNOWN_UNLISTED;
    const char *features =
        is_swapped ? arena_format(arena, "%s,+%s", target->assembler_features, SWAPPED) : target->assembler_features;
    LLVMDisasmContextRef context =
        LLVMCreateDisasmCPUFeatures(target->triple, target->assembler_cpu, features, listener, 0, NULL, listen);
    arena_destroy(arena);
    if (!context)
        fatal("LLVM has no disassembler for %s", target->triple);
    return context;
}

Decoder *decoder_create(const Target *target) {
    return create(target, NULL, NULL);
}

static const char *note_place(void *listener, uint64_t value, uint64_t *type, uint64_t address, const char **name) {
    (void)address;
    DecodedPlaces *places = listener;
    if (*type == LLVMDisassembler_ReferenceType_In_Branch || *type == LLVMDisassembler_ReferenceType_In_PCrel_Load ||
        *type == LLVMDisassembler_ReferenceType_In_ARM64_ADR || *type == LLVMDisassembler_ReferenceType_In_ARM64_LDRXl)
        VECTOR_PUSH(places->arena, &places->addresses, value);
    *type = LLVMDisassembler_ReferenceType_InOut_None;
    *name = NULL;
    return NULL;
}

Decoder *decoder_create_noting(const Target *target, DecodedPlaces *places) {
    return create(target, places, note_place);
}

void decoder_destroy(Decoder *decoder) {
    LLVMDisasmDispose(decoder);
}

static const char *with_single_spaces(Arena *arena, const char *line) {
    StringList words = text_split(arena, line, " \t\n");
    Text text = {.arena = arena};
    VECTOR_EACH (word, &words) {
        text_separate(&text, " ");
        text_append(&text, *word);
    }
    return text_string(&text);
}

size_t decoder_read(Arena *arena, Decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address,
                    StringList *instructions) {
    char line[LONGEST_LINE];
    size_t length = LLVMDisasmInstruction(decoder, (uint8_t *)bytes, size, address, line, sizeof line);
    StringList halves = text_split(arena, length ? line : "", "\v");
    VECTOR_EACH (half, &halves)
        VECTOR_PUSH(arena, instructions, with_single_spaces(arena, *half));
    return length;
}

const char **decoder_print_words(Arena *arena, const Target *target, const uint32_t *words, size_t count) {
    const char **texts = ARENA_ARRAY(arena, const char *, count);
    Decoder *decoder = decoder_create(target);
    for (size_t i = 0; i < count; i++) {
        uint8_t bytes[sizeof *words];
        for (size_t j = 0; j < sizeof bytes; j++)
            bytes[j] = (uint8_t)(words[i] >> 8 * j);
        StringList read = {0};
        if (decoder_read(arena, decoder, bytes, sizeof bytes, 0, &read) == sizeof bytes && read.count)
            texts[i] = read.items[0];
    }
    decoder_destroy(decoder);
    return texts;
}
