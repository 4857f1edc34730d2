#include "function/clang.h"

#include "base/files.h"
#include "base/known.h"
#include "function/tool.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    DEEPEST_RESPONSE_FILE = 8,
    MOST_WORDS = 1 << 16,
};

// These write files or choose what is made. With link-time optimisation, no backend would run.
static const char DROPPED[] =
    "-c -S -E -M -MM -MD -MMD -MP -MG -MV -MF* -MJ* -MQ* -MT* -Wp,-M* --write-*dependencies -o* --output=* -emit-llvm "
    "-fsyntax-only -save-temps* --save-temps* -save-stats* --save-stats* -ftime-trace* -gsplit-dwarf* -ftest-coverage "
    "-fstack-usage -fsave-optimization-record* -foptimization-record-* -fproc-stat-report* -fmodule-output* "
    "-fcrash-diagnostics* -flto -flto=* -ffat-lto-objects -fwhole-program-vtables -fthin-link-bitcode=* "
    "-fembed-bitcode*";
static const char DROPPED_WITH_VALUE[] =
    "-o --output -MF -MJ -MQ -MT -serialize-diagnostics --serialize-diagnostics -gen-cdb-fragment-path";

// Both runs must see the same time. The line tables say where each function is.
static const char *const FIRST_FLAGS[] = {"-gline-tables-only", "-fno-discard-value-names",
                                          "-D__DATE__=\"Jan  1 1970\"", "-D__TIME__=\"00:00:00\""};
static const char *const LAST_FLAGS[] = {
    "-w", "-Qunused-arguments", "-fno-color-diagnostics", "-fno-crash-diagnostics", "-c", "-o", "-"};

bool clang_split_command(Arena *arena, const char *command, StringList *words) {
    char quote = '\0';
    while (*(command += strspn(command, " \t\r\n"))) {
        Text word = {.arena = arena};
        for (; *command && (quote || !isspace((unsigned char)*command)); command++) {
            if (quote ? *command == quote : *command == '"' || *command == '\'') {
                quote = (char)(quote ^ *command);
                continue;
            }
            command += *command == '\\' && command[1] && (!quote || (quote == '"' && strchr("\"\\$`", command[1])));
            text_append_span(&word, command, 1);
        }
        command += *command != '\0';
        VECTOR_PUSH(arena, words, text_string(&word));
    }
    return !quote;
}

const char *clang_resolve_path(Arena *arena, const char *directory, const char *path) {
    if (directory && *directory && *path != '/')
        path = arena_format(arena, "%s/%s", directory, path);
    char real[PATH_MAX];
    char here[PATH_MAX];
    if (!realpath(path, real) || !getcwd(here, sizeof here))
        return path;
    bool is_below = text_starts_with(real, here) && real[strlen(here)] == '/';
    return arena_format(arena, "%s", is_below ? real + strlen(here) + 1 : real);
}

// A file of flags may hold some that write. One that cannot be read is left for clang to complain of.
static void add_expanded(Arena *arena, const Unit *unit, const StringList *words, unsigned depth, StringList *all) {
    VECTOR_EACH (word, words) {
        bool expands = **word == '@' && all->count && depth < DEEPEST_RESPONSE_FILE && all->count < MOST_WORDS;
        const Source *file = expands ? files_read(arena, clang_resolve_path(arena, unit->directory, *word + 1),
                                                  &(Diagnostics){.arena = arena})
                                     : NULL;
        StringList inner = {0};
        if (file && clang_split_command(arena, file->text, &inner))
            add_expanded(arena, unit, &inner, depth + 1, all);
        else
            VECTOR_PUSH(arena, all, *word);
    }
}

static StringList arguments_of(Arena *arena, const Unit *unit, const char *action) {
    StringList given = {0};
    add_expanded(arena, unit, &unit->command, 0, &given);
    StringList arguments = {0};
    VECTOR_PUSH(arena, &arguments, unit->command.items[0]);
    for (size_t i = 0; i < COUNT_OF(FIRST_FLAGS); i++)
        VECTOR_PUSH(arena, &arguments, FIRST_FLAGS[i]);
    size_t next = 1;
    for (; next < given.count && !text_equal(given.items[next], "--"); next++) {
        const char *word = given.items[next];
        bool is_passed_on = text_matches_any(given.items[next - 1], "-X* -mllvm");
        if (!is_passed_on && text_matches_any(word, DROPPED_WITH_VALUE))
            next++;
        else if (text_matches_any(word, "-coverage --coverage"))
            VECTOR_PUSH(arena, &arguments, "-fprofile-arcs");
        else if (is_passed_on || !text_matches_any(word, DROPPED))
            VECTOR_PUSH(arena, &arguments, word);
    }
    for (size_t i = 0; i < COUNT_OF(LAST_FLAGS); i++)
        VECTOR_PUSH(arena, &arguments, LAST_FLAGS[i]);
    VECTOR_EACH (word, (StringList[]){text_split(arena, action ? action : "", " ")})
        VECTOR_PUSH(arena, &arguments, *word);
    for (; next < given.count; next++)
        VECTOR_PUSH(arena, &arguments, given.items[next]);
    return arguments;
}

