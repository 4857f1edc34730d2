#include "select/graph.h"

#include "base/text.h"

#include <assert.h>

enum {
    FIRST_CAPACITY = 256,
    DEEPEST_SIMPLIFICATION = 64,
};

static const char *const KIND_NAMES[OP_KIND_COUNT] = {
    [OP_CONSTANT] = "constant",
    [OP_INPUT] = "input",
    [OP_GLOBAL] = "global",
    [OP_POOL] = "pool",
    [OP_ROUTINE] = "routine",
    [OP_SEQUENCE] = "sequence",
    [OP_ANYEXT] = "anyext",
    [OP_HIGH] = "high",
    [OP_PAIR] = "pair",
    [OP_PERMUTE] = "permute",
    [OP_LOAD] = "load",
    [OP_STORE] = "store",
    [OP_BITCAST] = "bitcast",
    [OP_TRUNC] = "trunc",
    [OP_ZEXT] = "zext",
    [OP_SEXT] = "sext",
    [OP_SELECT] = "select",
    [OP_SHUFFLE] = "shufflevector",
    [OP_ADD] = "add",
    [OP_EXTRACT] = "extractelement",
    [OP_MUL] = "mul",
    [OP_INSERT] = "insertelement",
    [OP_SHL] = "shl",
    [OP_LSHR] = "lshr",
    [OP_ASHR] = "ashr",
    [OP_AND] = "and",
    [OP_OR] = "or",
    [OP_XOR] = "xor",
};

// Their definitions see whole vectors only for the sake of poison.
static const char *const ALSO_LANEWISE[] = {"select", "udiv", "sdiv", "urem", "srem", "anyext"};

static const char *const IR_FLAGS[] = {"disjoint", "nuw", "nsw", "exact", "nneg", "nnan", "ninf", "nsz", "samesign"};

static Op *add_op(Ops *ops, const char *name, OpKind kind) {
    Op *op = ARENA_NEW(ops->arena, Op);
    *op = (Op){arena_string(ops->arena, name, strlen(name)),
               kind,
               map_get_string(&ops->platform->operations->by_name, name),
               false,
               strchr(name, ' ') != NULL,
               false};
    const char *own_prefix = arena_format(ops->arena, "llvm.%s.", ops->platform->target->name);
    op->is_target_own = text_starts_with(name, own_prefix);
    op->is_lanewise = op->overloads && !op->is_target_own &&
                      op->overloads->items[0]->definition.statement->definition == DEFINITION_IR_LANEWISE;
    for (size_t i = 0; i < COUNT_OF(ALSO_LANEWISE); i++)
        op->is_lanewise |= text_equal(name, ALSO_LANEWISE[i]);
    map_put_string(ops->arena, &ops->by_name, op->name, op);
    return op;
}

Ops *ops_create(Arena *arena, const Platform *platform) {
    Ops *ops = ARENA_NEW(arena, Ops);
    *ops = (Ops){.arena = arena, .platform = platform};
    for (OpKind kind = OP_CONSTANT; kind < OP_KIND_COUNT; kind++)
        ops->kinds[kind] = add_op(ops, KIND_NAMES[kind], kind);
    return ops;
}

const Op *ops_named(Ops *ops, const char *name) {
    const Op *op = map_get_string(&ops->by_name, name);
    return op || !map_get_string(&ops->platform->operations->by_name, name) ? op : add_op(ops, name, OP_OTHER);
}

unsigned graph_flags(const StringList *names) {
    unsigned flags = text_list_contains(names, "volatile") ? FLAG_VOLATILE : 0;
    for (unsigned i = 0; i < COUNT_OF(IR_FLAGS); i++) {
        bool is_fast_math = strstr("nnan ninf nsz", IR_FLAGS[i]) && text_list_contains(names, "fast");
        if (is_fast_math || text_list_contains(names, IR_FLAGS[i]))
            flags |= (unsigned)FIRST_IR_FLAG << i;
    }
    return flags;
}

Shape shape_of_type(const Type *type) {
    Shape shape = type->kind == TYPE_VALUE ? type->shape : (Shape){0};
    shape.kind = shape.kind == LANE_POINTER ? LANE_INTEGER : shape.kind;
    return shape;
}

