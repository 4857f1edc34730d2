#include "function/returned.h"

enum {
    LARGEST_RESULT = 1024,
};

// Returns NULL if some lane is not whole bytes.
static Term *lay_out(const Walker *walker, IrValue value, uint64_t offset, Term *bytes) {
    const DataLayout *layout = &walker->flow->ir->layout;
    for (uint64_t i = 0; bytes && value.members && i < type_member_count(value.type); i++)
        bytes = lay_out(walker, value.members[i], offset + type_member_offset(value.type, i, layout), bytes);
    if (!value.bits)
        return bytes;
    if (value.type->shape.lane_width % 8)
        return NULL;
    return term_insert(walker->terms, bytes, (unsigned)offset * 8,
                       part_bytes(&walker->host->memory, &(Part){.carrier = value.type->shape}, value.bits));
}

static bool may_hold(const Walker *walker, const Type *type, Term *address, Term *limit) {
    Terms *terms = walker->terms;
    Stack *stack = walker->flow->stack;
    uint64_t alignment = convention_buffer_alignment(walker->flow->function->platform->target, type);
    uint64_t size = type_size(type, &walker->flow->ir->layout);
    ByteRange range = range_of(terms, walker->host->memory.regions, address, (unsigned)size);
    bool is_free = term_is_zero(ir_is_misaligned(terms, address, alignment)) &&
                   term_is_zero(stack_is_below(stack, address, limit, 0)) &&
                   term_is_ones(stack_is_below(stack, address, stack->region.base, 1 - (int64_t)size));
    VECTOR_EACH (object, &stack->objects)
        is_free &= stack_are_apart(stack, object->range, range);
    VECTOR_EACH (level, &stack->levels.all)
        is_free &= !level->above || term_is_zero(term_and(terms, levels_keep(&stack->levels, limit, level),
                                                          stack_is_below(stack, address, level->above, 0)));
    return is_free;
}

void returned_store(Walker *walker, IrValue result, Term *address, Term *limit) {
    Terms *terms = walker->terms;
    Stack *stack = walker->flow->stack;
    uint64_t size = type_size(result.type, &walker->flow->ir->layout);
    Term *offset = regions_distance(terms, walker->host->memory.regions, address, stack->region.base);
    Term *bytes = size <= LARGEST_RESULT
                      ? lay_out(walker, result, 0, term_variable(terms, VARIABLE_INPUT, (unsigned)size * 8, "padding"))
                      : NULL;
    if (!bytes)
        host_refuse(walker->host, "a call that returns such a type in memory");
    else if (!term_is_constant(offset) || !may_hold(walker, result.type, address, limit))
        host_refuse(walker->host, "a call whose result goes elsewhere than to a free, aligned slot of the frame");
    else
        stack_fill(stack, (int64_t)term_sign_extend(terms, offset, WORD_BITS)->words[0], bytes);
}
