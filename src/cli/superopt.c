#include "superopt/superopt.h"
#include "cli/command.h"

enum {
    DEFAULT_MEGABYTES = 512,
    FEWEST_MEGABYTES = 16,
    MOST_MEGABYTES = 32768,
    MOST_EXPRESSIONS = 100000,
};

typedef struct {
    SuperoptOptions superopt;
    const char *cost;
    StringList outputs;
} Settings;

#define FIELD(name) offsetof(Settings, name)

static const Option OPTIONS[] = {
    {"output", 'o', TAKES_STRINGS, "FILE", FIELD(outputs),
     .purpose = "write the findings there: as .isel rules, .td patterns or a .ll test"},
    {"expressions", 0, TAKES_COUNT, "N", FIELD(superopt.expressions),
     .purpose = "search the N most frequent expressions inside the functions", .largest = MOST_EXPRESSIONS},
    {"cost", 0, TAKES_STRING, "MEASURE", FIELD(cost),
     .purpose = "instructions (the default), size, latency or throughput"},
    {"tune", 0, TAKES_STRING, "CPU", FIELD(superopt.tune),
     .purpose = "take latency and throughput from this processor's model"},
    {"mca", 0, TAKES_STRING, "PROGRAM", FIELD(superopt.mca), .purpose = "get those from this llvm-mca"},
    {"llc", 0, TAKES_STRING, "PROGRAM", FIELD(superopt.modules.llc), .purpose = "compare with this llc's code"},
    {"llc-flags", 0, TAKES_STRINGS, "FLAGS", FIELD(superopt.modules.llc_flags), .purpose = "give these to llc"},
    {"from-scratch", 0, TAKES_NOTHING, "", FIELD(superopt.is_from_scratch), .purpose = "use no rule of the library"},
    {"memory", 0, TAKES_COUNT, "MB", FIELD(superopt.megabytes),
     .purpose = "limit the values that a search keeps (default: 512)", .largest = MOST_MEGABYTES},
    {"llvm-src", 0, TAKES_STRING, "DIR", FIELD(superopt.backend.llvm_source),
     .purpose = "LLVM's sources, for the names in a .td file"},
    {"include", 'I', TAKES_STRINGS, "DIR", FIELD(superopt.backend.includes),
     .purpose = "look for included .td files here too"},
    {"tblgen", 0, TAKES_STRING, "PROGRAM", FIELD(superopt.backend.tblgen), .purpose = "the llvm-tblgen for those"},
    {"saved", 0, TAKES_STRING, "DIR", FIELD(superopt.backend.saved),
     .purpose = "what `tablegen --save` kept, in place of --llvm-src"},
    {0},
};

static const Settings DEFAULTS = {.superopt.megabytes = DEFAULT_MEGABYTES, .cost = "instructions"};

static const char *check_outputs(Arena *arena, Settings *settings) {
    static const char *const ENDINGS[OUTPUT_COUNT] = {
        [OUTPUT_RULES] = ".isel", [OUTPUT_PATTERNS] = ".td", [OUTPUT_TESTS] = ".ll"};
    SuperoptOptions *superopt = &settings->superopt;
    VECTOR_EACH (path, &settings->outputs) {
        size_t kind = 0;
        while (kind < OUTPUT_COUNT && !text_ends_with(*path, ENDINGS[kind]))
            kind++;
        if (kind == OUTPUT_COUNT)
            return "the name after -o must end in .isel, .td or .ll";
        if (superopt->outputs[kind])
            return arena_format(arena, "-o names two %s files", ENDINGS[kind]);
        superopt->outputs[kind] = *path;
    }
    if (superopt->outputs[OUTPUT_TESTS] && !superopt->modules.llc)
        return "-o FILE.ll needs --llc, since a test is of what llc misses";
    if (superopt->outputs[OUTPUT_PATTERNS] && !superopt->backend.llvm_source == !superopt->backend.saved)
        return "-o FILE.td needs either --llvm-src or --saved, for the names of the backend's instructions";
    if (!superopt->outputs[OUTPUT_PATTERNS] &&
        (superopt->backend.llvm_source || superopt->backend.saved || superopt->backend.tblgen))
        return "--llvm-src, --saved and --tblgen need -o FILE.td";
    return NULL;
}

static const char *check(Arena *arena, const Options *options) {
    Settings *settings = options->own;
    SuperoptOptions *superopt = &settings->superopt;
    while (superopt->measure < MEASURE_COUNT && !text_equal(MEASURE_NAMES[superopt->measure], settings->cost))
        superopt->measure++;
    if (superopt->measure == MEASURE_COUNT)
        return arena_format(arena, "unknown cost '%s'; the costs are instructions, size, latency and throughput",
                            settings->cost);
    if (superopt->measure < MEASURE_LATENCY && (superopt->tune || superopt->mca) && !superopt->modules.llc)
        return "--tune and --mca need --llc, --cost latency or --cost throughput";
    const char *named = superopt->mca;
    superopt->mca = measure_find_mca(arena, named);
    if (!superopt->mca && (named || superopt->measure >= MEASURE_LATENCY))
        return arena_format(arena, "there is no program '%s'; name llvm-mca with --mca", named ? named : "llvm-mca");
    if (superopt->expressions && !superopt->modules.llc)
        return "--expressions needs --llc, whose code is the one to beat";
    if (superopt->modules.llc_flags.count && !superopt->modules.llc)
        return "--llc-flags needs --llc";
    if (options->batch.steps)
        return "a search is limited by --timeout, which is in processor time, and not by --steps";
    if (superopt->megabytes < FEWEST_MEGABYTES)
        return arena_format(arena, "--memory must be at least %d", FEWEST_MEGABYTES);
    return options->arguments.count ? check_outputs(arena, settings) : "name an IR file or a folder";
}

static void run(Arena *arena, const Options *options, Platforms *platforms, Report *report) {
    SuperoptOptions *superopt = &((Settings *)options->own)->superopt;
    superopt->modules.paths = options->arguments;
    superopt->modules.overrides = options->overrides;
    superopt->modules.omits_frame_pointers = true; // As the found code does.
    superopt->modules.batch = &options->batch;
    superopt->backend.workers = options->batch.workers;
    superopt_functions(arena, superopt, platforms, report);
}

const Subcommand SUPEROPT_COMMAND = {
    .name = "superopt",
    .arguments = "PATH...",
    .purpose = "search for the cheapest code for each function, and write it as proved rules",
    .example = "isel-verify superopt kernel.ll --llc llc-22 -o found.isel\n"
               "isel-verify superopt programs/ --llc llc-22 --expressions 500 --timeout 0.2 -o missed.ll\n"
               "isel-verify superopt kernel.ll --cost latency --tune skylake --timeout 60",
    .shares = SHARES_PROVING | SHARES_TARGET,
    .options = OPTIONS,
    .defaults = &DEFAULTS,
    .size = sizeof DEFAULTS,
    .check = check,
    .run = run,
};
