#include "validate/stack.h"

#include "term/evaluator.h"

enum {
    LARGEST_ALIGNMENT = 4096,
};

const char STACK_FUNCTION[] = "stack";

typedef struct {
    int64_t lowest;
    int64_t highest;
} Bounds;

static Term *initial_bytes(const Region *region, Term *offset, unsigned size) {
    return memory_arbitrary(region->context, STACK_FUNCTION, offset, size);
}

static RegisterRef pointer_register(const MachineRun *run) {
    PhysicalRegister pointer = run->set->target->convention.stack_pointer;
    return (RegisterRef){pointer.class, NULL, pointer.number};
}

Stack *stack_create(MachineRun *run, uint64_t argument_size, uint64_t alignment, unsigned red_zone) {
    Terms *terms = run->registers.terms;
    const Target *target = run->set->target;
    unsigned width = target->layout.pointer_width;
    Stack *stack = ARENA_NEW(terms->arena, Stack);
    *stack =
        (Stack){.terms = terms,
                .run = run,
                .alignment = MAX(alignment, target->convention.stack_alignment),
                .red_zone = red_zone,
                .region = {.name = "the stack", .size = argument_size, .initial = initial_bytes, .context = terms}};
    region_anchor(terms, &stack->region, width, stack->alignment, width);
    if (!target->convention.link.class)
        stack->region.base =
            term_or(terms, stack->region.base, term_number(terms, width, (int64_t)stack->alignment - width / 8));
    regions_add(terms, run->host.memory.regions, &stack->region);
    RegisterRef pointer = pointer_register(run);
    registers_set_initial(&run->registers.files[pointer.class->file->index][pointer.number], stack->region.base);
    return stack;
}

static void imply(Stack *stack, Term *address, Term *guard, Term *bytes) {
    Memory *memory = &stack->run->host.memory;
    unsigned size = bytes->width / 8;
    Access store = {.is_store = true,
                    .address = address,
                    .size = size,
                    .guard = guard,
                    .contents = {bytes, term_number(stack->terms, size, 0)},
                    .region = &stack->region,
                    .is_implied = true};
    VECTOR_PUSH(stack->terms->arena, &memory->accesses, store);
    memory_commit(memory);
}

void stack_fill(Stack *stack, int64_t offset, Term *bytes) {
    imply(stack, term_add_number(stack->terms, stack->region.base, offset), term_truth(stack->terms, true), bytes);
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

// Whether the address lies less than `least` bytes above the base.
static Term *is_below(Stack *stack, Term *address, Term *base, int64_t least) {
    Terms *terms = stack->terms;
    Term *distance = distance_of(stack, address, base);
    Bounds bounds;
    if (bound(stack, distance, &bounds) && (bounds.lowest >= least || bounds.highest < least))
        return term_truth(terms, bounds.highest < least);
    return term_binary(terms, TERM_SLT, distance, term_number(terms, distance->width, least));
}

bool stack_are_apart(Stack *stack, const Access *a, const Access *b) {
    Bounds bounds;
    return bound(stack, distance_of(stack, a->address, b->address), &bounds) &&
           (bounds.lowest >= b->size || bounds.highest <= -(int64_t)a->size);
}

static void forbid(Stack *stack, Term *condition, size_t step, const char *message) {
    if (!term_is_zero(condition))
        VECTOR_PUSH(stack->terms->arena, &stack->run->faults, (Failure){condition, message, step});
}

// A signal handler may run at any time, and use all that is below the frame.
static void release(Stack *stack, Term *pointer) {
    Terms *terms = stack->terms;
    Memory *memory = &stack->run->host.memory;
    for (size_t i = 0, count = memory->accesses.count; i < count; i++) {
        Access store = memory->accesses.items[i];
        if (!store.is_store || store.region != &stack->region)
            continue;
        Term *is_lost =
            term_and(terms, memory->reached, is_below(stack, store.address, pointer, -(int64_t)stack->red_zone));
        bool was_lost = store.contents.bytes->op == TERM_VARIABLE && store.contents.bytes->name == STACK_FUNCTION;
        if (!term_is_zero(is_lost) && !was_lost)
            imply(stack, store.address, is_lost, term_variable(terms, VARIABLE_INPUT, store.size * 8, STACK_FUNCTION));
    }
}

void stack_check(Stack *stack, size_t first, Term *before) {
    Terms *terms = stack->terms;
    const Host *host = &stack->run->host;
    Term *after = stack_pointer(stack);
    int64_t reach = -(int64_t)stack->red_zone;
    int64_t top = (int64_t)stack->region.size;
    for (size_t i = first; i < host->memory.accesses.count; i++) {
        const Access *access = &host->memory.accesses.items[i];
        if (access->region != &stack->region)
            continue;
        Term *is_low = term_and(terms, is_below(stack, access->address, before, reach),
                                is_below(stack, access->address, after, reach));
        forbid(stack, term_and(terms, access->guard, is_low), access->step, "it accesses the stack below its frame");
        Term *is_inside = is_below(stack, access->address, stack->region.base, top - access->size + 1);
        forbid(stack, term_and(terms, access->guard, term_not(terms, is_inside)), access->step,
               "it accesses the stack above its arguments");
    }
    if (after == before || term_is_ones(is_below(stack, after, before, 1)))
        return;
    forbid(stack,
           term_and(terms, host->memory.reached, term_not(terms, is_below(stack, after, stack->region.base, top + 1))),
           host->trace.count - 1, "the stack pointer leaves the frame");
    release(stack, after);
}
