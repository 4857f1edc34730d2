// The System V convention of x86-64, as LLVM extends it to all types.
#include "base/text.h"
#include "targets/x86/parts.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    SLOT = 8,
};

static void complete(Function *function, Subtarget *subtarget, const char *float_abi) {
    (void)float_abi;
    subtarget_add(subtarget, "cmov"); // LLVM takes it for granted in 64-bit mode.
    if (subtarget_has(subtarget, "prefer-128-bit"))
        subtarget_add(subtarget, "prefer-256-bit");
    if (subtarget_has(subtarget, "soft-float"))
        subtarget_apply(subtarget, "-x87,-mmx,-sse");
    function->passes_floats_as_integers = !subtarget_has(subtarget, "sse2");
    const IrFunction *ir = function->ir;
    if (text_list_contains(&ir->module_flags, "cf-protection-return=1"))
        function->shadow_stack = "cf-protection-return";
    else if (text_list_contains(&ir->module_flags, "gnu-property-c0000002=2"))
        function->shadow_stack = "the object's SHSTK property";
    bool is_asked = text_list_contains(&ir->module_flags, "cf-protection-branch=1");
    function->tracks_jumps = is_asked || text_list_contains(&ir->module_flags, "gnu-property-c0000002=1");
    function->protection = is_asked ? "cf-protection-branch" : "the object's IBT property";
    if (function->tracks_jumps && !map_get_string(&ir->attributes, "nocf_check") &&
        (ir->linkage.binding != IR_BINDING_LOCAL || ir->is_address_taken))
        function->landing_pad = "endbr64";
}

// LLVM takes the base from the prefix, and ignores what is not wholly a number of 32 bits.
static unsigned long attribute_number(const Function *function, const char *name, unsigned long fallback) {
    const char *text = map_get_string(&function->ir->attributes, name);
    if (!text || !isdigit((unsigned char)*text))
        return fallback;
    int base = *text != '0' ? 0 : tolower((unsigned char)text[1]) == 'b' ? 2 : text[1] == 'o' ? 8 : 0;
    text += base ? 2 : 0;
    char *rest = NULL;
    unsigned long number = strtoul(text, &rest, base);
    return isdigit((unsigned char)*text) && !*rest && number <= UINT32_MAX ? number : fallback;
}

// With AVX-512, the 512-bit registers are left alone if narrower ones are preferred and the function asks for no more.
static unsigned widest_vector(const Function *function) {
    if (!function_has(function, "avx512f"))
        return function_has(function, "avx") ? 256 : 128;
    unsigned long preferred = attribute_number(function, "prefer-vector-width", 0);
    bool prefers_narrow = preferred ? preferred < 512 : function_has(function, "prefer-256-bit");
    bool avoids = function_has(function, "avx512vl") && prefers_narrow &&
                  attribute_number(function, "min-legal-vector-width", 512) <= 256;
    return avoids ? 256 : 512;
}

static bool is_legal(const Function *function, Shape vector) {
    unsigned width = shape_width(vector);
    if (!function_has(function, "sse2"))
        return function_has(function, "sse") && vector.kind == LANE_FLOAT && vector.lane_width == 32 && width == 128;
    return !(width & (width - 1)) && width >= 128 && width <= widest_vector(function) && vector.lane_width >= 8 &&
           vector.lane_width <= 64;
}

static Preference prefer(const Function *function, Shape vector) {
    (void)function;
    return vector.lane_width == 1 ? PREFER_PROMOTING : PREFER_WIDENING;
}

// Masks are passed as they are without AVX-512, apart from those of 64 lanes.
static bool carry_mask(const Function *function, Shape mask, Shape *carrier) {
    if (mask.lanes != 64 || !function_has(function, "avx512f"))
        return false;
    *carrier = (Shape){LANE_INTEGER, 8, widest_vector(function) / 8, true};
    if (!function_has(function, "avx512bw"))
        *carrier = (Shape){LANE_INTEGER, 1, 1, false};
    return true;
}

static bool is_integer(const Part *part) {
    return !part->carrier.is_vector && part->carrier.kind == LANE_INTEGER;
}

static bool assign_result(Passer *passer, const Type *type, Part *part) {
    if (is_integer(part)) {
        // A caller takes the result from the narrowest register that holds it, and counts on no bit beyond that.
        unsigned width = type->shape.lane_width;
        if (width == 8 || width == 16)
            part->extension = EXTEND_NONE;
        else if (width < 16)
            part->extended_width = width < 8 ? 8 : 16;
        return passer_use_register(passer, "integer_results", part);
    }
    if (part->carrier.is_vector)
        return passer_use_register(passer, "vector_results", part);
    if (!passer_use_register(passer, "float_results", part))
        passer->unsupported = "a result in the x87 registers";
    return true;
}

