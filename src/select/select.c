#include "select/select.h"

#include "select/module.h"
#include "verify/verify.h"

#include <sys/resource.h>

typedef struct {
    Modules *modules;
    const SelectOptions *options;
    Arena *arena;
    Selector *selector;
    SourceList rules;
    ModuleFile *file; // With an output, or NULL.
} Selection;

static bool prove(const Selection *selection, const Compiled *compiled, const Function *function, Job *job) {
    if (!selection->file)
        return compiled_prove(compiled, function, job);
    return compiled_prove_in(module_object(selection->file), job->options->assumptions, function, job);
}

static bool decide(void *context, Job *job) {
    Selection *selection = context;
    Function function = modules_function(selection->modules, job->index, job->arena, job->diagnostics);
    if (job->diagnostics->errors.count)
        return false;
    Compiled compiled = selection->file ? module_function(selection->file, job->index)
                                        : selector_compile(selection->selector, job->arena, &function, NULL);
    if (compiled.problem) {
        job->result = (Result){VERDICT_UNSUPPORTED, compiled.problem, NULL};
        return true;
    }
    if (!prove(selection, &compiled, &function, job))
        return false;
    if (job->result.verdict != VERDICT_PROVED)
        return true;
    json_object_set_new(job->fields, "instructions", json_integer((json_int_t)compiled.instructions));
    json_object_set_new(job->fields, "spills", json_integer((json_int_t)compiled.spills));
    json_object_set_new(job->fields, "code", result_string(compiled.text));
    return true;
}

static void receive(void *context, size_t index, json_t *result) {
    const Selection *selection = context;
    if (selection->file && json_object_get(result, "code"))
        module_note_proved(selection->file, index);
}

// Returns whether every one of the user's rules is good.
static bool load_rules(Selection *selection, Platforms *platforms, Report *report) {
    const SelectOptions *options = selection->options;
    if (!options->patterns.count)
        return true;
    BatchOptions all = *options->modules.batch;
    all.filters = (StringList){0};
    verify_rules(selection->arena, &(VerifyOptions){.paths = options->patterns, .batch = &all}, platforms, report);
    size_t bad = report->standings[STANDING_FAILED] + report->standings[STANDING_UNDECIDED];
    if (bad || platforms->diagnostics->errors.count)
        return false;
    StringList paths = files_find(selection->arena, &options->patterns, ".isel", platforms->diagnostics);
    VECTOR_EACH (path, &paths) {
        const Source *source = files_read(selection->arena, *path, platforms->diagnostics);
        if (source)
            VECTOR_PUSH(selection->arena, &selection->rules, source);
    }
    return true;
}

// The emitter recurses along each chain of dependent instructions.
static void enlarge_stack(void) {
    const rlim_t wanted = 64 << 20;
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < wanted)
        setrlimit(RLIMIT_STACK, &(struct rlimit){MIN(wanted, limit.rlim_max), limit.rlim_max});
}

void select_functions(Arena *arena, const SelectOptions *options, Platforms *platforms, Report *report) {
    Selection selection = {.options = options, .arena = arena};
    bool prints = options->output && text_equal(options->output, "-");
    if (prints)
        report->stream = stderr;
    if (!load_rules(&selection, platforms, report))
        return;
    SelectorOptions selector = {selection.rules, options->modules.batch->assumptions, options->explains};
    selection.selector = selector_create(arena, &selector);
    selection.modules = modules_load(arena, &options->modules, platforms);
    Batch batch = {.options = options->modules.batch,
                   .decide = decide,
                   .context = &selection,
                   .describe = modules_describe,
                   .always_decides = true,
                   .identify = modules_identify,
                   .receive = receive};
    batch.subjects = modules_subjects(selection.modules, &batch.count);
    enlarge_stack();
    if (options->output)
        selection.file = module_compile(arena, selection.modules, selection.selector, options->modules.batch);
    batch_run(&batch, report);
    const char *text = selection.file ? module_finish(selection.file, report) : NULL;
    modules_close(selection.modules);
    if (text && prints)
        fputs(text, stdout);
    else if (text)
        report_write_output(options->output, text, platforms->diagnostics);
}
