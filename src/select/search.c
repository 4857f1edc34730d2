// The order in which the ways to compute a node are tried, and when to stop.
//
// Each way makes new nodes, which are searched in turn, so the work multiplies. The ways that make few come first, and
// the rest are skipped once the node has cheap code. A bad cut-off costs quality, and never correctness.
#include "select/legalise.h"
#include "select/pieces.h"
#include "select/tiling.h"

#include <math.h>

enum {
    FEW_LANES = 4,
};

// Code that costs no more than this is not worth a search for something better. An instruction costs 1, and a copy 0.3.
static const double SHORT_CONSTANT = 1.1;  // One fast instruction, as a load from the pool costs little more.
static const double SHORT_RULE = 1.7;      // One instruction, with copies or a slow one. Any expansion has two.
static const double SHORT_SHUFFLE = 2.4;   // Two and a copy. Splitting a shuffle mostly gives two and a blend.
static const double SHORT_EXPANSION = 3.5; // Three and a copy. Two halves must also be extracted and joined.

// What the cheapest choice costs beyond the node's own operands, or infinity.
static double overhead(const Node *node) {
    double cheapest = INFINITY;
    VECTOR_EACH (slot, &node->solution->slots)
        cheapest = fmin(cheapest, (*slot)->choices[0].total);
    for (unsigned i = 0; i < node->count; i++) {
        const Node *operand = node->operands[i];
        if (operand->solution && operand->solution->slots.count && !operand->lanes)
            cheapest -= operand->solution->slots.items[0]->choices[0].total / MAX(operand->uses, 1);
    }
    return cheapest;
}

static bool has_short_rule(const Node *node) {
    VECTOR_EACH (slot, &node->solution->slots)
        if ((*slot)->choices[0].kind != CHOICE_SAME &&
            (*slot)->choices[0].own <= (node->lanes ? SHORT_CONSTANT : SHORT_RULE))
            return true;
    return false;
}

static bool is_logic(const Node *node) {
    return node_is(node, OP_AND) || node_is(node, OP_OR) || node_is(node, OP_XOR);
}

// One instruction is the best there is, unless a rule for another lane type covers the operands too: nested logic, as
// in VPTERNLOG, or a stored constant, as an immediate.
static bool is_done(const Node *node) {
    bool is_nest = is_logic(node) && (is_logic(node->operands[0]) || is_logic(node->operands[1]));
    bool stores_constant = node_is(node, OP_STORE) && node->operands[0]->lanes;
    return !is_nest && !stores_constant && has_short_rule(node) && overhead(node) <= 1;
}

// Its best code is that of an equal node, so a part of that node may be cheaper than a part of this one.
static bool is_rewritten(const Node *node) {
    return node->solution && node->solution->slots.count &&
           node->solution->slots.items[0]->choices[0].kind == CHOICE_SAME;
}

// Whether to compute only the part of the operand that the node takes, as trunc(a + b) = trunc(a) + trunc(b) does.
static bool is_worth_projecting(Tiling *tiling, Node *node) {
    Node *whole = node->operands[0];
    if (!legalise_is_projection(node))
        return false;
    bool has_usual_lanes = whole->shape.is_vector && legalise_room(tiling->graph, shape_vector(whole->shape, 1)) &&
                           whole->shape.lane_width > 1;
    // Resizing legal lanes takes real instructions, and each operand would need its own.
    if (has_usual_lanes && (node_is(node, OP_TRUNC) || node_is(node, OP_ANYEXT)))
        return false;
    // The whole has no code, so this is the only way.
    if (!tiling_solve(tiling, whole))
        return true;
    // A part of a scalar in one register is free. It pays to drop the rest of a pair, or to narrow a load with one use.
    if (!whole->shape.is_vector)
        return whole->shape.lane_width > tiling->machine->target->layout.pointer_width ||
               (node_is(whole, OP_LOAD) && whole->uses == 1);
    // An extended mask can be compared at its new width, and a cast load can be loaded as its new type.
    if (!node_is(node, OP_SHUFFLE) && !node_is(node, OP_EXTRACT))
        return (!has_short_rule(node) || is_rewritten(whole)) &&
               (node_is(node, OP_SEXT) || (node_is(node, OP_BITCAST) && node_is(whole, OP_LOAD)));
    ChoiceKind kind = whole->solution->slots.items[0]->choices[0].kind;
    // The lane is a subregister of one load, so a load of its own gains nothing.
    if (node_is(whole, OP_LOAD) && kind == CHOICE_RULE && node_is(node, OP_EXTRACT) && node->solution->slots.count &&
        node->solution->slots.items[0]->choices[0].kind == CHOICE_VIEW)
        return false;
    // It pays if the whole is built from pieces anyway, or nothing else needs it. Widening would only undo a split.
    bool is_widening = node->shape.lanes > whole->shape.lanes && whole->shape.lane_width > 1;
    return !is_widening && (kind == CHOICE_SAME || kind == CHOICE_JOIN || (node->uses && whole->uses == 1) ||
                            !node->solution->slots.count);
}

