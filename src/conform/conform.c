#include "conform/conform.h"

#include "base/text.h"
#include "conform/instructions.h"
#include "conform/ir_conform.h"

const char *conform_quote(Arena *arena, const char *word) {
    if (*word && !word[text_word_length(word, "-./")])
        return word;
    Text quoted = {.arena = arena};
    text_append(&quoted, "'");
    for (; *word; word++) {
        if (*word == '\'')
            text_append(&quoted, "'\\'");
        text_append_span(&quoted, word, 1);
    }
    text_append(&quoted, "'");
    return text_string(&quoted);
}

static void report_unknown_target(Arena *arena, const char *name, const StringList *known, Diagnostics *diagnostics) {
    Text names = {.arena = arena};
    VECTOR_EACH (each, known) {
        text_separate(&names, ", ");
        text_append(&names, *each);
    }
    diagnostics_file_error(diagnostics, "isel-verify", "unknown target '%s'; the targets are: %s", name,
                           text_string(&names));
}

void conform_targets(Arena *arena, const ConformOptions *options, Platforms *platforms, Report *report) {
    Diagnostics *diagnostics = report->diagnostics;
    StringList known = target_names(arena);
    report->is_testing = true;
    VECTOR_EACH (name, &options->targets)
        if (!text_list_contains(&known, *name))
            report_unknown_target(arena, *name, &known, diagnostics);
    VECTOR_EACH (name, &known) {
        bool is_wanted = !options->targets.count || text_list_contains(&options->targets, *name);
        const Platform *platform = is_wanted ? platforms_get(platforms, *name) : NULL;
        if (!platform)
            continue;
        conform_instructions(arena, options, platform, report);
        conform_ir(arena, options, platform, report);
    }
    if (!report->offered && !diagnostics->errors.count)
        diagnostics_file_error(diagnostics, "isel-verify", "nothing to check: no definition matches the filter");
}
