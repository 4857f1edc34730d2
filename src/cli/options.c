#include "cli/options.h"

#include "base/child.h"
#include "base/text.h"
#include "function/clang.h"

#include "report/document.h"
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    DEFAULT_TIMEOUT = 10,
    TIMEOUT_WITH_STEPS = 3600, // Only a hang should meet it, however slow the machine.
    LARGEST_COUNT = 1000000000,
};

#define FIELD(name) offsetof(Options, name)

static const Option COMMON_OPTIONS[] = {
    {"jobs", 'j', TAKES_COUNT, "N", FIELD(batch.workers), .purpose = "use N workers (default: all cores)"},
    {"filter", 0, TAKES_STRINGS, "PATTERN", FIELD(batch.filters),
     .purpose = "check only the names that match; * and ? are wild"},
    {"semantics", 0, TAKES_STRINGS, "DIR", FIELD(semantics), .purpose = "add the .sem files in DIR"},
    {"verbose", 'v', TAKES_NOTHING, "", FIELD(verbose), .purpose = "print the good and the untested results too"},
    {"color", 0, TAKES_STRING, "WHEN", FIELD(colour), .purpose = "use colour: auto (the default), always or never"},
    {"help", 'h', TAKES_NOTHING, "", FIELD(help), .purpose = "print this help"},
    {"version", 0, TAKES_NOTHING, "", FIELD(version), .purpose = "print the version, and Z3's and LLVM's"},
    {"generate", 0, TAKES_STRING, "WHAT", FIELD(generate),
     .purpose = "print the manual page (man) or the completion (bash)"},
    {0},
};

static const Option VERDICT_OPTIONS[] = {
    {"report", 0, TAKES_STRINGS, "FILE", FIELD(report.paths),
     .purpose = "also write the results to FILE: .json, .xml (JUnit), .sarif, .md or .html"},
    {"baseline", 0, TAKES_STRING, "FILE", FIELD(report.baseline),
     .purpose = "accept the failures in this earlier JSON report"},
    {"write-baseline", 0, TAKES_STRING, "FILE", FIELD(report.failures),
     .purpose = "write the failures alone to this JSON report, for --baseline"},
    {"shard", 0, TAKES_STRING, "K/N", FIELD(shard),
     .purpose = "check only the Kth of N equal parts, for 'merge' to join"},
    {0},
};

static const Option PROVING_OPTIONS[] = {
    {"timeout", 0, TAKES_SECONDS, "SECONDS", FIELD(batch.timeout), .purpose = "limit each claim (default: 10)"},
    {"steps", 0, TAKES_COUNT, "N", FIELD(batch.steps),
     .purpose = "limit each claim to N solver steps instead, which is the same on any machine", .largest = 4000000000},
    {"cache", 0, TAKES_STRING, "FILE", FIELD(report.cache),
     .purpose = "skip what was proved before, and remember what is proved now"},
    {"reproducers", 0, TAKES_STRING, "DIR", FIELD(report.reproducers),
     .purpose = "write to DIR programs that show each wrong result with no isel-verify"},
    {"plain", 0, TAKES_NOTHING, "", FIELD(batch.plain),
     .purpose = "give Z3 each claim as it is, with no help from our own stages"},
    {"dump-smt", 0, TAKES_STRING, "DIR", FIELD(batch.dump_smt), .purpose = "write each goal to DIR as SMT-LIB"},
    {0},
};

static const Option ASSUMING_OPTIONS[] = {
    {"assume", 0, TAKES_STRINGS, "NAME", FIELD(assumptions),
     .purpose = "accept a way in which LLVM knowingly falls short, such as flush-denormals"},
    {0},
};

static const Option SINCE_OPTIONS[] = {
    {"since", 0, TAKES_STRING, "REV", FIELD(report.since),
     .purpose = "check only the claims that differ from this git revision"},
    {0},
};

static const Option TARGET_OPTIONS[] = {
    {"triple", 0, TAKES_STRING, "TRIPLE", FIELD(overrides.triple), .purpose = "use this target, and not the module's"},
    {"cpu", 0, TAKES_STRING, "NAME", FIELD(overrides.cpu), .purpose = "use this processor, and not each function's"},
    {"features", 0, TAKES_STRING, "LIST", FIELD(overrides.features),
     .purpose = "add or remove features, as in +avx2,-bmi"},
    {0},
};

typedef struct {
    const char *name;
    const char *value;
} Given;

static const Available *find_named(const AvailableList *list, const char *name) {
    VECTOR_EACH (available, list)
        if (text_equal(available->option->name, name))
            return available;
    return NULL;
}

static void add_options(Arena *arena, AvailableList *list, const Option *options, bool is_own) {
    for (const Option *option = options; option && option->name; option++)
        if (!find_named(list, option->name))
            VECTOR_PUSH(arena, list, (Available){option, is_own});
}

