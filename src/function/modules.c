#include "function/modules.h"

#include "base/digest.h"
#include "base/ledger.h"
#include "function/binding.h"
#include "function/identity.h"
#include "function/preparation.h"
#include "function/triple.h"
#include "function/units.h"
#include "jobs/pool.h"
#include "object/marks.h"
#include "report/fields.h"
#include "llvm/reader.h"

enum {
    LARGEST_FILE_MIB = 256,
    LLC_SECONDS = 20,
    CC_SECONDS = 120,
    BITCODE_DENSITY = 10, // The text of a module is no more times as long.
    LLC_RUNS = 8,         // That one file is given time for.
    READING_SECONDS = 60, // For all else that is done to one file.
};

typedef struct {
    const char *path;
    const Unit *unit; // Or NULL. Its bytes come from a worker.
    Text bytes;
    const char *triple;
    const Platform *platform; // NULL if the triple is for no target of ours.
    const char *refusal;      // Why nothing can be claimed of any of its functions, or NULL.
    bool is_triple_assumed;
    Text object;
    Text assembly;
    const char *digest;
    const Preparation *preparation;
    unsigned line; // Of its variant, or 0.
    size_t position;
} File;

typedef struct {
    size_t file;
    size_t index;
} Entry;

struct Modules {
    Arena *arena;
    Platforms *platforms;
    Preparation preparation;
    Map platforms_by_triple;
    VECTOR(File) files;
    VECTOR(Entry) entries;
    VECTOR(Subject) subjects;
    VECTOR(size_t) positions;
    bool is_share;
    bool is_whole;
    LlvmBuild build; // That the code is from. An llc is asked once a function depends on it.

    // The file that is open in this process.
    const File *open;
    Arena *open_arena;
    IrModule *module;
    Object *object;
    const Target *target; // Once it is needed.
    Map entities;         // For identity.h, once it is needed.
    Map listed_entities;
};

static json_t *prepare_file(void *context, size_t index) {
    const Modules *modules = context;
    const File *file = &modules->files.items[index];
    return file->unit ? preparation_compile(&modules->preparation, file->unit)
                      : preparation_run(file->preparation, file->path, &file->bytes);
}

static const Platform *platform_of(Modules *modules, const char *triple) {
    const Platform **known = map_get_string(&modules->platforms_by_triple, triple);
    if (known)
        return *known;
    known = ARENA_NEW(modules->arena, const Platform *);
    const Target *target = triple_target(modules->arena, triple);
    const Platform *platform = target ? platforms_get(modules->platforms, target->name) : NULL;
    if (platform)
        *known = platform_for_functions(modules->arena, platform, triple, target->layout.big_endian);
    map_put_string(modules->arena, &modules->platforms_by_triple, triple, known);
    return *known;
}

static const char *copy(Arena *arena, const json_t *object, const char *key) {
    return arena_format(arena, "%s", string_at(object, key));
}

static const Preparation *with_backend_flags(Arena *arena, const Preparation *preparation, const json_t *packed) {
    StringList flags = {0};
    JSON_EACH (flag, packed)
        VECTOR_PUSH(arena, &flags, arena_format(arena, "%s", json_string_value(flag)));
    Preparation *own = arena_copy(arena, preparation, sizeof *preparation);
    own->setting = setting_for_clang(arena, &flags);
    return own;
}

