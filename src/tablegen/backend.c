#include "tablegen/backend.h"

#include "tablegen/modes.h"
#include "tablegen/register_sets.h"

#include <stdlib.h>

enum {
    MOST_LANES = 4096,
    KIND_SHIFT = 12,
    LANES_SHIFT = 16,
    LONGEST_KEY = 128,
};

typedef struct {
    const char *prefix;
    const char *name;
    const Record *record;
} Intrinsic;

const char INSTRUCTION_FIELDS[] = "instruction-fields";

const Record *backend_record(const Backend *backend, const char *name) {
    return records_find(&backend->outputs.records, name);
}

Value backend_global(const Backend *backend, const char *name) {
    const Binding *binding = scope_find_own(backend->platform->library->globals, name_of(name));
    return binding ? binding->value : (Value){0};
}

bool backend_key_matches(const char *wildcards, const char *name) {
    for (size_t length = 0; *wildcards; wildcards += length + (wildcards[length] != '\0')) {
        char one[LONGEST_KEY] = "";
        length = strcspn(wildcards, "|");
        memcpy(one, wildcards, MIN(length, sizeof one - 1));
        if (text_matches_wildcards(name, one))
            return true;
    }
    return false;
}

const Value *backend_look_up(const Backend *backend, const char *table, const char *key) {
    Value rows = backend_global(backend, table);
    for (size_t i = 0; rows.kind == VALUE_LIST && i < rows.list->count; i++) {
        const Value *row = rows.list->items[i].list->items;
        if (backend_key_matches(row->string, key))
            return row + 1;
    }
    return NULL;
}

const char *backend_intrinsic_name(Arena *arena, const Record *intrinsic) {
    const char *given = record_text(arena, intrinsic, "LLVMName");
    if (*given || !text_starts_with(intrinsic->name, "int_"))
        return given;
    char *name = arena_format(arena, "llvm.%s", intrinsic->name + strlen("int_"));
    for (char *at = name; (at = strchr(at, '_'));)
        *at = '.';
    return name;
}

static int compare_intrinsics(const void *left, const void *right) {
    const Intrinsic *a = left;
    const Intrinsic *b = right;
    int order = strcmp(a->prefix, b->prefix);
    return order ? order : strcmp(a->name, b->name);
}

// LLVM numbers them from 1, by target and then by name.
static RecordList numbered_intrinsics(Arena *arena, const Records *records) {
    RecordList list = records_of_class(arena, records, "Intrinsic");
    Intrinsic *sorted = ARENA_ARRAY(arena, Intrinsic, list.count);
    for (size_t i = 0; i < list.count; i++)
        sorted[i] = (Intrinsic){record_text(arena, list.items[i], "TargetPrefix"),
                                backend_intrinsic_name(arena, list.items[i]), list.items[i]};
    qsort(sorted, list.count, sizeof *sorted, compare_intrinsics);
    for (size_t i = 0; i < list.count; i++)
        list.items[i] = sorted[i].record;
    return list;
}

static void name_intrinsics(Tree *tree, const RecordList *intrinsics) {
    int64_t number = 0;
    if (!tree)
        return;
    if (text_starts_with(tree->head, "intrinsic_") && tree->children.count &&
        tree_to_number(tree->children.items[0], &number) && number > 0 && (size_t)number <= intrinsics->count)
        *tree->children.items[0] = (Tree){.head = intrinsics->items[number - 1]->name, .is_leaf = true};
    VECTOR_EACH (child, &tree->children)
        name_intrinsics(*child, intrinsics);
}

static void add_enumerator(Arena *arena, Backend *backend, const char *space, const char *name, int64_t number) {
    map_put_string(arena, &backend->enumerators, arena_format(arena, "%s::%s", space, name),
                   arena_copy(arena, &number, sizeof number));
}

static int compare_numbered_names(const void *left, const void *right) {
    return strverscmp((*(const Record *const *)left)->name, (*(const Record *const *)right)->name);
}

// LLVM numbers them from 1, in the order of their names. Those that TableGen adds come later.
static void number_subregisters(Arena *arena, Backend *backend) {
    RecordList *all = &backend->subregisters;
    *all = records_of_class(arena, &backend->outputs.records, "SubRegIndex");
    if (all->count)
        qsort(all->items, all->count, sizeof *all->items, compare_numbered_names);
    for (size_t i = 0; i < all->count; i++)
        add_enumerator(arena, backend, record_text(arena, all->items[i], "Namespace"), all->items[i]->name,
                       (int64_t)i + 1);
}

