#include "lit/shell.h"

#include <ctype.h>

static const char BLANKS[] = " \t";
static const char WORD_ENDS[] = " \t|&;<>";

// Returns NULL if a quote is left open.
static const char *read_word(Arena *arena, const char **cursor) {
    Text word = {.arena = arena};
    char quote = '\0';
    const char *at = *cursor + strspn(*cursor, BLANKS);
    for (; *at && (quote || !strchr(WORD_ENDS, *at)); at++) {
        if (*at == quote) {
            quote = '\0';
        } else if (!quote && (*at == '"' || *at == '\'')) {
            quote = *at;
        } else {
            at += *at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\", at[1])));
            text_append_span(&word, at, 1);
        }
    }
    *cursor = at;
    return quote ? NULL : text_string(&word);
}

// redirection = (digit | "&")? ("<" | ">" | ">>") "&"? word
static size_t redirection_length(const char *at) {
    size_t prefix = isdigit((unsigned char)*at) || *at == '&';
    size_t arrows = strspn(at + prefix, "<>");
    return arrows ? prefix + arrows + (at[prefix + arrows] == '&') : 0;
}

bool shell_split(Arena *arena, const char *line, ShellCommandList *commands) {
    ShellCommand command = {0};
    for (const char *at = line;;) {
        at += strspn(at, BLANKS);
        const char *start = at;
        size_t redirection = redirection_length(at);
        if (!redirection && strchr("|&;", *at)) {
            if (command.words.count)
                VECTOR_PUSH(arena, commands, command);
            if (!*at)
                return true;
            at += strspn(at, "|&;");
            command = (ShellCommand){.is_piped = *start == '|' && at == start + 1};
            continue;
        }
        at += redirection;
        const char *word = read_word(arena, &at);
        if (!word)
            return false;
        if (!redirection)
            VECTOR_PUSH(arena, &command.words, word);
        else if (start[*start == '0'] == '<')
            command.input = word;
        else if (*start != '2')
            command.is_diverted = true;
    }
}
