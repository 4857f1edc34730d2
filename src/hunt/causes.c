#include "hunt/causes.h"

#include "hunt/draw.h"
#include "reduce/edit.h"
#include "report/fields.h"

#include <stdlib.h>

// Operations that share their lowering, under the name of the first.
static const char *const ALIASES[] = {
    "fshl fshr",    "smin smax",     "umin umax",     "minnum maxnum", "minimum maximum", "minimumnum maximumnum",
    "lrint llrint", "fptosi fptoui", "sitofp uitofp", "zext sext",     "ashr lshr",       "and or xor",
    "add sub"};
// These only carry a value to where the fault is, unless they are alone. So does a comparison that makes a mask,
// and a bitcast that has none.
static const char INCIDENTAL[] = "zext sext trunc freeze getelementptr extractvalue br phi";

static const char CONTRADICTED[] = "contradicted-";

static const char *operation_of(Arena *arena, const OutlineLine *line) {
    const char *callee = strstr(line->text, "@llvm.");
    if (!callee)
        return arena_string(arena, line->text, outline_token_length(line->text));
    callee += strlen("@llvm.");
    const char *name = arena_string(arena, callee, outline_token_length(callee));
    return arena_string(arena, name, ir_operations_stem_length(name));
}

static const char *alias_of(Arena *arena, const char *operation) {
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++) {
        StringList names = text_split(arena, ALIASES[i], " ");
        if (text_list_contains(&names, operation))
            return names.items[0];
    }
    return operation;
}

// Such as "mask", or "wide-vector" for one of more than 512 bits.
static const char *kind_of(const char *type) {
    unsigned width = edit_integer_width(type);
    unsigned lanes = edit_lanes(type);
    if (!draw_element_width(type))
        return NULL;
    if (!lanes)
        return width == 1 ? "bit" : width ? "int" : "float";
    if (width == 1)
        return lanes > 16 ? "wide-mask" : "mask";
    return !width ? "float-vector" : width * lanes > 512 ? "wide-vector" : "vector";
}

static const char *first_operand_type(Arena *arena, const Outline *function, const OutlineLine *line) {
    StringList names = edit_names(arena, line->text);
    if (edit_has_opcode(line, "store")) { // Its value may be a constant.
        StringList words = outline_split(arena, line->text, ' ');
        return words.items[1 + text_equal(words.items[1], "volatile")];
    }
    const OutlineLine *operand = names.count ? edit_find(function, names.items[0]) : NULL;
    return operand ? operand->type : line->type;
}

static void add_once(Arena *arena, StringList *list, const char *text) {
    if (!text_list_contains(list, text))
        VECTOR_PUSH(arena, list, text);
}

static const char *trait_of(Arena *arena, const char *operation, const char *from, const char *to) {
    bool has_both = from && to && !text_equal(from, to);
    return arena_format(arena, "%s%s%s%s%s", operation, from || to ? "." : "",
                        from ? from
                        : to ? to
                             : "",
                        has_both ? "." : "", has_both ? to : "");
}

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static json_t *sorted_json(StringList list) {
    json_t *array = json_array();
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, compare_texts);
    VECTOR_EACH (item, &list)
        json_array_append_new(array, result_string(*item));
    return array;
}

json_t *cause_create(const Miscompile *miscompile, bool is_crash) {
    Arena *arena = arena_create();
    const Outline *function = &miscompile->function;
    StringList incidental = text_split(arena, INCIDENTAL, " ");
    StringList essential = {0};
    StringList all = {0};
    StringList exact = {0};
    VECTOR_EACH (line, &function->lines) {
        if (edit_is_label(line) || (edit_has_opcode(line, "ret") && function->lines.count > 2))
            continue;
        const char *operation = operation_of(arena, line);
        const char *from = first_operand_type(arena, function, line);
        const char *trait = trait_of(arena, alias_of(arena, operation), kind_of(from), kind_of(line->type));
        add_once(arena, &all, trait);
        bool has_mask = edit_is_mask(from) || edit_is_mask(line->type);
        if (!text_list_contains(&incidental, operation) &&
            !(has_mask ? text_ends_with(operation, "cmp") : text_equal(operation, "bitcast")))
            add_once(arena, &essential, trait);
        add_once(arena, &exact, trait_of(arena, alias_of(arena, operation), from, line->type));
    }
    StringList *traits = essential.count ? &essential : &all;
    VECTOR_EACH (flag, &miscompile->compiler.flags) {
        if (compiler_flag_is_selector(*flag) && !strstr(*flag, "-abort")) {
            add_once(arena, traits, *flag + strspn(*flag, "-"));
            add_once(arena, &exact, *flag + strspn(*flag, "-"));
        }
    }
    // These symptoms name their cause. A fault in the frame is there whichever operation needed the frame.
    if (is_crash || strstr(miscompile->symptom, " its frame") || text_starts_with(miscompile->symptom, CHECK_EXCUSED))
        traits->count = exact.count = 0;
    json_t *cause = json_pack("{s:o, s:o, s:[o]}", "symptom", result_string(miscompile->symptom), "traits",
                              sorted_json(*traits), "variants", sorted_json(exact));
    arena_destroy(arena);
    return cause;
}

