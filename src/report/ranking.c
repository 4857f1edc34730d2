#include "report/ranking.h"

#include "base/map.h"
#include "base/text.h"

#include <stdlib.h>

enum {
    TOP_RANKS = 20,
};

static int compare_ranks(const void *left, const void *right) {
    const Rank *a = *(Rank *const *)left;
    const Rank *b = *(Rank *const *)right;
    return a->count == b->count ? strcmp(a->reason, b->reason) : a->count > b->count ? -1 : 1;
}

Ranking ranking_create(Arena *arena, const json_t *results) {
    Ranking ranking = {0};
    Map by_reason = {0};
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        if (!text_equal(json_string_value(json_object_get(result, "verdict")), "unsupported"))
            continue;
        const char *reason = json_string_value(json_object_get(result, "reason"));
        Rank *rank = map_get_string(&by_reason, reason);
        if (!rank) {
            rank = ARENA_NEW(arena, Rank);
            *rank = (Rank){reason, json_string_value(json_object_get(result, "name")), 0};
            map_put_string(arena, &by_reason, reason, rank);
            VECTOR_PUSH(arena, &ranking, rank);
        }
        rank->count++;
    }
    if (ranking.count)
        qsort(ranking.items, ranking.count, sizeof(Rank *), compare_ranks);
    return ranking;
}

void ranking_print(FILE *stream, Arena *arena, const json_t *results, bool is_whole) {
    Ranking ranking = ranking_create(arena, results);
    if (!ranking.count || (ranking.count == 1 && ranking.items[0]->count == 1))
        return;
    fputs("unsupported, by reason:\n", stream);
    size_t rest = 0;
    for (size_t i = 0; i < ranking.count; i++) {
        const Rank *rank = ranking.items[i];
        if (is_whole || i < TOP_RANKS)
            fprintf(stream, "%6zu %s (%s%s)\n", rank->count, rank->reason, rank->count > 1 ? "such as " : "",
                    rank->example);
        else
            rest += rank->count;
    }
    if (rest)
        fprintf(stream, "%6zu for other reasons, which --verbose lists\n", rest);
}
