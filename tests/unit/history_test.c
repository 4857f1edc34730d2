// Versioned memory against an array of bytes, on random stores, fills and joins.
#include "base/random.h"
#include "fixture.h"
#include "sem/memory.h"
#include "term/evaluator.h"

enum {
    HISTORIES = 150,
    VERSIONS = 24,
    BASES = 3,
    CONDITIONS = 3,
    SPAN = 24, // Of the offsets, and of the bases.
    LARGEST = 8,
    ROOM = 2 * SPAN + LARGEST,
    INITIAL = 0x5a,
};

// A version, and what it holds on the inputs of the trial.
typedef struct {
    const Version *version;
    uint8_t bytes[ROOM];
    bool is_poison[ROOM];
} Known;

typedef struct {
    Terms *terms;
    Random random;
    History *history;
    Model model;
    Term *bases[BASES];
    Term *conditions[CONDITIONS];
    Known known[VERSIONS];
} Trial;

// It puts 0xee in the bytes below an address.
typedef struct {
    Fill fill;
    Trial *trial;
    Term *end;
} Clearing;

static Term *input(Trial *trial, unsigned width, uint64_t value) {
    Term *variable = term_variable(trial->terms, VARIABLE_INPUT, width, "input");
    map_put(trial->terms->arena, &trial->model, variable, term_number(trial->terms, width, (int64_t)value));
    return variable;
}

static uint64_t value_of(const Trial *trial, Term *term) {
    Evaluator *evaluator = evaluator_create(trial->terms, &term, 1);
    evaluator_load(evaluator, &trial->model);
    VECTOR_EACH (leaf, evaluator_leaves(evaluator))
        if ((*leaf)->op == TERM_APPLY)
            *evaluator_input(evaluator, *leaf) = INITIAL;
    evaluator_run(evaluator);
    return evaluator_value(evaluator, term).words[0];
}

static ByteRange draw_range(Trial *trial) {
    return (ByteRange){trial->bases[random_below(&trial->random, BASES)], random_below(&trial->random, SPAN),
                       1U << random_below(&trial->random, 4)};
}

static Term *draw_condition(Trial *trial) {
    return trial->conditions[random_below(&trial->random, CONDITIONS)];
}

static Term *is_cleared(const Fill *fill, ByteRange range) {
    const Clearing *clearing = (const Clearing *)fill;
    Terms *terms = clearing->trial->terms;
    return range.size > 1 ? NULL : term_less(terms, range_address(terms, range), clearing->end);
}

static Contents cleared(const Fill *fill, ByteRange range) {
    Terms *terms = ((const Clearing *)fill)->trial->terms;
    assert_int_equal(range.size, 1);
    return (Contents){term_number(terms, 8, 0xee), term_truth(terms, false)};
}

static void add_fill(Trial *trial, Known *known, Term *guard) {
    Clearing clearing = {{is_cleared, cleared}, trial, trial->bases[0]};
    known->version = history_fill(trial->history, known->version, guard,
                                  arena_copy(trial->terms->arena, &clearing, sizeof clearing));
    memset(known->bytes, 0xee, value_of(trial, guard) * value_of(trial, clearing.end));
    memset(known->is_poison, false, value_of(trial, guard) * value_of(trial, clearing.end));
}

static void add_store(Trial *trial, Known *known, Term *guard) {
    ByteRange range = draw_range(trial);
    uint64_t bytes = random_next(&trial->random);
    uint64_t poison = random_below(&trial->random, 3) ? 0 : random_next(&trial->random);
    Contents contents = {input(trial, range.size * 8, bytes), term_number(trial->terms, range.size, (int64_t)poison)};
    known->version = history_store(trial->history, known->version, range, NULL, guard, contents);
    uint64_t address = value_of(trial, range_address(trial->terms, range));
    for (unsigned i = 0; i < range.size && value_of(trial, guard); i++) {
        known->bytes[address + i] = (uint8_t)(bytes >> 8 * i);
        known->is_poison[address + i] = poison >> i & 1;
    }
}

