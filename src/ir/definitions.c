// Runs an `ir` definition on an instruction's operands, and holds the built-in functions that such a definition calls.
//
// A `lanewise` definition runs once for each lane, which is poison if that lane of an operand is. A `raw` one sees its
// operands' poison and returns the result's. Any other gets its operands frozen, which never excuses more than the IR
// does.
#include "ir/regroup.h"
#include "ir/run.h"

static IrRun *run_of(Interpreter *interpreter) {
    return (IrRun *)host_of(interpreter, HOST_IR);
}

static Scope *describe_type(IrRun *run, const Type *type) {
    Arena *arena = interpreter_locals(&run->interpreter);
    while (type->kind == TYPE_STRUCT)
        type = type_member(type, 0);
    Scope *members = scope_create(arena, run->instruction->operation->definition.scope);
    scope_define(arena, members, name_of("lanes"), value_number(type->shape.lanes));
    scope_define(arena, members, name_of("lane_width"), value_number(type->shape.lane_width));
    scope_define(arena, members, name_of("is_vector"), value_boolean(type->shape.is_vector));
    scope_define(arena, members, name_of("is_float"), value_boolean(type->shape.kind == LANE_FLOAT));
    return members;
}

static Value operand_value(IrRun *run, IrValue operand) {
    Scope *members = describe_type(run, operand.type);
    Arena *arena = interpreter_locals(&run->interpreter);
    scope_define(arena, members, name_of("means"), value_bits(operand.bits));
    scope_define(arena, members, name_of("poison"), value_bits(operand.poison));
    return value_object(members);
}

static Value run_body(IrRun *run, const Value *arguments, Value result_type) {
    Arena *arena = interpreter_locals(&run->interpreter);
    const IrOperation *operation = run->instruction->operation;
    Scope *scope = scope_create(arena, operation->definition.scope);
    for (size_t i = 0; i < operation->parameters.count; i++)
        scope_define(arena, scope, operation->parameters.items[i], arguments[i]);
    scope_define(arena, scope, name_of("result"), result_type);
    Value returned = interpreter_run(&run->interpreter, scope, &operation->definition.statement->body);
    run->interpreter.position = operation->definition.statement->position;
    return returned;
}

static const Value *exactly(IrRun *run, Value value, size_t count) {
    const ValueList *items = value_to_list(&run->interpreter, value);
    if (items->count != count)
        interpreter_fail(&run->interpreter, "this must return %zu items, but returns %zu", count, items->count);
    return items->items;
}

// What a body returned, as a value of the type, or as one lane of it.
static IrValue returned_value(IrRun *run, const Type *type, Value returned, bool one_lane) {
    IrValue value = {.type = type};
    if (type->kind == TYPE_STRUCT) {
        const Value *items = exactly(run, returned, type->fields.count);
        value.members = ARENA_ARRAY(run->terms->arena, IrValue, type->fields.count);
        for (size_t i = 0; i < type->fields.count; i++)
            value.members[i] = returned_value(run, type->fields.items[i], items[i], one_lane);
    } else if (type->kind == TYPE_VALUE) {
        unsigned lanes = one_lane ? 1 : type->shape.lanes;
        value.bits = value_to_sized_bits(&run->interpreter, returned, lanes * type->shape.lane_width);
        value.poison = term_fill(run->terms, run->poisoned, lanes);
    }
    return value;
}

static IrValue join_lanes(IrRun *run, const IrValue *lanes, unsigned count) {
    Arena *arena = run->terms->arena;
    IrValue value = lanes[0];
    for (size_t member = 0; value.members && member < value.type->fields.count; member++) {
        IrValue *parts = ARENA_ARRAY(arena, IrValue, count);
        for (unsigned i = 0; i < count; i++)
            parts[i] = lanes[i].members[member];
        value.members[member] = join_lanes(run, parts, count);
    }
    if (!value.bits)
        return value;
    TermList bits = {0};
    TermList poison = {0};
    for (unsigned i = 0; i < count; i++) {
        VECTOR_PUSH(arena, &bits, lanes[i].bits);
        VECTOR_PUSH(arena, &poison, lanes[i].poison);
    }
    return (IrValue){value.type, term_concat_list(run->terms, &bits), term_concat_list(run->terms, &poison), NULL};
}

static IrValue run_lanewise(IrRun *run, const IrValue *operands, Value *arguments, Value result_type) {
    Terms *terms = run->terms;
    const IrInstruction *instruction = run->instruction;
    unsigned count = (unsigned)scope_find_own(result_type.object, name_of("lanes"))->value.number;
    count = MAX(count, 1);
    IrValue *lanes = ARENA_ARRAY(terms->arena, IrValue, count);
    for (unsigned lane = 0; lane < count; lane++) {
        run->poisoned = term_truth(terms, false);
        for (size_t i = 0; i < instruction->operands.count; i++) {
            Shape shape = operands[i].type->shape;
            if (shape.is_vector && shape.lanes != count)
                interpreter_fail(&run->interpreter, "a lanewise operation's vectors must have equally many lanes");
            unsigned index = shape.is_vector ? lane : 0;
            arguments[i] = value_bits(term_lane(terms, operands[i].bits, shape.lane_width, index));
            run->poisoned = term_or(terms, run->poisoned, term_bit(terms, operands[i].poison, index));
        }
        lanes[lane] = returned_value(run, instruction->type, run_body(run, arguments, result_type), true);
    }
    return join_lanes(run, lanes, count);
}

