// A template may spell out a number, as in `shl $1`. It then takes that one line from the form that was found for the
// immediate as a variable, and a proof for the variable would say nothing of it.
#pragma once

#include "spec/pairing.h"

typedef VECTOR(uint64_t) NumberList;

typedef struct {
    NumberList numbers; // Those that the templates spell out.
    bool sees_signs;    // One may tell a negative immediate from the unsigned one that has the same bits.
} Overrides;

// Of the templates that were tried on the pairing's line.
Overrides overrides_survey(const Pairing *pairing);
// Whether the text is read with other forms or alternatives than the pairing's line.
bool overrides_take(const Pairing *pairing, const char *text);
// Whether another definition takes the pairing's line where there are only these features.
bool overrides_fall_back(const Pairing *pairing, FeatureSet features);
