#include "tablegen/subtarget.h"

#include <ctype.h>

// The first place outside parentheses where the text has `wanted`, or its end.
static const char *find_outside(const char *text, const char *end, const char *wanted) {
    for (int depth = 0; text < end && (depth || !text_starts_with(text, wanted)); text++)
        depth += (*text == '(') - (*text == ')');
    return text;
}

// Whether an operator may bind more loosely than `&&` and `||` do, or a comment may hide a part of the text.
static bool is_indivisible(const char *text, const char *end) {
    static const char *const LOOSER[] = {"?", ",", "or ", "or(", "or!"};
    bool found = memmem(text, (size_t)(end - text), "/*", 2) || memmem(text, (size_t)(end - text), "//", 2);
    for (size_t i = 0; i < COUNT_OF(LOOSER); i++)
        found |= find_outside(text, end, LOOSER[i]) < end;
    return found;
}

// Splits at `&&` or at `||`, unless an operator that binds more loosely is there too.
static void add_operands(Arena *arena, const char *text, const char *end, const char *operation, StringList *operands) {
    bool is_whole = is_indivisible(text, end) || (*operation == '&' && find_outside(text, end, "||") < end);
    while (text < end) {
        text += strspn(text, " &|");
        const char *next = is_whole ? end : find_outside(text, end, operation);
        const char *last = next;
        while (last > text && last[-1] == ' ')
            last--;
        if (*text == '(' && find_outside(text + 1, last, ")") == last - 1)
            add_operands(arena, text + 1, last - 1, operation, operands);
        else if (text < last)
            VECTOR_PUSH(arena, operands, arena_string(arena, text, (size_t)(last - text)));
        text = next;
    }
}

static StringList operands_of(Arena *arena, const char *condition, const char *operation) {
    StringList operands = {0};
    StringList words = text_split(arena, condition, " \t\n");
    Text text = {.arena = arena};
    VECTOR_EACH (word, &words) {
        text_separate(&text, " ");
        text_append(&text, *word);
    }
    add_operands(arena, text_string(&text), text_string(&text) + text.length, operation, &operands);
    return operands;
}

StringList subtarget_conjuncts(Arena *arena, const char *condition) {
    return operands_of(arena, condition, "&&");
}

typedef struct {
    Arena *arena;
    const Backend *backend;
    LeastSubtarget subtarget;
} Builder;

// LLVM keeps some features as levels, whose order its records do not give. So our own implications count too.
static void add_feature(Builder *builder, const char *name) {
    Arena *arena = builder->arena;
    if (text_list_contains(&builder->subtarget.features, name))
        return;
    VECTOR_PUSH(arena, &builder->subtarget.features, name);
    const Record *record = map_get_string(&builder->backend->features_by_name, name);
    StringList implied = record ? record_list(arena, record, "Implies") : (StringList){0};
    VECTOR_EACH (other, &implied)
        if (backend_record(builder->backend, *other))
            add_feature(builder, record_text(arena, backend_record(builder->backend, *other), "Name"));
    const Target *target = builder->backend->platform->target;
    const Feature *ours = target_feature(target, name);
    for (size_t i = 0; ours && i < target->features.count; i++)
        if (features_include(ours->implied, target->features.items[i].implied))
            add_feature(builder, target->features.items[i].name);
}

static bool add_row(Builder *builder, const char *table, const char *key) {
    const Value *row = backend_look_up(builder->backend, table, key);
    for (size_t i = 0; row && i < row->list->count; i++)
        add_feature(builder, row->list->items[i].string);
    return row != NULL;
}

static const char *feature_of_field(Arena *arena, const Backend *backend, const char *getter) {
    return map_get_string(&backend->features_by_field,
                          arena_format(arena, "%c%s", toupper((unsigned char)*getter), getter + (*getter != '\0')));
}

const char *subtarget_feature_of_getter(Arena *arena, const Backend *backend, const char *getter) {
    const char *name = feature_of_field(arena, backend, getter);
    return name || !text_starts_with(getter, "has") ? name : text_lower_case(arena, getter + 3, strlen(getter + 3));
}

// TableGen names the getter of a feature after its field, and the backend mostly names its own after the feature.
// atom = ("Subtarget" | "HST") "->" getter "()"
static bool add_getter(Builder *builder, const char *atom) {
    const char *arrow =
        text_starts_with(atom, "Subtarget->") || text_starts_with(atom, "HST->") ? strchr(atom, '>') : "";
    size_t length = *arrow ? text_word_length(arrow + 1, "") : 0;
    if (!length || !text_equal(arrow + 1 + length, "()"))
        return false;
    char *getter = arena_string(builder->arena, arrow + 1, length);
    const char *name = feature_of_field(builder->arena, builder->backend, getter);
    if (name && !*name)
        return false;
    if (add_row(builder, "feature_getters", getter))
        return true;
    getter = text_lower_case(builder->arena, getter, length);
    if (!name && text_starts_with(getter, "has") && target_feature(builder->backend->platform->target, getter + 3))
        name = getter + 3;
    if (name)
        add_feature(builder, name);
    return name != NULL;
}

