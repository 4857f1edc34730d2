#include "select/tiling.h"

#include "select/emit.h"
#include "select/legalise.h"
#include "select/rewrites.h"
#include "targets/mode.h"

#include <assert.h>

enum {
    DEEPEST = 600,       // Of the recursion, which must fit the stack.
    FEWEST_REWRITES = 9, // Nested in one another. The limit doubles while nothing is found.
    MOST_REWRITES = 36,
    MOST_NEW_NODES = 30000, // For one value of the function.
    MOST_WALKED = 2048,     // By cost_below, which then takes the totals as they stand.
    DEEPEST_LOOK = 6,       // Of has_dead_end.
};

// A choice is kept beside the cheapest if it costs at most this much more, as it may save a copy.
static const double TOLERANCE = 1.05;
static const double COST_OF_A_RETYPED_RULE = 0.02; // So that a rule for the node's own type wins a tie.

static bool holder_same(Holder a, Holder b) {
    return a.class == b.class && a.condition == b.condition;
}

Holder tiling_home(const Tiling *tiling, Shape shape) {
    const Representation *home = shape.lanes ? target_info_home(tiling->machine, shape, NULL) : NULL;
    return (Holder){home ? home->class : NULL, NULL};
}

TileSlot *tiling_known(const Node *node, Holder holder) {
    for (size_t i = 0; node->solution && i < node->solution->slots.count; i++)
        if (holder_same(node->solution->slots.items[i]->holder, holder))
            return node->solution->slots.items[i];
    return NULL;
}

// The nodes that the search has made are counted once each. The function's own are shared by their uses.
static double cost_below(Tiling *tiling, const Choice *choice, unsigned *walked) {
    double cost = choice->own;
    VECTOR_EACH (each, &choice->inputs) {
        TileSlot *input = *each;
        if (input->visit == tiling->visit)
            continue;
        input->visit = tiling->visit;
        if (!input->node->uses && ++*walked < MOST_WALKED)
            cost += cost_below(tiling, &input->choices[0], walked);
        else
            cost += input->choices[0].total / (input->holder.class ? MAX(input->node->uses, 1) : 1);
    }
    return cost;
}