Int128 number_cut(Int128 number, unsigned width) {
    return width >= NUMBER_BITS ? number : (Int128)((UInt128)number & (((UInt128)1 << width) - 1));
}

Int128 number_signed(Int128 number, unsigned width) {
    return width >= NUMBER_BITS ? number : (Int128)((UInt128)number << (NUMBER_BITS - width)) >> (NUMBER_BITS - width);
}

unsigned round_up_to_power(unsigned number) {
    return number <= 1 ? 1 : 1U << bits_needed(number - 1);
}

static uint64_t hash_of(const Node *node) {
    uint64_t hash = hash_mix((uintptr_t)node->op, (uint64_t)node->shape.lanes << 32 | node->shape.lane_width);
    hash = hash_mix(hash, node->parameter + ((uint64_t)node->epoch << 32) + node->member);
    for (unsigned i = 0; i < node->count; i++)
        hash = hash_mix(hash, node->operands[i]->id);
    for (unsigned i = 0; node->lanes && i < node->shape.lanes; i++)
        hash = hash_mix(hash, (uint64_t)node->lanes[i] + node->undefined[i]);
    return hash;
}

static bool is_same(const Node *a, const Node *b) {
    if (a->op != b->op || !shape_same(a->shape, b->shape) || a->flags != b->flags || a->member != b->member ||
        a->parameter != b->parameter || a->epoch != b->epoch || a->count != b->count)
        return false;
    for (unsigned i = 0; i < a->count; i++)
        if (a->operands[i] != b->operands[i])
            return false;
    return !a->lanes || !b->lanes ||
           (memcmp(a->lanes, b->lanes, a->shape.lanes * sizeof(Int128)) == 0 &&
            memcmp(a->undefined, b->undefined, a->shape.lanes) == 0);
}

static void grow(Graph *graph) {
    size_t capacity = MAX(2 * graph->capacity, FIRST_CAPACITY);
    Node **buckets = ARENA_ARRAY(graph->arena, Node *, capacity);
    for (size_t i = 0; i < graph->capacity; i++) {
        for (Node *node = graph->buckets[i], *next = NULL; node; node = next) {
            Node **bucket = &buckets[hash_of(node) % capacity];
            next = node->next_in_bucket;
            node->next_in_bucket = *bucket;
            *bucket = node;
        }
    }
    graph->buckets = buckets;
    graph->capacity = capacity;
}

Node *graph_intern(Graph *graph, Node contents) {
    if (graph->count >= graph->capacity)
        grow(graph);
    if (!(contents.flags & FLAG_READS) && contents.shape.lanes && contents.count)
        contents.epoch = 0;
    for (unsigned i = 0; i < contents.count; i++)
        contents.epoch = MAX(contents.epoch, contents.operands[i]->epoch);
    Node **bucket = &graph->buckets[hash_of(&contents) % graph->capacity];
    for (Node *node = *bucket; node; node = node->next_in_bucket)
        if (is_same(node, &contents))
            return node;
    assert(contents.op && (contents.lanes != NULL) == (contents.op->kind == OP_CONSTANT));
    Node *node = ARENA_NEW(graph->arena, Node);
    *node = (Node){contents.op,          contents.shape,           contents.flags, contents.member,
                   contents.parameter,   contents.epoch,           contents.count, .lanes = contents.lanes,
                   .id = ++graph->count, .next_in_bucket = *bucket};
    node->undefined = contents.undefined;
    if (contents.count)
        node->operands = (Node **)arena_copy(graph->arena, (void *)contents.operands, contents.count * sizeof(Node *));
    graph_derive_facts(node);
    *bucket = node;
    return node;
}

Node *graph_make(Graph *graph, Node contents) {
    Node *node = graph_intern(graph, contents);
    if (node->simpler || graph->depth > DEEPEST_SIMPLIFICATION)
        return node->simpler ? node->simpler : node;
    node->simpler = node;
    graph->depth++;
    Node *simpler = graph_fold_structure(graph, node);
    if (!simpler)
        simpler = graph_evaluate(graph, node);
    node->simpler = simpler ? simpler : graph->simplify(graph, node);
    graph->depth--;
    return node->simpler;
}

