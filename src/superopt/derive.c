#include "superopt/derive.h"

#include "superopt/probe.h"
#include "term/walk.h"

#include <assert.h>

enum {
    PLAIN_OPERATIONS = 2,
    PLAIN_COMPARISON_OPERANDS = 2,
};

static Term *variable(Derivation *derivation, Term **kept, unsigned width) {
    if (!*kept)
        *kept = term_variable(derivation->terms, VARIABLE_INPUT, width, "operand");
    return *kept;
}

static Term *add_source(Derivation *derivation, Primitive *primitive, unsigned bank) {
    assert(primitive->source_count < MOST_SOURCES && bank < derivation->banks->count);
    unsigned index = primitive->source_count++;
    primitive->sources[index] = bank;
    Term *source = variable(derivation, &derivation->sources[bank][index], derivation->banks->items[bank].width);
    VECTOR_PUSH(primitive->arena, &primitive->variables, source);
    return source;
}

static Term *noise_of(Derivation *derivation, unsigned offset, unsigned width) {
    Terms *terms = derivation->terms;
    Term *noise = variable(derivation, &derivation->noise, WORD_BITS);
    while (noise->width < offset + width)
        noise = term_concat(terms, noise, noise);
    return term_extract(terms, noise, offset, width);
}

// A primitive that is being made from a probe.
typedef struct {
    Derivation *derivation;
    const Probe *probe;
    Primitive primitive;
    Map images; // Of the probe's variables.
} Draft;

static void set_image(Draft *draft, const Term *term, Term *image) {
    map_put(draft->probe->terms->arena, &draft->images, term, image);
}

// Gives it the sources among the leaves. With `forgets`, what the result's register held is noise, and not a source.
static bool begin(Draft *draft, const TermList *leaves, bool forgets) {
    Derivation *derivation = draft->derivation;
    const Probe *probe = draft->probe;
    Primitive *primitive = &draft->primitive;
    primitive->arena = derivation->terms->arena;
    bool reads_flags = primitive->result_slot != NO_INDEX && term_list_contains(leaves, probe->flags_before);
    for (unsigned i = 0; i < primitive->slot_count; i++) {
        const Ends *before = &probe->before[i];
        if (!term_list_contains(leaves, before->first))
            continue;
        if (primitive->source_count + reads_flags == MOST_SOURCES)
            return false;
        bool is_source = !forgets || (int)i != primitive->result_slot;
        primitive->slots[i].source = is_source ? (int)primitive->source_count : NO_INDEX;
        set_image(draft, before->first,
                  is_source ? add_source(derivation, primitive, primitive->slots[i].bank)
                            : noise_of(derivation, 0, before->first->width));
    }
    if (reads_flags)
        set_image(draft, probe->flags_before, add_source(derivation, primitive, derivation->banks->flags));
    for (unsigned i = 0; i < primitive->immediate_count; i++) {
        unsigned width = probe->immediates[i]->width;
        Term *immediate = variable(derivation, &derivation->immediates[i][width], width);
        VECTOR_PUSH(primitive->arena, &primitive->variables, immediate);
        set_image(draft, probe->immediates[i], immediate);
    }
    VECTOR_PUSH(primitive->arena, &primitive->variables, noise_of(derivation, 0, WORD_BITS));
    return true;
}

// Returns NULL if the term has a leaf that is not one of the primitive's.
static Term *import(Draft *draft, Term *term) {
    TermList leaves = term_leaves(draft->probe->terms, term);
    VECTOR_EACH (leaf, &leaves)
        if (!map_get(&draft->images, *leaf))
            return NULL;
    return import_term(draft->derivation->terms, draft->probe->terms->arena, term, &draft->images);
}

static bool commutes(Derivation *derivation, const Primitive *primitive, Arena *scratch) {
    if (primitive->source_count < 2 || primitive->sources[0] != primitive->sources[1])
        return false;
    Map images = {0};
    for (size_t i = 0; i < primitive->variables.count; i++)
        map_put(scratch, &images, primitive->variables.items[i], primitive->variables.items[i < 2 ? 1 - i : i]);
    return import_term(derivation->terms, scratch, primitive->result, &images) == primitive->result;
}

