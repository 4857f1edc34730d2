#include "select/bytes.h"

#include "base/text.h"
#include "select/pieces.h"
#include "targets/convention.h"

enum {
    MOST_BYTES = 8,
    MOST_CONSTANT_BYTES = 4, // A longer constant may take more instructions to build than its stores did.
    DEEPEST_FIELD = 4,
};

// A byte of a node's value. It is zero if there is no source.
typedef struct {
    Node *source;
    unsigned index;
} Byte;

typedef struct {
    const Node *base;
    int64_t offset;
} Address;

static Address address_of(const Node *access) {
    const Node *pointer = access->operands[access->count - 1];
    if (!node_is(pointer, OP_ADD) || !pointer->operands[1]->lanes)
        return (Address){pointer, 0};
    return (Address){pointer->operands[0],
                     (int64_t)number_signed(pointer->operands[1]->lanes[0], pointer->shape.lane_width)};
}

// How far `b` lies above `a`. Addresses wrap.
static uint64_t distance(Address a, Address b) {
    return (uint64_t)b.offset - (uint64_t)a.offset;
}

// 0 unless it is an integer of whole bytes, and has few enough.
static unsigned byte_count(const Node *node) {
    Shape shape = node->shape;
    bool suits = !shape.is_vector && shape.kind == LANE_INTEGER && shape.lane_width % 8 == 0;
    return suits && shape.lane_width <= 8 * MOST_BYTES ? shape.lane_width / 8 : 0;
}

static bool is_zero(const Node *node, unsigned index) {
    return (uint8_t)(node->zeros >> 8 * index) == UINT8_MAX;
}

static bool is_plain_load(const Node *node) {
    return node_is(node, OP_LOAD) && node->flags == FLAG_READS;
}

// The byte of an operand that the node passes on, or one with no source.
static Byte step_back(Byte byte) {
    const Node *node = byte.source;
    if (!node->count)
        return (Byte){0};
    Node *a = node->operands[0];
    Node *b = node->operands[node->count - 1];
    unsigned shift = b->lanes && b->lanes[0] % 8 == 0 ? (unsigned)MIN(b->lanes[0] / 8, MOST_BYTES) : MOST_BYTES;
    switch (node->op->kind) {
    case OP_OR:
    case OP_XOR:
        return (Byte){is_zero(b, byte.index) ? a : is_zero(a, byte.index) ? b : NULL, byte.index};
    case OP_AND:
        return (Byte){b->lanes && (uint8_t)(b->lanes[0] >> 8 * byte.index) == UINT8_MAX ? a : NULL, byte.index};
    case OP_SHL:
        return (Byte){a, byte.index - shift};
    case OP_LSHR:
    case OP_ASHR:
        return (Byte){a, byte.index + shift};
    case OP_ZEXT:
    case OP_SEXT:
    case OP_TRUNC:
        return (Byte){a, byte.index};
    default:
        return (Byte){text_equal(node->op->name, "llvm.bswap") ? a : NULL, byte_count(node) - 1 - byte.index};
    }
}

static Byte trace(Node *node, unsigned index) {
    Byte byte = {node, index};
    while (!is_zero(byte.source, byte.index)) {
        Byte earlier = step_back(byte);
        if (!earlier.source || earlier.index >= byte_count(earlier.source))
            return byte;
        byte = earlier;
    }
    return (Byte){0};
}

// Whether `b` lies so many bytes above `a`, in one value or in memory.
static bool lies_above(Byte a, Byte b, unsigned count) {
    if (!a.source || !b.source || a.source == b.source)
        return a.source && b.source && b.index == a.index + count;
    if (!is_plain_load(a.source) || !is_plain_load(b.source) || a.source->epoch != b.source->epoch)
        return false;
    Address low = address_of(a.source);
    Address high = address_of(b.source);
    return low.base == high.base && distance(low, high) + b.index == a.index + count;
}

static bool is_allowed(const Graph *graph, const Node *access, unsigned count) {
    const Recipe *transfer = target_info_recipe(graph->machine, RECIPE_TRANSFER, NULL, NULL);
    bool is_strict =
        target_feature(graph->machine->target, "strict-align") && function_has(graph->function, "strict-align");
    return access->parameter >= count || (transfer && !transfer->is_aligned && !is_strict);
}

