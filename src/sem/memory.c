#include "sem/memory.h"

#include "sem/path.h"
#include "term/walk.h"

enum {
    MOST_FORKS = 256, // Of the address of one access.
};

const char MEMORY_FUNCTION[] = "memory";

Term *memory_order(const Memory *memory, Term *bits) {
    if (!memory->big_endian)
        return bits;
    TermList bytes = {0};
    for (unsigned i = bits->width / 8; i-- > 0;)
        VECTOR_PUSH(memory->terms->arena, &bytes, term_lane(memory->terms, bits, 8, i));
    return term_concat_list(memory->terms, &bytes);
}

Term *memory_covers(Terms *terms, const Access *access, Term *address) {
    Term *offset = term_subtract(terms, address, access->address);
    return term_less(terms, offset, term_number(terms, offset->width, access->size));
}

Term *memory_arbitrary(Terms *terms, const char *function, Term *address, unsigned size) {
    TermList bytes = {0};
    for (unsigned i = 0; i < size; i++)
        VECTOR_PUSH(terms->arena, &bytes,
                    term_apply(terms, function, 8, (Term *[]){term_add_number(terms, address, i)}, 1));
    return term_concat_list(terms, &bytes);
}

bool memory_is_visible(const Access *access) {
    return !access->is_implied && (!access->region || access->region->is_visible);
}

Term *memory_overlaps(Terms *terms, const Access *a, const Access *b) {
    if (a->region != b->region)
        return term_truth(terms, false);
    Term *meet = term_or(terms, memory_covers(terms, a, b->address), memory_covers(terms, b, a->address));
    return term_and(terms, term_and(terms, a->guard, b->guard), meet);
}

// Overlays `count` units of `from`, starting at `source`, on `onto` at `target`, if the condition holds.
static Term *overlay(Terms *terms, Term *onto, unsigned target, Term *from, unsigned source, unsigned count,
                     unsigned unit, Term *condition) {
    Term *fresh = term_extract(terms, from, source * unit, count * unit);
    Term *old = term_extract(terms, onto, target * unit, count * unit);
    return term_insert(terms, onto, target * unit, term_ite(terms, condition, fresh, old));
}

// `offset` is where the store starts, counted from the first byte that is loaded.
static Contents apply_at_offset(Terms *terms, Contents contents, const Access *store, int64_t offset) {
    int64_t size = contents.poison->width;
    if (offset >= size || offset <= -(int64_t)store->size)
        return contents;
    unsigned first = (unsigned)MAX(offset, 0);
    unsigned count = (unsigned)MIN(offset + store->size, size) - first;
    unsigned source = (unsigned)(first - offset);
    contents.bytes = overlay(terms, contents.bytes, first, store->contents.bytes, source, count, 8, store->guard);
    contents.poison = overlay(terms, contents.poison, first, store->contents.poison, source, count, 1, store->guard);
    return contents;
}

static Term *apply_to_units(Terms *terms, Term *old, Term *stored, unsigned unit, Term *const *hits) {
    unsigned stored_count = stored->width / unit;
    TermList units = {0};
    for (unsigned i = 0; i < old->width / unit; i++) {
        Term *value = term_lane(terms, old, unit, i);
        for (unsigned j = 0; j < stored_count; j++)
            value = term_ite(terms, hits[i + stored_count - 1 - j], term_lane(terms, stored, unit, j), value);
        VECTOR_PUSH(terms->arena, &units, value);
    }
    return term_concat_list(terms, &units);
}

static Contents apply_anywhere(Terms *terms, Contents contents, const Access *store, Term *address) {
    // Whether the store starts at each offset at which it would overlap, lowest first.
    unsigned count = store->size + contents.poison->width - 1;
    Term **hits = ARENA_ARRAY(terms->arena, Term *, count);
    for (unsigned i = 0; i < count; i++) {
        Term *start = term_add_number(terms, address, (int64_t)i + 1 - store->size);
        hits[i] = term_and(terms, store->guard, term_equal(terms, store->address, start));
    }
    contents.bytes = apply_to_units(terms, contents.bytes, store->contents.bytes, 8, hits);
    if (!term_is_zero(contents.poison) || !term_is_zero(store->contents.poison))
        contents.poison = apply_to_units(terms, contents.poison, store->contents.poison, 1, hits);
    return contents;
}

static bool constant_offset(const Memory *memory, Term *address, Term *base, int64_t *offset) {
    Term *difference = regions_distance(memory->terms, memory->regions, address, base);
    *offset = 0;
    return address == base || (term_is_constant(difference) && integer_to_number((Integer){difference, true}, offset));
}

static Term *initial_bytes(const Memory *memory, const Region *region, Term *address, unsigned size) {
    Terms *terms = memory->terms;
    if (region)
        return region->initial(region, regions_distance(terms, memory->regions, address, region->base), size);
    return memory_arbitrary(terms, MEMORY_FUNCTION, address, size);
}

Contents memory_contents_in(const Memory *memory, const Region *region, Term *address, unsigned size) {
    Terms *terms = memory->terms;
    Contents contents = {initial_bytes(memory, region, address, size), term_number(terms, size, 0)};
    const Access load = {.address = address, .size = size, .region = region};
    for (size_t i = 0; i < memory->committed; i++) {
        Access store = memory->accesses.items[i];
        int64_t offset = 0;
        if (!store.is_store || store.region != region)
            continue;
        if (memory->reached)
            store.guard = path_given(terms, memory->reached, store.guard);
        if (constant_offset(memory, store.address, address, &offset))
            contents = apply_at_offset(terms, contents, &store, offset);
        else if (!memory->are_apart || !memory->are_apart(memory->context, &store, &load))
            contents = apply_anywhere(terms, contents, &store, address);
    }
    return contents;
}

