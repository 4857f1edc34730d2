#include "select/emit.h"

#include "select/folding.h"
#include "select/pairing.h"

#include <assert.h>

enum {
    DEEP = 100, // In a larger graph, the nodes are tiled from the bottom up, so that the search does not nest deeply.
    DEEPEST_EMISSION = 500,
};

static const double COST_TOLERANCE = 0.01;

static TileSlot *slot_of(Emitter *emitter, Node *node) {
    return tiling_slot(emitter->tiling, node, tiling_home(emitter->tiling, node->shape));
}

// What the block's branch tests, or the address that it calls or jumps to. Or NULL.
static Node *last_node(const PlanBlock *block) {
    return block->call ? block->call->pointer : block->condition;
}

static TileSlot *last_slot(Emitter *emitter, const PlanBlock *block) {
    return block->ending == ENDS_BRANCHING ? tiling_condition(emitter->tiling, block->condition)
                                           : slot_of(emitter, last_node(block));
}

// Counts the uses, and lists each node after its operands.
static void count_uses(Arena *arena, Node *root, NodeList *order) {
    NodeList path = {0};
    VECTOR(unsigned) done = {0};
    for (Node *next = root->uses++ ? NULL : root; next || path.count;) {
        if (next) {
            VECTOR_PUSH(arena, &path, next);
            VECTOR_PUSH(arena, &done, 0);
        }
        Node *node = VECTOR_LAST(&path);
        next = NULL;
        if (VECTOR_LAST(&done) < node->count) {
            Node *operand = node->operands[VECTOR_LAST(&done)++];
            next = operand->uses++ ? NULL : operand;
        } else {
            VECTOR_PUSH(arena, order, node);
            path.count--;
            done.count--;
        }
    }
}

static const char *explain(Emitter *emitter, Node *node, const char *text) {
    const Node *culprit = tiling_culprit(emitter->tiling, node);
    return arena_format(emitter->tiling->graph->arena, "no rule or rewrite gives `%s`",
                        culprit ? culprit->source->text : text);
}

static const char *prepare_block(Emitter *emitter, const PlanBlock *block, const NodeList *order) {
    emitter->tiling->last_epoch = block->last_epoch;
    for (size_t i = 0; order->count > DEEP && i < order->count; i++)
        if (order->items[i]->source)
            slot_of(emitter, order->items[i]);
    for (size_t i = 0; i < block->steps.count + block->moves.count; i++) {
        const PlanStep *step =
            i < block->steps.count ? &block->steps.items[i] : &block->moves.items[i - block->steps.count];
        if (!slot_of(emitter, step->node))
            return explain(emitter, step->node, step->text);
    }
    if (last_node(block) && !last_slot(emitter, block))
        return explain(emitter, last_node(block), block->text);
    return NULL;
}

const char *emit_prepare(Emitter *emitter) {
    Arena *arena = emitter->tiling->graph->arena;
    VECTOR_EACH (block, &emitter->plan->blocks) {
        NodeList order = {0};
        VECTOR_EACH (step, &block->steps)
            count_uses(arena, step->node, &order);
        VECTOR_EACH (move, &block->moves)
            count_uses(arena, move->node, &order);
        if (last_node(block))
            count_uses(arena, last_node(block), &order);
        const char *problem = prepare_block(emitter, block, &order);
        if (problem)
            return problem;
    }
    return NULL;
}

// Puts the inputs side by side in a new register.
static Place emit_join(Emitter *emitter, const TileSlot *slot, const Choice *choice) {
    assert(choice->inputs.count <= 2);
    Place parts[2];
    for (size_t i = 0; i < choice->inputs.count; i++)
        parts[i] = emit_slot(emitter, choice->inputs.items[i]);
    Place whole = code_register(emitter->code, slot->holder.class);
    for (unsigned step = 0; step < choice->inputs.count; step++) {
        unsigned i = emitter->strategy & STRATEGY_HIGH_FIRST ? (unsigned)choice->inputs.count - 1 - step : step;
        code_copy(emitter->code, (Place){parts[i].class, whole.virtual, i * class_cells(parts[i].class)}, parts[i]);
    }
    return whole;
}

