#include "reduce/reduce.h"

#include "base/clock.h"
#include "reduce/edit.h"
#include "reduce/finding.h"
#include "report/counterexample.h"
#include "report/document.h"
#include "report/fields.h"

enum {
    LARGEST_FILE_MIB = 256,
    DIAGNOSIS_CHECKS = 32, // No more than these follow the reduction.
};

typedef struct {
    Modules *modules;
    const ReduceOptions *options;
    Platforms *platforms;
    Text bytes;
    Compiler compiler;
    CompilerList others;
    json_t *patterns; // A report of tablegen, or NULL.
    json_t *first;    // The first result that was reduced.
    size_t count;
} FileReduction;

// Returns false if the function does not fail in the same way once it is taken out of its module.
static bool isolate(const FileReduction *reduction, Checker *checker, const Job *job, const char *triple,
                    Miscompile *miscompile) {
    Arena *arena = job->arena;
    OutlineOptions wanted = {.triple = triple, .only = job->subject->name};
    if (reduction->options->modules.overrides.cpu)
        VECTOR_PUSH(arena, &wanted.dropped, "target-cpu");
    OutlineList read = outline_read(arena, reduction->bytes.data, reduction->bytes.length, &wanted);
    if (read.count != 1 || !outline_is_valid(read.items))
        return false;
    *miscompile =
        (Miscompile){*read.items, reduction->compiler, check_symptom(arena, &(Checked){.result = job->result})};
    const char *symptom = check_symptom_of(arena, checker, &reduction->compiler, read.items);
    return symptom && text_equal(symptom, miscompile->symptom);
}

static void reduce_function(const FileReduction *reduction, Job *job, const char *triple) {
    const ReduceOptions *options = reduction->options;
    Checker checker = {reduction->platforms, options->modules.batch, options->modules.llc_timeout, job->solver};
    Miscompile miscompile;
    if (!isolate(reduction, &checker, job, triple, &miscompile)) {
        diagnostics_file_error(job->diagnostics, job->subject->file,
                               "@%s cannot be reduced: it is not wrong in the same way by itself, without its "
                               "debugging information",
                               job->subject->name);
        return;
    }
    size_t before = edit_instruction_count(&miscompile.function);
    json_t *counterexample = counterexample_json(job->result.counterexample);
    Reduced reduced = reducer_run(job->arena, &(Reducer){&checker, .deadline = clock_seconds() + options->seconds},
                                  &miscompile, counterexample);
    json_decref(counterexample);
    json_t *finding = finding_create(&checker, &miscompile);
    if (reduction->patterns)
        finding_name_patterns(&checker, &miscompile, reduction->patterns, finding);
    finding_diagnose(&checker, &miscompile, &reduction->others, finding);
    json_object_set_new(finding, "reduction",
                        json_pack("{s:i, s:i, s:b}", "from", (int)before, "to",
                                  (int)edit_instruction_count(&miscompile.function), "finished",
                                  reduced == REDUCED_FULLY));
    json_object_clear(job->fields);
    json_object_update_new(job->fields, finding);
}

static bool decide(void *context, Job *job) {
    const FileReduction *reduction = context;
    Function function = modules_function(reduction->modules, job->index, job->arena, job->diagnostics);
    job->deadline = job->terms->deadline = clock_seconds() + reduction->options->modules.batch->timeout;
    if (!function_prove(&function, modules_object(reduction->modules, job->index),
                        &(ProofOptions){.assumptions = job->options->assumptions}, job))
        return false;
    if (job->result.verdict == VERDICT_WRONG)
        reduce_function(reduction, job, function.triple);
    return true;
}

static void receive(void *context, size_t index, json_t *result) {
    (void)index;
    FileReduction *reduction = context;
    if (json_object_get(result, "issue") && !reduction->count++)
        reduction->first = json_incref(result);
}

static void write_files(const FileReduction *reduction, Report *report) {
    const ReduceOptions *options = reduction->options;
    const char *path = options->modules.paths.items[0];
    if (!reduction->count && !report->diagnostics->errors.count && !report->is_partial)
        diagnostics_file_error(report->diagnostics, path, "nothing to reduce: no function was found to be wrong");
    const char *const files[][2] = {{options->output, "ir"}, {options->issue, "issue"}, {options->test, "test"}};
    for (size_t i = 0; reduction->count && i < COUNT_OF(files); i++)
        if (files[i][0])
            report_write_output(files[i][0], string_at(reduction->first, files[i][1]), report->diagnostics);
    if (reduction->count > 1 && (options->output || options->issue || options->test))
        fprintf(stderr, "%s: note: %zu functions are wrong, and the first was written; --filter chooses another\n",
                path, reduction->count);
}

static bool create_compilers(Arena *arena, FileReduction *reduction, Diagnostics *diagnostics) {
    const ModulesOptions *modules = &reduction->options->modules;
    VECTOR_EACH (program, &reduction->options->programs) {
        Compiler compiler;
        if (!compiler_create(arena, *program, modules, &compiler, diagnostics))
            return false;
        if (reduction->compiler.program)
            VECTOR_PUSH(arena, &reduction->others, compiler);
        else
            reduction->compiler = compiler;
    }
    return true;
}

void reduce_file(Arena *arena, const ReduceOptions *options, Platforms *platforms, Report *report) {
    FileReduction reduction = {.options = options, .platforms = platforms, .bytes = {.arena = arena}};
    if (!create_compilers(arena, &reduction, report->diagnostics) ||
        !files_read_bytes(options->modules.paths.items[0], LARGEST_FILE_MIB, &reduction.bytes, report->diagnostics))
        return;
    reduction.patterns = options->patterns ? document_read(options->patterns, report->diagnostics) : NULL;
    if (options->patterns && !reduction.patterns)
        return;
    reduction.modules = modules_load(arena, &options->modules, platforms);
    BatchOptions patient = *options->modules.batch;
    patient.timeout = options->seconds + DIAGNOSIS_CHECKS * (patient.timeout + options->modules.llc_timeout);
    Batch batch = {
        .options = &patient, .decide = decide, .context = &reduction, .receive = receive, .identify = modules_identify};
    batch.subjects = modules_subjects(reduction.modules, &batch.count);
    batch_run(&batch, report);
    write_files(&reduction, report);
    json_decref(reduction.first);
    json_decref(reduction.patterns);
    modules_close(reduction.modules);
}