AvailableList options_of(Arena *arena, const Subcommand *only) {
    AvailableList list = {0};
    unsigned shares = 0;
    bool gives_verdicts = false;
    for (const Subcommand *const *command = COMMANDS; *command; command++) {
        if (only && *command != only)
            continue;
        add_options(arena, &list, (*command)->options, true);
        shares |= (*command)->shares;
        gives_verdicts |= !(*command)->only_prints;
    }
    add_options(arena, &list, shares & SHARES_SINCE ? SINCE_OPTIONS : NULL, false);
    add_options(arena, &list, shares & SHARES_ASSUMING ? ASSUMING_OPTIONS : NULL, false);
    add_options(arena, &list, shares & SHARES_TARGET ? TARGET_OPTIONS : NULL, false);
    add_options(arena, &list, shares & SHARES_PROVING ? PROVING_OPTIONS : NULL, false);
    add_options(arena, &list, gives_verdicts ? VERDICT_OPTIONS : NULL, false);
    add_options(arena, &list, COMMON_OPTIONS, false);
    return list;
}

static unsigned available_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

// Finds the option that the argument starts with, and the value that is joined to it.
static const Option *find_option(const AvailableList *list, const char *argument, const char **value) {
    VECTOR_EACH (available, list) {
        const Option *option = available->option;
        size_t length = strlen(option->name);
        if (argument[1] == option->letter) {
            *value = argument[2] ? argument + 2 : NULL;
            return option;
        }
        if (argument[1] == '-' && text_starts_with(argument + 2, option->name) && strchr("=", argument[2 + length])) {
            *value = argument[2 + length] ? argument + 3 + length : NULL;
            return option;
        }
    }
    return NULL;
}

static const char *unknown_option(Arena *arena, const AvailableList *list, const char *argument) {
    Suggestion suggestion = {.word = arena_string(arena, argument, strcspn(argument, "="))};
    VECTOR_EACH (available, list)
        suggestion_consider(&suggestion, arena_format(arena, "--%s", available->option->name));
    return arena_format(arena, "unknown option '%s'%s", argument, suggestion_text(arena, &suggestion));
}

static const char *set_option(Arena *arena, void *fields, const Option *option, const char *value) {
    void *field = (char *)fields + option->field;
    if ((option->takes == TAKES_NOTHING) != !value)
        return arena_format(arena, "--%s %s value", option->name, value ? "takes no" : "needs a");
    if (option->takes == TAKES_NOTHING) {
        *(bool *)field = true;
        return NULL;
    }
    if (!*value && (text_equal(option->placeholder, "FILE") || text_equal(option->placeholder, "DIR")))
        return arena_format(arena, "--%s needs a path, and this one is empty", option->name);
    if (option->takes == TAKES_STRING) {
        *(const char **)field = value;
        return NULL;
    }
    if (option->takes == TAKES_STRINGS) {
        if (!text_equal(option->placeholder, "FILE") || !text_list_contains(field, value))
            VECTOR_PUSH(arena, (StringList *)field, value);
        return NULL;
    }
    char *rest = NULL;
    double number = strtod(value, &rest);
    bool is_whole = option->takes != TAKES_SECONDS;
    bool may_be_zero = option->takes == TAKES_NUMBER;
    if (*rest || rest == value || !(number > 0 || (number == 0 && may_be_zero)) ||
        (is_whole && number <= UINT_MAX && number != (unsigned)number))
        return arena_format(arena, "--%s needs a %snumber%s, not '%s'", option->name, is_whole ? "whole " : "",
                            may_be_zero ? "" : " above 0", value);
    unsigned largest = option->largest ? option->largest : LARGEST_COUNT;
    if (number > largest)
        return arena_format(arena, "--%s can be at most %u, not '%s'", option->name, largest, value);
    if (is_whole)
        *(unsigned *)field = (unsigned)number;
    else
        *(double *)field = number;
    return NULL;
}

static void add_argument(Arena *arena, Options *options, const char *argument) {
    for (const Subcommand *const *command = COMMANDS; *command; command++) {
        if (!options->is_command_named && !options->arguments.count && text_equal(argument, (*command)->name)) {
            options->command = *command;
            options->is_command_named = true;
            return;
        }
    }
    VECTOR_PUSH(arena, &options->arguments, argument);
}

// Works out what follows from the options that were given.
static const char *conclude(Arena *arena, Options *options) {
    static const char *const COLOURS[] = {
        [COLOUR_AUTOMATIC] = "auto", [COLOUR_ALWAYS] = "always", [COLOUR_NEVER] = "never"};
    ReportOptions *report = &options->report;
    report->command = options->command->name;
    report->only_prints = options->command->only_prints;
    report->is_filtered = options->batch.filters.count > 0;
    VECTOR_EACH (argument, &options->arguments)
        VECTOR_PUSH(arena, &report->inputs, *argument);
    if (report->failures && !text_ends_with(report->failures, ".json"))
        return arena_format(arena, "--write-baseline needs a name that ends in .json, not '%s'", report->failures);
    if (report->failures)
        VECTOR_PUSH(arena, &report->paths, report->failures);
    report->is_verbose = options->verbose;
    options->batch.wants_reproducers = report->reproducers != NULL;
    if (options->batch.timeout == 0)
        options->batch.timeout = options->batch.steps ? TIMEOUT_WITH_STEPS : DEFAULT_TIMEOUT;
    VECTOR_EACH (name, &options->assumptions) {
        const char *problem = assumptions_add(arena, &options->batch.assumptions, *name);
        if (problem)
            return problem;
    }
    if (options->shard && !shard_parse(options->shard, &report->shard))
        return arena_format(arena, "--shard needs K/N, as in 2/4, with K from 1 to N and N at most %d, not '%s'",
                            MOST_SHARDS, options->shard);
    while (options->colour && !text_equal(options->colour, COLOURS[report->colour]))
        if (++report->colour == COUNT_OF(COLOURS))
            return arena_format(arena, "--color needs auto, always or never, not '%s'", options->colour);
    if (options->generate && !text_equal(options->generate, "man") && !text_equal(options->generate, "bash"))
        return arena_format(arena, "--generate needs man or bash, not '%s'", options->generate);
    return NULL;
}

