#include "select/recipes.h"

#include "base/text.h"
#include "base/xml.h"

#include <stdlib.h>

static const char *const KIND_NAMES[RECIPE_COUNT] = {
    [RECIPE_COPY] = "copy",
    [RECIPE_SPILL] = "spill",
    [RECIPE_RELOAD] = "reload",
    [RECIPE_PAIR] = "pair",
    [RECIPE_FOLD] = "fold",
    [RECIPE_PUSH] = "push",
    [RECIPE_POP] = "pop",
    [RECIPE_GROW] = "grow",
    [RECIPE_SHRINK] = "shrink",
    [RECIPE_JUMP] = "jump",
    [RECIPE_IF] = "if",
    [RECIPE_UNLESS] = "unless",
    [RECIPE_LEAVE] = "leave",
    [RECIPE_RETURN] = "return",
    [RECIPE_TRAP] = "trap",
    [RECIPE_NEAR] = "near",
    [RECIPE_LITERAL] = "literal",
    [RECIPE_TO_PREDICATE] = "to-predicate",
    [RECIPE_FROM_PREDICATE] = "from-predicate",
    [RECIPE_ENTER] = "enter",
    [RECIPE_EXIT] = "exit",
    [RECIPE_DISPATCH] = "dispatch",
    [RECIPE_CALL] = "call",
    [RECIPE_TAIL] = "tail",
    [RECIPE_BREAKPOINT] = "breakpoint",
    [RECIPE_TRANSFER] = "transfer",
    [RECIPE_GLOBAL] = "global",
    [RECIPE_ADDRESS] = "address",
    [RECIPE_PREAMBLE] = "preamble",
};

// Lines that must stay together are one, with newlines in it.
static StringList split_lines(Arena *arena, const xmlNode *node, const char *attribute) {
    StringList lines = text_split(arena, xml_attribute(arena, node, attribute, ""), ";");
    Text joined = {.arena = arena};
    VECTOR_EACH (line, &lines) {
        *line += strspn(*line, " \n");
        text_separate(&joined, "\n");
        text_append(&joined, *line);
    }
    if (lines.count && xml_attribute(arena, node, "joined", NULL)) {
        lines.items[0] = text_string(&joined);
        lines.count = 1;
    }
    return lines;
}

static StringList words_of(Arena *arena, const xmlNode *node, const char *attribute) {
    return text_split(arena, xml_attribute(arena, node, attribute, ""), " ");
}

static bool is_allowed(const TargetInfo *machine, const xmlNode *node) {
    StringList names = words_of(machine->arena, node, "requires");
    VECTOR_EACH (name, &names)
        if (!features_include(machine->features, target_feature(machine->target, *name)->implied))
            return false;
    StringList excluded = words_of(machine->arena, node, "without");
    VECTOR_EACH (name, &excluded)
        if (target_has(machine->target, machine->features, *name))
            return false;
    return true;
}

static Recipe read_recipe(Arena *arena, const xmlNode *node) {
    return (Recipe){
        .classes = words_of(arena, node, "class"),
        .lines = split_lines(arena, node, "code"),
        .like = split_lines(arena, node, "like"),
        .exceptions = words_of(arena, node, "except"),
        .temps = words_of(arena, node, "temps"),
        .match = xml_attribute(arena, node, "match", NULL),
        .when = xml_attribute(arena, node, "when", NULL),
        .datum = xml_attribute(arena, node, "datum", NULL),
        .returns = xml_attribute(arena, node, "returns", NULL),
        .keeps = xml_attribute(arena, node, "keeps", NULL),
        .bytes = (unsigned)strtoul(xml_attribute(arena, node, "bytes", "0"), NULL, 10),
        .is_aligned = xml_attribute(arena, node, "aligned", NULL) != NULL,
        .reach = (unsigned)strtoul(xml_attribute(arena, node, "reach", "0"), NULL, 10),
        .is_list = xml_attribute(arena, node, "list", NULL) != NULL,
    };
}

// <conditions> gives pairs of opposites, which fill in `${cc}`.
static void read_conditions(TargetInfo *machine, const xmlNode *node) {
    Arena *arena = machine->arena;
    StringList codes = words_of(arena, node, "opposites");
    for (size_t i = 0; i < codes.count; i++) {
        for (size_t unless = 0; unless < 2; unless++) {
            Recipe recipe = read_recipe(arena, node);
            recipe.classes.items[0] = recipe_fill(arena, recipe.classes.items[0], "cc", codes.items[i]);
            recipe.lines.items[0] = recipe_fill(arena, recipe.lines.items[0], "cc", codes.items[i ^ unless]);
            VECTOR_PUSH(arena, &machine->recipes[unless ? RECIPE_UNLESS : RECIPE_IF], recipe);
        }
    }
}

TargetInfo *target_info_load(Arena *arena, const Platform *platform, FeatureSet features) {
    TargetInfo *machine = ARENA_NEW(arena, TargetInfo);
    *machine = (TargetInfo){.arena = arena, .platform = platform, .target = platform->target, .features = features};
    const char *path = arena_format(arena, "specs/select/%s.xml", platform->target->name);
    SourceList sources = files_embedded(arena, path);
    Diagnostics diagnostics = {.arena = arena};
    xmlDoc *document = sources.count ? xml_read(sources.items[0], NULL, &diagnostics) : NULL;
    if (!document)
        fatal("%s cannot be read", path);
    const xmlNode *root = xmlDocGetRootElement(document);
    machine->comment = xml_attribute(arena, root, "comment", "//");
    machine->plain_address = xml_attribute(arena, root, "plain-address", NULL);
    for (const xmlNode *node = root->children; node; node = node->next) {
        if (xml_is(node, "conditions"))
            read_conditions(machine, node);
        for (size_t kind = 0; kind < RECIPE_COUNT; kind++)
            if (xml_is(node, KIND_NAMES[kind]) && is_allowed(machine, node))
                VECTOR_PUSH(arena, &machine->recipes[kind], read_recipe(arena, node));
    }
    xmlFreeDoc(document);
    return machine;
}

