// Runs a compiler that writes to its standard output, and says in one line why it failed.
#pragma once

#include "base/child.h"
#include "base/diagnostics.h"

typedef struct {
    const char *message;  // NULL if it succeeded. Otherwise as in "crashed (Aborted): LLVM ERROR: ...".
    const char *function; // The one that LLVM says it was compiling, or NULL.
    bool has_hung;
} ToolFailure;

// `limit` names the option that sets the seconds. It closes the command's input.
ToolFailure tool_run(Command command, double seconds, const char *limit, Text *output);
// The same for one that answers on its standard error.
ToolFailure tool_ask(Command command, double seconds, const char *limit, Text *answer);
