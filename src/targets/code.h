// The part of a target's port that knows its object files: relocations, and fetching and patching instructions.
#pragma once

#include "machine/object_code.h"
#include "targets/function.h"
#include "llvm/decoder.h"

typedef enum {
    RELOCATION_RELATIVE = 1 << 0,      // To its own place.
    RELOCATION_OF_ENTRY = 1 << 1,      // It gives the address of the symbol's entry in the global offset table.
    RELOCATION_FROM_TABLE = 1 << 2,    // It is counted from the start of that table.
    RELOCATION_NARROW = 1 << 3,        // The linker checks that it fits in 32 bits with no sign.
    RELOCATION_FROM_BASE = 1 << 4,     // The instruction adds it to a base register, which cancels in the claim.
    RELOCATION_OF_TABLE = 1 << 5,      // It gives the start of that table, whatever its symbol is.
    RELOCATION_OF_STUB = 1 << 6,       // It may give an entry of the procedure linkage table.
    RELOCATION_FROM_THREAD = 1 << 7,   // The symbol is thread-local, and stands for its offset from the thread pointer.
    RELOCATION_ASKS_FOR_STUB = 1 << 8, // Only position-independent code has it.
    RELOCATION_BY_PAGE =
        1 << 9, // It gives the distance to a page, or the offset in one, so it holds wherever it is loaded.
    RELOCATION_TINY = 1 << 10, // It reaches only as far as the tiny code model needs.
} RelocationTrait;

typedef struct {
    unsigned type;
    unsigned size; // In bytes, or 0 if it fills a field of an instruction.
    unsigned traits;
    unsigned relaxed_bytes; // So many before the field, which the linker may rewrite.
} RelocationKind;

// A relocation that is not modelled, around which a linker may rewrite code. A list of these ends with a zeroed one.
typedef struct {
    unsigned type;
    unsigned before; // So many bytes before its place,
    unsigned size;   // and so many from there on.
} Relaxation;

// What an instruction is to control-flow protection.
typedef enum {
    TRANSFER_PLAIN,
    TRANSFER_RETURN,
    TRANSFER_TRACKED_JUMP,
    TRANSFER_INNER_JUMP, // A tracked one that cannot land on an entry pad.
    TRANSFER_TRACKED_CALL,
    TRANSFER_LANDING_PAD,
    TRANSFER_ENTRY_PAD, // A landing pad for calls, but not for jumps.
} Transfer;

static inline bool transfer_is_tracked_jump(Transfer transfer) {
    return transfer == TRANSFER_TRACKED_JUMP || transfer == TRANSFER_INNER_JUMP;
}

static inline bool transfer_takes_calls(Transfer transfer) {
    return transfer == TRANSFER_LANDING_PAD || transfer == TRANSFER_ENTRY_PAD;
}

// What a byte of a function is, on a target where that depends on the bytes before it.
typedef struct {
    bool starts_instruction;
    uint8_t block; // Not 0 if an earlier instruction governs this one, so that nothing may jump here.
} DecoderState;

// A line of assembly, and the bytes that it must give.
typedef struct {
    const char *text;
    const uint8_t *bytes;
    size_t size;
} Encoding;

// Reads one instruction or packet.
typedef struct Fetch Fetch;

struct Fetch {
    Arena *arena;
    const Function *function;
    Decoder *decoder;
    uint64_t mode;      // The `mode_bits` of the address, which the offsets do not have.
    DecoderState state; // From `scan`.
    const Section *section;
    uint64_t offset;
    bool is_entry; // The function starts there.
    uint64_t end;  // Of the function.

    uint64_t size; // Stays 0 if the bytes are no instruction.
    StringList instructions;
    Transfer transfer;
    const char *unsupported;
    const char *defect;  // Why the function may not have it there.
    const char *lacking; // A feature that the function needs for this encoding, and does not have.
    const char *family;  // A feature that the definition must require, or else it is one of another encoding.
    FeatureSet twins;    // But a definition that needs only these is of both encodings.

    Encoding encoding;          // For `is_reassembled`, if it is not just the instruction's own text and bytes.
    const char *misplaced_jump; // What it would be if it could jump, where it must not.
    unsigned stack_alignment;   // What the stack pointer must stay a multiple of, or 0.

    // The name of a constant that stands for bits `low` and up of what the linker will put there.
    const char *(*name)(Fetch *fetch, const Relocation *relocation, int64_t addend, unsigned low, unsigned width);
    void *context;
};

// Asks for a relocated field of an instruction to be filled in.
typedef struct {
    Arena *arena;
    const Target *target;
    Decoder *decoder;
    uint8_t *bytes; // Of the section.
    uint64_t start; // Of the instruction or packet.
    uint64_t end;   // Of the function.
    const Relocation *relocation;
    uint64_t value;
    uint64_t base;
    uint64_t address; // Of the section.
} Patch;

// A list of these ends with a zeroed one.
typedef struct {
    uint64_t value;
    const char *name;
} ElfName;

// Where an idle directive does change the code. A list of these ends with a zeroed one.
typedef struct {
    const char *operands;  // Wildcards.
    const char *directive; // What stands for it then.
} ModeSwitch;

typedef struct {
    unsigned machine;             // As in an ELF header.
    const ElfName *section_flags; // Its own.
    unsigned small_commons;       // So many section indices from SHN_LOPROC on are like SHN_COMMON.
    uint64_t mode_bits;           // Those of a function's address that choose an instruction set.
    unsigned header_flags;
    unsigned harmless_header_flags;
    unsigned alignment;  // Of an instruction.
    bool is_reassembled; // Its bytes must be those that the assembler gives for their text.
    const RelocationKind *relocations;
    const Relaxation *relaxations; // Optional.
    bool keeps_addends_in_place;
    const char *constant_sections;   // Those that are constant in spite of their flags, as are their subsections.
    const char *idle_directives;     // Those that are left out of assembly.
    const ModeSwitch *mode_switches; // Optional.
    const char *comment;             // What starts one in the middle of a line.
    const char *padding;             // In hexadecimal, the runs of bytes with which an assembler aligns code.
    // The state of each byte of the function from `start` on, or NULL if it needs none. Optional.
    const DecoderState *(*scan)(Arena *arena, const Function *function, const Section *section, uint64_t start,
                                uint64_t end);
    void (*fetch)(Fetch *fetch);

    // For running a function from an oracle's snippet. `call` has lines that add `delta` to the stack pointer, call the
    // label `entry`, take `delta` off again and jump to `done`. `base` is for the base register. `call_big_endian`
    // is for an oracle that has that byte order. `patch` returns false if the value does not fit.
    bool (*patch)(const Patch *patch);
    const char *call;
    const char *call_big_endian;
} CodePort;

// Replaces the first `old` in the text, or returns NULL if there is none.
const char *fetch_replace(Fetch *fetch, const char *text, const char *old, const char *replacement);
// The little-endian words that stop straight-line speculation: `dsb sy` and then `isb`, or else `sb`.
typedef struct {
    uint32_t dsb;
    uint32_t isb;
    uint32_t sb;
} Barriers;

// Holds an indirect jump, a return or an indirect call that has been read to the function's hardening.
void fetch_check_hardening(Fetch *fetch, bool is_call, Barriers barriers);
void fetch_refuse_relocation(Fetch *fetch, const Relocation *relocation);
