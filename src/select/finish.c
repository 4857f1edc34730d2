#include "select/finish.h"

#include "machine/spelling.h"
#include "select/layout.h"

#include <assert.h>

enum {
    BYTES_A_LINE = 16,
    LARGEST_POOL_ALIGNMENT = 128,
};

const char *finish_label(const Code *code, size_t block) {
    return symbol_quote(code->arena, arena_format(code->arena, ".L%s.%s%zu", code->name,
                                                  code->blocks.items[block].is_header ? "loop" : "", block));
}

const char *finish_render(const Code *code, const Instruction *instruction) {
    Text text = {.arena = code->arena};
    const Mention *mention = instruction->effects->mentions.items;
    for (const char *at = instruction->text; *at;) {
        const Bound *operand = *at == '%' ? code_operand_at(&instruction->operands, at) : NULL;
        if (!operand) {
            text_append_span(&text, at++, 1);
            continue;
        }
        assert(mention < instruction->effects->mentions.items + instruction->effects->mentions.count);
        Place part = {mention->class, operand->place.virtual, operand->place.cell + mention->cell};
        mention++;
        text_append(&text, code_spell(code, part));
        at += strlen(operand->name);
        at += spelling_view_length(code->machine->target, at);
    }
    return text_string(&text);
}

typedef struct {
    const Code *code;
    const StackFrame *frame;
    BlockLayout layout;
    OutputLines lines;
    Text tables;
    bool *is_target; // By block.
} Lister;

static const char *target_label(Lister *lister, size_t block) {
    lister->is_target[lister->layout.destinations[block]] = true;
    return finish_label(lister->code, lister->layout.destinations[block]);
}

// The recipe's `%` is the register that the block tests or jumps through.
static void add_branch(Lister *lister, RecipeKind kind, const CodeBlock *block, size_t target) {
    const Code *code = lister->code;
    bool is_conditional = kind == RECIPE_IF || kind == RECIPE_UNLESS;
    const Recipe *recipe = target_info_recipe(code->machine, kind, is_conditional ? block->condition : NULL, NULL);
    Text text = {.arena = code->arena};
    for (const char *at = recipe->lines.items[0]; *at; at++) {
        if (*at == '%')
            text_append(&text, code_spell(code, VECTOR_LAST(&block->instructions).operands.items[0].place));
        else
            text_append_span(&text, at, 1);
    }
    if (kind != RECIPE_DISPATCH)
        text_format(&text, " %s", target_label(lister, target));
    VECTOR_PUSH(
        code->arena, &lister->lines,
        (OutputLine){.text = text_string(&text), .is_jump = kind != RECIPE_DISPATCH, .is_barrier = !is_conditional});
}

static void add_texts(Lister *lister, const StringList *texts) {
    VECTOR_EACH (text, texts)
        VECTOR_PUSH(lister->code->arena, &lister->lines, (OutputLine){.text = *text});
}

static void add_return(Lister *lister) {
    add_texts(lister, &lister->frame->epilogue);
    VECTOR_LAST(&lister->lines).is_jump = !lister->frame->prologue.count;
    VECTOR_LAST(&lister->lines).is_barrier = true;
}

static void add_table(Lister *lister, const CodeBlock *block) {
    text_format(&lister->tables, "\t.balign\t4\n%s:\n", block->text);
    VECTOR_EACH (target, &block->targets)
        text_format(&lister->tables, "\t.long\t%s-%s\n", target_label(lister, *target), block->text);
}

bool finish_is_copied(const Code *code, const StackFrame *frame, const CodeBlock *block) {
    return block->ending == ENDS_RETURNING && frame->epilogue.count == 1 && layout_is_empty(code, block);
}

static void add_jumps(Lister *lister, const CodeBlock *block, size_t following) {
    size_t next = lister->layout.destinations[block->next];
    size_t taken = block->ending == ENDS_BRANCHING ? lister->layout.destinations[block->taken] : next;
    if (taken != next && taken == following) {
        add_branch(lister, RECIPE_UNLESS, block, next);
        return;
    }
    if (taken != next)
        add_branch(lister, RECIPE_IF, block, taken);
    // Two loops with one header would be one.
    if (next == following && !(block->is_header && lister->code->blocks.items[next].is_header && taken == next &&
                               layout_is_empty(lister->code, block)))
        return;
    if (finish_is_copied(lister->code, lister->frame, &lister->code->blocks.items[next]))
        add_return(lister);
    else
        add_branch(lister, RECIPE_JUMP, block, next);
}

static void add_ending(Lister *lister, const CodeBlock *block, size_t following) {
    if (block->ending == ENDS_RETURNING) {
        add_return(lister);
    } else if (block->ending == ENDS_TAIL_CALLING) {
        add_texts(lister, &lister->frame->tail_epilogue);
        VECTOR_PUSH(lister->code->arena, &lister->lines, (OutputLine){.text = block->text, .is_barrier = true});
    } else if (block->ending == ENDS_TRAPPING) {
        add_texts(lister, &target_info_recipe(lister->code->machine, RECIPE_TRAP, NULL, NULL)->lines);
    } else if (block->ending == ENDS_SWITCHING) {
        add_branch(lister, RECIPE_DISPATCH, block, 0);
        add_table(lister, block);
    } else if (block->ending != ENDS_NOWHERE) {
        add_jumps(lister, block, following);
    }
}

