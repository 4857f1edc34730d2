#include "select/matcher.h"

#include "select/rewrites.h"

enum {
    MOST_VARIABLES = 48,
    MOST_CONSTANTS = 24,
    MOST_COVERINGS = 6,       // Of one node by one rule. More are mostly the same operands commuted.
    WIDEST_GUESSED_MASK = 32, // A wider constant in a mask holds its indices, and is no small number.
    MOST_STEPS = 1 << 12,
};

// A pattern and its node, before the others that are still to be matched.
typedef struct PendingMatch PendingMatch;

struct PendingMatch {
    const Pattern *pattern;
    Node *node;
    const PendingMatch *rest;
};

// A constant of the rule, and the one that it must equal. For a mask, `shuffle` is the node that has it.
typedef struct {
    const Pattern *pattern;
    const Node *constant;
    const Node *shuffle;
} Equation;

typedef struct {
    Graph *graph;
    const Tile *tile;
    Node *root;
    CoveringFound *found;
    void *context;

    Node *nodes[MOST_VARIABLES];
    Equation equations[MOST_CONSTANTS];
    size_t equation_count;
    unsigned coverings;
    unsigned steps;
} Matcher;

static const IrOperand *lane_of(const IrOperand *constant, unsigned lane) {
    if (constant->kind != IR_OPERAND_ELEMENTS)
        return constant;
    return &constant->elements.items[constant->elements.count == 1 ? 0 : lane];
}

// Returns false if the lane is undefined.
static bool evaluate_lane(Graph *graph, const Pattern *pattern, unsigned lane, const Definitions *constants,
                          Int128 *value) {
    const IrOperand *operand = lane_of(pattern->constant, lane);
    Formula formula = {.graph = graph};
    *value = operand->kind == IR_OPERAND_BITS ? operand->words[0] : 0;
    if (operand->kind == IR_OPERAND_EXPRESSION) {
        Definitions index = {operand->index ? name_of(operand->index).hash : 0, datum_number(lane), constants};
        *value = formula_number(&formula, &index, operand->expression);
    }
    *value = number_cut((Int128)((UInt128)*value * (UInt128)pattern->scale), pattern->shape.lane_width);
    return !formula.has_failed && operand->kind != IR_OPERAND_POISON && operand->kind != IR_OPERAND_UNDEF;
}

// Two lanes of a mask agree if they take the same value: a lone source stands for both, and a splat's lanes are alike.
static bool picks_the_same(const Equation *equation, Int128 own, Int128 wanted) {
    Node *const *sources = equation->shuffle->operands;
    Int128 lanes = sources[0]->shape.lanes;
    Int128 value = 0;
    if (node_is_undefined(sources[1]))
        return own == wanted || (own == wanted + lanes && equation->pattern->member);
    const Node *source = sources[wanted >= lanes];
    return own == wanted ||
           ((own < lanes) == (wanted < lanes) && node_is_uniform(source, &value) && !source->undefined[own % lanes]);
}

// The table holds one more than each lane that has been worked out.
static bool recall_lane(Graph *graph, const Equation *equation, unsigned lane, const Definitions *constants,
                        Int128 *value) {
    const Pattern *pattern = equation->pattern;
    Int128 row = constants ? constants->value.number : 0;
    if (!equation->shuffle || !pattern->lane_table || row >= MOST_GUESSES)
        return evaluate_lane(graph, pattern, lane, constants, value);
    int16_t *known = &pattern->lane_table[(size_t)row * pattern->shape.lanes + lane];
    if (!*known)
        *known =
            (int16_t)(evaluate_lane(graph, pattern, lane, constants, value) && *value < INT16_MAX ? *value + 1 : -1);
    *value = *known - 1;
    return *known > 0;
}

static bool is_satisfied(Graph *graph, const Equation *equation, const Definitions *constants) {
    for (unsigned i = 0; i < equation->constant->shape.lanes; i++) {
        Int128 own = 0;
        Int128 wanted = equation->constant->lanes[i];
        if (equation->constant->undefined[i])
            continue;
        if (!recall_lane(graph, equation, i, constants, &own) ||
            (own != wanted && !(equation->shuffle && picks_the_same(equation, own, wanted))))
            return false;
    }
    return true;
}

