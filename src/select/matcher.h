// Finds the ways in which a tile covers a node, and the values of its constants for each.
#pragma once

#include "select/catalog.h"
#include "select/formula.h"

typedef struct {
    const Tile *tile;
    Node **nodes; // By the rule's variable. Every input and every result has one.
    const Definitions *constants;
} Covering;

// What it is given lasts as long as the graph.
typedef void CoveringFound(void *context, const Covering *covering);

// The root is matched as it stands, and what is below it in any of its forms. A load is covered only if no store comes
// between it and the root.
void matcher_cover(Graph *graph, const Tile *tile, Node *root, CoveringFound *found, void *context);
