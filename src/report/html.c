// One page that needs nothing else: the files of page/, and the report as data for their script to show.
#include "base/files.h"
#include "base/template.h"
#include "report/console.h"
#include "report/document.h"
#include "report/fields.h"
#include "report/formats.h"
#include "report/standing.h"
#include "report/terminal.h"

// Replaces each of the three special characters.
static const char *escape(Arena *arena, const char *text, const char *const replacements[3]) {
    static const char SPECIAL[] = "<>&";
    Text escaped = {.arena = arena};
    while (*text) {
        size_t length = strcspn(text, SPECIAL);
        text_append_span(&escaped, text, length);
        text += length;
        if (*text)
            text_append(&escaped, replacements[strchr(SPECIAL, *text++) - SPECIAL]);
    }
    return text_string(&escaped);
}

// The script gets each result's standing, so that it need not judge them again.
static const char *page_data(Arena *arena, const json_t *document) {
    json_t *standings = json_array();
    JSON_EACH (result, json_object_get(document, "results"))
        json_array_append_new(standings, json_string(standing_name(standing_of(result))));
    json_t *data = json_pack("{s:O, s:o, s:s, s:s}", "report", document, "standings", standings, "baseline",
                             document_baseline_counts(arena, document), "partial", PARTIAL_NOTICE);
    const char *text = format_json_text(arena, data, JSON_COMPACT);
    json_decref(data);
    return escape(arena, text, (const char *[]){"\\u003c", "\\u003e", "\\u0026"});
}

// For a viewer that runs no scripts, as some CI servers' do not.
static const char *plain_text(Arena *arena, const json_t *document) {
    Text text = {.arena = arena};
    if (is_true_at(document, "partial"))
        text_format(&text, "%s\n\n", PARTIAL_NOTICE);
    JSON_EACH (error, json_object_get(document, "errors"))
        text_format(&text, "%s: %s\n", console_place(arena, error),
                    terminal_defuse(arena, string_at(error, "message")));
    JSON_EACH (result, json_object_get(document, "results"))
        if (standing_of(result) >= STANDING_UNDECIDED)
            text_format(&text, "%s: %s\n%s", console_place(arena, result), console_headline(arena, result),
                        console_details(arena, result, false));
    return escape(arena, text_string(&text), (const char *[]){"&lt;", "&gt;", "&amp;"});
}

const char *format_html(Arena *arena, const json_t *document) {
    const Filling fillings[] = {
        {"counts", document_counts(arena, document, false)},
        {"data", page_data(arena, document)},
        {"text", plain_text(arena, document)},
        {"page.css", files_embedded_text(arena, "src/report/page/page.css")},
        {"page.js", files_embedded_text(arena, "src/report/page/page.js")},
        {"counterexample.js", files_embedded_text(arena, "src/report/page/counterexample.js")},
        {0},
    };
    return template_fill(arena, "src/report/page/frame.html", fillings);
}
