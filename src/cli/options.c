#include "cli/options.h"

#include "base/text.h"

#include <sched.h>
#include <stddef.h>
#include <stdlib.h>

enum {
    DEFAULT_TIMEOUT = 10,
    DEFAULT_INPUTS = 1000,
    MOST_INPUTS = 100000, // All trials of a definition are in memory at once. Other seeds give more.
    LARGEST_COUNT = 1000000000,
    EVERY_COMMAND = (1 << COMMAND_COUNT) - 1,
    VERIFY = 1 << COMMAND_VERIFY,
    CONFORM = 1 << COMMAND_CONFORM,
};

static const struct {
    const char *name;
    const char *arguments;
    const char *purpose;
    const char *example;
} COMMANDS[COMMAND_COUNT] = {
    [COMMAND_VERIFY] = {"verify", "PATH...", "prove the rules in .isel files and folders (the default command)",
                        "isel-verify patterns/x86 --filter 'bextr*' --report out.json"},
    [COMMAND_CONFORM] = {"conform", "[TARGET...]", "test the semantics against processors and emulators",
                         "isel-verify conform x86 --filter 'vpadd*' --inputs 100"},
};

typedef enum {
    TAKES_NOTHING, // Sets a bool.
    TAKES_COUNT,   // An unsigned above zero.
    TAKES_NUMBER,  // An unsigned.
    TAKES_SECONDS, // A double above zero.
    TAKES_STRINGS, // May be repeated.
} Takes;

typedef struct {
    const char *name;
    char letter;
    Takes takes;
    const char *placeholder;
    size_t field;
    unsigned commands;
    const char *purpose;
} Option;

#define FIELD(name) offsetof(Options, name)

static const Option OPTIONS[] = {
    {"jobs", 'j', TAKES_COUNT, "N", FIELD(workers), EVERY_COMMAND, "use N workers (default: all cores)"},
    {"timeout", 0, TAKES_SECONDS, "SECONDS", FIELD(timeout), VERIFY, "limit each claim (default: 10)"},
    {"filter", 0, TAKES_STRINGS, "PATTERN", FIELD(filters), EVERY_COMMAND,
     "check only the names that match; * and ? are wild"},
    {"report", 0, TAKES_STRINGS, "FILE", FIELD(reports), EVERY_COMMAND, "also write the results to FILE (.json)"},
    {"semantics", 0, TAKES_STRINGS, "DIR", FIELD(semantics), EVERY_COMMAND, "add the .sem files in DIR"},
    {"plain", 0, TAKES_NOTHING, "", FIELD(plain), VERIFY,
     "give Z3 each claim as it is, with no help from our own stages"},
    {"constraints", 0, TAKES_NOTHING, "", FIELD(constraints), VERIFY,
     "print what a register allocator must respect in each proved rule"},
    {"inputs", 0, TAKES_COUNT, "N", FIELD(inputs), CONFORM, "test each definition on N inputs (default: 1000)"},
    {"seed", 0, TAKES_NUMBER, "N", FIELD(seed), CONFORM, "draw other instances and inputs (default: 0)"},
    {"verbose", 'v', TAKES_NOTHING, "", FIELD(verbose), EVERY_COMMAND, "print the good and the untested results too"},
    {"help", 'h', TAKES_NOTHING, "", FIELD(help), EVERY_COMMAND, "print this help"},
    {"version", 0, TAKES_NOTHING, "", FIELD(version), EVERY_COMMAND, "print the version"},
};

static unsigned available_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

