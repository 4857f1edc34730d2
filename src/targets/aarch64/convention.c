// The AAPCS64, as LLVM extends it to all types.
#include "base/text.h"
#include "targets/aarch64/parts.h"

enum {
    SLOT = 8,
    LARGEST_ALIGNMENT = 16,
};

// Where a module flag asks for the object's property, each function's attributes decide.
static bool is_only_marked(const Subtarget *subtarget, const IrFunction *ir, const char *property, const char *flag) {
    return text_list_contains(&ir->module_flags, property) &&
           !text_list_contains(&ir->module_flags, arena_format(subtarget->arena, "%s=1", flag)) &&
           !text_list_contains(&ir->module_flags, arena_format(subtarget->arena, "%s=2", flag));
}

static void complete(Function *function, Subtarget *subtarget, const char *float_abi) {
    (void)float_abi;
    static const char *const KEEP_PLATFORM_REGISTER[] = {"-android", "-fuchsia", "-ohos", "-liteos"};
    for (size_t i = 0; i < COUNT_OF(KEEP_PLATFORM_REGISTER); i++)
        if (strstr(function->triple, KEEP_PLATFORM_REGISTER[i]))
            subtarget_add(subtarget, "reserve-x18");
    function->hardens_jumps = subtarget_has(subtarget, "harden-sls-retbr");
    function->hardens_calls = subtarget_has(subtarget, "harden-sls-blr");
    function->has_speculation_barrier = subtarget_has(subtarget, "sb");
    const IrFunction *ir = function->ir;
    if (map_get_string(&ir->attributes, "guarded-control-stack"))
        function->shadow_stack = "guarded-control-stack";
    else if (is_only_marked(subtarget, ir, "gnu-property-c0000000=4", "guarded-control-stack"))
        function->shadow_stack = "the object's GCS property";
    function->protection = "branch-target-enforcement";
    const char *enforcement = map_get_string(&ir->attributes, function->protection);
    function->tracks_jumps = enforcement && !text_equal(enforcement, "false");
    if (!function->tracks_jumps && is_only_marked(subtarget, ir, "gnu-property-c0000000=1", function->protection)) {
        function->tracks_jumps = true;
        function->protection = "the object's BTI property";
    }
    if (function->tracks_jumps && (ir->linkage.binding != IR_BINDING_LOCAL || ir->is_address_taken))
        function->landing_pad = "bti c";
}

static bool is_legal(const Function *function, Shape vector) {
    return vector.lane_width >= 8 && vector.lane_width <= 64 &&
           (shape_width(vector) == 64 || shape_width(vector) == 128) && function_has(function, "neon");
}

static Preference prefer(const Function *function, Shape vector) {
    (void)function;
    (void)vector;
    return PREFER_PROMOTING;
}

static bool is_general(const Part *part) {
    return !part->carrier.is_vector && part->carrier.kind == LANE_INTEGER;
}

static uint64_t size_of(const Part *part) {
    return shape_width(part->carrier) / 8;
}

static const char *sequence_of(const Part *part) {
    return is_general(part) ? "general" : "vectors";
}

static bool is_big_endian(const Passer *passer) {
    return passer->function->platform->target->layout.big_endian;
}

// A vector of one lane is its scalar, except for these, which get more lanes.
static void widen_single_lane(const Passer *passer, Shape member, Part *part) {
    unsigned width = member.lane_width;
    bool is_widened = width == 32 || (member.kind == LANE_INTEGER && (width == 8 || width == 16));
    if (member.is_vector && member.lanes == 1 && is_widened && function_has(passer->function, "neon"))
        part->carrier = (Shape){member.kind, width, 64 / width, true};
}

// To LLVM's back end, a pointer is an integer.
static bool are_alike(Shape a, Shape b) {
    return (a.kind == LANE_FLOAT) == (b.kind == LANE_FLOAT) && a.lane_width == b.lane_width && a.lanes == b.lanes &&
           a.is_vector == b.is_vector;
}

static bool is_homogeneous_array(const Type *type, const TypeList *members) {
    VECTOR_EACH (member, members)
        if (!are_alike((*member)->shape, members->items[0]->shape))
            return false;
    return type->kind == TYPE_ARRAY && members->count;
}

// A block takes adjacent registers, or else none, and then lies on the stack without gaps.
static bool assign_block(Passer *passer, const Type *member, PartList *parts) {
    const char *sequence = sequence_of(parts->items);
    bool fits = passer_first_free(passer, sequence) + parts->count <= passer_sequence(passer, sequence)->count;
    if (!fits) {
        uint64_t natural = type_alignment(member, &passer->function->platform->target->layout);
        uint64_t alignment = passer->slot_alignment ? passer->slot_alignment : natural;
        passer_use_up(passer, sequence);
        passer_use_stack(passer, 0, MIN(MAX(alignment, SLOT), LARGEST_ALIGNMENT));
    }
    VECTOR_EACH (part, parts)
        if (!passer_use_register(passer, sequence, part))
            part->offset = passer_use_stack(passer, size_of(part), 1);
    passer_use_stack(passer, 0, SLOT);
    return fits;
}

