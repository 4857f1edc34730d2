// Matches places with phis, by running both sides' first iterations on samples.
#include "function/inference.h"

#include "function/parts.h"

#include <stdlib.h>

enum {
    NARROWEST_PIECE = 32
};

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

// A loop may keep a structure whole, and the member that it uses in a phi of its own as well.
static bool has_own_phi(const Tracer *tracer, const PhiSeries *member) {
    const IrPhi *phis = tracer->relation->loop->phis.items;
    VECTOR_EACH (phi, &tracer->phis)
        if (!phis[member->phi].value.bits && phis[phi->phi].value.bits && phi->trace.first == member->trace.first &&
            phi->trace.next == member->trace.next)
            return true;
    return false;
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
        tracer->places[i] = (Series){place->variable,
                                     inference_variable_for(terms, place, tracked->entry),
                                     inference_variable_for(terms, place, place->next),
                                     {0}};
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

void inference_match_phis(Walker *walker, Relation *relation, const Survey *survey) {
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
        if (!tracer.places[i].value || !inference_is_changed(tracked) || tracked->kept == ALL_FIELDS)
            continue;
        VECTOR_EACH (phi, &tracer.phis)
            if (!has_own_phi(&tracer, phi))
                add_heads(&tracer, i, phi);
        if (!tracked->others.count)
            continue;
        if (tracked->head.width)
            VECTOR_PUSH(terms->arena, &tracked->others, tracked->head);
        qsort(tracked->others.items, tracked->others.count, sizeof(Head), compare_heads);
        tracked->head = tracked->others.items[--tracked->others.count];
    }
}
