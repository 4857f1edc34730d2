// A user's mistakes, collected so that all of them are reported and the run goes on.
#pragma once

#include "base/map.h"
#include "base/source.h"

#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    const char *file;
    unsigned line; // 0 when the error concerns the whole file.
    unsigned column;
    const char *message;
    const char *excerpt; // The line at fault, or "" if there is none or it is too long to show.
} Diagnostic;

// Start one as `Diagnostics diagnostics = {.arena = arena}`. Everything is copied into that arena.
typedef struct {
    Arena *arena;
    VECTOR(Diagnostic) errors;
    Map seen; // From what makes an error a repeat to its index.
    jmp_buf *recovery;
} Diagnostics;

// A second error at the same place is dropped: it comes from another expansion of the same text.
// Returns whether the error was new.
bool diagnostics_add(Diagnostics *diagnostics, Diagnostic diagnostic);
void diagnostics_error(Diagnostics *diagnostics, Position position, const char *format, ...) PRINTF_LIKE(3, 4);
void diagnostics_file_error(Diagnostics *diagnostics, const char *path, const char *format, ...) PRINTF_LIKE(3, 4);

// Calls `attempt`, and returns false if it was abandoned. What it allocates must be in an arena.
bool diagnostics_try(Diagnostics *diagnostics, void (*attempt)(void *), void *context);
// Abandons the innermost attempt, with an error or without one.
_Noreturn void diagnostics_fail(Diagnostics *diagnostics, Position position, const char *format, ...) PRINTF_LIKE(3, 4);
_Noreturn void diagnostics_abandon(Diagnostics *diagnostics);
