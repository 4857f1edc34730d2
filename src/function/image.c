#include "function/image.h"

#include "base/text.h"
#include "function/linkage.h"
#include "function/reach.h"
#include "function/sections.h"
#include "prove/claim.h"
#include "targets/guard.h"
#include "targets/port.h"
#include "term/walk.h"

#include <elf.h>
#include <inttypes.h>

enum {
    MOST_CHUNKS_IN_PAIRS = 64,
    MOST_JUMP_TABLE_ENTRIES = 512,
    DEEPEST_RANGE_CHECK = 5,
    NARROW_WIDTH = 32,
    WORD_OF_CODE = 4,                // The bytes in which a relocated field of an instruction lies.
    LARGEST_NARROW_ADDEND = 1 << 30, // With more, the bounds on one symbol might contradict each other.
};

const char IMAGE_MISPLACED[] = "the code computes an address that depends on where its data lies";

const char IMAGE_OFFSET_TABLE[] = "_GLOBAL_OFFSET_TABLE_";

void image_refuse(Image *image, const char *reason) {
    if (!image->host->memory.unsupported)
        image->host->memory.unsupported = reason;
}

const RelocationKind *image_relocation_kind(const Image *image, const Relocation *relocation) {
    const CodePort *port = port_of(image->target)->code;
    for (const RelocationKind *kind = port->relocations; kind->type; kind++)
        if (kind->type == relocation->type && relocation->has_addend != port->keeps_addends_in_place)
            return kind;
    return NULL;
}

static unsigned relocation_size(const Image *image, const Relocation *relocation) {
    const RelocationKind *kind = image_relocation_kind(image, relocation);
    return !kind ? image->target->layout.pointer_width / 8 : kind->size ? kind->size : WORD_OF_CODE;
}

bool image_may_write(const Image *image, const Relocation *relocation, uint64_t start, uint64_t end) {
    const RelocationKind *kind = image_relocation_kind(image, relocation);
    for (const Relaxation *each = port_of(image->target)->code->relaxations; each && each->type; each++)
        if (each->type == relocation->type)
            return relocation->offset < end + each->before && start < relocation->offset + each->size;
    uint64_t before = kind ? kind->relaxed_bytes : 0;
    return relocation->offset < end + before && start < relocation->offset + relocation_size(image, relocation);
}

bool image_is_replaceable(const Image *image, const Symbol *symbol) {
    size_t group = symbol->section ? symbol->section->group : 0;
    return symbol->binding == SYMBOL_WEAK ||
           (symbol->binding == SYMBOL_GLOBAL && group && group != image->code->section->group);
}

// In a mergeable section, the addend says which constant a relocation against the section itself means.
static uint64_t place_meant(const Symbol *symbol, int64_t addend) {
    return symbol->offset + (symbol->is_section ? (uint64_t)addend : 0);
}

static const void *key_of(const Section *section, SectionPiece piece) {
    return section->entry_size && !section->refusal && piece.size ? section->bytes + piece.start
                                                                  : (const void *)section;
}

// A relocation bounds only what it names. A global symbol may be defined elsewhere, so it says nothing of its section.
static void note_narrow(Image *image, const Relocation *relocation) {
    const Symbol *symbol = relocation->symbol;
    if (relocation->addend < 0)
        return;
    const void *key = symbol;
    if (symbol->section && symbol->binding == SYMBOL_LOCAL)
        key = key_of(symbol->section, object_piece(symbol->section, place_meant(symbol, relocation->addend)));
    map_put(image->terms->arena, &image->narrow, key, image);
}

static void check_header(Image *image) {
    static const uint8_t SYSTEMS[] = {ELFOSABI_NONE,    ELFOSABI_GNU,     ELFOSABI_SOLARIS,
                                      ELFOSABI_FREEBSD, ELFOSABI_OPENBSD, ELFOSABI_STANDALONE};
    const CodePort *port = port_of(image->target)->code;
    const Object *object = image->object;
    Arena *arena = image->terms->arena;
    if (object->pointer_width != image->target->layout.pointer_width)
        host_refuse(image->host, arena_format(arena, "a %u-bit object for this target", object->pointer_width));
    if (!memchr(SYSTEMS, (int)object->system, sizeof SYSTEMS))
        host_refuse(image->host, arena_format(arena, "an object with the OS ABI %u", object->system));
    if ((object->flags & ~port->harmless_header_flags) != port->header_flags)
        host_refuse(image->host, arena_format(arena, "an object with the header flags %#x", object->flags));
}

