// The IR's globals, as segment.h places them: each lies where its symbol does. One for which the linker or the loader
// may choose another definition lies apart from its section, so that a local label does not reach it.
//
// A constant is a region, which the IR reads from its own initialiser and the machine from the object's bytes. Any
// other global is ordinary memory that can be read without a fault.
#include "function/initialisers.h"
#include "function/labels.h"
#include "function/linkage.h"
#include "function/segment.h"
#include "targets/port.h"

enum {
    LARGEST_SECTION = 16 << 20,
};

// The IR's view of a constant region.
typedef struct {
    Region region;
    Terms *terms;
    Host *host;
    const Chunk *chunk; // Or NULL. It gives the bytes of the globals that the function does not name.
    Term **bytes;
    ConstantTable contents;
} Table;

static Term *table_byte(const void *context, uint64_t offset) {
    const Table *table = context;
    Term *byte = table->bytes[offset];
    return byte ? byte : image_byte(table->chunk, offset);
}

static bool table_number(const void *context, uint64_t offset, uint8_t *number) {
    const Table *table = context;
    const Term *byte = table->bytes[offset];
    if (!byte)
        return image_number(table->chunk, offset, number);
    if (term_is_constant(byte))
        *number = (uint8_t)byte->words[0];
    return term_is_constant(byte);
}

static bool table_is_stray(const void *context, uint64_t offset) {
    const Table *table = context;
    return !table->bytes[offset];
}

static Term *read_table(const Region *region, Term *offset, unsigned size) {
    Table *table = region->context;
    Term *bytes = constant_table_read(table->terms, &table->contents, offset, size);
    if (!bytes)
        host_refuse(table->host, "a lookup in so large a table of addresses");
    if (bytes && table->chunk)
        return image_as_number(table->chunk, offset, bytes);
    return bytes ? bytes : term_number(table->terms, size * 8, 0);
}

// `addresses` is by definition or label, and `place` is where the constant lies in its table.
static void fill(Segment *segment, const Map *addresses, const IrDefinition *definition, Term **place) {
    Terms *terms = segment->terms;
    VECTOR_EACH (datum, &definition->data) {
        for (size_t i = 0; i < datum->bytes.count; i++)
            place[datum->offset + i] = term_number(terms, 8, datum->bytes.items[i]);
        if (!datum->target)
            continue;
        Term *value = term_add_number(terms, map_get(addresses, datum->label ? datum->label : datum->target),
                                      (int64_t)datum->addend);
        if (datum->is_relative)
            value = term_subtract(terms, value, map_get(addresses, definition));
        if (8 * datum->size > value->width) {
            host_refuse(&segment->ir->host, "an address in a wider integer of a global's contents");
            return;
        }
        Term *bytes = memory_order(&segment->ir->host.memory, term_extract(terms, value, 0, 8 * (unsigned)datum->size));
        for (unsigned i = 0; i < datum->size; i++)
            place[datum->offset + i] = term_lane(terms, bytes, 8, i);
    }
}

static Table *table_for(Segment *segment, Map *tables, const Region *like) {
    Arena *arena = segment->terms->arena;
    Table *table = map_get(tables, like->anchor);
    if (table)
        return table;
    table = ARENA_NEW(arena, Table);
    *table = (Table){*like, segment->terms, &segment->ir->host, .bytes = ARENA_ARRAY(arena, Term *, like->size),
                     .contents = {like->size, table, table_byte, .number = table_number}};
    table->region.is_read_only = true;
    table->region.initial = read_table;
    table->region.context = table;
    regions_add(segment->terms, segment->ir->host.memory.regions, &table->region);
    map_put(arena, tables, like->anchor, table);
    return table;
}

typedef struct {
    Chunk *chunk;           // Or NULL.
    Table *table;           // Or NULL.
    const Section *section; // Or NULL.
    uint64_t offset;        // In the section.
    uint64_t place;         // In the table.
} Home;

static bool overlap(const IrGlobal *a, const Home *at_a, const IrGlobal *b, const Home *at_b) {
    return at_a->section && at_a->section == at_b->section &&
           (at_a->offset - at_b->offset < b->size || at_b->offset - at_a->offset < a->size);
}

