#include "sem/path.h"

#include "sem/path_diagram.h"
#include "term/names.h"

#include <assert.h>
#include <stdlib.h>

enum {
    MOST_NARROWED_OPERANDS = 4,
    MOST_SUMMANDS = 8,
    MOST_CASES = 8,
    DEEPEST_SUMMAND = 7,
};

static const Term *atom_of(const Term *literal) {
    return literal->op == TERM_NOT ? literal->operands[0] : literal;
}

static int compare_literals(const void *left, const void *right) {
    unsigned a = atom_of(*(Term *const *)left)->id;
    unsigned b = atom_of(*(Term *const *)right)->id;
    return (a > b) - (a < b);
}

static void push_literals(Terms *terms, TermList *literals, Term *truth) {
    for (unsigned i = 0; truth->op == TERM_AND && i < truth->count; i++)
        push_literals(terms, literals, truth->operands[i]);
    if (truth->op != TERM_AND && !term_is_ones(truth))
        VECTOR_PUSH(terms->arena, literals, truth);
}

const TermList *path_literals(Terms *terms, Term *truth) {
    TermList *literals = MAP_ENSURE(terms->arena, &terms->conjuncts, truth, TermList);
    if (!literals->count) {
        push_literals(terms, literals, truth);
        if (literals->count)
            qsort(literals->items, literals->count, sizeof(Term *), compare_literals);
        terms->work += literals->count;
    }
    return literals;
}

// Where the list has the literal or its negation, or NULL.
static Term **find_atom(const TermList *literals, const Term *literal) {
    return literals->count ? bsearch(&literal, literals->items, literals->count, sizeof(Term *), compare_literals)
                           : NULL;
}

static bool follows(Terms *terms, const TermList *known, Term *truth) {
    VECTOR_EACH (literal, path_literals(terms, truth)) {
        Term **found = find_atom(known, *literal);
        if (!found || *found != *literal)
            return false;
    }
    return true;
}

Term *path_given(Terms *terms, Term *reached, Term *condition) {
    if (term_is_constant(reached) || term_is_constant(condition))
        return condition;
    if (reached == condition)
        return term_truth(terms, true);
    const TermList *known = path_literals(terms, reached);
    Term **whole = find_atom(known, condition);
    if (whole)
        return term_truth(terms, *whole == condition);
    TermList open = {0};
    VECTOR_EACH (literal, path_literals(terms, condition)) {
        if (follows(terms, known, term_not(terms, *literal)))
            return term_truth(terms, false);
        if (!follows(terms, known, *literal))
            VECTOR_PUSH(terms->arena, &open, *literal);
    }
    Term *rest = term_all(terms, &open);
    if (!open.count || !terms->diagrams)
        return rest;
    return path_implies(terms, reached, rest)                    ? term_truth(terms, true)
           : path_implies(terms, reached, term_not(terms, rest)) ? term_truth(terms, false)
                                                                 : rest;
}

// A choice between two simple constants is spelt with its condition as some of the bits. Returns the constant that
// `reached` leaves of it, or NULL.
static Term *narrow_constants(Terms *terms, Term *reached, Term *value) {
    if (term_is_constant(value))
        return value;
    if (value->width == 1) {
        Term **known = term_is_constant(reached) ? NULL : find_atom(path_literals(terms, reached), value);
        return known ? term_truth(terms, *known == value) : NULL;
    }
    if (value->op != TERM_CONCAT && value->op != TERM_FILL)
        return NULL;
    TermList parts = {0};
    for (unsigned i = 0; i < value->count; i++) {
        Term *part = narrow_constants(terms, reached, value->operands[i]);
        if (!part)
            return NULL;
        VECTOR_PUSH(terms->arena, &parts, part);
    }
    return term_remake(terms, value, parts.items);
}

Term *path_narrow(Terms *terms, Term *reached, Term *value, unsigned depth, unsigned first) {
    while (value->op == TERM_ITE && value->id >= first) {
        Term *condition = path_given(terms, reached, value->operands[0]);
        if (!term_is_constant(condition))
            break;
        value = value->operands[term_is_ones(condition) ? 1 : 2];
    }
    Term *constant = value->id >= first && value->width > 1 ? narrow_constants(terms, reached, value) : NULL;
    if (constant)
        return constant;
    if (!depth || value->id < first || value->count > MOST_NARROWED_OPERANDS || value->op == TERM_READ ||
        term_is_leaf(value))
        return value;
    Term *operands[MOST_NARROWED_OPERANDS];
    bool has_changed = false;
    for (unsigned i = 0; i < value->count; i++) {
        operands[i] = path_narrow(terms, reached, value->operands[i], depth - 1, first);
        has_changed |= operands[i] != value->operands[i];
    }
    return has_changed ? term_remake(terms, value, operands) : value;
}

