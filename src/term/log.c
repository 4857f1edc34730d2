#include "term/log.h"

enum {
    DEEPEST_PRUNED = 200,
};

Term *log_empty(Terms *terms) {
    return term_number(terms, LOG_WIDTH, 0);
}

Term *log_store(Terms *terms, Term *log, Term *address, Term *value) {
    return term_make(terms, TERM_STORE, LOG_WIDTH, 0, (Term *[]){log, address, value}, 3);
}

Term *log_join(Terms *terms, Term *condition, Term *then, Term *otherwise) {
    return then == otherwise ? then
                             : term_make(terms, TERM_JOIN, LOG_WIDTH, 0, (Term *[]){condition, then, otherwise}, 3);
}

Term *log_read(Terms *terms, Term *log, Term *address, Term *initial) {
    return term_is_log(log) ? term_make(terms, TERM_READ, initial->width, 0, (Term *[]){log, address, initial}, 3)
                            : initial;
}

// A log may be too long to recurse on, so this keeps a stack of the entries that wait for earlier ones.
Term *log_spell_out(Terms *terms, Term *log, Term *address, Term *initial) {
    if (!term_is_log(log))
        return initial;
    Arena *scratch = arena_create();
    Map values = {0};
    TermList stack = {0};
    map_put(scratch, &values, log_empty(terms), initial);
    VECTOR_PUSH(scratch, &stack, log);
    while (stack.count) {
        Term *entry = VECTOR_LAST(&stack);
        Term *const *operands = entry->operands;
        bool is_store = entry->op == TERM_STORE;
        Term *then = is_store ? operands[2] : map_get(&values, operands[1]);
        Term *otherwise = map_get(&values, operands[is_store ? 0 : 2]);
        if (!then || !otherwise) {
            VECTOR_PUSH(scratch, &stack, operands[!then ? 1 : is_store ? 0 : 2]);
            continue;
        }
        Term *condition = is_store ? term_equal(terms, operands[1], address) : operands[0];
        map_put(scratch, &values, entry, term_ite(terms, condition, then, otherwise));
        stack.count--;
    }
    Term *value = map_get(&values, log);
    arena_destroy(scratch);
    return value;
}

// Whether one is the other plus a zero-extended index, and a constant that cannot take the sum round to 0.
static bool lies_above(Terms *terms, Term *high, Term *low) {
    Term *distance = term_subtract(terms, high, low);
    if (term_is_constant(distance) || distance->op != TERM_ADD || distance->width > WORD_BITS ||
        !term_is_constant(distance->operands[0]))
        return term_is_constant(distance) && !term_is_zero(distance);
    Term *constant = distance->operands[0];
    return term_unsigned_width(constant) < distance->width &&
           term_unsigned_width(term_subtract(terms, distance, constant)) < distance->width && !term_is_zero(constant);
}

bool log_are_apart(Terms *terms, Term *a, Term *b) {
    return term_is_zero(term_equal(terms, a, b)) || lies_above(terms, a, b) || lies_above(terms, b, a);
}

static Term *pruned(Terms *terms, Map *done, Term *log, Term *address, unsigned depth) {
    if (!term_is_log(log) || depth == DEEPEST_PRUNED)
        return log;
    if (map_get(done, log))
        return map_get(done, log);
    Term *const *operands = log->operands;
    Term *result = pruned(terms, done, operands[log->op == TERM_JOIN], address, depth + 1);
    if (log->op == TERM_JOIN)
        result = log_join(terms, operands[0], result, pruned(terms, done, operands[2], address, depth + 1));
    else if (!log_are_apart(terms, operands[1], address))
        result = log_store(terms, result, operands[1], operands[2]);
    map_put(terms->arena, done, log, result);
    return result;
}

Term *log_prune(Terms *terms, Term *read) {
    Term *const *operands = read->operands;
    return log_read(terms, pruned(terms, &(Map){0}, operands[0], operands[1], 0), operands[1], operands[2]);
}

// 1 ? a : b ==> a;  ~c ? a : b ==> c ? b : a
static Term *normalise_join(Terms *terms, Term *join) {
    Term *const *operands = join->operands;
    if (term_is_constant(operands[0]) || operands[1] == operands[2])
        return operands[term_is_ones(operands[0]) ? 1 : 2];
    return operands[0]->op == TERM_NOT ? log_join(terms, operands[0]->operands[0], operands[2], operands[1]) : join;
}

// A substitution may have shown which of the last stores are to the address.
static Term *normalise_read(Terms *terms, Term *read) {
    Term *log = read->operands[0];
    for (; log->op == TERM_STORE; log = log->operands[0]) {
        Term *is_hit = term_equal(terms, log->operands[1], read->operands[1]);
        if (term_is_ones(is_hit))
            return log->operands[2];
        if (!term_is_zero(is_hit))
            break;
    }
    return log_read(terms, log, read->operands[1], read->operands[2]);
}

Term *log_normalise(Terms *terms, Term *term) {
    return term->op == TERM_JOIN   ? normalise_join(terms, term)
           : term->op == TERM_READ ? normalise_read(terms, term)
                                   : term;
}
