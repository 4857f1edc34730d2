#include "select/tiling.h"

#include "select/legalise.h"
#include "select/pieces.h"
#include "select/rewrites.h"

#include <math.h>

enum {
    DEEPEST = 600,
    FEWEST_REWRITES = 9,
    MOST_REWRITES = 36,
    MOST_NEW_NODES = 30000, // For one value of the function.
    MOST_WALKED = 2048,
    FEW_LANES = 4,
    DEEPEST_LOOK = 6,
};

// A choice is kept beside the cheapest if it costs at most this much more.
static const double TOLERANCE = 1.05;
// A rule that costs no more than this is not worth a search for something better.
static const double SHORT_RULE = 1.7;
static const double SHORT_SHUFFLE = 2.4;
static const double SHORT_EXPANSION = 3.5;
static const double COST_OF_A_LOOKALIKE = 0.02;

static bool holder_same(Holder a, Holder b) {
    return a.class == b.class && a.condition == b.condition;
}

Holder tiling_home(const Tiling *tiling, Shape shape) {
    const Representation *home = shape.lanes ? machine_home(tiling->machine, shape, NULL) : NULL;
    return (Holder){home ? home->class : NULL, NULL};
}

Slot *tiling_known(const Node *node, Holder holder) {
    for (size_t i = 0; node->solution && i < node->solution->slots.count; i++)
        if (holder_same(node->solution->slots.items[i]->holder, holder))
            return node->solution->slots.items[i];
    return NULL;
}

// The nodes that were made for the sake of `root` are counted once each. Older ones are shared by their uses.
static double cost_below(Tiling *tiling, const Node *root, const Choice *choice, unsigned *walked) {
    double cost = choice->own;
    VECTOR_EACH (each, &choice->inputs) {
        Slot *input = *each;
        if (input->visit == tiling->visit)
            continue;
        input->visit = tiling->visit;
        if (input->node->id >= root->id && !input->node->uses && ++*walked < MOST_WALKED)
            cost += cost_below(tiling, root, &input->choices[0], walked);
        else
            cost += input->choices[0].total / (input->holder.class ? MAX(input->node->uses, 1) : 1);
    }
    return cost;
}

void tiling_offer(Tiling *tiling, Node *node, Holder holder, Choice choice) {
    unsigned walked = 0;
    tiling->visit++;
    choice.total = cost_below(tiling, node, &choice, &walked);
    Slot *slot = tiling_known(node, holder);
    if (!slot) {
        slot = ARENA_NEW(tiling->graph->arena, Slot);
        *slot = (Slot){.node = node, .holder = holder};
        VECTOR_PUSH(tiling->graph->arena, &node->solution->slots, slot);
    }
    unsigned place = 0;
    while (place < slot->count && slot->choices[place].total <= choice.total + 1e-9)
        place++;
    if (place == MOST_CHOICES)
        return;
    slot->count = MIN(slot->count + 1, MOST_CHOICES);
    memmove(&slot->choices[place + 1], &slot->choices[place], (slot->count - place - 1) * sizeof choice);
    slot->choices[place] = choice;
    while (slot->choices[slot->count - 1].total > slot->choices[0].total + TOLERANCE)
        slot->count--;
}

typedef struct {
    Tiling *tiling;
    Catalog *catalog;
    Node *node;
    Node *form;
    bool is_lookalike;
} Search;

// A narrow integer is as well off in a wider class of the same registers.
static Holder usual_if_alike(const Tiling *tiling, Holder holder, Shape shape) {
    Holder home = tiling_home(tiling, shape);
    bool is_alike = holder.class && home.class && holder.class->file == home.class->file &&
                    holder.class->stride == home.class->stride;
    return is_alike ? home : holder;
}

