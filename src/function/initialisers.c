#include "function/initialisers.h"

#include "function/linkage.h"
#include "function/sections.h"
#include "object/marks.h"

#include <inttypes.h>

typedef struct {
    Image *image;
    Arena *arena;
    const IrFunction *function;
    Map symbols; // From each definition that is reached.
    VECTOR(const IrDefinition *) reached;
    VECTOR(const IrDefinition *) guessed; // Those of them that have no symbol.
    const Symbol *guess;                  // One of the symbols that binding.h made, if it is a guess.
} Comparison;

// Returns its symbol, or NULL. A private global may have none, and is then taken to lie at `guess`.
static const Symbol *reach(Comparison *comparison, const IrDefinition *definition, const Symbol *guess) {
    const Symbol *symbol = map_get(&comparison->symbols, definition);
    if (symbol)
        return symbol;
    symbol = linkage_symbol(comparison->arena, comparison->image->object, definition->symbol);
    if (!symbol && guess && guess->section && definition->linkage.binding == IR_BINDING_LOCAL) {
        symbol = arena_copy(comparison->arena, guess, sizeof *guess);
        VECTOR_PUSH(comparison->arena, &comparison->guessed, definition);
    }
    if (symbol) {
        comparison->guess = symbol->is_guess ? symbol : comparison->guess;
        map_put(comparison->arena, &comparison->symbols, definition, (void *)symbol);
        VECTOR_PUSH(comparison->arena, &comparison->reached, definition);
    }
    return symbol;
}

static bool holds_address(Comparison *comparison, const Symbol *owner, const IrDatum *datum,
                          const Relocation *relocation) {
    const Image *image = comparison->image;
    const RelocationKind *kind = image_relocation_kind(image, relocation);
    int64_t addend = 0;
    if (relocation->offset != owner->offset + datum->offset ||
        !image_field_addend(image, owner->section, relocation, &addend) || kind->size != datum->size ||
        (kind->traits & ~(unsigned)RELOCATION_NARROW) != (datum->is_relative ? RELOCATION_RELATIVE : 0))
        return false;
    const Symbol *given = relocation->symbol;
    uint64_t mask = bits_low_mask(image->target->layout.pointer_width);
    uint64_t wanted_addend = datum->addend + (datum->is_relative ? datum->offset : 0);
    uint64_t place = (given->offset + (uint64_t)addend - wanted_addend) & mask;
    const Symbol *wanted = reach(comparison, datum->target, &(Symbol){.section = given->section, .offset = place});
    if (!wanted || wanted->offset != place || given == wanted)
        return given == wanted && wanted->offset == place;
    // A label will do for what cannot be replaced, if the linker keeps the two together.
    uint64_t meant = given->offset + (given->is_section ? (uint64_t)addend : 0);
    return given->section && given->section == wanted->section && given->binding == SYMBOL_LOCAL && !given->refusal &&
           !datum->target->linkage.is_preemptible && !image_is_replaceable(image, wanted) &&
           object_piece(given->section, meant).start == object_piece(given->section, place).start;
}

// The assembler works out a distance within one section by itself, and leaves no relocation.
static bool holds_distance(Comparison *comparison, const Symbol *owner, const IrDatum *datum) {
    const Image *image = comparison->image;
    const Section *section = owner->section;
    if (!datum->is_relative || !section || !section->bytes || section->entry_size)
        return false;
    uint64_t held =
        object_number(section->bytes + owner->offset + datum->offset, (unsigned)datum->size, image->object->big_endian);
    uint64_t mask = bits_low_mask(8 * (unsigned)datum->size);
    uint64_t place = (owner->offset + held - datum->addend) & mask;
    const Symbol *wanted = reach(comparison, datum->target, &(Symbol){.section = section, .offset = place});
    return wanted && wanted->section == section && (wanted->offset & mask) == place &&
           (wanted == owner || (!datum->target->linkage.is_preemptible && !image_is_replaceable(image, wanted)));
}

// How many of the datum's bytes are right, from its first on. A common symbol holds zeros.
static uint64_t right_bytes(Comparison *comparison, const Symbol *symbol, const IrDatum *datum) {
    const Section *section = symbol->section;
    uint64_t start = symbol->offset + datum->offset;
    size_t count = 0;
    const Relocation *near = section ? object_relocations(section, start - MIN(start, RELOCATION_REACH),
                                                          start + datum->size + RELOCATION_REACH, &count)
                                     : NULL;
    for (; count && !image_may_write(comparison->image, near, start, start + datum->size); count--)
        near++;
    while (count && !image_may_write(comparison->image, &near[count - 1], start, start + datum->size))
        count--;
    if (datum->target && !count)
        return holds_distance(comparison, symbol, datum) ? datum->size : 0;
    if (datum->target && count == 1 && !image_relocation_kind(comparison->image, near)) {
        host_refuse(comparison->image->host, "an initial value with that kind of relocation");
        return datum->size;
    }
    if (datum->target)
        return count == 1 && holds_address(comparison, symbol, datum, near) ? datum->size : 0;
    const uint8_t *bytes = section && section->bytes ? section->bytes + start : NULL;
    uint64_t end = count ? MIN(MAX(near->offset, start) - start, datum->size - 1) : datum->size;
    for (uint64_t i = 0; i < end && (bytes || datum->bytes.count); i++)
        if ((bytes ? bytes[i] : 0) != (datum->bytes.count ? datum->bytes.items[i] : 0))
            return i;
    return end;
}