static Place emit_choice(Emitter *emitter, TileSlot *slot, const Choice *choice) {
    const RegisterClass *class = slot->holder.class;
    switch (choice->kind) {
    case CHOICE_RULE:
        return emit_rule(emitter, slot, choice);
    case CHOICE_VIEW:
        if (class->stride <= choice->inputs.items[0]->holder.class->stride) {
            Place whole = emit_slot(emitter, choice->inputs.items[0]);
            return (Place){class, whole.virtual, whole.cell + choice->cell};
        }
        return emit_join(emitter, slot, choice);
    case CHOICE_JOIN:
        return emit_join(emitter, slot, choice);
    case CHOICE_SEQUENCE:
        emit_slot(emitter, choice->inputs.items[0]);
        return emit_slot(emitter, choice->inputs.items[1]);
    case CHOICE_INPUT:
        return emitter->cells[slot->node->parameter];
    case CHOICE_UNDEFINED:
        return code_register(emitter->code, class);
    case CHOICE_SYMBOL:
        return emit_symbol(emitter, slot->node);
    case CHOICE_LITERAL:
        return emit_literal(emitter, slot);
    case CHOICE_ROUTINE:
        return emit_routine(emitter, slot, choice);
    default:
        return emit_slot(emitter, choice->inputs.items[0]);
    }
}

void emit_remember(const Emitter *emitter, TileSlot *slot, Place place) {
    slot->block_stamp = emitter->block_stamp;
    slot->virtual = place.virtual;
    slot->cell = place.cell;
}

// Lists the slots under the root that are neither emitted nor visited yet, each after its inputs.
static void collect(Emitter *emitter, TileSlot *root, TileSlotList *all) {
    Arena *arena = emitter->code->arena;
    TileSlotList path = {0};
    VECTOR(size_t) done = {0};
    for (TileSlot *next = root; next || path.count;) {
        if (next && next->visit != emitter->tiling->visit && next->block_stamp != emitter->block_stamp) {
            next->visit = emitter->tiling->visit;
            VECTOR_PUSH(arena, &path, next);
            VECTOR_PUSH(arena, &done, 0);
        }
        next = NULL;
        const Choice *choice = path.count ? &VECTOR_LAST(&path)->choices[VECTOR_LAST(&path)->picked] : NULL;
        if (choice && VECTOR_LAST(&done) < choice->inputs.count) {
            next = choice->inputs.items[VECTOR_LAST(&done)++];
        } else if (choice) {
            VECTOR_PUSH(arena, all, path.items[--path.count]);
            done.count--;
        }
    }
}

// Emits the registers that the slot is computed from, bottom up, so that a long chain does not overflow the stack.
static void emit_inputs_first(Emitter *emitter, TileSlot *slot) {
    TileSlotList below = {0};
    emitter->tiling->visit++;
    collect(emitter, slot, &below);
    VECTOR_EACH (input, &below)
        if (*input != slot && (*input)->holder.class)
            emit_slot(emitter, *input);
}

static bool is_at_hand(const Emitter *emitter, const TileSlot *slot) {
    return slot->holder.class && (slot->block_stamp == emitter->block_stamp || node_is(slot->node, OP_INPUT));
}

// The tiling does not know what will be in registers. A rule that would load or compute such a value again gives way to
// one that only needs what is there.
static const Choice *choose(const Emitter *emitter, const TileSlot *slot) {
    const Choice *picked = &slot->choices[slot->picked];
    const TileRule *entry = picked->kind == CHOICE_RULE ? picked->covering.tile->entry : NULL;
    if (!entry || !slot->node->shape.lanes || (!entry->reads && entry->rule->results.count < 2))
        return picked;
    for (const Choice *other = slot->choices; other < slot->choices + slot->count; other++) {
        bool is_ready = other->kind == CHOICE_RULE && other->own <= picked->own + COST_TOLERANCE &&
                        other->covering.nodes && other->covering.tile->entry->rule->results.count == 1;
        VECTOR_EACH (input, &other->inputs)
            is_ready = is_ready && is_at_hand(emitter, *input);
        if (is_ready && !other->covering.tile->entry->reads)
            return other;
    }
    return picked;
}

