// The globals of reading.h, and how they are linked.
#include "base/known.h"
#include "base/text.h"
#include "llvm/reading.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Target.h>

enum {
    LARGEST_CONSTANT = 1 << 18, // In bytes, of a global whose contents are known.
};

typedef struct {
    const char *name;
    IrBinding binding;
    bool is_final; // Any other definition that a linker may choose has the same contents.
} LinkageKind;

static const LinkageKind LINKAGES[] = {
    [LLVMExternalLinkage] = {"external", IR_BINDING_STRONG, true},
    [LLVMAvailableExternallyLinkage] = {"available_externally", IR_BINDING_DECLARED, true},
    [LLVMLinkOnceAnyLinkage] = {"linkonce", IR_BINDING_WEAK, false},
    [LLVMLinkOnceODRLinkage] = {"linkonce_odr", IR_BINDING_WEAK, true},
    [LLVMWeakAnyLinkage] = {"weak", IR_BINDING_WEAK, false},
    [LLVMWeakODRLinkage] = {"weak_odr", IR_BINDING_WEAK, true},
    [LLVMAppendingLinkage] = {"appending", IR_BINDING_WEAK, false},
    [LLVMInternalLinkage] = {"internal", IR_BINDING_LOCAL, true},
    [LLVMPrivateLinkage] = {"private", IR_BINDING_LOCAL, true},
    [LLVMExternalWeakLinkage] = {"extern_weak", IR_BINDING_DECLARED, false},
    [LLVMCommonLinkage] = {"common", IR_BINDING_WEAK, false},
};

static LinkageKind kind_of(LLVMValueRef value) {
    size_t linkage = LLVMGetLinkage(value);
    return linkage < COUNT_OF(LINKAGES) && LINKAGES[linkage].name
               ? LINKAGES[linkage]
               : (LinkageKind){"of a later LLVM", IR_BINDING_WEAK, false};
}

// A quote within a name or a string is printed as an escape.
static const char *find_unquoted(const char *text, const char *words) {
    for (bool is_quoted = false; *text && (is_quoted || !text_starts_with(text, words)); text++)
        is_quoted ^= *text == '"';
    return *text ? text + strlen(words) : text;
}

// The C API has no call for the name, which is nearly always the value's own.
static const char *comdat_of(const IrModule *module, LLVMValueRef value) {
    LLVMComdatRef comdat = LLVMIsAGlobalObject(value) ? LLVMGetComdat(value) : NULL;
    if (!comdat || LLVMGetComdatSelectionKind(comdat) == LLVMNoDeduplicateComdatSelectionKind)
        return NULL;
    const char *own = LLVMGetValueName2(value, &(size_t){0});
    if (LLVMGetOrInsertComdat(module->module, own) == comdat)
        return own;
    char *text = LLVMPrintValueToString(value);
    const char *name = find_unquoted(text, " comdat($");
    name =
        arena_string(module->arena, name + (*name == '"'), strcspn(name + (*name == '"'), *name == '"' ? "\"" : ")"));
    LLVMDisposeMessage(text);
    return name;
}

// LLVM takes a strong definition that states no alignment to have the one that it would give it.
static uint64_t alignment_of(const IrModule *module, LLVMValueRef value) {
    unsigned stated = LLVMIsAGlobalVariable(value) || LLVMIsAFunction(value) ? LLVMGetAlignment(value) : 0;
    if (!stated && LLVMIsAGlobalVariable(value) && LLVMGetInitializer(value))
        return LLVMPreferredAlignmentOfGlobal(LLVMGetModuleDataLayout(module->module), value);
    return MAX(stated, 1);
}

IrLinkage reading_linkage(IrModule *module, LLVMValueRef value) {
    LLVMVisibility visibility = LLVMGetVisibility(value);
    const char *section = LLVMGetSection(value);
    return (IrLinkage){
        .comdat = comdat_of(module, value),
        .section = section && *section ? section : NULL,
        .alignment = alignment_of(module, value),
        .is_private = LLVMGetLinkage(value) == LLVMPrivateLinkage && *LLVMGetValueName2(value, &(size_t){0}) != '\1',
        .is_common = LLVMGetLinkage(value) == LLVMCommonLinkage,
        .is_weak_reference = LLVMGetLinkage(value) == LLVMExternalWeakLinkage,
        .is_function = LLVMIsAFunction(value) != NULL,
        .is_thread_local = LLVMIsAGlobalVariable(value) && LLVMIsThreadLocal(value),
        .is_local_exec = LLVMIsAGlobalVariable(value) && LLVMGetThreadLocalMode(value) == LLVMLocalExecTLSModel,
        .binding = LLVMIsDeclaration(value) ? IR_BINDING_DECLARED : kind_of(value).binding,
        .visibility = visibility == LLVMHiddenVisibility      ? "hidden"
                      : visibility == LLVMProtectedVisibility ? "protected"
                                                              : NULL};
}

