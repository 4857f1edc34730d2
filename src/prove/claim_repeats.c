// The half of claim_volatile.h that forbids more accesses at the place of a volatile one.
//
// Accesses are counted. Most of the machine's are the very same as one of the IR's, and those pairs cancel.
#include "prove/claim_volatile.h"

#include "sem/counterpart.h"
#include "sem/epoch.h"
#include "term/walk.h"

#include <limits.h>

enum {
    COUNT_WIDTH = 16,
};

typedef struct {
    Claim *claim;
    const Memory *machine;
    AccessReferences own;    // Those of the IR that are in no pair,
    AccessReferences extra;  // those of the machine,
    AccessReferences strays; // and the ones among these that are no part of the ordinary accesses of the IR.
} Surplus;

static bool is_made_with(const Access *a, const Access *b) {
    return a->guard == b->guard && a->epoch == b->epoch && region_is_same(a->region, b->region);
}

// Whether each of its bytes is in one of the IR's ordinary accesses among these.
static bool is_ordinary(const Access *access, const AccessReferences *near) {
    int64_t covered = access->range.offset;
    for (bool has_grown = true; has_grown && covered < range_end(access->range);) {
        has_grown = false;
        VECTOR_EACH (own, near) {
            if ((*own)->is_volatile || !is_made_with(access, *own) ||
                !range_contains((*own)->range, (ByteRange){access->range.base, covered, 1}))
                continue;
            covered = range_end((*own)->range);
            has_grown = true;
        }
    }
    return covered >= range_end(access->range);
}

static Surplus find_surplus(Claim *claim, const Memory *machine) {
    Arena *arena = claim->terms->arena;
    Surplus surplus = {claim, machine, .own = {0}};
    Map paired = {0};
    VECTOR_EACH (access, &machine->accesses) {
        const Access *twin = NULL;
        AccessReferences near = counterpart_all(machine, access);
        VECTOR_EACH (own, &near)
            if (!twin && is_made_with(access, *own) && access->address == (*own)->address &&
                access->size == (*own)->size && !map_get(&paired, *own))
                twin = *own;
        if (twin)
            map_put(arena, &paired, twin, &paired);
        else
            VECTOR_PUSH(arena, &surplus.extra, access);
        if (!twin && !is_ordinary(access, &near))
            VECTOR_PUSH(arena, &surplus.strays, access);
    }
    VECTOR_EACH (access, &claim->ir->memory.accesses)
        if (!map_get(&paired, access))
            VECTOR_PUSH(arena, &surplus.own, access);
    return surplus;
}

// Which accesses are counted for a volatile one.
typedef struct {
    const Access *wanted;
    bool in_epoch;
    bool only_plainly;
} Counted;

static Term *meets(Terms *terms, const Access *other, Counted scope) {
    const Access *wanted = scope.wanted;
    if (other->is_store != wanted->is_store || (scope.only_plainly && !range_meets(other->range, wanted->range)) ||
        (scope.in_epoch && !epoch_may_be_same(terms, other->epoch, wanted->epoch)))
        return term_truth(terms, false);
    Term *overlaps = memory_overlaps(terms, other, wanted);
    return scope.in_epoch ? term_and(terms, epoch_same(terms, wanted->guard, other->epoch, wanted->epoch), overlaps)
                          : overlaps;
}

static Term *count(Terms *terms, const AccessReferences *accesses, Counted scope) {
    Term *sum = term_number(terms, COUNT_WIDTH, 0);
    VECTOR_EACH (other, accesses)
        sum = term_add(terms, sum, term_zero_extend(terms, meets(terms, *other, scope), COUNT_WIDTH));
    return sum;
}

static Term *has_more(const Surplus *surplus, const AccessReferences *extra, Counted scope) {
    Terms *terms = surplus->claim->terms;
    Term *made = count(terms, extra, scope);
    return term_is_zero(made) ? term_truth(terms, false) : term_less(terms, count(terms, &surplus->own, scope), made);
}

// Whether an ordinary access of the IR is there too.
static Term *is_shared(const Claim *claim, Counted scope) {
    TermList sharers = {0};
    VECTOR_EACH (own, &claim->ir->memory.accesses)
        if (!own->is_volatile)
            VECTOR_PUSH(claim->terms->arena, &sharers, meets(claim->terms, own, scope));
    return term_any(claim->terms, &sharers);
}

