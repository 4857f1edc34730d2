// Follows each byte of an integer back to where it comes from, to merge and narrow loads and stores.
#pragma once

#include "select/graph.h"

// The one load or byte swap that an `or` of bytes amounts to, or else the node itself.
Node *bytes_combine(Graph *graph, Node *node);
// The store without the bytes that it would only write back, or else the store itself.
Node *bytes_narrow_store(Graph *graph, Node *store);
// One store in place of two neighbours, in the epoch of the later. NULL if there is none, or it would be no cheaper.
Node *bytes_merge_stores(Graph *graph, const Node *earlier, const Node *later);
// Whether the two stores certainly write different bytes.
bool bytes_are_disjoint(const Node *a, const Node *b);
