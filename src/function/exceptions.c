#include "function/exceptions.h"

#include "base/text.h"
#include "term/walk.h"

// Whether one of them is that exception too. It is plainly true if one has the very same condition.
static Term *is_among(Terms *terms, const Failure *exception, const FailureList *others) {
    TermList conditions = {0};
    VECTOR_EACH (other, others)
        if (text_equal(other->message, exception->message))
            VECTOR_PUSH(terms->arena, &conditions, other->condition);
    return term_list_contains(&conditions, exception->condition)
               ? term_truth(terms, true)
               : term_implies(terms, exception->condition, term_any(terms, &conditions));
}

static const char *doubt_about(const Segment *segment, const Failure *exception) {
    if (segment->flow.calls_routine)
        return "libraries differ in what their routines raise";
    return text_equal(exception->message, "inexact") ? "C leaves that open for some operations" : NULL;
}

static void require(Segment *segment, const Failure *exception, const FailureList *others, size_t step,
                    const char *format) {
    Claim *claim = &segment->claim;
    claim_add(claim, (Obligation){claim->defined, is_among(segment->terms, exception, others),
                                  arena_format(segment->terms->arena, format, exception->message), step,
                                  .is_doubtful = true, .doubt = doubt_about(segment, exception)});
}

void exceptions_require(Segment *segment) {
    const FailureList *raised = &segment->machine->host.environment.raised;
    VECTOR_EACH (exception, raised)
        require(segment, exception, &segment->ir->host.environment.raised, exception->step,
                "the code raises the %s exception where the IR does not");
    VECTOR_EACH (exception, &segment->ir->must_raise)
        require(segment, exception, raised, NO_STEP, "the IR raises the %s exception where the code does not");
}
