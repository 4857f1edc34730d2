#include "reduce/reducer.h"

#include "base/clock.h"
#include "reduce/crash.h"
#include "reduce/cuts.h"
#include "reduce/dialect.h"
#include "reduce/edit.h"
#include "report/counterexample.h"

#include <stdlib.h>

// A run of llc takes as long to start as to compile a dozen small functions.
enum {
    CANDIDATES_IN_A_RUN = 20,
    LINES_IN_A_RUN = 600,
};

typedef struct {
    Outline function;
    size_t cost;
    size_t order;
    const char *key;
} Candidate;

typedef VECTOR(Candidate) CandidateList;

typedef struct {
    Arena *arena;
    const Reducer *reducer;
    Miscompile *miscompile;
    json_t *counterexample;
    Map failed_cuts; // By key. They are not tried again until no other is left.
    Map failed_texts;

    const CandidateList *candidates; // Those of the run of llc.
    const Candidate *chosen;
} Reduction;

static const char *text_of(Arena *arena, const Outline *function) {
    Text text = {.arena = arena};
    outline_append(&text, function, NULL);
    return text_string(&text);
}

static bool has_symptom(Reduction *reduction, const Checked *checked) {
    const char *symptom = check_symptom(arena_scratch(reduction->arena), checked);
    if (!symptom || !text_equal(symptom, reduction->miscompile->symptom))
        return false;
    json_decref(reduction->counterexample);
    reduction->counterexample = counterexample_json(checked->result.counterexample);
    return true;
}

static void note(Reduction *reduction, Map *map, const char *key) {
    map_put_string(reduction->arena, map, arena_format(reduction->arena, "%s", key), map);
}

static bool visit_candidate(void *context, size_t index, const Checked *checked) {
    Reduction *reduction = context;
    const Candidate *candidate = &reduction->candidates->items[index];
    if (has_symptom(reduction, checked)) {
        reduction->chosen = candidate;
        return false;
    }
    note(reduction, &reduction->failed_cuts, candidate->key);
    note(reduction, &reduction->failed_texts, text_of(arena_scratch(reduction->arena), &candidate->function));
    return clock_seconds() < reduction->reducer->deadline;
}

static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left;
    const Candidate *b = right;
    return a->cost != b->cost ? (a->cost > b->cost) - (a->cost < b->cost)
                              : (a->order > b->order) - (a->order < b->order);
}

// As many as are worth one run of llc, the simplest first.
static CandidateList next_candidates(Arena *arena, Reduction *reduction) {
    CutSubject subject = cuts_subject(arena, &reduction->miscompile->function, reduction->counterexample);
    CutList cuts = cuts_list(arena, &subject);
    CandidateList candidates = {0};
    Map texts = {0};
    size_t cost = cuts_cost(&subject.function);
    unsigned version = reduction->miscompile->compiler.version;
    bool was_alike = dialect_passes_alike(&subject.function, version);
    for (size_t i = 0, lines = 0; i < cuts.count && lines < LINES_IN_A_RUN && candidates.count < CANDIDATES_IN_A_RUN;
         i++) {
        const Cut *cut = &cuts.items[i];
        if (map_get_string(&reduction->failed_cuts, cut->key))
            continue;
        Outline function = cuts_apply(arena, &subject, cut);
        const char *text = text_of(arena, &function);
        if (map_get_string(&texts, text) || map_get_string(&reduction->failed_texts, text) ||
            cuts_cost(&function) >= cost || (was_alike && !dialect_passes_alike(&function, version)) ||
            !outline_is_valid(&function))
            continue;
        map_put_string(arena, &texts, text, &texts);
        VECTOR_PUSH(arena, &candidates, (Candidate){function, cuts_cost(&function), i, cut->key});
        lines += function.lines.count;
    }
    if (candidates.count)
        qsort(candidates.items, candidates.count, sizeof(Candidate), compare_candidates);
    return candidates;
}

static void copy_lines(Arena *arena, OutlineLines *lines) {
    VECTOR_EACH (line, lines)
        *line = (OutlineLine){line->name ? arena_format(arena, "%s", line->name) : NULL,
                              arena_format(arena, "%s", line->type), arena_format(arena, "%s", line->text)};
}

