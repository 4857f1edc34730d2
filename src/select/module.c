#include "select/module.h"

#include "base/digest.h"
#include "function/identity.h"
#include "function/preparation.h"
#include "function/triple.h"
#include "jobs/fingerprint.h"
#include "jobs/pool.h"
#include "report/fields.h"
#include "select/data.h"
#include "select/symbols.h"

enum {
    LEAST_SECONDS = 60, // For compiling one function, however short the limit for its proof is.
};

typedef struct {
    Compiled compiled;
    const char *symbol;   // Its subject's name is for people, and may have lost bytes.
    unsigned first_line;  // In the file.
    bool has_own_address; // It is local, and the program could tell it from a copy.
    bool is_proved;
} Draft;

struct ModuleFile {
    Arena *arena;
    Modules *modules;
    Selector *selector;
    WholeModule whole;
    Draft *drafts;
    size_t count;
    IrDefinitionList globals;
    Object *object;
    const char *data_problem; // Why the assembler refuses the data, or NULL.
    Map entities;             // For identity.h, once it is needed.
};

static bool has_own_address(const IrFunction *function) {
    const IrDefinition *definition = map_get_string(function->functions, function->name);
    return function->linkage.binding == IR_BINDING_LOCAL && function->is_address_taken &&
           !(definition && definition->may_be_merged);
}

static json_t *compile_one(void *context, size_t index) {
    const ModuleFile *file = context;
    Arena *arena = arena_create();
    Diagnostics diagnostics = {.arena = arena};
    Function function = modules_function(file->modules, index, arena, &diagnostics);
    Compiled compiled = diagnostics.errors.count ? (Compiled){.problem = "its IR is in error"}
                                                 : selector_compile(file->selector, arena, &function, NULL);
    // A name need not be UTF-8, so the code travels as bytes.
    json_t *answer =
        compiled.problem
            ? json_pack("{s:o}", "problem", result_string(compiled.problem))
            : json_pack("{s:b, s:o, s:s, s:o, s:o, s:I, s:I, s:b}", "own_address", has_own_address(function.ir),
                        "symbol", preparation_pack(arena, function.ir->name, strlen(function.ir->name)), "preamble",
                        compiled.preamble, "code", preparation_pack(arena, compiled.text, strlen(compiled.text)),
                        "hints", preparation_pack(arena, compiled.hints, strlen(compiled.hints)), "instructions",
                        (json_int_t)compiled.instructions, "spills", (json_int_t)compiled.spills, "plain",
                        compiled.lacks_duplexes);
    arena_destroy(arena);
    return answer;
}

static void receive_one(void *context, size_t index, json_t *answer, const char *failure) {
    const ModuleFile *file = context;
    Compiled *compiled = &file->drafts[index].compiled;
    if (failure)
        compiled->problem = arena_format(file->arena, "the selector failed on it: %s", failure);
    else if (json_object_get(answer, "problem"))
        compiled->problem = arena_format(file->arena, "%s", string_at(answer, "problem"));
    else
        *compiled = (Compiled){.preamble = arena_format(file->arena, "%s", string_at(answer, "preamble")),
                               .text = preparation_unpack(file->arena, json_object_get(answer, "code")).data,
                               .hints = preparation_unpack(file->arena, json_object_get(answer, "hints")).data,
                               .instructions = (size_t)number_at(answer, "instructions"),
                               .spills = (size_t)number_at(answer, "spills"),
                               .lacks_duplexes = json_is_true(json_object_get(answer, "plain"))};
    if (compiled->problem)
        return;
    file->drafts[index].symbol = preparation_unpack(file->arena, json_object_get(answer, "symbol")).data;
    file->drafts[index].has_own_address = json_is_true(json_object_get(answer, "own_address"));
}

