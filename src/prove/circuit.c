#include "prove/circuit.h"

#include "base/map.h"

enum {
    FIRST_CAPACITY = 1024,
};

Circuit *circuit_create(Arena *arena) {
    Circuit *circuit = ARENA_NEW(arena, Circuit);
    *circuit = (Circuit){.arena = arena, .capacity = FIRST_CAPACITY};
    circuit->table = ARENA_ARRAY(arena, unsigned, circuit->capacity);
    VECTOR_PUSH(arena, &circuit->gates, (Gate){.kind = GATE_FALSE});
    return circuit;
}

Wire circuit_input(Circuit *circuit) {
    VECTOR_PUSH(circuit->arena, &circuit->gates, (Gate){.kind = GATE_INPUT});
    return (Wire)(circuit->gates.count - 1) * 2;
}

// The entry that holds the gate, or the empty one where it belongs.
static unsigned *find(const Circuit *circuit, const Gate *gate) {
    uint64_t hash = hash_mix(gate->kind, (uint64_t)gate->inputs[0] << 32 | gate->inputs[1]);
    size_t index = hash_mix(hash, gate->inputs[2]) & (circuit->capacity - 1);
    while (circuit->table[index] && memcmp(&circuit->gates.items[circuit->table[index]], gate, sizeof(Gate)) != 0)
        index = (index + 1) & (circuit->capacity - 1);
    return &circuit->table[index];
}

static void grow_table(Circuit *circuit) {
    while (circuit->gates.count * 2 >= circuit->capacity)
        circuit->capacity *= 4;
    circuit->table = ARENA_ARRAY(circuit->arena, unsigned, circuit->capacity);
    for (unsigned i = 1; i < circuit->gates.count; i++)
        if (circuit->gates.items[i].kind != GATE_INPUT)
            *find(circuit, &circuit->gates.items[i]) = i;
}

static Wire intern(Circuit *circuit, Gate gate) {
    if (circuit->gates.count * 2 >= circuit->capacity)
        grow_table(circuit);
    unsigned *entry = find(circuit, &gate);
    if (!*entry) {
        *entry = (unsigned)circuit->gates.count;
        VECTOR_PUSH(circuit->arena, &circuit->gates, gate);
    }
    return *entry * 2;
}

Wire circuit_and(Circuit *circuit, Wire a, Wire b) {
    Wire low = MIN(a, b);
    Wire high = MAX(a, b);
    if (low == WIRE_FALSE || low == wire_not(high))
        return WIRE_FALSE;
    return low == WIRE_TRUE || low == high ? high : intern(circuit, (Gate){GATE_AND, {low, high}});
}

Wire circuit_or(Circuit *circuit, Wire a, Wire b) {
    return wire_not(circuit_and(circuit, wire_not(a), wire_not(b)));
}

// Its inputs are never inverted.
Wire circuit_xor(Circuit *circuit, Wire a, Wire b) {
    Wire inversion = wire_is_inverted(a ^ b);
    Wire low = wire_gate(MIN(a, b)) * 2;
    Wire high = wire_gate(MAX(a, b)) * 2;
    if (low == high)
        return inversion;
    return inversion ^ (low == WIRE_FALSE ? high : intern(circuit, (Gate){GATE_XOR, {low, high}}));
}

// Its first two inputs are never inverted.
Wire circuit_select(Circuit *circuit, Wire condition, Wire then, Wire otherwise) {
    if (wire_is_inverted(condition))
        return circuit_select(circuit, wire_not(condition), otherwise, then);
    if (condition == WIRE_FALSE || then == otherwise)
        return otherwise;
    if (wire_is_inverted(then))
        return wire_not(circuit_select(circuit, condition, wire_not(then), wire_not(otherwise)));
    if (then == WIRE_FALSE)
        return circuit_and(circuit, wire_not(condition), otherwise);
    if (then == condition)
        return circuit_or(circuit, condition, otherwise);
    if (otherwise == WIRE_FALSE || otherwise == condition)
        return circuit_and(circuit, condition, then);
    if (otherwise == WIRE_TRUE || otherwise == wire_not(condition))
        return circuit_or(circuit, wire_not(condition), then);
    if (otherwise == wire_not(then))
        return circuit_xor(circuit, condition, otherwise);
    return intern(circuit, (Gate){GATE_SELECT, {condition, then, otherwise}});
}

// Its inputs are sorted and the first is never inverted, so a - b and b - a share their carries where they can.
Wire circuit_majority(Circuit *circuit, Wire a, Wire b, Wire c) {
    Wire low = MIN(MIN(a, b), c);
    Wire high = MAX(MAX(a, b), c);
    Wire middle = a ^ b ^ c ^ low ^ high;
    if (low == middle || middle == high)
        return middle;
    if (low == wire_not(middle))
        return high;
    if (middle == wire_not(high))
        return low;
    if (wire_is_inverted(low))
        return wire_not(circuit_majority(circuit, wire_not(a), wire_not(b), wire_not(c)));
    return low == WIRE_FALSE ? circuit_and(circuit, middle, high)
                             : intern(circuit, (Gate){GATE_MAJORITY, {low, middle, high}});
}

Cone circuit_cone(const Circuit *circuit, Wire output) {
    Arena *arena = circuit->arena;
    Cone cone = {.circuit = circuit, .output = output};
    bool *is_listed = ARENA_ARRAY(arena, bool, circuit->gates.count);
    is_listed[0] = true;
    GateList stack = {0};
    if (wire_gate(output))
        VECTOR_PUSH(arena, &stack, wire_gate(output));
    while (stack.count) {
        unsigned index = VECTOR_LAST(&stack);
        const Gate *gate = &circuit->gates.items[index];
        unsigned next = 0;
        while (next < GATE_INPUTS && is_listed[wire_gate(gate->inputs[next])])
            next++;
        if (next < GATE_INPUTS) {
            VECTOR_PUSH(arena, &stack, wire_gate(gate->inputs[next]));
            continue;
        }
        is_listed[index] = true;
        GateList *list = gate->kind == GATE_INPUT ? &cone.inputs : &cone.gates;
        VECTOR_PUSH(arena, list, index);
        stack.count--;
    }
    return cone;
}

void circuit_simulate(const Circuit *circuit, uint64_t *values) {
    values[0] = 0;
    for (size_t i = 1; i < circuit->gates.count; i++) {
        const Gate *gate = &circuit->gates.items[i];
        if (gate->kind != GATE_INPUT)
            values[i] = gate_evaluate(gate->kind, wire_value(values, gate->inputs[0]),
                                      wire_value(values, gate->inputs[1]), wire_value(values, gate->inputs[2]));
    }
}
