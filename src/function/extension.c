#include "function/extension.h"

#include "base/text.h"
#include "ir/operations.h"

static bool is_among(const bool *variables, const IrOperand *operand) {
    return operand->kind == IR_OPERAND_VARIABLE && variables[operand->variable];
}

static bool may_stop_poison(const IrInstruction *instruction, size_t operand) {
    return instruction->opcode == IR_FREEZE ||
           (operand && (instruction->opcode == IR_SELECT ||
                        (instruction->operation && text_equal(instruction->operation->name, "select"))));
}

static bool mark(bool *variable) {
    bool is_new = !*variable;
    *variable = true;
    return is_new;
}

// Returns whether any is new.
static bool mark_phis(const IrFunction *function, bool *poisoned) {
    bool has_grown = false;
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (edge, &block->edges)
            for (size_t i = 0; i < edge->arguments.count; i++)
                if (is_among(poisoned, &edge->arguments.items[i]))
                    has_grown |= mark(&poisoned[function->blocks.items[edge->block].phis.items[i]]);
    return has_grown;
}

static bool is_poison_stopped(Arena *arena, const IrFunction *function, size_t variable) {
    bool *poisoned = ARENA_ARRAY(arena, bool, function->code.variables.count);
    for (bool has_grown = mark(&poisoned[variable]); has_grown;) {
        has_grown = false;
        VECTOR_EACH (instruction, &function->code.instructions) {
            for (size_t i = 0; i < instruction->operands.count; i++) {
                if (!is_among(poisoned, &instruction->operands.items[i]))
                    continue;
                if (may_stop_poison(instruction, i))
                    return true;
                if (instruction->type->kind != TYPE_VOID && instruction->opcode != IR_LOAD &&
                    instruction->opcode != IR_CALL)
                    has_grown |= mark(&poisoned[instruction->result]);
            }
        }
        bool reaches_phi = mark_phis(function, poisoned);
        if (reaches_phi && !function->has_loop)
            return true;
        has_grown |= reaches_phi;
    }
    return false;
}

bool extension_may_be_lacking(Arena *arena, const IrFunction *function, const IrParameter *parameter,
                              const PartList *parts) {
    bool is_extended = false;
    VECTOR_EACH (part, parts)
        is_extended |= part->extension != EXTEND_NONE && part->extended_width > part->width;
    return is_extended && !parameter->promises.noundef &&
           type_is_scalar(function->code.variables.items[parameter->variable].type, LANE_INTEGER) &&
           is_poison_stopped(arena, function, parameter->variable);
}

PartList extension_drop(Arena *arena, const PartList *parts) {
    PartList plain = {0};
    VECTOR_EACH (part, parts) {
        VECTOR_PUSH(arena, &plain, *part);
        VECTOR_LAST(&plain).extension = EXTEND_NONE;
    }
    return plain;
}
