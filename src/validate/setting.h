// What a function is compiled for: its target, processor and features, from its module and from the user.
#pragma once

#include "validate/function.h"

// What the user said, directly or through llc's flags. Each is in LLVM's spelling, or NULL.
typedef struct {
    TargetOverrides overrides;
    const char *default_cpu; // For a function that names none.
    const char *float_abi;
    const char *doubt; // A flag that lets llc change floating-point results.
} Setting;

Setting setting_create(Arena *arena, TargetOverrides overrides, const StringList *llc_flags);

// The description of the target that the triple is for, with that triple and its byte order, or NULL.
const Target *setting_target(Arena *arena, const char *triple);

Function setting_apply(Arena *arena, const Setting *setting, const Platform *platform, const IrFunction *ir);