Image *image_create(Terms *terms, const Target *target, const Object *object, const Symbol *code, MachineRun *run) {
    Image *image = ARENA_NEW(terms->arena, Image);
    *image = (Image){.terms = terms,
                     .target = target,
                     .object = object,
                     .host = &run->host,
                     .thread_pointer = &run->thread_pointer,
                     .code = code,
                     .room = bits_low_mask(target->layout.pointer_width - 1)};
    run->registers.equals = &image->widened;
    check_header(image);
    image_refuse(image, code->section->refusal);
    size_t count = 0;
    const Relocation *relocations = object_relocations(code->section, code->offset, object_end(code), &count);
    for (size_t i = 0; i < count; i++) {
        const RelocationKind *kind = image_relocation_kind(image, &relocations[i]);
        if (kind && kind->traits & RELOCATION_NARROW) {
            note_narrow(image, &relocations[i]);
            image->room = bits_low_mask(NARROW_WIDTH - 2);
        }
    }
    return image;
}

static Term *table_byte(const void *chunk, uint64_t offset) {
    return image_byte(chunk, offset);
}

static bool table_number(const void *chunk, uint64_t offset, uint8_t *number) {
    return image_number(chunk, offset, number);
}

Term *image_plain_offset(Image *image, Term *offset, Term *reached) {
    Terms *terms = image->terms;
    Regions *regions = image->host->memory.regions;
    if (!regions_find(terms, regions, offset).region)
        return offset;
    Map zeros = {0};
    VECTOR_EACH (chunk, &image->chunks)
        if ((*chunk)->region.is_read_only)
            map_put(terms->arena, &zeros, (*chunk)->region.anchor,
                    term_number(terms, (*chunk)->region.anchor->width, 0));
    Term *plain = regions_simplify(terms, regions, term_substitute(terms, offset, &zeros));
    Term *applies = term_and(terms, reached, term_all(terms, &image->guarantees));
    VECTOR_PUSH(terms->arena, &image->lemmas,
                (Failure){term_and(terms, applies, term_not(terms, term_equal(terms, offset, plain))), IMAGE_MISPLACED,
                          image->host->trace.count ? image->host->trace.count - 1 : NO_STEP});
    return plain;
}

static bool is_in(const SectionPieceList *pieces, uint64_t offset) {
    VECTOR_EACH (piece, pieces)
        if (offset - piece->start < piece->size)
            return true;
    return false;
}

static bool table_is_stray(const void *chunk, uint64_t offset) {
    return !is_in(&((const Chunk *)chunk)->constants, offset);
}

Term *image_as_number(const Chunk *chunk, Term *offset, Term *bytes) {
    Image *image = chunk->image;
    Terms *terms = image->terms;
    Regions *regions = image->host->memory.regions;
    if (term_is_constant(offset) || !chunk->numbers.count || !regions_find(terms, regions, bytes).region)
        return bytes;
    // An index that counts from 1 makes a table seem to start in its neighbour, which a jump table must never do.
    uint64_t start = (uint64_t)range_of(terms, regions, offset, 1).offset;
    if (bytes->width >= NARROW_WIDTH &&
        (image->may_have_jump_table ||
         !(is_in(&chunk->numbers, start) || is_in(&chunk->numbers, start + bytes->width / 8))))
        return bytes;
    Map aliases = {0};
    TermList leaves = term_leaves(terms, bytes);
    TermList index = term_leaves(terms, offset);
    VECTOR_EACH (leaf, &leaves) {
        if (!map_get(&regions->by_anchor, *leaf) || term_list_contains(&index, *leaf))
            continue;
        if (!map_get(&image->aliases, *leaf)) {
            Term *alias = term_variable(terms, VARIABLE_INPUT, (*leaf)->width, (*leaf)->name);
            map_put(terms->arena, &image->aliases, *leaf, alias);
            VECTOR_PUSH(terms->arena, &image->bounds, term_equal(terms, alias, *leaf));
        }
        map_put(terms->arena, &aliases, *leaf, map_get(&image->aliases, *leaf));
    }
    return term_substitute(terms, bytes, &aliases);
}

