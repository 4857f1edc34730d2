#include "function/setting.h"

#include "base/known.h"
#include "function/triple.h"
#include "targets/port.h"
#include "llvm/properties.h"

#include <stdlib.h>
#include <strings.h>

enum {
    USUAL_SMALL_DATA_SIZE = 8,
};

static const char LLC_FLAGS[] = "llc-flags";
// Those of the accepted flags that llc lets have any value, even one that looks like a flag.
static const char FLAGS_OF_ANY_TEXT[] =
    "-mcpu -break-anti-dependencies -debug-only -filter-print-funcs -pass-remarks -pass-remarks-analysis "
    "-pass-remarks-filter -pass-remarks-missed -pass-remarks-output -print-after -print-before "
    "-print-*-name -print-*-path -split-dwarf-file -verify-*-funcs";
static const char MODULE_FLAGS[] = "module-flags";

// The list has a flag by its name if all of its values are alike, and otherwise as "-name=value".
static const char *flag_refusal(Arena *arena, const char *name, const char *value) {
    bool is_listed_bare = known_status(LLC_FLAGS, name) != KNOWN_UNLISTED;
    return known_refusal(arena, LLC_FLAGS,
                         is_listed_bare || !*value ? name : arena_format(arena, "%s=%s", name, value));
}

static bool is_true(const char *value) {
    return !*value || !strcasecmp(value, "true") || text_equal(value, "1");
}

// The last mention of an option counts.
static void read_float_option(Arena *arena, Setting *setting, const char *option, bool is_on) {
    StringList *options = &setting->float_options;
    size_t kept = 0;
    VECTOR_EACH (other, options)
        if (!text_equal(*other, option))
            options->items[kept++] = *other;
    options->count = kept;
    if (is_on)
        VECTOR_PUSH(arena, options, option);
    const char *last = options->count ? VECTOR_LAST(options) : NULL;
    setting->doubt = !last                             ? NULL
                     : text_equal(last, "fp-contract") ? "llc's -fp-contract=fast might allow it"
                                                       : arena_format(arena, "llc's -enable-%s might allow it", last);
}

static void read_flag(Arena *arena, Setting *setting, const char *name, const char *value) {
    if (!setting->refusal)
        setting->refusal = flag_refusal(arena, name, value);
    if (text_equal(name, "-mtriple"))
        setting->overrides.triple = *value ? value : NULL;
    else if (text_equal(name, "-march"))
        setting->architecture = value;
    else if (text_equal(name, "-mcpu"))
        setting->default_cpu = *value ? value : NULL;
    else if (text_equal(name, "-mattr"))
        setting->overrides.features =
            arena_format(arena, "%s%s,", setting->overrides.features, text_lower_case(arena, value, strlen(value)));
    else if (text_equal(name, "-relocation-model"))
        setting->is_pic = text_equal(value, "pic");
    else if (text_equal(name, "-code-model"))
        setting->has_tiny_code_model = text_equal(value, "tiny");
    else if (text_equal(name, "-emulated-tls"))
        setting->emulates_tls = value;
    else if (text_equal(name, "-hexagon-small-data-threshold"))
        setting->small_data_size = strtoull(value, NULL, 0);
    else if (text_equal(name, "-float-abi"))
        setting->float_abi = text_equal(value, "default") ? NULL : value;
    else if (text_starts_with(name, "-enable-") && text_ends_with(name, "-fp-math"))
        read_float_option(arena, setting, name + strlen("-enable-"), is_true(value));
    else if (text_equal(name, "-fp-contract"))
        read_float_option(arena, setting, name + 1, text_equal(value, "fast"));
}

// A flag is written as -name=value, --name=value or -name value. Words before the first flag name the program.
Setting setting_create(Arena *arena, TargetOverrides overrides, const StringList *llc_command) {
    Setting setting = {.overrides = {.cpu = overrides.cpu, .features = ""},
                       .runs_llc = llc_command->count > 0,
                       .small_data_size = USUAL_SMALL_DATA_SIZE};
    for (size_t i = 1; i < llc_command->count; i++) {
        const char *word = llc_command->items[i];
        if (*word == '@' && !setting.refusal)
            setting.refusal = arena_format(arena, "llc's flags in %s are not read", word);
        if (*word != '-')
            continue;
        word += word[1] == '-';
        const char *name = arena_string(arena, word, strcspn(word, "="));
        const char *value = word[strlen(name)] ? word + strlen(name) + 1 : "";
        const char *next = i + 1 < llc_command->count ? llc_command->items[i + 1] : "@";
        if (!word[strlen(name)] && *next != '@' && (*next != '-' || text_equal(name, "-mattr")))
            value = llc_command->items[++i];
        else if (!word[strlen(name)] && !setting.refusal && text_matches_any(name, FLAGS_OF_ANY_TEXT))
            setting.refusal = arena_format(arena, "llc's flag %s lacks its value, and would take the next flag", name);
        read_flag(arena, &setting, name, value);
    }
    if (overrides.triple && *overrides.triple)
        setting.overrides.triple = overrides.triple;
    if (overrides.features)
        setting.overrides.features = arena_format(arena, "%s%s", setting.overrides.features, overrides.features);
    return setting;
}

