// The volatile accesses of plan.h that no one instruction can make. They get the pieces that the proof expects.
#include "ir/run.h"
#include "select/plan.h"

bool plan_volatile_in_pieces(Planner *planner, const IrInstruction *instruction, NodeList *results) {
    Graph *graph = planner->plan.graph;
    const DataLayout *layout = &graph->machine->target->layout;
    bool is_store = instruction->opcode == IR_STORE;
    const IrOperand *operands = instruction->operands.items;
    if (!ir_is_split_volatile(instruction))
        return false;
    Shape shape = is_store ? operands[0].type->shape : instruction->type->shape;
    Node *address = plan_operand(planner, &operands[is_store]).items[0];
    Node *whole = is_store ? plan_operand(planner, &operands[0]).items[0] : graph_number(graph, shape, 0);
    for (unsigned done = 0, size = 0; done < shape.lane_width / 8; done += size) {
        size = ir_volatile_piece(layout, shape.lane_width / 8 - done);
        const Type *type = type_of_shape(graph->arena, shape_integer(8 * size));
        Node *place = graph_offset(graph, address, done);
        uint64_t alignment = done ? MIN(instruction->alignment, done & -done) : instruction->alignment;
        if (is_store) {
            plan_store(planner, type, (NodeList){(Node *[]){graph_field(graph, whole, 8 * done, 8 * size)}, 1, 1},
                       place, alignment, instruction->text);
            continue;
        }
        Node *piece =
            plan_load(planner, type, place, alignment, FLAG_READS | FLAG_VOLATILE, instruction->text).items[0];
        piece = graph_resize(graph, OP_ZEXT, piece, shape.lane_width);
        whole =
            graph_binary(graph, OP_OR, whole, graph_binary(graph, OP_SHL, piece, graph_number(graph, shape, 8 * done)));
    }
    if (!is_store)
        VECTOR_PUSH(graph->arena, results, whole);
    return true;
}
