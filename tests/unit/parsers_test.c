// Replays tests/fuzz/inputs/PARSER/, which holds the fuzzer's seeds and what it has found. A file named good-* must
// parse, and any other must get an error.
#include "fixture.h"
#include "parsers.h"

#include "base/files.h"

#include <glob.h>

static void inputs_are_accepted_or_refused(void **state) {
    Arena *arena = *state;
    Diagnostics diagnostics = {.arena = arena};
    for (const Parser *parser = PARSERS; parser->name; parser++) {
        glob_t paths;
        assert_int_equal(glob(arena_format(arena, FUZZ_INPUTS "/%s/*", parser->name), 0, NULL, &paths), 0);
        for (char **path = paths.gl_pathv; *path; path++) {
            Text bytes = {.arena = arena};
            assert_true(files_read_bytes(*path, 1, &bytes, &diagnostics));
            size_t errors = parser_run(parser, text_string(&bytes), bytes.length);
            if (text_starts_with(strrchr(*path, '/'), "/good-") != (errors == 0))
                fail_msg("%s has %zu errors", *path, errors);
        }
        globfree(&paths);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(inputs_are_accepted_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