void tiling_offer(Tiling *tiling, Node *node, Holder holder, Choice choice) {
    unsigned walked = 0;
    tiling->visit++;
    choice.total = cost_below(tiling, &choice, &walked);
    TileSlot *slot = tiling_known(node, holder);
    if (!slot) {
        slot = ARENA_NEW(tiling->graph->arena, TileSlot);
        *slot = (TileSlot){.node = node, .holder = holder};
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
    TileCatalog *catalog;
    Node *node;
    Node *form;
    bool is_retyped;
} RuleSearch;

// A narrow integer is as well off in a wider class of the same registers.
static Holder usual_if_alike(const Tiling *tiling, Holder holder, Shape shape) {
    Holder home = tiling_home(tiling, shape);
    bool is_alike = holder.class && home.class && holder.class->file == home.class->file &&
                    holder.class->stride == home.class->stride;
    return is_alike ? home : holder;
}

static bool gather_inputs(const RuleSearch *search, const Covering *covering, Choice *choice) {
    Tiling *tiling = search->tiling;
    const TileRule *entry = covering->tile->entry;
    for (size_t i = 0; i < entry->rule->code.variables.count; i++) {
        if (!entry->rule->code.variables.items[i].is_input)
            continue;
        Node *input = covering->nodes[i];
        TileSlot *slot = i == entry->addressed
                             ? tiling_address(tiling, input)
                             : tiling_slot(tiling, input, usual_if_alike(tiling, entry->holders[i], input->shape));
        if (!slot)
            return false;
        VECTOR_PUSH(tiling->graph->arena, &choice->inputs, slot);
    }
    return true;
}

static void offer_covering(void *context, const Covering *covering) {
    const RuleSearch *search = context;
    Tiling *tiling = search->tiling;
    TileRule *entry = covering->tile->entry;
    if (!catalog_prepare(search->catalog, tiling->machine, entry))
        return;
    if (mode_in_use(tiling->machine->target, tiling->machine->features) && !emit_can_encode(tiling, covering))
        return;
    if (emit_lacks_packet(tiling, entry))
        return;
    size_t result = covering->tile->result;
    Holder holder =
        result == NO_VARIABLE ? (Holder){0} : usual_if_alike(tiling, entry->holders[result], search->node->shape);
    // Flags are set just before their use, and by then a later store may have happened.
    if (holder.condition && entry->reads && search->node->epoch && search->node->epoch != tiling->last_epoch)
        return;
    const Representation *held = result == NO_VARIABLE ? NULL : entry->binding.homes[result].held;
    if (search->is_retyped && held &&
        (held->layout != LAYOUT_PACKED || !holder_same(holder, tiling_home(tiling, search->node->shape))))
        return;
    Choice choice = {CHOICE_RULE, *covering, .own = entry->cost + (search->is_retyped ? COST_OF_A_RETYPED_RULE : 0)};
    if (gather_inputs(search, covering, &choice))
        tiling_offer(tiling, search->node, holder, choice);
}

static bool is_allowed(const Tiling *tiling, const Tile *tile) {
    const Rule *rule = tile->entry->rule;
    // A rule has the base features whether it needs them or not. catalog_prepare checks its instructions.
    return features_include(tiling->features, rule->features) && !(rule->assumptions & ~tiling->assumptions);
}

void tiling_offer_rules(Tiling *tiling, Node *node, Node *like, bool is_retyped) {
    const NodeList *forms = rewrites_forms(tiling->graph, like);
    for (size_t i = 0; i < COUNT_OF(tiling->catalogs) && tiling->catalogs[i]; i++) {
        VECTOR_EACH (form, forms) {
            RuleSearch search = {tiling, tiling->catalogs[i], node, *form, is_retyped};
            const TileList *tiles = catalog_tiles(search.catalog, (*form)->op, (*form)->shape);
            for (size_t j = 0; j < tiles->count; j++)
                if (is_allowed(tiling, tiles->items[j]))
                    matcher_cover(tiling->graph, tiles->items[j], *form, offer_covering, &search);
        }
    }
}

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

void tiling_offer_equals(Tiling *tiling, Node *node, const NodeList *equals) {
    VECTOR_EACH (equal, equals) {
        if (*equal == node || has_dead_end(tiling, node, *equal, 0))
            continue;
        assert(tiling->rewrites_left > 0);
        tiling->rewrites_left--;
        bool is_solved = tiling_solve(tiling, *equal);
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

void tiling_offer_rewrites(Tiling *tiling, Node *node, Node *like, RewriteKind kind) {
    NodeList equals = {0};
    VECTOR_EACH (form, rewrites_forms(tiling->graph, like))
        rewrites_apply(tiling->graph, kind, *form, &equals);
    for (size_t i = 0; like != node && i < equals.count; i++)
        equals.items[i] = graph_bitcast(tiling->graph, equals.items[i], node->shape);
    tiling_offer_equals(tiling, node, &equals);
}

// A conversion replaces what it beats, so that no two slots can come to depend on each other.
static void offer_conversion(Tiling *tiling, Node *node, TileCatalog *catalog, const Tile *tile) {
    TileRule *entry = tile->entry;
    if (!is_allowed(tiling, tile) || !catalog_prepare(catalog, tiling->machine, entry))
        return;
    TileSlot *from = tiling_known(node, usual_if_alike(tiling, entry->holders[tile->root->variable], node->shape));
    Holder holder = usual_if_alike(tiling, entry->holders[tile->result], node->shape);
    TileSlot *to = tiling_known(node, holder);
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
    // Only an i1 has several holders. It may take two steps from one condition to another, through a register.
    for (size_t round = 0; round < 2 && node->shape.lane_width == 1; round++)
        for (size_t i = 0; i < COUNT_OF(tiling->catalogs) && tiling->catalogs[i]; i++)
            VECTOR_EACH (tile, catalog_tiles(tiling->catalogs[i], NULL, node->shape))
                offer_conversion(tiling, node, tiling->catalogs[i], *tile);
}

// A failure that may be due to a cycle or a limit is remembered only for searches that may go no further.
static void attempt(Tiling *tiling, Node *node) {
    Solution *solution = node->solution;
    unsigned cut_short = tiling->cut_short;
    assert(!solution->is_open && !solution->is_final);
    solution->is_open = true;
    tiling->depth++;
    tiling_search(tiling, node);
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
    // The rewrites that only improve code may have used up the nodes before any code was found.
    if (!node->solution->is_final && tiling->graph->count > tiling->node_limit) {
        tiling->node_limit = tiling->graph->count + MOST_NEW_NODES;
        tiling->rewrites_left = MOST_REWRITES + 2;
        tiling->is_frugal = true;
        attempt(tiling, node);
        tiling->is_frugal = outer.is_frugal;
    }
    node->solution->is_final = true;
    tiling->rewrites_left = outer.rewrites_left;
    tiling->cut_short = outer.cut_short;
}

bool tiling_solve(Tiling *tiling, Node *node) {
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

TileSlot *tiling_slot(Tiling *tiling, Node *node, Holder holder) {
    return tiling_solve(tiling, node) ? tiling_known(node, holder) : NULL;
}

TileSlot *tiling_condition(Tiling *tiling, Node *node) {
    TileSlot *best = NULL;
    for (size_t i = 0; tiling_solve(tiling, node) && i < node->solution->slots.count; i++) {
        TileSlot *slot = node->solution->slots.items[i];
        const char *class = slot->holder.class ? slot->holder.class->name : slot->holder.condition;
        if (target_info_recipe(tiling->machine, RECIPE_IF, class, NULL) &&
            (!best || slot->choices[0].total < best->choices[0].total))
            best = slot;
    }
    return best;
}

static const Node *find_culprit(Tiling *tiling, Node *node, Map *seen) {
    if (map_get(seen, node) || tiling_solve(tiling, node))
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
    return lane->shape.kind == LANE_INTEGER && tiling_solve(tiling, graph_resize(tiling->graph, OP_ANYEXT, lane, 32))
               ? NULL
               : node;
}

const Node *tiling_culprit(Tiling *tiling, Node *node) {
    return find_culprit(tiling, node, &(Map){0});
}