Setting setting_for_clang(Arena *arena, const StringList *flags) {
    StringList command = {0};
    VECTOR_PUSH(arena, &command, "llc");
    VECTOR_EACH (flag, flags)
        VECTOR_PUSH(arena, &command, *flag);
    Setting setting = setting_create(arena, (TargetOverrides){0}, &command);
    setting.runs_llc = setting.is_pic = false;
    setting.runs_clang = true;
    return setting;
}

bool setting_assumes_triple(const Setting *setting, const IrModule *module) {
    return !setting->overrides.triple && !properties_name_triple(module);
}

static const char *float_abi_of(const Setting *setting, const char *triple) {
    return setting->float_abi ? setting->float_abi : triple_float_abi(triple);
}

// Some versions of LLVM obey these flags and others ignore them, so one is accepted only where that makes no
// difference.
static const char *module_flag_refusal(Arena *arena, const Setting *setting, const Target *target, const char *flag) {
    if (known_status(MODULE_FLAGS, flag) != KNOWN_MODELLED || text_starts_with(flag, "cf-protection-") ||
        text_starts_with(flag, "stack-protector-"))
        return known_refusal(arena, MODULE_FLAGS, flag);
    const char *usual = text_starts_with(flag, "float-abi=")
                            ? float_abi_of(setting, target->triple)
                            : arena_format(arena, "%u", target->convention.stack_alignment);
    if (text_equal(strchr(flag, '=') + 1, usual))
        return NULL;
    return arena_format(arena, "the module flag %s is not modelled where the target has %s", flag, usual);
}

static const char *module_refusal(Arena *arena, const Setting *setting, const IrModule *module, const Target *target) {
    const char *triple = target->triple;
    if (setting->refusal)
        return setting->refusal;
    if (setting->architecture && !triple_has_architecture(arena, triple, setting->architecture))
        return arena_format(arena,
                            "llc's flag -march=%s changes the triple %s; --triple can name the one that is meant",
                            setting->architecture, triple);
    const char *other = setting_assumes_triple(setting, module)
                            ? triple_other_in_run_lines(arena, triple, reader_source(module)->text)
                            : NULL;
    if (other)
        return arena_format(arena, "the module has no triple, and its RUN lines name %s, not %s; --triple names one",
                            other, triple);
    const char *difference = properties_layout_difference(module, target);
    if (difference)
        return arena_format(arena, "a datalayout that differs from that of %s in %s is not modelled", triple,
                            difference);
    StringList flags = properties_flags(module);
    const char *refusal = NULL;
    for (size_t i = 0; i < flags.count && !refusal; i++)
        refusal = module_flag_refusal(arena, setting, target, flags.items[i]);
    return refusal;
}

const Target *setting_admit(Arena *arena, const Setting *setting, const IrModule *module, const char **refusal) {
    const Target *target = triple_target(arena, reader_triple(module));
    *refusal = target ? module_refusal(arena, setting, module, target) : triple_refusal(arena, reader_triple(module));
    if (!target || *refusal)
        return NULL;
    // Duplexes are the assembler's choice, so it must not make them where they may be turned off.
    if (!target->packet_words ||
        (!strstr(setting->overrides.features, "-duplex") && !strstr(reader_source(module)->text, "-duplex")))
        return target;
    Target *plain = arena_copy(arena, target, sizeof *target);
    plain->assembler_features = arena_format(arena, "%s,-duplex", target->assembler_features);
    return plain;
}

static const char *attribute(const IrFunction *function, const char *name, const char *fallback) {
    const char *value = map_get_string(&function->attributes, name);
    return value ? value : fallback;
}

// To LLVM an empty name is not an absent one: it stands for the architecture's own processor, whatever else is named.
static const char *processor_or_base(const char *name, const TripleArchitecture *architecture) {
    return *name ? name : architecture->cpu;
}

static const char *processor_refusal(Arena *arena, const char *name) {
    static const char LIST[] = "processors";
    return arena_format(arena, "%s%s", known_refusal(arena, LIST, name),
                        known_status(LIST, name) == KNOWN_UNLISTED ? "; --cpu and --features can describe it" : "");
}

// Which vector width a processor prefers is a matter of tuning, but decides how vectors are passed. Returns false if it
// is not known.
static bool apply_tuning(Subtarget *subtarget, const char *processor) {
    static const char NARROW[] = "prefer-256-bit";
    Subtarget tuned = {.arena = subtarget->arena, .target = subtarget->target};
    bool is_known = subtarget_add_processor(&tuned, processor);
    (subtarget_has(&tuned, NARROW) ? subtarget_add : subtarget_remove)(subtarget, NARROW);
    return is_known;
}

