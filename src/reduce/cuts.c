#include "reduce/cuts.h"

#include "reduce/edit.h"
#include "reduce/tidy.h"
#include "report/fields.h"
#include "term/bits.h"

#include <stdlib.h>

enum {
    COST_OF_LINE = 10000,
    COST_OF_LANE = 5,
    COST_OF_NUMBER = 8,  // More than a parameter's.
    MOST_PARAMETERS = 6, // More would go on the stack, where other faults wait.
    RETURNS_AT_FIRST = 8,
    SHORTEST_RANGE = 3,
    FEW_LINES = 24, // Words and types are not worth a run of llc until the function is this short.
};

static const char DROPPED_WORDS[] = "nsw nuw exact disjoint nneg samesign inbounds nusw volatile tail fast nnan ninf "
                                    "nsz arcp contract afn reassoc noundef";

static void note_values(Arena *arena, Map *values, const json_t *list) {
    JSON_EACH (value, list)
        map_put_string(arena, values, string_at(value, "name"), json_object_get(value, "lanes"));
}

CutSubject cuts_subject(Arena *arena, const Outline *function, const json_t *counterexample) {
    CutSubject subject = {*function, {0}};
    note_values(arena, &subject.values, json_object_get(counterexample, "inputs"));
    JSON_EACH (step, json_object_get(counterexample, "ir"))
        note_values(arena, &subject.values, json_object_get(step, "results"));
    return subject;
}

static const char *lane_constant(Arena *arena, const char *element, const char *lane) {
    if (!text_starts_with(lane, "0x"))
        return lane;
    if (edit_integer_width(element))
        return arena_format(arena, "u%s", lane);
    return arena_format(arena, "bitcast (i%zu u%s to %s)", 4 * strlen(lane + 2), lane, element);
}

// What the line's value is in the counterexample, or else zero. An access to null would leave the function undefined,
// so a pointer stays as it is, and can go only once nothing uses it.
static const char *constant_for(Arena *arena, const CutSubject *subject, const OutlineLine *line) {
    if (text_matches_any(line->type, "ptr* <*ptr>") || strchr(line->type, '*'))
        return line->name;
    const json_t *lanes = map_get_string(&subject->values, line->name);
    const char *element = edit_element(arena, line->type);
    if (json_array_size(lanes) != MAX(edit_lanes(line->type), 1) || strchr("{[%p", *element))
        return "zeroinitializer";
    if (!edit_lanes(line->type))
        return lane_constant(arena, element, string_item(lanes, 0));
    Text text = {.arena = arena};
    JSON_EACH (lane, lanes)
        text_format(&text, "%s%s %s", lane_index ? ", " : "<", element, lane_constant(arena, element, string_of(lane)));
    return arena_format(arena, "%s>", text_string(&text));
}

// Where a branch or a switch goes in the counterexample, or NULL.
static const char *taken_edge(Arena *arena, const CutSubject *subject, const OutlineLine *exit) {
    StringList tokens = edit_tokens(arena, exit->text);
    bool is_switch = edit_has_opcode(exit, "switch");
    bool chooses = (is_switch || edit_has_opcode(exit, "br")) && tokens.count >= 8;
    const char *lane = string_item(chooses ? map_get_string(&subject->values, tokens.items[2]) : NULL, 0);
    if (!*lane || text_equal(lane, "poison"))
        return NULL;
    uint64_t value = strtoull(lane, NULL, 16);
    if (!is_switch)
        return tokens.count > 8 ? tokens.items[value ? 5 : 8] : NULL;
    // switch TYPE VALUE , label DEFAULT [ TYPE CASE , label BLOCK ... ]
    uint64_t mask = bits_low_mask(MIN(edit_integer_width(tokens.items[1]), 64));
    for (size_t i = 8; i + 3 < tokens.count && text_equal(tokens.items[i + 2], "label"); i += 5)
        if (((uint64_t)strtoll(tokens.items[i], NULL, 10) & mask) == value)
            return tokens.items[i + 3];
    return tokens.items[5];
}

