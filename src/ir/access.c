// The memory operations of run.h: load, store and getelementptr.
#include "base/text.h"
#include "ir/provenance.h"
#include "term/walk.h"

enum {
    PIECE = 8, // The bytes of a copy that are taken together.
};

static Access begin_access(IrRun *run, Shape shape, IrValue pointer, uint64_t alignment, bool is_store) {
    Terms *terms = run->terms;
    pointer = ir_settle(run, pointer);
    ir_undefined_if(run, pointer.poison, "the address is poison");
    ir_undefined_if(run, ir_is_misaligned(terms, pointer.bits, alignment), "the address is misaligned");
    Access access = {
        .is_store = is_store,
        .is_volatile = ir_has_flag(run, "volatile"),
        .address = pointer.bits,
        .size = (shape_width(shape) + 7) / 8,
        .lane_size = shape.is_vector && shape.lane_width % 8 == 0 ? shape.lane_width / 8 : 0,
        .guard = interpreter_guard(&run->interpreter),
        .step = run->host.trace.count - 1,
    };
    provenance_label(run, &access);
    return access;
}

// In memory a vector is one integer, with lane 0 at the lowest address: on a big-endian target, at its high end.
static Term *in_memory_order(IrRun *run, Term *bits, unsigned count) {
    TermList parts = {0};
    for (unsigned i = count; run->layout.big_endian && i-- > 0;)
        VECTOR_PUSH(run->terms->arena, &parts, term_lane(run->terms, bits, bits->width / count, i));
    return parts.count ? term_concat_list(run->terms, &parts) : bits;
}

// Poison for units of another width: a unit is poison if any that it overlaps was.
static Term *regroup_poison(Terms *terms, Term *poison, unsigned from_width, unsigned to_width, unsigned count) {
    TermList units = {0};
    for (unsigned i = 0; i < count; i++) {
        unsigned first = i * to_width / from_width;
        unsigned last = MIN(((i + 1) * to_width - 1) / from_width, poison->width - 1);
        VECTOR_PUSH(terms->arena, &units, term_nonzero(terms, term_extract(terms, poison, first, last - first + 1)));
    }
    return term_concat_list(terms, &units);
}

static IrValue member_pointer(IrRun *run, IrValue pointer, const Type *type, uint64_t index) {
    pointer.bits = term_add_number(run->terms, pointer.bits, (int64_t)type_member_offset(type, index, &run->layout));
    return pointer;
}

bool ir_is_split_volatile(const IrInstruction *instruction) {
    if ((instruction->opcode != IR_LOAD && instruction->opcode != IR_STORE) ||
        !text_list_contains(&instruction->flags, "volatile"))
        return false;
    const Type *type = instruction->opcode == IR_LOAD ? instruction->type : instruction->operands.items[0].type;
    return type_is_scalar(type, LANE_INTEGER) && type->shape.lane_width % 8 == 0 &&
           __builtin_popcount(type->shape.lane_width) != 1;
}

unsigned ir_volatile_piece(const DataLayout *layout, unsigned bytes_left) {
    unsigned size = layout->pointer_width / 8;
    while (size > bytes_left)
        size /= 2;
    return size;
}

// Returns what a load gives.
static Contents perform(IrRun *run, Access whole) {
    Contents loaded = {0};
    Access piece = whole;
    for (unsigned done = 0; done < whole.size; done += piece.size) {
        if (whole.is_volatile && ir_is_split_volatile(run->instruction))
            piece.size = ir_volatile_piece(&run->layout, whole.size - done);
        piece.address = term_add_number(run->terms, whole.address, done);
        if (whole.is_store) {
            piece.contents = memory_slice(run->terms, whole.contents, done, piece.size);
            memory_store(&run->host.memory, piece);
        } else {
            loaded = memory_concat(run->terms, loaded, memory_load(&run->host.memory, piece));
        }
    }
    return loaded;
}

