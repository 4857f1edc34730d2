// One IR instruction into nodes.
#include "base/text.h"
#include "function/realignment.h"
#include "function/variadic.h"
#include "ir/run.h"
#include "select/bytes.h"
#include "select/catalog.h"
#include "select/legalise.h"
#include "select/plan.h"
#include "select/reductions.h"
#include "select/rewrites.h"

#include <assert.h>

enum {
    FARTHEST_MERGE = 8, // In stores.
    MOST_COMBINES = 4,  // Of one instruction.
};

static const DataLayout *layout_of(const Planner *planner) {
    return &planner->plan.graph->machine->target->layout;
}

static NodeList just(Graph *graph, Node *node) {
    NodeList list = {0};
    VECTOR_PUSH(graph->arena, &list, node);
    return list;
}

static void append(Graph *graph, NodeList *list, NodeList more) {
    VECTOR_EACH (node, &more)
        VECTOR_PUSH(graph->arena, list, *node);
}

// An integer that no Int128 holds is put together from its halves.
static Node *scalar_constant(Graph *graph, Shape shape, const uint64_t *words, unsigned low) {
    unsigned width = shape.lane_width;
    if (width <= NUMBER_BITS) {
        uint64_t own[2] = {0};
        bits_copy(own, 0, words, low, width);
        return graph_number(graph, shape, (Int128)((UInt128)own[1] << WORD_BITS | own[0]));
    }
    unsigned half = round_up_to_power(width) / 2;
    Node *lower = scalar_constant(graph, shape_integer(half), words, low);
    Node *upper = scalar_constant(graph, shape_integer(width - half), words, low + half);
    if (lower->lanes && upper->lanes && number_signed(upper->lanes[0], width - half) == (lower->lanes[0] < 0 ? -1 : 0))
        return graph_number(graph, shape, lower->lanes[0]);
    return graph_resize(graph, OP_ANYEXT,
                        graph_binary(graph, OP_PAIR, lower, graph_resize(graph, OP_ANYEXT, upper, half)), width);
}

static Node *only(NodeList nodes) {
    assert(nodes.count == 1);
    return nodes.items[0];
}

static Node *vector_constant(Planner *planner, const IrOperand *operand, Shape shape) {
    Graph *graph = planner->plan.graph;
    Int128 *lanes = ARENA_ARRAY(graph->arena, Int128, shape.lanes);
    bool *undefined = ARENA_ARRAY(graph->arena, bool, shape.lanes);
    NodeList elements = {0};
    for (unsigned i = 0; i < shape.lanes; i++) {
        Node *lane = operand->kind == IR_OPERAND_BITS
                         ? scalar_constant(graph, shape_lane(shape), operand->words, i * shape.lane_width)
                         : only(plan_operand(planner, &operand->elements.items[operand->elements.count == 1 ? 0 : i]));
        undefined[i] = !lane->lanes || lane->undefined[0];
        lanes[i] = lane->lanes ? lane->lanes[0] : 0;
        VECTOR_PUSH(graph->arena, &elements, lane);
    }
    Node *vector = graph_constant(graph, shape, lanes, undefined);
    for (unsigned i = 0; i < elements.count; i++)
        vector = elements.items[i]->lanes ? vector : graph_insert(graph, vector, elements.items[i], i);
    return vector;
}

NodeList plan_operand(Planner *planner, const IrOperand *operand) {
    Graph *graph = planner->plan.graph;
    if (operand->kind == IR_OPERAND_VARIABLE)
        return planner->values[operand->variable];
    NodeList members = {0};
    for (uint64_t i = 0; operand->type->kind != TYPE_VALUE && i < type_member_count(operand->type); i++) {
        IrOperand alike = {.kind = operand->kind, .type = type_member(operand->type, i)};
        append(graph, &members,
               plan_operand(planner, operand->kind == IR_OPERAND_ELEMENTS ? &operand->elements.items[i] : &alike));
    }
    Shape shape = shape_of_type(operand->type);
    if (operand->type->kind != TYPE_VALUE)
        return members;
    if (operand->kind != IR_OPERAND_BITS && operand->kind != IR_OPERAND_ELEMENTS)
        return just(graph,
                    operand->kind == IR_OPERAND_ZERO ? graph_number(graph, shape, 0) : graph_undefined(graph, shape));
    return just(graph, shape.is_vector ? vector_constant(planner, operand, shape)
                                       : scalar_constant(graph, shape, operand->words, 0));
}

