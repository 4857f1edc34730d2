// What the console shows at the end of a run. Its last line is always the counts.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

void summary_print(FILE *stream, const json_t *document, double seconds, bool is_verbose, bool has_colour);
