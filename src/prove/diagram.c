#include "prove/diagram.h"

#include "base/map.h"

#include <assert.h>
#include <limits.h>

enum {
    MOST_STEPS = 1 << 19,
    MOST_STEERING_INPUTS = 14,
    SUPPORT_WORDS = 4,
    FEWEST_STEPS = 64,
    MOST_INPUTS = 4096, // The recursion is as deep.
};

static const double EFFORT_PER_STEP = 1e-7;

// An edge is written as a Wire, with node 0 for false. A node's `low` edge is never inverted.
typedef struct {
    unsigned level; // That of its input. The top is 0.
    Wire low;
    Wire high;
} Node;

typedef struct {
    Wire operands[GATE_INPUTS];
    Wire result;
} Computed;

typedef struct {
    Arena *arena;
    VECTOR(Node) nodes;
    unsigned *table;
    size_t table_mask;
    Computed *computed;
    size_t computed_mask;
    size_t steps; // Each makes at most one node. Past the limit, no result means anything.
    size_t most_steps;
} Diagram;

static size_t hash_of(unsigned a, unsigned b, unsigned c) {
    return hash_mix(hash_mix(0, (uint64_t)a << 32 | b), c);
}

static Wire make_node(Diagram *diagram, unsigned level, Wire low, Wire high) {
    if (low == high)
        return low;
    Wire inversion = wire_is_inverted(low);
    Node node = {level, low ^ inversion, high ^ inversion};
    size_t index = hash_of(level, node.low, node.high) & diagram->table_mask;
    while (diagram->table[index] && memcmp(&diagram->nodes.items[diagram->table[index]], &node, sizeof node) != 0)
        index = (index + 1) & diagram->table_mask;
    if (!diagram->table[index]) {
        diagram->table[index] = (unsigned)diagram->nodes.count;
        VECTOR_PUSH(diagram->arena, &diagram->nodes, node);
    }
    return diagram->table[index] * 2 ^ inversion;
}

static unsigned level_of(const Diagram *diagram, Wire edge) {
    return diagram->nodes.items[wire_gate(edge)].level;
}

// The function with the input at that level fixed. No input above it matters to the function.
static Wire cofactor(const Diagram *diagram, Wire edge, unsigned level, bool value) {
    const Node *node = &diagram->nodes.items[wire_gate(edge)];
    return node->level == level ? (value ? node->high : node->low) ^ wire_is_inverted(edge) : edge;
}

static Wire choose(Diagram *diagram, Wire condition, Wire then, Wire otherwise) {
    if (wire_is_inverted(condition))
        return choose(diagram, wire_not(condition), otherwise, then);
    then = wire_gate(then) == wire_gate(condition) ? wire_not(then ^ condition) : then;
    otherwise = wire_gate(otherwise) == wire_gate(condition) ? otherwise ^ condition : otherwise;
    if (condition == WIRE_FALSE || then == otherwise)
        return otherwise;
    if (!wire_gate(then) && !wire_gate(otherwise))
        return condition ^ otherwise;
    if (wire_is_inverted(otherwise))
        return wire_not(choose(diagram, condition, wire_not(then), wire_not(otherwise)));
    Computed *entry = &diagram->computed[hash_of(condition, then, otherwise) & diagram->computed_mask];
    if (entry->operands[0] == condition && entry->operands[1] == then && entry->operands[2] == otherwise)
        return entry->result;
    if (++diagram->steps > diagram->most_steps)
        return WIRE_FALSE;
    unsigned level = MIN(MIN(level_of(diagram, condition), level_of(diagram, then)), level_of(diagram, otherwise));
    Wire halves[2];
    for (int value = 0; value <= 1; value++)
        halves[value] = choose(diagram, cofactor(diagram, condition, level, value),
                               cofactor(diagram, then, level, value), cofactor(diagram, otherwise, level, value));
    *entry = (Computed){{condition, then, otherwise}, make_node(diagram, level, halves[0], halves[1])};
    return entry->result;
}

static Wire edge_of(const Wire *edges, Wire wire) {
    return edges[wire_gate(wire)] ^ wire_is_inverted(wire);
}

static Wire apply(Diagram *diagram, const Gate *gate, const Wire *edges) {
    Wire a = edge_of(edges, gate->inputs[0]);
    Wire b = edge_of(edges, gate->inputs[1]);
    Wire c = edge_of(edges, gate->inputs[2]);
    if (gate->kind == GATE_XOR)
        return choose(diagram, a, wire_not(b), b);
    if (gate->kind == GATE_MAJORITY)
        return choose(diagram, choose(diagram, a, wire_not(b), b), c, a);
    return choose(diagram, a, b, c); // An `and` has false for its third input.
}