// The part of a chunk from some offset on.
typedef struct {
    const Chunk *chunk;
    uint64_t start;
} JumpTable;

static Term *jump_table_byte(const void *context, uint64_t offset) {
    const JumpTable *table = context;
    return image_byte(table->chunk, table->start + offset);
}

static bool starts_jump_table(const Chunk *chunk, int64_t start) {
    if (!chunk->section || start < 0 || (uint64_t)start >= chunk->region.size)
        return false;
    uint64_t offset = chunk->start + (uint64_t)start;
    size_t count = 0;
    const Relocation *relocation = object_relocations(chunk->section, offset, offset + 1, &count);
    return chunk->section->is_code || (count && relocation->symbol->section == chunk->image->code->section);
}

// The offset as a jump table's start and an index that the condition checks. The range has no base if there is none.
static ByteRange checked_range(const Chunk *chunk, Term *offset, unsigned size, const Term *condition, unsigned depth) {
    Terms *terms = chunk->image->terms;
    ByteRange range = {0};
    bool is_logic = condition->op == TERM_AND || condition->op == TERM_NOT;
    for (unsigned i = condition->count; is_logic && depth < DEEPEST_RANGE_CHECK && !range.base && i-- > 0;)
        range = checked_range(chunk, offset, size, condition->operands[i], depth + 1);
    bool tests_high_bits = condition->op == TERM_EQ && condition->operands[1]->op == TERM_EXTRACT;
    if (condition->op != TERM_ULT && !tests_high_bits)
        return range;
    Term *index = (tests_high_bits ? condition->operands[1] : condition)->operands[0];
    Term *distance =
        term_multiply(terms, term_number(terms, offset->width, size), term_zero_extend(terms, index, offset->width));
    const Term *start = regions_distance(terms, chunk->image->host->memory.regions, offset, distance);
    if (term_is_constant(start) && starts_jump_table(chunk, (int64_t)start->words[0]))
        range = (ByteRange){distance, (int64_t)start->words[0], size};
    return range;
}

// Nothing says where a jump table ends but the check before the jump, so its length is found by bisection. Returns NULL
// if the read is not from such a table.
static Term *read_jump_table(const Chunk *chunk, Term *offset, unsigned size, Term *reached) {
    Terms *terms = chunk->image->terms;
    if (term_is_constant(offset))
        return NULL;
    // A switch subtracts its lowest case from the index, so the offset's constant part need not be the table's start.
    ByteRange range = checked_range(chunk, offset, size, reached, 0);
    if (!range.base)
        range = range_of(terms, chunk->image->host->memory.regions, offset, size);
    if (!starts_jump_table(chunk, range.offset))
        return NULL;
    uint64_t most = MIN((chunk->region.size - (uint64_t)range.offset) / size, MOST_JUMP_TABLE_ENTRIES);
    uint64_t too_few = 0;
    uint64_t enough = most + 1;
    for (uint64_t count = most; too_few + 1 < enough; count = (too_few + enough) / 2) {
        Term *fits = region_holds(terms, &(Region){.size = count * size}, range.base, size);
        *(lemmas_insist(chunk->image->prover, reached, fits) ? &enough : &too_few) = count;
    }
    JumpTable table = {chunk, (uint64_t)range.offset};
    // Its entries are followed one by one, so they are never made a lookup.
    if (enough > most)
        return constant_table_read(terms, &(ConstantTable){chunk->region.size, chunk, .byte = table_byte}, offset,
                                   size);
    return constant_table_read(terms, &(ConstantTable){enough * size, &table, .byte = jump_table_byte}, range.base,
                               size);
}

