// A claim: started in related states, this machine code and this IR end in related states.
//
// Whoever builds one runs both sides into terms, and then states each exit relation with the functions here. The claim
// holds if, for all inputs, some choice of the IR makes every obligation hold wherever its premise does.
#pragma once

#include "prove/lemmas.h"
#include "term/evaluator.h"

#define NO_STEP SIZE_MAX
#define CLAIM_STRAY_WRITE "the code writes a byte that the IR does not"
#define CLAIM_STRAY_READ "the code reads a page that the IR does not touch, which may fault"

// Two values that must agree in each lane that is not poison.
typedef struct {
    const char *name;
    Term *expected;
    Term *actual;
    Term *poison;  // One bit a lane, which gives the number of lanes.
    Term *address; // Where they are, if they are in memory.
} Comparison;

// Where in the run of a function with events something is required.
typedef struct {
    Term *epoch;
    Term *reached;
    unsigned loop; // A term's number, such as the first that a loop around it made. Older choices are fixed there.
} ClaimPlace;

// A load of a byte that the IR does not plainly have.
typedef struct {
    bool is_made;
    size_t changes; // See Counterparts.
    const Term *epoch;
} ClaimStray;

typedef struct {
    Term *premise;
    Term *holds;
    const char *message; // What is wrong when it does not hold.
    size_t step;         // The machine instruction at fault, or NO_STEP.
    bool is_doubtful;    // Whether the claim's `doubt` applies.
    const Comparison *comparison;
    unsigned lane;
    const char *doubt; // One of its own, or NULL.
    ClaimPlace place;  // Set when it is added, if the claim has events.
} Obligation;

typedef VECTOR(Obligation) ObligationList;

// A part of the machine's state on entry, which is shown only if `arbitrary` had to be other than zero.
typedef struct {
    Term *arbitrary;
    Shown shown;
} Junk;

typedef struct {
    Terms *terms;
    const Host *ir;
    const Host *machine;

    Term *assumed; // The entry relation, and a rule's guard.
    Term *defined; // That, and the IR has no undefined behaviour.
    FailureList undefined;
    ObligationList obligations;

    AccessList allowances; // What the machine may read or write beyond the IR's own accesses.
    ClaimStray first_stray;

    HazardList hazards;   // If one of these can happen, the input is in error and there is no verdict.
    const char *defect;   // Why the code is wrong whatever the inputs, or NULL.
    const char *doubt;    // Why a mismatch would not show that the code is wrong, or NULL.
    TermList observables; // For each result and store, whether it happens and is not all poison.
    bool may_be_vacuous;  // That is only worth a note, so it is not looked into for long.
    const char *obstacle; // Why it could not be finished, or NULL.
    Map settled;          // The conjuncts of `defined`.

    // These are for a function with events. Until claim_close, `defined` stands for the premises of a place: that of an
    // obligation's step, or else `place`. What a lemma proves is then not added at all.
    Lemmas *lemmas;
    ClaimPlace place;
    bool settles_choices; // A counterexample then shows nothing.
    // Called once, with `context`, when a lemma first fails to settle an obligation. Optional.
    void (*falter)(void *context);

    // For counterexamples.
    ShownList constants;
    ShownList inputs;
    VECTOR(Junk) junk;
    TermList pointers;
    bool shows_flags;
    // Called with the inputs of each counterexample that was replayed. Optional.
    void (*observe)(void *context, const Obligation *broken, const Model *model);
    void *context;
} Claim;

// Both sides have run. `undefined` is when the IR has undefined behaviour.
void claim_begin(Claim *claim, const Host *ir, const FailureList *undefined, const Host *machine);

// Gives the obligations of a function with events their premises. `assumed` is complete.
void claim_close(Claim *claim, Premises *premises, Term *entry, struct NanChoices *nans);

// The entry relation, and that the IR has no undefined behaviour before that step.
Term *claim_defined_before(const Claim *claim, size_t step);

// What either side did that is not modelled, or OUT_OF_TIME, or NULL. Such a claim says nothing.
const char *claim_unsupported(const Claim *claim);

void claim_add(Claim *claim, Obligation obligation);
void claim_require(Claim *claim, Term *premise, Term *holds, size_t step, const char *message);
// None of the machine's failures happens.
void claim_forbid(Claim *claim, Term *premise, const FailureList *failures, const char *prefix);
// With `settles_choices`, the comparison once its undefs are chosen.
Comparison claim_settle(const Claim *claim, Comparison comparison);
void claim_compare(Claim *claim, Comparison comparison, const char *message);
// The same for a value that the IR produces, which counts towards the claim not being vacuous.
void claim_require_result(Claim *claim, Comparison comparison, Term *happens);

// The machine reads only what cannot fault, writes only what the IR writes, and keeps the volatile accesses.
void claim_require_accesses(Claim *claim);
// A byte that the IR does not have may be one of the machine's spills. So a load gets any value for it, if the machine
// has changed its stack since it first read such a byte.
void claim_unsettle_strays(Claim *claim, Access *load);
// What the IR stored is there at the end.
void claim_require_stored_values(Claim *claim);
// The same where the machine is now, for the IR's memory in some state. Only the first `count` of its accesses may have
// been made by then. Stores through the variables that are dead do not count.
void claim_require_memory(Claim *claim, MemoryState state, size_t count, const bool *is_dead);
