#include "function/levels.h"

#include "function/forks.h"
#include "sem/path_diagram.h"
#include "term/linear.h"
#include "term/walk.h"

typedef struct {
    const Levels *levels;
    const Level *level; // Or NULL.
} Question;

static ByteRange range_at(const Levels *levels, Term *address) {
    return range_of(levels->memory->terms, levels->memory->regions, address, 1);
}

const Level *levels_find(const Levels *levels, Term *address) {
    const Term *base = levels->all.count ? range_at(levels, address).base : NULL;
    VECTOR_EACH (level, &levels->all)
        if (level->above && level->place->base == base)
            return level;
    return NULL;
}

bool levels_hold(const Levels *levels, Term *address) {
    TermList leaves = levels->all.count ? term_leaves(levels->memory->terms, address) : (TermList){0};
    VECTOR_EACH (level, &levels->all)
        if (term_list_contains(&leaves, level->place->anchor))
            return true;
    return false;
}

Term *levels_lift(const Levels *levels, const Level *level, Term *address) {
    return term_add_number(levels->memory->terms, level->above, range_at(levels, address).offset);
}

Term *levels_remove(const Levels *levels, Term *address) {
    Terms *terms = levels->memory->terms;
    for (size_t i = levels->all.count; i-- > 0;) {
        const Level *level = &levels->all.items[i];
        Term *anchor = level->place->anchor;
        if (level->above)
            address =
                term_replace(terms, address, anchor,
                             term_extract(terms, level->above, level->above->width - anchor->width, anchor->width));
    }
    return address;
}

bool levels_is_within(const Levels *levels, const Level *level, const Level *outer) {
    const Level *next = level ? levels_find(levels, level->above) : NULL;
    return level && (next == outer || levels_is_within(levels, next, outer));
}

Term *levels_is_made(const Levels *levels, const Level *level) {
    Terms *terms = levels->memory->terms;
    Term *any = term_truth(terms, false);
    VECTOR_EACH (site, &levels->sites)
        if (site->level == level)
            any = term_or(terms, any, site->reached);
    return any;
}

static size_t count_summands(Terms *terms, Term *term) {
    Linear sum = linear_create(terms, term->width);
    linear_add(&sum, term_number(terms, term->width, 1), term);
    linear_settle(&sum);
    return sum.summands.count;
}

static Term *restate_case(void *context, AddressCase one) {
    const Levels *levels = ((const Question *)context)->levels;
    Terms *terms = levels->memory->terms;
    Regions *regions = levels->memory->regions;
    Term *value = one.address;
    if (!regions_find(terms, regions, value).region)
        return value;
    VECTOR_EACH (site, &levels->sites) {
        if (value->width != site->pointer->width)
            continue;
        Term *offset = term_subtract(terms, value, site->pointer);
        if (!regions_find(terms, regions, offset).region && path_implies(terms, one.reached, site->reached) &&
            count_summands(terms, offset) < count_summands(terms, term_subtract(terms, value, site->level->above)))
            value = term_add(terms, site->level->place->base, offset);
    }
    return value;
}

Term *levels_restate(const Levels *levels, Term *reached, Term *value) {
    if (!levels->sites.count || !reached)
        return value;
    return forks_answer(levels->memory, (AddressCase){value, .reached = reached}, restate_case,
                        &(Question){levels, NULL});
}

static Term *case_keeps(void *context, AddressCase one) {
    const Question *question = context;
    const Levels *levels = question->levels;
    const Level *own = levels_find(levels, one.address);
    if (!own || range_at(levels, one.address).offset > 0)
        return term_truth(levels->memory->terms, false);
    if (own == question->level)
        return term_truth(levels->memory->terms, true);
    return forks_answer(levels->memory, (AddressCase){own->above, .forks = one.forks}, case_keeps, context);
}

Term *levels_keep(const Levels *levels, Term *pointer, const Level *level) {
    return forks_answer(levels->memory, (AddressCase){.address = pointer}, case_keeps, &(Question){levels, level});
}

static Term *case_obscures(void *context, AddressCase one) {
    const Levels *levels = ((const Question *)context)->levels;
    return term_truth(levels->memory->terms, !levels_find(levels, one.address) && levels_hold(levels, one.address));
}

Term *levels_are_obscured(const Levels *levels, Term *pointer) {
    return forks_answer(levels->memory, (AddressCase){.address = pointer}, case_obscures, &(Question){levels, NULL});
}
