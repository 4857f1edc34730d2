// The machine code of identity.h.
#include "function/identity.h"

#include "function/linkage.h"
#include "jobs/fingerprint.h"
#include "object/marks.h"
#include "targets/mode.h"
#include "targets/port.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    const Section *section;
    uint64_t start;
    uint64_t end;
} Extent;

typedef VECTOR(Extent) ExtentList;

typedef struct {
    Text *claim;
    const CodePort *port; // Or NULL.
    const Target *target; // Or NULL.
    IrModule *module;
    const Symbol *own;
    const Object *object;
    const Map *variables;
    Map functions; // The symbols of the module's functions, and their sections.
    Map seen;      // The extents that were met.
    Map met;       // The symbols that relocations name, and the sections whose gaps were followed.
    ExtentList pending;
} Follower;

static void follow_gaps(Follower *follower, const Section *section);
static void add_landing(const Follower *follower, const Section *section, uint64_t offset);

static void follow(Follower *follower, Extent extent) {
    Arena *arena = follower->claim->arena;
    const char *key = arena_format(arena, "%p %" PRIu64 " %" PRIu64, (void *)extent.section, extent.start, extent.end);
    if (!map_get_string(&follower->seen, key))
        VECTOR_PUSH(arena, &follower->pending, extent);
    map_put_string(arena, &follower->seen, key, follower);
}

// An instruction that ends in a whole field of a relative relocation counts from that end.
static int64_t distance_of(const Follower *follower, const Section *section, const Relocation *relocation) {
    const RelocationKind *kind = follower->port ? follower->port->relocations : &(RelocationKind){0};
    while (kind->type && kind->type != relocation->type)
        kind++;
    if (!relocation->has_addend && !(kind->traits & RELOCATION_RELATIVE) && kind->size == 4 && section->bytes &&
        relocation->offset + 4 <= section->size)
        return (int32_t)object_number(section->bytes + relocation->offset, 4, follower->object->big_endian);
    return relocation->addend + (section->is_code && kind->traits & RELOCATION_RELATIVE ? kind->size : 0);
}

// What a relocation leads to. That is all of the section if it leads past its symbol.
static Extent extent_named(const Symbol *symbol, int64_t distance) {
    const Section *home = symbol->section;
    Extent extent = {home, symbol->offset, object_end(symbol)};
    if (home->entry_size && !symbol->is_section && !home->refusal) {
        SectionPiece piece = object_piece(home, symbol->offset);
        extent.end = MAX(piece.start + piece.size, symbol->size ? extent.end : 0);
    }
    return home->is_code || (distance > 0 && extent.start + (uint64_t)distance >= extent.end)
               ? (Extent){home, 0, home->size}
               : extent;
}

// How well its place is aligned. What goes beyond a variable's or a constant's own needs depends on its neighbours.
static uint64_t alignment_of(const Follower *follower, const Symbol *symbol) {
    const Section *home = symbol->section;
    if (!home || home->is_code)
        return symbol->common_alignment;
    const IrDefinition *variable = linkage_variable(follower->variables, symbol);
    uint64_t most = MIN(home->alignment, variable ? reader_linkage(follower->module, variable).alignment : UINT64_MAX);
    return symbol->offset ? MIN(most, symbol->offset & -symbol->offset) : most;
}

// What a linker is told of a symbol. Its section's name and its alignment count where the IR asks for them.
static void add_linkage(const Follower *follower, const Symbol *symbol, const IrDefinition *definition) {
    Text *claim = follower->claim;
    const Section *home = symbol->section ? symbol->section : &(Section){0};
    IrLinkage linkage = definition ? reader_linkage(follower->module, definition) : (IrLinkage){0};
    const char *mismatch = definition ? linkage_mismatch(claim->arena, "", linkage, symbol, linkage.is_function) : NULL;
    text_format(claim, " %d%d%d%d%d%s %d%d%d%d %s", symbol->binding, symbol->is_function, symbol->is_variable,
                symbol->is_thread_local, symbol->refusal != NULL, symbol->visibility ? symbol->visibility : "",
                home->is_thread_local, home->is_large, home->group != 0, home->refusal != NULL,
                mismatch ? mismatch : "");
    if (!definition || linkage.is_function)
        return;
    mismatch = linkage_layout_mismatch(claim->arena, definition, 1, symbol);
    uint64_t room = symbol->section ? object_end(symbol) - symbol->offset : symbol->size;
    text_format(claim, " %" PRIu64 " %s", MIN(room, definition->size), mismatch ? mismatch : "");
}

