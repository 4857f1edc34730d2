#include "superopt/exports.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/template.h"
#include "function/triple.h"
#include "report/lit_checks.h"
#include "superopt/gains.h"
#include "superopt/pat.h"
#include "llvm/reader.h"

#include <ctype.h>

typedef struct {
    Arena *arena;
    Text text;
    Map written; // The names and the bodies so far.
} Output;

static bool is_new(Output *output, const char *key) {
    bool is_known = map_get_string(&output->written, key);
    map_put_string(output->arena, &output->written, key, output);
    return !is_known;
}

static const char *fresh_name(Output *output, const json_t *result) {
    const char *function = string_at(result, "name");
    char *stem = arena_format(output->arena, "%s%s", isalpha((unsigned char)*function) ? "" : "function_", function);
    for (char *at = stem; *at; at++)
        if (!text_is_word_character(*at))
            *at = '_';
    const char *name = stem;
    for (unsigned number = 2; !is_new(output, name); number++)
        name = arena_format(output->arena, "%s_%u", stem, number);
    return name;
}

static const char *rules_text(Output *output, const TargetResults *target) {
    text_format(&output->text, "target %s\n", target->target);
    VECTOR_EACH (result, &target->results)
        JSON_EACH (rule, gains_field(*result, "rules"))
            if (is_new(output, string_of(rule)))
                text_format(&output->text, "\nrule %s\n%s", fresh_name(output, *result), string_of(rule));
    return text_string(&output->text);
}

static void add_pattern(Output *output, const json_t *result, const json_t *pattern) {
    const char *text = string_at(pattern, "text");
    if (*text && !is_new(output, text))
        return;
    const char *name = fresh_name(output, result);
    text_format(&output->text, "\n// %s", name);
    if (gains_over_llc(result) > 0)
        text_format(&output->text, " gains %g by %s", gains_over_llc(result),
                    string_of(gains_field(result, "measure")));
    if (!*text)
        text_format(&output->text, "%s no pattern: %s", gains_over_llc(result) > 0 ? ", but has" : " has",
                    string_at(pattern, "obstacle"));
    text_append(&output->text, ".\n");
    for (const char *stem; (stem = strstr(text, PAT_STEM)); text = stem + strlen(PAT_STEM))
        text_format(&output->text, "%.*s%s", (int)(stem - text), text, name);
    text_append(&output->text, text);
}

static const char *patterns_text(Output *output, const TargetResults *target) {
    text_append(&output->text,
                "// Include this after the backend's instructions, and prove it with `isel-verify tablegen`.\n");
    VECTOR_EACH (result, &target->results)
        JSON_EACH (pattern, gains_field(*result, "patterns"))
            add_pattern(output, *result, pattern);
    return text_string(&output->text);
}

// The disassembly of an instruction that refers to a constant, or extends one, is not what llc writes.
static StringList checked_lines(Arena *arena, const json_t *code) {
    StringList lines = {0};
    JSON_EACH (line, json_object_get(code, "instructions")) {
        bool is_checked = !text_starts_with(string_of(line), "immext");
        JSON_EACH (constant, json_object_get(code, "constants"))
            is_checked &=
                !json_object_get(constant, "instruction") || (size_t)number_at(constant, "instruction") != line_index;
        if (is_checked)
            VECTOR_PUSH(arena, &lines, string_of(line));
    }
    return lines;
}

static const char *test_text(Output *output, const TargetResults *target) {
    Arena *arena = output->arena;
    const char *triple = NULL;
    VECTOR_EACH (each, &target->results) {
        const json_t *test = gains_field(*each, "test");
        const char *name = fresh_name(output, *each);
        triple = triple || !test ? triple : string_at(test, "triple");
        if (!test || !has_string(test, "triple", triple)) {
            text_format(&output->text, "\n; %s has no test: %s.\n", name,
                        test ? "it is for another triple"
                             : "it has branches, calls, globals, named types, or attributes that a test would lack");
            continue;
        }
        const char *ir = string_at(test, "function");
        StringList lines = checked_lines(arena, gains_field(*each, "found"));
        text_format(&output->text, "\n%s%.*s@%s%s", lit_checks(arena, name, &lines, !is_true_at(test, "packets")),
                    (int)strcspn(ir, "@"), ir, name, strchr(ir, '@') + 1);
    }
    if (!triple)
        return arena_format(arena, "; No code for %s gives a test.\n%s", target->target, text_string(&output->text));
    const Filling fillings[] = {{"triple", triple}, {"functions", text_string(&output->text)}, {0}};
    return lit_end_script(arena, template_fill(arena, "specs/superopt/test.ll.in", fillings));
}

void exports_write(Arena *arena, OutputKind kind, const char *path, const TargetResults *targets, size_t count,
                   Diagnostics *diagnostics) {
    static const char *(*const WRITERS[OUTPUT_COUNT])(Output *, const TargetResults *) = {
        [OUTPUT_RULES] = rules_text, [OUTPUT_PATTERNS] = patterns_text, [OUTPUT_TESTS] = test_text};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; i < count; i++) {
        const char *file =
            count == 1 ? path : arena_format(arena, "%.*s-%s%s", (int)(ending - path), path, targets[i].target, ending);
        if (file != path && path_is_irregular(file)) // The user has not named it, nor what it may lead to.
            diagnostics_file_error(diagnostics, file,
                                   "this is a link or a special file; remove it, or name another output");
        else
            report_write_output(file, WRITERS[kind](&(Output){arena, .text.arena = arena}, &targets[i]), diagnostics);
    }
}

