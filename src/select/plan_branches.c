// The branches and switches of plan.h, and the moves that give phis their values.
#include "base/text.h"
#include "select/plan.h"

#include <stdlib.h>

enum {
    FEWEST_IN_TABLE = 5,   // Ranges of cases. A table takes about as many instructions as four tests.
    SPARSEST_TABLE = 10,   // Entries for each range.
    LARGEST_TABLE = 256,   // Entries.
    LONGEST_CHAIN = 6,     // Of tests. More ranges are searched by halves.
    TABLE_ENTRY_BITS = 32, // Each is a distance from the table.
};

// The cases from `low` to `high`, as signed numbers, which all lead to one block of the plan.
typedef struct {
    Int128 low;
    Int128 high;
    size_t block;
} CaseRange;

typedef struct {
    Planner *planner;
    Graph *graph;
    const IrBlock *block;
    size_t origin; // The plan's block that the IR's ends with.
    unsigned depth;
    Node *value;
    size_t otherwise;
    bool is_exhaustive; // The default is unreachable.
} Brancher;

static bool goes_back(const Planner *planner, const IrEdge *edge) {
    return planner->uses.nest.positions[edge->block] <= planner->uses.nest.positions[planner->source];
}

// The pieces that an edge gives to the phis. A counter advances last, when its old value is no longer needed, so that
// it can keep its register.
static PlanSteps phi_moves(Planner *planner, const IrEdge *edge, const char *text) {
    Graph *graph = planner->plan.graph;
    PlanSteps moves = {0};
    PlanSteps steps = {0};
    for (size_t i = 0; i < edge->arguments.count; i++) {
        NodeList members = plan_operand(planner, &edge->arguments.items[i]);
        VECTOR_EACH (carried, &planner->plan.carried[planner->ir->blocks.items[edge->block].phis.items[i]]) {
            Node *piece = carry_take(graph, members.items[carried->part.member], &carried->part);
            bool is_step = node_is(piece, OP_ADD) && piece->operands[1]->lanes;
            VECTOR_PUSH(graph->arena, is_step ? &steps : &moves, (PlanStep){piece, carried->cell, .text = text});
        }
    }
    VECTOR_EACH (step, &steps)
        VECTOR_PUSH(graph->arena, &moves, *step);
    return moves;
}

static void lead_to(PlanBlock *block, const IrEdge *edge, PlanSteps moves) {
    block->moves = moves;
    block->ending = ENDS_JUMPING;
    block->next = edge->block;
    block->is_edge = true;
}

// The moves of one of several edges are in a block of their own, which is left out if they are all coalesced. A
// constant cannot be, so it is set before the branch, unless the other way may still need the phi.
static PlanSteps edge_moves(Brancher *brancher, const IrEdge *edge) {
    Planner *planner = brancher->planner;
    const char *text = brancher->block->exit_text;
    PlanSteps moves = {0};
    VECTOR_EACH (move, (PlanSteps[]){phi_moves(planner, edge, text)}) {
        bool is_early = move->node->lanes && !goes_back(planner, edge) && brancher->block->edges.count == 2 &&
                        planner->uses.depths[edge->block] >= brancher->depth;
        move->node = plan_export(planner, move->node, text);
        VECTOR_PUSH(brancher->graph->arena, is_early ? &plan_current(planner)->moves : &moves, *move);
    }
    return moves;
}

// Returns the plan's block for each edge. Those to one block of the IR share it.
static size_t *add_edges(Brancher *brancher, const PlanSteps *moves, const size_t *firsts) {
    Planner *planner = brancher->planner;
    const IrBlock *block = brancher->block;
    size_t *blocks = ARENA_ARRAY(brancher->graph->arena, size_t, block->edges.count);
    for (size_t i = 0; i < block->edges.count; i++) {
        const IrEdge *edge = &block->edges.items[i];
        unsigned depth = MIN(brancher->depth, planner->uses.depths[edge->block]);
        blocks[i] = firsts[i] < i ? blocks[firsts[i]] : plan_add_block(planner, depth, block->exit_text);
        if (firsts[i] == i)
            lead_to(plan_current(planner), edge, moves[i]);
    }
    return blocks;
}

