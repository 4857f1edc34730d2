// The code of a function as a graph of shared nodes, in which rules are matched and equivalents are built.
//
// Pointers are integers, getelementptr is arithmetic, and a member of a call's result is a node by itself. Equal nodes
// are one node, and constants are folded. Nothing here is trusted: the finished code is proved against the IR.
#pragma once

#include "select/recipes.h"
#include "select/symbols.h"
#include "sem/operators.h"

enum {
    NUMBER_BITS = 128,
    UNDEFINED_LANE = -1, // In a shuffle's mask.
};

// The operations whose structure the selector follows. All others are only names to it.
typedef enum {
    OP_OTHER,
    OP_CONSTANT,
    OP_INPUT,    // A value that is in a register already. The parameter says which.
    OP_GLOBAL,   // The address of the graph's symbol with that number.
    OP_POOL,     // The address of a copy of its constant operand.
    OP_ROUTINE,  // A part of the result of the graph's routine with that number. See routines.h.
    OP_SEQUENCE, // One store, and then another.
    OP_ANYEXT,   // An extension with arbitrary bits.
    OP_HIGH,     // The upper half of an integer.
    OP_PAIR,     // The integer with these lower and upper halves.
    OP_PERMUTE,  // The lanes of a vector at the numbers in another. Only those within range are defined.
    OP_LOAD,
    OP_STORE,
    OP_BITCAST,
    OP_TRUNC,
    OP_ZEXT,
    OP_SEXT,
    OP_SHUFFLE,
    OP_EXTRACT,
    OP_INSERT,
    OP_SELECT,
    OP_ADD,
    OP_MUL,
    OP_SHL,
    OP_LSHR,
    OP_ASHR,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_KIND_COUNT,
} OpKind;

typedef struct {
    const char *name;
    OpKind kind;
    const IrOperationList *overloads; // NULL for one of our own.
    bool is_lanewise;
    bool is_comparison;
    bool is_target_own;
} Op;

// The operations of a platform, each made once.
typedef struct {
    Arena *arena;
    const Platform *platform;
    Map by_name;
    const Op *kinds[OP_KIND_COUNT];
} Ops;

Ops *ops_create(Arena *arena, const Platform *platform);
// NULL if there is no such operation.
const Op *ops_named(Ops *ops, const char *name);

typedef enum {
    FLAG_READS = 1 << 0, // It reads memory that a store may change.
    FLAG_VOLATILE = 1 << 1,
    FIRST_IR_FLAG = 1 << 2,
} NodeFlag;

// The flags of an instruction that a rule can ask for.
unsigned graph_flags(const StringList *names);

typedef struct Node Node;
typedef struct Solution Solution;
typedef VECTOR(Node *) NodeList;

struct Node {
    const Op *op;
    Shape shape; // With no lanes if it has no value.
    unsigned flags;
    unsigned member;    // One more than its index in a call's struct, or 0.
    uint64_t parameter; // The alignment of an access, or the number of an input or a global.
    unsigned epoch;     // How many stores come before it, or before the latest access that it depends on.
    unsigned count;
    Node **operands;
    const Int128 *lanes; // Of a constant, as unsigned. A lane that is wider than an Int128 is sign-extended from it.
    const bool *undefined;

    uint64_t zeros;     // The bits that are known to be zero in every lane.
    unsigned sign_bits; // How many bits at the top of every lane are known to be equal.

    unsigned id;
    unsigned uses;               // In the function as it was written.
    const IrInstruction *source; // Or NULL.
    Node *simpler;
    Node *next_in_bucket;
    NodeList forms; // See rewrites_forms.
    Solution *solution;
};

typedef struct Graph Graph;
typedef struct Routine Routine;

struct Graph {
    Arena *arena;
    const TargetInfo *machine;
    Ops *ops;
    Node **buckets;
    size_t capacity;
    unsigned count;
    Node *(*simplify)(Graph *graph, Node *node);
    void *rewrites;
    unsigned depth; // Of simplification.

    const Function *function;
    bool is_pic;
    VECTOR(CodeSymbol) symbols;
    VECTOR(const Routine *) routines;
};

