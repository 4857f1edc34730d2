#include "validate/validate.h"
#include "cli/command.h"
#include "function/units.h"

#include <strings.h>

enum {
    MOST_INPUTS = 10000,
};

typedef struct {
    ModulesOptions modules;
    ProofOptions proof;
} Settings;

#define FIELD(name) offsetof(Settings, name)

static const Option OPTIONS[] = {
    {"llc", 0, TAKES_STRING, "PROGRAM", FIELD(modules.llc), .purpose = "get the machine code from this llc"},
    {"llc-flags", 0, TAKES_STRINGS, "FLAGS", FIELD(modules.llc_flags),
     .purpose = "give these to llc, as in '-O0 -global-isel'"},
    {"llc-timeout", 0, TAKES_SECONDS, "SECONDS", FIELD(modules.llc_timeout),
     .purpose = "limit llc on each file (default: 20, or that much a megabyte)"},
    {"cc", 0, TAKES_STRING, "COMMAND", FIELD(modules.cc), .purpose = "compile C files with this, as in 'clang-22 -O2'"},
    {"cc-timeout", 0, TAKES_SECONDS, "SECONDS", FIELD(modules.cc_timeout),
     .purpose = "limit each run of the C compiler (default: 120)"},
    {"confirm", 0, TAKES_NOTHING, "", FIELD(proof.confirms),
     .purpose = "run each counterexample on a processor or an emulator"},
    {"run", 0, TAKES_COUNT, "N", FIELD(proof.inputs),
     .purpose = "also run each function on a processor or an emulator, on N inputs", .largest = MOST_INPUTS},
    {0},
};

static const Settings DEFAULTS = {0};

static bool compiles_c(const Options *options) {
    const Settings *settings = options->own;
    return settings->modules.cc || (options->arguments.count && units_is_database(options->arguments.items[0]));
}

static const char *check_c(const Options *options) {
    const Settings *settings = options->own;
    if (settings->modules.llc || settings->modules.llc_flags.count)
        return "--llc is for IR files; the code of a C file comes from its compiler";
    if (options->overrides.triple || options->overrides.cpu || options->overrides.features)
        return "the target of a C file comes from its compiler: give --cc flags such as --target and -march";
    return options->arguments.count ? NULL : "name a C file, a folder or a compile_commands.json";
}

static const char *check(Arena *arena, const Options *options) {
    (void)arena;
    const Settings *settings = options->own;
    if (compiles_c(options))
        return check_c(options);
    if (settings->modules.llc)
        return options->arguments.count ? NULL : "name an IR file or a folder";
    if (settings->modules.llc_flags.count)
        return "--llc-flags needs --llc";
    const char *extension = options->arguments.count == 2 ? strrchr(options->arguments.items[1], '.') : NULL;
    if (options->arguments.count != 2 ||
        (extension && (strcasecmp(extension, ".ll") == 0 || strcasecmp(extension, ".bc") == 0)))
        return "name an IR file and then its assembly or object, or give --llc or --cc";
    return NULL;
}

static void run(Arena *arena, const Options *options, Platforms *platforms, Report *report) {
    Settings *settings = options->own;
    ModulesOptions *modules = &settings->modules;
    modules->paths = options->arguments;
    modules->overrides = options->overrides;
    modules->batch = &options->batch;
    modules->sharing = modules->llc ? report : NULL;
    modules->compiles_c = compiles_c(options);
    if (!modules->llc && !modules->compiles_c)
        modules->code_path = modules->paths.items[--modules->paths.count];
    settings->proof.assumptions = options->batch.assumptions;
    validate_modules(arena, modules, &settings->proof, platforms, report);
}

const Subcommand VALIDATE_COMMAND = {
    .name = "validate",
    .arguments = "FILE.ll FILE.s|FILE.o, or --llc|--cc PROGRAM PATH..., or DATABASE.json",
    .purpose = "prove each function's machine code against its IR",
    .example = "isel-verify validate kernel.ll kernel.s --confirm\nisel-verify validate --llc llc-22 --llc-flags=-O0 "
               "corpus/functions\nisel-verify validate --cc 'clang-22 -O2' kernel.c",
    .shares = SHARES_PROVING | SHARES_ASSUMING | SHARES_TARGET,
    .options = OPTIONS,
    .defaults = &DEFAULTS,
    .size = sizeof DEFAULTS,
    .check = check,
    .run = run,
};