static void receive_file(void *context, size_t index, json_t *answer, const char *failure) {
    Modules *modules = context;
    Arena *arena = modules->arena;
    File *file = &modules->files.items[index];
    Diagnostics *diagnostics = modules->platforms->diagnostics;
    if (failure)
        diagnostics_file_error(diagnostics, file->path, "LLVM failed on this file or on its machine code: %s", failure);
    JSON_EACH (error, json_object_get(answer, "errors"))
        if (file->line && !json_integer_value(json_array_get(error, 1)))
            report_place_error(error, file->line);
    report_unpack_errors(diagnostics, json_object_get(answer, "errors"));
    JSON_EACH (packed, json_object_get(answer, "dependencies")) {
        Text path = preparation_unpack(arena, packed);
        ledger_add_input(text_string(&path));
    }
    const json_t *functions = json_object_get(answer, "functions");
    if (!json_array_size(functions) && !(functions && modules->is_whole))
        return;
    file->triple = copy(arena, answer, "triple");
    file->platform = platform_of(modules, file->triple);
    file->refusal = json_object_get(answer, "refusal") ? copy(arena, answer, "refusal") : NULL;
    file->is_triple_assumed = json_object_get(answer, "assumed");
    if (file->unit)
        file->bytes = preparation_unpack(arena, json_object_get(answer, "bitcode"));
    if (json_object_get(answer, "flags"))
        file->preparation = with_backend_flags(arena, file->preparation, json_object_get(answer, "flags"));
    file->object = preparation_unpack(arena, json_object_get(answer, "object"));
    file->assembly = preparation_unpack(arena, json_object_get(answer, "assembly"));
    const char *target =
        file->platform ? file->platform->target->name : arena_string(arena, file->triple, strcspn(file->triple, "-"));
    JSON_EACH (function, functions) {
        VECTOR_PUSH(arena, &modules->entries, (Entry){index, (size_t)number_at(function, "index")});
        VECTOR_PUSH(arena, &modules->positions, file->position);
        const char *path = json_object_get(function, "file") ? copy(arena, function, "file") : file->path;
        VECTOR_PUSH(arena, &modules->subjects,
                    (Subject){copy(arena, function, "name"), path, (unsigned)number_at(function, "line"),
                              (unsigned)number_at(function, "column"), target});
    }
}

// Returns false if there can be no machine code.
static bool set_up(Modules *modules, const ModulesOptions *options) {
    Arena *arena = modules->arena;
    Diagnostics *diagnostics = modules->platforms->diagnostics;
    Preparation *preparation = &modules->preparation;
    *preparation = (Preparation){.batch = options->batch, .code_path = options->code_path, .code = {.arena = arena}};
    preparation->wants_only_ir = options->wants_only_ir;
    preparation->culprit = options->culprit;
    modules->is_whole = options->is_whole;
    if (options->compiles_c)
        preparation->cc_seconds = options->cc_timeout > 0 ? options->cc_timeout : CC_SECONDS;
    if (options->llc)
        preparation->llc = (Llc){llc_command(arena, options->llc, &options->llc_flags),
                                 options->overrides,
                                 options->llc_timeout > 0 ? options->llc_timeout : LLC_SECONDS,
                                 options->omits_frame_pointers,
                                 options->llc_processor_seconds,
                                 options->llc_timeout <= 0};
    preparation->setting = setting_create(arena, options->overrides, &preparation->llc.command);
    preparation->setting.runs_clang = options->compiles_c;
    if (options->llc && !llc_exists(arena, &preparation->llc)) {
        diagnostics_file_error(diagnostics, options->llc, "there is no such program to run as llc");
        return false;
    }
    if (options->skips_llc)
        preparation->llc = (Llc){0};
    return !options->code_path ||
           files_read_bytes(options->code_path, LARGEST_FILE_MIB, &preparation->code, diagnostics);
}

static void note_assumed_triple(const Modules *modules) {
    const File *first = NULL;
    size_t count = 0;
    VECTOR_EACH (file, &modules->files)
        if (file->is_triple_assumed && !count++)
            first = file;
    if (first)
        fprintf(stderr, "%s: note: %s no target triple, so %s is assumed; --triple names one\n", first->path,
                count > 1 ? arena_format(modules->arena, "this module and %zu more have", count - 1) : "the module has",
                first->triple);
}

static void prepare_files(Modules *modules) {
    size_t longest = 0;
    VECTOR_EACH (file, &modules->files)
        longest = MAX(longest, file->bytes.length * BITCODE_DENSITY);
    progress_run_pool(&(Pool){.jobs = modules->files.count,
                              .workers = modules->preparation.batch->workers,
                              .seconds_per_job = READING_SECONDS +
                                                 LLC_RUNS * llc_seconds(&modules->preparation.llc, longest) +
                                                 4 * modules->preparation.cc_seconds,
                              .context = modules,
                              .work = prepare_file,
                              .deliver = receive_file},
                      "files read");
    note_assumed_triple(modules);
}