static void add_condition(Builder *builder, const char *condition);

// A disjunction implies what each of its operands does.
static void add_alternatives(Builder *builder, const StringList *alternatives) {
    StringList common = {0};
    VECTOR_EACH (alternative, alternatives) {
        Builder one = {builder->arena, builder->backend, {.unknown = builder->subtarget.unknown}};
        add_condition(&one, *alternative);
        builder->subtarget.unknown = one.subtarget.unknown;
        StringList kept = {0};
        VECTOR_EACH (name, &one.subtarget.features)
            if (alternative == alternatives->items || text_list_contains(&common, *name))
                VECTOR_PUSH(builder->arena, &kept, *name);
        common = kept;
    }
    VECTOR_EACH (name, &common)
        add_feature(builder, *name);
}

static void add_condition(Builder *builder, const char *condition) {
    StringList conjuncts = subtarget_conjuncts(builder->arena, condition);
    VECTOR_EACH (conjunct, &conjuncts) {
        StringList alternatives = operands_of(builder->arena, *conjunct, "||");
        if (alternatives.count > 1)
            add_alternatives(builder, &alternatives);
        else if (!add_row(builder, "other_conditions", *conjunct) && **conjunct != '!' &&
                 !add_getter(builder, *conjunct))
            builder->subtarget.unknown = *conjunct;
    }
}

static void add_types(Builder *builder, const Tree *tree) {
    VECTOR_EACH (type, &tree->types)
        add_row(builder, "type_features", *type);
    VECTOR_EACH (child, &tree->children)
        add_types(builder, *child);
}

// A row has the features that a node implies, and then those that the subtarget must be known to have for that.
static void add_nodes(Builder *builder, const Tree *tree) {
    const Record *record = tree->is_leaf ? NULL : backend_record(builder->backend, tree->head);
    const Value *row = NULL;
    if (record_is(record, "SDNode"))
        row = backend_look_up(builder->backend, "node_features",
                              arena_format(builder->arena, "%s %s", record_text(builder->arena, record, "Opcode"),
                                           tree->types.count ? tree->types.items[0] : "void"));
    for (size_t i = 0; row && i < row[1].list->count; i++)
        if (!text_list_contains(&builder->subtarget.features, row[1].list->items[i].string))
            row = NULL;
    for (size_t i = 0; row && i < row->list->count; i++)
        add_feature(builder, row->list->items[i].string);
    VECTOR_EACH (child, &tree->children)
        add_nodes(builder, *child);
}

LeastSubtarget subtarget_of_pattern(Arena *arena, const Backend *backend, const Pattern *pattern) {
    Builder builder = {.arena = arena, .backend = backend};
    add_row(&builder, "type_features", "Other");
    add_types(&builder, pattern->source);
    add_condition(&builder, pattern->condition);
    add_nodes(&builder, pattern->source);
    return builder.subtarget;
}

LeastSubtarget subtarget_of_instruction(Arena *arena, const Backend *backend, const Record *instruction) {
    StringList predicates = record_list(arena, instruction, "Predicates");
    return subtarget_of_names(arena, backend, &predicates, &(StringList){0});
}

LeastSubtarget subtarget_of_names(Arena *arena, const Backend *backend, const StringList *predicates,
                                  const StringList *types) {
    Builder builder = {.arena = arena, .backend = backend};
    VECTOR_EACH (type, types)
        add_row(&builder, "type_features", *type);
    VECTOR_EACH (name, predicates)
        if (backend_record(backend, *name))
            add_condition(&builder, record_text(arena, backend_record(backend, *name), "CondString"));
    return builder.subtarget;
}

FeatureSet subtarget_feature_set(const Backend *backend, const StringList *names) {
    FeatureSet set = {0};
    VECTOR_EACH (name, names) {
        const Feature *feature = target_feature(backend->platform->target, *name);
        set = feature ? features_union(set, feature->implied) : set;
    }
    return set;
}

bool subtarget_denies(Arena *arena, const Backend *backend, const Record *predicate, FeatureSet features) {
    StringList atoms = text_split(arena, record_text(arena, predicate, "CondString"), " &|");
    VECTOR_EACH (atom, &atoms) {
        Builder builder = {.arena = arena, .backend = backend};
        if (**atom != '!' || !add_getter(&builder, *atom + 1))
            continue;
        FeatureSet denied = subtarget_feature_set(backend, &builder.subtarget.features);
        if (builder.subtarget.features.count &&
            target_feature(backend->platform->target, builder.subtarget.features.items[0]) &&
            features_include(features, denied))
            return true;
    }
    return false;
}
