#include "llvm/properties.h"

#include "base/text.h"
#include "llvm/backend.h"
#include "llvm/module.h"
#include "llvm/reading.h"

#include <llvm-c/Target.h>

bool properties_name_triple(const IrModule *module) {
    return *LLVMGetTarget(module->module);
}

static const char *flag_value(const IrModule *module, LLVMMetadataRef metadata) {
    LLVMValueRef value = LLVMMetadataAsValue(module->context, metadata);
    unsigned length = 0;
    const char *string = LLVMGetMDString(value, &length);
    if (string)
        return arena_string(module->arena, string, length);
    LLVMValueRef wrapped = NULL;
    if (LLVMIsAValueAsMetadata(value))
        LLVMGetMDNodeOperands(value, &wrapped);
    if (!wrapped || !LLVMIsAConstantInt(wrapped) || LLVMGetIntTypeWidth(LLVMTypeOf(wrapped)) > WORD_BITS)
        return "";
    return arena_format(module->arena, "%llu", LLVMConstIntGetZExtValue(wrapped));
}

StringList properties_flags(const IrModule *module) {
    StringList flags = {0};
    size_t count = 0;
    LLVMModuleFlagEntry *entries = LLVMCopyModuleFlagsMetadata(module->module, &count);
    for (unsigned i = 0; i < count; i++) {
        size_t length = 0;
        const char *key = LLVMModuleFlagEntriesGetKey(entries, i, &length);
        VECTOR_PUSH(module->arena, &flags,
                    arena_format(module->arena, "%.*s=%s", (int)length, key,
                                 flag_value(module, LLVMModuleFlagEntriesGetMetadata(entries, i))));
    }
    LLVMDisposeModuleFlagsMetadata(entries);
    return flags;
}

// These bear on every function. The others are checked where one uses them.
static const char *differing_type(const IrModule *module, LLVMTargetDataRef own, LLVMTargetDataRef usual) {
    LLVMTypeRef byte = LLVMInt8TypeInContext(module->context);
    const LLVMTypeRef types[] = {LLVMPointerTypeInContext(module->context, 0), byte,
                                 LLVMStructTypeInContext(module->context, &byte, 1, false)};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (LLVMABIAlignmentOfType(own, types[i]) != LLVMABIAlignmentOfType(usual, types[i]) ||
            LLVMABISizeOfType(own, types[i]) != LLVMABISizeOfType(usual, types[i]))
            return arena_format(module->arena, "the size or alignment of %s",
                                module_take_message(module->arena, LLVMPrintTypeToString(types[i])));
    return NULL;
}

// The parts that no type shows: the stack's alignment, address spaces, and a pointer's index width.
static const char *differing_part(Arena *arena, const char *own, const char *usual) {
    StringList parts = text_split(arena, own, "-");
    StringList usual_parts = text_split(arena, usual, "-");
    VECTOR_EACH (part, &parts) {
        StringList fields = text_split(arena, *part, ":");
        bool is_pointer = fields.count > 1 && (text_equal(fields.items[0], "p") || text_equal(fields.items[0], "p0"));
        bool matters = is_pointer ? fields.count > 4 && !text_equal(fields.items[4], fields.items[1])
                                  : strchr("SAPG", **part) && !text_equal(*part + 1, "0");
        if (matters && !text_list_contains(&usual_parts, *part))
            return *part;
    }
    return NULL;
}

const char *properties_layout_difference(const IrModule *module, const Target *target) {
    LLVMTargetDataRef own = LLVMGetModuleDataLayout(module->module);
    if ((LLVMByteOrder(own) == LLVMBigEndian) != target->layout.big_endian)
        return "the byte order";
    const char *own_text = LLVMGetDataLayoutStr(module->module);
    const char *usual_text = backend_layout(module->arena, target->usual->triple);
    if (text_equal(own_text, usual_text))
        return NULL;
    LLVMTargetDataRef usual = LLVMCreateTargetData(usual_text);
    const char *difference = differing_type(module, own, usual);
    LLVMDisposeTargetData(usual);
    return difference ? difference : differing_part(module->arena, own_text, usual_text);
}
