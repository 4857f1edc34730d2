// Recognises a reduction that is spelt out as a ladder of shuffles, each of which folds a vector in half.
#pragma once

#include "select/graph.h"

// The reduction that an extractelement amounts to, or else the node itself.
Node *reductions_recognise(Graph *graph, Node *node);
