// Writes out the code of one rule, with its constants and its address filled in.
#include "base/text.h"
#include "select/emit.h"
#include "select/rewrites.h"
#include "targets/mode.h"

#include <inttypes.h>

typedef struct {
    Emitter *emitter;
    const Choice *choice;
    const TileRule *entry;
    BoundList operands;
    const char *address;      // What stands for the addressed input, or NULL.
    const char *address_like; // The same with no symbol.
} Writer;

static const char *number_text(Arena *arena, Int128 number) {
    return number < 0 ? arena_format(arena, "%" PRId64, (int64_t)number)
                      : arena_format(arena, "%" PRIu64, (uint64_t)number);
}

static const Choice *picked(const TileSlot *slot) {
    return &slot->choices[slot->picked];
}

static void write_address(Writer *writer, TileSlot *slot) {
    Emitter *emitter = writer->emitter;
    Arena *arena = emitter->code->arena;
    const Choice *choice = picked(slot);
    VECTOR_PUSH(arena, &emitter->used, slot);
    for (size_t i = 0; i < choice->inputs.count; i++)
        VECTOR_PUSH(arena, &writer->operands,
                    (Bound){i ? "%index" : "%base", emit_slot(emitter, choice->inputs.items[i])});
    Text text = {.arena = arena};
    for (const char *at = choice->recipe->lines.items[0]; *at; at++) {
        size_t length = text_starts_with(at, "${") ? strcspn(at, "}") + 1 : 1;
        const char *piece = arena_string(arena, at, length);
        const char *name = length > 1 ? arena_string(arena, at + 2, length - 3) : NULL;
        const Datum *value = name ? formula_find(choice->covering.constants, name_of(name)) : NULL;
        if (value && value->node && node_is(value->node, OP_GLOBAL))
            piece = emitter->tiling->graph->symbols.items[value->node->parameter].name;
        else if (value && value->node)
            piece = emit_pool_label(emitter, value->node);
        else if (name)
            piece = number_text(arena, formula_number(&(Formula){.graph = emitter->tiling->graph},
                                                      choice->covering.constants, rewrites_parse(arena, name)));
        text_append(&text, piece);
        at += length - 1;
    }
    writer->address = text_string(&text);
    writer->address_like = choice->recipe->like.count ? choice->recipe->like.items[0] : writer->address;
}

// The registers that a condition needs. A rule that gives a value too is left for the flags to bring.
static void prepare_condition(Emitter *emitter, const TileSlot *slot) {
    VECTOR_EACH (input, &picked(slot)->inputs) {
        if ((*input)->holder.condition)
            prepare_condition(emitter, *input);
        else
            emit_slot(emitter, *input);
    }
}

static bool comes_with(const TileSlot *condition, const TileSlot *value) {
    while (condition && picked(condition)->kind == CHOICE_SAME)
        condition = picked(condition)->inputs.items[0];
    const Covering *covering = condition ? &picked(condition)->covering : NULL;
    for (size_t i = 0; covering && covering->nodes && i < covering->tile->entry->rule->results.count; i++)
        if (covering->nodes[covering->tile->entry->rule->results.items[i]] == value->node)
            return true;
    return false;
}

// The flags are set last, when nothing else is left that could change them.
static void emit_inputs(Writer *writer) {
    Emitter *emitter = writer->emitter;
    const IrCode *code = &writer->entry->rule->code;
    TileSlot *condition = NULL;
    TileSlot *const *input = writer->choice->inputs.items;
    for (size_t i = 0; i < code->variables.count; input += code->variables.items[i++].is_input)
        if (code->variables.items[i].is_input && writer->entry->holders[i].condition)
            condition = *input;
    if (condition && emitter->flags != condition)
        prepare_condition(emitter, condition);
    for (int is_late = 0; is_late <= 1; is_late++) {
        input = writer->choice->inputs.items;
        for (size_t i = 0; i < code->variables.count; input += code->variables.items[i++].is_input) {
            if (!code->variables.items[i].is_input || *input == condition || comes_with(condition, *input) != is_late)
                continue;
            if (i == writer->entry->addressed) {
                write_address(writer, *input);
                continue;
            }
            Place place = emit_slot(emitter, *input);
            place.class = writer->entry->holders[i].class;
            VECTOR_PUSH(emitter->code->arena, &writer->operands, (Bound){code->variables.items[i].name, place});
        }
        if (condition)
            emit_slot(emitter, condition);
    }
}

static void write_instruction(const Writer *writer, const BoundInstruction *bound, const char *address, Text *text) {
    const char *source = bound->line.start.source->text;
    const char *plain = writer->emitter->tiling->machine->plain_address;
    OperandList leaves = operand_leaves(text->arena, bound->instruction);
    size_t leaf = 0;
    for (size_t at = bound->line.start.offset; at < bound->line.end;) {
        while (leaf < leaves.count && (!leaves.items[leaf]->expression || leaves.items[leaf]->start < at))
            leaf++;
        const Operand *immediate = leaf < leaves.count && leaves.items[leaf]->start == at ? leaves.items[leaf] : NULL;
        const char *name = address ? writer->entry->rule->code.variables.items[writer->entry->addressed].name : NULL;
        size_t before = address ? strcspn(plain, "%") : 0;
        if (immediate && immediate->expression->kind != EXPRESSION_NUMBER) {
            Formula formula = {.graph = writer->emitter->tiling->graph};
            text_append(text, number_text(text->arena, formula_number(&formula, writer->choice->covering.constants,
                                                                      immediate->expression)));
            at = immediate->end;
        } else if (name && text_starts_with(source + at + before, name) &&
                   !text_is_word_character(source[at + before + strlen(name)])) {
            text_append(text, address);
            at += strlen(plain) - 1 + strlen(name);
        } else {
            text_append_span(text, source + at++, 1);
        }
    }
}

