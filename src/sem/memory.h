// Memory as one side of a claim sees it: initial contents that both sides share, the accesses that were made, and the
// versions that its stores lead to (history.h).
//
// The initial contents are an uninterpreted function from addresses to bytes, and any pointers may alias unless the IR
// promises otherwise.
#pragma once

#include "sem/history.h"
#include "sem/interpreter.h"

extern const char MEMORY_FUNCTION[];

// These stand for a root. An access whose root is ROOT_UNSEEN may reach any object.
#define ROOT_UNSEEN SIZE_MAX
#define ROOT_SEVERAL (SIZE_MAX - 1)

typedef struct {
    bool is_store;
    bool is_volatile;
    Term *address;
    unsigned size;
    unsigned lane_size; // In bytes, or 0 when the access has no lanes.
    Term *guard;        // Whether it happens.
    Contents contents;
    size_t step;
    size_t root;             // Of one of the IR's: the variable that its pointer is derived from.
    const AliasClass *alias; // The same, or NULL.
    bool may_reach_frame;    // The same: it may be to an alloca that has a place in the machine's frame.
    Term *within;            // The same, or NULL: a simpler address in a constant, unless the IR is undefined.
    bool is_implied;         // No instruction makes it: it only says what some bytes hold.

    // Set when it is made.
    const Region *region; // NULL for ordinary memory.
    ByteRange range;
    Term *epoch;  // See epoch.h.
    bool is_lent; // Its address is in a region, which has lent those bytes to ordinary memory.

    Contents held; // Of a volatile load: what the stores before it have left there. It may still give any value.
} Access;

typedef VECTOR(Access) AccessList;

// Memory on one path. A zeroed one is the state on entry.
typedef struct {
    VECTOR(const Version *) versions; // Of each region.
    Term *epoch;
} MemoryState;

typedef struct Memory Memory;

struct Memory {
    Terms *terms;
    unsigned address_width;
    bool big_endian;
    AccessList accesses;
    Access untouched; // See memory_name. Its size is 0 when there is none.
    size_t last_try;  // One more than the last step that tried an access.
    size_t requests;  // How many loads and stores were asked for. One may make several accesses.
    size_t committed; // Loads see only the stores before this one.

    VECTOR(History *) histories; // Of the regions that were stored to, in the order of a state.
    Map positions;               // From a region to its position among those.
    MemoryState state;

    // These are for whole functions, and may be NULL.
    Term *reached; // Whether control is at the running instruction. It is a part of each access's guard.
    Regions *regions;
    const char *unsupported; // What happened that is not modelled.

    enum {
        NAMES_UNUSED,
        NAMES_FOUND,
        NAMES_GIVEN,
    } naming; // Of what is loaded. See term/names.h.

    struct Counterparts *counterparts; // See counterpart.h. NULL on the IR's side.
};

// Says that an instruction has this operand. If it then tries no access at all, the operand is read anyway, so that a
// definition which happens not to need the value cannot hide a fault.
void memory_name(Memory *memory, Access access);
Contents memory_load(Memory *memory, Access access);
void memory_store(Memory *memory, Access access);
// Ends an instruction: its stores become visible.
void memory_commit(Memory *memory);
// Forgets every access.
void memory_reset(Memory *memory);

// These change the state at once, and are not accesses. The fill is not copied.
void memory_set(Memory *memory, const Region *region, Term *address, Term *bytes);
void memory_fill(Memory *memory, const Region *region, Term *guard, const Fill *fill);
// Makes all of a region hold what an uninterpreted function of the address gives.
void memory_replace(Memory *memory, const Region *region, const char *function);

MemoryState memory_save(const Memory *memory);
void memory_restore(Memory *memory, MemoryState state);
MemoryState memory_join(const Memory *memory, Term *is_first, MemoryState first, MemoryState second);

// What is there now. It is not an access.
Contents memory_contents(const Memory *memory, Term *address, unsigned size);
// The same in a region. The caller vouches that an access of that class is made there.
Contents memory_contents_at(const Memory *memory, const Region *region, ByteRange range, const AliasClass *alias);
// What a load from ordinary memory would give here. No access is made.
Contents memory_peek(const Memory *memory, ByteRange range);
// What the bytes of an access hold now, given that the path is taken. That may be NULL.
Contents memory_contents_on(const Memory *memory, const Access *access, Term *path);

// The value with names for its choices, as far as `naming` asks. An address in a region keeps its form.
Term *memory_named(const Memory *memory, Term *value);

Contents memory_slice(Terms *terms, Contents contents, unsigned first, unsigned size);
Contents memory_concat(Terms *terms, Contents low, Contents high);
Contents memory_choose(Terms *terms, Term *is_first, Contents first, Contents second);
// Converts between a value and its bytes, in either direction.
Term *memory_order(const Memory *memory, Term *bits);
// The bytes that an uninterpreted function gives for so many addresses, from this one on.
Term *memory_arbitrary(Terms *terms, const char *function, Term *address, unsigned size);
// Whether an instruction makes it, and in memory that outlives the code.
bool memory_is_visible(const Access *access);
// Whether both happen, and share a byte.
Term *memory_overlaps(Terms *terms, const Access *a, const Access *b);
// Whether the byte at `address` is one of those that the access covers, if it happens.
Term *memory_covers(Terms *terms, const Access *access, Term *address);
