#include "reduce/dialect.h"

#include "reduce/edit.h"

#include <stdlib.h>

enum {
    FIRST_WITH_SPLAT = 18,
    FIRST_WITH_HALF = 15, // Before these, x86 passed `half` and `bfloat` as integers,
    FIRST_WITH_BFLOAT = 18,
    FIRST_WITH_WHOLE_I128 = 21, // and split an i128 between the last register and the stack.
};

// Each goes with the parentheses after it.
static const struct {
    const char *word;
    const char *opcode; // If it is new only there.
    unsigned since;
} NOVELTIES[] = {
    {"nocallback", NULL, 15},
    {"memory", NULL, 16},
    {"nofpclass", NULL, 17},
    {"disjoint", NULL, 18},
    {"writable", NULL, 18},
    {"dead_on_unwind", NULL, 18},
    {"nneg", NULL, 19},
    {"range", NULL, 19},
    {"initializes", NULL, 19},
    {"nuw", " trunc ", 19},
    {"nsw", " trunc ", 19},
    {"nuw", " getelementptr ", 19},
    {"nusw", NULL, 19},
    {"samesign", NULL, 20},
    {"captures", NULL, 21},
    {"dead_on_return", NULL, 21},
    {"nocreateundeforpoison", NULL, 22},
};

static bool is_token(const char *text, size_t length, const char *word) {
    return length == strlen(word) && strncmp(text, word, length) == 0;
}

static bool is_too_new(const char *line, const char *token, size_t length, unsigned version) {
    for (size_t i = 0; i < COUNT_OF(NOVELTIES); i++)
        if (version < NOVELTIES[i].since && is_token(token, length, NOVELTIES[i].word) && token[length] != ':' &&
            (!NOVELTIES[i].opcode || strstr(line, NOVELTIES[i].opcode)))
            return true;
    return false;
}

// Returns what follows the splat. Its type is the last vector type before it.
static const char *expand_splat(Text *text, const char *splat, unsigned long lanes) {
    const char *lane = strchr(splat, '(') + 1;
    int length = (int)strcspn(lane, ")");
    for (unsigned long i = 0; i < lanes; i++)
        text_format(text, "%s%.*s", i ? ", " : "<", length, lane);
    text_append(text, ">");
    return lane + length + 1;
}

static const char *translate_line(Arena *arena, const char *line, unsigned version) {
    Text text = {.arena = arena};
    unsigned long lanes = 0;
    for (const char *rest = line; *rest && *rest != ';';) {
        size_t length = outline_token_length(rest);
        if (*rest == '<' && rest[1] >= '1' && rest[1] <= '9')
            lanes = strtoul(rest + 1, NULL, 10);
        if (version < FIRST_WITH_SPLAT && text_starts_with(rest, "splat (")) {
            rest = expand_splat(&text, rest, lanes);
        } else if (is_too_new(line, rest, length, version)) {
            rest = rest[length] == '(' ? strchr(rest, ')') + 1 : rest + length;
            text.length -= text.length && text.data[text.length - 1] == ' ';
        } else {
            text_append_span(&text, rest, length);
            rest += length;
        }
    }
    while (text.length && text.data[text.length - 1] == ' ')
        text.length--;
    const char *translated = arena_string(arena, text_string(&text), text.length);
    // A group may not be empty.
    return text_starts_with(line, "attributes ") && text_ends_with(translated, "= { }")
               ? outline_replace(arena, translated, "{", "{ nounwind", 0)
               : translated;
}

// An intrinsic has its attributes whether they are written or not.
static const char *without_group(Arena *arena, const char *line) {
    const char *group = strrchr(line, '#');
    bool is_intrinsic = text_starts_with(line, "declare ") && strstr(line, " @llvm.");
    return is_intrinsic && group ? arena_string(arena, line, (size_t)(group - line)) : line;
}

// Groups are printed after all their uses.
static bool is_idle_group(Arena *arena, const char *line, const char *before) {
    if (!text_starts_with(line, "attributes "))
        return false;
    const char *name = arena_string(arena, strchr(line, '#'), outline_token_length(strchr(line, '#')));
    return text_equal(outline_replace(arena, before, name, "", 0), before);
}

const char *dialect_translate(Arena *arena, const char *module, unsigned version) {
    StringList lines = text_split(arena, module, "\n");
    Text text = {.arena = arena};
    VECTOR_EACH (line, &lines) {
        if (**line == ';' || text_starts_with(*line, "source_filename") ||
            text_starts_with(*line, "target datalayout") || is_idle_group(arena, *line, text_string(&text)))
            continue;
        bool stands_apart = text_starts_with(*line, "define ") ||
                            text_ends_with(text_string(&text) + text.length - MIN(text.length, 3), "\n}\n");
        text_format(&text, "%s%s\n", stands_apart ? "\n" : "",
                    translate_line(arena, without_group(arena, *line), version));
    }
    return text_string(&text);
}

static bool is_passed_alike(const char *type, size_t place, unsigned version) {
    return (version >= FIRST_WITH_HALF || !strstr(type, "half")) &&
           (version >= FIRST_WITH_BFLOAT || !strstr(type, "bfloat")) &&
           (version >= FIRST_WITH_WHOLE_I128 || edit_integer_width(type) <= 64 || (place < 2 && !edit_lanes(type)));
}

static bool is_call_alike(const char *call, unsigned version) {
    bool is_alike = version >= FIRST_WITH_HALF || !strstr(call, "half");
    for (; *call; call += outline_token_length(call))
        is_alike &= version >= FIRST_WITH_WHOLE_I128 || *call != 'i' || strtoul(call + 1, NULL, 10) <= 64;
    return is_alike;
}

bool dialect_passes_alike(const Outline *function, unsigned version) {
    for (size_t i = 0; i < function->parameters.count; i++)
        if (!is_passed_alike(function->parameters.items[i].type, i, version))
            return false;
    // The routine that makes a half of a double returns it as a function would.
    VECTOR_EACH (line, &function->lines)
        if (edit_has_opcode(line, "fptrunc") && strstr(line->text, "double") && !is_call_alike(line->text, version))
            return false;
    // Each type in a call through a pointer is taken for that of a later argument.
    VECTOR_EACH (line, &function->lines)
        if (edit_has_opcode(line, "call") && !strchr(line->text, '@') && !is_call_alike(line->text, version))
            return false;
    return is_passed_alike(function->result, 0, version);
}
