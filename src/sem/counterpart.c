#include "sem/counterpart.h"

#include "sem/diagrams.h"
#include "sem/epoch.h"
#include "sem/path.h"

enum {
    DEEPEST_FORK = 4,
    LARGEST_TAKEN = 8, // In bytes.
};

void memory_expect(Memory *machine, const Memory *expected) {
    Arena *arena = machine->terms->arena;
    Counterparts *counterparts = machine->counterparts = ARENA_NEW(arena, Counterparts);
    counterparts->expected = expected;
    counterparts->first_term = machine->terms->count;
    if (machine->terms->diagrams)
        machine->terms->diagrams->counterparts = counterparts;
    VECTOR_EACH (access, &expected->accesses) {
        range_index_add(arena, &counterparts->index,
                        (Indexed){access->range, (size_t)(access - expected->accesses.items)});
        if (access > expected->accesses.items && access[-1].range.base != access->range.base)
            counterparts->last_row = (size_t)(access - expected->accesses.items);
        if (machine->terms->diagrams && !access->region && path_find_choice(machine->terms, access->range.base) &&
            !(access > expected->accesses.items && access[-1].range.base == access->range.base &&
              access[-1].guard == access->guard && access[-1].is_store == access->is_store))
            VECTOR_PUSH(arena, &counterparts->with_choices, access);
        if (!access->is_volatile)
            continue;
        VECTOR_PUSH(arena, &counterparts->volatiles, access);
        VECTOR_PUSH(arena, &counterparts->matched, term_truth(machine->terms, false));
        VECTOR_PUSH(arena, &counterparts->held, access->held.bytes);
    }
}

// The IR's accesses that plainly contain the first byte of the range.
static AccessReferences containing(const Memory *machine, const Access *access, ByteRange range) {
    const Counterparts *counterparts = machine->counterparts;
    AccessReferences found = {0};
    range.size = 1;
    VECTOR_EACH (near, range_index_near(&counterparts->index, range.base, range.offset, &(int64_t){0})) {
        const Access *own = &counterparts->expected->accesses.items[near->number];
        if (range_contains(own->range, range) && region_is_same(own->region, access->region) &&
            (own->is_store || !access->is_store) && epoch_may_be_same(machine->terms, own->epoch, access->epoch))
            VECTOR_PUSH(machine->terms->arena, &found, own);
    }
    machine->terms->work += found.count / 8;
    return found;
}

Term *counterpart_narrow(const Memory *machine, Term *condition, Term *value, unsigned depth) {
    if (!machine->counterparts || !machine->reached || term_is_constant(condition))
        return value;
    return path_narrow(machine->terms, condition, value, depth, machine->counterparts->first_term);
}

Term *counterpart_condition(const Memory *machine, Term *condition) {
    const Counterparts *counterparts = machine->counterparts;
    if (!counterparts || !counterparts->find_condition || !machine->reached || !machine->terms->diagrams)
        return condition;
    return counterparts->find_condition(counterparts->context, machine->reached, condition);
}

bool counterpart_rules_out(const Memory *machine, Term *condition) {
    const Counterparts *counterparts = machine->counterparts;
    return counterparts && counterparts->implies && machine->state.epoch && !term_is_constant(condition) &&
           counterparts->implies(counterparts->context, machine->state.epoch, machine->reached,
                                 term_not(machine->terms, condition));
}

bool counterpart_has_base(const Memory *machine, const Term *base) {
    return machine->counterparts && map_get(&machine->counterparts->index.by_base, base);
}

// Where the code has a copy of a block for each way into it, its addresses are the IR's without their phis.
static Term *base_on_path(const Memory *machine, const Access *access, Term *path, Term *base) {
    Terms *terms = machine->terms;
    VECTOR_EACH (each, &machine->counterparts->with_choices) {
        const Access *own = *each;
        if (own->is_store != access->is_store || !epoch_may_be_same(terms, own->epoch, access->epoch) ||
            term_is_zero(path_given(terms, path, own->guard)))
            continue;
        Term *distance = path_distance(terms, path, base, own->range.base);
        if (distance)
            return term_add(terms, own->range.base, distance);
    }
    return NULL;
}

