#include "llvm/assembler.h"

#include "llvm/backend.h"

#include <stdlib.h>

typedef struct {
    Arena *arena;
    Assembly assembly;
} Collector;

static void add_error(Collector *collector, unsigned line, const char *message) {
    const char *first_line = arena_string(collector->arena, message, strcspn(message, "\n"));
    VECTOR_PUSH(collector->arena, &collector->assembly.errors, (AssemblerError){line, first_line});
}

// A description reads "<inline asm>:LINE:COLUMN: MESSAGE", and then shows the line.
static void collect(LLVMDiagnosticInfoRef info, void *context) {
    static const char PREFIX[] = "<inline asm>:";
    if (LLVMGetDiagInfoSeverity(info) != LLVMDSError)
        return;
    char *description = LLVMGetDiagInfoDescription(info);
    char *rest = strstr(description, PREFIX);
    unsigned line = rest ? (unsigned)strtoul(rest + strlen(PREFIX), &rest, 10) : 0;
    add_error(context, line, rest ? rest + strspn(rest, ":0123456789 ") : description);
    LLVMDisposeMessage(description);
}

static LLVMTargetMachineRef create_machine(const Target *target, Collector *collector) {
    const char *error = NULL;
    LLVMTargetRef backend = backend_find(collector->arena, target, &error);
    if (!backend) {
        add_error(collector, 0, error);
        return NULL;
    }
    return LLVMCreateTargetMachine(backend, target->triple, target->assembler_cpu, target->assembler_features,
                                   LLVMCodeGenLevelNone, LLVMRelocStatic, LLVMCodeModelDefault);
}

// The C API has no assembler call, so the text goes in as a module's inline assembly.
Assembly assembler_assemble(Arena *arena, const Target *target, const char *text) {
    Collector collector = {.arena = arena};
    LLVMTargetMachineRef machine = create_machine(target, &collector);
    if (!machine)
        return collector.assembly;
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, collect, &collector);
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", context);
    LLVMSetTarget(module, target->triple);
    LLVMSetModuleInlineAsm2(module, text, strlen(text));

    LLVMMemoryBufferRef object = NULL;
    char *message = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &object)) {
        add_error(&collector, 0, message);
        LLVMDisposeMessage(message);
    } else if (!collector.assembly.errors.count) {
        collector.assembly.size = LLVMGetBufferSize(object);
        collector.assembly.object = arena_copy(arena, LLVMGetBufferStart(object), collector.assembly.size);
    }
    LLVMDisposeMemoryBuffer(object);
    LLVMDisposeModule(module);
    LLVMContextDispose(context);
    LLVMDisposeTargetMachine(machine);
    return collector.assembly;
}
