#include "sem/memory.h"

#include "sem/counterpart.h"
#include "sem/path.h"
#include "sem/path_equality.h"
#include "term/names.h"
#include "term/walk.h"

#include <assert.h>

enum {
    MOST_FORKS = 256, // Of the address of one access.
    NEAREST_LOADS = 8,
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
    if (!region_is_same(a->region, b->region))
        return term_truth(terms, false);
    Term *meet = term_or(terms, memory_covers(terms, a, b->address), memory_covers(terms, b, a->address));
    return term_and(terms, term_and(terms, a->guard, b->guard), meet);
}

Contents memory_slice(Terms *terms, Contents contents, unsigned first, unsigned size) {
    return (Contents){term_extract(terms, contents.bytes, first * 8, size * 8),
                      term_extract(terms, contents.poison, first, size)};
}

Contents memory_concat(Terms *terms, Contents low, Contents high) {
    return low.bytes
               ? (Contents){term_concat(terms, low.bytes, high.bytes), term_concat(terms, low.poison, high.poison)}
               : high;
}

Contents memory_choose(Terms *terms, Term *is_first, Contents first, Contents second) {
    return (Contents){term_ite(terms, is_first, first.bytes, second.bytes),
                      term_ite(terms, is_first, first.poison, second.poison)};
}

static const void *key_of(const Region *region) {
    return region ? (const void *)region : MEMORY_FUNCTION;
}

static History *new_history(const Memory *memory, const Region *region) {
    return history_create(memory->terms, memory->regions, region, region || !memory->regions || memory->terms->plain);
}

static const Version *version_in(MemoryState state, size_t position) {
    return position < state.versions.count ? state.versions.items[position] : NULL;
}

// The region's position in a state, which is given one if need be.
static size_t position_of(Memory *memory, const Region *region) {
    Arena *arena = memory->terms->arena;
    size_t *position = MAP_ENSURE(arena, &memory->positions, key_of(region), size_t);
    if (!*position) {
        VECTOR_PUSH(arena, &memory->histories, new_history(memory, region));
        *position = memory->histories.count;
    }
    while (memory->state.versions.count < *position)
        VECTOR_PUSH(arena, &memory->state.versions, NULL);
    return *position - 1;
}

MemoryState memory_save(const Memory *memory) {
    MemoryState state = memory->state;
    state.versions.items =
        arena_copy(memory->terms->arena, state.versions.items, state.versions.count * sizeof *state.versions.items);
    state.versions.capacity = state.versions.count;
    return state;
}

void memory_restore(Memory *memory, MemoryState state) {
    assert(memory->committed == memory->accesses.count);
    memory->state = state;
    memory->state = memory_save(memory);
}

MemoryState memory_join(const Memory *memory, Term *is_first, MemoryState first, MemoryState second) {
    MemoryState state = {.epoch = first.epoch ? term_ite(memory->terms, is_first, first.epoch, second.epoch) : NULL};
    for (size_t i = 0; i < MAX(first.versions.count, second.versions.count); i++)
        VECTOR_PUSH(memory->terms->arena, &state.versions,
                    history_join(memory->histories.items[i], is_first, version_in(first, i), version_in(second, i)));
    return state;
}

void memory_reset(Memory *memory) {
    memory->accesses.count = memory->committed = memory->state.versions.count = 0;
}

static size_t position_to_change(Memory *memory, const Region *region) {
    if (memory->counterparts && region)
        memory->counterparts->private_changes++;
    return position_of(memory, region);
}

static void change(Memory *memory, const Region *region, ByteRange range, const AliasClass *alias, Term *guard,
                   Contents contents) {
    size_t position = position_to_change(memory, region);
    const Version **version = &memory->state.versions.items[position];
    *version = history_store(memory->histories.items[position], *version, range, alias, guard, contents);
}

void memory_set(Memory *memory, const Region *region, Term *address, Term *bytes) {
    Terms *terms = memory->terms;
    unsigned size = bytes->width / 8;
    change(memory, region, range_of(terms, memory->regions, address, size), NULL, term_truth(terms, true),
           (Contents){bytes, term_number(terms, size, 0)});
}

