#include "reduce/crash.h"

#include "reduce/edit.h"

// Most crashes are on vectors of i1, and above all on those that are passed.
typedef enum {
    RISK_PASSES_MASK,
    RISK_HAS_MASK,
    RISK_USUAL,
} CrashRisk;

static const char *up_to(Arena *arena, const char *text, const char *ends) {
    return arena_string(arena, text, strcspn(text, ends));
}

// Drops the words that have a digit or a sigil, and all that follows a node's name.
static const char *generalised(Arena *arena, const char *line) {
    StringList words = text_split(arena, line, " ,");
    Text text = {.arena = arena};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        bool is_node = i && text_equal(words.items[i - 1], "=");
        if (is_node)
            return arena_format(arena, "%s %s", text_string(&text), up_to(arena, word, "<("));
        if (!strpbrk(word, "0123456789%@=") && !text_equal(word, "ch")) {
            text_separate(&text, " ");
            text_append(&text, word);
        }
    }
    return text_string(&text);
}

const char *crash_summary(Arena *arena, const char *error) {
    static const char *const MARKS[] = {"LLVM ERROR: ", "Assertion ", "UNREACHABLE "};
    static const char PASS[] = "Running pass '";
    if (strstr(error, " hung, "))
        return CRASH_HANG;
    for (size_t i = 0; i < COUNT_OF(MARKS); i++)
        if (strstr(error, MARKS[i]))
            return arena_format(arena, "llc crashes: %s",
                                generalised(arena, strstr(error, MARKS[i]) + strlen(MARKS[i])));
    if (strstr(error, PASS))
        return arena_format(arena, "llc crashes in '%s'", up_to(arena, strstr(error, PASS) + strlen(PASS), "'"));
    return strstr(error, " crashed (") ? "llc crashes" : NULL;
}

bool crash_is_summary(const char *symptom) {
    return text_equal(symptom, CRASH_HANG) || text_starts_with(symptom, "llc crashes");
}

static CrashRisk risk_of(const Outline *function) {
    bool passes_mask = edit_is_mask(function->result);
    bool has_mask = false;
    VECTOR_EACH (parameter, &function->parameters)
        passes_mask |= edit_is_mask(parameter->type);
    VECTOR_EACH (line, &function->lines) {
        passes_mask |= edit_has_opcode(line, "call") && !strstr(line->text, "@llvm.") && strstr(line->text, " x i1>");
        has_mask |= edit_is_mask(line->type);
    }
    return passes_mask ? RISK_PASSES_MASK : has_mask ? RISK_HAS_MASK : RISK_USUAL;
}

FunctionOrder crash_order(Arena *arena, const Outline *functions, size_t count) {
    CrashRisk *risks = ARENA_ARRAY(arena, CrashRisk, count);
    for (size_t i = 0; i < count; i++)
        risks[i] = risk_of(&functions[i]);
    FunctionOrder order = {0};
    for (CrashRisk risk = RISK_PASSES_MASK; risk <= RISK_USUAL; risk++)
        for (size_t i = 0; i < count; i++)
            if (risks[i] == risk)
                VECTOR_PUSH(arena, &order, i);
    return order;
}
