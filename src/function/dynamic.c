#include "function/dynamic.h"

#include "function/sync.h"
#include "ir/dynamic.h"
#include "ir/provenance.h"
#include "sem/counterpart.h"
#include "sem/epoch.h"
#include "sem/path.h"
#include "sem/path_diagram.h"
#include "term/walk.h"

static const char LOST[] = "the code has freed a dynamic alloca that the IR still has";

void dynamic_enter(Walker *walker) {
    VECTOR_EACH (object, &walker->flow->ir->dynamics)
        stack_add_level(walker->flow->stack, &(*object)->place);
}

static Term *is_made(const Walker *walker, size_t index) {
    const Levels *levels = &walker->flow->stack->levels;
    return levels_is_made(levels, &levels->all.items[index]);
}

static Term *is_kept(const Walker *walker, size_t index, Term *pointer) {
    const Levels *levels = &walker->flow->stack->levels;
    return levels_keep(levels, pointer, &levels->all.items[index]);
}

// An object has one address on each path, and in each iteration of a loop. Returns the count if there is none.
static size_t next_object(const Walker *walker, Term *reached, Term *above) {
    Terms *terms = walker->terms;
    const IrRun *ir = walker->flow->ir;
    const Memory *memory = &walker->host->memory;
    size_t index = 0;
    for (; index < ir->dynamics.count; index++) {
        const IrDynamic *object = ir->dynamics.items[index];
        const Term *known = walker->flow->stack->levels.all.items[index].above;
        bool is_next = walker->survey
                           ? term_is_zero(is_made(walker, index))
                           : path_implies(terms, reached, object->reached) &&
                                 path_implies(terms, reached, term_not(terms, is_made(walker, index))) &&
                                 term_is_ones(epoch_same(terms, reached, memory->state.epoch, object->epoch));
        if (is_next && (!known || known == above))
            break;
    }
    return index;
}

static bool is_known(const Stack *stack, Term *pointer) {
    return stack_is_fixed(stack, pointer) || levels_find(&stack->levels, pointer);
}

static void require_room(const Walker *walker, const IrDynamic *object, Term *above, Term *pointer) {
    Terms *terms = walker->terms;
    Claim *claim = walker->flow->claim;
    Term *spare = term_subtract(terms, term_subtract(terms, above, pointer), object->size);
    claim_require(claim, claim->defined,
                  term_less(terms, spare, term_number(terms, spare->width, 2 * (int64_t)object->alignment)), NO_STEP,
                  "the code does not take the room that a dynamic alloca needs");
    claim_require(claim, claim->defined, term_not(terms, ir_is_misaligned(terms, pointer, object->alignment)), NO_STEP,
                  "a dynamic alloca is not aligned");
}

static Term *live_together(const IrRun *ir, const IrDynamic *a, const IrDynamic *b) {
    return a->step > b->step ? live_together(ir, b, a)
                             : term_and(ir->terms, b->reached, ir_dynamic_is_live(ir, a, b->step));
}

// The IR can compare the addresses of two objects without accessing either.
static void require_apart(const Walker *walker, const IrDynamic *object, Term *above) {
    Terms *terms = walker->terms;
    const IrRun *ir = walker->flow->ir;
    Claim *claim = walker->flow->claim;
    Stack *stack = walker->flow->stack;
    for (size_t i = 0; i < ir->dynamics.count; i++) {
        Term *is_needed = term_and(terms, is_made(walker, i), live_together(ir, ir->dynamics.items[i], object));
        claim_require(claim, claim->defined, term_implies(terms, is_needed, is_kept(walker, i, above)), NO_STEP, LOST);
    }
    VECTOR_EACH (fixed, &stack->objects)
        claim_require(claim, claim->defined,
                      term_not(terms, stack_is_below(stack, range_address(terms, fixed->range), above, 0)), NO_STEP,
                      "a dynamic alloca may lie over another alloca");
}

// The claim holds for every address of the object, and so for the one that the code has chosen.
static void allocate(Walker *walker, Term *condition, Term *before, Term *pointer) {
    Terms *terms = walker->terms;
    Stack *stack = walker->flow->stack;
    const Memory *memory = &walker->host->memory;
    Term *reached = term_and(terms, memory->reached, condition);
    Term *above = counterpart_narrow(memory, reached, before, NARROW_OPERANDS);
    size_t index = next_object(walker, reached, above);
    if (index == stack->levels.all.count || !is_known(stack, above)) {
        walker->flow->undecided = "the code moves the stack pointer for none of the IR's dynamic allocas";
        return;
    }
    if (!walker->survey) {
        sync_place(walker, condition);
        require_room(walker, walker->flow->ir->dynamics.items[index], above, pointer);
        require_apart(walker, walker->flow->ir->dynamics.items[index], above);
    }
    Level *level = &stack->levels.all.items[index];
    level->above = above;
    VECTOR_PUSH(terms->arena, &stack->levels.sites,
                (LevelSite){level, pointer, reached, walker->host->trace.count - 1});
    VECTOR_EACH (each, &walker->cells)
        if (each->cell->current)
            each->cell->current = levels_restate(&stack->levels, memory->reached, each->cell->current);
}

