// The memory half of claim.h.
#include "prove/claim.h"

#include "prove/claim_volatile.h"
#include "sem/counterpart.h"
#include "sem/epoch.h"
#include "sem/path.h"

#include <limits.h>

enum {
    PAGE_BITS = 12,
    FEWEST_COMPARED_WHOLE = 8, // Stores.
};

static bool is_spent(Claim *claim) {
    if (!claim->obstacle && terms_are_spent(claim->terms))
        claim->obstacle = OUT_OF_TIME;
    return claim->obstacle;
}

static bool may_permit(const Access *own, const Access *access) {
    return own->region == access->region && (own->is_store || !access->is_store);
}

static Term *last_byte(Terms *terms, const Access *access) {
    return term_add_number(terms, access->address, access->size - 1);
}

static Term *on_same_page(Terms *terms, Term *a, Term *b) {
    unsigned width = a->width - PAGE_BITS;
    return term_equal(terms, term_extract(terms, a, PAGE_BITS, width), term_extract(terms, b, PAGE_BITS, width));
}

// Whether the byte of the access is permitted for a reason that is quick to see.
static bool is_plainly_permitted(const Claim *claim, const Memory *machine, const Access *access, unsigned index) {
    Terms *terms = claim->terms;
    ByteRange byte = {access->range.base, access->range.offset + index, 1};
    Counterpart counterpart = counterpart_find(machine, access, byte);
    if (term_is_ones(counterpart.guard))
        return true;
    VECTOR_EACH (allowance, &claim->allowances)
        if (may_permit(allowance, access) && (!allowance->epoch || allowance->epoch == access->epoch) &&
            term_is_ones(path_given(terms, access->guard, allowance->guard)) &&
            term_is_ones(memory_covers(terms, allowance, term_add_number(terms, access->address, index))))
            return true;
    return counterpart_is_certain(machine, access, counterpart);
}

// No access is longer than a page, so its ends lie on all the pages that it touches.
static void add_reasons(Terms *terms, TermList *reasons, const AccessList *permits, const Access *access, Term *byte,
                        bool counts_pages) {
    VECTOR_EACH (own, permits) {
        Term *is_current = own->epoch ? epoch_same(terms, access->guard, own->epoch, access->epoch) : own->guard;
        if (!may_permit(own, access) || term_is_zero(is_current) ||
            term_is_zero(path_given(terms, access->guard, own->guard)))
            continue;
        // For a load this follows from the next, but is far easier for a solver when it is the reason.
        Term *reason = memory_covers(terms, own, byte);
        if (counts_pages && !own->is_volatile)
            reason = term_or(terms, reason,
                             term_or(terms, on_same_page(terms, byte, own->address),
                                     on_same_page(terms, byte, last_byte(terms, own))));
        VECTOR_PUSH(terms->arena, reasons, term_and(terms, term_and(terms, own->guard, is_current), reason));
    }
}

// Whether the IR has the byte, or else one on its page.
static Term *is_permitted(const Claim *claim, const Access *access, unsigned index, bool counts_pages) {
    Terms *terms = claim->terms;
    Term *byte = term_add_number(terms, access->address, index);
    TermList reasons = {0};
    add_reasons(terms, &reasons, &claim->allowances, access, byte, counts_pages);
    add_reasons(terms, &reasons, &claim->ir->memory.accesses, access, byte, counts_pages);
    return term_any(terms, &reasons);
}

static bool has_counterpart(const Memory *machine, const Access *access) {
    Counterpart whole = counterpart_find(machine, access, access->range);
    return whole.size == access->size && term_is_ones(whole.guard);
}

void claim_unsettle_strays(Claim *claim, Access *load) {
    Terms *terms = claim->terms;
    const Memory *machine = &claim->machine->memory;
    const Counterparts *counterparts = machine->counterparts;
    ClaimStray *first = &claim->first_stray;
    bool is_settled =
        !first->is_made || (first->changes == counterparts->private_changes && first->epoch == load->epoch);
    if ((first->is_made && is_settled) || has_counterpart(machine, load))
        return;
    for (unsigned i = 0; i < load->size; i++) {
        if (is_plainly_permitted(claim, machine, load, i))
            continue;
        if (is_settled) {
            *first = (ClaimStray){true, counterparts->private_changes, load->epoch};
            return;
        }
        Term *is_own = is_permitted(claim, load, i, false);
        if (counterpart_is_certain(machine, load, (Counterpart){.guard = is_own}))
            continue;
        Term *byte = term_ite(terms, is_own, term_lane(terms, load->contents.bytes, 8, i),
                              term_variable(terms, VARIABLE_INPUT, 8, "a byte that only the code reads"));
        load->contents.bytes = term_insert(terms, load->contents.bytes, 8 * i, byte);
    }
}