// A backend makes and frees a small frame with a push and a pop, which touch the allocas in it.
static const char PUSH_OR_POP[] = "that may be a push or a pop that only moves the stack pointer";

static bool has_stray_in_frame(const Surplus *surplus, const Access *wanted) {
    VECTOR_EACH (access, &surplus->strays)
        if ((*access)->is_lent && (*access)->is_store == wanted->is_store &&
            range_meets((*access)->range, wanted->range))
            return true;
    return false;
}

// An ordinary access that only may alias it can be repeated.
static void forbid_repeats(const Surplus *surplus, const Access *wanted, bool in_epoch) {
    static const char ORDINARY[] = "it may be an ordinary access to the same place";
    Claim *claim = surplus->claim;
    Terms *terms = claim->terms;
    Counted scope = {wanted, in_epoch, false};
    const char *message =
        arena_format(terms->arena, "the code repeats the access of `%s`", claim->ir->trace.items[wanted->step].text);
    const char *doubt = in_epoch ? ORDINARY : has_stray_in_frame(surplus, wanted) ? PUSH_OR_POP : NULL;
    Term *repeats = has_more(surplus, &surplus->strays, scope);
    if (!term_is_zero(repeats))
        claim_add(claim, (Obligation){claim->defined, term_implies(terms, repeats, is_shared(claim, scope)), message,
                                      NO_STEP, .doubt = doubt});
    repeats = has_more(surplus, &surplus->extra, (Counted){wanted, in_epoch, true});
    if (!term_is_zero(repeats) && (in_epoch || !term_is_zero(is_shared(claim, scope))))
        claim_add(claim, (Obligation){claim->defined, term_not(terms, repeats), message, NO_STEP, .doubt = ORDINARY});
}

static void doubt_from(Claim *claim, size_t first) {
    for (size_t i = first; i < claim->obligations.count; i++)
        claim->obligations.items[i].is_doubtful = true;
}

// One instruction may still take a scalar in pieces. Those of a whole word are all that some targets have.
static void forbid_pieces(const Surplus *surplus, const Access *wanted) {
    Claim *claim = surplus->claim;
    Terms *terms = claim->terms;
    unsigned whole = MIN(wanted->size, surplus->machine->address_width / 8);
    VECTOR_EACH (access, &surplus->machine->accesses) {
        if (wanted->lane_size || !access->lane_size || access->lane_size >= whole || access->size != wanted->size ||
            (access->address != wanted->address && counterpart_is_plain(surplus->machine, access)))
            continue;
        claim_add(claim,
                  (Obligation){claim->defined,
                               term_not(terms, meets(terms, access, (Counted){wanted, wanted->epoch != NULL, false})),
                               arena_format(terms->arena, "the code makes the access of `%s` in pieces",
                                            claim->ir->trace.items[wanted->step].text),
                               NO_STEP, .doubt = "a processor may make them all at once"});
    }
}

// The machine's memory has matched the volatile accesses in order. Beyond those, it may make no more at the same place.
static void require_volatile(const Surplus *surplus, const Access *access, Term *matched) {
    Claim *claim = surplus->claim;
    Terms *terms = claim->terms;
    if (term_is_ones(access->guard) && term_is_ones(is_shared(claim, (Counted){access, false, true})))
        claim->doubt = "it is not known which of the accesses to one address is the volatile one";
    size_t first = claim->obligations.count;
    claim->place = (ClaimPlace){access->epoch, term_truth(terms, true), UINT_MAX};
    // Execution need not go on after a volatile store, so what is undefined later does not excuse leaving it out.
    if (matched != access->guard)
        claim_require(claim, access->is_store ? claim_defined_before(claim, access->step + 1) : claim->defined,
                      term_implies(terms, access->guard, matched), NO_STEP,
                      arena_format(terms->arena, "no access in the code has the order, size and value of `%s`",
                                   claim->ir->trace.items[access->step].text));
    forbid_repeats(surplus, access, false);
    doubt_from(claim, first);
}

// Whether the volatile access is at a fixed place in the object or the frame that the other's address comes from.
static bool is_fixed_near(Terms *terms, const Access *wanted, const Access *other) {
    TermList leaves = term_leaves(terms, wanted->address);
    return leaves.count == 1 && term_list_contains((TermList[]){term_leaves(terms, other->address)}, leaves.items[0]);
}

