#include "llvm/object.h"

#include "base/text.h"

#include <llvm-c/Core.h>
#include <llvm-c/Object.h>

static void read_text(Arena *arena, LLVMBinaryRef binary, LLVMSectionIteratorRef section, ObjectCode *code) {
    code->size = LLVMGetSectionSize(section);
    char *bytes = arena_copy(arena, LLVMGetSectionContents(section), code->size);
    code->bytes = bytes;
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
    for (; !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol); LLVMMoveToNextSymbol(symbol)) {
        if (!LLVMGetSectionContainsSymbol(section, symbol))
            continue;
        const char *name = LLVMGetSymbolName(symbol);
        map_put_string(arena, &code->labels, arena_string(arena, name, strlen(name)),
                       bytes + LLVMGetSymbolAddress(symbol));
    }
    LLVMDisposeSymbolIterator(symbol);
}

static void read_relocations(Arena *arena, LLVMSectionIteratorRef section, ObjectCode *code) {
    LLVMRelocationIteratorRef relocation = LLVMGetRelocations(section);
    for (; !LLVMIsRelocationIteratorAtEnd(section, relocation); LLVMMoveToNextRelocation(relocation))
        VECTOR_PUSH(arena, &code->relocations, LLVMGetRelocationOffset(relocation));
    LLVMDisposeRelocationIterator(relocation);
}

static void read_sections(Arena *arena, LLVMBinaryRef binary, ObjectCode *code) {
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
    for (; !LLVMObjectFileIsSectionIteratorAtEnd(binary, section); LLVMMoveToNextSection(section)) {
        const char *name = LLVMGetSectionName(section);
        if (!name)
            continue;
        if (text_equal(name, ".text"))
            read_text(arena, binary, section, code);
        else if (text_equal(name, ".rel.text") || text_equal(name, ".rela.text"))
            read_relocations(arena, section, code);
    }
    LLVMDisposeSectionIterator(section);
}

bool object_read_code(Arena *arena, const char *object, size_t size, ObjectCode *code) {
    *code = (ObjectCode){0};
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(object, size, "", false);
    char *message = NULL;
    LLVMBinaryRef binary = LLVMCreateBinary(buffer, NULL, &message);
    if (binary) {
        read_sections(arena, binary, code);
        LLVMDisposeBinary(binary);
    }
    LLVMDisposeMessage(message);
    LLVMDisposeMemoryBuffer(buffer);
    return code->bytes;
}