static void add_extent(Follower *follower, Extent extent) {
    Text *claim = follower->claim;
    const Section *section = extent.section;
    uint64_t end = MIN(extent.end, section->size);
    uint64_t start = MIN(extent.start, end);
    text_format(claim, "\n%d%d %" PRIx64, section->is_writable, section->is_code,
                section->bytes ? hash_bytes(section->bytes + start, end - start) : 0);
    text_format(claim, " %" PRIu64 " %d %d%d", section->entry_size, section->has_strings,
                follower->target && linkage_is_constant(claim->arena, follower->target, section),
                object_mapping(section, start).is_thumb);
    for (size_t i = 0; section->is_code && i < section->mappings.count; i++) {
        const MappingSymbol *mark = &section->mappings.items[i];
        if (mark->offset > start && mark->offset < end)
            text_format(claim, " %" PRIu64 " %d%d", mark->offset - start, mark->is_data, mark->is_thumb);
    }
    size_t count = 0;
    for (const Relocation *each = object_relocations(section, start, end, &count); count--; each++) {
        const Symbol *symbol = each->symbol;
        bool is_label = text_starts_with(symbol->name, ".L"); // Numbered through the whole file.
        text_format(claim, "\n%" PRIu64 " %u %s%+" PRId64 " %" PRIu64, each->offset - start, each->type,
                    is_label ? "" : symbol->name, each->addend, alignment_of(follower, symbol));
        add_linkage(follower, symbol, linkage_variable(follower->variables, symbol));
        map_put(claim->arena, &follower->met, symbol, follower);
        if (symbol->section)
            add_landing(follower, symbol->section, symbol->offset + (uint64_t)distance_of(follower, section, each));
        if (symbol->section && !map_get(&follower->functions, symbol->section))
            follow(follower, extent_named(symbol, distance_of(follower, section, each)));
        else if (symbol->section && !map_get(&follower->functions, symbol))
            follow_gaps(follower, symbol->section);
    }
}

// The length of the run of padding at the offset, or 0.
static size_t padding_at(const StringList *runs, const Section *section, uint64_t offset, uint64_t end) {
    VECTOR_EACH (run, runs) {
        size_t same = 0;
        while ((*run)[2 * same] && offset + same < end &&
               section->bytes[offset + same] == strtoul((char[]){(*run)[2 * same], (*run)[2 * same + 1], 0}, NULL, 16))
            same++;
        if (!(*run)[2 * same])
            return same;
    }
    return 0;
}

static bool is_padding(const Follower *follower, Extent extent) {
    StringList runs = text_split(follower->claim->arena, follower->port ? follower->port->padding : "", " ");
    size_t relocations = 0;
    object_relocations(extent.section, extent.start, extent.end, &relocations);
    for (size_t length = 1; extent.section->bytes && length; extent.start += length)
        length = padding_at(&runs, extent.section, extent.start, extent.end);
    return !relocations && (!extent.section->bytes || extent.start == extent.end);
}

