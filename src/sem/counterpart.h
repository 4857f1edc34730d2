// Finds the accesses of the IR that an access of the machine stands for.
//
// What the IR promises about aliasing holds of addresses, so it holds of the machine's accesses to the same bytes. A
// volatile load may give any value, so the machine gets the IR's value only from the access that matches it.
#pragma once

#include "sem/memory.h"

typedef struct Counterparts Counterparts;

typedef VECTOR(const Access *) AccessReferences;

struct Counterparts {
    const Memory *expected;
    RangeIndex index;
    unsigned first_term;                 // The first that the IR did not make.
    size_t last_row;                     // The accesses from this one on have one base.
    VECTOR(const Access *) with_choices; // In their bases. One of each row.
    VECTOR(const Access *) volatiles;
    TermList matched; // For each of those, whether the machine has made it.
    TermList held;    // And for a load, what the machine's memory held there at that moment.

    // Optional. These try a little to prove something, where the premise holds and the IR is defined: the conclusion,
    // or that the base of an address, or a condition, is equal to one of the IR's, which they then return.
    bool (*implies)(void *context, Term *epoch, Term *premise, Term *conclusion);
    bool (*are_equal)(void *context, Term *epoch, Term *premise, Term *a, Term *b);
    Term *(*find_base)(void *context, Term *premise, Term *base);
    Term *(*find_condition)(void *context, Term *premise, Term *condition);
    // Optional. It is given each load from ordinary memory. See claim_unsettle_strays.
    void (*unsettle)(void *context, Access *load);
    void *context;

    size_t private_changes; // How often the machine has changed memory of its own.
};

// The IR has run, and the machine has not.
void memory_expect(Memory *machine, const Memory *expected);

enum {
    NARROW_WHOLE = 1,    // The value, or its parts.
    NARROW_OPERANDS = 4, // What it was computed from, too.
};

// Takes out of a value the choices that the condition decides, as after predicated instructions. The IR's own terms
// stay whole, since it does not do that. It does nothing outside a function.
Term *counterpart_narrow(const Memory *machine, Term *condition, Term *value, unsigned depth);

// The condition of a predicated instruction, in the IR's terms if it can be.
Term *counterpart_condition(const Memory *machine, Term *condition);

// Whether the IR is soon shown to be undefined if the condition holds here. It is tried only where the IR has events.
bool counterpart_rules_out(const Memory *machine, Term *condition);

// Whether an access of the IR has that base. False outside a function.
bool counterpart_has_base(const Memory *machine, const Term *base);

// These give the access the IR's terms where they are equal: for its guard and its address, and then for what it
// stores or has loaded. The first may return a condition, by which the access should be taken as two.
Term *counterpart_take_address(const Memory *machine, Access *access);
void counterpart_take_contents(const Memory *machine, Access *access);

// What the IR does to some bytes that the machine accesses. For a store, only the IR's stores count.
typedef struct {
    unsigned size;           // For how many bytes this holds.
    Term *guard;             // Whether the IR accesses them, given that the machine does.
    const AliasClass *alias; // Of all those accesses, or NULL.
    bool avoids_frame;       // None of them reaches an alloca in the frame.
    size_t step;             // Of the last of them.
} Counterpart;

// It is for the first bytes of the range, which is a part of the access's.
Counterpart counterpart_find(const Memory *machine, const Access *access, ByteRange range);
// The same, with a guard that says whether its class may be used.
Counterpart counterpart_find_class(const Memory *machine, const Access *access, ByteRange range);
// Whether the machine has made the epoch's volatile stores that come before the IR's step. Until then it may not count
// on what that step promises, since they are required even if the promise is broken.
Term *counterpart_has_come_to(const Counterparts *counterparts, Term *epoch, size_t step);
// Whether the IR makes the access whenever the machine does, as far as can be shown at once.
bool counterpart_is_certain(const Memory *machine, const Access *access, Counterpart counterpart);

// The IR's accesses of the same kind that plainly meet it, on any of its paths. One may come twice.
AccessReferences counterpart_all(const Memory *machine, const Access *access);

// Whether the access plainly starts within one of the IR's that is not volatile, whether or not that one happens.
bool counterpart_is_plain(const Memory *machine, const Access *access);
// Lets the access stand for the first volatile access that has not been made yet.
void counterpart_match_volatile(Memory *machine, Access *access);