static void check_overlap(Image *image, const IrDefinition *a, const Symbol *at_a, const IrDefinition *b,
                          const Symbol *at_b) {
    if (b && a != b && at_a->section == at_b->section && b->size && !linkage_may_share(a, b) &&
        (at_b->offset - at_a->offset < a->size || at_a->offset - at_b->offset < b->size))
        host_refuse(image->host, "a global that shares its bytes with another");
}

static void check_overlaps(Comparison *comparison, const IrDefinition *definition, const Symbol *symbol) {
    Image *image = comparison->image;
    VECTOR_EACH (other, &image->object->symbols)
        if (other->section == symbol->section)
            check_overlap(image, definition, symbol, linkage_variable(image->variables, other), other);
    VECTOR_EACH (other, &comparison->guessed)
        check_overlap(image, definition, symbol, *other, map_get(&comparison->symbols, *other));
}

// A function has no size in the IR, but an address of its own unless it is `unnamed_addr`.
static void check_function_address(Comparison *comparison, const IrDefinition *definition, const Symbol *symbol) {
    VECTOR_EACH (other, &comparison->reached) {
        const Symbol *place = map_get(&comparison->symbols, *other);
        if (*other != definition && (*other)->linkage.binding != IR_BINDING_DECLARED && (*other)->linkage.is_function &&
            place->section == symbol->section && place->offset == symbol->offset &&
            !linkage_may_share(definition, *other))
            image_refuse(comparison->image,
                         arena_format(comparison->arena,
                                      "@%s and @%s have one address in the object, but not in the IR",
                                      definition->symbol, (*other)->symbol));
    }
}

// Those of the function's own blocks are what the object has there. See labels.h.
static uint64_t label_bytes(const Comparison *comparison, const IrDatum *datum) {
    VECTOR_EACH (label, &comparison->function->labels)
        if (label->key == datum->label)
            return datum->size;
    host_refuse(comparison->image->host, "the address of another function's block");
    return datum->size;
}

static const char *compare(Comparison *comparison, const IrDefinition *definition) {
    Image *image = comparison->image;
    const Symbol *symbol = map_get(&comparison->symbols, definition);
    const Section *section = symbol->section;
    const char *name = definition->symbol;
    if (definition->unsupported)
        host_refuse(image->host, arena_format(comparison->arena, "%s @%s", definition->unsupported, name));
    if (!section && definition->linkage.binding == IR_BINDING_LOCAL && !image->object->is_fragment)
        image_refuse(image, arena_format(comparison->arena,
                                         "@%s is local in the IR, but the object leaves it to another", name));
    if (definition->is_significant && !definition->is_mutable && !definition->is_only_loaded &&
        marks_allow_folding(image->object, symbol))
        image_refuse(image,
                     arena_format(comparison->arena,
                                  "@%s has an address of its own in the IR, but .llvm_addrsig lets a linker fold it",
                                  name));
    if (!section && !symbol->common_alignment)
        return NULL;
    image_refuse(image, section ? section->refusal : NULL);
    image_check_variable(image, definition, section);
    if (definition->size)
        image_refuse(image,
                     sections_read_refusal(image->target, section, (SectionPiece){symbol->offset, definition->size}));
    if (!symbol->name && definition->linkage.is_function)
        host_refuse(image->host, "the address of a function that has no symbol");
    if (symbol->name)
        image_refuse(image,
                     linkage_mismatch(comparison->arena, name, definition->linkage, symbol, symbol == image->code));
    if (section && (symbol->offset > section->size || definition->size > section->size - symbol->offset))
        return arena_format(comparison->arena, "@%s runs past the end of the section %s", name, section->name);
    if (!map_get(&image->named, symbol))
        image_refuse(image,
                     linkage_layout_mismatch(comparison->arena, definition, definition->linkage.alignment, symbol));
    if (section && definition->size && (section->is_writable || !definition->may_be_merged))
        check_overlaps(comparison, definition, symbol);
    if (section && definition->linkage.is_function)
        check_function_address(comparison, definition, symbol);
    VECTOR_EACH (datum, &definition->data) {
        uint64_t right = datum->label ? label_bytes(comparison, datum) : right_bytes(comparison, symbol, datum);
        if (right < datum->size)
            return arena_format(comparison->arena, "the initial value of @%s differs from the IR's at byte %" PRIu64,
                                name, datum->offset + right);
    }
    return NULL;
}

const char *initialisers_mismatch(Image *image, const IrFunction *function) {
    Comparison comparison = {.image = image, .arena = image->terms->arena, .function = function};
    VECTOR_EACH (global, &function->globals)
        reach(&comparison, global->definition, NULL);
    const char *mismatch = NULL;
    for (size_t i = 0; i < comparison.reached.count && !mismatch; i++)
        mismatch = compare(&comparison, comparison.reached.items[i]);
    // Such a place shows what is wrong, but other functions need not agree with it.
    VECTOR_EACH (definition, &comparison.guessed)
        if (!mismatch && (*definition)->size)
            host_refuse(image->host,
                        arena_format(comparison.arena, "@%s, which has neither a symbol nor a place of its own,",
                                     (*definition)->symbol));
    if (!mismatch || !comparison.guess)
        return mismatch;
    image_refuse(image, arena_format(comparison.arena, "%s, but @%s has no symbol, and its place is a guess", mismatch,
                                     comparison.guess->name));
    return NULL;
}
