// The part of formula.h that builds nodes, and finds their shapes.
#include "base/text.h"
#include "select/formula.h"

enum {
    MOST_OPERANDS_BUILT = 8,
    MOST_LANES = 4096,
};

Node *formula_node(Formula *formula, Datum datum, Shape shape) {
    formula->has_failed |= datum.kind != DATUM_NUMBER && datum.kind != DATUM_NODE;
    return datum.kind == DATUM_NODE ? datum.node : graph_number(formula->graph, shape, datum.number);
}

// The types of the overload that takes the first node as it is, or else as the same number of bits. It is empty for an
// operation that takes any types.
static TypeList exact_signature(Formula *formula, const Op *op, const Datum *arguments, size_t count) {
    Graph *graph = formula->graph;
    TypeList best = {0};
    if (!op->overloads || op->is_lanewise || op->kind != OP_OTHER)
        return best;
    Diagnostics ignored = {.arena = graph->arena};
    VECTOR_EACH (overload, op->overloads) {
        ir_operation_compile(graph->machine->platform->operations, *overload, &ignored);
        TypeList types = ir_operation_draw_types(graph->arena, *overload, &(ShapeList){0}, &(Random){0});
        bool fits = types.count == count + 1;
        for (size_t i = 1; fits && i < count; i++)
            fits = !arguments[i].node ||
                   shape_width(shape_of_type(types.items[i])) == shape_width(arguments[i].node->shape);
        if (!fits)
            continue;
        Shape first = shape_of_type(types.items[0]);
        if (!arguments[0].node || shape_same(first, arguments[0].node->shape))
            return types;
        if (!best.count && shape_width(first) == shape_width(arguments[0].node->shape))
            best = types;
    }
    return best;
}

static Datum build_exact(Formula *formula, const Op *op, TypeList types, const Datum *arguments, size_t count) {
    Node *operands[MOST_OPERANDS_BUILT];
    for (size_t i = 0; i < count; i++) {
        Shape shape = shape_of_type(types.items[i]);
        operands[i] = formula_node(formula, arguments[i], shape);
        if (shape_width(operands[i]->shape) != shape_width(shape))
            return formula_fail(formula);
        operands[i] = graph_bitcast(formula->graph, operands[i], shape);
    }
    Node contents = {op, shape_of_type(types.items[count]), .count = (unsigned)count, .operands = operands};
    return datum_node(graph_make(formula->graph, contents));
}

// A cast takes the width of its result as a second argument.
static bool build_cast(Formula *formula, const Op *op, const Datum *arguments, size_t count, Datum *result) {
    bool is_resize = op->kind == OP_ZEXT || op->kind == OP_SEXT || op->kind == OP_TRUNC || op->kind == OP_ANYEXT;
    bool is_to_float = strstr(op->name, "itofp") || text_equal(op->name, "fpext") || text_equal(op->name, "fptrunc");
    if (!is_resize && !is_to_float && !strstr(op->name, "fpto"))
        return false;
    Node *a = arguments[0].node;
    unsigned width = (unsigned)arguments[1].number;
    if (count != 2 || !a || !width || (is_resize && a->shape.kind != LANE_INTEGER))
        *result = formula_fail(formula);
    else if (is_resize)
        *result = datum_node(graph_resize(formula->graph, op->kind == OP_TRUNC ? OP_ANYEXT : op->kind, a, width));
    else
        *result = datum_node(graph_make(
            formula->graph, (Node){op, shape_with_lanes_of(a->shape, is_to_float ? LANE_FLOAT : LANE_INTEGER, width),
                                   .count = 1, .operands = &a}));
    return true;
}

static Shape result_shape(const Op *op, unsigned member, Shape common, Node *const *operands) {
    if (op->is_comparison || member == 2)
        return shape_with_lanes_of(common, LANE_INTEGER, 1);
    if (op->kind == OP_HIGH || op->kind == OP_PAIR)
        return shape_integer(op->kind == OP_HIGH ? common.lane_width / 2 : common.lane_width * 2);
    if (op->kind == OP_SHUFFLE)
        return shape_vector(common, operands[2]->shape.lanes);
    return op->kind == OP_EXTRACT || strstr(op->name, ".reduce.") ? shape_lane(common) : common;
}

Datum formula_build(Formula *formula, const Op *op, unsigned member, const Datum *arguments, size_t count) {
    Datum result = {0};
    if (!op || !formula->root || formula->has_failed || !count || (op->kind == OP_SHUFFLE && count != 3))
        return formula_fail(formula);
    if (build_cast(formula, op, arguments, count, &result))
        return result;
    TypeList types = exact_signature(formula, op, arguments, count);
    if (types.count)
        return build_exact(formula, op, types, arguments, count);
    size_t first = op->kind == OP_SELECT;
    Shape common = op->kind == OP_PAIR ? shape_integer(formula->root->shape.lane_width / 2) : formula->root->shape;
    for (size_t i = count; i-- > first;)
        if (arguments[i].kind == DATUM_NODE)
            common = arguments[i].node->shape;
    Node *operands[MOST_OPERANDS_BUILT];
    bool takes_index = op->kind == OP_EXTRACT || op->kind == OP_INSERT;
    for (size_t i = 0; i < count; i++) {
        operands[i] = formula_node(formula, arguments[i], takes_index && i + 1 == count ? shape_integer(32) : common);
        bool is_flag =
            i && op->kind == OP_OTHER && !op->is_comparison && !operands[i]->shape.is_vector && operands[i]->lanes;
        if (op->is_lanewise && i >= first && !is_flag && !shape_same(operands[i]->shape, common))
            return formula_fail(formula);
    }
    Node contents = {op, result_shape(op, member, common, operands), .member = member, .count = (unsigned)count,
                     .operands = operands};
    return datum_node(graph_make(formula->graph, contents));
}

