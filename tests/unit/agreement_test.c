// The simplifier, the concrete evaluator and Z3 give every random term the same value.
#include "fixture.h"
#include "random_terms.h"

#include "prove/solver.h"
#include "term/floating.h"
#include "term/integer.h"
#include "term/walk.h"

#include <math.h>

enum {
    WIDEST = 130, // More than two words.
    CASES = 20,
    ROUNDS = 15,
};

static const Limits LIMITS = {120, INFINITY};

static void simplified_terms_keep_their_values(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 4000; seed++) {
        Arena *arena = arena_create();
        TermGenerator plain = {terms_create(arena, true), {seed}, seed % 2 ? WIDEST : 16, .has_floats = seed % 5 == 0};
        TermGenerator simple = plain;
        simple.terms = terms_create(arena, false);
        Term *before = random_term(&plain, random_width(&plain), 5);
        Term *after = random_term(&simple, random_width(&simple), 5);
        for (uint64_t sample = 0; sample < 4; sample++) {
            Model plain_model = random_model(&plain, seed * 4 + sample);
            Model simple_model = random_model(&simple, seed * 4 + sample);
            if (!bits_equal(term_bits(value_under(plain.terms, before, &plain_model)),
                            term_bits(value_under(simple.terms, after, &simple_model))))
                fail_msg("seed %ju: %s became %s", (uintmax_t)seed, term_format(arena, before),
                         term_format(arena, after));
        }
        arena_destroy(arena);
    }
}

// Z3 gets many terms at once, with their inputs pinned, and must find that none can have another value.
static void check_against_z3(Solver *solver, uint64_t seed, bool has_floats) {
    Arena *arena = arena_create();
    Terms *terms = terms_create(arena, true);
    TermList pins = {0};
    TermList differences = {0};
    for (uint64_t i = 0; i < 40; i++) {
        TermGenerator generator = {terms, {seed * 40 + i}, has_floats ? 16 : WIDEST, .has_floats = has_floats};
        Term *term = random_term(&generator, random_width(&generator), 2);
        Model model = random_model(&generator, seed);
        VECTOR_EACH (variable, &generator.variables)
            VECTOR_PUSH(arena, &pins, term_equal(terms, *variable, map_get(&model, *variable)));
        VECTOR_PUSH(arena, &differences, term_not(terms, term_equal(terms, term, value_under(terms, term, &model))));
    }
    Term *pinned = term_all(terms, &pins);
    if (solver_check(solver, terms, term_and(terms, pinned, term_any(terms, &differences)), LIMITS).kind !=
        ANSWER_UNSATISFIABLE) {
        VECTOR_EACH (difference, &differences)
            if (solver_check(solver, terms, term_and(terms, pinned, *difference), LIMITS).kind != ANSWER_UNSATISFIABLE)
                print_error("%s\n", term_format(arena, *difference));
        fail_msg("seed %ju: Z3 and the evaluator disagree", (uintmax_t)seed);
    }
    arena_destroy(arena);
}

static void z3_agrees_with_the_evaluator(void **state) {
    (void)state;
    Solver *solver = solver_create();
    for (uint64_t seed = 0; seed < 60; seed++)
        check_against_z3(solver, seed, seed % 3 == 1);
    solver_destroy(solver);
}

// Pinned inputs would be folded before Z3's circuits were built, so these are pinned only in the solver proper.
static void check_circuit(Solver *solver, TermOp op, unsigned arity, unsigned width, unsigned operand_width,
                          Random *random) {
    Arena *arena = arena_create();
    Terms *terms = terms_create(arena, false);
    Term *operands[3];
    for (unsigned i = 0; i < arity; i++)
        operands[i] = term_variable(terms, VARIABLE_INPUT, operand_width, "x");
    unsigned modes = op == TERM_FROUND || op == TERM_FTO_SIGNED ? 5 : 4;
    Term *term = term_make(terms, op, width, random_below(random, modes), operands, arity);
    TermGenerator inputs = {.terms = terms, .variables = {operands, arity, arity}};
    TermList cases = {0};
    for (unsigned i = 0; i < CASES; i++) {
        Model model = random_model(&inputs, random_next(random));
        Term *differs = term_not(terms, term_equal(terms, term, value_under(terms, term, &model)));
        for (unsigned j = 0; j < arity; j++)
            differs = term_and(terms, differs, term_equal(terms, operands[j], map_get(&model, operands[j])));
        VECTOR_PUSH(arena, &cases, differs);
    }
    Answer answer = solver_check(solver, terms, term_any(terms, &cases), LIMITS);
    if (answer.kind == ANSWER_SATISFIABLE)
        for (unsigned i = 0; i < arity; i++)
            print_error("%s\n", term_format(arena, map_get(&answer.model, operands[i])));
    if (answer.kind != ANSWER_UNSATISFIABLE)
        fail_msg("Z3's circuit for %s disagrees with the evaluator", term_format(arena, term));
    arena_destroy(arena);
}