static bool is_part_of_sum(const Term *term) {
    return term->op == TERM_ADD || term->op == TERM_CONCAT || term->op == TERM_EXTRACT || term->op == TERM_FILL ||
           term->op == TERM_MUL || (term->width == 1 && term->count && !term_is_leaf(term) && term->op != TERM_READ);
}

static Term *choice_in(const Terms *terms, Term *term) {
    Term *definition = names_definition(terms, term);
    return term->op == TERM_ITE ? term : definition && definition->op == TERM_ITE ? definition : NULL;
}

static Term *specialise(Terms *terms, Term *reached, Term *term, unsigned depth) {
    for (Term *choice; (choice = choice_in(terms, term));) {
        Term *condition = path_given(terms, reached, choice->operands[0]);
        if (!term_is_constant(condition))
            return term;
        term = choice->operands[term_is_ones(condition) ? 1 : 2];
    }
    if (depth == DEEPEST_SUMMAND || !is_part_of_sum(term) || term->count > MOST_SUMMANDS)
        return term;
    Term *operands[MOST_SUMMANDS];
    bool has_changed = false;
    for (unsigned i = 0; i < term->count; i++) {
        operands[i] = specialise(terms, reached, term->operands[i], depth + 1);
        has_changed |= operands[i] != term->operands[i];
    }
    return has_changed ? term_remake(terms, term, operands) : term;
}

Term *path_specialise(Terms *terms, Term *reached, Term *sum) {
    terms->work++;
    return specialise(terms, reached, sum, 0);
}

static Term *find_choice(Terms *terms, Term *term, unsigned depth) {
    const Term *choice = choice_in(terms, term);
    Term *condition = choice ? choice->operands[0] : NULL;
    for (unsigned i = 0;
         !condition && depth < DEEPEST_SUMMAND && is_part_of_sum(term) && i < MIN(term->count, MOST_SUMMANDS); i++)
        condition = find_choice(terms, term->operands[i], depth + 1);
    return condition;
}

Term *path_find_choice(Terms *terms, Term *sum) {
    return find_choice(terms, sum, 0);
}

static Term *cofactor(Terms *terms, Term *term, Term *condition, bool holds, unsigned depth) {
    const Term *choice = choice_in(terms, term);
    if (choice)
        return choice->operands[0] == condition ? choice->operands[holds ? 1 : 2] : term;
    if (depth == DEEPEST_SUMMAND || !is_part_of_sum(term) || term->count > MOST_SUMMANDS)
        return term;
    Term *operands[MOST_SUMMANDS];
    bool has_changed = false;
    for (unsigned i = 0; i < term->count; i++) {
        operands[i] = cofactor(terms, term->operands[i], condition, holds, depth + 1);
        has_changed |= operands[i] != term->operands[i];
    }
    return has_changed ? term_remake(terms, term, operands) : term;
}

Term *path_cofactor(Terms *terms, Term *sum, Term *condition, bool holds) {
    terms->work++;
    return cofactor(terms, sum, condition, holds, 0);
}

static Term *constant_by_cases(Terms *terms, Term *reached, Term *sum, unsigned *cases) {
    sum = path_specialise(terms, reached, sum);
    Term *choice = term_is_constant(sum) || ++*cases > MOST_CASES ? NULL : path_find_choice(terms, sum);
    if (!choice)
        return term_is_constant(sum) ? sum : NULL;
    Term *first = constant_by_cases(terms, term_and(terms, reached, choice), sum, cases);
    return first && first == constant_by_cases(terms, term_and(terms, reached, term_not(terms, choice)), sum, cases)
               ? first
               : NULL;
}

Term *path_distance(Terms *terms, Term *reached, Term *a, Term *b) {
    return constant_by_cases(terms, reached, term_subtract(terms, a, b), &(unsigned){0});
}

// A path, and what is left of its condition.
typedef struct {
    size_t index;
    TermList literals;
} Path;

typedef struct {
    Terms *terms;
    PathAbsorb *absorb;
    void *context;
} Joiner;

