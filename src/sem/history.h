// The versions of one region of memory. Each store makes a new version, and so does each join of two paths.
//
// A read goes back from a version. It passes the stores that are known to lie elsewhere, by their offsets or by what
// the IR promises, and ends at one that covers it. The stores in between that may overlap it become a log (term/log.h).
#pragma once

#include "sem/range.h"

// Bytes in the order of their addresses, lowest first.
typedef struct {
    Term *bytes;
    Term *poison; // One bit a byte. In a store, NULL means none.
} Contents;

// NULL is the version on entry.
typedef struct Version Version;

// One entry for any number of bytes, as when a callee or a signal handler may have overwritten them.
typedef struct Fill Fill;

struct Fill {
    // Whether it covers all of the range, and otherwise none of it. NULL if it may cover a part of several bytes.
    Term *(*covers)(const Fill *fill, ByteRange range);
    Contents (*contents)(const Fill *fill, ByteRange range);
};

typedef struct History History;

// `region` is NULL for ordinary memory. With `spells_out`, no read gives a log.
History *history_create(Terms *terms, Regions *regions, const Region *region, bool spells_out);

const Version *history_store(History *history, const Version *before, ByteRange range, const AliasClass *alias,
                             Term *guard, Contents contents);
// The fill is not copied.
const Version *history_fill(History *history, const Version *before, Term *guard, const Fill *fill);
const Version *history_join(History *history, Term *is_first, const Version *first, const Version *second);

// The caller vouches that an access of that class is made there. With a path, the contents are right only on that.
Contents history_read(History *history, const Version *version, ByteRange range, const AliasClass *alias, Term *path);