static Node *single(Planner *planner, const IrInstruction *instruction, size_t index) {
    return plan_operand(planner, &instruction->operands.items[index]).items[0];
}

static Node *spread(Graph *graph, Node *node, Shape shape) {
    if (!shape.is_vector || node->shape.is_vector)
        return node;
    return node->lanes ? graph_number(graph, shape_vector(node->shape, shape.lanes), node->lanes[0])
                       : graph_splat(graph, node, shape.lanes);
}

// The constants are added last, where an addressing mode can take them.
static Node *address_of(Planner *planner, const IrInstruction *instruction) {
    Graph *graph = planner->plan.graph;
    Shape shape = shape_of_type(instruction->type);
    Node *address = spread(graph, single(planner, instruction, 0), shape);
    const Type *type = instruction->indexed;
    uint64_t offset = 0;
    for (size_t i = 1; i < instruction->operands.count; i++) {
        Node *index = graph_resize(graph, OP_SEXT, single(planner, instruction, i), shape.lane_width);
        Int128 number = 0;
        bool is_known = node_is_uniform(index, &number);
        if (i > 1 && type->kind == TYPE_STRUCT) {
            offset += type_member_offset(type, (uint64_t)number, layout_of(planner));
            type = type_member(type, (uint64_t)number);
            continue;
        }
        if (i > 1)
            type = type->kind == TYPE_ARRAY ? type_member(type, 0) : type_element(graph->arena, type);
        uint64_t size = type_size(type, layout_of(planner));
        offset += is_known ? (uint64_t)number * size : 0;
        if (!is_known)
            address = graph_binary(
                graph, OP_ADD, address,
                graph_binary(graph, OP_MUL, spread(graph, index, shape), graph_number(graph, shape, size)));
    }
    return graph_offset(graph, address, offset);
}

typedef struct {
    Shape shape;
    uint64_t offset;
    uint64_t alignment;
} Field;

typedef VECTOR(Field) FieldList;

static void lay_out(const Planner *planner, const Type *type, uint64_t offset, uint64_t alignment, FieldList *members) {
    if (type->kind == TYPE_VALUE)
        VECTOR_PUSH(planner->plan.graph->arena, members,
                    (Field){shape_of_type(type), offset, offset ? MIN(alignment, offset & -offset) : alignment});
    for (uint64_t i = 0; type->kind != TYPE_VALUE && i < type_member_count(type); i++)
        lay_out(planner, type_member(type, i), offset + type_member_offset(type, i, layout_of(planner)), alignment,
                members);
}

void plan_add_effect(Planner *planner, Node contents, const char *text) {
    contents.epoch = planner->epoch++;
    plan_add_step(planner, graph_make(planner->plan.graph, contents), NO_CELL, text);
}

void plan_store(Planner *planner, const Type *type, NodeList values, Node *address, uint64_t alignment,
                const char *text) {
    Graph *graph = planner->plan.graph;
    FieldList members = {0};
    lay_out(planner, type, 0, alignment, &members);
    for (size_t i = 0; i < members.count; i++) {
        Node *operands[] = {values.items[i], graph_offset(graph, address, members.items[i].offset)};
        plan_add_effect(planner,
                        (Node){graph->ops->kinds[OP_STORE], .parameter = members.items[i].alignment, .count = 2,
                               .operands = operands},
                        text);
    }
}