// The inputs that a gate depends on. Those of a large circuit share bits, which only makes the order worse.
typedef struct {
    uint64_t words[SUPPORT_WORDS];
} Support;

// Marks the gates under each selection's condition, if that depends on few inputs, as the amount of a shift does.
static bool *find_steering(Arena *arena, const Cone *cone) {
    const Gate *gates = cone->circuit->gates.items;
    Support *supports = ARENA_ARRAY(arena, Support, cone->circuit->gates.count);
    bool *steers = ARENA_ARRAY(arena, bool, cone->circuit->gates.count);
    for (size_t i = 0; i < cone->inputs.count; i++)
        supports[cone->inputs.items[i]].words[i / WORD_BITS % SUPPORT_WORDS] = UINT64_C(1) << i % WORD_BITS;
    VECTOR_EACH (index, &cone->gates) {
        const Gate *gate = &gates[*index];
        for (unsigned i = 0; i < GATE_INPUTS; i++)
            for (unsigned j = 0; j < SUPPORT_WORDS; j++)
                supports[*index].words[j] |= supports[wire_gate(gate->inputs[i])].words[j];
        unsigned condition = wire_gate(gate->inputs[0]);
        if (gate->kind == GATE_SELECT && !steers[condition])
            steers[condition] =
                bits_count_ones((Bits){supports[condition].words, SUPPORT_WORDS * WORD_BITS}) <= MOST_STEERING_INPUTS;
    }
    for (size_t i = cone->gates.count; i-- > 0;)
        for (unsigned j = 0; j < GATE_INPUTS && steers[cone->gates.items[i]]; j++)
            steers[wire_gate(gates[cone->gates.items[i]].inputs[j])] = true;
    return steers;
}

// The inputs from the top down: those that steer, and then the others.
static GateList order_inputs(Arena *arena, const Cone *cone) {
    const bool *steers = find_steering(arena, cone);
    GateList order = {0};
    for (int wanted = 1; wanted >= 0; wanted--)
        for (size_t i = cone->inputs.count; i-- > 0;)
            if (steers[cone->inputs.items[i]] == wanted)
                VECTOR_PUSH(arena, &order, cone->inputs.items[i]);
    return order;
}

// Every edge but false has a path to true.
static void follow_path(const Diagram *diagram, Wire edge, const GateList *order, uint64_t *values) {
    while (edge != WIRE_TRUE) {
        unsigned level = level_of(diagram, edge);
        assert(order->items && level < order->count);
        bool value = cofactor(diagram, edge, level, false) == WIRE_FALSE;
        values[order->items[level]] = -(uint64_t)value;
        edge = cofactor(diagram, edge, level, value);
    }
}

double diagram_most_effort(void) {
    return MOST_STEPS * EFFORT_PER_STEP;
}

AnswerKind diagram_search(const Cone *cone, Meter *meter, uint64_t *values) {
    double allowed = MIN(meter_left(meter) / EFFORT_PER_STEP, (double)MOST_STEPS);
    if (allowed < (double)(FEWEST_STEPS + cone->gates.count) || cone->inputs.count > MOST_INPUTS)
        return ANSWER_UNKNOWN;
    Arena *arena = arena_create();
    Diagram diagram = {.arena = arena, .most_steps = (size_t)allowed};
    diagram.table_mask = bits_low_mask(bits_needed((diagram.most_steps + cone->inputs.count) * 3 / 2));
    diagram.table = ARENA_ARRAY(arena, unsigned, diagram.table_mask + 1);
    diagram.computed_mask = diagram.table_mask / 8;
    diagram.computed = ARENA_ARRAY(arena, Computed, diagram.computed_mask + 1);
    VECTOR_PUSH(arena, &diagram.nodes, (Node){.level = UINT_MAX});

    GateList order = order_inputs(arena, cone);
    Wire *edges = ARENA_ARRAY(arena, Wire, cone->circuit->gates.count);
    for (unsigned level = 0; level < order.count; level++)
        edges[order.items[level]] = make_node(&diagram, level, WIRE_FALSE, WIRE_TRUE);
    for (size_t i = 0; i < cone->gates.count && diagram.steps <= diagram.most_steps; i++)
        edges[cone->gates.items[i]] = apply(&diagram, &cone->circuit->gates.items[cone->gates.items[i]], edges);

    Wire output = edge_of(edges, cone->output);
    AnswerKind kind = diagram.steps > diagram.most_steps ? ANSWER_UNKNOWN
                      : output == WIRE_FALSE             ? ANSWER_UNSATISFIABLE
                                                         : ANSWER_SATISFIABLE;
    if (kind == ANSWER_SATISFIABLE)
        follow_path(&diagram, output, &order, values);
    meter->effort += (double)diagram.steps * EFFORT_PER_STEP;
    arena_destroy(arena);
    return kind;
}
