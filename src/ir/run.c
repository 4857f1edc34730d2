#include "ir/run.h"

#include "base/text.h"
#include "ir/builtins.h"
#include "ir/constrained.h"
#include "ir/dynamic.h"
#include "ir/regroup.h"
#include "sem/path_diagram.h"

// Each of these lets an optimizer change a result in ways that have no exact definition.
static const char *const INEXACT_FLAGS[] = {"fast", "reassoc", "arcp", "contract", "afn"};

IrRun *ir_create(Terms *terms, DataLayout layout, const IrCode *code, Constants *constants, Diagnostics *diagnostics) {
    IrRun *run = ARENA_NEW(terms->arena, IrRun);
    run->host.kind = HOST_IR;
    run->host.memory = (Memory){.terms = terms, .address_width = layout.pointer_width, .big_endian = layout.big_endian};
    run->interpreter =
        (Interpreter){.arena = terms->arena, .diagnostics = diagnostics, .terms = terms, .host = &run->host};
    run->terms = terms;
    run->layout = layout;
    run->code = code;
    run->constants = constants;
    run->values = ARENA_ARRAY(terms->arena, IrValue, code->variables.count);
    run->is_used = ARENA_ARRAY(terms->arena, bool, code->variables.count);
    return run;
}

bool ir_has_flag(const IrRun *run, const char *flag) {
    return text_list_contains(&run->instruction->flags, flag);
}

void ir_undefined_if(IrRun *run, Term *condition, const char *message) {
    host_record(&run->interpreter, &run->undefined, condition, message);
}

void ir_unmodelled_if(IrRun *run, Term *condition, const char *message) {
    ir_undefined_if(run, condition, message);
    host_record(&run->interpreter, &run->host.unmodelled, condition, message);
}

static IrValue extract_member(IrValue value, const uint64_t *indices, size_t count) {
    return count ? extract_member(value.members[indices[0]], indices + 1, count - 1) : value;
}

static IrValue insert_member(IrRun *run, IrValue value, IrValue member, const uint64_t *indices, size_t count) {
    if (!count)
        return member;
    value.members = arena_copy(run->terms->arena, value.members, type_member_count(value.type) * sizeof(IrValue));
    value.members[indices[0]] = insert_member(run, value.members[indices[0]], member, indices + 1, count - 1);
    return value;
}

static IrValue select_aggregate(IrRun *run, const IrValue *operands) {
    IrValue poison = ir_operand(run, &(IrOperand){.kind = IR_OPERAND_POISON, .type = operands[1].type});
    return ir_choose(run, operands[0].poison, poison, ir_choose(run, operands[0].bits, operands[1], operands[2]));
}

static IrValue compute(IrRun *run, const IrInstruction *instruction, const IrValue *operands) {
    switch (instruction->opcode) {
    case IR_LOAD:
        return ir_load(run, instruction->type, operands[0], instruction->alignment);
    case IR_STORE:
        ir_store(run, operands[0], operands[1], instruction->alignment);
        return (IrValue){.type = instruction->type};
    case IR_GETELEMENTPTR:
        return ir_getelementptr(run, operands);
    case IR_ALLOCA:
        return (IrValue){instruction->type,
                         ir_alloca(run, instruction->result, instruction->size, instruction->alignment),
                         term_truth(run->terms, false), NULL};
    case IR_DYNAMIC_ALLOCA:
        return ir_dynamic_alloca(run, operands[0]);
    case IR_STACK_SAVE:
        return ir_stack_save(run);
    case IR_STACK_RESTORE:
        ir_stack_restore(run, operands[0]);
        return (IrValue){.type = instruction->type};
    case IR_LIFETIME_START:
    case IR_LIFETIME_END:
        ir_mark_lifetime(run, operands[0], instruction->opcode == IR_LIFETIME_START);
        return (IrValue){.type = instruction->type};
    case IR_SELECT:
        return select_aggregate(run, operands);
    case IR_FREEZE:
        if (instruction->is_opaque)
            regroup_fence(run->regrouping);
        return ir_freeze(run, operands[0]);
    case IR_EXTRACTVALUE:
        return extract_member(operands[0], instruction->indices.items, instruction->indices.count);
    case IR_INSERTVALUE:
        return insert_member(run, operands[0], operands[1], instruction->indices.items, instruction->indices.count);
    case IR_CALL:
        return builtin_call(run, operands);
    default:
        return (instruction->call && ir_calls_routine(run, operands) ? ir_call : ir_run_definition)(run, operands);
    }
}

void ir_show(IrRun *run, const char *name, IrValue value, ShownList *shown) {
    Arena *arena = run->terms->arena;
    if (!value.members)
        VECTOR_PUSH(arena, shown, (Shown){name, value.bits, value.type->shape.lanes, value.poison, false});
    for (uint64_t i = 0; value.members && i < type_member_count(value.type); i++)
        ir_show(run, arena_format(arena, "%s.%ju", name, (uintmax_t)i), value.members[i], shown);
}

// The flags say that a difference is zero, which may simplify to another term than that its operands are equal.
static void note_equation(IrRun *run, const IrValue *operands) {
    Terms *terms = run->terms;
    const char *name = run->instruction->operation ? run->instruction->operation->name : "";
    if ((!text_equal(name, "icmp eq") && !text_equal(name, "icmp ne")) || operands[0].type->shape.is_vector)
        return;
    Term *equal = term_equal(terms, operands[0].bits, operands[1].bits);
    for (unsigned i = 0; i < 2 && !term_has_choices(equal); i++)
        path_equate(terms, equal,
                    term_equal_number(terms, term_subtract(terms, operands[i].bits, operands[!i].bits), 0));
}

void ir_execute(IrRun *run, const IrInstruction *instruction) {
    Arena *arena = run->terms->arena;
    run->instruction = instruction;
    run->interpreter.steps = 0;
    host_begin_step(&run->host, instruction->text, instruction->position);
    VECTOR_LAST(&run->host.trace).is_nontemporal = ir_has_flag(run, "nontemporal");
    for (size_t i = COUNT_OF(INEXACT_FLAGS); i-- > 0;)
        if (ir_has_flag(run, INEXACT_FLAGS[i]))
            run->doubt = arena_format(arena, "the '%s' flag might allow it", INEXACT_FLAGS[i]);

    IrValue *operands = ARENA_ARRAY(arena, IrValue, instruction->operands.count);
    for (size_t i = 0; i < instruction->operands.count; i++)
        operands[i] = ir_operand(run, &instruction->operands.items[i]);
    run->interpreter.locals = arena_scratch(arena);
    IrValue result = compute(run, instruction, operands);
    run->interpreter.locals = NULL;
    if (run->entry)
        note_equation(run, operands);
    if (run->host.environment.is_strict)
        constrained_follow(run, operands);
    memory_commit(&run->host.memory);
    if (instruction->type->kind == TYPE_VOID)
        return;
    result = ir_keep_promises(run, result, &instruction->promises);
    if (result.bits && !result.type->shape.is_vector)
        result.bits = memory_named(&run->host.memory, result.bits);
    run->values[instruction->result] = result;
    ir_show(run, run->code->variables.items[instruction->result].name, result, &VECTOR_LAST(&run->host.trace).results);
}
