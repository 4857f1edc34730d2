#include "term/names.h"

#include "term/walk.h"

enum {
    NARROWEST_NAMED = 4,
};

typedef struct NameTable {
    Map names; // By definition. A byte of memory has a slice of one.
    Map definitions;
    Map expanded;
} NameTable;

Term *names_find(const Terms *terms, const Term *definition) {
    return terms->names ? map_get(&terms->names->names, definition) : NULL;
}

Term *names_definition(const Terms *terms, const Term *name) {
    return terms->names && name->op == TERM_VARIABLE ? map_get(&terms->names->definitions, name) : NULL;
}

Term *names_give(Terms *terms, Term *definition) {
    Term *name = names_find(terms, definition);
    if (name)
        return name;
    terms->names = terms->names ? terms->names : ARENA_NEW(terms->arena, NameTable);
    name = term_variable(terms, VARIABLE_INPUT, definition->width, "a value");
    map_put(terms->arena, &terms->names->names, definition, name);
    map_put(terms->arena, &terms->names->definitions, name, definition);
    return name;
}

// The same minimum or maximum, with its comparison the other way round. Or NULL.
static Term *mirrored(Terms *terms, const Term *value) {
    Term *const *arms = value->operands + 1;
    const Term *test = value->op == TERM_ITE ? value->operands[0] : NULL;
    if (!test || (test->op != TERM_ULT && test->op != TERM_SLT))
        return NULL;
    bool is_minimum = test->operands[0] == arms[0];
    if (test->operands[!is_minimum] != arms[0] || test->operands[is_minimum] != arms[1])
        return NULL;
    return term_ite(terms, term_binary(terms, test->op, test->operands[1], test->operands[0]), arms[1], arms[0]);
}

Term *names_of_choices(Terms *terms, Term *value, bool gives) {
    Term *mirror = terms->names && !names_find(terms, value) ? mirrored(terms, value) : NULL;
    if (mirror && names_find(terms, mirror))
        return names_find(terms, mirror);
    if (value->op == TERM_ITE && value->width >= NARROWEST_NAMED && !term_has_choices(value) &&
        (gives || names_find(terms, value)))
        return names_give(terms, value);
    if (value->op != TERM_CONCAT)
        return value;
    TermList parts = {0};
    for (unsigned i = 0; i < value->count; i++)
        VECTOR_PUSH(terms->arena, &parts, names_of_choices(terms, value->operands[i], gives));
    return term_concat_list(terms, &parts);
}

static bool is_byte_of_memory(const Term *term) {
    return (term->op == TERM_APPLY || term->op == TERM_READ) && !term_has_choices(term);
}

Term *names_of_bytes(Terms *terms, Term *bytes, bool gives) {
    if (bytes->op != TERM_CONCAT)
        return is_byte_of_memory(bytes) && names_find(terms, bytes) ? names_find(terms, bytes) : bytes;
    bool is_new = gives;
    for (unsigned i = 0; i < bytes->count; i++)
        is_new &= is_byte_of_memory(bytes->operands[i]) && !names_find(terms, bytes->operands[i]);
    Term *name = is_new ? names_give(terms, bytes) : NULL;
    TermList parts = {0};
    for (unsigned i = 0; i < bytes->count; i++) {
        if (name)
            map_put(terms->arena, &terms->names->names, bytes->operands[i], term_lane(terms, name, 8, i));
        VECTOR_PUSH(terms->arena, &parts, names_of_bytes(terms, bytes->operands[i], false));
    }
    return term_concat_list(terms, &parts);
}

Term *names_expand(Terms *terms, Term *term) {
    if (!terms->names)
        return term;
    Map *expanded = &terms->names->expanded;
    VECTOR_EACH (each, (TermList[]){term_collect_outside(terms, term, expanded)}) {
        Term *definition = names_definition(terms, *each);
        if (!map_get(expanded, *each))
            map_put(terms->arena, expanded, *each,
                    definition ? names_expand(terms, definition) : term_rebuild(terms, *each, expanded));
    }
    return map_get(expanded, term);
}
