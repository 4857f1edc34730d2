// The features that are on for a function, by all of LLVM's names, turned on and off as LLVM does it.
#pragma once

#include "machine/target.h"

// Start one as `Subtarget subtarget = {.arena = arena, .target = target}`.
typedef struct {
    Arena *arena;
    const Target *target;
    bool follows_upstream; // The disputed implications hold.
    StringList on;
    StringList added;   // Those that a feature string turned on by name, in its order.
    StringList removed; // Those that it turned off by name.
} Subtarget;

bool subtarget_has(const Subtarget *subtarget, const char *name);
// With all that it implies.
void subtarget_add(Subtarget *subtarget, const char *name);
void subtarget_add_all(Subtarget *subtarget, const StringList *names);
// With all that implies it.
void subtarget_remove(Subtarget *subtarget, const char *name);
// Returns false if the target has no such processor.
bool subtarget_add_processor(Subtarget *subtarget, const char *name);
// Follows a feature string, such as "+avx2,-bmi", from left to right.
void subtarget_apply(Subtarget *subtarget, const char *features);

// Those among them that definitions can ask for.
FeatureSet subtarget_features(const Subtarget *subtarget);
// Why nothing can be claimed with these features, or NULL. specs/known/features/ decides.
const char *subtarget_refusal(const Subtarget *subtarget);