static bool is_made_on(const Memory *machine, const Access *access, Term *path, Term *address) {
    Access load = {.region = NULL, .epoch = access->epoch, .is_store = access->is_store};
    ByteRange range = range_of(machine->terms, machine->regions, address, 1);
    VECTOR_EACH (own, (AccessReferences[]){containing(machine, &load, range)})
        if (!term_is_zero(path_given(machine->terms, path, (*own)->guard)))
            return true;
    return false;
}

// Where the code has one copy of what several of the IR's blocks do, each of its cases is an address of the IR's.
static bool has_known_cases(const Memory *machine, const Access *access, Term *path, Term *address, unsigned depth) {
    Terms *terms = machine->terms;
    address = path_specialise(terms, path, address);
    if (is_made_on(machine, access, path, address))
        return true;
    Term *fork = depth < DEEPEST_FORK ? path_find_choice(terms, address) : NULL;
    return fork && !term_has_choices(fork) &&
           has_known_cases(machine, access, term_and(terms, path, fork), address, depth + 1) &&
           has_known_cases(machine, access, term_and(terms, path, term_not(terms, fork)), address, depth + 1);
}

Term *counterpart_take_address(const Memory *machine, Access *access) {
    Terms *terms = machine->terms;
    const Counterparts *counterparts = machine->counterparts;
    if (!counterparts || !counterparts->find_base || terms->plain || !machine->reached)
        return NULL;
    access->address = counterpart_narrow(machine, access->guard, access->address, NARROW_OPERANDS);
    const Region *region = regions_find(terms, machine->regions, access->address).region;
    ByteRange range = range_of(terms, machine->regions, access->address, access->size);
    ByteRange lent = range;
    if (region && !region->is_read_only && !(region->is_lent && region->is_lent(region, &lent)))
        return NULL;
    if (access->is_store)
        access->guard = counterparts->find_condition(counterparts->context, machine->reached, access->guard);
    Term *path = term_and(terms, machine->reached, access->guard);
    bool has_base = counterpart_has_base(machine, range.base);
    if (has_base && (!terms->diagrams || region || is_made_on(machine, access, path, access->address)))
        return NULL;
    Term *base = terms->diagrams ? base_on_path(machine, access, path, range.base) : NULL;
    if (base && is_made_on(machine, access, path, term_add_number(terms, base, range.offset))) {
        access->address = term_add_number(terms, base, range.offset);
        return NULL;
    }
    if (terms->diagrams && has_known_cases(machine, access, path, access->address, 0)) {
        access->address = path_specialise(terms, path, access->address);
        return is_made_on(machine, access, path, access->address) ? NULL : path_find_choice(terms, access->address);
    }
    base = has_base ? range.base : counterparts->find_base(counterparts->context, path, range.base);
    access->address = base == range.base ? access->address : term_add_number(terms, base, range.offset);
    return NULL;
}

static Term *bytes_within(Terms *terms, const Access *own, ByteRange range) {
    return term_extract(terms, own->contents.bytes, 8 * (unsigned)(range.offset - own->range.offset), 8 * range.size);
}

// Of the IR's access to the machine's, at the start of the range.
static unsigned likeness(Terms *terms, const Access *own, const Access *access, ByteRange range) {
    ByteRange shared = range_part(range, range.offset, MIN(range_end(range), range_end(own->range)));
    bool has_same_bytes = access->contents.bytes && own->is_store == access->is_store &&
                          bytes_within(terms, own, shared) == bytes_within(terms, access, shared);
    return 4U * has_same_bytes + 2U * (own->is_store == access->is_store) + (own->size == access->size);
}

// The IR's access that the machine's is most likely to stand for at the start of the range, or NULL.
static const Access *likeliest(const Memory *machine, const Access *access, ByteRange range) {
    Terms *terms = machine->terms;
    const Access *likely = NULL;
    unsigned best = 0;
    VECTOR_EACH (each, (AccessReferences[]){containing(machine, access, range)}) {
        const Access *own = *each;
        if (own->is_store != access->is_store || own->is_volatile)
            continue;
        bool is_near = own->guard == access->guard || term_is_ones(path_given(terms, access->guard, own->guard));
        unsigned score = is_near ? 1 + 2 * likeness(terms, own, access, range) + (own->guard == access->guard) : 0;
        likely = score > best ? own : likely;
        best = MAX(best, score);
    }
    return likely;
}

