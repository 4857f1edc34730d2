// Guesses what each place of the machine holds at a loop's header, in an arbitrary iteration. Nothing here is trusted,
// except that a step is the same in each iteration.
//
// A place is a head in its low bits, and some fields above that, whose bounds are those of the usual types. A head
// counts the iterations, or is a piece of one of the IR's phis. A field keeps what it had on entry, or is copies of the
// head's sign, or is arbitrary.
#pragma once

#include "function/survey.h"
#include "prove/samples.h"

enum {
    TRACED = 3, // Iterations, on which a head is scored.
    FULL_SCORE = TRACED * SAMPLE_COUNT,
    SURE_SCORE = FULL_SCORE * 3 / 4,
    FIELD_COUNT = 9,
    ALL_FIELDS = (1 << FIELD_COUNT) - 1,
};

typedef struct {
    unsigned width; // 0 if there is none.
    Term *step;     // What it grows by in each iteration. Otherwise it is of a phi.
    size_t phi;
    size_t member;
    unsigned low;
    unsigned signs; // A bit for each field.
    unsigned score;
    Term *distance; // What is added to the phi, or NULL.
} Head;

typedef struct {
    MachinePlace place;
    const SurveyedPlace *surveyed; // Or NULL.
    Term *entry;
    Term *junk; // NULL until it is needed.
    Head head;
    unsigned kept;       // A bit for each field.
    VECTOR(Head) others; // To try if the head fails, the best last.
} Tracked;

typedef struct {
    Terms *terms;
    const IrEvent *loop; // NULL within a survey.
    const Survey *survey;
    Term *iteration;
    VECTOR(Tracked) places;
} Relation;

// The bits of a place that lie above its head and within one field. Returns false if there is no such field.
bool inference_field(const Tracked *tracked, unsigned index, unsigned *low, unsigned *width);
Term *inference_value(const Relation *relation, Tracked *tracked);

// What the place holds after the first iteration, as far as that is a copy or a sum.
Term *inference_second_value(const Relation *relation, const Tracked *tracked, Map *images);

// The loop starts in that state, with which it leaves the machine.
Relation inference_guess(Walker *walker, const FlowState *entry, const IrEvent *loop);
// The machine is at the join. Each place that holds no phi stays as it is.
Relation inference_at_join(Walker *walker, const IrEvent *join, const BlockHint *hint);

static inline bool inference_is_changed(const Tracked *tracked) {
    return tracked->surveyed && tracked->surveyed->next != tracked->surveyed->value;
}

// What the place's variable is when the place holds that.
static inline Term *inference_variable_for(Terms *terms, const SurveyedPlace *place, Term *contents) {
    return place->table ? term_subtract(terms, contents, place->table) : contents;
}

// In inference_traces.c.
void inference_match_phis(Walker *walker, Relation *relation, const Survey *survey);

// In inference_hints.c.
void inference_follow_hints(Walker *walker, Relation *relation, const BlockHint *block);
void inference_find_copies(Relation *relation);
