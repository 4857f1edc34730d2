#include "select/symbols.h"

#include "base/text.h"

const char *symbol_access_name(SymbolAccess access) {
    static const char *const NAMES[] = {[ACCESS_ABSOLUTE] = "absolute",
                                        [ACCESS_RELATIVE] = "relative",
                                        [ACCESS_GOT] = "got",
                                        [ACCESS_LOCAL_EXEC] = "local-exec",
                                        [ACCESS_INITIAL_EXEC] = "initial-exec"};
    return NAMES[access];
}

CodeSymbol symbol_of_global(Arena *arena, const Function *function, bool is_pic, const char *name, IrLinkage linkage) {
    // A linker knows nothing of `dso_local`, and refuses a direct reference to what a shared library exports.
    bool is_exported = function->is_for_library && linkage.binding != IR_BINDING_LOCAL && !linkage.visibility;
    bool is_near = linkage.is_dso_local && !is_exported;
    CodeSymbol symbol = {symbol_quote(arena, name), !is_pic ? ACCESS_ABSOLUTE : is_near ? ACCESS_RELATIVE : ACCESS_GOT};
    if (linkage.is_thread_local)
        symbol.access = is_near && !function->is_for_library ? ACCESS_LOCAL_EXEC : ACCESS_INITIAL_EXEC;
    return symbol;
}

const char *symbol_quote(Arena *arena, const char *name) {
    bool is_plain = !name[text_word_length(name, ".")] && (*name < '0' || *name > '9');
    return is_plain ? name : arena_format(arena, "\"%s\"", name);
}

bool symbol_can_be_quoted(const char *name) {
    return !name || !strpbrk(name, "\"\\\r\n");
}

bool symbol_can_name_global(const char *name) {
    return symbol_can_be_quoted(name) && !text_starts_with(name, ".L");
}

const char *symbol_section(Arena *arena, const char *name, const char *flags, const char *type, const char *comdat) {
    const char *group = comdat ? arena_format(arena, ",%s,comdat", symbol_quote(arena, comdat)) : "";
    return arena_format(arena, "\t.section\t%s,\"%s%s\",%%%s%s\n", symbol_quote(arena, name), flags, comdat ? "G" : "",
                        type, group);
}

const char *symbol_binding(Arena *arena, const char *name, IrLinkage linkage) {
    Text text = {.arena = arena};
    if (linkage.binding == IR_BINDING_WEAK || linkage.binding == IR_BINDING_STRONG)
        text_format(&text, "\t.%s\t%s\n", linkage.binding == IR_BINDING_WEAK ? "weak" : "globl",
                    symbol_quote(arena, name));
    if (linkage.visibility)
        text_format(&text, "\t.%s\t%s\n", linkage.visibility, symbol_quote(arena, name));
    return text_string(&text);
}
