#include "lit/lit.h"

#include "jobs/since.h"
#include "lit/expected.h"
#include "llvm/reader.h"

enum {
    LARGEST_TEST_MIB = 256,
};

typedef struct {
    const Source *test;
    const RunLine *run;
} TestRunLine;

typedef struct {
    Modules *modules; // First, for modules_describe.
    Arena *arena;
    const ModulesOptions *options;
    const ProofOptions *proof;
    Report *report; // NULL for the tests of an earlier revision.
    VECTOR(ModuleVariant) variants;
    VECTOR(TestRunLine) lines; // One for each variant.

    // The CHECK lines of the RUN line that this process last looked at.
    const TestRunLine *indexed;
    Arena *index_arena;
    Map blocks;
} Suite;

static void add_test(Suite *suite, const Source *test, Text bytes, size_t position) {
    Arena *arena = suite->arena;
    RunLineList runs = runs_read(arena, test);
    if (!runs.count && suite->report)
        report_skip(suite->report, test->path, 0, "the file has no RUN line");
    VECTOR_EACH (run, &runs) {
        if (run->skipped && suite->report)
            report_skip(suite->report, test->path, run->line, run->skipped);
        if (run->skipped)
            continue;
        VECTOR_PUSH(arena, &suite->lines, (TestRunLine){test, run});
        VECTOR_PUSH(arena, &suite->variants,
                    (ModuleVariant){test->path, bytes, run->flags, arena_format(arena, "[RUN %u]", run->number),
                                    run->line, position});
    }
}

static void read_test(Suite *suite, const char *path, size_t position) {
    Diagnostics *diagnostics = suite->report->diagnostics;
    Text bytes = {.arena = suite->arena};
    if (!files_read_bytes(path, LARGEST_TEST_MIB, &bytes, diagnostics))
        return;
    if (source_is_wide(text_string(&bytes), bytes.length))
        diagnostics_file_error(diagnostics, path, SOURCE_WIDE_MESSAGE);
    else
        add_test(suite, source_create(suite->arena, path, text_string(&bytes), bytes.length), bytes, position);
}

static const TestRunLine *line_of(const Suite *suite, size_t index) {
    return &suite->lines.items[modules_variant(suite->modules, index)];
}

static const CheckBlock *block_of(Suite *suite, size_t index) {
    const TestRunLine *line = line_of(suite, index);
    if (suite->indexed != line) {
        suite->blocks = checks_index(arena_scratch(suite->index_arena), line->test, &line->run->prefixes);
        suite->indexed = line;
    }
    const char *name = modules_subjects(suite->modules, &(size_t){0})[index].name;
    return map_get_span(&suite->blocks, name, (size_t)(strrchr(name, '[') - name));
}

// In a test, the target is named by its triple.
static const char *in_terms_of_triple(Arena *arena, const char *refusal) {
    static const char TARGET[] = "the target ";
    return text_starts_with(refusal, TARGET) ? arena_format(arena, "the triple %s", refusal + strlen(TARGET)) : refusal;
}

static bool decide(void *context, Job *job) {
    Suite *suite = context;
    Function function = modules_compiled_function(suite->modules, job->index, job->arena, job->diagnostics);
    if (!function.platform)
        function.unsupported = in_terms_of_triple(job->arena, function.unsupported);
    if (suite->options->llc || function.unsupported)
        return function_prove(&function, modules_object(suite->modules, job->index), suite->proof, job);
    const TestRunLine *line = line_of(suite, job->index);
    ExpectedCode code = {line->test, line->run, block_of(suite, job->index),
                         modules_target(suite->modules, job->index)};
    return expected_prove(&function, &code, suite->proof, job);
}

static void add_words(Text *text, const StringList *words) {
    VECTOR_EACH (word, words)
        text_format(text, "%s ", *word);
    text_append(text, "\n");
}

static void describe(void *context, size_t index, Text *input) {
    const Suite *suite = context;
    modules_describe(context, index, input);
    text_format(input, "llc %d\n", suite->options->llc != NULL);
    add_words(input, &line_of(suite, index)->run->flags);
    add_words(input, &line_of(suite, index)->run->prefixes);
}

