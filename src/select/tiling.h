// Chooses the cheapest way to get each node into each holder, from the rules and from the node's equals.
//
// The cost of a choice covers all that is below it. What several others use is shared among them.
#pragma once

#include "select/matcher.h"
#include "select/rewrites.h"

enum {
    MOST_CHOICES = 4,
};

typedef enum {
    CHOICE_RULE,     // Its inputs are the rule's, in the order of its variables.
    CHOICE_SAME,     // An equal node.
    CHOICE_VIEW,     // A part of its input's register, or all of that and more.
    CHOICE_JOIN,     // Its inputs, side by side.
    CHOICE_SEQUENCE, // Two stores.
    CHOICE_INPUT,
    CHOICE_UNDEFINED,
    CHOICE_SYMBOL,
    CHOICE_LITERAL, // A constant that one instruction loads from beside the code.
    CHOICE_ROUTINE, // Its inputs are the parts of the arguments.
    CHOICE_ADDRESS, // An address recipe. Its inputs are the base and the index, as far as it has them.
} ChoiceKind;

typedef struct TileSlot TileSlot;

typedef struct {
    ChoiceKind kind;
    Covering covering; // An address has only its names, as `constants`.
    const Recipe *recipe;
    unsigned cell; // Of a view.
    VECTOR(TileSlot *) inputs;
    double own;
    double total;
} Choice;

// A node in a holder. The first choice is the cheapest, and allocation may show that another is better.
struct TileSlot {
    Node *node;
    Holder holder;
    Choice choices[MOST_CHOICES];
    unsigned count;
    unsigned picked;

    unsigned visit;
    // For the emitter: where it is, if that was noted in this block.
    unsigned block_stamp;
    unsigned virtual;
    unsigned cell;
};

typedef struct {
    Graph *graph;
    TargetInfo *machine;
    TileCatalog *catalogs[2]; // The second has the rules for this function alone, and may be NULL.
    FeatureSet features;
    Assumptions assumptions;
    unsigned last_epoch; // Of the block that is being tiled.

    unsigned depth;
    unsigned visit;
    unsigned cut_short; // How often a cycle or a limit has hidden a choice.
    unsigned node_limit;
    bool is_frugal;                       // No `try` rewrite is used.
    unsigned rewrites_left;               // How many more may nest.
    VECTOR(const Expression *) addresses; // The pattern and the guard of each address recipe.
} Tiling;

// These return NULL if there is no way.
TileSlot *tiling_slot(Tiling *tiling, Node *node, Holder holder);
// The cheapest holder that a branch can test.
TileSlot *tiling_condition(Tiling *tiling, Node *node);
// The slot if it has been worked out already, or NULL.
TileSlot *tiling_known(const Node *node, Holder holder);

// The deepest node of the function's own under `node` that there is no way to compute.
const Node *tiling_culprit(Tiling *tiling, Node *node);

// For use between the files of the tiling.

struct Solution {
    bool is_open;
    bool is_final;
    unsigned worth_from; // After a failure: how many rewrites must be left for another attempt.
    VECTOR(TileSlot *) slots;
};

Holder tiling_home(const Tiling *tiling, Shape shape);
// Adds the choice to the node's slot for the holder, if it is among the cheapest.
void tiling_offer(Tiling *tiling, Node *node, Holder holder, Choice choice);
// Whether the node has a slot, once it has been worked out.
bool tiling_solve(Tiling *tiling, Node *node);
// These offer what the rules or the rewrites make of `like`, which is the node or one that has the same bits.
void tiling_offer_rules(Tiling *tiling, Node *node, Node *like, bool is_retyped);
void tiling_offer_rewrites(Tiling *tiling, Node *node, Node *like, RewriteKind kind);
void tiling_offer_equals(Tiling *tiling, Node *node, const NodeList *equals);
// In search.c.
void tiling_search(Tiling *tiling, Node *node);
// In free.c: the choices that need no rule.
void tiling_offer_free(Tiling *tiling, Node *node);
TileSlot *tiling_address(Tiling *tiling, Node *node);
