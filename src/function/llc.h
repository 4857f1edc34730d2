// Runs a compiler that takes llc's flags.
#pragma once

#include "base/text.h"
#include "function/tool.h"
#include "machine/target.h"

typedef struct {
    StringList command; // The program and the user's flags.
    TargetOverrides overrides;
    double seconds;
    bool omits_frame_pointers; // Whatever the IR and the flags ask for.
    double processor_seconds;  // See Command.
    bool is_per_megabyte;      // A longer module gets more `seconds`, in proportion.
} Llc;

// The program may be followed by flags, unless the whole of it names a file.
StringList llc_command(Arena *arena, const char *program, const StringList *flags);
// Whether the program exists and can be run.
bool llc_exists(Arena *arena, const Llc *llc);

// The limit for a module whose text is that long.
double llc_seconds(const Llc *llc, size_t length);

// Whether it takes the instruction for the triple, with no processor or features named.
bool llc_accepts(Arena *arena, const Llc *llc, const char *triple, const char *instruction);

// Compiles the file at `path`, which holds `bytes`, and which reads as `text`. `edited` replaces that unless it is
// NULL.
ToolFailure llc_compile(const Llc *llc, const char *path, const Text *bytes, const Source *text, const char *edited,
                        bool wants_object, Text *output);
