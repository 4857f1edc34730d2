#include "llvm/backend.h"

#include "base/map.h"
#include "llvm/module.h"

#include <llvm-c/Target.h>
#include <pthread.h>

static void initialize(void) {
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargets();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllAsmParsers();
    LLVMInitializeAllAsmPrinters();
}

LLVMTargetRef backend_find(Arena *arena, const Target *target, const char **error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialize);
    LLVMTargetRef backend = NULL;
    char *message = NULL;
    if (!LLVMGetTargetFromTriple(target->triple, &backend, &message))
        return backend;
    *error = arena_format(arena, "%s", message);
    LLVMDisposeMessage(message);
    return NULL;
}

static const char *ask_layout(Arena *arena, const char *triple) {
    const char *error = NULL;
    LLVMTargetRef backend = backend_find(arena, &(Target){.triple = triple}, &error);
    if (!backend)
        return "";
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(backend, triple, "", "", LLVMCodeGenLevelNone, LLVMRelocDefault, LLVMCodeModelDefault);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    const char *text = module_take_message(arena, LLVMCopyStringRepOfTargetData(layout));
    LLVMDisposeTargetData(layout);
    LLVMDisposeTargetMachine(machine);
    return text;
}

// It takes a target machine, which is slow to make, and a run asks about few triples.
const char *backend_layout(Arena *arena, const char *triple) {
    static Arena *kept;
    static Map layouts;
    kept = kept ? kept : arena_create();
    if (!map_get_string(&layouts, triple))
        map_put_string(kept, &layouts, arena_format(kept, "%s", triple), (void *)ask_layout(kept, triple));
    return arena_format(arena, "%s", (const char *)map_get_string(&layouts, triple));
}