static void require_permitted(Claim *claim, const Memory *machine, const Access *access) {
    Terms *terms = claim->terms;
    const char *message = access->is_store ? CLAIM_STRAY_WRITE : CLAIM_STRAY_READ;
    if (has_counterpart(machine, access))
        return;
    unsigned stride = access->is_store || access->size == 1 ? 1 : access->size - 1;
    for (unsigned i = 0; i < access->size && !is_spent(claim); i += stride)
        if (!is_plainly_permitted(claim, machine, access, i))
            claim_require(claim, claim->defined,
                          term_implies(terms, access->guard, is_permitted(claim, access, i, !access->is_store)),
                          access->step, message);
}

static bool is_nontemporal_store(const Host *host, const Access *access) {
    return access->is_store && access->step < host->trace.count && host->trace.items[access->step].is_nontemporal;
}

// No later release orders such a store, so the IR must ask for it.
static void require_nontemporal(Claim *claim, const Access *store) {
    Terms *terms = claim->terms;
    AccessList asked = {0};
    bool has_others = false;
    VECTOR_EACH (own, &claim->ir->memory.accesses) {
        if (is_nontemporal_store(claim->ir, own))
            VECTOR_PUSH(terms->arena, &asked, *own);
        else
            has_others |= own->is_store && memory_is_visible(own);
    }
    VECTOR_EACH (allowance, &claim->allowances)
        has_others |= allowance->is_store && allowance->region == store->region;
    for (unsigned i = 0; has_others && i < store->size && !is_spent(claim); i++) {
        TermList reasons = {0};
        add_reasons(terms, &reasons, &asked, store, term_add_number(terms, store->address, i), false);
        claim_require(claim, claim->defined, term_implies(terms, store->guard, term_any(terms, &reasons)), store->step,
                      "the code's store is non-temporal, and so weakly ordered, but the IR's is not");
    }
}

static bool allows_stores(const Claim *claim) {
    VECTOR_EACH (allowance, &claim->allowances)
        if (allowance->is_store && !allowance->region)
            return true;
    return false;
}

// The machine's memory, with the IR's accesses as its counterparts.
static Memory with_counterparts(const Claim *claim) {
    Memory machine = claim->machine->memory;
    if (!machine.counterparts)
        memory_expect(&machine, &claim->ir->memory);
    return machine;
}

void claim_require_accesses(Claim *claim) {
    Memory machine = with_counterparts(claim);
    VECTOR_EACH (access, &machine.accesses) {
        if (!memory_is_visible(access))
            continue;
        require_permitted(claim, &machine, access);
        if (is_nontemporal_store(claim->machine, access))
            require_nontemporal(claim, access);
    }
    claim_require_volatile(claim, &machine, allows_stores(claim));
}

// One bit for each run of `size` bytes, or NULL unless the bytes of each run are plainly poison together.
static Term *poison_by_lane(Terms *terms, Term *poison, unsigned size) {
    TermList lanes = {0};
    for (unsigned i = 0; i < poison->width; i++) {
        if (i % size == 0)
            VECTOR_PUSH(terms->arena, &lanes, term_bit(terms, poison, i));
        else if (term_bit(terms, poison, i) != VECTOR_LAST(&lanes))
            return NULL;
    }
    return term_concat_list(terms, &lanes);
}

static Comparison compare_at(const Claim *claim, const Memory *ir, const Access *store) {
    Term *path = claim->settles_choices ? term_and(claim->terms, claim->place.reached, store->guard) : NULL;
    Contents expected = memory_contents_on(ir, store, path);
    Contents actual = memory_contents_on(&claim->machine->memory, store, path);
    Term *poison = poison_by_lane(claim->terms, expected.poison, store->lane_size ? store->lane_size : store->size);
    return (Comparison){"the stored value", expected.bytes, actual.bytes, poison ? poison : expected.poison,
                        store->address};
}