static void z3_floating_point_circuits_agree_with_the_evaluator(void **state) {
    (void)state;
    Solver *solver = solver_create();
    Random random = {2};
    for (unsigned round = 0; round < ROUNDS; round++) {
        unsigned width = 16U << round % 3;
        check_circuit(solver, TERM_FADD, 2, 16, 16, &random);
        check_circuit(solver, TERM_FMUL, 2, 16, 16, &random);
        check_circuit(solver, TERM_FDIV, 2, 16, 16, &random);
        check_circuit(solver, TERM_FMA, 3, 16, 16, &random);
        check_circuit(solver, TERM_FSQRT, 1, 16, 16, &random);
        check_circuit(solver, TERM_FROUND, 1, width, width, &random);
        check_circuit(solver, TERM_FCONVERT, 1, width, 16U << random_below(&random, 3), &random);
        check_circuit(solver, TERM_FFROM_SIGNED, 1, width, 1 + random_below(&random, 65), &random);
        check_circuit(solver, TERM_FTO_SIGNED, 1, 1 + random_below(&random, 66), width, &random);
    }
    solver_destroy(solver);
}

static float float_of(uint64_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void assert_float(Terms *terms, Term *computed, float expected) {
    uint32_t bits = 0;
    memcpy(&bits, &expected, sizeof bits);
    assert_ptr_equal(computed,
                     term_number(terms, 32, __builtin_isnan(expected) ? (int64_t)floating_default_nan(32) : bits));
}

static void floating_point_agrees_with_the_host(void **state) {
    Terms *terms = terms_create(*state, false);
    Random random = {1};
    for (unsigned i = 0; i < 5000; i++) {
        uint64_t bits[2];
        bits_sample(&bits[0], 32, &random);
        bits_sample(&bits[1], 32, &random);
        Term *a = term_constant(terms, (Bits){&bits[0], 32});
        Term *b = term_constant(terms, (Bits){&bits[1], 32});
        assert_float(terms, term_binary(terms, TERM_FADD, a, b), float_of(bits[0]) + float_of(bits[1]));
        assert_float(terms, term_binary(terms, TERM_FMUL, a, b), float_of(bits[0]) * float_of(bits[1]));
        assert_float(terms, term_binary(terms, TERM_FDIV, a, b), float_of(bits[0]) / float_of(bits[1]));
        assert_float(terms, term_unary(terms, TERM_FFROM_SIGNED, a), (float)(int32_t)bits[0]);
        assert_int_equal(term_is_ones(term_binary(terms, TERM_FLT, a, b)), float_of(bits[0]) < float_of(bits[1]));
    }
}

static int64_t number_under(Terms *terms, Integer integer, const Model *model) {
    int64_t number = 0;
    assert_true(integer_to_number((Integer){value_under(terms, integer.term, model), integer.is_signed}, &number));
    return number;
}

static void check_integers(Terms *terms, Integer a, Integer b, const Model *model) {
    int64_t x = number_under(terms, a, model);
    int64_t y = number_under(terms, b, model);
    assert_int_equal(number_under(terms, integer_add(terms, a, b), model), x + y);
    assert_int_equal(number_under(terms, integer_subtract(terms, a, b), model), x - y);
    assert_int_equal(number_under(terms, integer_multiply(terms, a, b), model), x * y);
    assert_int_equal(number_under(terms, integer_and(terms, a, b), model), x & y);
    assert_int_equal(number_under(terms, integer_or(terms, a, b), model), x | y);
    assert_int_equal(number_under(terms, integer_xor(terms, a, b), model), x ^ y);
    assert_int_equal(number_under(terms, integer_not(terms, a), model), ~x);
    assert_int_equal(term_is_ones(value_under(terms, integer_less(terms, a, b), model)), x < y);
    assert_int_equal(term_is_ones(value_under(terms, integer_fits(terms, a, 3, true), model)), x >= -4 && x < 4);
    assert_int_equal(term_is_ones(value_under(terms, integer_fits(terms, a, 3, false), model)), x >= 0 && x < 8);
    if (y != 0) {
        assert_int_equal(number_under(terms, integer_divide(terms, a, b), model), x / y);
        assert_int_equal(number_under(terms, integer_remainder(terms, a, b), model), x % y);
    }
    if (y >= 0) {
        assert_int_equal(number_under(terms, integer_shift_left(terms, a, b), model), x * (INT64_C(1) << y));
        assert_int_equal(number_under(terms, integer_shift_right(terms, a, b), model), x >> y);
    }
}

static void integers_are_exact(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        Arena *arena = arena_create();
        TermGenerator generator = {terms_create(arena, seed & 4), {seed}, .widest = 5};
        Integer a = integer_of(generator.terms, random_term(&generator, random_width(&generator), 1), seed & 1);
        Integer b = integer_of(generator.terms, random_term(&generator, random_width(&generator), 1), seed & 2);
        Model model = random_model(&generator, seed);
        check_integers(generator.terms, a, b, &model);
        arena_destroy(arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(simplified_terms_keep_their_values),
        TEST(z3_agrees_with_the_evaluator),
        TEST(z3_floating_point_circuits_agree_with_the_evaluator),
        TEST(floating_point_agrees_with_the_host),
        TEST(integers_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
