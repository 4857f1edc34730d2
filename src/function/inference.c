#include "function/inference.h"

#include "function/parts.h"
#include "sem/counterpart.h"
#include "term/names.h"
#include "term/walk.h"

enum {
    DEEPEST_IMAGE = 200
};

static const unsigned FIELD_BOUNDS[] = {0, 1, 8, 16, 32, 64, 128, 256, 512, WIDEST_VALUE};
_Static_assert(COUNT_OF(FIELD_BOUNDS) == FIELD_COUNT + 1, "each field has two bounds");

bool inference_field(const Tracked *tracked, unsigned index, unsigned *low, unsigned *width) {
    if (index >= FIELD_COUNT || FIELD_BOUNDS[index] >= tracked->place.width)
        return false;
    *low = MAX(FIELD_BOUNDS[index], tracked->head.width);
    *width = MAX(MIN(FIELD_BOUNDS[index + 1], tracked->place.width), *low) - *low;
    return true;
}

static Term *head_value(const Relation *relation, const Tracked *tracked) {
    Terms *terms = relation->terms;
    const Head *head = &tracked->head;
    if (head->step)
        return term_add(terms, term_extract(terms, tracked->entry, 0, head->width),
                        term_multiply(terms, term_extract(terms, relation->iteration, 0, head->width), head->step));
    Term *bits = part_members(terms->arena, relation->loop->phis.items[head->phi].value).items[head->member].bits;
    return term_extract(terms, head->distance ? term_add(terms, bits, head->distance) : bits, head->low, head->width);
}

Term *inference_value(const Relation *relation, Tracked *tracked) {
    Terms *terms = relation->terms;
    if (!tracked->head.width && tracked->kept == ALL_FIELDS)
        return tracked->entry;
    if (!tracked->junk)
        tracked->junk = term_variable(terms, VARIABLE_INPUT, tracked->place.width, "what a loop left");
    if (!tracked->head.width && !tracked->kept)
        return tracked->junk;
    TermList pieces = {0};
    if (tracked->head.width)
        VECTOR_PUSH(terms->arena, &pieces, head_value(relation, tracked));
    for (unsigned i = 0, low = 0, width = 0; inference_field(tracked, i, &low, &width); i++)
        if (width)
            VECTOR_PUSH(terms->arena, &pieces,
                        tracked->head.signs >> i & 1
                            ? term_fill(terms, term_sign(terms, pieces.items[0]), width)
                            : term_extract(terms, tracked->kept >> i & 1 ? tracked->entry : tracked->junk, low, width));
    return term_concat_list(terms, &pieces);
}

// The term on other values of the survey's variables, as far as a copy or a counter can be made of it.
static Term *image_of(const Relation *relation, Map *images, Term *term, unsigned depth) {
    Terms *terms = relation->terms;
    Term *image = map_get(images, term);
    Term *likely = image || depth == DEEPEST_IMAGE ? NULL : map_get(&relation->survey->likely, term);
    if (likely) {
        image = image_of(relation, images, likely, depth + 1);
        map_put(terms->arena, images, term, image);
    }
    bool is_simple = term->op == TERM_EXTRACT || term->op == TERM_CONCAT || term->op == TERM_FILL ||
                     term->op == TERM_ITE || term->op == TERM_ADD || term->op == TERM_MUL || term->op == TERM_NOT;
    if (image || !is_simple || depth == DEEPEST_IMAGE)
        return image ? image : term;
    Term **operands = arena_copy(terms->arena, term->operands, term->count * sizeof(Term *));
    for (unsigned i = term->op == TERM_ITE; i < term->count; i++)
        operands[i] = image_of(relation, images, operands[i], depth + 1);
    image = term_remake(terms, term, operands);
    map_put(terms->arena, images, term, image);
    return image;
}

static Map images_under(const Relation *relation) {
    Map images = {0};
    VECTOR_EACH (tracked, &relation->places)
        if (tracked->surveyed && tracked->surveyed->variable)
            map_put(relation->terms->arena, &images, tracked->surveyed->variable,
                    inference_variable_for(relation->terms, tracked->surveyed, inference_value(relation, tracked)));
    return images;
}

Term *inference_second_value(const Relation *relation, const Tracked *tracked, Map *images) {
    bool is_new = !images->count;
    VECTOR_EACH (each, &relation->places)
        if (is_new && each->surveyed && each->surveyed->variable)
            map_put(relation->terms->arena, images, each->surveyed->variable,
                    inference_variable_for(relation->terms, each->surveyed, each->entry));
    return tracked->surveyed ? image_of(relation, images, tracked->surveyed->next, 0) : tracked->entry;
}

