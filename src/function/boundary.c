// The entry and the exit of segment.h: the calling convention as terms.
#include "function/segment.h"

#include "function/byval.h"
#include "function/variadic.h"

#include <assert.h>

enum {
    LARGEST_COPY = 4096,
};

const char RESULT_FUNCTION[] = "result";

static void set_register(Segment *segment, RegisterRef place, Term *contents) {
    Registers *registers = &segment->machine->registers;
    registers_write(registers, place, false, contents, term_truth(segment->terms, true));
    VECTOR_EACH (cell, &registers->written)
        map_put(segment->terms->arena, &segment->entry, *cell, (*cell)->pending);
    registers_commit(registers);
}

static void place_part(Segment *segment, const Part *part, Term *value) {
    Terms *terms = segment->terms;
    if (part->place.class) {
        set_register(
            segment, part->place,
            part_contents(terms, part, value, registers_latest(&segment->machine->registers, part->place, false)));
        return;
    }
    const Region *stack = &segment->flow.stack->region;
    Term *offset = term_number(terms, stack->base->width, (int64_t)part->offset);
    Term *contents = part_contents(terms, part, value, stack->initial(stack, offset, shape_width(part->carrier) / 8));
    stack_fill(segment->flow.stack, (int64_t)part->offset, part_bytes(&segment->machine->host.memory, part, contents));
}

static IrValue arbitrary_value(Segment *segment, const Type *type, const char *name) {
    IrValue value = ir_arbitrary_input(segment->ir, type, name);
    VECTOR_EACH (member, (MemberList[]){part_members(segment->terms->arena, value)})
        if (type_is_scalar(member->type, LANE_POINTER))
            VECTOR_PUSH(segment->terms->arena, &segment->claim.pointers, member->bits);
    return value;
}

static Term *buffer_bytes(const Region *region, Term *offset, unsigned size) {
    return memory_arbitrary(region->context, RESULT_FUNCTION, offset, size);
}

static void assume_object(Segment *segment, Term *address, uint64_t size, bool may_be_null) {
    Terms *terms = segment->terms;
    if (!may_be_null && !ir_null_is_valid(segment->function->ir))
        VECTOR_PUSH(terms->arena, &segment->facts, term_nonzero(terms, address));
    VECTOR_PUSH(terms->arena, &segment->facts,
                term_less(terms, address, term_number(terms, address->width, -(int64_t)size)));
}

// The code may write all of a buffer that the IR does not know about.
static Term *add_buffer(Segment *segment, const Type *type) {
    Terms *terms = segment->terms;
    uint64_t alignment = convention_buffer_alignment(segment->function->platform->target, type);
    const DataLayout *layout = &segment->ir->layout;
    Region *buffer = ARENA_NEW(terms->arena, Region);
    *buffer = (Region){.name = "the result's buffer",
                       .size = MAX(type_size(type, layout), 1),
                       .is_visible = true,
                       .initial = buffer_bytes,
                       .context = terms};
    region_anchor(terms, buffer, layout->pointer_width, alignment, layout->pointer_width);
    regions_add(terms, segment->ir->host.memory.regions, buffer);
    regions_add(terms, segment->machine->host.memory.regions, buffer);
    assume_object(segment, buffer->base, buffer->size, false);
    Access allowance = {.is_store = true,
                        .address = buffer->base,
                        .size = (unsigned)MIN(buffer->size, UINT32_MAX),
                        .guard = term_truth(terms, true),
                        .region = buffer};
    VECTOR_PUSH(terms->arena, &segment->claim.allowances, allowance);
    segment->buffer = buffer;
    segment->result_address = buffer->base;
    return buffer->base;
}

// The IR has an object of its own, with the bytes that the machine finds on its stack.
static Term *add_copy(Segment *segment, const IrParameter *parameter, const char *name, const Part *part) {
    Terms *terms = segment->terms;
    uint64_t size = type_size(parameter->copied, &segment->ir->layout);
    const Region *stack = &segment->flow.stack->region;
    if (segment->ir->options.placements && segment->ir->options.placements[parameter->variable])
        return ir_alloca(segment->ir, parameter->variable, size, parameter->promises.alignment);
    const Region *region = ir_allocate(segment->ir, size, parameter->promises.alignment);
    if (size > LARGEST_COPY)
        host_refuse(&segment->ir->host, "so large a byval argument");
    if (size > LARGEST_COPY || !size)
        return region->base;
    Term *bytes = stack->initial(stack, term_number(terms, stack->base->width, (int64_t)part->offset), (unsigned)size);
    memory_store(&segment->ir->host.memory, (Access){.address = region->base,
                                                     .size = (unsigned)size,
                                                     .guard = term_truth(terms, true),
                                                     .contents = {bytes, NULL},
                                                     .is_implied = true});
    memory_commit(&segment->ir->host.memory);
    VECTOR_PUSH(
        terms->arena, &segment->claim.inputs,
        (Shown){.name = arena_format(terms->arena, "the bytes at %s", name), .bits = bytes, .lanes = (unsigned)size});
    return region->base;
}

