#include "reduce/finding.h"

#include "function/llc.h"
#include "reduce/crash.h"
#include "reduce/writeup.h"
#include "report/fields.h"
#include "report/standing.h"

#include <stdlib.h>
#include <unistd.h>

static const char *const CHOICES[] = {
    "-O0", "-O1", "-O2", "-O3", "-O0 -fast-isel=false", "-O2 -fast-isel", "-O0 -global-isel", "-O2 -global-isel"};

static json_t *hang_json(void) {
    json_t *result = batch_result_json(&(Subject){"", "", 0, 0, ""}, (Result){VERDICT_UNKNOWN, CRASH_HANG, NULL}, 0);
    json_object_set_new(result, "crash", json_true());
    return result;
}

json_t *finding_create(Checker *checker, const Miscompile *miscompile) {
    Arena *arena = arena_create();
    const Compiler *compiler = &miscompile->compiler;
    json_t *finding = text_equal(miscompile->symptom, CRASH_HANG)
                          ? hang_json()
                          : check_one(checker, compiler, &miscompile->function, true);
    static const char *const PLACE[] = {"name", "file", "line", "column", "target", "seconds"};
    for (size_t i = 0; i < COUNT_OF(PLACE); i++)
        json_object_del(finding, PLACE[i]);
    const char *module = compiler_module(arena, compiler, &miscompile->function, 1);
    json_object_set_new(finding, "ir", result_string(module));
    json_object_set_new(finding, "llc", result_string(compiler->program));
    json_object_set_new(finding, "llc_flags", result_string(compiler_flags(arena, compiler, module)));
    if (has_string(json_object_get(finding, "confirmation"), "outcome", "contradicted")) {
        json_object_set_new(finding, "verdict", json_string(verdict_name(VERDICT_UNKNOWN)));
        json_object_set_new(finding, "reason",
                            json_sprintf("%s, but a real run contradicts that", string_at(finding, "reason")));
    }
    arena_destroy(arena);
    return finding;
}

static bool keep_outcome(void *context, size_t index, const Checked *checked) {
    (void)index;
    *(const char **)context = checked->crash ? "crash" : verdict_name(checked->result.verdict);
    return true;
}

static const char *outcome_with(Checker *checker, const Compiler *compiler, const Outline *function) {
    const char *outcome = NULL;
    check_run(checker, &(Check){compiler, function, 1, .visit = keep_outcome, .context = &outcome});
    return outcome;
}

static bool is_wrong_up_to(Arena *arena, Checker *checker, const Miscompile *miscompile, size_t limit) {
    Compiler limited = compiler_with(arena, &miscompile->compiler, arena_format(arena, "-opt-bisect-limit=%zu", limit));
    return text_equal(outcome_with(checker, &limited, &miscompile->function), verdict_name(VERDICT_WRONG));
}

// What llc prints on its standard error with one more flag.
static const char *log_with(Arena *arena, const Checker *checker, const Miscompile *miscompile, const char *flag) {
    const char *module = compiler_module(arena, &miscompile->compiler, &miscompile->function, 1);
    StringList flags = {0};
    VECTOR_PUSH(arena, &flags, compiler_flags(arena, &miscompile->compiler, module));
    VECTOR_PUSH(arena, &flags, arena_format(arena, "%s - -o -", flag));
    Command command = {llc_command(arena, miscompile->compiler.program, &flags),
                       .input = child_create_file(module, strlen(module)), .errors = child_create_file(NULL, 0)};
    child_run(arena, &(Child){.command = &command, .seconds = checker->llc_seconds, .counts_sleep = true});
    Text log = files_peek(arena, arena_format(arena, "/proc/self/fd/%d", command.errors), SIZE_MAX);
    close(command.input);
    close(command.errors);
    return text_string(&log);
}

// llc prints "BISECT: running pass (N) NAME on UNIT" for each pass that it could leave out, or "NOT running".
static StringList optional_passes(Arena *arena, const char *messages) {
    StringList lines = text_split(arena, messages, "\n");
    StringList passes = {0};
    VECTOR_EACH (line, &lines) {
        const char *number = text_starts_with(*line, "BISECT: ") ? strchr(*line, '(') : NULL;
        const char *name = number ? strstr(number, ") ") : NULL;
        const char *end = name ? strstr(name, " on ") : NULL;
        if (end && strtoul(number + 1, NULL, 10) == passes.count + 1)
            VECTOR_PUSH(arena, &passes, arena_string(arena, name + 2, (size_t)(end - name - 2)));
    }
    return passes;
}

