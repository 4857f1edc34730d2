#include "base/ledger.h"

#include "base/paths.h"
#include "base/text.h"

typedef struct {
    const char *path;
    const char *destination;
    bool is_renewed;
} Output;

static struct {
    Arena *arena;
    Map inputs; // From a file's key to a path of it.
    VECTOR(Output) outputs;
} ledger;

static Arena *ledger_arena(void) {
    if (!ledger.arena)
        ledger.arena = arena_create();
    return ledger.arena;
}

const char *ledger_key(Arena *arena, const struct stat *status) {
    return arena_format(arena, "%jx:%jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
}

void ledger_add_input(const char *path) {
    Arena *arena = ledger_arena();
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        map_put_string(arena, &ledger.inputs, ledger_key(arena, &status), arena_format(arena, "%s", path));
}

// The name under which the file was read, or NULL. A deleted file's key may have gone to another.
static const char *input_at(const char *path) {
    struct stat status;
    const char *input =
        stat(path, &status) == 0 ? map_get_string(&ledger.inputs, ledger_key(ledger_arena(), &status)) : NULL;
    return path_is_same_file(path, input) ? input : NULL;
}

bool ledger_has_input(const char *path) {
    return input_at(path) != NULL;
}

void ledger_add_output(const char *path, bool is_renewed) {
    Arena *arena = ledger_arena();
    if (!path_is_stream(path))
        VECTOR_PUSH(arena, &ledger.outputs, (Output){path, path_destination(arena, path), is_renewed});
}

bool ledger_is_renewed(const char *path) {
    VECTOR_EACH (output, &ledger.outputs)
        if (output->is_renewed && path_is_same_file(path, output->path))
            return true;
    return false;
}

bool ledger_has_file_at_risk(void) {
    struct stat status;
    VECTOR_EACH (output, &ledger.outputs)
        if (!output->is_renewed && stat(output->path, &status) == 0)
            return true;
    return false;
}

bool ledger_allows(const char *path, Diagnostics *diagnostics) {
    const char *destination = path_destination(diagnostics->arena, path);
    const char *input = input_at(path);
    VECTOR_EACH (output, &ledger.outputs) {
        if (output->path == path) {
            input = output->is_renewed ? NULL : input;
        } else if (text_equal(output->destination, destination)) {
            diagnostics_file_error(diagnostics, path, "another output goes to the same file, as %s", output->path);
            return false;
        }
    }
    if (input)
        diagnostics_file_error(diagnostics, path, "this is an input, which the output would replace; it is read as %s",
                               input);
    return !input;
}

bool ledger_allows_all(Diagnostics *diagnostics) {
    VECTOR_EACH (output, &ledger.outputs)
        if (!ledger_allows(output->path, diagnostics))
            return false;
    return true;
}