// An sret pointer is aligned and dereferenceable for its type, and is an ordinary pointer otherwise.
static void assume_pointee(Segment *segment, const IrParameter *parameter, Term *pointer) {
    Terms *terms = segment->terms;
    const DataLayout *layout = &segment->ir->layout;
    uint64_t size = parameter->dereferenceable;
    if (parameter->returned) {
        uint64_t alignment = parameter->promises.alignment;
        size = MAX(parameter->may_be_null ? 0 : size, type_size(parameter->returned, layout));
        VECTOR_PUSH(
            terms->arena, &segment->facts,
            term_not(terms, ir_is_misaligned(terms, pointer,
                                             alignment ? alignment : type_alignment(parameter->returned, layout))));
        segment->result_address = pointer;
    }
    if (!size)
        return;
    bool may_be_null = parameter->may_be_null && !parameter->returned;
    size = MIN(size, INT32_MAX);
    assume_object(segment, pointer, size, may_be_null);
    Access allowance = {.address = pointer,
                        .size = (unsigned)size,
                        .guard = may_be_null ? term_nonzero(terms, pointer) : term_truth(terms, true)};
    if (!parameter->is_writable || segment->ir->entry)
        VECTOR_PUSH(terms->arena, &segment->claim.allowances, allowance);
    // It is writable only on entry, since a callee may hand it to another thread.
    allowance.is_store = true;
    allowance.epoch = segment->ir->entry;
    if (parameter->is_writable)
        VECTOR_PUSH(terms->arena, &segment->claim.allowances, allowance);
}

static void enter_parameter(Segment *segment, const IrParameter *parameter, const PartList *parts) {
    Terms *terms = segment->terms;
    const IrVariable *variable = &segment->function->ir->code.variables.items[parameter->variable];
    IrValue value = {variable->type, NULL, term_truth(terms, false), NULL};
    if (parameter->copied)
        value.bits = add_copy(segment, parameter, variable->name, parts->items);
    else
        value = arbitrary_value(segment, variable->type, variable->name);
    MemberList members = part_members(terms->arena, value);
    for (size_t i = 0; i < parts->count && !parameter->copied; i++)
        place_part(segment, &parts->items[i], members.items[parts->items[i].member].bits);
    if ((parameter->dereferenceable || parameter->returned) && !parameter->copied) {
        assert(value.bits);
        assume_pointee(segment, parameter, value.bits);
    }
    ir_show(segment->ir, variable->name, value, &segment->claim.inputs);
    segment->ir->values[parameter->variable] = ir_keep_promises(segment->ir, value, &parameter->promises);
}

static RegisterRef reference_to(PhysicalRegister place) {
    return (RegisterRef){place.class, NULL, place.number};
}

void segment_enter(Segment *segment) {
    const IrFunction *function = segment->function->ir;
    const Convention *convention = &segment->function->platform->target->convention;
    if (segment->passing.unsupported)
        return;
    if (convention->link.class)
        set_register(segment, reference_to(convention->link), segment->flow.return_address);
    else
        stack_fill(segment->flow.stack, 0, segment->flow.return_address);
    VECTOR_EACH (part, &segment->passing.result_address)
        place_part(segment, part, add_buffer(segment, function->result));
    for (size_t i = 0; i < function->parameters.count; i++)
        enter_parameter(segment, &function->parameters.items[i], &segment->passing.parameters[i]);
    variadic_enter(segment);
    byval_enter(segment);
    VECTOR_EACH (place, &convention->preserved)
        VECTOR_PUSH(segment->terms->arena, &segment->preserved,
                    registers_latest(&segment->machine->registers, reference_to(*place), false));
}

void segment_store_result(Segment *segment) {
    static const IrInstruction STORE = {.opcode = IR_STORE};
    IrArrival *returned = &segment->returned;
    IrRun *run = segment->ir;
    if (!segment->passing.result_address.count || !returned->values)
        return;
    run->instruction = &STORE;
    run->host.memory.reached = returned->reached;
    ir_store(run, *returned->values,
             (IrValue){.bits = segment->buffer->base, .poison = term_truth(segment->terms, false)}, 1);
    memory_commit(&run->host.memory);
    run->host.memory.reached = NULL;
    returned->memory = memory_save(&run->host.memory);
    returned->accesses = run->host.memory.accesses.count;
}

static void require_register(Segment *segment, RegisterRef place, Term *expected, const char *format) {
    Terms *terms = segment->terms;
    Registers *registers = &segment->machine->registers;
    const char *name = registers_name(registers, place);
    Comparison comparison = {name, expected, registers_latest(registers, place, false),
                             term_not(terms, segment->flow.returned.reached), NULL};
    claim_compare(&segment->claim, comparison, arena_format(terms->arena, "%s %s", name, format));
}

void segment_leave(Segment *segment) {
    Terms *terms = segment->terms;
    const Convention *convention = &segment->function->platform->target->convention;
    const IrArrival *returned = &segment->returned;
    const FlowState *state = &segment->flow.returned;
    flow_restore(segment->machine, state);
    segment->claim.place = (ClaimPlace){state->memory.epoch, state->reached, 0};
    if (returned->values && segment->passing.result.count)
        parts_require(&segment->claim, (PartSource){segment->machine, NULL, NULL}, &segment->passing.result,
                      *returned->values, "the result", returned->reached);
    VECTOR_EACH (part, &segment->passing.returned_address)
        require_register(segment, part->place, segment->result_address, "does not hold the address of the result");
    for (size_t i = 0; i < segment->preserved.count; i++)
        require_register(segment, reference_to(convention->preserved.items[i]), segment->preserved.items[i],
                         "is not preserved");
    Term *base = segment->flow.stack->region.base;
    require_register(
        segment, reference_to(convention->stack_pointer),
        term_add_number(terms, base, (convention->link.class ? 0 : base->width / 8) + (int64_t)segment->passing.popped),
        "is not restored");
}