void memory_fill(Memory *memory, const Region *region, Term *guard, const Fill *fill) {
    size_t position = position_to_change(memory, region);
    const Version **version = &memory->state.versions.items[position];
    *version = history_fill(memory->histories.items[position], *version, guard, fill);
}

typedef struct {
    Fill fill;
    Terms *terms;
    const char *function;
} Replacement;

static Term *covers_all(const Fill *fill, ByteRange range) {
    (void)range;
    return term_truth(((const Replacement *)fill)->terms, true);
}

static Contents replaced_contents(const Fill *fill, ByteRange range) {
    const Replacement *replacement = (const Replacement *)fill;
    Terms *terms = replacement->terms;
    return (Contents){memory_arbitrary(terms, replacement->function, range_address(terms, range), range.size),
                      term_number(terms, range.size, 0)};
}

void memory_replace(Memory *memory, const Region *region, const char *function) {
    Replacement replacement = {{covers_all, replaced_contents}, memory->terms, function};
    memory_fill(memory, region, term_truth(memory->terms, true),
                arena_copy(memory->terms->arena, &replacement, sizeof replacement));
}

static Contents contents_on(const Memory *memory, const Region *region, ByteRange range, const AliasClass *alias,
                            Term *path) {
    const size_t *position = map_get(&memory->positions, key_of(region));
    Contents contents = position ? history_read(memory->histories.items[*position - 1],
                                                version_in(memory->state, *position - 1), range, alias, path)
                                 : history_read(new_history(memory, region), NULL, range, alias, NULL);
    contents.bytes = counterpart_narrow(memory, memory->reached, contents.bytes, NARROW_WHOLE);
    return contents;
}

Contents memory_contents_at(const Memory *memory, const Region *region, ByteRange range, const AliasClass *alias) {
    return contents_on(memory, region, range, alias, NULL);
}

Contents memory_contents_on(const Memory *memory, const Access *access, Term *path) {
    return contents_on(memory, access->region, access->range, access->alias, path);
}

Contents memory_contents(const Memory *memory, Term *address, unsigned size) {
    return memory_contents_at(memory, NULL, range_of(memory->terms, memory->regions, address, size), NULL);
}

static bool borrows_classes(const Memory *memory, const Access *access) {
    return memory->counterparts && memory->regions && !access->region;
}

static bool follows_load(const Memory *memory, const Access *store) {
    for (const Access *load = store; load > memory->accesses.items && store - load-- < NEAREST_LOADS;)
        if (!load->is_store && load->address == store->address && load->size == store->size)
            return true;
    return false;
}

static bool is_kept(Terms *terms, Contents before, Contents after, unsigned index) {
    before = memory_slice(terms, before, index, 1);
    after = memory_slice(terms, after, index, 1);
    return before.bytes == after.bytes && term_is_zero(term_and(terms, before.poison, term_not(terms, after.poison)));
}

// A backend narrows the update of a bit field, so the bytes at its ends that stay as they are make no new version.
static ByteRange changed_range(const Memory *memory, const Access *store, ByteRange range, const AliasClass *alias) {
    Terms *terms = memory->terms;
    if (memory->naming == NAMES_UNUSED || range.size < store->size || store->contents.bytes->op != TERM_CONCAT ||
        !follows_load(memory, store))
        return range;
    Contents before = memory_contents_at(memory, store->region, range, alias);
    before.bytes = names_of_choices(terms, names_of_bytes(terms, before.bytes, false), false);
    unsigned first = 0;
    unsigned end = range.size;
    while (first + 1 < end && is_kept(terms, before, store->contents, first))
        first++;
    while (first + 1 < end && is_kept(terms, before, store->contents, end - 1))
        end--;
    return range_part(range, range.offset + first, range.offset + end);
}

// The first bytes of the range that have one class, or none.
static ByteRange piece_of(const Memory *memory, const Access *access, ByteRange range, Counterpart *counterpart) {
    *counterpart = counterpart_find_class(memory, access, range);
    unsigned size = counterpart->size;
    for (Counterpart next = *counterpart; !next.alias && size < range.size;) {
        next = counterpart_find_class(memory, access, range_part(range, range.offset + size, range_end(range)));
        size = next.alias ? size : term_is_zero(next.guard) ? range.size : size + next.size;
    }
    return range_part(range, range.offset, range.offset + size);
}

