// The definitions of reading.h: what each global holds when the program starts, as plain bytes and addresses.
#include "base/text.h"
#include "llvm/module.h"
#include "llvm/properties.h"
#include "llvm/reading.h"

#include <llvm-c/Target.h>

enum {
    LONGEST_OFFSET_CHAIN = 8,
};

typedef struct {
    IrModule *module;
    LLVMTargetDataRef layout;
    VECTOR(LLVMValueRef) pending;
    LLVMValueRef owner;
    IrDefinition *definition; // The owner's.
} DataReader;

IrDefinition *reading_outline(IrModule *module, LLVMValueRef value) {
    IrDefinition *definition = MAP_ENSURE(module->arena, &module->definitions, value, IrDefinition);
    if (definition->symbol)
        return definition;
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    name = arena_string(module->arena, name, length);
    definition->symbol = name + (*name == '\1');
    // LLVM numbers these as it comes to them, so they are found as those are that have no symbol.
    if (!*name && LLVMIsAGlobalVariable(value) && reading_is_local(value))
        definition->symbol = arena_format(module->arena, "(unnamed %zu)", module->values.count);
    map_put(module->arena, &module->values, definition, value);
    if (LLVMIsAGlobalVariable(value)) {
        LLVMTypeRef type = LLVMGlobalGetValueType(value);
        definition->size = LLVMTypeIsSized(type) ? LLVMABISizeOfType(LLVMGetModuleDataLayout(module->module), type) : 0;
        definition->is_mutable = !LLVMIsGlobalConstant(value) || LLVMIsThreadLocal(value);
    }
    definition->may_be_merged = LLVMGetUnnamedAddress(value) == LLVMGlobalUnnamedAddr;
    definition->is_significant = LLVMGetUnnamedAddress(value) == LLVMNoUnnamedAddr;
    return definition;
}

// What is private gets a symbol of another name, and what is available externally gets none.
static void add_own_symbols(IrModule *module, LLVMValueRef first, LLVMValueRef (*next)(LLVMValueRef)) {
    for (LLVMValueRef value = first; value; value = next(value)) {
        LLVMLinkage linkage = LLVMGetLinkage(value);
        size_t length = 0;
        const char *name = LLVMGetValueName2(value, &length);
        if (!length || LLVMIsDeclaration(value) || linkage == LLVMAvailableExternallyLinkage ||
            (linkage == LLVMPrivateLinkage && *name != '\1'))
            continue;
        bool is_exported_function = !LLVMIsAGlobalVariable(value) && !reading_is_local(value);
        map_put_string(module->arena, &module->own_symbols, arena_string(module->arena, name, length) + (*name == '\1'),
                       arena_copy(module->arena, &is_exported_function, sizeof is_exported_function));
    }
}

void reading_survey(IrModule *module) {
    if (module->is_surveyed)
        return;
    module->is_surveyed = true;
    module->flags = properties_flags(module);
    module->has_code_models = strstr(module->source->text, "code_model") != NULL;
    module->has_memory_tags = strstr(module->source->text, "sanitize_memtag") != NULL;
    module->has_section_attributes = strstr(module->source->text, "-section\"") != NULL;
    for (LLVMValueRef value = LLVMGetFirstGlobal(module->module); value; value = LLVMGetNextGlobal(value)) {
        IrDefinition *definition = reading_outline(module, value);
        map_put_string(module->arena, &module->variables, definition->symbol, definition);
    }
    for (LLVMValueRef value = LLVMGetFirstFunction(module->module); value; value = LLVMGetNextFunction(value)) {
        if (LLVMIsDeclaration(value) || LLVMGetLinkage(value) == LLVMAvailableExternallyLinkage)
            continue;
        IrDefinition *definition = reading_outline(module, value);
        map_put_string(module->arena, &module->defined_functions, definition->symbol, definition);
    }
    add_own_symbols(module, LLVMGetFirstGlobal(module->module), LLVMGetNextGlobal);
    add_own_symbols(module, LLVMGetFirstFunction(module->module), LLVMGetNextFunction);
    add_own_symbols(module, LLVMGetFirstGlobalAlias(module->module), LLVMGetNextGlobalAlias);
    add_own_symbols(module, LLVMGetFirstGlobalIFunc(module->module), LLVMGetNextGlobalIFunc);
}

static bool add_indices(const DataReader *reader, LLVMValueRef value, IrDatum *datum) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(value);
    for (int i = 1; i < LLVMGetNumOperands(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, (unsigned)i);
        if (!LLVMIsAConstantInt(operand) || LLVMGetIntTypeWidth(LLVMTypeOf(operand)) > WORD_BITS)
            return false;
        uint64_t index = (uint64_t)LLVMConstIntGetSExtValue(operand);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            datum->addend += LLVMOffsetOfElement(reader->layout, type, (unsigned)index);
            type = LLVMStructGetTypeAtIndex(type, (unsigned)index);
        } else {
            bool is_lane = i > 1 && LLVMGetTypeKind(type) == LLVMVectorTypeKind;
            type = i > 1 ? LLVMGetElementType(type) : type;
            // A vector has no padding between its lanes.
            if (is_lane && LLVMSizeOfTypeInBits(reader->layout, type) != 8 * LLVMABISizeOfType(reader->layout, type))
                return false;
            datum->addend += index * LLVMABISizeOfType(reader->layout, type);
        }
    }
    return true;
}

