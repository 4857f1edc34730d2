// The calls of plan.h. Their arguments go where function/convention.h says, which is also what the proof asks.
#include "base/text.h"
#include "select/plan.h"
#include "select/routines.h"

static Passing passing_of(const Planner *planner, const IrCall *call) {
    return convention_of_call(planner->plan.graph->arena, planner->plan.function, &call->signature);
}

// A callee counts its stack arguments from below the return address, if the call pushes that.
static uint64_t pushed_bytes(const Planner *planner) {
    const Target *target = planner->plan.graph->machine->target;
    return target->convention.link.class ? 0 : target->layout.pointer_width / 8;
}

uint64_t plan_outgoing_size(const Planner *planner) {
    uint64_t size = 0;
    VECTOR_EACH (instruction, &planner->ir->code.instructions) {
        Passing passing = plan_is_call(planner, instruction) ? passing_of(planner, instruction->call) : (Passing){0};
        if (passing.stack_size)
            size = MAX(size, passing.stack_size - pushed_bytes(planner));
    }
    return size;
}

static bool does_nothing(const IrFunction *function, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        if (function->code.instructions.items[i].opcode != IR_LIFETIME_END)
            return false;
    return true;
}

// What the function returns once the block's instructions are done, or NULL if it goes on. The return may be in the
// next block.
static const IrOperand *returned_next(const IrFunction *function, const IrBlock *block) {
    if (block->exit == IR_EXIT_RETURN)
        return &block->value;
    const IrBlock *next = block->edges.count == 1 ? &function->blocks.items[block->edges.items[0].block] : NULL;
    if (!next || next->exit != IR_EXIT_RETURN || !does_nothing(function, next->first, next->end))
        return NULL;
    for (size_t i = 0; next->value.type && next->value.kind == IR_OPERAND_VARIABLE && i < next->phis.count; i++)
        if (next->phis.items[i] == next->value.variable)
            return &block->edges.items[0].arguments.items[i];
    return &next->value;
}

static bool are_placed_alike(const PartList *own, const PartList *callee) {
    bool are_alike = own->count == callee->count;
    for (size_t i = 0; are_alike && i < own->count; i++) {
        const Part *a = &own->items[i];
        const Part *b = &callee->items[i];
        are_alike = a->place.class == b->place.class && a->place.number == b->place.number &&
                    (!a->extension || a->extension == b->extension);
    }
    return are_alike;
}

static bool has_copy(const IrFunction *signature) {
    VECTOR_EACH (parameter, &signature->parameters)
        if (parameter->copied)
            return true;
    return false;
}

// The callee takes over the function's own stack arguments, so they must have room for its own.
static bool can_be_tail(const Planner *planner, const IrInstruction *instruction, const Passing *passing) {
    const IrFunction *ir = planner->ir;
    const IrBlock *block = &ir->blocks.items[planner->source];
    const Passing *own = &planner->passing;
    const IrOperand *returned = returned_next(ir, block);
    if (!instruction->call->is_tail || !returned ||
        !does_nothing(ir, (size_t)(instruction - ir->code.instructions.items) + 1, block->end) ||
        passing->stack_size > own->stack_size || passing->popped != own->popped || passing->result_address.count ||
        has_copy(&instruction->call->signature))
        return false;
    if (!instruction->call->must_be_tail) {
        const char *disabled = map_get_string(&ir->attributes, "disable-tail-calls");
        if ((disabled && text_equal(disabled, "true")) || own->returned_address.count || own->result_address.count ||
            (passing->stack_size > pushed_bytes(planner) && has_copy(ir)))
            return false;
    }
    return !returned->type ||
           (returned->kind == IR_OPERAND_VARIABLE && instruction->type->kind != TYPE_VOID &&
            returned->variable == instruction->result && are_placed_alike(&own->result, &passing->result));
}

typedef struct {
    Planner *planner;
    const IrInstruction *instruction;
    Passing passing;
    bool is_tail;
    PlanSteps moves;
} Caller;

