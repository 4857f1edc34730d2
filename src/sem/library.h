// A set of semantics files, loaded into one scope and expanded into definitions.
//
// Every top-level name is visible in every file, whatever their order. Loading runs only the loops and calls around the
// definitions. A definition's body is not looked at until something uses it.
#pragma once

#include "base/files.h"
#include "sem/interpreter.h"

typedef struct {
    Arena *arena;
    Scope *globals;
    DefinitionList definitions;
    OperandKind *(*make_operand_kind)(Arena *arena, const char *name, DefinitionList alternatives);
} Library;

// The scope starts with the built-in functions of builtins.h. The caller adds its own before loading.
Library *library_create(Arena *arena);
void library_load(Library *library, const SourceList *sources, Diagnostics *diagnostics);
// Loads a user's files on top. Their definitions come first, and their names are their own, so they may reuse any of
// ours.
void library_extend(Library *library, const SourceList *sources, Diagnostics *diagnostics);

// An interpreter for the expressions around definitions, whose results last as long as the library.
Interpreter library_interpreter(const Library *library, Diagnostics *diagnostics);
// A scanner over a definition's text, in which every position points at the definition.
Scanner library_scan_text(const Library *library, const Definition *definition, Diagnostics *diagnostics);