// Narrows the store that was added last, and merges it with the earlier ones that it can pass.
static void improve_store(Planner *planner) {
    Graph *graph = planner->plan.graph;
    PlanSteps *steps = &plan_current(planner)->steps;
    VECTOR_LAST(steps).node = bytes_narrow_store(graph, VECTOR_LAST(steps).node);
    for (size_t gap = 1; gap < MIN(steps->count, FARTHEST_MERGE); gap++) {
        PlanStep *earlier = &VECTOR_LAST(steps) - gap;
        if (!node_is(earlier->node, OP_STORE) || earlier->node->epoch < planner->open_epoch)
            return;
        Node *merged = bytes_merge_stores(graph, earlier->node, VECTOR_LAST(steps).node);
        for (size_t i = 1; merged && i < gap; i++)
            if (!bytes_are_disjoint(earlier->node, earlier[i].node))
                return;
        if (!merged)
            continue;
        VECTOR_LAST(steps).node = merged;
        memmove(earlier, earlier + 1, gap * sizeof *earlier);
        steps->count--;
        gap = 0;
    }
}

// A volatile load is done where it stands, and once.
NodeList plan_load(Planner *planner, const Type *type, Node *address, uint64_t alignment, unsigned flags,
                   const char *text) {
    Graph *graph = planner->plan.graph;
    FieldList members = {0};
    NodeList values = {0};
    lay_out(planner, type, 0, alignment, &members);
    VECTOR_EACH (member, &members) {
        Node *place = graph_offset(graph, address, member->offset);
        Node *value =
            graph_make(graph, (Node){graph->ops->kinds[OP_LOAD], member->shape, flags, .parameter = member->alignment,
                                     .epoch = planner->epoch, .count = 1, .operands = &place});
        if (flags & FLAG_VOLATILE) {
            value = plan_export(planner, value, text);
            planner->epoch++;
        }
        VECTOR_PUSH(graph->arena, &values, value);
    }
    return values;
}

// Where the member starts among those of the whole, and how many it has.
static size_t find_member(Planner *planner, const IrInstruction *instruction, size_t *count) {
    Arena *arena = planner->plan.graph->arena;
    const Type *type = instruction->operands.items[0].type;
    size_t first = 0;
    VECTOR_EACH (index, &instruction->indices) {
        for (uint64_t i = 0; i < *index; i++)
            first += convention_members(arena, type_member(type, i)).count;
        type = type_member(type, *index);
    }
    *count = convention_members(arena, type).count;
    return first;
}

static NodeList change_member(Planner *planner, const IrInstruction *instruction) {
    size_t count = 0;
    size_t first = find_member(planner, instruction, &count);
    NodeList whole = plan_operand(planner, &instruction->operands.items[0]);
    if (instruction->opcode == IR_EXTRACTVALUE)
        return (NodeList){whole.items + first, count, count};
    NodeList changed = {0};
    append(planner->plan.graph, &changed, whole);
    NodeList member = plan_operand(planner, &instruction->operands.items[1]);
    for (size_t i = 0; i < count; i++)
        changed.items[first + i] = member.items[i];
    return changed;
}

// The stack pointer is aligned only so far, and a local that wants more finds its place within a larger one.
Node *plan_local(Planner *planner, uint64_t size, uint64_t alignment) {
    Graph *graph = planner->plan.graph;
    uint64_t given = MIN(alignment, realignment_on_entry(graph->function));
    uint64_t start = (planner->plan.locals + given - 1) / given * given + alignment - given;
    planner->plan.locals = start + MAX(size, 1);
    Node *address = graph_offset(graph, planner->stack, start);
    return given == alignment
               ? address
               : graph_binary(graph, OP_AND, address, graph_number(graph, address->shape, -(Int128)alignment));
}

// A variadic function's save area may have to end where its stack arguments start.
static Node *allocate_local(Planner *planner, const IrInstruction *instruction) {
    if (planner->plan.save_area && instruction->result == variadic_area(planner->ir))
        return graph_offset(planner->plan.graph, planner->stack, planner->frame_size - planner->plan.save_area);
    Node *address = plan_local(planner, instruction->size, MAX(instruction->alignment, 1));
    if (!node_is(address, OP_AND))
        VECTOR_PUSH(planner->plan.graph->arena, &planner->plan.allocas,
                    (PlanAlloca){instruction->result, planner->plan.locals - MAX(instruction->size, 1)});
    return address;
}

