#include "rules/file.h"

#include "base/map.h"
#include "base/text.h"
#include "rules/substitute.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_INSTANCES = 100000,
    MOST_VARIABLES = 64,
    MOST_ROWS_IN_A_FILE = 1000000, // With those that an inner `for` multiplies.
    LARGEST_ROWS_MIB = 32,
};

typedef VECTOR(const char **) RowList;

// What all the `for`s of a file have made.
typedef struct {
    size_t rows;
    size_t characters;
} Expansion;

typedef struct {
    Scanner scanner;
    RuleFile *file;
    RuleFamily family;
    Map names;
    Expansion expansion;
} Splitter;

// The `for` that is being read, once for each row so far, whose values its items may use.
typedef struct {
    Scanner *scanner;
    const RuleFamily *family;
    const char **outer;
    size_t outer_count;
    RowList *rows;
    Expansion *expansion;
} Loop;

static size_t bare_item_length(const char *text) {
    size_t length = 0;
    while (text[length] && !strchr(" \t\n,()", text[length]) && !text_starts_with(text + length, "//"))
        length += text_starts_with(text + length, "${") ? strcspn(text + length, "}\n") : 1;
    return length;
}

// item = '"' character* '"' | bare-text
static const char *parse_item(const Loop *loop, bool *is_quoted) {
    Scanner *scanner = loop->scanner;
    const char *rest = scanner_rest(scanner);
    Position start = scanner_position(scanner);
    *is_quoted = *rest == '"';
    size_t length = *is_quoted ? strcspn(rest + 1, "\"\n") : bare_item_length(rest);
    if (*is_quoted && rest[length + 1] != '"')
        diagnostics_fail(scanner->diagnostics, start, "this quoted item does not end on its line");
    if (!*is_quoted && !length)
        scanner_expected(scanner, "an item");
    scanner_advance(scanner, *is_quoted ? length + 2 : length);
    start.offset += *is_quoted;
    Substitution values = {loop->family->variables.items, loop->outer, loop->outer_count};
    Arena *scratch = arena_create();
    const Source *item = substitute_text(scratch, start, start.offset + length, values, scanner->diagnostics);
    const char *text = item ? arena_string(scanner->arena, item->text, item->length) : NULL;
    arena_destroy(scratch);
    if (!text)
        diagnostics_abandon(scanner->diagnostics);
    return text;
}

static bool is_too_large(const Expansion *expansion) {
    return expansion->rows > MOST_ROWS_IN_A_FILE || expansion->characters > (size_t)LARGEST_ROWS_MIB << 20;
}

static void add_row(const Loop *loop, const char *const *values, size_t own_count) {
    Scanner *scanner = loop->scanner;
    size_t count = loop->outer_count + own_count;
    if (loop->rows->count == MOST_INSTANCES)
        diagnostics_fail(scanner->diagnostics, loop->family->position, "a rule has at most %d instances",
                         MOST_INSTANCES);
    const char **row = ARENA_ARRAY(scanner->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        row[i] = i < loop->outer_count ? loop->outer[i] : values[i - loop->outer_count];
        loop->expansion->characters += strlen(row[i]) + 1;
    }
    loop->expansion->rows++;
    if (is_too_large(loop->expansion))
        diagnostics_fail(scanner->diagnostics, loop->family->position,
                         "the 'for's of a file make at most %d rows, of %d MiB in all; split the file",
                         MOST_ROWS_IN_A_FILE, LARGEST_ROWS_MIB);
    VECTOR_PUSH(scanner->arena, loop->rows, row);
}

// range = number ".." number
static bool parse_range(const char *item, long *first, long *last) {
    char *rest = NULL;
    *first = strtol(item, &rest, 10);
    if (rest == item || !text_starts_with(rest, ".."))
        return false;
    item = rest + 2;
    *last = strtol(item, &rest, 10);
    return rest != item && !*rest;
}

// single = item | range
static void parse_single(const Loop *loop) {
    Position position = scanner_position(loop->scanner);
    bool is_quoted = false;
    const char *item = parse_item(loop, &is_quoted);
    long first = 0;
    long last = 0;
    if (is_quoted || !strstr(item, "..")) {
        add_row(loop, &item, 1);
        return;
    }
    if (!parse_range(item, &first, &last) || first > last || last == INT64_MAX)
        diagnostics_fail(loop->scanner->diagnostics, position, "'%s' is not a range such as 1..7", item);
    for (long number = first; number <= last; number++)
        add_row(loop, (const char *[]){arena_format(loop->scanner->arena, "%ld", number)}, 1);
}

// tuple = "(" item ("," item)* ")"
static void parse_tuple(const Loop *loop) {
    Scanner *scanner = loop->scanner;
    Position position = scanner_position(scanner);
    StringList items = {0};
    bool is_quoted = false;
    scanner_expect(scanner, "(");
    do
        VECTOR_PUSH(scanner->arena, &items, parse_item(loop, &is_quoted));
    while (scanner_accept(scanner, ","));
    scanner_expect(scanner, ")");
    size_t wanted = loop->family->variables.count - loop->outer_count;
    if (items.count != wanted)
        diagnostics_fail(scanner->diagnostics, position, "this row has %zu item%s, but there %s %zu variable%s",
                         items.count, items.count == 1 ? "" : "s", wanted == 1 ? "is" : "are", wanted,
                         wanted == 1 ? "" : "s");
    add_row(loop, items.items, items.count);
}