static Node *slot_address(Caller *caller, const Part *part) {
    Planner *planner = caller->planner;
    planner->plan.uses_frame_size |= caller->is_tail;
    return graph_offset(planner->plan.graph, planner->stack,
                        caller->is_tail ? planner->frame_size + part->offset : part->offset - pushed_bytes(planner));
}

static void pass(Caller *caller, NodeList members, const PartList *parts) {
    Planner *planner = caller->planner;
    Graph *graph = planner->plan.graph;
    const char *text = caller->instruction->text;
    VECTOR_EACH (part, parts) {
        if (!part->count)
            continue;
        Node *carried = carry_take(graph, members.items[part->member], part);
        if (part->place.class)
            VECTOR_PUSH(graph->arena, &caller->moves, (PlanStep){carried, NO_CELL, part->place, text});
        else
            plan_store(planner, type_of_shape(graph->arena, carried->shape), (NodeList){&carried, 1, 1},
                       slot_address(caller, part), plan_slot_alignment(planner, part), text);
    }
}

// An intrinsic's length may be of another width than its routine's. A tail call that overwrites the function's own
// stack arguments reads all that it needs first.
static NodeList argument(Caller *caller, size_t index) {
    Planner *planner = caller->planner;
    const IrInstruction *instruction = caller->instruction;
    const IrFunction *signature = &instruction->call->signature;
    NodeList members = {0};
    VECTOR_EACH (each, (NodeList[]){plan_operand(planner, &instruction->operands.items[index])}) {
        Node *member = *each;
        if (instruction->opcode != IR_CALL)
            member = graph_resize(planner->plan.graph, OP_ZEXT, member,
                                  signature->code.variables.items[index].type->shape.lane_width);
        if (caller->is_tail && caller->passing.stack_size > pushed_bytes(planner))
            member = plan_export(planner, member, instruction->text);
        VECTOR_PUSH(planner->plan.graph->arena, &members, member);
    }
    return members;
}

static void pass_arguments(Caller *caller, const NodeList *arguments) {
    Planner *planner = caller->planner;
    Graph *graph = planner->plan.graph;
    const IrFunction *signature = &caller->instruction->call->signature;
    for (size_t i = 0; i < signature->parameters.count; i++) {
        const IrParameter *parameter = &signature->parameters.items[i];
        const PartList *parts = &caller->passing.parameters[i];
        if (parameter->copied)
            plan_copy(planner, slot_address(caller, parts->items), arguments[i].items[0],
                      type_size(parameter->copied, &graph->machine->target->layout), 1, caller->instruction->text);
        else
            pass(caller, arguments[i], parts);
    }
    if (caller->passing.vector_count.class)
        VECTOR_PUSH(graph->arena, &caller->moves,
                    (PlanStep){graph_number(graph, shape_integer(32), caller->passing.vectors_used), NO_CELL,
                               caller->passing.vector_count, caller->instruction->text});
}

// The epilogue restores the other registers, so the address waits in the last one that a callee may overwrite, unless
// the recipe names another.
static void pass_tail_pointer(Caller *caller, Node *pointer) {
    const TargetInfo *machine = caller->planner->plan.graph->machine;
    const RegisterClass *class = target_info_pointer_class(machine);
    uint64_t free = target_info_starts(machine, class) & ~target_info_preserved(machine, class->file);
    RegisterRef place = {class, NULL, (bits_needed(free) - 1) / class_cells(class)};
    const Recipe *recipe = target_info_recipe(machine, RECIPE_TAIL, "pointer", NULL);
    if (recipe && recipe->keeps)
        place.class = target_find_register(machine->target, recipe->keeps, strlen(recipe->keeps), &place.number);
    VECTOR_PUSH(caller->planner->plan.graph->arena, &caller->moves,
                (PlanStep){pointer, NO_CELL, place, caller->instruction->text});
}

