// Hexagon's convention, with HVX, as LLVM extends it to all types.
#include "base/text.h"
#include "targets/environment.h"
#include "targets/hexagon/parts.h"

#include <stdlib.h>

enum {
    WORD = 4,
    PAIR = 8,
    FIRST_HVX_WITH_FLOATS = 68,
};

// LLVM decides this before it gives plain `hvx` a version. Unless hvx-qfloat is named, the last version named decides
// it.
static bool has_hvx_floats(const Subtarget *subtarget) {
    unsigned long version = 0;
    VECTOR_EACH (name, &subtarget->added)
        if (text_starts_with(*name, "hvxv"))
            version = strtoul(*name + strlen("hvxv"), NULL, 10);
    bool has_qfloat = subtarget_has(subtarget, "hvx-qfloat") ||
                      (version >= FIRST_HVX_WITH_FLOATS && !text_list_contains(&subtarget->removed, "hvx-qfloat"));
    return subtarget_has(subtarget, "hvxv68") && (has_qfloat || subtarget_has(subtarget, "hvx-ieee-fp"));
}

// Plain `hvx` stands for the processor's own version of it.
static void complete(Function *function, Subtarget *subtarget, const char *float_abi) {
    (void)float_abi;
    function->lacks_float_vectors = !has_hvx_floats(subtarget);
    if (subtarget_has(subtarget, "hvx") && !subtarget_has(subtarget, "v60"))
        function->unsupported = "HVX before V60 is not modelled";
    if (subtarget_has(subtarget, "hvx-length64b") && subtarget_has(subtarget, "hvx-length128b"))
        function->unsupported = "HVX with both lengths of vector at once is not modelled";
    if (!subtarget_has(subtarget, "hvx") || subtarget_has(subtarget, "hvxv60"))
        return;
    VECTOR_EACH (feature, &subtarget->target->features)
        if (text_starts_with(feature->name, "hvxv") && subtarget_has(subtarget, feature->name + strlen("hvx")))
            subtarget_add(subtarget, feature->name);
}

static unsigned hvx_width(const Function *function) {
    return function_has(function, "hvx-length128b") ? 1024 : function_has(function, "hvx-length64b") ? 512 : 0;
}

static bool is_hvx_lane(const Function *function, Shape vector) {
    if (vector.kind == LANE_FLOAT)
        return vector.lane_width <= 32 && function_has(function, "hvxv68") && !function->lacks_float_vectors &&
               hvx_width(function) == 1024;
    return vector.lane_width == 8 || vector.lane_width == 16 || vector.lane_width == 32;
}

static bool is_legal(const Function *function, Shape vector) {
    unsigned width = shape_width(vector);
    unsigned hvx = hvx_width(function);
    if (vector.lane_width == 1)
        return width == 2 || width == 4 || width == 8 || width == hvx / 8 || width == hvx / 16 || width == hvx / 32;
    if (width == 32 || width == 64)
        return vector.kind == LANE_INTEGER && vector.lanes > 1 && is_hvx_lane(function, vector);
    return is_hvx_lane(function, vector) && (width == hvx || width == 2 * hvx);
}

static Preference prefer(const Function *function, Shape vector) {
    unsigned width = shape_width(vector);
    unsigned hvx = hvx_width(function);
    bool is_half = is_hvx_lane(function, vector) && width >= hvx / 2 && width < hvx;
    return vector.lane_width == 1 || is_half ? PREFER_WIDENING : PREFER_SPLITTING;
}

static bool is_for_musl(const Passer *passer) {
    return environment_is(passer->function->triple, "musl");
}