Contents memory_contents(const Memory *memory, Term *address, unsigned size) {
    return memory_contents_in(memory, NULL, address, size);
}

void memory_expect(Memory *memory, const Memory *expected) {
    memory->expected = expected;
    VECTOR_EACH (access, &expected->accesses)
        if (access->is_volatile)
            VECTOR_PUSH(memory->terms->arena, &memory->matched, term_truth(memory->terms, false));
}

// Whether the access is plainly there for one of the IR's ordinary accesses, whatever those may alias.
static bool serves_plain_access(const Memory *memory, const Access *access, const Access *wanted) {
    VECTOR_EACH (plain, &memory->expected->accesses)
        if (!plain->is_volatile && access->address != wanted->address &&
            term_is_ones(memory_covers(memory->terms, plain, access->address)))
            return true;
    return false;
}

static Term *is_same_access(const Memory *memory, const Access *access, const Access *wanted) {
    Terms *terms = memory->terms;
    if (access->is_store != wanted->is_store || access->size != wanted->size || access->region != wanted->region ||
        serves_plain_access(memory, access, wanted))
        return term_truth(terms, false);
    Term *same = term_and(terms, access->guard, term_equal(terms, access->address, wanted->address));
    for (unsigned i = 0; access->is_store && i < access->size; i++) {
        Term *byte = term_lane(terms, wanted->contents.bytes, 8, i);
        Term *equal = term_equal(terms, byte, term_lane(terms, access->contents.bytes, 8, i));
        same = term_and(terms, same, term_or(terms, term_bit(terms, wanted->contents.poison, i), equal));
    }
    return same;
}

// Lets the access stand for the first volatile access that has not been made yet.
static void match_volatile(Memory *memory, Access *access) {
    Terms *terms = memory->terms;
    Term *earlier_made = term_truth(terms, true);
    Term **matched = memory->matched.items;
    VECTOR_EACH (wanted, &memory->expected->accesses) {
        if (!wanted->is_volatile)
            continue;
        Term *pending = term_and(terms, wanted->guard, term_not(terms, *matched));
        Term *hit = term_and(terms, term_and(terms, earlier_made, pending), is_same_access(memory, access, wanted));
        if (!access->is_store && !term_is_zero(hit))
            access->contents.bytes = term_ite(terms, hit, wanted->contents.bytes, access->contents.bytes);
        earlier_made = term_and(terms, earlier_made, term_not(terms, pending));
        *matched = term_or(terms, *matched, hit);
        matched++;
    }
}

static void record(Memory *memory, Access *access) {
    memory->last_try = access->step + 1;
    if (memory->untouched.step == access->step)
        memory->untouched.size = 0;
    if (term_is_zero(access->guard))
        return;
    if (memory->matched.count)
        match_volatile(memory, access);
    VECTOR_PUSH(memory->terms->arena, &memory->accesses, *access);
}

static Contents read_contents(const Memory *memory, const Access *access) {
    Terms *terms = memory->terms;
    if (!access->is_volatile)
        return memory_contents_in(memory, access->region, access->address, access->size);
    return (Contents){term_variable(terms, VARIABLE_INPUT, access->size * 8, "a volatile load"),
                      term_number(terms, access->size, 0)};
}

// An address that may lie in several regions makes one access for each.
static Contents perform(Memory *memory, Access access, unsigned *forks) {
    Terms *terms = memory->terms;
    access.address = regions_simplify(terms, memory->regions, access.address);
    Origin origin = memory->regions ? regions_find(terms, memory->regions, access.address) : (Origin){0};
    if (origin.fork && ++*forks <= MOST_FORKS) {
        Contents cases[2];
        for (int holds = 0; holds <= 1; holds++) {
            Access part = access;
            part.address = term_replace(terms, access.address, origin.fork, term_truth(terms, holds));
            part.guard = term_and(terms, access.guard, holds ? origin.fork : term_not(terms, origin.fork));
            cases[holds] = perform(memory, part, forks);
        }
        return (Contents){term_ite(terms, origin.fork, cases[1].bytes, cases[0].bytes),
                          term_ite(terms, origin.fork, cases[1].poison, cases[0].poison)};
    }
    if (origin.fork || origin.is_mixed)
        memory->unsupported = "an address that is computed from those of several objects is not modelled";
    access.region = origin.region;
    if (!access.is_store)
        access.contents = read_contents(memory, &access);
    record(memory, &access);
    return access.contents;
}

static Contents perform_here(Memory *memory, Access access) {
    unsigned forks = 0;
    memory->requests++;
    if (memory->reached)
        access.guard = term_and(memory->terms, memory->reached, access.guard);
    return perform(memory, access, &forks);
}

Contents memory_load(Memory *memory, Access access) {
    return perform_here(memory, access);
}

void memory_store(Memory *memory, Access access) {
    access.is_store = true;
    if (!access.contents.poison)
        access.contents.poison = term_number(memory->terms, access.size, 0);
    perform_here(memory, access);
}

static void read_untouched(Memory *memory) {
    if (memory->untouched.size)
        memory_load(memory, memory->untouched);
}

void memory_name(Memory *memory, Access access) {
    if (memory->untouched.step != access.step)
        read_untouched(memory);
    bool has_accessed = memory->last_try == access.step + 1;
    if (!memory->untouched.size && !has_accessed)
        memory->untouched = access;
}

void memory_commit(Memory *memory) {
    read_untouched(memory);
    memory->committed = memory->accesses.count;
}
