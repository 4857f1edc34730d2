#include "superopt/banks.h"

#include "term/bits.h"

enum {
    NARROWEST_SLICE = 32,
    NARROWEST_VALUE = 8,
};

static const Shape GENERAL = {LANE_INTEGER, 32, 1, false};

unsigned banks_span(const Representation *held, Shape shape) {
    return held->layout == LAYOUT_PACKED ? shape_width(shape) : held->class->width;
}

static const Representation *home_of(const Target *target, FeatureSet features, const Type *type) {
    const Representation *held =
        type && type->kind == TYPE_VALUE ? target_representation(target, type->shape, features, NULL) : NULL;
    return held && held->class->width <= WIDEST_REGISTER ? held : NULL;
}

static bool names_same_registers(const RegisterClass *a, const RegisterClass *b) {
    return a->file == b->file && a->stride == b->stride;
}

// The general registers are one bank, whatever part of them a type takes.
static void add_shape(Banks *banks, const Representation *held, Shape shape) {
    const RegisterClass *class = held->class;
    Bank *bank = banks->items;
    bool is_general = banks->count && names_same_registers(bank->class, class);
    while (!is_general && bank < banks->items + banks->count && bank->class != class)
        bank++;
    if (bank == banks->items + MOST_BANKS - 1)
        return;
    banks->count += bank == banks->items + banks->count;
    bool is_partial = !is_general && (!shape.is_vector || held->kind == HOLDS_MASK);
    unsigned width = is_partial ? MAX(banks_span(held, shape), (unsigned)NARROWEST_VALUE) : class->width;
    if (width > bank->width)
        *bank = (Bank){class, held->features, shape, width, 1, bank->has_scalars, bank->has_vectors};
    bank->has_scalars |= !shape.is_vector;
    bank->has_vectors |= shape.is_vector;
}

static void add_halves(Banks *banks, const Target *target, FeatureSet features) {
    for (unsigned i = 0, count = banks->count; i < count; i++) {
        const Bank *bank = &banks->items[i];
        unsigned half = bank->class->width / 2;
        Shape shape = {LANE_INTEGER, GENERAL.lane_width, half / GENERAL.lane_width, true};
        const Representation *held =
            bank->has_vectors && shape.lanes > 1 ? target_representation(target, shape, features, NULL) : NULL;
        if (held && held->class->file == bank->class->file && held->class->width == half)
            add_shape(banks, held, shape);
    }
}

Banks banks_create(const Target *target, FeatureSet features, const TypeList *types) {
    Banks banks = {.flags = NO_BANK, .slices = 1};
    add_shape(&banks, target_representation(target, GENERAL, features, NULL), GENERAL);
    bool has_scalar = false;
    bool has_vector = false;
    VECTOR_EACH (type, types) {
        const Representation *held = home_of(target, features, *type);
        if (held)
            add_shape(&banks, held, (*type)->shape);
        has_scalar |= held && !(*type)->shape.is_vector && (*type)->shape.lane_width == 1;
        has_vector |= held && (*type)->shape.is_vector;
    }
    add_halves(&banks, target, features);
    VECTOR_EACH (class, &target->classes) {
        const RegisterFile *file = (*class)->file;
        if (file->role == FILE_FLAGS && banks.flags == NO_BANK && (has_scalar || !has_vector)) {
            banks.flags = banks.count++;
            banks.items[banks.flags] = (Bank){.class = *class, .width = file->cell_count, .slices = 1};
        }
    }
    return banks;
}

bool banks_slice(const Target *target, FeatureSet features, const TypeList *types, Banks *banks) {
    unsigned spans[MOST_BANKS] = {0};
    unsigned slices = UINT32_MAX;
    unsigned widest = 0;
    VECTOR_EACH (type, types) {
        unsigned bank = 0;
        const Representation *held = banks_find_type(banks, target, features, *type, &bank);
        if (!held || !(*type)->shape.is_vector)
            continue;
        if (banks->items[bank].has_scalars)
            return false;
        spans[bank] = MAX(spans[bank], banks_span(held, (*type)->shape));
        widest = MAX(widest, spans[bank]);
        slices = MIN(slices, (*type)->shape.lanes);
    }
    slices = MIN(slices, widest / NARROWEST_SLICE);
    for (unsigned i = 0; i < banks->count; i++)
        if (slices < 2 || widest <= WORD_BITS || spans[i] % slices)
            return false;
    banks->slices = slices;
    for (unsigned i = 0; i < banks->count; i++) {
        Bank *bank = &banks->items[i];
        if (!bank->has_vectors)
            continue;
        // A half that no type is in gets no width, which keeps it out of the search.
        bank->width = spans[i] / slices;
        bank->slices = slices;
    }
    return true;
}

bool banks_equal(const Banks *a, const Banks *b) {
    for (unsigned i = 0; i < a->count && a->count == b->count; i++)
        if (a->items[i].class != b->items[i].class || a->items[i].width != b->items[i].width ||
            a->items[i].slices != b->items[i].slices)
            return false;
    return a->count == b->count;
}

unsigned banks_find_class(const Banks *banks, const RegisterClass *class) {
    if (names_same_registers(banks->items[0].class, class))
        return 0;
    for (unsigned i = 1; i < banks->count; i++) {
        const Bank *bank = &banks->items[i];
        if (bank->width && names_same_registers(bank->class, class) && bank->class->width == class->width)
            return i;
    }
    return NO_BANK;
}

const Representation *banks_find_type(const Banks *banks, const Target *target, FeatureSet features, const Type *type,
                                      unsigned *bank) {
    const Representation *held = home_of(target, features, type);
    *bank = held ? banks_find_class(banks, held->class) : NO_BANK;
    return *bank == NO_BANK ? NULL : held;
}