static bool gather_inputs(const Search *search, const Covering *covering, Choice *choice) {
    Tiling *tiling = search->tiling;
    const Entry *entry = covering->tile->entry;
    for (size_t i = 0; i < entry->rule->code.variables.count; i++) {
        if (!entry->rule->code.variables.items[i].is_input)
            continue;
        Node *input = covering->nodes[i];
        Slot *slot = i == entry->addressed
                         ? tiling_address(tiling, input)
                         : tiling_slot(tiling, input, usual_if_alike(tiling, entry->holders[i], input->shape));
        if (!slot)
            return false;
        VECTOR_PUSH(tiling->graph->arena, &choice->inputs, slot);
    }
    return true;
}

static void offer_covering(void *context, const Covering *covering) {
    const Search *search = context;
    Tiling *tiling = search->tiling;
    Entry *entry = covering->tile->entry;
    if (!catalog_prepare(search->catalog, tiling->machine, entry))
        return;
    size_t result = covering->tile->result;
    Holder holder =
        result == NO_VARIABLE ? (Holder){0} : usual_if_alike(tiling, entry->holders[result], search->node->shape);
    // Flags are set just before their use, and by then a later store may have happened.
    if (holder.condition && entry->reads && search->node->epoch && search->node->epoch != tiling->last_epoch)
        return;
    const Representation *held = result == NO_VARIABLE ? NULL : entry->binding.homes[result].held;
    if (search->is_lookalike && held &&
        (held->layout != LAYOUT_PACKED || !holder_same(holder, tiling_home(tiling, search->node->shape))))
        return;
    Choice choice = {CHOICE_RULE, *covering, .own = entry->cost + (search->is_lookalike ? COST_OF_A_LOOKALIKE : 0)};
    if (gather_inputs(search, covering, &choice))
        tiling_offer(tiling, search->node, holder, choice);
}

static bool is_allowed(const Tiling *tiling, const Tile *tile) {
    const Rule *rule = tile->entry->rule;
    // A rule has the base features whether it needs them or not. Those of its instructions are checked as they are
    // written.
    return features_include(tiling->features, rule->features) &&
           (!rule->may_flush_denormals || tiling->may_flush_denormals);
}

static void offer_rules(Tiling *tiling, Node *node, Node *like, bool is_lookalike) {
    const NodeList *forms = rewrites_forms(tiling->graph, like);
    for (size_t i = 0; i < COUNT_OF(tiling->catalogs) && tiling->catalogs[i]; i++) {
        VECTOR_EACH (form, forms) {
            Search search = {tiling, tiling->catalogs[i], node, *form, is_lookalike};
            const TileList *tiles = catalog_tiles(search.catalog, (*form)->op, (*form)->shape);
            for (size_t j = 0; j < tiles->count; j++)
                if (is_allowed(tiling, tiles->items[j]))
                    matcher_cover(tiling->graph, tiles->items[j], *form, offer_covering, &search);
        }
    }
}

static bool solve(Tiling *tiling, Node *node);

// Whether a rewrite has used an intrinsic that these features have no rule for.
static bool has_dead_end(Tiling *tiling, const Node *root, const Node *node, unsigned depth) {
    if (node->id <= root->id || node->uses || depth == DEEPEST_LOOK)
        return false;
    for (unsigned i = 0; i < node->count; i++)
        if (has_dead_end(tiling, root, node->operands[i], depth + 1))
            return true;
    if (!node->op->is_target_own)
        return false;
    VECTOR_EACH (tile, catalog_tiles(tiling->catalogs[0], node->op, node->shape))
        if (is_allowed(tiling, *tile))
            return false;
    return true;
}

static void offer_equals(Tiling *tiling, Node *node, const NodeList *equals) {
    VECTOR_EACH (equal, equals) {
        if (*equal == node || has_dead_end(tiling, node, *equal, 0))
            continue;
        tiling->rewrites_left--;
        bool is_solved = solve(tiling, *equal);
        tiling->rewrites_left++;
        if (!is_solved)
            continue;
        VECTOR_EACH (slot, &(*equal)->solution->slots) {
            Choice choice = {CHOICE_SAME, .own = 1e-6};
            VECTOR_PUSH(tiling->graph->arena, &choice.inputs, *slot);
            tiling_offer(tiling, node, (*slot)->holder, choice);
        }
    }
}

