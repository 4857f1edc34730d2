#include "function/preparation.h"

#include "base/ledger.h"
#include "function/stubs.h"
#include "targets/port.h"
#include "llvm/assembler.h"
#include "llvm/reader.h"

#include <sodium.h>
#include <unistd.h>

typedef struct {
    const Preparation *preparation;
    Arena *arena;
    Diagnostics *diagnostics;
    const char *path;
    const Text *bytes;
    const IrModule *module;
    const Target *target;
    const Unit *unit;      // Or NULL.
    const Text *code;      // NULL if it is to come from llc, or there is none.
    const char **failures; // See Stubs.
} Preparer;

json_t *preparation_pack(Arena *arena, const char *bytes, size_t size) {
    size_t room = sodium_base64_encoded_len(size, sodium_base64_VARIANT_ORIGINAL);
    return json_string_nocheck(sodium_bin2base64(arena_allocate(arena, room), room, (const unsigned char *)bytes, size,
                                                 sodium_base64_VARIANT_ORIGINAL));
}

Text preparation_unpack(Arena *arena, const json_t *packed) {
    size_t length = json_string_length(packed);
    Text text = {.arena = arena, .data = arena_allocate(arena, length + 1), .capacity = length + 1};
    if (packed && sodium_base642bin((unsigned char *)text.data, length, json_string_value(packed), length, NULL,
                                    &text.length, NULL, sodium_base64_VARIANT_ORIGINAL) != 0)
        fatal("a worker's answer is damaged");
    return text;
}

const char *preparation_ir_name(Arena *arena, const char *path) {
    return arena_format(arena, "the IR of %s", path);
}

const char *preparation_code_name(Arena *arena, const Preparation *preparation, const char *path) {
    if (!preparation->code_path && !preparation->llc.command.count)
        return arena_format(arena, "the object of %s", path);
    return preparation->code_path ? preparation->code_path
                                  : arena_format(arena, "%s's output for %s", preparation->llc.command.items[0], path);
}

static const Object *read_code(const Preparer *preparer, const Text *code, Diagnostics *diagnostics) {
    const char *name = preparation_code_name(preparer->arena, preparer->preparation, preparer->path);
    const char *bytes = text_string(code);
    const char *problem = NULL;
    if (!object_is_elf(bytes, code->length) && strlen(bytes) == code->length)
        return object_assemble(preparer->arena, preparer->target,
                               source_create(preparer->arena, name, bytes, code->length), diagnostics);
    const Object *object = object_parse(preparer->arena, name, bytes, code->length, &problem);
    const Target *target = preparer->target;
    if (problem)
        diagnostics_file_error(diagnostics, name, "cannot read it as machine code: %s", problem);
    else if (object->machine != port_of(target)->code->machine || object->big_endian != target->layout.big_endian)
        diagnostics_file_error(diagnostics, name, "the object is not for %s, which is the triple of %s", target->triple,
                               preparer->path);
    else
        return object;
    return NULL;
}

// LLVM registers its passes and binds its symbols on first use. The child that assembles each file inherits that.
static void warm_up_assembler(const Preparer *preparer) {
    static unsigned files;
    if (++files == 2) // One file alone gains nothing.
        assembler_assemble(preparer->arena, preparer->target, ".text\n");
}

// Text that llc prints and LLVM's assembler then rejects says nothing about the code, so llc is asked for an object.
static const Object *compile(const Preparer *preparer) {
    const Llc *llc = &preparer->preparation->llc;
    Stubs stubs = {
        llc, preparer->path, preparer->bytes, preparer->module, preparer->failures, preparer->preparation->culprit};
    const Object *object = NULL;
    if (!reader_is_safe_to_compile(preparer->module, preparer->diagnostics))
        return NULL;
    warm_up_assembler(preparer);
    for (int wants_object = 0; wants_object <= 1 && !object; wants_object++) {
        Text code = {.arena = preparer->arena};
        Diagnostics ignored = {.arena = preparer->arena};
        const char *failure = stubs_compile(&stubs, wants_object, &code);
        if (failure) {
            diagnostics_file_error(preparer->diagnostics, preparer->path, "%s %s", llc->command.items[0], failure);
            return NULL;
        }
        object = read_code(preparer, &code, wants_object ? preparer->diagnostics : &ignored);
        if (ignored.errors.count && assembler_names_limit(VECTOR_LAST(&ignored.errors).message)) {
            diagnostics_add(preparer->diagnostics, VECTOR_LAST(&ignored.errors));
            return NULL;
        }
    }
    return object;
}

static const char *subject_name(const Preparer *preparer, size_t index) {
    const char *name = reader_function_name(preparer->module, index);
    const char *suffix = preparer->preparation->suffix;
    return suffix ? arena_format(preparer->arena, "%s%s", name, suffix) : name;
}

static json_t *describe_function(const Preparer *preparer, size_t index) {
    LineAndColumn place = position_resolve(reader_function_position(preparer->module, index));
    const char *file = NULL;
    if (preparer->unit) {
        SourceOrigin origin = reader_function_origin(preparer->module, index);
        const char *directory = clang_resolve_path(preparer->arena, preparer->unit->directory, origin.directory);
        file = clang_resolve_path(preparer->arena, directory, origin.file);
        // A flag may have mapped the path to one that does not exist.
        bool is_known = origin.line && access(file, F_OK) == 0;
        place = (LineAndColumn){.line = is_known ? origin.line : 0, .column = is_known};
        if (!is_known || text_equal(file, clang_resolve_path(preparer->arena, NULL, preparer->path)))
            file = NULL;
    }
    return json_pack("{s:i, s:o, s:i, s:i, s:o*}", "index", (int)index, "name",
                     result_string(subject_name(preparer, index)), "line", (int)place.line, "column", (int)place.column,
                     "file", file ? result_string(file) : NULL);
}