IrValue ir_load(IrRun *run, const Type *type, IrValue pointer, uint64_t alignment) {
    Terms *terms = run->terms;
    if (type->kind != TYPE_VALUE) {
        IrValue value = {.type = type, .members = ARENA_ARRAY(terms->arena, IrValue, type_member_count(type))};
        for (uint64_t i = 0; i < type_member_count(type); i++)
            value.members[i] =
                ir_load(run, type_member(type, i), member_pointer(run, pointer, type, i), i ? 1 : alignment);
        return value;
    }
    Shape shape = type->shape;
    unsigned width = shape_width(shape);
    Access access = begin_access(run, shape, pointer, alignment, false);
    Contents contents = perform(run, access);
    Term *bits = in_memory_order(run, contents.bytes, access.size);
    Term *poison =
        regroup_poison(terms, in_memory_order(run, contents.poison, access.size), 8, shape.lane_width, shape.lanes);
    if (width % 8) {
        Term *padding = term_extract(terms, bits, width, bits->width - width);
        Term *bad_padding = term_nonzero(terms, term_substitute(terms, padding, &run->free_padding));
        poison = term_or(terms, poison, term_fill(terms, bad_padding, shape.lanes));
    }
    bits = in_memory_order(run, term_extract(terms, bits, 0, width), shape.lanes);
    return (IrValue){type, bits, in_memory_order(run, poison, shape.lanes), NULL};
}

static Term *undefined_bytes(Terms *terms, unsigned size) {
    TermList bytes = {0};
    for (unsigned i = 0; i < size; i++)
        VECTOR_PUSH(terms->arena, &bytes, term_variable(terms, VARIABLE_UNDEF, 8, "undef"));
    return term_concat_list(terms, &bytes);
}

// An aggregate's padding becomes undef.
static void store_members(IrRun *run, IrValue value, IrValue pointer, uint64_t alignment) {
    uint64_t count = type_member_count(value.type);
    for (uint64_t i = 0; i < count; i++) {
        const Type *type = value.members[i].type;
        ir_store(run, value.members[i], member_pointer(run, pointer, value.type, i), i ? 1 : alignment);
        uint64_t end =
            i + 1 < count ? type_member_offset(value.type, i + 1, &run->layout) : type_size(value.type, &run->layout);
        uint64_t offset =
            type_member_offset(value.type, i, &run->layout) +
            (type->kind == TYPE_VALUE ? (shape_width(type->shape) + 7) / 8 : type_size(type, &run->layout));
        for (; offset < end; offset++) {
            IrValue padding = {.bits = term_add_number(run->terms, pointer.bits, (int64_t)offset),
                               .poison = pointer.poison};
            Access access = begin_access(run, (Shape){LANE_INTEGER, 8, 1, false}, padding, 1, true);
            access.contents.bytes = undefined_bytes(run->terms, 1);
            memory_store(&run->host.memory, access);
        }
    }
}

// Every ABI has zeros above a stored i1.
static Term *padded(IrRun *run, Shape shape, Term *bits) {
    Terms *terms = run->terms;
    unsigned spare = -bits->width % 8;
    if (!spare)
        return bits;
    Term *padding = term_number(terms, spare, 0);
    bool is_open = shape.is_vector || bits->width > 1;
    run->has_padded |= is_open;
    if (is_open && run->frees_padding) {
        Term *choice = term_variable(terms, VARIABLE_UNDEF, spare, "padding");
        map_put(terms->arena, &run->free_padding, choice, padding);
        padding = choice;
    }
    return term_concat(terms, bits, padding);
}

void ir_store(IrRun *run, IrValue value, IrValue pointer, uint64_t alignment) {
    Terms *terms = run->terms;
    if (value.members) {
        store_members(run, value, pointer, alignment);
        return;
    }
    Shape shape = value.type->shape;
    Access access = begin_access(run, shape, pointer, alignment, true);
    Term *bits = padded(run, shape, in_memory_order(run, value.bits, shape.lanes));
    Term *poison =
        regroup_poison(terms, in_memory_order(run, value.poison, shape.lanes), shape.lane_width, 8, access.size);
    access.contents = (Contents){in_memory_order(run, bits, access.size), in_memory_order(run, poison, access.size)};
    perform(run, access);
}

static Access begin_piece(IrRun *run, IrValue block, uint64_t offset, uint64_t size, bool is_store, bool may_overlap) {
    block.bits = term_add_number(run->terms, block.bits, (int64_t)offset);
    Access access =
        begin_access(run, (Shape){LANE_INTEGER, 8, (unsigned)MIN(size - offset, PIECE), true}, block, 1, is_store);
    // A counterexample would have to respect the class too, so only a proof uses it.
    if (may_overlap || !run->options.settles_choices || size <= PIECE)
        return access;
    AliasClass class = access.alias ? *access.alias : (AliasClass){0};
    class.copy = access.step + 1;
    class.piece = offset;
    access.alias = arena_copy(run->terms->arena, &class, sizeof class);
    return access;
}