// The machine's access is taken in pieces, each with the class of its counterpart.
static void apply_store(Memory *memory, const Access *store) {
    // That is a fault, or undefined. And a constant may be read in a way that holds for one path, so no view may keep
    // it.
    if (store->region && store->region->is_read_only)
        return;
    Terms *terms = memory->terms;
    if (!memory->counterparts)
        path_note_store(terms, store);
    Term *guard = memory->reached ? path_given(terms, memory->reached, store->guard) : store->guard;
    for (unsigned done = 0; done < store->size;) {
        ByteRange range = range_part(store->range, store->range.offset + done, range_end(store->range));
        const AliasClass *alias = store->alias;
        if (borrows_classes(memory, store)) {
            Counterpart counterpart = {0};
            range = piece_of(memory, store, range, &counterpart);
            alias = counterpart.alias && counterpart_is_certain(memory, store, counterpart) ? counterpart.alias : NULL;
        }
        ByteRange changed = changed_range(memory, store, range, alias);
        change(memory, store->region, changed, alias, guard,
               memory_slice(terms, store->contents, (unsigned)(changed.offset - store->range.offset), changed.size));
        done += range.size;
    }
}

// Where the machine loads ahead of the IR, nothing is promised on the paths where the IR does not follow.
static Contents read_like_counterparts(const Memory *memory, const Access *load) {
    Contents contents = {0};
    for (unsigned done = 0; done < load->size;) {
        ByteRange range = range_part(load->range, load->range.offset + done, range_end(load->range));
        Counterpart counterpart = {0};
        range = piece_of(memory, load, range, &counterpart);
        Contents piece = memory_contents_at(memory, NULL, range, counterpart.alias);
        if (counterpart.alias && !term_is_ones(counterpart.guard)) {
            Contents unpromised = memory_contents_at(memory, NULL, range, NULL);
            if (piece.bytes != unpromised.bytes && !counterpart_is_certain(memory, load, counterpart))
                piece = memory_choose(memory->terms, counterpart.guard, piece, unpromised);
        }
        contents = memory_concat(memory->terms, contents, piece);
        done += range.size;
    }
    return contents;
}

Contents memory_peek(const Memory *memory, ByteRange range) {
    Access load = {.address = range_address(memory->terms, range),
                   .size = range.size,
                   .guard = memory->reached,
                   .range = range,
                   .epoch = memory->state.epoch};
    return borrows_classes(memory, &load) && memory->reached ? read_like_counterparts(memory, &load)
                                                             : memory_contents_at(memory, NULL, range, NULL);
}

static Contents read_contents(const Memory *memory, const Access *access) {
    Terms *terms = memory->terms;
    if (access->within && access->region && access->region->is_read_only &&
        regions_find(terms, memory->regions, access->within).region == access->region)
        return memory_contents_at(memory, access->region,
                                  range_of(terms, memory->regions, access->within, access->size), NULL);
    return borrows_classes(memory, access) && map_get(&memory->positions, key_of(NULL))
               ? read_like_counterparts(memory, access)
               : memory_contents_at(memory, access->region, access->range, access->alias);
}

Term *memory_named(const Memory *memory, Term *value) {
    if (memory->naming == NAMES_UNUSED || regions_find(memory->terms, memory->regions, value).region)
        return value;
    return names_of_choices(memory->terms, value, memory->naming == NAMES_GIVEN);
}

static Contents named(const Memory *memory, Contents contents) {
    if (memory->naming != NAMES_UNUSED)
        contents.bytes =
            memory_named(memory, names_of_bytes(memory->terms, contents.bytes, memory->naming == NAMES_GIVEN));
    return contents;
}

// A piece of a wider access has not the size of any volatile one.
static void record(Memory *memory, Access *access, bool is_piece) {
    memory->last_try = access->step + 1;
    if (memory->untouched.step == access->step)
        memory->untouched.size = 0;
    if (term_is_zero(access->guard))
        return;
    if (memory->counterparts && !is_piece)
        counterpart_match_volatile(memory, access);
    VECTOR_PUSH(memory->terms->arena, &memory->accesses, *access);
}

