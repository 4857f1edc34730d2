#include "tablegen/tablegen.h"
#include "base/child.h"
#include "cli/command.h"
#include "function/llc.h"
#include "targets/port.h"

static const Option OPTIONS[] = {
    {"llvm-src", 0, TAKES_STRING, "DIR", offsetof(TablegenOptions, outputs.llvm_source),
     .purpose = "LLVM's sources: the folder that holds include/ and lib/"},
    {"target", 0, TAKES_STRING, "TARGET", offsetof(TablegenOptions, target), .describe = port_names},
    {"tblgen", 0, TAKES_STRING, "PROGRAM", offsetof(TablegenOptions, outputs.tblgen),
     .purpose = "the llvm-tblgen to run (default: the first in PATH that accepts the sources)"},
    {"llc", 0, TAKES_STRING, "PROGRAM", offsetof(TablegenOptions, llc),
     .purpose = "ask this llc whether it selects each wrong pattern"},
    {"include", 'I', TAKES_STRINGS, "DIR", offsetof(TablegenOptions, outputs.includes),
     .purpose = "look for included .td files here too"},
    {"save", 0, TAKES_STRING, "DIR", offsetof(TablegenOptions, outputs.save),
     .purpose = "keep what llvm-tblgen wrote in this folder"},
    {"saved", 0, TAKES_STRING, "DIR", offsetof(TablegenOptions, outputs.saved),
     .purpose = "read such a folder, in place of --llvm-src"},
    {"write-rules", 0, TAKES_STRING, "FILE", offsetof(TablegenOptions, rules),
     .purpose = "write the patterns as .isel rules"},
    {0},
};

static const TablegenOptions DEFAULTS = {0};

static const char *check(Arena *arena, const Options *options) {
    const TablegenOptions *own = options->own;
    StringList targets = target_names(arena);
    if (options->arguments.count)
        return arena_format(arena, "unexpected argument '%s'; name the sources with --llvm-src",
                            options->arguments.items[0]);
    if (!own->outputs.llvm_source == !own->outputs.saved)
        return "give either --llvm-src or --saved";
    if (options->report.since && (own->outputs.saved || own->rules))
        return own->rules ? "--write-rules needs all the patterns, and so cannot go with --since"
                          : "--since needs --llvm-src";
    if (own->llc && !llc_exists(arena, &(Llc){.command = llc_command(arena, own->llc, &(StringList){0})}))
        return arena_format(arena, "there is no program '%s' to run as llc", own->llc);
    if (!own->target || !text_list_contains(&targets, own->target))
        return arena_format(arena, "--target must be %s", port_names(arena));
    return NULL;
}

// The one that is named like the llvm-tblgen and lies beside it, or NULL.
static const char *companion_llc(Arena *arena, const char *tblgen) {
    static const char NAME[] = "llvm-tblgen";
    const char *name = tblgen ? basename(tblgen) : "";
    if (!text_starts_with(name, NAME))
        return NULL;
    const char *llc = arena_format(arena, "%.*sllc%s", (int)(name - tblgen), tblgen, name + strlen(NAME));
    return child_find_program(arena, llc) ? llc : NULL;
}

static void run(Arena *arena, const Options *options, Platforms *platforms, Report *report) {
    TablegenOptions *own = options->own;
    own->batch = &options->batch;
    own->outputs.workers = options->batch.workers;
    if (!own->llc && options->batch.wants_reproducers)
        own->llc = companion_llc(arena, own->outputs.tblgen);
    tablegen_prove(arena, own, platforms, report);
}

const Subcommand TABLEGEN_COMMAND = {
    .name = "tablegen",
    .arguments = "--llvm-src DIR --target TARGET",
    .purpose = "prove the selection patterns in LLVM's .td files",
    .example = "isel-verify tablegen --llvm-src llvm-project/llvm --target x86 --filter 'VPTERNLOG*'",
    .shares = SHARES_PROVING | SHARES_ASSUMING | SHARES_SINCE,
    .options = OPTIONS,
    .defaults = &DEFAULTS,
    .size = sizeof DEFAULTS,
    .check = check,
    .run = run,
};
