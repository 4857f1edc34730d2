// Building and comparing strings.
#pragma once

#include "base/vector.h"

#include <stdbool.h>

// A string under construction. Start one as `Text text = {.arena = arena}`.
typedef struct {
    Arena *arena;
    char *data;
    size_t length;
    size_t capacity;
} Text;

void text_append(Text *text, const char *string);
void text_append_span(Text *text, const char *start, size_t length);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
// Appends `separator`, unless the text is still empty.
void text_separate(Text *text, const char *separator);
const char *text_string(const Text *text);

// A copy of the first `length` characters.
char *text_lower_case(Arena *arena, const char *start, size_t length);

bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *string, const char *prefix);
bool text_ends_with(const char *string, const char *suffix);
bool text_is_word_character(char character);
// How many word characters, and characters in `also`, the text starts with.
size_t text_word_length(const char *text, const char *also);

// Splits at any of the separators, and drops empty pieces.
StringList text_split(Arena *arena, const char *string, const char *separators);
bool text_list_contains(const StringList *list, const char *string);

// `*` matches any run of characters and `?` any one. Nothing else is special.
bool text_matches_wildcards(const char *string, const char *pattern);
// Whether it matches one of several such patterns, which are separated by white space.
bool text_matches_any(const char *string, const char *patterns);

// Looks for the candidate closest to a misspelt word. Start one as `Suggestion suggestion = {.word = word}`.
typedef struct {
    const char *word;
    const char *best;
    size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *candidate);
// "; did you mean 'x'?", or "" when nothing was close.
const char *suggestion_text(Arena *arena, const Suggestion *suggestion);