static void follow_path(Arena *arena, const CutSubject *subject, const Cut *cut, Outline *function) {
    for (size_t i = cut->line; i < cut->line + cut->count; i++) {
        const char *label = taken_edge(arena, subject, &function->lines.items[i]);
        if (label)
            function->lines.items[i].text = arena_format(arena, "br label %s", label);
    }
}

static void rewrite_line(Arena *arena, const CutSubject *subject, const Cut *cut, Outline *function) {
    (void)arena, (void)subject;
    function->lines.items[cut->line].text = cut->new;
}

static OutlineLine return_of(Arena *arena, const OutlineLine *line) {
    return (OutlineLine){NULL, "void", arena_format(arena, "ret %s %s", line->type, line->name ? line->name : "")};
}

// Ends the function after the line, and returns its value if it has one. With a `count`, the effects before it go too.
static void return_early(Arena *arena, const CutSubject *subject, const Cut *cut, Outline *function) {
    (void)subject;
    OutlineLine last = function->lines.items[cut->line];
    VECTOR_EACH (line, &function->lines)
        if (edit_has_opcode(line, "ret"))
            line->text = "unreachable";
    size_t first = cut->line + 1;
    while (edit_has_opcode(&function->lines.items[first], "phi"))
        first++;
    size_t exit = first;
    while (!edit_is_terminator(function, exit))
        exit++;
    function->prefix = text_equal(function->result, last.type) ? function->prefix : "";
    function->result = last.type;
    function->lines.items[exit] = return_of(arena, &last);
    edit_remove(&function->lines, first, exit - first);
    for (size_t i = cut->line; cut->count && i-- > 0;)
        if (!function->lines.items[i].name && !edit_is_terminator(function, i))
            edit_remove(&function->lines, i, 1);
}

// A mask or an aggregate as a parameter has faults of its own.
static bool is_passed_plainly(const char *type) {
    return !edit_is_mask(type) && !strchr("{[", *type);
}

// Adds the line after what it needs. Its operands become parameters, or else are computed as before.
static void add_with_operands(Arena *arena, const Outline *whole, const OutlineLine *line, Outline *function) {
    StringList names = edit_names(arena, line->text);
    VECTOR_EACH (name, &names) {
        const OutlineLine *operand = edit_find(whole, *name);
        if (!operand || edit_find(function, *name))
            continue;
        bool is_parameter = false;
        VECTOR_EACH (parameter, &whole->parameters)
            is_parameter |= parameter == operand;
        // In a block that is never reached, a value may come from a later one.
        if (is_parameter || is_passed_plainly(operand->type) || edit_has_opcode(operand, "phi") || operand >= line)
            VECTOR_PUSH(arena, &function->parameters,
                        (OutlineLine){*name, operand->type, is_parameter ? operand->text : ""});
        else
            add_with_operands(arena, whole, operand, function);
    }
    VECTOR_PUSH(arena, &function->lines, *line);
}

// Most faults are in one operation, which this reaches in one step.
static void isolate(Arena *arena, const CutSubject *subject, const Cut *cut, Outline *function) {
    const OutlineLine *line = &subject->function.lines.items[cut->line];
    function->parameters.count = 0;
    function->lines.count = 1; // The entry's label.
    function->prefix = text_equal(function->result, line->type) ? function->prefix : "";
    function->result = line->type;
    add_with_operands(arena, &subject->function, line, function);
    VECTOR_PUSH(arena, &function->lines, return_of(arena, line));
}