// NULL if another object may give it other ones.
static const uint8_t *final_bytes(const IrGlobal *global, const Home *home) {
    return home->table && global->has_contents && home->section && home->section->bytes
               ? home->section->bytes + home->offset
               : NULL;
}

static bool may_be_alike(const IrGlobal *a, const Home *at_a, const IrGlobal *b, const Home *at_b) {
    const uint8_t *first = final_bytes(a, at_a);
    const uint8_t *second = final_bytes(b, at_b);
    return !first || !second || (a->size == b->size && memcmp(first, second, a->size) == 0);
}

static void check_overlaps(Segment *segment, const Home *homes, size_t last) {
    const IrGlobal *globals = segment->function->ir->globals.items;
    const Home *home = &homes[last];
    for (size_t i = 0; i < last && globals[last].size; i++) {
        if (!globals[i].size)
            continue;
        bool overlaps = overlap(&globals[i], &homes[i], &globals[last], home);
        bool may_share = linkage_may_share(globals[i].definition, globals[last].definition);
        if (overlaps && !may_share)
            host_refuse(&segment->ir->host, "a global that shares its bytes with another");
        if (may_share && home->chunk && homes[i].chunk &&
            (overlaps || may_be_alike(&globals[i], &homes[i], &globals[last], home)))
            map_put(segment->terms->arena, &home->chunk->twins, homes[i].chunk, homes[i].chunk);
    }
}

// Why the symbol's section cannot hold the global, or NULL.
static const char *section_mismatch(const Image *image, const IrGlobal *global, const Symbol *symbol) {
    Arena *arena = image->terms->arena;
    const Section *section = symbol->section;
    const char *name = global->symbol;
    if (!section)
        return global->has_contents && global->size
                   ? arena_format(arena, "@%s is a constant in the IR, but the object does not hold its contents", name)
                   : NULL;
    if (section->refusal || !global->size)
        return section->refusal;
    if (global->has_contents && !image_is_constant(image, section))
        return arena_format(arena, "@%s is constant in the IR, but is in the writable section %s", name, section->name);
    if (!section->entry_size && (symbol->offset > section->size || global->size > section->size - symbol->offset))
        return arena_format(arena, "@%s runs past the end of the section %s", name, section->name);
    return NULL;
}

// A function's alignment is that of its code. Its address may also have a bit that chooses an instruction set.
static uint64_t address_alignment(const Image *image, const IrGlobal *global, uint64_t alignment) {
    return global->linkage.is_function && port_of(image->target)->code->mode_bits ? 1 : alignment;
}

static Chunk *chunk_of(Image *image, const IrGlobal *global, const Symbol *symbol) {
    if (!symbol || !symbol->section) {
        const char *name = *global->symbol ? global->symbol
                                           : arena_format(image->terms->arena, "unnamed global %zu", global->variable);
        return image_external(image, name, global->size, address_alignment(image, global, global->alignment));
    }
    bool is_preemptible = symbol->binding == SYMBOL_GLOBAL && global->linkage.is_preemptible;
    uint64_t alignment = is_preemptible ? global->linkage.alignment : global->alignment;
    if (is_preemptible || global->linkage.binding == IR_BINDING_DECLARED || image_is_replaceable(image, symbol))
        return image_replace(image, symbol, global->size, address_alignment(image, global, alignment),
                             global->has_contents);
    return image_definition(image, symbol);
}

