// The formats of --report. Each is made from the JSON report alone, so `merge` can turn that into any other.
#pragma once

#include "base/arena.h"

#include <jansson.h>

typedef struct {
    const char *extension;
    const char *(*format)(Arena *arena, const json_t *document);
} Format;

// The format that the path's extension names, or NULL.
const Format *format_for(const char *path);
// Such as ".json, .xml or .md".
const char *format_extensions(Arena *arena);

// With a final newline. `flags` are Jansson's.
const char *format_json_text(Arena *arena, const json_t *value, size_t flags);

const char *format_html(Arena *arena, const json_t *document);
const char *format_junit(Arena *arena, const json_t *document);
const char *format_markdown(Arena *arena, const json_t *document);
const char *format_sarif(Arena *arena, const json_t *document);

// What every format says of a partial report.
extern const char PARTIAL_NOTICE[];
