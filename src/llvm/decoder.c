#include "llvm/decoder.h"

#include "llvm/backend.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>

enum {
    LONGEST_LINE = 512,
};

const char **decoder_print_words(Arena *arena, const Target *target, const uint32_t *words, size_t count) {
    const char **texts = ARENA_ARRAY(arena, const char *, count);
    const char *error = NULL;
    if (!backend_find(arena, target, &error))
        return texts;
    LLVMInitializeAllDisassemblers();
    LLVMDisasmContextRef context = LLVMCreateDisasmCPUFeatures(target->triple, target->assembler_cpu,
                                                               target->assembler_features, NULL, 0, NULL, NULL);
    for (size_t i = 0; context && i < count; i++) {
        uint8_t bytes[sizeof *words];
        for (size_t j = 0; j < sizeof bytes; j++)
            bytes[j] = (uint8_t)(words[i] >> 8 * j);
        char line[LONGEST_LINE];
        if (LLVMDisasmInstruction(context, bytes, sizeof bytes, 0, line, sizeof line) != sizeof bytes)
            continue;
        for (char *tab = strchr(line, '\t'); tab; tab = strchr(tab, '\t'))
            *tab = ' ';
        const char *start = line + strspn(line, " ");
        texts[i] = arena_string(arena, start, strlen(start));
    }
    if (context)
        LLVMDisasmDispose(context);
    return texts;
}
