#include "prove/claim_volatile.h"

#include "sem/counterpart.h"

// The machine's accesses, as they are matched with the IR's volatile ones a second time.
typedef struct {
    Claim *claim;
    Memory machine;
    TermList required; // For each volatile access, whether it is a store that only later undefined behaviour follows.
    Term *owed;        // Whether one of those has not been made yet.
} Replay;

static void update_owed(Replay *replay) {
    Terms *terms = replay->claim->terms;
    const TermList *matched = &replay->machine.counterparts->matched;
    TermList owed = {0};
    for (size_t i = 0; i < matched->count; i++)
        VECTOR_PUSH(terms->arena, &owed,
                    term_and(terms, replay->required.items[i], term_not(terms, matched->items[i])));
    replay->owed = term_any(terms, &owed);
}

// Returns whether the access stands for a volatile one.
static Term *match(Replay *replay, Access access) {
    Terms *terms = replay->claim->terms;
    const TermList *matched = &replay->machine.counterparts->matched;
    Term **before = arena_copy(terms->arena, matched->items, matched->count * sizeof(Term *));
    counterpart_match_volatile(&replay->machine, &access);
    Term *is_hit = term_truth(terms, false);
    for (size_t i = 0; i < matched->count; i++)
        if (matched->items[i] != before[i])
            is_hit = term_or(terms, is_hit, term_and(terms, matched->items[i], term_not(terms, before[i])));
    if (!term_is_zero(is_hit))
        update_owed(replay);
    return is_hit;
}

static Term *meets_any(const Claim *claim, const Access *access, bool are_volatile) {
    TermList overlaps = {0};
    VECTOR_EACH (own, &claim->ir->memory.accesses)
        if (own->is_volatile == are_volatile && own->is_store == access->is_store)
            VECTOR_PUSH(claim->terms->arena, &overlaps, memory_overlaps(claim->terms, own, access));
    return term_any(claim->terms, &overlaps);
}

static void require_if_owed(Claim *claim, Term *owed, Obligation obligation) {
    obligation.premise = term_and(claim->terms, owed, term_not(claim->terms, claim->defined));
    obligation.is_doubtful = true; // A store that is split stays owed.
    obligation.message = arena_format(claim->terms->arena, "before a volatile store, %s", obligation.message);
    if (!term_is_zero(obligation.premise))
        claim_add(claim, obligation);
}

static void replay_access(Replay *replay, const Access *access) {
    Claim *claim = replay->claim;
    Terms *terms = claim->terms;
    Term *owed = replay->owed;
    Term *is_hit = match(replay, *access);
    if (term_is_zero(owed) || is_hit == access->guard || access->is_implied ||
        counterpart_is_plain(&replay->machine, access))
        return;
    Term *is_excused = term_or(terms, is_hit, meets_any(claim, access, false));
    require_if_owed(claim, owed,
                    (Obligation){.holds = term_implies(terms, meets_any(claim, access, true), is_excused),
                                 .message = "the code makes an extra access at the place of a volatile one",
                                 .step = access->step});
}

// For each instruction of the machine, whether a store is owed when it starts.
static Term **owed_by_step(Replay *replay) {
    const AccessList *accesses = &replay->claim->machine->memory.accesses;
    size_t steps = replay->claim->machine->trace.count;
    Term **owed = ARENA_ARRAY(replay->claim->terms->arena, Term *, steps + 1);
    for (size_t step = 0, next = 0; step <= steps; step++) {
        owed[step] = replay->owed;
        for (; next < accesses->count && accesses->items[next].step <= step; next++)
            replay_access(replay, &accesses->items[next]);
    }
    return owed;
}

void claim_require_until_volatile_stores(Claim *claim, const FailureList *faults, size_t first) {
    Terms *terms = claim->terms;
    Replay replay = {.claim = claim, .machine = claim->machine->memory};
    VECTOR_EACH (access, &replay.machine.counterparts->volatiles) {
        Term *before = (*access)->is_store ? claim_defined_before(claim, (*access)->step + 1) : claim->defined;
        VECTOR_PUSH(terms->arena, &replay.required,
                    before == claim->defined ? term_truth(terms, false) : term_and(terms, before, (*access)->guard));
    }
    if (term_is_zero(term_any(terms, &replay.required)) || claim->obstacle)
        return;
    memory_expect(&replay.machine, &claim->ir->memory);
    update_owed(&replay);
    size_t end = claim->obligations.count;
    Term **owed = owed_by_step(&replay);
    for (size_t i = first; i < end; i++)
        if (claim->obligations.items[i].step != NO_STEP)
            require_if_owed(claim, owed[claim->obligations.items[i].step], claim->obligations.items[i]);
    VECTOR_EACH (fault, faults)
        require_if_owed(claim, owed[fault->step],
                        (Obligation){.holds = term_not(terms, fault->condition),
                                     .message = arena_format(terms->arena, "the code faults: %s", fault->message),
                                     .step = fault->step});
}

static void forbid_speculation(Claim *claim, const Access *access) {
    for (unsigned done = 0; done < access->size;) {
        ByteRange rest = range_part(access->range, access->range.offset + done, range_end(access->range));
        Counterpart counterpart = counterpart_find(&claim->machine->memory, access, rest);
        claim_add(claim, (Obligation){claim->defined, term_implies(claim->terms, access->guard, counterpart.guard),
                                      "the code makes an access that the IR does not", access->step,
                                      .doubt = "it may be to no volatile place"});
        done += counterpart.size;
    }
}

static bool may_meet_volatile(const Memory *machine, const Access *access) {
    VECTOR_EACH (own, &machine->counterparts->volatiles)
        if (access->region ? region_is_same((*own)->region, access->region)
                           : !access->is_lent || (*own)->may_reach_frame)
            return true;
    return false;
}

void claim_require_volatile_in_loops(Claim *claim) {
    const Memory *machine = &claim->machine->memory;
    VECTOR_EACH (access, &machine->accesses)
        if (!access->is_implied && may_meet_volatile(machine, access))
            forbid_speculation(claim, access);
}
