#include "conform/ir_draft.h"

#include "llvm/inquiry.h"

enum {
    MOST_OPERANDS = 'r' - 'a',
};

static const unsigned INDEX_WIDTHS[] = {8, 17, 32, 64, 128};

static void add_shape(IrDrafter *drafter, LaneKind kind, unsigned width, unsigned lanes, bool is_vector) {
    VECTOR_EACH (shape, &drafter->menu)
        if (shape->kind == kind && shape->lane_width == width && shape->lanes == lanes && shape->is_vector == is_vector)
            return;
    VECTOR_PUSH(drafter->test->arena, &drafter->menu, (Shape){kind, width, lanes, is_vector});
}

static void add_generic_shapes(IrDrafter *drafter) {
    static const unsigned WIDTHS[] = {1, 2, 7, 8, 16, 24, 32, 48, 64, 65, 128};
    static const unsigned LANE_WIDTHS[] = {1, 5, 8, 16, 32, 64};
    for (size_t i = 0; i < COUNT_OF(WIDTHS); i++)
        add_shape(drafter, LANE_INTEGER, WIDTHS[i], 1, false);
    for (unsigned lanes = 1; lanes <= 4; lanes++) {
        for (size_t i = 0; lanes > 1 && i < COUNT_OF(LANE_WIDTHS); i++)
            add_shape(drafter, LANE_INTEGER, LANE_WIDTHS[i], lanes, true);
        for (unsigned width = 16; width <= 64; width *= 2)
            add_shape(drafter, LANE_FLOAT, width, lanes, lanes > 1);
        add_shape(drafter, LANE_POINTER, drafter->test->platform->target->layout.pointer_width, lanes, lanes > 1);
    }
}

// A target's intrinsics work on what fills its registers.
static void add_register_shapes(IrDrafter *drafter) {
    const Target *target = drafter->test->platform->target;
    add_shape(drafter, LANE_POINTER, target->layout.pointer_width, 1, false);
    for (unsigned width = 8; width <= 64; width *= 2) {
        for (LaneKind kind = LANE_INTEGER; kind <= (width > 8 ? LANE_FLOAT : LANE_INTEGER); kind++) {
            add_shape(drafter, kind, width, 1, false);
            VECTOR_EACH (held, &target->representations) {
                if (held->kind != HOLDS_VECTOR || held->class->width < MAX(width, 64))
                    continue;
                add_shape(drafter, kind, width, held->class->width / width, true);
                add_shape(drafter, LANE_INTEGER, 1, held->class->width / width, true);
            }
        }
    }
}

IrDrafter ir_drafter(IrTest *test) {
    IrDrafter drafter = {.test = test};
    if (!test->is_generic) {
        add_register_shapes(&drafter);
        return drafter;
    }
    add_generic_shapes(&drafter);
    drafter.flags = ir_checks_for(test->arena, test->checks, CHECK_FLAG, test->name);
    drafter.examples = ir_checks_for(test->arena, test->checks, CHECK_EXAMPLE, test->name);
    IrCheckList constants = ir_checks_for(test->arena, test->checks, CHECK_CONSTANT, test->name);
    VECTOR_EACH (constant, &constants)
        drafter.constants |= UINT64_C(1) << constant->operand;
    return drafter;
}

// Each flag has its turn, and so does having none. Now and then another joins in.
static const char *draw_flags(IrDrafter *drafter, size_t turn, bool allows_fast_math, IrDraft *draft) {
    IrTest *test = drafter->test;
    Text names = {.arena = test->arena};
    turn %= drafter->flags.count + 1;
    for (size_t i = 0; turn && i < drafter->flags.count; i++) {
        const IrCheck *flag = &drafter->flags.items[i];
        if ((i + 1 != turn && random_below(&test->random, 6)) || (flag->scope != ASKED_ONCE && !allows_fast_math))
            continue;
        VECTOR_PUSH(test->arena, &draft->flags, *flag);
        text_format(&names, " %s", flag->flag);
    }
    return text_string(&names);
}

static IrDraft draft_example(IrDrafter *drafter) {
    Arena *arena = drafter->test->arena;
    Random *random = &drafter->test->random;
    const IrCheck *example = &drafter->examples.items[drafter->turn % drafter->examples.count];
    unsigned index_width = INDEX_WIDTHS[random_below(random, COUNT_OF(INDEX_WIDTHS))];
    IrDraft draft = {example->text, example->results, .index_type = arena_format(arena, "i%u", index_width)};
    static const char *const PLACEHOLDERS[] = {"$A", "$B"};
    for (size_t i = 0; i < COUNT_OF(PLACEHOLDERS); i++) {
        Shape shape = drafter->menu.items[random_below(random, (unsigned)drafter->menu.count)];
        draft.text =
            ir_checks_fill(arena, draft.text, PLACEHOLDERS[i], type_format(arena, type_of_shape(arena, shape)));
    }
    draft.text = ir_checks_fill(arena, draft.text, "$I", draft.index_type);
    if (strstr(draft.text, " $F")) {
        const char *flags = draw_flags(drafter, drafter->turn / drafter->examples.count + 1, false, &draft);
        draft.text = ir_checks_fill(arena, draft.text, " $F", flags);
    }
    return draft;
}

