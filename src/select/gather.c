// Finds the shuffle, the splat, the load or the operation on vectors that a row of insertelement amounts to.
#include "base/text.h"
#include "select/legalise.h"
#include "select/pieces.h"

#include <assert.h>

enum {
    DEEPEST_VECTORISATION = 6,
};

typedef struct {
    Graph *graph;
    Shape shape;
    Node *base;
    Node **lanes; // NULL where the base shows.
} Row;

static Row read_row(Graph *graph, Node *node) {
    Row row = {graph, node->shape, node, ARENA_ARRAY(graph->arena, Node *, node->shape.lanes)};
    for (unsigned lane = 0; node_is(row.base, OP_INSERT) && node_lane(row.base, &lane);
         row.base = row.base->operands[0])
        if (lane < row.shape.lanes && !row.lanes[lane])
            row.lanes[lane] = row.base->operands[1];
    return row;
}

// The base's lanes come from the second source, unless they are undefined.
static Node *as_shuffle(const Row *row) {
    unsigned count = row->shape.lanes;
    Node *sources[2] = {NULL, node_is_undefined(row->base) ? NULL : row->base};
    int *mask = ARENA_ARRAY(row->graph->arena, int, count);
    for (unsigned i = 0; i < count; i++) {
        unsigned lane = 0;
        if (row->lanes[i] && (!node_is(row->lanes[i], OP_EXTRACT) || !node_lane(row->lanes[i], &lane)))
            return NULL;
        Node *source = row->lanes[i] ? row->lanes[i]->operands[0] : NULL;
        unsigned side = source == sources[1] || (sources[0] && source != sources[0]);
        if (source && sources[side] && sources[side] != source)
            return NULL;
        if (source)
            sources[side] = source;
        mask[i] = source                         ? (int)(side * source->shape.lanes + lane)
                  : node_is_undefined(row->base) ? UNDEFINED_LANE
                                                 : (int)(count + i);
    }
    sources[0] = sources[0] ? sources[0] : sources[1];
    sources[1] = sources[1] ? sources[1] : sources[0];
    unsigned first = sources[0] ? sources[0]->shape.lanes : 0;
    unsigned second = sources[1] ? sources[1]->shape.lanes : 0;
    if (first != second) {
        // The shorter source is widened. The lanes of the second were counted from its own length.
        for (unsigned i = 0; i < count; i++)
            if (mask[i] != UNDEFINED_LANE && (!row->lanes[i] || row->lanes[i]->operands[0] == sources[1]))
                mask[i] += (int)(MAX(first, second) - second);
        for (unsigned side = 0; side < 2; side++)
            sources[side] = graph_slice(row->graph, sources[side], 0, MAX(first, second));
    }
    return sources[0] ? graph_shuffle(row->graph, sources[0], sources[1], mask, count) : NULL;
}

// The first and the last lane of the load are loaded anyway, so those between them cannot fault.
static Node *as_load(const Row *row) {
    Graph *graph = row->graph;
    const Node *first = row->lanes[0];
    unsigned count = row->shape.lanes;
    while (count && !row->lanes[count - 1])
        count--;
    if (!first || !node_is(first, OP_LOAD) || count < 2 || count != round_up_to_power(count) ||
        row->shape.lane_width % 8)
        return NULL;
    int *mask = ARENA_ARRAY(graph->arena, int, row->shape.lanes);
    for (unsigned i = 0; i < row->shape.lanes; i++) {
        const Node *lane = row->lanes[i];
        if (lane &&
            (!node_is(lane, OP_LOAD) || lane->epoch != first->epoch || lane->flags != FLAG_READS ||
             lane->operands[0] != graph_offset(graph, first->operands[0], (uint64_t)i * row->shape.lane_width / 8)))
            return NULL;
        mask[i] = (int)(lane ? i : row->shape.lanes + i);
    }
    Node *loaded =
        graph_slice(graph, pieces_load(graph, first, shape_vector(row->shape, count), 0), 0, row->shape.lanes);
    return graph_shuffle(graph, loaded, row->base, mask, row->shape.lanes);
}

static Node *as_splat(const Row *row) {
    Node *scalar = row->lanes[row->shape.lanes - 1];
    for (unsigned i = 0; i < row->shape.lanes; i++)
        if (!scalar || (row->lanes[i] ? row->lanes[i] != scalar : !node_is_undefined(row->base)))
            return NULL;
    return row->shape.lanes > 1 ? graph_splat(row->graph, scalar, row->shape.lanes) : NULL;
}

static Node *vectorise(const Row *row, unsigned depth);

static const Node *first_lane(const Row *row) {
    unsigned i = 0;
    while (i + 1 < row->shape.lanes && !row->lanes[i])
        i++;
    assert(row->lanes[i]);
    return row->lanes[i];
}

static unsigned lanes_set(const Row *row) {
    unsigned count = 0;
    for (unsigned i = 0; i < row->shape.lanes; i++)
        count += row->lanes[i] != NULL;
    return count;
}

static Row empty_row(Graph *graph, Shape shape) {
    return (Row){graph, shape, graph_undefined(graph, shape), ARENA_ARRAY(graph->arena, Node *, shape.lanes)};
}