static Primitive *finish(Draft *draft) {
    Derivation *derivation = draft->derivation;
    Primitive *primitive = &draft->primitive;
    primitive->encoding = import(draft, draft->probe->encoding);
    if (!primitive->encoding)
        return NULL;
    primitive->commutes = commutes(derivation, primitive, draft->probe->terms->arena);
    primitive->tokens.items =
        arena_copy(primitive->arena, primitive->tokens.items, primitive->tokens.count * sizeof(Token));
    primitive->prefix = primitive->prefix ? arena_format(primitive->arena, "%s", primitive->prefix) : NULL;
    if (primitive_reads_bank(primitive, derivation->banks->flags) || primitive->result_slot == NO_INDEX)
        primitive->traits |= TRAIT_COMPARES;
    VECTOR_PUSH(primitive->arena, &derivation->primitives, arena_copy(primitive->arena, primitive, sizeof *primitive));
    return VECTOR_LAST(&derivation->primitives);
}

static bool depends_on(Terms *terms, Term *term, const Term *leaf) {
    TermList leaves = term_leaves(terms, term);
    return term_list_contains(&leaves, leaf);
}

// Whether the last slice of the result is the same function of the sources' last slices.
static bool is_uniform(Draft *draft, unsigned slot) {
    const Probe *probe = draft->probe;
    Map firsts = {0};
    for (unsigned i = 0; i < draft->primitive.slot_count; i++) {
        const Ends *before = &probe->before[i];
        if (before->first == before->last)
            continue;
        if (draft->derivation->banks->items[draft->primitive.slots[slot].bank].slices == 1
                ? draft->primitive.slots[i].source != NO_INDEX
                : depends_on(probe->terms, probe->after[slot].last, before->first))
            return false;
        map_put(probe->terms->arena, &firsts, before->last, before->first);
    }
    return !firsts.count ||
           import(draft, term_substitute(probe->terms, probe->after[slot].last, &firsts)) == draft->primitive.result;
}

static void describe(Draft *draft, unsigned slot) {
    const Probe *probe = draft->probe;
    Primitive *primitive = &draft->primitive;
    const Bank *bank = &draft->derivation->banks->items[primitive->bank];
    TermList fixed = {(Term **)probe->immediates, primitive->immediate_count, 0};
    unsigned operations = 0;
    primitive->traits = traits_of(probe->terms, probe->after[slot].first, &fixed, &operations);
    unsigned width = bank->width;
    for (unsigned i = 0; i < primitive->source_count; i++)
        width = MAX(width, draft->derivation->banks->items[primitive->sources[i]].width);
    // What writes only a part of its register is plain if the rest does not matter.
    bool is_partial =
        primitive->slots[slot].source != NO_INDEX &&
        term_sign(probe->terms, probe->after[slot].first) == term_sign(probe->terms, probe->before[slot].first);
    primitive->is_plain = operations <= PLAIN_OPERATIONS * width && (!is_partial || bank->has_vectors || !operations);
    primitive->moves_bits = !operations;
    Term *contents = probe->cells[slot]->current;
    for (unsigned i = 0; i < primitive->slot_count; i++)
        primitive->is_copy |= i != slot && primitive->slots[i].bank == primitive->bank &&
                              term_lane(probe->terms, contents, bank->class->width, 0) ==
                                  term_lane(probe->terms, probe->cells[i]->initial, bank->class->width, 0);
    primitive->clears_top = term_is_constant(term_sign(probe->terms, contents));
    primitive->keeps_rest = contents->width > bank->class->width && !primitive->clears_top;
}

static Primitive *derive_value(Derivation *derivation, const Probe *probe, unsigned slot, bool forgets) {
    Draft draft = {derivation, probe, probe->outline, {0}};
    Primitive *primitive = &draft.primitive;
    primitive->result_slot = (int)slot;
    primitive->bank = primitive->slots[slot].bank;
    TermList leaves = term_leaves(probe->terms, probe->after[slot].first);
    if (!begin(&draft, &leaves, forgets))
        return NULL;
    primitive->result = import(&draft, probe->after[slot].first);
    if (!primitive->result || !is_uniform(&draft, slot))
        return NULL;
    describe(&draft, slot);
    return finish(&draft);
}