Modules *modules_load_variants(Arena *arena, const ModulesOptions *options, const ModuleVariant *variants, size_t count,
                               Platforms *platforms) {
    Modules *modules = ARENA_NEW(arena, Modules);
    *modules = (Modules){.arena = arena, .platforms = platforms, .is_share = true};
    modules->build = options->llc ? BUILD_UNKNOWN : BUILD_UPSTREAM; // The CHECK lines of LLVM's tests.
    if (!set_up(modules, options))
        return modules;
    for (const ModuleVariant *variant = variants; variant != variants + count; variant++) {
        Preparation *own = arena_copy(arena, &modules->preparation, sizeof *own);
        StringList command = llc_command(arena, options->llc ? options->llc : "llc", &options->llc_flags);
        VECTOR_EACH (flag, &variant->llc_flags)
            VECTOR_PUSH(arena, &command, *flag);
        own->setting = setting_create(arena, options->overrides, &command);
        own->llc.command = options->llc ? command : (StringList){0};
        own->suffix = variant->suffix;
        VECTOR_PUSH(arena, &modules->files,
                    (File){.path = variant->path,
                           .bytes = variant->bytes,
                           .preparation = own,
                           .line = variant->line,
                           .position = variant->position});
    }
    prepare_files(modules);
    return modules;
}

static void load_contents(Modules *modules, const ModulesOptions *options) {
    VECTOR_PUSH(modules->arena, &modules->files,
                (File){.path = options->paths.items[0],
                       .bytes = {.arena = modules->arena},
                       .preparation = &modules->preparation});
    text_append(&modules->files.items->bytes, options->contents);
    json_t *answer = prepare_file(modules, 0);
    receive_file(modules, 0, answer, NULL);
    json_decref(answer);
}

static void add_units(Modules *modules, const ModulesOptions *options) {
    UnitList units = units_find(modules->arena, &options->paths, options->cc, modules->platforms->diagnostics);
    VECTOR_EACH (unit, &units)
        VECTOR_PUSH(modules->arena, &modules->files,
                    (File){.path = unit->path, .unit = unit, .preparation = &modules->preparation});
}

Modules *modules_load(Arena *arena, const ModulesOptions *options, Platforms *platforms) {
    Diagnostics *diagnostics = platforms->diagnostics;
    Modules *modules = ARENA_NEW(arena, Modules);
    *modules = (Modules){.arena = arena, .platforms = platforms};
    if (options->contents) {
        if (set_up(modules, options))
            load_contents(modules, options);
        return modules;
    }
    size_t errors = diagnostics->errors.count;
    StringList paths =
        options->compiles_c ? (StringList){0} : files_find(arena, &options->paths, ".ll or .bc", diagnostics);
    if (!set_up(modules, options))
        return modules;
    if (options->compiles_c)
        add_units(modules, options);
    // With fewer files than shards, some shards would have nothing to do.
    unsigned shards = options->sharing ? options->sharing->options.shard.count : 0;
    modules->is_share = shards && paths.count >= shards;
    const bool *is_ours = modules->is_share ? report_share_files(options->sharing, &paths) : NULL;
    for (size_t i = 0; i < paths.count; i++) {
        File file = {
            .path = paths.items[i], .bytes = {.arena = arena}, .preparation = &modules->preparation, .position = i};
        if ((!is_ours || is_ours[i]) && files_read_bytes(file.path, LARGEST_FILE_MIB, &file.bytes, diagnostics))
            VECTOR_PUSH(arena, &modules->files, file);
    }
    prepare_files(modules);
    bool may_be_empty = is_ours || (options->is_whole && !options->batch->filters.count);
    if (!modules->subjects.count && !may_be_empty && diagnostics->errors.count == errors && !batch_is_interrupted())
        diagnostics_file_error(diagnostics, options->paths.items[0], "nothing to check: %s",
                               options->batch->filters.count ? "no function matches the filter"
                                                             : "no function is defined");
    return modules;
}

const Subject *modules_subjects(const Modules *modules, size_t *count) {
    *count = modules->subjects.count;
    return modules->subjects.items;
}

