#include "spec/draft.h"

#include "term/walk.h"

#include <ctype.h>

enum {
    LONGEST_INLINE = 60,
    NARROWEST_LANE = 8,
};

typedef struct {
    Pairing *pairing;
    Terms *terms;
    Arena *arena;
    Text *text;
    const char *indent;
    Map spellings;      // Of the terms that are written so far.
    Map operands;       // From what a cell held on entry to the part of the operand that stands for it.
    TermList holes;     // A variable for each operand, whose name is its spelling.
    HoldingList places; // The registers of the line, each named as its place is written.
    unsigned temporaries;
} Drafter;

static const char *const FORMATS[TERM_OP_COUNT] = {
    [TERM_ITE] = "(%0 ? %1 : %2)",
    [TERM_NOT] = "(~%0)",
    [TERM_FILL] = "sext(%0, %w)",
    [TERM_APPLY] = "memory(%0, 8)",
    [TERM_UDIV] = "(%0 / %1)",
    [TERM_UREM] = "(%0 % %1)",
    [TERM_SDIV] = "bits(%w, signed(%0) / signed(%1))",
    [TERM_SREM] = "bits(%w, signed(%0) % signed(%1))",
    [TERM_SHL] = "(%0 << unsigned(%1))",
    [TERM_LSHR] = "(%0 >> unsigned(%1))",
    [TERM_ASHR] = "ashr(%0, unsigned(%1))",
    [TERM_POPCOUNT] = "bits(%w, popcount(%0))",
    [TERM_CLZ] = "bits(%w, clz(%0))",
    [TERM_CTZ] = "bits(%w, ctz(%0))",
    [TERM_EQ] = "bits(1, %0 == %1)",
    [TERM_ULT] = "bits(1, %0 < %1)",
    [TERM_SLT] = "bits(1, signed(%0) < signed(%1))",
};

static const char *const JOINTS[TERM_OP_COUNT] = {
    [TERM_CONCAT] = ", ", [TERM_AND] = " & ", [TERM_XOR] = " ^ ", [TERM_ADD] = " + ", [TERM_MUL] = " * ",
};

static const char *operand_text(const Drafter *drafter, const Term *term, unsigned index) {
    return map_get(&drafter->spellings, term->operands[index]);
}

// Its operands have their spellings.
static const char *spell_operation(const Drafter *drafter, const Term *term) {
    Text text = {.arena = drafter->arena};
    if (term->op == TERM_VARIABLE)
        return term->name + (*term->name == '%');
    if (term->op == TERM_CONSTANT)
        return arena_format(text.arena, "bits(%u, %s)", term->width,
                            bits_format_number(text.arena, term_bits(term), false, 255));
    if (term->op == TERM_EXTRACT)
        return arena_format(text.arena, "%s[%u:%u]", operand_text(drafter, term, 0), term->parameter + term->width - 1,
                            term->parameter);
    for (const char *format = FORMATS[term->op]; format && *format; format++) {
        if (format[0] != '%' || format[1] == ' ')
            text_append_span(&text, format, 1);
        else if (*++format == 'w')
            text_format(&text, "%u", term->width);
        else
            text_append(&text, operand_text(drafter, term, (unsigned)(*format - '0')));
    }
    if (!JOINTS[term->op])
        return text_string(&text);
    for (unsigned i = term->count; i-- > 0;) {
        text_separate(&text, JOINTS[term->op]);
        text_append(&text, operand_text(drafter, term, i));
    }
    return arena_format(text.arena, "%s(%s)", term->op == TERM_CONCAT ? "concat" : "", text_string(&text));
}

