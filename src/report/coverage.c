#include "report/coverage.h"

#include "report/fields.h"
#include "report/terminal.h"

// The results that have one reason.
typedef struct {
    const char *heading;
    const char *example;
    size_t count;
} Group;

typedef VECTOR(Group) GroupList;

static void add_to_group(Arena *arena, GroupList *groups, const char *heading, const json_t *result) {
    VECTOR_EACH (group, groups) {
        if (text_equal(group->heading, heading)) {
            group->count++;
            return;
        }
    }
    VECTOR_PUSH(arena, groups, (Group){heading, string_at(result, "name"), 1});
}

// Prints the results from `first` on that have its target and kind, and returns the index after them.
static size_t print_part(FILE *stream, Arena *arena, const json_t *results, size_t first) {
    const char *target = string_at(json_array_get(results, first), "target");
    const char *kind = string_at(json_array_get(results, first), "kind");
    GroupList groups = {0};
    size_t run = 0;
    size_t end = first;
    for (const json_t *result; (result = json_array_get(results, end)) && has_string(result, "target", target) &&
                               has_string(result, "kind", kind);
         end++) {
        run += has_string(result, "verdict", "agrees") ||
               (has_string(result, "verdict", "wrong") && *string_at(result, "oracle"));
        if (has_string(result, "verdict", "untested"))
            add_to_group(arena, &groups, arena_format(arena, "untested: %s", string_at(result, "reason")), result);
        else if (*string_at(result, "gap"))
            add_to_group(arena, &groups, arena_format(arena, "run in part: %s", string_at(result, "gap")), result);
    }
    if (!*kind) // These are another command's, in a merged report.
        return end;
    size_t per_mille = run * 1000 / MAX(end - first, 1); // Rounded down, so that 100% means all.
    fprintf(stream, "%s: %zu of %zu %s were run (%zu.%zu%%)\n", terminal_defuse(arena, target), run, end - first,
            text_equal(kind, "ir") ? "IR definitions" : "instruction forms", per_mille / 10, per_mille % 10);
    VECTOR_EACH (group, &groups)
        fprintf(stream, "%6zu %s (%s%s)\n", group->count, terminal_defuse(arena, group->heading),
                group->count > 1 ? "such as " : "", terminal_defuse(arena, group->example));
    return end;
}

void coverage_print(FILE *stream, Arena *arena, const json_t *results) {
    for (size_t first = 0; first < json_array_size(results);)
        first = print_part(stream, arena, results, first);
}
