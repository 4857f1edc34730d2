#include "function/identity.h"

#include "base/known.h"
#include "jobs/fingerprint.h"
#include "llvm/properties.h"

#include <ctype.h>

// The key of an index that does not lead to all that its text defines.
static const char INCOMPLETE[] = "incomplete";
// The key of an index whose text cannot be read by lines.
static const char VERBATIM[] = "verbatim";
// The key of the lines that give the module's layout and assembly.
static const char SETTINGS[] = "settings";

// Of a name such as @table, %pair, #0 or !7, or else 0.
static size_t name_length(const char *at) {
    if (!*at || !strchr("@%#!", *at))
        return 0;
    return 1 + (at[1] == '"' ? 1 + strcspn(at + 2, "\"\n") : text_word_length(at + 1, ".$-"));
}

// If the line starts a top-level entity, the name that it defines, which may be "". Otherwise NULL.
static const char *defined_at(Arena *arena, const char *line) {
    static const char *const KEYWORDS[] = {"define", "declare", "attributes", "target", "source_filename", "module"};
    line += strspn(line, " \t");
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
        if (text_starts_with(line, KEYWORDS[i]) && strchr(" \t\n", line[strlen(KEYWORDS[i])])) {
            const char *name = line + strcspn(line, *line == 'd' ? "@" : "#\n");
            return arena_string(arena, name, name_length(name));
        }
    }
    if (*line == '"') // A block's label, or a string attribute.
        return NULL;
    const char *rest = line + name_length(line);
    rest += strspn(rest, "\" \t");
    bool is_comdat = *line == '$' && line[strcspn(line, "=:\n")] == '=';
    bool is_entity =
        is_comdat || (*rest == '=' && (*line != '%' || text_starts_with(rest + strspn(rest, "= \t\n"), "type")));
    return is_entity ? arena_string(arena, line, name_length(line)) : NULL;
}

static const char *next_line(const char *at) {
    at = strchrnul(at, '\n');
    return at + (*at != '\0');
}

// Neither quotes nor zeros before a number make another name.
static const char *key_of(Arena *arena, const char *name) {
    bool is_number = !name[1 + strspn(name + 1, "0123456789")];
    const char *rest = name + 1 + (name[1] == '"');
    while (is_number && *rest == '0' && rest[1])
        rest++;
    return arena_format(arena, "%c%s%s", *name, isdigit((unsigned char)*rest) && !is_number ? "\"" : "", rest);
}

// Whether the line defines an entity other than at its start.
static bool hides_entity(const char *line, bool starts_entity) {
    for (bool is_quoted = false; *line && *line != '\n' && (is_quoted || *line != ';');) {
        size_t length = is_quoted ? 0 : name_length(line);
        const char *rest = line + length + (length && line[1] == '"' && line[length] == '"');
        rest += length ? strspn(rest, " \t\r\n") : 0;
        if (length && *rest == '=' && !starts_entity &&
            (*line != '%' || text_starts_with(rest + strspn(rest, "= \t\r\n"), "type")))
            return true;
        starts_entity &= !length;
        is_quoted ^= *line == '"' || (length && line[1] == '"');
        line += MAX(length, (size_t)1);
    }
    return false;
}

// Whether a string or a comment may go on past its end.
static bool may_run_on(const char *line) {
    bool is_quoted = false;
    for (; *line && *line != '\n' && (is_quoted || *line != ';'); line++) {
        if (!is_quoted && line[0] == '/' && line[1] == '*')
            return true;
        is_quoted ^= *line == '"';
    }
    return is_quoted;
}

static bool is_setting(const char *line) {
    line += strspn(line, " \t");
    const char *rest = line + text_word_length(line, "");
    return text_starts_with(line, "module") || text_starts_with(rest + strspn(rest, " \t"), "datalayout");
}

