// The AAPCS, with floats and vectors in VFP registers or in core ones, as LLVM extends it to all types.
#include "base/text.h"
#include "targets/arm/parts.h"
#include "targets/environment.h"

enum {
    HALFWORD = 2,
    WORD = 4,
    DOUBLEWORD = 8,
    MOST_IN_HOMOGENEOUS = 4,
};

// Definitions name a floating-point unit as it is with 32 registers and double precision. LLVM has other names for
// the smaller forms of each.
static void complete_units(Function *function, Subtarget *subtarget) {
    static const char *const SMALL_UNITS[][2] = {{"vfp3d16", "vfp3"}, {"vfp4d16", "vfp4"}, {"fp-armv8d16", "fp-armv8"}};
    if (subtarget_has(subtarget, "soft-float"))
        subtarget_remove(subtarget, "fpregs");
    function->lacks_upper_registers = !subtarget_has(subtarget, "d32");
    function->lacks_double_precision = !subtarget_has(subtarget, "fp64");
    if (subtarget_has(subtarget, "vfp2sp"))
        subtarget_add(subtarget, "vfp2");
    else if (subtarget_has(subtarget, "fpregs"))
        function->unsupported = "floating-point registers without arithmetic are not modelled";
    for (size_t i = 0; i < COUNT_OF(SMALL_UNITS); i++)
        if (subtarget_has(subtarget, arena_format(subtarget->arena, "%ssp", SMALL_UNITS[i][0])))
            subtarget_add(subtarget, SMALL_UNITS[i][1]);
}

// A32 has the DSP instructions by its version alone, and each instruction set has a feature of its own for division.
static void complete_mode(Function *function, Subtarget *subtarget) {
    if (!subtarget_has(subtarget, "thumb-mode")) {
        subtarget_add(subtarget, "dsp");
        if (subtarget_has(subtarget, "noarm") || subtarget_has(subtarget, "mclass"))
            function->unsupported = "the processor has only Thumb, but the function lacks +thumb-mode";
        return;
    }
    subtarget_remove(subtarget, "hwdiv-arm");
    if (!subtarget_has(subtarget, "v6t2"))
        function->unsupported = "Thumb without Thumb-2 is not modelled";
    if (subtarget->target->layout.big_endian)
        function->unsupported = "big-endian Thumb is not modelled";
}

// Unless a feature names a register, __aeabi_read_tp gives the thread pointer. Only these systems keep it in TPIDRURO.
static void complete_threads(Function *function, Subtarget *subtarget) {
    static const char *const SYSTEMS[] = {"-linux", "-android", "-freebsd", "-netbsd", "-openbsd", "-fuchsia"};
    bool has_register = subtarget_has(subtarget, "read-tp-tpidruro") || subtarget_has(subtarget, "read-tp-tpidrurw") ||
                        subtarget_has(subtarget, "read-tp-tpidrprw");
    for (size_t i = 0; i < COUNT_OF(SYSTEMS); i++)
        has_register |= strstr(function->triple, SYSTEMS[i]) != NULL;
    VECTOR_EACH (global, &function->ir->globals)
        if (global->linkage.is_thread_local && !has_register)
            function->unsupported = "a thread pointer that only __aeabi_read_tp gives is not modelled";
}

static void complete(Function *function, Subtarget *subtarget, const char *float_abi) {
    (void)float_abi;
    complete_threads(function, subtarget);
    complete_units(function, subtarget);
    complete_mode(function, subtarget);
    function->hardens_jumps = subtarget_has(subtarget, "harden-sls-retbr");
    function->hardens_calls = subtarget_has(subtarget, "harden-sls-blr");
    function->has_speculation_barrier = subtarget_has(subtarget, "sb");
    if (function->hardens_jumps && subtarget->target->layout.big_endian)
        function->unsupported = "the feature harden-sls-retbr is not modelled for big-endian code";
    if (map_get_string(&function->ir->attributes, "branch-target-enforcement"))
        function->unsupported = "the attribute branch-target-enforcement is not modelled for 32-bit ARM";
}

static void choose_floats(Function *function) {
    const char *convention = function->ir->convention;
    bool is_hard = text_equal(function->float_abi, "hard") || text_equal(convention, "fastcc");
    if (text_starts_with(convention, "arm_"))
        is_hard = text_equal(convention, "arm_aapcs_vfpcc");
    function->passes_floats_as_integers = !is_hard || function->ir->is_variadic || !function_has(function, "vfp2");
}

static bool is_legal(const Function *function, Shape vector) {
    unsigned lane = vector.lane_width;
    bool has_lane = vector.kind == LANE_INTEGER ? lane >= 8 && lane <= 64
                                                : lane == 32 || (lane == 64 && vector.lanes == 2) ||
                                                      (lane == 16 && function_has(function, "fullfp16"));
    return has_lane && (shape_width(vector) == 64 || shape_width(vector) == 128) && function_has(function, "neon");
}

static Preference prefer(const Function *function, Shape vector) {
    (void)function;
    (void)vector;
    return PREFER_PROMOTING;
}

