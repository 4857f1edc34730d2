// The values of pseudocode: conversions, slices and merges. One that does not apply gives up the run.
#pragma once

#include "spec/exact.h"

static inline Datum datum_number(Exact number) {
    return (Datum){.kind = DATUM_NUMBER, .number = number};
}

static inline Datum datum_bits(Term *bits) {
    return (Datum){.kind = DATUM_BITS, .bits = bits};
}

static inline unsigned datum_width(Datum datum) {
    return datum.bits ? datum.bits->width : 0;
}

// Bits read as unsigned, unless `signed_width` is their width.
Exact datum_exact(Flow *flow, Datum datum);
// `what` names it for the message. It is below 2^31 in size.
int64_t datum_constant(Flow *flow, Datum datum, const char *what);
// Whether it is other than zero.
Term *datum_truth(Flow *flow, Datum datum);
Datum datum_merge(Flow *flow, Term *condition, Datum then, Datum otherwise);

// The place of a slice.
typedef struct {
    Exact low;
    Exact length;
} Extent;

Extent extent_between(Flow *flow, Exact high, Exact low);
// The length, which must be known and positive.
unsigned extent_width(Flow *flow, Extent extent);

// A number has copies of its sign above it, and bits have zeros. A slice that starts below bit 0 is zero.
Term *datum_slice(Flow *flow, Datum datum, Exact low, unsigned width);
// What falls outside `whole` is lost.
Term *datum_overwrite(Flow *flow, Term *whole, Exact low, Term *part);