static void add_claim(Suite *suite, size_t index, bool is_listed, Text *claim) {
    const CheckBlock *block = block_of(suite, index);
    Text assembly = {.arena = claim->arena};
    for (size_t i = 0; block && i < block->checks.count; i++)
        text_format(&assembly, "%s\n", block->checks.items[i].pattern);
    modules_add_claim(suite->modules, index, is_listed, text_string(&assembly), claim);
    add_words(claim, &line_of(suite, index)->run->flags);
    if (!block)
        return;
    text_format(claim, "%d %d\n", checks_are_generated(line_of(suite, index)->test) && !block->is_handwritten,
                block->is_repeated);
    VECTOR_EACH (check, &block->checks) {
        StringList words = text_split(claim->arena, check->pattern, " \t");
        text_format(claim, "%d ", check->kind);
        add_words(claim, &words);
    }
}

static void identify(void *context, size_t index, Text *claim) {
    add_claim(context, index, false, claim);
}

static void compare(void *context, size_t index, Text *claim) {
    add_claim(context, index, true, claim);
}

static void name_variant(void *context, size_t index, Text *variant) {
    const TestRunLine *line = line_of(context, index);
    text_format(variant, "%s\n", line->test->path);
    add_words(variant, &line->run->flags);
    add_words(variant, &line->run->prefixes);
}

static Batch load(Suite *suite, Platforms *platforms) {
    suite->index_arena = arena_create();
    suite->modules =
        modules_load_variants(suite->arena, suite->options, suite->variants.items, suite->variants.count, platforms);
    Batch batch = {.options = suite->options->batch,
                   .decide = decide,
                   .context = suite,
                   .describe = describe,
                   .identify = identify,
                   .compare = compare,
                   .name_variant = name_variant,
                   .numbers_namesakes = true,
                   .positions = modules_positions(suite->modules)};
    batch.subjects = modules_subjects(suite->modules, &batch.count);
    return batch;
}

static void unload(Suite *suite) {
    modules_close(suite->modules);
    arena_destroy(suite->index_arena);
}

// A shard takes the earlier texts of its own files and of the deleted ones. Their errors are no longer of interest.
static Batch load_earlier(Suite *suite, const SourceList *tests, const Map *others, const Platforms *platforms) {
    Arena *arena = suite->arena;
    Platforms *quiet = arena_copy(arena, platforms, sizeof *platforms);
    quiet->diagnostics = arena_copy(arena, &(Diagnostics){.arena = arena}, sizeof(Diagnostics));
    quiet->loaded = (Map){0};
    VECTOR_EACH (test, tests) {
        Text bytes = {.arena = arena};
        text_append_span(&bytes, (*test)->text, (*test)->length);
        if (!map_get_string(others, (*test)->path))
            add_test(suite, *test, bytes, 0);
    }
    return load(suite, quiet);
}

void lit_check(Arena *arena, const ModulesOptions *modules, const ProofOptions *options, Platforms *platforms,
               Report *report) {
    Suite suite = {.arena = arena, .options = modules, .proof = options, .report = report};
    Suite earlier = {.arena = arena, .options = modules, .proof = options};
    StringList paths = files_find(arena, &modules->paths, ".ll", report->diagnostics);
    Since *since = report->options.since ? since_begin(arena, modules->paths.items[0], platforms, report) : NULL;
    if (report->options.since && !since)
        return;
    SourceList earlier_tests = since ? since_narrow(since, &modules->paths, ".ll", &paths) : (SourceList){0};
    report_depend_on(report, modules->llc ? "llc" : "CHECK lines");
    const bool *is_ours = report_share_files(report, &paths);
    Map others = {0};
    for (size_t i = 0; i < paths.count; i++) {
        if (is_ours[i])
            read_test(&suite, paths.items[i], i);
        else
            map_put_string(arena, &others, paths.items[i], &others);
    }
    Batch batch = load(&suite, platforms);
    if (!batch.count && modules->batch->filters.count && !since && !report->is_share &&
        !report->diagnostics->errors.count)
        diagnostics_file_error(report->diagnostics, modules->paths.items[0],
                               "nothing to check: no function matches the filter");
    Batch earlier_batch = load_earlier(&earlier, &earlier_tests, &others, platforms);
    if (since)
        since_set_earlier(since, &earlier_batch);
    batch.since = since;
    batch_run(&batch, report);
    unload(&earlier);
    unload(&suite);
}