Node *graph_remake(Graph *graph, const Node *like, Shape shape, Node *const *operands) {
    Node contents = *like;
    contents.shape = shape;
    contents.operands = (Node **)operands;
    return graph_make(graph, contents);
}

Node *graph_unary(Graph *graph, OpKind kind, Shape shape, Node *a) {
    return graph_make(graph, (Node){graph->ops->kinds[kind], shape, .count = 1, .operands = &a});
}

Node *graph_binary(Graph *graph, OpKind kind, Node *a, Node *b) {
    Shape shape = kind == OP_PAIR       ? shape_integer(2 * a->shape.lane_width)
                  : kind == OP_SEQUENCE ? (Shape){0}
                                        : a->shape;
    return graph_make(graph, (Node){graph->ops->kinds[kind], shape, .count = 2, .operands = (Node *[]){a, b}});
}

Node *graph_resize(Graph *graph, OpKind extension, Node *a, unsigned width) {
    assert(extension == OP_ANYEXT || extension == OP_ZEXT || extension == OP_SEXT);
    if (a->shape.lane_width == width)
        return a;
    return graph_unary(graph, width < a->shape.lane_width ? OP_TRUNC : extension,
                       shape_with_lanes_of(a->shape, LANE_INTEGER, width), a);
}

Node *graph_field(Graph *graph, Node *a, unsigned low, unsigned width) {
    unsigned whole = a->shape.lane_width;
    unsigned half = round_up_to_power(whole) / 2;
    if (low && low + width <= half && whole > graph->machine->target->layout.pointer_width)
        return graph_field(graph, graph_resize(graph, OP_ANYEXT, a, half), low, width);
    if (low >= half && whole > graph->machine->target->layout.pointer_width) {
        Node *upper = graph_unary(graph, OP_HIGH, shape_integer(half), graph_resize(graph, OP_ANYEXT, a, 2 * half));
        return graph_field(graph, upper, low - half, width);
    }
    return graph_resize(graph, OP_ANYEXT, graph_binary(graph, OP_LSHR, a, graph_number(graph, a->shape, low)), width);
}

Node *graph_offset(Graph *graph, Node *address, uint64_t offset) {
    return graph_binary(graph, OP_ADD, address, graph_number(graph, address->shape, offset));
}

Node *graph_constant(Graph *graph, Shape shape, const Int128 *lanes, const bool *undefined) {
    Int128 *cut = ARENA_ARRAY(graph->arena, Int128, shape.lanes);
    bool *open = ARENA_ARRAY(graph->arena, bool, shape.lanes);
    for (unsigned i = 0; i < shape.lanes; i++) {
        open[i] = !lanes || (undefined && undefined[i]);
        cut[i] = open[i] ? 0 : number_cut(lanes[i], shape.lane_width);
    }
    return graph_intern(graph, (Node){graph->ops->kinds[OP_CONSTANT], shape, .lanes = cut, .undefined = open});
}

Node *graph_number(Graph *graph, Shape shape, Int128 number) {
    Int128 *lanes = ARENA_ARRAY(graph->arena, Int128, shape.lanes);
    for (unsigned i = 0; i < shape.lanes; i++)
        lanes[i] = number;
    return graph_constant(graph, shape, lanes, NULL);
}

Node *graph_undefined(Graph *graph, Shape shape) {
    return graph_constant(graph, shape, NULL, NULL);
}

bool node_is_undefined(const Node *node) {
    return node->lanes && !memchr(node->undefined, false, node->shape.lanes);
}

bool node_is_uniform(const Node *node, Int128 *value) {
    bool is_found = false;
    *value = 0;
    for (unsigned i = 0; node->lanes && i < node->shape.lanes; i++) {
        if (node->undefined[i])
            continue;
        if (is_found && node->lanes[i] != *value)
            return false;
        is_found = true;
        *value = node->lanes[i];
    }
    return node->lanes != NULL;
}
