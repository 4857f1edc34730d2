#include "select/plan.h"

#include "function/realignment.h"
#include "function/variadic.h"

#include <assert.h>

static Node *plan_input(Planner *planner, PlanCell cell) {
    Graph *graph = planner->plan.graph;
    VECTOR_PUSH(graph->arena, &planner->plan.cells, cell);
    return graph_intern(graph,
                        (Node){graph->ops->kinds[OP_INPUT], cell.shape, .parameter = planner->plan.cells.count - 1});
}

Node *plan_symbol(Planner *planner, CodeSymbol symbol) {
    Graph *graph = planner->plan.graph;
    VECTOR_PUSH(graph->arena, &graph->symbols, symbol);
    return graph_intern(
        graph, (Node){graph->ops->kinds[OP_GLOBAL], planner->stack->shape, .parameter = graph->symbols.count - 1});
}

void plan_add_step(Planner *planner, Node *node, size_t cell, const char *text) {
    VECTOR_PUSH(planner->plan.graph->arena, &plan_current(planner)->steps, (PlanStep){node, cell, .text = text});
}

size_t plan_add_block(Planner *planner, unsigned depth, const char *text) {
    if (planner->plan.blocks.count)
        VECTOR_LAST(&planner->plan.blocks).last_epoch = planner->epoch;
    planner->epoch++;
    VECTOR_PUSH(planner->plan.graph->arena, &planner->plan.blocks, (PlanBlock){.depth = depth, .text = text});
    return planner->block = planner->plan.blocks.count - 1;
}

static bool is_offset(const Node *node) {
    return node_is(node, OP_ADD) && node->operands[1]->lanes && !node->shape.is_vector;
}

// A constant or a fixed address is made again where it is needed.
static bool is_rematerialised(const Planner *planner, const Node *value) {
    const Node *base = is_offset(value) ? value->operands[0] : value;
    return value->lanes || base == planner->stack || node_is(base, OP_GLOBAL);
}

Node *plan_export(Planner *planner, Node *value, const char *text) {
    Graph *graph = planner->plan.graph;
    if (is_rematerialised(planner, value))
        return value;
    PartList parts = carry_parts(graph, value->shape);
    Node *seen = graph_undefined(graph, value->shape);
    VECTOR_EACH (part, &parts) {
        // A narrow load clears the rest of its register anyway.
        if (node_is(value, OP_LOAD) && !part->carrier.is_vector && (part->width == 8 || part->width == 16) &&
            part->carrier.kind == LANE_INTEGER) {
            part->extension = EXTEND_ZERO;
            part->extended_width = part->carrier.lane_width;
        }
        Node *piece = carry_take(graph, value, part);
        Node *input = piece;
        if (!node_is(piece, OP_INPUT)) {
            input = plan_input(planner, (PlanCell){.shape = carry_shape(graph, part)});
            input->zeros = piece->zeros;
            input->sign_bits = piece->sign_bits;
            plan_add_step(planner, piece, input->parameter, text);
        }
        seen = carry_put(graph, seen, part, input);
    }
    return seen;
}

bool plan_is_short_comparison(const Planner *planner, const Node *node) {
    if (!node->op->is_comparison || node->shape.is_vector)
        return false;
    Shape compared = node->operands[0]->shape;
    return compared.kind == LANE_FLOAT || compared.lane_width <= planner->stack->shape.lane_width;
}

Node *plan_export_comparison(Planner *planner, Node *comparison, const char *text) {
    Node *operands[] = {plan_export(planner, comparison->operands[0], text),
                        plan_export(planner, comparison->operands[1], text)};
    return graph_remake(planner->plan.graph, comparison, comparison->shape, operands);
}

// An offset that an addressing mode can take is added where the address is used.
static Node *export_member(Planner *planner, size_t variable, Node *value, const char *text) {
    Graph *graph = planner->plan.graph;
    if (plan_is_short_comparison(planner, value))
        return plan_export_comparison(planner, value, text);
    if (is_offset(value) && !planner->uses.is_value[variable])
        return graph_binary(graph, OP_ADD, plan_export(planner, value->operands[0], text), value->operands[1]);
    return plan_export(planner, value, text);
}