static bool is_selected(const Preparer *preparer, size_t index) {
    const BatchOptions *batch = preparer->preparation->batch;
    return batch_selects(batch, reader_function_name(preparer->module, index)) ||
           batch_selects(batch, subject_name(preparer, index));
}

// Those on which llc failed are reported instead.
static json_t *list_functions(const Preparer *preparer) {
    json_t *functions = json_array();
    for (size_t i = 0; i < reader_function_count(preparer->module); i++) {
        if (!is_selected(preparer, i))
            continue;
        if (preparer->failures[i])
            diagnostics_error(preparer->diagnostics, reader_function_position(preparer->module, i), "on @%s, %s %s",
                              reader_function_name(preparer->module, i), preparer->preparation->llc.command.items[0],
                              preparer->failures[i]);
        else
            json_array_append_new(functions, describe_function(preparer, i));
    }
    return functions;
}

static void prepare(Preparer *preparer, json_t *answer) {
    const Preparation *preparation = preparer->preparation;
    size_t count = reader_function_count(preparer->module);
    preparer->failures = ARENA_ARRAY(preparer->arena, const char *, count);
    bool wants_code = false;
    for (size_t i = 0; i < count && (preparer->code || preparation->llc.command.count); i++)
        wants_code |= is_selected(preparer, i);
    const char *refusal = NULL;
    const Target *target = setting_admit(preparer->arena, &preparation->setting, preparer->module, &refusal);
    preparer->target = wants_code && !refusal ? target : NULL;
    const Object *object = NULL;
    if (preparer->target)
        object = preparer->code ? read_code(preparer, preparer->code, preparer->diagnostics) : compile(preparer);
    if (object)
        json_object_set_new(answer, "object", preparation_pack(preparer->arena, object->bytes, object->size));
    else if (refusal && preparer->unit && preparer->code)
        json_object_set_new(answer, "object",
                            preparation_pack(preparer->arena, text_string(preparer->code), preparer->code->length));
    if (object && object->assembly)
        json_object_set_new(answer, "assembly",
                            preparation_pack(preparer->arena, object->assembly->text, object->assembly->length));
    if (object || !preparer->target)
        json_object_set_new(answer, "functions", list_functions(preparer));
    json_object_set_new(answer, "triple", result_string(reader_triple(preparer->module)));
    if (refusal)
        json_object_set_new(answer, "refusal", result_string(refusal));
    else if (setting_assumes_triple(&preparation->setting, preparer->module))
        json_object_set_new(answer, "assumed", json_true());
}

// It ends the arena.
static json_t *finish(Preparer *preparer, json_t *answer) {
    const char *name = preparer->unit ? preparation_ir_name(preparer->arena, preparer->path) : preparer->path;
    IrModule *module = preparer->diagnostics->errors.count
                           ? NULL
                           : reader_open(preparer->arena, name, text_string(preparer->bytes), preparer->bytes->length,
                                         preparer->preparation->setting.overrides.triple, preparer->diagnostics);
    if (module) {
        preparer->module = module;
        prepare(preparer, answer);
        reader_close(module);
    }
    json_object_set_new(answer, "errors", report_pack_errors(preparer->diagnostics));
    arena_destroy(preparer->arena);
    return answer;
}

json_t *preparation_run(const Preparation *preparation, const char *path, const Text *bytes) {
    Diagnostics diagnostics = {.arena = arena_create()};
    return finish(&(Preparer){preparation, diagnostics.arena, &diagnostics, path, bytes,
                              .code = preparation->code_path ? &preparation->code : NULL},
                  json_object());
}

json_t *preparation_compile(const Preparation *preparation, const Unit *unit) {
    Arena *arena = arena_create();
    Diagnostics diagnostics = {.arena = arena};
    Text bitcode = {.arena = arena};
    Text object = {.arena = arena};
    StringList read =
        ledger_has_file_at_risk() ? clang_dependencies(arena, unit, preparation->cc_seconds) : (StringList){0};
    json_t *answer = json_pack("{s:[]}", "dependencies");
    VECTOR_EACH (path, &read)
        json_array_append_new(json_object_get(answer, "dependencies"), preparation_pack(arena, *path, strlen(*path)));
    if (clang_compile(unit, preparation->cc_seconds, &bitcode, preparation->wants_only_ir ? NULL : &object,
                      &diagnostics))
        json_object_set_new(answer, "bitcode", preparation_pack(arena, bitcode.data, bitcode.length));
    Preparation own = *preparation;
    if (!diagnostics.errors.count) {
        StringList flags = clang_backend_flags(arena, unit, preparation->cc_seconds, &diagnostics);
        own.setting = setting_for_clang(arena, &flags);
        json_object_set_new(answer, "flags", json_array());
        VECTOR_EACH (flag, &flags)
            json_array_append_new(json_object_get(answer, "flags"), result_string(*flag));
    }
    return finish(&(Preparer){&own, arena, &diagnostics, unit->path, &bitcode, .unit = unit,
                              .code = preparation->wants_only_ir ? NULL : &object},
                  answer);
}
