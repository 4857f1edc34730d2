#include "tablegen/describe.h"

#include "base/digest.h"
#include "tablegen/cpp_symbols.h"
#include "tablegen/subtarget.h"

// Users keep fingerprints, so these two lists must not change. The first is of the fields of an instruction that only
// give costs or other patterns.
static const char IGNORED_FIELDS[] = "Pattern|AddedComplexity|CodeSize|Itinerary|SchedRW|Sched|hasNoSchedulingInfo";
// All that is read of the records that are not instructions. None of it leads in a circle.
static const char *const FIELDS[] = {"AsmName",    "DefaultOps",    "EncoderMethod", "LLVMName", "MemberList",
                                     "Namespace",  "MIOperandInfo", "NumOperands",   "Offset",   "Opcode",
                                     "ParamTypes", "PrintMethod",   "Properties",    "RegClass", "RegTypes",
                                     "SelectFunc", "Size",          "CondString"};

static const char *remember(Describer *describer, const void *key, const Text *text) {
    Digest digest;
    digest_begin(&digest);
    digest_add_string(&digest, text_string(text));
    char *fingerprint = arena_format(describer->arena, "%s", digest_fingerprint(&digest).text);
    map_put(describer->arena, &describer->fingerprints, key, fingerprint);
    return fingerprint;
}

// In a saved folder a name's hash is only a note, so the definitions that would be run count too.
static void add_code(const Describer *describer, const CppTokens *code, Map *seen, Text *text) {
    const Helpers *helpers = &describer->backend->outputs.helpers;
    VECTOR_EACH (token, code) {
        const char *hash = map_get_string(&helpers->hashes, *token);
        const CppTokens *definition = map_get_string(&helpers->by_name, *token);
        text_format(text, "%s %s ", *token, hash ? hash : "");
        if (definition && !map_get_string(seen, *token)) {
            map_put_string(text->arena, seen, *token, seen);
            add_code(describer, definition, seen, text);
        }
    }
}

static const char *of_record(Describer *describer, const Record *record);

static void add_subregisters(Describer *describer, Text *text) {
    VECTOR_EACH (index, &describer->backend->subregisters)
        text_append(text, of_record(describer, *index));
}

// Code may compute the number of any subregister from that of one which it names.
static bool names_subregister(const Describer *describer, const CppTokens *body) {
    Text code = {.arena = arena_create()};
    add_code(describer, body, &(Map){0}, &code);
    bool names_one = false;
    VECTOR_EACH (index, &describer->backend->subregisters)
        names_one |= strstr(text_string(&code), (*index)->name) ||
                     strstr(text_string(&describer->backend->outputs.helpers.text), (*index)->name);
    arena_destroy(code.arena);
    return names_one;
}

static const char *of_body(Describer *describer, const CppTokens *body) {
    const char *known = body ? map_get(&describer->fingerprints, body) : "";
    if (known)
        return known;
    Text text = {.arena = describer->arena};
    add_code(describer, body, &(Map){0}, &text);
    if (names_subregister(describer, body))
        add_subregisters(describer, &text);
    return remember(describer, body, &text);
}

// Each name of a record gives way to its fingerprint.
static void add_value(Describer *describer, const char *value, Text *text) {
    for (size_t length = 0; *value; value += length) {
        length = MAX(text_word_length(value, ""), 1);
        const Record *record = map_get_span(&describer->backend->outputs.records.by_name, value, length);
        if (record && !record_is(record, "Instruction"))
            text_append(text, of_record(describer, record));
        else
            text_append_span(text, value, length);
    }
}

static void add_features(const LeastSubtarget *subtarget, Text *text) {
    VECTOR_EACH (feature, &subtarget->features)
        text_format(text, "+%s ", *feature);
    text_format(text, "%s\n", subtarget->unknown ? subtarget->unknown : "");
}

static void add_field(Describer *describer, const Record *record, const char *field, Text *text) {
    const char *value = record_text(describer->arena, record, field);
    text_format(text, "\n%s = ", field);
    if (record_has_string(record, field))
        text_append(text, value);
    else
        add_value(describer, value, text);
}

static void add_instruction(Describer *describer, const Record *record, Text *text) {
    const Backend *backend = describer->backend;
    text_format(text, "%d %d", backend_may_access(backend, record, false), backend_may_access(backend, record, true));
    StringList fields = record_set_fields(describer->arena, record);
    VECTOR_EACH (field, &fields)
        if (!backend_key_matches(IGNORED_FIELDS, *field))
            add_field(describer, record, *field, text);
}

// A default is a part of the result, in which a subregister stands for its number.
static void add_defaults(Describer *describer, const Tree *tree, Text *text) {
    const Record *record = backend_record(describer->backend, tree->head);
    if (record_is(record, "SubRegIndex"))
        add_subregisters(describer, text);
    else if (record_is(record, "Instruction"))
        text_append(text, of_record(describer, record));
    VECTOR_EACH (child, &tree->children)
        add_defaults(describer, *child, text);
}

