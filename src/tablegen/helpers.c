#include "tablegen/helpers.h"

typedef struct {
    Arena *arena;
    Map definitions; // From a name to the text from where its definition starts, or to "" if it has several.
    Map is_visited;
    Helpers helpers;
} Finder;

// The name in a line that starts like `static unsigned X86::name(`, or NULL.
static const char *defined_name(Arena *arena, const char *line) {
    line += strspn(line, " ");
    const char *end = line + text_word_length(line, " :*&");
    const char *name = end;
    while (name > line && text_is_word_character(name[-1]))
        name--;
    size_t first = text_word_length(line, ":");
    bool has_type = line + first < name && !text_starts_with(line, "return ") && !text_starts_with(line, "else ");
    return *end == '(' && name < end && first && has_type ? arena_string(arena, name, (size_t)(end - name)) : NULL;
}

// Whether a body follows the parameters.
static bool has_body(const char *line) {
    const char *at = strchr(line, '(') + 1;
    for (int depth = 1; depth && *at && *at != ';'; at++)
        depth += (*at == '(') - (*at == ')');
    at += strspn(at, " \n");
    return *at == '{' || text_starts_with(at, "const {");
}

static void index_definitions(Finder *finder, const Source *source) {
    VECTOR_EACH (offset, &source->line_starts) {
        const char *line = source->text + *offset;
        const char *name = defined_name(finder->arena, line);
        if (!name || !has_body(line))
            continue;
        const char *start = map_get_string(&finder->definitions, name) ? "" : line;
        map_put_string(finder->arena, &finder->definitions, name, (void *)start);
    }
}

static void follow_calls(Finder *finder, const CppTokens *code) {
    for (size_t i = 1; code && i + 1 < code->count; i++) {
        const char *name = code->items[i];
        bool is_method = text_equal(code->items[i - 1], ".") || text_equal(code->items[i - 1], "->");
        if (is_method || !text_equal(code->items[i + 1], "(") || map_get_string(&finder->is_visited, name))
            continue;
        map_put_string(finder->arena, &finder->is_visited, name, finder);
        const char *start = map_get_string(&finder->definitions, name);
        const char *end = NULL;
        const CppTokens *definition = start ? cpp_tokenize(finder->arena, start, &end) : NULL;
        if (!definition)
            continue;
        map_put_string(finder->arena, &finder->helpers.by_name, name, (void *)definition);
        text_append_span(&finder->helpers.text, start, (size_t)(end - start));
        text_append(&finder->helpers.text, "\n\n");
        follow_calls(finder, definition);
    }
}

Helpers helpers_find(Arena *arena, const Matcher *matcher, const SourceList *sources) {
    Finder finder = {.arena = arena, .helpers.text.arena = arena};
    VECTOR_EACH (source, sources)
        index_definitions(&finder, *source);
    VECTOR_EACH (body, &matcher->bodies)
        follow_calls(&finder, *body);
    return finder.helpers;
}