// LLVM adds up the definitions of an attribute group, or of named metadata.
Map identity_index(Arena *arena, const char *text) {
    Map entities = {0};
    Text settings = {.arena = arena};
    for (const char *line = text; *line; line = next_line(line)) {
        const char *name = defined_at(arena, line);
        const char *key = name && *name ? key_of(arena, name) : NULL;
        if (hides_entity(line, key) || (key && map_get_string(&entities, key)))
            map_put_string(arena, &entities, INCOMPLETE, (void *)line);
        if (may_run_on(line))
            map_put_string(arena, &entities, VERBATIM, (void *)line);
        if (key)
            map_put_string(arena, &entities, key, (void *)line);
        else if (name && is_setting(line))
            text_append_span(&settings, line, (size_t)(next_line(line) - line));
    }
    map_put_string(arena, &entities, SETTINGS, (void *)text_string(&settings));
    return entities;
}

typedef struct {
    Text *claim;
    const Map *entities;
    Map numbers; // From a name that was met to its place in `pending`, as text.
    StringList pending;
    bool is_lost; // An entity cannot be found in the text.
    int depth;    // Of parentheses.
} Walk;

static bool is_private(const char *entity) {
    const char *rest = entity + strspn(entity, " \t");
    rest += name_length(rest);
    return text_starts_with(rest + strspn(rest, "= \t"), "private ");
}

// LLVM numbers attribute groups, metadata and strings through the whole module, so here they are numbered anew. Any
// other name that starts with a dot is a symbol, by which the code tells one global from another.
static void add_name(Walk *walk, Text *line, const char *name) {
    Arena *arena = line->arena;
    const char *entity = text_starts_with(name, "@llvm.") ? NULL : map_get_string(walk->entities, key_of(arena, name));
    walk->is_lost |= !entity && *name == '@' && !text_starts_with(name, "@llvm.");
    if (entity && !map_get_string(&walk->numbers, name)) {
        map_put_string(arena, &walk->numbers, name, arena_format(arena, "<%zu>", walk->pending.count));
        VECTOR_PUSH(arena, &walk->pending, entity);
    }
    bool is_numbered =
        entity && *name != '%' && (isdigit((unsigned char)name[1]) || (name[1] == '.' && is_private(entity)));
    text_append(line, is_numbered ? map_get_string(&walk->numbers, name) : name);
}

// Debug information is left out, as it holds paths and lines.
static const char *add_ir_line(Walk *walk, const char *at) {
    Text line = {.arena = walk->claim->arena};
    int debug_depth = 0; // That of the debug information that is being passed over.
    for (bool is_quoted = false; *at && *at != '\n' && (is_quoted || *at != ';');) {
        size_t length = is_quoted ? 0 : name_length(at);
        const char *name = arena_string(line.arena, at, length);
        if (!debug_depth && at[length] == '(' && (text_starts_with(name, "!DI") || text_starts_with(name, "#dbg_")))
            debug_depth = walk->depth + 1;
        if (!debug_depth && length)
            add_name(walk, &line, name);
        else if (!debug_depth)
            text_append_span(&line, at, 1);
        if (!is_quoted && *at == ')' && walk->depth == debug_depth)
            debug_depth = 0;
        walk->depth += is_quoted ? 0 : (*at == '(') - (*at == ')');
        is_quoted ^= *at == '"' || (length && at[1] == '"');
        at += MAX(length, (size_t)1);
    }
    fingerprint_add_line(walk->claim, text_string(&line), ";");
    return next_line(at);
}

static void add_symbol(Walk *walk, const char *symbol, size_t length) {
    static const char *const PREFIXES[] = {"@", "@\"\\01"};
    Arena *arena = walk->claim->arena;
    for (size_t i = 0; length && i < COUNT_OF(PREFIXES); i++) {
        const char *name = arena_format(arena, "%s%.*s", PREFIXES[i], (int)length, symbol);
        if (map_get_string(walk->entities, key_of(arena, name)))
            add_name(walk, walk->claim, name);
    }
}

