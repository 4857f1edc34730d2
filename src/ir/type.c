#include "ir/type.h"

#include "base/text.h"
#include "sem/interpreter.h"

#include <ctype.h>

enum {
    LLVM_WIDEST_INTEGER = 1 << 23,
    LONGEST_ARRAY = INT32_MAX,
};

static const char *const FLOAT_NAMES[] = {"half", "float", "double"};
static const char *const UNMODELLED_NAMES[] = {"bfloat",  "fp128",    "x86_fp80", "ppc_fp128",
                                               "x86_amx", "metadata", "token"};

static const Type *create(Arena *arena, Type type) {
    return arena_copy(arena, &type, sizeof type);
}

static const Type *unmodelled(Scanner *scanner, Position start) {
    return create(scanner->arena, (Type){.kind = TYPE_UNMODELLED, .name = scanner_text_since(scanner, start)});
}

const Type *type_of_shape(Arena *arena, Shape shape) {
    return create(arena, (Type){.kind = TYPE_VALUE, .shape = shape});
}

const Type *type_with_lanes_of(Arena *arena, const Type *type, LaneKind kind, unsigned width) {
    return type_of_shape(arena, (Shape){kind, width, MAX(type->shape.lanes, 1), type->shape.is_vector});
}

const Type *type_element(Arena *arena, const Type *vector) {
    return type_of_shape(arena, (Shape){vector->shape.kind, vector->shape.lane_width, 1, false});
}

// struct = "{" (type ("," type)*)? "}"
static const Type *parse_struct(Scanner *scanner, const DataLayout *layout, Position start, bool is_packed) {
    Type type = {.kind = TYPE_STRUCT, .is_packed = is_packed};
    if (!scanner_at(scanner, "}")) {
        do
            VECTOR_PUSH(scanner->arena, &type.fields, type_parse(scanner, layout));
        while (scanner_accept(scanner, ","));
    }
    scanner_expect(scanner, is_packed ? "}>" : "}");
    VECTOR_EACH (field, &type.fields)
        if ((*field)->kind == TYPE_UNMODELLED || (*field)->kind == TYPE_VOID)
            return unmodelled(scanner, start);
    return create(scanner->arena, type);
}

// vector = "<" ("vscale" "x")? count "x" type ">"
static const Type *parse_vector(Scanner *scanner, const DataLayout *layout, Position start) {
    bool is_scalable = scanner_accept(scanner, "vscale") && scanner_accept(scanner, "x");
    unsigned lanes = scanner_unsigned(scanner, LONGEST_ARRAY, "the number of lanes");
    scanner_expect(scanner, "x");
    const Type *lane = type_parse(scanner, layout);
    scanner_expect(scanner, ">");
    if (is_scalable || lane->kind == TYPE_UNMODELLED || (uint64_t)lanes * lane->shape.lane_width > WIDEST_VALUE)
        return unmodelled(scanner, start);
    if (lanes == 0 || lane->kind != TYPE_VALUE || lane->shape.is_vector)
        diagnostics_fail(scanner->diagnostics, start, "a vector has one or more lanes of a scalar type");
    return type_of_shape(scanner->arena, (Shape){lane->shape.kind, lane->shape.lane_width, lanes, true});
}

// array = "[" count "x" type "]"
static const Type *parse_array(Scanner *scanner, const DataLayout *layout, Position start) {
    Type type = {.kind = TYPE_ARRAY, .length = scanner_unsigned(scanner, LONGEST_ARRAY, "the number of elements")};
    scanner_expect(scanner, "x");
    const Type *element = type_parse(scanner, layout);
    scanner_expect(scanner, "]");
    VECTOR_PUSH(scanner->arena, &type.fields, element);
    bool is_modelled = element->kind != TYPE_UNMODELLED && element->kind != TYPE_VOID;
    return is_modelled ? create(scanner->arena, type) : unmodelled(scanner, start);
}

// scalar = "i" width | "half" | "float" | "double" | "ptr" | "void"
static const Type *parse_scalar(Scanner *scanner, const DataLayout *layout, Position start) {
    const char *rest = scanner_rest(scanner);
    if (rest[0] == 'i' && isdigit((unsigned char)rest[1])) {
        scanner_advance(scanner, 1);
        unsigned width = scanner_unsigned(scanner, LLVM_WIDEST_INTEGER, "an integer's width");
        if (width == 0)
            diagnostics_fail(scanner->diagnostics, start, "an integer has at least one bit");
        return width > WIDEST_VALUE / 4 ? unmodelled(scanner, start)
                                        : type_of_shape(scanner->arena, (Shape){LANE_INTEGER, width, 1, false});
    }
    for (unsigned i = 0; i < COUNT_OF(FLOAT_NAMES); i++)
        if (scanner_accept(scanner, FLOAT_NAMES[i]))
            return type_of_shape(scanner->arena, (Shape){LANE_FLOAT, 16U << i, 1, false});
    for (size_t i = 0; i < COUNT_OF(UNMODELLED_NAMES); i++)
        if (scanner_accept(scanner, UNMODELLED_NAMES[i]))
            return unmodelled(scanner, start);
    if (scanner_accept(scanner, "void"))
        return create(scanner->arena, (Type){.kind = TYPE_VOID});
    if (!scanner_accept(scanner, "ptr"))
        scanner_expected(scanner, "a type");
    if (!scanner_accept(scanner, "addrspace"))
        return type_of_shape(scanner->arena, (Shape){LANE_POINTER, layout->pointer_width, 1, false});
    scanner_expect(scanner, "(");
    scanner_unsigned(scanner, LONGEST_ARRAY, "an address space");
    scanner_expect(scanner, ")");
    return unmodelled(scanner, start);
}

