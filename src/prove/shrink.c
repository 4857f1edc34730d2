#include "prove/shrink.h"

#include "term/walk.h"

enum {
    PAGE_SIZE = 0x1000,
    PASSES = 3,
    LARGEST_SMALL_NUMBER = 3,
    MOST_OPERATIONS = 1 << 24,
    OPERATIONS_PER_STEP = 16, // Under a limit in steps.
};

typedef struct {
    Evaluator *evaluator;
    const Term *formula;
    size_t runs_left;
} Shrinker;

static bool still_holds(Shrinker *shrinker) {
    if (!shrinker->runs_left)
        return false;
    shrinker->runs_left--;
    evaluator_run(shrinker->evaluator);
    return evaluator_holds(shrinker->evaluator, shrinker->formula);
}

// Keeps the new value if the formula still holds.
static bool try_word(Shrinker *shrinker, uint64_t *word, uint64_t value) {
    uint64_t before = *word;
    *word = value;
    if (value == before || still_holds(shrinker))
        return true;
    *word = before;
    return false;
}

static void clear_bits(Shrinker *shrinker, uint64_t *word, unsigned count) {
    while (count--)
        try_word(shrinker, word, *word & ~(UINT64_C(1) << count));
}

static void shrink_word(Shrinker *shrinker, uint64_t *word) {
    for (uint64_t small = 0; small <= LARGEST_SMALL_NUMBER && small < *word; small++)
        if (try_word(shrinker, word, small))
            return;
    clear_bits(shrinker, word, WORD_BITS);
    while (*word && try_word(shrinker, word, *word / 2))
        continue;
}

// Pointers that must alias can only move together.
static void move_together(Shrinker *shrinker, uint64_t *const *pointers, size_t count, unsigned width) {
    uint64_t distance = PAGE_SIZE - (*pointers[0] & ~(uint64_t)(PAGE_SIZE - 1));
    for (size_t i = 0; i < count; i++)
        *pointers[i] = (*pointers[i] + distance) & bits_low_mask(width);
    if (!still_holds(shrinker))
        for (size_t i = 0; i < count; i++)
            *pointers[i] = (*pointers[i] - distance) & bits_low_mask(width);
}

static void shrink_pointers(Shrinker *shrinker, uint64_t *const *pointers, size_t count, unsigned width) {
    if (count)
        move_together(shrinker, pointers, count, width);
    for (size_t i = 0; i < count; i++) {
        uint64_t page = PAGE_SIZE * (i + 1);
        if (!try_word(shrinker, pointers[i], page) && !try_word(shrinker, pointers[i], page | 1))
            try_word(shrinker, pointers[i], page | *pointers[i] % PAGE_SIZE);
        clear_bits(shrinker, pointers[i], bits_needed(PAGE_SIZE - 1));
    }
}

Model shrink_model(Terms *terms, Term *formula, const Model *model, const TermList *pointers) {
    // With the pointers as roots too, those that the formula does not mention still get round addresses.
    TermList roots = {0};
    VECTOR_PUSH(terms->arena, &roots, formula);
    VECTOR_EACH (pointer, pointers)
        VECTOR_PUSH(terms->arena, &roots, *pointer);
    Evaluator *evaluator = evaluator_create(terms, roots.items, roots.count);
    size_t operations =
        terms->work_limit ? MIN(terms->work_limit * OPERATIONS_PER_STEP, MOST_OPERATIONS) : MOST_OPERATIONS;
    Shrinker shrinker = {evaluator, formula, operations / evaluator_terms(evaluator)->count};
    evaluator_load(evaluator, model);

    VECTOR(uint64_t *) addresses = {0};
    VECTOR(uint64_t *) words = {0};
    VECTOR_EACH (pointer, pointers)
        VECTOR_PUSH(terms->arena, &addresses, evaluator_input(evaluator, *pointer));
    VECTOR_EACH (leaf, evaluator_leaves(evaluator))
        for (unsigned i = 0; i < bits_word_count((*leaf)->width) && !term_list_contains(pointers, *leaf); i++)
            VECTOR_PUSH(terms->arena, &words, evaluator_input(evaluator, *leaf) + i);

    VECTOR_EACH (word, &words)
        try_word(&shrinker, *word, 0);
    for (unsigned pass = 0; pass < PASSES; pass++) {
        shrink_pointers(&shrinker, addresses.items, addresses.count, pointers->count ? pointers->items[0]->width : 0);
        VECTOR_EACH (word, &words)
            shrink_word(&shrinker, *word);
    }
    evaluator_run(evaluator);
    return evaluator_model(evaluator);
}
