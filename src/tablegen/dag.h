// Runs the source of a pattern, which is a piece of a SelectionDAG, and assumes what its predicates say.
//
// A node's meaning is the `ir` definition that is named after its opcode, as `ISD.ADD` is after ISD::ADD.
#pragma once

#include "tablegen/selection.h"

// Returns the root.
const Node *dag_match(Selection *selection);