// A mask is passed as the vector whose comparison would give it, and most are returned in memory. LLVM stores the whole
// predicate there, which is the value's own form only if each lane is one bit of it.
// One that was widened to eight lanes is returned in memory too.
static bool assign_part(Passer *passer, const PartList *parts, Part *part) {
    unsigned lanes = part->carrier.lanes;
    if (part->carrier.lane_width == 1 && passer->is_result && (part->count != 8 || hvx_width(passer->function))) {
        if (lanes != 8)
            passer->unsupported = "returning a predicate whose lanes are not single bits";
        return false;
    }
    if (part->carrier.lane_width == 1)
        part->carrier.lane_width = (lanes <= 8 ? 64 : hvx_width(passer->function)) / lanes;
    if (part->carrier.kind == LANE_FLOAT && !part->carrier.is_vector)
        part->carrier = (Shape){LANE_INTEGER, MAX(part->carrier.lane_width, 32), 1, false};
    unsigned size = shape_width(part->carrier) / 8;
    unsigned hvx = hvx_width(passer->function) / 8;
    const char *kind = size == WORD   ? "word"
                       : size == PAIR ? "pair"
                                      : arena_format(passer->arena, size == hvx ? "hvx%u" : "hvx%u_pair", hvx);
    const char *sequence = arena_format(passer->arena, "%s_%s", kind, passer->is_result ? "results" : "arguments");
    // Only musl's variadic functions look for their further arguments in registers.
    if (passer->is_unnamed && !is_for_musl(passer)) {
        part->offset = passer_use_stack(passer, size, size > PAIR ? hvx : size);
        return false;
    }
    bool is_aligned = size == PAIR || (size == WORD && part_starts_split(parts, part));
    if (!passer->is_result && is_aligned && passer_first_free(passer, "word_arguments") % 2)
        passer_use_register(passer, "word_arguments", &(Part){0});
    if (passer_use_register(passer, sequence, part))
        return true;
    part->offset = passer_use_stack(passer, size, size > PAIR ? hvx : size);
    return false;
}

static bool assign(Passer *passer, const Type *type, PartList *parts) {
    TypeList members = convention_members(passer->arena, type);
    VECTOR_EACH (member, &members)
        if ((*member)->shape.is_vector && (*member)->shape.lane_width == 1 && function_has(passer->function, "hvx") &&
            !hvx_width(passer->function))
            passer->unsupported = "passing a mask with HVX of no stated length";
    bool fits = true;
    VECTOR_EACH (part, parts)
        fits &= assign_part(passer, parts, part);
    return fits;
}

// It takes at least a pair's room, but is neither padded beyond that nor aligned better than it asks.
static uint64_t assign_copy(Passer *passer, uint64_t size, uint64_t alignment) {
    return passer_use_stack(passer, MAX(size, PAIR), alignment);
}

// With musl, a va_list has the addresses of the next saved register, of their end, and of the stack arguments.
// Elsewhere it has only the last.
static void lay_out_variadic(Passer *passer, VariadicLayout *layout) {
    bool is_musl = is_for_musl(passer);
    layout->list_size = is_musl ? 3 * WORD : WORD;
    if (!passer->function->ir->is_variadic)
        return;
    layout->area_size = is_musl ? passer_save_rest(passer, "word_arguments", 32, 0, layout) : 0;
    // The code would then move the named arguments, to make room for the area above them.
    if (layout->area_size && passer->stack)
        return;
    layout->is_below_arguments = true;
    // A byval argument may end inside a word, and a caller puts the next argument in the next word.
    uint64_t padding = -passer->stack % WORD;
    for (uint64_t offset = 0; offset < layout->list_size; offset += WORD)
        VECTOR_PUSH(passer->arena, &layout->fields,
                    (ListField){offset, !offset && layout->area_size ? FIELD_AREA : FIELD_STACK, padding});
}

const ConventionPort HEXAGON_CONVENTION = {
    .complete = complete,
    .conventions = " ccc fastcc ",
    .widest_integer = 64,
    .is_legal = is_legal,
    .prefer = prefer,
    .assign = assign,
    .lay_out_variadic = lay_out_variadic,
    .assign_copy = assign_copy,
};