static const Declaration *first_unknown(const Rule *rule, const Expression *expression, const Definitions *constants) {
    if (expression && expression->kind == EXPRESSION_NAME && !formula_find(constants, expression->name))
        VECTOR_EACH (constant, &rule->constants)
            if (strcmp(constant->name, expression->name.text) == 0)
                return constant;
    for (size_t i = 0; expression && i < expression->operands.count; i++) {
        const Declaration *unknown = first_unknown(rule, expression->operands.items[i], constants);
        if (unknown)
            return unknown;
    }
    return NULL;
}

// Builds the node of a result that is not under the root. NULL if it needs something that the root does not give.
static Node *instantiate(Matcher *matcher, Node **nodes, const Pattern *pattern, const Definitions *constants) {
    Graph *graph = matcher->graph;
    if (pattern->variable != NO_VARIABLE && nodes[pattern->variable])
        return nodes[pattern->variable];
    if (pattern->constant) {
        Int128 *lanes = ARENA_ARRAY(graph->arena, Int128, pattern->shape.lanes);
        bool *undefined = ARENA_ARRAY(graph->arena, bool, pattern->shape.lanes);
        for (unsigned i = 0; i < pattern->shape.lanes; i++)
            undefined[i] = !evaluate_lane(graph, pattern, i, constants, &lanes[i]);
        return graph_constant(graph, pattern->shape, lanes, undefined);
    }
    Node contents = *matcher->root;
    bool is_sibling = pattern->member && pattern->operands.items == matcher->tile->root->operands.items;
    if (!is_sibling) {
        contents = (Node){pattern->op, .count = (unsigned)pattern->operands.count};
        contents.operands = ARENA_ARRAY(graph->arena, Node *, contents.count);
    }
    for (unsigned i = 0; !is_sibling && i < contents.count; i++) {
        contents.operands[i] = instantiate(matcher, nodes, pattern->operands.items[i], constants);
        if (!contents.operands[i])
            return NULL;
    }
    contents.shape = pattern->shape;
    contents.member = pattern->member;
    return pattern->op && (is_sibling || !pattern->alignment) ? graph_make(graph, contents) : NULL;
}

static bool finish(Matcher *matcher, const Definitions *constants) {
    Arena *arena = matcher->graph->arena;
    const TileRule *entry = matcher->tile->entry;

    VECTOR_EACH (constant, &entry->rule->constants)
        if (!formula_find(constants, name_of(constant->name)))
            return false;
    VECTOR_EACH (guard, &entry->rule->guards) {
        Formula formula = {.graph = matcher->graph};
        if (!formula_number(&formula, constants, *guard) || formula.has_failed)
            return false;
    }
    const Definitions *kept = formula_keep(arena, constants, NULL);
    size_t count = entry->rule->code.variables.count;
    Covering covering = {matcher->tile, (Node **)arena_copy(arena, (void *)matcher->nodes, count * sizeof(Node *)),
                         kept};
    for (size_t i = 0; i < count; i++) {
        if (entry->rule->code.variables.items[i].is_input || rule_is_result(entry->rule, i)) {
            covering.nodes[i] = i == matcher->tile->result
                                    ? matcher->root
                                    : instantiate(matcher, covering.nodes, entry->patterns[i], kept);
            if (!covering.nodes[i])
                return true;
        }
    }
    matcher->coverings++;
    matcher->found(matcher->context, &covering);
    return true;
}

static Int128 stated_value(const Equation *equation) {
    unsigned lane = 0;
    while (lane + 1 < equation->constant->shape.lanes && equation->constant->undefined[lane])
        lane++;
    Int128 value = equation->constant->lanes[lane];
    return equation->pattern->scale == 1
               ? value
               : number_cut(number_signed(value, equation->pattern->shape.lane_width) / equation->pattern->scale,
                            equation->pattern->shape.lane_width);
}