void cause_contradict(json_t *cause) {
    json_object_set_new(cause, "symptom", json_sprintf("%s%s", CONTRADICTED, string_at(cause, "symptom")));
}

static const char *name_with(Arena *arena, const json_t *cause, const char *symptom) {
    Text name = {.arena = arena};
    JSON_EACH (trait, json_object_get(cause, "traits")) {
        text_separate(&name, "+");
        text_append(&name, string_of(trait));
    }
    if (text_starts_with(symptom, CHECK_EXCUSED)) {
        StringList words = text_split(arena, symptom, " ");
        for (size_t i = 1; i < words.count && text_equal(words.items[i - 1], CHECK_EXCUSED); i += 2)
            text_format(&name, "%s%s", name.length ? "+" : "", words.items[i]);
        return text_string(&name);
    }
    // The reason follows the name wherever that is shown, so the symptom need only tell names apart.
    if (!text_equal(symptom, CHECK_WRONG_VALUE))
        text_format(&name, "%s-%04x",
                    name.length                         ? ""
                    : text_starts_with(symptom, "llc ") ? "crash"
                                                        : "frame",
                    (unsigned)(hash_bytes(symptom, strlen(symptom)) & 0xffff));
    return text_string(&name);
}

const char *cause_name(Arena *arena, const json_t *cause) {
    const char *symptom = string_at(cause, "symptom");
    const char *prefix = text_starts_with(symptom, CONTRADICTED) ? CONTRADICTED : "";
    return arena_format(arena, "%s%s", prefix, name_with(arena, cause, symptom + strlen(prefix)));
}

static bool contains(const json_t *array, const json_t *wanted) {
    JSON_EACH (item, array)
        if (json_equal(item, wanted))
            return true;
    return false;
}

static bool includes(const json_t *whole, const json_t *part) {
    JSON_EACH (item, part)
        if (!contains(whole, item))
            return false;
    return true;
}

void cause_add_version(json_t *cause, const json_t *version) {
    json_t *variants = json_object_get(cause, "variants");
    json_t *added = json_array_get(json_object_get(version, "variants"), 0);
    bool is_wanted = json_equal(json_object_get(cause, "traits"), json_object_get(version, "traits"));
    JSON_EACH (variant, variants)
        is_wanted &= !includes(added, variant);
    if (is_wanted)
        json_array_append(variants, added);
}

// One operation is in too many functions to explain a wrong value in another that has more, unless it is on a mask.
static bool is_distinctive(const json_t *cause) {
    const json_t *traits = json_object_get(cause, "traits");
    return json_array_size(traits) > 1 || strstr(string_item(traits, 0), "mask") ||
           !has_string(cause, "symptom", CHECK_WRONG_VALUE);
}

json_t *causes_find(const json_t *results, const json_t *cause) {
    const json_t *traits = json_object_get(cause, "traits");
    json_t *included = NULL;
    JSON_EACH (result, results) {
        const json_t *known = json_object_get(result, "cause");
        const json_t *known_traits = json_object_get(known, "traits");
        if (!has_string(known, "symptom", string_at(cause, "symptom")))
            continue;
        if (json_equal(known_traits, traits))
            return result;
        if (!included && ((is_distinctive(known) && includes(traits, known_traits)) ||
                          (is_distinctive(cause) && includes(known_traits, traits))))
            included = result;
    }
    return included;
}

json_t *causes_find_equal(const json_t *results, const json_t *cause) {
    json_t *result = causes_find(results, cause);
    const json_t *known = json_object_get(result, "cause");
    return json_equal(json_object_get(known, "traits"), json_object_get(cause, "traits")) ? result : NULL;
}

json_t *causes_suspect(const json_t *results, const json_t *cause) {
    const json_t *operations = json_array_get(json_object_get(cause, "variants"), 0);
    JSON_EACH (result, results) {
        const json_t *known = json_object_get(result, "cause");
        JSON_EACH (variant, json_object_get(known, "variants"))
            if (has_string(known, "symptom", string_at(cause, "symptom")) && includes(operations, variant))
                return result;
    }
    return NULL;
}

void causes_absorb(json_t *result, const json_t *finding) {
    json_t *variants = json_object_get(json_object_get(result, "cause"), "variants");
    JSON_EACH (variant, json_object_get(json_object_get(finding, "cause"), "variants"))
        if (!contains(variants, variant))
            json_array_append(variants, variant);
    json_object_set_new(result, "occurrences", json_integer(number_at(result, "occurrences") + 1));
}
