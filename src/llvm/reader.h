// Reads a module of LLVM IR, as text or bitcode, and gives its functions as data.
#pragma once

#include "ir/function.h"
#include "ir/operations.h"

typedef struct IrModule IrModule;

bool reader_is_bitcode(const char *bytes, size_t size);
// Returns NULL after reporting why the bytes are no valid module. `triple` replaces the module's own, unless it is
// NULL.
IrModule *reader_open(Arena *arena, const char *path, const char *bytes, size_t size, const char *triple,
                      Diagnostics *diagnostics);
void reader_close(IrModule *module);
// Returns false after reporting that the module could make llc read other files, or write too large an object.
bool reader_is_safe_to_compile(const IrModule *module, Diagnostics *diagnostics);

// A module that names none is for the machine that LLVM was built for.
const char *reader_triple(const IrModule *module);
// The text that the module was read from, or that LLVM prints for its bitcode.
const Source *reader_source(const IrModule *module);
// The text that LLVM prints for it, in which each thing has one spelling and each top-level entity starts a line.
const char *reader_listing(IrModule *module);

// The functions that it defines, in order.
size_t reader_function_count(const IrModule *module);
const char *reader_function_name(const IrModule *module, size_t index);
Position reader_function_position(const IrModule *module, size_t index);
// Its `define` in reader_listing.
const char *reader_function_listing(IrModule *module, size_t index);
// Whether the module does more with it than call it.
bool reader_function_escapes(const IrModule *module, size_t index);
// Where its debugging information says that it was written. The line is 0 if it has none.
typedef struct {
    const char *directory;
    const char *file;
    unsigned line;
} SourceOrigin;

SourceOrigin reader_function_origin(const IrModule *module, size_t index);
const IrFunction *reader_function(Arena *arena, IrModule *module, size_t index, const IrOperations *operations,
                                  Diagnostics *diagnostics);

// A private or internal variable.
typedef struct {
    const IrDefinition *definition;
    StringList users; // The symbols of the functions and variables that refer to it.
} LocalVariable;

typedef VECTOR(LocalVariable) LocalVariableList;

// Those that are wanted, in order.
LocalVariableList reader_local_variables(IrModule *module, bool (*is_wanted)(void *context, const char *symbol),
                                         void *context);
// All its variables, aliases and ifuncs, and the functions that it only declares, in order.
IrDefinitionList reader_globals(IrModule *module);
// The symbols and the linkage of all its variables, functions and aliases. They may lack their initial values.
IrDefinitionList reader_outlines(IrModule *module);
// Something that it tells the assembler or the linker and that no IrDefinition has, or NULL.
const char *reader_linker_request(IrModule *module);
// As `variables` in IrFunction.
const Map *reader_variables(IrModule *module);
// The same for its functions.
const Map *reader_defined_functions(IrModule *module);
// Of an entry of those two, whose own `linkage` is set only once a function has used it.
IrLinkage reader_linkage(IrModule *module, const IrDefinition *definition);