// A flag that the instruction keeps or leaves undefined is noise.
static Term *import_flag(Draft *draft, unsigned index) {
    Terms *terms = draft->probe->terms;
    Term *flag = term_bit(terms, draft->probe->flags_after, index);
    TermList leaves = term_leaves(terms, flag);
    Map images = {0};
    VECTOR_EACH (leaf, &leaves) {
        Term *image = map_get(&draft->images, *leaf);
        map_put(terms->arena, &images, *leaf, image ? image : noise_of(draft->derivation, index, (*leaf)->width));
    }
    return import_term(draft->derivation->terms, terms->arena, flag, &images);
}

static void derive_flags(Derivation *derivation, const Probe *probe, Primitive *twin) {
    Draft draft = {derivation, probe, probe->outline, {0}};
    Primitive *primitive = &draft.primitive;
    primitive->result_slot = NO_INDEX;
    primitive->bank = derivation->banks->flags;
    TermList leaves = term_leaves(probe->terms, probe->flags_after);
    if (!begin(&draft, &leaves, false))
        return;
    // A wide leaf with no image is a part of a register that the bank does not cover.
    VECTOR_EACH (leaf, &leaves)
        if ((*leaf)->width > 1 && *leaf != probe->flags_before && !map_get(&draft.images, *leaf))
            return;
    TermList flags = {0};
    bool has_own_flag = false;
    bool is_whole = true;
    for (unsigned i = 0; i < probe->flags_after->width; i++) {
        VECTOR_PUSH(probe->terms->arena, &flags, import_flag(&draft, i));
        has_own_flag |= !depends_on(probe->terms, term_bit(probe->terms, probe->flags_after, i), probe->flags_before);
    }
    for (unsigned i = 0; i < primitive->slot_count; i++)
        is_whole &= probe->before[i].first == probe->before[i].last &&
                    (!twin || twin->slots[i].source == primitive->slots[i].source);
    if (!has_own_flag || !is_whole || (twin && twin->source_count != primitive->source_count))
        return;
    primitive->result = term_concat_list(derivation->terms, &flags);
    primitive->twin = twin;
    unsigned operations = 0;
    primitive->traits =
        twin ? twin->traits
             : traits_of(probe->terms, probe->flags_after, &(TermList){0}, &operations) & (TRAIT_FLOATS | TRAIT_SHIFTS);
    primitive->is_plain =
        twin ? twin->is_plain : primitive->slot_count + primitive->immediate_count <= PLAIN_COMPARISON_OPERANDS;
    finish(&draft);
}

static void derive_results(Derivation *derivation, const Probe *probe) {
    Terms *terms = probe->terms;
    Primitive *twin = NULL;
    unsigned written = 0;
    for (unsigned i = 0; i < probe->outline.slot_count; i++) {
        if (!probe->outline.slots[i].is_written)
            continue;
        written++;
        twin = derive_value(derivation, probe, i, false);
        // The result of a narrow write is of use too where the rest of the register holds anything.
        if (twin && twin->slots[i].source != NO_INDEX && !probe->cells[i]->is_read &&
            !depends_on(terms, term_bit(terms, probe->after[i].first, 0), probe->before[i].first))
            derive_value(derivation, probe, i, true);
    }
    if (probe->flags_after != probe->flags_before && written == (twin != NULL))
        derive_flags(derivation, probe, twin);
}

// Whether the result needs neither source when they are equal, as with an exclusive or.
static bool cancels(Derivation *derivation, const Primitive *primitive, Sharing *sharing, Arena *scratch) {
    if (primitive->source_count < 2 || primitive->sources[0] != primitive->sources[1] || primitive->immediate_count ||
        primitive->result_slot == NO_INDEX || !primitive->is_plain)
        return false;
    Map images = {0};
    for (size_t i = 0; i < primitive->variables.count; i++)
        map_put(scratch, &images, primitive->variables.items[i], primitive->variables.items[i == 1 ? 0 : i]);
    for (unsigned i = 0; i < primitive->slot_count; i++) {
        sharing->kept = primitive->slots[i].source == 0 ? i : sharing->kept;
        sharing->joined = primitive->slots[i].source == 1 ? i : sharing->joined;
    }
    Term *result = import_term(derivation->terms, scratch, primitive->result, &images);
    return !depends_on(derivation->terms, result, primitive->variables.items[0]);
}

