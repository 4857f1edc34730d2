#include "select/code.h"

#include "machine/spelling.h"
#include "targets/mode.h"

#include <assert.h>

// A recipe may make more labels from one, so they are never in quotes.
static const char *datum_prefix_of(Arena *arena, const char *name) {
    Text label = {.arena = arena};
    for (const char *at = name; *at; at++)
        text_format(&label, text_is_word_character(*at) ? "%c" : ".%02x", (unsigned char)*at);
    return arena_format(arena, ".L%s..", text_string(&label));
}

Code *code_create(Arena *arena, TargetInfo *machine, const char *name) {
    Code *code = ARENA_NEW(arena, Code);
    *code = (Code){.arena = arena, .machine = machine, .name = name};
    if (target_info_recipe(machine, RECIPE_NEAR, NULL, NULL))
        code->datum_prefix = datum_prefix_of(arena, name);
    VECTOR_PUSH(arena, &code->virtuals, (Virtual){0});
    return code;
}

Place code_register(Code *code, const RegisterClass *class) {
    VECTOR_PUSH(code->arena, &code->virtuals,
                (Virtual){.class = class,
                          .file = class->file,
                          .cells = class_cells(class),
                          .allowed = target_info_starts(code->machine, class)});
    return (Place){class, (unsigned)code->virtuals.count - 1, 0};
}

Place code_physical(const RegisterClass *class, unsigned number) {
    return (Place){class, PHYSICAL, number * class_cells(class)};
}

Place code_stack_pointer(const Code *code) {
    PhysicalRegister pointer = code->machine->target->convention.stack_pointer;
    return code_physical(pointer.class, pointer.number);
}

const Bound *code_operand_at(const BoundList *operands, const char *text) {
    const Bound *longest = NULL;
    VECTOR_EACH (operand, operands)
        if (text_starts_with(text, operand->name) && !text_is_word_character(text[strlen(operand->name)]) &&
            (!longest || strlen(operand->name) > strlen(longest->name)))
            longest = operand;
    return longest;
}

const char *code_spell(const Code *code, Place place) {
    unsigned cell = code_cell(code, place);
    return spelling_register(code->arena, code->machine->target, place.class, cell / class_cells(place.class));
}

static BoundList operands_in(Arena *arena, const char *text, const BoundList *all) {
    BoundList named = {0};
    for (const char *at = strchr(text, '%'); at; at = strchr(at + 1, '%')) {
        const Bound *operand = code_operand_at(all, at);
        bool is_new = operand != NULL;
        VECTOR_EACH (earlier, &named)
            is_new = is_new && earlier->name != operand->name;
        if (is_new)
            VECTOR_PUSH(arena, &named, *operand);
    }
    return named;
}

static const Effects *analyse(Code *code, const char *text, const BoundList *operands) {
    NamedRegister names[MOST_OPERANDS] = {0};
    for (size_t i = 0; i < MIN(operands->count, MOST_OPERANDS); i++)
        names[i] = (NamedRegister){operands->items[i].name, operands->items[i].place.class};
    return target_info_effects(code->machine, text, names, operands->count);
}

static Place place_of(const BoundList *operands, Mention mention) {
    if (mention.operand == PHYSICAL_OPERAND)
        return (Place){mention.class, PHYSICAL, mention.cell};
    assert(mention.operand < operands->count);
    Place whole = operands->items[mention.operand].place;
    return (Place){mention.class, whole.virtual, whole.cell + mention.cell};
}

// What has not been written yet holds nothing that is worth keeping alive.
static bool is_defined(const Code *code, Place place) {
    return !place.virtual || code->virtuals.items[place.virtual].defined & class_cells_from(place.class, place.cell);
}

static void add_reads(Code *code, Instruction *instruction, Place place) {
    if (is_defined(code, place))
        VECTOR_PUSH(code->arena, &instruction->uses, (Use){place, false});
}

static void constrain(Code *code, const Instruction *instruction) {
    const OperandConstraints *constraints = &instruction->effects->constraints;
    for (size_t i = 0; i < instruction->operands.count; i++) {
        Place place = instruction->operands.items[i].place;
        if (place.virtual && !(constraints->tuple >> i & 1))
            code->virtuals.items[place.virtual].allowed &= constraints->starts[i] >> place.cell;
    }
}