static unsigned count_lines(const char *text) {
    unsigned count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

// The data comes first, so that an error's line tells it from the functions. The output has only what is proved,
// and no hints.
static const char *file_text(const ModuleFile *file, bool is_output) {
    Text text = {.arena = file->arena};
    const char *preamble = "";
    text_append(&text, symbol_section(file->arena, ".note.GNU-stack", "", "progbits", NULL));
    if (file->globals.count) // Otherwise there may be no platform.
        text_append(&text, data_text(file->arena, file->whole.platform->target, file->globals));
    unsigned line = 1 + count_lines(text_string(&text));
    for (Draft *draft = file->drafts; draft < file->drafts + file->count; draft++) {
        if (draft->compiled.problem || (is_output && !draft->is_proved))
            continue;
        size_t start = text.length;
        if (!text_equal(preamble, draft->compiled.preamble))
            text_append(&text, draft->compiled.preamble);
        preamble = draft->compiled.preamble;
        text_append(&text, draft->compiled.text);
        text_append(&text, is_output ? "" : draft->compiled.hints);
        draft->first_line = line;
        line += count_lines(text.data + start);
    }
    return text_string(&text);
}

// Takes out what the assembler refuses. An error with no line is that of the last function.
static void drop_refused(ModuleFile *file, const Diagnostic *error) {
    Draft *culprit = NULL;
    for (Draft *draft = file->drafts; draft < file->drafts + file->count; draft++)
        if (!draft->compiled.problem && (!error->line || draft->first_line <= error->line))
            culprit = draft;
    const char *problem = compiled_refusal(file->arena, error);
    if (culprit) {
        culprit->compiled.problem = problem;
    } else {
        file->data_problem = problem;
        file->globals.count = 0;
    }
}

static void assemble(ModuleFile *file) {
    while (!file->object) {
        bool lacks_duplexes = false;
        size_t selected = 0;
        for (const Draft *draft = file->drafts; draft < file->drafts + file->count; draft++) {
            lacks_duplexes |= draft->compiled.lacks_duplexes;
            selected += !draft->compiled.problem;
        }
        Diagnostics errors = {.arena = file->arena};
        file->object = compiled_assemble(file->arena, file->whole.platform->target, lacks_duplexes,
                                         file_text(file, false), &errors);
        if (file->object)
            file->object->is_fragment = selected < reader_function_count(file->whole.module);
        else if (!selected && !file->globals.count)
            fatal("the assembler refuses an empty file: %s", errors.errors.items[0].message);
        else
            drop_refused(file, &errors.errors.items[0]);
    }
}

ModuleFile *module_compile(Arena *arena, Modules *modules, Selector *selector, const BatchOptions *options) {
    ModuleFile *file = ARENA_NEW(arena, ModuleFile);
    *file = (ModuleFile){arena, modules, selector, .whole = modules_whole(modules)};
    if (!file->whole.module)
        return NULL;
    modules_subjects(modules, &file->count);
    file->drafts = ARENA_ARRAY(arena, Draft, file->count);
    for (size_t i = 0; i < file->count; i++)
        file->drafts[i].compiled.problem = "the run was interrupted";
    progress_run_pool(&(Pool){.jobs = file->count,
                              .workers = options->workers,
                              .seconds_per_job = MAX(options->timeout, LEAST_SECONDS),
                              .context = file,
                              .work = compile_one,
                              .deliver = receive_one},
                      "functions selected");
    file->data_problem = file->whole.refusal;
    if (file->whole.refusal)
        return file;
    file->globals = reader_globals(file->whole.module);
    assemble(file);
    return file;
}

Compiled module_function(const ModuleFile *file, size_t index) {
    return file->drafts[index].compiled;
}

void module_note_proved(ModuleFile *file, size_t index) {
    file->drafts[index].is_proved = true;
}

const Object *module_object(const ModuleFile *file) {
    return file->object;
}

// The name is a global's, with its `@`, or else stands for the whole module.
static void report_data(ModuleFile *file, Report *report, const char *name, Result result) {
    Subject subject = {name, file->whole.path, 0, 0, file->whole.target_name};
    json_t *json = batch_result_json(&subject, result, 0);
    if (fingerprint_is_wanted(report, json)) {
        if (!file->entities.count)
            file->entities = identity_index(file->arena, reader_source(file->whole.module)->text);
        Text claim = {.arena = arena_create()};
        identity_add_global(&claim, file->whole.module, &file->entities, *name == '@' ? name + 1 : "");
        fingerprint_set(report, json, &claim);
        arena_destroy(claim.arena);
    }
    report_add(report, json);
}

static Result check_global(const ModuleFile *file, const IrDefinition *global) {
    const char *refusal = data_refusal(file->arena, global);
    if (!refusal && global->linkage.is_thread_local &&
        (file->whole.forces_emulated_tls || triple_emulates_tls(file->whole.platform->target->triple)))
        refusal = "emulated thread-local storage is not selected";
    // The functions that use a declaration say what is wrong with it.
    if (refusal && global->linkage.binding != IR_BINDING_DECLARED)
        return (Result){VERDICT_UNSUPPORTED, refusal, NULL};
    if (!data_is_defined(file->arena, global))
        return (Result){VERDICT_PROVED, "", NULL};
    return data_check(file->arena, file->whole.platform, file->object, reader_variables(file->whole.module), global);
}

static Map written_symbols(const ModuleFile *file) {
    Map written = {0};
    for (Draft *draft = file->drafts; draft < file->drafts + file->count; draft++)
        if (draft->is_proved)
            map_put_string(file->arena, &written, draft->symbol, draft);
    VECTOR_EACH (global, &file->globals)
        if (data_is_defined(file->arena, *global))
            map_put_string(file->arena, &written, (*global)->symbol, (void *)*global);
    return written;
}

// An alias is in the comdat of what it names, which may be any.
static bool is_in_one_of(const ModuleFile *file, const Map *comdats, const IrDefinition *global) {
    if (global->linkage.comdat)
        return map_get_string(comdats, global->linkage.comdat);
    return comdats->count && !global->linkage.is_function &&
           !map_get_string(reader_variables(file->whole.module), global->symbol);
}

// A linker would bind the uses of a local symbol that is left out to another object's of that name. So they get one
// that no object has. It may also keep this part of a comdat for the whole, and take a weak member that it then lacks
// for null. So the file refers to that member, which makes its loss an error.
static const char *missing_symbols_text(const ModuleFile *file) {
    Arena *arena = file->arena;
    Map written = written_symbols(file);
    Map comdats = {0};
    Text text = {.arena = arena};
    IrDefinitionList all = written.count ? reader_outlines(file->whole.module) : (IrDefinitionList){0};
    VECTOR_EACH (global, &all)
        if ((*global)->linkage.comdat && map_get_string(&written, (*global)->symbol))
            map_put_string(arena, &comdats, (*global)->linkage.comdat, &comdats);
    VECTOR_EACH (global, &all) {
        const char *name = (*global)->symbol;
        if (!*name || !symbol_can_name_global(name) || map_get_string(&written, name))
            continue;
        if ((*global)->linkage.binding == IR_BINDING_LOCAL)
            text_format(&text, "\t.set\t%s, \"%s (not selected)\"\n", symbol_quote(arena, name), name);
        else if ((*global)->linkage.binding == IR_BINDING_WEAK && is_in_one_of(file, &comdats, *global))
            text_format(&text, "\t.globl\t%s\n", symbol_quote(arena, name));
    }
    return text_string(&text);
}

// Whether the program could tell that two objects each have the variable: by its contents, by its address, or by
// walking through its section.
static bool must_be_single(const IrDefinition *variable) {
    IrLinkage linkage = variable->linkage;
    if (linkage.section && !linkage.comdat && linkage.binding != IR_BINDING_STRONG)
        return true;
    return linkage.binding == IR_BINDING_LOCAL &&
           (variable->is_mutable || !(variable->may_be_merged || variable->is_only_loaded));
}

static bool has_unique_definition(const ModuleFile *file) {
    VECTOR_EACH (global, &file->globals)
        if (data_is_defined(file->arena, *global) && must_be_single(*global))
            return true;
    for (const Draft *draft = file->drafts; draft < file->drafts + file->count; draft++)
        if (draft->is_proved && draft->has_own_address)
            return true;
    return false;
}

// Two parts of a module would each have a copy of such a definition. So both define one symbol, and do not link.
static const char *split_guard_text(const ModuleFile *file) {
    bool is_part = false;
    for (size_t i = 0; i < reader_function_count(file->whole.module); i++)
        is_part |= i >= file->count || !file->drafts[i].is_proved;
    if (!is_part || !has_unique_definition(file))
        return "";
    Digest digest;
    digest_begin(&digest);
    digest_add_string(&digest, reader_source(file->whole.module)->text);
    const char *name =
        arena_format(file->arena, "\"the internal variables of module %.16s\"", digest_fingerprint(&digest).text);
    return arena_format(file->arena, "\t.data\n\t.globl\t%s\n\t.hidden\t%s\n%s:\n", name, name, name);
}

const char *module_finish(ModuleFile *file, Report *report) {
    IrDefinitionList checked = {0};
    VECTOR_EACH (global, &file->globals) {
        Result result = check_global(file, *global);
        if (result.verdict == VERDICT_PROVED)
            VECTOR_PUSH(file->arena, &checked, *global);
        else
            report_data(file, report, arena_format(file->arena, "@%s", (*global)->symbol), result);
    }
    bool is_all_proved = checked.count == file->globals.count;
    file->globals = checked;
    const char *request = reader_linker_request(file->whole.module);
    // Where nothing can be claimed of the module, its functions have said so.
    if (file->data_problem && !(file->whole.refusal && file->count))
        report_data(file, report, "the data", (Result){VERDICT_UNSUPPORTED, file->data_problem, NULL});
    else if (request)
        report_data(file, report, "the data",
                    (Result){VERDICT_UNSUPPORTED, arena_format(file->arena, "%s is not selected", request), NULL});
    else if (!file->count && is_all_proved)
        report_data(file, report, "the data", (Result){VERDICT_PROVED, "", NULL});
    return arena_format(file->arena, "%s%s%s", file_text(file, true), missing_symbols_text(file),
                        split_guard_text(file));
}