static void offer_rewrites(Tiling *tiling, Node *node, Node *like, RewriteKind kind) {
    NodeList equals = {0};
    VECTOR_EACH (form, rewrites_forms(tiling->graph, like))
        rewrites_apply(tiling->graph, kind, *form, &equals);
    for (size_t i = 0; like != node && i < equals.count; i++)
        equals.items[i] = graph_bitcast(tiling->graph, equals.items[i], node->shape);
    offer_equals(tiling, node, &equals);
}

// A conversion replaces what it beats, so that no two slots can come to depend on each other.
static void offer_conversion(Tiling *tiling, Node *node, Catalog *catalog, const Tile *tile) {
    Entry *entry = tile->entry;
    if (!is_allowed(tiling, tile) || !catalog_prepare(catalog, tiling->machine, entry))
        return;
    Slot *from = tiling_known(node, usual_if_alike(tiling, entry->holders[tile->root->variable], node->shape));
    Holder holder = usual_if_alike(tiling, entry->holders[tile->result], node->shape);
    Slot *to = tiling_known(node, holder);
    if (!from || (to && to->choices[0].total <= from->choices[0].total + entry->cost))
        return;
    Choice choice = {CHOICE_RULE, {tile, NULL, NULL}, .own = entry->cost};
    VECTOR_PUSH(tiling->graph->arena, &choice.inputs, from);
    if (to)
        to->count = 0;
    tiling_offer(tiling, node, holder, choice);
    tiling_known(node, holder)->choices[0].total = from->choices[0].total + entry->cost;
}

static void offer_conversions(Tiling *tiling, Node *node) {
    for (size_t round = 0; round < 2 && node->shape.lane_width == 1; round++)
        for (size_t i = 0; i < COUNT_OF(tiling->catalogs) && tiling->catalogs[i]; i++)
            VECTOR_EACH (tile, catalog_tiles(tiling->catalogs[i], NULL, node->shape))
                offer_conversion(tiling, node, tiling->catalogs[i], *tile);
}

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
        if ((*slot)->choices[0].kind != CHOICE_SAME && (*slot)->choices[0].own <= (node->lanes ? 1.1 : SHORT_RULE))
            return true;
    return false;
}

static bool is_logic(const Node *node) {
    return node_is(node, OP_AND) || node_is(node, OP_OR) || node_is(node, OP_XOR);
}

// One instruction cannot be bettered, unless a rule for other lanes also covers the logic below it.
static bool is_done(const Node *node) {
    bool is_nest = is_logic(node) && (is_logic(node->operands[0]) || is_logic(node->operands[1]));
    bool stores_constant = node_is(node, OP_STORE) && node->operands[0]->lanes;
    return !is_nest && !stores_constant && has_short_rule(node) && overhead(node) <= 1;
}

static bool is_rewritten(const Node *node) {
    return node->solution && node->solution->slots.count &&
           node->solution->slots.items[0]->choices[0].kind == CHOICE_SAME;
}

