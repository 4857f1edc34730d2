#include "reduce/check.h"

#include "function/llc.h"
#include "reduce/crash.h"
#include "reduce/dialect.h"
#include "targets/port.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    SECONDS_FOR_VERSION = 20,
};

static const char MODULE_PATH[] = "-";

bool compiler_create(Arena *arena, const char *program, const ModulesOptions *options, Compiler *compiler,
                     Diagnostics *diagnostics) {
    static const char MARK[] = "LLVM version ";
    Command command = {.arguments = llc_command(arena, program, &(StringList){0})};
    if (!llc_exists(arena, &(Llc){.command = command.arguments})) {
        diagnostics_file_error(diagnostics, program, "there is no such program to run as llc");
        return false;
    }
    VECTOR_PUSH(arena, &command.arguments, "--version");
    Text output = {.arena = arena};
    tool_run(command, SECONDS_FOR_VERSION, "", &output);
    const char *version = strstr(text_string(&output), MARK);
    *compiler = (Compiler){program, DIALECT_NEWEST, .release = "(version unknown)"};
    if (version) {
        version += strlen(MARK);
        compiler->version = (unsigned)strtoul(version, NULL, 10);
        compiler->release = arena_string(arena, version, text_word_length(version, "."));
    }
    VECTOR_EACH (group, &options->llc_flags)
        *compiler = compiler_with(arena, compiler, *group);
    if (options->overrides.cpu)
        *compiler = compiler_with(arena, compiler, arena_format(arena, "-mcpu=%s", options->overrides.cpu));
    if (options->overrides.features)
        *compiler = compiler_with(arena, compiler, arena_format(arena, "-mattr=%s", options->overrides.features));
    return true;
}

bool compiler_flag_is_level(const char *flag) {
    return text_starts_with(flag + strspn(flag, "-"), "O");
}

bool compiler_flag_is_selector(const char *flag) {
    return strstr(flag, "-global-isel") || strstr(flag, "-fast-isel");
}

Compiler compiler_with(Arena *arena, const Compiler *compiler, const char *flags) {
    Compiler copy = *compiler;
    copy.flags.capacity = 0;
    StringList words = text_split(arena, flags, " ");
    // A value that follows its flag is joined to it, so that each flag is one word.
    VECTOR_EACH (word, &words) {
        const char *last = copy.flags.count ? VECTOR_LAST(&copy.flags) : "=";
        bool is_value = !strchr(last, '=') && (!strchr("-@", **word) || text_ends_with(last, "-mattr"));
        VECTOR_PUSH(arena, &copy.flags, *word);
        if (is_value)
            copy.flags.items[--copy.flags.count - 1] = arena_format(arena, "%s=%s", last, *word);
    }
    return copy;
}

const char *compiler_flags(Arena *arena, const Compiler *compiler, const char *module) {
    static const char OPAQUE[] = "-opaque-pointers";
    bool has_pointers = !text_equal(outline_replace(arena, module, "ptr", "", 0), module);
    Text text = {.arena = arena};
    if (compiler->version < FIRST_WITH_OPAQUE_POINTERS && has_pointers)
        text_append(&text, OPAQUE);
    VECTOR_EACH (flag, &compiler->flags) {
        if (text_equal(*flag, OPAQUE))
            continue;
        text_separate(&text, " ");
        text_append(&text, *flag);
    }
    return text_string(&text);
}

static const char *name_in_batch(Arena *arena, size_t index) {
    return arena_format(arena, "@candidate.%zu", index);
}

const char *compiler_module(Arena *arena, const Compiler *compiler, const Outline *functions, size_t count) {
    Text text = {.arena = arena};
    text_append(&text, functions->context);
    for (size_t i = 0; i < count; i++)
        outline_append(&text, &functions[i], count > 1 ? name_in_batch(arena, i) : NULL);
    const char *printed = outline_normalise(arena, text_string(&text));
    return printed ? dialect_translate(arena, printed, compiler->version) : text_string(&text);
}

// One module, and llc's code for it.
typedef struct {
    Arena *arena;
    Diagnostics diagnostics;
    Platforms platforms;
    BatchOptions limits;
    Modules *modules;
    const Subject *subjects; // Without those that llc failed on, and with any that the context defines.
    size_t count;
} Compiled;

// Finding the function that hangs takes a run for each halving, so only the last of them waits for the whole limit.
static double seconds_for(const Checker *checker, size_t count) {
    return checker->llc_seconds * (count == 1 ? 1 : MIN(0.1 + (double)count / 256, 1));
}

