// From the command line to a command, and from its report to the exit status.
#include "cli/options.h"

static ExitStatus usage_error(const char *problem) {
    fprintf(stderr, "isel-verify: error: %s\nSee 'isel-verify --help'.\n", problem);
    return EXIT_BAD_INPUT;
}

static ExitStatus run(Arena *arena, int argc, char **argv) {
    Options options;
    const char *problem = options_parse(arena, argc, argv, &options);
    if (problem)
        return usage_error(problem);
    if (options.help || options.version) {
        if (options.help)
            options_print_help(arena, stdout, &options);
        else
            puts("isel-verify " ISEL_VERIFY_VERSION);
        return EXIT_ALL_GOOD;
    }

    Diagnostics diagnostics = {.arena = arena};
    Report report;
    if (!report_begin(&report, &diagnostics, options.reports, options.verbose))
        return EXIT_BAD_INPUT;
    Platforms *platforms = platforms_create(arena, &options.semantics, &diagnostics);
    options.command->run(arena, &options, platforms, &report);
    return report_finish(&report);
}

int main(int argc, char **argv) {
    Arena *arena = arena_create();
    ExitStatus status = run(arena, argc, argv);
    arena_destroy(arena);
    return (int)status;
}