// Only a rule can help a node that is made from one whose search led to it, or that spells out a constant.
static bool is_for_rules_only(const Node *node) {
    for (unsigned i = 0; i < node->count; i++)
        if (node->operands[i]->solution && node->operands[i]->solution->is_open)
            return true;
    const Node *source = node_is(node, OP_SHUFFLE) ? node->operands[0] : node;
    return node_is(source, OP_INSERT) && source->operands[0]->lanes && source->operands[1]->lanes;
}

// An operand that fits a register and has no code would have none in parts either, so splitting the node is futile.
static bool has_operands(Tiling *tiling, const Node *node) {
    for (unsigned i = 0; i < node->count; i++) {
        Node *operand = node->operands[i];
        if (!operand->lanes && operand->shape.lane_width > 1 && tiling_home(tiling, operand->shape).class &&
            !tiling_solve(tiling, operand))
            return false;
    }
    return true;
}

static void offer_equal(Tiling *tiling, Node *node, Node *equal) {
    tiling_offer_equals(tiling, node, &(NodeList){&equal, equal != NULL, 1});
}

// The ways to break a shuffle up multiply, so the search ends at the first that is good enough. Each later
// way is less likely to win, and so needs the code so far to be one instruction worse.
static void search_shuffle(Tiling *tiling, Node *node, const NodeList *retyped) {
    if (overhead(node) > SHORT_RULE)
        tiling_offer_rewrites(tiling, node, node, REWRITE_EXPAND);
    for (size_t i = 0; i < retyped->count && overhead(node) > SHORT_RULE; i++)
        tiling_offer_rewrites(tiling, node, retyped->items[i], REWRITE_EXPAND);
    NodeList equals = {0};
    if (overhead(node) > SHORT_SHUFFLE)
        legalise_shuffle(tiling->graph, node, &equals);
    for (size_t i = 0; i < equals.count && overhead(node) > SHORT_SHUFFLE + (double)i; i++)
        offer_equal(tiling, node, equals.items[i]);
}

void tiling_search(Tiling *tiling, Node *node) {
    Graph *graph = tiling->graph;
    tiling_offer_free(tiling, node);
    if (node_is(node, OP_INPUT) || node_is(node, OP_ROUTINE) || node_is_undefined(node))
        return;
    tiling_offer_rules(tiling, node, node, false);
    bool is_shallow = is_for_rules_only(node);
    // A shuffle that moves lanes in pairs has all the code of one with wider lanes, and needs no search of its own.
    Node *coarser = has_short_rule(node) || is_shallow || !tiling->rewrites_left ? NULL : legalise_coarser(graph, node);
    offer_equal(tiling, node, coarser);
    bool is_settled = coarser && coarser->solution && coarser->solution->slots.count;
    // Rules are written for one lane type, even where the instruction does not care.
    NodeList retyped = {0};
    if (!is_settled && !is_done(node))
        legalise_retyped(graph, node, &retyped);
    for (size_t i = 0; i < retyped.count && !is_done(node); i++)
        tiling_offer_rules(tiling, node, retyped.items[i], true);
    if (is_shallow || !tiling->rewrites_left) {
        tiling->cut_short++;
        return;
    }
    // These can beat even a short rule, since they cover the operands too.
    if (!tiling->is_frugal)
        tiling_offer_rewrites(tiling, node, node, REWRITE_TRY);
    NodeList equals = {0};
    if (node_is(node, OP_SHUFFLE))
        legalise_add(graph, &equals, legalise_merged(graph, node));
    legalise_gathered(graph, node, &equals);
    if (node->count && is_worth_projecting(tiling, node))
        legalise_projections(graph, node, &equals);
    tiling_offer_equals(tiling, node, &equals);
    // The rest only break the node up. That cannot beat a short rule, unless its mask operand is expensive to build.
    bool is_from_mask = node->count && node->operands[0]->shape.is_vector && node->operands[0]->shape.lane_width == 1;
    if (is_settled || (has_short_rule(node) && !(is_from_mask && is_rewritten(node->operands[0]))) ||
        !has_operands(tiling, node))
        return;
    if (node_is(node, OP_SHUFFLE)) {
        search_shuffle(tiling, node, &retyped);
    } else {
        equals.count = 0;
        // Building a vector or a float takes at least two instructions, so a short load from the pool ends the search.
        if (node->lanes && (node->shape.is_vector || node->shape.kind == LANE_FLOAT))
            offer_equal(tiling, node, pieces_from_pool(graph, node));
        if (node->lanes && overhead(node) < SHORT_RULE)
            return;
        tiling_offer_rewrites(tiling, node, node, REWRITE_EXPAND);
        // A vector that does not fill its register may be widened for free, however short its expansion is.
        if (!node->shape.is_vector || node->lanes || overhead(node) > SHORT_EXPANSION ||
            legalise_room(graph, node->shape) > shape_width(node->shape))
            legalise_alternatives(graph, node, &equals);
        tiling_offer_equals(tiling, node, &equals);
    }
    // Scalarising is the last resort: a lane takes an extract, the operation and an insert. With few lanes, some of
    // those
    // are subregisters.
    if (node->shape.is_vector && overhead(node) > (node->shape.lanes > FEW_LANES ? 3.0 : 2.0) * node->shape.lanes)
        offer_equal(tiling, node, legalise_by_lanes(graph, node));
}
