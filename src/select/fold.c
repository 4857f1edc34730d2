// What can be known of a node when it is made: its value if its operands are constants, and otherwise some bits.
#include "base/text.h"
#include "ir/run.h"
#include "select/graph.h"

typedef struct {
    Graph *graph;
    const Node *node;
    Arena *scratch;
    Diagnostics diagnostics;
    Node *result;
} Folding;

static IrOperand operand_of(Arena *arena, const Node *constant) {
    unsigned width = constant->shape.lane_width;
    uint64_t *words = ARENA_ARRAY(arena, uint64_t, bits_word_count(shape_width(constant->shape)) + 1);
    for (unsigned i = 0; i < constant->shape.lanes; i++) {
        for (unsigned low = 0; low < width; low += WORD_BITS) {
            uint64_t word = (uint64_t)(constant->lanes[i] >> MIN(low, NUMBER_BITS - 1));
            bits_copy(words, i * width + low, &word, 0, MIN(width - low, WORD_BITS));
        }
    }
    return (IrOperand){.kind = IR_OPERAND_BITS, .type = type_of_shape(arena, constant->shape), .words = words};
}

static bool read_lane(Bits bits, unsigned width, unsigned lane, Int128 *number) {
    uint64_t words[2] = {0};
    bits_copy(words, 0, bits.words, lane * width, MIN(width, NUMBER_BITS));
    *number = (Int128)((UInt128)words[1] << WORD_BITS | words[0]);
    for (unsigned i = NUMBER_BITS; i < width; i++)
        if (bits_get(bits, lane * width + i) != (*number < 0))
            return false;
    return true;
}

// A lane stays open if the operation only moves an undefined one.
static bool stays_undefined(const Node *node, unsigned lane) {
    return (node_is(node, OP_TRUNC) || node_is(node, OP_SEXT)) && node->operands[0]->undefined[lane];
}

static void run_definition(void *context) {
    Folding *folding = context;
    const Node *node = folding->node;
    const Platform *platform = folding->graph->machine->platform;
    Arena *arena = folding->scratch;
    IrInstruction instruction = {.type = type_of_shape(arena, node->shape), .text = ""};
    for (unsigned i = 0; i < node->count; i++)
        VECTOR_PUSH(arena, &instruction.operands, operand_of(arena, node->operands[i]));
    instruction.operation =
        ir_operations_choose(platform->operations, node->op->overloads, &instruction, &folding->diagnostics);
    if (!instruction.operation)
        return;
    IrCode code = {0};
    VECTOR_PUSH(arena, &code.variables, (IrVariable){.name = "", .type = instruction.type});
    IrRun *run = ir_create(terms_create(arena, false), platform->target->layout, &code, NULL, &folding->diagnostics);
    ir_execute(run, &instruction);
    IrValue value = run->values[0];
    if (!term_is_constant(value.bits) || !term_is_constant(value.poison) || run->host.memory.accesses.count)
        return;
    Int128 *lanes = ARENA_ARRAY(arena, Int128, node->shape.lanes);
    bool *undefined = ARENA_ARRAY(arena, bool, node->shape.lanes);
    for (unsigned i = 0; i < node->shape.lanes; i++) {
        undefined[i] = bits_get(term_bits(value.poison), i) || (node->shape.is_vector && stays_undefined(node, i));
        if (!read_lane(term_bits(value.bits), node->shape.lane_width, i, &lanes[i]))
            return;
    }
    folding->result = graph_constant(folding->graph, node->shape, lanes, undefined);
}

Node *graph_evaluate(Graph *graph, const Node *node) {
    if (!node->op->overloads || !node->shape.lanes || node->member || node->flags & FLAG_READS)
        return NULL;
    for (unsigned i = 0; i < node->count; i++)
        if (!node->operands[i]->lanes)
            return NULL;
    Arena *scratch = arena_create();
    Folding folding = {graph, node, scratch, {.arena = scratch}, NULL};
    diagnostics_try(&folding.diagnostics, run_definition, &folding);
    arena_destroy(scratch);
    return folding.result;
}

static unsigned leading_ones(uint64_t bits, unsigned width) {
    uint64_t others = ~bits & bits_low_mask(width);
    return others ? width - bits_needed(others) : width;
}

