// Gets what is needed of an LLVM backend: by running llvm-tblgen on its sources, or from a folder where that was saved.
#pragma once

#include "tablegen/helpers.h"
#include "tablegen/records.h"

// Each is NULL or empty unless the user gave it.
typedef struct {
    const char *llvm_source;
    const char *tblgen;
    StringList includes;
    const char *save;
    const char *saved;
    unsigned workers; // With two, the runs of llvm-tblgen are made side by side.
    // Where llvm-tblgen runs, and so first looks for an included file, if not here. The folders above are then
    // absolute.
    const char *directory;
} OutputOptions;

typedef struct {
    Records records;
    Matcher matcher;
    Helpers helpers;
} Outputs;

// The endings of the C++ files that are read in a backend's folder, as files_find takes them.
extern const char OUTPUTS_CODE_ENDINGS[];

// `backend` is the folder in lib/Target, such as "X86". `models` is as for helpers_find. Returns false after reporting
// an error.
bool outputs_get(Arena *arena, const OutputOptions *options, const char *backend, Scope *models,
                 Diagnostics *diagnostics, Outputs *outputs);