// What grows long gets a name, on a line of its own.
static const char *spell(Drafter *drafter, Term *root) {
    TermList order = term_collect(drafter->terms, &root, 1);
    VECTOR_EACH (term, &order) {
        if (map_get(&drafter->spellings, *term))
            continue;
        const char *spelling = spell_operation(drafter, *term);
        if (strlen(spelling) > LONGEST_INLINE && *term != root) {
            text_format(drafter->text, "%slet t%u = %s\n", drafter->indent, ++drafter->temporaries, spelling);
            spelling = arena_format(drafter->arena, "t%u", drafter->temporaries);
        }
        map_put(drafter->arena, &drafter->spellings, *term, (void *)spelling);
    }
    return map_get(&drafter->spellings, root);
}

static Term *in_operands(Drafter *drafter, Term *term) {
    return term_substitute(drafter->terms, term, &drafter->operands);
}

// The lane of the value, written in the same lane of the operands: one of its own width, or one bit of a mask. What it
// takes from other lanes is left as it is.
static Term *in_own_lane(Drafter *drafter, Term *value, unsigned width, unsigned lane, const TermList *items) {
    Map lanes = {0};
    for (size_t i = 0; i < items->count; i++) {
        Term *hole = drafter->holes.items[i];
        unsigned low = lane * items->items[i]->width;
        if (low + items->items[i]->width <= hole->width)
            map_put(drafter->arena, &lanes, hole, term_insert(drafter->terms, hole, low, items->items[i]));
    }
    return term_substitute(drafter->terms, term_lane(drafter->terms, value, width, lane), &lanes);
}

// Writes a loop, if every lane of the value is the same function of its operands' lanes.
static bool write_lanewise(Drafter *drafter, const char *place, Term *value, unsigned width) {
    TermList items = {0};
    for (size_t i = 0; i < drafter->holes.count; i++) {
        const Term *hole = drafter->holes.items[i];
        unsigned own = drafter->places.items[i].lane_width == 1 ? 1 : width;
        VECTOR_PUSH(drafter->arena, &items,
                    term_variable(drafter->terms, VARIABLE_INPUT, own,
                                  arena_format(drafter->arena, "%s.lane(%u, i)", hole->name, own)));
    }
    unsigned count = (term_unsigned_width(value) + width - 1) / width;
    if (width < NARROWEST_LANE || count < 2)
        return false;
    Term *first = in_own_lane(drafter, value, width, 0, &items);
    for (unsigned lane = 1; lane < count; lane++)
        if (in_own_lane(drafter, value, width, lane, &items) != first)
            return false;
    Drafter inner = *drafter;
    inner.indent = "    ";
    inner.spellings = (Map){0};
    text_format(drafter->text, "  var result = bits(%u, 0)\n  for i in 0 ..< %u\n", value->width, count);
    const char *lane = spell(&inner, first);
    text_format(drafter->text, "    result.lane(%u, i) = %s\n  %s = result\n", width, lane, place);
    return true;
}

static void write_result(Drafter *drafter, const Holding *result) {
    const char *place = result->name + (*result->name == '%');
    for (size_t i = 0; i < drafter->places.count; i++)
        if (registers_overlap(drafter->places.items[i].reference, result->reference)) {
            RegisterRef hole = drafter->places.items[i].reference;
            unsigned low = (cells_of(result->reference).first - cells_of(hole).first) * hole.class->file->cell_width;
            place = drafter->holes.items[i]->name;
            if (result->value->width < hole.class->stride)
                place = arena_format(drafter->arena, "%s[%u:%u]", place, low + result->value->width - 1, low);
        }
    unsigned width = MIN(result->value->width, result->reference.class->stride);
    Term *value = in_operands(drafter, term_extract(drafter->terms, result->value, 0, width));
    if (drafter->pairing->results.count > 2 || !write_lanewise(drafter, place, value, result->lane_width)) {
        const char *spelling = spell(drafter, value);
        text_format(drafter->text, "  %s = %s\n", place, spelling);
    }
}

