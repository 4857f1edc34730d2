#include "prove/arithmetic.h"

#include "prove/lattice.h"

#include <assert.h>

enum {
    MOST_STEPS = 100000, // On one path.
    MOST_TERMS = 4000,   // A path recurses as deep as the formula is.
};

static const double EFFORT_PER_STEP = 4e-7;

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

static Answer search_path(const Problem *problem, Path *path, Meter *meter) {
    size_t decided = path->decisions->count;
    bool holds = path_holds(path, problem->formula);
    meter->effort += (double)path->ring->steps * EFFORT_PER_STEP;
    if (path->ring->steps > path->most_steps) {
        path->decisions->count = decided;
        return answer_unknown(path->most_steps < MOST_STEPS ? OUT_OF_TIME : TOO_LARGE);
    }
    assert(path->taken == path->decisions->count);
    if (!holds || path->ring->is_contradictory)
        return (Answer){.kind = ANSWER_UNSATISFIABLE};
    Answer answer = lattice_search(path->ring, meter);
    if (answer.kind != ANSWER_SATISFIABLE)
        return answer;
    return replays(problem, path, &answer.model) ? problem_solution(problem) : answer_unknown(DID_NOT_REPLAY);
}

Answer arithmetic_search(const Problem *problem, Decisions *next, Meter *meter) {
    if (evaluator_terms(problem->evaluator)->count > MOST_TERMS)
        return answer_unknown(TOO_LARGE);
    while (!meter_is_spent(meter)) {
        Arena *arena = arena_create();
        Path path = {.terms = problem->terms,
                     .ring = ring_create(arena),
                     .decisions = next,
                     .most_steps = (size_t)MIN(meter_left(meter) / EFFORT_PER_STEP, (double)MOST_STEPS)};
        Answer answer = search_path(problem, &path, meter);
        arena_destroy(arena);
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
