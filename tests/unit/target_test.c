// A target's description is checked against its schema, and then for what a schema cannot say.
#include "fixture.h"

#include "base/files.h"
#include "base/text.h"
#include "machine/target.h"

static const char TEMPLATE[] = "<target name='toy' triple='toy'>\n"
                               "<layout pointer-width='32' scalar-alignment='4' vector-alignment='4'/>\n"
                               "<assembler cpu='toy'/>\n"
                               "<feature name='old'/><feature name='new' implies='%s'/><base features='old'/>\n"
                               "<file width='32' count='4'><class name='word' registers='%s'/></file>\n"
                               "<holds class='%s' kind='%s'/>\n"
                               "</target>\n";

static Target *parse(Diagnostics *diagnostics, const char *implied, const char *registers, const char *class,
                     const char *kind) {
    const char *text = arena_format(diagnostics->arena, TEMPLATE, implied, registers, class, kind);
    return target_parse(diagnostics->arena, source_create(diagnostics->arena, "toy.xml", text, strlen(text)),
                        diagnostics);
}

static void assert_error(Diagnostics *diagnostics, const Target *target, unsigned line, const char *message) {
    assert_null(target);
    assert_int_equal(diagnostics->errors.items[0].line, line);
    assert_non_null(strstr(diagnostics->errors.items[0].message, message));
    diagnostics->errors.count = 0;
}

static void a_description_is_read(void **state) {
    Diagnostics diagnostics = {.arena = *state};
    const Target *target = parse(&diagnostics, "old", "zero r{1-3}", "word", "integer");
    assert_non_null(target);
    assert_string_equal(target_class(target, "word")->registers[3], "r3");
    assert_true(features_include(target_feature(target, "new")->implied, target->base_features));
    assert_false(features_include(target->base_features, target_feature(target, "new")->implied));
    assert_non_null(target_representation(target, (Shape){LANE_INTEGER, 11, 1, false}, target->base_features, NULL));
    assert_null(target_representation(target, (Shape){LANE_INTEGER, 33, 1, false}, target->base_features, NULL));
}

static void mistakes_are_reported_with_their_lines(void **state) {
    Diagnostics errors = {.arena = *state};
    assert_error(&errors, parse(&errors, "old", "r{0-3}", "word", "decimal"), 6, "holds");
    assert_error(&errors, parse(&errors, "old", "r{0-3}", "wrd", "integer"), 6, "undefined class 'wrd'");
    assert_error(&errors, parse(&errors, "odl", "r{0-3}", "word", "integer"), 4, "did you mean 'old'?");
    assert_error(&errors, parse(&errors, "old", "r{0-4}", "word", "integer"), 5, "too small");
    assert_error(&errors, parse(&errors, "old", "r{0-2}", "word", "integer"), 5, "each cell");
    assert_error(&errors, parse(&errors, "<", "r{0-3}", "word", "integer"), 4, "'<'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_description_is_read),
        TEST(mistakes_are_reported_with_their_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