static bool is_plain_word(const char *text) {
    return !text[text_word_length(text, "+-.,")];
}

// Whether the found code would be wrong for the function as a test has it, where a parameter is only a type.
static bool needs_more_than_types(const Function *function) {
    const IrFunction *ir = function->ir;
    VECTOR_EACH (parameter, &ir->parameters)
        if (parameter->copied || parameter->returned || parameter->is_inreg || parameter->stack_alignment)
            return true;
    return ir->is_variadic || ir_is_strict(ir) || function->landing_pad || function->float_options.count ||
           !text_equal(function->float_abi, triple_float_abi(function->triple));
}

// Those that say where values are passed, which results are right, or which code llc prefers.
static void add_attributes(Text *text, const IrFunction *ir) {
    static const char *const NAMES[] = {"use-soft-float",   "min-legal-vector-width",  "prefer-vector-width",
                                        "denormal-fp-math", "denormal-fp-math-f32",    "no-infs-fp-math",
                                        "no-nans-fp-math",  "no-signed-zeros-fp-math", "tune-cpu"};
    static const char *const KEYWORDS[] = {"minsize", "optsize"};
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
        if (map_get_string(&ir->attributes, KEYWORDS[i]))
            text_format(text, " %s", KEYWORDS[i]);
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        const char *value = map_get_string(&ir->attributes, NAMES[i]);
        if (value && is_plain_word(value))
            text_format(text, " \"%s\"=\"%s\"", NAMES[i], value);
    }
}

// A variable's name has its `%`, but not the quotes that it may need.
static const char *spelt_as_ir(Arena *arena, const char *name) {
    size_t digits = strspn(name + 1, "0123456789");
    if (!name[1 + (digits ? digits : text_word_length(name + 1, ".-$"))])
        return name;
    Text text = {.arena = arena};
    for (const char *at = name + 1; *at; at++)
        text_format(&text, *at >= ' ' && *at <= '~' && !strchr("\"\\", *at) ? "%c" : "\\%02X", (unsigned char)*at);
    return arena_format(arena, "%%\"%s\"", text_string(&text));
}

// LLVM's verifier allows no empty one among them.
static const char *features_text(Arena *arena, const IrFunction *ir, const TargetOverrides *overrides) {
    const char *own = map_get_string(&ir->attributes, "target-features");
    StringList features = text_split(
        arena, arena_format(arena, "%s,%s", own ? own : "", overrides->features ? overrides->features : ""), ",");
    Text text = {.arena = arena};
    VECTOR_EACH (feature, &features) {
        text_separate(&text, ",");
        text_append(&text, *feature);
    }
    return text_string(&text);
}

// It does not if it names a type of its module.
static bool stands_alone(Arena *arena, const char *function, const char *triple) {
    const char *text =
        arena_format(arena, "%.*s@f%s", (int)strcspn(function, "@"), function, strchr(function, '@') + 1);
    IrModule *module = reader_open(arena, "the test", text, strlen(text), triple, &(Diagnostics){.arena = arena});
    if (module)
        reader_close(module);
    return module != NULL;
}

// Its name is left out, after the `@`.
const char *exports_function_text(Arena *arena, const Function *function, const TargetOverrides *overrides) {
    static const char *const EXTENSIONS[] = {
        [EXTEND_NONE] = "", [EXTEND_ZERO] = " zeroext", [EXTEND_SIGN] = " signext"};
    const IrFunction *ir = function->ir;
    const char *features = features_text(arena, ir, overrides);
    if (ir->blocks.count != 1 || ir->globals.count || !is_plain_word(features) || !is_plain_word(function->triple) ||
        needs_more_than_types(function))
        return NULL;
    Text text = {.arena = arena};
    text_format(&text, "define%s%s %s @(",
                text_equal(ir->convention, "ccc") ? "" : arena_format(arena, " %s", ir->convention),
                EXTENSIONS[ir->result_extension], type_format(arena, ir->result));
    VECTOR_EACH (parameter, &ir->parameters) {
        const IrVariable *variable = &ir->code.variables.items[parameter->variable];
        text_format(&text, "%s%s%s %s", parameter == ir->parameters.items ? "" : ", ",
                    type_format(arena, variable->type), EXTENSIONS[parameter->extension],
                    spelt_as_ir(arena, variable->name));
    }
    text_format(&text, ") nounwind \"target-cpu\"=\"%s\" \"target-features\"=\"%s\"", function->cpu, features);
    add_attributes(&text, ir);
    text_append(&text, " {\n");
    VECTOR_EACH (instruction, &ir->code.instructions)
        text_format(&text, "  %s\n", window_plain_line(arena, instruction->text));
    text_format(&text, "  %s\n}\n", window_plain_line(arena, ir->blocks.items[0].exit_text));
    return stands_alone(arena, text_string(&text), function->triple) ? text_string(&text) : NULL;
}
