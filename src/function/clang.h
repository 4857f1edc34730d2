// From a C file to its optimised IR and its object, by two runs of one clang command.
//
// clang runs the whole optimiser, and only then either writes the module or gives it to the backend. So the IR of the
// first run is what the backend gets in the second, and the object is the one that the command itself gives.
#pragma once

#include "base/diagnostics.h"
#include "base/text.h"

// A translation unit.
typedef struct {
    const char *path;      // As it is shown.
    const char *directory; // Where the command runs, or NULL.
    StringList command;    // It names the file.
} Unit;

typedef VECTOR(Unit) UnitList;

// Splits at blanks, with a shell's quotes and backslashes, and expands nothing. Returns false if a quote is left open.
bool clang_split_command(Arena *arena, const char *command, StringList *words);
// It writes no file, and `object` may be NULL. Returns false after reporting why there is no output.
bool clang_compile(const Unit *unit, double seconds, Text *bitcode, Text *object, Diagnostics *diagnostics);
// The files that the compiler reads for it, such as headers, by one more run. None if that fails.
StringList clang_dependencies(Arena *arena, const Unit *unit, double seconds);
// What the command tells the backend and the IR does not, as llc's flags, by one more run. It reports a failure.
StringList clang_backend_flags(Arena *arena, const Unit *unit, double seconds, Diagnostics *diagnostics);
// A path that is relative to the directory, which may be NULL, as seen from ours.
const char *clang_resolve_path(Arena *arena, const char *directory, const char *path);
