// From the command line to a command, and from its report to the exit status.
#include "base/text.h"
#include "cli/options.h"
#include "conform/conform.h"
#include "verify/verify.h"

static ExitStatus usage_error(const char *problem) {
    fprintf(stderr, "isel-verify: error: %s\nSee 'isel-verify --help'.\n", problem);
    return EXIT_BAD_INPUT;
}

static void run_verify(Arena *arena, const Options *options, Platforms *platforms, Report *report) {
    VerifyOptions verify = {options->arguments, options->filters, options->workers,
                            options->timeout,   options->plain,   options->constraints};
    verify_rules(arena, &verify, platforms, report);
}

static void run_conform(Arena *arena, const Options *options, Platforms *platforms, Report *report) {
    Text repeat = {.arena = arena};
    text_format(&repeat, "isel-verify conform --inputs %u --seed %u", options->inputs, options->seed);
    VECTOR_EACH (path, &options->semantics)
        text_format(&repeat, " --semantics %s", conform_quote(arena, *path));
    ConformOptions conform = {options->arguments, options->filters, options->workers,
                              options->inputs,    options->seed,    text_string(&repeat)};
    conform_targets(arena, &conform, platforms, report);
}

static ExitStatus run(Arena *arena, int argc, char **argv) {
    Options options;
    const char *problem = options_parse(arena, argc, argv, &options);
    if (problem)
        return usage_error(problem);
    if (options.help || options.version) {
        if (options.help)
            options_print_help(stdout, &options);
        else
            puts("isel-verify " ISEL_VERIFY_VERSION);
        return EXIT_ALL_GOOD;
    }
    if (options.command == COMMAND_VERIFY && !options.arguments.count)
        return usage_error("name a rule file or a folder");

    Diagnostics diagnostics = {.arena = arena};
    Report report;
    if (!report_begin(&report, &diagnostics, options.reports, options.verbose))
        return EXIT_BAD_INPUT;
    Platforms *platforms = platforms_create(arena, &options.semantics, &diagnostics);
    (options.command == COMMAND_CONFORM ? run_conform : run_verify)(arena, &options, platforms, &report);
    return report_finish(&report);
}

int main(int argc, char **argv) {
    Arena *arena = arena_create();
    ExitStatus status = run(arena, argc, argv);
    arena_destroy(arena);
    return (int)status;
}
