#include "tablegen/outputs.h"

#include "base/child.h"
#include "base/ledger.h"
#include "base/paths.h"
#include "jobs/pool.h"
#include "prove/result.h"
#include "tablegen/strays.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const double TBLGEN_SECONDS = 600;

const char OUTPUTS_CODE_ENDINGS[] = ".h .hpp .def .inc .cpp";

// Each version reads only the files of its own time, so all are tried.
static const char *const PROGRAMS[] = {"llvm-tblgen",    "llvm-tblgen-23", "llvm-tblgen-22",
                                       "llvm-tblgen-21", "llvm-tblgen-20", "llvm-tblgen-19"};

typedef struct {
    Arena *arena;
    const OutputOptions *options;
    const char *backend;
    Diagnostics *diagnostics;

    const Source *matcher;
    const Source *records;
    SourceList code;
} Getter;

static const char *backend_folder(const Getter *getter) {
    return arena_format(getter->arena, "%s/lib/Target/%s", getter->options->llvm_source, getter->backend);
}

static const char *main_file(const Getter *getter) {
    return arena_format(getter->arena, "%s/%s.td", backend_folder(getter), getter->backend);
}

static const char *saved_path(const Getter *getter, const char *folder, const char *suffix) {
    return arena_format(getter->arena, "%s/%s%s", folder, getter->backend, suffix);
}

// Returns the new length.
static size_t drop_carriage_returns(char *text) {
    char *end = strchrnul(text, '\r');
    for (const char *at = end; *at; at++)
        if (*at != '\r')
            *end++ = *at;
    *end = '\0';
    return (size_t)(end - text);
}

// These files are beyond the size that files_read takes, and need no table of lines. Closes the file.
static const Source *read_large(Arena *arena, int file, const char *path) {
    struct stat status = {0};
    if (file < 0)
        return NULL;
    size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    char *text = arena_allocate(arena, size + 1);
    ssize_t count = 1;
    for (size_t done = 0; done < size && count > 0; done += (size_t)count)
        count = pread(file, text + done, size - done, (off_t)done);
    close(file);
    size = drop_carriage_returns(text);
    return count < 0 ? NULL : arena_copy(arena, &(Source){.path = path, .text = text, .length = size}, sizeof(Source));
}

static Command tblgen_command(const Getter *getter, const char *program, const char *action) {
    Arena *arena = getter->arena;
    Command command = {.output = child_create_file(NULL, 0), .directory = getter->options->directory};
    StringList flags = text_split(arena, action, " ");
    const char *found = command.directory ? child_find_program(arena, program) : NULL;
    if (found && *found != '/')
        program = arena_format(arena, "%s/%s", path_destination(arena, "."), found);
    VECTOR_PUSH(arena, &command.arguments, program);
    VECTOR_EACH (flag, &flags)
        VECTOR_PUSH(arena, &command.arguments, *flag);
    VECTOR_PUSH(arena, &command.arguments, arena_format(arena, "-I=%s", backend_folder(getter)));
    VECTOR_PUSH(arena, &command.arguments, arena_format(arena, "-I=%s/include", getter->options->llvm_source));
    VECTOR_EACH (folder, &getter->options->includes)
        VECTOR_PUSH(arena, &command.arguments, arena_format(arena, "-I=%s", *folder));
    VECTOR_PUSH(arena, &command.arguments, command_path(arena, main_file(getter)));
    return command;
}

// The first line that names an error, or else the last one.
static const char *complaint(Arena *arena, const char *output) {
    StringList lines = text_split(arena, output, "\n");
    VECTOR_EACH (line, &lines)
        if (strstr(*line, "error"))
            return *line;
    return lines.count ? VECTOR_LAST(&lines) : "it printed nothing";
}

static const char *const ACTIONS[] = {"-gen-dag-isel -instrument-coverage", "-print-records"};

typedef struct {
    Arena *arena;
    Command commands[COUNT_OF(ACTIONS)];
    const char *failure; // The first.
} TblgenRuns;

static json_t *run_tblgen(void *context, size_t index) {
    TblgenRuns *runs = context;
    ChildResult result = child_run(runs->arena, &(Child){.command = &runs->commands[index], .seconds = TBLGEN_SECONDS});
    const char *failure = arena_format(runs->arena, "%s: %s", result.ending, complaint(runs->arena, result.output));
    return json_pack("{s:o*}", "failure", result.succeeded ? NULL : result_string(failure));
}

static void note_failure(void *context, size_t index, json_t *answer, const char *failure) {
    (void)index;
    TblgenRuns *runs = context;
    failure = failure ? failure : json_string_value(json_object_get(answer, "failure"));
    if (failure && !runs->failure)
        runs->failure = arena_format(runs->arena, "%s", failure);
}

// Returns false after adding to `failures`.
static bool try_program(Getter *getter, const char *program, Text *failures) {
    Arena *arena = getter->arena;
    TblgenRuns runs = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(ACTIONS); i++)
        runs.commands[i] = tblgen_command(getter, program, ACTIONS[i]);
    pool_run(&(Pool){COUNT_OF(ACTIONS), MAX(getter->options->workers, 1U), 10 * TBLGEN_SECONDS, &runs, run_tblgen,
                     .deliver = note_failure});
    const char *name = arena_format(arena, "the output of %s", program);
    getter->matcher = read_large(arena, runs.commands[0].output, name);
    getter->records = read_large(arena, runs.commands[1].output, name);
    if (!runs.failure && getter->matcher && getter->records)
        return true;
    text_separate(failures, "; ");
    text_format(failures, "%s %s", program, runs.failure ? runs.failure : "wrote nothing that can be read");
    return false;
}