static int compare_extents(const void *left, const void *right) {
    const Extent *a = left;
    const Extent *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static const Symbol *function_symbol(Arena *arena, const Object *object, const char *name) {
    const Symbol *symbol = map_get_string(&object->symbols_by_name, name);
    if (!symbol)
        symbol = map_get_string(&object->symbols_by_name, arena_format(arena, OBJECT_PRIVATE_PREFIX "%s", name));
    return symbol && symbol->section ? symbol : NULL;
}

// The function itself, or the one that the symbol is named after, as `f.cold` is. NULL if there is neither.
static const Symbol *owner_of(const Follower *follower, const Object *object, const Symbol *part) {
    if (!part->section || !part->section->is_code || map_get(&follower->functions, part))
        return map_get(&follower->functions, part);
    Arena *arena = follower->claim->arena;
    for (size_t length = strlen(part->name); length-- > 1;) {
        const Symbol *owner =
            part->name[length] == '.' ? function_symbol(arena, object, arena_string(arena, part->name, length)) : NULL;
        if (owner && map_get(&follower->functions, owner))
            return owner;
    }
    return NULL;
}

// Code that states no size ends where the module's next function starts.
static Extent extent_of(const Follower *follower, const Object *object, const Symbol *part) {
    uint64_t mask = follower->port ? ~follower->port->mode_bits : UINT64_MAX;
    Symbol code = {.section = part->section, .offset = part->offset & mask, .size = part->size};
    uint64_t end = object_end(&code);
    for (size_t i = 0; !part->size && i < object->symbols.count; i++) {
        const Symbol *other = &object->symbols.items[i];
        if (other->section == part->section && other->offset > part->offset && map_get(&follower->functions, other))
            end = MIN(end, other->offset & mask);
    }
    return (Extent){part->section, code.offset, end};
}

// A place in a section means the same only while the same function is there.
static void add_landing(const Follower *follower, const Section *section, uint64_t offset) {
    const Symbol *nearest = NULL;
    uint64_t mask = follower->port ? ~follower->port->mode_bits : UINT64_MAX;
    for (size_t i = 0; map_get(&follower->functions, section) && i < follower->object->symbols.count; i++) {
        const Symbol *other = &follower->object->symbols.items[i];
        if (other->section == section && (other->offset & mask) <= offset &&
            (!nearest || other->offset > nearest->offset) && map_get(&follower->functions, other))
            nearest = other;
    }
    if (nearest && nearest != follower->own && offset < extent_of(follower, follower->object, nearest).end)
        text_format(follower->claim, "\n%s%+" PRId64, nearest->name, (int64_t)(offset - nearest->offset));
}

// The target with a triple for one of its instruction sets.
static const Target *target_in_mode(Arena *arena, const Target *target, bool is_second) {
    const ModePort *mode = is_second ? mode_of(target) : NULL;
    return mode_target(arena, target, mode ? target_feature(target, mode->feature)->implied : (FeatureSet){0});
}

// Where the instructions lead with no relocation, which may be to a function that the IR does not name.
static void add_branches(const Follower *follower, Extent extent) {
    const Section *section = extent.section;
    if (!follower->target || !follower->port || !section->bytes || !map_get(&follower->functions, section))
        return;
    DecodedPlaces places = {.arena = follower->claim->arena};
    Decoder *decoders[2] = {0};
    for (uint64_t at = extent.start, size = 0; at < extent.end; at += size ? size : follower->port->alignment) {
        MappingSymbol mark = object_mapping(section, at);
        Decoder **decoder = &decoders[mark.is_thumb];
        if (!*decoder)
            *decoder = decoder_create_noting(target_in_mode(places.arena, follower->target, mark.is_thumb), &places);
        places.addresses.count = 0;
        size = mark.is_data
                   ? 0
                   : decoder_read(places.arena, *decoder, section->bytes + at, extent.end - at, at, &(StringList){0});
        size_t relocations = 0;
        object_relocations(section, at, at + size, &relocations);
        // A field that is left to the linker leads to its own instruction or to the next.
        VECTOR_EACH (place, &places.addresses)
            if ((*place < extent.start || *place >= extent.end) && !(relocations && *place == at + size))
                add_landing(follower, section, *place);
    }
    for (size_t i = 0; i < COUNT_OF(decoders); i++)
        if (decoders[i])
            decoder_destroy(decoders[i]);
}

// Code needs no relocation to reach what lies between the functions of its section, such as a literal pool. With one
// it may reach that of another section, such as outlined code.
static void follow_gaps(Follower *follower, const Section *section) {
    Arena *arena = follower->claim->arena;
    if (map_get(&follower->met, section))
        return;
    map_put(arena, &follower->met, section, follower);
    ExtentList taken = {0};
    VECTOR_EACH (part, &follower->object->symbols)
        if (part->section == section && owner_of(follower, follower->object, part))
            VECTOR_PUSH(arena, &taken, extent_of(follower, follower->object, part));
    VECTOR_PUSH(arena, &taken, (Extent){section, section->size, section->size});
    qsort(taken.items, taken.count, sizeof(Extent), compare_extents);
    uint64_t start = 0;
    VECTOR_EACH (extent, &taken) {
        Extent gap = {section, start, MIN(extent->start, section->size)};
        if (gap.start < gap.end && !is_padding(follower, gap))
            follow(follower, gap);
        start = MAX(start, extent->end);
    }
}

// Nor does it need one to reach those functions, so its bytes mean the same only while they stay where they are.
static void add_neighbours(const Follower *follower, const Symbol *own, const Map *names) {
    const IrModule *module = follower->module;
    Arena *arena = follower->claim->arena;
    for (size_t i = 0; i < reader_function_count(module); i++) {
        const char *name = reader_function_name(module, i);
        if (!map_get_string(names, arena_format(arena, "@%s", name)) &&
            !map_get_string(names, arena_format(arena, "@\"%s", name)))
            continue;
        const Symbol *other = function_symbol(arena, follower->object, name);
        if (other && other->section == own->section && !map_get(&follower->met, other))
            text_format(follower->claim, "\n%s %" PRId64, name, (int64_t)(other->offset - own->offset));
    }
}

// A split function has more parts: those named after it, and the sections that it refers to and that hold none of the
// module's functions.
void identity_add_code(Text *claim, IrModule *module, size_t index, const Target *target, const Object *object,
                       const Map *names) {
    Arena *arena = claim->arena;
    const Symbol *own = function_symbol(arena, object, reader_function_name(module, index));
    const Port *port = port_of_machine(object->machine);
    Follower follower = {.claim = claim,
                         .port = port ? port->code : NULL,
                         .target = target,
                         .module = module,
                         .own = own,
                         .object = object,
                         .variables = reader_variables(module)};
    if (!own)
        return;
    for (size_t i = 0; i < reader_function_count(module); i++) {
        const Symbol *other = function_symbol(arena, object, reader_function_name(module, i));
        if (other) {
            map_put(arena, &follower.functions, other->section, (void *)other);
            map_put(arena, &follower.functions, other, (void *)other);
        }
    }
    add_linkage(&follower, own, linkage_variable(reader_defined_functions(module), own));
    VECTOR_EACH (property, (StringList[]){marks_properties(arena, object)})
        text_format(claim, "\n%s", *property);
    VECTOR_EACH (part, &object->symbols)
        if (owner_of(&follower, object, part) == own)
            follow(&follower, extent_of(&follower, object, part));
    follow_gaps(&follower, own->section);
    for (size_t i = 0; i < follower.pending.count; i++) {
        add_extent(&follower, follower.pending.items[i]);
        add_branches(&follower, follower.pending.items[i]);
    }
    add_neighbours(&follower, own, names);
}

void identity_add_unread(Text *claim, const Text *code) {
    const char *bytes = text_string(code);
    if (strlen(bytes) != code->length) {
        text_format(claim, "%" PRIx64, hash_bytes(bytes, code->length));
        return;
    }
    for (const char *line = source_create(claim->arena, "", bytes, code->length)->text; *line;)
        line = fingerprint_add_line(claim, line, "");
}
