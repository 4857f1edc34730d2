#include "jobs/fingerprint.h"

#include "base/digest.h"
#include "report/fields.h"

#include <ctype.h>

enum {
    FINGERPRINT_LENGTH = 32,
    LONGEST_PREFIX = 64,
};

typedef struct {
    const char *start;
    const char *end;
    const char *name;
    bool is_used; // It makes a definition that the claim may use, by itself or through a family.
} Declaration;

typedef VECTOR(Declaration) DeclarationList;

static const char *next_line(const char *line) {
    line = strchrnul(line, '\n');
    return line + (*line != '\0');
}

const char *fingerprint_add_line(Text *claim, const char *line, const char *comment) {
    size_t before = claim->length;
    const char *at = line + strspn(line, " \t");
    while (*at && *at != '\n' && !(*comment && text_starts_with(at, comment)) && !text_starts_with(at, "//")) {
        size_t length = *at == '"' ? 1 + strcspn(at + 1, "\"\n") : MAX(text_word_length(at, ""), (size_t)1);
        length += *at == '"' && at[length] == '"';
        text_format(claim, "%.*s ", (int)length, at);
        at += length + strspn(at + length, " \t");
    }
    if (claim->length > before)
        text_append(claim, "\n");
    return next_line(line);
}

// With `has_prefixes`, "add" also gives "a*", "ad*" and "add*".
static void add_words(Arena *arena, Map *words, const char *at, const char *end, bool has_prefixes) {
    for (size_t length = 0; at < end; at += MAX(length, (size_t)1)) {
        length = text_word_length(at, "");
        const char *word = length ? text_lower_case(arena, at, length) : "";
        map_put_string(arena, words, word, words);
        for (size_t i = 1; has_prefixes && i <= MIN(length, (size_t)LONGEST_PREFIX); i++)
            map_put_string(arena, words, arena_format(arena, "%.*s*", (int)i, word), words);
    }
}

// The last word outside brackets before any value, as in `fn name(x) = ...` and `bits(N) Name(bits(N) x)`.
static const char *declared_name(Arena *arena, const char *at) {
    const char *name = "";
    for (int depth = 0; *at && *at != '\n' && (depth || !strchr("={;/\"", *at));) {
        size_t length = text_word_length(at, "");
        name = length && !depth ? text_lower_case(arena, at, length) : name;
        depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        at += MAX(length, (size_t)1);
    }
    return name;
}

// Whether only keywords come before the quote. Otherwise the template is computed, and may be anything.
static bool starts_with_literal(const char *line, const char *quote) {
    size_t length = (size_t)(quote - line);
    return *quote == '"' && strspn(line, "abcdefghijklmnopqrstuvwxyz ") == length &&
           !memmem(line, length, " for ", strlen(" for "));
}

// Whether the line defines an instruction or an operation whose mnemonic or name may be among the words.
static bool defines_one_of(Arena *arena, const char *line, const Map *words) {
    static const char *const KEYWORDS[] = {"insn ", "syntax ", "condition ", "ir ", "control "};
    line += strspn(line, " \t");
    const char *at = line + strcspn(line, "\"\n");
    bool is_match = false;
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
        is_match |= text_starts_with(line, KEYWORDS[i]);
    if (!is_match || !starts_with_literal(line, at))
        return is_match;
    if (at[1] == '<' && strstr(arena_string(arena, at, strcspn(at, "\n")), "> = "))
        at = strstr(at, "> = ") + strlen("> ="); // The result may come first.
    for (size_t length = 0; is_match && (length = text_word_length(++at, ""));) {
        const char *word = text_lower_case(arena, at, length);
        at += length;
        is_match = map_get_string(words, *at && strchr("$<\"", *at) ? arena_format(arena, "%s*", word) : word);
        if (*at != '.')
            break;
    }
    return is_match;
}

static void add_lines(Text *claim, const char *line, const char *end) {
    while (line < end) {
        Text tokens = {.arena = claim->arena};
        size_t indentation = strspn(line, " \t");
        line = fingerprint_add_line(&tokens, line, "//");
        if (tokens.length)
            text_format(claim, "%zu %s", indentation, tokens.data);
    }
}