static bool is_recent(const Claim *claim, const Memory *ir, const Access *store) {
    return !ir->state.epoch || (epoch_may_be_same(claim->terms, store->epoch, ir->state.epoch) &&
                                !term_is_zero(path_given(claim->terms, claim->place.reached, store->guard)));
}

// Where an event has come since the store, it was compared there.
static Term *is_owed(const Claim *claim, const Memory *ir, const Access *store, Map *by_epoch) {
    Terms *terms = claim->terms;
    if (!claim->settles_choices)
        return store->guard;
    if (!map_get(by_epoch, store->epoch))
        map_put(terms->arena, by_epoch, store->epoch, epoch_is_among(terms, ir->state.epoch, store->epoch));
    return term_and(
        terms, store->guard,
        path_given(terms, term_and(terms, claim->place.reached, store->guard), map_get(by_epoch, store->epoch)));
}

// The IR's visible stores since its last event. Those to one place are taken as one, which happens if any of them does.
static AccessList distinct_stores(const Claim *claim, const Memory *ir, const bool *is_dead) {
    Terms *terms = claim->terms;
    AccessList stores = {0};
    VECTOR(TermList) guards = {0};
    Map by_address = {0};
    Map by_epoch = {0};
    VECTOR_EACH (store, &ir->accesses) {
        if (!store->is_store || !memory_is_visible(store) || !is_recent(claim, ir, store) ||
            (is_dead && store->may_reach_frame && store->root < ROOT_SEVERAL && is_dead[store->root]))
            continue;
        size_t *number = MAP_ENSURE(terms->arena, &by_address, store->address, size_t);
        const Access *last = *number ? &stores.items[*number - 1] : NULL;
        if (!last || last->size != store->size || last->alias != store->alias || last->lane_size != store->lane_size) {
            VECTOR_PUSH(terms->arena, &stores, *store);
            VECTOR_PUSH(terms->arena, &guards, (TermList){0});
            *number = stores.count;
        }
        VECTOR_PUSH(terms->arena, &guards.items[*number - 1], is_owed(claim, ir, store, &by_epoch));
    }
    for (size_t i = 0; i < stores.count; i++)
        stores.items[i].guard = term_any(terms, &guards.items[i]);
    return stores;
}

// Whether both sides have the same term for the byte of ordinary memory at any address.
static bool have_same_version(const Claim *claim, const Memory *ir) {
    Term *address = term_variable(claim->terms, VARIABLE_INPUT, claim->ir->memory.address_width, "any address");
    return memory_contents(ir, address, 1).bytes == memory_contents(&claim->machine->memory, address, 1).bytes;
}

// Where the machine may write although the IR does not, it must leave what was there.
static void require_restored(Claim *claim, const Memory *ir) {
    Memory machine = with_counterparts(claim);
    VECTOR_EACH (store, &machine.accesses) {
        if (!store->is_store || store->region || !is_recent(claim, ir, store) || is_spent(claim))
            continue;
        Counterpart counterpart = counterpart_find(&machine, store, store->range);
        if (counterpart.size == store->size && term_is_ones(counterpart.guard))
            continue;
        Comparison comparison = compare_at(claim, ir, store);
        Term *is_skipped = term_fill(claim->terms, term_not(claim->terms, store->guard), comparison.poison->width);
        comparison.poison = term_or(claim->terms, comparison.poison, is_skipped);
        claim_compare(claim, comparison, "the code changes a byte that the IR does not");
    }
}

void claim_require_memory(Claim *claim, MemoryState state, size_t count, const bool *is_dead) {
    Memory ir = claim->ir->memory;
    ir.state = state;
    ir.accesses.count = count;
    AccessList stores = distinct_stores(claim, &ir, is_dead);
    bool is_same = stores.count >= FEWEST_COMPARED_WHOLE && ir.regions && have_same_version(claim, &ir);
    VECTOR_EACH (store, &stores) {
        if (is_same && !store->region)
            VECTOR_PUSH(claim->terms->arena, &claim->observables, store->guard);
        else if (!is_spent(claim))
            claim_require_result(claim, compare_at(claim, &ir, store), store->guard);
    }
    if (!is_same && allows_stores(claim))
        require_restored(claim, &ir);
}

void claim_require_stored_values(Claim *claim) {
    claim_require_memory(claim, claim->ir->memory.state, claim->ir->memory.accesses.count, NULL);
}
