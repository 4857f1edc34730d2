// The command line. One table of options drives both parsing and the help text.
#pragma once

#include "base/vector.h"

#include <stdbool.h>
#include <stdio.h>

typedef enum {
    COMMAND_VERIFY,
    COMMAND_CONFORM,
    COMMAND_COUNT,
} Command;

typedef struct {
    Command command;
    bool is_command_named;
    StringList arguments;

    unsigned workers;
    double timeout;
    StringList filters;
    StringList reports;
    StringList semantics;
    unsigned inputs;
    unsigned seed;
    bool plain;
    bool constraints;
    bool verbose;
    bool help;
    bool version;
} Options;

// Returns what is wrong with the command line, or NULL.
const char *options_parse(Arena *arena, int argc, char **argv, Options *options);
void options_print_help(FILE *stream, const Options *options);