// First the constants that an operand states outright, and then the others, by trying small numbers.
static bool solve(Matcher *matcher, size_t step, const Definitions *constants) {
    if (step == 2 * matcher->equation_count)
        return finish(matcher, constants);
    bool is_first_pass = step < matcher->equation_count;
    const Equation *equation = &matcher->equations[step % matcher->equation_count];
    const Expression *expression = lane_of(equation->pattern->constant, 0)->expression;
    const Declaration *unknown = first_unknown(matcher->tile->entry->rule, expression, constants);
    bool is_stated = unknown && expression->kind == EXPRESSION_NAME;
    if (!unknown)
        return is_satisfied(matcher->graph, equation, constants) && solve(matcher, step + 1, constants);
    if (is_first_pass && !is_stated)
        return solve(matcher, step + 1, constants);
    unsigned width = unknown->type->shape.lane_width;
    Definitions guess = {name_of(unknown->name).hash, {.width = width}, constants};
    if (is_stated) {
        guess.value.number = number_cut(stated_value(equation), width);
        return solve(matcher, step, &guess);
    }
    if (equation->shuffle && width > WIDEST_GUESSED_MASK)
        return false;
    bool is_last = !first_unknown(matcher->tile->entry->rule, expression, &guess);
    for (Int128 end = 1 << MIN(width, 8); guess.value.number < end && ++matcher->steps < MOST_STEPS;
         guess.value.number++)
        if ((!is_last || is_satisfied(matcher->graph, equation, &guess)) && solve(matcher, step, &guess))
            return true;
    return false;
}

static void pursue(Matcher *matcher, const PendingMatch *goal);

static void pursue_with(Matcher *matcher, Equation equation, const PendingMatch *rest) {
    if (matcher->equation_count == MOST_CONSTANTS || !equation.constant->lanes)
        return;
    matcher->equations[matcher->equation_count++] = equation;
    pursue(matcher, rest);
    matcher->equation_count--;
}

// With one source, the rule's second is the first again, unless it is a constant.
static void pursue_shuffle(Matcher *matcher, const Pattern *pattern, Node *node, const PendingMatch *rest) {
    const Pattern *second = pattern->operands.items[1];
    bool is_lone = node_is_undefined(node->operands[1]);
    if (!shape_same(pattern->operands.items[0]->shape, node->operands[0]->shape))
        return;
    Pattern mask = *pattern->operands.items[2];
    mask.member = !second->constant;
    PendingMatch b = {second, node->operands[is_lone && !second->constant ? 0 : 1], rest};
    PendingMatch a = {pattern->operands.items[0], node->operands[0], &b};
    pursue_with(matcher, (Equation){&mask, node->operands[2], node}, &a);
}

static void pursue_operation(Matcher *matcher, const Pattern *pattern, Node *node, const PendingMatch *rest) {
    if (node->op != pattern->op || node->member != pattern->member || pattern->flags & ~node->flags ||
        node->count != pattern->operands.count || pattern->alignment > MAX(node->parameter, 1))
        return;
    if (node != matcher->root && node->flags & FLAG_READS &&
        (node->epoch != matcher->root->epoch || node->flags & FLAG_VOLATILE))
        return;
    if (node_is(node, OP_SHUFFLE)) {
        pursue_shuffle(matcher, pattern, node, rest);
        return;
    }
    PendingMatch goals[node->count + 1];
    for (unsigned i = 0; i < node->count; i++)
        goals[i] =
            (PendingMatch){pattern->operands.items[i], node->operands[i], i + 1 < node->count ? &goals[i + 1] : rest};
    pursue(matcher, node->count ? goals : rest);
}

// An integer of two registers whose upper bits are known is an extension of its lower ones, although the graph has
// simplified that away. NULL if the node is no such thing, or the pattern no such extension.
static Node *as_extension(Graph *graph, const Pattern *pattern, Node *node) {
    OpKind kind = pattern->op->kind;
    unsigned width = node->shape.lane_width;
    if ((kind != OP_ZEXT && kind != OP_SEXT) || node->shape.is_vector ||
        width <= graph->machine->target->layout.pointer_width ||
        2 * pattern->operands.items[0]->shape.lane_width != width)
        return NULL;
    unsigned from = node_is(node, kind) ? node->operands[0]->shape.lane_width : width;
    bool fits = from < width / 2 ||
                (width <= WORD_BITS && (kind == OP_ZEXT ? node->zeros >> width / 2 == bits_low_mask(width / 2)
                                                        : node->sign_bits > width / 2));
    if (!fits || from == width / 2)
        return NULL;
    Node *low = graph_resize(graph, kind, from < width / 2 ? node->operands[0] : node, width / 2);
    return graph_intern(graph, (Node){pattern->op, node->shape, .count = 1, .operands = &low});
}

