// What an object tells its linker about its code, in sections that the code does not refer to.
#pragma once

#include "object/object.h"

// Each bit of a processor's own properties in .note.gnu.property, as "gnu-property-TYPE=BIT" in hexadecimal.
StringList marks_properties(Arena *arena, const Object *object);
// Whether a table of significant addresses leaves the symbol out, so that a linker may fold it with an equal one.
bool marks_allow_folding(const Object *object, const Symbol *symbol);