NodeList *plan_export_defined(Planner *planner) {
    Arena *arena = planner->plan.graph->arena;
    NodeList *exported = ARENA_ARRAY(arena, NodeList, planner->defined.count);
    for (size_t i = 0; i < planner->defined.count; i++) {
        size_t variable = planner->defined.items[i];
        const IrInstruction *definition = planner->uses.definitions[variable];
        for (size_t j = 0; planner->uses.escapes[variable] && j < planner->values[variable].count; j++)
            VECTOR_PUSH(arena, &exported[i],
                        export_member(planner, variable, planner->values[variable].items[j],
                                      definition ? definition->text : planner->ir->name));
    }
    return exported;
}

void plan_adopt_exports(Planner *planner, const NodeList *exported) {
    for (size_t i = 0; i < planner->defined.count; i++)
        planner->values[planner->defined.items[i]] = exported[i];
    planner->defined.count = 0;
}

uint64_t plan_slot_alignment(const Planner *planner, const Part *part) {
    const Target *target = planner->plan.graph->machine->target;
    uint64_t word = target->layout.pointer_width / 8;
    uint64_t known = target->convention.link.class ? realignment_on_entry(planner->plan.graph->function) : word;
    return part->offset ? MIN(known, part->offset & -part->offset) : known;
}

static Node *take_argument(Planner *planner, const Part *part) {
    Graph *graph = planner->plan.graph;
    Node *address = graph_offset(graph, planner->stack, planner->frame_size + part->offset);
    planner->plan.uses_frame_size = true;
    return part->count ? graph_make(graph, (Node){graph->ops->kinds[OP_LOAD], carry_shape(graph, part),
                                                  .parameter = plan_slot_alignment(planner, part), .count = 1,
                                                  .operands = &address})
                       : address;
}

static Node *take_register(Planner *planner, const Part *part, NodeNumbers *results) {
    Graph *graph = planner->plan.graph;
    Shape shape = carry_shape(graph, part);
    Node *input = plan_input(planner, (PlanCell){shape, .is_result = results != NULL, .entry = part->place});
    if (results)
        VECTOR_PUSH(graph->arena, results, input->parameter);
    if (part->extension && part->extended_width == shape.lane_width && part->width < shape.lane_width) {
        input->sign_bits = shape.lane_width - part->width + (part->extension == EXTEND_SIGN);
        input->zeros =
            part->extension == EXTEND_ZERO ? bits_low_mask(shape.lane_width) & ~bits_low_mask(part->width) : 0;
    }
    return input;
}

NodeList plan_receive(Planner *planner, const Type *type, const PartList *parts, NodeNumbers *results) {
    Graph *graph = planner->plan.graph;
    NodeList members = plan_operand(planner, &(IrOperand){.kind = IR_OPERAND_UNDEF, .type = type});
    VECTOR_EACH (part, parts) {
        Node *carried = part->place.class ? take_register(planner, part, results) : take_argument(planner, part);
        if (part->count)
            members.items[part->member] = carry_put(graph, members.items[part->member], part, carried);
        else if (!part->place.class && !part->carrier.lanes)
            members.items[part->member] = carried;
    }
    return members;
}

static void define(Planner *planner, size_t variable, NodeList values) {
    planner->values[variable] = values;
    VECTOR_PUSH(planner->plan.graph->arena, &planner->defined, variable);
}

// The variables that variadic_expand has added.
static void enter_variadic(Planner *planner) {
    Graph *graph = planner->plan.graph;
    const VariadicLayout *layout = &planner->passing.variadic;
    size_t variable = variadic_area(planner->ir) + 1;
    VECTOR_PUSH(graph->arena, &planner->values[variable],
                take_argument(planner, &(Part){.offset = planner->passing.stack_size}));
    VECTOR_EACH (saved, &layout->saved) {
        Shape shape = saved->width > WORD_BITS ? shape_vector(shape_integer(WORD_BITS), saved->width / WORD_BITS)
                                               : shape_integer(saved->width);
        NodeList *value = &planner->values[++variable];
        VECTOR_PUSH(graph->arena, value, plan_input(planner, (PlanCell){shape, .entry = saved->place}));
    }
    planner->plan.save_area = layout->is_below_arguments ? layout->area_size : 0;
}

