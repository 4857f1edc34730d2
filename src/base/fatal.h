// The end of the road for our own mistakes and for exhausted resources. A user's mistake goes to diagnostics.h.
#pragma once

#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1, 2);
