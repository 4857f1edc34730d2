// The ways to compute a node from others, for when no rule does it well: split, widened, lane by lane, and so on.
#pragma once

#include "select/graph.h"

// Equals that keep to vectors, or to fewer and wider pieces.
void legalise_alternatives(Graph *graph, Node *node, NodeList *results);
// The vector built from its lanes, or NULL.
Node *legalise_by_lanes(Graph *graph, Node *node);
// Nodes whose register holds this one's bits at its bottom. They are worth only a look at the rules.
void legalise_retyped(Graph *graph, Node *node, NodeList *results);
bool legalise_is_projection(const Node *node);
// For a node that takes a part of its operand: that part of each way to compute the operand.
void legalise_projections(Graph *graph, Node *node, NodeList *results);

// In gather.c: the shuffle or the load that builds the same vector as the function's own row of insertions.
// The splat or the shuffle that a row of insertelement is if it sets every lane, or else the node itself.
Node *legalise_whole_row(Graph *graph, Node *node);
void legalise_gathered(Graph *graph, Node *node, NodeList *results);

// In shuffles.c.
void legalise_shuffle(Graph *graph, Node *node, NodeList *results);
// One shuffle in place of one whose sources are shuffles of the function's own, or NULL.
Node *legalise_merged(Graph *graph, Node *node);
// The shuffle with lanes twice as wide, or NULL.
Node *legalise_coarser(Graph *graph, Node *node);

// Adds the node unless it is NULL.
void legalise_add(Graph *graph, NodeList *results, Node *node);
// The bits of the register that holds the shape, or 0.
unsigned legalise_room(const Graph *graph, Shape shape);
