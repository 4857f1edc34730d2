// The half of campaign.h that makes functions.
#include "hunt/campaign.h"

#include "hunt/generate.h"
#include "reduce/dialect.h"
#include "reduce/edit.h"
#include "targets/port.h"

enum {
    LONGEST_SEED = 60,
    MUTANTS_OF_A_SEED = 8,
    DRAWS_PER_SHAPE = 4,
    MOST_LANES_APART = 8,
    MOST_REGISTERS = 8, // For one value.
    // In percent.
    SHARE_OF_SEEDS = 50,
    SHARE_OF_NOVELTIES = 25,
    SHARE_OF_SHAPES = 20,
};

// A test keeps its processor and features if it is for this target, and the user names none.
static OutlineList read_seed(Arena *arena, const Campaign *campaign, const SeedFile *file, const char *triple) {
    const char *own = strstr(file->bytes.data, "target triple = \"");
    OutlineOptions options = {.triple = triple};
    if (!own || port_of_triple(strchr(own, '"') + 1) != port_of_triple(triple))
        options.dropped = text_split(arena, "target-cpu tune-cpu target-features", " ");
    else if (campaign->options->modules.overrides.cpu)
        VECTOR_PUSH(arena, &options.dropped, "target-cpu");
    OutlineList all = outline_read(arena, file->bytes.data, file->bytes.length, &options);
    OutlineList short_ones = {0};
    VECTOR_EACH (function, &all) {
        if (function->lines.count <= LONGEST_SEED)
            VECTOR_PUSH(arena, &short_ones, *function);
    }
    return short_ones;
}

static void add_mutants_of_seeds(Draw *draw, Campaign *campaign, const char *triple, size_t size, Sample *sample) {
    OutlineList all = read_seed(draw->arena, campaign, &DRAW_FROM(draw, &campaign->seeds), triple);
    if (!all.count)
        return;
    const Function *admitted = check_admit(draw->arena, &campaign->checker, &sample->compiler, all.items, all.count);
    OutlineList seeds = {0};
    for (size_t i = 0; i < all.count; i++)
        if (!admitted[i].unsupported && dialect_passes_alike(&all.items[i], draw->version))
            VECTOR_PUSH(draw->arena, &seeds, all.items[i]);
    while (sample->functions.count < MIN(size, seeds.count * MUTANTS_OF_A_SEED)) {
        const Outline *seed = &DRAW_FROM(draw, &seeds);
        unsigned changes = 1 + random_below(&draw->random, 3);
        Outline mutant = generate_mutant(draw, &campaign->recipes, seed, changes);
        VECTOR_PUSH(draw->arena, &sample->functions, dialect_passes_alike(&mutant, draw->version) ? mutant : *seed);
    }
    sample->has_own_context = seeds.count > 0;
}

// The later ones reach the rarer instructions, and so are drawn more often.
static bool draw_novelty(Draw *draw, const StringList *definitions, const char *context, Outline *function) {
    unsigned first = random_below(&draw->random, (unsigned)definitions->count);
    unsigned second = random_below(&draw->random, (unsigned)definitions->count);
    const char *module = arena_format(draw->arena, "%s%s", context, definitions->items[MAX(first, second)]);
    OutlineList read = outline_read(draw->arena, module, strlen(module), &(OutlineOptions){.only = NULL});
    if (read.count)
        *function = *read.items;
    return read.count > 0;
}

static Outline draw_function(Draw *draw, const Campaign *campaign, const HuntChoice *processor,
                             const StringList *novelties, const char *context) {
    Outline function;
    bool is_old =
        novelties->count && draw_chance(draw, SHARE_OF_NOVELTIES) && draw_novelty(draw, novelties, context, &function);
    unsigned draws =
        !is_old && campaign->shapes.families.count && draw_chance(draw, SHARE_OF_SHAPES) ? DRAWS_PER_SHAPE : 0;
    bool is_shape = false;
    while (draws-- && !is_shape)
        is_shape = shapes_draw(draw, &campaign->shapes, processor->features, processor->triple, &function);
    if (!is_old && !is_shape)
        return generate_function(draw, &campaign->recipes, context);
    function.context = context;
    return generate_mutant(draw, &campaign->recipes, &function, is_old + random_below(&draw->random, 3));
}

// A long vector that fits no register is taken apart lane by lane. That shows nothing that a short one does not, in
// thousands of instructions.
static bool is_unwieldy(const HuntChoice *processor, const char *type) {
    unsigned lanes = edit_lanes(type);
    unsigned width = draw_element_width(type);
    unsigned largest = 0;
    VECTOR_EACH (size, &processor->vectors)
        largest = MAX(largest, *size);
    return lanes > MOST_LANES_APART && (width > processor->widest_lane || lanes * width > MOST_REGISTERS * largest);
}

static bool is_small(const HuntChoice *processor, const Outline *function) {
    VECTOR_EACH (parameter, &function->parameters)
        if (is_unwieldy(processor, parameter->type))
            return false;
    VECTOR_EACH (line, &function->lines)
        if (is_unwieldy(processor, line->type))
            return false;
    return true;
}

Sample campaign_sample(Arena *arena, Campaign *campaign, uint64_t batch, size_t size) {
    const HuntSettings *settings = &campaign->settings;
    Draw draw = {arena,
                 {hash_mix(hash_mix(1, campaign->options->seed), batch)},
                 campaign->compiler.version,
                 arena_format(arena, "@llvm.%s.", campaign->shapes.platform->target->name),
                 {0}};
    const HuntChoice *processor = settings_draw(&draw.random, &settings->processors);
    const HuntChoice *level = settings_draw(&draw.random, &settings->levels);
    const HuntChoice *selector = settings_draw(&draw.random, &settings->selectors);
    const char *flags = arena_format(arena, "%s %s %s", processor->flags, level->flags, selector->flags);
    Sample sample = {.compiler = settings_apply(arena, &campaign->compiler, flags),
                     .processor = (size_t)(processor - settings->processors.items)};
    draw.vectors = processor->vectors;
    if (campaign->seeds.count && draw_chance(&draw, SHARE_OF_SEEDS))
        add_mutants_of_seeds(&draw, campaign, processor->triple, size, &sample);
    StringList novelties = {0};
    VECTOR_EACH (novelty, &campaign->novelties)
        if (novelty->processor == sample.processor)
            VECTOR_PUSH(arena, &novelties, novelty->definition);
    const char *context = recipes_context(arena, processor->triple);
    while (!sample.has_own_context && sample.functions.count < size) {
        Outline function = draw_function(&draw, campaign, processor, &novelties, context);
        if (dialect_passes_alike(&function, draw.version) && is_small(processor, &function))
            VECTOR_PUSH(arena, &sample.functions, function);
    }
    return sample;
}
