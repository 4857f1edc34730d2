// LLVM's types, and their sizes in memory. Types are compared by structure.
#pragma once

#include "base/vector.h"
#include "sem/scanner.h"
#include "sem/shape.h"

// Only a module can have an fp128, and only as a scalar. See semantics/ir/quads.sem.
static inline bool shape_is_quad(Shape shape) {
    return shape.kind == LANE_FLOAT && shape.lane_width == 128;
}

#include <stdint.h>

typedef enum {
    TYPE_VOID,
    TYPE_VALUE, // A scalar or a vector.
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_UNMODELLED, // A real type that has no semantics here, such as fp128, or a type made from one.
} TypeKind;

typedef struct Type Type;
typedef VECTOR(const Type *) TypeList;

struct Type {
    TypeKind kind;
    Shape shape;
    TypeList fields; // An array has one.
    uint64_t length; // Of an array.
    bool is_packed;
    const char *name; // Of an unmodelled type.
};

const Type *type_of_shape(Arena *arena, Shape shape);
// The same lanes with another kind and width.
const Type *type_with_lanes_of(Arena *arena, const Type *type, LaneKind kind, unsigned width);
const Type *type_element(Arena *arena, const Type *vector);

// Reads a type as LLVM prints it.
const Type *type_parse(Scanner *scanner, const DataLayout *layout);
const char *type_format(Arena *arena, const Type *type);
bool type_equal(const Type *a, const Type *b);
bool type_is_scalar(const Type *type, LaneKind kind);

// How many members an aggregate has, and the type of one.
uint64_t type_member_count(const Type *type);
const Type *type_member(const Type *type, uint64_t index);

// In bytes. The size includes the padding up to the next element of an array.
uint64_t type_alignment(const Type *type, const DataLayout *layout);
uint64_t type_size(const Type *type, const DataLayout *layout);
uint64_t type_member_offset(const Type *type, uint64_t index, const DataLayout *layout);
