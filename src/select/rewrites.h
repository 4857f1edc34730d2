// The equivalences in specs/select/*.rewrites, which turn an operation into others (docs/select.md).
#pragma once

#include "select/formula.h"

typedef enum {
    REWRITE_SIMPLIFY, // Replaces a node as it is made.
    REWRITE_EQUATE,   // Gives another form in which rules may match it.
    REWRITE_TRY,      // Competes with the rules.
    REWRITE_EXPAND,   // Is tried where no short rule matches.
    REWRITE_COMBINE,
    REWRITE_KIND_COUNT,
} RewriteKind;

typedef struct Rewrites Rewrites;

// Those that all targets share, and the platform's own.
Rewrites *rewrites_load(Arena *arena, Ops *ops);
Graph *rewrites_graph(Arena *arena, const TargetInfo *machine, Rewrites *rewrites);

// Whether some rewrite turns the operation into others.
bool rewrites_cover(Rewrites *rewrites, const Op *op);
// Appends what the rewrites of the kind make of the node.
void rewrites_apply(Graph *graph, RewriteKind kind, Node *node, NodeList *results);
// The node and its equals, with the node first.
const NodeList *rewrites_forms(Graph *graph, Node *node);
// The same for an operand, which may also be seen through a slice or a bitcast, or as a load of a constant.
NodeList rewrites_inner_forms(Graph *graph, Node *node);

// Parses an expression of the program's own, or ends the program.
const Expression *rewrites_parse(Arena *arena, const char *text);
// Calls `found` with the names of the pattern, for each form of the node that it matches and the guard allows.
typedef void RewriteFound(void *context, const Definitions *names);
void rewrites_match(Graph *graph, const Expression *pattern, const Expression *guard, Node *node, RewriteFound *found,
                    void *context);
