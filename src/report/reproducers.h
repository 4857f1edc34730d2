// Writing the files that show a failure with no isel-verify, in a folder for each result.
#pragma once

#include "base/diagnostics.h"
#include "base/map.h"

#include <jansson.h>

typedef struct {
    const char *folder;
    Diagnostics *diagnostics;
    Map used_names;
} Reproducers;

// Writes the result's "reproducer", if it has one, and puts "reproducer_path" in its place.
void reproducers_write(Reproducers *reproducers, json_t *result);