static Term *read_constant(const Region *region, Term *offset, unsigned size) {
    Chunk *chunk = region->context;
    Image *image = chunk->image;
    Term *reached = image->host->memory.reached ? image->host->memory.reached : term_truth(image->terms, true);
    image_refuse(image, sections_read_refusal(image->target, chunk->section, (SectionPiece){0}));
    offset = image_plain_offset(image, offset, reached);
    Term *bytes = read_jump_table(chunk, offset, size, reached);
    if (!bytes && image->is_rough && !term_is_constant(offset) && chunk->contents.length)
        return constant_table_numbers(image->terms, &chunk->contents, offset, size);
    bytes = bytes ? bytes : constant_table_read(image->terms, &chunk->contents, offset, size);
    if (!bytes)
        host_refuse(image->host, "a lookup in so large a table of addresses");
    return bytes ? image_as_number(chunk, offset, bytes) : term_number(image->terms, size * 8, 0);
}

static Chunk *add_chunk(Image *image, const char *name, uint64_t size, uint64_t alignment, bool is_constant,
                        const void *key) {
    Terms *terms = image->terms;
    Chunk *chunk = ARENA_NEW(terms->arena, Chunk);
    *chunk = (Chunk){
        .region = {.name = name, .size = size, .is_read_only = is_constant, .initial = read_constant, .context = chunk},
        .image = image,
        .contents = {size, chunk, table_byte, .number = table_number, .only_proves = image->only_proves,
                     .is_stray = table_is_stray,
                     .stray_function = arena_format(terms->arena, "addresses in chunk %zu", image->chunks.count)},
        .alignment = alignment};
    // If the chunks could not all be placed, the claim would hold for no inputs.
    if (size > image->room || alignment > image->room - size)
        host_refuse(image->host, "data that fills so much of the address space");
    else
        image->room -= size + alignment;
    unsigned width = image->target->layout.pointer_width;
    region_anchor(terms, &chunk->region, key && map_get(&image->narrow, key) ? NARROW_WIDTH : width, alignment, width);
    if (is_constant)
        regions_add(terms, image->host->memory.regions, &chunk->region);
    VECTOR_PUSH(terms->arena, &image->chunks, chunk);
    return chunk;
}

bool image_is_constant(const Image *image, const Section *section) {
    return linkage_is_constant(image->terms->arena, image->target, section);
}

// How well a place in a section is aligned.
static uint64_t alignment_at(const Section *section, uint64_t offset) {
    return offset ? MIN(section->alignment, offset & -offset) : section->alignment;
}

void image_check_variable(Image *image, const IrDefinition *variable, const Section *section) {
    if (variable && section && variable->is_mutable && variable->size && image_is_constant(image, section))
        image_refuse(image, arena_format(image->terms->arena,
                                         "@%s is a variable in the IR, but is in the read-only section %s",
                                         variable->symbol, section->name));
}

static Chunk *add_piece(Image *image, const Section *section, SectionPiece piece, const void *key) {
    Arena *arena = image->terms->arena;
    image_refuse(image, section->refusal);
    if (image->function)
        image_refuse(image, sections_refusal(arena, image->object, image->function->ir, section));
    if (section->group && section->group != image->code->section->group)
        image_refuse(image,
                     arena_format(arena, "the code refers to %s, which the linker may drop for another object's copy",
                                  section->name));
    const char *name = piece.start ? arena_format(arena, "%s+%" PRIu64, section->name, piece.start) : section->name;
    Chunk *chunk =
        add_chunk(image, name, piece.size, alignment_at(section, piece.start), image_is_constant(image, section), key);
    // Only its name says that such a section is constant.
    if (section->is_writable && chunk->region.is_read_only)
        VECTOR_EACH (symbol, &image->object->symbols)
            if (symbol->section == section)
                image_check_variable(image, linkage_variable(image->variables, symbol), section);
    chunk->section = section;
    chunk->start = piece.start;
    map_put(arena, &image->pieces, key, chunk);
    return chunk;
}

// Each use is refused, since the first may be by a survey, or by code that is decoded and never run.
static Chunk *piece_at(Image *image, const Section *section, uint64_t offset) {
    if (section->entry_size && offset >= section->size)
        host_refuse(image->host,
                    arena_format(image->terms->arena, "a place outside the mergeable section %s", section->name));
    SectionPiece piece = object_piece(section, offset);
    const void *key = key_of(section, piece);
    Chunk *chunk = map_get(&image->pieces, key);
    if (!chunk) {
        const char **unsupported = &image->host->memory.unsupported;
        const char *before = *unsupported;
        *unsupported = NULL;
        chunk = add_piece(image, section, piece, key);
        chunk->refusal = *unsupported;
        *unsupported = before;
    }
    image_refuse(image, chunk->refusal);
    return chunk;
}