const size_t *modules_positions(const Modules *modules) {
    static const size_t NONE[1];
    return !modules->is_share ? NULL : modules->positions.count ? modules->positions.items : NONE;
}

size_t modules_variant(const Modules *modules, size_t index) {
    return modules->entries.items[index].file;
}

static const File *open_module(Modules *modules, const File *file) {
    if (modules->open == file)
        return file;
    modules_close(modules);
    Arena *arena = arena_create();
    const char *problem = NULL;
    modules->open = file;
    modules->open_arena = arena;
    modules->module =
        reader_open(arena, file->unit ? preparation_ir_name(arena, file->path) : file->path, text_string(&file->bytes),
                    file->bytes.length, file->preparation->setting.overrides.triple, &(Diagnostics){.arena = arena});
    if (!modules->module)
        fatal("LLVM cannot read %s again", file->path);
    if (file->object.length)
        modules->object = object_parse(arena, preparation_code_name(arena, file->preparation, file->path),
                                       file->object.data, file->object.length, &problem);
    if (modules->object && file->assembly.length)
        modules->object->assembly =
            source_create(arena, modules->object->path, file->assembly.data, file->assembly.length);
    if (modules->object && file->platform && !file->refusal)
        binding_add_symbols(arena, modules->module, file->platform->target, modules->object);
    return file;
}

static const File *open_file(Modules *modules, size_t index) {
    return open_module(modules, &modules->files.items[modules->entries.items[index].file]);
}

WholeModule modules_whole(Modules *modules) {
    if (modules->files.count != 1 || !modules->files.items->triple || modules->platforms->diagnostics->errors.count)
        return (WholeModule){0};
    const File *file = open_module(modules, modules->files.items);
    return (WholeModule){modules->module,
                         file->platform,
                         file->refusal,
                         file->path,
                         file->platform ? file->platform->target->name : file->triple,
                         setting_forces_emulated_tls(&file->preparation->setting)};
}

static Function apply_setting(Modules *modules, const File *file, Arena *arena, const IrFunction *ir) {
    const Preparation *preparation = file->preparation;
    Function function = setting_apply(arena, &preparation->setting, modules->build, file->platform, ir);
    if (!function.dispute || !preparation->llc.command.count)
        return function;
    const Target *usual = file->platform->target->usual;
    if (llc_accepts(arena, &preparation->llc, usual->triple, usual->probe))
        modules->build = BUILD_UPSTREAM;
    else if (llc_accepts(arena, &preparation->llc, usual->triple, "")) // So it was the instruction that it refused.
        modules->build = BUILD_PATCHED;
    return setting_apply(arena, &preparation->setting, modules->build, file->platform, ir);
}

// A loader enforces what the object's properties promise, so a port reads them beside the module's flags.
static const IrFunction *with_properties(Arena *arena, const Object *object, const IrFunction *ir) {
    StringList flags = object ? marks_properties(arena, object) : (StringList){0};
    if (!flags.count)
        return ir;
    VECTOR_EACH (flag, &ir->module_flags)
        VECTOR_PUSH(arena, &flags, *flag);
    IrFunction *marked = arena_copy(arena, ir, sizeof *ir);
    marked->module_flags = flags;
    return marked;
}

Function modules_compiled_function(Modules *modules, size_t index, Arena *arena, Diagnostics *diagnostics) {
    const File *file = open_file(modules, index);
    size_t which = modules->entries.items[index].index;
    if (!file->refusal)
        return apply_setting(
            modules, file, arena,
            with_properties(arena, modules->object,
                            reader_function(arena, modules->module, which, file->platform->operations, diagnostics)));
    IrFunction named = {.name = reader_function_name(modules->module, which),
                        .position = reader_function_position(modules->module, which)};
    return (Function){
        .ir = arena_copy(arena, &named, sizeof named), .triple = file->triple, .unsupported = file->refusal};
}

Function modules_function(Modules *modules, size_t index, Arena *arena, Diagnostics *diagnostics) {
    Function function = modules_compiled_function(modules, index, arena, diagnostics);
    if (ir_is_strict(function.ir))
        function.unsupported = "the attribute strictfp is not modelled";
    else if (function.ir->has_quad)
        function.unsupported = "the type fp128 is not modelled";
    else if (function.hardens_jumps || function.hardens_calls)
        function.unsupported = "hardening against straight-line speculation is not modelled";
    return function;
}

