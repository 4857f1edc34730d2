// The prover's own stages give the same answers as plain Z3 and as brute force, on wrong claims and on right ones.
#include "fixture.h"
#include "random_terms.h"

#include "base/clock.h"
#include "prove/choices.h"
#include "prove/shrink.h"
#include "term/walk.h"

enum {
    SECONDS = 600,
};

static Search search_in(Solver *solver, Terms *terms) {
    return search_create(solver, terms, clock_seconds() + SECONDS);
}

static Term *bitwise_term(TermGenerator *generator, unsigned depth) {
    Terms *terms = generator->terms;
    if (depth == 0)
        return random_below(&generator->random, 4) ? random_term(generator, 8, 0)
                                                   : term_fill(terms, random_term(generator, 1, 1), 8);
    Term *a = bitwise_term(generator, depth - 1);
    Term *b = bitwise_term(generator, depth - 1);
    unsigned which = random_below(&generator->random, 3);
    return which == 0 ? term_and(terms, a, b) : which == 1 ? term_or(terms, a, b) : term_xor(terms, a, b);
}

// An equation between random terms is nearly always false, so a random premise is often all that makes it hold.
static void make_obligation(TermGenerator *generator, Term **premise, Term **holds) {
    Term *first = random_term(generator, 1, 3);
    *premise = term_and(generator->terms, first, random_term(generator, 1, 2));
    *holds = random_term(generator, 1, 4);
    if (random_below(&generator->random, 3) == 0) {
        Term *left = bitwise_term(generator, 2);
        *holds = term_equal(generator->terms, left, bitwise_term(generator, 2));
    }
}

static void splitting_agrees_with_plain_z3(void **state) {
    (void)state;
    Solver *solver = solver_create();
    unsigned counts[ANSWER_UNKNOWN + 1] = {0};
    for (uint64_t seed = 0; seed < 300; seed++) {
        Arena *arena = arena_create();
        AnswerKind kinds[2];
        for (int plain = 0; plain <= 1; plain++) {
            TermGenerator generator = {terms_create(arena, plain), {seed}, 10, .has_functions = seed % 3 == 0};
            Search search = search_in(solver, generator.terms);
            Term *premise = NULL;
            Term *holds = NULL;
            make_obligation(&generator, &premise, &holds);
            // With no patience, an obligation that testing does not settle is taken case by case.
            Splitter splitter = {.search = &search, .constants = generator.variables};
            splitter.constants.count = seed % 2 && generator.variables.count;
            Answer answer = split_refute(&splitter, premise, holds);
            kinds[plain] = answer.kind;
            if (answer.kind != ANSWER_SATISFIABLE)
                continue;
            Term *refutation = term_and(generator.terms, premise, term_not(generator.terms, holds));
            Model small = shrink_model(generator.terms, refutation, &answer.model, &(TermList){0});
            assert_true(term_is_ones(value_under(generator.terms, refutation, &answer.model)));
            assert_true(term_is_ones(value_under(generator.terms, refutation, &small)));
        }
        assert_int_equal(kinds[0], kinds[1]);
        counts[kinds[0]]++;
        arena_destroy(arena);
    }
    solver_destroy(solver);
    assert_true(counts[ANSWER_SATISFIABLE] > 50 && counts[ANSWER_UNSATISFIABLE] > 50 && counts[ANSWER_UNKNOWN] == 0);
}

// Whether for each x and y, of three bits, some choices make the goal hold.
static bool holds_by_brute_force(Terms *terms, Term *goal, Term *const *variables) {
    Evaluator *evaluator =
        evaluator_create(terms, (Term *[]){goal, variables[0], variables[1], variables[2], variables[3]}, 5);
    for (uint64_t inputs = 0; inputs < 64; inputs++) {
        bool is_explained = false;
        for (uint64_t choices = 0; choices < 64 && !is_explained; choices++) {
            for (unsigned i = 0; i < 4; i++)
                *evaluator_input(evaluator, variables[i]) = (choices << 6 | inputs) >> 3 * i & 7;
            evaluator_run(evaluator);
            is_explained = evaluator_holds(evaluator, goal);
        }
        if (!is_explained)
            return false;
    }
    return true;
}

