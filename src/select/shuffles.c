// Breaks a shuffle that no rule has into simpler ones.
#include "select/legalise.h"
#include "select/pieces.h"

enum {
    WIDEST_LANE = 64,
};

typedef struct {
    Graph *graph;
    Node *a;
    Node *b;
    const int *mask;
    unsigned count; // Of the result's lanes.
    unsigned lanes; // Of each source.
} Shuffle;

static int *new_mask(const Shuffle *shuffle, unsigned count) {
    int *mask = ARENA_ARRAY(shuffle->graph->arena, int, count);
    for (unsigned i = 0; i < count; i++)
        mask[i] = UNDEFINED_LANE;
    return mask;
}

// Gives the source one of two places, and returns the lane's index there. With a third, it returns -2.
static int place_lane(Node **sources, Node *source, unsigned lane) {
    for (unsigned i = 0; i < 2; i++) {
        if (!sources[i] && (!i || shape_same(sources[0]->shape, source->shape)))
            sources[i] = source;
        if (sources[i] == source)
            return (int)(i * source->shape.lanes + lane);
    }
    return UNDEFINED_LANE - 1;
}

// One shuffle of the sources of those that are shuffles themselves.
static Node *merged(const Shuffle *shuffle) {
    Node *sources[2] = {NULL, NULL};
    int *mask = new_mask(shuffle, shuffle->count);
    for (unsigned i = 0; i < shuffle->count; i++) {
        if (shuffle->mask[i] == UNDEFINED_LANE)
            continue;
        Node *source = (unsigned)shuffle->mask[i] < shuffle->lanes ? shuffle->a : shuffle->b;
        unsigned lane = (unsigned)shuffle->mask[i] % shuffle->lanes;
        if (node_is(source, OP_SHUFFLE) && source->uses) {
            if (source->operands[2]->undefined[lane])
                continue;
            lane = (unsigned)source->operands[2]->lanes[lane];
            source = source->operands[lane >= source->operands[0]->shape.lanes];
        }
        mask[i] = place_lane(sources, source, lane % source->shape.lanes);
        if (mask[i] < UNDEFINED_LANE)
            return NULL;
    }
    return sources[0] ? graph_shuffle(shuffle->graph, sources[0], sources[sources[1] != NULL], mask, shuffle->count)
                      : NULL;
}

// Each source is shuffled into place, and then each lane is taken from one of the two.
static Node *blend_of_sources(const Shuffle *shuffle) {
    int *own[2] = {new_mask(shuffle, shuffle->count), new_mask(shuffle, shuffle->count)};
    int *blend = new_mask(shuffle, shuffle->count);
    for (unsigned i = 0; i < shuffle->count; i++) {
        if (shuffle->mask[i] == UNDEFINED_LANE)
            continue;
        unsigned side = (unsigned)shuffle->mask[i] / shuffle->lanes;
        own[side][i] = shuffle->mask[i] % (int)shuffle->lanes;
        blend[i] = (int)(side * shuffle->count + i);
    }
    Graph *graph = shuffle->graph;
    return graph_plain_shuffle(graph, graph_shuffle(graph, shuffle->a, shuffle->a, own[0], shuffle->count),
                               graph_shuffle(graph, shuffle->b, shuffle->b, own[1], shuffle->count), blend,
                               shuffle->count);
}

// The other way round, if no position is needed from both sources.
static Node *shuffle_of_blend(const Shuffle *shuffle) {
    int *blend = new_mask(shuffle, shuffle->lanes);
    int *mask = new_mask(shuffle, shuffle->count);
    for (unsigned i = 0; i < shuffle->count; i++) {
        if (shuffle->mask[i] == UNDEFINED_LANE)
            continue;
        mask[i] = shuffle->mask[i] % (int)shuffle->lanes;
        if (blend[mask[i]] != UNDEFINED_LANE && blend[mask[i]] != shuffle->mask[i])
            return NULL;
        blend[mask[i]] = shuffle->mask[i];
    }
    Node *both = graph_plain_shuffle(shuffle->graph, shuffle->a, shuffle->b, blend, shuffle->lanes);
    return graph_plain_shuffle(shuffle->graph, both, both, mask, shuffle->count);
}

static Node *from_half_sources(const Shuffle *shuffle) {
    unsigned half = round_up_to_power(shuffle->lanes) / 2;
    Node *sources[2] = {NULL, NULL};
    int *mask = new_mask(shuffle, shuffle->count);
    for (unsigned i = 0; i < shuffle->count; i++) {
        if (shuffle->mask[i] == UNDEFINED_LANE)
            continue;
        Node *source = (unsigned)shuffle->mask[i] < shuffle->lanes ? shuffle->a : shuffle->b;
        unsigned lane = (unsigned)shuffle->mask[i] % shuffle->lanes;
        mask[i] = place_lane(sources, graph_slice(shuffle->graph, source, lane / half * half, half), lane % half);
        if (mask[i] < UNDEFINED_LANE)
            return blend_of_sources(shuffle);
    }
    return sources[0]
               ? graph_plain_shuffle(shuffle->graph, sources[0], sources[sources[1] != NULL], mask, shuffle->count)
               : NULL;
}

