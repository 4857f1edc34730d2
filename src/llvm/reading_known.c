// The closed world of reading.h: everything that hangs on a function, an instruction or a global is looked up in
// specs/known/ir/. The C API does not give the names of attributes or metadata, so LLVM prints them on a scratch
// module.
#include "base/known.h"
#include "base/text.h"
#include "llvm/module.h"
#include "llvm/reading.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Target.h>

static void require_known(Reading *reading, const char *list, const char *name) {
    const char *refusal = known_refusal(reading->arena, list, name);
    if (!refusal)
        return;
    reading->function->unsupported = refusal;
    diagnostics_abandon(reading->diagnostics);
}

// What LLVM prints of the value between two marks. The value's module is then disposed of.
static char *printed_between(Arena *arena, LLVMValueRef value, const char *before, const char *after) {
    char *text = LLVMPrintValueToString(value);
    const char *start = strstr(text, before) + strlen(before);
    char *part = arena_string(arena, start, (size_t)(strstr(start, after) - start));
    LLVMDisposeMessage(text);
    LLVMDisposeModule(LLVMGetGlobalParent(value));
    return part;
}

const char *reading_attribute_text(Reading *reading, LLVMAttributeRef attribute) {
    IrModule *module = reading->module;
    char *text = map_get(&module->attribute_texts, attribute);
    if (text)
        return text;
    LLVMValueRef function = LLVMAddFunction(LLVMModuleCreateWithNameInContext("", module->context), "f",
                                            LLVMFunctionType(LLVMVoidTypeInContext(module->context), NULL, 0, false));
    LLVMAddAttributeAtIndex(function, LLVMAttributeReturnIndex, attribute);
    text = printed_between(module->arena, function, "declare ", " void @f()");
    map_put(module->arena, &module->attribute_texts, attribute, text);
    return text;
}

static const char *metadata_name(IrModule *module, unsigned kind) {
    while (module->metadata_names.count <= kind)
        VECTOR_PUSH(module->arena, &module->metadata_names, NULL);
    if (!module->metadata_names.items[kind]) {
        LLVMValueRef global = LLVMAddGlobal(LLVMModuleCreateWithNameInContext("", module->context),
                                            LLVMInt8TypeInContext(module->context), "g");
        LLVMGlobalSetMetadata(global, kind, LLVMMDNodeInContext2(module->context, NULL, 0));
        module->metadata_names.items[kind] = printed_between(module->arena, global, ", !", " ");
    }
    return module->metadata_names.items[kind];
}

static StringList metadata_of(Arena *arena, IrModule *module, LLVMValueRef value) {
    size_t count = 0;
    LLVMValueMetadataEntry *entries = (LLVMIsAInstruction(value) ? LLVMInstructionGetAllMetadataOtherThanDebugLoc
                                                                 : LLVMGlobalCopyAllMetadata)(value, &count);
    StringList names = {0};
    for (unsigned i = 0; i < count; i++)
        VECTOR_PUSH(arena, &names, metadata_name(module, LLVMValueMetadataEntriesGetKind(entries, i)));
    LLVMDisposeValueMetadataEntries(entries);
    return names;
}

const char *reading_unknown_metadata(IrModule *module, LLVMValueRef global) {
    StringList names = metadata_of(module->arena, module, global);
    VECTOR_EACH (name, &names)
        if (known_refusal(module->arena, "ir/metadata", *name))
            return *name;
    return NULL;
}

// These say what a linker keeps together or puts apart, or ask for a table of addresses in the code.
static const char *request_among(IrModule *module, LLVMValueRef first, LLVMValueRef (*next)(LLVMValueRef)) {
    bool may_be_apart = strstr(module->source->text, "partition") != NULL;
    bool may_be_listed = strstr(module->source->text, "!pcsections") != NULL;
    for (LLVMValueRef value = first; value; value = next(value)) {
        StringList names = metadata_of(module->arena, module, value);
        if (text_list_contains(&names, "associated"))
            return "the metadata !associated";
        LLVMComdatRef comdat = LLVMGetComdat(value);
        if (comdat && LLVMGetComdatSelectionKind(comdat) == LLVMNoDeduplicateComdatSelectionKind)
            return "a nodeduplicate comdat";
        if (comdat && LLVMGetComdatSelectionKind(comdat) != LLVMAnyComdatSelectionKind)
            return "a comdat of a kind that ELF lacks";
        if (may_be_apart && reading_is_printed_with(value, " partition \""))
            return "a partition";
        if (may_be_listed && reading_is_printed_with(value, " !pcsections "))
            return "the metadata !pcsections";
    }
    return NULL;
}

const char *reader_linker_request(IrModule *module) {
    static const char *const LISTS[] = {"llvm.dependent-libraries", "llvm.linker.options"};
    size_t length = 0;
    LLVMGetModuleInlineAsm(module->module, &length);
    if (length)
        return "module asm";
    for (size_t i = 0; i < COUNT_OF(LISTS); i++)
        if (LLVMGetNamedMetadataNumOperands(module->module, LISTS[i]))
            return LISTS[i];
    const char *request = request_among(module, LLVMGetFirstGlobal(module->module), LLVMGetNextGlobal);
    return request ? request : request_among(module, LLVMGetFirstFunction(module->module), LLVMGetNextFunction);
}