// A random term of three bits over two given variables.
static Term *term_over(TermGenerator *generator, Term *a, Term *b) {
    TermGenerator own = {generator->terms, {random_next(&generator->random)}, .widest = 3};
    Term *term = random_term(&own, 3, 2);
    Map replacements = {0};
    for (size_t i = 0; i < own.variables.count; i++)
        map_put(own.terms->arena, &replacements, own.variables.items[i],
                term_extract(own.terms, i % 2 ? b : a, 0, own.variables.items[i]->width));
    return term_substitute(own.terms, term, &replacements);
}

static void choices_agree_with_brute_force(void **state) {
    (void)state;
    Solver *solver = solver_create();
    unsigned right = 0;
    for (uint64_t seed = 0; seed < 600; seed++) {
        Arena *arena = arena_create();
        Terms *terms = terms_create(arena, false);
        TermGenerator generator = {.terms = terms, .random = {seed}};
        Term *variables[4];
        for (unsigned i = 0; i < 4; i++)
            variables[i] = term_variable(terms, i < 2 ? VARIABLE_INPUT : VARIABLE_CHOICE, 3, "v");
        Term *low = term_over(&generator, variables[2], variables[0]);
        Term *expected = term_concat(terms, low, term_over(&generator, variables[2 + seed % 2], variables[1]));
        low = term_over(&generator, variables[0], variables[1]);
        Term *actual = term_concat(terms, low, term_over(&generator, variables[1], variables[0]));

        Claim claim = {.terms = terms, .defined = term_truth(terms, true)};
        claim_compare(&claim, (Comparison){"r", expected, actual, term_number(terms, 2, 0), NULL}, "r differs");
        Search search = search_in(solver, terms);
        GoalList goals = choices_group(terms, &claim.obligations);
        bool is_proved = true;
        VECTOR_EACH (goal, &goals) {
            Term *refutation = NULL;
            AnswerKind kind = choices_refute(&(Splitter){.search = &search}, goal, &refutation).kind;
            assert_int_not_equal(kind, ANSWER_UNKNOWN);
            is_proved &= kind == ANSWER_UNSATISFIABLE;
        }
        assert_int_equal(is_proved, holds_by_brute_force(terms, term_equal(terms, expected, actual), variables));
        right += is_proved;
        arena_destroy(arena);
    }
    solver_destroy(solver);
    assert_in_range(right, 20, 580);
}

// Only one of 2^64 inputs breaks it, which testing does not find, and the abstraction's model does not replay.
static void an_abstraction_never_gives_the_counterexample(void **state) {
    Solver *solver = solver_create();
    Terms *terms = terms_create(*state, false);
    Term *x = term_variable(terms, VARIABLE_INPUT, 16, "x");
    Term *y = term_variable(terms, VARIABLE_INPUT, 48, "y");
    Term *is_rare = term_equal_number(terms, y, 0x123456789abc);
    Search search = search_in(solver, terms);
    Term *square = term_multiply(terms, x, x);
    Answer answer = search_model(&search, term_and(terms, is_rare, term_equal_number(terms, square, 0x2331)));
    assert_int_equal(answer.kind, ANSWER_SATISFIABLE);
    assert_ptr_equal(value_under(terms, square, &answer.model), term_number(terms, 16, 0x2331));
    answer = search_model(&search, term_and(terms, is_rare, term_equal_number(terms, square, 0x2333)));
    assert_int_equal(answer.kind, ANSWER_UNSATISFIABLE);
    solver_destroy(solver);
}

