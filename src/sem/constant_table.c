#include "sem/constant_table.h"

#include "sem/memory.h"
#include "sem/region.h"
#include "term/table.h"

#include <assert.h>

enum {
    MOST_CHOSEN_ENTRIES = 16, // A choice among so few is better than a lookup, since the simplifier sees into it.
    MOST_SYMBOLIC_ENTRIES = 8192,
    MOST_CHOSEN_STRAYS = 256,
    WIDEST_STRIDE = 20, // In bits.
};

// The entries that a read can select: `count` of them, 2^shift bytes apart.
typedef struct {
    Terms *terms;
    const ConstantTable *table;
    unsigned size;
    uint64_t first;
    uint64_t count;
    unsigned shift;
    Term *index;
    Term *lookup; // The value of any that has none of the bytes in `chosen`, or NULL.
    const OffsetList *chosen;
} Entries;

static Term *entry_at(Terms *terms, const ConstantTable *table, uint64_t offset, unsigned size) {
    TermList bytes = {0};
    for (unsigned i = 0; i < size; i++) {
        bool is_inside = offset < table->length && i < table->length - offset;
        VECTOR_PUSH(terms->arena, &bytes,
                    is_inside ? table->byte(table->context, offset + i) : term_number(terms, 8, 0));
    }
    return term_concat_list(terms, &bytes);
}

// They are as far apart as the offset's known low bits allow.
static Entries entries_of(Terms *terms, const ConstantTable *table, Term *offset, unsigned size) {
    int64_t first = 0;
    int64_t last = 0;
    if (!region_offset_bounds(terms, offset, &first, &last, NULL, NULL) || first < 0) {
        first = 0;
        last = (int64_t)table->length;
    }
    unsigned known = 0;
    while (known < WIDEST_STRIDE && term_is_constant(term_bit(terms, offset, known)))
        known++;
    if (known)
        first += (int64_t)((term_extract(terms, offset, 0, known)->words[0] - (uint64_t)first) & bits_low_mask(known));
    last = MAX(MIN(last, (int64_t)table->length - (int64_t)size), first);
    uint64_t highest = (uint64_t)(last - first) >> known;
    Term *index = term_extract(terms, term_add_number(terms, offset, -first), known, bits_needed(highest));
    return (Entries){terms, table, size, (uint64_t)first, highest + 1, known, index, NULL, &table->symbolic};
}

static void find_pages(Terms *terms, ConstantTable *table) {
    uint8_t *bytes = ARENA_ARRAY(terms->arena, uint8_t, table->length);
    for (uint64_t offset = 0; offset < table->length; offset++)
        if (!table->number(table->context, offset, &bytes[offset]))
            VECTOR_PUSH(terms->arena, &table->symbolic, offset);
    table->pages = table_pages(terms, bytes, table->length);
    VECTOR_EACH (offset, &table->symbolic)
        if (!table->is_stray || !table->is_stray(table->context, *offset))
            VECTOR_PUSH(terms->arena, &table->own, *offset);
}

static void find_stray_pages(Terms *terms, ConstantTable *table) {
    uint8_t *marks = ARENA_ARRAY(terms->arena, uint8_t, table->length);
    VECTOR_EACH (offset, &table->symbolic)
        marks[*offset] = table->is_stray(table->context, *offset);
    table->stray_pages = table_pages(terms, marks, table->length);
}

static Term *index_into(Terms *terms, const ConstantTable *table, Term *offset) {
    return term_extract(terms, offset, 0, bits_needed(table->length - 1));
}

// Each byte is looked up by itself and in the whole table, so that the terms depend neither on the width of the load
// nor on what bounds the offset's form shows.
Term *constant_table_numbers(Terms *terms, ConstantTable *table, Term *offset, unsigned size) {
    if (!table->pages.count)
        find_pages(terms, table);
    Term *inside = index_into(terms, table, offset);
    TermList bytes = {0};
    for (unsigned i = 0; i < size; i++)
        VECTOR_PUSH(terms->arena, &bytes, table_lookup(terms, &table->pages, term_add_number(terms, inside, i)));
    return term_concat_list(terms, &bytes);
}

// `numbers`, with any bytes in place of the strays.
static Term *with_strays(Terms *terms, ConstantTable *table, Term *offset, Term *numbers) {
    if (!table->stray_pages.count)
        find_stray_pages(terms, table);
    TermList bytes = {0};
    for (unsigned i = 0; i < numbers->width / 8; i++) {
        Term *at = term_add_number(terms, index_into(terms, table, offset), i);
        VECTOR_PUSH(terms->arena, &bytes,
                    term_ite(terms, term_bit(terms, table_lookup(terms, &table->stray_pages, at), 0),
                             memory_arbitrary(terms, table->stray_function, at, 1), term_lane(terms, numbers, 8, i)));
    }
    return term_concat_list(terms, &bytes);
}

static size_t count_below(const OffsetList *offsets, uint64_t offset) {
    size_t low = 0;
    for (size_t high = offsets->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (offsets->items[middle] < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// How many bytes from the start of one entry to the end of another the lookup does not give.
static size_t symbolic_bytes(const Entries *entries, uint64_t first, uint64_t last) {
    return count_below(entries->chosen, entries->first + (last << entries->shift) + entries->size) -
           count_below(entries->chosen, entries->first + (first << entries->shift));
}

// Chooses among the 2^levels entries from `first` on, by the low `levels` bits of the index.
static Term *choose(const Entries *entries, uint64_t first, unsigned levels) {
    Terms *terms = entries->terms;
    assert(levels < WORD_BITS);
    uint64_t last = MIN(first + bits_low_mask(levels), entries->count - 1);
    if (entries->lookup && (first > last || !symbolic_bytes(entries, first, last)))
        return entries->lookup;
    if (first > last)
        return term_number(terms, entries->size * 8, 0);
    if (!levels)
        return entry_at(terms, entries->table, entries->first + (first << entries->shift), entries->size);
    Term *low = choose(entries, first, levels - 1);
    Term *high = choose(entries, first + (UINT64_C(1) << (levels - 1)), levels - 1);
    return term_ite(terms, term_bit(terms, entries->index, levels - 1), high, low);
}

Term *constant_table_read(Terms *terms, ConstantTable *table, Term *offset, unsigned size) {
    if (term_is_constant(offset))
        return entry_at(terms, table, offset->words[0], size);
    Entries entries = entries_of(terms, table, offset, size);
    if (entries.count > MOST_CHOSEN_ENTRIES && table->number)
        entries.lookup = constant_table_numbers(terms, table, offset, size);
    uint64_t symbolic = entries.lookup ? symbolic_bytes(&entries, 0, entries.count - 1) : entries.count;
    Entries own = entries;
    own.chosen = &table->own;
    if (entries.lookup && symbolic > symbolic_bytes(&own, 0, own.count - 1) + MOST_CHOSEN_STRAYS &&
        (table->only_proves || MIN(symbolic, entries.count) > MOST_SYMBOLIC_ENTRIES)) {
        entries = own;
        entries.lookup = with_strays(terms, table, offset, own.lookup);
        symbolic = symbolic_bytes(&own, 0, own.count - 1);
    }
    if (MIN(symbolic, entries.count) > MOST_SYMBOLIC_ENTRIES)
        return NULL;
    return choose(&entries, 0, entries.index->width);
}