void reducer_normalise(Arena *arena, Outline *function) {
    const char *text = arena_format(arena, "%s%s", function->context, text_of(arena, function));
    OutlineList read = outline_read(arena, text, strlen(text), &(OutlineOptions){.only = NULL});
    if (read.count == 1)
        *function = *read.items;
}

// Moves the function into the arena. Reading it again may add words, so that is done only when lines have gone.
static void adopt(Reduction *reduction, const Outline *function) {
    Arena *arena = reduction->arena;
    Outline *own = &reduction->miscompile->function;
    bool is_shorter = function->lines.count < own->lines.count;
    *own = edit_copy(arena, function);
    own->result = arena_format(arena, "%s", own->result);
    copy_lines(arena, &own->parameters);
    copy_lines(arena, &own->lines);
    if (is_shorter)
        reducer_normalise(arena, own);
}

// Returns the first that has the symptom, or NULL.
static const Candidate *choose(Arena *arena, Reduction *reduction, const Compiler *compiler, CandidateList candidates) {
    Outline *functions = ARENA_ARRAY(arena, Outline, candidates.count);
    for (size_t i = 0; i < candidates.count; i++)
        functions[i] = candidates.items[i].function;
    reduction->candidates = &candidates;
    reduction->chosen = NULL;
    check_run(reduction->reducer->checker,
              &(Check){compiler, functions, candidates.count, .visit = visit_candidate, .context = reduction,
                       .seeks_crash = crash_is_summary(reduction->miscompile->symptom)});
    reduction->candidates = NULL;
    return reduction->chosen;
}

// Returns false if there is no cut left to try.
static bool try_cuts(Reduction *reduction) {
    Arena *arena = arena_create();
    CandidateList candidates = next_candidates(arena, reduction);
    const Candidate *chosen = choose(arena, reduction, &reduction->miscompile->compiler, candidates);
    if (chosen)
        adopt(reduction, &chosen->function);
    arena_destroy(arena);
    return candidates.count > 0;
}

static void drop_flags(Reduction *reduction) {
    Miscompile *miscompile = reduction->miscompile;
    for (size_t i = 0; i < miscompile->compiler.flags.count && clock_seconds() < reduction->reducer->deadline;) {
        Compiler fewer = miscompile->compiler;
        fewer.flags = (StringList){0};
        VECTOR_EACH (flag, &miscompile->compiler.flags)
            if (flag != &miscompile->compiler.flags.items[i])
                VECTOR_PUSH(reduction->arena, &fewer.flags, *flag);
        CandidateList only = {&(Candidate){miscompile->function, .key = ""}, 1, 1};
        if (choose(reduction->arena, reduction, &fewer, only))
            miscompile->compiler = fewer;
        else
            i++;
    }
}

// A cut that failed may succeed after others, so it ends only when all of them have failed on the same function.
static Reduced cut_down(Reduction *reduction) {
    const Reducer *reducer = reduction->reducer;
    for (bool has_changed = false; clock_seconds() < reducer->deadline && !batch_is_interrupted();) {
        if (try_cuts(reduction)) {
            has_changed |= reduction->chosen != NULL;
            if (reducer->is_known && reducer->is_known(reducer->context, reduction->miscompile))
                return REDUCED_TO_KNOWN;
        } else if (has_changed) {
            reduction->failed_cuts = (Map){0};
            has_changed = false;
        } else {
            return REDUCED_FULLY;
        }
    }
    return REDUCED_UNTIL_DEADLINE;
}

Reduced reducer_run(Arena *arena, const Reducer *reducer, Miscompile *miscompile, const json_t *counterexample) {
    Reduction reduction = {arena, reducer, miscompile, .counterexample = json_incref((json_t *)counterexample)};
    Reduced reduced = cut_down(&reduction);
    if (reduced == REDUCED_FULLY && !(reducer->keeps_flags && reducer->keeps_flags(reducer->context, miscompile)))
        drop_flags(&reduction);
    reducer_normalise(arena, &miscompile->function);
    json_decref(reduction.counterexample);
    return reduced;
}