static Term *place(Segment *segment, const IrGlobal *global, Map *tables, Home *home) {
    Terms *terms = segment->terms;
    Image *image = segment->flow.image;
    const Symbol *symbol = linkage_symbol(terms->arena, image->object, global->symbol);
    if (global->has_contents && !symbol) {
        home->table = table_for(segment, tables, ir_allocate(segment->ir, global->size, global->alignment));
        return home->table->region.base;
    }
    segment->has_unplaced_global |= !symbol && global->linkage.binding != IR_BINDING_DECLARED;
    if (symbol) {
        *home = (Home){.section = symbol->section, .offset = symbol->offset};
        image_refuse(image,
                     linkage_mismatch(terms->arena, global->symbol, global->linkage, symbol, symbol == image->code));
        if (symbol->is_guess && (global->definition->is_mutable || !global->definition->is_only_loaded))
            segment->place_doubt =
                arena_format(terms->arena, "@%s has no symbol, and its place is a guess", global->symbol);
        map_put(terms->arena, &image->named, symbol, (void *)global->definition);
        image_refuse(image, linkage_layout_mismatch(terms->arena, global->definition, global->alignment, symbol));
        image_check_variable(image, global->definition, symbol->section);
        image_refuse(image, section_mismatch(image, global, symbol));
    }
    Chunk *chunk = chunk_of(image, global, symbol);
    chunk->is_named = true;
    home->chunk = chunk;
    home->place = chunk->section ? home->offset - chunk->start : 0;
    Term *address = term_add_number(terms, chunk->region.base, (int64_t)home->place);
    if (image->host->memory.unsupported || !global->size)
        return address;
    if (chunk->region.is_read_only && chunk->region.size > LARGEST_SECTION)
        host_refuse(&segment->ir->host, "a global in a section of more than 16 MiB");
    else if (chunk->region.is_read_only && !global->has_contents)
        host_refuse(&segment->ir->host, "a constant that is initialised from outside");
    else if (global->has_contents)
        home->table = table_for(segment, tables, &chunk->region);
    else
        VECTOR_PUSH(terms->arena, &segment->claim.allowances,
                    (Access){.address = address,
                             .size = (unsigned)MIN(global->size, UINT32_MAX),
                             .guard = term_truth(terms, true)});
    if (home->table) {
        home->table->chunk = chunk;
        home->table->contents.only_proves = image->only_proves;
        home->table->contents.is_stray = table_is_stray;
        home->table->contents.stray_function = chunk->contents.stray_function;
        VECTOR_PUSH(terms->arena, &chunk->constants, (SectionPiece){home->place, global->size});
    }
    if (home->table && !ir_holds_address(global->definition))
        VECTOR_PUSH(terms->arena, &chunk->numbers, (SectionPiece){home->place, global->size});
    return address;
}

void segment_place_globals(Segment *segment) {
    Terms *terms = segment->terms;
    const IrFunction *function = segment->function->ir;
    Home *homes = ARENA_ARRAY(terms->arena, Home, function->globals.count);
    Map tables = {0};
    Map addresses = {0};
    segment->flow.image->function = segment->function;
    segment->flow.image->variables = function->variables;
    VECTOR_EACH (block, &function->blocks)
        segment->flow.image->may_have_jump_table |= block->edges.count > 2 || block->is_indirect;
    image_refuse(segment->flow.image,
                 linkage_mismatch(terms->arena, function->name, function->linkage, segment->flow.symbol, true));
    image_refuse(segment->flow.image,
                 linkage_shared_entry(terms->arena, segment->flow.image->object, function, segment->flow.symbol));
    for (size_t i = 0; i < function->globals.count; i++) {
        const IrGlobal *global = &function->globals.items[i];
        const IrVariable *variable = &function->code.variables.items[global->variable];
        IrValue address = {variable->type, place(segment, global, &tables, &homes[i]), term_truth(terms, false), NULL};
        check_overlaps(segment, homes, i);
        segment->ir->values[global->variable] = address;
        map_put(terms->arena, &addresses, global->definition, address.bits);
        ir_show(segment->ir, variable->name, address, &segment->claim.inputs);
    }
    image_check_code(segment->flow.image);
    labels_place(segment, &addresses);
    // Padding and undefined parts read as zero, which is what a compiler emits for them, unless another constant is
    // there.
    Term *zero = term_number(terms, 8, 0);
    for (size_t i = 0; i < function->globals.count; i++)
        for (uint64_t offset = 0; homes[i].table && offset < function->globals.items[i].size; offset++)
            homes[i].table->bytes[homes[i].place + offset] = zero;
    for (size_t i = 0; i < function->globals.count; i++)
        if (homes[i].table)
            fill(segment, &addresses, function->globals.items[i].definition, homes[i].table->bytes + homes[i].place);
    segment->data_defect = initialisers_mismatch(segment->flow.image, function);
}
