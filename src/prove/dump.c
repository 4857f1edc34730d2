#include "prove/dump.h"

#include "base/files.h"
#include "base/ledger.h"
#include "base/paths.h"
#include "base/text.h"

enum {
    LONGEST_NAME = 120,
};

static const char *safe_name(Arena *arena, const char *name) {
    char *safe = arena_string(arena, name, MIN(strlen(name), (size_t)LONGEST_NAME));
    for (char *character = safe; *character; character++)
        if (!text_is_word_character(*character))
            *character = '_';
    return safe;
}

static const char *on_one_line(Arena *arena, const char *text) {
    char *line = arena_string(arena, text, strlen(text));
    for (char *character = line; *character; character++)
        if (*character < ' ' || *character > '~')
            *character = ' ';
    return line;
}

void dump_formula(Solver *solver, Terms *terms, Term *formula, AnswerKind answer, const char *comment,
                  Diagnostics *diagnostics) {
    Dump *dump = solver_dump(solver);
    Arena *arena = terms->arena;
    if (!dump || dump->has_failed)
        return;
    path_make_folder(arena, dump->folder); // A failure shows when the file is written.
    const char *path =
        arena_format(arena, "%s/%zu-%s.%u.smt2", dump->folder, dump->job, safe_name(arena, dump->name), ++dump->count);
    const char *title = on_one_line(arena, arena_format(arena, "%s: %s", dump->name, comment));
    dump->has_failed = path_is_irregular(path) && !ledger_has_input(path); // files_write says that of an input.
    if (dump->has_failed)
        diagnostics_file_error(diagnostics, path,
                               "this is a link or a special file; remove it, or name another folder");
    else
        dump->has_failed = !files_write(path, solver_format(solver, terms, formula, answer, title), diagnostics);
}