Chunk *image_section(Image *image, const Section *section) {
    return piece_at(image, section, 0);
}

Chunk *image_definition(Image *image, const Symbol *symbol) {
    const void *key = key_of(symbol->section, object_piece(symbol->section, symbol->offset));
    if (map_get(&image->narrow, symbol))
        map_put(image->terms->arena, &image->narrow, key, image);
    return piece_at(image, symbol->section, symbol->offset);
}

Chunk *image_external(Image *image, const char *name, uint64_t size, uint64_t alignment) {
    Chunk *chunk = map_get_string(&image->externals, name);
    if (!chunk) {
        chunk = add_chunk(image, name, size, alignment, false, map_get_string(&image->object->symbols_by_name, name));
        map_put_string(image->terms->arena, &image->externals, name, chunk);
    }
    return chunk;
}

Chunk *image_replace(Image *image, const Symbol *symbol, uint64_t size, uint64_t alignment, bool keeps_contents) {
    image_refuse(image, symbol->section->refusal);
    alignment = MIN(alignment, alignment_at(symbol->section, symbol->offset));
    Chunk *chunk = add_chunk(image, symbol->name, size, alignment, keeps_contents, symbol);
    chunk->section = keeps_contents ? symbol->section : NULL;
    chunk->start = keeps_contents ? symbol->offset : 0;
    map_put(image->terms->arena, &image->replaced, symbol, chunk);
    return chunk;
}

// The C library sets it before any function with a stack protector runs.
static void add_stack_guard(Image *image, const Symbol *symbol) {
    if (symbol->is_thread_local || !text_equal(symbol->name, "__stack_chk_guard") ||
        map_get_string(&image->externals, symbol->name))
        return;
    if (symbol->section && !map_get(&image->named, symbol))
        host_refuse(image->host, "a stack protector's guard that the module itself defines");
    if (symbol->section)
        return;
    if (!guard_is_global(image->function))
        host_refuse(image->host, "__stack_chk_guard, where this system or module has no stack protector's guard,");
    unsigned width = image->target->layout.pointer_width;
    Chunk *chunk = add_chunk(image, symbol->name, width / 8, width / 8, true, symbol);
    chunk->entry = term_variable(image->terms, VARIABLE_INPUT, width, "the stack guard");
    map_put_string(image->terms->arena, &image->externals, symbol->name, chunk);
}

static Term *linked_address_of(Image *image, const Symbol *symbol, int64_t addend) {
    image_refuse(image, symbol->refusal);
    if (symbol->binding == SYMBOL_WEAK && !symbol->section && !symbol->common_alignment)
        host_refuse(image->host,
                    arena_format(image->terms->arena, "the weak reference %s, which may be null,", symbol->name));
    if (text_starts_with(symbol->name, "__unnamed_") && !map_get(&image->named, symbol))
        host_refuse(image->host, "a global that has no name");
    add_stack_guard(image, symbol);
    const Chunk *chunk = map_get(&image->replaced, symbol);
    if (chunk)
        return chunk->region.base;
    if (!symbol->section || image_is_replaceable(image, symbol))
        return image_external(image, symbol->name, 0, 1)->region.base;
    chunk = piece_at(image, symbol->section, place_meant(symbol, addend));
    return term_add_number(image->terms, chunk->region.base, (int64_t)(symbol->offset - chunk->start));
}

static Term *note_exported(Image *image, const Symbol *symbol, Term *address) {
    if (symbol->binding != SYMBOL_LOCAL)
        map_put(image->terms->arena, &image->exported, address, (void *)symbol);
    return address;
}

// The address that the symbol is bound to, for a relocation with this addend.
static Term *address_of(Image *image, const Symbol *symbol, int64_t addend) {
    return note_exported(image, symbol, linked_address_of(image, symbol, addend));
}

