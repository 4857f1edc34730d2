// The functions in a set of IR files, each with its machine code if there is any. Commands on functions start here.
//
// Files are read, compiled and assembled in worker processes, so one that makes LLVM crash or hang costs only itself.
#pragma once

#include "function/proof.h"
#include "llvm/reader.h"

typedef struct {
    StringList paths; // Files of text or bitcode, and folders of .ll and .bc files.
    TargetOverrides overrides;
    const BatchOptions *batch;

    // Where the machine code comes from. Both may be NULL.
    const char *code_path;
    const char *llc;
    StringList llc_flags;      // Each may hold several, separated by spaces.
    double llc_timeout;        // For each file, in seconds. 0 stands for the default.
    bool skips_llc;            // Its flags apply, but there is no code.
    bool omits_frame_pointers; // As in Llc.
    const char *contents;      // If set, the one path only names this text, which is prepared in this process.
    // Optional, with `contents`. If llc names a function that it fails on, the name goes here, and there is no code.
    Text *culprit;
    double llc_processor_seconds; // A second limit, unless it is 0. See Command.

    // With `compiles_c`, the paths are as units.h takes them, and give both the IR and the code.
    bool compiles_c;
    const char *cc;
    double cc_timeout;
    bool wants_only_ir; // Of a C file.
    bool is_whole;      // There is one module, and it may have only data.

    // If set, a shard takes only its own files, and the batch must have modules_positions.
    Report *sharing;
} ModulesOptions;

// A file that is to be compiled with flags of its own. One file may have several.
typedef struct {
    const char *path;
    Text bytes;
    StringList llc_flags; // One word each. They say what the code is for, even if no llc is run.
    const char *suffix;   // Follows the name of each function.
    unsigned line;        // Where the flags are written.
    size_t position;      // As in Batch.
} ModuleVariant;

typedef struct Modules Modules;

// Reports what is wrong with the files, and that there is nothing to check if that is so.
Modules *modules_load(Arena *arena, const ModulesOptions *options, Platforms *platforms);
// The same for these in place of the options' paths, without a word if there is nothing to check.
Modules *modules_load_variants(Arena *arena, const ModulesOptions *options, const ModuleVariant *variants, size_t count,
                               Platforms *platforms);
// One for each function that the filters select, in the order of the files.
const Subject *modules_subjects(const Modules *modules, size_t *count);
// For Batch's `positions`. NULL unless the modules are one shard's share.
const size_t *modules_positions(const Modules *modules);
// The index of a subject's variant.
size_t modules_variant(const Modules *modules, size_t index);

// These take the index of a subject, and are meant for a worker. What they return lasts until the next call.
Function modules_function(Modules *modules, size_t index, Arena *arena, Diagnostics *diagnostics);
// The same for a caller that only proves code that it is given. It may have what no rule takes into account:
// `strictfp`, fp128 and hardening.
Function modules_compiled_function(Modules *modules, size_t index, Arena *arena, Diagnostics *diagnostics);
const Object *modules_object(Modules *modules, size_t index);
// What to assemble for, as setting_admit gives it.
const Target *modules_target(Modules *modules, size_t index);

typedef struct {
    IrModule *module; // NULL if it could not be read.
    const Platform *platform;
    const char *refusal; // Why nothing can be claimed of it, or NULL.
    const char *path;
    const char *target_name;
    bool forces_emulated_tls;
} WholeModule;

// With `is_whole`. It stays open until modules_close.
WholeModule modules_whole(Modules *modules);

// For Batch's `describe` and `identify`, whose context must start with a pointer to the modules.
void modules_describe(void *context, size_t index, Text *input);
void modules_identify(void *context, size_t index, Text *claim);
// The same, for code that is given as text. `is_listed` chooses between the two forms of the IR in identity.h.
void modules_add_claim(Modules *modules, size_t index, bool is_listed, const char *assembly, Text *claim);
// A worker keeps the last module open. This closes it.
void modules_close(Modules *modules);