// Adds the value to the datum, or subtracts it. Returns false if a relocation could not hold the sum.
static bool add_value(DataReader *reader, LLVMValueRef value, bool subtracts, IrDatum *datum) {
    LLVMTypeRef type = LLVMTypeOf(value);
    uint64_t width = LLVMSizeOfTypeInBits(reader->layout, type);
    bool is_cut = width < 8 * datum->size && !LLVMIsAConstantInt(value);
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind || is_cut || width > WORD_BITS)
        return false;
    if (LLVMIsAGlobalValue(value) && subtracts)
        return value == reader->owner && (datum->is_relative ^= true);
    if (LLVMIsAGlobalValue(value) && !datum->target) {
        VECTOR_PUSH(reader->module->arena, &reader->pending, value);
        datum->target = reading_outline(reader->module, value);
        return true;
    }
    IrDatum offset = {.addend = LLVMIsAConstantInt(value) ? LLVMConstIntGetZExtValue(value) : 0};
    LLVMOpcode opcode = LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMUnreachable;
    if (opcode == LLVMGetElementPtr && !add_indices(reader, value, &offset))
        return false;
    datum->addend += subtracts ? -offset.addend : offset.addend;
    datum->is_exposed |= opcode == LLVMPtrToInt;
    if (opcode == LLVMAdd || opcode == LLVMSub)
        return add_value(reader, LLVMGetOperand(value, 0), subtracts, datum) &&
               add_value(reader, LLVMGetOperand(value, 1), subtracts != (opcode == LLVMSub), datum);
    if (opcode == LLVMGetElementPtr || opcode == LLVMPtrToInt || opcode == LLVMIntToPtr || opcode == LLVMTrunc)
        return add_value(reader, LLVMGetOperand(value, 0), subtracts, datum);
    return LLVMIsAConstantInt(value) || LLVMIsNull(value);
}

static void add_bytes(const DataReader *reader, uint64_t offset, const void *bytes, uint64_t size, bool is_reversed) {
    Arena *arena = reader->module->arena;
    IrDefinition *definition = reader->definition;
    IrDatum *last = definition->data.count ? &VECTOR_LAST(&definition->data) : NULL;
    if (!last || !last->bytes.count || last->offset + last->size != offset)
        VECTOR_PUSH(arena, &definition->data, (IrDatum){.offset = offset});
    last = &VECTOR_LAST(&definition->data);
    last->size += size;
    for (uint64_t i = 0; i < size; i++)
        VECTOR_PUSH(arena, &last->bytes, ((const uint8_t *)bytes)[is_reversed ? size - 1 - i : i]);
}

static bool add_scalar(DataReader *reader, LLVMValueRef value, uint64_t offset) {
    IrDatum datum = {.offset = offset, .size = LLVMStoreSizeOfType(reader->layout, LLVMTypeOf(value))};
    const uint64_t *words = &datum.addend;
    if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)) {
        unsigned width = (unsigned)LLVMSizeOfTypeInBits(reader->layout, LLVMTypeOf(value));
        LLVMValueRef bits = LLVMConstBitCast(value, LLVMIntTypeInContext(reader->module->context, width));
        if (!LLVMIsAConstantInt(bits)) // That of a ppc_fp128 is not folded.
            return false;
        words = reading_integer_words(reader->module->arena, bits, width);
    } else if (LLVMIsABlockAddress(value)) {
        add_value(reader, LLVMGetBlockAddressFunction(value), false, &datum);
        datum.label = value;
    } else if (!add_value(reader, value, false, &datum) || (datum.is_relative && !datum.target)) {
        return false;
    }
    if (datum.target)
        VECTOR_PUSH(reader->module->arena, &reader->definition->data, datum);
    else
        add_bytes(reader, offset, words, datum.size, LLVMByteOrder(reader->layout) == LLVMBigEndian);
    return true;
}