static void add_block(Lister *lister, size_t index, size_t following) {
    const Code *code = lister->code;
    const CodeBlock *block = &code->blocks.items[index];
    VECTOR_PUSH(code->arena, &lister->lines, (OutputLine){.text = finish_label(code, index), .is_label = true});
    VECTOR_EACH (instruction, &block->instructions) {
        if (!layout_is_written(code, instruction))
            continue;
        if (instruction->prefix)
            VECTOR_PUSH(code->arena, &lister->lines, (OutputLine){.text = instruction->prefix});
        VECTOR_PUSH(code->arena, &lister->lines,
                    (OutputLine){finish_render(code, instruction), instruction->origin, instruction,
                                 .is_jump = instruction->is_call});
    }
    add_ending(lister, block, following);
}

OutputLines finish_lines(Code *code, const StackFrame *frame) {
    Lister lister = {code, frame, layout_blocks(code), .tables = {.arena = code->arena},
                     .is_target = ARENA_ARRAY(code->arena, bool, code->blocks.count)};
    const NodeNumbers *order = &lister.layout.order;
    add_texts(&lister, &frame->prologue);
    for (size_t i = 0; i < order->count; i++)
        add_block(&lister, order->items[i], i + 1 < order->count ? order->items[i + 1] : NO_NODE);
    OutputLines lines = {0};
    size_t labels = 0;
    VECTOR_EACH (line, &lister.lines)
        if (!line->is_label || lister.is_target[order->items[labels++]])
            VECTOR_PUSH(code->arena, &lines, *line);
    code->tables = text_string(&lister.tables);
    return lines;
}

// Among the lines of a joined recipe, a label or a directive starts with a dot.
size_t finish_count(const Code *code, const OutputLines *lines) {
    size_t count = 0;
    VECTOR_EACH (line, lines) {
        if (line->is_label || line->is_data)
            continue;
        count++;
        for (const char *at = line->text; *at; at++)
            count += (*at == ';' && code->machine->target->packet_words) || (*at == '\n' && at[1] != '.');
    }
    return count;
}

void finish_constant(Text *text, const PoolEntry *entry, const StringList *labels) {
    text_format(text, "\t.balign\t%zu", MIN(MAX(entry->size, 4), LARGEST_POOL_ALIGNMENT));
    VECTOR_EACH (label, labels)
        text_format(text, "\n%s:", *label);
    if (entry->directives)
        text_format(text, "\n\t%s", entry->directives);
    for (size_t i = 0; entry->bytes && i < entry->size; i++)
        text_format(text, "%s%u", i % BYTES_A_LINE ? "," : "\n\t.byte\t", entry->bytes[i]);
    text_append(text, "\n");
}

static void write_data(Text *text, const Code *code, const char *comdat) {
    size_t constants = code->datum_prefix ? 0 : code->pool.count;
    if (constants || *code->tables)
        text_append(text, symbol_section(code->arena, arena_format(code->arena, ".rodata.%s", code->name), "a",
                                         "progbits", comdat));
    for (PoolEntry *entry = code->pool.items; constants--; entry++)
        finish_constant(text, entry, &(StringList){&entry->label, 1, 1});
    text_append(text, code->tables);
}

static void write_instruction(Text *text, const Code *code, const OutputLine *line, bool is_continued, bool explains) {
    text_format(text, "\t%s", line->joins_previous ? "  " : is_continued ? "{ " : "");
    for (const char *at = line->text; *at; at++) {
        text_append_span(text, at, 1);
        text_append(text, *at == '\n' ? "\t" : "");
    }
    text_append(text, line->joins_previous && !is_continued ? " }" : "");
    if (explains && line->origin)
        text_format(text, "\t%s %s", code->machine->comment, line->origin);
    text_append(text, "\n");
}

// Each function has a section of its own, so its bytes are the same whichever others the file has.
const char *finish_text(const Code *code, const Function *function, const OutputLines *lines, bool explains) {
    IrLinkage linkage = function->ir->linkage;
    Text text = {.arena = code->arena};
    const char *symbol = symbol_quote(code->arena, code->name);
    const char *section = linkage.section ? linkage.section : arena_format(code->arena, ".text.%s", code->name);
    text_format(&text, "\n%s%s", symbol_section(code->arena, section, "ax", "progbits", linkage.comdat),
                symbol_binding(code->arena, code->name, linkage));
    text_format(&text, "\t.balign\t%zu\n\t.type\t%s,%%function\n%s:\n", (size_t)MAX(linkage.alignment, 16), symbol,
                symbol);
    if (function->landing_pad)
        text_format(&text, "\t%s\n", function->landing_pad);
    for (size_t i = 0; i < lines->count; i++) {
        const OutputLine *line = &lines->items[i];
        if (line->is_label)
            text_format(&text, "%s:\n", line->text);
        else if (line->is_data)
            text_format(&text, "%s\n", line->text);
        else
            write_instruction(&text, code, line, i + 1 < lines->count && line[1].joins_previous, explains);
    }
    text_format(&text, "\t.size\t%s, .-%s\n", symbol, symbol);
    write_data(&text, code, linkage.comdat);
    return text_string(&text);
}

const char *finish_preamble(Arena *arena, const TargetInfo *machine) {
    Text text = {.arena = arena};
    VECTOR_EACH (recipe, &machine->recipes[RECIPE_PREAMBLE])
        VECTOR_EACH (line, &recipe->lines)
            text_format(&text, "\t%s\n", *line);
    return text_string(&text);
}
