// Whether work must stop: at a deadline, or while this process holds more memory than its claim may have.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

double limit_resident_bytes(pid_t pid);

// From now on the process may grow by so many bytes. Memory that earlier work has freed is given back first.
void limit_memory(double allowance);
// In bytes. It is infinite if no limit was set.
double limit_memory_left(void);
// Whether the memory has run out since limit_memory.
bool limit_has_lacked_memory(void);

// The deadline is by clock_seconds.
bool limit_is_reached(double deadline);
