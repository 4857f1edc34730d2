// An llc with its flags, and the modules that it is given.
#pragma once

#include "function/modules.h"
#include "llvm/outline.h"

typedef struct {
    const char *program;
    unsigned version;    // The major one.
    StringList flags;    // One word each.
    const char *release; // Such as "22.1.8".
} Compiler;

// Asks the program for its version. The options give the flags, the processor and the features. Returns false after
// reporting that there is no such program.
bool compiler_create(Arena *arena, const char *program, const ModulesOptions *options, Compiler *compiler,
                     Diagnostics *diagnostics);
// The same with more flags, which are separated by spaces.
Compiler compiler_with(Arena *arena, const Compiler *compiler, const char *flags);
bool compiler_flag_is_level(const char *flag);
bool compiler_flag_is_selector(const char *flag);
// All the flags that the module needs, separated by spaces.
const char *compiler_flags(Arena *arena, const Compiler *compiler, const char *module);
// The functions in a module that this llc can read. Several are given new names.
const char *compiler_module(Arena *arena, const Compiler *compiler, const Outline *functions, size_t count);
// The new name of the function at that index, with its `@`.
const char *compiler_name_in_batch(Arena *arena, size_t index);
