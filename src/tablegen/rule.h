// Writes a case of a pattern as a rule (docs/rules.md), in which each node is a call of its definition.
#pragma once

#include "tablegen/selection.h"

// The case has been claimed. One that no rule can say gets a comment with the reason, and then this is false.
bool rule_text_append(Text *text, Selection *selection, const char *name);