// What is stored is worth a lemma only where a later access may read it back.
void counterpart_take_contents(const Memory *machine, Access *access) {
    Terms *terms = machine->terms;
    const Counterparts *counterparts = machine->counterparts;
    if (!counterparts || !counterparts->are_equal || access->region ||
        (access->is_store ? access->size > LARGEST_TAKEN : !terms->diagrams))
        return;
    for (ByteRange rest = access->range; rest.size;) {
        const Access *own = likeliest(machine, access, rest);
        if (!own || (access->is_store && own >= counterparts->expected->accesses.items + counterparts->last_row))
            return;
        ByteRange shared = range_part(rest, rest.offset, MIN(range_end(rest), range_end(own->range)));
        Term *bytes = bytes_within(terms, own, shared);
        Term *actual = bytes_within(terms, access, shared);
        if (bytes != actual &&
            !counterparts->are_equal(counterparts->context, access->epoch, access->guard, bytes, actual))
            return;
        access->contents.bytes =
            term_insert(terms, access->contents.bytes, 8 * (unsigned)(shared.offset - access->range.offset), bytes);
        rest = (ByteRange){rest.base, range_end(shared), rest.size - shared.size};
    }
}

static unsigned shared_size(const Access *own, ByteRange range) {
    return (unsigned)(MIN(range_end(own->range), range_end(range)) - range.offset);
}

Counterpart counterpart_find(const Memory *machine, const Access *access, ByteRange range) {
    Terms *terms = machine->terms;
    AccessReferences candidates = containing(machine, access, range);
    // What is promised of any of them holds, but only that of its own keeps the machine's terms like the IR's.
    const Access *same = NULL;
    VECTOR_EACH (own, &candidates)
        if ((*own)->guard == access->guard && (*own)->epoch == access->epoch &&
            (!same || likeness(terms, *own, access, range) > likeness(terms, same, access, range)))
            same = *own;
    if (same)
        return (Counterpart){shared_size(same, range), term_truth(terms, true), same->alias, !same->may_reach_frame,
                             same->step};
    Counterpart counterpart = {candidates.count ? range.size : 1, NULL,
                               candidates.count ? candidates.items[0]->alias : NULL, true, 0};
    TermList guards = {0};
    VECTOR_EACH (own, &candidates) {
        Term *guard = term_and(terms, path_given(terms, access->guard, (*own)->guard),
                               epoch_same(terms, access->guard, (*own)->epoch, access->epoch));
        if (term_is_ones(guard))
            return (Counterpart){shared_size(*own, range), guard, (*own)->alias, !(*own)->may_reach_frame,
                                 (*own)->step};
        if (term_has_choices(guard) || term_is_zero(guard))
            continue;
        VECTOR_PUSH(terms->arena, &guards, guard);
        counterpart.size = MIN(counterpart.size, shared_size(*own, range));
        counterpart.step = MAX(counterpart.step, (*own)->step);
        counterpart.avoids_frame &= !(*own)->may_reach_frame;
        counterpart.alias = (*own)->alias == counterpart.alias ? counterpart.alias : NULL;
    }
    counterpart.guard = term_any(terms, &guards);
    return guards.count ? counterpart : (Counterpart){1, counterpart.guard, NULL, false, 0};
}

Term *counterpart_has_come_to(const Counterparts *counterparts, Term *epoch, size_t step) {
    Terms *terms = counterparts->expected->terms;
    TermList made = {0};
    for (size_t i = 0; i < counterparts->volatiles.count && counterparts->volatiles.items[i]->step < step; i++) {
        const Access *wanted = counterparts->volatiles.items[i];
        Term *matched = counterparts->matched.items[i];
        if (wanted->is_store && matched != wanted->guard && epoch_may_be_same(terms, wanted->epoch, epoch))
            VECTOR_PUSH(terms->arena, &made, term_implies(terms, wanted->guard, matched));
    }
    return term_all(terms, &made);
}

