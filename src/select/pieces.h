// An operation on a part of its lanes, or on the same bits as other lanes. Each returns NULL where it does not apply.
#pragma once

#include "select/graph.h"

// The lanes from `first`, made from the same lanes of the node's operands. Those beyond its end are undefined.
Node *pieces_slice(Graph *graph, Node *node, unsigned first, unsigned count);
Node *pieces_lane(Graph *graph, Node *node, unsigned lane);
// The same bits by the same operation on another shape, for one that does not care about lanes.
Node *pieces_retype(Graph *graph, Node *node, Shape shape);

// A slice, a lane or a bitcast, pushed into its operand. A constant that needs memory, as a load.
Node *pieces_see_through(Graph *graph, Node *node);
// A shuffle of two vectors with them exchanged.
Node *pieces_commute(Graph *graph, Node *node);

// A part of a load, at an offset in bytes.
Node *pieces_load(Graph *graph, const Node *load, Shape shape, uint64_t offset);
Node *pieces_store(Graph *graph, const Node *store, Node *value, uint64_t offset);
Node *pieces_from_pool(Graph *graph, Node *constant);