// What the lines gave becomes `new`. Without that it becomes a parameter while there is room, or with `old` never.
static void remove_lines(Arena *arena, const CutSubject *subject, const Cut *cut, Outline *function) {
    for (size_t i = cut->line + cut->count; i-- > cut->line;) {
        OutlineLine line = function->lines.items[i];
        if (edit_is_label(&line) || edit_is_terminator(function, i))
            continue;
        edit_remove(&function->lines, i, 1);
        bool is_used = false;
        VECTOR_EACH (other, &function->lines)
            is_used |= line.name && outline_replace(arena, other->text, line.name, "", 0) != other->text;
        if (!is_used)
            continue;
        bool has_room = !cut->old && function->parameters.count < MOST_PARAMETERS && is_passed_plainly(line.type);
        if (!cut->new && (has_room || text_equal(line.type, "ptr")))
            VECTOR_PUSH(arena, &function->parameters, (OutlineLine){line.name, line.type, ""});
        else
            edit_substitute(arena, function, line.name, cut->new ? cut->new : constant_for(arena, subject, &line));
    }
}

// Makes the constant `old` a parameter of the type `new`.
static void generalise(Arena *arena, const CutSubject *subject, const Cut *cut, Outline *function) {
    (void)subject;
    OutlineLine *line = &function->lines.items[cut->line];
    line->text =
        outline_replace(arena, line->text, cut->old, edit_add_parameter(arena, function, cut->new), OUTLINE_ALL);
}

static void drop_unused_parameters(Arena *arena, const CutSubject *subject, const Cut *cut, Outline *function) {
    (void)subject, (void)cut;
    tidy_parameters(arena, function);
}

static void drop_parameter(Arena *arena, const CutSubject *subject, const Cut *cut, Outline *function) {
    const OutlineLine *parameter = &function->parameters.items[cut->line];
    edit_substitute(arena, function, parameter->name, constant_for(arena, subject, parameter));
    edit_remove(&function->parameters, cut->line, 1);
}

static void strip_parameter(Arena *arena, const CutSubject *subject, const Cut *cut, Outline *function) {
    (void)arena, (void)subject;
    function->parameters.items[cut->line].text = "";
}

static void strip_prefix(Arena *arena, const CutSubject *subject, const Cut *cut, Outline *function) {
    (void)arena, (void)subject, (void)cut;
    function->prefix = "";
}

// Those that match the wildcards in `old`, unless they match those in `new`.
static void drop_attributes(Arena *arena, const CutSubject *subject, const Cut *cut, Outline *function) {
    function->attributes.count = 0;
    VECTOR_EACH (attribute, &subject->function.attributes)
        if (!text_matches_wildcards(*attribute, cut->old) || text_matches_wildcards(*attribute, cut->new))
            VECTOR_PUSH(arena, &function->attributes, *attribute);
}

// Both nearly always work, so one run of llc tries them together.
static void drop_both(Arena *arena, const CutSubject *subject, const Cut *cut, Outline *function) {
    drop_attributes(arena, subject, cut, function);
    tidy_parameters(arena, function);
}

static void change_type(Arena *arena, const CutSubject *subject, const Cut *cut, Outline *function) {
    (void)subject;
    if (cut->old)
        edit_change_element(arena, function, cut->old, cut->new);
    else
        edit_change_lanes(arena, function, (unsigned)cut->line, (unsigned)cut->count);
}

typedef struct {
    Arena *arena;
    const Outline *function;
    CutList cuts;
    Map keys;
} CutLister;

static void add(CutLister *lister, Cut cut, const char *format, ...) PRINTF_LIKE(3, 4);
static void add(CutLister *lister, Cut cut, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    cut.key = arena_format_list(lister->arena, format, arguments);
    va_end(arguments);
    if (!map_get_string(&lister->keys, cut.key))
        VECTOR_PUSH(lister->arena, &lister->cuts, cut);
    map_put_string(lister->arena, &lister->keys, cut.key, lister);
}

static const char *identity_of(const OutlineLine *line) {
    return line->name ? line->name : line->text;
}

static bool is_large_number(const char *token) {
    return strspn(token + (*token == '-'), "0123456789") > 2;
}

static bool is_plain(const Outline *function, size_t index) {
    return !edit_is_label(&function->lines.items[index]) && !edit_is_terminator(function, index);
}

