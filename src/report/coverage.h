// How much of each target a run of `conform` really tested, and why the rest was not.
#pragma once

#include "base/arena.h"

#include <jansson.h>
#include <stdio.h>

void coverage_print(FILE *stream, Arena *arena, const json_t *results);