void ir_copy(IrRun *run, IrValue to, IrValue from, uint64_t size, bool may_overlap) {
    VECTOR(Contents) pieces = {0};
    for (uint64_t offset = 0; offset < size; offset += PIECE)
        VECTOR_PUSH(run->terms->arena, &pieces,
                    memory_load(&run->host.memory, begin_piece(run, from, offset, size, false, may_overlap)));
    for (size_t i = 0; i < pieces.count; i++) {
        Access store = begin_piece(run, to, i * PIECE, size, true, may_overlap);
        store.contents = pieces.items[i];
        memory_store(&run->host.memory, store);
    }
}

static Term *uninitialised(const Region *region, Term *offset, unsigned size) {
    (void)offset;
    return undefined_bytes(region->context, size);
}

// An object may lie anywhere but at null, or round the end of memory.
static void assume_in_place(IrRun *run, Term *base, uint64_t size) {
    Terms *terms = run->terms;
    Term *fits =
        term_less(terms, term_add_number(terms, base, -1), term_number(terms, base->width, -(int64_t)size - 1));
    VECTOR_PUSH(terms->arena, &run->undefined, (Failure){term_not(terms, fits), "an alloca is out of place", 0});
}

const Region *ir_allocate(IrRun *run, uint64_t size, uint64_t alignment) {
    Terms *terms = run->terms;
    unsigned width = run->layout.pointer_width;
    Region *region = ARENA_NEW(terms->arena, Region);
    *region = (Region){.name = "an alloca", .size = size, .initial = uninitialised, .context = terms};
    region_anchor(terms, region, width, alignment, width);
    assume_in_place(run, region->base, size);
    regions_add(terms, run->host.memory.regions, region);
    VECTOR_PUSH(terms->arena, &run->alloca_anchors, region->anchor);
    return region;
}

Term *ir_alloca(IrRun *run, size_t variable, uint64_t size, uint64_t alignment) {
    Term *placed = run->options.placements ? run->options.placements[variable] : NULL;
    if (placed) {
        assume_in_place(run, placed, size);
        return placed;
    }
    VECTOR_PUSH(run->terms->arena, &run->objects, (IrObject){variable, ir_allocate(run, size, alignment)});
    return VECTOR_LAST(&run->objects).region->base;
}

void ir_forget_objects(IrRun *run) {
    Terms *terms = run->terms;
    VECTOR_EACH (object, &run->objects) {
        memory_replace(&run->host.memory, object->region, arena_format(terms->arena, "alloca %u", terms->count));
        const Region *lifetime = map_get(&run->life_regions, object->region);
        if (lifetime)
            memory_set(&run->host.memory, lifetime, lifetime->base, term_number(terms, 8, 1));
    }
}

// What an alloca holds after a marker of its lifetime.
typedef struct {
    Fill fill;
    Terms *terms;
    bool is_dead;
} Marker;

static Term *covers_all(const Fill *fill, ByteRange range) {
    (void)range;
    return term_truth(((const Marker *)fill)->terms, true);
}

static Contents marked_contents(const Fill *fill, ByteRange range) {
    const Marker *marker = (const Marker *)fill;
    Terms *terms = marker->terms;
    return (Contents){marker->is_dead ? term_number(terms, range.size * 8, 0) : undefined_bytes(terms, range.size),
                      term_number(terms, range.size, -(int64_t)marker->is_dead)};
}

static Term *alive_at_first(const Region *region, Term *offset, unsigned size) {
    (void)offset;
    return term_number(region->context, size * 8, 1);
}

// An alloca is taken to be alive before its first marker, which only makes the IR more defined.
void ir_mark_lifetime(IrRun *run, IrValue pointer, bool starts) {
    Terms *terms = run->terms;
    Memory *memory = &run->host.memory;
    const Region *region = regions_find(terms, memory->regions, pointer.bits).region;
    if (!region || region->initial != uninitialised || pointer.bits != region->base)
        return;
    Marker marker = {{covers_all, marked_contents}, terms, !starts};
    memory_fill(memory, region, term_truth(terms, true), arena_copy(terms->arena, &marker, sizeof marker));
    Region *lifetime = MAP_ENSURE(terms->arena, &run->life_regions, region, Region);
    *lifetime = (Region){.base = region->base, .initial = alive_at_first, .context = terms};
    memory_set(memory, lifetime, lifetime->base, term_number(terms, 8, starts));
}

Term *ir_is_writable(IrRun *run, const Region *region) {
    const Region *lifetime = map_get(&run->life_regions, region);
    if (!lifetime)
        return term_truth(run->terms, !region->is_read_only);
    ByteRange range = range_of(run->terms, run->host.memory.regions, lifetime->base, 1);
    return term_bit(run->terms, memory_contents_at(&run->host.memory, lifetime, range, NULL).bytes, 0);
}