// Returns false if the value is not modelled.
static bool add_constant(DataReader *reader, LLVMValueRef value, uint64_t offset) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (LLVMIsUndef(value))
        return true;
    if (LLVMIsAConstantAggregateZero(value)) {
        VECTOR_PUSH(reader->module->arena, &reader->definition->data,
                    (IrDatum){.offset = offset, .size = LLVMStoreSizeOfType(reader->layout, type)});
        return true;
    }
    if (LLVMIsAConstantDataArray(value) && LLVMIsConstantString(value)) {
        size_t length = 0;
        const char *bytes = LLVMGetAsString(value, &length);
        add_bytes(reader, offset, bytes, length, false);
        return true;
    }
    if (kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind && kind != LLVMVectorTypeKind)
        return add_scalar(reader, value, offset);
    uint64_t count = kind == LLVMStructTypeKind  ? LLVMCountStructElementTypes(type)
                     : kind == LLVMArrayTypeKind ? LLVMGetArrayLength2(type)
                                                 : LLVMGetVectorSize(type);
    uint64_t step = kind == LLVMStructTypeKind  ? 0
                    : kind == LLVMArrayTypeKind ? 8 * LLVMABISizeOfType(reader->layout, LLVMGetElementType(type))
                                                : LLVMSizeOfTypeInBits(reader->layout, LLVMGetElementType(type));
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef element = LLVMGetAggregateElement(value, i);
        uint64_t place = kind == LLVMStructTypeKind ? LLVMOffsetOfElement(reader->layout, type, i) : i * step / 8;
        if (!element || step % 8 || !add_constant(reader, element, offset + place))
            return false;
    }
    return true;
}

bool reading_is_printed_with(LLVMValueRef value, const char *words) {
    char *text = LLVMPrintValueToString(value);
    bool has = strstr(text, words) != NULL;
    LLVMDisposeMessage(text);
    return has;
}

static bool has_other_code_model(LLVMValueRef variable) {
    return reading_is_printed_with(variable, ", code_model \"") &&
           !reading_is_printed_with(variable, ", code_model \"small\"");
}

// LLVM gives an empty variable one byte.
static void measure_section(IrModule *module, IrDefinition *definition) {
    uint64_t alignment = 0;
    uint64_t size = 0;
    for (LLVMValueRef value = LLVMGetFirstGlobal(module->module); value; value = LLVMGetNextGlobal(value)) {
        const char *section = LLVMGetSection(value);
        if (LLVMIsDeclaration(value) || !section || !text_equal(section, definition->linkage.section))
            continue;
        uint64_t own = LLVMGetAlignment(value);
        if (!own)
            return;
        alignment = MAX(alignment, own);
        size = (size + own - 1) / own * own + MAX(reading_outline(module, value)->size, 1);
    }
    definition->section_alignment = alignment;
    definition->section_size = size;
}

static void read_definition(DataReader *reader) {
    LLVMValueRef value = reader->owner;
    IrDefinition *definition = reader->definition;
    definition->linkage = reading_linkage(reader->module, value);
    IrLinkage *linkage = &definition->linkage;
    bool may_be_far = linkage->binding != IR_BINDING_LOCAL && !linkage->visibility;
    linkage->is_dso_local = !may_be_far || reading_is_dso_local(value);
    linkage->is_preemptible = linkage->binding == IR_BINDING_STRONG && !linkage->is_dso_local;
    definition->is_array = LLVMGetTypeKind(LLVMGlobalGetValueType(value)) == LLVMArrayTypeKind;
    definition->is_only_loaded = reading_is_only_loaded(value, LONGEST_OFFSET_CHAIN);
    if (linkage->section && LLVMIsAGlobalVariable(value) && linkage->binding != IR_BINDING_DECLARED)
        measure_section(reader->module, definition);
    if (!LLVMIsAGlobalVariable(value))
        definition->unsupported = LLVMIsAFunction(value) ? NULL : "the alias or ifunc";
    else if (LLVMGetLinkage(value) == LLVMAppendingLinkage && !text_starts_with(definition->symbol, "llvm."))
        definition->unsupported = "the linkage appending of";
    else if (reader->module->has_code_models && has_other_code_model(value))
        definition->unsupported = "the code model of";
    else if (reader->module->has_memory_tags && reading_is_printed_with(value, ", sanitize_memtag"))
        definition->unsupported = "the memory tag of";
    else if (LLVMGetInitializer(value) && !add_constant(reader, LLVMGetInitializer(value), 0))
        definition->unsupported = "the initial value of";
    else if (reading_unknown_metadata(reader->module, value))
        definition->unsupported =
            arena_format(reader->module->arena, "the metadata !%s of", reading_unknown_metadata(reader->module, value));
    else if (reader->module->has_section_attributes && !reading_implied_section(reader->module, value, definition))
        definition->unsupported = "the section attribute of";
}

const IrDefinition *reading_definition(IrModule *module, LLVMValueRef value) {
    DataReader reader = {.module = module, .layout = LLVMGetModuleDataLayout(module->module)};
    if (!reading_outline(module, value)->linkage.alignment)
        VECTOR_PUSH(module->arena, &reader.pending, value);
    while (reader.pending.count) {
        reader.owner = reader.pending.items[--reader.pending.count];
        reader.definition = reading_outline(module, reader.owner);
        if (!reader.definition->linkage.alignment)
            read_definition(&reader);
    }
    return reading_outline(module, value);
}