static void derive_of_constant(Node *node) {
    unsigned width = node->shape.lane_width;
    node->zeros = UINT64_MAX;
    node->sign_bits = width;
    for (unsigned i = 0; i < node->shape.lanes; i++) {
        uint64_t bits = (uint64_t)node->lanes[i];
        node->zeros &= node->undefined[i] ? 0 : ~bits;
        node->sign_bits = MIN(node->sign_bits, MAX(leading_ones(bits, width), leading_ones(~bits, width)));
        node->sign_bits = node->undefined[i] ? 1 : node->sign_bits;
    }
}

static void derive_of_shift(Node *node, const Node *a) {
    unsigned width = node->shape.lane_width;
    Int128 amount = 0;
    if (!node_is_uniform(node->operands[1], &amount) || amount < 0 || amount >= width)
        return;
    unsigned by = (unsigned)amount;
    if (node_is(node, OP_SHL))
        node->zeros = a->zeros << by | bits_low_mask(by);
    else if (node_is(node, OP_LSHR))
        node->zeros = a->zeros >> by | ~bits_low_mask(width - by);
    else
        node->sign_bits = MIN(width, a->sign_bits + by);
}

// Each lane is one of those of the two.
static void derive_of_either(Node *node, const Node *a, const Node *b) {
    node->zeros = a->zeros & b->zeros;
    node->sign_bits = MIN(a->sign_bits, b->sign_bits);
}

static void derive_of_intrinsic(Node *node, const Node *a, const Node *b) {
    const char *name = node->op->name;
    unsigned width = node->shape.lane_width;
    if (text_equal(name, "llvm.bswap"))
        node->zeros = __builtin_bswap64(a->zeros) >> (WORD_BITS - width);
    else if (text_equal(name, "llvm.ctpop") || text_equal(name, "llvm.ctlz") || text_equal(name, "llvm.cttz"))
        node->zeros = ~bits_low_mask(bits_needed(width));
    else if (text_equal(name, "llvm.umin"))
        node->zeros = ~bits_low_mask(width - MAX(leading_ones(a->zeros, width), leading_ones(b->zeros, width)));
    else if (text_equal(name, "llvm.umax") || text_equal(name, "llvm.smin") || text_equal(name, "llvm.smax"))
        derive_of_either(node, a, b);
}

static void derive_of_operation(Node *node, const Node *a, const Node *b) {
    unsigned width = node->shape.lane_width;
    unsigned from = a->shape.lane_width;
    switch (node->op->kind) {
    case OP_ZEXT:
        node->zeros = a->zeros | ~bits_low_mask(from);
        break;
    case OP_SEXT:
        node->zeros = a->zeros;
        node->sign_bits = a->sign_bits + width - from;
        break;
    case OP_TRUNC:
        node->zeros = a->zeros;
        node->sign_bits = a->sign_bits > from - width ? a->sign_bits - (from - width) : 1;
        break;
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        node->zeros = node_is(node, OP_AND) ? a->zeros | b->zeros : a->zeros & b->zeros;
        node->sign_bits = MIN(a->sign_bits, b->sign_bits);
        break;
    case OP_SELECT:
        derive_of_either(node, node->operands[1], b);
        break;
    case OP_EXTRACT:
        derive_of_either(node, a, a);
        break;
    case OP_SHUFFLE:
        if (!memchr(b->undefined, true, b->shape.lanes))
            derive_of_either(node, a, node_is_undefined(node->operands[1]) ? a : node->operands[1]);
        break;
    case OP_OTHER:
        derive_of_intrinsic(node, a, b);
        break;
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        derive_of_shift(node, a);
        break;
    default:
        break;
    }
}

void graph_derive_facts(Node *node) {
    unsigned width = node->shape.lane_width;
    node->sign_bits = 1;
    if (!node->shape.lanes || width > WORD_BITS || node->shape.kind != LANE_INTEGER)
        return;
    if (node->lanes)
        derive_of_constant(node);
    else if (node->count)
        derive_of_operation(node, node->operands[0], node->operands[node->count - 1]);
    node->zeros &= bits_low_mask(width);
    node->sign_bits = MAX(node->sign_bits, leading_ones(node->zeros, width));
}