// The code may name a global that the IR does not, and it tells apart those that add_name numbers anew. Any word but a
// mnemonic may be a symbol, and a `$` may be a part of one or mark an immediate.
static void add_symbols(Walk *walk, const char *assembly) {
    for (const char *line = assembly; *line; line = next_line(line)) {
        for (const char *at = line + text_word_length(line, "."); *at && *at != '\n'; at++) {
            if (*at == '"')
                add_symbol(walk, at, 1 + strcspn(at + 1, "\"\n"));
            else if (!isdigit((unsigned char)*at) && (at == line || !text_word_length(at - 1, ".%")))
                add_symbol(walk, at, text_word_length(at, ".$"));
        }
    }
}

// A type may end a line with a brace too, before the function's name or among its parameters.
static bool has_opened_body(const Walk *walk, const char *entity, const char *end) {
    return text_ends_with(text_string(walk->claim), "{ \n") && !walk->depth && strchrnul(entity, '@') < end;
}

// If an entity cannot be found in the module's text or followed through it, all of that stands for it.
static void add_pending(Walk *walk, const char *text, const char *definition) {
    Arena *arena = walk->claim->arena;
    if (map_get_string(walk->entities, VERBATIM)) {
        text_format(walk->claim, "%.*s\n%s", (int)strcspn(definition, "("), definition, text);
        return;
    }
    walk->is_lost |= !walk->pending.count || map_get_string(walk->entities, INCOMPLETE);
    for (size_t i = 0; i < walk->pending.count; i++) {
        const char *line = walk->pending.items[i];
        bool is_callee = line != definition && line[strspn(line, " \t")] == 'd'; // Its body is a claim of its own.
        do
            line = add_ir_line(walk, line);
        while (*line && !(is_callee && has_opened_body(walk, walk->pending.items[i], line)) &&
               !defined_at(arena, line));
    }
    for (const char *line = text; walk->is_lost && *line;)
        line = fingerprint_add_line(walk->claim, line, ";");
}

static void add_ir(Walk *walk, const char *text, const char *definition, const char *assembly) {
    walk->is_lost |= !text_starts_with(definition, "define");
    VECTOR_PUSH(walk->claim->arena, &walk->pending, definition);
    add_symbols(walk, assembly);
    add_pending(walk, text, definition);
}

void identity_add_global(Text *claim, const IrModule *module, const Map *entities, const char *symbol) {
    Walk walk = {.claim = claim, .entities = entities};
    add_symbol(&walk, symbol, strlen(symbol));
    add_pending(&walk, reader_source(module)->text, "");
}

Map identity_add_written(Text *claim, const IrModule *module, const Map *entities, size_t index, const char *assembly) {
    Position position = reader_function_position(module, index);
    const char *text = position.source->text;
    // Debug information brings harmless flags with it.
    VECTOR_EACH (flag, (StringList[]){properties_flags(module)})
        if (known_status("module-flags", *flag) != KNOWN_HARMLESS)
            text_format(claim, "%s\n", *flag);
    for (const char *line = map_get_string(entities, SETTINGS); line && *line; line = next_line(line))
        fingerprint_add_line(claim, line, ";");
    // A function that was not found in the text is placed at its start, where another may be.
    const char *own = key_of(claim->arena, arena_format(claim->arena, "@%s", reader_function_name(module, index)));
    Walk walk = {claim, entities, .is_lost = !position.offset && map_get_string(entities, own) != text};
    add_ir(&walk, text, text + position.offset, assembly);
    return walk.numbers;
}

Map identity_add_listed(Text *claim, IrModule *module, const Map *entities, size_t index, const char *assembly) {
    const char *text = reader_listing(module);
    Walk walk = {.claim = claim, .entities = entities};
    text_format(claim, "%d\n", reader_function_escapes(module, index));
    for (const char *line = text; *line && !strchr("d@", *line); line = next_line(line))
        if (text_starts_with(line, "target ") || text_starts_with(line, "module "))
            fingerprint_add_line(claim, line, ";");
    add_name(&walk, claim, "!llvm.module.flags");
    add_ir(&walk, text, reader_function_listing(module, index), assembly);
    return walk.numbers;
}
