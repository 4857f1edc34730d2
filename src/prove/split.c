#include "prove/split.h"

#include "term/walk.h"

static TermList *leaves_of(Terms *terms, Term *term) {
    TermList all = term_collect(terms, &term, 1);
    TermList *leaves = ARENA_NEW(terms->arena, TermList);
    VECTOR_EACH (each, &all)
        if (term_is_leaf(*each))
            VECTOR_PUSH(terms->arena, leaves, *each);
    return leaves;
}

static const TermList *leaves_of_premise(Splitter *splitter, Term *premise) {
    Terms *terms = splitter->search->terms;
    TermList *leaves = map_get(&splitter->leaves_of_premises, premise);
    if (!leaves) {
        leaves = leaves_of(terms, premise);
        map_put(terms->arena, &splitter->leaves_of_premises, premise, leaves);
    }
    return leaves;
}

static void mark(Arena *arena, Map *marked, const TermList *leaves) {
    VECTOR_EACH (leaf, leaves)
        map_put(arena, marked, *leaf, *leaf);
}

// A premise about loaded bytes is not drawn in by their pointer alone, or every lane would bring in all the others.
static bool is_relevant(const Map *marked, const TermList *leaves) {
    bool has_applications = false;
    bool shares_variable = false;
    VECTOR_EACH (leaf, leaves) {
        bool is_marked = map_get(marked, *leaf) != NULL;
        if (is_marked && (*leaf)->op == TERM_APPLY)
            return true;
        has_applications |= (*leaf)->op == TERM_APPLY;
        shares_variable |= is_marked;
    }
    return shares_variable && !has_applications;
}

// The conjuncts of the premise that are connected to the term through shared leaves.
static Term *relevant_part(Splitter *splitter, Term *premise, Term *term) {
    Terms *terms = splitter->search->terms;
    TermList rest = {0};
    TermList relevant = {0};
    Map marked = {0};
    term_push_conjuncts(terms, &rest, premise);
    if (rest.count)
        mark(terms->arena, &marked, leaves_of(terms, term));
    for (size_t before = 0; before != rest.count;) {
        before = rest.count;
        rest.count = 0;
        for (size_t i = 0; i < before; i++) {
            const TermList *leaves = leaves_of_premise(splitter, rest.items[i]);
            if (is_relevant(&marked, leaves)) {
                mark(terms->arena, &marked, leaves);
                VECTOR_PUSH(terms->arena, &relevant, rest.items[i]);
            } else {
                rest.items[rest.count++] = rest.items[i];
            }
        }
    }
    return term_all(terms, &relevant);
}

// The bits of a leaf that a formula uses, and the places where those uses start and end.
typedef struct {
    bool *is_used;
    bool *is_cut;
} Usage;

static void note_use(Arena *arena, Map *usages, const Term *leaf, unsigned low, unsigned width) {
    Usage *usage = map_get(usages, leaf);
    if (!usage) {
        usage = ARENA_NEW(arena, Usage);
        *usage = (Usage){ARENA_ARRAY(arena, bool, leaf->width), ARENA_ARRAY(arena, bool, leaf->width + 1)};
        map_put(arena, usages, leaf, usage);
    }
    memset(usage->is_used + low, true, width);
    usage->is_cut[low] = true;
    usage->is_cut[low + width] = true;
}

static Term *canonical_variable(Splitter *splitter, unsigned index, unsigned width) {
    Terms *terms = splitter->search->terms;
    const char *name = arena_format(terms->arena, "v%u.%u", index, width);
    Term *variable = map_get_string(&splitter->canonical_variables, name);
    if (!variable) {
        variable = term_variable(terms, VARIABLE_INPUT, width, name);
        map_put_string(terms->arena, &splitter->canonical_variables, name, variable);
    }
    return variable;
}

// A leaf that is only used in slices becomes a variable for each slice.
static Term *canonical_leaf(Splitter *splitter, const Term *leaf, const Usage *usage, bool is_whole, unsigned *count) {
    Terms *terms = splitter->search->terms;
    TermList parts = {0};
    for (unsigned low = 0, high = 1; high <= leaf->width; high++) {
        if (high < leaf->width && (is_whole || !usage->is_cut[high]))
            continue;
        VECTOR_PUSH(terms->arena, &parts,
                    usage->is_used[low] ? canonical_variable(splitter, (*count)++, high - low)
                                        : term_number(terms, high - low, 0));
        low = high;
    }
    return term_concat_list(terms, &parts);
}

// Only a byte at a fixed offset from a variable is made a variable. Any other may well meet another load.
static bool is_renamed(const Term *term) {
    if (term->op != TERM_APPLY)
        return term->op == TERM_VARIABLE;
    const Term *address = term->operands[0];
    if (address->op == TERM_ADD && address->count == 2 && term_is_constant(address->operands[0]))
        address = address->operands[1];
    return term->count == 1 && address->op == TERM_VARIABLE;
}

static Term *generalise(Splitter *splitter, Term *formula) {
    Terms *terms = splitter->search->terms;
    TermList order = term_collect(terms, &formula, 1);
    Map usages = {0};
    Map wholes = {0};
    VECTOR_EACH (each, &order) {
        const Term *user = *each;
        for (unsigned i = 0; i < user->count; i++) {
            Term *leaf = user->operands[i];
            bool is_slice = user->op == TERM_EXTRACT;
            if (!is_renamed(leaf))
                continue;
            note_use(terms->arena, &usages, leaf, is_slice ? user->parameter : 0, is_slice ? user->width : leaf->width);
            if (!is_slice)
                map_put(terms->arena, &wholes, leaf, leaf);
        }
    }
    Map replacements = {0};
    unsigned count = 0;
    VECTOR_EACH (leaf, &order) {
        const Usage *usage = map_get(&usages, *leaf);
        if (usage)
            map_put(terms->arena, &replacements, *leaf,
                    canonical_leaf(splitter, *leaf, usage, map_get(&wholes, *leaf) != NULL, &count));
    }
    return term_substitute(terms, formula, &replacements);
}

Answer split_refute(Splitter *splitter, Term *premise, Term *holds) {
    Terms *terms = splitter->search->terms;
    Term *fails = term_not(terms, holds);
    Term *exact = term_and(terms, premise, fails);
    if (terms->plain || term_is_constant(exact))
        return search_model(splitter->search, exact);
    Term *general = generalise(splitter, term_and(terms, relevant_part(splitter, premise, holds), fails));
    if (map_get(&splitter->refuted, general))
        return (Answer){.kind = ANSWER_UNSATISFIABLE};
    Answer answer = search_model(splitter->search, general);
    if (answer.kind == ANSWER_UNSATISFIABLE) {
        map_put(terms->arena, &splitter->refuted, general, general);
        return answer;
    }
    return search_model(splitter->search, exact);
}