// The program is an input, and so is a script that it is given, as in `sh wrapper.sh -O2`.
static void note_command(Arena *arena, Options *options, const char *command) {
    StringList words = {0};
    if (access(command, F_OK) == 0 || !clang_split_command(arena, command, &words))
        words = text_split(arena, command, "");
    for (size_t i = 0; i < words.count && *words.items[i] != '-'; i++) {
        const char *program = child_find_program(arena, words.items[i]);
        VECTOR_PUSH(arena, &options->report.inputs, program ? program : words.items[i]);
    }
}

// Any option of a command's own bears on its results, so that none can be forgotten. But a file counts by its contents
// and a program by its output, and a proof stands however long it took.
static void note_own_option(Arena *arena, Options *options, const Option *option) {
    const void *field = (char *)options->own + option->field;
    const char *string = option->takes == TAKES_STRING ? *(const char *const *)field : NULL;
    const char *kind = option->placeholder;
    StringList values = option->takes == TAKES_STRINGS ? *(const StringList *)field : (StringList){0};
    if (string)
        VECTOR_PUSH(arena, &values, string);
    VECTOR_EACH (value, &values) {
        if (text_equal(kind, "FILE") && !text_equal(*value, "-"))
            VECTOR_PUSH(arena, &options->report.outputs, *value);
        if (text_equal(kind, "PROGRAM") || text_equal(kind, "COMMAND"))
            note_command(arena, options, *value);
    }
    if (strstr(" FILE DIR PATH PROGRAM SECONDS ", arena_format(arena, " %s ", kind)))
        return;
    text_format(&options->settings, "\n%s %s", option->name, string ? string : "");
    if (option->takes == TAKES_STRINGS)
        VECTOR_EACH (item, (const StringList *)field)
            text_format(&options->settings, "%s ", *item);
    else if (option->takes != TAKES_STRING)
        text_format(&options->settings, "%u",
                    option->takes == TAKES_NOTHING ? *(const bool *)field : *(const unsigned *)field);
}

static const char *apply(Arena *arena, Options *options, const Given *given, size_t count) {
    const Subcommand *command = options->command;
    AvailableList list = options_of(arena, command);
    options->own = command->size ? arena_copy(arena, command->defaults, command->size) : NULL;
    for (size_t i = 0; i < count; i++) {
        const Available *available = find_named(&list, given[i].name);
        if (!available)
            return arena_format(arena, "--%s does not apply to %s", given[i].name, command->name);
        const char *problem =
            set_option(arena, available->is_own ? options->own : options, available->option, given[i].value);
        if (problem)
            return problem;
    }
    const char *problem = conclude(arena, options);
    const BatchOptions *batch = &options->batch;
    options->settings.arena = arena;
    text_format(&options->settings, "%s %u %u %d", command->name, batch->assumptions, batch->steps, batch->plain);
    for (const Option *option = command->options; option && option->name; option++)
        note_own_option(arena, options, option);
    bool runs = !problem && !options->help && !options->version && !options->generate;
    return runs && command->check ? command->check(arena, options) : problem;
}

const char *options_parse(Arena *arena, int argc, char **argv, Options *options) {
    *options = (Options){.command = COMMANDS[0], .batch = {.workers = available_cores()}};
    AvailableList all = options_of(arena, NULL);
    VECTOR(Given) given = {0};
    bool only_arguments = false;
    for (int i = 1; i < argc; i++) {
        const char *value = NULL;
        if (only_arguments) {
            VECTOR_PUSH(arena, &options->arguments, argv[i]);
        } else if (text_equal(argv[i], "--")) {
            only_arguments = true;
        } else if (argv[i][0] != '-' || !argv[i][1]) {
            add_argument(arena, options, argv[i]);
        } else {
            const Option *option = find_option(&all, argv[i], &value);
            if (!option)
                return unknown_option(arena, &all, argv[i]);
            if (!value && option->takes != TAKES_NOTHING && i + 1 < argc)
                value = argv[++i];
            VECTOR_PUSH(arena, &given, (Given){option->name, value});
        }
    }
    return apply(arena, options, given.items, given.count);
}
