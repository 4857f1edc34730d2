#include "select/pairing.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    FARTHEST = 16, // In instructions. Moving an access keeps its register busy for longer.
};

// An instruction of the form `name %value, [%base, #offset]`. Any other has no recipe.
typedef struct {
    const Recipe *recipe;
    Place value;
    Place base;
    int64_t offset;
} PlainAccess;

static PlainAccess read_access(Code *code, const Instruction *instruction) {
    if (!instruction->text || instruction->operands.count != 2)
        return (PlainAccess){0};
    const Bound *value = &instruction->operands.items[0];
    const Bound *base = &instruction->operands.items[1];
    VECTOR_EACH (recipe, &code->machine->recipes[RECIPE_PAIR]) {
        if (!text_starts_with(instruction->text, recipe->match) ||
            !text_list_contains(&recipe->classes, value->place.class->name))
            continue;
        const char *start = arena_format(code->arena, "%s %s, [%s, #", recipe->match, value->name, base->name);
        char *end = NULL;
        int64_t offset =
            text_starts_with(instruction->text, start) ? strtoll(instruction->text + strlen(start), &end, 10) : 0;
        if (end && text_equal(end, "]"))
            return (PlainAccess){recipe, value->place, base->place, offset};
    }
    return (PlainAccess){0};
}

static int64_t size_of(PlainAccess access) {
    return access.value.class->width / 8;
}

static bool is_same_register(Place a, Place b) {
    return a.virtual == b.virtual && (a.virtual || (a.class->file == b.class->file && a.cell == b.cell));
}

static bool have_same_base(PlainAccess a, PlainAccess b) {
    return a.recipe && b.recipe && is_same_register(a.base, b.base);
}

// Whether the instruction `moved` may change places with `other`.
static bool can_pass(Code *code, const Instruction *moved, const Instruction *other) {
    if (!other->effects || other->is_call)
        return false;
    VECTOR_EACH (own, &moved->uses)
        VECTOR_EACH (use, &other->uses)
            if ((own->is_write || use->is_write) && is_same_register(own->place, use->place))
                return false;
    if (!other->effects->stores && !(other->effects->loads && moved->effects->stores))
        return true;
    PlainAccess a = read_access(code, moved);
    PlainAccess b = read_access(code, other);
    return have_same_base(a, b) && (a.offset + size_of(a) <= b.offset || b.offset + size_of(b) <= a.offset);
}

// Returns false if the two are no neighbours, or their offset cannot be encoded.
static bool make_pair(Code *code, PlainAccess low, PlainAccess high, Instruction *pair) {
    if (!have_same_base(low, high) || low.recipe != high.recipe || low.value.class != high.value.class ||
        low.offset + size_of(low) != high.offset)
        return false;
    const char *line = recipe_fill(code->arena, low.recipe->lines.items[0], "offset",
                                   arena_format(code->arena, "%" PRId64, low.offset));
    Bound operands[] = {{"%low", low.value}, {"%high", high.value}, {"%base", low.base}};
    return code_combine(code, line, NULL, &(BoundList){operands, COUNT_OF(operands), COUNT_OF(operands)}, pair);
}

// A load moves up to its neighbour, and a store down.
static void join_with_earlier(Code *code, InstructionList *list) {
    Instruction *later = &VECTOR_LAST(list);
    PlainAccess second = read_access(code, later);
    for (size_t gap = 1; second.recipe && gap < MIN(list->count, FARTHEST); gap++) {
        Instruction *earlier = later - gap;
        PlainAccess first = read_access(code, earlier);
        Instruction pair = {0};
        if (!make_pair(code, first, second, &pair) && !make_pair(code, second, first, &pair))
            continue;
        bool stores = later->effects->stores;
        for (const Instruction *between = earlier + 1; between < later; between++)
            if (!can_pass(code, stores ? earlier : later, between))
                return;
        VECTOR_EACH (use, &earlier->uses)
            VECTOR_PUSH(code->arena, &pair.uses, *use);
        VECTOR_EACH (use, &later->uses)
            VECTOR_PUSH(code->arena, &pair.uses, *use);
        pair.origin = later->origin;
        *(stores ? later : earlier) = pair;
        if (stores)
            memmove(earlier, earlier + 1, gap * sizeof *earlier);
        list->count--;
        return;
    }
}

void pairing_join(Code *code) {
    if (!code->machine->recipes[RECIPE_PAIR].count || code->problem)
        return;
    VECTOR_EACH (block, &code->blocks) {
        InstructionList joined = {0};
        VECTOR_EACH (instruction, &block->instructions) {
            VECTOR_PUSH(code->arena, &joined, *instruction);
            join_with_earlier(code, &joined);
        }
        block->instructions = joined;
    }
}