// Returns the address at which the result is wanted, if there is one.
static NodeList enter(Planner *planner) {
    Graph *graph = planner->plan.graph;
    const IrFunction *ir = planner->ir;
    NodeList address = {0};
    for (size_t i = 0; i < ir->parameters.count; i++) {
        size_t variable = ir->parameters.items[i].variable;
        define(planner, variable,
               plan_receive(planner, ir->code.variables.items[variable].type, &planner->passing.parameters[i], NULL));
        if (ir->parameters.items[i].returned)
            address = planner->values[variable];
    }
    VECTOR_EACH (global, &ir->globals) {
        CodeSymbol symbol =
            symbol_of_global(graph->arena, planner->plan.function, graph->is_pic, global->symbol, global->linkage);
        VECTOR_PUSH(graph->arena, &planner->values[global->variable], plan_symbol(planner, symbol));
    }
    if (variadic_has_area(ir))
        enter_variadic(planner);
    if (planner->passing.result_address.count)
        address = plan_receive(planner, type_of_shape(graph->arena, planner->stack->shape),
                               &planner->passing.result_address, NULL);
    return address;
}

static void add_exits(Planner *planner, NodeList members, const PartList *parts, const char *text) {
    VECTOR_EACH (part, parts) {
        if (part->member >= members.count)
            continue;
        Node *carried = carry_take(planner->plan.graph, members.items[part->member], part);
        VECTOR_PUSH(planner->plan.graph->arena, &plan_current(planner)->moves,
                    (PlanStep){carried, NO_CELL, part->place, text});
    }
}

static void leave(Planner *planner, const IrBlock *block, NodeList result, NodeList address) {
    if (planner->passing.result_address.count && block->value.type) {
        assert(address.count == 1);
        const Target *target = planner->plan.graph->machine->target;
        uint64_t alignment =
            MIN(type_alignment(block->value.type, &target->layout), target->convention.stack_alignment);
        plan_store(planner, block->value.type, result, address.items[0], alignment, block->exit_text);
    } else {
        add_exits(planner, result, &planner->passing.result, block->exit_text);
    }
    add_exits(planner, address, &planner->passing.returned_address, block->exit_text);
    plan_current(planner)->ending = ENDS_RETURNING;
}

// The integer of one register that the edge's block returns without doing anything else, or NULL.
static Node *returned_at_once(Planner *planner, const IrEdge *edge) {
    const IrBlock *block = &planner->ir->blocks.items[edge->block];
    if (block->exit != IR_EXIT_RETURN || block->first != block->end || block->phis.count || !block->value.type ||
        block->value.type->kind != TYPE_VALUE)
        return NULL;
    Node *value = plan_operand(planner, &block->value).items[0];
    bool is_word = !value->shape.is_vector && value->shape.kind == LANE_INTEGER &&
                   value->shape.lane_width <= planner->stack->shape.lane_width;
    return is_word ? value : NULL;
}

// A branch on one test between two returns is a select. Returns whether the block ends in one.
static bool leave_with_select(Planner *planner, const IrBlock *block, NodeList address) {
    Graph *graph = planner->plan.graph;
    if (block->edges.count != 2)
        return false;
    Node *operands[] = {NULL, returned_at_once(planner, &block->edges.items[0]),
                        returned_at_once(planner, &block->edges.items[1])};
    if (!operands[1] || !operands[2])
        return false;
    operands[0] = plan_first_edge_taken(planner, block);
    if (!plan_is_short_comparison(planner, operands[0]) && !node_is(operands[0], OP_TRUNC))
        return false;
    Node *result =
        graph_make(graph, (Node){graph->ops->kinds[OP_SELECT], operands[1]->shape, .count = 3, .operands = operands});
    plan_adopt_exports(planner, plan_export_defined(planner));
    leave(planner, &planner->ir->blocks.items[block->edges.items[0].block], (NodeList){&result, 1, 1}, address);
    return true;
}