// variables = name | "(" name ("," name)* ")"
static bool parse_variables(Scanner *scanner, StringList *variables) {
    bool is_tuple = scanner_accept(scanner, "(");
    do {
        Position position = scanner_position(scanner);
        const char *name = scanner_name(scanner, "a variable");
        if (text_list_contains(variables, name))
            diagnostics_fail(scanner->diagnostics, position, "'%s' is already a variable of this rule", name);
        if (variables->count == MOST_VARIABLES)
            diagnostics_fail(scanner->diagnostics, position, "a rule has at most %d variables", MOST_VARIABLES);
        VECTOR_PUSH(scanner->arena, variables, name);
    } while (is_tuple && scanner_accept(scanner, ","));
    if (is_tuple)
        scanner_expect(scanner, ")");
    return is_tuple;
}

// for = "for" variables "in" (single ("," single)* | tuple ("," tuple)*)
static void parse_for(Scanner *scanner, RuleFamily *family, Expansion *expansion) {
    RowList rows = {0};
    Loop loop = {.scanner = scanner,
                 .family = family,
                 .outer_count = family->variables.count,
                 .rows = &rows,
                 .expansion = expansion};
    bool is_tuple = parse_variables(scanner, &family->variables);
    scanner_expect(scanner, "in");
    Scanner items = *scanner;
    VECTOR_EACH (outer, &family->rows) {
        *scanner = items;
        loop.outer = *outer;
        do {
            scanner_skip_blank_lines(scanner);
            (is_tuple ? parse_tuple : parse_single)(&loop);
        } while (scanner_accept(scanner, ","));
    }
    family->rows.items = rows.items;
    family->rows.count = rows.count;
}

static bool accept_for(Scanner *scanner) {
    Scanner ahead = *scanner;
    if (!scanner_skip_blank_lines(&ahead) || !scanner_accept(&ahead, "for"))
        return false;
    *scanner = ahead;
    return true;
}

// header = "rule" name for* newline
static void parse_header(void *context) {
    Splitter *splitter = context;
    Scanner *scanner = &splitter->scanner;
    RuleFamily *family = &splitter->family;
    *family = (RuleFamily){.position = scanner_position(scanner)};
    scanner_expect(scanner, "rule");
    Position position = scanner_position(scanner);
    family->name = scanner_word(scanner, ".-", "the rule's name");
    const Position *earlier = map_get_string(&splitter->names, family->name);
    if (earlier)
        diagnostics_fail(scanner->diagnostics, position, "there is already a rule '%s', on line %u", family->name,
                         position_resolve(*earlier).line);
    map_put_string(scanner->arena, &splitter->names, family->name,
                   arena_copy(scanner->arena, &position, sizeof position));
    VECTOR_PUSH(scanner->arena, &family->rows, NULL);
    while (accept_for(scanner))
        parse_for(scanner, family, &splitter->expansion);
    scanner_expect_line_end(scanner);
    family->body_start = scanner->offset;
}

// preamble = "target" name newline
static void parse_preamble(void *context) {
    Splitter *splitter = context;
    Scanner *scanner = &splitter->scanner;
    if (!scanner_accept(scanner, "target"))
        scanner_expected(scanner, "a first line such as 'target x86'");
    splitter->file->target_position = scanner_position(scanner);
    splitter->file->target = scanner_word(scanner, "-", "a target");
    scanner_expect_line_end(scanner);
    if (scanner_skip_blank_lines(scanner) && !scanner_at(scanner, "rule"))
        scanner_expected(scanner, "'rule'");
}

static void skip_to_rule(Scanner *scanner) {
    while (scanner_skip_blank_lines(scanner) && !scanner_at(scanner, "rule"))
        scanner_skip_line(scanner);
}

RuleFile rule_file_split(Arena *arena, const Source *source, Diagnostics *diagnostics) {
    RuleFile file = {0};
    Splitter splitter = {.scanner = {.arena = arena, .diagnostics = diagnostics, .source = source}, .file = &file};
    Scanner *scanner = &splitter.scanner;
    if (!scanner_skip_blank_lines(scanner)) {
        diagnostics_file_error(diagnostics, source->path,
                               "the file is empty; it starts with a line such as 'target x86'");
        return file;
    }
    diagnostics_try(diagnostics, parse_preamble, &splitter);
    for (skip_to_rule(scanner); scanner_peek(scanner) && !is_too_large(&splitter.expansion);) {
        Scanner start = *scanner;
        bool is_good = diagnostics_try(diagnostics, parse_header, &splitter);
        if (!is_good) {
            *scanner = start;
            scanner_skip_line(scanner);
        }
        skip_to_rule(scanner);
        splitter.family.body_end = scanner->offset;
        if (is_good)
            VECTOR_PUSH(arena, &file.families, splitter.family);
    }
    if (is_too_large(&splitter.expansion))
        file.families.count = 0;
    return file;
}

const char *rule_instance_name(Arena *arena, const RuleFamily *family, size_t row) {
    Text name = {.arena = arena};
    text_append(&name, family->name);
    for (size_t i = 0; i < family->variables.count; i++)
        text_format(&name, "%s%s", i ? "," : "[", family->rows.items[row][i]);
    if (family->variables.count)
        text_append(&name, "]");
    return text_string(&name);
}

const Source *rule_instance_text(Arena *arena, const RuleFamily *family, size_t row, Diagnostics *diagnostics) {
    Substitution values = {family->variables.items, family->rows.items[row], family->variables.count};
    Position start = {family->position.source, family->body_start};
    return substitute_text(arena, start, family->body_end, values, diagnostics);
}
