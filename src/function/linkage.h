// Whether a symbol is linked as the IR says that its function or variable is.
#pragma once

#include "ir/function.h"
#include "object/object.h"

// Why a linker could bind the symbol to something that the IR's linkage does not allow, as a whole reason, or NULL.
// Only the function that is being checked, `is_subject`, need not be exported.
const char *linkage_mismatch(Arena *arena, const char *name, IrLinkage linkage, const Symbol *symbol, bool is_subject);
// The same for a global whose place is less aligned or smaller than its definition, is padded in a section that it
// asks for, or may be merged with another's.
const char *linkage_layout_mismatch(Arena *arena, const IrDefinition *definition, uint64_t alignment,
                                    const Symbol *symbol);

bool linkage_is_constant(Arena *arena, const Target *target, const Section *section);
// Whether two variables may have bytes in common.
bool linkage_may_share(const IrDefinition *a, const IrDefinition *b);
// Why the function may not start at its symbol, where another function or a variable is, or NULL. It may if nothing
// can see its address.
const char *linkage_shared_entry(Arena *arena, const Object *object, const IrFunction *function, const Symbol *symbol);

// The symbol for one of the IR's names, or NULL.
const Symbol *linkage_symbol(Arena *arena, const Object *object, const char *name);
// The IR's variable that the symbol is for, or NULL. `variables` is as in IrFunction.
const IrDefinition *linkage_variable(const Map *variables, const Symbol *symbol);
// Whether the section is one of those that `names` separates by spaces, or a subsection of one.
bool linkage_is_among(Arena *arena, const char *section, const char *names);