static Compiled *compile(const Checker *checker, const Compiler *compiler, const Outline *functions, size_t count,
                         bool wants_code) {
    Arena *arena = arena_create();
    Compiled *compiled = ARENA_NEW(arena, Compiled);
    *compiled = (Compiled){arena, {.arena = arena}, *checker->platforms, *checker->limits, .modules = NULL};
    compiled->platforms.diagnostics = &compiled->diagnostics;
    compiled->limits.filters = (StringList){0};
    const char *module = compiler_module(arena, compiler, functions, count);
    ModulesOptions options = {.batch = &compiled->limits,
                              .contents = module,
                              .llc = compiler->program,
                              .llc_timeout = seconds_for(checker, count),
                              .skips_llc = !wants_code};
    VECTOR_PUSH(arena, &options.paths, MODULE_PATH);
    VECTOR_PUSH(arena, &options.llc_flags, compiler_flags(arena, compiler, module));
    compiled->modules = modules_load(arena, &options, &compiled->platforms);
    compiled->subjects = modules_subjects(compiled->modules, &compiled->count);
    return compiled;
}

static void release(Compiled *compiled) {
    modules_close(compiled->modules);
    arena_destroy(compiled->arena);
}

static const char *code_of(Arena *arena, const Function *function, const Object *object) {
    const char *label = arena_format(arena, "\n%s:", function->ir->name);
    const char *start = object && object->assembly ? strstr(object->assembly->text, label) : NULL;
    if (!start)
        return "";
    const char *end = strstr(start, "\n.Lfunc_end");
    StringList lines = text_split(arena, end ? arena_string(arena, start, (size_t)(end - start)) : start, "\n");
    const char *comment = port_of(function->platform->target)->code->comment;
    Text code = {.arena = arena};
    for (size_t i = 1; i < lines.count; i++) {
        const char *line = lines.items[i] + strspn(lines.items[i], " \t");
        size_t length = strstr(line, comment) ? (size_t)(strstr(line, comment) - line) : strlen(line);
        while (length && isblank((unsigned char)line[length - 1]))
            length--;
        if (length && (*line != '.' || line[length - 1] == ':'))
            text_format(&code, "%s%.*s\n", line[length - 1] == ':' ? "" : "\t", (int)length, line);
    }
    return text_string(&code);
}

typedef struct {
    Compiled *compiled;
    const Check *check;
    size_t index; // Of the function that is next, among those of the whole check.
    bool goes_on;
} Visit;

static bool decide(void *context, Job *job) {
    Visit *visit = context;
    Modules *modules = visit->compiled->modules;
    Function function = modules_function(modules, job->index, job->arena, job->diagnostics);
    const Object *object = modules_object(modules, job->index);
    bool may_assume = false;
    ProofOptions options = {job->options->assumptions, visit->check->confirms, .may_assume = &may_assume,
                            .skips_lines = visit->check->count > 1};
    if (!function_prove(&function, object, &options, job))
        job->result = (Result){VERDICT_UNSUPPORTED, "llc's output lacks the function", NULL};
    Checked checked = {job->result, job->fields, function.platform ? code_of(job->arena, &function, object) : "", NULL,
                       may_assume};
    visit->goes_on = visit->check->visit(visit->check->context, visit->index, &checked);
    return true;
}

// The error about the function with that name, or else the last one.
static const char *error_for(const Compiled *compiled, const char *name) {
    const char *start = arena_format(compiled->arena, "on @%s, ", name);
    const char *message = "llc gave no code for it";
    VECTOR_EACH (error, &compiled->diagnostics.errors) {
        message = error->message;
        if (text_starts_with(message, start))
            return message + strlen(start);
    }
    return message;
}

// The subject of one of so many functions, or the number of subjects. A function by itself is the module's last.
static size_t subject_of(const Compiled *compiled, size_t index, size_t count) {
    if (count == 1)
        return compiled->count - (compiled->count && !compiled->diagnostics.errors.count);
    const char *name = name_in_batch(compiled->arena, index) + 1;
    size_t subject = 0;
    while (subject < compiled->count && !text_equal(compiled->subjects[subject].name, name))
        subject++;
    return subject;
}

static bool visit_failure(const Visit *visit, size_t index) {
    const char *error = error_for(visit->compiled, name_in_batch(visit->compiled->arena, index) + 1);
    const char *crash = crash_summary(visit->compiled->arena, error);
    Checked checked = {
        {crash ? VERDICT_UNKNOWN : VERDICT_UNSUPPORTED, crash ? crash : error, NULL}, NULL, "", crash, false};
    return visit->check->visit(visit->check->context, visit->index, &checked);
}