typedef struct {
    size_t index;
    Term *condition;
} Joined;

static size_t count_having(const Path *paths, size_t count, const Term *literal, bool or_negated) {
    size_t having = 0;
    for (size_t i = 0; i < count; i++) {
        Term **found = find_atom(&paths[i].literals, literal);
        having += found && (or_negated || *found == literal);
    }
    return having;
}

// The oldest branch that all the paths went through, or else any.
static Term *choose_literal(const Path *paths, size_t count) {
    const TermList *shortest = &paths[0].literals;
    for (size_t i = 1; i < count; i++)
        if (!shortest->count || (paths[i].literals.count && paths[i].literals.count < shortest->count))
            shortest = &paths[i].literals;
    VECTOR_EACH (literal, shortest)
        if (count_having(paths, count, *literal, true) == count)
            return *literal;
    return shortest->count ? shortest->items[0] : NULL;
}

// Moves the paths that have the literal to the front, takes it out of them, and returns their number.
static size_t take_literal(Path *paths, size_t count, const Term *literal) {
    size_t taken = 0;
    for (size_t i = 0; i < count; i++) {
        Path path = paths[i];
        Term **found = find_atom(&path.literals, literal);
        if (!found || *found != literal)
            continue;
        memmove(path.literals.items + 1, path.literals.items, (size_t)(found - path.literals.items) * sizeof(Term *));
        path.literals = (TermList){path.literals.items + 1, path.literals.count - 1, 0};
        paths[i] = paths[taken];
        paths[taken++] = path;
    }
    return taken;
}

// c ? a : b, with no `not` in the second arm, so that its negation is what the other side of a later branch gets.
static Term *either(Terms *terms, Term *condition, Term *then, Term *otherwise) {
    if (otherwise->op == TERM_NOT)
        return term_not(terms, term_ite(terms, condition, term_not(terms, then), otherwise->operands[0]));
    return term_ite(terms, condition, then, otherwise);
}

static Joined join(const Joiner *joiner, Path *paths, size_t count);

// The first `taken` paths had the literal.
static Joined join_sides(const Joiner *joiner, Path *paths, size_t count, size_t taken, Term *literal) {
    Terms *terms = joiner->terms;
    Term *negation = term_not(terms, literal);
    bool is_branch = count_having(paths + taken, count - taken, negation, false) == count - taken;
    if (is_branch)
        take_literal(paths + taken, count - taken, negation);
    Joined first = join(joiner, paths, taken);
    Joined second = join(joiner, paths + taken, count - taken);
    Term *is_first = is_branch ? literal : term_and(terms, literal, first.condition);
    joiner->absorb(joiner->context, second.index, first.index, is_first);
    second.condition = is_branch ? either(terms, literal, first.condition, second.condition)
                       : second.condition == term_not(terms, is_first) ? term_truth(terms, true)
                                                                       : term_or(terms, is_first, second.condition);
    return second;
}

static Joined join(const Joiner *joiner, Path *paths, size_t count) {
    Terms *terms = joiner->terms;
    TermList shared = {0};
    // Paths that are left with no literals have one condition, and exclude each other, so none of them is ever taken.
    Joined joined = {paths[0].index, count == 1 ? term_all(terms, &paths[0].literals) : term_truth(terms, true)};
    for (Term *literal; count > 1 && (literal = choose_literal(paths, count));) {
        size_t taken = take_literal(paths, count, literal);
        terms->work += count / 4;
        if (taken < count) {
            joined = join_sides(joiner, paths, count, taken, literal);
            break;
        }
        VECTOR_PUSH(terms->arena, &shared, literal);
    }
    joined.condition = term_and(terms, term_all(terms, &shared), joined.condition);
    return joined;
}

size_t path_join(Terms *terms, TermList *reached, PathAbsorb *absorb, void *context) {
    assert(reached->count);
    if (reached->count == 1)
        return 0;
    Arena *scratch = arena_create();
    Path *paths = ARENA_ARRAY(scratch, Path, reached->count);
    for (size_t i = 0; i < reached->count; i++) {
        const TermList *literals = path_literals(terms, reached->items[i]);
        paths[i] =
            (Path){i, {arena_copy(scratch, literals->items, literals->count * sizeof(Term *)), literals->count, 0}};
    }
    Joined joined = join(&(Joiner){terms, absorb, context}, paths, reached->count);
    arena_destroy(scratch);
    reached->items[joined.index] = joined.condition;
    return joined.index;
}
