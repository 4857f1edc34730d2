#include "function/stack.h"

#include "function/forks.h"
#include "function/realignment.h"
#include "sem/counterpart.h"
#include "term/evaluator.h"
#include "term/walk.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    LARGEST_ALIGNMENT = 4096,
    USUAL_PROBE_INTERVAL = 4096,
    SPARE_ROOM = 16 << 10, // For saved registers, realignment and temporaries.
    ROOM_PER_LANE = 16,    // For spilling a value, however it is promoted.
};

const char STACK_FUNCTION[] = "stack";
const char STACK_OBJECT_GIVEN[] = "it lets a callee overwrite an alloca";
const char STACK_OBJECT_OUTSIDE[] = "it may access an alloca that is below its frame";

typedef struct {
    int64_t lowest;
    int64_t highest;
} Bounds;

static Term *initial_bytes(const Region *region, Term *offset, unsigned size) {
    return memory_arbitrary(((const Stack *)region->context)->terms, STACK_FUNCTION, offset, size);
}

static RegisterRef pointer_register(const MachineRun *run) {
    PhysicalRegister pointer = run->set->target->convention.stack_pointer;
    return (RegisterRef){pointer.class, NULL, pointer.number};
}

static uint64_t room_for(const Type *type) {
    uint64_t room = type->kind == TYPE_VALUE ? type->shape.lanes * MAX(ROOM_PER_LANE, type->shape.lane_width / 4) : 0;
    for (uint64_t i = 0; (type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY) && i < type_member_count(type); i++)
        room += room_for(type_member(type, i));
    return room;
}

// The IR does not say how large the stack is. It can be taken to hold the allocas, and a slot for every value.
static uint64_t frame_room(const IrFunction *function, const Passing *passing) {
    uint64_t room = SPARE_ROOM + passing->stack_size;
    VECTOR_EACH (variable, &function->code.variables)
        room += room_for(variable->type);
    VECTOR_EACH (instruction, &function->code.instructions)
        room += instruction->opcode == IR_ALLOCA ? instruction->size + 2 * instruction->alignment : 0;
    // Probes are not modelled, so the frame may not pass over a guard page.
    const char *interval = map_get_string(&function->attributes, "stack-probe-size");
    if (map_get_string(&function->attributes, "probe-stack"))
        room = MIN(room, interval ? strtoull(interval, NULL, 0) : USUAL_PROBE_INTERVAL);
    return MIN(room, INT32_MAX / 2);
}

static uint64_t alignment_on_entry(const Function *function, const Passing *passing) {
    uint64_t known = realignment_on_entry(function);
    return known < function->platform->target->convention.stack_alignment ? known
                                                                          : MAX(passing->stack_alignment, known);
}

static bool are_apart(const Region *region, ByteRange a, ByteRange b);

Stack *stack_create(MachineRun *run, const Function *function, const Passing *passing) {
    Terms *terms = run->registers.terms;
    const Target *target = run->set->target;
    unsigned width = target->layout.pointer_width;
    Stack *stack = ARENA_NEW(terms->arena, Stack);
    *stack =
        (Stack){.terms = terms,
                .run = run,
                .alignment = alignment_on_entry(function, passing),
                .red_zone = map_get_string(&function->ir->attributes, "noredzone") ? 0 : target->convention.red_zone,
                .room = frame_room(function->ir, passing),
                .levels.memory = &run->host.memory,
                .region = {.name = "the stack",
                           .size = passing->stack_size,
                           .initial = initial_bytes,
                           .are_apart = are_apart,
                           .context = stack}};
    region_anchor(terms, &stack->region, width, stack->alignment, width);
    if (!target->convention.link.class)
        stack->region.base = term_add_number(terms, stack->region.base, (int64_t)stack->alignment - width / 8);
    regions_add(terms, run->host.memory.regions, &stack->region);
    RegisterRef pointer = pointer_register(run);
    registers_set_initial(&run->registers.files[pointer.class->file->index][pointer.number], stack->region.base);
    return stack;
}

bool stack_is_fixed(const Stack *stack, Term *address) {
    if (address == stack->region.base)
        return true;
    TermList all = term_collect_until(stack->terms, address, &(Map){0}, term_is_leaf);
    VECTOR_EACH (term, &all)
        if (term_is_leaf(*term) && *term != stack->region.anchor)
            return false;
    return !term_is_constant(address);
}