static PlanBlock *block_at(const Brancher *brancher, size_t index) {
    return &brancher->planner->plan.blocks.items[index];
}

static size_t add_test_block(const Brancher *brancher) {
    return plan_add_block(brancher->planner, brancher->depth, brancher->block->exit_text);
}

// A target that compares into predicate registers has only these three comparisons, and can branch on either outcome.
// Returns the opposite of the condition as one of them, or NULL.
static Node *opposite_of(const Brancher *brancher, const Node *condition) {
    static const char *const OPPOSITES[][3] = {{"icmp ne", "icmp eq", ""},
                                               {"icmp ule", "icmp ugt", ""},
                                               {"icmp sle", "icmp sgt", ""},
                                               {"icmp ult", "icmp uge", "constant"},
                                               {"icmp slt", "icmp sge", "constant"}};
    const Representation *home = target_info_home(brancher->graph->machine, condition->shape, NULL);
    if (!home || !target_info_recipe(brancher->graph->machine, RECIPE_IF, home->class->name, NULL))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(OPPOSITES); i++) {
        Node contents = {ops_named(brancher->graph->ops, OPPOSITES[i][1]), condition->shape, .count = 2,
                         .operands = condition->operands};
        if (text_equal(condition->op->name, OPPOSITES[i][0]) && (!*OPPOSITES[i][2] || condition->operands[1]->lanes))
            return graph_make(brancher->graph, contents);
    }
    return NULL;
}

static void test(const Brancher *brancher, size_t in, Node *condition, size_t taken, size_t next) {
    Node *opposite = opposite_of(brancher, condition);
    if (opposite) {
        test(brancher, in, opposite, next, taken);
        return;
    }
    PlanBlock *block = block_at(brancher, in);
    block->ending = condition->lanes ? ENDS_JUMPING : ENDS_BRANCHING;
    block->condition = condition->lanes ? NULL : condition;
    block->taken = taken;
    block->next = condition->lanes && condition->lanes[0] ? taken : next;
}

static Node *compare(const Brancher *brancher, const char *name, Node *value, Int128 number) {
    Node *operands[] = {value, graph_number(brancher->graph, value->shape, number)};
    return graph_make(brancher->graph, (Node){ops_named(brancher->graph->ops, name), shape_integer(1), .count = 2,
                                              .operands = operands});
}

static bool is_negation(const Node *node) {
    return node_is(node, OP_XOR) && node->operands[1]->lanes;
}

static bool has_comparison(const Node *node) {
    if (is_negation(node))
        return has_comparison(node->operands[0]);
    return node->op->is_comparison || ((node_is(node, OP_AND) || node_is(node, OP_OR)) &&
                                       (node->operands[1]->op->is_comparison || node->operands[0]->op->is_comparison));
}

// The comparisons of an `and` or an `or` are tested one after the other.
static void branch_on(const Brancher *brancher, size_t in, Node *condition, size_t taken, size_t next) {
    Planner *planner = brancher->planner;
    bool is_and = node_is(condition, OP_AND);
    if (is_negation(condition) && !condition->lanes) {
        branch_on(brancher, in, condition->operands[0], next, taken);
    } else if ((is_and || node_is(condition, OP_OR)) && has_comparison(condition)) {
        size_t second = add_test_block(brancher);
        branch_on(brancher, in, condition->operands[0], is_and ? second : taken, is_and ? next : second);
        branch_on(brancher, second, condition->operands[1], taken, next);
    } else {
        planner->block = brancher->origin;
        if (in != brancher->origin)
            condition = (plan_is_short_comparison(planner, condition) ? plan_export_comparison : plan_export)(
                planner, condition, brancher->block->exit_text);
        test(brancher, in, condition, taken, next);
    }
}

static UInt128 distance(Int128 low, Int128 high) {
    return (UInt128)high - (UInt128)low;
}

static Node *counted_from(const Brancher *brancher, Int128 low) {
    return graph_binary(brancher->graph, OP_ADD, brancher->value,
                        graph_number(brancher->graph, brancher->value->shape, (Int128)distance(low, 0)));
}