static const char *of_record(Describer *describer, const Record *record) {
    const Backend *backend = describer->backend;
    const char *known = map_get(&describer->fingerprints, record);
    if (known)
        return known;
    map_put(describer->arena, &describer->fingerprints, record, (void *)"itself");
    Text text = {.arena = describer->arena};
    text_append(&text, record_stable_name(record->name));
    if (record_is(record, "Instruction")) {
        add_instruction(describer, record, &text);
        return remember(describer, record, &text);
    }
    text_append_span(&text, record->start, strcspn(record->start, "\n"));
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
        add_field(describer, record, FIELDS[i], &text);
    const Tree *defaults = record_dag(describer->arena, record, "DefaultOps");
    if (defaults)
        add_defaults(describer, defaults, &text);
    // The pattern has the types of an intrinsic's results, but does not show which are pointers.
    if (strstr(record_text(describer->arena, record, "RetTypes"), "ptr_ty"))
        add_field(describer, record, "RetTypes", &text);
    // Most intrinsics leave memory alone, and for those the fingerprint says nothing.
    const char *properties = record_text(describer->arena, record, "IntrProperties");
    if (record_is(record, "Intrinsic") && !strstr(properties, "IntrNoMem"))
        text_format(&text, "memory %d %d", !strstr(properties, "IntrWriteMem"), !strstr(properties, "IntrReadMem"));
    if (map_get(&backend->misplaced, record))
        text_append(&text, "misplaced");
    if (backend_class_is_resized(describer->arena, backend, record))
        text_append(&text, "resized");
    const RecordList *members = map_get(&backend->members, record); // A sequence does not spell out their names.
    for (size_t i = 0; members && i < members->count; i++)
        text_append(&text, of_record(describer, members->items[i]));
    text_append(&text, of_body(describer, map_get_string(&backend->outputs.matcher.transforms, record->name)));
    return remember(describer, record, &text);
}

static bool takes_subregister_at(const Tree *tree, size_t index) {
    if (text_equal(tree->head, "REG_SEQUENCE"))
        return index && index % 2 == 0;
    return index + 1 == tree->children.count &&
           backend_key_matches("EXTRACT_SUBREG|INSERT_SUBREG|SUBREG_TO_REG", tree->head);
}

// Whether a number is given for a subregister, or a subregister for a number. Any other index may then matter. A
// transform that names one has them all in its own fingerprint.
static bool uses_numbering(const Describer *describer, const Tree *tree) {
    const Backend *backend = describer->backend;
    for (size_t i = 0; i < tree->children.count; i++) {
        const Tree *child = tree->children.items[i];
        bool is_named = !child->name && record_is(backend_record(backend, child->head), "SubRegIndex");
        const CppTokens *transform = map_get_string(&backend->outputs.matcher.transforms, child->head);
        if (is_named != takes_subregister_at(tree, i) && !(transform && names_subregister(describer, transform)))
            return true;
    }
    return false;
}

static void add_tree(Describer *describer, const Tree *tree, Text *text) {
    const Record *record = backend_record(describer->backend, tree->head);
    text_append(text, record ? of_record(describer, record) : "");
    VECTOR_EACH (name, &tree->predicates)
        text_append(text, of_body(describer, map_get_string(&describer->backend->outputs.matcher.predicates, *name)));
    if (uses_numbering(describer, tree))
        add_subregisters(describer, text);
    VECTOR_EACH (child, &tree->children)
        add_tree(describer, *child, text);
}

static void add_implied(const Describer *describer, const Record *feature, Map *seen, Text *text) {
    StringList implied = feature ? record_list(text->arena, feature, "Implies") : (StringList){0};
    VECTOR_EACH (name, &implied) {
        const Record *other = backend_record(describer->backend, *name);
        if (!other || map_get(seen, other))
            continue;
        map_put(text->arena, seen, other, seen);
        text_format(text, "+%s ", record_text(text->arena, other, "Name"));
        add_implied(describer, other, seen, text);
    }
}

// What the records say that the features imply, whose getters the condition names.
static void add_implications(const Describer *describer, const CppTokens *condition, Text *text) {
    const Backend *backend = describer->backend;
    Map seen = {0};
    VECTOR_EACH (token, condition) {
        const char *name = subtarget_feature_of_getter(text->arena, backend, *token);
        add_implied(describer, name ? map_get_string(&backend->features_by_name, name) : NULL, &seen, text);
    }
}

void describe_input(Describer *describer, const Pattern *pattern, Text *text) {
    if (!pattern->source || !pattern->result)
        return;
    CppTokens condition = cpp_symbols_tokens(text->arena, &(CppDeclaration){.start = pattern->condition});
    add_code(describer, &condition, &(Map){0}, text);
    add_implications(describer, &condition, text);
    const Tree *const sides[] = {pattern->source, pattern->result};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        tree_format(text, sides[i], record_stable_name);
        add_tree(describer, sides[i], text);
    }
    VECTOR_EACH (place, &pattern->order)
        text_format(text, " %u", *place);
}

void describe_pattern(Describer *describer, const Pattern *pattern, Text *text) {
    if (!pattern->source || !pattern->result)
        return;
    describe_input(describer, pattern, text);
    if (describer->backend->wrong_level)
        text_append(text, describer->backend->wrong_level);
    Arena *scratch = arena_create();
    LeastSubtarget subtarget = subtarget_of_pattern(scratch, describer->backend, pattern);
    add_features(&subtarget, text);
    RecordList instructions = {0};
    backend_add_instructions(scratch, describer->backend, pattern->result, &instructions);
    VECTOR_EACH (instruction, &instructions) {
        subtarget = subtarget_of_instruction(scratch, describer->backend, *instruction);
        add_features(&subtarget, text);
    }
    arena_destroy(scratch);
}