// Whether a part of the operand may be better made from parts of what that is made of.
static bool is_worth_projecting(Tiling *tiling, Node *node) {
    Node *whole = node->operands[0];
    if (!legalise_is_projection(node))
        return false;
    bool has_usual_lanes = whole->shape.is_vector && legalise_room(tiling->graph, shape_vector(whole->shape, 1)) &&
                           whole->shape.lane_width > 1;
    if (has_usual_lanes && (node_is(node, OP_TRUNC) || node_is(node, OP_ANYEXT)))
        return false;
    if (!solve(tiling, whole))
        return true;
    if (!whole->shape.is_vector)
        return whole->shape.lane_width > tiling->machine->target->layout.pointer_width ||
               (node_is(whole, OP_LOAD) && whole->uses == 1);
    if (!node_is(node, OP_SHUFFLE) && !node_is(node, OP_EXTRACT))
        return (!has_short_rule(node) || is_rewritten(whole)) &&
               (node_is(node, OP_SEXT) || (node_is(node, OP_BITCAST) && node_is(whole, OP_LOAD)));
    ChoiceKind kind = whole->solution->slots.items[0]->choices[0].kind;
    if (node_is(whole, OP_LOAD) && kind == CHOICE_RULE && node_is(node, OP_EXTRACT) && node->solution->slots.count &&
        node->solution->slots.items[0]->choices[0].kind == CHOICE_VIEW)
        return false;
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

// A register's worth that cannot be computed whole would not be computed in parts either.
static bool has_operands(Tiling *tiling, const Node *node) {
    for (unsigned i = 0; i < node->count; i++) {
        Node *operand = node->operands[i];
        if (!operand->lanes && operand->shape.lane_width > 1 && tiling_home(tiling, operand->shape).class &&
            !solve(tiling, operand))
            return false;
    }
    return true;
}

static void offer_equal(Tiling *tiling, Node *node, Node *equal) {
    offer_equals(tiling, node, &(NodeList){&equal, equal != NULL, 1});
}

// The ways to break a shuffle up multiply, so the search ends at the first that is good enough.
static void search_shuffle(Tiling *tiling, Node *node, const NodeList *lookalikes) {
    if (overhead(node) > SHORT_RULE)
        offer_rewrites(tiling, node, node, REWRITE_EXPAND);
    for (size_t i = 0; i < lookalikes->count && overhead(node) > SHORT_RULE; i++)
        offer_rewrites(tiling, node, lookalikes->items[i], REWRITE_EXPAND);
    NodeList equals = {0};
    if (overhead(node) > SHORT_SHUFFLE)
        legalise_shuffle(tiling->graph, node, &equals);
    for (size_t i = 0; i < equals.count && overhead(node) > SHORT_SHUFFLE + (double)i; i++)
        offer_equal(tiling, node, equals.items[i]);
}

static void search(Tiling *tiling, Node *node) {
    Graph *graph = tiling->graph;
    tiling_offer_free(tiling, node);
    if (node_is(node, OP_INPUT) || node_is_undefined(node))
        return;
    offer_rules(tiling, node, node, false);
    bool is_shallow = is_for_rules_only(node);
    Node *coarser = has_short_rule(node) || is_shallow || !tiling->rewrites_left ? NULL : legalise_coarser(graph, node);
    offer_equal(tiling, node, coarser);
    bool is_settled = coarser && coarser->solution && coarser->solution->slots.count;
    NodeList lookalikes = {0};
    if (!is_settled && !is_done(node))
        legalise_lookalikes(graph, node, &lookalikes);
    for (size_t i = 0; i < lookalikes.count && !is_done(node); i++)
        offer_rules(tiling, node, lookalikes.items[i], true);
    if (is_shallow || !tiling->rewrites_left) {
        tiling->cut_short++;
        return;
    }
    offer_rewrites(tiling, node, node, REWRITE_TRY);
    NodeList equals = {0};
    if (node_is(node, OP_SHUFFLE))
        legalise_add(graph, &equals, legalise_merged(graph, node));
    legalise_gathered(graph, node, &equals);
    if (node->count && is_worth_projecting(tiling, node))
        legalise_projections(graph, node, &equals);
    offer_equals(tiling, node, &equals);
    bool is_from_mask = node->count && node->operands[0]->shape.is_vector && node->operands[0]->shape.lane_width == 1;
    if (is_settled || (has_short_rule(node) && !(is_from_mask && is_rewritten(node->operands[0]))) ||
        !has_operands(tiling, node))
        return;
    if (node_is(node, OP_SHUFFLE)) {
        search_shuffle(tiling, node, &lookalikes);
    } else {
        equals.count = 0;
        if (node->lanes && (node->shape.is_vector || node->shape.kind == LANE_FLOAT))
            offer_equal(tiling, node, pieces_from_pool(graph, node));
        if (node->lanes && overhead(node) < SHORT_RULE)
            return;
        offer_rewrites(tiling, node, node, REWRITE_EXPAND);
        if (!node->shape.is_vector || node->lanes || overhead(node) > SHORT_EXPANSION ||
            legalise_room(graph, node->shape) > shape_width(node->shape))
            legalise_alternatives(graph, node, &equals);
        offer_equals(tiling, node, &equals);
    }
    if (node->shape.is_vector && overhead(node) > (node->shape.lanes > FEW_LANES ? 3.0 : 2.0) * node->shape.lanes)
        offer_equal(tiling, node, legalise_by_lanes(graph, node));
}

// A failure that may be due to a cycle or a limit is remembered only for searches that may go no further.
static void attempt(Tiling *tiling, Node *node) {
    Solution *solution = node->solution;
    unsigned cut_short = tiling->cut_short;
    solution->is_open = true;
    tiling->depth++;
    search(tiling, node);
    offer_conversions(tiling, node);
    tiling->depth--;
    solution->is_open = false;
    solution->is_final = solution->slots.count || cut_short == tiling->cut_short;
    solution->worth_from = tiling->rewrites_left + 2;
    if (solution->slots.count)
        tiling->cut_short = cut_short;
}

// Each of the function's own nodes has its own limits. The rewrites nest more deeply only if fewer find nothing.
static void solve_own(Tiling *tiling, Node *node) {
    Tiling outer = *tiling;
    tiling->node_limit = tiling->graph->count + MOST_NEW_NODES;
    for (unsigned left = FEWEST_REWRITES; left <= MOST_REWRITES && !node->solution->is_final; left *= 2) {
        tiling->rewrites_left = left;
        attempt(tiling, node);
    }
    node->solution->is_final = true;
    tiling->rewrites_left = outer.rewrites_left;
    tiling->cut_short = outer.cut_short;
}

static bool solve(Tiling *tiling, Node *node) {
    if (!node->solution)
        node->solution = ARENA_NEW(tiling->graph->arena, Solution);
    const Solution *solution = node->solution;
    if (solution->is_final || (node->shape.lanes && !tiling_home(tiling, node->shape).class))
        return solution->slots.count > 0;
    bool is_own = node->uses || !tiling->depth;
    if (solution->is_open || tiling->depth == DEEPEST ||
        (!is_own && (tiling->rewrites_left < solution->worth_from || tiling->graph->count > tiling->node_limit))) {
        tiling->cut_short++;
        return false;
    }
    (is_own ? solve_own : attempt)(tiling, node);
    return solution->slots.count > 0;
}

Slot *tiling_slot(Tiling *tiling, Node *node, Holder holder) {
    return solve(tiling, node) ? tiling_known(node, holder) : NULL;
}

Slot *tiling_condition(Tiling *tiling, Node *node) {
    Slot *best = NULL;
    for (size_t i = 0; solve(tiling, node) && i < node->solution->slots.count; i++) {
        Slot *slot = node->solution->slots.items[i];
        const char *class = slot->holder.class ? slot->holder.class->name : slot->holder.condition;
        if (machine_recipe(tiling->machine, RECIPE_IF, class, NULL) &&
            (!best || slot->choices[0].total < best->choices[0].total))
            best = slot;
    }
    return best;
}

static const Node *find_culprit(Tiling *tiling, Node *node, Map *seen) {
    if (map_get(seen, node) || solve(tiling, node))
        return NULL;
    map_put(tiling->graph->arena, seen, node, node);
    for (unsigned i = 0; i < node->count; i++) {
        const Node *deeper = find_culprit(tiling, node->operands[i], seen);
        if (deeper)
            return deeper;
    }
    if (!node->source || !node->shape.lanes || tiling_home(tiling, node->shape).class)
        return node->source ? node : NULL;
    // A value that no register holds is judged by its first bits.
    Node *lane = node->shape.is_vector ? graph_extract(tiling->graph, node, 0) : node;
    return lane->shape.kind == LANE_INTEGER && solve(tiling, graph_resize(tiling->graph, OP_ANYEXT, lane, 32)) ? NULL
                                                                                                               : node;
}

const Node *tiling_culprit(Tiling *tiling, Node *node) {
    return find_culprit(tiling, node, &(Map){0});
}
