#include "select/uses.h"

typedef struct {
    Uses uses;
    size_t *homes; // By variable: the stretch that defines it.
    size_t stretch;
} UseSurvey;

static void note_use(UseSurvey *survey, const IrOperand *operand, bool is_address) {
    VECTOR_EACH (element, &operand->elements)
        note_use(survey, element, false);
    if (!operand->type || operand->kind != IR_OPERAND_VARIABLE)
        return;
    survey->uses.counts[operand->variable]++;
    survey->uses.escapes[operand->variable] |= survey->homes[operand->variable] != survey->stretch;
    survey->uses.is_value[operand->variable] |= !is_address;
}

static void note_operands(UseSurvey *survey, const IrInstruction *instruction) {
    if (instruction->opcode == IR_LIFETIME_START || instruction->opcode == IR_LIFETIME_END)
        return;
    bool is_access = instruction->opcode == IR_LOAD || instruction->opcode == IR_STORE;
    VECTOR_EACH (operand, &instruction->operands)
        note_use(survey, operand, is_access && operand == &VECTOR_LAST(&instruction->operands));
}

static void find_loops(Arena *arena, const IrFunction *function, Uses *uses) {
    NodeNumbers *successors = ARENA_ARRAY(arena, NodeNumbers, function->blocks.count);
    for (size_t i = 0; i < function->blocks.count; i++)
        VECTOR_EACH (edge, &function->blocks.items[i].edges)
            VECTOR_PUSH(arena, &successors[i], edge->block);
    uses->nest = nest_find(arena, successors, function->blocks.count);
    uses->depths = ARENA_ARRAY(arena, unsigned, function->blocks.count);
    VECTOR_EACH (block, &uses->nest.order) {
        size_t parent = uses->nest.parents[*block];
        uses->depths[*block] = (parent == NO_NODE ? 0 : uses->depths[parent]) + (uses->nest.ends[*block] != 0);
    }
}

static void keep_exact(Uses *uses, const IrOperand *operand) {
    if (operand->type && operand->kind == IR_OPERAND_VARIABLE)
        uses->may_differ[operand->variable] = false;
}

static void find_exact(Arena *arena, const IrFunction *function, Uses *uses) {
    bool has_events = function->blocks.count > 1;
    VECTOR_EACH (instruction, &function->code.instructions)
        has_events |= instruction->opcode == IR_CALL;
    uses->may_differ =
        memset(ARENA_ARRAY(arena, bool, function->code.variables.count), true, function->code.variables.count);
    if (!has_events)
        return;
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (edge, &block->edges)
            VECTOR_EACH (argument, &edge->arguments)
                keep_exact(uses, argument);
    for (size_t i = function->code.instructions.count; i-- > 0;) {
        const IrInstruction *user = &function->code.instructions.items[i];
        bool passes_on = user->opcode != IR_CALL && user->type->kind != TYPE_VOID && uses->may_differ[user->result];
        for (size_t j = 0;
             user->opcode != IR_LOAD && !passes_on && j < user->operands.count - (user->opcode == IR_STORE); j++)
            keep_exact(uses, &user->operands.items[j]);
    }
}

// The blocks are in reverse postorder, so a definition is seen before its uses.
Uses uses_find(Arena *arena, const IrFunction *function, IsCall *is_call, const void *context) {
    size_t variables = function->code.variables.count;
    UseSurvey survey = {{.definitions = ARENA_ARRAY(arena, const IrInstruction *, variables),
                         .counts = ARENA_ARRAY(arena, unsigned, variables),
                         .escapes = ARENA_ARRAY(arena, bool, variables),
                         .is_value = ARENA_ARRAY(arena, bool, variables)},
                        .homes = ARENA_ARRAY(arena, size_t, variables)};
    VECTOR_EACH (block, &function->blocks) {
        for (size_t i = block->first; i < block->end; i++) {
            const IrInstruction *instruction = &function->code.instructions.items[i];
            note_operands(&survey, instruction);
            survey.stretch += is_call(context, instruction);
            if (instruction->type->kind == TYPE_VOID)
                continue;
            survey.homes[instruction->result] = survey.stretch;
            survey.uses.definitions[instruction->result] = instruction;
        }
        note_use(&survey, &block->value, false);
        VECTOR_EACH (edge, &block->edges)
            VECTOR_EACH (argument, &edge->arguments)
                note_use(&survey, argument, false);
        survey.stretch++;
    }
    find_loops(arena, function, &survey.uses);
    find_exact(arena, function, &survey.uses);
    return survey.uses;
}