// Patterns are proved by an index's Offset, but the allocator goes by each register's SubRegs.
static bool is_misplaced(Arena *arena, const Backend *backend, const Record *whole, const Record *part,
                         const Record *index) {
    FeatureSet features = target_all_features(backend->platform->target);
    RegisterRef outer = {0};
    RegisterRef inner = {0};
    outer.class = backend_class(arena, backend, whole, features, &outer.number);
    inner.class = backend_class(arena, backend, part, features, &inner.number);
    if (!index || !outer.class || !inner.class || outer.class->file != inner.class->file)
        return false;
    const Value *share = backend_look_up(backend, "subregisters", index->name);
    int64_t offset = share ? share[0].number * inner.class->stride : record_number(index, "Offset");
    return offset >= 0 && backend_first_bit(inner) != backend_first_bit(outer) + offset;
}

static void find_misplaced(Arena *arena, Backend *backend) {
    RecordList registers = records_of_class(arena, &backend->outputs.records, "Register");
    VECTOR_EACH (whole, &registers) {
        StringList parts = record_list(arena, *whole, "SubRegs");
        StringList indices = record_list(arena, *whole, "SubRegIndices");
        for (size_t i = 0; i < MIN(parts.count, indices.count); i++) {
            const Record *index = backend_record(backend, indices.items[i]);
            if (is_misplaced(arena, backend, *whole, backend_record(backend, parts.items[i]), index))
                map_put(arena, &backend->misplaced, index, (void *)*whole);
        }
    }
}

// The global is a list of pairs: a namespace, and its names in order.
static void add_enumerations(Arena *arena, Backend *backend, const char *global) {
    Value enumerations = backend_global(backend, global);
    for (size_t i = 0; enumerations.kind == VALUE_LIST && i < enumerations.list->count; i++) {
        const Value *pair = enumerations.list->items[i].list->items;
        for (size_t number = 0; number < pair[1].list->count; number++)
            add_enumerator(arena, backend, pair[0].string, pair[1].list->items[number].string, (int64_t)number);
    }
}

static void index_features(Arena *arena, Backend *backend) {
    RecordList features = records_of_class(arena, &backend->outputs.records, "SubtargetFeature");
    VECTOR_EACH (feature, &features) {
        const char *name = record_text(arena, *feature, "Name");
        map_put_string(arena, &backend->features_by_name, name, (void *)*feature);
        const char *field = record_text(arena, *feature, "FieldName");
        const char *value = record_text(arena, *feature, "Value");
        const Value *owners = backend_look_up(backend, "feature_levels", arena_format(arena, "%s %s", field, value));
        if (owners && !backend_key_matches(owners->string, name))
            backend->wrong_level =
                arena_format(arena, "the feature %s sets %s to %s, which is the level of another", name, field, value);
        // A field that a feature clears is true without it.
        bool is_cleared = text_equal(value, "false");
        if (is_cleared || text_equal(value, "true"))
            map_put_string(arena, &backend->features_by_field, field,
                           (void *)(is_cleared || map_get_string(&backend->features_by_field, field) ? "" : name));
    }
}

static bool source_accesses(Arena *arena, const Backend *backend, const Tree *tree, bool is_store) {
    const Record *record = backend_record(backend, tree->head);
    bool accesses = false;
    if (record_is(record, "Intrinsic")) {
        const char *properties = record_text(arena, record, "IntrProperties");
        accesses = !strstr(properties, "IntrNoMem") && !strstr(properties, is_store ? "IntrReadMem" : "IntrWriteMem");
    } else if (record_is(record, "SDNode") || record_is(record, "ComplexPattern")) {
        accesses = strstr(record_text(arena, record, "Properties"), is_store ? "SDNPMayStore" : "SDNPMayLoad");
    }
    for (size_t i = 0; i < tree->children.count && !accesses; i++)
        accesses = source_accesses(arena, backend, tree->children.items[i], is_store);
    return accesses;
}

void backend_add_instructions(Arena *arena, const Backend *backend, const Tree *tree, RecordList *instructions) {
    const Record *record = tree->name ? NULL : backend_record(backend, tree->head);
    if (record_is(record, "Instruction"))
        VECTOR_PUSH(arena, instructions, record);
    for (size_t i = 0; i < tree->children.count && !tree->name; i++)
        backend_add_instructions(arena, backend, tree->children.items[i], instructions);
}

// TableGen infers only from a pattern whose result is one instruction.
static void infer_accesses(Arena *arena, Backend *backend, const Pattern *pattern) {
    RecordList instructions = {0};
    if (pattern->source && pattern->result)
        backend_add_instructions(arena, backend, pattern->result, &instructions);
    for (int is_store = 0; is_store < 2 && instructions.count == 1; is_store++)
        if (source_accesses(arena, backend, pattern->source, is_store))
            map_put(arena, &backend->inferred[is_store], instructions.items[0], backend);
}

bool backend_may_access(const Backend *backend, const Record *instruction, bool is_store) {
    const char *field = is_store ? "mayStore" : "mayLoad";
    if (record_has_number(instruction, field))
        return record_number(instruction, field);
    return map_get(&backend->inferred[is_store], instruction);
}

