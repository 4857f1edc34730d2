#include "validate/validate.h"

typedef struct {
    Modules *modules;
    const ProofOptions *options;
} Validation;

static bool decide(void *context, Job *job) {
    const Validation *validation = context;
    Function function = modules_compiled_function(validation->modules, job->index, job->arena, job->diagnostics);
    return function_prove(&function, modules_object(validation->modules, job->index), validation->options, job);
}

void validate_modules(Arena *arena, const ModulesOptions *modules, const ProofOptions *options, Platforms *platforms,
                      Report *report) {
    Validation validation = {modules_load(arena, modules, platforms), options};
    Batch batch = {.options = modules->batch,
                   .decide = decide,
                   .context = &validation,
                   .describe = modules_describe,
                   .identify = modules_identify};
    batch.subjects = modules_subjects(validation.modules, &batch.count);
    batch.positions = modules_positions(validation.modules);
    batch_run(&batch, report);
    modules_close(validation.modules);
}
