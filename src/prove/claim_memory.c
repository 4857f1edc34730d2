// The memory half of claim.h.
#include "prove/claim.h"

#include "sem/path.h"

enum {
    PAGE_BITS = 12,
    COUNT_WIDTH = 16,
};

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

// Whether the IR accesses the byte whenever the machine's access happens, as far as the simplifier can see.
static bool is_plainly_covered(const Claim *claim, const Access *access, Term *byte, const AccessList *permits) {
    Terms *terms = claim->terms;
    VECTOR_EACH (own, permits)
        if (may_permit(own, access) && term_is_ones(path_given(terms, access->guard, own->guard)) &&
            term_is_ones(memory_covers(terms, own, byte)))
            return true;
    return false;
}

// No access is longer than a page, so its ends lie on all the pages that it touches.
static Term *is_permitted(const Claim *claim, const Access *access, Term *byte, const AccessList *permits) {
    Terms *terms = claim->terms;
    if (is_plainly_covered(claim, access, byte, permits))
        return term_truth(terms, true);
    TermList reasons = {0};
    VECTOR_EACH (own, permits) {
        if (!may_permit(own, access))
            continue;
        // For a load this follows from the next, but is far easier for a solver when it is the reason.
        Term *reason = memory_covers(terms, own, byte);
        if (!access->is_store)
            reason = term_or(terms, reason,
                             term_or(terms, on_same_page(terms, byte, own->address),
                                     on_same_page(terms, byte, last_byte(terms, own))));
        VECTOR_PUSH(terms->arena, &reasons, term_and(terms, own->guard, reason));
    }
    return term_implies(terms, access->guard, term_any(terms, &reasons));
}

static void require_permitted(Claim *claim, const Access *access, const AccessList *permits) {
    Terms *terms = claim->terms;
    const char *message = access->is_store ? "the code writes a byte that the IR does not"
                                           : "the code reads a page that the IR does not touch, which may fault";
    unsigned stride = access->is_store || access->size == 1 ? 1 : access->size - 1;
    for (unsigned i = 0; i < access->size; i += stride)
        claim_require(claim, claim->defined,
                      is_permitted(claim, access, term_add_number(terms, access->address, i), permits), access->step,
                      message);
}

static Term *count_overlapping(Terms *terms, const Memory *memory, const Access *access) {
    Term *count = term_number(terms, COUNT_WIDTH, 0);
    VECTOR_EACH (other, &memory->accesses)
        if (other->is_store == access->is_store)
            count = term_add(terms, count, term_zero_extend(terms, memory_overlaps(terms, other, access), COUNT_WIDTH));
    return count;
}

// The machine's memory has matched the volatile accesses in order. Beyond those, it may make no more at the same place,
// unless an ordinary access of the IR is there too.
static void require_volatile(Claim *claim, const Access *access, Term *matched) {
    Terms *terms = claim->terms;
    Term *is_shared = term_truth(terms, false);
    VECTOR_EACH (other, &claim->ir->memory.accesses) {
        if (other->is_volatile || other->is_store != access->is_store)
            continue;
        Term *meets = memory_overlaps(terms, other, access);
        is_shared = term_or(terms, is_shared, meets);
        if (term_is_ones(meets))
            claim->doubt = "it is not known which of the accesses to one address is the volatile one";
    }
    const char *text = claim->ir->trace.items[access->step].text;
    Term *allowed = count_overlapping(terms, &claim->ir->memory, access);
    Term *too_many = term_less(terms, allowed, count_overlapping(terms, &claim->machine->memory, access));
    size_t first = claim->obligations.count;
    claim_require(claim, claim->defined, term_implies(terms, access->guard, matched), NO_STEP,
                  arena_format(terms->arena, "no access in the code has the order, size and value of `%s`", text));
    claim_require(claim, claim->defined, term_implies(terms, too_many, is_shared), NO_STEP,
                  arena_format(terms->arena, "the code repeats the access of `%s`", text));
    for (size_t i = first; i < claim->obligations.count; i++)
        claim->obligations.items[i].is_doubtful = true;
}

// That a load cannot fault does not excuse it at the place of a volatile access, on a path without that access or
// before a store. Such an access's address means something only on its own path, so only a plain overlap counts.
static void forbid_stray_loads(Claim *claim, Access place) {
    Terms *terms = claim->terms;
    place.guard = term_truth(terms, true);
    Term *is_read = term_truth(terms, false);
    VECTOR_EACH (own, &claim->ir->memory.accesses)
        if (!own->is_store)
            is_read = term_or(terms, is_read, memory_overlaps(terms, own, &place));
    const char *message = arena_format(terms->arena, "the code reads the place of `%s` when the IR does not",
                                       claim->ir->trace.items[place.step].text);
    VECTOR_EACH (access, &claim->machine->memory.accesses) {
        Access load = *access;
        load.guard = place.guard;
        if (!load.is_store && term_is_ones(memory_overlaps(terms, &load, &place)))
            claim_require(claim, claim->defined, term_implies(terms, access->guard, is_read), access->step, message);
    }
}

void claim_require_accesses(Claim *claim) {
    const AccessList *own = &claim->ir->memory.accesses;
    AccessList permits = {0};
    for (size_t i = 0; i < claim->allowances.count; i++)
        VECTOR_PUSH(claim->terms->arena, &permits, claim->allowances.items[i]);
    VECTOR_EACH (access, own)
        VECTOR_PUSH(claim->terms->arena, &permits, *access);
    VECTOR_EACH (access, &claim->machine->memory.accesses)
        if (memory_is_visible(access))
            require_permitted(claim, access, &permits);
    Term *const *matched = claim->machine->memory.matched.items;
    VECTOR_EACH (access, own) {
        if (!access->is_volatile)
            continue;
        require_volatile(claim, access, *matched++);
        forbid_stray_loads(claim, *access);
    }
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

void claim_require_stored_values(Claim *claim) {
    VECTOR_EACH (store, &claim->ir->memory.accesses) {
        if (!store->is_store || !memory_is_visible(store))
            continue;
        Contents expected = memory_contents_in(&claim->ir->memory, store->region, store->address, store->size);
        Contents actual = memory_contents_in(&claim->machine->memory, store->region, store->address, store->size);
        Term *poison = poison_by_lane(claim->terms, expected.poison, store->lane_size ? store->lane_size : store->size);
        Comparison comparison = {"the stored value", expected.bytes, actual.bytes, poison ? poison : expected.poison,
                                 store->address};
        claim_require_result(claim, comparison, store->guard);
    }
}
