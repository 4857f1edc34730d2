// Child processes that may crash or hang. Their files live in memory, so that nothing is ever left on a disk.
//
// No child outlives its parent, however that ends, and nothing that a command starts outlives the command.
#pragma once

#include "base/sandbox.h"

#include <sys/types.h>

// Like fork, for a child that starts no program but through child_run.
pid_t child_start(void);
// Returns its status, as waitpid gives it.
int child_wait(pid_t pid);

typedef struct {
    StringList arguments;
    char *const *environment; // NULL for our own.
    VECTOR(int) files;        // These become descriptors 3, 4 and so on.
    int input;                // Files for its standard input and output, or 0.
    int output;
    int errors;            // The same for its standard error, which is then no part of the result.
    StringList settings;   // Each is NAME=value, for our own environment.
    const char *directory; // Where it runs, or NULL.
    bool cannot_write;     // See sandbox_forbid_writing.
    Sandbox sandbox;
    // If positive, it has hung once its first process has used so much processor time. Only without a sandbox.
    double processor_seconds;
} Command;

// A new file of that size, which starts with `contents` unless that is NULL.
int child_create_file(const void *contents, size_t size);
// Adds a new file to the command, and returns the path by which the child opens it.
const char *command_add_file(Arena *arena, Command *command, const void *contents, size_t size);
// A path as an argument, which LLVM's tools cannot take for a flag or for a file of flags.
const char *command_path(Arena *arena, const char *path);
// The path of a program, which is looked for in PATH unless its name has a slash. NULL if there is none.
const char *child_find_program(Arena *arena, const char *name);

typedef struct {
    // The child runs one of these.
    Command *command;
    void (*work)(void *context);
    // Called now and then. Returns the processor time that the child may use from now on if it has made progress since
    // the last call, and otherwise 0. Optional, and not for a command without a sandbox.
    double (*renew)(void *context);
    void *context;
    double seconds;    // The processor time that it may use at first.
    bool counts_sleep; // The limit is on the time that passes, too.
    bool aborts;       // A command that is stopped first gets SIGABRT, at which LLVM prints what it was working on.
} Child;

typedef struct {
    bool succeeded;
    const char *ending; // Such as "hung".
    const char *output; // The last of what it printed.
} ChildResult;

ChildResult child_run(Arena *arena, const Child *child);
