#include "superopt/windows.h"

#include <assert.h>
#include <stdlib.h>

enum {
    MOST_INPUTS_OF_A_PART = 3,
    LARGEST_OPEN_WINDOW = 3, // One that computes a value which is also used outside it.
    MOST_WINDOWS_FOR_A_ROOT = 16,
    MOST_SHAPES_FOR_A_ROOT = 200,
    LARGEST_WINDOW = 64,
};

typedef struct {
    Arena *arena;
    const Dataflow *flow;
    bool *is_held; // By value.
    WindowList windows;
} Finder;

const char *window_input_name(size_t index) {
    static const char *const NAMES[MOST_INPUTS] = {"%x", "%y", "%z", "%u", "%v", "%w"};
    assert(index < MOST_INPUTS);
    return NAMES[index];
}

static bool contains(const Indices *indices, size_t index) {
    return indices_find(indices, index) < indices->count;
}

static Indices inputs_of(const Finder *finder, const Indices *interior) {
    Indices inputs = {0};
    VECTOR_EACH (index, interior)
        VECTOR_EACH (operand, &finder->flow->values.items[*index].operands)
            if (!contains(interior, *operand) && !contains(&inputs, *operand))
                VECTOR_PUSH(finder->arena, &inputs, *operand);
    return inputs;
}

static bool is_closed(const Finder *finder, const Indices *interior) {
    for (size_t i = 0; i + 1 < interior->count; i++) {
        const FlowValue *value = &finder->flow->values.items[interior->items[i]];
        VECTOR_EACH (user, &value->users)
            if (!contains(interior, *user))
                return false;
        if (value->is_output)
            return false;
    }
    return true;
}

static const char *name_in(Arena *arena, const Window *window, size_t value) {
    for (size_t i = 0; i < window->inputs.count; i++)
        if (window->inputs.items[i] == value)
            return window_input_name(i);
    size_t position = 0;
    while (window->interior.items[position] != value)
        position++;
    return value == window->root ? RESULT_NAME : arena_format(arena, "%%t%zu", position + 1);
}

static bool starts_with_name(const char *text, const char *name) {
    return text_starts_with(text, name) && !text_word_length(text + strlen(name), ".-$");
}

const char *window_plain_line(Arena *arena, const char *line) {
    line += strspn(line, " ");
    const char *end = line;
    for (bool is_quoted = false; *end && (is_quoted || (!text_starts_with(end, " #") && !text_starts_with(end, ", !")));
         end++)
        is_quoted ^= *end == '"';
    return arena_string(arena, line, (size_t)(end - line));
}

const char *window_function(Arena *arena, const Dataflow *flow, const Window *window) {
    const char *result = type_format(arena, flow->values.items[window->root].type);
    Text text = {.arena = arena};
    text_format(&text, "define %s @window(", result);
    for (size_t i = 0; i < window->inputs.count; i++)
        text_format(&text, "%s%s %s", i ? ", " : "",
                    type_format(arena, flow->values.items[window->inputs.items[i]].type), window_input_name(i));
    text_append(&text, ") #0 {\n");
    VECTOR_EACH (line, &window->match)
        text_format(&text, "  %s\n", *line);
    text_format(&text, "  ret %s %s\n}\n", result, RESULT_NAME);
    return text_string(&text);
}

static const char *renamed(const Finder *finder, const Window *window, size_t index) {
    const FlowValue *values = finder->flow->values.items;
    Text text = {.arena = finder->arena};
    const char *rest = window_plain_line(finder->arena, values[index].text);
    while (*rest) {
        size_t named = starts_with_name(rest, values[index].name) ? index : SIZE_MAX;
        VECTOR_EACH (operand, &values[index].operands)
            named = starts_with_name(rest, values[*operand].name) ? *operand : named;
        if (named == SIZE_MAX)
            text_append_span(&text, rest, 1);
        else
            text_append(&text, name_in(finder->arena, window, named));
        rest += named == SIZE_MAX ? 1 : strlen(values[named].name);
    }
    return text_string(&text);
}

// Returns whether it is one that is worth a search.
static bool add_window(Finder *finder, Window window, size_t most_inputs) {
    if (window.inputs.count > most_inputs)
        return false;
    bool is_from_arguments = true;
    VECTOR_EACH (input, &window.inputs) {
        if (!finder->is_held[*input])
            return false;
        is_from_arguments &= !finder->flow->values.items[*input].text;
    }
    window.is_closed = is_closed(finder, &window.interior);
    window.is_whole = is_from_arguments && finder->flow->is_whole && finder->flow->values.items[window.root].is_output;
    VECTOR_EACH (index, &window.interior)
        VECTOR_PUSH(finder->arena, &window.match, renamed(finder, &window, *index));
    VECTOR_PUSH(finder->arena, &finder->windows, window);
    return true;
}

