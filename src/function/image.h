// An object as it will lie in memory, for one claim. The linker may put each section, each mergeable constant and
// each symbol that another object may define at any suitable address, so each of those is an input of the claim.
#pragma once

#include "machine/run.h"
#include "object/object.h"
#include "prove/lemmas.h"
#include "sem/constant_table.h"
#include "targets/code.h"

enum {
    RELOCATION_REACH = 12, // No relocation writes a byte that is this far from its place.
};

extern const char IMAGE_MISPLACED[];
extern const char IMAGE_OFFSET_TABLE[]; // The symbol of the global offset table.

typedef struct Image Image;
typedef VECTOR(SectionPiece) SectionPieceList;

// A section or a piece of one, an external symbol, or an entry of the global offset table. Only a constant one is a
// region of memory.
typedef struct {
    Region region;
    Image *image;
    const Section *section; // Or NULL.
    uint64_t start;         // In the section.
    Term *entry;            // What an entry holds.
    ConstantTable contents;
    uint64_t alignment;
    const char *refusal;        // Why code that refers to it is not modelled, or NULL.
    bool is_named;              // One of the IR's globals lies in it.
    SectionPieceList constants; // Those that are constants, by their offsets in it.
    SectionPieceList numbers;   // Those of them that hold no address.
} Chunk;

struct Image {
    Terms *terms;
    const Target *target;
    const Object *object;
    Host *host; // The machine, which gets the regions, and hears of what is not modelled.
    const Symbol *code;
    const Map *variables;     // The IR's. See IrFunction.
    const Function *function; // Or NULL.
    Lemmas *prover;           // For finding where a jump table ends.
    Term **thread_pointer;    // Where the machine keeps that input, which is NULL until it is needed.
    uint64_t room;            // For more chunks.

    VECTOR(Chunk *) chunks;
    Map pieces;       // By section, or by the first byte of a mergeable constant.
    Map externals;    // By name.
    bool only_proves; // No counterexample will be believed, so what is seldom needed need not be assumed.
    bool is_rough;    // What is read only serves a guess, so a table may be taken to hold no addresses.
    Map widened;      // From a 32-bit address that has been extended to the address itself.
    Map narrow;       // The keys of those two that a relocation keeps below 4 GiB.
    Map replaced;     // From a defined symbol to the chunk of the definition that is chosen for it.
    Map named;        // From the symbols of the IR's globals to their definitions.
    Map stubs;        // From the address of an entry of the procedure linkage table to its symbol.
    Map exported;     // From an address to a symbol there that is not local.
    Map aliases;      // From a region's anchor to a variable that is equal to it, and is no anchor.
    bool may_have_jump_table;
    Map entries;         // By the symbol's address.
    TermList guarantees; // That each relocated value fits its field, or the linker would have refused.
    TermList bounds;     // Those that the claim assumes.
    FailureList lemmas;  // What was taken for granted about addresses, which the claim must require.
};

// `code` is the function, whose relocations may limit the addresses.
Image *image_create(Terms *terms, const Target *target, const Object *object, const Symbol *code, MachineRun *run);

// Makes the claim unsupported, unless the reason is NULL.
void image_refuse(Image *image, const char *reason);

bool image_is_constant(const Image *image, const Section *section);
// Refuses one that is mutable in a constant section. Either may be NULL.
void image_check_variable(Image *image, const IrDefinition *variable, const Section *section);
// For a section that is not mergeable.
Chunk *image_section(Image *image, const Section *section);
// The chunk that holds this object's own definition of a symbol, which no other may replace.
Chunk *image_definition(Image *image, const Symbol *symbol);
// The size and the alignment count only the first time.
Chunk *image_external(Image *image, const char *name, uint64_t size, uint64_t alignment);
// Whether the linker may bind the symbol to another object's definition.
bool image_is_replaceable(const Image *image, const Symbol *symbol);
// Gives a defined symbol a place apart from its section, which only its own name reaches. With `keeps_contents`, it
// holds the same constant bytes there.
Chunk *image_replace(Image *image, const Symbol *symbol, uint64_t size, uint64_t alignment, bool keeps_contents);
// Returns NULL for one that is not modelled.
const RelocationKind *image_relocation_kind(const Image *image, const Relocation *relocation);
// The whole value, of which the relocated field gets some bits.
Term *image_relocate(Image *image, const Section *section, const Relocation *relocation, int64_t addend);
// Whether the linker may change any of the bytes from `start` up to `end` for this relocation.
bool image_may_write(const Image *image, const Relocation *relocation, uint64_t start, uint64_t end);
// Whether the linker fills a whole field of data, and if so sets the addend, wherever that is kept.
bool image_field_addend(const Image *image, const Section *section, const Relocation *relocation, int64_t *addend);
// A byte of a constant chunk, as the linker leaves it.
Term *image_byte(const Chunk *chunk, uint64_t offset);
// What was read at the offset. A lookup in a table of numbers chooses among all that its section holds, addresses too,
// and this keeps the result from being taken for a pointer to their regions.
Term *image_as_number(const Chunk *chunk, Term *offset, Term *bytes);
// Whether that byte is a number, and which.
bool image_number(const Chunk *chunk, uint64_t offset, uint8_t *number);
// An offset in a chunk, without the addresses of chunks even where they do not evidently cancel.
Term *image_plain_offset(Image *image, Term *offset, Term *reached);

// Where a call or a jump to `target` arrives: the same term, with each PLT stub replaced by its function's address.
// That is the term which the IR has for the function.
Term *image_callee(Image *image, Term *target);
// Whether `target` is plainly the function at `address`, or its stub.
bool image_is_callee(Image *image, Term *target, Term *address);
// The name of the symbol that `target` plainly is, or is the stub of. NULL if there is none, or it is local.
const char *image_callee_name(Image *image, Term *target);

// That nothing lies at null or wraps, and that what can be written does not overlap.
Term *image_assumptions(const Image *image);