// A condition is set again for each use, unless the flags still hold it.
Place emit_slot(Emitter *emitter, TileSlot *slot) {
    assert(slot->picked < slot->count);
    if (slot->holder.condition ? emitter->flags != slot : slot->block_stamp != emitter->block_stamp) {
        if (++emitter->depth == DEEPEST_EMISSION)
            emit_inputs_first(emitter, slot);
        VECTOR_PUSH(emitter->code->arena, &emitter->used, slot);
        emit_remember(emitter, slot, emit_choice(emitter, slot, choose(emitter, slot)));
        emitter->depth--;
        if (slot->holder.condition)
            emitter->flags = slot;
    }
    return (Place){slot->holder.class, slot->virtual, slot->cell};
}

// The slots that read memory, by the epoch in which they must, from the block's first.
static TileSlotList *find_readers(Emitter *emitter, const PlanBlock *block, unsigned first_epoch) {
    Arena *arena = emitter->code->arena;
    TileSlotList all = {0};
    emitter->tiling->visit++;
    VECTOR_EACH (step, &block->steps)
        collect(emitter, slot_of(emitter, step->node), &all);
    VECTOR_EACH (move, &block->moves)
        collect(emitter, slot_of(emitter, move->node), &all);
    if (last_node(block))
        collect(emitter, last_slot(emitter, block), &all);
    assert(first_epoch <= block->last_epoch + 1);
    TileSlotList *readers = ARENA_ARRAY(arena, TileSlotList, block->last_epoch - first_epoch + 1);
    VECTOR_EACH (slot, &all) {
        const Choice *choice = &(*slot)->choices[(*slot)->picked];
        unsigned epoch = (*slot)->node->epoch;
        if (choice->kind == CHOICE_RULE && choice->covering.tile->entry->reads && (*slot)->holder.class &&
            epoch >= first_epoch)
            VECTOR_PUSH(arena, &readers[epoch - first_epoch], *slot);
    }
    return readers;
}

// Every value is computed before any is moved, and one for a phi goes through a register of its own. Returns the
// physical registers that were set.
static BoundList emit_moves(Emitter *emitter, const PlanBlock *block) {
    Code *code = emitter->code;
    Place *values = ARENA_ARRAY(code->arena, Place, block->moves.count);
    BoundList exits = {0};
    for (size_t step = 0; step < block->moves.count; step++) {
        // The rule for an upper half often gives the lower one too.
        bool is_reversed = emitter->strategy & STRATEGY_HIGH_FIRST && block->ending == ENDS_RETURNING;
        size_t i = is_reversed ? block->moves.count - 1 - step : step;
        values[i] = emit_slot(emitter, slot_of(emitter, block->moves.items[i].node));
    }
    for (size_t i = 0; i < block->moves.count && !block->moves.items[i].exit.class; i++) {
        Place value = values[i];
        values[i] = code_register(code, value.class);
        code_copy(code, values[i], value);
    }
    for (size_t i = 0; i < block->moves.count; i++) {
        const PlanStep *move = &block->moves.items[i];
        Place to = move->exit.class ? code_physical(move->exit.class, move->exit.number) : emitter->cells[move->cell];
        to.class = values[i].class;
        code_copy(code, to, values[i]);
        if (move->exit.class)
            VECTOR_PUSH(code->arena, &exits, (Bound){"", to});
    }
    return exits;
}