// Whether the alloca's block goes on up to that step with no use of its address. An instruction is at least one step.
static bool is_unused_until(const IrFunction *function, const IrDynamic *object, size_t step) {
    size_t index = (size_t)(object->instruction - function->code.instructions.items);
    size_t last = index + step - object->step;
    VECTOR_EACH (block, &function->blocks)
        if (block->first <= index && index < block->end && block->end <= last)
            return false;
    for (size_t i = index + 1; i <= last; i++)
        VECTOR_EACH (operand, &function->code.instructions.items[i].operands)
            if (operand->kind == IR_OPERAND_VARIABLE && operand->variable == object->instruction->result)
                return false;
    return true;
}

// The IR cannot access an object that it does not have, nor any through an argument, a global or a fixed alloca.
static Term *avoids(const Flow *flow, const Access *own, const IrDynamic *object) {
    const IrRun *ir = flow->ir;
    bool has_other_root = own->root < ROOT_SEVERAL && (ir->code->variables.items[own->root].is_input ||
                                                       (ir->options.placements && ir->options.placements[own->root]));
    if (has_other_root || own->step <= object->step || is_unused_until(flow->function->ir, object, own->step))
        return term_truth(ir->terms, true);
    return term_not(ir->terms, ir_dynamic_is_live(ir, object, own->step));
}

static Term *is_byte_elsewhere(const Walker *walker, const Access *access, const AccessReferences *counterparts,
                               int64_t offset, const IrDynamic *object) {
    Terms *terms = walker->terms;
    ByteRange byte = range_part(access->range, offset, offset + 1);
    Term *any = term_truth(terms, false);
    VECTOR_EACH (each, counterparts) {
        const Access *own = *each;
        if (!range_contains(own->range, byte))
            continue;
        Term *is_now = term_and(terms, own->guard, epoch_same(terms, access->guard, own->epoch, access->epoch));
        any = term_or(terms, any, term_and(terms, is_now, avoids(walker->flow, own, object)));
    }
    VECTOR_EACH (allowance, &walker->flow->claim->allowances)
        if (!allowance->region && term_is_ones(memory_covers(terms, allowance, range_address(terms, byte))))
            any = term_or(terms, any, allowance->guard);
    return any;
}

// Whether the access is to other memory than the object's. A load that is widened within its alignment cannot run into
// the object's start.
static Term *is_elsewhere(const Walker *walker, const Access *access, const IrDynamic *object) {
    Terms *terms = walker->terms;
    AccessReferences counterparts = counterpart_all(&walker->host->memory, access);
    Term *first = is_byte_elsewhere(walker, access, &counterparts, access->range.offset, object);
    Term *rest = term_truth(terms, true);
    for (int64_t offset = access->range.offset + 1; offset < range_end(access->range); offset++)
        rest = term_and(terms, rest, is_byte_elsewhere(walker, access, &counterparts, offset, object));
    if (rest != first && __builtin_popcount(access->size) == 1 && access->size <= object->alignment)
        rest = term_or(terms, rest, term_not(terms, ir_is_misaligned(terms, access->address, access->size)));
    return term_and(terms, first, rest);
}

static void forbid_accesses(const Walker *walker, size_t first, const IrDynamic *object, Term *condition,
                            const char *message) {
    Terms *terms = walker->terms;
    const AccessList *accesses = &walker->host->memory.accesses;
    for (const Access *access = accesses->items + first; access < accesses->items + accesses->count; access++)
        if (!access->region)
            walker_fault(walker,
                         term_and(terms, term_and(terms, access->guard, condition),
                                  term_not(terms, is_elsewhere(walker, access, object))),
                         message);
}

// Until the code makes an object, its bytes are spills, or lie below the frame. Nothing is known of memory across an
// event.
static void check_unmade(const Walker *walker, size_t index, size_t first) {
    Terms *terms = walker->terms;
    const Memory *memory = &walker->host->memory;
    const IrDynamic *object = walker->flow->ir->dynamics.items[index];
    if (first == memory->accesses.count ||
        VECTOR_LAST(epoch_cases(terms, memory->state.epoch))->id < epoch_cases(terms, object->epoch)->items[0]->id)
        return;
    Term *is_due = term_and(terms, object->reached, term_not(terms, is_made(walker, index)));
    if (!path_implies(terms, memory->reached, term_not(terms, is_due)))
        forbid_accesses(walker, first, object, is_due, "it may access a dynamic alloca that it has not made yet");
}

static Term *is_freed(const Walker *walker, size_t index, Term *pointer) {
    Terms *terms = walker->terms;
    return term_and(terms, path_given(terms, walker->host->memory.reached, is_made(walker, index)),
                    term_not(terms, is_kept(walker, index, pointer)));
}

