#include "ir/events.h"

#include "ir/lifetimes.h"
#include "ir/provenance.h"
#include "sem/epoch.h"

enum {
    LARGEST_BYVAL = 1024,
    LONGEST_INLINE_COPY = 1024,
};

const char CALL_RESULT[] = "a callee's result";

IrValue ir_arbitrary_input(IrRun *run, const Type *type, const char *name) {
    if (type->kind == TYPE_VALUE)
        return ir_arbitrary(run, type, VARIABLE_INPUT, name);
    IrValue value = {.type = type, .members = ARENA_ARRAY(run->terms->arena, IrValue, type_member_count(type))};
    for (uint64_t i = 0; i < type_member_count(type); i++)
        value.members[i] = ir_arbitrary_input(run, type_member(type, i), name);
    return value;
}

// What a callee writes if it keeps out of the frame.
typedef struct {
    Fill fill;
    const IrRun *run;
    const char *function;
} Writes;

static Term *is_outside_frame(const Fill *fill, ByteRange range) {
    const IrRun *run = ((const Writes *)fill)->run;
    return range.size == 1 ? term_not(run->terms, provenance_frame_holds(run, range_address(run->terms, range))) : NULL;
}

static Contents written(const Fill *fill, ByteRange range) {
    const Writes *writes = (const Writes *)fill;
    Terms *terms = writes->run->terms;
    return (Contents){memory_arbitrary(terms, writes->function, range_address(terms, range), range.size),
                      term_number(terms, range.size, 0)};
}

bool ir_may_spare_frame(const IrRun *run, const IrCall *call) {
    return call && call->is_tail && run->options.placements;
}

void ir_event_write(const IrRun *run, const IrEvent *event, Memory *memory) {
    Writes writes = {{is_outside_frame, written}, run, event->memory};
    if (event->memory && run->options.spares_memory && ir_may_spare_frame(run, event->call))
        memory_fill(memory, NULL, term_truth(run->terms, true), arena_copy(run->terms->arena, &writes, sizeof writes));
    else if (event->memory)
        memory_replace(memory, NULL, event->memory);
}

IrEvent *ir_begin_event(IrRun *run, IrValue *values, const IrCall *call) {
    Arena *arena = run->terms->arena;
    Memory *memory = &run->host.memory;
    IrEvent *event = ARENA_NEW(arena, IrEvent);
    *event = (IrEvent){.before = {0, memory->reached, values, memory_save(memory), memory->accesses.count,
                                  lifetimes_dead(run->lifetimes)},
                       .epoch = epoch_create(run->terms, "an event"),
                       .step = run->host.trace.count - 1,
                       .loop = run->loop,
                       .call = call};
    VECTOR_PUSH(arena, &run->events, event);
    memory->state.epoch = event->epoch;
    if (!(call && call->is_limited && run->options.spares_memory))
        event->memory = arena_format(arena, "%s after event %zu", MEMORY_FUNCTION, run->events.count);
    ir_event_write(run, event, memory);
    return event;
}

bool ir_calls_for_length(const IrRun *run, uint64_t length) {
    VECTOR_EACH (called, &run->options.called_lengths)
        if (*called == length)
            return true;
    return length > (run->options.calls_long_copies ? LONGEST_SHORT_COPY : LONGEST_INLINE_COPY);
}

bool ir_calls_routine(const IrRun *run, const IrValue *operands) {
    const Term *length = operands[2].bits;
    // Nothing says which accesses a volatile one makes, so only a call is known to do.
    if (!term_is_zero(operands[3].bits))
        return run->options.settles_choices;
    return run->entry && (!term_is_constant(length) || ir_calls_for_length(run, length->words[0]));
}

// A lane for each byte, in the order of their addresses.
static IrValue load_copy(IrRun *run, size_t index, IrValue pointer) {
    const IrInstruction *call = run->instruction;
    const IrParameter *parameter = &call->call->signature.parameters.items[index];
    uint64_t size = type_size(parameter->copied, &run->layout);
    if (size > LARGEST_BYVAL)
        host_refuse(&run->host, "so large a byval argument");
    if (size > LARGEST_BYVAL || !size)
        return (IrValue){0};
    // The access is a load's, so that it gets the provenance of its own pointer.
    IrInstruction load = {.opcode = IR_LOAD, .operands = {call->operands.items + index, 1, 1}, .text = call->text};
    run->instruction = &load;
    IrValue bytes = ir_load(run, type_of_shape(run->terms->arena, (Shape){LANE_INTEGER, 8, (unsigned)size, true}),
                            pointer, MAX(parameter->promises.alignment, 1));
    run->instruction = call;
    return bytes;
}

IrValue ir_call(IrRun *run, const IrValue *operands) {
    Terms *terms = run->terms;
    const IrInstruction *instruction = run->instruction;
    const IrCall *call = instruction->call;
    const IrFunction *signature = &call->signature;
    size_t count = signature->parameters.count;
    IrValue *values = arena_copy(terms->arena, operands, instruction->operands.count * sizeof(IrValue));
    IrValue *copies = ARENA_ARRAY(terms->arena, IrValue, count);
    for (size_t i = 0; i < count; i++) {
        values[i].type = signature->code.variables.items[i].type;
        if (values[i].bits) // An intrinsic's length may be of another width than the routine's.
            values[i].bits = term_zero_extend(terms, values[i].bits, shape_width(values[i].type->shape));
        if (signature->parameters.items[i].copied)
            copies[i] = load_copy(run, i, values[i]);
    }
    memory_commit(&run->host.memory);
    if (instruction->opcode == IR_CALL) {
        values[count] = ir_settle(run, values[count]);
        ir_undefined_if(run, values[count].poison, "the callee is poison");
    }
    IrEvent *event = ir_begin_event(run, values, call);
    event->copies = copies;
    // What is undefined from here on does not excuse the call, so it is a step of its own.
    host_begin_step(&run->host, "the callee returns", instruction->position);
    if (call->never_returns)
        ir_undefined_if(run, term_truth(terms, true), "a call that does not return has returned");
    if (signature->result->kind != TYPE_VOID)
        event->result = ir_arbitrary_input(run, signature->result, CALL_RESULT);
    return call->returned && instruction->type->kind != TYPE_VOID ? ir_settle(run, values[call->returned - 1])
                                                                  : event->result;
}