// Returns why the function's processor or features are not modelled, or NULL.
static const char *resolve(Subtarget *subtarget, const Setting *setting, Function *function) {
    const Target *target = subtarget->target;
    const IrFunction *ir = function->ir;
    const TripleArchitecture *architecture = target_architecture(subtarget->arena, target, target->triple);
    const char *cpu = setting->default_cpu ? setting->default_cpu : architecture->cpu;
    function->cpu = setting->overrides.cpu ? setting->overrides.cpu
                                           : processor_or_base(attribute(ir, "target-cpu", cpu), architecture);
    if (!subtarget_add_processor(subtarget, function->cpu))
        return processor_refusal(subtarget->arena, function->cpu);
    subtarget_add_all(subtarget, &architecture->features);
    if (text_equal(function->cpu, architecture->cpu))
        subtarget_add_all(subtarget, &architecture->defaults);
    const char *tuning = processor_or_base(attribute(ir, "tune-cpu", function->cpu), architecture);
    bool is_tuning_known = apply_tuning(subtarget, tuning);
    const char *features = attribute(ir, "target-features", "");
    if (strchr(features, ' '))
        return "a space in target-features is not modelled: LLVM ignores the features on both sides of it";
    subtarget_apply(subtarget, features);
    subtarget_apply(subtarget, setting->overrides.features);
    if (text_equal(attribute(ir, "use-soft-float", ""), "true")) {
        if (text_list_contains(&subtarget->removed, "soft-float"))
            return "use-soft-float beside the feature -soft-float is not modelled: back ends differ on which counts";
        subtarget_add(subtarget, "soft-float");
    }
    if (!is_tuning_known && subtarget_has(subtarget, "avx512vl"))
        return arena_format(subtarget->arena, "the vector width that the processor %s prefers is not known", tuning);
    return subtarget_refusal(subtarget);
}

bool setting_forces_emulated_tls(const Setting *setting) {
    return setting->emulates_tls && is_true(setting->emulates_tls);
}

static Function apply(Arena *arena, const Setting *setting, bool follows_upstream, const Platform *platform,
                      const IrFunction *ir) {
    const Target *target = platform->target;
    Function function = {.ir = ir,
                         .unsupported = ir->unsupported,
                         .platform = platform,
                         .triple = target->triple,
                         .doubt = setting->doubt,
                         .float_options = setting->float_options};
    // llc follows its own flags alone.
    function.is_pic = setting->runs_llc ? setting->is_pic
                                        : text_list_contains(&ir->module_flags, "PIC Level=1") ||
                                              text_list_contains(&ir->module_flags, "PIC Level=2");
    function.is_for_library = function.is_pic && !text_list_contains(&ir->module_flags, "PIE Level=1") &&
                              !text_list_contains(&ir->module_flags, "PIE Level=2");
    bool has_flags = setting->runs_llc || setting->runs_clang;
    // Most builds of clang ask for a PIE by default, so those flags say little about code that came from elsewhere.
    function.may_be_static = !function.is_pic || !(function.is_for_library || has_flags);
    function.small_data_size = setting->small_data_size;
    function.has_small_code_model = has_flags && !setting->has_tiny_code_model;
    function.emulates_tls =
        setting->emulates_tls ? setting_forces_emulated_tls(setting) : has_flags && triple_emulates_tls(target->triple);
    Subtarget subtarget = {.arena = arena, .target = target, .follows_upstream = follows_upstream};
    const char *refusal = resolve(&subtarget, setting, &function);
    if (refusal) {
        function.unsupported = refusal;
        return function;
    }
    const ConventionPort *convention = port_of(target)->convention;
    function.float_abi = float_abi_of(setting, target->triple);
    convention->complete(&function, &subtarget, function.float_abi);
    function.features = subtarget_features(&subtarget);
    if (convention->choose_floats)
        convention->choose_floats(&function);
    return function;
}

static bool has_vector(const Type *type) {
    bool found = type->kind == TYPE_VALUE && type->shape.is_vector;
    VECTOR_EACH (field, &type->fields)
        found |= has_vector(*field);
    return found;
}

static bool passes_vector(const IrFunction *ir) {
    bool found = has_vector(ir->result);
    VECTOR_EACH (parameter, &ir->parameters)
        found |= has_vector(ir->code.variables.items[parameter->variable].type);
    VECTOR_EACH (instruction, &ir->code.instructions)
        found |= instruction->opcode == IR_CALL && passes_vector(&instruction->call->signature);
    return found;
}

Function setting_apply(Arena *arena, const Setting *setting, LlvmBuild build, const Platform *platform,
                       const IrFunction *ir) {
    const Target *target = platform->target;
    Function function = apply(arena, setting, build == BUILD_UPSTREAM, platform, ir);
    if (build != BUILD_UNKNOWN || !target->probe || function.unsupported)
        return function;
    function.disputed = apply(arena, setting, true, platform, ir).features;
    if (features_include(function.features, function.disputed))
        return function;
    const char *name = target_missing_features(arena, target, function.features, function.disputed);
    function.dispute = arena_format(
        arena, "builds of LLVM disagree on whether this function has %s, so name +%s or -%s among its features", name,
        name, name);
    if (passes_vector(ir))
        function.unsupported =
            arena_format(arena, "the features decide how vectors are passed, and %s", function.dispute);
    return function;
}
