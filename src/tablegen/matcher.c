#include "tablegen/matcher.h"

#include <limits.h>
#include <stdlib.h>

// The table is a tree, laid out by indentation. A check applies until a line is indented less.
typedef struct {
    Arena *arena;
    Matcher *matcher;
    StringList places; // By the number that OPC_Coverage gives.
    Pattern next;
    const char *place;
    size_t condition_depth;
    bool checks_predicates;
    bool runs_transforms;
    bool has_source;     // The next pattern's has been met.
    const char *missing; // The marker that should have come by this line, or NULL.
} Reader;

static const char *next_line(const char *text) {
    const char *end = strchrnul(text, '\n');
    return *end ? end + 1 : end;
}

static const char *find_in_line(const char *line, const char *wanted) {
    const char *found = memmem(line, strcspn(line, "\n"), wanted, strlen(wanted));
    return found ? found + strlen(wanted) : NULL;
}

static StringList read_places(Arena *arena, const char *text) {
    StringList places = {0};
    const char *table = strstr(text, "INCLUDE_PATH_TABLE[] = {");
    for (const char *line = table ? next_line(table) : ""; *line == '"'; line = next_line(line))
        VECTOR_PUSH(arena, &places, arena_string(arena, line + 1, strcspn(line + 1, "\"\n")));
    return places;
}

// An instruction's `set` may list its outputs in any order, which shows only in the places of the values.
// completion = count ("," place)*
static void read_order(Reader *reader, const char *completion) {
    Pattern *pattern = &reader->next;
    StringList words =
        text_split(reader->arena, arena_string(reader->arena, completion, strcspn(completion, "\n")), ", ");
    unsigned first = UINT_MAX;
    for (size_t i = 1; i < words.count && i <= strtoul(words.items[0], NULL, 10); i++) {
        VECTOR_PUSH(reader->arena, &pattern->order, (unsigned)strtoul(words.items[i], NULL, 10));
        first = MIN(first, VECTOR_LAST(&pattern->order));
    }
    bool is_same = true;
    for (size_t i = 0; i < pattern->order.count; i++) {
        pattern->order.items[i] -= first;
        is_same &= pattern->order.items[i] == i;
    }
    pattern->order.count = is_same ? 0 : pattern->order.count;
}

static void read_operation(Reader *reader, const char *line) {
    const char *after_index = find_in_line(line, "*/");
    if (!after_index)
        return;
    size_t depth = strspn(after_index, " ");
    const char *operation = after_index + depth;
    if (depth < reader->condition_depth)
        reader->next.condition = "";
    const char *comment = find_in_line(operation, "// ");
    if (text_starts_with(operation, "OPC_CheckPatternPredicate")) {
        reader->missing = comment ? NULL : "the comment with the pattern's condition";
        reader->next.condition = comment ? arena_string(reader->arena, comment, strcspn(comment, "\n")) : "";
        reader->condition_depth = depth;
    }
    if (reader->has_source || reader->place)
        reader->missing = "the comment `// Dst:`";
    reader->checks_predicates |= text_starts_with(operation, "OPC_CheckPredicate");
    reader->runs_transforms |= text_starts_with(operation, "OPC_EmitNodeXForm");
    const char *number = text_starts_with(operation, "OPC_Coverage") ? find_in_line(operation, "(") : NULL;
    if (number) {
        size_t index = strtoul(number, NULL, 10);
        reader->place = index < reader->places.count ? reader->places.items[index] : NULL;
    }
}

static void add_pattern(Reader *reader) {
    Pattern pattern = reader->next;
    const char *colon = reader->place ? strrchr(reader->place, ':') : NULL;
    if (colon) {
        pattern.file = arena_string(reader->arena, reader->place, (size_t)(colon - reader->place));
        pattern.line = (unsigned)strtoul(colon + 1, NULL, 10);
    }
    VECTOR_PUSH(reader->arena, &reader->matcher->patterns, pattern);
    reader->missing = reader->has_source ? NULL : "the comment `// Src:`";
    reader->has_source = false;
    reader->next.order = (Pattern){0}.order;
    reader->place = NULL;
}

static void read_table(Reader *reader, const char *text) {
    static const char SOURCE[] = "// Src: ";
    static const char RESULT[] = "// Dst: ";
    for (const char *line = text; *line && !reader->missing; line = next_line(line)) {
        const char *first = line + strspn(line, " ");
        reader->next.line++;
        const char *completion = find_in_line(first, "OPC_CompleteMatch,");
        if (completion)
            read_order(reader, completion);
        if (text_starts_with(first, "/*")) {
            if (first == line)
                read_operation(reader, line);
        } else if (text_starts_with(first, SOURCE)) {
            reader->next.source = tree_parse(reader->arena, first + strlen(SOURCE));
            reader->has_source = true;
        } else if (text_starts_with(first, RESULT)) {
            reader->next.result = tree_parse(reader->arena, first + strlen(RESULT));
            add_pattern(reader);
        } else if (text_starts_with(first, "SelectCodeCommon(")) {
            reader->missing = reader->has_source ? "the comment `// Dst:`" : NULL;
            return;
        }
    }
    reader->missing = reader->missing ? reader->missing : "the end of the table";
}

// A case starts with a comment for each record that has its code.
static void name_body(Arena *arena, const char *text, const char *prefix, const CppTokens *body, Map *bodies) {
    for (text += strspn(text, " \n"); text_starts_with(text, prefix); text += strspn(text, " \n")) {
        text += strlen(prefix);
        map_put_string(arena, bodies, arena_string(arena, text, text_word_length(text, ".")), (void *)body);
        text = next_line(text);
        if (text_equal(prefix, "// "))
            return;
    }
}

// Reads the cases of the switch in one function.
static void read_bodies(Reader *reader, const char *text, const char *function, const char *prefix, Map *bodies) {
    Arena *arena = reader->arena;
    const char *at = strstr(text, function);
    at = at ? strstr(at, "\n  case 0: {") : NULL;
    while (at && text_starts_with(at, "\n  case ")) {
        const char *brace = strchrnul(at, '{');
        const CppTokens *body = cpp_tokenize(arena, brace, &at);
        if (!body)
            return;
        VECTOR_PUSH(arena, &reader->matcher->bodies, body);
        name_body(arena, brace + 1, prefix, body, bodies);
    }
}

bool matcher_read(Arena *arena, const Source *source, Diagnostics *diagnostics, Matcher *matcher) {
    Reader reader = {arena, matcher, read_places(arena, source->text), .next = {.condition = "", .file = source->path}};
    read_table(&reader, source->text);
    read_bodies(&reader, source->text, "COLONCOLON CheckNodePredicate(", "// Predicate_", &matcher->predicates);
    read_bodies(&reader, source->text, "COLONCOLON RunSDNodeXForm(", "// ", &matcher->transforms);
    if (!reader.missing && reader.checks_predicates && !matcher->predicates.count)
        reader.missing = "the code of the predicates";
    if (!reader.missing && reader.runs_transforms && !matcher->transforms.count)
        reader.missing = "the code of the transforms";
    if (reader.missing)
        diagnostics_file_error(diagnostics, source->path,
                               "this is not all that `llvm-tblgen -gen-dag-isel` writes: %s is missing, at line %u",
                               reader.missing, reader.next.line);
    return !reader.missing;
}