static void note_slot(Stack *stack, ByteRange range) {
    size_t kept = 0;
    VECTOR_EACH (slot, &stack->slots)
        if (range_contains(*slot, range))
            return;
    VECTOR_EACH (slot, &stack->slots) {
        if (range_meets(*slot, range))
            range = range_part(range, MIN(slot->offset, range.offset), MAX(range_end(*slot), range_end(range)));
        else
            stack->slots.items[kept++] = *slot;
    }
    stack->slots.count = kept;
    VECTOR_PUSH(stack->terms->arena, &stack->slots, range);
}

static void note_store(Stack *stack, const Access *store) {
    if (stack->run->host.memory.state.epoch && stack_is_fixed(stack, store->range.base))
        note_slot(stack, store->range);
}

void stack_fill(Stack *stack, int64_t offset, Term *bytes) {
    Memory *memory = &stack->run->host.memory;
    memory_store(memory, (Access){.address = term_add_number(stack->terms, stack->region.base, offset),
                                  .size = bytes->width / 8,
                                  .guard = term_truth(stack->terms, true),
                                  .contents = {bytes, NULL},
                                  .is_implied = true});
    note_store(stack, &VECTOR_LAST(&memory->accesses));
    memory_commit(memory);
}

Term *stack_pointer(Stack *stack) {
    return registers_latest(&stack->run->registers, pointer_register(stack->run), true);
}

static int64_t signed_value(Bits bits) {
    return bits.width == WORD_BITS ? (int64_t)bits.words[0] : (int32_t)bits.words[0];
}

// The bounds are guessed by trying each way in which the stack may be aligned, and become a lemma.
static const Bounds *drift_bounds(Stack *stack, Term *drift) {
    Terms *terms = stack->terms;
    Bounds *bounds = map_get(&stack->drifts, drift);
    if (bounds)
        return bounds;
    bounds = arena_copy(terms->arena, &(Bounds){INT64_MAX, INT64_MIN}, sizeof(Bounds));
    map_put(terms->arena, &stack->drifts, drift, bounds);
    Evaluator *evaluator = evaluator_create(terms, (Term *[]){drift, stack->region.anchor}, 2);
    uint64_t *anchor = evaluator_input(evaluator, stack->region.anchor);
    for (uint64_t i = 0; i <= LARGEST_ALIGNMENT / stack->alignment; i++) {
        *anchor = (i * (1 + (UINT64_C(1) << 20))) & bits_low_mask(stack->region.anchor->width);
        evaluator_run(evaluator);
        int64_t value = signed_value(evaluator_value(evaluator, drift));
        *bounds = (Bounds){MIN(bounds->lowest, value), MAX(bounds->highest, value)};
    }
    if (bounds->lowest < INT32_MIN / 2 || bounds->highest > INT32_MAX / 2 ||
        bounds->highest - bounds->lowest > 2 * LARGEST_ALIGNMENT)
        *bounds = (Bounds){1, 0};
    else
        VECTOR_PUSH(terms->arena, &stack->lemmas,
                    term_less(terms, term_add_number(terms, drift, -bounds->lowest),
                              term_number(terms, drift->width, bounds->highest - bounds->lowest + 1)));
    return bounds;
}

static bool bound(Stack *stack, Term *distance, Bounds *bounds) {
    Term *drift = NULL;
    if (term_is_constant(distance)) {
        *bounds = (Bounds){signed_value(term_bits(distance)), signed_value(term_bits(distance))};
        return true;
    }
    if (stack->terms->plain ||
        !region_offset_bounds(stack->terms, distance, &bounds->lowest, &bounds->highest, stack->region.anchor, &drift))
        return false;
    if (term_is_zero(drift))
        return true;
    const Bounds *more = drift_bounds(stack, drift);
    *bounds = (Bounds){bounds->lowest + more->lowest, bounds->highest + more->highest};
    return more->lowest <= more->highest;
}

static Term *distance_of(Stack *stack, Term *address, Term *base) {
    return regions_distance(stack->terms, stack->run->host.memory.regions, address, base);
}

typedef struct {
    Stack *stack;
    int64_t least;
} Gap;

static Term *case_is_below(void *context, AddressCase one) {
    const Gap *gap = context;
    Stack *stack = gap->stack;
    Terms *terms = stack->terms;
    const Levels *levels = &stack->levels;
    const Level *own = levels_find(levels, one.address);
    const Level *other = levels_find(levels, one.base);
    if (levels_is_within(levels, own, other)) {
        AddressCase lifted = {levels_lift(levels, own, one.address), one.base, .forks = one.forks};
        if (term_is_ones(forks_answer(levels->memory, lifted, case_is_below, context)))
            return term_truth(terms, true);
    }
    if (levels_is_within(levels, other, own)) {
        AddressCase lifted = {one.address, levels_lift(levels, other, one.base), .forks = one.forks};
        if (term_is_zero(forks_answer(levels->memory, lifted, case_is_below, context)))
            return term_truth(terms, false);
    }
    Term *distance = distance_of(stack, one.address, one.base);
    Bounds bounds;
    if (bound(stack, distance, &bounds) && (bounds.lowest >= gap->least || bounds.highest < gap->least))
        return term_truth(terms, bounds.highest < gap->least);
    return term_binary(terms, TERM_SLT, distance, term_number(terms, distance->width, gap->least));
}