// Whatever names a family may call it, from a loop or through another function, and so make the definition.
static void mark_callers(Arena *arena, const DeclarationList *all) {
    Map *words = ARENA_ARRAY(arena, Map, all->count);
    VECTOR(const Declaration *) families = {0};
    VECTOR_EACH (each, all) {
        add_words(arena, &words[each - all->items], each->start, each->end, false);
        if (each->is_used)
            VECTOR_PUSH(arena, &families, each);
    }
    for (size_t i = 0; i < families.count; i++) {
        const Declaration *family = families.items[i];
        if (!text_starts_with(family->start, "fn ") && !text_starts_with(family->start, "let "))
            continue;
        VECTOR_EACH (each, all) {
            if (!each->is_used && map_get_string(&words[each - all->items], family->name)) {
                each->is_used = true;
                VECTOR_PUSH(arena, &families, each);
            }
        }
    }
}

void fingerprint_add_used(Text *claim, const char *uses, const char *library) {
    Arena *arena = arena_create();
    Map words = {0};
    add_words(arena, &words, uses, uses + strlen(uses), true);
    DeclarationList all = {0};
    for (const char *line = library; *line; line = next_line(line)) {
        if (!all.count || isalpha((unsigned char)*line) || *line == '(')
            VECTOR_PUSH(arena, &all, (Declaration){.start = line, .name = declared_name(arena, line)});
        VECTOR_LAST(&all).end = next_line(line);
        VECTOR_LAST(&all).is_used |= defines_one_of(arena, line, &words);
    }
    mark_callers(arena, &all);
    for (size_t before = SIZE_MAX; before != claim->length;) {
        before = claim->length;
        VECTOR_EACH (each, &all) {
            bool is_keyword = text_equal(each->name, "insn") || text_equal(each->name, "ir") || !*each->name;
            if (!each->is_used && (is_keyword || !map_get_string(&words, each->name)))
                continue;
            size_t old = claim->length;
            add_lines(claim, each->start, each->end);
            add_words(arena, &words, text_string(claim) + old, text_string(claim) + claim->length, false);
            each->start = each->end;
        }
    }
    arena_destroy(arena);
}

Text fingerprint_library(Arena *arena, const Platforms *platforms, const char *target) {
    SourceList sources = platforms_users_sources(platforms, target);
    Text all = {.arena = arena};
    VECTOR_EACH (source, &sources)
        text_format(&all, "%s\n// The end of a file.\n", (*source)->text);
    return all;
}

void fingerprint_add_semantics(Text *claim, const char *uses, const char *command, const char *library) {
    // Other claims do not spell out their instructions, so any definition may be behind them.
    bool names_all = text_equal(command, "verify") || text_equal(command, "spec") || text_equal(command, "conform");
    if (library && names_all)
        fingerprint_add_used(claim, uses, library);
    else if (library)
        add_lines(claim, library, library + strlen(library));
}

bool fingerprint_is_wanted(const Report *report, const json_t *result) {
    return standing_of(result) >= STANDING_KNOWN && (report->options.paths.count || report->baseline);
}

void fingerprint_set(const Report *report, json_t *result, Text *claim) {
    const char *library = map_get_string(&report->users_semantics, string_at(result, "target"));
    Text uses = {.arena = claim->arena};
    text_append(&uses, text_string(claim));
    JSON_EACH (form, json_object_get(result, "forms")) // A vendor spells an instruction differently.
        text_format(&uses, " %s", string_at(form, "name"));
    fingerprint_add_semantics(claim, text_string(&uses), report->options.command, library);
    Digest digest;
    digest_begin(&digest);
    digest_add(&digest, text_string(claim), claim->length);
    Fingerprint whole = digest_fingerprint(&digest);
    json_object_set_new(result, "fingerprint", json_stringn(whole.text, FINGERPRINT_LENGTH));
}