// type = scalar | vector | array | struct | "<" struct ">"
const Type *type_parse(Scanner *scanner, const DataLayout *layout) {
    Position start = scanner_position(scanner);
    scanner_descend(scanner);
    bool is_packed = scanner_accept(scanner, "<{");
    const Type *type = is_packed || scanner_accept(scanner, "{") ? parse_struct(scanner, layout, start, is_packed)
                       : scanner_accept(scanner, "<")            ? parse_vector(scanner, layout, start)
                       : scanner_accept(scanner, "[")            ? parse_array(scanner, layout, start)
                                                                 : parse_scalar(scanner, layout, start);
    scanner_ascend(scanner);
    if (scanner_at(scanner, "*"))
        diagnostics_fail(scanner->diagnostics, start, "pointers have no element type; write 'ptr'");
    return type;
}

static const char *format_shape(Arena *arena, Shape shape) {
    const char *lane = shape.kind == LANE_POINTER ? "ptr"
                       : shape_is_quad(shape)     ? "fp128"
                       : shape.kind == LANE_FLOAT ? FLOAT_NAMES[shape.lane_width / 32]
                                                  : arena_format(arena, "i%u", shape.lane_width);
    return shape.is_vector ? arena_format(arena, "<%u x %s>", shape.lanes, lane) : lane;
}

const char *type_format(Arena *arena, const Type *type) {
    if (type->kind == TYPE_VALUE)
        return format_shape(arena, type->shape);
    if (type->kind == TYPE_VOID || type->kind == TYPE_UNMODELLED)
        return type->kind == TYPE_VOID ? "void" : type->name;
    Text fields = {.arena = arena};
    VECTOR_EACH (field, &type->fields) {
        text_separate(&fields, ", ");
        text_append(&fields, type_format(arena, *field));
    }
    if (type->kind == TYPE_ARRAY)
        return arena_format(arena, "[%ju x %s]", (uintmax_t)type->length, text_string(&fields));
    return arena_format(arena, type->is_packed ? "<{%s}>" : "{%s}", text_string(&fields));
}

bool type_equal(const Type *a, const Type *b) {
    if (a->kind != b->kind || a->length != b->length || a->is_packed != b->is_packed ||
        a->fields.count != b->fields.count)
        return false;
    for (size_t i = 0; i < a->fields.count; i++)
        if (!type_equal(a->fields.items[i], b->fields.items[i]))
            return false;
    if (a->kind == TYPE_UNMODELLED)
        return text_equal(a->name, b->name);
    return a->shape.kind == b->shape.kind && a->shape.lane_width == b->shape.lane_width &&
           a->shape.lanes == b->shape.lanes && a->shape.is_vector == b->shape.is_vector;
}

bool type_is_scalar(const Type *type, LaneKind kind) {
    return type->kind == TYPE_VALUE && type->shape.kind == kind && !type->shape.is_vector;
}

uint64_t type_member_count(const Type *type) {
    return type->kind == TYPE_ARRAY ? type->length : type->fields.count;
}

const Type *type_member(const Type *type, uint64_t index) {
    return type->fields.items[type->kind == TYPE_ARRAY ? 0 : index];
}

static uint64_t round_up(uint64_t size, uint64_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

uint64_t type_alignment(const Type *type, const DataLayout *layout) {
    uint64_t alignment = 1;
    if (type->kind == TYPE_VALUE) {
        unsigned limit = layout->scalar_alignment;
        if (type->shape.is_vector)
            limit = shape_width(type->shape) == 128 ? layout->vector_alignment : UINT32_MAX;
        while (alignment * 8 < shape_width(type->shape) && alignment < limit)
            alignment *= 2;
    }
    for (size_t i = 0; i < type->fields.count && !type->is_packed; i++) {
        uint64_t of_field = type_alignment(type->fields.items[i], layout);
        alignment = MAX(alignment, of_field);
    }
    return alignment;
}

// With the number of members as the index, this is where the last one ends.
uint64_t type_member_offset(const Type *type, uint64_t index, const DataLayout *layout) {
    if (type->kind == TYPE_ARRAY)
        return index * type_size(type_member(type, 0), layout);
    uint64_t offset = 0;
    for (size_t i = 0; i <= index && i < type->fields.count; i++) {
        offset = round_up(offset, type->is_packed ? 1 : type_alignment(type->fields.items[i], layout));
        if (i < index)
            offset += type_size(type->fields.items[i], layout);
    }
    return offset;
}

uint64_t type_size(const Type *type, const DataLayout *layout) {
    uint64_t size = type->kind == TYPE_VALUE ? (shape_width(type->shape) + 7) / 8
                                             : type_member_offset(type, type_member_count(type), layout);
    return round_up(size, type_alignment(type, layout));
}
