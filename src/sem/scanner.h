// A cursor over a source text, shared by every parser. Each function skips the blanks and comments before its token.
// A failure reports the place and abandons the current attempt (see diagnostics.h).
#pragma once

#include "base/diagnostics.h"

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const Source *source;
    size_t offset;
    size_t token_end;        // Where the last token that was taken ends.
    unsigned open_brackets;  // Inside brackets, a line may be continued.
    unsigned depth;          // Of the parser's recursion.
    bool semicolon_comments; // As in LLVM IR.
} Scanner;

// The next character: '\n' at the end of a line, and '\0' at the end of the text.
char scanner_peek(Scanner *scanner);
const char *scanner_rest(Scanner *scanner);
Position scanner_position(Scanner *scanner);
void scanner_advance(Scanner *scanner, size_t length);

// A token that ends in a word character must not be followed by another.
bool scanner_at(Scanner *scanner, const char *token);
bool scanner_accept(Scanner *scanner, const char *token);
void scanner_expect(Scanner *scanner, const char *token);

// Takes a run of word characters and of those in `also`, or returns NULL.
const char *scanner_accept_word(Scanner *scanner, const char *also);
// The same, but fails with "expected `what`".
const char *scanner_word(Scanner *scanner, const char *also, const char *what);
// A word that does not start with a digit.
const char *scanner_name(Scanner *scanner, const char *what);
unsigned scanner_unsigned(Scanner *scanner, unsigned largest, const char *what);

bool scanner_at_line_end(Scanner *scanner);
void scanner_expect_line_end(Scanner *scanner);
void scanner_skip_line(Scanner *scanner);
// Moves to the next token, over any number of lines. Returns false at the end of the text.
bool scanner_skip_blank_lines(Scanner *scanner);
// The text from `start` to the end of the last token.
const char *scanner_text_since(Scanner *scanner, Position start);

// Bracket each recursive call of a parser, so that no input overflows the stack.
void scanner_descend(Scanner *scanner);
void scanner_ascend(Scanner *scanner);

_Noreturn void scanner_expected(Scanner *scanner, const char *what);