// Whether it is one of the files that --save wrote.
static bool is_saved(const Getter *getter, const char *path) {
    const char *folder = path_folder(getter->arena, path);
    const char *helpers = saved_path(getter, folder, "Helpers.cpp");
    return (path_is_same_file(path, helpers) ||
            path_is_same_file(path, saved_path(getter, folder, "GenDAGISel.inc"))) &&
           text_equal(files_peek(getter->arena, helpers, strlen(HELPERS_MARK)).data, HELPERS_MARK);
}

// A backend with no C++ is no error: a call to a helper is then not understood.
static void read_code(Getter *getter) {
    StringList endings = text_split(getter->arena, OUTPUTS_CODE_ENDINGS, " ");
    Diagnostics ignored = {.arena = getter->arena};
    StringList folders = {0};
    VECTOR_PUSH(getter->arena, &folders, backend_folder(getter));
    VECTOR_EACH (ending, &endings) {
        StringList paths = files_find(getter->arena, &folders, *ending, &ignored);
        VECTOR_EACH (path, &paths) {
            const Source *source =
                is_saved(getter, *path) ? NULL : files_read(getter->arena, *path, getter->diagnostics);
            if (source)
                VECTOR_PUSH(getter->arena, &getter->code, source);
        }
    }
}

static bool generate(Getter *getter) {
    const char *chosen = getter->options->tblgen;
    if (access(main_file(getter), R_OK) != 0) {
        diagnostics_file_error(getter->diagnostics, main_file(getter),
                               "cannot read the file: %s; --llvm-src names the folder that holds include/ and lib/",
                               strerror(errno));
        return false;
    }
    StringList included = strays_find(getter->arena, getter->options, getter->backend, &(BackendInputList){0});
    VECTOR_EACH (path, &included)
        ledger_add_input(*path);
    const char *shadow = strays_find_shadow(getter->arena, getter->options, getter->backend);
    if (shadow) {
        diagnostics_file_error(getter->diagnostics, shadow,
                               "llvm-tblgen would include this file of the working folder in place of the backend's "
                               "own; run from another folder");
        return false;
    }
    Text failures = {.arena = getter->arena};
    bool is_done = chosen && try_program(getter, chosen, &failures);
    for (size_t i = 0; i < COUNT_OF(PROGRAMS) && !chosen && !is_done; i++)
        is_done = child_find_program(getter->arena, PROGRAMS[i]) && try_program(getter, PROGRAMS[i], &failures);
    if (is_done)
        read_code(getter);
    else
        diagnostics_file_error(getter->diagnostics, main_file(getter), "%s%s",
                               failures.length ? text_string(&failures) : "there is no llvm-tblgen in PATH",
                               chosen ? "" : "; --tblgen names the llvm-tblgen of these sources' version");
    return is_done;
}

static const Source *read_saved_output(const Getter *getter, const char *suffix) {
    const char *path = saved_path(getter, getter->options->saved, suffix);
    const Source *source = read_large(getter->arena, open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), path);
    if (!source)
        diagnostics_file_error(getter->diagnostics, path, "cannot read the file: %s", strerror(errno));
    return source;
}

static bool read_saved(Getter *getter) {
    const char *helpers = saved_path(getter, getter->options->saved, "Helpers.cpp");
    getter->matcher = read_saved_output(getter, "GenDAGISel.inc");
    getter->records = read_saved_output(getter, "Records.txt");
    const Source *code = access(helpers, F_OK) == 0 ? files_read(getter->arena, helpers, getter->diagnostics) : NULL;
    if (code)
        VECTOR_PUSH(getter->arena, &getter->code, code);
    return getter->matcher && getter->records;
}

static void save(const Getter *getter, const Helpers *helpers) {
    const char *folder = getter->options->save;
    if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST) {
        diagnostics_file_error(getter->diagnostics, folder, "cannot make the folder: %s", strerror(errno));
        return;
    }
    const char *const paths[] = {saved_path(getter, folder, "Helpers.cpp"), saved_path(getter, folder, "Records.txt"),
                                 saved_path(getter, folder, "GenDAGISel.inc")};
    const char *const texts[] = {text_string(&helpers->text), getter->records->text, getter->matcher->text};
    bool is_ours = is_saved(getter, paths[0]);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (path_is_irregular(paths[i]) || (!is_ours && access(paths[i], F_OK) == 0)) {
            diagnostics_file_error(getter->diagnostics, paths[i],
                                   "--save would replace this file, which it is not known to have written; remove it, "
                                   "or name another folder");
            return;
        }
    }
    for (size_t i = 0; i < COUNT_OF(paths) && files_write(paths[i], texts[i], getter->diagnostics); i++)
        continue;
}

bool outputs_get(Arena *arena, const OutputOptions *options, const char *backend, Scope *models,
                 Diagnostics *diagnostics, Outputs *outputs) {
    Getter getter = {.arena = arena, .options = options, .backend = backend, .diagnostics = diagnostics};
    if (!(options->saved ? read_saved(&getter) : generate(&getter)) ||
        !matcher_read(arena, getter.matcher, diagnostics, &outputs->matcher))
        return false;
    outputs->records = records_index(arena, getter.records->text);
    if (!outputs->records.all.count || !text_ends_with(getter.records->text, "\n}\n")) {
        diagnostics_file_error(diagnostics, getter.records->path,
                               "this is not all that `llvm-tblgen -print-records` writes");
        return false;
    }
    outputs->helpers = helpers_find(arena, &outputs->matcher, &getter.code, options->saved ? NULL : models);
    if (options->save)
        save(&getter, &outputs->helpers);
    return true;
}