static void list_returns(CutLister *lister, size_t stride) {
    const Outline *function = lister->function;
    for (size_t i = stride; i < function->lines.count; i += stride) {
        const char *identity = identity_of(&function->lines.items[i]);
        for (size_t keeps = 0; keeps <= 1 && is_plain(function, i); keeps++)
            add(lister, (Cut){.apply = return_early, .line = i, .count = !keeps}, "return %zu %s", keeps, identity);
    }
}

static void list_isolations(CutLister *lister) {
    const Outline *function = lister->function;
    for (size_t i = 1; i < function->lines.count; i++) {
        const OutlineLine *line = &function->lines.items[i];
        if (is_plain(function, i) && is_passed_plainly(line->type) && !edit_has_opcode(line, "phi"))
            add(lister, (Cut){.apply = isolate, .line = i}, "isolate %s", identity_of(line));
    }
}

static void list_ranges(CutLister *lister, size_t size) {
    const OutlineLines *lines = &lister->function->lines;
    for (size_t i = 1; i < lines->count; i += size) {
        Cut cut = {.line = i, .count = MIN(size, lines->count - i)};
        cut.apply = follow_path;
        add(lister, cut, "path %zu %s", size, identity_of(&lines->items[i]));
        cut.apply = remove_lines;
        add(lister, cut, "range %zu %s", size, identity_of(&lines->items[i]));
    }
}

static void list_for_line(CutLister *lister, size_t index) {
    const Outline *function = lister->function;
    const OutlineLine *line = &function->lines.items[index];
    StringList names = edit_names(lister->arena, line->text);
    if (is_plain(function, index))
        add(lister, (Cut){.apply = remove_lines, .line = index, .count = 1}, "remove %s", identity_of(line));
    VECTOR_EACH (name, &names) {
        const OutlineLine *operand = edit_find(function, *name);
        if (operand && edit_is_label(operand) && edit_is_terminator(function, index))
            add(lister, (Cut){NULL, rewrite_line, index, .new = arena_format(lister->arena, "br label %s", *name)},
                "jump %s %s", line->text, *name);
        else if (operand && line->name && text_equal(operand->type, line->type))
            add(lister, (Cut){NULL, remove_lines, index, 1, .new = *name}, "bypass %s %s", line->name, *name);
    }
    if (is_plain(function, index) && line->name)
        add(lister, (Cut){NULL, remove_lines, index, 1, .old = ""}, "constant %s", line->name);
}

static void list_words(CutLister *lister, size_t index) {
    Arena *arena = lister->arena;
    const OutlineLine *line = &lister->function->lines.items[index];
    StringList words = text_split(arena, DROPPED_WORDS, " ");
    const char *metadata = strstr(line->text, ", !");
    const char *bare = metadata ? arena_string(arena, line->text, (size_t)(metadata - line->text)) : line->text;
    add(lister, (Cut){NULL, rewrite_line, index, .new = bare}, "metadata %s", identity_of(line));
    VECTOR_EACH (word, &words) {
        const char *without = outline_replace(arena, line->text, *word, "", OUTLINE_ALL);
        if (without != line->text)
            add(lister, (Cut){NULL, rewrite_line, index, .new = without + strspn(without, " ")}, "word %s %s",
                identity_of(line), *word);
    }
}

// A number that is left is then one that matters.
static void list_constants(CutLister *lister, size_t index) {
    const OutlineLine *line = &lister->function->lines.items[index];
    StringList tokens = edit_tokens(lister->arena, line->text);
    const char *type = NULL;
    VECTOR_EACH (token, &tokens) {
        type = edit_integer_width(*token) ? *token : type;
        if (type && is_large_number(*token) && !strchr(line->text, '<') &&
            lister->function->parameters.count < MOST_PARAMETERS)
            add(lister, (Cut){NULL, generalise, index, .old = *token, .new = type}, "general %s %s", identity_of(line),
                *token);
    }
}