static Node *is_within(const Brancher *brancher, Int128 low, Int128 high) {
    return low == high ? compare(brancher, "icmp eq", brancher->value, low)
                       : compare(brancher, "icmp ule", counted_from(brancher, low), (Int128)distance(low, high));
}

static bool allows_tables(const Function *function) {
    const char *forbids = map_get_string(&function->ir->attributes, "no-jump-tables");
    return !function->tracks_jumps && !(forbids && text_equal(forbids, "true"));
}

static bool suits_table(const Brancher *brancher, const CaseRange *ranges, size_t count) {
    UInt128 span = distance(ranges[0].low, ranges[count - 1].high);
    return count >= FEWEST_IN_TABLE && span < MIN(count * SPARSEST_TABLE, LARGEST_TABLE) &&
           allows_tables(brancher->planner->plan.function) &&
           target_info_recipe(brancher->graph->machine, RECIPE_DISPATCH, NULL, NULL);
}

static Node *table_target(const Brancher *brancher, const char *label, Node *index) {
    Graph *graph = brancher->graph;
    Node *table = plan_symbol(brancher->planner, (CodeSymbol){label, graph_local_access(graph)});
    unsigned word = table->shape.lane_width;
    Node *offset = graph_binary(graph, OP_MUL, graph_resize(graph, OP_ZEXT, index, word),
                                graph_number(graph, table->shape, TABLE_ENTRY_BITS / 8));
    Node *address = graph_binary(graph, OP_ADD, table, offset);
    Node *entry = graph_make(graph, (Node){graph->ops->kinds[OP_LOAD], shape_integer(TABLE_ENTRY_BITS),
                                           .parameter = TABLE_ENTRY_BITS / 8, .count = 1, .operands = &address});
    return graph_binary(graph, OP_ADD, table, graph_resize(graph, OP_SEXT, entry, word));
}

static void dispatch(const Brancher *brancher, size_t in, const CaseRange *ranges, size_t count) {
    Planner *planner = brancher->planner;
    Arena *arena = brancher->graph->arena;
    Int128 low = ranges[0].low > 0 && ranges[0].low < FEWEST_IN_TABLE ? 0 : ranges[0].low;
    Int128 last = (Int128)distance(low, ranges[count - 1].high);
    planner->block = in;
    Node *index = plan_export(planner, counted_from(brancher, low), brancher->block->exit_text);
    size_t jump = add_test_block(brancher);
    test(brancher, in, compare(brancher, "icmp ule", index, last), jump, brancher->otherwise);
    PlanBlock *block = block_at(brancher, jump);
    block->ending = ENDS_SWITCHING;
    block->table = symbol_quote(arena, arena_format(arena, ".L%s.table%zu", planner->ir->name, jump));
    block->condition = table_target(brancher, block->table, index);
    for (Int128 i = 0; i <= last; i++) {
        ranges += low + i > ranges->high;
        VECTOR_PUSH(arena, &block->targets, low + i >= ranges->low ? ranges->block : brancher->otherwise);
    }
}

static void choose_among(const Brancher *brancher, size_t in, const CaseRange *ranges, size_t count) {
    if (suits_table(brancher, ranges, count)) {
        dispatch(brancher, in, ranges, count);
    } else if (count > LONGEST_CHAIN) {
        size_t lower = add_test_block(brancher);
        size_t upper = add_test_block(brancher);
        test(brancher, in, compare(brancher, "icmp slt", brancher->value, ranges[count / 2].low), lower, upper);
        choose_among(brancher, lower, ranges, count / 2);
        choose_among(brancher, upper, ranges + count / 2, count - count / 2);
    } else if (count == 1 && brancher->is_exhaustive) {
        test(brancher, in, graph_number(brancher->graph, shape_integer(1), 1), ranges->block, ranges->block);
    } else {
        size_t next = count > 1 ? add_test_block(brancher) : brancher->otherwise;
        test(brancher, in, is_within(brancher, ranges->low, ranges->high), ranges->block, next);
        if (count > 1)
            choose_among(brancher, next, ranges + 1, count - 1);
    }
}

