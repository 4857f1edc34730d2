// The local variables of reader.h, and what refers to each.
#include "llvm/reading.h"

static void add_users(IrModule *module, LLVMValueRef value, Map *seen, StringList *users) {
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user))
            user = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
        if (map_get(seen, user))
            continue;
        map_put(module->arena, seen, user, user);
        if (LLVMIsAGlobalValue(user))
            VECTOR_PUSH(module->arena, users, reading_outline(module, user)->symbol);
        else
            add_users(module, user, seen, users);
    }
}

LocalVariableList reader_local_variables(IrModule *module, bool (*is_wanted)(void *context, const char *symbol),
                                         void *context) {
    LocalVariableList locals = {0};
    reading_survey(module);
    for (LLVMValueRef value = LLVMGetFirstGlobal(module->module); value; value = LLVMGetNextGlobal(value)) {
        if (!reading_is_local(value) || !is_wanted(context, reading_outline(module, value)->symbol))
            continue;
        LocalVariable local = {.definition = reading_definition(module, value)};
        add_users(module, value, &(Map){0}, &local.users);
        VECTOR_PUSH(module->arena, &locals, local);
    }
    return locals;
}

IrDefinitionList reader_globals(IrModule *module) {
    IrDefinitionList all = {0};
    reading_survey(module);
    for (LLVMValueRef value = LLVMGetFirstGlobal(module->module); value; value = LLVMGetNextGlobal(value))
        VECTOR_PUSH(module->arena, &all, reading_definition(module, value));
    for (LLVMValueRef value = LLVMGetFirstGlobalAlias(module->module); value; value = LLVMGetNextGlobalAlias(value))
        VECTOR_PUSH(module->arena, &all, reading_definition(module, value));
    for (LLVMValueRef value = LLVMGetFirstGlobalIFunc(module->module); value; value = LLVMGetNextGlobalIFunc(value))
        VECTOR_PUSH(module->arena, &all, reading_definition(module, value));
    for (LLVMValueRef value = LLVMGetFirstFunction(module->module); value; value = LLVMGetNextFunction(value))
        if (LLVMIsDeclaration(value) && LLVMGetFirstUse(value))
            VECTOR_PUSH(module->arena, &all, reading_definition(module, value));
    return all;
}

static void add_outlines(IrModule *module, LLVMValueRef first, LLVMValueRef (*next)(LLVMValueRef),
                         IrDefinitionList *outlines) {
    for (LLVMValueRef value = first; value; value = next(value)) {
        IrDefinition outline = {.symbol = reading_outline(module, value)->symbol,
                                .linkage = reading_linkage(module, value)};
        VECTOR_PUSH(module->arena, outlines, arena_copy(module->arena, &outline, sizeof outline));
    }
}

IrDefinitionList reader_outlines(IrModule *module) {
    IrDefinitionList outlines = {0};
    reading_survey(module);
    add_outlines(module, LLVMGetFirstGlobal(module->module), LLVMGetNextGlobal, &outlines);
    add_outlines(module, LLVMGetFirstFunction(module->module), LLVMGetNextFunction, &outlines);
    add_outlines(module, LLVMGetFirstGlobalAlias(module->module), LLVMGetNextGlobalAlias, &outlines);
    return outlines;
}

const Map *reader_defined_functions(IrModule *module) {
    reading_survey(module);
    return &module->defined_functions;
}

const Map *reader_variables(IrModule *module) {
    reading_survey(module);
    return &module->variables;
}

IrLinkage reader_linkage(IrModule *module, const IrDefinition *definition) {
    return reading_linkage(module, map_get(&module->values, definition));
}

bool reading_is_local(LLVMValueRef value) {
    return LLVMGetLinkage(value) == LLVMPrivateLinkage || LLVMGetLinkage(value) == LLVMInternalLinkage;
}

// A chain of getelementptr that is longer than `depth` counts as another use.
bool reading_is_only_loaded(LLVMValueRef value, unsigned depth) {
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_offset = LLVMIsAGetElementPtrInst(user) ||
                         (LLVMIsAConstantExpr(user) && LLVMGetConstOpcode(user) == LLVMGetElementPtr);
        if (!LLVMIsALoadInst(user) && !(is_offset && depth && reading_is_only_loaded(user, depth - 1)))
            return false;
    }
    return true;
}
