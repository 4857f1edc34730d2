// Paths as names of files: comparing them, and making their folders.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdio.h>

// Absolute and without links or dots, or NULL if there is no such file.
const char *path_resolve(Arena *arena, const char *path);
// Relative if the file is under the working folder, and otherwise as path_resolve gives it, or as it is.
const char *path_from_here(Arena *arena, const char *path);
const char *path_folder(Arena *arena, const char *path);
// Where a write to the path lands: absolute and without links, though the file may not exist yet.
const char *path_destination(Arena *arena, const char *path);
// By any link or spelling. `other` may be NULL.
bool path_is_same_file(const char *path, const char *other);
// The standard output or error, if the path leads there, or NULL.
FILE *path_standard_stream(const char *path);
// Whether it is one of those, a pipe or a device: something to write to once, and never to replace.
bool path_is_stream(const char *path);
// Makes the folder and those above it, where they are missing. After a failure, errno has the cause.
bool path_make_folder(Arena *arena, const char *path);
// Whether the path itself is a symbolic link, or anything else but a regular file. Where we made the name up, such a
// thing may have come with a stranger's folder, and is not written to.
bool path_is_irregular(const char *path);