Counterpart counterpart_find_class(const Memory *machine, const Access *access, ByteRange range) {
    Terms *terms = machine->terms;
    Counterpart counterpart = counterpart_find(machine, access, range);
    if (counterpart.alias && machine->counterparts->volatiles.count) {
        Term *is_due = counterpart_has_come_to(machine->counterparts, access->epoch, counterpart.step);
        counterpart.guard = term_and(terms, counterpart.guard, path_given(terms, access->guard, is_due));
    }
    return counterpart;
}

bool counterpart_is_certain(const Memory *machine, const Access *access, Counterpart counterpart) {
    const Counterparts *counterparts = machine->counterparts;
    if (term_is_constant(counterpart.guard) || !counterparts->implies)
        return term_is_ones(counterpart.guard);
    return counterparts->implies(counterparts->context, access->epoch, access->guard, counterpart.guard);
}

AccessReferences counterpart_all(const Memory *machine, const Access *access) {
    Terms *terms = machine->terms;
    AccessReferences found = {0};
    for (int64_t offset = access->range.offset; offset < range_end(access->range);) {
        VECTOR_EACH (near, range_index_near(&machine->counterparts->index, access->range.base, offset, &offset)) {
            const Access *own = &machine->counterparts->expected->accesses.items[near->number];
            if (range_meets(own->range, access->range) && own->is_store == access->is_store &&
                epoch_may_be_same(terms, own->epoch, access->epoch) &&
                (own->guard == access->guard || !term_is_zero(path_given(terms, access->guard, own->guard))))
                VECTOR_PUSH(terms->arena, &found, own);
        }
    }
    return found;
}

bool counterpart_is_plain(const Memory *machine, const Access *access) {
    Access load = *access;
    load.is_store = false;
    AccessReferences candidates = containing(machine, &load, access->range);
    VECTOR_EACH (own, &candidates)
        if (!(*own)->is_volatile)
            return true;
    return false;
}

static Term *is_same_access(Terms *terms, const Access *access, const Access *wanted) {
    if (access->is_store != wanted->is_store || access->size != wanted->size ||
        !region_is_same(access->region, wanted->region))
        return term_truth(terms, false);
    Term *same = term_equal(terms, access->address, wanted->address);
    same = term_and(terms, same, epoch_same(terms, access->guard, access->epoch, wanted->epoch));
    for (unsigned i = 0; access->is_store && i < access->size; i++) {
        Term *byte = term_lane(terms, wanted->contents.bytes, 8, i);
        Term *equal = term_equal(terms, byte, term_lane(terms, access->contents.bytes, 8, i));
        same = term_and(terms, same, term_or(terms, term_bit(terms, wanted->contents.poison, i), equal));
    }
    return same;
}

// What an earlier epoch has left out can never be made up for, so it holds nothing back.
void counterpart_match_volatile(Memory *machine, Access *access) {
    Terms *terms = machine->terms;
    const Counterparts *counterparts = machine->counterparts;
    // An access that is there for an ordinary one does not stand for a volatile one that it merely may alias.
    bool is_plain = counterparts->volatiles.count && counterpart_is_plain(machine, access);
    Term *earlier_made = term_truth(terms, true);
    Term *there = access->contents.bytes;
    for (size_t i = 0; i < counterparts->volatiles.count && !term_is_zero(earlier_made); i++) {
        const Access *wanted = counterparts->volatiles.items[i];
        if (!epoch_may_be_same(terms, access->epoch, wanted->epoch))
            continue;
        Term **matched = &counterparts->matched.items[i];
        Term *pending = path_given(terms, access->guard, term_and(terms, wanted->guard, term_not(terms, *matched)));
        Term *hit = term_and(terms, earlier_made, pending);
        earlier_made = term_and(terms, earlier_made, term_not(terms, pending));
        if (term_is_zero(hit) || (is_plain && access->address != wanted->address))
            continue;
        hit = term_and(terms, hit, is_same_access(terms, access, wanted));
        if (!access->is_store && !term_is_zero(hit)) {
            Term **held = &counterparts->held.items[i];
            *held = term_ite(terms, term_and(terms, access->guard, hit), there, *held);
            access->contents.bytes = term_ite(terms, hit, wanted->contents.bytes, access->contents.bytes);
        }
        *matched = term_or(terms, *matched, term_and(terms, access->guard, hit));
    }
}