static void list_types(CutLister *lister, const OutlineLines *lines) {
    static const char *const USUAL[] = {"i32", "i64", "i16", "i8"};
    VECTOR_EACH (line, lines) {
        unsigned lanes = edit_lanes(line->type);
        const char *element = edit_element(lister->arena, line->type);
        const unsigned fewer[] = {0, 2, lanes / 2};
        for (size_t i = 0; lanes && i < COUNT_OF(fewer); i++)
            add(lister, (Cut){NULL, change_type, lanes, .count = fewer[i]}, "lanes %u %u", lanes, fewer[i]);
        for (size_t i = 0; edit_integer_width(element) > 1 && i < COUNT_OF(USUAL); i++)
            add(lister, (Cut){NULL, change_type, .old = element, .new = USUAL[i]}, "type %s %s", element, USUAL[i]);
    }
}

static void list_details(CutLister *lister) {
    const Outline *function = lister->function;
    add(lister, (Cut){.apply = strip_prefix}, "prefix");
    list_types(lister, &function->parameters);
    list_types(lister, &function->lines);
    for (size_t i = 0; i < function->parameters.count; i++) {
        const char *name = function->parameters.items[i].name;
        add(lister, (Cut){.apply = strip_parameter, .line = i}, "strip %s", name);
        if (function->parameters.count > MOST_PARAMETERS / 2)
            add(lister, (Cut){.apply = drop_parameter, .line = i}, "drop %s", name);
    }
    for (size_t i = 0; i < function->lines.count; i++) {
        list_words(lister, i);
        list_constants(lister, i);
    }
    VECTOR_EACH (attribute, &function->attributes)
        add(lister, (Cut){NULL, drop_attributes, .old = *attribute, .new = ""}, "attribute %s", *attribute);
}

CutList cuts_list(Arena *arena, const CutSubject *subject) {
    CutLister lister = {.arena = arena, .function = &subject->function};
    size_t count = subject->function.lines.count;
    add(&lister, (Cut){.apply = follow_path, .count = count}, "path");
    add(&lister, (Cut){NULL, drop_both, .old = "*", .new = "\"target-*"}, "both");
    add(&lister, (Cut){NULL, drop_attributes, .old = "*", .new = "\"target-*"}, "attributes");
    add(&lister, (Cut){.apply = drop_unused_parameters}, "parameters");
    if (count <= FEW_LINES)
        list_isolations(&lister);
    list_returns(&lister, MAX(count / RETURNS_AT_FIRST, 1));
    for (size_t size = count / 2; size >= SHORTEST_RANGE; size /= 2)
        list_ranges(&lister, size);
    for (size_t i = 0; i < count; i++)
        list_for_line(&lister, i);
    list_returns(&lister, 1);
    if (count <= FEW_LINES)
        list_details(&lister);
    return lister.cuts;
}

Outline cuts_apply(Arena *arena, const CutSubject *subject, const Cut *cut) {
    Outline function = edit_copy(arena, &subject->function);
    cut->apply(arena, subject, cut, &function);
    tidy_function(arena, &function);
    return function;
}

static size_t cost_of_words(const char *text) {
    size_t cost = 0;
    for (; *text; text += outline_token_length(text))
        cost += is_large_number(text) ? COST_OF_NUMBER : *text != ' ';
    return cost;
}

static size_t cost_of_lines(const OutlineLines *lines) {
    size_t cost = 0;
    VECTOR_EACH (line, lines) {
        unsigned width = edit_integer_width(line->type);
        cost += width == 32 ? 0 : width == 64 ? 1 : width == 16 ? 2 : width == 8 ? 3 : 4;
        cost += 2 + COST_OF_LANE * edit_lanes(line->type) + cost_of_words(line->text);
    }
    return cost;
}

size_t cuts_cost(const Outline *function) {
    size_t choices = 0;
    VECTOR_EACH (line, &function->lines)
        choices += text_starts_with(line->text, "br i1") || edit_has_opcode(line, "switch");
    return COST_OF_LINE * (function->lines.count + choices) + cost_of_lines(&function->parameters) +
           cost_of_lines(&function->lines) + cost_of_words(function->prefix) + function->attributes.count;
}
