// A kernel gives what the concrete evaluator gives. If it did not, a search would miss code and call itself exhaustive.
#include "fixture.h"
#include "random_terms.h"

#include "superopt/kernel.h"

enum {
    MOST_COLUMNS = 512,
    INPUTS = 11, // Not a whole number of strips.
};

static void compare_on_seed(uint64_t seed, uint64_t (*columns)[COLUMN_LENGTH], Workspace *workspace) {
    Arena *arena = arena_create();
    TermGenerator generator = {terms_create(arena, seed % 2), {seed}, seed % 3 ? 64 : 200, .has_floats = seed % 5 == 0};
    Term *term = random_term(&generator, random_width(&generator), 4);
    Model models[INPUTS];
    const uint64_t *inputs[MOST_COLUMNS];
    for (size_t i = 0; i < INPUTS; i++) {
        models[i] = random_model(&generator, seed * INPUTS + i);
        size_t column = 0;
        VECTOR_EACH (variable, &generator.variables) {
            const Term *value = map_get(&models[i], *variable);
            for (unsigned word = 0; word < bits_word_count(value->width); word++, column++) {
                assert_true(column < MOST_COLUMNS);
                columns[column][i] = value->words[word];
                inputs[column] = columns[column];
            }
        }
    }
    const uint64_t *const *results =
        kernel_run(kernel_compile(arena, term, &generator.variables), inputs, INPUTS, workspace);
    for (size_t i = 0; i < INPUTS; i++) {
        const Term *expected = value_under(generator.terms, term, &models[i]);
        for (unsigned word = 0; word < bits_word_count(term->width); word++)
            assert_int_equal(results[word][i], expected->words[word]);
    }
    arena_destroy(arena);
}

static void kernels_agree_with_the_evaluator(void **state) {
    Workspace workspace = {0};
    uint64_t(*columns)[COLUMN_LENGTH] = arena_allocate(*state, MOST_COLUMNS * sizeof *columns);
    for (uint64_t seed = 0; seed < seeds(3000); seed++)
        compare_on_seed(seed, columns, &workspace);
    workspace_release(&workspace);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(kernels_agree_with_the_evaluator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
