// Each parser of users' input as a function of bytes, for the fuzzer and for replaying what it has found.
#pragma once

#include "base/diagnostics.h"

typedef struct {
    const char *name;
    // Goes as far as the input allows, short of proving anything. What is wrong with it goes to the diagnostics.
    void (*parse)(const Source *source, Diagnostics *diagnostics);
    bool is_binary;
} Parser;

// The last has a NULL name.
extern const Parser PARSERS[];

// Returns how many errors there were.
size_t parser_run(const Parser *parser, const char *bytes, size_t size);

// Those that have a file of their own.
void parse_intel(const Source *source, Diagnostics *diagnostics);
void parse_asl(const Source *source, Diagnostics *diagnostics);
void parse_matcher(const Source *source, Diagnostics *diagnostics);
void parse_records(const Source *source, Diagnostics *diagnostics);
void parse_cpp(const Source *source, Diagnostics *diagnostics);