// With sources and a result of so many lanes. With `joins`, the sources are first put side by side.
static Node *at_size(const Shuffle *shuffle, unsigned size, bool joins) {
    Graph *graph = shuffle->graph;
    int *mask = new_mask(shuffle, size);
    int *low = new_mask(shuffle, shuffle->count);
    for (unsigned i = 0; i < shuffle->count; i++) {
        bool moves = !joins && shuffle->mask[i] >= (int)shuffle->lanes;
        mask[i] = shuffle->mask[i] + (moves ? (int)(size - shuffle->lanes) : 0);
        low[i] = (int)i;
    }
    Node *a = graph_slice(graph, joins ? graph_concat(graph, shuffle->a, shuffle->b) : shuffle->a, 0, size);
    Node *wide = graph_plain_shuffle(graph, a, joins ? a : graph_slice(graph, shuffle->b, 0, size), mask, size);
    return graph_plain_shuffle(graph, wide, wide, low, shuffle->count);
}

static bool is_blend(const Shuffle *shuffle) {
    for (unsigned i = 0; i < shuffle->count; i++)
        if (shuffle->mask[i] != UNDEFINED_LANE && (unsigned)shuffle->mask[i] % shuffle->lanes != i)
            return false;
    return shuffle->count == shuffle->lanes;
}

static bool is_concatenation(const Shuffle *shuffle) {
    for (unsigned i = 0; i < shuffle->count; i++)
        if (shuffle->mask[i] != UNDEFINED_LANE && shuffle->mask[i] != (int)i)
            return false;
    return shuffle->count == 2 * shuffle->lanes;
}

static void change_sizes(const Shuffle *shuffle, Node *node, NodeList *results) {
    Graph *graph = shuffle->graph;
    unsigned width = node->shape.lane_width;
    unsigned larger = round_up_to_power(MAX(shuffle->count, shuffle->lanes));
    unsigned room = legalise_room(graph, shape_vector(node->shape, larger));
    unsigned size = width == 1 ? larger : room / width;
    if (room && (size != shuffle->count || size != shuffle->lanes)) {
        legalise_add(graph, results, at_size(shuffle, size, false));
        if (2 * shuffle->lanes <= size && !node_is_undefined(shuffle->b) && !is_concatenation(shuffle))
            legalise_add(graph, results, at_size(shuffle, size, true));
    }
    bool halves_fill = legalise_room(graph, shape_vector(node->shape, larger / 2)) <= larger / 2 * width;
    if (larger < 2 || !halves_fill || is_concatenation(shuffle))
        return;
    if (shuffle->count < shuffle->lanes) {
        legalise_add(graph, results, from_half_sources(shuffle));
    } else if (shuffle->count == larger) {
        Node *low = pieces_slice(graph, node, 0, larger / 2);
        legalise_add(graph, results, graph_concat(graph, low, pieces_slice(graph, node, larger / 2, larger / 2)));
    }
}

static Shuffle take_apart(Graph *graph, Node *node) {
    return (Shuffle){graph,
                     node->operands[0],
                     node->operands[1],
                     node_mask(graph, node),
                     node->shape.lanes,
                     node->operands[0]->shape.lanes};
}

Node *legalise_merged(Graph *graph, Node *node) {
    Shuffle shuffle = take_apart(graph, node);
    return merged(&shuffle);
}

Node *legalise_coarser(Graph *graph, Node *node) {
    Shape shape = node->shape;
    if (!node_is(node, OP_SHUFFLE) || shape.lane_width < 8 || shape.lane_width >= WIDEST_LANE || shape.lanes % 2 ||
        shape.lanes == 2)
        return NULL;
    Shuffle shuffle = take_apart(graph, node);
    if (is_concatenation(&shuffle) || node_is_slice(node, &(unsigned){0}))
        return NULL;
    Node *coarser = pieces_retype(graph, node, shape_vector(shape_integer(2 * shape.lane_width), shape.lanes / 2));
    return coarser ? graph_bitcast(graph, coarser, shape) : NULL;
}

void legalise_shuffle(Graph *graph, Node *node, NodeList *results) {
    Shuffle shuffle = take_apart(graph, node);

    change_sizes(&shuffle, node, results);
    bool fills = legalise_room(graph, node->shape) == shape_width(node->shape);
    if (fills && shuffle.count == shuffle.lanes && !node_is_undefined(shuffle.b) && !is_blend(&shuffle)) {
        legalise_add(graph, results, blend_of_sources(&shuffle));
        legalise_add(graph, results, shuffle_of_blend(&shuffle));
    }
}