const Recipe *target_info_recipe(const TargetInfo *machine, RecipeKind kind, const char *class,
                                 const Recipe *previous) {
    VECTOR_EACH (recipe, &machine->recipes[kind])
        if ((!previous || recipe > previous) && (!class || text_list_contains(&recipe->classes, class)))
            return recipe;
    return NULL;
}

const char *recipe_fill(Arena *arena, const char *text, const char *name, const char *value) {
    return recipe_fill_all(arena, text, (Substitution){&name, &value, 1});
}

const char *recipe_fill_all(Arena *arena, const char *text, Substitution values) {
    if (!strstr(text, "${"))
        return text;
    Diagnostics diagnostics = {.arena = arena};
    const Source *source = source_create(arena, "a recipe", text, strlen(text));
    const Source *filled = substitute_text(arena, (Position){source, 0}, strlen(text), values, &diagnostics);
    if (!filled)
        fatal("the recipe `%s` is in error: %s", text, diagnostics.errors.items[0].message);
    return filled->text;
}

// A vector that would leave most of a long register empty is better split over shorter ones, if there are any.
static bool is_lost_in(const TargetInfo *machine, Shape shape, const RegisterClass *class) {
    if (!shape.is_vector || shape.lane_width == 1 || 2 * shape_width(shape) >= class->width)
        return false;
    VECTOR_EACH (other, &machine->target->representations)
        if (other->kind == HOLDS_VECTOR && other->class->file != class->file &&
            other->class->width < shape_width(shape))
            return true;
    return false;
}

const Representation *target_info_home(const TargetInfo *machine, Shape shape, const RegisterClass *class) {
    bool is_mask = shape.is_vector && shape.lane_width == 1;
    if (shape.is_vector && (__builtin_popcount(shape.lanes) != 1 || __builtin_popcount(shape.lane_width) != 1 ||
                            (shape.lane_width < 8 && !is_mask) || shape.lane_width > 64))
        return NULL;
    const Representation *held = target_representation(machine->target, shape, machine->features, class);
    // A short vector that the target would spread is kept at the bottom of the same register.
    for (; held && held->layout == LAYOUT_PROMOTED && !is_mask && !class; shape.lanes *= 2)
        held = target_representation(machine->target, shape, machine->features, NULL);
    bool is_in_integer = held && is_mask && !class && held->class->file == target_info_pointer_class(machine)->file;
    if (!held || held->layout == LAYOUT_PROMOTED || is_in_integer ||
        (!class && is_lost_in(machine, shape, held->class)))
        return NULL;
    return target_info_recipe(machine, RECIPE_COPY, held->class->name, NULL) ? held : NULL;
}

const RegisterClass *target_info_pointer_class(const TargetInfo *machine) {
    Shape pointer = {LANE_INTEGER, machine->target->layout.pointer_width, 1, false};
    return target_representation(machine->target, pointer, machine->features, NULL)->class;
}

uint64_t target_info_starts(const TargetInfo *machine, const RegisterClass *class) {
    const Target *target = machine->target;
    uint64_t reserved = class->file->reserved | target_reserved_cells(target, class->file, machine->features);
    VECTOR_EACH (enter, &machine->recipes[RECIPE_ENTER]) {
        unsigned number = 0;
        const RegisterClass *kept = target_find_register(target, enter->keeps, strlen(enter->keeps), &number);
        reserved |= kept->file == class->file ? class_cells_from(kept, number * class_cells(kept)) : 0;
    }
    unsigned cells = class_cells(class);
    uint64_t starts = 0;
    for (unsigned number = 0; number < MOST_REGISTERS_IN_CLASS; number++)
        if (class->registers[number] && !(reserved >> number * cells & bits_low_mask(cells)))
            starts |= UINT64_C(1) << number * cells;
    return starts;
}

uint64_t target_info_preserved(const TargetInfo *machine, const RegisterFile *file) {
    const Convention *convention = &machine->target->convention;
    uint64_t cells = 0;
    for (size_t i = 0; i <= convention->preserved.count; i++) {
        PhysicalRegister kept = i ? convention->preserved.items[i - 1] : convention->link;
        if (kept.class && kept.class->file == file)
            cells |= class_cells_from(kept.class, kept.number * class_cells(kept.class));
    }
    return cells;
}

const Effects *target_info_effects(TargetInfo *machine, const char *line, const NamedRegister *operands, size_t count) {
    char key[1024];
    size_t length = (size_t)snprintf(key, sizeof key, "%s", line);
    for (size_t i = 0; i < count && length < sizeof key; i++)
        length +=
            (size_t)snprintf(key + length, sizeof key - length, "|%s%s", operands[i].name, operands[i].class->name);
    if (length >= sizeof key)
        return NULL;
    const Effects *effects = map_get_string(&machine->effects, key);
    if (effects)
        return effects;
    effects =
        effects_analyse(machine->arena, machine->platform->instructions, machine->features, line, operands, count);
    if (effects)
        map_put_string(machine->arena, &machine->effects, arena_string(machine->arena, key, length), (void *)effects);
    return effects;
}
