// Replays tests/fuzz/inputs/PARSER/: a file named good-* must parse, and any other must get an error. The second kind
// are inputs that once crashed or hung.
#include "fixture.h"
#include "parsers.h"

#include "base/files.h"

static void inputs_are_accepted_or_refused(void **state) {
    Arena *arena = *state;
    Diagnostics diagnostics = {.arena = arena};
    for (const Parser *parser = PARSERS; parser->name; parser++) {
        const char *folder = arena_format(arena, FUZZ_INPUTS "/%s", parser->name);
        StringList paths = files_find(arena, &(StringList){&folder, 1, 1}, "", &diagnostics);
        VECTOR_EACH (path, &paths) {
            Text bytes = {.arena = arena};
            assert_true(files_read_bytes(*path, 1, &bytes, &diagnostics));
            size_t errors = parser_run(parser, text_string(&bytes), bytes.length);
            if (text_starts_with(strrchr(*path, '/'), "/good-") != (errors == 0))
                fail_msg("%s has %zu errors", *path, errors);
        }
    }
    assert_int_equal(diagnostics.errors.count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(inputs_are_accepted_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
