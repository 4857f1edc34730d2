// What `hunt` and `reduce` do to the text of a function, without llc.
#include "hunt/generate.h"
#include "reduce/cuts.h"
#include "reduce/dialect.h"
#include "llvm/inquiry.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static const char TRIPLE[] = "x86_64-unknown-linux-gnu";

static Draw draw_for(Arena *arena) {
    Draw draw = {arena, {1}, DIALECT_NEWEST, "@llvm.none.", {0}};
    VECTOR_PUSH(arena, &draw.vectors, 128);
    return draw;
}

static Outline read_one(Arena *arena, const char *text) {
    OutlineList read = outline_read(arena, text, strlen(text), &(OutlineOptions){.triple = TRIPLE});
    assert_int_equal(read.count, 1);
    return *read.items;
}

// A step that is not valid IR is drawn again, so a mistake in a recipe would only take it out of use.
static void each_recipe_gives_a_value_of_its_type(void **state) {
    (void)state;
    static const char *const TYPES[] = {"i32", "<4 x i16>", "i1", "<4 x i1>", "float", "<2 x double>", "double"};
    Arena *arena = arena_create();
    Draw draw = draw_for(arena);
    RecipeList recipes = recipes_load(arena);
    VECTOR_EACH (recipe, &recipes) {
        unsigned grown = 0;
        for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
            Outline function = read_one(arena, arena_format(arena, "define void @f(%s %%x) { ret void }", TYPES[i]));
            function.context = recipes_context(arena, TRIPLE);
            Cursor cursor = {&function, 1, "%x", TYPES[i]};
            if (!recipes_grow(&draw, &(RecipeList){recipe, 1, 1}, &cursor, false))
                continue;
            function.result = cursor.type;
            VECTOR_LAST(&function.lines).text = arena_format(arena, "ret %s %s", cursor.type, cursor.name);
            assert_true(outline_is_valid(&function));
            grown++;
        }
        if (!grown && recipe->since <= inquiry_version())
            fail_msg("no type suits the recipe that starts with %s", recipe->lines.items[0]);
    }
    arena_destroy(arena);
}

static void an_older_llc_gets_none_of_the_newer_words(void **state) {
    (void)state;
    static const char MODULE[] = "define <2 x i8> @f(<2 x i16> %memory) #0 {\n"
                                 "  %a = or disjoint <2 x i16> %memory, splat (i16 4)\n"
                                 "  %b = add nuw <2 x i16> %a, %a\n"
                                 "  %c = trunc nuw <2 x i16> %b to <2 x i8>\n"
                                 "  ret <2 x i8> %c\n}\n"
                                 "attributes #0 = { memory(none) }\n";
    Arena *arena = arena_create();
    const char *old = dialect_translate(arena, MODULE, 14);
    assert_non_null(strstr(old, "%a = or <2 x i16> %memory, <i16 4, i16 4>\n"));
    assert_non_null(strstr(old, "%b = add nuw <2"));
    assert_non_null(strstr(old, "%c = trunc <2"));
    assert_non_null(strstr(old, "#0 = { nounwind }"));
    assert_non_null(strstr(dialect_translate(arena, MODULE, 18), "or disjoint <2 x i16> %memory, splat (i16 4)"));
    arena_destroy(arena);
}

static void an_older_llc_gets_no_routine_of_another_convention(void **state) {
    (void)state;
    Arena *arena = arena_create();
    Outline function = read_one(arena, "define i16 @f(double %x) {\n  %h = fptrunc double %x to half\n"
                                       "  %r = bitcast half %h to i16\n  ret i16 %r\n}\n");
    assert_false(dialect_passes_alike(&function, 14));
    assert_true(dialect_passes_alike(&function, 22));
    arena_destroy(arena);
}

static void following_a_counterexample_leaves_one_block(void **state) {
    (void)state;
    Arena *arena = arena_create();
    Outline function = read_one(arena, "define i8 @f(i8 %x) {\n"
                                       "e: switch i8 %x, label %a [ i8 1, label %j i8 -2, label %b ]\n"
                                       "a: br label %j\n"
                                       "b: %y = add i8 %x, 3 br label %j\n"
                                       "j: %r = phi i8 [ 0, %e ], [ 1, %a ], [ %y, %b ] ret i8 %r }");
    json_t *example = json_pack("{s:[{s:s, s:[s]}]}", "inputs", "name", "%x", "lanes", "0xfe");
    CutSubject subject = cuts_subject(arena, &function, example);
    Outline cut = cuts_apply(arena, &subject, cuts_list(arena, &subject).items);
    assert_int_equal(cut.lines.count, 3);
    assert_string_equal(VECTOR_LAST(&cut.lines).text, "ret i8 %y");
    json_decref(example);
    arena_destroy(arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_recipe_gives_a_value_of_its_type),
        cmocka_unit_test(an_older_llc_gets_none_of_the_newer_words),
        cmocka_unit_test(an_older_llc_gets_no_routine_of_another_convention),
        cmocka_unit_test(following_a_counterexample_leaves_one_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