static const IrValue *only_pointer(const IrValue *operands, size_t count) {
    const IrValue *pointer = NULL;
    for (size_t i = 0; i < count; i++) {
        if (operands[i].type->shape.kind != LANE_POINTER)
            continue;
        if (pointer || operands[i].type->shape.is_vector)
            return NULL;
        pointer = &operands[i];
    }
    return pointer;
}

static IrValue run_frozen(IrRun *run, const IrValue *operands, Value *arguments, Value result_type) {
    const IrInstruction *instruction = run->instruction;
    const IrValue *pointer = only_pointer(operands, instruction->operands.count);
    if (pointer)
        run->pointer_poison = pointer->poison;
    Map sources = {0};
    for (size_t i = 0; i < instruction->operands.count; i++) {
        bool is_frozen = &operands[i] != pointer;
        run->has_frozen_poison |= is_frozen && !term_is_zero(operands[i].poison);
        arguments[i] = operand_value(run, is_frozen ? ir_freeze_noting_poison(run, operands[i], &sources) : *pointer);
    }
    IrValue value = returned_value(run, instruction->type, run_body(run, arguments, result_type), false);
    return run->spreads_poison ? ir_spread_poison(run, value, &sources) : value;
}

IrValue ir_run_definition(IrRun *run, const IrValue *operands) {
    const IrInstruction *instruction = run->instruction;
    const Statement *statement = instruction->operation->definition.statement;
    Value *arguments = ARENA_ARRAY(interpreter_locals(&run->interpreter), Value, instruction->operands.count);
    Value result_type = value_object(describe_type(run, instruction->type));
    run->interpreter.position = statement->position;
    run->pointer_poison = term_truth(run->terms, false);
    for (size_t i = 0; i < instruction->operands.count; i++)
        if (operands[i].members)
            interpreter_fail(&run->interpreter, "an operand must be a scalar or a vector");
    if (statement->definition == DEFINITION_IR_LANEWISE)
        return run_lanewise(run, operands, arguments, result_type);
    run->poisoned = term_truth(run->terms, false);
    if (statement->definition != DEFINITION_IR_RAW)
        return run_frozen(run, operands, arguments, result_type);

    for (size_t i = 0; i < instruction->operands.count; i++)
        arguments[i] = operand_value(run, operands[i]);
    Value returned = run_body(run, arguments, result_type);
    if (instruction->type->kind != TYPE_VALUE)
        return returned_value(run, instruction->type, returned, false);
    const Value *pair = exactly(run, returned, 2);
    IrValue value = returned_value(run, instruction->type, pair[0], false);
    value.poison =
        term_or(run->terms, value.poison, value_to_sized_bits(&run->interpreter, pair[1], value.poison->width));
    return value;
}

static Value call_flag(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return value_boolean(ir_has_flag(run_of(interpreter), value_to_string(interpreter, arguments[0])));
}

static Value call_poison(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    IrRun *run = run_of(interpreter);
    Term *condition = term_and(run->terms, interpreter_guard(interpreter), value_to_truth(interpreter, arguments[0]));
    run->poisoned = term_or(run->terms, run->poisoned, condition);
    return (Value){0};
}

static Value call_undefined_behaviour(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    IrRun *run = run_of(interpreter);
    Term *condition = value_to_truth(interpreter, arguments[0]);
    ir_undefined_if(run, condition, value_to_string(interpreter, arguments[1]));
    return (Value){0};
}

// Says that the instruction is not valid IR. That is the user's error, and may depend on a rule's constants.
static Value call_invalid(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    IrRun *run = run_of(interpreter);
    Term *condition = term_and(run->terms, interpreter_guard(interpreter), value_to_truth(interpreter, arguments[0]));
    Hazard hazard = {run->instruction->position, value_to_string(interpreter, arguments[1]), condition};
    if (term_is_ones(condition))
        diagnostics_fail(interpreter->diagnostics, hazard.position, "%s", hazard.message);
    if (!term_is_zero(condition))
        VECTOR_PUSH(interpreter->arena, &run->constants->hazards, hazard);
    return (Value){0};
}

// excuse(condition, what)
static Value call_excuse(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    if (term_is_ones(value_to_truth(interpreter, arguments[0])))
        run_of(interpreter)->excuse = value_to_string(interpreter, arguments[1]);
    return (Value){0};
}

static Value call_choice(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    IrRun *run = run_of(interpreter);
    unsigned width = value_to_width(interpreter, arguments[0]);
    return value_bits(run->options.settles_choices ? term_number(run->terms, width, 0)
                                                   : term_variable(run->terms, VARIABLE_CHOICE, width, "choice"));
}

