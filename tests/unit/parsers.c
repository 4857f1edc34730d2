#include "parsers.h"

#include "cli/options.h"
#include "ir/run.h"
#include "report/console.h"
#include "report/document.h"
#include "report/fields.h"
#include "report/formats.h"
#include "rules/encode.h"
#include "rules/file.h"
#include "spec/syntax.h"

enum {
    INSTANCES_TRIED = 3, // Of each file.
};

// These last as long as the process, as they do in a run.
static const Platform *platform_named(const char *target) {
    static Diagnostics diagnostics;
    static Platforms *platforms;
    if (!platforms) {
        diagnostics.arena = arena_create();
        platforms = platforms_create(diagnostics.arena, &(StringList){0}, &diagnostics);
    }
    return platforms_get(platforms, target);
}

// With the platform that the file names, unless one is given.
static void encode_rules(const Source *source, const Platform *platform, Diagnostics *diagnostics) {
    Arena *arena = diagnostics->arena;
    RuleFile file = rule_file_split(arena, source, diagnostics);
    if (!platform && file.target)
        platform = platform_named(file.target);
    for (size_t i = 0; platform && i < file.families.count && i < INSTANCES_TRIED; i++) {
        const RuleFamily *family = &file.families.items[i];
        const Source *text = rule_instance_text(arena, family, family->rows.count - 1, diagnostics);
        if (text)
            rule_encode(rule_parse(arena, platform, text, family->position, diagnostics), terms_create(arena, false),
                        diagnostics);
    }
}

static void parse_rules(const Source *source, Diagnostics *diagnostics) {
    encode_rules(source, NULL, diagnostics);
}

// Definitions, and then from a line `target` on, rules that run them. They are all the semantics that there are.
static void parse_semantics(const Source *source, Diagnostics *diagnostics) {
    Arena *arena = diagnostics->arena;
    const char *rules = strstr(source->text, "\ntarget ");
    SourceList sources = {0};
    VECTOR_PUSH(
        arena, &sources,
        source_create(arena, source->path, source->text, rules ? (size_t)(rules - source->text) : source->length));
    const Target *target = platform_named("x86")->target;
    Library *library = library_create(arena);
    scope_define_builtins(arena, library->globals, IR_BUILTINS);
    instruction_set_prepare(library, target);
    library_load(library, &sources, diagnostics);
    Platform platform = {target, library, instruction_set_create(library, target),
                         ir_operations_create(library, target->layout)};
    if (rules)
        encode_rules(source_create(arena, "rules", rules, strlen(rules)), &platform, diagnostics);
}

// As `merge` and `--baseline` read it, and then in every format.
static void parse_report(const Source *source, Diagnostics *diagnostics) {
    static const char *const EXTENSIONS[] = {".json", ".xml", ".sarif", ".md", ".html"};
    json_t *document = document_parse(source->path, source->text, source->length, diagnostics);
    if (!document)
        return;
    const json_t *results = json_object_get(document, "results");
    Baseline *baseline = baseline_create(diagnostics->arena, results);
    JSON_EACH (result, results)
        console_details(diagnostics->arena, result, true);
    for (size_t i = 0; i < json_array_size(results); i += 2)
        baseline_judge(baseline, json_array_get(results, i));
    json_object_set_new(document, "baseline", baseline_summary(baseline, true));
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++)
        format_for(EXTENSIONS[i])->format(diagnostics->arena, document);
    json_decref(document);
}

// An argument on each line.
static void parse_options(const Source *source, Diagnostics *diagnostics) {
    StringList words =
        text_split(diagnostics->arena, arena_format(diagnostics->arena, "isel-verify\n%s", source->text), "\n");
    Options options;
    const char *problem = options_parse(diagnostics->arena, (int)words.count, (char **)words.items, &options);
    if (problem)
        diagnostics_file_error(diagnostics, source->path, "%s", problem);
}

static void report_problem(const Source *source, Parsed parsed, Diagnostics *diagnostics) {
    if (parsed.problem)
        diagnostics_file_error(diagnostics, source->path, "%s", parsed.problem);
}

static void parse_intel(const Source *source, Diagnostics *diagnostics) {
    report_problem(source, intel_parse(diagnostics->arena, source->text, &(Glossary){0}), diagnostics);
}

static void parse_asl(const Source *source, Diagnostics *diagnostics) {
    asl_parse_library(diagnostics->arena, source->text, &(Glossary){0});
    report_problem(source, asl_parse(diagnostics->arena, source->text, &(Glossary){0}), diagnostics);
}

const Parser PARSERS[] = {
    {"rules", parse_rules},
    {"semantics", parse_semantics},
    {"report", parse_report},
    {"options", parse_options},
    {"intel", parse_intel},
    {"asl", parse_asl},
    {0},
};

size_t parser_run(const Parser *parser, const char *bytes, size_t size) {
    Diagnostics diagnostics = {.arena = arena_create()};
    // No parser sees a NUL, since files_read refuses it.
    parser->parse(source_create(diagnostics.arena, "input", bytes, size ? strnlen(bytes, size) : 0), &diagnostics);
    size_t errors = diagnostics.errors.count;
    arena_destroy(diagnostics.arena);
    return errors;
}
