// Each engine, by itself, gives the same answers as plain Z3, on formulas that can be true and on those that cannot.
#include "fixture.h"
#include "random_terms.h"

#include "prove/arithmetic.h"
#include "prove/axioms.h"
#include "prove/bitwise.h"
#include "prove/blast.h"
#include "prove/extrema.h"
#include "prove/lower.h"
#include "prove/propagate.h"
#include "prove/sweep.h"
#include "term/walk.h"

#include <math.h>

enum {
    ARITHMETIC = 0, // In place of a circuit's methods.
};

static const unsigned ENGINES[] = {USE_TRUTH_TABLE, USE_DIAGRAM, USE_SAT, USE_SAT | USE_ABSTRACTION, ARITHMETIC};

static AnswerKind ask_engine(Terms *terms, Term *formula, unsigned engine, double effort) {
    Problem problem = problem_create(terms, formula);
    Meter meter = {INFINITY, 0, effort};
    if (engine == ARITHMETIC)
        return arithmetic_search(&problem, &(Decisions){0}, &meter).kind;
    Bitwise *bitwise = bitwise_create(problem, engine);
    AnswerKind kind = bitwise_search(bitwise, &meter).kind;
    bitwise_destroy(bitwise);
    return kind;
}

static AnswerKind ask_z3(Solver *solver, Terms *terms, Term *formula) {
    AnswerKind kind = solver_check(solver, terms, formula, (Limits){INFINITY, INFINITY}).kind;
    assert_int_not_equal(kind, ANSWER_UNKNOWN);
    return kind;
}

// Each random term must have its value under one of two models, so there are few solutions, or none.
static Term *tight_formula(TermGenerator *generator) {
    Terms *terms = generator->terms;
    Term *parts[3];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i] = random_term(generator, random_width(generator), 3);
    Term *formula = term_truth(terms, true);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        Model model = random_model(generator, generator->random.state + (i == 0));
        Term *value = value_under(terms, parts[i], &model);
        if (i == 0 && generator->random.state % 2)
            value = term_not(terms, value);
        formula = term_and(terms, formula, term_equal(terms, parts[i], value));
    }
    return formula;
}

