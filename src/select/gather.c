// Finds the shuffle, the splat or the load that a row of insertelement amounts to.
#include "select/legalise.h"
#include "select/pieces.h"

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
    return sources[0] && shape_same(sources[0]->shape, sources[1]->shape)
               ? graph_shuffle(row->graph, sources[0], sources[1], mask, count)
               : NULL;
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

void legalise_gathered(Graph *graph, Node *node, NodeList *results) {
    if (!node_is(node, OP_INSERT) || !node->uses)
        return;
    Row row = read_row(graph, node);
    legalise_add(graph, results, as_shuffle(&row));
    legalise_add(graph, results, as_load(&row));
    legalise_add(graph, results, as_splat(&row));
}
