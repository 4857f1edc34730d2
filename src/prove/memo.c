#include "prove/memo.h"

#include "base/text.h"
#include "term/walk.h"

enum {
    LARGEST_SIZE = 32 << 20,
    DIGIT_BITS = 6,
};

// Six bits to a character, and the last is marked, so that no byte is zero and no separator is needed.
static void append_number(Text *text, uint64_t number) {
    char digits[WORD_BITS / DIGIT_BITS + 1];
    size_t count = 0;
    for (; number >> DIGIT_BITS; number >>= DIGIT_BITS)
        digits[count++] = (char)(0x80 | (number & bits_low_mask(DIGIT_BITS)));
    digits[count++] = (char)(0x40 | number);
    text_append_span(text, digits, count);
}

const char *memo_key(Terms *terms, Term *formula) {
    TermList order = term_collect(terms, &formula, 1);
    Text text = {.arena = terms->arena};
    Map places = {0};
    VECTOR_EACH (each, &order) {
        const Term *term = *each;
        const uint64_t shape[] = {term->op, term->width, term->parameter, term->count};
        for (size_t i = 0; i < COUNT_OF(shape); i++)
            append_number(&text, shape[i]);
        for (unsigned i = 0; i < term->count; i++)
            append_number(&text, (uint64_t)((Term **)map_get(&places, term->operands[i]) - order.items));
        for (unsigned i = 0; term_is_constant(term) && i < bits_word_count(term->width); i++)
            append_number(&text, term->words[i]);
        if (term->op == TERM_APPLY) {
            append_number(&text, strlen(term->name));
            text_append(&text, term->name);
        }
        map_put(terms->arena, &places, term, each);
    }
    return text_string(&text);
}

bool memo_has(const Memo *memo, const char *key) {
    return map_get_string(&memo->formulas, key) != NULL;
}

void memo_add(Memo *memo, const char *key) {
    if (memo->size > LARGEST_SIZE)
        memo_clear(memo);
    if (!memo->arena)
        memo->arena = arena_create();
    char *copy = arena_string(memo->arena, key, strlen(key));
    map_put_string(memo->arena, &memo->formulas, copy, copy);
    memo->size += strlen(key) + sizeof(Term);
}

void memo_clear(Memo *memo) {
    if (memo->arena)
        arena_destroy(memo->arena);
    *memo = (Memo){0};
}
