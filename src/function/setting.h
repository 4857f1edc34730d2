// What a function is compiled for: its target, processor and features, from its module and from the user.
//
// This is a closed world. A triple, a processor, a feature, a module flag or a flag of llc's that specs/ does not list
// as modelled or harmless makes the function unsupported.
#pragma once

#include "targets/function.h"
#include "llvm/reader.h"

// What the user said, directly or through llc's flags. Each is in LLVM's spelling, or NULL.
typedef struct {
    TargetOverrides overrides;
    const char *default_cpu; // For a function that names none.
    const char *architecture;
    const char *float_abi;
    bool runs_llc;
    bool is_pic; // By llc's flags.
    bool runs_clang;
    bool has_tiny_code_model;
    const char *emulates_tls; // The value of llc's flag, which may be "".
    uint64_t small_data_size; // By llc's flags.
    const char *doubt;        // A flag that lets llc change floating-point results.
    StringList float_options; // As in Function.
    const char *refusal;      // Of the first flag that is not modelled.
} Setting;

// The command is llc's, or is empty.
Setting setting_create(Arena *arena, TargetOverrides overrides, const StringList *llc_command);
// The flags are those of clang_backend_flags.
Setting setting_for_clang(Arena *arena, const StringList *flags);

// Whether a flag asks for it, whatever the triple would do.
bool setting_forces_emulated_tls(const Setting *setting);
// Whether neither the module nor the user names a triple.
bool setting_assumes_triple(const Setting *setting, const IrModule *module);
// The module's target, as triple_target gives it. Returns NULL, and sets `refusal`, if nothing can be claimed of any of
// its functions.
const Target *setting_admit(Arena *arena, const Setting *setting, const IrModule *module, const char **refusal);

// Builds of LLVM may disagree on what a triple or a processor implies. This says which one the code is from.
typedef enum {
    BUILD_UNKNOWN,
    BUILD_UPSTREAM,
    BUILD_PATCHED,
} LlvmBuild;

// For a function of a module that was admitted. With an unknown build, it has the features on which all agree.
Function setting_apply(Arena *arena, const Setting *setting, LlvmBuild build, const Platform *platform,
                       const IrFunction *ir);
