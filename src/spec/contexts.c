#include "spec/contexts.h"

#include "base/text.h"
#include "spec/overrides.h"
#include "targets/mode.h"
#include "targets/port.h"

enum {
    MOST_FEATURE_SETS = 16,
    MOST_SHORTCUTS = 4,
};

static FeatureSet features_in_mode(const Target *target) {
    const ModePort *mode = mode_of(target);
    FeatureSet features = target_feature(target, mode->feature)->implied;
    VECTOR_EACH (feature, &target->features)
        if (!feature->restricts && !port_lists(mode->lacks, feature->name))
            features = features_union(features, feature->implied);
    return features;
}

Contexts contexts_begin(Arena *arena, const Target *target, bool is_in_mode) {
    Contexts contexts = {target, .shortcuts.arena = arena};
    VECTOR_PUSH(arena, &contexts.feature_sets, is_in_mode ? features_in_mode(target) : target_all_features(target));
    return contexts;
}

// Those that imply the feature go with it.
static FeatureSet without(const Target *target, FeatureSet features, const Feature *absent) {
    FeatureSet rest = target->base_features;
    VECTOR_EACH (feature, &target->features)
        if (features_include(features, feature->implied) && !features_include(feature->implied, absent->implied))
            rest = features_union(rest, feature->implied);
    return rest;
}

static bool is_implied_by_another(const Target *target, FeatureSet features, const Feature *feature) {
    VECTOR_EACH (other, &target->features)
        if (features_include(features, other->implied) && features_include(other->implied, feature->implied) &&
            !features_include(feature->implied, other->implied))
            return true;
    return false;
}

static void add(Contexts *contexts, FeatureSet features) {
    VECTOR_EACH (seen, &contexts->feature_sets)
        if (features_include(*seen, features) && features_include(features, *seen))
            return;
    VECTOR_PUSH(contexts->shortcuts.arena, &contexts->feature_sets, features);
}

// One feature is taken away at a time, and the pass without it finds the next. A vendor describes nothing below the
// target's base.
void contexts_discover(Contexts *contexts, const Pairing *pairing) {
    const Target *target = contexts->target;
    FeatureSet present = pairing->line.features;
    FeatureSet required = operand_features(pairing->instruction);
    VECTOR_EACH (feature, &target->features) {
        if (feature->restricts || !features_include(present, feature->implied) ||
            features_include(target->base_features, feature->implied))
            continue;
        if (features_include(required, feature->implied)
                ? !is_implied_by_another(target, required, feature) &&
                      overrides_fall_back(pairing, without(target, present, feature))
                : map_get(&pairing->ours->asked_features, feature) != NULL)
            add(contexts, without(target, present, feature));
    }
}

bool contexts_advance(Contexts *contexts) {
    if (++contexts->shortcuts.taken >> contexts->shortcuts.most_calls == 0)
        return true;
    contexts->shortcuts.taken = 0;
    return ++contexts->current < contexts->feature_sets.count;
}

bool contexts_are_too_many(const Contexts *contexts) {
    return contexts->feature_sets.count > MOST_FEATURE_SETS || contexts->shortcuts.most_calls > MOST_SHORTCUTS;
}

const char *contexts_describe(const Contexts *contexts) {
    const Target *target = contexts->target;
    FeatureSet present = contexts->feature_sets.items[contexts->current];
    Text text = {.arena = contexts->shortcuts.arena};
    VECTOR_EACH (feature, &target->features) {
        bool is_least = !feature->restricts && !features_include(present, feature->implied);
        VECTOR_EACH (other, &target->features)
            is_least &= other == feature || !features_include(feature->implied, other->implied) ||
                        features_include(present, other->implied);
        if (is_least)
            text_format(&text, ", without %s", feature->name);
    }
    if (contexts->shortcuts.taken)
        text_append(&text, ", where known() or ruled_out() says otherwise");
    return text_string(&text);
}
