#include "lit/runs.h"

#include "function/triple.h"
#include "lit/shell.h"

static const char THE_TEST[] = "%s";
static const char DEFAULT_SYSTEM[] = "-unknown-linux-gnu";

// Some of these write files, and some exist only in an llc with assertions.
static const char REPORTING_FLAGS[] = "-debug -debug-only -debug-pass -print-* -pass-remarks* -stats -stats-json "
                                      "-time-passes -info-output-file";
static const char STOPPING_FLAGS[] =
    "-stop-after -stop-before -run-pass -passes -print-pipeline-passes -version -help*";
// After any other flag, a word that looks like a path is the tool's input.
static const char FLAGS_WITH_ANY_VALUE[] =
    "-o -mtriple -mcpu -mattr -*-output -*-file -binutils-version -pass-remarks* -implicit-check-not -D";
// With any other flag, FileCheck may read other input, or take other lines for its checks.
static const char PLAIN_CHECKER_FLAGS[] =
    "-check-prefix -check-prefixes -allow-unused-prefixes -allow-empty -allow-deprecated-dag-overlap -match-full-lines "
    "-strict-whitespace -implicit-check-not -enable-var-scope -D* -dump-input* -color -v -vv";

typedef struct {
    const char *name;  // With one dash, or NULL for an argument that is no flag.
    const char *value; // Or NULL.
} ToolFlag;

typedef VECTOR(ToolFlag) ToolFlagList;

// Whether lit, a shell or llc would put other words in its place, which may be any flags. `%t` and its like are paths.
static bool is_expanded(const char *word) {
    bool is_path =
        *word == '%' && (word[1] == '/' || (text_word_length(word + 1, "") == 1 && strchr("sStTp", word[1])));
    return strstr(word, "%{") || strpbrk(word, "$`") || *word == '@' || (*word == '%' && !is_path);
}

static bool is_value_of(const char *name, const char *word) {
    if (text_equal(word, THE_TEST) || is_expanded(word))
        return false;
    if (*word == '-')
        return text_equal(name, "-o") || text_equal(name, "-mattr");
    return !strpbrk(word, "./%") || text_matches_any(name, FLAGS_WITH_ANY_VALUE);
}

// flag = "-" "-"? name ("=" value | value)?
static ToolFlagList read_flags(Arena *arena, const StringList *words) {
    ToolFlagList flags = {0};
    for (size_t i = 1; i < words->count; i++) {
        const char *word = words->items[i];
        if (*word != '-' || !word[1] || is_expanded(word)) {
            VECTOR_PUSH(arena, &flags, (ToolFlag){NULL, word});
            continue;
        }
        word += word[1] == '-' && word[2] != '-'; // What is left must not be read as another flag later.
        ToolFlag flag = {arena_string(arena, word, strcspn(word, "=")), NULL};
        if (strchr(word, '='))
            flag.value = strchr(word, '=') + 1;
        else if (i + 1 < words->count && is_value_of(flag.name, words->items[i + 1]))
            flag.value = words->items[++i];
        VECTOR_PUSH(arena, &flags, flag);
    }
    return flags;
}

static ToolFlag *last_flag(const ToolFlagList *flags, const char *name) {
    ToolFlag *last = NULL;
    VECTOR_EACH (flag, flags)
        last = flag->name && flag->value && text_equal(flag->name, name) ? flag : last;
    return last;
}

// Whether the IR has the keyword of `target triple`, however that is laid out.
static bool names_triple(const Source *test) {
    for (const char *at = test->text; *at;) {
        size_t length = text_word_length(at, "@%!$.-");
        if (length == strlen("triple") && text_starts_with(at, "triple") && at[length] != ':')
            return true;
        if (*at == ';')
            at = strchrnul(at, '\n');
        else if (*at == '"' && strchr(at + 1, '"'))
            at = strchr(at + 1, '"') + 1;
        else if (text_starts_with(at, "/*") && strstr(at + 2, "*/"))
            at = strstr(at + 2, "*/") + 2;
        else
            at += MAX(length, (size_t)1);
    }
    return false;
}

// -march replaces the architecture of the triple. Where that is the module's own, function/setting.h judges the flag.
static void fold_architecture(Arena *arena, const Source *test, const ToolFlagList *flags) {
    ToolFlag *march = last_flag(flags, "-march");
    ToolFlag *triple = last_flag(flags, "-mtriple");
    if (!march || (!triple && names_triple(test)))
        return;
    const char *folded = arena_format(arena, "%s%s", triple_architecture_of_march(march->value),
                                      triple ? strchrnul(triple->value, '-') : DEFAULT_SYSTEM);
    *march = (ToolFlag){"-mtriple", folded};
    if (triple)
        *triple = *march;
}

static bool runs(const ShellCommand *command, const char *program) {
    return text_equal(command->words.items[0], program);
}

static bool reads_test(const ShellCommand *llc, const ToolFlagList *flags) {
    const char *input = llc->input;
    if (!input && llc->is_piped && runs(llc - 1, "cat") && !llc[-1].is_diverted && llc[-1].words.count == 2)
        input = llc[-1].words.items[1];
    bool names_other = false;
    VECTOR_EACH (flag, flags) {
        if (!flag->name && is_expanded(flag->value)) // It may, so the line is refused and not skipped.
            return true;
        if (flag->name || text_equal(flag->value, "-"))
            continue;
        input = flag->value;
        names_other |= !text_equal(input, THE_TEST);
    }
    return !names_other && input && text_equal(input, THE_TEST);
}