Term *stack_is_below(Stack *stack, Term *address, Term *base, int64_t least) {
    return forks_answer(stack->levels.memory, (AddressCase){address, .base = base}, case_is_below,
                        &(Gap){stack, least});
}

static bool are_apart(const Region *region, ByteRange a, ByteRange b) {
    Stack *stack = region->context;
    return (stack->is_rough && !(stack_is_fixed(stack, a.base) && stack_is_fixed(stack, b.base))) ||
           stack_are_apart(stack, a, b);
}

static bool may_enter(const Stack *stack, const FrameObject *object) {
    return !object->entered && !stack->is_closed;
}

// A push may pad the frame with the bytes of an object that it brings in, but for those that the caller has filled.
// The range ends where the IR's store does.
static bool is_padding(const Stack *stack, const FrameObject *object, ByteRange *range) {
    const Memory *memory = &stack->run->host.memory;
    if (!may_enter(stack, object))
        return false;
    ByteRange arguments = range_of(stack->terms, memory->regions, stack->region.base, 1);
    if (range->base == arguments.base && range_end(*range) > arguments.offset)
        return false;
    if (!memory->counterparts || !memory->reached)
        return true;
    Access store = {.is_store = true, .guard = memory->reached, .epoch = memory->state.epoch};
    Counterpart stored = counterpart_find(memory, &store, *range);
    if (term_is_ones(stored.guard))
        range->size = stored.size;
    return !term_is_ones(stored.guard);
}

// An access at an offset that is not known is to an object unless it plainly is not. The IR must then make it too.
static bool is_lent(const Region *region, ByteRange *range) {
    Stack *stack = region->context;
    if (levels_hold(&stack->levels, range->base)) {
        bool is_below = levels_find(&stack->levels, range->base) && range->offset < 0;
        *range = is_below ? range_part(*range, range->offset, MIN(range_end(*range), 0)) : *range;
        return !is_below;
    }
    bool is_fixed = stack_is_fixed(stack, range->base);
    VECTOR_EACH (object, &stack->objects) {
        ByteRange own = object->range;
        if (own.base != range->base && !stack_are_apart(stack, own, *range)) {
            if (is_fixed)
                host_refuse(&stack->run->host, "an access that may reach an alloca by another base");
            return true;
        }
        if (range_meets(own, *range) && own.offset <= range->offset) {
            *range = range_part(*range, range->offset, MIN(range_end(own), range_end(*range)));
            return !is_padding(stack, object, range);
        }
        if (range_meets(own, *range))
            *range = range_part(*range, range->offset, own.offset);
    }
    return !is_fixed && stack->levels.all.count;
}

static Term *is_outside(Stack *stack, const FrameObject *object, Term *pointer) {
    return stack_is_below(stack, range_address(stack->terms, object->range), pointer, -(int64_t)stack->object_reach);
}

void stack_add_object(Stack *stack, Term *address, uint64_t size, bool makes_calls) {
    FrameObject object = {range_of(stack->terms, stack->run->host.memory.regions, address, (unsigned)size), 0};
    stack->object_reach = makes_calls ? 0 : stack->red_zone;
    object.entered = term_is_zero(is_outside(stack, &object, stack->region.base));
    VECTOR_PUSH(stack->terms->arena, &stack->objects, object);
    stack->region.is_lent = is_lent;
}

static Term *restate(const Region *region, Term *address) {
    const Stack *stack = region->context;
    return levels_restate(&stack->levels, stack->run->host.memory.reached, address);
}

void stack_add_level(Stack *stack, const Region *place) {
    VECTOR_PUSH(stack->terms->arena, &stack->levels.all, (Level){place, NULL});
    map_put(stack->terms->arena, &stack->run->host.memory.regions->by_anchor, place->anchor, &stack->region);
    stack->red_zone = stack->object_reach = 0;
    stack->region.restate = restate;
    stack->region.is_lent = is_lent;
}

static bool ends_below(Stack *stack, ByteRange range, ByteRange other) {
    return term_is_ones(stack_is_below(stack, range_address(stack->terms, range), range_address(stack->terms, other),
                                       1 - (int64_t)range.size));
}

