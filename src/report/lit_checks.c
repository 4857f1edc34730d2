#include "report/lit_checks.h"

const char *lit_checks(Arena *arena, const char *label, const StringList *code, bool is_ordered) {
    Text checks = {.arena = arena};
    if (label)
        text_format(&checks, "; CHECK-LABEL: %s:\n", label);
    VECTOR_EACH (line, code) {
        bool looks_special = strstr(*line, "{{") || strstr(*line, "[[");
        text_format(&checks, "; CHECK%s%s: ", is_ordered ? "" : "-DAG", looks_special ? "{LITERAL}" : "");
        StringList words = text_split(arena, *line, " \t");
        VECTOR_EACH (word, &words)
            text_format(&checks, "%s%s", *word, word == &VECTOR_LAST(&words) ? "\n" : " ");
    }
    return text_string(&checks);
}

const char *lit_end_script(Arena *arena, const char *test) {
    static const char *const KEYWORDS[] = {"RUN:", "DEFINE:", "XFAIL:", "REQUIRES:", "UNSUPPORTED:", "ALLOW_RETRIES:"};
    const char *rest = strchrnul(test, '\n');
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
        if (strstr(rest, KEYWORDS[i]))
            return arena_format(arena, "%.*s\n; END.%s", (int)(rest - test), test, rest);
    return test;
}
