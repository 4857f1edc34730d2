// The text behind a function's fingerprint (jobs/fingerprint.h): its own IR and code, and what those refer to.
#pragma once

#include "object/object.h"
#include "llvm/reader.h"

// From the name of each top-level entity to where a module's text defines it.
Map identity_index(Arena *arena, const char *text);
// In both of these, `assembly` is the function's code, or "". What the module says of the symbols in it counts too.
// They return the set of the names that they met, such as @table, or @"a table without its last quote.
//
// The IR as its user wrote it, which is the same with every version of LLVM. `entities` is the index of reader_source.
Map identity_add_written(Text *claim, const IrModule *module, const Map *entities, size_t index, const char *assembly);
// The IR as LLVM has read it, with all that the module says of itself. `entities` is the index of reader_listing.
Map identity_add_listed(Text *claim, IrModule *module, const Map *entities, size_t index, const char *assembly);
// A global as its user wrote it, or for "" the whole module. `entities` is the index of reader_source.
void identity_add_global(Text *claim, const IrModule *module, const Map *entities, const char *symbol);
// Its code and its symbol, and all data that the code may reach. `names` are those that its IR led to. `target`
// may be NULL.
void identity_add_code(Text *claim, IrModule *module, size_t index, const Target *target, const Object *object,
                       const Map *names);
// Assembly or an object that was not read, so that nothing says which part is the function's.
void identity_add_unread(Text *claim, const Text *code);
