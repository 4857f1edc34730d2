#include "function/frame_address.h"

#include "sem/epoch.h"
#include "targets/mode.h"

static Term *callers_frame_pointer(const Flow *flow) {
    const Target *target = flow->function->platform->target;
    const PhysicalRegisterList *list = map_get_string(&target->convention.sequences, "frame_pointer");
    PhysicalRegister place = mode_in_use(target, flow->function->features) ? VECTOR_LAST(list) : list->items[0];
    return registers_cell(&flow->run->registers, place.class->file, place.number)->initial;
}

// The offset at which the access saves it, or 0.
static int64_t offset_of_save(const Flow *flow, const Access *access) {
    Terms *terms = flow->stack->terms;
    const Memory *memory = &flow->run->host.memory;
    if (!access->is_store || access->region != &flow->stack->region)
        return 0;
    Term *pointer = callers_frame_pointer(flow);
    const Term *start = regions_distance(terms, memory->regions, access->address, flow->stack->region.base);
    for (unsigned at = 0; term_is_constant(start) && at + pointer->width <= 8 * access->size; at += pointer->width)
        if (memory_order(memory, term_extract(terms, access->contents.bytes, at, pointer->width)) == pointer)
            return (int64_t)(int32_t)start->words[0] + at / 8;
    return 0;
}

int64_t frame_address_find(const Flow *flow) {
    VECTOR_EACH (access, &flow->run->host.memory.accesses) {
        int64_t offset = offset_of_save(flow, access);
        if (offset < 0)
            return offset;
    }
    return 0;
}

static void set_input(Segment *segment, size_t variable, Term *bits) {
    segment->ir->values[variable] = (IrValue){segment->function->ir->code.variables.items[variable].type, bits,
                                              term_truth(segment->terms, false), NULL};
}

void frame_address_enter(Segment *segment, int64_t offset) {
    const IrFunction *function = segment->function->ir;
    if (function->return_address)
        set_input(segment, function->return_address - 1, segment->flow.return_address);
    if (!function->frame_address)
        return;
    set_input(segment, function->frame_address - 1,
              term_add_number(segment->terms, segment->flow.stack->region.base, offset));
    segment->flow.seeks_frame_address = !offset;
    segment->flow.is_provisional |= !offset;
    segment->place_doubt = "the address of the frame is only a guess";
}

static bool asks_for_it(const IrFunction *function, const IrInstruction *instruction) {
    const IrOperand *operand = instruction->operands.items;
    return instruction->opcode == IR_FREEZE && operand->kind == IR_OPERAND_VARIABLE &&
           operand->variable + 1 == function->frame_address;
}

// A loop that starts before both steps may have come to the first in an earlier iteration.
static void add_paths_to(const IrRun *ir, size_t step, size_t end, TermList *paths) {
    if (step < end)
        VECTOR_PUSH(ir->terms->arena, paths, ir->host.trace.items[step].reached);
    VECTOR_EACH (event, &ir->events)
        if (ir_event_is_loop(*event) && (*event)->step < MIN(step, end))
            VECTOR_PUSH(ir->terms->arena, paths, (*event)->before.reached);
}

static Term *has_asked_before(const Flow *flow, size_t end) {
    const IrFunction *function = flow->function->ir;
    TermList paths = {0};
    VECTOR_EACH (instruction, &function->code.instructions)
        for (size_t i = 0; i < flow->ir->host.trace.count && asks_for_it(function, instruction); i++)
            if (flow->ir->host.trace.items[i].text == instruction->text)
                add_paths_to(flow->ir, i, end, &paths);
    return term_any(flow->stack->terms, &paths);
}

Term *frame_address_is_kept(const Flow *flow) {
    Terms *terms = flow->stack->terms;
    size_t input = flow->function->ir->frame_address;
    if (!input || flow->is_provisional)
        return term_truth(terms, true);
    Term *address = flow->ir->values[input - 1].bits;
    Term *saved = parts_read_stack((PartSource){flow->run, &flow->stack->region, address}, 0, address->width / 8);
    return term_equal(terms, memory_order(&flow->run->host.memory, saved), callers_frame_pointer(flow));
}

void frame_address_require_at_call(const Flow *flow, const IrEvent *call) {
    Term *is_kept = frame_address_is_kept(flow);
    if (!term_is_ones(is_kept))
        claim_require(flow->claim, flow->claim->defined,
                      term_implies(flow->stack->terms, has_asked_before(flow, call->step), is_kept), NO_STEP,
                      "the caller's frame pointer is no longer at the frame's address at a call");
}

// No argument or global points into the frame.
static bool may_read_frame(const IrFunction *function, const Access *access) {
    return !access->is_store && !access->region &&
           (access->root >= ROOT_SEVERAL || access->root + 1 == function->frame_address ||
            !function->code.variables.items[access->root].is_input);
}

void frame_address_require_at_loads(const Flow *flow, size_t first, Term *was_kept) {
    Terms *terms = flow->stack->terms;
    const AccessList *accesses = &flow->run->host.memory.accesses;
    Term *is_lost = term_not(terms, term_and(terms, was_kept, frame_address_is_kept(flow)));
    for (size_t i = first; i < accesses->count && !term_is_zero(is_lost); i++) {
        const Access *load = &accesses->items[i];
        TermList reads = {0};
        VECTOR_EACH (own, &flow->ir->host.memory.accesses)
            if (!load->is_store && may_read_frame(flow->function->ir, own) &&
                epoch_may_be_same(terms, own->epoch, load->epoch))
                VECTOR_PUSH(terms->arena, &reads,
                            term_and(terms, has_asked_before(flow, own->step), memory_overlaps(terms, own, load)));
        Term *fails = term_and(terms, is_lost, term_any(terms, &reads));
        if (!term_is_zero(fails))
            VECTOR_PUSH(terms->arena, &flow->run->faults,
                        (Failure){fails, "it may read the frame's address when the caller's frame pointer is not there",
                                  load->step});
    }
}

static void require_at(Segment *segment, const IrInstruction *instruction, Term *is_saved) {
    Claim *claim = &segment->claim;
    ClaimPlace before = claim->place;
    VECTOR_EACH (step, &segment->ir->host.trace) {
        if (step->text != instruction->text)
            continue;
        claim->place = (ClaimPlace){step->epoch, step->reached, 0};
        lemmas_move(claim->lemmas, step->epoch);
        claim_require(claim, claim->defined, term_implies(segment->terms, step->reached, is_saved), NO_STEP,
                      "the caller's frame pointer is not saved at the frame's address");
    }
    claim->place = before;
    lemmas_move(claim->lemmas, before.epoch);
}

void frame_address_require(Segment *segment, int64_t offset) {
    const IrFunction *function = segment->function->ir;
    if (!function->frame_address)
        return;
    Term *is_saved = term_truth(segment->terms, false);
    VECTOR_EACH (access, &segment->machine->host.memory.accesses)
        if (offset_of_save(&segment->flow, access) == offset)
            is_saved = term_or(segment->terms, is_saved, access->guard);
    VECTOR_EACH (instruction, &function->code.instructions)
        if (asks_for_it(function, instruction))
            require_at(segment, instruction, is_saved);
}