static Indices with_value(Arena *arena, const Indices *interior, size_t added) {
    Indices larger = {0};
    VECTOR_EACH (index, interior) {
        if (*index > added && (!larger.count || VECTOR_LAST(&larger) < added))
            VECTOR_PUSH(arena, &larger, added);
        VECTOR_PUSH(arena, &larger, *index);
    }
    return larger;
}

static bool indices_equal(const Indices *a, const Indices *b) {
    return a->count == b->count && memcmp(a->items, b->items, a->count * sizeof(size_t)) == 0;
}

typedef VECTOR(Indices) Shapes;

static void grow(const Finder *finder, const Window *window, Shapes *shapes) {
    VECTOR_EACH (input, &window->inputs) {
        if (!finder->flow->values.items[*input].text || shapes->count == MOST_SHAPES_FOR_A_ROOT)
            continue;
        Indices larger = with_value(finder->arena, &window->interior, *input);
        bool is_new = true;
        VECTOR_EACH (shape, shapes)
            is_new &= !indices_equal(shape, &larger);
        if (is_new)
            VECTOR_PUSH(finder->arena, shapes, larger);
    }
}

// All that the root is computed from.
static Window cone_of(const Finder *finder, size_t root) {
    Window cone = {.root = root};
    VECTOR_PUSH(finder->arena, &cone.interior, root);
    for (size_t done = 0; done < cone.interior.count && cone.interior.count <= LARGEST_WINDOW; done++) {
        const FlowValue *value = &finder->flow->values.items[cone.interior.items[cone.interior.count - 1 - done]];
        VECTOR_EACH (operand, &value->operands)
            if (finder->flow->values.items[*operand].text && !contains(&cone.interior, *operand))
                cone.interior = with_value(finder->arena, &cone.interior, *operand);
    }
    cone.inputs = inputs_of(finder, &cone.interior);
    return cone;
}

static void add_windows_at(Finder *finder, size_t root) {
    Window cone = cone_of(finder, root);
    bool has_cone =
        cone.interior.count <= LARGEST_WINDOW && is_closed(finder, &cone.interior) &&
        add_window(finder, cone, finder->flow->values.items[root].is_output ? MOST_INPUTS : MOST_INPUTS_OF_A_PART);
    Shapes shapes = {0};
    VECTOR_PUSH(finder->arena, &shapes, (Indices){arena_copy(finder->arena, &root, sizeof root), 1, 1});
    for (size_t i = 0, added = 0; i < shapes.count && added < MOST_WINDOWS_FOR_A_ROOT; i++) {
        Window window = {root, shapes.items[i], .inputs = inputs_of(finder, &shapes.items[i])};
        bool is_wanted = window.interior.count <= LARGEST_OPEN_WINDOW || is_closed(finder, &window.interior);
        // A comparison and the choice that it makes are often one step.
        size_t most_inputs = window.interior.count <= 2 ? MOST_SOURCES : MOST_INPUTS_OF_A_PART;
        if (is_wanted && !(has_cone && indices_equal(&window.interior, &cone.interior)))
            added += add_window(finder, window, most_inputs);
        grow(finder, &window, &shapes);
    }
}

static int compare_windows(const void *left, const void *right) {
    const Window *a = left;
    const Window *b = right;
    if (a->interior.count != b->interior.count)
        return a->interior.count < b->interior.count ? -1 : 1;
    for (size_t i = a->interior.count; i-- > 0;)
        if (a->interior.items[i] != b->interior.items[i])
            return a->interior.items[i] < b->interior.items[i] ? -1 : 1;
    return 0;
}

WindowList windows_create(Arena *arena, const Dataflow *flow, const Function *function, const Banks *banks) {
    Finder finder = {arena, flow, .is_held = ARENA_ARRAY(arena, bool, flow->values.count)};
    for (size_t i = 0; i < flow->values.count; i++) {
        const FlowValue *value = &flow->values.items[i];
        unsigned bank = 0;
        finder.is_held[i] = banks_find_type(banks, function->platform->target, function->features, value->type, &bank);
        if (value->text && finder.is_held[i] && (value->users.count || value->is_output))
            add_windows_at(&finder, i);
    }
    if (finder.windows.count)
        qsort(finder.windows.items, finder.windows.count, sizeof(Window), compare_windows);
    return finder.windows;
}