// Whether the IR accesses the place. With a `stray`, a volatile access counts only in its epoch: a later one may never
// come, and what is undefined by then would excuse the count.
static Term *is_made_by_ir(const Claim *claim, const Access *place, const Access *stray) {
    Terms *terms = claim->terms;
    TermList made = {0};
    VECTOR_EACH (own, &claim->ir->memory.accesses) {
        Term *overlaps = meets(terms, own, (Counted){place, false, false});
        if (stray && own->is_volatile && !term_is_zero(overlaps))
            overlaps = term_and(terms, overlaps, epoch_same(terms, stray->guard, own->epoch, stray->epoch));
        VECTOR_PUSH(terms->arena, &made, overlaps);
    }
    return term_any(terms, &made);
}

// That an access cannot fault, or changes nothing, does not excuse it at the place of a volatile one: on a path without
// that access, or as a load before a store. Only the access for an ordinary one of the IR's may merely alias the place.
static void forbid_strays(const Surplus *surplus, Access wanted, bool are_stores) {
    Claim *claim = surplus->claim;
    Terms *terms = claim->terms;
    wanted.guard = term_truth(terms, true);
    wanted.is_store = are_stores;
    Term *is_made = NULL;
    const char *doubt = NULL;
    VECTOR_EACH (each, &surplus->strays) {
        const Access *access = *each;
        bool is_plain = range_meets(access->range, wanted.range);
        Term *overlaps = meets(terms, access, (Counted){&wanted, false, false});
        if (term_is_zero(overlaps) || (!is_plain && counterpart_is_plain(surplus->machine, access)))
            continue;
        if (!is_made) {
            is_made = is_made_by_ir(claim, &wanted, NULL);
            VECTOR_EACH (own, &claim->ir->memory.accesses)
                if (own->is_store == are_stores && !own->is_volatile)
                    doubt = "it may be an ordinary access that only aliases it";
        }
        bool heeds_epoch = access->epoch && (is_plain || is_fixed_near(terms, &wanted, access));
        Term *is_excused = heeds_epoch ? is_made_by_ir(claim, &wanted, access) : is_made;
        claim_add(claim,
                  (Obligation){claim->defined, term_implies(terms, overlaps, is_excused),
                               arena_format(terms->arena, "the code %s the place of `%s` when the IR does not",
                                            are_stores ? "writes" : "reads", claim->ir->trace.items[wanted.step].text),
                               access->step,
                               .doubt = !is_plain         ? doubt
                                        : access->is_lent ? PUSH_OR_POP
                                                          : NULL});
    }
}

// A volatile load may give any value, but ordinary memory gives what was stored last. So no store to its place may be
// dropped, or moved across it.
static void require_held(Claim *claim, const Access *load, Term *held) {
    if (load->is_store || held == load->held.bytes || (load->region && load->region->is_read_only))
        return;
    size_t first = claim->obligations.count;
    claim_compare(claim,
                  (Comparison){"the memory that is read", load->held.bytes, held, load->held.poison, load->address},
                  arena_format(claim->terms->arena, "memory differs when the code makes the access of `%s`",
                               claim->ir->trace.items[load->step].text));
    doubt_from(claim, first);
}

void claim_require_volatile(Claim *claim, const Memory *machine, bool allows_stores) {
    const Counterparts *counterparts = machine->counterparts;
    if (!counterparts->volatiles.count)
        return;
    Surplus surplus = find_surplus(claim, machine);
    for (size_t i = 0; i < counterparts->volatiles.count && !claim->obstacle; i++) {
        const Access *wanted = counterparts->volatiles.items[i];
        require_volatile(&surplus, wanted, counterparts->matched.items[i]);
        for (int are_stores = 0; are_stores <= allows_stores; are_stores++)
            forbid_strays(&surplus, *wanted, are_stores);
        claim->place = (ClaimPlace){wanted->epoch, wanted->guard, UINT_MAX};
        forbid_pieces(&surplus, wanted);
        require_held(claim, wanted, counterparts->held.items[i]);
        if (wanted->epoch)
            forbid_repeats(&surplus, wanted, true);
        claim->obstacle = terms_are_spent(claim->terms) ? OUT_OF_TIME : claim->obstacle;
    }
}