static bool is_core(const Part *part) {
    return !part->carrier.is_vector && part->carrier.kind == LANE_INTEGER;
}

// Without fullfp16, a half travels as a float would.
static bool is_true_half(const Passer *passer, const Part *part) {
    return !part->carrier.is_vector && part->carrier.kind == LANE_FLOAT && part->carrier.lane_width == 16 &&
           function_has(passer->function, "fullfp16");
}

static uint64_t size_of(const Part *part) {
    return MAX(shape_width(part->carrier) / 8, WORD);
}

static const char *sequence_of(const Part *part) {
    return is_core(part)                 ? "core"
           : size_of(part) == WORD       ? "singles"
           : size_of(part) == DOUBLEWORD ? "doubles"
                                         : "quads";
}

// Word `index` of the part, as it lies in memory.
static Part word_of(Part part, unsigned index, bool big_endian) {
    unsigned lane_width = part.carrier.lane_width;
    unsigned lanes = MAX(32 / lane_width, 1);
    unsigned first = index * 32 / lane_width;
    unsigned skipped = lane_width == 64 ? (index % 2 ^ big_endian) * 32 : 0;
    part.low += first * part.width + skipped;
    part.count = first < part.count && skipped < part.width ? MIN(part.count - first, lanes) : 0;
    part.width = MIN(part.width - MIN(skipped, part.width), 32);
    part.carrier = part.carrier.is_vector && lanes > 1 ? (Shape){LANE_INTEGER, lane_width, lanes, true}
                                                       : (Shape){LANE_INTEGER, 32, 1, false};
    return part;
}

static bool assign_core(Passer *passer, Part *part, bool is_aligned) {
    if (is_aligned && passer_first_free(passer, "core") % 2)
        passer_use_register(passer, "core", &(Part){0});
    if (passer_use_register(passer, "core", part))
        return true;
    part->offset = passer_use_stack(passer, WORD, is_aligned ? DOUBLEWORD : WORD);
    return false;
}

// No later argument fills a gap in the registers once one has gone to the stack.
static void assign_stack(Passer *passer, Part *part, uint64_t alignment) {
    passer_use_up(passer, is_core(part) ? "core" : "singles");
    if (part->carrier.lane_width == 16 && !part->carrier.is_vector)
        part->carrier = (Shape){LANE_INTEGER, 32, 1, false};
    part->offset = passer_use_stack(passer, size_of(part), alignment);
}

static bool assign_extension(Passer *passer, Part *part) {
    if (passer_use_register(passer, sequence_of(part), part))
        return true;
    assign_stack(passer, part, MIN(size_of(part), DOUBLEWORD));
    return false;
}

static bool is_homogeneous(const TypeList *members) {
    Shape first = members->items[0]->shape;
    VECTOR_EACH (member, members) {
        Shape shape = (*member)->shape;
        unsigned width = shape_width(shape);
        if (shape.is_vector != first.is_vector || width != shape_width(first) || shape.kind == LANE_POINTER ||
            (shape.is_vector ? width != 64 && width != 128 : shape.kind != LANE_FLOAT || width < 32))
            return false;
    }
    return members->count <= MOST_IN_HOMOGENEOUS;
}

// Its parts lie there without gaps. LLVM heeds `alignstack` only in the bare EABI environments.
static void assign_block_to_stack(Passer *passer, PartList *parts, bool is_aligned) {
    const char *triple = passer->function->triple;
    if (passer->slot_alignment && (environment_is(triple, "eabi") || environment_is(triple, "eabihf")))
        is_aligned = passer->slot_alignment >= DOUBLEWORD;
    passer_use_up(passer, is_core(parts->items) ? "core" : "singles");
    passer_use_stack(passer, 0, is_aligned ? DOUBLEWORD : WORD);
    VECTOR_EACH (part, parts)
        if (is_true_half(passer, part))
            part->offset = passer_use_stack(passer, HALFWORD, HALFWORD);
        else
            assign_stack(passer, part, WORD);
}

// A homogeneous aggregate takes adjacent registers, or none.
static void assign_block(Passer *passer, PartList *parts, bool is_aligned) {
    const PhysicalRegisterList *registers = passer_sequence(passer, sequence_of(parts->items));
    size_t free = 0;
    size_t end = 0;
    while (end < registers->count && free < parts->count)
        free = passer_is_free(passer, registers->items[end++]) ? free + 1 : 0;
    for (size_t i = 0; free == parts->count && i < free; i++) {
        PhysicalRegister place = registers->items[end - free + i];
        passer_take(passer, place);
        parts->items[i].place = (RegisterRef){place.class, NULL, place.number};
    }
    if (free != parts->count)
        assign_block_to_stack(passer, parts, is_aligned);
}

// Under hard float, these aggregates stay together. So does a vector of 64 or 128 bits that no register holds whole.
static bool is_block(const Passer *passer, const Type *type, const TypeList *members) {
    if (passer->is_result || passer->function->passes_floats_as_integers)
        return false;
    if (type->kind == TYPE_VALUE)
        return type->shape.is_vector && is_homogeneous(members);
    return is_homogeneous(members) || (type->kind == TYPE_ARRAY && type_is_scalar(type_member(type, 0), LANE_INTEGER));
}