bool code_combine(Code *code, const char *text, const char *like, const BoundList *operands, Instruction *combined) {
    combined->text = text;
    combined->has_stand_in = like != NULL;
    combined->operands = operands_in(code->arena, text, operands);
    combined->effects = analyse(code, like ? like : text, &combined->operands);
    if (!combined->effects || !combined->effects->is_encodable)
        return false;
    constrain(code, combined);
    return true;
}

static void append(Code *code, Instruction instruction) {
    assert(instruction.operands.count <= MOST_OPERANDS && (!instruction.is_copy || instruction.uses.count == 2));
    VECTOR_EACH (use, &instruction.uses)
        if (use->is_write && use->place.virtual)
            code->virtuals.items[use->place.virtual].defined |= class_cells_from(use->place.class, use->place.cell);
    constrain(code, &instruction);
    VECTOR_PUSH(code->arena, code->current, instruction);
}

static void add_analysed(Code *code, Instruction instruction, bool overwrites) {
    const Effects *effects = instruction.effects;
    Place to = effects->is_copy ? place_of(&instruction.operands, effects->to) : (Place){0};
    // A narrow move into a register that holds something is an insertion.
    if (effects->is_copy && !instruction.has_stand_in &&
        (overwrites || !to.virtual || !is_defined(code, to) || to.class->width == to.class->stride)) {
        instruction.is_copy = true;
        VECTOR_PUSH(code->arena, &instruction.uses, (Use){place_of(&instruction.operands, effects->from), false});
        VECTOR_PUSH(code->arena, &instruction.uses, (Use){to, true});
        if (is_defined(code, instruction.uses.items[0].place))
            append(code, instruction);
        return;
    }
    VECTOR_EACH (mention, &effects->mentions)
        add_reads(code, &instruction, place_of(&instruction.operands, *mention));
    VECTOR_EACH (mention, &effects->mentions)
        if (mention->is_written)
            VECTOR_PUSH(code->arena, &instruction.uses, (Use){place_of(&instruction.operands, *mention), true});
    append(code, instruction);
}

// The class in which a part that an instruction names can be copied.
static Place copyable(const Code *code, Place place) {
    VECTOR_EACH (class, &code->machine->target->classes)
        if ((*class)->file == place.class->file && (*class)->stride == place.class->stride &&
            target_info_recipe(code->machine, RECIPE_COPY, (*class)->name, NULL))
            return (Place){*class, place.virtual, place.cell};
    return place;
}

// The operands of a register tuple move into one wide register and back. Coalescing removes most of those copies.
static void add_tuple(Code *code, Instruction instruction) {
    const Effects *effects = instruction.effects;
    const OperandConstraints *constraints = &effects->constraints;
    BoundList outside = instruction.operands;
    instruction.operands.items = arena_copy(code->arena, outside.items, outside.count * sizeof(Bound));
    Virtual list = {.allowed = constraints->tuple_starts};
    for (size_t i = 0; i < outside.count; i++) {
        const RegisterClass *class = outside.items[i].place.class;
        if (!(constraints->tuple >> i & 1))
            continue;
        list.file = class->file;
        list.cells = MAX(list.cells, constraints->offsets[i] + class_cells(class));
        instruction.operands.items[i].place = (Place){class, (unsigned)code->virtuals.count, constraints->offsets[i]};
    }
    VECTOR_PUSH(code->arena, &code->virtuals, list);
    VECTOR_EACH (mention, &effects->mentions)
        if (constraints->tuple >> mention->operand & 1 && !is_defined(code, place_of(&instruction.operands, *mention)))
            code_copy(code, copyable(code, place_of(&instruction.operands, *mention)), place_of(&outside, *mention));
    add_analysed(code, instruction, false);
    VECTOR_EACH (mention, &effects->mentions)
        if (constraints->tuple >> mention->operand & 1 && mention->is_written)
            code_copy(code, copyable(code, place_of(&outside, *mention)), place_of(&instruction.operands, *mention));
}

// An operand's constraints leave out the reserved registers, so a rule's line is tried with this one spelt out.
static bool encodes_with(Code *code, const char *line, const BoundList *operands, Bound spelt) {
    Text text = {.arena = code->arena};
    for (const char *at = line; *at;) {
        const Bound *operand = *at == '%' ? code_operand_at(operands, at) : NULL;
        bool is_spelt = operand && operand->name == spelt.name && at[strlen(spelt.name)] != ':';
        text_append(&text, is_spelt ? code_spell(code, spelt.place) : arena_string(code->arena, at, 1));
        at += is_spelt ? strlen(spelt.name) : 1;
    }
    BoundList others = operands_in(code->arena, text_string(&text), operands);
    const Effects *effects = analyse(code, text_string(&text), &others);
    return effects && effects->is_encodable;
}

