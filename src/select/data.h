// A module's variables as assembly, and the check that an object holds them as the IR has them.
#pragma once

#include "ir/function.h"
#include "object/object.h"
#include "prove/platform.h"
#include "prove/result.h"

// The globals that the function names, and all that their initial values lead to.
IrDefinitionList data_reached(Arena *arena, const IrFunction *function);
// Why the global cannot be written, or NULL.
const char *data_refusal(Arena *arena, const IrDefinition *global);
// Defines the variables, and says what the linker must know of the declarations. Those that are refused are left out.
const char *data_text(Arena *arena, const Target *target, IrDefinitionList globals);
// Compares the bytes, relocations, binding, visibility, alignment and section of one of those variables with the IR's.
// `variables` is as in IrFunction.
Result data_check(Arena *arena, const Platform *platform, const Object *object, const Map *variables,
                  const IrDefinition *variable);
// Whether `data_text` defines it.
bool data_is_defined(Arena *arena, const IrDefinition *global);
