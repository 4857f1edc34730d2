#include "sem/scanner.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    DEEPEST_NESTING = 200,
};

const char *scanner_rest(Scanner *scanner) {
    const char *text = scanner->source->text;
    char next = text[scanner->offset];
    if (next > ' ' && next != '/' && next != ';')
        return text + scanner->offset;
    for (;;) {
        scanner->offset += strspn(text + scanner->offset, scanner->open_brackets ? " \t\f\n" : " \t\f");
        const char *rest = text + scanner->offset;
        if (!(rest[0] == '/' && rest[1] == '/') && !(rest[0] == ';' && scanner->semicolon_comments))
            return rest;
        scanner->offset += strcspn(rest, "\n");
    }
}

char scanner_peek(Scanner *scanner) {
    return *scanner_rest(scanner);
}

Position scanner_position(Scanner *scanner) {
    scanner_rest(scanner);
    return (Position){scanner->source, scanner->offset};
}

void scanner_advance(Scanner *scanner, size_t length) {
    scanner->offset += length;
    scanner->token_end = scanner->offset;
}

bool scanner_at(Scanner *scanner, const char *token) {
    const char *rest = scanner_rest(scanner);
    if (rest[0] != token[0] || !text_starts_with(rest, token))
        return false;
    size_t length = strlen(token);
    return !text_is_word_character(token[length - 1]) || !text_is_word_character(rest[length]);
}

bool scanner_accept(Scanner *scanner, const char *token) {
    if (!scanner_at(scanner, token))
        return false;
    scanner_advance(scanner, strlen(token));
    return true;
}

void scanner_expect(Scanner *scanner, const char *token) {
    if (!scanner_accept(scanner, token))
        scanner_expected(scanner, arena_format(scanner->arena, "'%s'", token));
}

const char *scanner_accept_word(Scanner *scanner, const char *also) {
    const char *rest = scanner_rest(scanner);
    size_t length = text_word_length(rest, also);
    if (!length)
        return NULL;
    scanner_advance(scanner, length);
    return arena_string(scanner->arena, rest, length);
}

const char *scanner_word(Scanner *scanner, const char *also, const char *what) {
    const char *word = scanner_accept_word(scanner, also);
    if (!word)
        scanner_expected(scanner, what);
    return word;
}

const char *scanner_name(Scanner *scanner, const char *what) {
    if (isdigit((unsigned char)scanner_peek(scanner)))
        scanner_expected(scanner, what);
    return scanner_word(scanner, "", what);
}

unsigned scanner_unsigned(Scanner *scanner, unsigned largest, const char *what) {
    const char *rest = scanner_rest(scanner);
    size_t length = strspn(rest, "0123456789");
    if (!length)
        scanner_expected(scanner, what);
    unsigned long long number = strtoull(rest, NULL, 10);
    if (number > largest)
        diagnostics_fail(scanner->diagnostics, scanner_position(scanner), "%s is at most %u", what, largest);
    scanner_advance(scanner, length);
    return (unsigned)number;
}

bool scanner_at_line_end(Scanner *scanner) {
    char next = scanner_peek(scanner);
    return next == '\n' || next == '\0';
}

void scanner_expect_line_end(Scanner *scanner) {
    if (!scanner_at_line_end(scanner))
        scanner_expected(scanner, "the end of the line");
}

void scanner_skip_line(Scanner *scanner) {
    scanner->offset += strcspn(scanner->source->text + scanner->offset, "\n");
}

bool scanner_skip_blank_lines(Scanner *scanner) {
    while (scanner_peek(scanner) == '\n')
        scanner->offset++;
    return scanner_peek(scanner) != '\0';
}

const char *scanner_text_since(Scanner *scanner, Position start) {
    return arena_string(scanner->arena, scanner->source->text + start.offset, scanner->token_end - start.offset);
}

void scanner_descend(Scanner *scanner) {
    if (++scanner->depth > DEEPEST_NESTING)
        diagnostics_fail(scanner->diagnostics, scanner_position(scanner), "this is nested more than %d levels deep",
                         DEEPEST_NESTING);
}

void scanner_ascend(Scanner *scanner) {
    scanner->depth--;
}

void scanner_expected(Scanner *scanner, const char *what) {
    const char *rest = scanner_rest(scanner);
    Position position = scanner_position(scanner);
    if (scanner_at_line_end(scanner))
        diagnostics_fail(scanner->diagnostics, position, "expected %s before the end of the line", what);
    size_t length = 1 + (text_is_word_character(*rest) || *rest == '%' ? text_word_length(rest + 1, "") : 0);
    while ((rest[length] & 0xc0) == 0x80)
        length++;
    diagnostics_fail(scanner->diagnostics, position, "expected %s, but found '%.*s'", what, (int)length, rest);
}