static void emit_steps(Emitter *emitter, const PlanBlock *block, unsigned first_epoch) {
    TileSlotList *readers = find_readers(emitter, block, first_epoch);
    unsigned epoch = first_epoch;
    VECTOR_EACH (step, &block->steps) {
        TileSlot *slot = slot_of(emitter, step->node);
        for (; step->cell == NO_CELL && epoch <= step->node->epoch; epoch++)
            VECTOR_EACH (reader, &readers[epoch - first_epoch])
                emit_slot(emitter, *reader);
        Place place = emit_slot(emitter, slot);
        if (step->cell == NO_CELL)
            continue;
        emitter->cells[step->cell] = place.virtual ? place : code_register(emitter->code, place.class);
        if (!place.virtual)
            code_copy(emitter->code, emitter->cells[step->cell], place);
    }
}

static void emit_block(Emitter *emitter, size_t index) {
    Code *code = emitter->code;
    const PlanBlock *block = &emitter->plan->blocks.items[index];
    CodeBlock *own = &code->blocks.items[index];
    code->current = &own->instructions;
    emitter->block_stamp++;
    emitter->flags = NULL;
    emit_steps(emitter, block, index ? block[-1].last_epoch + 1 : 1);
    Place pointer = block->call && block->call->pointer ? emit_slot(emitter, last_slot(emitter, block)) : (Place){0};
    BoundList exits = emit_moves(emitter, block);
    if (block->call)
        emit_call(emitter, block->call, pointer, &exits, own);
    else
        code_keep(code, &exits);
    if (!block->condition)
        return;
    TileSlot *slot = last_slot(emitter, block);
    Bound tested = {"", emit_slot(emitter, slot)};
    own->condition = slot->holder.class ? slot->holder.class->name : slot->holder.condition;
    if (slot->holder.class)
        code_keep(code, &(BoundList){arena_copy(code->arena, &tested, sizeof tested), 1, 1});
}

static void create_cells(Emitter *emitter) {
    Code *code = emitter->code;
    const Plan *plan = emitter->plan;
    BoundList arguments = {0};
    code->cells = emitter->cells = ARENA_ARRAY(code->arena, Place, plan->cells.count);
    emitter->cells[STACK_CELL] = code_stack_pointer(code);
    for (size_t i = STACK_CELL + 1; i < plan->cells.count; i++) {
        const PlanCell *cell = &plan->cells.items[i];
        const RegisterClass *class = tiling_home(emitter->tiling, cell->shape).class;
        if (!class || cell->is_result || (!cell->is_phi && !cell->entry.class))
            continue;
        emitter->cells[i] = code_register(code, class);
        if (cell->is_phi) {
            code->virtuals.items[emitter->cells[i].virtual].defined = UINT64_MAX;
            continue;
        }
        Place entry = {class, PHYSICAL, code_physical(cell->entry.class, cell->entry.number).cell};
        code_copy(code, emitter->cells[i], entry);
        VECTOR_PUSH(code->arena, &arguments, (Bound){"", entry});
    }
    // A marker with no uses tells the frame what comes in.
    VECTOR_PUSH(code->arena, code->current, (Instruction){.operands = arguments});
}

Code *emit_code(Emitter *emitter, Arena *arena) {
    const Plan *plan = emitter->plan;
    Code *code = code_create(arena, emitter->tiling->machine, plan->function->ir->name);
    code->locals = plan->locals;
    code->save_area = plan->save_area;
    code->popped = plan->popped;
    code->strategy = emitter->strategy;
    VECTOR_EACH (block, &plan->blocks)
        VECTOR_PUSH(arena, &code->blocks,
                    (CodeBlock){.ending = block->ending,
                                .next = block->next,
                                .taken = block->taken,
                                .depth = block->depth,
                                .targets = block->targets,
                                .text = block->table,
                                .is_header = block->is_header});
    emitter->code = code;
    emitter->used = (TileSlotList){0};
    emitter->pool_labels = (Map){0};
    code->current = &code->blocks.items[0].instructions;
    create_cells(emitter);
    for (size_t i = 0; i < plan->blocks.count; i++)
        emit_block(emitter, i);
    if (!plan->has_volatile) {
        pairing_join(code);
        folding_loads(code);
    }
    return code;
}
