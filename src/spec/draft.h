// Writes what the vendor's side of a pairing computes as a definition in the semantics language.
#pragma once

#include "base/text.h"
#include "spec/pairing.h"

// The pairing has its line, its inputs and its results. Each register and immediate of the line becomes a hole. `title`
// names the vendor's entry, and `features` are those that it requires, as far as they are known.
void draft_write(Text *text, Pairing *pairing, const char *title, const StringList *features);
