#include "prove/result.h"

const char *verdict_name(Verdict verdict) {
    static const char *const NAMES[VERDICT_COUNT] = {
        [VERDICT_PROVED] = "proved",           [VERDICT_WRONG] = "wrong",
        [VERDICT_VACUOUS] = "vacuous",         [VERDICT_UNKNOWN] = "unknown",
        [VERDICT_UNSUPPORTED] = "unsupported", [VERDICT_AGREES] = "agrees",
        [VERDICT_UNTESTED] = "untested",
    };
    return NAMES[verdict];
}

json_t *result_string(const char *text) {
    json_t *string = json_string(text);
    if (string)
        return string;
    Arena *scratch = arena_create();
    char *ascii = arena_string(scratch, text, strlen(text));
    for (char *byte = ascii; *byte; byte++)
        if (*byte & 0x80)
            *byte = '?';
    string = json_string(ascii);
    arena_destroy(scratch);
    return string;
}