// A hang, or IR that llc cannot read, costs the whole module, which is then halved.
static bool run_part(Checker *checker, const Check *check, size_t first, size_t count) {
    Compiled *compiled = compile(checker, check->compiler, check->functions + first, count, true);
    if (!compiled->count && count > 1) {
        release(compiled);
        return run_part(checker, check, first, count / 2) &&
               run_part(checker, check, first + count / 2, count - count / 2);
    }
    if (!checker->solver)
        checker->solver = solver_create();
    Visit visit = {compiled, check, first, .goes_on = true};
    Batch batch = {compiled->subjects, compiled->count, &compiled->limits, decide, .context = &visit};
    for (size_t i = 0; i < count && visit.goes_on; i++, visit.index++) {
        size_t subject = subject_of(compiled, i, count);
        if (subject < compiled->count)
            batch_decide_here(&batch, subject, checker->solver);
        else
            visit.goes_on = visit_failure(&visit, i);
    }
    release(compiled);
    return visit.goes_on;
}

void check_run(Checker *checker, const Check *check) {
    if (check->count)
        run_part(checker, check, 0, check->count);
}

static bool keep_json(void *context, size_t index, const Checked *checked) {
    (void)index;
    json_t *result = batch_result_json(&(Subject){"", "", 0, 0, ""}, checked->result, 0);
    json_object_update(result, (json_t *)checked->fields);
    json_object_del(result, "assembly");
    json_object_set_new(result, checked->crash ? "crash" : "code",
                        checked->crash ? json_true() : result_string(checked->code));
    *(json_t **)context = result;
    return true;
}

json_t *check_one(Checker *checker, const Compiler *compiler, const Outline *function, bool confirms) {
    json_t *result = NULL;
    check_run(checker, &(Check){compiler, function, 1, confirms, .visit = keep_json, .context = &result});
    return result;
}

const Function *check_admit(Arena *arena, Checker *checker, const Compiler *compiler, const Outline *functions,
                            size_t count) {
    Function *admitted = ARENA_ARRAY(arena, Function, count);
    Compiled *compiled = compile(checker, compiler, functions, count, false);
    for (size_t i = 0; i < count; i++) {
        Function function = {.unsupported = "it is not valid IR"};
        size_t subject = subject_of(compiled, i, count);
        if (subject < compiled->count)
            function = modules_function(compiled->modules, subject, compiled->arena, &compiled->diagnostics);
        admitted[i].features = function.features;
        admitted[i].unsupported = function.unsupported ? arena_format(arena, "%s", function.unsupported) : NULL;
    }
    release(compiled);
    return admitted;
}

void checker_finish(Checker *checker) {
    if (checker->solver)
        solver_destroy(checker->solver);
    checker->solver = NULL;
}

const char *check_symptom(Arena *arena, const Checked *checked) {
    if (checked->crash)
        return arena_format(arena, "%s", checked->crash);
    if (checked->result.verdict != VERDICT_WRONG)
        return NULL;
    const char *reason = checked->result.reason;
    const char *assumption = strstr(reason, CHECK_EXCUSED);
    if (assumption)
        return arena_format(arena, "%s", assumption);
    // A wrong value is the same fault whether it is stored, returned or extended.
    if (text_starts_with(reason, "the result") || text_starts_with(reason, "the stored value"))
        return CHECK_WRONG_VALUE;
    Text symptom = {.arena = arena};
    for (const char *rest = reason; *rest;) {
        const char *end = *rest == '`' ? strchrnul(rest + 1, '`') : rest + outline_token_length(rest) - 1;
        if (!strchr("`%@0123456789", *rest))
            text_append_span(&symptom, rest, (size_t)(end + 1 - rest));
        rest = end + (*end != '\0');
    }
    return text_string(&symptom);
}

static bool keep_symptom(void *context, size_t index, const Checked *checked) {
    (void)index;
    Text *symptom = context;
    const char *text = check_symptom(symptom->arena, checked);
    text_append(symptom, text ? text : "");
    return true;
}

const char *check_symptom_of(Arena *arena, Checker *checker, const Compiler *compiler, const Outline *function) {
    Text symptom = {.arena = arena};
    check_run(checker, &(Check){compiler, function, 1, .visit = keep_symptom, .context = &symptom});
    return symptom.length ? text_string(&symptom) : NULL;
}
