// Confines a program that runs users' code. It can compute, and use the descriptors that it is given. It cannot open,
// make or remove the user's files, start a program or a process, open a socket, or signal another process.
#pragma once

#include "base/text.h"

typedef enum {
    SANDBOX_NONE,
    SANDBOX_STATIC,   // For a program with no libraries, which opens nothing. It needs seccomp.
    SANDBOX_EMULATOR, // It may also have threads, and read the system's libraries. It needs Landlock too.
} Sandbox;

// Replaces the process. If the sandbox cannot be set up, it says so and exits. It returns, with errno, only if the
// program cannot be run.
void sandbox_execute(Arena *arena, Sandbox sandbox, const char *path, char *const *arguments, char *const *environment);

// What such a program may call whatever the arguments, and the folders that an emulator may read.
StringList sandbox_calls(Arena *arena, Sandbox sandbox);
StringList sandbox_folders(Arena *arena);

// For a program that is trusted, but whose flags might name outputs. Where the system has Landlock, this process and
// those that it starts can no longer make, remove or open for writing any file but /dev/null.
void sandbox_forbid_writing(void);
