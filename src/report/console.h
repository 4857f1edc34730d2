// A result as text for people, from the same JSON that reports carry.
#pragma once

#include <jansson.h>
#include <stdio.h>

// `severity` is "error", "warning" or "note". A note leaves the counterexample out.
void console_print_result(FILE *stream, const json_t *result, const char *severity);
