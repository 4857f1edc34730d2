// The files that a backend includes from outside the folders that inputs.h looks in.
#pragma once

#include "tablegen/inputs.h"

// It goes by the words of each `include`, and takes every file that the name may lead to, so it may give too many.
StringList strays_find(Arena *arena, const OutputOptions *options, const char *backend, const BackendInputList *inputs);
// A file of the working folder that llvm-tblgen would take for another in the folders that it is given, or NULL.
const char *strays_find_shadow(Arena *arena, const OutputOptions *options, const char *backend);
