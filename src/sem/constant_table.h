// Reading constant data at an offset that need not be known.
#pragma once

#include "term/term.h"

typedef VECTOR(uint64_t) OffsetList;

// Start one by the names of its fields up to `only_proves`. Its bytes must not change once it has been read.
typedef struct {
    uint64_t length;
    const void *context;
    Term *(*byte)(const void *context, uint64_t offset);
    // Whether the byte is a number, and which. Unlike `byte`, it is also asked of bytes that nothing reads. Optional.
    bool (*number)(const void *context, uint64_t offset, uint8_t *number);
    // Whether a byte that is no number is a stray: one of a neighbour's, which only an index that is not bounded
    // reaches. Optional. Where a read reaches many, they are any bytes, as the function of that name gives them for
    // their offsets.
    bool (*is_stray)(const void *context, uint64_t offset);
    const char *stray_function;
    bool only_proves; // Otherwise that is done only where the read would be refused.

    TermList pages;
    TermList stray_pages; // With 1 for each stray, once a read has taken them for any bytes.
    OffsetList symbolic;  // The bytes that are not numbers, such as those of addresses, in order.
    OffsetList own;       // Those of them that are no strays.
} ConstantTable;

// What lies outside the table is unspecified. Returns NULL if the offset can select too many entries that are not
// numbers.
Term *constant_table_read(Terms *terms, ConstantTable *table, Term *offset, unsigned size);
// The same for a table that has `number`, but right only for the bytes that are numbers.
Term *constant_table_numbers(Terms *terms, ConstantTable *table, Term *offset, unsigned size);
