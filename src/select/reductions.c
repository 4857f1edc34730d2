#include "select/reductions.h"

#include "base/text.h"

// The integer reduction with this operation, or NULL.
static const Op *reduction_of(Graph *graph, const Node *node) {
    const char *name = node->op->name + (text_starts_with(node->op->name, "llvm.") ? strlen("llvm.") : 0);
    return node->count == 2 && node->shape.kind == LANE_INTEGER
               ? ops_named(graph->ops, arena_format(graph->arena, "llvm.vector.reduce.%s", name))
               : NULL;
}

// Whether the first lanes of `moved` are the next so many of `vector`.
static bool brings_down(Graph *graph, const Node *moved, const Node *vector, unsigned count) {
    if (!node_is(moved, OP_SHUFFLE) || moved->operands[0] != vector || 2 * count > vector->shape.lanes)
        return false;
    const int *mask = node_mask(graph, moved);
    for (unsigned i = 0; i < count; i++)
        if (mask[i] != (int)(count + i))
            return false;
    return true;
}

Node *reductions_recognise(Graph *graph, Node *node) {
    unsigned lane = 0;
    if (!node_is(node, OP_EXTRACT) || !node_lane(node, &lane) || lane)
        return node;
    Node *vector = node->operands[0];
    const Op *reduction = reduction_of(graph, vector);
    unsigned count = 1;
    for (; reduction && vector->op == node->operands[0]->op; count *= 2) {
        unsigned side = brings_down(graph, vector->operands[0], vector->operands[1], count);
        if (!brings_down(graph, vector->operands[!side], vector->operands[side], count))
            break;
        vector = vector->operands[side];
    }
    if (count == 1)
        return node;
    Node *lanes = graph_slice(graph, vector, 0, count);
    return graph_make(graph, (Node){reduction, node->shape, .count = 1, .operands = &lanes});
}
