// Matching against lists of wildcards.
#include "base/text.h"
#include "fixture.h"

static void any_pattern_of_a_list_may_match(void **state) {
    (void)state;
    static const char PATTERNS[] = " .text\t.data.*\n*_veneer  r? ";
    assert_true(text_matches_any(".text", PATTERNS));
    assert_true(text_matches_any(".data.", PATTERNS));
    assert_true(text_matches_any(".data.a b", PATTERNS));
    assert_true(text_matches_any("a_v_veneer", PATTERNS));
    assert_true(text_matches_any("r1", PATTERNS));
    assert_false(text_matches_any(".data", PATTERNS));
    assert_false(text_matches_any("r12", PATTERNS));
}

static void a_pattern_ends_at_its_separator(void **state) {
    (void)state;
    assert_false(text_matches_any("a b", "a b"));
    assert_false(text_matches_any("a ", "a *b"));
    assert_false(text_matches_any("", "a  b "));
    assert_false(text_matches_any("", ""));
    assert_true(text_matches_any("", "a *"));
    assert_true(text_matches_wildcards("a b", "a b"));
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(any_pattern_of_a_list_may_match), TEST(a_pattern_ends_at_its_separator)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
