// What a stream can show: colour, a line that is drawn again and again, and users' text with no side effects.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdio.h>

typedef enum {
    COLOUR_AUTOMATIC, // On a terminal, unless NO_COLOR is set.
    COLOUR_ALWAYS,
    COLOUR_NEVER,
} ColourChoice;

typedef enum {
    STYLE_BOLD,
    STYLE_GOOD,
    STYLE_NOTE,
    STYLE_WARNING,
    STYLE_ERROR,
} Style;

bool terminal_is_interactive(FILE *stream);
bool terminal_has_colour(FILE *stream, ColourChoice choice);
unsigned terminal_width(FILE *stream);

// The text in that style, or as it is if `has_colour` is false.
const char *terminal_paint(Arena *arena, bool has_colour, Style style, const char *text);
// One line of a user's text, with an escape such as \x1b for each character that a terminal would obey or that XML
// forbids. Tabs stay.
const char *terminal_defuse(Arena *arena, const char *text);
