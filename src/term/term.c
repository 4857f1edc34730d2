// The table of terms: interning, and the step from a raw term to its normal form.
#include "term/term.h"

#include "base/limit.h"
#include "term/log.h"
#include "term/operation.h"
#include "term/rewrite.h"

#include <assert.h>

enum {
    FIRST_CAPACITY = 1024,
    LARGE_CAPACITY = 1 << 20,
    DEEPEST_REWRITE = 2000, // Beyond it a term stays as it is, which is always right.
    DEEP_NESTING = 150,     // More than in one block of a hash function: MD5 has 128.
    MOST_DEEP_SUMMANDS = 8,
};

Terms *terms_create(Arena *arena, bool plain) {
    Terms *terms = ARENA_NEW(arena, Terms);
    *terms = (Terms){.arena = arena, .plain = plain, .capacity = FIRST_CAPACITY};
    terms->table = ARENA_ARRAY(arena, Term *, terms->capacity);
    return terms;
}

const char OUT_OF_TIME[] = "the time limit was reached";
const char OUT_OF_MEMORY[] = "the memory limit was reached";

bool terms_are_spent(const Terms *terms) {
    return (terms->work_limit && terms->work >= terms->work_limit) ||
           (terms->size_limit > 0 && (double)arena_size(terms->arena) >= terms->size_limit) ||
           (terms->deadline > 0 && limit_is_reached(terms->deadline));
}

static uint64_t hash_of(const Term *shape, Term *const *operands) {
    uint64_t hash = hash_mix((uint64_t)shape->op << 48 | (uint64_t)shape->width << 24, shape->parameter);
    for (unsigned i = 0; i < shape->count; i++)
        hash = hash_mix(hash, operands[i]->id);
    if (shape->op == TERM_APPLY)
        hash = hash_mix(hash, hash_bytes(shape->name, strlen(shape->name)));
    if (shape->op == TERM_CONSTANT)
        for (unsigned i = 0; i < bits_word_count(shape->width); i++)
            hash = hash_mix(hash, shape->words[i]);
    return hash;
}

static bool has_shape(const Term *term, const Term *shape, Term *const *operands) {
    if (term->hash != shape->hash || term->op != shape->op || term->width != shape->width ||
        term->parameter != shape->parameter || term->count != shape->count)
        return false;
    for (unsigned i = 0; i < term->count; i++)
        if (term->operands[i] != operands[i])
            return false;
    if (term->op == TERM_CONSTANT)
        return term->width <= WORD_BITS ? *term->words == *shape->words : bits_equal(term_bits(term), term_bits(shape));
    return term->op != TERM_APPLY || strcmp(term->name, shape->name) == 0;
}

static void grow_table(Terms *terms) {
    size_t capacity = terms->capacity * (terms->capacity < LARGE_CAPACITY ? 4 : 2);
    Term **table = ARENA_ARRAY(terms->arena, Term *, capacity);
    for (size_t i = 0; i < terms->capacity; i++) {
        if (!terms->table[i])
            continue;
        size_t index = terms->table[i]->hash & (capacity - 1);
        while (table[index])
            index = (index + 1) & (capacity - 1);
        table[index] = terms->table[i];
    }
    terms->table = table;
    terms->capacity = capacity;
}

static Term *create(Terms *terms, const Term *shape, Term *const *operands) {
    assert(shape->width >= 1 && shape->width <= BITS_MAX_WIDTH);
    Term *term = arena_allocate(terms->arena, sizeof(Term) + shape->count * sizeof(Term *));
    *term = *shape;
    term->id = terms->count++;
    for (unsigned i = 0; i < shape->count; i++) {
        term->operands[i] = operands[i];
        term->contains |= operands[i]->contains;
        term->nesting = MAX(term->nesting, operands[i]->nesting);
    }
    bool ends_path = term->width == 1 || term->op == TERM_READ || term->op == TERM_APPLY || term->op == TERM_LOOKUP;
    term->nesting = ends_path ? 0 : term->nesting + (term->op == TERM_ADD);
    if (term->op == TERM_CONSTANT)
        term->words = arena_copy(terms->arena, shape->words, bits_word_count(shape->width) * sizeof(uint64_t));
    return term;
}

static Term *intern(Terms *terms, Term *shape, Term *const *operands) {
    if ((size_t)terms->count * 2 >= terms->capacity)
        grow_table(terms);
    terms->work += 1 + shape->count / 4;
    shape->hash = hash_of(shape, operands);
    size_t index = shape->hash & (terms->capacity - 1);
    while (terms->table[index] && !has_shape(terms->table[index], shape, operands))
        index = (index + 1) & (terms->capacity - 1);
    if (!terms->table[index])
        terms->table[index] = create(terms, shape, operands);
    return terms->table[index];
}

Term *term_constant(Terms *terms, Bits bits) {
    return intern(terms, &(Term){.op = TERM_CONSTANT, .width = bits.width, .words = bits.words}, NULL);
}

Term *term_variable(Terms *terms, VariableKind kind, unsigned width, const char *name) {
    return create(terms, &(Term){.op = TERM_VARIABLE, .width = width, .contains = kind, .name = name}, NULL);
}

Term *term_apply(Terms *terms, const char *function, unsigned width, Term *const *operands, size_t count) {
    Term shape = {.op = TERM_APPLY, .width = width, .contains = VARIABLE_INPUT, .name = function};
    shape.count = (unsigned)count;
    return intern(terms, &shape, operands);
}

static Term *fold(Terms *terms, const Term *term) {
    Bits few[3];
    Bits *operands = term->count <= COUNT_OF(few) ? few : ARENA_ARRAY(terms->arena, Bits, term->count);
    for (unsigned i = 0; i < term->count; i++)
        operands[i] = term_bits(term->operands[i]);
    uint64_t result[BITS_MAX_WORDS];
    operation_evaluate(term, operands, result);
    return term_constant(terms, (Bits){result, term->width});
}

bool term_is_opaque(const Term *term) {
    bool is_long_sum = term->op == TERM_ADD && term->count > MOST_DEEP_SUMMANDS;
    return term->nesting > DEEP_NESTING && (is_long_sum || term->op == TERM_AND || term->op == TERM_XOR);
}

static Term *normalise(Terms *terms, Term *term) {
    if (term_is_log(term) || term->op == TERM_READ)
        return log_normalise(terms, term);
    bool constant = true;
    for (unsigned i = 0; i < term->count; i++)
        constant &= term_is_constant(term->operands[i]);
    if (constant)
        return fold(terms, term);
    if (terms->plain || terms->depth >= DEEPEST_REWRITE ||
        (term->op == TERM_EXTRACT && term_is_opaque(term->operands[0])))
        return term;
    terms->depth++;
    Term *normal = rewrite_term(terms, term);
    terms->depth--;
    return normal;
}

Term *term_make(Terms *terms, TermOp op, unsigned width, unsigned parameter, Term *const *operands, size_t count) {
    Term shape = {.op = op, .width = width, .parameter = parameter, .count = (unsigned)count};
    Term *term = intern(terms, &shape, operands);
    if (!term->normal) {
        assert(operation_is_well_formed(term));
        term->normal = term; // A rewrite that comes back to this term stops here.
        term->normal = normalise(terms, term);
    }
    return term->normal;
}

Term *term_remake(Terms *terms, const Term *term, Term *const *operands) {
    if (term->op == TERM_APPLY)
        return term_apply(terms, term->name, term->width, operands, term->count);
    return term_make(terms, term->op, term->width, term->parameter, operands, term->count);
}