// The same where the loader may bind it. Only the IR can say that an exported symbol is not preempted.
static Term *loaded_address_of(Image *image, const Symbol *symbol, int64_t addend) {
    if (symbol->binding != SYMBOL_GLOBAL || symbol->visibility || symbol->refusal || symbol == image->code ||
        map_get(&image->named, symbol))
        return address_of(image, symbol, addend);
    add_stack_guard(image, symbol);
    return note_exported(image, symbol, image_external(image, symbol->name, 0, 1)->region.base);
}

// Each thread's copy of a variable may lie anywhere, and the offset is whatever leads there.
static Term *thread_offset(Image *image, Term *address) {
    if (!*image->thread_pointer)
        *image->thread_pointer = term_variable(image->terms, VARIABLE_INPUT, address->width, "the thread pointer");
    return term_subtract(image->terms, address, *image->thread_pointer);
}

static Term *stub_for(Image *image, const Symbol *symbol) {
    Term *stub = image_external(image, arena_format(image->terms->arena, "%s@PLT", symbol->name), 0, 1)->region.base;
    map_put(image->terms->arena, &image->stubs, stub, (void *)symbol);
    return stub;
}

// A stub stands for its function only where control goes to its very start.
static Term *past_stubs(Image *image, Term *target, Map *known) {
    const Symbol *symbol = map_get(&image->stubs, target);
    if (target->op != TERM_ITE)
        return symbol ? loaded_address_of(image, symbol, 0) : target;
    if (!map_get(known, target))
        map_put(image->terms->arena, known, target,
                term_ite(image->terms, target->operands[0], past_stubs(image, target->operands[1], known),
                         past_stubs(image, target->operands[2], known)));
    return map_get(known, target);
}

Term *image_callee(Image *image, Term *target) {
    return past_stubs(image, regions_simplify(image->terms, image->host->memory.regions, target), &(Map){0});
}

bool image_is_callee(Image *image, Term *target, Term *address) {
    return term_is_zero(
        regions_distance(image->terms, image->host->memory.regions, image_callee(image, target), address));
}

const char *image_callee_name(Image *image, Term *target) {
    const Symbol *symbol = map_get(&image->exported, image_callee(image, target));
    return symbol ? symbol->name : NULL;
}

static Term *entry_for(Image *image, const Symbol *symbol) {
    Term *address = loaded_address_of(image, symbol, 0);
    if (symbol->is_thread_local)
        address = thread_offset(image, address);
    Chunk *chunk = map_get(&image->entries, address);
    if (!chunk) {
        const char *name = arena_format(image->terms->arena, "%s@GOT", symbol->name);
        chunk = add_chunk(image, name, address->width / 8, address->width / 8, true, NULL);
        chunk->entry = address;
        map_put(image->terms->arena, &image->entries, address, chunk);
    }
    return chunk->region.base;
}

static Term *target_of(Image *image, const Symbol *symbol, unsigned traits, int64_t addend) {
    if (traits & RELOCATION_OF_TABLE)
        return image_external(image, IMAGE_OFFSET_TABLE, 0, 1)->region.base;
    if (traits & RELOCATION_OF_ENTRY)
        return entry_for(image, symbol);
    if (traits & RELOCATION_OF_STUB && symbol->binding != SYMBOL_LOCAL && !symbol->visibility)
        return stub_for(image, symbol);
    Term *address = address_of(image, symbol, addend);
    return traits & RELOCATION_FROM_THREAD ? thread_offset(image, address) : address;
}

static void assume_narrow(Image *image, const Relocation *relocation, Term *value) {
    if (relocation->addend <= -LARGEST_NARROW_ADDEND || relocation->addend >= LARGEST_NARROW_ADDEND ||
        relocation->symbol->offset >= LARGEST_NARROW_ADDEND)
        host_refuse(image->host, "a 32-bit address so far from its symbol");
    Term *fits = term_less(image->terms, value, term_number(image->terms, value->width, INT64_C(1) << NARROW_WIDTH));
    VECTOR_PUSH(image->terms->arena, &image->bounds, fits);
    map_put(image->terms->arena, &image->widened,
            term_zero_extend(image->terms, term_extract(image->terms, value, 0, NARROW_WIDTH), value->width), value);
}

