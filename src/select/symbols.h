// The names that code refers to, and the way in which it may reach each.
#pragma once

#include "targets/function.h"

// Each has a name, which the recipes for addresses and calls list as their class.
typedef enum {
    ACCESS_ABSOLUTE,     // The code is not position-independent.
    ACCESS_RELATIVE,     // No other module can define it, so its distance from the code is fixed.
    ACCESS_GOT,          // Through the global offset table, or the procedure linkage table.
    ACCESS_LOCAL_EXEC,   // It is thread-local, at an offset that the linker knows.
    ACCESS_INITIAL_EXEC, // The same, with the offset in the global offset table.
} SymbolAccess;

typedef struct {
    const char *name; // As an assembler reads it.
    SymbolAccess access;
} CodeSymbol;

const char *symbol_access_name(SymbolAccess access);
// Without `is_pic`, all but a thread-local one is absolute.
CodeSymbol symbol_of_global(Arena *arena, const Function *function, bool is_pic, const char *name, IrLinkage linkage);
const char *symbol_quote(Arena *arena, const char *name);
// Some characters would end the quotes, and the rest of the name would be read as assembly. NULL will do.
bool symbol_can_be_quoted(const char *name);
// Nor does an object have a symbol for what the assembler takes for a temporary label.
bool symbol_can_name_global(const char *name);

// The directives that enter a section, whose type is "progbits" or "nobits".
const char *symbol_section(Arena *arena, const char *name, const char *flags, const char *type, const char *comdat);
// Those that give a symbol its binding and its visibility.
const char *symbol_binding(Arena *arena, const char *name, IrLinkage linkage);