// The low bits of a place that a counter may have: all but an extension, or what an instruction leaves as it was.
static unsigned counter_width(const SurveyedPlace *place) {
    const Term *next = place->next;
    unsigned width = next->width;
    for (unsigned i = next->count; next->op == TERM_CONCAT && i-- > 1;) {
        const Term *part = next->operands[i];
        if (!term_is_constant(part) && part->op != TERM_FILL &&
            !(part->op == TERM_EXTRACT && part->operands[0] == place->value && part->parameter + part->width == width))
            break;
        width -= part->width;
    }
    return width;
}

// A step is trusted to be the same in each iteration. What the survey made is not, and nor is a variable that the IR
// made in the loop, such as the address of a dynamic alloca. A name may hide one.
static bool is_invariant(const Walker *walker, const Relation *relation, Term *step) {
    Terms *terms = relation->terms;
    VECTOR_EACH (leaf, (TermList[]){term_leaves(terms, step)})
        if ((*leaf)->id >= relation->survey->first_term && (*leaf)->id < relation->survey->end_term)
            return false;
    if (!relation->loop)
        return true;
    VECTOR_EACH (leaf, (TermList[]){term_leaves(terms, names_expand(terms, step))})
        if ((*leaf)->op == TERM_VARIABLE && (*leaf)->id > relation->loop->epoch->id &&
            (*leaf)->id < walker->counterparts->first_term)
            return false;
    return true;
}

// Each is first taken to go on as it does in the first iteration.
static void guess_steps(const Walker *walker, Relation *relation) {
    Terms *terms = relation->terms;
    Map images = images_under(relation);
    VECTOR_EACH (tracked, &relation->places) {
        unsigned width =
            inference_is_changed(tracked) && tracked->surveyed->is_live ? counter_width(tracked->surveyed) : 0;
        if (width < 2 || width > relation->iteration->width)
            continue;
        Term *next = image_of(relation, &images, term_extract(terms, tracked->surveyed->next, 0, width), 0);
        Term *step = term_subtract(terms, next, term_extract(terms, tracked->entry, 0, width));
        if (!term_is_zero(step) && is_invariant(walker, relation, step))
            tracked->head = (Head){width, step, .score = FULL_SCORE - 1};
    }
    VECTOR_EACH (tracked, &relation->places)
        if (inference_is_changed(tracked) && !tracked->surveyed->is_live)
            tracked->kept = 0;
}

// Drops what an iteration does not keep. Returns whether there was any.
static bool weaken(Relation *relation) {
    Terms *terms = relation->terms;
    Map images = images_under(relation);
    bool has_dropped = false;
    VECTOR_EACH (tracked, &relation->places) {
        if (!inference_is_changed(tracked) || (!tracked->kept && !tracked->head.width))
            continue;
        Term *next = image_of(relation, &images, tracked->surveyed->next, 0);
        Head head = tracked->head;
        if (head.width && term_subtract(terms, term_extract(terms, next, 0, head.width),
                                        head_value(relation, tracked)) != head.step) {
            tracked->head = (Head){0};
            has_dropped = true;
        }
        for (unsigned i = 0, low = 0, width = 0; inference_field(tracked, i, &low, &width); i++) {
            if (!(tracked->kept >> i & 1) ||
                (width && term_extract(terms, next, low, width) == term_extract(terms, tracked->entry, low, width)))
                continue;
            has_dropped |= width > 0;
            tracked->kept &= ~(1U << i);
        }
    }
    return has_dropped;
}

static Relation relate(Walker *walker, const IrEvent *event, const Survey *survey) {
    Terms *terms = walker->terms;
    unsigned width = walker->host->memory.address_width;
    Relation relation = {
        terms, event, survey, event ? event->iteration : term_variable(terms, VARIABLE_INPUT, width, "iteration"), {0}};
    MachinePlaceList places = survey_places(walker);
    for (size_t i = 0; i < places.count; i++)
        VECTOR_PUSH(terms->arena, &relation.places,
                    (Tracked){places.items[i], survey ? survey_find(survey, places.items[i], i) : NULL,
                              survey_read(walker, places.items[i]), .kept = ALL_FIELDS});
    return relation;
}

Relation inference_guess(Walker *walker, const FlowState *entry, const IrEvent *loop) {
    const Survey *survey = survey_of(walker, entry);
    walker_restore(walker, entry);
    Relation relation = relate(walker, loop, survey);
    guess_steps(walker, &relation);
    while (weaken(&relation))
        ;
    const BlockHint *hint = loop ? walker_hint(walker, entry->node) : NULL;
    if (hint)
        inference_follow_hints(walker, &relation, hint);
    else if (loop)
        inference_match_phis(walker, &relation, survey);
    return relation;
}

Relation inference_at_join(Walker *walker, const IrEvent *join, const BlockHint *hint) {
    Relation relation = relate(walker, join, NULL);
    inference_follow_hints(walker, &relation, hint);
    inference_find_copies(&relation);
    return relation;
}
