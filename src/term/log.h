// Logs of stores, and reads from them: what a load gives when it is not known which stores it overlaps.
//
// A log is a term that only another log or a read may have as an operand. Two sides that make the same stores get the
// same log, so their reads are the same terms however long the log is, and no engine needs to look inside.
#pragma once

#include "term/term.h"

enum {
    LOG_WIDTH = 32, // For the evaluator, which numbers the entries.
};

Term *log_empty(Terms *terms);
// All the values in one log have one width.
Term *log_store(Terms *terms, Term *log, Term *address, Term *value);
Term *log_join(Terms *terms, Term *condition, Term *then, Term *otherwise);
// The value of the last store to the address, or `initial` if there is none.
Term *log_read(Terms *terms, Term *log, Term *address, Term *initial);
// The same value, as a choice among the stores.
Term *log_spell_out(Terms *terms, Term *log, Term *address, Term *initial);
// Whether the two addresses evidently differ.
bool log_are_apart(Terms *terms, Term *a, Term *b);
// The same read, without the stores that are evidently to other addresses.
Term *log_prune(Terms *terms, Term *read);

// Whether it is a log that is not empty.
static inline bool term_is_log(const Term *term) {
    return term->op == TERM_STORE || term->op == TERM_JOIN;
}

// For term_make: the normal form of a log or a read.
Term *log_normalise(Terms *terms, Term *term);
