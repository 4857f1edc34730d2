#include "llvm/backend.h"

#include <llvm-c/Target.h>

LLVMTargetRef backend_find(Arena *arena, const Target *target, const char **error) {
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargets();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllAsmParsers();
    LLVMInitializeAllAsmPrinters();
    LLVMTargetRef backend = NULL;
    char *message = NULL;
    if (!LLVMGetTargetFromTriple(target->triple, &backend, &message))
        return backend;
    *error = arena_format(arena, "%s", message);
    LLVMDisposeMessage(message);
    return NULL;
}
