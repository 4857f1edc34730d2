#include "select/folding.h"

#include "base/text.h"

enum {
    FARTHEST = 16, // In instructions. The registers of the address stay busy for so much longer.
};

static const char *mnemonic_of(Code *code, const Instruction *instruction) {
    return arena_string(code->arena, instruction->text, strcspn(instruction->text, " "));
}

// That of a line of the form `name address, %value`, or NULL.
static const Recipe *recipe_for(Code *code, const Instruction *load) {
    if (!load->text || !load->effects->loads || load->effects->stores || strchr(load->text, '{'))
        return NULL;
    return target_info_recipe(code->machine, RECIPE_FOLD, mnemonic_of(code, load), NULL);
}

static bool touches(const Instruction *instruction, unsigned virtual, bool must_write) {
    VECTOR_EACH (use, &instruction->uses)
        if (use->place.virtual == virtual && (use->is_write || !must_write))
            return true;
    return false;
}

static bool can_pass(const Instruction *load, const Instruction *other) {
    if (!other->effects || other->effects->stores)
        return false;
    VECTOR_EACH (use, &load->uses)
        if (touches(other, use->place.virtual, true))
            return false;
    return true;
}

// The user's line with the address in place of the value, or NULL unless it names all of that just once.
static const char *with_address(Code *code, const Instruction *user, Place value, const char *address) {
    const char *line = NULL;
    for (const char *at = strchr(user->text, '%'); at; at = strchr(at + 1, '%')) {
        const Bound *operand = code_operand_at(&user->operands, at);
        if (!operand || operand->place.virtual != value.virtual)
            continue;
        const char *rest = at + strlen(operand->name);
        if (line || *rest != ',' || operand->place.class != value.class)
            return NULL;
        line = arena_format(code->arena, "%.*s%s%s", (int)(at - user->text), user->text, address, rest);
    }
    return line;
}

// With memory, the same line may be a wider instruction, which reads more than the load did. Its registers show that.
static bool has_same_registers(const Instruction *user, const Instruction *folded, Place value) {
    VECTOR_EACH (before, &user->effects->mentions) {
        const Bound *operand = before->operand == PHYSICAL_OPERAND ? NULL : &user->operands.items[before->operand];
        if (operand && operand->place.virtual == value.virtual && before->class->width > value.class->width)
            return false;
        VECTOR_EACH (after, &folded->effects->mentions)
            if (operand && after->operand != PHYSICAL_OPERAND &&
                folded->operands.items[after->operand].name == operand->name &&
                after->class->width > before->class->width)
                return false;
    }
    return true;
}

static bool fold(Code *code, const Recipe *recipe, const Instruction *load, Instruction *user) {
    Place value = VECTOR_LAST(&load->operands).place;
    if (!user->text || user->is_copy || user->effects->loads || user->effects->stores ||
        user->effects->constraints.tuple || !text_starts_with(user->text, recipe->match) ||
        text_list_contains(&recipe->exceptions, mnemonic_of(code, user)) || touches(user, value.virtual, true))
        return false;
    const char *start = strchr(load->text, ' ') + 1;
    const char *address = arena_string(code->arena, start, (size_t)(strrchr(start, ',') - start));
    const char *line = with_address(code, user, value, address);
    const char *like = load->has_stand_in ? with_address(code, user, value, recipe->like.items[0]) : NULL;
    BoundList operands = {0};
    for (size_t i = 0; i + 1 < load->operands.count; i++) {
        if (code_operand_at(&user->operands, load->operands.items[i].name))
            return false;
        VECTOR_PUSH(code->arena, &operands, load->operands.items[i]);
    }
    VECTOR_EACH (operand, &user->operands)
        VECTOR_PUSH(code->arena, &operands, *operand);
    Instruction folded = {.origin = user->origin};
    if (!line || !code_combine(code, line, like, &operands, &folded) || !has_same_registers(user, &folded, value))
        return false;
    const Instruction *parts[] = {load, user};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        VECTOR_EACH (use, &parts[i]->uses)
            if (use->place.virtual != value.virtual)
                VECTOR_PUSH(code->arena, &folded.uses, *use);
    *user = folded;
    return true;
}

// `counts` says how often each virtual register is read or written.
static bool fold_into_user(Code *code, const unsigned *counts, Instruction *load, size_t following) {
    const Recipe *recipe = recipe_for(code, load);
    unsigned value = recipe && load->operands.count ? VECTOR_LAST(&load->operands).place.virtual : PHYSICAL;
    for (size_t gap = 1; value && counts[value] == 2 && gap <= MIN(following, FARTHEST); gap++) {
        if (touches(load + gap, value, false))
            return fold(code, recipe, load, load + gap);
        if (!can_pass(load, load + gap))
            break;
    }
    return false;
}

void folding_loads(Code *code) {
    if (!code->machine->recipes[RECIPE_FOLD].count || code->problem)
        return;
    unsigned *counts = ARENA_ARRAY(code->arena, unsigned, code->virtuals.count);
    VECTOR_EACH (block, &code->blocks)
        VECTOR_EACH (instruction, &block->instructions)
            VECTOR_EACH (use, &instruction->uses)
                counts[use->place.virtual]++;
    VECTOR_EACH (block, &code->blocks) {
        InstructionList *list = &block->instructions;
        size_t kept = 0;
        for (size_t i = 0; i < list->count; i++)
            if (!fold_into_user(code, counts, &list->items[i], list->count - i - 1))
                list->items[kept++] = list->items[i];
        list->count = kept;
    }
}