// Null if llc cannot leave passes out.
static json_t *first_pass(Arena *arena, Checker *checker, const Miscompile *miscompile) {
    if (is_wrong_up_to(arena, checker, miscompile, 0))
        return json_pack("{s:i, s:s}", "number", 0, "name", "instruction selection, or another pass that always runs");
    StringList passes = optional_passes(arena, log_with(arena, checker, miscompile, "-opt-bisect-limit=1000000"));
    size_t right = 0;
    size_t wrong = passes.count;
    while (wrong > right + 1) {
        size_t middle = (right + wrong) / 2;
        *(is_wrong_up_to(arena, checker, miscompile, middle) ? &wrong : &right) = middle;
    }
    return wrong ? json_pack("{s:i, s:o}", "number", (int)wrong, "name", result_string(passes.items[wrong - 1]))
                 : json_null();
}

// The patterns of one line and one instruction are listed once.
void finding_name_patterns(const Checker *checker, const Miscompile *miscompile, const json_t *report,
                           json_t *finding) {
    Arena *arena = arena_create();
    const char *listing = log_with(arena, checker, miscompile, "-print-before=finalize-isel");
    StringList words = text_split(arena, listing, " ,\t\n");
    StringList listed = {0};
    json_t *suspects = json_array();
    JSON_EACH (result, json_object_get(report, "results")) {
        const char *name = string_at(result, "name");
        const char *opcode = arena_string(arena, name, strcspn(name, "["));
        if (verdict_of(result) != VERDICT_WRONG || !json_object_get(result, "pattern") ||
            !text_list_contains(&words, opcode))
            continue;
        const char *file = string_at(result, "file");
        const char *key = arena_format(arena, "%s %s:%d", opcode, file, number_at(result, "line"));
        if (text_list_contains(&listed, key))
            continue;
        VECTOR_PUSH(arena, &listed, key);
        json_array_append_new(
            suspects, json_pack("{s:s, s:s, s:i}", "name", name, "file", file, "line", number_at(result, "line")));
    }
    json_object_set_new(finding, "suspects", suspects);
    arena_destroy(arena);
}

static Compiler without_choice(Arena *arena, const Compiler *compiler) {
    Compiler plain = *compiler;
    plain.flags = (StringList){0};
    VECTOR_EACH (flag, &compiler->flags)
        if (!compiler_flag_is_level(*flag) && !compiler_flag_is_selector(*flag))
            VECTOR_PUSH(arena, &plain.flags, *flag);
    return plain;
}

static json_t *setting_json(Checker *checker, const Compiler *compiler, const Outline *function, const char *choice) {
    return json_pack("{s:o, s:s, s:s}", "llc", result_string(compiler->program), "flags", choice, "outcome",
                     outcome_with(checker, compiler, function));
}

void finding_diagnose(Checker *checker, const Miscompile *miscompile, const CompilerList *others, json_t *finding) {
    if (verdict_of(finding) != VERDICT_WRONG)
        return;
    Arena *arena = arena_create();
    json_t *settings = json_array();
    Compiler plain = without_choice(arena, &miscompile->compiler);
    for (size_t i = 0; i < COUNT_OF(CHOICES); i++) {
        Compiler chosen = compiler_with(arena, &plain, CHOICES[i]);
        json_array_append_new(settings, setting_json(checker, &chosen, &miscompile->function, CHOICES[i]));
    }
    VECTOR_EACH (other, others) {
        Compiler same = {other->program, other->version, miscompile->compiler.flags, other->release};
        json_array_append_new(settings, setting_json(checker, &same, &miscompile->function, ""));
    }
    json_object_set_new(finding, "settings", settings);
    json_object_set_new(finding, "pass", first_pass(arena, checker, miscompile));
    json_object_set_new(finding, "issue", result_string(writeup_issue(arena, finding, miscompile)));
    json_object_set_new(finding, "test", result_string(writeup_test(arena, finding, miscompile)));
    arena_destroy(arena);
}