// One of words is split between the registers and the stack only if it is the first thing there.
static void assign_core_block(Passer *passer, PartList *parts, bool is_aligned) {
    size_t first = passer_first_free(passer, "core");
    if (passer->stack && first + (is_aligned ? first % 2 : 0) + parts->count > passer_sequence(passer, "core")->count) {
        assign_block_to_stack(passer, parts, is_aligned);
        return;
    }
    VECTOR_EACH (part, parts)
        assign_core(passer, part, is_aligned && part == parts->items);
}

static bool is_passed_as_float(const Function *function, Shape shape) {
    return shape.is_vector && shape.lanes == 1 && shape.kind == LANE_FLOAT && shape.lane_width == 16 &&
           !function_has(function, "fullfp16");
}

static bool assign(Passer *passer, const Type *type, PartList *parts) {
    const DataLayout *layout = &passer->function->platform->target->layout;
    TypeList members = convention_members(passer->arena, type);
    VECTOR_EACH (part, parts)
        part->is_reversed = layout->big_endian && part->carrier.is_vector;
    VECTOR_EACH (member, &members)
        if (is_passed_as_float(passer->function, (*member)->shape))
            passer->unsupported = "passing <1 x half> without fullfp16, which LLVM converts to a float,";
    if (parts->count && is_block(passer, type, &members)) {
        bool is_aligned = type_alignment(members.items[0], layout) >= DOUBLEWORD;
        VECTOR_EACH (part, parts)
            if (!text_equal(sequence_of(part), sequence_of(parts->items)))
                passer->unsupported = "an aggregate of vectors that go in different kinds of register";
        (is_core(parts->items) ? assign_core_block : assign_block)(passer, parts, is_aligned);
        return true;
    }
    if (passer->slot_alignment)
        passer->unsupported = "alignstack on such an argument";
    PartList placed = {0};
    bool fits = true;
    VECTOR_EACH (part, parts) {
        if (!is_core(part) && !passer->function->passes_floats_as_integers) {
            fits &= assign_extension(passer, part);
            VECTOR_PUSH(passer->arena, &placed, *part);
            continue;
        }
        // LLVM does not pass a vector's alignment on to a half.
        bool is_first = (part == parts->items || part[-1].member != part->member) && !is_true_half(passer, part);
        bool is_aligned = size_of(part) > WORD || (is_first && !passer->is_result &&
                                                   type_alignment(members.items[part->member], layout) >= DOUBLEWORD);
        for (unsigned i = 0; i < size_of(part) / WORD; i++) {
            Part word = word_of(*part, i, layout->big_endian);
            fits &= assign_core(passer, &word, is_aligned && !i);
            VECTOR_PUSH(passer->arena, &placed, word);
        }
    }
    *parts = placed;
    return fits;
}

// As with an array of words, it is split only if it is the first thing on the stack.
static uint64_t split_copy(Passer *passer, uint64_t size, uint64_t alignment, PartList *words) {
    if (alignment >= DOUBLEWORD && passer_first_free(passer, "core") % 2)
        passer_use_register(passer, "core", &(Part){0});
    uint64_t room = WORD * (passer_sequence(passer, "core")->count - passer_first_free(passer, "core"));
    // LLVM gives no place to the last bytes of one that ends inside a register.
    if (passer->slot_alignment || !size || (size < room && size % WORD))
        passer->unsupported = "this byval argument";
    if (passer->stack && size > room)
        passer_use_up(passer, "core");
    Part word = {.width = 32, .count = 1, .carrier = {LANE_INTEGER, 32, 1, false}};
    for (; word.low / 8 + WORD <= size && passer_use_register(passer, "core", &word); word.low += 32)
        VECTOR_PUSH(passer->arena, words, word);
    return room;
}

static uint64_t assign_copy(Passer *passer, uint64_t size, uint64_t alignment) {
    return passer_use_stack(passer, (size + WORD - 1) / WORD * WORD, MAX(alignment, WORD));
}

// A va_list is one address, which runs on from the saved registers into the stack arguments.
static void lay_out_variadic(Passer *passer, VariadicLayout *layout) {
    layout->list_size = WORD;
    if (!passer->function->ir->is_variadic)
        return;
    layout->area_size = passer_save_rest(passer, "core", 32, 0, layout);
    layout->is_below_arguments = true;
    if (!layout->area_size || !passer->stack)
        VECTOR_PUSH(passer->arena, &layout->fields, (ListField){0, layout->area_size ? FIELD_AREA : FIELD_STACK, 0});
}

const ConventionPort ARM_CONVENTION = {
    .complete = complete,
    .choose_floats = choose_floats,
    .conventions = " ccc fastcc arm_aapcscc arm_aapcs_vfpcc ",
    .realigns_stack = true,
    .widest_integer = 32,
    .struct_alignment = 4,
    .reads_slot_alignment = true,
    .is_legal = is_legal,
    .prefer = prefer,
    .assign = assign,
    .assign_copy = assign_copy,
    .split_copy = split_copy,
    .lay_out_variadic = lay_out_variadic,
};