static void choose_callee(Caller *caller, PlanCall *call, Node *callee) {
    Graph *graph = caller->planner->plan.graph;
    if (!callee)
        call->callee = graph_routine_symbol(graph, caller->instruction->call->name);
    else if (node_is(callee, OP_GLOBAL) && caller->instruction->call->name)
        call->callee = graph->symbols.items[callee->parameter];
    else if (caller->is_tail)
        pass_tail_pointer(caller, callee);
    else
        call->pointer = callee;
}

static void end_block(Planner *planner, const PlanCall *call, PlanSteps moves) {
    plan_adopt_exports(planner, plan_export_defined(planner));
    PlanBlock *block = plan_current(planner);
    block->call = call;
    block->moves = moves;
    block->ending = call->kind == RECIPE_TAIL ? ENDS_TAIL_CALLING : ENDS_JUMPING;
    block->next = planner->plan.blocks.count;
    if (call->kind != RECIPE_TAIL)
        plan_add_block(planner, block->depth, block->text);
}

static RecipeKind kind_of(const IrCall *call) {
    if (!call->is_routine || !text_starts_with(call->name, "llvm."))
        return RECIPE_CALL;
    return text_equal(call->name, "llvm.debugtrap") ? RECIPE_BREAKPOINT : RECIPE_TRAP;
}

static const char *refusal(const Caller *caller) {
    if (caller->passing.unsupported)
        return caller->passing.unsupported;
    if (caller->passing.stack_alignment > caller->planner->plan.graph->machine->target->convention.stack_alignment)
        return "a call whose stack arguments need more alignment than the stack has is not selected";
    const IrInstruction *instruction = caller->instruction;
    const char *clash = instruction->opcode == IR_CALL
                            ? NULL
                            : routine_refusal(caller->planner->plan.graph, instruction->call->name, true);
    if (clash)
        return clash;
    return instruction->call->must_be_tail && !caller->is_tail
               ? "a musttail call that needs a copy or a larger frame is not selected"
               : NULL;
}

NodeList plan_call(Planner *planner, const IrInstruction *instruction) {
    Graph *graph = planner->plan.graph;
    const IrFunction *signature = &instruction->call->signature;
    PlanCall *call = arena_copy(graph->arena, &(PlanCall){.kind = kind_of(instruction->call)}, sizeof *call);
    Caller caller = {planner, instruction, passing_of(planner, instruction->call), .is_tail = false};
    caller.is_tail =
        call->kind == RECIPE_CALL && !caller.passing.unsupported && can_be_tail(planner, instruction, &caller.passing);
    planner->plan.problem = planner->plan.problem ? planner->plan.problem : refusal(&caller);
    if (call->kind != RECIPE_CALL || planner->plan.problem) {
        end_block(planner, call, caller.moves);
        return plan_operand(planner, &(IrOperand){.kind = IR_OPERAND_UNDEF, .type = instruction->type});
    }
    call->kind = caller.is_tail ? RECIPE_TAIL : RECIPE_CALL;
    call->popped = caller.is_tail ? 0 : caller.passing.popped;
    size_t count = signature->parameters.count;
    NodeList *arguments = ARENA_ARRAY(graph->arena, NodeList, count + 1);
    for (size_t i = 0; i < count + (instruction->opcode == IR_CALL); i++)
        arguments[i] = argument(&caller, i);
    uint64_t alignment = graph->machine->target->convention.stack_alignment;
    Node *buffer = caller.passing.result_address.count
                       ? plan_local(planner, type_size(signature->result, &graph->machine->target->layout), alignment)
                       : NULL;
    pass(&caller, (NodeList){&buffer, 1, 1}, &caller.passing.result_address);
    pass_arguments(&caller, arguments);
    choose_callee(&caller, call, arguments[count].count ? arguments[count].items[0] : NULL);
    end_block(planner, call, caller.moves);
    if (instruction->type->kind == TYPE_VOID)
        return (NodeList){0};
    if (buffer)
        return plan_load(planner, instruction->type, buffer, alignment, FLAG_READS, instruction->text);
    return plan_receive(planner, instruction->type, caller.is_tail ? &(PartList){0} : &caller.passing.result,
                        &call->results);
}
