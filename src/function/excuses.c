#include "function/excuses.h"

#include "base/text.h"

typedef struct {
    const IrRun *ir;
    const AccessList *accesses;
    Evaluator *evaluator;
} Replay;

static uint64_t address_of(const Replay *replay, const Access *access) {
    return evaluator_value(replay->evaluator, access->address).words[0];
}

static bool is_made(const Replay *replay, const Access *access, bool is_store) {
    return access->is_store == is_store && evaluator_holds(replay->evaluator, access->guard);
}

// A callee may have written it too.
static bool is_written_before(const Replay *replay, const Access *load, uint64_t address) {
    VECTOR_EACH (event, &replay->ir->events)
        if ((*event)->step < load->step && evaluator_holds(replay->evaluator, (*event)->before.reached))
            return true;
    for (const Access *store = replay->accesses->items; store < load; store++)
        if (is_made(replay, store, true) && address - address_of(replay, store) < store->size)
            return true;
    return false;
}

// An alloca in the frame starts with the bytes that lie there, where the IR has `undef`.
static bool reads_undef(const Replay *replay, const Access *load) {
    Term *const *placements = replay->ir->options.placements;
    if (!placements || load->root >= ROOT_SEVERAL || !placements[load->root] ||
        replay->ir->code->variables.items[load->root].is_input)
        return false;
    for (unsigned i = 0; i < load->size; i++)
        if (!is_written_before(replay, load, address_of(replay, load) + i))
            return true;
    return false;
}

// LLVM drops that store, since the load has shown what the bytes hold.
static bool is_stored_back(const Replay *replay, const Access *load) {
    for (const Access *store = load; load->is_volatile && store <= &VECTOR_LAST(replay->accesses); store++)
        if (is_made(replay, store, true) && !store->is_volatile && store->contents.bytes == load->contents.bytes &&
            address_of(replay, store) == address_of(replay, load))
            return true;
    return false;
}

// The code's first load of those bytes is taken for the volatile one, but may be the other. That matters if they
// differ.
static bool has_plain_twin(const Replay *replay, const Access *load) {
    VECTOR_EACH (other, replay->accesses)
        if (load->is_volatile && !other->is_volatile && other->size == load->size && is_made(replay, other, false) &&
            address_of(replay, other) == address_of(replay, load) &&
            !bits_equal(evaluator_value(replay->evaluator, other->contents.bytes),
                        evaluator_value(replay->evaluator, load->contents.bytes)))
            return true;
    return false;
}

// The model gives it a place from the start. LLVM makes room only when it comes to it, if it has split the entry block.
static bool has_alloca_after_call(const IrFunction *function) {
    bool has_called = false;
    VECTOR_EACH (instruction, &function->code.instructions) {
        if (has_called && instruction->opcode == IR_ALLOCA)
            return true;
        has_called |= instruction->opcode == IR_CALL;
    }
    return false;
}

const char *excuse_in_memory(const Segment *segment, const Obligation *broken, const Model *model) {
    if (broken && text_ends_with(broken->message, STACK_OBJECT_GIVEN) && has_alloca_after_call(segment->function->ir))
        return "an alloca that comes after a call";
    Arena *arena = segment->terms->arena;
    Replay replay = {segment->ir, &segment->ir->host.memory.accesses, NULL};
    bool has_volatile_load = false;
    VECTOR_EACH (access, replay.accesses)
        has_volatile_load |= access->is_volatile && !access->is_store;
    if (!has_volatile_load && !segment->ir->options.placements)
        return NULL;
    TermList roots = {0};
    VECTOR_EACH (access, replay.accesses) {
        VECTOR_PUSH(arena, &roots, access->address);
        VECTOR_PUSH(arena, &roots, access->guard);
        if (has_volatile_load && !access->is_store)
            VECTOR_PUSH(arena, &roots, access->contents.bytes);
    }
    if (!roots.count)
        return NULL;
    VECTOR_EACH (event, &replay.ir->events)
        VECTOR_PUSH(arena, &roots, (*event)->before.reached);
    replay.evaluator = evaluator_create(segment->terms, roots.items, roots.count);
    evaluator_load(replay.evaluator, model);
    evaluator_run(replay.evaluator);
    VECTOR_EACH (load, replay.accesses) {
        if (!is_made(&replay, load, false))
            continue;
        if (reads_undef(&replay, load))
            return "what the IR reads of an alloca before it is written";
        if (broken && broken->comparison && broken->comparison->address && is_stored_back(&replay, load))
            return "storing back what a volatile load gave";
        if (has_plain_twin(&replay, load))
            return "taking the code's other load of those bytes for the volatile one";
    }
    return NULL;
}
