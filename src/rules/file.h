// A rule file, cut into rules and their `for` rows. The text of an instance is not parsed until it is needed.
#pragma once

#include "sem/scanner.h"

typedef struct {
    const char *name;
    Position position;
    StringList variables;
    VECTOR(const char **) rows; // The variables' values for each instance. A rule with no `for` has one empty row.
    size_t body_start;
    size_t body_end;
} RuleFamily;

typedef struct {
    const char *target; // NULL if the file does not say.
    Position target_position;
    VECTOR(RuleFamily) families;
} RuleFile;

// A rule whose header is in error is reported and left out.
RuleFile rule_file_split(Arena *arena, const Source *source, Diagnostics *diagnostics);

// Such as "bextr_imm[32,l]".
const char *rule_instance_name(Arena *arena, const RuleFamily *family, size_t row);
// The body with each `${...}` replaced, or NULL after an error.
const Source *rule_instance_text(Arena *arena, const RuleFamily *family, size_t row, Diagnostics *diagnostics);
