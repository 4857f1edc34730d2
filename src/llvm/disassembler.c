#include "llvm/disassembler.h"

#include "base/text.h"

#include <llvm-c/Core.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/Object.h>
#include <llvm-c/Target.h>

enum {
    LONGEST_LINE = 256,
};

static const char *with_single_spaces(Arena *arena, const char *line) {
    StringList words = text_split(arena, line, " \t\n");
    Text text = {.arena = arena};
    VECTOR_EACH (word, &words) {
        text_separate(&text, " ");
        text_append(&text, *word);
    }
    return text_string(&text);
}

static Disassembly disassemble(Arena *arena, LLVMDisasmContextRef context, const char *bytes, uint64_t size) {
    Disassembly disassembly = {0};
    for (uint64_t offset = 0; offset < size;) {
        char line[LONGEST_LINE];
        size_t length =
            LLVMDisasmInstruction(context, (uint8_t *)bytes + offset, size - offset, offset, line, sizeof line);
        if (!length)
            return disassembly;
        StringList halves = text_split(arena, line, "\v"); // One word may hold two instructions.
        VECTOR_EACH (half, &halves)
            VECTOR_PUSH(arena, &disassembly.instructions, with_single_spaces(arena, *half));
        offset += length;
    }
    disassembly.is_valid = true;
    return disassembly;
}

static DisassemblyList disassemble_symbols(Arena *arena, LLVMDisasmContextRef context, LLVMBinaryRef binary) {
    DisassemblyList list = {0};
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
    for (; symbol && !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol); LLVMMoveToNextSymbol(symbol)) {
        if (!LLVMGetSymbolSize(symbol))
            continue;
        LLVMMoveToContainingSection(section, symbol);
        const char *bytes = LLVMGetSectionContents(section) + LLVMGetSymbolAddress(symbol);
        Disassembly disassembly = disassemble(arena, context, bytes, LLVMGetSymbolSize(symbol));
        disassembly.symbol = arena_format(arena, "%s", LLVMGetSymbolName(symbol));
        VECTOR_PUSH(arena, &list, disassembly);
    }
    LLVMDisposeSymbolIterator(symbol);
    LLVMDisposeSectionIterator(section);
    return list;
}

DisassemblyList disassembler_symbols(Arena *arena, const Target *target, const Assembly *assembly) {
    LLVMInitializeAllDisassemblers();
    LLVMDisasmContextRef context = LLVMCreateDisasmCPUFeatures(target->triple, target->assembler_cpu,
                                                               target->assembler_features, NULL, 0, NULL, NULL);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(assembly->object, assembly->size, "");
    char *message = NULL;
    LLVMBinaryRef binary = LLVMCreateBinary(buffer, NULL, &message);
    if (!context || !binary)
        fatal("LLVM cannot disassemble its own code for %s: %s", target->triple, message ? message : "no disassembler");
    DisassemblyList list = disassemble_symbols(arena, context, binary);
    LLVMDisposeBinary(binary);
    LLVMDisposeMemoryBuffer(buffer);
    LLVMDisasmDispose(context);
    return list;
}