// In Thumb the stack pointer is UNPREDICTABLE as most operands, although the assembler takes it. It is safe in a copy,
// as a base, and as the first source of a sum or a difference.
static bool suits_mode(const Code *code, const Instruction *instruction, const Bound *operand) {
    const char *text = instruction->text;
    if (!mode_in_use(code->machine->target, code->machine->features) || instruction->effects->is_copy)
        return true;
    const char *at = strstr(text, operand->name);
    bool is_sum = text_starts_with(text, "add") || text_starts_with(text, "sub");
    return at[-1] == '[' || (is_sum && at == strchr(text, ',') + strlen(", "));
}

// Where an operand cannot be the stack pointer, a copy of it stands in.
static void replace_stack_pointer(Code *code, Instruction *instruction, const char *line) {
    Place stack = code_stack_pointer(code);
    VECTOR_EACH (mention, &instruction->effects->mentions) {
        if (mention->operand == PHYSICAL_OPERAND)
            continue;
        assert(mention->operand < instruction->operands.count);
        Bound *operand = &instruction->operands.items[mention->operand];
        Place *place = &operand->place;
        if (place->virtual || place->class->file != stack.class->file || place->cell != stack.cell)
            continue;
        Bound spelt = {operand->name, {mention->class, PHYSICAL, stack.cell}};
        if (mention->class->registers[stack.cell / class_cells(mention->class)] &&
            (!instruction->origin ||
             (suits_mode(code, instruction, operand) && encodes_with(code, line, &instruction->operands, spelt))))
            continue;
        place->virtual = code_register(code, target_info_pointer_class(code->machine)).virtual;
        place->cell = 0;
        code_copy(code, (Place){stack.class, place->virtual, 0}, stack);
    }
}

static const Effects *add_line(Code *code, const char *text, const char *like, const BoundList *all, bool overwrites) {
    Instruction instruction = {
        .text = text, .origin = code->origin, .prefix = code->prefix, .operands = operands_in(code->arena, text, all)};
    code->prefix = NULL;
    instruction.has_stand_in = like && !text_equal(like, text);
    instruction.effects = analyse(code, like ? like : text, &instruction.operands);
    if (instruction.effects)
        replace_stack_pointer(code, &instruction, like ? like : text);
    if (!instruction.effects && !code->problem)
        code->problem = arena_format(code->arena, "`%s` is no instruction that is modelled for these features", text);
    else if (instruction.effects && instruction.effects->constraints.tuple)
        add_tuple(code, instruction);
    else if (instruction.effects)
        add_analysed(code, instruction, overwrites);
    return instruction.effects;
}

const Effects *code_add(Code *code, const char *text, const char *like, const BoundList *operands) {
    return add_line(code, text, like, operands, false);
}

static bool can_encode(Code *code, const StringList *lines, const BoundList *all) {
    VECTOR_EACH (line, lines) {
        BoundList operands = operands_in(code->arena, *line, all);
        const Effects *effects = analyse(code, *line, &operands);
        if (!effects || !effects->is_encodable)
            return false;
    }
    return true;
}

static const char *next_datum_label(const Code *code) {
    return arena_format(code->arena, "%s%zu", code->datum_prefix, code->pool.count);
}

const char *code_add_datum(Code *code, PoolEntry entry) {
    entry.label = next_datum_label(code);
    VECTOR_PUSH(code->arena, &code->pool, entry);
    return entry.label;
}

