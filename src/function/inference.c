#include "function/inference.h"

#include "function/parts.h"
#include "sem/counterpart.h"
#include "sem/path.h"
#include "term/names.h"
#include "term/walk.h"

#include <stdlib.h>

enum {
    DEEPEST_IMAGE = 200,
    NARROWEST_PIECE = 32,
};

static const unsigned FIELD_BOUNDS[] = {0, 1, 8, 16, 32, 64, 128, 256, 512, WIDEST_VALUE};
static const unsigned ALL_FIELDS = (1U << (COUNT_OF(FIELD_BOUNDS) - 1)) - 1;

bool inference_field(const Tracked *tracked, unsigned index, unsigned *low, unsigned *width) {
    if (index + 1 >= COUNT_OF(FIELD_BOUNDS) || FIELD_BOUNDS[index] >= tracked->place.width)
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

static bool is_changed(const Tracked *tracked) {
    return tracked->surveyed && tracked->surveyed->next != tracked->surveyed->value;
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

// What the place's variable is when the place holds that.
static Term *variable_for(Terms *terms, const SurveyedPlace *place, Term *contents) {
    return place->table ? term_subtract(terms, contents, place->table) : contents;
}

static Map images_under(const Relation *relation) {
    Map images = {0};
    VECTOR_EACH (tracked, &relation->places)
        if (tracked->surveyed && tracked->surveyed->variable)
            map_put(relation->terms->arena, &images, tracked->surveyed->variable,
                    variable_for(relation->terms, tracked->surveyed, inference_value(relation, tracked)));
    return images;
}

Term *inference_second_value(const Relation *relation, const Tracked *tracked, Map *images) {
    bool is_new = !images->count;
    VECTOR_EACH (each, &relation->places)
        if (is_new && each->surveyed && each->surveyed->variable)
            map_put(relation->terms->arena, images, each->surveyed->variable,
                    variable_for(relation->terms, each->surveyed, each->entry));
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
        unsigned width = is_changed(tracked) && tracked->surveyed->is_live ? counter_width(tracked->surveyed) : 0;
        if (width < 2 || width > relation->iteration->width)
            continue;
        Term *next = image_of(relation, &images, term_extract(terms, tracked->surveyed->next, 0, width), 0);
        Term *step = term_subtract(terms, next, term_extract(terms, tracked->entry, 0, width));
        if (!term_is_zero(step) && is_invariant(walker, relation, step))
            tracked->head = (Head){width, step, .score = FULL_SCORE - 1};
    }
    VECTOR_EACH (tracked, &relation->places)
        if (is_changed(tracked) && !tracked->surveyed->is_live)
            tracked->kept = 0;
}

// Drops what an iteration does not keep. Returns whether there was any.
static bool weaken(Relation *relation) {
    Terms *terms = relation->terms;
    Map images = images_under(relation);
    bool has_dropped = false;
    VECTOR_EACH (tracked, &relation->places) {
        if (!is_changed(tracked) || (!tracked->kept && !tracked->head.width))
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

// The values of a place, or of a scalar or vector of a phi, on entry and after each of the first iterations.
typedef struct {
    Term *value;
    Term *first;
    Term *next;
    const uint64_t *values[TRACED + 1];
} Series;

typedef struct {
    Series trace;
    size_t phi;
    size_t member;
    unsigned lane_width;
    bool starts_open; // With poison or undef.
} PhiSeries;

typedef struct {
    Relation *relation;
    Samples before;
    Map definitions;
    VECTOR(PhiSeries) phis;
    Series *places;
} Tracer;

// An arbitrary vector is a variable for each lane.
static void define_lanes(Terms *terms, Map *definitions, Term *lanes, Term *bits) {
    for (unsigned i = 0, low = 0; lanes->op == TERM_CONCAT && i < lanes->count; low += lanes->operands[i++]->width)
        map_put(terms->arena, definitions, lanes->operands[i],
                term_extract(terms, bits, low, lanes->operands[i]->width));
    if (lanes->op == TERM_VARIABLE)
        map_put(terms->arena, definitions, lanes, bits);
}

// On both sides, an inner loop is taken to end in its first iteration.
static void define_inner_loops(Tracer *tracer, const IrRun *ir) {
    Terms *terms = tracer->relation->terms;
    VECTOR_EACH (each, &ir->events) {
        const IrEvent *inner = *each;
        if (!ir_event_is_loop(inner) || inner->epoch->id <= tracer->relation->loop->epoch->id)
            continue;
        map_put(terms->arena, &tracer->definitions, inner->iteration, term_number(terms, inner->iteration->width, 0));
        for (size_t i = 0; i < inner->phis.count; i++) {
            MemberList values = part_members(terms->arena, inner->phis.items[i].value);
            MemberList first = part_members(terms->arena, inner->before.values[i]);
            for (size_t j = 0; j < values.count && !inner->phis.items[i].step; j++)
                define_lanes(terms, &tracer->definitions, values.items[j].bits, first.items[j].bits);
        }
    }
}

static void list_phis(Tracer *tracer) {
    Arena *arena = tracer->relation->terms->arena;
    const IrEvent *loop = tracer->relation->loop;
    for (size_t i = 0; loop->again.values && i < loop->phis.count; i++) {
        MemberList values = part_members(arena, loop->phis.items[i].value);
        MemberList first = part_members(arena, loop->before.values[i]);
        MemberList next = part_members(arena, loop->again.values[i]);
        for (size_t j = 0; j < values.count && !loop->phis.items[i].step; j++) {
            IrValue start = first.items[j];
            VECTOR_PUSH(arena, &tracer->phis,
                        (PhiSeries){{values.items[j].bits, start.bits, next.items[j].bits, {0}},
                                    i,
                                    j,
                                    start.type->shape.lane_width,
                                    term_has_choices(start.bits) ||
                                        (term_is_constant(start.poison) && !term_is_zero(start.poison))});
        }
    }
}

static void set_values(Samples *samples, Term *lanes, const uint64_t *values) {
    if (lanes->op == TERM_VARIABLE)
        samples_set(samples, lanes, values);
    for (unsigned i = 0, low = 0; lanes->op == TERM_CONCAT && i < lanes->count; low += lanes->operands[i++]->width) {
        Term *lane = lanes->operands[i];
        unsigned words = bits_word_count(lane->width);
        uint64_t *own = ARENA_ARRAY(samples->terms->arena, uint64_t, SAMPLE_COUNT * words);
        for (unsigned j = 0; lane->op == TERM_VARIABLE && j < SAMPLE_COUNT; j++)
            bits_copy(own + j * words, 0, values + j * bits_word_count(lanes->width), low, lane->width);
        if (lane->op == TERM_VARIABLE)
            samples_set(samples, lane, own);
    }
}

static void run_traces(Tracer *tracer, const Survey *survey) {
    Relation *relation = tracer->relation;
    Terms *terms = relation->terms;
    VECTOR(Series *) all = {0};
    VECTOR_EACH (phi, &tracer->phis)
        VECTOR_PUSH(terms->arena, &all, &phi->trace);
    for (size_t i = 0; i < relation->places.count; i++) {
        const Tracked *tracked = &relation->places.items[i];
        const SurveyedPlace *place = tracked->surveyed;
        if (!place || !place->is_live || !place->variable)
            continue;
        tracer->places[i] = (Series){
            place->variable, variable_for(terms, place, tracked->entry), variable_for(terms, place, place->next), {0}};
        VECTOR_PUSH(terms->arena, &all, &tracer->places[i]);
    }
    VECTOR_EACH (trace, &all)
        (*trace)->values[0] = samples_of(&tracer->before, (*trace)->first);
    for (unsigned i = 0; i < TRACED; i++) {
        Samples during = {terms,       &tracer->before, {&tracer->definitions, &survey->definitions},
                          CALL_RESULT, false,           {0}};
        samples_set(&during, relation->iteration,
                    samples_of(&tracer->before, term_number(terms, relation->iteration->width, i)));
        VECTOR_EACH (trace, &all)
            set_values(&during, (*trace)->value, (*trace)->values[i]);
        VECTOR_EACH (trace, &all)
            (*trace)->values[i + 1] = samples_of(&during, (*trace)->next);
    }
}

static unsigned agreement(const Series *place, const PhiSeries *phi, const Head *head, unsigned iteration) {
    return samples_agree((SampledBits){place->values[iteration], place->value->width, 0},
                         (SampledBits){phi->trace.values[iteration], phi->trace.value->width, head->low}, head->width);
}

// The fields that are copies of the head's sign in every sample, and that do not simply stay as they are.
static unsigned find_signs(const Tracked *tracked, const Series *trace, Head head, bool starts_open) {
    Tracked with = *tracked;
    with.head = head;
    unsigned signs = 0;
    unsigned words = bits_word_count(tracked->place.width);
    for (unsigned i = 0, low = 0, width = 0; inference_field(&with, i, &low, &width) && low < WORD_BITS; i++) {
        bool is_sign = width && !(tracked->kept >> i & 1);
        for (unsigned j = starts_open * SAMPLE_COUNT; j < (TRACED + 1) * SAMPLE_COUNT && is_sign; j++) {
            uint64_t word = trace->values[j / SAMPLE_COUNT][j % SAMPLE_COUNT * words];
            is_sign = (word >> low & bits_low_mask(width)) == (-(word >> (head.width - 1) & 1) & bits_low_mask(width));
        }
        signs |= (unsigned)is_sign << i;
    }
    return signs;
}

static int compare_heads(const void *left, const void *right) {
    const Head *a = left;
    const Head *b = right;
    if (a->score != b->score)
        return a->score < b->score ? -1 : 1;
    return a->width != b->width ? (a->width < b->width ? -1 : 1) : (a->phi < b->phi) - (a->phi > b->phi);
}

// A phi that is wider than a place is kept in pieces of the place's width, or of a vector register's.
static void add_heads(Tracer *tracer, size_t index, const PhiSeries *phi) {
    Tracked *tracked = &tracer->relation->places.items[index];
    const Series *trace = &tracer->places[index];
    unsigned whole = phi->trace.value->width;
    bool is_whole_only = tracer->relation->loop->phis.items[phi->phi].leader;
    if (tracked->place.width < (is_whole_only ? whole : MIN(whole, NARROWEST_PIECE)) && phi->lane_width > 1)
        return;
    for (unsigned width = MIN(whole, tracked->place.width); width; width = width > 128 ? width / 2 : 0) {
        for (unsigned low = 0; low + width <= whole && (width % phi->lane_width == 0 || phi->lane_width % width == 0);
             low += width) {
            const IrPhi *own = &tracer->relation->loop->phis.items[phi->phi];
            Head head = {width,       NULL, own->leader ? own->leader - 1 : phi->phi,
                         phi->member, low,  .distance = own->distance};
            if (!phi->starts_open && agreement(trace, phi, &head, 0) < SAMPLE_COUNT / 4)
                continue;
            for (unsigned i = 1; i <= TRACED; i++)
                head.score += agreement(trace, phi, &head, i);
            head.signs = find_signs(tracked, trace, head, phi->starts_open);
            if (head.score >= (width == 1 ? SURE_SCORE : FULL_SCORE / 8) || (phi->starts_open && head.score))
                VECTOR_PUSH(tracer->relation->terms->arena, &tracked->others, head);
        }
    }
}

static void match_phis(Walker *walker, Relation *relation, const Survey *survey) {
    Terms *terms = relation->terms;
    Tracer tracer = {
        relation, {terms, .alike = CALL_RESULT}, .places = ARENA_ARRAY(terms->arena, Series, relation->places.count)};
    list_phis(&tracer);
    if (!tracer.phis.count)
        return;
    define_inner_loops(&tracer, walker->flow->ir);
    run_traces(&tracer, survey);
    for (size_t i = 0; i < relation->places.count; i++) {
        Tracked *tracked = &relation->places.items[i];
        if (!tracer.places[i].value || !is_changed(tracked) || tracked->kept == ALL_FIELDS)
            continue;
        VECTOR_EACH (phi, &tracer.phis)
            add_heads(&tracer, i, phi);
        if (!tracked->others.count)
            continue;
        if (tracked->head.width)
            VECTOR_PUSH(terms->arena, &tracked->others, tracked->head);
        qsort(tracked->others.items, tracked->others.count, sizeof(Head), compare_heads);
        tracked->head = tracked->others.items[--tracked->others.count];
    }
}

// The bits of the hint's phi that start at the place's lowest bit. Its width is 0 if there are none.
static Head hinted_head(Walker *walker, const Relation *relation, const PhiHint *hint, MachinePlace place) {
    Terms *terms = walker->terms;
    uint64_t skipped = 0;
    if (hint->file ? hint->index >= hint->file->cell_count ||
                         place.cell != registers_cell(&walker->flow->run->registers, hint->file, (unsigned)hint->index)
                   : place.cell != NULL)
        return (Head){0};
    if (!hint->file) {
        Term *start = term_add_number(terms, stack_pointer(walker->flow->stack), (int64_t)hint->index);
        ByteRange slot = range_of(terms, walker->host->memory.regions, start, 1);
        skipped = slot.base == place.slot.base ? 8 * (uint64_t)(place.slot.offset - slot.offset) : UINT64_MAX;
    }
    if (skipped >= hint->width || hint->phi >= relation->loop->phis.count)
        return (Head){0};
    const IrPhi *phi = &relation->loop->phis.items[hint->phi];
    MemberList members = part_members(terms->arena, phi->value);
    Head head = {MIN(place.width, hint->width - (unsigned)skipped),
                 phi->step,
                 phi->leader ? phi->leader - 1 : hint->phi,
                 hint->member,
                 hint->low + (unsigned)skipped,
                 .distance = phi->distance};
    if (head.member >= members.count)
        return (Head){0};
    Shape shape = members.items[head.member].type->shape;
    bool is_in_one_lane = head.low % shape.lane_width + head.width <= shape.lane_width;
    bool is_whole_lanes = head.low % shape.lane_width == 0 && head.width % shape.lane_width == 0;
    bool fits = phi->step || phi->leader ? !head.low && head.width == shape_width(shape)
                                         : (uint64_t)head.low + head.width <= shape_width(shape);
    return fits && (is_in_one_lane || is_whole_lanes) ? head : (Head){0};
}

// A counter that starts with the IR's own term has the IR's term in every iteration.
static void start_like_ir(Walker *walker, Tracked *tracked, IrValue first) {
    Terms *terms = walker->terms;
    Term *own = term_extract(terms, tracked->entry, 0, tracked->head.width);
    if (lemmas_prove_equal(walker->flow->lemmas, walker->host->memory.reached, own, first.bits))
        tracked->entry = term_insert(terms, tracked->entry, 0, first.bits);
}

static void follow_hints(Walker *walker, Relation *relation, const BlockHint *block) {
    VECTOR_EACH (tracked, &relation->places) {
        VECTOR_EACH (hint, &block->phis) {
            Head head = hinted_head(walker, relation, hint, tracked->place);
            if (!head.width)
                continue;
            // The place of a phi that is not used may have been given to another.
            if (tracked->head.width)
                VECTOR_PUSH(walker->terms->arena, &tracked->others, tracked->head);
            tracked->head = head;
            tracked->kept = 0;
            if (head.step)
                start_like_ir(walker, tracked, relation->loop->before.values[hint->phi]);
        }
    }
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
        follow_hints(walker, &relation, hint);
    else if (loop)
        match_phis(walker, &relation, survey);
    return relation;
}

// A register may still have what was stored to a phi's slot, or was copied to its register, on every path. It is taken
// for the widest such phi.
static Head head_of_copy(const Relation *relation, const Tracked *copy) {
    Terms *terms = relation->terms;
    Head best = {0};
    VECTOR_EACH (holder, &relation->places) {
        unsigned width = holder->head.width;
        Term *merged =
            width > best.width && width <= copy->place.width ? term_extract(terms, holder->entry, 0, width) : NULL;
        if (merged && path_find_choice(terms, merged) && term_extract(terms, copy->entry, 0, width) == merged)
            best = holder->head;
    }
    return best;
}

Relation inference_at_join(Walker *walker, const IrEvent *join, const BlockHint *hint) {
    Relation relation = relate(walker, join, NULL);
    follow_hints(walker, &relation, hint);
    VECTOR_EACH (tracked, &relation.places)
        if (!tracked->head.width && tracked->place.cell)
            tracked->head = head_of_copy(&relation, tracked);
    return relation;
}