static void assign_argument(Passer *passer, Part *part) {
    uint64_t size = MAX(shape_width(part->carrier) / 8, SLOT);
    // A variadic function takes no wider vector in a register than it can save, even as a named argument.
    bool is_too_wide = passer->function->ir->is_variadic && size > 2 * SLOT;
    if (is_too_wide || !passer_use_register(passer, is_integer(part) ? "integer_arguments" : "vector_arguments", part))
        part->offset = passer_use_stack(passer, size, size);
}

// An i128 is never split between the registers and the stack.
static bool goes_whole_to_stack(const Passer *passer, const Type *type) {
    return type_is_scalar(type, LANE_INTEGER) && type->shape.lane_width == 128 &&
           passer_first_free(passer, "integer_arguments") + 2 > passer_sequence(passer, "integer_arguments")->count;
}

// A vector of fewer than eight halves takes the place of one of eight, even where other lanes would go one by one.
static void join_halves(Arena *arena, const Type *type, PartList *parts) {
    static const Shape EIGHT_HALVES = {LANE_FLOAT, 16, 8, true};
    TypeList members = convention_members(arena, type);
    size_t kept = 0;
    VECTOR_EACH (part, parts) {
        Shape shape = members.items[part->member]->shape;
        if (shape.is_vector && shape.kind == LANE_FLOAT && shape.lane_width == 16 && shape.lanes < EIGHT_HALVES.lanes) {
            if (part->low)
                continue;
            part->count = shape.lanes;
            part->carrier = EIGHT_HALVES;
        }
        parts->items[kept++] = *part;
    }
    parts->count = kept;
}

static bool assign(Passer *passer, const Type *type, PartList *parts) {
    join_halves(passer->arena, type, parts);
    bool is_on_stack = !passer->is_result && goes_whole_to_stack(passer, type);
    VECTOR_EACH (part, parts) {
        bool is_single = part->carrier.lane_width == 32 && function_has(passer->function, "sse");
        if (!is_integer(part) && passer->function->passes_floats_as_integers && !is_single)
            passer->unsupported = "passing such a float without SSE2";
        if (is_on_stack)
            part->offset = passer_use_stack(passer, SLOT, part == parts->items ? 2 * SLOT : SLOT);
        else if (!passer->is_result)
            assign_argument(passer, part);
        else if (!assign_result(passer, type, part))
            return false;
    }
    return true;
}

static uint64_t assign_copy(Passer *passer, uint64_t size, uint64_t alignment) {
    return passer_use_stack(passer, MAX((size + SLOT - 1) / SLOT * SLOT, SLOT), MAX(alignment, SLOT));
}

// A va_list has the offsets of the next integer and the next vector in the save area, and then two addresses.
static void lay_out_variadic(Passer *passer, VariadicLayout *layout) {
    layout->list_size = 3 * SLOT;
    if (!passer->function->ir->is_variadic || passer->function->passes_floats_as_integers)
        return;
    uint64_t next_integer = SLOT * passer_first_free(passer, "integer_arguments");
    uint64_t next_vector = passer_save_rest(passer, "integer_arguments", 64, next_integer, layout) +
                           passer_first_free(passer, "vector_arguments") * 2 * SLOT;
    size_t integers = layout->saved.count;
    layout->area_size = passer_save_rest(passer, "vector_arguments", 128, next_vector, layout);
    for (size_t i = integers; i < layout->saved.count; i++)
        layout->saved.items[i].is_counted = true;
    const ListField fields[] = {
        {0, FIELD_NUMBER, next_integer}, {4, FIELD_NUMBER, next_vector}, {8, FIELD_STACK, 0}, {16, FIELD_AREA, 0}};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        VECTOR_PUSH(passer->arena, &layout->fields, fields[i]);
}

const ConventionPort X86_CONVENTION = {
    .complete = complete,
    .conventions = " ccc fastcc tailcc x86_64_sysvcc ",
    .realigns_stack = true,
    .widest_integer = 64,
    .struct_alignment = 8,
    .returns_result_address = true,
    .has_guard_slot = true,
    .counts_vectors = true,
    .is_legal = is_legal,
    .prefer = prefer,
    .carry_mask = carry_mask,
    .assign = assign,
    .lay_out_variadic = lay_out_variadic,
    .assign_copy = assign_copy,
};
