#include "run/reproducer.h"

#include "base/files.h"
#include "base/sandbox.h"
#include "base/template.h"
#include "run/tables.h"
#include "llvm/version.h"

#include <ctype.h>
#include <inttypes.h>
#include <sodium/utils.h>

// Whether a shell, an assembler and a linker all take it as it is.
static bool is_plain(const char *name) {
    return *name && !isdigit((unsigned char)*name) && !name[text_word_length(name, ".")];
}

static const char *target_file(const TestCase *test, const char *name) {
    return arena_format(test->job->arena, "specs/reproducers/%s/%s", test->machine->set->target->name, name);
}

static bool has_stubs(const TestCase *test) {
    return test->callees.count || test->calls.count;
}

static const char *obstacle_of(const TestCase *test, const ReproducerSources *sources) {
    if (!sources->assembly && !sources->object)
        return "no assignment of registers can encode the code";
    if (!files_embedded(test->job->arena, target_file(test, "")).count || test->claim->machine->memory.big_endian)
        return "there is no harness for its target";
    if (test->obstacle)
        return test->obstacle;
    if (!test->values)
        return "no counterexample was found in the time that was left";
    if (!test->is_placed)
        return "no counterexample was found whose addresses a program can have";
    if (has_stubs(test) && !files_embedded(test->job->arena, target_file(test, "stubs.s")).count)
        return "there are no stubs for callees on its target";
    bool are_names_plain = is_plain(sources->entry);
    VECTOR_EACH (callee, &test->callees)
        are_names_plain &= is_plain(*callee);
    VECTOR_EACH (object, &test->objects)
        are_names_plain &=
            (!object->section || is_plain(object->section)) && (!object->symbol || is_plain(object->symbol));
    return are_names_plain ? NULL : "a symbol or a section has a name that the linker's script cannot hold";
}

// The harness is told of the features that it asks about, and of the mode for subnormal numbers.
static const char *harness_of(const TestCase *test) {
    Arena *arena = test->job->arena;
    const MachineRun *machine = test->machine;
    const char *source = files_embedded_text(arena, target_file(test, "harness.s"));
    Text settings = {.arena = arena};
    VECTOR_EACH (feature, &machine->set->target->features) {
        const char *name = arena_format(arena, "HAS_%s", feature->name);
        if (strstr(source, arena_format(arena, "%s\n", name)))
            text_format(&settings, ".set %s, %d\n", name, features_include(machine->features, feature->implied));
    }
    text_format(&settings, ".set FLUSHES_INPUTS, %d\n.set FLUSHES_RESULTS, %d", machine->host.denormals.flushes_inputs,
                machine->host.denormals.flushes_results);
    Text harness = {.arena = arena};
    text_append(&harness, template_fill(arena, target_file(test, "harness.s"),
                                        (Filling[]){{"settings", text_string(&settings)}, {0}}));
    if (has_stubs(test))
        text_append(&harness, files_embedded_text(arena, target_file(test, "stubs.s")));
    for (size_t i = 1; i <= test->callees.count; i++)
        text_format(&harness, "    stub reproducer_stub_%zu, %zu\n", i, i);
    return text_string(&harness);
}

static const char *placements_of(const TestCase *test) {
    Text script = {.arena = test->job->arena};
    for (size_t i = 0; i < test->objects.count; i++) {
        const PlacedObject *object = &test->objects.items[i];
        uint64_t address = test_case_number(test, object->base);
        if (object->section)
            text_format(&script, "    .placed%zu 0x%" PRIx64 " : { *code.o(\"%s\") }\n", i, address, object->section);
        else if (object->symbol)
            text_format(&script, "    \"%s\" = 0x%" PRIx64 ";\n", object->symbol, address);
    }
    for (size_t i = 0; i < test->callees.count; i++)
        text_format(&script, "    \"%s\" = reproducer_stub_%zu;\n", test->callees.items[i], i + 1);
    // At address 0 they would be out of a branch's reach.
    VECTOR_EACH (name, &test->unused_externals)
        if (is_plain(*name))
            text_format(&script, "    PROVIDE(\"%s\" = reproducer_start);\n", *name);
    return text_string(&script);
}

static bool is_unencodable(const TestCase *test) {
    VECTOR_EACH (failure, &test->machine->unencodable)
        if (text_equal(failure->message, test->broken->message))
            return true;
    return false;
}

static const char *script_of(const TestCase *test, const ReproducerSources *sources, const char *title,
                             const char *code_name) {
    Arena *arena = test->job->arena;
    const Target *target = test->machine->set->target;
    const char *llvm = version_of_llvm(arena);
    // Quotes would not be enough for a module's own triple: clang makes the name of a configuration file from it.
    bool is_triple_plain = !target->triple[text_word_length(target->triple, ".-")];
    const Filling fillings[] = {
        {"title", title},
        {"tools", files_embedded_text(arena, target_file(test, "tools.sh"))},
        {"llvm", arena_string(arena, llvm, strcspn(llvm, "."))},
        {"triple", is_triple_plain ? target->triple : target->usual->triple},
        {"cpu", target->assembler_cpu},
        {"features", target->assembler_features ? target->assembler_features : ""},
        {"code", code_name},
        // Trouble that was not foreseen shows nothing.
        {"status_of_rejection", is_unencodable(test) ? "1" : "2"},
        {"status_of_fault", test->broken->step != NO_STEP && !is_unencodable(test) ? "1" : "2"},
        {"entry", sources->entry},
        {"placements", placements_of(test)},
        {0},
    };
    return template_fill(arena, "specs/reproducers/run.sh.in", fillings);
}