static void check_object(const Walker *walker, size_t index, size_t first, Term *before, Term *after) {
    Terms *terms = walker->terms;
    const Memory *memory = &walker->host->memory;
    Term *is_lost = is_freed(walker, index, before);
    if (term_is_zero(is_lost))
        return;
    walker_fault(walker, term_and(terms, memory->reached, term_and(terms, is_lost, is_kept(walker, index, after))),
                 "it takes a dynamic alloca back into its frame");
    forbid_accesses(walker, first, walker->flow->ir->dynamics.items[index], is_lost,
                    "it may access a dynamic alloca that it has freed");
}

// An IR that tests how far apart its objects are can show an address among them to be above the stack pointer.
static void check_slots(const Walker *walker, size_t index, size_t first, Term *before, Term *after) {
    Terms *terms = walker->terms;
    Stack *stack = walker->flow->stack;
    const Level *level = &stack->levels.all.items[index];
    const AccessList *accesses = &walker->host->memory.accesses;
    for (const Access *access = accesses->items + first; access < accesses->items + accesses->count; access++) {
        if (access->region != &stack->region || !level->above)
            continue;
        Term *is_in_frame = term_or(terms, is_kept(walker, index, before), is_kept(walker, index, after));
        Term *is_under = stack_is_below(stack, access->address, level->place->base, 1 - (int64_t)access->size);
        Term *is_in_room =
            term_and(terms, term_not(terms, is_under), stack_is_below(stack, access->address, level->above, 0));
        walker_fault(walker, term_and(terms, access->guard, term_and(terms, is_in_frame, is_in_room)),
                     "it may use a dynamic alloca's room as a slot of its frame");
    }
}

// A later branch could make such a pointer plain, and so bring an object back with no instruction that moves it.
static void check_plain(const Walker *walker, Term *before, Term *after) {
    Terms *terms = walker->terms;
    const Levels *levels = &walker->flow->stack->levels;
    Term *is_obscure = term_and(terms, walker->host->memory.reached, levels_are_obscured(levels, after));
    for (size_t i = 0; i < levels->all.count && !term_is_zero(is_obscure); i++)
        walker_fault(walker, term_and(terms, is_obscure, is_freed(walker, i, before)),
                     "it may take a dynamic alloca back into its frame");
}

void dynamic_follow(Walker *walker, size_t first, Term *before) {
    Terms *terms = walker->terms;
    Stack *stack = walker->flow->stack;
    if (!stack->levels.all.count)
        return;
    Term *after = stack_pointer(stack);
    for (size_t i = 0; i < stack->levels.all.count && !walker->survey; i++) {
        check_unmade(walker, i, first);
        check_object(walker, i, first, before, after);
        check_slots(walker, i, first, before, after);
    }
    Term *condition = term_truth(terms, true);
    Term *fork = regions_find(terms, walker->host->memory.regions, after).fork;
    for (int holds = 0; fork && after != before && holds <= 1 && term_is_ones(condition); holds++) {
        if (term_replace(terms, after, fork, term_truth(terms, !holds)) != before)
            continue;
        condition = holds ? fork : term_not(terms, fork);
        after = term_replace(terms, after, fork, term_truth(terms, holds));
    }
    if (after != before && !is_known(stack, after) && !regions_find(terms, walker->host->memory.regions, after).fork)
        allocate(walker, condition, before, after);
    if (after != before && !walker->survey)
        check_plain(walker, before, stack_pointer(stack));
}

// A backend may leave out an object that nothing uses.
void dynamic_require_kept(const Walker *walker, const IrEvent *call) {
    Terms *terms = walker->terms;
    const IrRun *ir = walker->flow->ir;
    Claim *claim = walker->flow->claim;
    for (size_t i = 0; i < ir->dynamics.count; i++) {
        const IrDynamic *object = ir->dynamics.items[i];
        Term *is_live = ir_dynamic_is_live(ir, object, call->step);
        Term *is_there = term_implies(terms, is_live, is_made(walker, i));
        if (!path_implies(terms, walker->host->memory.reached, is_there) &&
            ir_shows_alloca(terms->arena, walker->flow->function->ir, object->instruction->result, call->call))
            claim_require(claim, claim->defined, is_there, NO_STEP,
                          "the code has not made a dynamic alloca that the callee may use");
        Term *is_needed = term_and(terms, is_made(walker, i), is_live);
        claim_require(claim, claim->defined,
                      term_implies(terms, is_needed, is_kept(walker, i, stack_pointer(walker->flow->stack))), NO_STEP,
                      LOST);
    }
}

void dynamic_require_freed(const Walker *walker, const IrEvent *loop) {
    Terms *terms = walker->terms;
    const IrRun *ir = walker->flow->ir;
    Claim *claim = walker->flow->claim;
    for (size_t i = 0; i < ir->dynamics.count; i++) {
        const IrDynamic *object = ir->dynamics.items[i];
        if (object->step < loop->step || ir_dynamic_frees_first(ir, loop))
            continue;
        claim_require(claim, claim->defined,
                      term_not(terms, term_and(terms, is_made(walker, i), ir_dynamic_is_live(ir, object, SIZE_MAX))),
                      NO_STEP, "a dynamic alloca outlives the iteration that makes it");
    }
}
