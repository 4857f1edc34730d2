// Each engine, by itself, gives the same answers as plain Z3, on formulas that can be true and on those that cannot.
#include "fixture.h"
#include "formulas.h"

#include "prove/blast.h"
#include "prove/lower.h"
#include "term/walk.h"

static const unsigned ENGINES[] = {USE_TRUTH_TABLE, USE_DIAGRAM, USE_SAT, USE_SAT | USE_ABSTRACTION, ARITHMETIC};

static void engines_agree_with_z3(void **state) {
    (void)state;
    Solver *solver = solver_create();
    unsigned counts[COUNT_OF(ENGINES)][ANSWER_UNKNOWN + 1] = {0};
    for (uint64_t seed = 0; seed < seeds(280); seed++) {
        Arena *arena = arena_create();
        TermGenerator generator = {
            terms_create(arena, seed % 2), {seed}, seed % 5 ? 6 : 10, .has_functions = seed % 3 == 0};
        Term *formula = tight_formula(&generator);
        AnswerKind expected = term_is_constant(formula) ? ANSWER_UNKNOWN : ask_z3(solver, generator.terms, formula);
        for (size_t i = 0; i < COUNT_OF(ENGINES) && expected != ANSWER_UNKNOWN; i++) {
            AnswerKind kind = ask_engine(generator.terms, formula, ENGINES[i], 0.01);
            if (kind != expected && kind != ANSWER_UNKNOWN)
                fail_msg("engine %u is wrong about %s", ENGINES[i], term_format(arena, formula));
            counts[i][kind]++;
        }
        arena_destroy(arena);
    }
    solver_destroy(solver);
    for (size_t i = 0; i < COUNT_OF(ENGINES); i++)
        assert_true(counts[i][ANSWER_SATISFIABLE] > 20 && counts[i][ANSWER_UNSATISFIABLE] > 20);
}

// Opaque products share their low bits only when their operands do.
static void opaque_products_agree_in_their_low_bits(void **state) {
    Terms *terms = terms_create(*state, false);
    Term *x = term_variable(terms, VARIABLE_INPUT, 32, "x");
    Term *y = term_variable(terms, VARIABLE_INPUT, 32, "y");
    Term *wide = term_multiply(terms, x, y);
    for (unsigned flipped = 4; flipped <= 20; flipped += 8) {
        Term *other = term_xor(terms, y, term_power_of_two(terms, 32, flipped));
        Term *narrow = term_extract(terms, term_multiply(terms, x, other), 0, 16);
        Term *is_small = term_less(terms, wide, term_number(terms, 32, 1000));
        Term *is_large = term_less(terms, term_number(terms, 16, 1000), narrow);
        AnswerKind kind = ask_engine(terms, term_and(terms, is_small, is_large), USE_SAT | USE_ABSTRACTION, 1);
        assert_int_equal(kind == ANSWER_UNSATISFIABLE, flipped >= 16);
    }
}

static void check_circuit(const TermGenerator *generator, Term *term) {
    Terms *terms = generator->terms;
    Blaster blaster = {.terms = terms, .circuit = circuit_create(terms->arena), .most_gates = SIZE_MAX};
    assert_true(blast(&blaster, term));
    if (blaster.opaque.count)
        return;
    uint64_t *values = ARENA_ARRAY(terms->arena, uint64_t, blaster.circuit->gates.count);
    Term *expected[WORD_BITS];
    for (unsigned row = 0; row < WORD_BITS; row++) {
        Model model = random_model(generator, generator->random.state + row);
        expected[row] = value_under(terms, term, &model);
        VECTOR_EACH (variable, &generator->variables) {
            Word word = blast_word(&blaster, *variable);
            for (unsigned i = 0; word.wires && i < word.width; i++)
                values[wire_gate(word.wires[i])] |= (uint64_t)bits_get(term_bits(map_get(&model, *variable)), i) << row;
        }
    }
    circuit_simulate(blaster.circuit, values);
    Word word = blast_word(&blaster, term);
    for (unsigned row = 0; row < WORD_BITS; row++)
        for (unsigned i = 0; i < word.width; i++)
            if ((wire_value(values, word.wires[i]) >> row & 1) != bits_get(term_bits(expected[row]), i))
                fail_msg("bit %u of %s is wrong", i, term_format(terms->arena, term));
}

