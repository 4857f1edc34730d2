#include "spec/overrides.h"

#include <ctype.h>
#include <stdlib.h>

static const char DIGITS[] = "0123456789";

static void add_number(Arena *arena, NumberList *numbers, uint64_t number) {
    VECTOR_EACH (known, numbers)
        if (*known == number)
            return;
    VECTOR_PUSH(arena, numbers, number);
}

// A hyphen has a letter after it, as in `rn-sae`.
static bool has_minus_sign(const char *literal) {
    for (const char *at = literal; (at = strchr(at, '-')); at++)
        if (!isalpha((unsigned char)at[1]))
            return true;
    return false;
}

// A template that was not tried has not been compiled, and has no pieces.
static void collect(Arena *arena, const FormList *forms, Overrides *found, Map *seen) {
    VECTOR_EACH (form, forms) {
        VECTOR_EACH (piece, &(*form)->pieces) {
            char *at = (char *)piece->literal;
            found->sees_signs |= at && has_minus_sign(at);
            while (at && *(at += strcspn(at, DIGITS)))
                add_number(arena, &found->numbers, strtoull(at, &at, 0));
            if (piece->kind && !map_get(seen, piece->kind)) {
                map_put(arena, seen, piece->kind, piece->kind);
                found->sees_signs |= piece->kind->is == OPERAND_RANGE && piece->kind->lowest < 0;
                collect(arena, &piece->kind->alternatives, found, seen);
            }
        }
    }
}

Overrides overrides_survey(const Pairing *pairing) {
    const Line *line = &pairing->line;
    FormList candidates = instruction_set_candidates(line->arena, line->set, line->start.source->text);
    Overrides found = {0};
    collect(line->arena, &candidates, &found, &(Map){0});
    return found;
}

static bool have_same_forms(const Operand *a, const Operand *b) {
    if (!a || !b || a->form != b->form)
        return a == b;
    for (size_t i = 0; a->form && a->holes && i < a->form->pieces.count; i++)
        if (!have_same_forms(a->holes[i], b->holes[i]))
            return false;
    return true;
}

bool overrides_take(const Pairing *pairing, const char *text) {
    Pairing other = *pairing;
    pairing_match(&other, text);
    return !have_same_forms(pairing->instruction, other.instruction);
}

bool overrides_fall_back(const Pairing *pairing, FeatureSet features) {
    Line line = pairing->line;
    line.features = features;
    const Operand *other = match_line(&line).instruction;
    return other && features_include(features, operand_features(other));
}
