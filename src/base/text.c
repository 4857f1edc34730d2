#include "base/text.h"

#include <ctype.h>

enum {
    LONGEST_SUGGESTED_WORD = 80,
};

void text_append_span(Text *text, const char *start, size_t length) {
    if (!text->data || text->length + length >= text->capacity) {
        text->capacity = (text->length + length) * 2 + 16;
        char *larger = arena_allocate(text->arena, text->capacity);
        text->data = memcpy(larger, text_string(text), text->length);
    }
    memcpy(text->data + text->length, start, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void text_append(Text *text, const char *string) {
    text_append_span(text, string, strlen(string));
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_append(text, arena_format_list(text->arena, format, arguments));
    va_end(arguments);
}

void text_separate(Text *text, const char *separator) {
    if (text->length)
        text_append(text, separator);
}

const char *text_string(const Text *text) {
    return text->data ? text->data : "";
}

char *text_lower_case(Arena *arena, const char *start, size_t length) {
    char *copy = arena_string(arena, start, length);
    for (char *at = copy; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return copy;
}

bool text_equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

bool text_starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *string, const char *suffix) {
    size_t length = strlen(string);
    return length >= strlen(suffix) && text_equal(string + length - strlen(suffix), suffix);
}

bool text_is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

size_t text_word_length(const char *text, const char *also) {
    size_t length = 0;
    while (text_is_word_character(text[length]) || (text[length] && strchr(also, text[length])))
        length++;
    return length;
}

StringList text_split(Arena *arena, const char *string, const char *separators) {
    StringList pieces = {0};
    for (string += strspn(string, separators); *string; string += strspn(string, separators)) {
        size_t length = strcspn(string, separators);
        VECTOR_PUSH(arena, &pieces, arena_string(arena, string, length));
        string += length;
    }
    return pieces;
}

bool text_list_contains(const StringList *list, const char *string) {
    VECTOR_EACH (item, list)
        if (text_equal(*item, string))
            return true;
    return false;
}

static bool matches_span(const char *string, const char *pattern, const char *end) {
    const char *after_star = NULL;
    const char *star_reach = NULL;
    while (*string) {
        if (pattern < end && *pattern == '*') {
            after_star = ++pattern;
            star_reach = string;
        } else if (pattern < end && (*pattern == '?' || *pattern == *string)) {
            pattern++;
            string++;
        } else if (after_star) {
            pattern = after_star;
            string = ++star_reach;
        } else {
            return false;
        }
    }
    return pattern + strspn(pattern, "*") == end;
}

bool text_matches_wildcards(const char *string, const char *pattern) {
    return matches_span(string, pattern, pattern + strlen(pattern));
}

bool text_matches_any(const char *string, const char *patterns) {
    static const char SEPARATORS[] = " \t\n";
    for (patterns += strspn(patterns, SEPARATORS); *patterns; patterns += strspn(patterns, SEPARATORS)) {
        const char *end = patterns + strcspn(patterns, SEPARATORS);
        if (matches_span(string, patterns, end))
            return true;
        patterns = end;
    }
    return false;
}

// Insertions, deletions, substitutions and swaps of neighbours each count one.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LONGEST_SUGGESTED_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *previous = rows[(i + 2) % 3];
        const size_t *before_previous = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            size_t gap = MIN(previous[j], row[j - 1]) + 1;
            row[j] = MIN(gap, previous[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], before_previous[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
    size_t word_length = strlen(suggestion->word);
    size_t length = strlen(candidate);
    if (word_length > LONGEST_SUGGESTED_WORD || length > LONGEST_SUGGESTED_WORD)
        return;
    size_t distance = edit_distance(suggestion->word, word_length, candidate, length);
    size_t tolerance = word_length < 5 ? 1 : 2;
    if (distance == 0 || distance > tolerance || (suggestion->best && distance >= suggestion->distance))
        return;
    suggestion->best = candidate;
    suggestion->distance = distance;
}

const char *suggestion_text(Arena *arena, const Suggestion *suggestion) {
    return suggestion->best ? arena_format(arena, "; did you mean '%s'?", suggestion->best) : "";
}
