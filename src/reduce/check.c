#include "reduce/check.h"

#include "reduce/crash.h"
#include "targets/port.h"

#include <ctype.h>
#include <sys/resource.h>

enum {
    USUAL_BATCH = 64,
};

static const char MODULE_PATH[] = "-";

// One module, and llc's code for it.
typedef struct {
    Arena *arena;
    Diagnostics diagnostics;
    Platforms platforms;
    BatchOptions limits;
    Modules *modules;
    const Subject *subjects; // Without those that llc failed on, and with any that the context defines.
    size_t count;
    Text culprit;   // The function that llc says it failed on. Then there are no subjects.
    double seconds; // The processor time that llc took.
} Compiled;

typedef enum {
    WANTS_NO_CODE,
    WANTS_CODE_OR_CULPRIT,
    WANTS_CODE, // Of all the functions that llc does not fail on.
} Wanted;

// Only a function by itself is said to hang, so only that waits for the whole limit. This is processor time, so that a
// busy machine does not make llc start again.
static double seconds_for(const Checker *checker, size_t count) {
    return checker->llc_seconds * (count == 1 ? 1 : MIN(0.1 + (double)count / 256, 1));
}

static double seconds_of_children(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

static Compiled *compile(const Checker *checker, const Compiler *compiler, const Outline *functions, size_t count,
                         Wanted wanted, double processor_seconds) {
    Arena *arena = arena_create();
    Compiled *compiled = ARENA_NEW(arena, Compiled);
    *compiled = (Compiled){arena, {.arena = arena}, *checker->platforms, *checker->limits, .culprit = {.arena = arena}};
    compiled->platforms.diagnostics = &compiled->diagnostics;
    compiled->limits.filters = (StringList){0};
    const char *module = compiler_module(arena, compiler, functions, count);
    ModulesOptions options = {.batch = &compiled->limits,
                              .contents = module,
                              .llc = compiler->program,
                              .llc_timeout = checker->llc_seconds,
                              .llc_processor_seconds = processor_seconds,
                              .skips_llc = wanted == WANTS_NO_CODE,
                              .culprit = wanted == WANTS_CODE_OR_CULPRIT ? &compiled->culprit : NULL};
    VECTOR_PUSH(arena, &options.paths, MODULE_PATH);
    VECTOR_PUSH(arena, &options.llc_flags, compiler_flags(arena, compiler, module));
    double before = seconds_of_children();
    compiled->modules = modules_load(arena, &options, &compiled->platforms);
    compiled->seconds = seconds_of_children() - before;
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
    size_t index; // Of the function, among those of the whole check.
    bool is_slow;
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
    Checked checked = {job->result, job->fields, function.platform ? code_of(job->arena, &function, object) : "",
                       NULL,        may_assume,  visit->is_slow};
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
    const char *name = compiler_name_in_batch(compiled->arena, index) + 1;
    size_t subject = 0;
    while (subject < compiled->count && !text_equal(compiled->subjects[subject].name, name))
        subject++;
    return subject;
}

// The place of llc's culprit among so many functions, or their number.
static size_t place_of_culprit(const Compiled *compiled, size_t count) {
    size_t place = 0;
    while (place < count &&
           !text_equal(text_string(&compiled->culprit), compiler_name_in_batch(compiled->arena, place) + 1))
        place++;
    return place;
}

// One check, and what is known of its functions before their visits.
typedef struct {
    Arena *arena;
    Checker *checker;
    const Check *check;
    const char **errors; // For each, how llc failed on it in an earlier run, or NULL.
    bool *has_overrun;   // llc was at it when the time ran out, so it is compiled by itself.
} CheckRun;

// The functions that are worth compiling together, in their order in the module.
static FunctionOrder order_part(const CheckRun *run, size_t first, size_t count) {
    FunctionOrder by_risk = crash_order(run->arena, run->check->functions + first, count);
    FunctionOrder order = {0};
    for (size_t i = 0; i < count; i++) {
        size_t index = first + (run->check->seeks_crash ? i : by_risk.items[i]);
        if (!run->errors[index] && (count == 1 || !run->has_overrun[index]))
            VECTOR_PUSH(run->arena, &order, index);
    }
    return order;
}

static Compiled *compile_in_order(const CheckRun *run, const FunctionOrder *order, Wanted wanted) {
    Outline *functions = ARENA_ARRAY(run->arena, Outline, order->count);
    for (size_t i = 0; i < order->count; i++)
        functions[i] = run->check->functions[order->items[i]];
    bool is_hurried = order->count == 1 && run->check->knows_hang && run->has_overrun[order->items[0]];
    return compile(run->checker, run->check->compiler, functions, order->count, wanted,
                   seconds_for(run->checker, is_hurried ? USUAL_BATCH : order->count));
}

// Takes out the culprits one by one. What came before one goes last, so that the next failure does not waste it again.
// A search for a crash stops at the first, and has no code.
static Compiled *compile_part(CheckRun *run, FunctionOrder *order) {
    for (bool has_hung = false;;) {
        Compiled *compiled = compile_in_order(run, order, WANTS_CODE_OR_CULPRIT);
        if (!compiled->culprit.length || order->count == 1)
            return compiled;
        size_t place = place_of_culprit(compiled, order->count);
        if (place >= order->count) { // The context defines it.
            release(compiled);
            return compile_in_order(run, order, WANTS_CODE);
        }
        const char *error = arena_format(run->arena, "%s", error_for(compiled, ""));
        const char *crash = crash_summary(run->arena, error);
        bool is_hang = crash && text_equal(crash, CRASH_HANG);
        if (is_hang && has_hung) // llc may just be slow on all of them.
            return compiled;
        has_hung |= is_hang;
        run->has_overrun[order->items[place]] = is_hang;
        run->errors[order->items[place]] = is_hang ? NULL : error;
        if (run->check->seeks_crash)
            return compiled;
        release(compiled);
        FunctionOrder rest = {0};
        for (size_t i = 1; i < order->count; i++)
            VECTOR_PUSH(run->arena, &rest, order->items[(place + i) % order->count]);
        *order = rest;
    }
}

static bool visit_unchecked(const CheckRun *run, size_t index, const char *error) {
    const char *crash = error ? crash_summary(run->arena, error) : NULL;
    Result result = {error && !crash ? VERDICT_UNSUPPORTED : VERDICT_UNKNOWN, crash ? crash : error ? error : "", NULL};
    return run->check->visit(run->check->context, index, &(Checked){result, NULL, "", crash, false, false});
}

// The function has that place among so many in the module.
static bool visit_compiled(const CheckRun *run, Compiled *compiled, size_t index, size_t place, size_t count) {
    size_t subject = subject_of(compiled, place, count);
    if (subject == compiled->count)
        return visit_unchecked(run, index, error_for(compiled, compiler_name_in_batch(compiled->arena, place) + 1));
    if (run->check->seeks_crash)
        return visit_unchecked(run, index, NULL);
    if (!run->checker->solver)
        run->checker->solver = solver_create();
    bool is_slow = count == 1 && compiled->seconds > seconds_for(run->checker, USUAL_BATCH);
    Visit visit = {compiled, run->check, index, is_slow, .goes_on = true};
    Batch batch = {compiled->subjects, compiled->count, &compiled->limits, decide, .context = &visit};
    batch_decide_here(&batch, subject, run->checker->solver);
    return visit.goes_on;
}

static bool run_part(CheckRun *run, size_t first, size_t count);

// For a module that gave no code. It is halved unless llc named a crash, which is all that is sought.
static bool run_divided(CheckRun *run, size_t first, size_t count) {
    size_t end = first + count;
    size_t crash = first;
    while (crash < end && !run->errors[crash])
        crash++;
    if (!run->check->seeks_crash || crash == end)
        return run_part(run, first, count / 2) && run_part(run, first + count / 2, count - count / 2);
    for (size_t i = first; i <= crash; i++)
        if (!visit_unchecked(run, i, run->errors[i]))
            return false;
    return run_part(run, crash + 1, end - crash - 1);
}

static bool run_part(CheckRun *run, size_t first, size_t count) {
    FunctionOrder order = order_part(run, first, count);
    Compiled *compiled = order.count ? compile_part(run, &order) : NULL;
    if (compiled && !compiled->count && order.count > 1) {
        release(compiled);
        return run_divided(run, first, count);
    }
    bool goes_on = true;
    for (size_t i = first; i < first + count && goes_on; i++) {
        size_t place = 0;
        while (place < order.count && order.items[place] != i)
            place++;
        goes_on = compiled && place < order.count ? visit_compiled(run, compiled, i, place, order.count)
                  : run->errors[i]                ? visit_unchecked(run, i, run->errors[i])
                                                  : run_part(run, i, 1);
    }
    if (compiled)
        release(compiled);
    return goes_on;
}

void check_run(Checker *checker, const Check *check) {
    Arena *arena = arena_create();
    CheckRun run = {arena, checker, check, ARENA_ARRAY(arena, const char *, check->count),
                    ARENA_ARRAY(arena, bool, check->count)};
    run_part(&run, 0, check->count);
    arena_destroy(arena);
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
    Compiled *compiled = compile(checker, compiler, functions, count, WANTS_NO_CODE, 0);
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