// Undefined lanes become zeros, which every use agrees on.
static NodeList freeze(Planner *planner, const IrInstruction *instruction) {
    NodeList members = {0};
    append(planner->plan.graph, &members, plan_operand(planner, &instruction->operands.items[0]));
    for (size_t i = 0; instruction->opcode == IR_FREEZE && i < members.count; i++)
        if (members.items[i]->lanes)
            members.items[i] =
                graph_constant(planner->plan.graph, members.items[i]->shape, members.items[i]->lanes, NULL);
    return members;
}

typedef struct {
    const IrInstruction *instruction;
    IrRun *run;
} ScratchRun;

static void run_on_scratch(void *context) {
    const ScratchRun *scratch = context;
    VECTOR_EACH (operand, &scratch->instruction->operands)
        if (operand->kind == IR_OPERAND_VARIABLE)
            scratch->run->values[operand->variable] = ir_arbitrary(scratch->run, operand->type, VARIABLE_INPUT, "");
    ir_execute(scratch->run, scratch->instruction);
}

// Only its definition says whether a call that has a result also stores.
static bool stores_too(const Planner *planner, const IrInstruction *instruction) {
    Arena *arena = planner->plan.graph->arena;
    Diagnostics ignored = {.arena = arena};
    Terms *terms = terms_create(arena, false);
    ScratchRun scratch = {instruction, ir_create(terms, *layout_of(planner), &planner->plan.function->ir->code,
                                                 constants_create(arena, terms, &ignored), &ignored)};
    diagnostics_try(&ignored, run_on_scratch, &scratch);
    VECTOR_EACH (access, &scratch.run->host.memory.accesses)
        if (access->is_store)
            return true;
    return false;
}

// The folds for the function's own instructions, which would undo the expansions if they applied to every node.
static Node *combine(Graph *graph, Node *node) {
    for (unsigned round = 0; round < MOST_COMBINES && node->count; round++) {
        NodeList equals = {0};
        rewrites_apply(graph, REWRITE_COMBINE, node, &equals);
        for (size_t i = 1; i < rewrites_forms(graph, node)->count && !equals.count; i++)
            rewrites_apply(graph, REWRITE_COMBINE, node->forms.items[i], &equals);
        if (!equals.count)
            break;
        node = equals.items[0];
    }
    return reductions_recognise(graph, bytes_combine(graph, legalise_whole_row(graph, node)));
}

static NodeList operate(Planner *planner, const IrInstruction *instruction) {
    Graph *graph = planner->plan.graph;
    const char *name = instruction->operation->name;
    Node contents = {ops_named(graph->ops, name), .flags = graph_flags(&instruction->flags), .epoch = planner->epoch};
    if (instruction->type->kind != TYPE_VOID && !planner->uses.may_differ[instruction->result])
        contents.flags = 0;
    NodeList operands = {0};
    VECTOR_EACH (operand, &instruction->operands) {
        append(graph, &operands, plan_operand(planner, operand));
        contents.parameter = MAX(contents.parameter, operand->promises.alignment);
    }
    if (text_equal(name, "llvm.threadlocal.address") || text_ends_with(name, ".invariant.group"))
        return operands;
    if (patterns_is_pointer_cast(instruction))
        return just(graph, graph_resize(graph, OP_ZEXT, operands.items[0], instruction->type->shape.lane_width));
    if (contents.op->kind == OP_EXTRACT || contents.op->kind == OP_INSERT)
        VECTOR_LAST(&operands) = graph_resize(graph, OP_ZEXT, VECTOR_LAST(&operands), 32);
    contents.count = (unsigned)operands.count;
    contents.operands = operands.items;
    contents.flags |= patterns_reads_memory(instruction) ? FLAG_READS : 0;
    contents.epoch = contents.flags & FLAG_READS ? planner->epoch : 0;
    if (contents.flags & FLAG_READS && contents.op->is_target_own && stores_too(planner, instruction))
        planner->plan.problem =
            arena_format(graph->arena, "no rule can both store and give a result, as `%s` does", instruction->text);
    NodeList results = {0};
    if (plan_masked(planner, &contents, instruction->text, &results))
        return results;
    if (instruction->type->kind == TYPE_VOID) {
        if (!text_equal(name, "llvm.assume") && !text_equal(name, "llvm.prefetch"))
            plan_add_effect(planner, contents, instruction->text);
        return results;
    }
    TypeList members = convention_members(graph->arena, instruction->type);
    for (unsigned i = 0; i < members.count; i++) {
        contents.shape = shape_of_type(members.items[i]);
        contents.member = instruction->type->kind == TYPE_VALUE ? 0 : i + 1;
        VECTOR_PUSH(graph->arena, &results, combine(graph, graph_make(graph, contents)));
    }
    return results;
}