static Contents perform(Memory *memory, Access access, bool is_piece, unsigned *forks);

static Contents perform_in_two(Memory *memory, Access access, unsigned size, unsigned *forks) {
    Terms *terms = memory->terms;
    Access low = access;
    Access high = access;
    low.size = size;
    high.size -= size;
    high.address = term_add_number(terms, access.address, size);
    if (access.is_store) {
        low.contents = memory_slice(terms, access.contents, 0, size);
        high.contents = memory_slice(terms, access.contents, size, high.size);
    }
    Contents first = perform(memory, low, true, forks);
    return memory_concat(terms, first, perform(memory, high, true, forks));
}

// An address that may lie in several regions makes one access for each.
static Contents perform(Memory *memory, Access access, bool is_piece, unsigned *forks) {
    Terms *terms = memory->terms;
    access.address = regions_simplify(terms, memory->regions, access.address);
    Origin origin = memory->regions ? regions_find(terms, memory->regions, access.address) : (Origin){0};
    access.range = range_of(terms, memory->regions, access.address, access.size);
    if (origin.region && origin.region->is_lent && (!origin.fork || counterpart_has_base(memory, access.range.base))) {
        access.is_lent = origin.fork || origin.region->is_lent(origin.region, &access.range);
        if (access.range.size < access.size)
            return perform_in_two(memory, access, access.range.size, forks);
        origin = access.is_lent ? (Origin){.is_mixed = origin.is_mixed} : origin;
    }
    if (origin.fork && ++*forks <= MOST_FORKS) {
        Contents cases[2];
        for (int holds = 0; holds <= 1; holds++) {
            Access part = access;
            part.address = term_replace(terms, access.address, origin.fork, term_truth(terms, holds));
            part.guard = term_and(terms, access.guard, holds ? origin.fork : term_not(terms, origin.fork));
            cases[holds] = perform(memory, part, is_piece, forks);
        }
        return memory_choose(terms, origin.fork, cases[1], cases[0]);
    }
    if (origin.fork || origin.is_mixed)
        memory->unsupported = "an address that is computed from those of several objects is not modelled";
    access.region = origin.region;
    if (!access.is_store)
        access.contents = named(memory, read_contents(memory, &access));
    if (!access.is_store && access.is_volatile) {
        access.held = access.contents;
        access.contents = (Contents){term_variable(terms, VARIABLE_INPUT, access.size * 8, "a volatile load"),
                                     term_number(terms, access.size, 0)};
    }
    counterpart_take_contents(memory, &access);
    if (!access.is_store && !access.region && memory->counterparts && memory->counterparts->unsettle)
        memory->counterparts->unsettle(memory->counterparts->context, &access);
    record(memory, &access, is_piece);
    return access.contents;
}

static Contents perform_like_ir(Memory *memory, Access access, unsigned *forks) {
    Terms *terms = memory->terms;
    Term *fork = counterpart_take_address(memory, &access);
    if (fork && ++*forks <= MOST_FORKS) {
        Contents cases[2];
        for (int holds = 0; holds <= 1; holds++) {
            Access part = access;
            part.guard = term_and(terms, access.guard, holds ? fork : term_not(terms, fork));
            if (part.is_store)
                part.contents.bytes =
                    path_specialise(terms, term_and(terms, memory->reached, part.guard), part.contents.bytes);
            cases[holds] = perform_like_ir(memory, part, forks);
        }
        return memory_choose(terms, fork, cases[1], cases[0]);
    }
    if (memory->reached)
        access.guard = term_and(terms, memory->reached, access.guard);
    return perform(memory, access, false, forks);
}

static Contents perform_here(Memory *memory, Access access) {
    memory->requests++;
    access.epoch = memory->state.epoch;
    const Region *region = memory->regions ? regions_find(memory->terms, memory->regions, access.address).region : NULL;
    if (region && region->restate)
        access.address = region->restate(region, access.address);
    return perform_like_ir(memory, access, &(unsigned){0});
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
    for (; memory->committed < memory->accesses.count; memory->committed++)
        if (memory->accesses.items[memory->committed].is_store)
            apply_store(memory, &memory->accesses.items[memory->committed]);
}