// The integer with these bytes, if they are a run in either direction. Otherwise NULL.
static Node *join(Graph *graph, const Byte *bytes, unsigned count) {
    bool ascends = true;
    bool descends = count > 1;
    for (unsigned i = 0; i < count; i++) {
        ascends &= lies_above(bytes[0], bytes[i], i);
        descends &= lies_above(bytes[count - 1], bytes[count - 1 - i], i);
    }
    Byte first = bytes[ascends ? 0 : count - 1];
    if (!first.source || (!ascends && !descends) || count != round_up_to_power(count))
        return NULL;
    Node *run = NULL;
    if (is_plain_load(first.source)) {
        run = pieces_load(graph, first.source, shape_integer(8 * count), first.index);
        if (!is_allowed(graph, run, count))
            return NULL;
    } else {
        run = graph_field(graph, first.source, 8 * first.index, 8 * count);
    }
    return ascends ? run
                   : graph_make(graph,
                                (Node){ops_named(graph->ops, "llvm.bswap"), run->shape, .count = 1, .operands = &run});
}

static Node *join_part(Graph *graph, Node *node, unsigned first, unsigned count) {
    Byte bytes[MOST_BYTES] = {0};
    for (unsigned i = 0; i < count; i++)
        bytes[i] = trace(node, first + i);
    return join(graph, bytes, count);
}

Node *bytes_combine(Graph *graph, Node *node) {
    unsigned count = node_is(node, OP_OR) ? byte_count(node) : 0;
    while (count && is_zero(node, count - 1))
        count--;
    Node *joined = count > 1 ? join_part(graph, node, 0, count) : NULL;
    return joined ? graph_resize(graph, OP_ZEXT, joined, node->shape.lane_width) : node;
}

// Some bytes of the node, computed without the others where that is possible.
static Node *field(Graph *graph, Node *node, unsigned first, unsigned count, unsigned depth) {
    uint64_t wanted = bits_low_mask(8 * count) << 8 * first;
    if ((node->zeros & wanted) == wanted)
        return graph_number(graph, shape_integer(8 * count), 0);
    Node *joined = join_part(graph, node, first, count);
    bool is_logic = node_is(node, OP_AND) || node_is(node, OP_OR) || node_is(node, OP_XOR);
    if (!is_logic || depth == DEEPEST_FIELD)
        return joined ? joined : graph_field(graph, node, 8 * first, 8 * count);
    return graph_binary(graph, node->op->kind, field(graph, node->operands[0], first, count, depth + 1),
                        field(graph, node->operands[1], first, count, depth + 1));
}

static bool is_written_back(const Node *store, unsigned index) {
    Byte byte = trace(store->operands[0], index);
    return byte.source && is_plain_load(byte.source) && byte.source->epoch == store->epoch &&
           byte.source->operands[0] == store->operands[1] && byte.index == index;
}

Node *bytes_narrow_store(Graph *graph, Node *store) {
    unsigned all = byte_count(store->operands[0]);
    unsigned first = 0;
    unsigned end = all;
    while (first < end && is_written_back(store, first))
        first++;
    while (first < end && is_written_back(store, end - 1))
        end--;
    unsigned count = round_up_to_power(end - first);
    if (first == end || count >= all || first + count > all)
        return store;
    Node *narrow = pieces_store(graph, store, field(graph, store->operands[0], first, count, 0), first);
    return is_allowed(graph, narrow, count) ? narrow : store;
}

static Node *side_by_side(Graph *graph, Node *low, Node *high) {
    unsigned half = byte_count(low);
    if (low->lanes && high->lanes) {
        Int128 both = low->lanes[0] | high->lanes[0] << 8 * half;
        return !both || 2 * half <= MOST_CONSTANT_BYTES ? graph_number(graph, shape_integer(16 * half), both) : NULL;
    }
    Byte bytes[MOST_BYTES] = {0};
    for (unsigned i = 0; i < 2 * half; i++)
        bytes[i] = trace(i < half ? low : high, i % half);
    return join(graph, bytes, 2 * half);
}

// Only the halves of an aligned unit are merged, so that the order of the stores does not matter.
Node *bytes_merge_stores(Graph *graph, const Node *earlier, const Node *later) {
    unsigned half = byte_count(later->operands[0]);
    bool ascends = address_of(earlier).offset < address_of(later).offset;
    Node low = ascends ? *earlier : *later;
    const Node *high = ascends ? later : earlier;
    if (!half || half != byte_count(earlier->operands[0]) || 16 * half > graph->machine->target->layout.pointer_width ||
        address_of(&low).base != address_of(high).base || distance(address_of(&low), address_of(high)) != half ||
        address_of(&low).offset % (2 * (int64_t)half) || !is_allowed(graph, &low, 2 * half))
        return NULL;
    Node *value = side_by_side(graph, low.operands[0], high->operands[0]);
    low.epoch = later->epoch;
    return value ? pieces_store(graph, &low, value, 0) : NULL;
}

static uint64_t size_of(const Node *store) {
    return (shape_width(store->operands[0]->shape) + 7) / 8;
}

bool bytes_are_disjoint(const Node *a, const Node *b) {
    Address first = address_of(a);
    Address second = address_of(b);
    return first.base == second.base && distance(first, second) >= size_of(a) && distance(second, first) >= size_of(b);
}
