#include "select/routines.h"

#include "base/text.h"
#include "select/carry.h"

static const Type *result_type(Arena *arena, Shape shape, bool is_pair) {
    Type pair = {.kind = TYPE_STRUCT};
    for (int i = 0; i < 2; i++)
        VECTOR_PUSH(arena, &pair.fields, type_of_shape(arena, shape));
    return is_pair ? arena_copy(arena, &pair, sizeof pair) : pair.fields.items[0];
}

static Passing passing_of(const Graph *graph, const Type *result, const Datum *arguments, size_t count) {
    IrFunction signature = {.name = "",
                            .result = result,
                            .convention = "ccc",
                            .attributes = graph->function->ir->attributes,
                            .fixed_count = count};
    for (size_t i = 0; i < count; i++) {
        VECTOR_PUSH(graph->arena, &signature.code.variables,
                    (IrVariable){.name = "", .type = type_of_shape(graph->arena, arguments[i].node->shape)});
        VECTOR_PUSH(graph->arena, &signature.parameters, (IrParameter){.variable = i});
    }
    return convention_of_call(graph->arena, graph->function, &signature);
}

static size_t number_of(Graph *graph, Routine routine) {
    for (size_t i = 0; i < graph->routines.count; i++)
        if (text_equal(graph->routines.items[i]->name, routine.name) &&
            graph->routines.items[i]->result.count == routine.result.count)
            return i;
    VECTOR_PUSH(graph->arena, &graph->routines, arena_copy(graph->arena, &routine, sizeof routine));
    return graph->routines.count - 1;
}

const char *routine_refusal(const Graph *graph, const char *name, bool is_copy) {
    const IrFunction *ir = graph->function->ir;
    if (text_equal(name, ir->name))
        return arena_format(graph->arena, "it needs the library's %s, and would call itself", name);
    // A private definition is not among the own symbols, but the selector writes it under its name.
    const bool *is_exported = ir_own_symbol(ir, name);
    bool is_taken = is_exported || (ir->functions && map_get_string(ir->functions, name)) ||
                    (ir->variables && map_get_string(ir->variables, name));
    if (is_taken && !(is_copy && is_exported && *is_exported))
        return arena_format(graph->arena, "it needs the library's %s, but the module has its own", name);
    VECTOR_EACH (instruction, &ir->code.instructions)
        if (!is_copy && instruction->opcode == IR_CALL && !instruction->operation && instruction->call->name &&
            text_equal(instruction->call->name, name))
            return arena_format(graph->arena, "it needs the library's %s, which the IR calls too", name);
    return NULL;
}

Node *routine_part(Graph *graph, const Node *call, unsigned index) {
    Node contents = *call;
    contents.shape = carry_shape(graph, &graph->routines.items[call->parameter]->result.items[index]);
    contents.member = index + 1;
    return graph_intern(graph, contents);
}

Datum routine_build(Formula *formula, const char *name, unsigned member, const Datum *arguments, size_t count) {
    Graph *graph = formula->graph;
    for (size_t i = 1; i < count; i++)
        if (!arguments[i].node)
            return formula_fail(formula);
    // A routine that called itself for its own work would never return.
    if (text_equal(name, graph->function->ir->name))
        return formula_fail(formula);
    Shape shape = arguments[0].node ? arguments[0].node->shape : shape_integer((unsigned)arguments[0].number);
    Passing passing = passing_of(graph, result_type(graph->arena, shape, member), arguments + 1, count - 1);
    if (passing.unsupported || passing.result_address.count)
        return formula_fail(formula);
    Routine routine = {name, .result = passing.result};
    NodeList operands = {0};
    for (size_t i = 1; i < count; i++) {
        VECTOR_EACH (part, &passing.parameters[i - 1]) {
            if (!part->place.class)
                return formula_fail(formula);
            VECTOR_PUSH(graph->arena, &routine.arguments, *part);
            VECTOR_PUSH(graph->arena, &operands, carry_take(graph, arguments[i].node, part));
        }
    }
    Node call = {graph->ops->kinds[OP_ROUTINE], .parameter = number_of(graph, routine),
                 .count = (unsigned)operands.count, .operands = operands.items};
    Node *value = graph_undefined(graph, shape);
    for (unsigned i = 0; i < routine.result.count; i++)
        if (routine.result.items[i].member + 1 == MAX(member, 1))
            value = carry_put(graph, value, &routine.result.items[i], routine_part(graph, &call, i));
    return datum_node(value);
}

Datum routine_of_c_library(Formula *formula, Node *node) {
    Arena *arena = formula->graph->arena;
    if (!node || node->shape.is_vector || !node->count)
        return formula_fail(formula);
    unsigned width = node->operands[0]->shape.lane_width;
    if (width != 32 && width != 64)
        return formula_fail(formula);
    Datum *arguments = ARENA_ARRAY(arena, Datum, node->count + 1);
    for (unsigned i = 0; i <= node->count; i++)
        arguments[i] = datum_node(i ? node->operands[i - 1] : node);
    const char *stem = text_starts_with(node->op->name, "llvm.") ? node->op->name + strlen("llvm.") : "fmod";
    return routine_build(formula, arena_format(arena, "%s%s", stem, width == 32 ? "f" : ""), 0, arguments,
                         node->count + 1);
}