bool stack_are_apart(Stack *stack, ByteRange a, ByteRange b) {
    if (levels_find(&stack->levels, a.base) != levels_find(&stack->levels, b.base))
        return ends_below(stack, a, b) || ends_below(stack, b, a);
    Bounds bounds;
    return bound(stack, distance_of(stack, range_address(stack->terms, a), range_address(stack->terms, b)), &bounds) &&
           (bounds.lowest >= b.size || bounds.highest <= -(int64_t)a.size);
}

static void forbid(Stack *stack, Term *condition, size_t step, const char *message) {
    if (!term_is_zero(condition))
        VECTOR_PUSH(stack->terms->arena, &stack->run->faults, (Failure){condition, message, step});
}

// A signal handler may run at any time, and use all that is below the frame.
typedef struct {
    Fill fill;
    Stack *stack;
    Term *pointer;
    int64_t reach; // What lies at least so far above the pointer is kept.
} Released;

static Term *is_released(const Fill *fill, ByteRange range) {
    const Released *released = (const Released *)fill;
    Stack *stack = released->stack;
    Term *address = range_address(stack->terms, range);
    Term *has_first = stack_is_below(stack, address, released->pointer, released->reach);
    if (term_is_zero(has_first) || range.size == 1)
        return has_first;
    Term *last = term_add_number(stack->terms, address, range.size - 1);
    return has_first == stack_is_below(stack, last, released->pointer, released->reach) ? has_first : NULL;
}

static Contents overwritten(const Fill *fill, ByteRange range) {
    Terms *terms = ((const Released *)fill)->stack->terms;
    return (Contents){term_variable(terms, VARIABLE_INPUT, range.size * 8, STACK_FUNCTION),
                      term_number(terms, range.size, 0)};
}

static void check_depth(Stack *stack, Term *reached, Term *pointer) {
    Terms *terms = stack->terms;
    const Host *host = &stack->run->host;
    pointer = levels_remove(&stack->levels, pointer);
    Term *is_deep = term_and(terms, reached, stack_is_below(stack, pointer, stack->region.base, -(int64_t)stack->room));
    if (!term_is_zero(is_deep))
        VECTOR_PUSH(terms->arena, &stack->excesses,
                    (Failure){is_deep,
                              arena_format(terms->arena,
                                           "the frame is larger than the %" PRIu64 " bytes that the IR accounts for",
                                           stack->room),
                              host->trace.count - 1});
}

static bool has_objects_outside(Stack *stack, Term *pointer) {
    Term *outside = map_get(&stack->outside, pointer);
    for (size_t i = 0; !outside && i < stack->objects.count; i++)
        if (!term_is_zero(is_outside(stack, &stack->objects.items[i], pointer)))
            outside = term_truth(stack->terms, true);
    map_put(stack->terms->arena, &stack->outside, pointer, outside ? outside : term_truth(stack->terms, false));
    return outside && term_is_ones(outside);
}

// The code may have merged several of the IR's accesses.
static bool avoids_frame(const Memory *memory, const Access *access) {
    for (int64_t offset = access->range.offset; offset < range_end(access->range);) {
        Counterpart part =
            counterpart_find(memory, access, range_part(access->range, offset, range_end(access->range)));
        if (!part.avoids_frame || !counterpart_is_certain(memory, access, part))
            return false;
        offset += part.size;
    }
    return true;
}

// Whatever pointer an access goes through, it may not reach an object that is outside the frame.
static void check_ordinary(Stack *stack, const Access *access, Term *before, Term *after) {
    Terms *terms = stack->terms;
    const Memory *memory = &stack->run->host.memory;
    if (!memory->counterparts || !has_objects_outside(stack, before) || !has_objects_outside(stack, after))
        return;
    if (avoids_frame(memory, access))
        return;
    VECTOR_EACH (object, &stack->objects) {
        Access whole = {.address = range_address(terms, object->range), .size = object->range.size};
        whole.guard = term_and(terms, is_outside(stack, object, before), is_outside(stack, object, after));
        Term *reaches = memory_overlaps(terms, access, &whole);
        if (!term_is_zero(reaches))
            VECTOR_PUSH(terms->arena, access->is_lent ? &stack->run->faults : &stack->excesses,
                        (Failure){reaches, STACK_OBJECT_OUTSIDE, access->step});
    }
}