static const char *add_hole(Drafter *drafter, RegisterRef reference) {
    const RegisterClass *class = reference.class;
    const char *name = arena_format(drafter->arena, "o%zu", drafter->holes.count + 1);
    Term *hole = term_variable(drafter->terms, VARIABLE_INPUT, class->stride,
                               class->width < class->stride ? arena_format(drafter->arena, "whole(%s)", name) : name);
    Term *entry = pairing_entry(drafter->pairing, reference);
    Holding place = {.reference = reference};
    VECTOR_EACH (input, &drafter->pairing->inputs)
        place.lane_width = input->value == entry ? input->lane_width : place.lane_width;
    VECTOR_PUSH(drafter->arena, &drafter->holes, hole);
    VECTOR_PUSH(drafter->arena, &drafter->places, place);
    for (unsigned i = 0, width = class->file->cell_width; i < cells_of(reference).count; i++)
        map_put(drafter->arena, &drafter->operands, term_lane(drafter->terms, entry, width, i),
                term_lane(drafter->terms, hole, width, i));
    return arena_format(drafter->arena, "<%s:%s>", name, class->name);
}

static const char *template_word(Drafter *drafter, const char *word, size_t length) {
    const char *text = arena_string(drafter->arena, word, length);
    VECTOR_EACH (immediate, &drafter->pairing->immediates) {
        if (text_equal(immediate->name, text)) {
            unsigned width = immediate->bits->width;
            map_put(drafter->arena, &drafter->operands, immediate->bits,
                    term_variable(drafter->terms, VARIABLE_INPUT, width,
                                  arena_format(drafter->arena, "bits(%u, %s)", width, text)));
            return arena_format(drafter->arena, "<%s:range(0, %u)>", text, (unsigned)bits_low_mask(width));
        }
    }
    size_t prefix = strlen(drafter->pairing->line.set->target->register_prefix);
    RegisterRef reference = pairing_register(drafter->pairing, word + prefix, length - prefix);
    return reference.class && text_starts_with(word, drafter->pairing->line.set->target->register_prefix)
               ? add_hole(drafter, reference)
               : text;
}

static void write_heading(Drafter *drafter, const StringList *features) {
    const char *line = drafter->pairing->line.start.source->text;
    size_t mnemonic = strcspn(line, " ");
    text_format(drafter->text, "insn \"%.*s", (int)mnemonic, line);
    for (const char *at = line + mnemonic; *at;) {
        size_t length = MAX(text_word_length(at, "%"), 1);
        text_append(drafter->text, template_word(drafter, at, length));
        at += length;
    }
    text_append(drafter->text, "\"\n");
    VECTOR_EACH (feature, features)
        text_format(drafter->text, "%s\"%s\"%s", feature == features->items ? "  requires " : ", ", *feature,
                    feature == &VECTOR_LAST(features) ? "\n" : "");
}

void draft_write(Text *text, Pairing *pairing, const char *title, const StringList *features) {
    Drafter drafter = {pairing, pairing->terms, pairing->terms->arena, text, .indent = "  "};
    text_format(text, "// A draft from %s. Check it with `isel-verify conform`.\n", title);
    write_heading(&drafter, features);
    if (pairing->fault && !term_is_zero(pairing->fault)) {
        const char *condition = spell(&drafter, in_operands(&drafter, pairing->fault));
        text_format(text, "  fault(%s, \"the address is not aligned\")\n", condition);
    }
    VECTOR_EACH (result, &pairing->results)
        write_result(&drafter, result);
    VECTOR_EACH (store, &pairing->vendor.memory.accesses) {
        if (!store->is_store)
            continue;
        const char *address = spell(&drafter, in_operands(&drafter, store->address));
        const char *guard = spell(&drafter, in_operands(&drafter, store->guard));
        const char *bytes = spell(&drafter, in_operands(&drafter, store->contents.bytes));
        text_format(text, "  memory(%s, %u, %s) = %s\n", address, store->size * 8, guard, bytes);
    }
    text_append(text, "\n");
}