// ELF for Arm adds the addend to a Thumb function's even address, and then sets bit 0. lld sets the bit first.
static void check_mode_bits(const Image *image, const Symbol *symbol, int64_t addend) {
    if (!((uint64_t)addend & port_of(image->target)->code->mode_bits))
        return;
    if (symbol->is_function || (!symbol->section && !linkage_variable(image->variables, symbol)))
        host_refuse(image->host,
                    arena_format(image->terms->arena, "an odd offset from the function %s, on which linkers disagree,",
                                 symbol->name));
}

// Whether the relocation gives the high bits of a branch in the next word, which a linker may lead through a stub.
static bool extends_branch(const Image *image, const Section *section, const Relocation *relocation) {
    uint64_t offset = relocation->offset + WORD_OF_CODE;
    size_t count = 0;
    const Relocation *next = object_relocations(section, offset, offset + 1, &count);
    const RelocationKind *kind = count && image->target->packet_words ? image_relocation_kind(image, next) : NULL;
    return kind && kind->traits & RELOCATION_OF_STUB && next->symbol == relocation->symbol &&
           next->addend == relocation->addend + WORD_OF_CODE;
}

Term *image_relocate(Image *image, const Section *section, const Relocation *relocation, int64_t addend) {
    Terms *terms = image->terms;
    const RelocationKind *kind = image_relocation_kind(image, relocation);
    if (!kind)
        host_refuse(image->host, arena_format(terms->arena, "the relocation of type %u", relocation->type));
    unsigned traits = kind ? kind->traits : 0;
    if (kind && relocation->symbol->is_thread_local != ((traits & RELOCATION_FROM_THREAD) != 0))
        host_refuse(image->host,
                    arena_format(terms->arena, "the relocation of type %u for %s, which is %sthread-local,",
                                 relocation->type, relocation->symbol->name,
                                 relocation->symbol->is_thread_local ? "" : "not "));
    check_mode_bits(image, relocation->symbol, addend);
    if (kind && image->function && !extends_branch(image, section, relocation))
        image_refuse(image, reach_refusal(image, section, relocation->symbol, kind, addend));
    bool is_pointer = kind && !traits && 8 * kind->size == image->target->layout.pointer_width;
    Term *value = is_pointer ? loaded_address_of(image, relocation->symbol, addend)
                             : target_of(image, relocation->symbol, traits, addend);
    if (traits & RELOCATION_FROM_TABLE)
        value = term_subtract(terms, value, image_external(image, IMAGE_OFFSET_TABLE, 0, 1)->region.base);
    if (traits & RELOCATION_RELATIVE)
        value = term_subtract(
            terms, value,
            term_add_number(terms, image_section(image, section)->region.base, (int64_t)relocation->offset));
    value = term_add_number(terms, value, addend);
    if (traits & RELOCATION_NARROW && section == image->code->section)
        assume_narrow(image, relocation, value);
    return value;
}

static Term *relocated_byte(Image *image, const Section *section, const Relocation *relocation, int64_t addend,
                            uint64_t offset) {
    Terms *terms = image->terms;
    unsigned size = relocation_size(image, relocation);
    Term *value = image_relocate(image, section, relocation, addend);
    Term *field = term_extract(terms, value, 0, size * 8);
    bool is_relative = image_relocation_kind(image, relocation)->traits & RELOCATION_RELATIVE;
    if (is_relative && offset == relocation->offset && field->width < value->width)
        VECTOR_PUSH(terms->arena, &image->guarantees,
                    term_equal(terms, term_sign_extend(terms, field, value->width), value));
    return term_lane(terms, memory_order(&image->host->memory, field), 8, (unsigned)(offset - relocation->offset));
}

// Linkers differ in whether they add to what a field holds when its relocation has an addend.
static bool is_plain_field(const Image *image, const Section *section, const Relocation *relocation) {
    const RelocationKind *kind = image_relocation_kind(image, relocation);
    if (!kind || !kind->size || kind->relaxed_bytes || !section->bytes ||
        relocation->offset + kind->size > section->size)
        return false;
    return !relocation->has_addend || !object_number(section->bytes + relocation->offset, kind->size, false);
}

static bool overlaps_another(const Image *image, const Section *section, const Relocation *relocation) {
    const Relocation *next = relocation + 1;
    return (next <= &VECTOR_LAST(&section->relocations) &&
            next->offset < relocation->offset + relocation_size(image, relocation)) ||
           (relocation > section->relocations.items &&
            relocation->offset < relocation[-1].offset + relocation_size(image, relocation - 1));
}

