// Boolean circuits. Gates are hash-consed and simplified as they are built, so equal wiring gives equal wires.
#pragma once

#include "base/random.h"
#include "base/vector.h"

#include <stdbool.h>

// Twice a gate's index, plus one if its output is inverted. A gate comes after the gates that it reads.
typedef unsigned Wire;

enum {
    WIRE_FALSE = 0,
    WIRE_TRUE = 1,
    GATE_INPUTS = 3,
};

typedef enum {
    GATE_FALSE, // Only gate 0.
    GATE_INPUT,
    GATE_AND,
    GATE_XOR,
    GATE_SELECT,   // The first input picks the second or the third.
    GATE_MAJORITY, // The carry of an adder.
} GateKind;

typedef struct {
    GateKind kind;
    Wire inputs[GATE_INPUTS]; // Those that it does not read are WIRE_FALSE.
} Gate;

typedef VECTOR(unsigned) GateList;

typedef struct {
    Arena *arena;
    VECTOR(Gate) gates;
    unsigned *table;
    size_t capacity;
} Circuit;

// The gates that one wire depends on, but for gate 0, with each after its inputs.
typedef struct {
    const Circuit *circuit;
    Wire output;
    GateList inputs;
    GateList gates; // The others.
} Cone;

static inline Wire wire_not(Wire wire) {
    return wire ^ 1;
}

static inline unsigned wire_gate(Wire wire) {
    return wire >> 1;
}

static inline bool wire_is_inverted(Wire wire) {
    return wire & 1;
}

Circuit *circuit_create(Arena *arena);
Wire circuit_input(Circuit *circuit);
Wire circuit_and(Circuit *circuit, Wire a, Wire b);
Wire circuit_or(Circuit *circuit, Wire a, Wire b);
Wire circuit_xor(Circuit *circuit, Wire a, Wire b);
Wire circuit_select(Circuit *circuit, Wire condition, Wire then, Wire otherwise);
Wire circuit_majority(Circuit *circuit, Wire a, Wire b, Wire c);

Cone circuit_cone(const Circuit *circuit, Wire output);

// A gate's output on 64 patterns at once.
static inline uint64_t gate_evaluate(GateKind kind, uint64_t a, uint64_t b, uint64_t c) {
    switch (kind) {
    case GATE_AND:
        return a & b;
    case GATE_XOR:
        return a ^ b;
    case GATE_SELECT:
        return (a & b) | (~a & c);
    default:
        return (a & b) | (c & (a | b));
    }
}

// `values` has 64 patterns for each gate.
static inline uint64_t wire_value(const uint64_t *values, Wire wire) {
    return values[wire_gate(wire)] ^ -(uint64_t)wire_is_inverted(wire);
}

// Computes the values of all the other gates from those of the inputs.
void circuit_simulate(const Circuit *circuit, uint64_t *values);
