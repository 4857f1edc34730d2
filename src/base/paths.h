// Paths as names of files: comparing them, and making their folders.
#pragma once

#include "base/arena.h"

#include <stdbool.h>

// Absolute and without links or dots, or NULL if there is no such file.
const char *path_resolve(Arena *arena, const char *path);
const char *path_folder(Arena *arena, const char *path);
// Makes the folder and those above it, where they are missing. After a failure, errno has the cause.
bool path_make_folder(Arena *arena, const char *path);