bool image_field_addend(const Image *image, const Section *section, const Relocation *relocation, int64_t *addend) {
    if (!is_plain_field(image, section, relocation) || overlaps_another(image, section, relocation))
        return false;
    *addend =
        relocation->addend + (int32_t)object_number(section->bytes + relocation->offset,
                                                    relocation_size(image, relocation), image->object->big_endian);
    check_mode_bits(image, relocation->symbol, *addend);
    return true;
}

static Term *unknown_byte(const Image *image) {
    return term_variable(image->terms, VARIABLE_INPUT, 8, "what a linker writes");
}

// The first relocation that may write the byte, or NULL.
static const Relocation *writer_of(const Image *image, const Section *section, uint64_t offset) {
    size_t count = 0;
    const Relocation *near =
        object_relocations(section, offset - MIN(offset, RELOCATION_REACH), offset + RELOCATION_REACH, &count);
    for (size_t i = 0; i < count; i++)
        if (image_may_write(image, &near[i], offset, offset + 1))
            return &near[i];
    return NULL;
}

bool image_number(const Chunk *chunk, uint64_t offset, uint8_t *number) {
    const Section *section = chunk->section;
    offset += chunk->start;
    if (!section || writer_of(chunk->image, section, offset) ||
        (chunk->image->object->big_endian && section->is_code && !object_mapping(section, offset).is_data))
        return false;
    *number = section->bytes ? section->bytes[offset] : 0;
    return true;
}

Term *image_byte(const Chunk *chunk, uint64_t offset) {
    Image *image = chunk->image;
    const Section *section = chunk->section;
    if (!section)
        return term_lane(image->terms, memory_order(&image->host->memory, chunk->entry), 8, (unsigned)offset);
    uint8_t number = 0;
    if (image_number(chunk, offset, &number))
        return term_number(image->terms, 8, number);
    offset += chunk->start;
    const Relocation *relocation = writer_of(image, section, offset);
    int64_t addend = 0;
    if (!relocation || !image_field_addend(image, section, relocation, &addend))
        return unknown_byte(image);
    return relocated_byte(image, section, relocation, addend, offset);
}

static Access span_of(Terms *terms, const Chunk *chunk) {
    return (Access){.address = chunk->region.base,
                    .size = (unsigned)MIN(chunk->region.size, UINT32_MAX),
                    .guard = term_truth(terms, true)};
}

// The linker may merge two strings or constants.
static bool are_apart(const Image *image, const Chunk *a, const Chunk *b) {
    if (image->only_proves && image->chunks.count > MOST_CHUNKS_IN_PAIRS &&
        (a->region.is_read_only || b->region.is_read_only))
        return false;
    return a->is_named && b->is_named &&
           !(a->section && a->section->entry_size && b->section && b->section->entry_size);
}

Term *image_assumptions(const Image *image) {
    Terms *terms = image->terms;
    TermList facts = {0};
    VECTOR_EACH (bound, &image->bounds)
        VECTOR_PUSH(terms->arena, &facts, *bound);
    for (size_t i = 0; i < image->chunks.count; i++) {
        const Region *region = &image->chunks.items[i]->region;
        // Code cannot depend on where its own constants are, so what is not needed of them is not assumed.
        if (region->is_read_only && !image->chunks.items[i]->is_named)
            continue;
        uint64_t highest = bits_low_mask(region->base->width);
        uint64_t last = highest - MIN(region->size, highest);
        VECTOR_PUSH(terms->arena, &facts, term_nonzero(terms, region->base));
        VECTOR_PUSH(terms->arena, &facts,
                    term_less(terms, region->base, term_number(terms, region->base->width, (int64_t)last)));
        Access own = span_of(terms, image->chunks.items[i]);
        for (size_t j = 0; j < i && own.size; j++) {
            Access other = span_of(terms, image->chunks.items[j]);
            if (other.size && are_apart(image, image->chunks.items[i], image->chunks.items[j]))
                VECTOR_PUSH(terms->arena, &facts, term_not(terms, memory_overlaps(terms, &own, &other)));
        }
    }
    return term_all(terms, &facts);
}