// One lane of an address computation.
typedef struct {
    Term *address;
    Term *offset; // The sum of the offsets so far.
    Term *poison;
} Walk;

static Term *lane_of(Terms *terms, IrValue value, unsigned lane, Term **poison) {
    unsigned index = value.type->shape.is_vector ? lane : 0;
    *poison = term_or(terms, *poison, term_bit(terms, value.poison, index));
    return term_lane(terms, value.bits, value.type->shape.lane_width, index);
}

static void poison_unless_fits(Terms *terms, Walk *walk, Integer value, bool is_signed) {
    walk->poison =
        term_or(terms, walk->poison, term_not(terms, integer_fits(terms, value, walk->address->width, is_signed)));
}

// What `nusw` promises when `is_signed`, and otherwise what `nuw` promises.
static void check_wrapping(Terms *terms, Walk *walk, Term *index, uint64_t scale, bool is_signed) {
    Integer count =
        integer_of(terms, term_sign_extend(terms, index, MAX(index->width, walk->address->width)), is_signed);
    poison_unless_fits(terms, walk, count, is_signed);
    Integer step = integer_multiply(terms, count, integer_number(terms, (int64_t)scale));
    poison_unless_fits(terms, walk, step, is_signed);
    step = integer_of(terms, integer_bits(terms, step, walk->address->width), is_signed);
    poison_unless_fits(terms, walk, integer_add(terms, integer_of(terms, walk->offset, is_signed), step), is_signed);
    poison_unless_fits(terms, walk, integer_add(terms, integer_of(terms, walk->address, false), step), false);
}

// No object is known here, so `inbounds` comes down to `nusw`, and to null being no object's address.
static void advance(IrRun *run, Walk *walk, Term *index, uint64_t scale) {
    Terms *terms = run->terms;
    unsigned width = walk->address->width;
    Term *step = term_multiply(terms, term_number(terms, width, (int64_t)scale), term_sign_extend(terms, index, width));
    if (ir_has_flag(run, "inbounds") || ir_has_flag(run, "nusw"))
        check_wrapping(terms, walk, index, scale, true);
    if (ir_has_flag(run, "nuw"))
        check_wrapping(terms, walk, index, scale, false);
    Term *next = term_add(terms, walk->address, step);
    if (ir_has_flag(run, "inbounds") && !run->null_is_valid) {
        Term *meets_null =
            term_or(terms, term_equal_number(terms, walk->address, 0), term_equal_number(terms, next, 0));
        walk->poison = term_or(terms, walk->poison, term_and(terms, meets_null, term_nonzero(terms, step)));
    }
    walk->address = next;
    walk->offset = term_add(terms, walk->offset, step);
}

static Walk walk_lane(IrRun *run, const IrValue *operands, unsigned lane) {
    Terms *terms = run->terms;
    unsigned width = run->layout.pointer_width;
    Walk walk = {.offset = term_number(terms, width, 0), .poison = term_truth(terms, false)};
    walk.address = lane_of(terms, operands[0], lane, &walk.poison);
    const Type *type = run->instruction->indexed;
    for (size_t i = 1; i < run->instruction->operands.count; i++) {
        Term *index = lane_of(terms, operands[i], lane, &walk.poison);
        if (i > 1 && type->kind == TYPE_STRUCT) {
            uint64_t offset = type_member_offset(type, index->words[0], &run->layout);
            advance(run, &walk, term_number(terms, width, (int64_t)offset), 1);
            type = type_member(type, index->words[0]);
            continue;
        }
        bool is_lane = i > 1 && type->kind != TYPE_ARRAY; // Lanes have no padding.
        if (i > 1)
            type = is_lane ? type_element(terms->arena, type) : type_member(type, 0);
        if (is_lane && type->shape.lane_width % 8)
            host_refuse(&run->host, "getelementptr into a vector whose lanes are not whole bytes");
        advance(run, &walk, index, is_lane ? type->shape.lane_width / 8 : type_size(type, &run->layout));
    }
    return walk;
}

IrValue ir_getelementptr(IrRun *run, const IrValue *operands) {
    const Type *type = run->instruction->type;
    TermList addresses = {0};
    TermList poison = {0};
    for (unsigned lane = 0; lane < type->shape.lanes; lane++) {
        Walk walk = walk_lane(run, operands, lane);
        VECTOR_PUSH(run->terms->arena, &addresses, walk.address);
        VECTOR_PUSH(run->terms->arena, &poison, walk.poison);
    }
    return (IrValue){type, term_concat_list(run->terms, &addresses), term_concat_list(run->terms, &poison), NULL};
}