// What an object holds is lost once it has left the frame, so it may come in only once.
static void check_entries(Stack *stack, Term *before, Term *after) {
    Host *host = &stack->run->host;
    for (size_t i = 0; i < stack->objects.count && has_objects_outside(stack, before); i++) {
        FrameObject *object = &stack->objects.items[i];
        Term *stays_out = is_outside(stack, object, after);
        Term *enters = term_and(stack->terms, is_outside(stack, object, before), term_not(stack->terms, stays_out));
        if (term_is_zero(enters))
            continue;
        if (may_enter(stack, object))
            object->entered = host->trace.count;
        else
            host_refuse(host, "an alloca that comes into the frame more than once");
    }
}

void stack_rewind(Stack *stack, size_t step) {
    while (stack->levels.sites.count && VECTOR_LAST(&stack->levels.sites).step >= step)
        stack->levels.sites.count--;
    VECTOR_EACH (object, &stack->objects)
        if (object->entered > step && !term_is_zero(is_outside(stack, object, stack->region.base)))
            object->entered = 0;
}

void stack_check(Stack *stack, size_t first, Term *before) {
    Terms *terms = stack->terms;
    const Host *host = &stack->run->host;
    Term *after = stack_pointer(stack);
    int64_t reach = -(int64_t)stack->red_zone;
    int64_t top = (int64_t)stack->region.size;
    for (size_t i = first; i < host->memory.accesses.count; i++) {
        const Access *access = &host->memory.accesses.items[i];
        if (!access->region && stack->objects.count)
            check_ordinary(stack, access, before, after);
        if (access->region != &stack->region)
            continue;
        if (access->is_store)
            note_store(stack, access);
        Term *is_low = term_and(terms, stack_is_below(stack, access->address, before, reach),
                                stack_is_below(stack, access->address, after, reach));
        forbid(stack, term_and(terms, access->guard, is_low), access->step, "it accesses the stack below its frame");
        if (stack->red_zone && stack_is_fixed(stack, access->range.base))
            check_depth(stack, access->guard, access->address);
        Term *is_inside = stack_is_below(stack, access->address, stack->region.base, top - access->size + 1);
        forbid(stack, term_and(terms, access->guard, term_not(terms, is_inside)), access->step,
               "it accesses the stack above its arguments");
    }
    if (after == before)
        return;
    check_depth(stack, host->memory.reached, after);
    check_entries(stack, before, after);
    if (term_is_ones(stack_is_below(stack, after, before, 1)))
        return;
    forbid(stack,
           term_and(terms, host->memory.reached,
                    term_not(terms, stack_is_below(stack, after, stack->region.base, top + 1))),
           host->trace.count - 1, "the stack pointer leaves the frame");
}

static void overwrite_below(Stack *stack, Term *pointer, int64_t reach) {
    Released released = {{is_released, overwritten}, stack, pointer, reach};
    memory_fill(&stack->run->host.memory, &stack->region, term_truth(stack->terms, true),
                arena_copy(stack->terms->arena, &released, sizeof released));
}

void stack_release(Stack *stack, Term *before, Term *reached) {
    Term *after = counterpart_narrow(&stack->run->host.memory, reached, stack_pointer(stack), NARROW_WHOLE);
    if (after == before || term_is_ones(stack_is_below(stack, after, before, 1)))
        return;
    overwrite_below(stack, after, -(int64_t)stack->red_zone);
}

void stack_give_to_callee(Stack *stack, Term *pointer, uint64_t size, bool is_tail) {
    Terms *terms = stack->terms;
    const Host *host = &stack->run->host;
    Term *is_inside = stack_is_below(stack, pointer, stack->region.base, (int64_t)(stack->region.size - size) + 1);
    forbid(stack, term_and(terms, host->memory.reached, term_not(terms, is_inside)), host->trace.count - 1,
           "it lets a callee overwrite the stack above its arguments");
    for (size_t i = 0; i < stack->objects.count && !is_tail; i++) {
        Term *address = range_address(terms, stack->objects.items[i].range);
        forbid(stack, term_and(terms, host->memory.reached, stack_is_below(stack, address, pointer, (int64_t)size)),
               host->trace.count - 1, STACK_OBJECT_GIVEN);
    }
    Term *end = term_add_number(terms, pointer, (int64_t)size);
    if (!is_tail && !term_list_contains(&stack->given, end))
        VECTOR_PUSH(terms->arena, &stack->given, end);
    VECTOR_EACH (level, &stack->levels.all) {
        Term *takes_it = term_and(terms, levels_keep(&stack->levels, pointer, level),
                                  term_not(terms, levels_keep(&stack->levels, end, level)));
        forbid(stack, term_and(terms, host->memory.reached, takes_it), host->trace.count - 1, STACK_OBJECT_GIVEN);
    }
    overwrite_below(stack, pointer, (int64_t)size);
}
