// A record need not list all that its instruction needs, since the backend's own patterns may do so in its place.
#include "superopt/pat.h"

#include "tablegen/tablegen.h"

// A record that is not for those features is another encoding of the same text, as VEX is beside EVEX.
void pat_add_predicates(PatWriter *writer, const Record *instruction, FeatureSet needed) {
    bool is_other_encoding = false;
    StringList predicates = record_list(writer->arena, instruction, "Predicates");
    VECTOR_EACH (name, &predicates) {
        is_other_encoding |=
            subtarget_denies(writer->arena, writer->backend, backend_record(writer->backend, *name), needed);
        if (!text_list_contains(&writer->predicates, *name))
            VECTOR_PUSH(writer->arena, &writer->predicates, *name);
    }
    if (!is_other_encoding)
        writer->needed = features_union(writer->needed, needed);
}

// The features that hold wherever the pattern can match.
static StringList implied_features(const PatWriter *writer) {
    StringList types = {0};
    VECTOR_PUSH(writer->arena, &types, "Other");
    VECTOR_EACH (variable, &writer->rule->code.variables)
        VECTOR_PUSH(writer->arena, &types, pat_type(writer->arena, variable->type->shape));
    return subtarget_of_names(writer->arena, writer->backend, &writer->predicates, &types).features;
}

// Of the predicates that imply the feature and ask for none that the function lacks, the one that asks for least.
static const char *weakest_predicate(const PatWriter *writer, const char *feature) {
    Arena *arena = writer->arena;
    const char *best = NULL;
    size_t fewest = SIZE_MAX;
    size_t shortest = SIZE_MAX;
    RecordList records = records_of_class(arena, &writer->backend->outputs.records, "Predicate");
    VECTOR_EACH (record, &records) {
        const char *name = (*record)->name;
        const char *condition = record_text(arena, *record, "CondString");
        LeastSubtarget own = subtarget_of_names(arena, writer->backend, &(StringList){&name, 1, 1}, &(StringList){0});
        if (own.unknown || strchr(condition, '!') || !text_list_contains(&own.features, feature) ||
            !features_include(writer->features, subtarget_feature_set(writer->backend, &own.features)))
            continue;
        if (own.features.count < fewest || (own.features.count == fewest && strlen(condition) < shortest)) {
            best = name;
            fewest = own.features.count;
            shortest = strlen(condition);
        }
    }
    return best;
}

static void require(PatWriter *writer, const char *feature) {
    StringList implied = implied_features(writer);
    if (text_list_contains(&implied, feature))
        return;
    const char *predicate = weakest_predicate(writer, feature);
    if (predicate)
        VECTOR_PUSH(writer->arena, &writer->predicates, predicate);
    else
        pat_refuse(writer, "it needs %s, and no predicate of the backend is known to say so", feature);
}

static bool regroups_lanes(const IrCode *code) {
    VECTOR_EACH (instruction, &code->instructions)
        if (instruction->operation && text_equal(instruction->operation->name, "bitcast") &&
            instruction->type->shape.lanes != instruction->operands.items[0].type->shape.lanes)
            return true;
    return false;
}

// The finding is proved for one byte order. A backend that has both has a predicate to tell them apart.
static void require_byte_order(PatWriter *writer) {
    static const char LITTLE[] = "little-endian order";
    if (regroups_lanes(&writer->rule->code) && weakest_predicate(writer, LITTLE))
        require(writer, writer->finding->platform->target->layout.big_endian ? "big-endian order" : LITTLE);
}

void pat_complete_predicates(PatWriter *writer) {
    Arena *arena = writer->arena;
    require_byte_order(writer);
    StringList implied = implied_features(writer);
    const char *missing = target_missing_features(arena, writer->backend->platform->target,
                                                  subtarget_feature_set(writer->backend, &implied), writer->needed);
    StringList words = text_split(arena, missing, " ");
    for (size_t i = 0; i < words.count; i += 2) // Every other word is "and".
        require(writer, words.items[i]);
    LeastSubtarget legal = subtarget_of_names(arena, writer->backend, &(StringList){0}, &writer->register_types);
    VECTOR_EACH (feature, &legal.features)
        require(writer, *feature);
}