// Bytes that are alike are proved once, which must not carry over to one that is not.
static void one_wrong_byte_among_like_ones_is_found(void **state) {
    Solver *solver = solver_create();
    Terms *terms = terms_create(*state, false);
    Search search = search_in(solver, terms);
    for (unsigned wrong = 0; wrong <= 4; wrong++) {
        TermList bytes = {0};
        for (unsigned i = 0; i < 4; i++) {
            Term *a = term_variable(terms, VARIABLE_INPUT, 8, "a");
            Term *b = term_variable(terms, VARIABLE_INPUT, 8, "b");
            Term *rest = term_and(terms, i == wrong ? a : term_not(terms, a), b);
            VECTOR_PUSH(terms->arena, &bytes, term_equal(terms, term_or(terms, a, b), term_xor(terms, a, rest)));
        }
        Answer answer = split_refute(&(Splitter){.search = &search}, term_truth(terms, true), term_all(terms, &bytes));
        assert_int_equal(answer.kind, wrong < 4 ? ANSWER_SATISFIABLE : ANSWER_UNSATISFIABLE);
    }
    solver_destroy(solver);
}

// Testing does not find the key, so each formula reaches the abstraction.
static void a_remainder_shares_only_its_own_quotient(void **state) {
    Solver *solver = solver_create();
    Terms *terms = terms_create(*state, false);
    Search search = search_in(solver, terms);
    Term *a = term_variable(terms, VARIABLE_INPUT, 16, "a");
    Term *b = term_variable(terms, VARIABLE_INPUT, 16, "b");
    Term *key = term_variable(terms, VARIABLE_INPUT, 48, "key");
    Term *is_rare = term_equal_number(terms, term_multiply(terms, key, term_number(terms, 48, 3)), 0x123456789abc);
    for (unsigned signs = 0; signs < 4; signs++) {
        Term *remainder = term_binary(terms, signs & 1 ? TERM_SREM : TERM_UREM, a, b);
        Term *quotient = term_binary(terms, signs & 2 ? TERM_SDIV : TERM_UDIV, a, b);
        Term *equal = term_equal(terms, remainder, term_subtract(terms, a, term_multiply(terms, quotient, b)));
        assert_int_equal(search_model(&search, term_and(terms, is_rare, term_not(terms, equal))).kind,
                         signs == 0 || signs == 3 ? ANSWER_UNSATISFIABLE : ANSWER_SATISFIABLE);
    }
    solver_destroy(solver);
}

enum {
    MEMORY_SIZE = 48,
};

// A pointer is one of two variables plus an offset, so that some distances are constant and some are not.
static Term *random_address(Terms *terms, Random *random, Term *const *bases) {
    Term *base = bases[random_below(random, 2)];
    return term_add_number(terms, base, random_below(random, 8));
}

static void memory_agrees_with_an_array(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 500; seed++) {
        Arena *arena = arena_create();
        Terms *terms = terms_create(arena, seed % 4 == 0);
        Random random = {seed};
        Memory memory = {.terms = terms, .address_width = 32};
        uint8_t array[MEMORY_SIZE] = {0};
        Model model = {0};
        Term *bases[2];
        for (unsigned i = 0; i < 2; i++) {
            bases[i] = term_variable(terms, VARIABLE_INPUT, 32, "p");
            map_put(arena, &model, bases[i], term_number(terms, 32, random_below(&random, 12)));
        }
        for (unsigned i = 0; i < 4; i++) {
            Access store = {.address = random_address(terms, &random, bases), .size = 1 + random_below(&random, 8)};
            store.guard = term_variable(terms, VARIABLE_INPUT, 1, "happens");
            store.contents.bytes = term_number(terms, store.size * 8, (int64_t)random_next(&random));
            map_put(arena, &model, store.guard, term_truth(terms, random_below(&random, 4)));
            if (term_is_ones(map_get(&model, store.guard)))
                memcpy(array + value_under(terms, store.address, &model)->words[0], store.contents.bytes->words,
                       store.size);
            memory_store(&memory, store);
            memory_commit(&memory);
        }
        Term *address = random_address(terms, &random, bases);
        Term *loaded = value_under(terms, memory_contents(&memory, address, 16).bytes, &model);
        assert_memory_equal(loaded->words, array + value_under(terms, address, &model)->words[0], 16);
        arena_destroy(arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(splitting_agrees_with_plain_z3),
        TEST(choices_agree_with_brute_force),
        TEST(an_abstraction_never_gives_the_counterexample),
        TEST(one_wrong_byte_among_like_ones_is_found),
        TEST(a_remainder_shares_only_its_own_quotient),
        TEST(memory_agrees_with_an_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
