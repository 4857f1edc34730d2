#include "prove/sweep.h"

#include "term/walk.h"

enum {
    SAMPLES = 64,
};

static const double SHARE_OF_ONE_PAIR = 0.5;

// A term of the formula.
typedef struct {
    Term *term;
    uint64_t signature; // A hash of its values so far.
    uint64_t first;     // The hash of its first value.
    bool has_varied;
    bool is_merged;
} Member;

typedef struct {
    Search *search;
    const Problem *problem;
    Arena *arena;
    Member *members;
    size_t count;
    Map images;
} Sweep;

// Adds the evaluator's last run to the signatures.
static void record(Sweep *sweep) {
    for (Member *member = sweep->members; member < sweep->members + sweep->count; member++) {
        Bits bits = evaluator_value(sweep->problem->evaluator, member->term);
        uint64_t hash = bits.width;
        for (unsigned i = 0; i < bits_word_count(bits.width); i++)
            hash = hash_mix(hash, bits.words[i]);
        if (!member->signature)
            member->first = hash;
        member->has_varied |= hash != member->first;
        member->signature = hash_mix(member->signature, hash) | 1;
    }
    sweep->search->meter.effort += 2 * sweep->problem->effort_per_run;
}

static Term *image_of(const Sweep *sweep, Term *term) {
    Term *image = map_get(&sweep->images, term);
    return image ? image : term;
}

// The first term that has had all this one's values. A term that has never varied is more likely rare than constant.
static const Member *find_twin(const Sweep *sweep, const Member *member) {
    for (const Member *other = sweep->members; member->has_varied && other < member; other++)
        if (other->signature == member->signature && other->term->width == member->term->width && !other->is_merged)
            return other;
    return NULL;
}

// A counterexample becomes one more sample, which often parts other false twins too.
static bool are_equal(Sweep *sweep, Term *a, Term *b, SweepSolver solve) {
    Search *search = sweep->search;
    double outer = meter_limit(&search->meter, meter_left(&search->meter) * SHARE_OF_ONE_PAIR);
    Answer answer = solve(search, term_not(search->terms, term_equal(search->terms, a, b)));
    search->meter.effort_limit = outer;
    if (answer.kind == ANSWER_SATISFIABLE) {
        problem_is_solved_by(sweep->problem, &answer.model);
        record(sweep);
    }
    return answer.kind == ANSWER_UNSATISFIABLE;
}

Term *sweep_formula(Search *search, const Problem *problem, SweepSolver solve) {
    const TermList *order = evaluator_terms(problem->evaluator);
    if (3 * SAMPLES * problem->effort_per_run > meter_left(&search->meter))
        return problem->formula;
    Sweep sweep = {search, problem, arena_create(), .count = order->count};
    sweep.members = ARENA_ARRAY(sweep.arena, Member, sweep.count);
    for (size_t i = 0; i < sweep.count; i++)
        sweep.members[i].term = order->items[i];
    for (unsigned i = 0; i < SAMPLES; i++) {
        problem_sample(problem, &search->random);
        problem_is_solved_by(problem, NULL);
        record(&sweep);
    }
    for (Member *member = sweep.members; member < sweep.members + sweep.count; member++) {
        Term *image = term_rebuild(search->terms, member->term, &sweep.images);
        const Member *twin = meter_is_spent(&search->meter) ? NULL : find_twin(&sweep, member);
        Term *other = twin ? image_of(&sweep, twin->term) : NULL;
        member->is_merged = other && (other == image || are_equal(&sweep, other, image, solve));
        if (member->is_merged)
            image = other;
        if (image != member->term)
            map_put(sweep.arena, &sweep.images, member->term, image);
    }
    Term *swept = image_of(&sweep, problem->formula);
    arena_destroy(sweep.arena);
    return swept;
}
