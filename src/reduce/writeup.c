#include "reduce/writeup.h"

#include "base/template.h"
#include "report/console.h"
#include "report/fields.h"
#include "report/lit_checks.h"

#include <ctype.h>

// As a shell reads it, and with nothing that lit would replace.
static const char *quoted_flags(Arena *arena, const json_t *finding, bool is_for_lit) {
    StringList flags = text_split(arena, string_at(finding, "llc_flags"), " ");
    Text text = {.arena = arena};
    VECTOR_EACH (flag, &flags) {
        text_append(&text, " ");
        for (const char *each = *flag; *each; each++) {
            if (!isalnum((unsigned char)*each) && !strchr("-+=,._/%", *each))
                text_append(&text, "\\");
            text_format(&text, "%s%c", is_for_lit && *each == '%' ? "%" : "",
                        iscntrl((unsigned char)*each) ? '?' : *each);
        }
    }
    return text_string(&text);
}

// Longer than any run of backticks in the text.
static const char *fenced(Arena *arena, const char *language, const char *text) {
    const char *fence = "```";
    while (strstr(text, fence))
        fence = arena_format(arena, "%s`", fence);
    return arena_format(arena, "%s%s\n%s%s", fence, language, text, fence);
}

static const char *details_of(Arena *arena, const json_t *finding, const char *const *fields) {
    json_t *part = json_pack("{s:s}", "target", "code");
    for (; *fields; fields++)
        json_object_set(part, *fields, json_object_get(finding, *fields));
    const char *details = console_details(arena, part, false);
    json_decref(part);
    return details;
}

const char *writeup_issue(Arena *arena, const json_t *finding, const Miscompile *miscompile) {
    static const char *const EXAMPLE[] = {"reason", "counterexample", "confirmation", NULL};
    static const char *const SCOPE[] = {"llc", "pass", "suspects", "settings", NULL};
    const char *module = string_at(finding, "ir");
    const char *triple = strchr(module, '"') + 1;
    const char *command = arena_format(arena, "llc%s reduced.ll -o -\n", quoted_flags(arena, finding, false));
    const char *example =
        arena_format(arena, "  %s\n%s", string_at(finding, "reason"), details_of(arena, finding, EXAMPLE));
    return template_fill(arena, "specs/reduce/issue.md.in",
                         (Filling[]){{"architecture", arena_string(arena, triple, text_word_length(triple, "."))},
                                     {"version", miscompile->compiler.release},
                                     {"ir", fenced(arena, "llvm", module)},
                                     {"command", fenced(arena, "sh", command)},
                                     {"code", fenced(arena, "asm", string_at(finding, "code"))},
                                     {"example", fenced(arena, "", example)},
                                     {"scope", fenced(arena, "", details_of(arena, finding, SCOPE))},
                                     {0}});
}

const char *writeup_test(Arena *arena, const json_t *finding, const Miscompile *miscompile) {
    StringList code = text_split(arena, string_at(finding, "code"), "\n");
    const char *name = miscompile->function.name + 1;
    return lit_end_script(
        arena, template_fill(arena, "specs/reduce/test.ll.in",
                             (Filling[]){{"flags", quoted_flags(arena, finding, true)},
                                         {"reason", string_at(finding, "reason")},
                                         {"checks", lit_checks(arena, *name == '"' ? NULL : name, &code, true)},
                                         {"ir", string_at(finding, "ir")},
                                         {0}}));
}