static const char *driver_of(const TestCase *test, const DriverTables *tables, const char *title) {
    const char *caveat =
        test->claim->defect ? "// That does not depend on the inputs, so running the code need not show it.\n"
        : term_has_choices(test->broken->holds)
            ? "// The IR may choose other values than those expected here, but not what the code gives.\n"
            : "";
    Text callees = {.arena = test->job->arena};
    VECTOR_EACH (callee, &test->callees)
        text_format(&callees, ", \"%s\"", *callee);
    const Filling of_stubs[] = {{"callees", text_string(&callees)}, {"calls", text_string(&tables->calls)}, {0}};
    const Filling fillings[] = {
        {"title", title},
        {"stubs", has_stubs(test) ? template_fill(test->job->arena, "specs/reproducers/stubs.c.in", of_stubs) : ""},
        {"caveat", caveat},
        {"storage", text_string(&tables->storage)},
        {"pages", text_string(&tables->pages)},
        {"inputs", text_string(&tables->inputs)},
        {"outputs", text_string(&tables->outputs)},
        {0},
    };
    return template_fill(test->job->arena, "specs/reproducers/driver.c.in", fillings);
}

// A reproducer must run where neither we nor libseccomp are installed, so it brings a sandbox with the same lists.
static const char *launcher_of(Arena *arena) {
    StringList calls = sandbox_calls(arena, SANDBOX_EMULATOR);
    StringList folders = sandbox_folders(arena);
    Text allowed = {.arena = arena};
    Text readable = {.arena = arena};
    VECTOR_EACH (call, &calls)
        text_format(&allowed, "#ifdef SYS_%s\n        ALLOW(SYS_%s),\n#endif\n", *call, *call);
    VECTOR_EACH (folder, &folders)
        text_format(&readable, "\"%s\", ", *folder);
    const Filling fillings[] = {{"calls", text_string(&allowed)}, {"folders", text_string(&readable)}, {0}};
    return template_fill(arena, "specs/reproducers/confine.c.in", fillings);
}

// A report carries only text.
static const char *base64_of(Arena *arena, const char *bytes, size_t size) {
    size_t length = sodium_base64_encoded_len(size, sodium_base64_VARIANT_ORIGINAL);
    return sodium_bin2base64(arena_allocate(arena, length), length, (const unsigned char *)bytes, size,
                             sodium_base64_VARIANT_ORIGINAL);
}

static void add_file(json_t *files, const char *name, const char *text) {
    json_object_set_new(files, name, result_string(text));
}

static const char *title_of(const Job *job, const char *reason) {
    return terminal_defuse(job->arena, arena_format(job->arena, "%s is wrong: %s.", job->subject->name, reason));
}

static json_t *excuse_for(const Job *job, const char *obstacle) {
    const char *text = arena_format(job->arena, "%s\nNo program here shows it, because %s.\n",
                                    title_of(job, job->result.reason), obstacle);
    return json_pack("{s:o}", "README", result_string(text));
}

void reproducer_attach_excuse(Job *job, const char *obstacle) {
    json_object_set_new(job->fields, "reproducer", excuse_for(job, obstacle));
}

void reproducer_attach_files(const TestCase *test, const ReproducerSources *sources) {
    Job *job = test->job;
    Arena *arena = job->arena;
    const char *title = title_of(job, test->is_placed ? test->broken->message : job->result.reason);
    const char *code_name = sources->assembly ? "code.s" : "code.o.base64";
    json_t *files = json_object();
    json_object_set_new(job->fields, "reproducer", files);
    add_file(files, "function.ll", arena_format(arena, "; %s\n%s", title, sources->ir));
    if (sources->assembly || sources->object)
        add_file(files, code_name,
                 sources->assembly ? sources->assembly : base64_of(arena, sources->object, sources->object_size));

    const char *obstacle = obstacle_of(test, sources);
    const char *harness = obstacle ? NULL : harness_of(test);
    DriverTables tables = obstacle ? (DriverTables){.obstacle = obstacle} : tables_create(test, harness);
    if (tables.obstacle) {
        json_object_update_new(files, excuse_for(job, tables.obstacle));
        return;
    }
    add_file(files, "driver.c", driver_of(test, &tables, title));
    add_file(files, "harness.s", harness);
    add_file(files, "confine.c", launcher_of(arena));
    add_file(files, "run.sh", script_of(test, sources, title, code_name));
}
