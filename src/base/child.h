// Child processes that may crash or hang. Their files live in memory, so that nothing is ever left on a disk.
#pragma once

#include "base/text.h"

typedef struct {
    StringList arguments;
    StringList environment; // All of it, so that the user's settings for an emulator change nothing.
    VECTOR(int) files;      // These become descriptors 3, 4 and so on.
} Command;

// A new file of that size, which starts with `contents` unless that is NULL.
int child_create_file(const void *contents, size_t size);
// Adds a new file to the command, and returns the path by which the child opens it.
const char *command_add_file(Arena *arena, Command *command, const void *contents, size_t size);
// The path of a program in PATH, or NULL.
const char *child_find_program(Arena *arena, const char *name);

typedef struct {
    // Runs in the child, which ends when it returns.
    void (*work)(void *context);
    // Called now and then. Returns the processor time that the child may use from now on if it has made progress since
    // the last call, and otherwise 0. Optional.
    double (*renew)(void *context);
    void *context;
    double seconds;    // The processor time that it may use at first.
    bool counts_sleep; // The limit is on the time that passes, too.
} Child;

typedef struct {
    bool succeeded;
    const char *ending; // Such as "hung".
    const char *output; // The last of what it printed.
} ChildResult;

ChildResult child_run(Arena *arena, const Child *child);
// For a child's `work`: replaces the process.
_Noreturn void command_execute(Arena *arena, Command *command);