static void check_metadata(Reading *reading, LLVMValueRef value) {
    StringList names = metadata_of(reading->arena, reading->module, value);
    VECTOR_EACH (name, &names) {
        require_known(reading, "ir/metadata", *name);
        if (text_starts_with(*name, "dereferenceable"))
            reading->function->excuse = arena_format(reading->arena, "the metadata !%s", *name);
    }
}

static void check_attribute(Reading *reading, LLVMAttributeRef attribute, bool is_of_callee) {
    bool is_string = LLVMIsStringAttribute(attribute);
    unsigned length = 0;
    const char *text =
        is_string ? LLVMGetStringAttributeKind(attribute, &length) : reading_attribute_text(reading, attribute);
    const char *name =
        arena_string(reading->arena, is_string && !length ? "" : text, is_string ? length : strcspn(text, " (="));
    if (!is_of_callee || known_status("ir/callee-attributes", name) != KNOWN_HARMLESS)
        require_known(reading, is_string ? "ir/string-attributes" : "ir/attributes", name);
}

static void check_attributes_at(Reading *reading, LLVMValueRef owner, LLVMAttributeIndex index, bool is_of_callee) {
    bool is_function = LLVMIsAFunction(owner);
    unsigned count = (is_function ? LLVMGetAttributeCountAtIndex : LLVMGetCallSiteAttributeCount)(owner, index);
    LLVMAttributeRef *all = ARENA_ARRAY(reading->arena, LLVMAttributeRef, count);
    (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(owner, index, all);
    for (unsigned i = 0; i < count; i++)
        check_attribute(reading, all[i], is_of_callee);
}

// Those of a function or a call: of the whole, the result and each parameter.
static void check_attributes(Reading *reading, LLVMValueRef owner, unsigned parameters) {
    for (unsigned place = 0; place < parameters + 2; place++)
        check_attributes_at(reading, owner, place ? place - 1 : WHOLE_FUNCTION, false);
}

// It may define or rename any symbol. libstdc++'s headers only declare one, so that it gets linked.
static void check_module_assembly(Reading *reading) {
    size_t length = 0;
    const char *text = LLVMGetModuleInlineAsm(reading->module->module, &length);
    StringList lines = text_split(reading->arena, arena_string(reading->arena, length ? text : "", length), "\n");
    VECTOR_EACH (line, &lines) {
        StringList words = text_split(reading->arena, *line, " \t");
        if (words.count && !(words.count == 2 && text_equal(words.items[0], ".globl") &&
                             !words.items[1][text_word_length(words.items[1], ".$")]))
            reading_refuse(reading, "module asm");
    }
}

void reading_check_function(Reading *reading, LLVMValueRef function) {
    check_attributes(reading, function, LLVMCountParams(function));
    check_metadata(reading, function);
    check_module_assembly(reading);
    // A personality is harmless: only an invoke can use it.
    if (LLVMGetGC(function))
        reading_refuse(reading, "the garbage collector %s", LLVMGetGC(function));
    if (LLVMHasPrefixData(function) || LLVMHasPrologueData(function))
        reading_refuse(reading, "%s data", LLVMHasPrefixData(function) ? "prefix" : "prologue");
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(function)))
        reading_refuse(reading, "a function in another address space");
}

void reading_check_global(Reading *reading, LLVMValueRef global) {
    check_metadata(reading, global);
}

// Those of llvm.assume only add undefined behaviour.
static void check_bundles(Reading *reading, LLVMValueRef call) {
    if (!LLVMGetNumOperandBundles(call))
        return;
    LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(call, 0);
    size_t length = 0;
    const char *tag = LLVMGetOperandBundleTag(bundle, &length);
    const char *what = arena_format(reading->arena, "the operand bundle \"%.*s\"", (int)length, tag);
    LLVMDisposeOperandBundle(bundle);
    if (!reading_direct_callee(call) ||
        !text_equal(LLVMGetValueName2(LLVMGetCalledValue(call), &length), "llvm.assume"))
        reading_refuse(reading, "%s", what);
    reading->function->excuse = what;
}

void reading_check_instruction(Reading *reading, LLVMValueRef instruction) {
    check_metadata(reading, instruction);
    if (!LLVMIsACallInst(instruction))
        return;
    check_attributes(reading, instruction, LLVMGetNumArgOperands(instruction));
    check_bundles(reading, instruction);
    LLVMValueRef callee = reading_direct_callee(instruction);
    // What stands on a callee's parameters and result counts for the call too.
    for (unsigned index = 0; callee && !LLVMGetIntrinsicID(callee) && index <= LLVMCountParams(callee); index++)
        check_attributes_at(reading, callee, index, false);
    // What stands on it as a whole does so even if the call has another type.
    LLVMValueRef function = LLVMIsAFunction(LLVMGetCalledValue(instruction));
    if (function && !LLVMGetIntrinsicID(function))
        check_attributes_at(reading, function, WHOLE_FUNCTION, true);
    if (callee && LLVMGetInstructionCallConv(instruction) != LLVMGetFunctionCallConv(callee))
        reading->function->excuse = "a call with another convention than its callee's";
}

void reading_check_flags(Reading *reading, const StringList *flags) {
    VECTOR_EACH (flag, flags)
        require_known(reading, "ir/flags", *flag);
}
