#include "llvm/disassembler.h"

#include "llvm/decoder.h"

#include <llvm-c/Core.h>
#include <llvm-c/Object.h>

static Disassembly disassemble(Arena *arena, Decoder *decoder, const char *bytes, uint64_t size) {
    Disassembly disassembly = {0};
    for (uint64_t offset = 0; offset < size;) {
        size_t length = decoder_read(arena, decoder, (const uint8_t *)bytes + offset, size - offset, offset,
                                     &disassembly.instructions);
        if (!length)
            return disassembly;
        offset += length;
    }
    disassembly.is_valid = true;
    return disassembly;
}

static DisassemblyList disassemble_symbols(Arena *arena, Decoder *decoder, LLVMBinaryRef binary) {
    DisassemblyList list = {0};
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
    for (; symbol && !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol); LLVMMoveToNextSymbol(symbol)) {
        if (!LLVMGetSymbolSize(symbol))
            continue;
        LLVMMoveToContainingSection(section, symbol);
        const char *bytes = LLVMGetSectionContents(section) + LLVMGetSymbolAddress(symbol);
        Disassembly disassembly = disassemble(arena, decoder, bytes, LLVMGetSymbolSize(symbol));
        disassembly.symbol = arena_format(arena, "%s", LLVMGetSymbolName(symbol));
        VECTOR_PUSH(arena, &list, disassembly);
    }
    LLVMDisposeSymbolIterator(symbol);
    LLVMDisposeSectionIterator(section);
    return list;
}

DisassemblyList disassembler_symbols(Arena *arena, const Target *target, const Assembly *assembly) {
    Decoder *decoder = decoder_create(target);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(assembly->object, assembly->size, "");
    char *message = NULL;
    LLVMBinaryRef binary = LLVMCreateBinary(buffer, NULL, &message);
    if (!binary)
        fatal("LLVM cannot disassemble its own code for %s: %s", target->triple, message);
    DisassemblyList list = disassemble_symbols(arena, decoder, binary);
    LLVMDisposeBinary(binary);
    LLVMDisposeMemoryBuffer(buffer);
    decoder_destroy(decoder);
    return list;
}