const Object *modules_object(Modules *modules, size_t index) {
    return open_file(modules, index)->refusal ? NULL : modules->object;
}

const Target *modules_target(Modules *modules, size_t index) {
    const File *file = open_file(modules, index);
    if (!modules->target)
        modules->target =
            setting_admit(modules->open_arena, &file->preparation->setting, modules->module, &(const char *){NULL});
    return modules->target;
}

static const char *digest_of(Arena *arena, const File *file) {
    Digest digest;
    digest_begin(&digest);
    digest_add(&digest, text_string(&file->bytes), file->bytes.length);
    digest_add(&digest, text_string(&file->object), file->object.length);
    Fingerprint fingerprint = digest_fingerprint(&digest);
    return arena_format(arena, "%s", fingerprint.text);
}

void modules_describe(void *context, size_t index, Text *input) {
    Modules *modules = *(Modules **)context;
    File *file = &modules->files.items[modules->entries.items[index].file];
    const Setting *setting = &file->preparation->setting;
    if (!file->digest)
        file->digest = digest_of(modules->arena, file);
    const char *const parts[] = {file->digest,
                                 file->triple,
                                 setting->overrides.cpu,
                                 setting->overrides.features,
                                 setting->default_cpu,
                                 setting->float_abi,
                                 setting->doubt,
                                 setting->has_tiny_code_model ? "tiny" : NULL,
                                 setting->emulates_tls && !*setting->emulates_tls ? "true" : setting->emulates_tls,
                                 file->refusal,
                                 setting->is_pic       ? "pic"
                                 : setting->runs_llc   ? "static"
                                 : setting->runs_clang ? "clang"
                                                       : NULL};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_format(input, "%s\n", parts[i] ? parts[i] : "");
    VECTOR_EACH (option, &setting->float_options)
        text_format(input, "%s\n", *option);
    text_format(input, "%zu %zu\n", (size_t)setting->small_data_size, modules->entries.items[index].index);
}

// Other RUN lines may decide whether the module is admitted, and how its code is assembled.
static void add_admission(Modules *modules, size_t index, Text *claim) {
    const char *refusal = open_file(modules, index)->refusal;
    text_format(claim, "%s\n", refusal ? refusal : modules_target(modules, index)->assembler_features);
}

void modules_add_claim(Modules *modules, size_t index, bool is_listed, const char *assembly, Text *claim) {
    const File *file = open_file(modules, index);
    const Setting *setting = &file->preparation->setting;
    const char *const parts[] = {file->triple, setting->overrides.cpu, setting->overrides.features,
                                 setting->default_cpu, setting->float_abi};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_format(claim, "%s\n", parts[i] ? parts[i] : "");
    VECTOR_EACH (option, &setting->float_options)
        text_format(claim, "%s\n", *option);
    if (is_listed)
        add_admission(modules, index, claim);
    IrModule *module = modules->module;
    size_t which = modules->entries.items[index].index;
    Map *entities = is_listed ? &modules->listed_entities : &modules->entities;
    if (!entities->count)
        *entities =
            identity_index(modules->open_arena, is_listed ? reader_listing(module) : reader_source(module)->text);
    Map names = is_listed ? identity_add_listed(claim, module, entities, which, assembly)
                          : identity_add_written(claim, module, entities, which, assembly);
    if (modules->object)
        identity_add_code(claim, module, which, file->platform ? file->platform->target : NULL, modules->object,
                          &names);
    else
        identity_add_unread(claim, file->unit ? &file->object : &modules->preparation.code);
}

void modules_identify(void *context, size_t index, Text *claim) {
    modules_add_claim(*(Modules **)context, index, false, "", claim);
}

void modules_close(Modules *modules) {
    if (!modules->open)
        return;
    reader_close(modules->module);
    arena_destroy(modules->open_arena);
    modules->open = NULL;
    modules->object = NULL;
    modules->target = NULL;
    modules->entities = modules->listed_entities = (Map){0};
}
