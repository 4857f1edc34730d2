#include "function/prologue.h"

#include "targets/port.h"

#include <stdlib.h>

static void require(const Walker *walker, Term *holds, const char *message, const char *doubt) {
    Claim *claim = walker->flow->claim;
    claim_add(claim, (Obligation){claim->defined, holds, message, NO_STEP, .doubt = doubt});
}

// It is the fixed frame that is aligned. Pushed arguments and dynamic allocas may lie below it.
static void require_aligned(const Walker *walker, Term *pointer, uint64_t size) {
    Terms *terms = walker->terms;
    const Function *function = walker->flow->function;
    uint64_t wanted = function->ir->stack_alignment;
    uint64_t usual = function->platform->target->convention.stack_alignment;
    if (wanted <= usual)
        return;
    const Stack *stack = walker->flow->stack;
    TermList ends = {0};
    VECTOR_PUSH(terms->arena, &ends, pointer);
    VECTOR_PUSH(terms->arena, &ends, term_add_number(terms, pointer, (int64_t)((size + usual - 1) / usual * usual)));
    Term *holds = term_truth(terms, false);
    VECTOR_EACH (level, &stack->levels.all)
        if (level->above && stack_is_fixed(stack, level->above) && levels_hold(&stack->levels, pointer))
            VECTOR_PUSH(terms->arena, &ends, level->above);
    VECTOR_EACH (end, &ends)
        holds = term_or(terms, holds, term_not(terms, ir_is_misaligned(terms, *end, wanted)));
    require(walker, holds, "the stack is less aligned at a call than alignstack asks",
            "the code may have moved it since the prologue");
}

// A callee counts on that, and so makes no probe of its own for a small frame.
static void require_probed(const Walker *walker, Term *pointer) {
    Terms *terms = walker->terms;
    const Function *function = walker->flow->function;
    int64_t most = port_of(function->platform->target)->convention->most_unprobed;
    if (!most || !map_get_string(&function->ir->attributes, "probe-stack"))
        return;
    Stack *stack = walker->flow->stack;
    Term *holds = stack_is_below(stack, stack->region.base, pointer, most + 1);
    VECTOR_EACH (access, &walker->host->memory.accesses)
        if (!term_is_ones(holds) && !access->is_implied && stack_is_fixed(stack, access->address))
            holds = term_or(terms, holds,
                            term_and(terms, access->guard, stack_is_below(stack, access->address, pointer, most + 1)));
    require(walker, holds, "the end of the frame has not been probed at a call", "the stack may have room for it");
}

void prologue_require_at_call(const Walker *walker, Term *pointer, uint64_t size) {
    require_aligned(walker, pointer, size);
    require_probed(walker, pointer);
}

bool prologue_may_probe(const Function *function, const Host *host, size_t step) {
    if (!map_get_string(&function->ir->attributes, "probe-stack"))
        return false;
    VECTOR_EACH (access, &host->memory.accesses)
        if (access->step == step && access->is_store && access->is_lent && term_is_zero(access->contents.bytes))
            return true;
    return false;
}
