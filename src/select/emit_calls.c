// The calls that a plan makes, and those of the routines that stand in for instructions.
#include "base/text.h"
#include "select/emit.h"
#include "select/routines.h"

#include <inttypes.h>

// The class is that of the value, which may be narrower than the convention's.
static Place physical(RegisterRef place, const RegisterClass *class) {
    return (Place){class, PHYSICAL, code_physical(place.class, place.number).cell};
}

static Place take_result(Emitter *emitter, Shape shape, RegisterRef place) {
    const RegisterClass *class = tiling_home(emitter->tiling, shape).class;
    if (!class) {
        emitter->code->problem = "a call gives a result that no register of the selector's holds";
        class = place.class;
    }
    Place result = code_register(emitter->code, class);
    code_copy(emitter->code, result, physical(place, class));
    return result;
}

static const char *tail_jump(Code *code, const PlanCall *call, const BoundList *arguments) {
    const char *text = code_call_text(code, RECIPE_TAIL, call->callee);
    const char *pointer = call->callee.name ? NULL : strstr(text, "%r");
    return pointer ? arena_format(code->arena, "%.*s%s%s", (int)(pointer - text), text,
                                  code_spell(code, VECTOR_LAST(arguments).place), pointer + strlen("%r"))
                   : text;
}

void emit_call(Emitter *emitter, const PlanCall *call, Place pointer, const BoundList *arguments, CodeBlock *block) {
    Code *code = emitter->code;
    code->origin = NULL;
    if (call->kind == RECIPE_TAIL) {
        code_keep(code, arguments);
        block->text = tail_jump(code, call, arguments);
    } else if (call->kind == RECIPE_CALL) {
        code_call(code, call->callee, pointer, arguments);
    } else {
        code_add_event(code, call->kind);
    }
    if (call->popped)
        code_add_recipe(code, RECIPE_GROW, NULL, (BoundList){&(Bound){"%stack", code_stack_pointer(code)}, 1, 1},
                        "size", arena_format(code->arena, "%" PRIu64, call->popped));
    VECTOR_EACH (index, &call->results) {
        const PlanCell *cell = &emitter->plan->cells.items[*index];
        emitter->cells[*index] = take_result(emitter, cell->shape, cell->entry);
    }
}

// One call gives all the parts of the result.
Place emit_routine(Emitter *emitter, const TileSlot *slot, const Choice *choice) {
    Code *code = emitter->code;
    Graph *graph = emitter->tiling->graph;
    const Routine *routine = graph->routines.items[slot->node->parameter];
    code->problem = code->problem ? code->problem : routine_refusal(graph, routine->name, false);
    Place *values = ARENA_ARRAY(code->arena, Place, choice->inputs.count);
    BoundList arguments = {0};
    for (size_t i = 0; i < choice->inputs.count; i++)
        values[i] = emit_slot(emitter, choice->inputs.items[i]);
    for (size_t i = 0; i < choice->inputs.count; i++) {
        VECTOR_PUSH(code->arena, &arguments, (Bound){"", physical(routine->arguments.items[i].place, values[i].class)});
        code_copy(code, VECTOR_LAST(&arguments).place, values[i]);
    }
    code_call(code, graph_routine_symbol(graph, routine->name), (Place){0}, &arguments);
    emitter->flags = NULL;
    Place own = {0};
    for (unsigned i = 0; i < routine->result.count; i++) {
        const Node *part = routine_part(graph, slot->node, i);
        TileSlot *other = tiling_known(part, tiling_home(emitter->tiling, part->shape));
        Place place = take_result(emitter, part->shape, routine->result.items[i].place);
        if (other == slot)
            own = place;
        else if (other && other->block_stamp != emitter->block_stamp)
            emit_remember(emitter, other, place);
    }
    return own;
}
