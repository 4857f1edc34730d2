// The command line. Tables of options drive both parsing and the help text.
#pragma once

#include "cli/command.h"

#include <stdio.h>

// Returns what is wrong with the command line, or NULL.
const char *options_parse(Arena *arena, int argc, char **argv, Options *options);
void options_print_help(Arena *arena, FILE *stream, const Options *options);
