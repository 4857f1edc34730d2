// Memory as one side of a claim sees it: initial contents that both sides share, and a log of accesses.
//
// The initial contents are an uninterpreted function from addresses to bytes. A load is resolved against the earlier
// stores, by offset where two addresses differ by a constant, and otherwise byte by byte, so any pointers may alias.
#pragma once

#include "sem/interpreter.h"
#include "sem/region.h"

extern const char MEMORY_FUNCTION[];

// Bytes in the order of their addresses, lowest first.
typedef struct {
    Term *bytes;
    Term *poison; // One bit a byte. In a store, NULL means none.
} Contents;

typedef struct {
    bool is_store;
    bool is_volatile;
    Term *address;
    unsigned size;
    unsigned lane_size; // In bytes, or 0 when the access has no lanes.
    Term *guard;        // Whether it happens.
    Contents contents;
    size_t step;
    const Region *region; // NULL for ordinary memory.
    bool is_implied;      // No instruction makes it: it only says what some bytes hold.
} Access;

typedef VECTOR(Access) AccessList;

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

    // These are for whole functions, and may all be NULL.
    Term *reached; // Whether control is at the running instruction. It is a part of each access's guard.
    Regions *regions;
    bool (*are_apart)(void *context, const Access *a, const Access *b); // Whether they are known not to overlap.
    void *context;
    const char *unsupported; // What happened that is not modelled.

    // A volatile load may give any value, so the machine gets the IR's value only from the access that matches it.
    const Memory *expected;
    TermList matched; // For each of the expected accesses that is volatile, whether it has been made.
};

// Makes the machine's accesses answer for the volatile ones in `expected`, in order.
void memory_expect(Memory *memory, const Memory *expected);

// Says that an instruction has this operand. If it then tries no access at all, the operand is read anyway, so that a
// definition which happens not to need the value cannot hide a fault.
void memory_name(Memory *memory, Access access);
Contents memory_load(Memory *memory, Access access);
void memory_store(Memory *memory, Access access);
// Ends an instruction: its stores become visible.
void memory_commit(Memory *memory);

// What is there now. It is not an access.
Contents memory_contents(const Memory *memory, Term *address, unsigned size);
Contents memory_contents_in(const Memory *memory, const Region *region, Term *address, unsigned size);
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