static Value call_nan_choice(Interpreter *interpreter, const Value *arguments, size_t count) {
    IrRun *run = run_of(interpreter);
    if (!run->options.settles_choices)
        return call_choice(interpreter, arguments, count);
    VECTOR_PUSH(run->terms->arena, &run->open_nans,
                term_variable(run->terms, VARIABLE_INPUT, value_to_width(interpreter, arguments[0]), "a NaN"));
    return value_bits(VECTOR_LAST(&run->open_nans));
}

static Value call_fuses(Interpreter *interpreter, const Value *arguments, size_t count) {
    IrRun *run = run_of(interpreter);
    unsigned width = value_to_width(interpreter, arguments[0]);
    run->asked_fused |= width;
    return run->options.settles_choices ? value_boolean(run->options.fused & width)
                                        : call_choice(interpreter, (Value[]){value_number(1)}, count);
}

static Value consult(IrRun *run, Assumptions assumption) {
    run->consulted |= assumption;
    return value_boolean(run->assumptions & assumption);
}

static Value call_assumes(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Assumptions named = 0;
    const char *problem = assumptions_add(interpreter->arena, &named, value_to_string(interpreter, arguments[0]));
    if (problem)
        interpreter_fail(interpreter, "%s", problem);
    return consult(run_of(interpreter), named);
}

static Value call_may_flush(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)arguments;
    (void)count;
    return consult(run_of(interpreter), ASSUME_FLUSH_DENORMALS);
}

static IrValue plain_value(IrRun *run, Term *bits, Term *poison) {
    return (IrValue){type_of_shape(run->terms->arena, (Shape){LANE_INTEGER, bits->width, 1, false}), bits, poison,
                     NULL};
}

static IrValue address_value(IrRun *run, Value address) {
    Term *bits = value_to_sized_bits(&run->interpreter, address, run->layout.pointer_width);
    return plain_value(run, bits, run->pointer_poison);
}

// load(address, width) gives an operand. Only in a raw definition can it be poison.
static Value call_load(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    IrRun *run = run_of(interpreter);
    Shape shape = {LANE_INTEGER, value_to_width(interpreter, arguments[1]), 1, false};
    IrValue loaded = ir_load(run, type_of_shape(interpreter->arena, shape), address_value(run, arguments[0]), 1);
    if (run->instruction->operation->definition.statement->definition != DEFINITION_IR_RAW)
        loaded = ir_freeze(run, loaded);
    return operand_value(run, loaded);
}

// store(address, bits, poison?)
static Value call_store(Interpreter *interpreter, const Value *arguments, size_t count) {
    IrRun *run = run_of(interpreter);
    Term *poison = value_to_truth(interpreter, count > 2 ? arguments[2] : value_boolean(false));
    IrValue value = plain_value(run, value_to_bits(interpreter, arguments[1]), poison);
    ir_store(run, value, address_value(run, arguments[0]), 1);
    return (Value){0};
}

// copy_bytes(to, from, count, may_overlap)
static Value call_copy_bytes(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    IrRun *run = run_of(interpreter);
    ir_copy(run, address_value(run, arguments[0]), address_value(run, arguments[1]),
            (uint64_t)value_to_number(interpreter, arguments[2], 0, UINT16_MAX),
            !term_is_zero(value_to_truth(interpreter, arguments[3])));
    return (Value){0};
}

static Value call_copy_of(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Term *lane = value_to_bits(interpreter, arguments[0]);
    bool is_undef = lane->op == TERM_VARIABLE && lane->contains == VARIABLE_UNDEF;
    IrRun *run = run_of(interpreter);
    if (!is_undef && lane->contains & VARIABLE_UNDEF) {
        if (map_get(&run->copied_lanes, lane) == run->instruction)
            run->doubt = "a shuffle copies a lane that depends on an undef, which might allow it";
        map_put(run->terms->arena, &run->copied_lanes, lane, (void *)run->instruction);
    }
    return value_bits(is_undef ? term_variable(run->terms, VARIABLE_UNDEF, lane->width, lane->name) : lane);
}

const Builtin IR_BUILTINS[] = {
    {"flag", 1, 1, call_flag},
    {"poison", 1, 1, call_poison},
    {"undefined_behaviour", 2, 2, call_undefined_behaviour},
    {"invalid", 2, 2, call_invalid},
    {"excuse", 2, 2, call_excuse},
    {"choice", 1, 1, call_choice},
    {"nan_choice", 1, 1, call_nan_choice},
    {"fuses", 1, 1, call_fuses},
    {"copy_of", 1, 1, call_copy_of},
    {"regrouped", 6, 6, regroup_call_regrouped},
    {"as_product", 3, 3, regroup_call_as_product},
    {"fence", 0, 0, regroup_call_fence},
    {"assumes", 1, 1, call_assumes},
    {"may_flush", 0, 0, call_may_flush},
    {"load", 2, 2, call_load},
    {"store", 2, 3, call_store},
    {"copy_bytes", 4, 4, call_copy_bytes},
    {0},
};
