#include "report/terminal.h"

#include "base/text.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    USUAL_WIDTH = 80,
};

bool terminal_is_interactive(FILE *stream) {
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && text_equal(kind, "dumb"));
}

bool terminal_has_colour(FILE *stream, ColourChoice choice) {
    const char *refusal = getenv("NO_COLOR");
    if (choice != COLOUR_AUTOMATIC)
        return choice == COLOUR_ALWAYS;
    return terminal_is_interactive(stream) && !(refusal && *refusal);
}

unsigned terminal_width(FILE *stream) {
    struct winsize size = {0};
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH;
}

const char *terminal_paint(Arena *arena, bool has_colour, Style style, const char *text) {
    static const char *const CODES[] = {[STYLE_BOLD] = "1",
                                        [STYLE_GOOD] = "1;32",
                                        [STYLE_NOTE] = "1;36",
                                        [STYLE_WARNING] = "1;35",
                                        [STYLE_ERROR] = "1;31"};
    return has_colour && *text ? arena_format(arena, "\033[%sm%s\033[0m", CODES[style], text) : text;
}

// The length of the control character, or of U+FFFE or U+FFFF, that the text starts with. Otherwise 0.
static size_t control_length(const unsigned char *text) {
    if ((text[0] < ' ' && text[0] != '\t') || text[0] == 0x7f)
        return 1;
    if (text[0] == 0xc2 && text[1] >= 0x80 && text[1] < 0xa0)
        return 2;
    return text[0] == 0xef && text[1] == 0xbf && text[2] >= 0xbe ? 3 : 0;
}

const char *terminal_defuse(Arena *arena, const char *text) {
    Text defused = {.arena = arena};
    const char *done = text;
    for (const char *rest = text; *rest; rest++) {
        size_t length = rest < done ? 0 : control_length((const unsigned char *)rest);
        if (!length)
            continue;
        text_append_span(&defused, done, (size_t)(rest - done));
        for (done = rest; done < rest + length; done++)
            text_format(&defused, "\\x%02x", (unsigned char)*done);
    }
    if (done == text)
        return text;
    text_append(&defused, done);
    return text_string(&defused);
}