// The C API does not tell, but LLVM prints it first, or just after the linkage.
bool reading_is_dso_local(LLVMValueRef value) {
    char *text = LLVMPrintValueToString(value);
    const char *words = text;
    if (LLVMIsAFunction(value)) {
        while (*words == ';' || *words == '\n')
            words += strcspn(words, "\n") + 1;
        words += strcspn(words, " ");
    } else {
        words = (text[1] == '"' ? strchr(text + 2, '"') + 1 : text + strcspn(text, " ")) + strlen(" =");
    }
    bool is_local = text_starts_with(words, " dso_local ") ||
                    text_starts_with(words + 1 + text_word_length(words + 1, ""), " dso_local ");
    LLVMDisposeMessage(text);
    return is_local;
}

static bool is_address_taken(LLVMValueRef function) {
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_called = (LLVMIsACallInst(user) || LLVMIsAInvokeInst(user)) &&
                         use == LLVMGetOperandUse(user, (unsigned)LLVMGetNumOperands(user) - 1);
        if (!is_called && !LLVMIsABlockAddress(user))
            return true;
    }
    return false;
}

bool reader_function_escapes(const IrModule *module, size_t index) {
    return is_address_taken(module->functions.items[index].value);
}

void reading_surroundings(Reading *reading, LLVMValueRef function) {
    IrModule *module = reading->module;
    reading_survey(module);
    reading->function->module_flags = module->flags;
    reading->function->variables = &module->variables;
    reading->function->functions = &module->defined_functions;
    reading->function->own_symbols = &module->own_symbols;
    reading->function->linkage = reading_linkage(module, function);
    reading->function->is_address_taken = is_address_taken(function);
}

static void read_contents(Reading *reading, const IrDefinition *definition) {
    if (definition->size > LARGEST_CONSTANT)
        reading_refuse(reading, "a constant of more than %d bytes", LARGEST_CONSTANT);
    if (definition->unsupported)
        reading_refuse(reading, "%s @%s", definition->unsupported, definition->symbol);
    VECTOR_EACH (datum, &definition->data)
        if (datum->target)
            reading_variable(reading, datum->label ? (LLVMValueRef)datum->label
                                                   : map_get(&reading->module->values, datum->target));
}

static void read_variable(Reading *reading, LLVMValueRef value, IrGlobal *global) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(reading->module->module);
    LLVMTypeRef type = LLVMGlobalGetValueType(value);
    if (LLVMTypeIsSized(type) && !LLVMGetAlignment(value))
        global->alignment = LLVMABIAlignmentOfType(layout, type);
    global->is_sized = LLVMGetInitializer(value) && kind_of(value).is_final;
    global->has_contents = global->is_sized && !global->definition->is_mutable && !LLVMIsExternallyInitialized(value);
    if (global->has_contents)
        read_contents(reading, global->definition);
}

size_t reading_global(Reading *reading, LLVMValueRef value) {
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    name = arena_string(reading->arena, name, length);
    if (!LLVMIsAGlobalVariable(value) && !LLVMIsAFunction(value))
        reading_refuse(reading, "the %s @%s", LLVMIsAGlobalIFunc(value) ? "ifunc" : "alias", name);
    reading_check_global(reading, value);
    KnownStatus status = known_status("linkages", kind_of(value).name);
    if (status != KNOWN_MODELLED)
        reading_refuse(reading, "the linkage %s of @%s", kind_of(value).name, name);
    const IrDefinition *definition = reading_definition(reading->module, value);
    IrGlobal global = {.symbol = definition->symbol,
                       .size = definition->size,
                       .alignment = MAX(LLVMGetAlignment(value), 1),
                       .linkage = definition->linkage,
                       .definition = definition};
    global.variable =
        reading_add_variable(reading, value, arena_format(reading->arena, "@%s", name), reading->function->position);
    if (LLVMIsAGlobalVariable(value))
        read_variable(reading, value, &global);
    VECTOR_PUSH(reading->arena, &reading->function->globals, global);
    return global.variable;
}
