#include "function/tool.h"

#include "base/files.h"

#include <unistd.h>

enum {
    LARGEST_OUTPUT_MIB = 256,
    COMPLAINTS_READ = 1 << 18, // In bytes, from their start.
};

// The first line that says what went wrong, since a crash goes on with a long trace. Failing that, the innermost pass.
static const char *complaint_in(const StringList *lines) {
    static const char *const MARKS[] = {"error:", "ERROR", "Assertion", "UNREACHABLE"};
    const char *pass = NULL;
    VECTOR_EACH (line, lines) {
        for (size_t i = 0; i < COUNT_OF(MARKS) && !pass; i++)
            if (strstr(*line, MARKS[i]))
                return *line;
        pass = strstr(*line, "Running pass") ? strstr(*line, "Running pass") : pass;
    }
    return pass ? pass : lines->count ? lines->items[0] : NULL;
}

static const char *function_in(Arena *arena, const char *complaints) {
    static const char MARK[] = "' on function '@";
    const char *name = strstr(complaints, MARK);
    if (!name)
        return NULL;
    name += strlen(MARK);
    return *name == '"' ? arena_string(arena, name + 1, strcspn(name + 1, "\"\n"))
                        : arena_string(arena, name, strcspn(name, "'\n"));
}

static ToolFailure describe(Arena *arena, const char *ending, int errors) {
    char *complaints = arena_allocate(arena, COMPLAINTS_READ + 1);
    ssize_t length = pread(errors, complaints, COMPLAINTS_READ, 0);
    complaints[MAX(length, 0)] = '\0';
    StringList lines = text_split(arena, complaints, "\n");
    const char *complaint = complaint_in(&lines);
    return (ToolFailure){arena_format(arena, "%s%s%s", text_equal(ending, "stopped") ? "failed" : ending,
                                      complaint ? ": " : "", complaint ? complaint : ""),
                         function_in(arena, complaints), false};
}

static ToolFailure run(Command command, double seconds, const char *limit, bool reads_errors, Text *output) {
    Arena *arena = output->arena;
    command.output = child_create_file(NULL, 0);
    command.errors = child_create_file(NULL, 0);
    // Naming the frames of a crash takes seconds, and nobody sees them.
    VECTOR_PUSH(arena, &command.settings, "LLVM_DISABLE_SYMBOLIZATION=1");
    VECTOR_PUSH(arena, &command.settings, "LLVM_ENABLE_SYMBOLIZER_MARKUP=1");
    Child child = {.command = &command, .seconds = seconds, .counts_sleep = true, .aborts = true};
    ChildResult result = child_run(arena, &child);
    Diagnostics unread = {.arena = arena};
    ToolFailure failure = {.has_hung = text_equal(result.ending, "hung")};
    if (failure.has_hung) {
        failure.message = arena_format(arena, "hung, and was stopped after %g s; %s sets that limit", seconds, limit);
        failure.function = describe(arena, result.ending, command.errors).function;
    } else if (!result.succeeded) {
        failure = describe(arena, result.ending, command.errors);
    } else if (!files_read_bytes(
                   arena_format(arena, "/proc/self/fd/%d", reads_errors ? command.errors : command.output),
                   LARGEST_OUTPUT_MIB, output, &unread)) {
        failure.message = arena_format(arena, "wrote what cannot be read: %s", VECTOR_LAST(&unread.errors).message);
    } else if (!output->length) {
        failure.message = reads_errors ? "said nothing" : "wrote nothing to its standard output";
    }
    close(command.output);
    close(command.errors);
    if (command.input)
        close(command.input);
    return failure;
}

ToolFailure tool_run(Command command, double seconds, const char *limit, Text *output) {
    return run(command, seconds, limit, false, output);
}

ToolFailure tool_ask(Command command, double seconds, const char *limit, Text *answer) {
    return run(command, seconds, limit, true, answer);
}