static Command command_of(Arena *arena, const Unit *unit, const char *action) {
    Command command = {
        .arguments = arguments_of(arena, unit, action), .directory = unit->directory, .cannot_write = true};
    VECTOR_PUSH(arena, &command.settings, "CCACHE_DISABLE=1");
    return command;
}

static bool run(const Unit *unit, double seconds, const char *action, Text *output, Diagnostics *diagnostics) {
    ToolFailure failure = tool_run(command_of(output->arena, unit, action), seconds, "--cc-timeout", output);
    bool is_other = failure.message && strstr(failure.message, "unrecognized command");
    if (failure.message)
        diagnostics_file_error(diagnostics, unit->path, "%s %s%s", unit->command.items[0], failure.message,
                               is_other ? "; the compiler must be clang, and --cc can name one" : "");
    return !failure.message;
}

// llc's spelling of a word of clang -cc1's command, or NULL if the IR says the same or it does not matter.
static const char *as_llc_flag(Arena *arena, const char *before, const char *word) {
    static const char LIST[] = "llc-flags";
    // Most of LLVM's flags steer the optimiser, whose work is in the IR. So only those that are known count.
    if (text_equal(before, "-mllvm")) {
        word += text_starts_with(word, "--");
        const char *name = arena_string(arena, word, strcspn(word, "="));
        return known_status(LIST, name) == KNOWN_UNLISTED && known_status(LIST, word) == KNOWN_UNLISTED ? NULL : word;
    }
    if (text_matches_any(before, "-mrelocation-model -mfloat-abi"))
        return arena_format(arena, "-%s=%s", before + strlen("-m"), word);
    if (text_equal(before, "-target-abi"))
        return arena_format(arena, "%s=%s", before, word);
    if (text_starts_with(word, "-mtls-size="))
        return arena_format(arena, "-%s", word + strlen("-m"));
    if (text_equal(word, "-mcmodel=tiny"))
        return "-code-model=tiny";
    if (text_equal(word, "-femulated-tls"))
        return "-emulated-tls";
    return text_equal(word, "-fno-emulated-tls") ? "-emulated-tls=false" : NULL;
}

// Only the driver knows what its defaults, its configuration files and its own flags come to.
StringList clang_backend_flags(Arena *arena, const Unit *unit, double seconds, Diagnostics *diagnostics) {
    Text jobs = {.arena = arena};
    ToolFailure failure = tool_ask(command_of(arena, unit, "-emit-llvm -###"), seconds, "--cc-timeout", &jobs);
    const char *job = strstr(text_string(&jobs), "\"-cc1\"");
    StringList words = {0};
    if (!job || !clang_split_command(arena, job, &words))
        diagnostics_file_error(diagnostics, unit->path, "with -###, %s %s", unit->command.items[0],
                               failure.message ? failure.message : "does not say how it would run clang -cc1");
    StringList flags = {0};
    for (size_t i = 1; i < words.count; i++) {
        const char *flag = as_llc_flag(arena, words.items[i - 1], words.items[i]);
        if (flag)
            VECTOR_PUSH(arena, &flags, flag);
    }
    return flags;
}

bool clang_compile(const Unit *unit, double seconds, Text *bitcode, Text *object, Diagnostics *diagnostics) {
    return run(unit, seconds, "-emit-llvm", bitcode, diagnostics) &&
           (!object || run(unit, seconds, NULL, object, diagnostics));
}

// rule = target ":" path*, in which Make's "\ ", "\#" and "$$" each stand for their second character.
StringList clang_dependencies(Arena *arena, const Unit *unit, double seconds) {
    Text rule = {.arena = arena};
    StringList paths = {0};
    run(unit, seconds, "-M", &rule, &(Diagnostics){.arena = arena});
    for (const char *at = strchrnul(text_string(&rule), ':'); *at && *++at;) {
        Text path = {.arena = arena};
        for (; *at && !isspace((unsigned char)*at); at++) {
            at += text_starts_with(at, "\\ ") || text_starts_with(at, "\\#") || text_starts_with(at, "$$");
            text_append_span(&path, at, 1);
        }
        if (path.length)
            VECTOR_PUSH(arena, &paths, clang_resolve_path(arena, unit->directory, path.data));
    }
    return paths;
}