// The vector of one operand of each lane, or NULL.
static Node *vectorise_operand(const Row *row, unsigned index, unsigned depth) {
    Shape shape = first_lane(row)->operands[index]->shape;
    Row operands = empty_row(row->graph, shape_vector(shape, row->shape.lanes));
    for (unsigned i = 0; i < row->shape.lanes; i++) {
        operands.lanes[i] = row->lanes[i] ? row->lanes[i]->operands[index] : NULL;
        if (operands.lanes[i] && (shape.is_vector || !shape_same(operands.lanes[i]->shape, shape)))
            return NULL;
    }
    return vectorise(&operands, depth + 1);
}

static Node *as_constant(const Row *row) {
    Node *vector = row->base;
    for (unsigned i = 0; i < row->shape.lanes; i++)
        vector = row->lanes[i] ? graph_insert(row->graph, vector, row->lanes[i], i) : vector;
    return vector;
}

static Node *as_permutation(const Row *row, unsigned depth) {
    Node *table = first_lane(row)->operands[0];
    for (unsigned i = 0; i < row->shape.lanes; i++)
        if (row->lanes[i] && row->lanes[i]->operands[0] != table)
            return NULL;
    Node *operands[] = {table, first_lane(row)->operands[1]->lanes ? NULL : vectorise_operand(row, 1, depth)};
    return operands[1] ? graph_make(row->graph, (Node){row->graph->ops->kinds[OP_PERMUTE], row->shape, .count = 2,
                                                       .operands = operands})
                       : NULL;
}

// Of a row whose lanes all have one operation. A division could trap in the lanes that are left open.
static Node *as_operation(const Row *row, unsigned depth) {
    const Node *first = first_lane(row);
    if (first->lanes)
        return as_constant(row);
    if (node_is(first, OP_LOAD))
        return as_load(row);
    if (node_is(first, OP_EXTRACT)) {
        Node *shuffle = as_shuffle(row);
        return shuffle ? shuffle : as_permutation(row, depth);
    }
    const char *name = first->op->name;
    bool may_trap = (*name == 'u' || *name == 's') && (text_ends_with(name, "div") || text_ends_with(name, "rem"));
    bool has_flag = first->count == 2 && !shape_same(first->operands[0]->shape, first->operands[1]->shape);
    if ((!first->op->is_lanewise && !node_is(first, OP_BITCAST)) || first->member || may_trap || has_flag)
        return NULL;
    Node **operands = ARENA_ARRAY(row->graph->arena, Node *, first->count);
    for (unsigned i = 0; i < first->count; i++) {
        operands[i] = vectorise_operand(row, i, depth);
        if (!operands[i])
            return NULL;
    }
    return graph_make(row->graph, (Node){first->op, row->shape, .count = first->count, .operands = operands});
}

// The lanes that have the first one's operation make one vector, which is blended with the rest.
static Node *vectorise(const Row *row, unsigned depth) {
    if (!lanes_set(row))
        return row->base;
    if (depth == DEEPEST_VECTORISATION)
        return NULL;
    const Node *first = first_lane(row);
    Node *splat = first->lanes || lanes_set(row) == 1 ? NULL : as_splat(row);
    if (splat)
        return splat;
    Row alike = empty_row(row->graph, row->shape);
    Row rest = empty_row(row->graph, row->shape);
    rest.base = row->base;
    int *mask = ARENA_ARRAY(row->graph->arena, int, row->shape.lanes);
    for (unsigned i = 0; i < row->shape.lanes; i++) {
        bool is_alike = row->lanes[i] && row->lanes[i]->op == first->op && row->lanes[i]->member == first->member;
        (is_alike ? alike : rest).lanes[i] = row->lanes[i];
        mask[i] = (int)(is_alike ? i : row->shape.lanes + i);
        if (!row->lanes[i] && row->base->lanes && row->base->undefined[i])
            mask[i] = UNDEFINED_LANE;
    }
    Node *own = as_operation(&alike, depth);
    Node *others = own ? vectorise(&rest, depth + 1) : NULL;
    return others ? graph_shuffle(row->graph, own, others, mask, row->shape.lanes) : NULL;
}

// One lane by itself gains nothing, unless it is a constant.
static bool is_worth_vectorising(const Row *row) {
    unsigned count = lanes_set(row);
    return row->shape.lane_width > 1 && (count > 1 || (count && first_lane(row)->lanes));
}

Node *legalise_whole_row(Graph *graph, Node *node) {
    if (!node_is(node, OP_INSERT) || node->shape.lane_width == 1)
        return node;
    Row row = read_row(graph, node);
    for (unsigned i = 0; i < row.shape.lanes; i++)
        if (!row.lanes[i])
            return node;
    Node *whole = as_shuffle(&row);
    whole = whole ? whole : as_splat(&row);
    return whole ? whole : node;
}

void legalise_gathered(Graph *graph, Node *node, NodeList *results) {
    if (!node_is(node, OP_INSERT) || !node->uses)
        return;
    Row row = read_row(graph, node);
    legalise_add(graph, results, as_shuffle(&row));
    legalise_add(graph, results, as_load(&row));
    legalise_add(graph, results, as_splat(&row));
    legalise_add(graph, results, is_worth_vectorising(&row) ? vectorise(&row, 0) : NULL);
}
