// Values in registers: what may be assumed of an input, and what must be proved of a result.
#pragma once

#include "machine/target.h"
#include "term/term.h"

// The contents of a whole register that holds the value. The bits that the representation leaves open come from
// `arbitrary`, which is as wide as the register.
Term *representation_contents(Terms *terms, const Representation *held, Shape shape, Term *value, Term *arbitrary);

// The value that a whole register holds. `is_valid` gets whether the register is in the representation at all.
Term *representation_value(Terms *terms, const Representation *held, Shape shape, Term *contents, Term **is_valid);
