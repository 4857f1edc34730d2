#include "instructions/excerpt.h"

#include "machine/form.h"

#include <inttypes.h>

typedef struct {
    Arena *arena;
    Text source;
    StringList globals;
    Map seen; // The constants and functions that were shown, as keys.
} Gatherer;

static const char *previous_line(const char *text, const char *line) {
    do
        line--;
    while (line > text && line[-1] != '\n');
    return line;
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

// The line at the position, the comments just above it and the lines under it, indented by four.
static const char *block_at(Arena *arena, Position position) {
    const char *text = position.source->text;
    const char *header = position_resolve(position).line_start;
    size_t indentation = strspn(header, " ");
    const char *start = header;
    while (start > text && strspn(previous_line(text, start), " ") == indentation &&
           text_starts_with(previous_line(text, start) + indentation, "//"))
        start = previous_line(text, start);
    const char *end = next_line(header);
    for (const char *line = end; *line == '\n' || strspn(line, " ") > indentation; line = next_line(line))
        if (*line != '\n')
            end = next_line(line);

    Text block = {.arena = arena};
    for (const char *line = start; line < end; line = next_line(line)) {
        if (*line != '\n')
            text_format(&block, "    %.*s", (int)strcspn(line + indentation, "\n"), line + indentation);
        text_append(&block, "\n");
    }
    return text_string(&block);
}

static const char *place_of(Arena *arena, Position position) {
    LineAndColumn place = position_resolve(position);
    return arena_format(arena, "%s:%u", place.path, place.line);
}

static void parse_lambda(void *scanner) {
    syntax_parse_expression(scanner);
}

// The syntax tree has no ends, so the lambda is parsed again.
static const char *lambda_text(Arena *arena, const Expression *lambda) {
    Diagnostics ignored = {.arena = arena};
    Position start = lambda->position;
    Scanner scanner = {arena, &ignored, start.source, .offset = start.offset};
    diagnostics_try(&ignored, parse_lambda, &scanner);
    return arena_format(arena, "    %s\n", scanner_text_since(&scanner, start));
}

static bool is_top_level_function(Value value) {
    return value.kind == VALUE_FUNCTION && value.closure->statement && value.closure->scope->is_global;
}

static void append_value(Text *text, Value value) {
    if (value.kind == VALUE_NUMBER) {
        text_format(text, "%" PRId64, value.number);
    } else if (value.kind == VALUE_BOOLEAN) {
        text_append(text, value.number ? "true" : "false");
    } else if (value.kind == VALUE_STRING) {
        text_format(text, "\"%s\"", value.string);
    } else if (value.kind == VALUE_LIST) {
        text_append(text, "[");
        VECTOR_EACH (item, value.list) {
            text_append(text, item == value.list->items ? "" : ", ");
            append_value(text, *item);
        }
        text_append(text, "]");
    } else if (value.kind == VALUE_BUILTIN) {
        text_append(text, value.builtin->name);
    } else if (value.kind == VALUE_OPERAND_KIND) {
        text_append(text, value.operand_kind->name);
    } else {
        bool is_named = value.kind == VALUE_FUNCTION && value.closure->statement;
        text_append(text, is_named ? value.closure->statement->name.text : "...");
    }
}

static bool is_syntax(Value value) {
    return value.kind == VALUE_OPERAND_KIND && value.operand_kind->alternatives.count;
}

static void note_global(Gatherer *gatherer, const char *name) {
    if (!text_list_contains(&gatherer->globals, name))
        VECTOR_PUSH(gatherer->arena, &gatherer->globals, name);
}

static const char *gather(Gatherer *gatherer, const char *text, Scope *scope);

static void gather_function(Gatherer *gatherer, const Binding *binding) {
    Arena *arena = gatherer->arena;
    const Closure *closure = binding->value.closure;
    Position position = closure->lambda ? closure->lambda->position : closure->statement->position;
    const char *text = closure->lambda ? lambda_text(arena, closure->lambda) : block_at(arena, position);

    // Its constants stand in its heading, and are known only once the functions that it names have been gathered.
    Text before = gatherer->source;
    gatherer->source = (Text){.arena = arena};
    const char *constants = gather(gatherer, text, closure->scope);
    text_format(&before, "  where %s is, from %s%s%s:\n%s%s", binding->name.text, place_of(arena, position),
                *constants ? ", with " : "", constants, text, text_string(&gatherer->source));
    gatherer->source = before;
}

static void gather_binding(Gatherer *gatherer, Binding *binding, Text *constants) {
    Value value = binding->value;
    if (is_top_level_function(value))
        note_global(gatherer, value.closure->statement->name.text);
    else if (is_syntax(value))
        note_global(gatherer, value.operand_kind->name);
    else if (binding->home->is_global && (value.kind == VALUE_FUNCTION || value.kind == VALUE_LIST))
        note_global(gatherer, binding->name.text);
    bool is_local_function = value.kind == VALUE_FUNCTION && !is_top_level_function(value);
    const void *identity = is_local_function ? (const void *)value.closure : binding;
    if (binding->home->is_global || map_get(&gatherer->seen, identity))
        return;
    map_put(gatherer->arena, &gatherer->seen, identity, binding);
    if (is_local_function) {
        gather_function(gatherer, binding);
        return;
    }
    text_separate(constants, ", ");
    text_format(constants, "%s = ", binding->name.text);
    append_value(constants, value);
}

// Looks up each word of the text, outside its comments. Returns the constants.
static const char *gather(Gatherer *gatherer, const char *text, Scope *scope) {
    Text constants = {.arena = gatherer->arena};
    while (*text) {
        size_t length = text_word_length(text, "");
        Binding *binding = length ? scope_find(scope, name_of(arena_string(gatherer->arena, text, length))) : NULL;
        if (binding)
            gather_binding(gatherer, binding, &constants);
        text = text_starts_with(text, "//") ? next_line(text) : text + MAX(length, 1);
    }
    return text_string(&constants);
}

Excerpt excerpt_of_definition(Arena *arena, const Definition *definition) {
    Position position = definition->statement->position;
    const char *text = block_at(arena, position);
    Gatherer gatherer = {.arena = arena, .source = {.arena = arena}};
    const char *constants = gather(&gatherer, text, definition->scope);
    const char *source =
        arena_format(arena, "  from %s:\n%s%s", place_of(arena, position), text, text_string(&gatherer.source));
    return (Excerpt){source, constants, gatherer.globals};
}

static Position top_level_statement_around(Position position) {
    const char *text = position.source->text;
    const char *line = position_resolve(position).line_start;
    while (line > text && strchr(" \n/", *line))
        line = previous_line(text, line);
    return (Position){position.source, (size_t)(line - text)};
}

const char *excerpt_of_global(Arena *arena, Scope *scope, const char *name) {
    const Binding *binding = scope_find(scope, name_of(name));
    Value value = binding ? binding->value : (Value){0};
    Text text = {.arena = arena};
    if (value.kind == VALUE_NUMBER || value.kind == VALUE_STRING || value.kind == VALUE_LIST) {
        text_format(&text, "%s = ", name);
        append_value(&text, value);
        return arena_format(arena, "%s\n", text_string(&text));
    }
    Position position;
    if (is_syntax(value))
        position = value.operand_kind->alternatives.items[0]->definition.statement->position;
    else if (value.kind == VALUE_FUNCTION)
        position = value.closure->lambda ? value.closure->lambda->position : value.closure->statement->position;
    else
        return NULL;
    position = top_level_statement_around(position);
    return arena_format(arena, "%s\n  from %s:\n%s", name, place_of(arena, position), block_at(arena, position));
}
