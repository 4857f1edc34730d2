// The section holds 32-bit words: the number of allocas, the fields of each, and then the blocks. A block has its
// index, its offset and how many records follow, one for each PhiHint.
#include "select/hints.h"

#include "select/layout.h"

#include <inttypes.h>

enum {
    WORD_BYTES = 4,
    ALLOCA_WORDS = 2,
    BLOCK_WORDS = 3,
    PHI_WORDS = 6,
};

static const char *section_name(Arena *arena, const char *function) {
    return arena_format(arena, ".hints.%s", function);
}

static void add_record(StringList *records, const Code *code, PhiHint hint) {
    VECTOR_PUSH(code->arena, records,
                arena_format(code->arena, "\t.long\t%zu,%zu,%u,%u,%u,%" PRIu64 "\n", hint.phi, hint.member, hint.low,
                             hint.width, hint.file ? (unsigned)hint.file->index + 1 : 0, hint.index));
}

// Returns false if its lanes do not lie side by side.
static bool add_part(StringList *records, const Code *code, size_t phi, const Carried *carried) {
    const Part *part = &carried->part;
    Place place = code->cells[carried->cell];
    if (!place.virtual || (part->count > 1 && part->width != part->carrier.lane_width))
        return false;
    const Virtual *virtual = &code->virtuals.items[place.virtual];
    unsigned width = part->width * part->count;
    unsigned cell_width = virtual->file->cell_width;
    if (virtual->is_spilled)
        add_record(records, code, (PhiHint){phi, part->member, part->low, width, NULL, virtual->slot});
    for (unsigned done = 0; !virtual->is_spilled && done < width; done += cell_width)
        add_record(records, code,
                   (PhiHint){phi, part->member, part->low + done, MIN(cell_width, width - done), virtual->file,
                             code_cell(code, place) + done / cell_width});
    return true;
}

// The IR goes on to such a block after a call, where the code has left for good.
static bool *find_bypassed(const Plan *plan) {
    const IrFunction *ir = plan->function->ir;
    bool *is_bypassed = ARENA_ARRAY(plan->graph->arena, bool, ir->blocks.count);
    size_t source = 0;
    VECTOR_EACH (block, &plan->blocks) {
        source = block->source ? block->source : source;
        VECTOR_EACH (edge, &ir->blocks.items[source].edges)
            is_bypassed[edge->block] |= block->ending == ENDS_TAIL_CALLING;
    }
    return is_bypassed;
}

static void add_block(Text *text, const Plan *plan, const Code *code, size_t index) {
    size_t source = plan->blocks.items[index].source;
    const IrBlock *block = &plan->function->ir->blocks.items[source];
    StringList records = {0};
    for (size_t i = 0; i < block->phis.count; i++)
        VECTOR_EACH (carried, &plan->carried[block->phis.items[i]])
            if (!add_part(&records, code, i, carried))
                return;
    text_format(text, "\t.long\t%zu,%s-%s,%zu\n", source, finish_label(code, index),
                symbol_quote(code->arena, code->name), records.count);
    VECTOR_EACH (record, &records)
        text_append(text, *record);
}

static unsigned *count_entries(const Code *code, const BlockLayout *layout) {
    unsigned *entries = ARENA_ARRAY(code->arena, unsigned, code->blocks.count);
    VECTOR_EACH (index, &layout->order)
        VECTOR_EACH (successor, (NodeNumbers[]){code_successors(code, &code->blocks.items[*index])})
            entries[layout->destinations[*successor]]++;
    return entries;
}

const char *hints_text(const Plan *plan, const Code *code, const StackFrame *frame, const OutputLines *lines) {
    Text text = {.arena = code->arena};
    Map labels = {0};
    VECTOR_EACH (line, lines)
        if (line->is_label)
            map_put_string(code->arena, &labels, line->text, &labels);
    BlockLayout layout = layout_blocks(code);
    const unsigned *entries = count_entries(code, &layout);
    const bool *is_bypassed = find_bypassed(plan);
    text_append(&text, symbol_section(code->arena, section_name(code->arena, code->name), "", "progbits", NULL));
    text_format(&text, "\t.long\t%zu\n", plan->allocas.count);
    VECTOR_EACH (alloca, &plan->allocas)
        text_format(&text, "\t.long\t%zu,%" PRIu64 "\n", alloca->variable, frame->size - alloca->offset);
    VECTOR_EACH (index, &layout.order)
        if (plan->blocks.items[*index].source && !is_bypassed[plan->blocks.items[*index].source] &&
            entries[*index] > 1 && map_get_string(&labels, finish_label(code, *index)) &&
            !finish_is_copied(code, frame, &code->blocks.items[*index]))
            add_block(&text, plan, code, *index);
    return text_string(&text);
}

static uint64_t word_at(const uint8_t *words, size_t index) {
    return object_number(words + index * WORD_BYTES, WORD_BYTES, false);
}

static BlockHint read_block(Arena *arena, const Target *target, const uint8_t *words) {
    BlockHint block = {word_at(words, 0), word_at(words, 1), {0}};
    for (size_t i = 0; i < word_at(words, 2); i++) {
        const uint8_t *own = words + (BLOCK_WORDS + i * PHI_WORDS) * WORD_BYTES;
        VECTOR_PUSH(arena, &block.phis,
                    (PhiHint){word_at(own, 0), word_at(own, 1), (unsigned)word_at(own, 2), (unsigned)word_at(own, 3),
                              word_at(own, 4) ? target->files.items[word_at(own, 4) - 1] : NULL, word_at(own, 5)});
    }
    return block;
}

static CodeHints read_section(Arena *arena, const Target *target, const Section *section) {
    CodeHints hints = {0};
    size_t at = 1;
    for (size_t i = 0; i < word_at(section->bytes, 0); i++, at += ALLOCA_WORDS)
        VECTOR_PUSH(arena, &hints.allocas, (AllocaHint){word_at(section->bytes, at), word_at(section->bytes, at + 1)});
    for (; at * WORD_BYTES < section->size; at += BLOCK_WORDS + VECTOR_LAST(&hints.blocks).phis.count * PHI_WORDS)
        VECTOR_PUSH(arena, &hints.blocks, read_block(arena, target, section->bytes + at * WORD_BYTES));
    return hints;
}

CodeHints hints_read(Arena *arena, const Object *object, const Function *function) {
    const char *name = section_name(arena, function->ir->name);
    VECTOR_EACH (section, &object->sections)
        if (section->refusal && text_equal(section->name, name))
            return read_section(arena, function->platform->target, section);
    return (CodeHints){0};
}