// That of the function's own constants and tables.
static inline SymbolAccess graph_local_access(const Graph *graph) {
    return graph->is_pic ? ACCESS_RELATIVE : ACCESS_ABSOLUTE;
}

static inline CodeSymbol graph_routine_symbol(const Graph *graph, const char *name) {
    return (CodeSymbol){name, graph->is_pic ? ACCESS_GOT : ACCESS_ABSOLUTE};
}

static inline Shape shape_integer(unsigned width) {
    return (Shape){LANE_INTEGER, width, 1, false};
}

static inline Shape shape_vector(Shape lane, unsigned lanes) {
    return (Shape){lane.kind, lane.lane_width, lanes, true};
}

static inline Shape shape_lane(Shape vector) {
    return (Shape){vector.kind, vector.lane_width, 1, false};
}

static inline Shape shape_with_lanes_of(Shape shape, LaneKind kind, unsigned width) {
    return (Shape){kind, width, shape.lanes, shape.is_vector};
}

static inline bool shape_same(Shape a, Shape b) {
    return a.kind == b.kind && a.lane_width == b.lane_width && a.lanes == b.lanes && a.is_vector == b.is_vector;
}

Shape shape_of_type(const Type *type);
// The low bits, read as unsigned or as signed.
Int128 number_cut(Int128 number, unsigned width);
Int128 number_signed(Int128 number, unsigned width);
unsigned round_up_to_power(unsigned number);

// The node with these contents, as it stands.
Node *graph_intern(Graph *graph, Node contents);
// The same, folded and simplified.
Node *graph_make(Graph *graph, Node contents);
// The same operation on other operands, with another shape.
Node *graph_remake(Graph *graph, const Node *like, Shape shape, Node *const *operands);
Node *graph_unary(Graph *graph, OpKind kind, Shape shape, Node *a);
Node *graph_binary(Graph *graph, OpKind kind, Node *a, Node *b);
// Extends each lane in that way, or cuts it.
Node *graph_resize(Graph *graph, OpKind extension, Node *a, unsigned width);
// `width` bits of an integer, from `low`.
Node *graph_field(Graph *graph, Node *a, unsigned low, unsigned width);
Node *graph_offset(Graph *graph, Node *address, uint64_t offset);

// `undefined` may be NULL.
Node *graph_constant(Graph *graph, Shape shape, const Int128 *lanes, const bool *undefined);
Node *graph_number(Graph *graph, Shape shape, Int128 number);
Node *graph_undefined(Graph *graph, Shape shape);
bool node_is_undefined(const Node *node);
// Whether it is a constant whose defined lanes are all equal.
bool node_is_uniform(const Node *node, Int128 *value);

static inline bool node_is(const Node *node, OpKind kind) {
    return node->op->kind == kind;
}

// In vectors.c.

Node *graph_bitcast(Graph *graph, Node *a, Shape shape);
Node *graph_shuffle(Graph *graph, Node *a, Node *b, const int *mask, unsigned count);
// Without looking into the sources.
Node *graph_plain_shuffle(Graph *graph, Node *a, Node *b, const int *given, unsigned count);
// The lanes beyond the vector's end are undefined.
Node *graph_slice(Graph *graph, Node *a, unsigned first, unsigned count);
Node *graph_concat(Graph *graph, Node *low, Node *high);
Node *graph_extract(Graph *graph, Node *a, unsigned lane);
Node *graph_insert(Graph *graph, Node *a, Node *scalar, unsigned lane);
Node *graph_splat(Graph *graph, Node *scalar, unsigned count);
const int *node_mask(Graph *graph, const Node *shuffle);
bool node_is_slice(const Node *node, unsigned *first);
// The lane of an extractelement or an insertelement, if it is a constant.
bool node_lane(const Node *node, unsigned *lane);
// NULL unless the node is one of these and has a simpler form.
Node *graph_fold_structure(Graph *graph, Node *node);

// In fold.c.

// The constant that the operation's definition gives for constant operands, or NULL.
Node *graph_evaluate(Graph *graph, const Node *node);
void graph_derive_facts(Node *node);
