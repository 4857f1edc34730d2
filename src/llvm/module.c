#include "llvm/module.h"

#include "llvm/backend.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Target.h>
#include <llvm/Config/llvm-config.h>

const char *module_take_message(Arena *arena, char *message) {
    static const char SEVERITY[] = "error: ";
    const char *line = arena_string(arena, message, strcspn(message, "\n"));
    const char *severity = strstr(line, SEVERITY);
    LLVMDisposeMessage(message);
    return severity ? severity + strlen(SEVERITY) : line;
}

static void parse(Arena *arena, Module *module, const Target *target, const char *text) {
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(module->machine);
    char *spelt = LLVMCopyStringRepOfTargetData(layout);
    text = arena_format(arena, "target datalayout = \"%s\"\ntarget triple = \"%s\"\n%s", spelt, target->triple, text);
    LLVMDisposeMessage(spelt);
    LLVMDisposeTargetData(layout);

    char *message = NULL;
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(text, strlen(text), "", true);
#if LLVM_VERSION_MAJOR >= 22
    bool has_failed = LLVMParseIRInContext2(module->context, buffer, &module->module, &message);
    LLVMDisposeMemoryBuffer(buffer);
#else
    bool has_failed = LLVMParseIRInContext(module->context, buffer, &module->module, &message);
#endif
    if (has_failed)
        module->error = module_take_message(arena, message);
}

Module module_open(Arena *arena, const Target *target, const char *features, const char *text) {
    Module module = {.context = LLVMContextCreate()};
    LLVMTargetRef backend = backend_find(arena, target, &module.error);
    if (!backend)
        return module;
    module.machine = LLVMCreateTargetMachine(backend, target->triple, target->assembler_cpu, features,
                                             LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelDefault);
    parse(arena, &module, target, text);
    return module;
}

bool module_verify(Arena *arena, Module *module) {
    char *message = NULL;
    if (!module->error && LLVMVerifyModule(module->module, LLVMReturnStatusAction, &message))
        module->error = module_take_message(arena, message);
    else
        LLVMDisposeMessage(message);
    return !module->error;
}

void module_close(Module *module) {
    LLVMDisposeModule(module->module);
    LLVMDisposeTargetMachine(module->machine);
    LLVMContextDispose(module->context);
}