static void engines_agree_with_z3(void **state) {
    (void)state;
    Solver *solver = solver_create();
    unsigned counts[COUNT_OF(ENGINES)][ANSWER_UNKNOWN + 1] = {0};
    for (uint64_t seed = 0; seed < seeds(350); seed++) {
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
        assert_true(counts[i][ANSWER_SATISFIABLE] > 30 && counts[i][ANSWER_UNSATISFIABLE] > 30);
}

static void assert_equivalent(Solver *solver, Terms *terms, Term *before, Term *after) {
    if (before != after && ask_z3(solver, terms, term_xor(terms, before, after)) != ANSWER_UNSATISFIABLE)
        fail_msg("%s became %s", term_format(terms->arena, before), term_format(terms->arena, after));
}

// The facts are about terms that the formula is made of.
static void propagation_keeps_the_value(void **state) {
    (void)state;
    Solver *solver = solver_create();
    unsigned changed = 0;
    for (uint64_t seed = 0; seed < seeds(300); seed++) {
        Arena *arena = arena_create();
        Terms *terms = terms_create(arena, false);
        TermGenerator generator = {terms, {seed}, 4, .has_functions = seed % 3 == 0};
        Term *formula = random_term(&generator, 1, 4);
        for (unsigned i = 0; i < 3; i++) {
            Term *part = generator.made.items[random_below(&generator.random, (unsigned)generator.made.count)];
            Term *fact = term_equal(terms, part, random_term(&generator, part->width, 0));
            formula = term_is_constant(fact) ? formula : term_and(terms, formula, fact);
        }
        Term *after = propagate_facts(terms, formula);
        assert_equivalent(solver, terms, formula, after);
        changed += after != formula;
        arena_destroy(arena);
    }
    solver_destroy(solver);
    assert_true(changed > 30);
}

// Sampling cannot tell the twin from the original. For half of the seeds it differs on one value of the key.
static void a_sweep_merges_only_true_twins(void **state) {
    (void)state;
    Solver *solver = solver_create();
    unsigned merged = 0;
    for (uint64_t seed = 0; seed < seeds(120); seed++) {
        Arena *arena = arena_create();
        Terms *terms = terms_create(arena, false);
        TermGenerator generator = {terms, {seed}, 6, .has_functions = seed % 3 == 0};
        Term *a = random_term(&generator, 6, 2);
        Term *b = term_variable(terms, VARIABLE_INPUT, 6, "b");
        Term *key = term_variable(terms, VARIABLE_INPUT, 32, "key");
        Term *is_rare = term_equal_number(terms, term_multiply(terms, key, term_number(terms, 32, 3)), 0x12345679);
        Term *twin = term_add(terms, term_or(terms, a, b), term_and(terms, a, b));
        if (seed % 2)
            twin = term_xor(terms, twin, term_fill(terms, is_rare, 6));
        Term *formula = term_not(terms, term_equal(terms, twin, term_add(terms, a, b)));
        if (seed % 4 >= 2) // A premise that may or may not rule the difference out.
            formula = term_and(terms, formula,
                               term_not(terms, term_equal(terms, term_lane(terms, key, 8, 0),
                                                          term_number(terms, 8, seed % 8 == 3 ? 0xd3 : 1))));
        Search search = search_create(solver, terms, INFINITY);
        Problem problem = problem_create(terms, formula);
        Term *after = sweep_formula(&search, &problem, search_model);
        assert_equivalent(solver, terms, formula, after);
        merged += term_is_zero(after) && !term_is_zero(formula);
        arena_destroy(arena);
    }
    solver_destroy(solver);
    assert_true(merged > 30);
}

static void assert_valid(Solver *solver, Terms *terms, Term *truth) {
    assert_equivalent(solver, terms, truth, term_truth(terms, true));
}

static void axioms_always_hold(void **state) {
    static const TermOp OPERATIONS[] = {TERM_MUL, TERM_UREM, TERM_SREM};
    Solver *solver = solver_create();
    Terms *terms = terms_create(*state, false);
    for (unsigned width = 4; width <= 7; width++) {
        Term *a = term_sign_extend(terms, term_variable(terms, VARIABLE_INPUT, 3, "a"), width);
        Term *b = term_sign_extend(terms, term_variable(terms, VARIABLE_INPUT, 3 + width % 2, "b"), width);
        for (size_t i = 0; i < COUNT_OF(OPERATIONS); i++) {
            terms->plain = true;
            assert_valid(solver, terms, axioms_about(terms, term_binary(terms, OPERATIONS[i], a, b)));
        }
    }
    solver_destroy(solver);

    Term *x[3];
    for (unsigned i = 0; i < 3; i++)
        x[i] = term_variable(terms, VARIABLE_INPUT, 8, "x");
    for (unsigned mode = ROUND_NEAREST; mode <= ROUND_TO_ZERO; mode++) {
        Term *fails = term_not(terms, axioms_about(terms, term_make(terms, TERM_FMA, 8, mode, x, 3)));
        assert_int_equal(ask_engine(terms, fails, USE_TRUTH_TABLE, INFINITY), ANSWER_UNSATISFIABLE);
    }
}

// Of the four values, in a random order and grouping. One step in `odds` is of another kind.
static Term *random_extremum(Terms *terms, Random *random, Term *const *values, unsigned kind, unsigned odds) {
    Term *rest[] = {values[0], values[1], values[2], values[3]};
    for (unsigned count = COUNT_OF(rest); count > 1; count--) {
        unsigned taken = random_below(random, count);
        Term *a = rest[taken];
        rest[taken] = rest[count - 1];
        Term **b = &rest[random_below(random, count - 1)];
        unsigned own = random_below(random, odds) ? kind : random_below(random, 4);
        Term *less = term_binary(terms, own & 1 ? TERM_SLT : TERM_ULT, a, *b);
        *b = own & 2 ? term_ite(terms, less, *b, a) : term_ite(terms, less, a, *b);
    }
    return rest[0];
}

static void only_equal_extrema_are_equated(void **state) {
    Solver *solver = solver_create();
    Terms *terms = terms_create(*state, false);
    Random random = {0};
    unsigned found = 0;
    for (unsigned round = 0; round < seeds(60); round++) {
        Term *values[4];
        for (size_t i = 0; i < COUNT_OF(values); i++)
            values[i] = term_variable(terms, VARIABLE_INPUT, 3, "x");
        Term *roots[2];
        for (size_t i = 0; i < COUNT_OF(roots); i++)
            roots[i] = random_extremum(terms, &random, values, round % 4, 5);
        TermList order = term_collect(terms, roots, 2);
        Term *equations = extrema_equations(terms, &order);
        assert_valid(solver, terms, equations);
        found += !term_is_constant(equations);
    }
    solver_destroy(solver);
    assert_true(found > 10);
}

// Every tenth formula is asked again, so that the memo answers.
static void the_whole_search_agrees_with_z3(void **state) {
    (void)state;
    Solver *solver = solver_create();
    unsigned counts[ANSWER_UNKNOWN + 1] = {0};
    for (uint64_t seed = 0; seed < seeds(100); seed++) {
        Arena *arena = arena_create();
        Terms *terms = terms_create(arena, false);
        TermGenerator generator = {terms, {seed - (seed % 10 == 9)}, 5, .has_functions = seed % 10 < 3};
        Term *formula = tight_formula(&generator);
        Search search = search_create(solver, terms, INFINITY);
        AnswerKind kind = search_model(&search, formula).kind;
        assert_int_equal(kind, ask_z3(solver, terms, formula));
        assert_true(search_general(&search, formula).kind != ANSWER_UNSATISFIABLE || kind == ANSWER_UNSATISFIABLE);
        counts[kind]++;
        arena_destroy(arena);
    }
    solver_destroy(solver);
    assert_true(counts[ANSWER_SATISFIABLE] > 10 && counts[ANSWER_UNSATISFIABLE] > 10);
}

// Testing does not find the key, so the mistake is in a branch that looks empty.
static void both_branches_are_searched(void **state) {
    Solver *solver = solver_create();
    Terms *terms = terms_create(*state, false);
    Term *x = term_variable(terms, VARIABLE_INPUT, 64, "x");
    Term *y = term_variable(terms, VARIABLE_INPUT, 64, "y");
    Term *key = term_variable(terms, VARIABLE_INPUT, 48, "key");
    Term *is_rare = term_equal_number(terms, term_multiply(terms, key, term_number(terms, 48, 3)), 0x123456789abc);
    for (unsigned mistake = 0; mistake <= 1; mistake++) {
        Term *before = term_binary(terms, TERM_FDIV, x, term_ite(terms, is_rare, x, y));
        Term *after = term_ite(terms, is_rare, term_binary(terms, TERM_FDIV, mistake ? y : x, x),
                               term_binary(terms, TERM_FDIV, x, y));
        Search search = search_create(solver, terms, INFINITY);
        assert_int_equal(search_model(&search, term_not(terms, term_equal(terms, before, after))).kind,
                         mistake ? ANSWER_SATISFIABLE : ANSWER_UNSATISFIABLE);
    }
    solver_destroy(solver);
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
    for (unsigned round = 0; round < seeds(80); round++) {
        Term *x = term_variable(terms, VARIABLE_INPUT, 7, "x");
        int64_t divisor = 3 + random_below(&random, 60);
        unsigned shift = bits_needed((uint64_t)divisor) - random_below(&random, 3);
        Term *formula = reciprocal_differs(terms, x, divisor, shift, round % 8 == 0, round % 2);
        AnswerKind kind = ask_engine(terms, formula, ARITHMETIC, 1);
        assert_int_equal(kind, ask_z3(solver, terms, formula));
        counts[kind]++;
    }
    assert_true(counts[ANSWER_SATISFIABLE] > 10 && counts[ANSWER_UNSATISFIABLE] > 10);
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
        TEST(propagation_keeps_the_value),
        TEST(a_sweep_merges_only_true_twins),
        TEST(axioms_always_hold),
        TEST(only_equal_extrema_are_equated),
        TEST(the_whole_search_agrees_with_z3),
        TEST(both_branches_are_searched),
        TEST(circuits_compute_what_the_evaluator_does),
        TEST(lowered_arithmetic_is_ieee),
        TEST(reciprocals_are_decided_exactly),
        TEST(a_product_of_limbs_needs_every_carry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
