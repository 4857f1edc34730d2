// Parts of memory that ordinary pointers do not reach, such as the stack frame and constant data.
//
// A region's address is built from a variable of its own, its anchor, and an access belongs to the region whose anchor
// its address was computed from. That is only a guess. Whoever makes a region must require, or make the IR promise,
// that such accesses stay inside it.
#pragma once

#include "term/term.h"

typedef struct Region Region;
typedef struct ByteRange ByteRange;

struct Region {
    const char *name;
    Term *anchor;
    Term *base;
    uint64_t size;
    bool is_read_only;
    bool is_visible; // What it holds at the end matters, as with ordinary memory.

    // Its bytes on entry.
    Term *(*initial)(const Region *region, Term *offset, unsigned size);
    // Whether two ranges with different bases are known not to overlap. Optional.
    bool (*are_apart)(const Region *region, ByteRange a, ByteRange b);
    // Some of its bytes may belong to ordinary memory, as the allocas of a frame do. This says whether the first bytes
    // of the range do, and shortens the range to those of which that holds. Optional.
    bool (*is_lent)(const Region *region, ByteRange *range);
    // The machine's address in a form that says more. Optional.
    Term *(*restate)(const Region *region, Term *address);
    void *context;
};

// Each side has its own view of a constant. NULL is ordinary memory.
static inline bool region_is_same(const Region *a, const Region *b) {
    return a == b || (a && b && a->is_read_only && b->is_read_only && a->anchor == b->anchor);
}

typedef struct {
    Map by_anchor;
    Map found; // What regions_find has worked out.

    // For regions_simplify: terms that are rewritten, and the counterpart of each term on the other side.
    Terms *rewritten;
    Map counterparts[2];
} Regions;

typedef struct {
    const Region *region; // NULL for ordinary memory.
    Term *fork;           // A condition that the region or the base within it depends on, or NULL.
    bool is_mixed;        // The address is computed from several regions' anchors.
} Origin;

// Gives the region its anchor, and a base that is any multiple of the alignment below 2^width.
void region_anchor(Terms *terms, Region *region, unsigned width, uint64_t alignment, unsigned address_width);
void regions_add(Terms *terms, Regions *regions, const Region *region);
// Addresses are simplified even where terms are plain, since their form decides their region and where code jumps.
Term *regions_simplify(Terms *terms, Regions *regions, Term *address);
Term *regions_distance(Terms *terms, Regions *regions, Term *address, Term *base);
Origin regions_find(Terms *terms, Regions *regions, Term *address);

// Whether so many bytes at the offset lie inside the region.
Term *region_holds(Terms *terms, const Region *region, Term *offset, unsigned size);

// Bounds that the term's form shows, when it is read as signed. Returns false if it shows none. With `drift`, the part
// of the sum that depends on `anchor` alone is left out of the bounds and stored there.
bool region_offset_bounds(Terms *terms, Term *offset, int64_t *lowest, int64_t *highest, Term *anchor, Term **drift);
