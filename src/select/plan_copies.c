// The memcpy, memmove and memset of plan.h: short ones are loads and stores, and the others are calls.
#include "base/text.h"
#include "select/plan.h"

enum {
    MOST_PIECES = 8,        // Of a copy that could be a call.
    LONGEST_IN_LINE = 1024, // Of one that could not.
};

static bool is_copy(const IrInstruction *instruction) {
    const char *name = instruction->opcode == IR_DEFINED ? instruction->operation->name : "";
    return text_starts_with(name, "llvm.memcpy") || text_starts_with(name, "llvm.memset") ||
           text_equal(name, "llvm.memmove");
}

static bool is_fill(const IrInstruction *instruction) {
    return text_starts_with(instruction->operation->name, "llvm.memset");
}

// UINT64_MAX if it is no constant.
static uint64_t constant_of(const IrOperand *operand) {
    return operand->kind == IR_OPERAND_ZERO ? 0 : operand->kind == IR_OPERAND_BITS ? operand->words[0] : UINT64_MAX;
}

static uint64_t alignment_of(const IrInstruction *instruction) {
    const IrOperand *operands = instruction->operands.items;
    return MAX(MIN(operands[0].promises.alignment, operands[!is_fill(instruction)].promises.alignment), 1);
}

// The next piece is the widest that the target moves at once.
static uint64_t piece_size(const Planner *planner, uint64_t left, uint64_t alignment) {
    const TargetInfo *machine = planner->plan.graph->machine;
    const Recipe *recipe = target_info_recipe(machine, RECIPE_TRANSFER, NULL, NULL);
    uint64_t size = recipe ? recipe->bytes : machine->target->layout.pointer_width / 8;
    if (!recipe || recipe->is_aligned)
        size = MIN(size, alignment);
    while (size > left)
        size /= 2;
    return size;
}

static bool is_short(const Planner *planner, uint64_t length, uint64_t alignment) {
    for (unsigned pieces = 0; length && pieces < MOST_PIECES; pieces++)
        length -= piece_size(planner, length, alignment);
    return !length;
}

static const char *key_of(const Planner *planner, const IrInstruction *instruction) {
    return arena_format(planner->plan.graph->arena, "%ju", (uintmax_t)constant_of(&instruction->operands.items[2]));
}

// The proof takes all copies of one length to be calls, or none, and counts memcmp among them.
void plan_survey_copies(Planner *planner) {
    VECTOR_EACH (instruction, &planner->ir->code.instructions) {
        if (!instruction->call || !instruction->call->is_routine || instruction->call->signature.parameters.count != 3)
            continue;
        if (!is_copy(instruction) || constant_of(&instruction->operands.items[3]) ||
            !is_short(planner, constant_of(&instruction->operands.items[2]), alignment_of(instruction)))
            map_put_string(planner->plan.graph->arena, &planner->called_lengths, key_of(planner, instruction), planner);
    }
}

bool plan_is_call(const Planner *planner, const IrInstruction *instruction) {
    return instruction->opcode == IR_CALL || (is_copy(instruction) && instruction->call &&
                                              map_get_string(&planner->called_lengths, key_of(planner, instruction)));
}

typedef struct {
    const Type *type;
    uint64_t offset;
    uint64_t alignment;
    NodeList value;
} CopyPiece;

typedef VECTOR(CopyPiece) CopyPieceList;

static CopyPieceList cut(const Planner *planner, uint64_t length, uint64_t alignment) {
    Graph *graph = planner->plan.graph;
    CopyPieceList pieces = {0};
    for (uint64_t offset = 0, size = 0; offset < length; offset += size) {
        size = piece_size(planner, length - offset, alignment);
        Shape shape = shape_integer(8 * (unsigned)size);
        if (shape.lane_width > planner->stack->shape.lane_width &&
            target_info_home(graph->machine, shape_vector(shape_integer(8), (unsigned)size), NULL))
            shape = shape_vector(shape_integer(8), (unsigned)size);
        VECTOR_PUSH(graph->arena, &pieces,
                    (CopyPiece){type_of_shape(graph->arena, shape), offset,
                                .alignment = offset ? MIN(alignment, offset & -offset) : alignment});
    }
    return pieces;
}

static void load_piece(Planner *planner, CopyPiece *piece, Node *from, unsigned flags, const char *text) {
    piece->value = plan_load(planner, piece->type, graph_offset(planner->plan.graph, from, piece->offset),
                             piece->alignment, FLAG_READS | flags, text);
}

static void store_piece(Planner *planner, const CopyPiece *piece, Node *to, const char *text) {
    plan_store(planner, piece->type, piece->value, graph_offset(planner->plan.graph, to, piece->offset),
               piece->alignment, text);
}

void plan_copy(Planner *planner, Node *to, Node *from, uint64_t size, uint64_t alignment, const char *text) {
    VECTOR_EACH (piece, (CopyPieceList[]){cut(planner, size, alignment)}) {
        load_piece(planner, piece, from, 0, text);
        store_piece(planner, piece, to, text);
    }
}

static Node *repeated(Graph *graph, Node *byte, Shape shape) {
    if (shape.is_vector)
        return byte->lanes ? graph_number(graph, shape, byte->lanes[0]) : graph_splat(graph, byte, shape.lanes);
    return graph_binary(graph, OP_MUL, graph_resize(graph, OP_ZEXT, byte, shape.lane_width),
                        graph_number(graph, shape, UINT64_MAX / UINT8_MAX));
}

// All is loaded before anything is stored, as memmove needs.
bool plan_copy_in_line(Planner *planner, const IrInstruction *instruction) {
    if (!is_copy(instruction))
        return false;
    Graph *graph = planner->plan.graph;
    const IrOperand *operands = instruction->operands.items;
    if (constant_of(&operands[2]) > LONGEST_IN_LINE) {
        planner->plan.problem =
            arena_format(graph->arena, "`%s` may not be a call, and its length is unknown or large", instruction->text);
        return true;
    }
    Node *to = plan_operand(planner, &operands[0]).items[0];
    Node *from = plan_operand(planner, &operands[1]).items[0];
    CopyPieceList pieces = cut(planner, constant_of(&operands[2]), alignment_of(instruction));
    VECTOR_EACH (piece, &pieces) {
        if (is_fill(instruction))
            VECTOR_PUSH(graph->arena, &piece->value, repeated(graph, from, piece->type->shape));
        else
            load_piece(planner, piece, from, constant_of(&operands[3]) ? FLAG_VOLATILE : 0, instruction->text);
    }
    VECTOR_EACH (piece, &pieces)
        store_piece(planner, piece, to, instruction->text);
    return true;
}