static int by_low(const void *left, const void *right) {
    Int128 a = ((const CaseRange *)left)->low;
    Int128 b = ((const CaseRange *)right)->low;
    return (a > b) - (a < b);
}

static void plan_switch(Brancher *brancher, const size_t *blocks) {
    size_t cases = brancher->block->edges.count - 1;
    CaseRange *ranges = ARENA_ARRAY(brancher->graph->arena, CaseRange, cases);
    for (size_t i = 0; i < cases; i++) {
        const Node *when = plan_operand(brancher->planner, &brancher->block->edges.items[i].when).items[0];
        if (!when->lanes || when->shape.lane_width > NUMBER_BITS) {
            brancher->planner->plan.problem = "a switch on more than 128 bits is not selected";
            return;
        }
        Int128 number = number_signed(when->lanes[0], brancher->value->shape.lane_width);
        ranges[i] = (CaseRange){number, number, blocks[i]};
    }
    qsort(ranges, cases, sizeof *ranges, by_low);
    size_t count = 1;
    for (size_t i = 1; i < cases; i++) {
        if (ranges[i].block == ranges[count - 1].block && ranges[i].low - 1 == ranges[count - 1].high)
            ranges[count - 1].high++;
        else
            ranges[count++] = ranges[i];
    }
    const IrBlock *otherwise = &brancher->planner->ir->blocks.items[VECTOR_LAST(&brancher->block->edges).block];
    brancher->otherwise = blocks[cases];
    brancher->is_exhaustive = otherwise->exit == IR_EXIT_UNREACHABLE && otherwise->first == otherwise->end;
    choose_among(brancher, brancher->origin, ranges, count);
}

Node *plan_first_edge_taken(Planner *planner, const IrBlock *block) {
    Graph *graph = planner->plan.graph;
    Node *operands[] = {plan_operand(planner, &block->value).items[0],
                        plan_operand(planner, &block->edges.items[0].when).items[0]};
    return graph_make(graph,
                      (Node){ops_named(graph->ops, "icmp eq"), shape_integer(1), .count = 2, .operands = operands});
}

// What decides between the edges: a condition for two, and otherwise the switch's value, of a register's width.
static Node *decider(const Brancher *brancher) {
    Planner *planner = brancher->planner;
    const IrBlock *block = brancher->block;
    if (block->edges.count == 2)
        return plan_first_edge_taken(planner, block);
    Node *value = plan_operand(planner, &block->value).items[0];
    return plan_export(planner, graph_resize(brancher->graph, OP_ZEXT, value, MAX(value->shape.lane_width, 32)),
                       block->exit_text);
}

void plan_branch(Planner *planner, const IrBlock *block) {
    Graph *graph = planner->plan.graph;
    size_t count = block->edges.count;
    Brancher brancher = {planner, graph, block, planner->block, .depth = plan_current(planner)->depth};
    NodeList *exported = plan_export_defined(planner);
    if (count == 1) {
        lead_to(plan_current(planner), block->edges.items, phi_moves(planner, block->edges.items, block->exit_text));
        plan_adopt_exports(planner, exported);
        return;
    }
    PlanSteps *moves = ARENA_ARRAY(graph->arena, PlanSteps, count);
    size_t *firsts = ARENA_ARRAY(graph->arena, size_t, count);
    Map seen = {0};
    for (size_t i = 0; i < count; i++) {
        size_t *first =
            MAP_ENSURE(graph->arena, &seen, &planner->ir->blocks.items[block->edges.items[i].block], size_t);
        *first = *first ? *first : i + 1;
        firsts[i] = *first - 1;
        moves[i] = firsts[i] == i ? edge_moves(&brancher, &block->edges.items[i]) : (PlanSteps){0};
    }
    brancher.value = decider(&brancher);
    plan_adopt_exports(planner, exported);
    const size_t *blocks = add_edges(&brancher, moves, firsts);
    if (count > 2)
        plan_switch(&brancher, blocks);
    else
        branch_on(&brancher, brancher.origin, brancher.value, blocks[0], blocks[1]);
}
