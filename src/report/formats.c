#include "report/formats.h"

#include "base/text.h"

#include <strings.h>

enum {
    DIGITS_OF_SECONDS = 4,
};

const char PARTIAL_NOTICE[] = "This report is partial: the run did not finish, or a part of it is missing.";

static int append_piece(const char *piece, size_t size, void *text) {
    text_append_span(text, piece, size);
    return 0;
}

const char *format_json_text(Arena *arena, const json_t *value, size_t flags) {
    Text text = {.arena = arena};
    json_dump_callback(value, append_piece, &text, flags | JSON_REAL_PRECISION(DIGITS_OF_SECONDS));
    text_append(&text, "\n");
    return text_string(&text);
}

static const char *format_json(Arena *arena, const json_t *document) {
    return format_json_text(arena, document, JSON_INDENT(1));
}

static const Format FORMATS[] = {
    {".json", format_json},   {".xml", format_junit}, {".sarif", format_sarif},
    {".md", format_markdown}, {".html", format_html},
};

const Format *format_for(const char *path) {
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(FORMATS); i++)
        if (strcasecmp(extension, FORMATS[i].extension) == 0)
            return &FORMATS[i];
    return NULL;
}

const char *format_extensions(Arena *arena) {
    Text text = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        text_separate(&text, i + 1 < COUNT_OF(FORMATS) ? ", " : " or ");
        text_append(&text, FORMATS[i].extension);
    }
    return text_string(&text);
}
