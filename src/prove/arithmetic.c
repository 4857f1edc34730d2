#include "prove/arithmetic.h"

#include "prove/lattice.h"

#include <assert.h>

enum {
    MOST_TERMS = 4000, // A path recurses as deep as the formula is.
};

static const double EFFORT_PER_STEP = 2.5e-7;

static bool replays(const Problem *problem, const Path *path, const Map *values) {
    Arena *arena = path->ring->arena;
    Model model = {0};
    VECTOR_EACH (leaf, evaluator_leaves(problem->evaluator)) {
        const Polynomial *unknown = map_get(&path->unknowns, *leaf);
        if (!unknown)
            continue;
        Number value = map_get(values, unknown);
        uint64_t *words = ARENA_ARRAY(arena, uint64_t, bits_word_count((*leaf)->width));
        bits_from_integer(words, (*leaf)->width, value ? value : unknown->low);
        map_put(arena, &model, *leaf, term_constant(problem->terms, (Bits){words, (*leaf)->width}));
    }
    return problem_is_solved_by(problem, &model);
}

static Answer search_path(const Problem *problem, Decisions *decisions, Meter *meter) {
    Arena *arena = arena_create();
    Path path = {.terms = problem->terms, .ring = ring_create(arena), .decisions = decisions};
    bool holds = path_holds(&path, problem->formula) && !path.ring->is_contradictory;
    meter->effort += (double)path.ring->steps * EFFORT_PER_STEP;
    Map values = {0};
    Answer answer = {.kind = holds ? lattice_search(path.ring, meter, &values) : ANSWER_UNSATISFIABLE};
    if (answer.kind == ANSWER_UNKNOWN)
        answer.reason = OUT_OF_TIME;
    if (answer.kind == ANSWER_SATISFIABLE)
        answer = replays(problem, &path, &values) ? problem_solution(problem) : answer_unknown(DID_NOT_REPLAY);
    assert(path.taken == decisions->count);
    arena_destroy(arena);
    return answer;
}

Answer arithmetic_search(const Problem *problem, Decisions *next, Meter *meter) {
    if (evaluator_terms(problem->evaluator)->count > MOST_TERMS)
        return answer_unknown("the formula is too large");
    while (!meter_is_spent(meter)) {
        Answer answer = search_path(problem, next, meter);
        if (answer.kind != ANSWER_UNSATISFIABLE)
            return answer;
        while (next->count && VECTOR_LAST(next))
            next->count--;
        if (!next->count)
            return answer;
        VECTOR_LAST(next) = true;
    }
    return answer_unknown(OUT_OF_TIME);
}
