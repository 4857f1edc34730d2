// What a result is about.
#pragma once

#include "base/arena.h"

// Its name, file and target are its identity in a baseline, so the name holds no line number.
typedef struct {
    const char *name;
    const char *file;
    unsigned line;
    unsigned column;
    const char *target;
} Subject;