// lanes(count, width, i => number), and all(count, i => truth)
static Datum tabulate(Formula *formula, bool is_test, const Datum *arguments) {
    Int128 count = arguments[0].number;
    if (count < 1 || count > MOST_LANES)
        return formula_fail(formula);
    Int128 *lanes = is_test ? NULL : ARENA_ARRAY(formula->graph->arena, Int128, (size_t)count);
    for (Int128 i = 0; i < count; i++) {
        Int128 lane = formula_apply(formula, arguments[is_test ? 1 : 2], i).number;
        if (!is_test)
            lanes[i] = lane;
        else if (!lane)
            return datum_number(false);
    }
    Shape shape = shape_vector(shape_integer((unsigned)arguments[1].number), (unsigned)count);
    return is_test ? datum_number(true) : datum_node(graph_constant(formula->graph, shape, lanes, NULL));
}

// shuffle(a, b, count, i => lane)
static Datum shuffle(Formula *formula, const Datum *arguments) {
    Node *a = arguments[0].node;
    Node *b = formula_node(formula, arguments[1], a->shape);
    Int128 count = arguments[2].number;
    if (count < 1 || count > MOST_LANES || !a->shape.is_vector || !shape_same(a->shape, b->shape))
        return formula_fail(formula);
    int *mask = ARENA_ARRAY(formula->graph->arena, int, (size_t)count);
    for (Int128 i = 0; i < count; i++)
        mask[i] = (int)formula_apply(formula, arguments[3], i).number;
    return datum_node(graph_shuffle(formula->graph, a, b, mask, (unsigned)count));
}

static Datum regroup(Formula *formula, Node *a, LaneKind kind, Int128 width, bool is_vector) {
    if (width < 1 || shape_width(a->shape) % width)
        return formula_fail(formula);
    unsigned lanes = shape_width(a->shape) / (unsigned)width;
    return datum_node(graph_bitcast(formula->graph, a, (Shape){kind, (unsigned)width, lanes, is_vector || lanes > 1}));
}

static bool query(const Graph *graph, const char *name, const Node *a, Int128 *answer) {
    const Representation *home = NULL;
    if (text_equal(name, "width"))
        *answer = a->shape.lane_width;
    else if (text_equal(name, "count"))
        *answer = a->shape.lanes;
    else if (text_equal(name, "is_vector"))
        *answer = a->shape.is_vector;
    else if (text_equal(name, "is_float"))
        *answer = a->shape.kind == LANE_FLOAT;
    else if (text_equal(name, "is_constant"))
        *answer = a->lanes != NULL;
    else if (text_equal(name, "is_load"))
        *answer = node_is(a, OP_LOAD);
    else if (text_equal(name, "is_undefined"))
        *answer = node_is_undefined(a);
    else if (text_equal(name, "is_relative"))
        *answer = node_is(a, OP_GLOBAL) && graph->symbols.items[a->parameter].access == ACCESS_RELATIVE;
    else if (text_equal(name, "is_nnan") || text_equal(name, "is_nsz") || text_equal(name, "is_exact"))
        *answer = (a->flags & graph_flags(&(StringList){(const char *[]){name + strlen("is_")}, 1, 1})) != 0;
    else if (text_equal(name, "zeros"))
        *answer = a->zeros;
    else if (text_equal(name, "sign_bits"))
        *answer = a->sign_bits;
    else if (text_equal(name, "room"))
        *answer = (home = target_info_home(graph->machine, a->shape, NULL)) ? home->class->width : 0;
    else
        return false;
    return true;
}

bool formula_node_function(Formula *formula, const char *name, const Datum *arguments, size_t count, Datum *result) {
    Graph *graph = formula->graph;
    Node *a = arguments[0].node;
    if ((text_equal(name, "lanes") && count == 3) || (text_equal(name, "all") && count == 2))
        *result = tabulate(formula, count == 2, arguments);
    else if (!a || (count == 1 && query(graph, name, a, &result->number)))
        return a != NULL;
    else if (text_equal(name, "shuffle") && count == 4)
        *result = shuffle(formula, arguments);
    else if (text_equal(name, "as") || text_equal(name, "as_float"))
        *result = regroup(formula, a, name[2] ? LANE_FLOAT : LANE_INTEGER, arguments[1].number, a->shape.is_vector);
    else if (text_equal(name, "as_integer"))
        *result = regroup(formula, a, LANE_INTEGER, shape_width(a->shape), false);
    else if (text_equal(name, "splat") && !a->shape.is_vector)
        *result = datum_node(graph_splat(graph, a, (unsigned)arguments[1].number));
    else if (text_equal(name, "like"))
        *result = datum_node(graph_number(graph, a->shape, arguments[1].number));
    else if (text_equal(name, "undefined"))
        *result = datum_node(graph_undefined(graph, a->shape));
    else
        return false;
    return true;
}