static bool is_fixed(Graph *graph, const Pattern *pattern, Int128 *value) {
    const IrOperand *lane = pattern->constant ? lane_of(pattern->constant, 0) : NULL;
    return lane && !lane->index && (pattern->constant == lane || pattern->constant->elements.count == 1) &&
           evaluate_lane(graph, pattern, 0, NULL, value);
}

// A mask, or a pair of shifts that extends a sign, changes nothing if the node's bits are known to be so already.
// Returns the pattern under it, or NULL.
static const Pattern *without_idle_extension(Graph *graph, const Pattern *pattern, const Node *node) {
    const Pattern *const *operands = pattern->operands.items;
    Int128 value = 0;
    Int128 inner = 0;
    if (pattern->op->kind == OP_AND && node->zeros && is_fixed(graph, operands[1], &value))
        return (node->zeros | (uint64_t)value) == bits_low_mask(node->shape.lane_width) ? operands[0] : NULL;
    bool is_idle = pattern->op->kind == OP_ASHR && node->sign_bits > 1 && operands[0]->op &&
                   operands[0]->op->kind == OP_SHL && is_fixed(graph, operands[1], &value) &&
                   is_fixed(graph, operands[0]->operands.items[1], &inner) && value == inner && node->sign_bits > value;
    return is_idle ? operands[0]->operands.items[0] : NULL;
}

static void pursue_forms(Matcher *matcher, const PendingMatch *goal) {
    const Pattern *pattern = goal->pattern;
    NodeList forms = rewrites_inner_forms(matcher->graph, goal->node);
    VECTOR_EACH (form, &forms)
        pursue_operation(matcher, pattern, *form, goal->rest);
    Node *extension = as_extension(matcher->graph, pattern, goal->node);
    if (extension)
        pursue_operation(matcher, pattern, extension, goal->rest);
    const Pattern *bare = without_idle_extension(matcher->graph, pattern, goal->node);
    if (bare)
        pursue(matcher, &(PendingMatch){bare, goal->node, goal->rest});
    if (pattern->is_offset) {
        PendingMatch base = {pattern->operands.items[0], goal->node, goal->rest};
        pursue_with(matcher,
                    (Equation){pattern->operands.items[1], graph_number(matcher->graph, pattern->shape, 0), NULL},
                    &base);
    }
}

static void pursue(Matcher *matcher, const PendingMatch *goal) {
    if (matcher->coverings == MOST_COVERINGS)
        return;
    if (!goal) {
        solve(matcher, 0, NULL);
        return;
    }
    const Pattern *pattern = goal->pattern;
    if (!shape_same(pattern->shape, goal->node->shape))
        return;
    if (pattern->constant) {
        pursue_with(matcher, (Equation){pattern, goal->node, NULL}, goal->rest);
        return;
    }
    Node *unnamed = NULL;
    Node **bound = pattern->variable == NO_VARIABLE ? &unnamed : &matcher->nodes[pattern->variable];
    if (*bound) {
        if (*bound == goal->node)
            pursue(matcher, goal->rest);
        return;
    }
    *bound = goal->node;
    if (!pattern->op)
        pursue(matcher, goal->rest);
    else if (pattern == matcher->tile->root)
        pursue_operation(matcher, pattern, goal->node, goal->rest);
    else
        pursue_forms(matcher, goal);
    *bound = NULL;
}

void matcher_cover(Graph *graph, const Tile *tile, Node *root, CoveringFound *found, void *context) {
    if (!shape_same(tile->root->shape, root->shape) || tile->entry->rule->code.variables.count > MOST_VARIABLES)
        return;
    Matcher matcher = {graph, tile, root, found, context, .coverings = 0};
    pursue(&matcher, &(PendingMatch){tile->root, root, NULL});
}
