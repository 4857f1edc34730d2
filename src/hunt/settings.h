// The processors, optimisation levels and selectors that a campaign varies, from specs/hunt/settings.xml.
#pragma once

#include "hunt/draw.h"
#include "reduce/check.h"

typedef struct {
    const char *flags;
    unsigned weight;
    const char *triple; // The rest are a processor's.
    SizeList vectors;
    unsigned widest_lane;
    FeatureSet features;
} HuntChoice;

typedef VECTOR(HuntChoice) HuntChoiceList;

// No list is empty. What the user's own flags settle is not varied.
typedef struct {
    HuntChoiceList processors;
    HuntChoiceList levels;
    HuntChoiceList selectors;
} HuntSettings;

// Returns false after reporting why nothing could be claimed with these flags.
bool settings_load(Arena *arena, Checker *checker, const Compiler *compiler, const char *triple,
                   HuntSettings *settings);
const HuntChoice *settings_draw(Random *random, const HuntChoiceList *choices);
// The user's flags come last, so that they count.
Compiler settings_apply(Arena *arena, const Compiler *compiler, const char *flags);