static NodeList select_members(Planner *planner, const IrInstruction *instruction) {
    Graph *graph = planner->plan.graph;
    NodeList chosen = plan_operand(planner, &instruction->operands.items[1]);
    NodeList others = plan_operand(planner, &instruction->operands.items[2]);
    NodeList results = {0};
    for (size_t i = 0; i < chosen.count; i++) {
        Node *operands[] = {single(planner, instruction, 0), chosen.items[i], others.items[i]};
        VECTOR_PUSH(graph->arena, &results,
                    combine(graph, graph_make(graph, (Node){graph->ops->kinds[OP_SELECT], chosen.items[i]->shape,
                                                            .count = 3, .operands = operands})));
    }
    return results;
}

static NodeList translate(Planner *planner, const IrInstruction *instruction) {
    Graph *graph = planner->plan.graph;
    if (patterns_is_identity(instruction))
        return freeze(planner, instruction);
    if (plan_is_call(planner, instruction))
        return plan_call(planner, instruction);
    NodeList results = {0};
    if (plan_copy_in_line(planner, instruction) || plan_volatile_in_pieces(planner, instruction, &results))
        return results;
    switch (instruction->opcode) {
    case IR_LOAD:
        return plan_load(planner, instruction->type, single(planner, instruction, 0), instruction->alignment,
                         FLAG_READS | (graph_flags(&instruction->flags) & FLAG_VOLATILE), instruction->text);
    case IR_STORE:
        plan_store(planner, instruction->operands.items[0].type, plan_operand(planner, &instruction->operands.items[0]),
                   single(planner, instruction, 1), instruction->alignment, instruction->text);
        return (NodeList){0};
    case IR_GETELEMENTPTR:
        return just(graph, address_of(planner, instruction));
    case IR_EXTRACTVALUE:
    case IR_INSERTVALUE:
        return change_member(planner, instruction);
    case IR_SELECT:
        return select_members(planner, instruction);
    case IR_LIFETIME_START:
    case IR_LIFETIME_END:
        return (NodeList){0};
    case IR_ALLOCA:
        return just(graph, allocate_local(planner, instruction));
    default:
        return operate(planner, instruction);
    }
}

void plan_instruction(Planner *planner, const IrInstruction *instruction) {
    unsigned epoch = planner->epoch;
    bool is_volatile = graph_flags(&instruction->flags) & FLAG_VOLATILE;
    NodeList results = translate(planner, instruction);
    planner->plan.has_volatile |= is_volatile;
    if (instruction->opcode == IR_STORE && !is_volatile && planner->epoch == epoch + 1)
        improve_store(planner);
    else if (planner->epoch != epoch || patterns_reads_memory(instruction))
        planner->open_epoch = planner->epoch;
    VECTOR_EACH (result, &results)
        if (!(*result)->source)
            (*result)->source = instruction;
    if (instruction->type->kind != TYPE_VOID)
        planner->values[instruction->result] = results;
}