static void distances_between_pointers_are_exact(void **state) {
    Terms *terms = terms_create(*state, false);
    TermGenerator generator = {.terms = terms};
    for (unsigned i = 0; i < 2; i++)
        VECTOR_PUSH(*state, &generator.variables, term_variable(terms, VARIABLE_INPUT, 2, "p"));
    Term *const *pointers = generator.variables.items;
    for (unsigned i = 0; i < 8; i++)
        check_circuit(&generator,
                      term_equal(terms, pointers[i % 2], term_add_number(terms, pointers[!(i % 2)], i / 2)));
}

static void circuits_compute_what_the_evaluator_does(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < seeds(1200); seed++) {
        Arena *arena = arena_create();
        TermGenerator generator = {
            terms_create(arena, seed % 2), {seed}, seed % 8 < 2 ? 70 : 16, .has_floats = seed % 3};
        check_circuit(&generator, random_term(&generator, random_width(&generator), 2));
        arena_destroy(arena);
    }
}

// Operands that are close, or that cancel a product, are where rounding goes wrong.
static void check_lowering(Terms *terms, Term *operation, Term *const *variables, unsigned samples) {
    Term *lowered = lower_floating(terms, operation);
    Term *product = term_binary(terms, TERM_FMUL, variables[0], variables[1]);
    Evaluator *evaluator = evaluator_create(terms, (Term *[]){operation, lowered, product, variables[2]}, 4);
    Random random = {operation->id};
    unsigned width = variables[0]->width;
    for (unsigned round = 0; round < samples; round++) {
        uint64_t *inputs[3];
        for (unsigned i = 0; i < 3; i++) {
            inputs[i] = evaluator_input(evaluator, variables[i]);
            bits_sample(inputs[i], width, &random);
        }
        uint64_t noise = random_next(&random) & (bits_low_mask(random_below(&random, width)) | 1ULL << (width - 1));
        if (round % 4 == 1)
            *inputs[1] = *inputs[0] ^ noise;
        if (round % 4 == 2 && operation->op == TERM_FMA) {
            evaluator_run(evaluator);
            *inputs[2] = evaluator_value(evaluator, product).words[0] ^ noise;
        }
        evaluator_run(evaluator);
        if (!bits_equal(evaluator_value(evaluator, operation), evaluator_value(evaluator, lowered)))
            fail_msg("%s is wrong for %#lx, %#lx, %#lx", term_format(terms->arena, operation), *inputs[0], *inputs[1],
                     *inputs[2]);
    }
}

static void lowered_arithmetic_is_ieee(void **state) {
    static const TermOp BINARY[] = {TERM_FADD, TERM_FMUL, TERM_FDIV};
    Terms *terms = terms_create(*state, false);
    unsigned samples = (unsigned)seeds(600);
    for (unsigned width = 8; width <= 64; width *= 2) {
        Term *variables[3];
        for (unsigned i = 0; i < 3; i++)
            variables[i] = term_variable(terms, VARIABLE_INPUT, width, "x");
        for (unsigned mode = ROUND_NEAREST; mode <= ROUND_TO_ZERO; mode++) {
            for (size_t i = 0; i < COUNT_OF(BINARY); i++)
                check_lowering(terms, term_make(terms, BINARY[i], width, mode, variables, 2), variables, samples);
            check_lowering(terms, term_make(terms, TERM_FMA, width, mode, variables, 3), variables, samples);
            for (unsigned to = 8; to <= 64; to *= 2)
                check_lowering(terms, term_make(terms, TERM_FCONVERT, to, mode, variables, 1), variables, samples);
        }
    }
}

// x / divisor as compilers do it, with a multiplier of width + shift bits.
static Term *reciprocal_differs(Terms *terms, Term *x, int64_t divisor, unsigned shift, int64_t error, bool is_signed) {
    unsigned width = x->width;
    unsigned wide = 2 * width + shift + 1;
    Term *scale = term_power_of_two(terms, wide, width + shift);
    Term *multiplier =
        term_add_number(terms, term_binary(terms, TERM_UDIV, scale, term_number(terms, wide, divisor)), 1 + error);
    Term *product = term_multiply(terms, multiplier, (is_signed ? term_sign_extend : term_zero_extend)(terms, x, wide));
    Term *quotient = term_extract(terms, product, width + shift, width);
    if (is_signed)
        quotient = term_add(terms, quotient, term_zero_extend(terms, term_sign(terms, x), width));
    Term *expected = term_binary(terms, is_signed ? TERM_SDIV : TERM_UDIV, x, term_number(terms, width, divisor));
    return term_not(terms, term_equal(terms, quotient, expected));
}