Backend *backend_load(Arena *arena, const Platform *platform, const OutputOptions *options, Diagnostics *diagnostics) {
    Backend *backend = ARENA_NEW(arena, Backend);
    backend->platform = platform;
    if (!outputs_get(arena, options, backend_global(backend, "backend").string, platform->library->globals, diagnostics,
                     &backend->outputs))
        return NULL;
    modes_expand(arena, &backend->outputs.records, &backend->outputs.matcher);
    RecordList intrinsics = numbered_intrinsics(arena, &backend->outputs.records);
    VECTOR_EACH (pattern, &backend->outputs.matcher.patterns) {
        name_intrinsics(pattern->source, &intrinsics);
        name_intrinsics(pattern->result, &intrinsics);
        infer_accesses(arena, backend, pattern);
    }
    index_features(arena, backend);
    backend->members = register_sets_expand(arena, &backend->outputs.records);
    number_subregisters(arena, backend);
    find_misplaced(arena, backend);
    add_enumerations(arena, backend, "generic_enumerations");
    add_enumerations(arena, backend, "target_enumerations");
    return backend;
}

// type = "iPTR" | ("v" lanes)? ("i" | "f" | "bf") width
bool backend_shape(const Backend *backend, const char *type, Shape *shape) {
    *shape = (Shape){LANE_INTEGER, backend->platform->target->layout.pointer_width, 1, *type == 'v'};
    if (text_equal(type, "iPTR"))
        return true;
    char *rest = (char *)type;
    unsigned long lanes = shape->is_vector ? strtoul(type + 1, &rest, 10) : 1;
    bool is_brain_float = text_starts_with(rest, "bf");
    char letter = rest[is_brain_float];
    if (letter != 'i' && letter != 'f')
        return false;
    unsigned long width = strtoul(rest + is_brain_float + 1, &rest, 10);
    if (*rest || !lanes || lanes > MOST_LANES || !width || width > 128 || lanes * width > WIDEST_VALUE)
        return false;
    bool has_arithmetic = !is_brain_float && (width == 16 || width == 32 || width == 64);
    shape->kind = letter == 'i' ? LANE_INTEGER : has_arithmetic ? LANE_FLOAT : LANE_POINTER;
    shape->lane_width = (unsigned)width;
    shape->lanes = (unsigned)lanes;
    return true;
}

int64_t backend_type_code(Shape shape) {
    return shape.lane_width | (unsigned)shape.kind << KIND_SHIFT | (shape.is_vector ? shape.lanes : 0) << LANES_SHIFT;
}

static bool is_allowed(const Target *target, const RegisterClass *class, FeatureSet features) {
    VECTOR_EACH (held, &target->representations)
        if (held->class == class)
            return features_include(features, held->features);
    return true;
}

const RegisterClass *backend_class(Arena *arena, const Backend *backend, const Record *record, FeatureSet features,
                                   unsigned *number) {
    const RecordList *members = record ? map_get(&backend->members, record) : NULL;
    const Value *tuple =
        members ? backend_look_up(backend, "tuple_classes", record_text(arena, record, "MemberList")) : NULL;
    if (members && members->count)
        record = members->items[0];
    const char *name = record_is(record, "Register") ? record_text(arena, record, "AsmName") : "";
    name = tuple ? tuple->string : name;
    const Target *target = backend->platform->target;
    VECTOR_EACH (class, &target->classes) {
        int found = *name ? class_find_register(*class, name, strlen(name)) : -1;
        if (found >= 0 && is_allowed(target, *class, features)) {
            *number = (unsigned)found;
            return *class;
        }
    }
    return NULL;
}

int backend_first_bit(RegisterRef reference) {
    return (int)(reference.number * reference.class->stride + reference.class->offset);
}

unsigned backend_class_size(Arena *arena, const Backend *backend, const Record *class) {
    int64_t size = record_number(class, "Size");
    StringList types = record_list(arena, class, "RegTypes");
    Shape shape;
    if (size > 0 && size <= WIDEST_VALUE)
        return (unsigned)size;
    return types.count && backend_shape(backend, types.items[0], &shape) ? shape_width(shape) : 0;
}

bool backend_class_is_resized(Arena *arena, const Backend *backend, const Record *class) {
    return *record_text(arena, class, "RegInfos") && backend_class_size(arena, backend, class);
}

const char *backend_first_variant(Arena *arena, const char *template) {
    Text text = {.arena = arena};
    int depth = 0;
    bool is_kept = true;
    for (const char *at = template; *at; at++) {
        bool opens = *at == '{' && (depth || at == template || !strchr("$\\", at[-1]));
        bool closes = *at == '}' && depth;
        depth += opens - closes;
        if (depth && *at == '|')
            is_kept = false;
        else if (closes && !depth)
            is_kept = true;
        else if (is_kept && !(opens && depth == 1))
            text_append_span(&text, *at == '\t' ? " " : at, 1);
    }
    return text_string(&text);
}