void code_add_recipe(Code *code, RecipeKind kind, const char *class, BoundList operands, const char *name,
                     const char *value) {
    for (const Recipe *recipe = NULL; (recipe = target_info_recipe(code->machine, kind, class, recipe));) {
        BoundList all = {operands.items, operands.count, operands.count};
        for (size_t i = 0; i < recipe->temps.count; i++) {
            Place temp = code_register(code, target_class(code->machine->target, recipe->temps.items[i]));
            code->virtuals.items[temp.virtual].class = NULL;
            VECTOR_PUSH(code->arena, &all, (Bound){arena_format(code->arena, "%%t%zu", i), temp});
        }
        const char *names[] = {name, "datum"};
        const char *values[] = {value, recipe->datum ? next_datum_label(code) : ""};
        StringList lines = {0};
        VECTOR_EACH (line, &recipe->lines)
            VECTOR_PUSH(code->arena, &lines, recipe_fill_all(code->arena, *line, (Substitution){names, values, 2}));
        if (!can_encode(code, recipe->like.count ? &recipe->like : &lines, &all))
            continue;
        if (recipe->datum)
            code_add_datum(code, (PoolEntry){.size = code->machine->target->layout.pointer_width / 8,
                                             .directives = recipe_fill_all(code->arena, recipe->datum,
                                                                           (Substitution){names, values, 2})});
        for (size_t i = 0; i < lines.count; i++)
            add_line(code, lines.items[i], recipe->like.count ? recipe->like.items[i] : NULL, &all,
                     kind == RECIPE_COPY);
        return;
    }
    if (!code->problem)
        code->problem =
            arena_format(code->arena, "the target has no recipe that applies to %s here", class ? class : value);
}

const char *code_call_text(Code *code, RecipeKind kind, CodeSymbol callee) {
    const Recipe *recipe =
        target_info_recipe(code->machine, kind, callee.name ? symbol_access_name(callee.access) : "pointer", NULL);
    if (!recipe && !code->problem)
        code->problem = "the target has no recipe for such a call";
    return recipe ? recipe_fill(code->arena, recipe->lines.items[0], "symbol", callee.name ? callee.name : "") : "";
}

static Effects *effects_of_event(const Code *code) {
    Effects effects = {.loads = true, .stores = true, .writes_flags = true, .is_encodable = true, .cost = 1};
    effects.constraints.starts[0] = UINT64_MAX;
    return arena_copy(code->arena, &effects, sizeof effects);
}

void code_call(Code *code, CodeSymbol callee, Place pointer, const BoundList *arguments) {
    const Target *target = code->machine->target;
    Effects *effects = effects_of_event(code);
    VECTOR_EACH (file, &target->files)
        if ((*file)->role == FILE_DATA)
            effects->writes[(*file)->index] =
                bits_low_mask((*file)->cell_count) & ~(*file)->reserved & ~target_info_preserved(code->machine, *file);
    PhysicalRegister link = target->convention.link;
    if (link.class)
        effects->writes[link.class->file->index] |=
            class_cells_from(link.class, code_physical(link.class, link.number).cell);
    Instruction call = {code_call_text(code, RECIPE_CALL, callee), effects, .is_call = true};
    if (pointer.class) {
        VECTOR_PUSH(code->arena, &effects->mentions, (Mention){0, pointer.class, 0, false});
        VECTOR_PUSH(code->arena, &call.operands, (Bound){"%r", pointer});
    }
    VECTOR_EACH (argument, arguments)
        VECTOR_PUSH(code->arena, &call.operands, (Bound){"%argument", argument->place});
    VECTOR_EACH (operand, &call.operands)
        add_reads(code, &call, operand->place);
    VECTOR_PUSH(code->arena, code->current, call);
}

void code_add_event(Code *code, RecipeKind kind) {
    const Recipe *recipe = target_info_recipe(code->machine, kind, NULL, NULL);
    if (!recipe && !code->problem)
        code->problem = "the target has no recipe for such a trap";
    for (size_t i = 0; recipe && i < recipe->lines.count; i++)
        VECTOR_PUSH(code->arena, code->current,
                    (Instruction){recipe->lines.items[i], .effects = effects_of_event(code)});
}

NodeNumbers code_successors(const Code *code, const CodeBlock *block) {
    NodeNumbers successors = block->targets;
    if (block->ending == ENDS_JUMPING || block->ending == ENDS_BRANCHING)
        VECTOR_PUSH(code->arena, &successors, block->next);
    if (block->ending == ENDS_BRANCHING)
        VECTOR_PUSH(code->arena, &successors, block->taken);
    return successors;
}

void code_copy(Code *code, Place to, Place from) {
    Bound operands[] = {{"%to", to}, {"%from", {to.class, from.virtual, from.cell}}};
    const char *origin = code->origin;
    code->origin = NULL;
    code_add_recipe(code, RECIPE_COPY, to.class->name, (BoundList){operands, 2, 2}, "", "");
    code->origin = origin;
}

Instruction *code_keep(Code *code, const BoundList *places) {
    Instruction marker = {.operands = *places};
    VECTOR_EACH (operand, places)
        add_reads(code, &marker, operand->place);
    VECTOR_PUSH(code->arena, code->current, marker);
    return &VECTOR_LAST(code->current);
}