typedef struct {
    Derivation *derivation;
    FormNotes *notes;
    Form *form;
    Expansion expansion;
    Arena *run_arena;
} Attempt;

// Returns whether the form's other variants are worth running.
static bool derive_variant(Attempt *attempt, const Operand *variant) {
    Derivation *derivation = attempt->derivation;
    Expansion expansion = attempt->expansion;
    expansion.arena = attempt->run_arena;
    Probe probe;
    ProbeOutcome outcome = probe_run(&probe, &expansion, variant, (Sharing){0});
    bool is_related = outcome == PROBE_RELATES_REGISTERS;
    for (unsigned i = 1, count = probe.outline.slot_count; is_related && i < count && outcome != PROBE_DONE; i++)
        outcome = probe_run(&probe, &expansion, variant, (Sharing){0, i});
    if (outcome == PROBE_TOUCHES_MEMORY)
        map_put(attempt->notes->arena, &attempt->notes->with_memory, attempt->form, attempt->form);
    if (outcome != PROBE_DONE)
        return outcome != PROBE_TOUCHES_MEMORY;

    size_t first = derivation->primitives.count;
    derive_results(derivation, &probe);
    if (first == derivation->primitives.count)
        return true;
    const Primitive *primitive = derivation->primitives.items[first];
    if (primitive->traits & TRAIT_FLOATS)
        map_put(attempt->notes->arena, &attempt->notes->with_floats, attempt->form, attempt->form);
    Sharing sharing = {0};
    if (!is_related && cancels(derivation, primitive, &sharing, expansion.arena) &&
        probe_run(&probe, &expansion, variant, sharing) == PROBE_DONE)
        derive_results(derivation, &probe);
    return derivation->wants_floats || !(primitive->traits & TRAIT_FLOATS);
}

static void derive_form(void *context) {
    Attempt *attempt = context;
    OperandList variants = variants_expand(&attempt->expansion, attempt->form);
    for (size_t i = 0; i < variants.count && derive_variant(attempt, variants.items[i]); i++) {
        arena_destroy(attempt->run_arena);
        attempt->run_arena = arena_create();
    }
}

void derive_forms(Derivation *derivation, FormNotes *notes) {
    VECTOR_EACH (form, &derivation->set->forms) {
        if (map_get(&notes->with_memory, *form) || (!derivation->wants_floats && map_get(&notes->with_floats, *form)))
            continue;
        Diagnostics ignored = {.arena = arena_create()};
        Attempt attempt = {
            derivation, notes, *form, .run_arena = arena_create(),
            .expansion = {ignored.arena, &ignored, derivation->set, derivation->features, derivation->banks}};
        diagnostics_try(&ignored, derive_form, &attempt);
        arena_destroy(attempt.run_arena);
        arena_destroy(ignored.arena);
    }
}

static void derive_view(Derivation *derivation, const View *view, unsigned from) {
    const Banks *banks = derivation->banks;
    const Bank *whole = &banks->items[from];
    unsigned to = banks_find_class(banks, view->class);
    if (to == NO_BANK || to == from || whole->slices > 1 || view->class->offset ||
        (view->from ? view->from != whole->class : view->class->file != whole->class->file))
        return;
    unsigned low = view->slot * view->class->stride;
    if (low + banks->items[to].width > whole->width || banks->items[to].slices > 1)
        return;
    Terms *terms = derivation->terms;
    Primitive *primitive = ARENA_NEW(terms->arena, Primitive);
    *primitive = (Primitive){.view = view, .bank = to, .is_plain = true, .arena = terms->arena};
    primitive->result = term_extract(terms, add_source(derivation, primitive, from), low, banks->items[to].width);
    VECTOR_PUSH(terms->arena, &primitive->variables, noise_of(derivation, 0, WORD_BITS));
    VECTOR_PUSH(terms->arena, &derivation->primitives, primitive);
}

void derive_views(Derivation *derivation) {
    VECTOR_EACH (view, &derivation->set->target->views)
        for (unsigned from = 0; from < derivation->banks->count; from++)
            derive_view(derivation, view, from);
}
