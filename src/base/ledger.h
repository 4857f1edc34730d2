// The files that this process reads and writes, so that no output replaces an input or another output, by whatever
// path or link. There is one for the process, and a worker inherits it. Pipes and devices hold nothing, and are left
// out.
#pragma once

#include "base/diagnostics.h"

#include <sys/stat.h>

// The same for all the names of one file.
const char *ledger_key(Arena *arena, const struct stat *status);

void ledger_add_input(const char *path);
bool ledger_has_input(const char *path);

// Promises the file to the holder of this very pointer, which must last. An output that `is_renewed` holds an earlier
// version of itself, or nothing: it may be replaced even if it is read, and is no part of its folder's input.
void ledger_add_output(const char *path, bool is_renewed);
bool ledger_is_renewed(const char *path);
// Whether an output would replace a file that may yet turn out to be an input.
bool ledger_has_file_at_risk(void);

// These return false after reporting what would be lost by writing the file, or any of the outputs.
bool ledger_allows(const char *path, Diagnostics *diagnostics);
bool ledger_allows_all(Diagnostics *diagnostics);
