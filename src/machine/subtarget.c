#include "machine/subtarget.h"

#include "base/known.h"
#include "base/text.h"

bool subtarget_has(const Subtarget *subtarget, const char *name) {
    return text_list_contains(&subtarget->on, name);
}

static bool holds(const Subtarget *subtarget, const Implication *implication) {
    return !implication->is_disputed || subtarget->follows_upstream;
}

void subtarget_add(Subtarget *subtarget, const char *name) {
    if (subtarget_has(subtarget, name))
        return;
    VECTOR_PUSH(subtarget->arena, &subtarget->on, name);
    VECTOR_EACH (implication, &subtarget->target->implications)
        if (holds(subtarget, implication) && text_equal(implication->from, name))
            subtarget_add(subtarget, implication->to);
}

void subtarget_add_all(Subtarget *subtarget, const StringList *names) {
    VECTOR_EACH (name, names)
        subtarget_add(subtarget, *name);
}

// All that a feature implies is on while it is, so nothing that is on implies one that is off.
void subtarget_remove(Subtarget *subtarget, const char *name) {
    StringList *on = &subtarget->on;
    size_t index = 0;
    while (index < on->count && !text_equal(on->items[index], name))
        index++;
    if (index == on->count)
        return;
    on->items[index] = on->items[--on->count];
    VECTOR_EACH (implication, &subtarget->target->implications)
        if (holds(subtarget, implication) && text_equal(implication->to, name))
            subtarget_remove(subtarget, implication->from);
}

// A user's declarations may name a processor again, to add to it.
bool subtarget_add_processor(Subtarget *subtarget, const char *name) {
    VECTOR_EACH (processor, &subtarget->target->processors)
        if (text_list_contains(&processor->names, name))
            subtarget_add_all(subtarget, &processor->features);
    return target_processor(subtarget->target, name);
}

void subtarget_apply(Subtarget *subtarget, const char *features) {
    StringList words = text_split(subtarget->arena, features, ", ");
    VECTOR_EACH (word, &words) {
        if (**word == '-') {
            subtarget_remove(subtarget, *word + 1);
            VECTOR_PUSH(subtarget->arena, &subtarget->removed, *word + 1);
        } else {
            VECTOR_PUSH(subtarget->arena, &subtarget->added, *word + (**word == '+'));
            subtarget_add(subtarget, VECTOR_LAST(&subtarget->added));
        }
    }
}

FeatureSet subtarget_features(const Subtarget *subtarget) {
    FeatureSet features = {0};
    VECTOR_EACH (feature, &subtarget->target->features)
        if (subtarget_has(subtarget, feature->name))
            features = features_union(features, feature->implied);
    return features;
}

// A user's declaration makes a feature known, but does not lift a refusal.
static const char *unknown_feature(const Subtarget *subtarget, const char *list, const char *name) {
    if (known_status(list, name) != KNOWN_UNLISTED || target_feature(subtarget->target, name))
        return NULL;
    return arena_format(subtarget->arena, "%s; a features.xml beside --semantics can declare it",
                        known_refusal(subtarget->arena, list, name));
}

const char *subtarget_refusal(const Subtarget *subtarget) {
    Arena *arena = subtarget->arena;
    const char *list = arena_format(arena, "features/%s", subtarget->target->name);
    const char *refusal = NULL;
    VECTOR_EACH (name, &subtarget->on)
        if (!refusal)
            refusal = known_status(list, *name) == KNOWN_REFUSED ? known_refusal(arena, list, *name)
                                                                 : unknown_feature(subtarget, list, *name);
    VECTOR_EACH (name, &subtarget->removed) {
        const char *negated = arena_format(arena, "-%s", *name);
        if (!refusal && !subtarget_has(subtarget, *name))
            refusal = known_status(list, negated) == KNOWN_REFUSED ? known_refusal(arena, list, negated)
                                                                   : unknown_feature(subtarget, list, *name);
    }
    return refusal;
}