static void add_version(Trial *trial, unsigned index) {
    Known *known = &trial->known[index];
    *known = trial->known[random_below(&trial->random, 4) ? index - 1 : random_below(&trial->random, index)];
    Term *guard = random_below(&trial->random, 4) ? term_truth(trial->terms, true) : draw_condition(trial);
    unsigned kind = random_below(&trial->random, 24);
    if (kind == 0) {
        add_fill(trial, known, guard);
    } else if (kind < 6) {
        const Known *other = &trial->known[random_below(&trial->random, index)];
        Term *condition = draw_condition(trial);
        const Version *joined = history_join(trial->history, condition, other->version, known->version);
        *known = value_of(trial, condition) ? *other : *known;
        known->version = joined;
    } else {
        add_store(trial, known, guard);
    }
}

// Returns whether the read went through a log.
static bool check_read(Trial *trial, const Known *known) {
    ByteRange range = draw_range(trial);
    Term *condition = draw_condition(trial);
    Term *taken = value_of(trial, condition) ? condition : term_not(trial->terms, condition);
    Contents contents =
        history_read(trial->history, known->version, range, NULL, random_below(&trial->random, 3) ? NULL : taken);
    uint64_t address = value_of(trial, range_address(trial->terms, range));
    uint64_t bytes = value_of(trial, contents.bytes);
    uint64_t poison = value_of(trial, contents.poison);
    for (unsigned i = 0; i < range.size; i++) {
        assert_int_equal((uint8_t)(bytes >> 8 * i), known->bytes[address + i]);
        assert_int_equal(poison >> i & 1, known->is_poison[address + i]);
    }
    return term_lane(trial->terms, contents.bytes, 8, 0)->op == TERM_READ;
}

static void reads_give_what_an_array_holds(void **state) {
    unsigned logged = 0;
    for (uint64_t seed = 0; seed < HISTORIES; seed++) {
        Trial *trial = ARENA_NEW(*state, Trial);
        *trial = (Trial){terms_create(*state, false), {seed}, .history = NULL};
        trial->history = history_create(trial->terms, NULL, NULL, seed % 4 == 0);
        for (unsigned i = 0; i < BASES; i++)
            trial->bases[i] = input(trial, 32, random_below(&trial->random, SPAN));
        for (unsigned i = 0; i < CONDITIONS; i++)
            trial->conditions[i] = input(trial, 1, random_below(&trial->random, 2));
        memset(trial->known[0].bytes, INITIAL, ROOM);
        for (unsigned i = 1; i < VERSIONS; i++) {
            add_version(trial, i);
            logged += check_read(trial, &trial->known[i]);
            logged += check_read(trial, &trial->known[random_below(&trial->random, i)]);
        }
    }
    assert_true(logged > HISTORIES);
}

// Two halves in either order, and the whole at once.
static void like_stores_give_one_term(void **state) {
    Terms *terms = terms_create(*state, false);
    Term *p = term_variable(terms, VARIABLE_INPUT, 64, "p");
    Term *q = term_variable(terms, VARIABLE_INPUT, 64, "q");
    Contents whole = {term_variable(terms, VARIABLE_INPUT, 64, "x"), term_number(terms, 8, 0)};
    const ByteRange orders[][2] = {{{p, 0, 4}, {p, 4, 4}}, {{p, 4, 4}, {p, 0, 4}}, {{p, 2, 2}, {p, 0, 8}}};
    Term *reads[COUNT_OF(orders)];
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        History *history = history_create(terms, NULL, NULL, false);
        const Version *version = NULL;
        for (const ByteRange *range = orders[i]; range < orders[i] + 2; range++)
            version = history_store(history, version, *range, NULL, term_truth(terms, true),
                                    memory_slice(terms, whole, (unsigned)range->offset, range->size));
        reads[i] = history_read(history, version, (ByteRange){q, 0, 1}, NULL, NULL).bytes;
        assert_int_equal(reads[i]->op, TERM_READ);
        assert_ptr_equal(reads[i], reads[0]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(reads_give_what_an_array_holds),
        TEST(like_stores_give_one_term),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