static bool writes_to_pipe(const ShellCommand *llc, const ToolFlagList *flags) {
    const ToolFlag *output = last_flag(flags, "-o");
    const ToolFlag *type = last_flag(flags, "-filetype");
    return !llc->is_diverted && (!output || text_equal(output->value, "-")) &&
           (!type || text_equal(type->value, "asm"));
}

static StringList prefixes_of(Arena *arena, const ShellCommand *checker) {
    StringList prefixes = {0};
    bool checks_test = false;
    ToolFlagList flags = read_flags(arena, &checker->words);
    VECTOR_EACH (flag, &flags) {
        if (flag->name ? !text_matches_any(flag->name, PLAIN_CHECKER_FLAGS) : !text_equal(flag->value, THE_TEST))
            return (StringList){0};
        if (!flag->name) {
            checks_test = true;
        } else if (flag->value && text_matches_any(flag->name, "-check-prefix -check-prefixes")) {
            StringList listed = text_split(arena, flag->value, ",");
            VECTOR_EACH (prefix, &listed)
                VECTOR_PUSH(arena, &prefixes, *prefix);
        }
    }
    if (!prefixes.count)
        VECTOR_PUSH(arena, &prefixes, "CHECK");
    return checks_test && !checker->input ? prefixes : (StringList){0};
}

// Returns why the line is skipped, or NULL.
static const char *read_llc(Arena *arena, const Source *test, const ShellCommand *llc, bool is_last, RunLine *run) {
    ToolFlagList flags = read_flags(arena, &llc->words);
    const ToolFlag *type = last_flag(&flags, "-filetype");
    fold_architecture(arena, test, &flags);
    VECTOR_EACH (flag, &flags) {
        if (!flag->name && is_expanded(flag->value)) // As a file of flags, which function/setting.h refuses.
            VECTOR_PUSH(arena, &run->flags, arena_format(arena, "@%s", flag->value + (*flag->value == '@')));
        if (!flag->name || text_equal(flag->name, "-o"))
            continue;
        if (text_matches_any(flag->name, STOPPING_FLAGS) || (type && text_equal(type->value, "null")))
            return "llc stops before assembly";
        // After a bare -mattr the next flag would pass for its value, and llc might obey it though it was not checked.
        const char *value = !flag->value && text_equal(flag->name, "-mattr") ? "" : flag->value;
        const char *word = value ? arena_format(arena, "%s=%s", flag->name, value) : flag->name;
        bool is_overridden = text_equal(flag->name, "-mtriple") && flag->value && flag != last_flag(&flags, "-mtriple");
        if (!text_matches_any(flag->name, REPORTING_FLAGS) && !is_overridden)
            VECTOR_PUSH(arena, &run->flags, word);
    }
    if (!reads_test(llc, &flags))
        return "llc's input is not the test itself";
    if (!is_last && llc[1].is_piped && runs(llc + 1, "FileCheck") && writes_to_pipe(llc, &flags))
        run->prefixes = prefixes_of(arena, llc + 1);
    return NULL;
}

static const char *read_command(Arena *arena, const Source *test, const char *line, RunLine *run) {
    ShellCommandList commands = {0};
    if (!shell_split(arena, line, &commands))
        return "a quote is left open";
    const ShellCommand *llc = NULL;
    VECTOR_EACH (command, &commands) {
        if (!text_list_contains(&command->words, "llc"))
            continue;
        if (runs(command, "not"))
            return "llc is expected to fail";
        if (llc || !runs(command, "llc"))
            return "it runs llc more than once, or through another command";
        llc = command;
    }
    return llc ? read_llc(arena, test, llc, llc == &VECTOR_LAST(&commands), run) : "it does not run llc";
}

// What follows the keyword, without blanks at its end, or NULL.
static const char *after_keyword(Arena *arena, const char *line, const char *keyword) {
    const char *end = strchrnul(line, '\n');
    const char *start = memmem(line, (size_t)(end - line), keyword, strlen(keyword));
    if (!start)
        return NULL;
    while (end[-1] == ' ' || end[-1] == '\t')
        end--;
    start += strlen(keyword);
    return arena_string(arena, start, (size_t)(end - start));
}

RunLineList runs_read(Arena *arena, const Source *test) {
    RunLineList list = {0};
    StringList commands = {0};
    bool expects_failure = false;
    for (size_t i = 0; i < test->line_starts.count; i++) {
        const char *line = test->text + test->line_starts.items[i];
        const char *command = after_keyword(arena, line, "RUN:");
        const char *failing = command ? NULL : after_keyword(arena, line, "XFAIL:");
        const char *after_end = command ? NULL : after_keyword(arena, line, "END.");
        if (after_end && !*after_end)
            break;
        expects_failure |= failing && strchr(failing, '*') && !strstr(failing, "{{");
        if (command && commands.count && text_ends_with(VECTOR_LAST(&commands), "\\")) {
            const char *start = VECTOR_LAST(&commands);
            VECTOR_LAST(&commands) = arena_format(arena, "%.*s%s", (int)strlen(start) - 1, start, command);
        } else if (command) {
            VECTOR_PUSH(arena, &commands, command);
            VECTOR_PUSH(arena, &list, (RunLine){.number = (unsigned)commands.count, .line = (unsigned)i + 1});
        }
    }
    VECTOR_EACH (run, &list)
        run->skipped = expects_failure ? "the test is expected to fail"
                                       : read_command(arena, test, commands.items[run->number - 1], run);
    return list;
}