// Finds the option that the argument starts with, and the value that is joined to it.
static const Option *find_option(const char *argument, const char **value) {
    for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++) {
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

static const char *unknown_option(Arena *arena, const char *argument) {
    Suggestion suggestion = {.word = arena_string(arena, argument, strcspn(argument, "="))};
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        suggestion_consider(&suggestion, arena_format(arena, "--%s", OPTIONS[i].name));
    return arena_format(arena, "unknown option '%s'%s", argument, suggestion_text(arena, &suggestion));
}

static const char *set_option(Arena *arena, Options *options, const Option *option, const char *value) {
    void *field = (char *)options + option->field;
    if ((option->takes == TAKES_NOTHING) != !value)
        return arena_format(arena, "--%s %s value", option->name, value ? "takes no" : "needs a");
    if (option->takes == TAKES_NOTHING) {
        *(bool *)field = true;
        return NULL;
    }
    if (option->takes == TAKES_STRINGS) {
        VECTOR_PUSH(arena, (StringList *)field, value);
        return NULL;
    }
    char *rest = NULL;
    double number = strtod(value, &rest);
    bool is_whole = option->takes != TAKES_SECONDS;
    bool may_be_zero = option->takes == TAKES_NUMBER;
    if (*rest || rest == value || !(number > 0 || (number == 0 && may_be_zero)) ||
        (is_whole && number <= LARGEST_COUNT && number != (unsigned)number))
        return arena_format(arena, "--%s needs a %snumber%s, not '%s'", option->name, is_whole ? "whole " : "",
                            may_be_zero ? "" : " above 0", value);
    int largest = field == &options->inputs ? MOST_INPUTS : LARGEST_COUNT;
    if (number > largest)
        return arena_format(arena, "--%s can be at most %d, not '%s'", option->name, largest, value);
    if (is_whole)
        *(unsigned *)field = (unsigned)number;
    else
        *(double *)field = number;
    return NULL;
}

static void add_argument(Arena *arena, Options *options, const char *argument) {
    for (Command command = 0; command < COMMAND_COUNT; command++) {
        if (!options->is_command_named && !options->arguments.count && text_equal(argument, COMMANDS[command].name)) {
            options->command = command;
            options->is_command_named = true;
            return;
        }
    }
    VECTOR_PUSH(arena, &options->arguments, argument);
}

const char *options_parse(Arena *arena, int argc, char **argv, Options *options) {
    *options = (Options){.workers = available_cores(), .timeout = DEFAULT_TIMEOUT, .inputs = DEFAULT_INPUTS};
    VECTOR(const Option *) given = {0};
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
            const Option *option = find_option(argv[i], &value);
            if (option && !value && option->takes != TAKES_NOTHING && i + 1 < argc)
                value = argv[++i];
            const char *problem = option ? set_option(arena, options, option, value) : unknown_option(arena, argv[i]);
            if (problem)
                return problem;
            VECTOR_PUSH(arena, &given, option);
        }
    }
    VECTOR_EACH (option, &given)
        if (!((*option)->commands >> options->command & 1))
            return arena_format(arena, "--%s does not apply to %s", (*option)->name, COMMANDS[options->command].name);
    return NULL;
}

void options_print_help(FILE *stream, const Options *options) {
    unsigned shown = options->is_command_named ? 1U << options->command : EVERY_COMMAND;
    fputs("isel-verify proves instruction selection right, or shows a counterexample.\n", stream);
    for (Command command = 0; command < COMMAND_COUNT; command++)
        if (shown >> command & 1)
            fprintf(stream, "\nisel-verify %s %s\n    %s\n    example: %s\n", COMMANDS[command].name,
                    COMMANDS[command].arguments, COMMANDS[command].purpose, COMMANDS[command].example);
    fputs("\nOptions:\n", stream);
    for (const Option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++) {
        if (!(option->commands & shown))
            continue;
        int width = option->letter ? fprintf(stream, "  -%c, ", option->letter) : fprintf(stream, "      ");
        width += fprintf(stream, "--%s %s", option->name, option->placeholder);
        fprintf(stream, "%*s%s\n", MAX(28 - width, 1), "", option->purpose);
    }
    fputs("\nExit status:\n"
          "  0  everything was proved, or all that could be tested agrees\n"
          "  1  something is wrong or vacuous\n"
          "  2  bad usage or bad input, or nothing to check\n"
          "  3  nothing is wrong, but something is unknown or unsupported, or nothing could be tested\n",
          stream);
}