static const char *write_packet(const Writer *writer, size_t first, size_t end, const char *address) {
    Text text = {.arena = writer->emitter->code->arena};
    for (size_t i = first; i < end; i++) {
        text_append(&text, end == first + 1 ? "" : i == first ? "{ " : "; ");
        write_instruction(writer, &writer->entry->binding.instructions.items[i], address, &text);
    }
    text_append(&text, end == first + 1 ? "" : " }");
    return text_string(&text);
}

static const char *line_of(Arena *arena, const TileRule *entry, size_t index) {
    const Line *line = &entry->binding.instructions.items[index].line;
    return arena_string(arena, line->start.source->text + line->start.offset, line->end - line->start.offset);
}

// One that uses a new value cannot, nor one that sets a predicate twice, which gives the conjunction.
bool emit_lacks_packet(const Tiling *tiling, const TileRule *entry) {
    for (size_t i = 1; i < entry->rule->emitted.count; i++) {
        if (!entry->rule->emitted.items[i].joins_previous || function_has(tiling->graph->function, "packets"))
            continue;
        const char *line = line_of(tiling->graph->arena, entry, i);
        if (strstr(line, ".new") || !strncmp(line, line_of(tiling->graph->arena, entry, i - 1), strcspn(line, "=")))
            return true;
    }
    return false;
}

bool emit_can_encode(Tiling *tiling, const Covering *covering) {
    const RuleBinding *binding = &covering->tile->entry->binding;
    const VirtualRegisterList *virtuals = &binding->machine->registers.virtuals;
    NamedRegister names[MOST_OPERANDS];
    Writer writer = {&(Emitter){.tiling = tiling}, &(Choice){.covering = *covering}, covering->tile->entry,
                     .address = NULL};
    VECTOR_EACH (bound, &binding->instructions) {
        Text line = {.arena = tiling->graph->arena};
        write_instruction(&writer, bound, NULL, &line);
        size_t count = 0;
        VECTOR_EACH (virtual, virtuals)
            if (count < MOST_OPERANDS && strstr(text_string(&line), (*virtual)->cell.name))
                names[count++] = (NamedRegister){(*virtual)->cell.name, (*virtual)->home};
        const Effects *effects = target_info_effects(tiling->machine, text_string(&line), names, count);
        if (!effects || !effects->is_encodable)
            return false;
    }
    return true;
}

// The rule's other results need not be computed again.
static void note_results(const Writer *writer) {
    Emitter *emitter = writer->emitter;
    const Covering *covering = &writer->choice->covering;
    VECTOR_EACH (result, &writer->entry->rule->results) {
        Node *node = covering->nodes && *result != covering->tile->result ? covering->nodes[*result] : NULL;
        TileSlot *slot = node ? tiling_known(node, writer->entry->holders[*result]) : NULL;
        if (slot && slot->holder.condition)
            emitter->flags = slot;
        else if (slot && slot->block_stamp != emitter->block_stamp)
            emit_remember(
                emitter, slot,
                code_operand_at(&writer->operands, writer->entry->rule->code.variables.items[*result].name)->place);
    }
}

Place emit_rule(Emitter *emitter, TileSlot *slot, const Choice *choice) {
    Code *code = emitter->code;
    const TileRule *entry = choice->covering.tile->entry;
    const Rule *rule = entry->rule;
    Writer writer = {emitter, choice, entry, .address = NULL};
    emit_inputs(&writer);
    VECTOR_EACH (virtual, &entry->binding.machine->registers.virtuals)
        if (!(*virtual)->is_input)
            VECTOR_PUSH(code->arena, &writer.operands,
                        (Bound){(*virtual)->cell.name, code_register(code, (*virtual)->home)});
    code->origin = entry->name;
    for (size_t first = 0, end = 0; first < rule->emitted.count; first = end) {
        for (end = first + 1; end < rule->emitted.count && rule->emitted.items[end].joins_previous &&
                              function_has(emitter->plan->function, "packets");)
            end++;
        const char *like =
            writer.address != writer.address_like ? write_packet(&writer, first, end, writer.address_like) : NULL;
        code->prefix = mode_prefix(code->arena, code->machine->target, code->machine->features,
                                   entry->binding.instructions.items[first].instruction);
        const Effects *effects =
            code_add(code, write_packet(&writer, first, end, writer.address), like, &writer.operands);
        if (!effects || effects->writes_flags)
            emitter->flags = NULL;
    }
    note_results(&writer);
    size_t result = choice->covering.tile->result;
    return slot->holder.class ? code_operand_at(&writer.operands, rule->code.variables.items[result].name)->place
                              : (Place){0};
}