// Immediates are mostly amounts, lanes, alignments and control bytes.
static const char *draw_number(IrTest *test, unsigned width, unsigned bound) {
    width = MIN(width, (unsigned)WORD_BITS);
    unsigned kind = random_below(&test->random, 8);
    uint64_t number = random_below(&test->random, bound);
    if (kind == 0 || kind == 3)
        number = -number;
    else if (kind == 1)
        number = UINT64_C(1) << random_below(&test->random, 7);
    else if (kind == 2)
        bits_sample(&number, width, &test->random);
    bool is_negative = width > 1 && number >> (width - 1) & 1;
    return arena_format(test->arena, "%s%ju", is_negative ? "-" : "",
                        (uintmax_t)((is_negative ? -number : number) & bits_low_mask(width)));
}

static const char *draw_constant(IrTest *test, Shape shape) {
    static const unsigned BOUNDS[] = {4, 8, 16, 32, 65, 256, 256, 1024};
    unsigned bound = BOUNDS[random_below(&test->random, COUNT_OF(BOUNDS))];
    const char *number = draw_number(test, shape.lane_width, bound);
    if (!shape.is_vector)
        return number;
    // LLVM takes it for granted that a target intrinsic's constant vector is a splat.
    if (!test->is_generic)
        return arena_format(test->arena, "splat (i%u %s)", shape.lane_width, number);
    Text lanes = {.arena = test->arena};
    for (unsigned i = 0; i < shape.lanes; i++) {
        text_separate(&lanes, ", ");
        if (!random_below(&test->random, 8))
            text_format(&lanes, "i%u poison", shape.lane_width);
        else
            text_format(&lanes, "i%u %u", shape.lane_width,
                        random_below(&test->random, bound) & (unsigned)bits_low_mask(shape.lane_width));
    }
    return arena_format(test->arena, "<%s>", text_string(&lanes));
}

// With `is_probe`, they are all plain constants. In the syntax of a binary operation, the second has no type.
static const char *draw_operands(IrDrafter *drafter, const TypeList *types, bool is_binary, bool is_probe) {
    IrTest *test = drafter->test;
    Text operands = {.arena = test->arena};
    for (unsigned i = 0; i + 1 < types->count; i++) {
        const Type *type = types->items[i];
        text_separate(&operands, ", ");
        if (!is_binary || i == 0)
            text_format(&operands, "%s ", type_format(test->arena, type));
        if (is_probe)
            text_append(&operands, type_is_scalar(type, LANE_INTEGER) ? "1" : "zeroinitializer");
        else if (drafter->alignments >> i & 1 && type_is_scalar(type, LANE_INTEGER))
            text_format(&operands, "%u", 1U << random_below(&test->random, 7));
        else if (drafter->constants >> i & 1 && type->kind == TYPE_VALUE && type->shape.kind == LANE_INTEGER)
            text_append(&operands, draw_constant(test, type->shape));
        else
            text_format(&operands, "%%%c", 'a' + i);
    }
    return text_string(&operands);
}

static const char *write_instruction(IrDrafter *drafter, const TypeList *types, const char *flags, bool is_probe) {
    Arena *arena = drafter->test->arena;
    const char *name = drafter->test->name;
    const char *result = type_format(arena, VECTOR_LAST(types));
    bool is_call = text_starts_with(name, "llvm.");
    bool is_binary = !is_call && types->count == 3 && !text_equal(name, "extractelement");
    const char *operands = draw_operands(drafter, types, is_binary, is_probe);
    if (is_call)
        return arena_format(arena, "call%s %s @%s(%s)", flags, result, name, operands);
    if (types->count == 2 && !text_equal(name, "fneg"))
        return arena_format(arena, "%s%s %s to %s", name, flags, operands, result);
    int opcode = (int)strcspn(name, " ");
    return arena_format(arena, "%.*s%s%s %s", opcode, name, flags, name + opcode, operands);
}

static void name_results(Arena *arena, const Type *type, IrDraft *draft) {
    Text text = {.arena = arena};
    Text results = {.arena = arena};
    text_format(&text, "%s%s\n", type->kind == TYPE_VOID ? "" : "%r = ", draft->text);
    for (size_t i = 0; type->kind == TYPE_STRUCT && i < type->fields.count; i++) {
        text_format(&text, "%%r%zu = extractvalue %s %%r, %zu\n", i, type_format(arena, type), i);
        text_separate(&results, ", ");
        text_format(&results, "%%r%zu", i);
    }
    draft->text = text_string(&text);
    draft->results = results.length ? text_string(&results) : NULL;
}

static IrDraft draft_operation(IrDrafter *drafter) {
    IrTest *test = drafter->test;
    IrDraft draft = {.index_type = ""};
    TypeList types = ir_operation_draw_types(test->arena, test->operation, &drafter->menu, &test->random);
    if (!types.count || types.count > MOST_OPERANDS)
        return draft;
    if (drafter->turn == 0 && text_starts_with(test->name, "llvm.")) {
        const char *probe = arena_format(test->arena, "define void @probe() {\n%s\nret void\n}",
                                         write_instruction(drafter, &types, "", true));
        drafter->constants |= inquiry_immediates(test->arena, test->platform->target, probe, test->name);
    }
    const Type *result = VECTOR_LAST(&types);
    bool allows_fast_math =
        text_starts_with(test->name, "fcmp") || (result->kind == TYPE_VALUE && result->shape.kind == LANE_FLOAT);
    draft.text =
        write_instruction(drafter, &types, draw_flags(drafter, drafter->turn, allows_fast_math, &draft), false);
    name_results(test->arena, result, &draft);
    return draft;
}

IrDraft ir_draft(IrDrafter *drafter) {
    return drafter->test->operation ? draft_operation(drafter) : draft_example(drafter);
}
