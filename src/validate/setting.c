#include "validate/setting.h"

#include "base/text.h"
#include "validate/port.h"

#include <assert.h>

// Their conventions or their object files differ from those of ELF systems.
static const char *const OTHER_SYSTEMS[] = {"windows", "darwin", "macos", "ios", "tvos",  "watchos",
                                            "cygwin",  "uefi",   "mingw", "x32", "macho", "coff"};

// The value of a flag that is written as -name=value, --name=value or -name value.
static const char *flag_value(const StringList *flags, size_t index, const char *name) {
    const char *flag = flags->items[index];
    flag += strspn(flag, "-");
    if (flag == flags->items[index] || !text_starts_with(flag, name))
        return NULL;
    flag += strlen(name);
    return *flag == '=' ? flag + 1 : !*flag && index + 1 < flags->count ? flags->items[index + 1] : NULL;
}

Setting setting_create(Arena *arena, TargetOverrides overrides, const StringList *llc_flags) {
    Setting setting = {.overrides = overrides};
    Text features = {.arena = arena};
    for (size_t i = 0; i < llc_flags->count; i++) {
        const char *flag = llc_flags->items[i];
        assert(flag);
        if (flag_value(llc_flags, i, "mtriple") && !overrides.triple)
            setting.overrides.triple = flag_value(llc_flags, i, "mtriple");
        else if (flag_value(llc_flags, i, "mcpu"))
            setting.default_cpu = flag_value(llc_flags, i, "mcpu");
        else if (flag_value(llc_flags, i, "mattr"))
            text_format(&features, "%s,", flag_value(llc_flags, i, "mattr"));
        else if (flag_value(llc_flags, i, "float-abi"))
            setting.float_abi = flag_value(llc_flags, i, "float-abi");
        else if (strstr(flag, "-fp-math") || strstr(flag, "-fp-contract"))
            setting.doubt = arena_format(arena, "llc's %s might allow it", flag);
    }
    text_append(&features, overrides.features ? overrides.features : "");
    setting.overrides.features = text_string(&features);
    return setting;
}

static bool is_for_other_system(const char *triple) {
    for (size_t i = 0; i < COUNT_OF(OTHER_SYSTEMS); i++)
        if (strstr(triple, OTHER_SYSTEMS[i]))
            return true;
    return false;
}

const Target *setting_target(Arena *arena, const char *triple) {
    StringList names = target_names(arena);
    VECTOR_EACH (name, &names) {
        // A triple starts with its target's name, so no other description need be read.
        if (!text_starts_with(triple, *name) || is_for_other_system(triple))
            continue;
        SourceList description = files_embedded(arena, arena_format(arena, "specs/%s.xml", *name));
        Target *target = target_parse(arena, description.items[0], &(Diagnostics){.arena = arena});
        const TripleArchitecture *architecture =
            target && port_of(target) ? target_architecture(arena, target, triple) : NULL;
        if (!architecture)
            continue;
        target->triple = triple;
        target->layout.big_endian = architecture->big_endian;
        return target;
    }
    return NULL;
}

// LLVM has many features that only tune its choices. Those, and any that nothing here requires, are passed over.
static void apply_features(Function *function, const StringList *named) {
    const Target *target = function->platform->target;
    VECTOR_EACH (name, named) {
        const Feature *feature = target_feature(target, *name + (**name == '+' || **name == '-'));
        if (feature)
            function->features = **name == '-' ? target_without_feature(target, function->features, feature)
                                               : features_union(function->features, feature->implied);
    }
}

static const char *attribute(const IrFunction *function, const char *name, const char *fallback) {
    const char *value = map_get_string(&function->attributes, name);
    return value && *value ? value : fallback;
}

// Which vector width a processor prefers is a matter of tuning, but decides how vectors are passed.
static void apply_tuning(Function *function) {
    static const char NARROW[] = "prefer-256-bit";
    const Target *target = function->platform->target;
    const Processor *tuned = target_processor(target, attribute(function->ir, "tune-cpu", function->cpu));
    if (!tuned || !target_feature(target, NARROW))
        return;
    function->features = target_without_feature(target, function->features, target_feature(target, NARROW));
    if (target_has(target, tuned->features, NARROW))
        function_add_feature(function, NARROW);
}

Function setting_apply(Arena *arena, const Setting *setting, const Platform *platform, const IrFunction *ir) {
    const Target *target = platform->target;
    const TripleArchitecture *architecture = target_architecture(arena, target, target->triple);
    Function function = {.ir = ir,
                         .unsupported = ir->unsupported,
                         .platform = platform,
                         .triple = target->triple,
                         .doubt = setting->doubt};
    function.cpu = setting->overrides.cpu ? setting->overrides.cpu : attribute(ir, "target-cpu", setting->default_cpu);
    if (!function.cpu || text_equal(function.cpu, "generic"))
        function.cpu = architecture->cpu;
    const Processor *processor = target_processor(target, function.cpu);
    if (!processor) {
        function.unsupported =
            arena_format(arena, "the processor %s is not known; --cpu and --features can describe it", function.cpu);
        return function;
    }
    function.features = features_union(architecture->features, processor->features);
    apply_tuning(&function);
    const char *overriding = setting->overrides.features ? setting->overrides.features : "";
    StringList named =
        text_split(arena, arena_format(arena, "%s,%s", attribute(ir, "target-features", ""), overriding), ", ");
    apply_features(&function, &named);
    if (text_equal(attribute(ir, "use-soft-float", ""), "true"))
        function_add_feature(&function, "soft-float");
    function.passes_floats_as_integers = function_has(&function, "soft-float");
    port_of(target)->convention->complete(&function, &named, setting->float_abi);
    return function;
}
