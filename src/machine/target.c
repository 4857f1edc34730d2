// Questions about a target. target_xml.c reads one.
#include "machine/target.h"

#include "base/files.h"
#include "base/text.h"

#include <ctype.h>
#include <strings.h>

StringList target_names(Arena *arena) {
    static const char FOLDER[] = "specs/";
    static const char EXTENSION[] = ".xml";
    StringList names = {0};
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path; file++) {
        if (!text_starts_with(file->path, FOLDER) || !text_ends_with(file->path, EXTENSION))
            continue;
        const char *name = file->path + strlen(FOLDER);
        if (!strchr(name, '/'))
            VECTOR_PUSH(arena, &names, arena_string(arena, name, strlen(name) - strlen(EXTENSION)));
    }
    return names;
}

const Feature *target_feature(const Target *target, const char *name) {
    VECTOR_EACH (feature, &target->features)
        if (text_equal(feature->name, name))
            return feature;
    return NULL;
}

const Feature *target_expect_feature(const Target *target, const char *name, Diagnostics *diagnostics,
                                     Position position) {
    const Feature *found = target_feature(target, name);
    if (found)
        return found;
    Suggestion suggestion = {.word = name};
    VECTOR_EACH (feature, &target->features)
        suggestion_consider(&suggestion, feature->name);
    diagnostics_fail(diagnostics, position, "%s has no feature '%s'%s", target->name, name,
                     suggestion_text(diagnostics->arena, &suggestion));
}

FeatureSet target_all_features(const Target *target) {
    FeatureSet all = {0};
    VECTOR_EACH (feature, &target->features)
        if (!feature->restricts)
            all = features_union(all, feature->implied);
    return all;
}

FeatureSet features_union(FeatureSet a, FeatureSet b) {
    for (size_t i = 0; i < FEATURE_WORDS; i++)
        a.words[i] |= b.words[i];
    return a;
}

bool features_include(FeatureSet have, FeatureSet need) {
    for (size_t i = 0; i < FEATURE_WORDS; i++)
        if (need.words[i] & ~have.words[i])
            return false;
    return true;
}

const char *target_cpu(const Target *target, FeatureSet features) {
    const char *cpu = target->assembler_cpu;
    VECTOR_EACH (feature, &target->features)
        if (feature->cpu && features_include(features, feature->implied))
            cpu = feature->cpu;
    return cpu;
}

const char *target_missing_features(Arena *arena, const Target *target, FeatureSet have, FeatureSet need) {
    Text names = {.arena = arena};
    // A feature is declared after those that it implies.
    for (size_t i = target->features.count; i-- > 0;) {
        const Feature *feature = &target->features.items[i];
        if (!features_include(need, feature->implied) || features_include(have, feature->implied))
            continue;
        have = features_union(have, feature->implied);
        text_separate(&names, " and ");
        text_append(&names, feature->name);
    }
    return text_string(&names);
}

bool target_has(const Target *target, FeatureSet features, const char *name) {
    const Feature *feature = target_feature(target, name);
    return feature && features_include(features, feature->implied);
}

const Processor *target_processor(const Target *target, const char *name) {
    VECTOR_EACH (processor, &target->processors)
        if (text_list_contains(&processor->names, name))
            return processor;
    return NULL;
}

const TripleArchitecture *target_architecture(Arena *arena, const Target *target, const char *triple) {
    const char *name = arena_string(arena, triple, strcspn(triple, "-"));
    VECTOR_EACH (architecture, &target->architectures)
        VECTOR_EACH (pattern, &architecture->patterns)
            if (text_matches_wildcards(name, *pattern))
                return architecture;
    return NULL;
}

uint64_t target_reserved_cells(const Target *target, const RegisterFile *file, FeatureSet features) {
    uint64_t cells = 0;
    VECTOR_EACH (reservation, &target->reservations)
        if (reservation->place.class->file == file && features_include(features, reservation->features))
            cells |= UINT64_C(1) << reservation->place.number;
    return cells;
}

const RegisterClass *target_class(const Target *target, const char *name) {
    VECTOR_EACH (class, &target->classes)
        if (text_equal((*class)->name, name))
            return *class;
    return NULL;
}

int class_find_register(const RegisterClass *class, const char *name, size_t length) {
    int first = length ? tolower((unsigned char)*name) : 0; // It rules out most, without a call.
    for (int number = 0; number < MOST_REGISTERS_IN_CLASS; number++) {
        const char *candidate = class->registers[number];
        if (candidate && tolower((unsigned char)*candidate) == first && strncasecmp(candidate, name, length) == 0 &&
            !candidate[length])
            return number;
    }
    return -1;
}

const RegisterClass *target_find_register(const Target *target, const char *name, size_t length, unsigned *number) {
    VECTOR_EACH (class, &target->classes) {
        int found = (*class)->file->role == FILE_DATA ? class_find_register(*class, name, length) : -1;
        if (found >= 0) {
            *number = (unsigned)found;
            return *class;
        }
    }
    return NULL;
}

const char *target_cell_name(const Target *target, const RegisterFile *file, unsigned cell) {
    VECTOR_EACH (each, &target->classes) {
        const RegisterClass *class = *each;
        if (class->file == file && class->width == file->cell_width && class->stride == class->width &&
            class->registers[cell])
            return class->registers[cell];
    }
    return NULL;
}

static HeldKind held_kind(Shape shape) {
    if (shape.is_vector)
        return shape.lane_width == 1 ? HOLDS_MASK : HOLDS_VECTOR;
    return shape.kind == LANE_FLOAT ? HOLDS_FLOAT : HOLDS_INTEGER;
}

const Representation *target_representation(const Target *target, Shape shape, FeatureSet features,
                                            const RegisterClass *class) {
    VECTOR_EACH (held, &target->representations) {
        bool fits = held->kind == held_kind(shape) && shape_width(shape) >= held->narrowest &&
                    shape_width(shape) <= held->widest &&
                    (held->layout == LAYOUT_PACKED || held->class->width % shape.lanes == 0);
        if (fits && features_include(features, held->features) && (!class || held->class == class))
            return held;
    }
    return NULL;
}