static void reciprocals_are_decided_exactly(void **state) {
    Solver *solver = solver_create();
    Terms *terms = terms_create(*state, false);
    Random random = {0};
    unsigned counts[ANSWER_UNKNOWN + 1] = {0};
    for (unsigned round = 0; round < seeds(48); round++) {
        Term *x = term_variable(terms, VARIABLE_INPUT, 7, "x");
        int64_t divisor = 3 + random_below(&random, 60);
        unsigned shift = bits_needed((uint64_t)divisor) - random_below(&random, 3);
        Term *formula = reciprocal_differs(terms, x, divisor, shift, round % 8 == 0, round % 2);
        AnswerKind kind = ask_engine(terms, formula, ARITHMETIC, 1);
        assert_int_equal(kind, ask_z3(solver, terms, formula));
        counts[kind]++;
    }
    assert_true(counts[ANSWER_SATISFIABLE] > 5 && counts[ANSWER_UNSATISFIABLE] > 5);
    solver_destroy(solver);

    // With one bit too few, the multiplier for 7 is wrong only for large numbers.
    Term *x = term_variable(terms, VARIABLE_INPUT, 64, "x");
    assert_int_equal(ask_engine(terms, reciprocal_differs(terms, x, 7, 3, 0, false), ARITHMETIC, 1),
                     ANSWER_UNSATISFIABLE);
    assert_int_equal(ask_engine(terms, reciprocal_differs(terms, x, 7, 2, 0, false), ARITHMETIC, 1),
                     ANSWER_SATISFIABLE);
}

// The high half of a product, from four products of halves. A mistake of 1 to 3 drops one of the carries.
static Term *limbs_differ(Terms *terms, unsigned half, unsigned mistake) {
    unsigned width = 2 * half;
    Term *x = term_variable(terms, VARIABLE_INPUT, width, "x");
    Term *y = term_variable(terms, VARIABLE_INPUT, width, "y");
    Term *products[4];
    for (unsigned i = 0; i < 4; i++)
        products[i] = term_multiply(terms, term_zero_extend(terms, term_lane(terms, x, half, i % 2), width),
                                    term_zero_extend(terms, term_lane(terms, y, half, i / 2), width));
    Term *middle = term_add(terms, products[1], products[2]);
    Term *low = term_add(terms, products[0],
                         term_concat(terms, term_number(terms, half, 0), term_lane(terms, middle, half, 0)));
    Term *carries[] = {term_lane(terms, middle, half, 1), term_less(terms, low, products[0]),
                       term_concat(terms, term_number(terms, half, 0), term_less(terms, middle, products[1]))};
    Term *high = products[3];
    for (unsigned i = 0; i < COUNT_OF(carries); i++)
        if (i + 1 != mistake)
            high = term_add(terms, high, term_zero_extend(terms, carries[i], width));
    Term *whole = term_multiply(terms, term_zero_extend(terms, x, 2 * width), term_zero_extend(terms, y, 2 * width));
    return term_not(terms, term_equal(terms, high, term_lane(terms, whole, width, 1)));
}

static void a_product_of_limbs_needs_every_carry(void **state) {
    Solver *solver = solver_create();
    Terms *terms = terms_create(*state, false);
    for (unsigned mistake = 0; mistake <= 3; mistake++) {
        bool is_right = ask_z3(solver, terms, limbs_differ(terms, 2, mistake)) == ANSWER_UNSATISFIABLE;
        assert_int_equal(is_right, mistake == 0);
        for (unsigned half = 2; half <= 64; half *= 2)
            assert_int_equal(
                ask_engine(terms, limbs_differ(terms, half, mistake), ARITHMETIC, 1) == ANSWER_UNSATISFIABLE, is_right);
    }
    solver_destroy(solver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(engines_agree_with_z3),
        TEST(opaque_products_agree_in_their_low_bits),
        TEST(distances_between_pointers_are_exact),
        TEST(circuits_compute_what_the_evaluator_does),
        TEST(lowered_arithmetic_is_ieee),
        TEST(reciprocals_are_decided_exactly),
        TEST(a_product_of_limbs_needs_every_carry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