static void plan_block(Planner *planner, size_t index, NodeList result_address) {
    const IrBlock *block = &planner->ir->blocks.items[index];
    const IrInstruction *instructions = planner->ir->code.instructions.items;
    planner->source = plan_current(planner)->source = index;
    plan_current(planner)->is_header = planner->uses.nest.ends[index] != 0;
    for (size_t i = block->first; i < block->end; i++) {
        plan_instruction(planner, &instructions[i]);
        if (plan_current(planner)->ending == ENDS_TAIL_CALLING)
            return;
        if (instructions[i].type->kind != TYPE_VOID)
            VECTOR_PUSH(planner->plan.graph->arena, &planner->defined, instructions[i].result);
    }
    if (block->exit == IR_EXIT_RETURN) {
        leave(planner, block, block->value.type ? plan_operand(planner, &block->value) : (NodeList){0}, result_address);
    } else if (block->exit == IR_EXIT_BRANCH) {
        if (!leave_with_select(planner, block, result_address))
            plan_branch(planner, block);
    } else {
        const IrCall *last = block->end > block->first ? instructions[block->end - 1].call : NULL;
        plan_current(planner)->ending = last && last->name && last->never_returns ? ENDS_NOWHERE : ENDS_TRAPPING;
    }
    planner->defined.count = 0;
}

static void create_phi(Planner *planner, size_t phi) {
    Graph *graph = planner->plan.graph;
    TypeList members = convention_members(graph->arena, planner->ir->code.variables.items[phi].type);
    for (size_t i = 0; i < members.count; i++) {
        Node *seen = graph_undefined(graph, shape_of_type(members.items[i]));
        PartList parts = carry_parts(graph, seen->shape);
        VECTOR_EACH (part, &parts) {
            Node *input = plan_input(planner, (PlanCell){carry_shape(graph, part), .is_phi = true});
            part->member = i;
            VECTOR_PUSH(graph->arena, &planner->plan.carried[phi], (Carried){*part, input->parameter});
            seen = carry_put(graph, seen, part, input);
        }
        VECTOR_PUSH(graph->arena, &planner->values[phi], seen);
    }
}

static void plan_blocks(Planner *planner) {
    const IrFunction *ir = planner->ir;
    size_t *starts = ARENA_ARRAY(planner->plan.graph->arena, size_t, ir->blocks.count);
    plan_add_block(planner, 0, ir->blocks.items[0].exit_text);
    NodeList address = enter(planner);
    VECTOR_EACH (block, &ir->blocks)
        VECTOR_EACH (phi, &block->phis)
            create_phi(planner, *phi);
    VECTOR_EACH (index, &planner->uses.nest.order) {
        if (*index)
            starts[*index] = plan_add_block(planner, planner->uses.depths[*index], ir->blocks.items[*index].exit_text);
        plan_block(planner, *index, address);
    }
    VECTOR_LAST(&planner->plan.blocks).last_epoch = planner->epoch;
    VECTOR_EACH (block, &planner->plan.blocks)
        if (block->is_edge)
            block->next = starts[block->next];
}

static bool is_call(const void *planner, const IrInstruction *instruction) {
    return plan_is_call(planner, instruction);
}

Plan plan_create(Graph *graph, const Function *function, uint64_t frame_size) {
    Arena *arena = graph->arena;
    const IrFunction *ir = function->ir;
    const DataLayout *layout = &function->platform->target->layout;
    Planner planner = {
        {graph, .function = function}, ir, convention_passing(arena, function), .frame_size = frame_size};
    planner.plan.problem = layout->big_endian ? "a big-endian target" : planner.passing.unsupported;
    if (planner.plan.problem)
        return planner.plan;
    plan_survey_copies(&planner);
    planner.uses = uses_find(arena, ir, is_call, &planner);
    if (planner.uses.nest.is_irreducible)
        return (Plan){.problem = "a loop with several entries is not modelled"};
    planner.values = ARENA_ARRAY(arena, NodeList, ir->code.variables.count);
    planner.plan.carried = ARENA_ARRAY(arena, CarriedList, ir->code.variables.count);
    planner.stack = plan_input(&planner, (PlanCell){.shape = shape_integer(layout->pointer_width)});
    planner.plan.locals = plan_outgoing_size(&planner);
    planner.plan.popped = planner.passing.popped;
    plan_blocks(&planner);
    return planner.plan;
}