// On the stack, these are no wider than they are in memory.
static void narrow_to_memory(const Type *type, Part *part) {
    if (!type_is_scalar(type, LANE_INTEGER) || (part->width != 1 && part->width != 8 && part->width != 16) ||
        type->shape.lane_width != part->width)
        return;
    part->carrier.lane_width = part->extended_width = MAX(part->width, 8);
}

// An integer of several parts starts at an even register, or at an even slot.
static bool assign_part(Passer *passer, const Type *type, bool is_in_array, PartList *parts, Part *part) {
    bool is_paired = !passer->is_result && is_general(part) && size_of(part) == SLOT && part_starts_split(parts, part);
    if (is_paired && passer_first_free(passer, "general") % 2)
        passer_use_register(passer, "general", &(Part){0});
    if (passer_use_register(passer, sequence_of(part), part))
        return true;
    narrow_to_memory(type, part);
    uint64_t size = MAX(size_of(part), SLOT);
    part->offset = passer_use_stack(passer, size, is_paired ? LARGEST_ALIGNMENT : size);
    if (is_big_endian(passer) && !is_in_array)
        part->offset += size - size_of(part);
    return false;
}

static void prepare_parts(Passer *passer, const Type *type, const TypeList *members, PartList *parts) {
    VECTOR_EACH (part, parts) {
        widen_single_lane(passer, members->items[part->member]->shape, part);
        part->is_reversed = is_big_endian(passer) && part->carrier.is_vector;
        if (!is_general(part) && !function_has(passer->function, "fp-armv8"))
            passer->unsupported = "passing a floating-point number without fp-armv8";
        // A truth value fills a byte, even without an attribute.
        if (type_is_scalar(type, LANE_INTEGER) && type->shape.lane_width == 1 && part->extension == EXTEND_NONE) {
            part->extension = EXTEND_ZERO;
            part->extended_width = 8;
        }
    }
}

static bool assign(Passer *passer, const Type *type, PartList *parts) {
    if (passer->is_result_address && !passer->is_inreg && passer_use_register(passer, "indirect", parts->items))
        return true;
    if (passer->is_result_address)
        passer->unsupported = "such an sret argument";
    TypeList members = convention_members(passer->arena, type);
    prepare_parts(passer, type, &members, parts);
    bool is_array = is_homogeneous_array(type, &members);
    // LLVM orders the lanes of such a result in a way of its own for each type.
    if (is_array && passer->is_result && parts->items->is_reversed)
        passer->unsupported = "returning an array of big-endian vectors";
    if (is_array && (!is_general(parts->items) || size_of(parts->items) == SLOT))
        return assign_block(passer, members.items[0], parts);
    bool fits = true;
    VECTOR_EACH (part, parts)
        fits &= assign_part(passer, type, is_array, parts, part);
    return fits;
}

static uint64_t assign_copy(Passer *passer, uint64_t size, uint64_t alignment) {
    if (passer->slot_alignment)
        passer->unsupported = "alignstack on a byval argument";
    return passer_use_stack(passer, (MAX(size, 1) + SLOT - 1) / SLOT * SLOT, MAX(alignment, SLOT));
}

// A va_list has the addresses of the stack arguments and of the end of each save area, and then the offset from each
// end to the next register. The end of an empty area is never read, and LLVM does not store it.
static void lay_out_variadic(Passer *passer, VariadicLayout *layout) {
    layout->list_size = 4 * SLOT;
    if (!passer->function->ir->is_variadic)
        return;
    layout->area_size = passer_save_rest(passer, "general", 64, 0, layout);
    size_t first_vector = layout->saved.count;
    if (function_has(passer->function, "fp-armv8"))
        layout->second_size = passer_save_rest(passer, "vectors", 128, 0, layout);
    for (size_t i = first_vector; i < layout->saved.count; i++)
        layout->saved.items[i].is_in_second_area = true;
    const ListField fields[] = {{0, FIELD_STACK, 0},
                                {8, FIELD_AREA, layout->area_size},
                                {16, FIELD_SECOND_AREA, layout->second_size},
                                {24, FIELD_NUMBER, (uint32_t)-layout->area_size},
                                {28, FIELD_NUMBER, (uint32_t)-layout->second_size}};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].value || fields[i].kind == FIELD_STACK || fields[i].kind == FIELD_NUMBER)
            VECTOR_PUSH(passer->arena, &layout->fields, fields[i]);
}

const ConventionPort AARCH64_CONVENTION = {
    .complete = complete,
    .conventions = " ccc fastcc ",
    .widest_integer = 64,
    .struct_alignment = 8,
    .integer_alignment = 4,
    .most_unprobed = 1024,
    .reads_slot_alignment = true,
    .is_legal = is_legal,
    .prefer = prefer,
    .assign = assign,
    .assign_copy = assign_copy,
    .lay_out_variadic = lay_out_variadic,
};
