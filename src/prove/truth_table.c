#include "prove/truth_table.h"

#include <math.h>

enum {
    INPUTS_IN_A_WORD = 6,
    INPUTS_IN_A_BLOCK = 10,
    BLOCK_WORDS = 1 << (INPUTS_IN_A_BLOCK - INPUTS_IN_A_WORD),
    BLOCKS_BETWEEN_CLOCK_CHECKS = 64,
    MOST_INPUTS = 40,
};

static const double EFFORT_PER_BLOCK = 6e-9;

// One gate's values in consecutive rows of the table.
typedef struct {
    uint64_t words[BLOCK_WORDS];
} Block;

static uint64_t block_count(const Cone *cone) {
    return UINT64_C(1) << (MAX(cone->inputs.count, (size_t)INPUTS_IN_A_BLOCK) - INPUTS_IN_A_BLOCK);
}

double truth_table_effort(const Cone *cone) {
    if (cone->inputs.count > MOST_INPUTS)
        return INFINITY;
    return (double)block_count(cone) * (double)(cone->gates.count + cone->inputs.count) * EFFORT_PER_BLOCK;
}

// In row r, input i is bit i of r.
static void set_input(Block *block, size_t input, uint64_t block_index) {
    for (unsigned i = 0; i < BLOCK_WORDS; i++)
        block->words[i] = input < INPUTS_IN_A_WORD
                              ? ~(UINT64_MAX / ((UINT64_C(1) << (1U << input)) + 1))
                              : -((block_index * BLOCK_WORDS + i) >> (input - INPUTS_IN_A_WORD) & 1);
}

// It is inlined for each kind, so that the loop has no branch.
static inline void run_as(GateKind kind, const Wire *inputs, const Block *blocks, uint64_t *restrict result) {
    const uint64_t *a = blocks[wire_gate(inputs[0])].words;
    const uint64_t *b = blocks[wire_gate(inputs[1])].words;
    const uint64_t *c = blocks[wire_gate(inputs[2])].words;
    uint64_t flips[GATE_INPUTS];
    for (unsigned i = 0; i < GATE_INPUTS; i++)
        flips[i] = -(uint64_t)wire_is_inverted(inputs[i]);
    for (unsigned i = 0; i < BLOCK_WORDS; i++)
        result[i] = gate_evaluate(kind, a[i] ^ flips[0], b[i] ^ flips[1], c[i] ^ flips[2]);
}

static void run(const Gate *gate, const Block *blocks, Block *result) {
    if (gate->kind == GATE_AND)
        run_as(GATE_AND, gate->inputs, blocks, result->words);
    else if (gate->kind == GATE_XOR)
        run_as(GATE_XOR, gate->inputs, blocks, result->words);
    else if (gate->kind == GATE_SELECT)
        run_as(GATE_SELECT, gate->inputs, blocks, result->words);
    else
        run_as(GATE_MAJORITY, gate->inputs, blocks, result->words);
}

static bool find_row(const Cone *cone, const Block *blocks, uint64_t *values) {
    for (unsigned i = 0; i < BLOCK_WORDS; i++) {
        uint64_t rows = blocks[wire_gate(cone->output)].words[i] ^ -(uint64_t)wire_is_inverted(cone->output);
        if (!rows)
            continue;
        VECTOR_EACH (input, &cone->inputs)
            values[*input] = -(blocks[*input].words[i] >> __builtin_ctzll(rows) & 1);
        return true;
    }
    return false;
}

AnswerKind truth_table_search(const Cone *cone, Meter *meter, uint64_t *values) {
    Arena *scratch = arena_create();
    Block *blocks = ARENA_ARRAY(scratch, Block, cone->circuit->gates.count);
    AnswerKind kind = ANSWER_UNSATISFIABLE;
    uint64_t done = 0;
    for (; done < block_count(cone) && kind == ANSWER_UNSATISFIABLE; done++) {
        for (size_t i = 0; i < cone->inputs.count; i++)
            if (!done || i >= INPUTS_IN_A_BLOCK)
                set_input(&blocks[cone->inputs.items[i]], i, done);
        VECTOR_EACH (index, &cone->gates)
            run(&cone->circuit->gates.items[*index], blocks, &blocks[*index]);
        if (find_row(cone, blocks, values))
            kind = ANSWER_SATISFIABLE;
        else if ((done + 1) % BLOCKS_BETWEEN_CLOCK_CHECKS == 0 && meter_is_spent(meter))
            kind = ANSWER_UNKNOWN;
    }
    meter->effort += truth_table_effort(cone) * (double)done / (double)block_count(cone);
    arena_destroy(scratch);
    return kind;
}
