#include "ir/operations.h"

#include "base/text.h"

#include <ctype.h>

enum {
    INTEGERS = 1 << LANE_INTEGER,
    FLOATS = 1 << LANE_FLOAT,
    POINTERS = 1 << LANE_POINTER,
    QUADS = POINTERS << 1,
    MOST_VARIABLES = 16,
    DRAWS_FOR_A_SHAPE = 4,
};

// A variable stands for one type throughout a signature. A digit after its name makes another of the same sort.
typedef struct {
    const char *name;
    unsigned lane_kinds;
    unsigned lane_width; // 0 for any.
    bool only_vectors;
} Sort;

static const Sort SORTS[] = {
    {"int", INTEGERS, 0, false},
    {"real", FLOATS, 0, false},
    {"quad", QUADS, 0, false},
    {"pointer", POINTERS, 0, false},
    {"word", INTEGERS | POINTERS, 0, false},
    {"bool", INTEGERS, 1, false},
    {"any", INTEGERS | FLOATS | POINTERS | QUADS, 0, false},
    {"vector", INTEGERS | FLOATS | POINTERS, 0, true},
    {"ints", INTEGERS, 0, true},
    {"reals", FLOATS, 0, true},
};

struct TypePattern {
    const Type *exact;
    const Sort *sort;
    const char *variable;
    bool is_element; // The lane type of the first vector in the signature.
    VECTOR(TypePattern *) fields;
};

typedef struct {
    const char *names[MOST_VARIABLES];
    const Type *types[MOST_VARIABLES];
    size_t count;
    const Type *first_vector;
    bool same_lanes;
} Bindings;

static bool is_ir_definition(const Definition *definition) {
    DefinitionKind kind = definition->statement->definition;
    return kind == DEFINITION_IR || kind == DEFINITION_IR_LANEWISE || kind == DEFINITION_IR_RAW;
}

IrOperations *ir_operations_create(Library *library, DataLayout layout) {
    Arena *arena = library->arena;
    IrOperations *operations = ARENA_NEW(arena, IrOperations);
    *operations = (IrOperations){.library = library, .layout = layout};
    VECTOR_EACH (definition, &library->definitions) {
        if (!is_ir_definition(definition))
            continue;
        IrOperation *operation = ARENA_NEW(arena, IrOperation);
        operation->definition = *definition;
        operation->name = arena_string(arena, definition->text, strcspn(definition->text, "("));
        IrOperationList *overloads = map_get_string(&operations->by_name, operation->name);
        if (!overloads) {
            overloads = ARENA_NEW(arena, IrOperationList);
            map_put_string(arena, &operations->by_name, operation->name, overloads);
        }
        VECTOR_PUSH(arena, overloads, operation);
        VECTOR_PUSH(arena, &operations->all, operation);
    }
    return operations;
}

// suffix = ("v" count)? ("i" | "f" | "p") number
static bool is_type_suffix(const char *text, const char *end) {
    static const char DIGITS[] = "0123456789";
    if (text[0] == 'v' && isdigit((unsigned char)text[1]))
        text += 1 + strspn(text + 1, DIGITS);
    return text < end && strchr("ifp", text[0]) && isdigit((unsigned char)text[1]) &&
           text + 1 + strspn(text + 1, DIGITS) == end;
}

// The length without the last part, if that is a suffix for a type. Otherwise the same length.
static size_t without_suffix(const char *name, size_t length) {
    size_t last = length;
    while (last > 0 && name[last - 1] != '.')
        last--;
    return last > 0 && is_type_suffix(name + last, name + length) ? last - 1 : length;
}

size_t ir_operations_stem_length(const char *name) {
    size_t length = strlen(name);
    while (without_suffix(name, length) != length)
        length = without_suffix(name, length);
    return length;
}

const IrOperationList *ir_operations_named(const IrOperations *operations, const char *name) {
    for (size_t length = strlen(name);; length = without_suffix(name, length)) {
        const IrOperationList *overloads = map_get_span(&operations->by_name, name, length);
        if (overloads || without_suffix(name, length) == length)
            return overloads;
    }
}

static const Sort *sort_at(Scanner *scanner) {
    const char *rest = scanner_rest(scanner);
    for (const Sort *sort = SORTS; sort < SORTS + COUNT_OF(SORTS); sort++)
        if (text_starts_with(rest, sort->name) && !isalpha((unsigned char)rest[strlen(sort->name)]))
            return sort;
    return NULL;
}

// pattern = sort digit* | "element" | "{" pattern ("," pattern)* "}" | type
static TypePattern *parse_pattern(Scanner *scanner, const DataLayout *layout) {
    TypePattern *pattern = ARENA_NEW(scanner->arena, TypePattern);
    scanner_descend(scanner);
    pattern->sort = sort_at(scanner);
    if (pattern->sort) {
        pattern->variable = scanner_name(scanner, "a type");
    } else if (scanner_accept(scanner, "element")) {
        pattern->is_element = true;
    } else if (scanner_accept(scanner, "{")) {
        do
            VECTOR_PUSH(scanner->arena, &pattern->fields, parse_pattern(scanner, layout));
        while (scanner_accept(scanner, ","));
        scanner_expect(scanner, "}");
    } else {
        pattern->exact = type_parse(scanner, layout);
    }
    scanner_ascend(scanner);
    return pattern;
}

// signature = name "(" (name ":" pattern ("," name ":" pattern)*)? ")" "->" pattern
void ir_operation_compile(const IrOperations *operations, IrOperation *operation, Diagnostics *diagnostics) {
    if (operation->is_compiled)
        return;
    Scanner scanner = library_scan_text(operations->library, &operation->definition, diagnostics);
    operation->parameters.count = 0;
    operation->parameter_types.count = 0;
    scanner_advance(&scanner, strlen(operation->name));
    scanner_expect(&scanner, "(");
    if (!scanner_at(&scanner, ")")) {
        do {
            VECTOR_PUSH(scanner.arena, &operation->parameters, name_of(scanner_name(&scanner, "a parameter")));
            scanner_expect(&scanner, ":");
            VECTOR_PUSH(scanner.arena, &operation->parameter_types, parse_pattern(&scanner, &operations->layout));
        } while (scanner_accept(&scanner, ","));
    }
    scanner_expect(&scanner, ")");
    scanner_expect(&scanner, "->");
    operation->result_type = parse_pattern(&scanner, &operations->layout);
    scanner_expect_line_end(&scanner);
    operation->is_compiled = true;
}

static bool bind_variable(Bindings *bindings, const TypePattern *pattern, const Type *type) {
    const Sort *sort = pattern->sort;
    Shape shape = type->shape;
    unsigned kind = shape_is_quad(shape) ? QUADS : 1U << shape.kind;
    if (type->kind != TYPE_VALUE || !(sort->lane_kinds & kind) || (sort->only_vectors && !shape.is_vector) ||
        (sort->lane_width && sort->lane_width != shape.lane_width))
        return false;
    for (size_t i = 0; i < bindings->count; i++) {
        const Shape *other = &bindings->types[i]->shape;
        if (text_equal(bindings->names[i], pattern->variable))
            return type_equal(bindings->types[i], type);
        if (bindings->same_lanes && (other->lanes != shape.lanes || other->is_vector != shape.is_vector))
            return false;
    }
    if (bindings->count == MOST_VARIABLES)
        return false;
    bindings->names[bindings->count] = pattern->variable;
    bindings->types[bindings->count++] = type;
    return true;
}

static bool fits(Bindings *bindings, const TypePattern *pattern, const Type *type) {
    if (pattern->exact)
        return type_equal(pattern->exact, type);
    if (pattern->sort)
        return bind_variable(bindings, pattern, type);
    if (pattern->is_element)
        return bindings->first_vector && type_is_scalar(type, bindings->first_vector->shape.kind) &&
               type->shape.lane_width == bindings->first_vector->shape.lane_width;
    if (type->kind != TYPE_STRUCT || type->fields.count != pattern->fields.count)
        return false;
    for (size_t i = 0; i < type->fields.count; i++)
        if (!fits(bindings, pattern->fields.items[i], type->fields.items[i]))
            return false;
    return true;
}

static bool signature_fits(const IrOperation *operation, const IrInstruction *instruction) {
    if (operation->parameters.count != instruction->operands.count)
        return false;
    Bindings bindings = {.same_lanes = operation->definition.statement->definition == DEFINITION_IR_LANEWISE};
    VECTOR_EACH (operand, &instruction->operands)
        if (!bindings.first_vector && operand->type->shape.is_vector)
            bindings.first_vector = operand->type;
    for (size_t i = 0; i < instruction->operands.count; i++)
        if (!fits(&bindings, operation->parameter_types.items[i], instruction->operands.items[i].type))
            return false;
    return fits(&bindings, operation->result_type, instruction->type);
}

const IrOperation *ir_operations_choose(const IrOperations *operations, const IrOperationList *overloads,
                                        const IrInstruction *instruction, Diagnostics *diagnostics) {
    VECTOR_EACH (operation, overloads) {
        ir_operation_compile(operations, *operation, diagnostics);
        if (signature_fits(*operation, instruction))
            return *operation;
    }
    return NULL;
}

typedef struct {
    Arena *arena;
    const ShapeList *menu;
    Random *random;
    Bindings bindings;
} Draw;

static const Type *draw_variable(Draw *draw, const TypePattern *pattern) {
    Bindings *bindings = &draw->bindings;
    for (size_t i = 0; i < bindings->count; i++)
        if (text_equal(bindings->names[i], pattern->variable))
            return bindings->types[i];
    for (size_t attempt = 0; attempt < DRAWS_FOR_A_SHAPE * draw->menu->count; attempt++) {
        Shape shape = draw->menu->items[random_below(draw->random, (unsigned)draw->menu->count)];
        const Type *type = type_of_shape(draw->arena, shape);
        if (bind_variable(bindings, pattern, type))
            return type;
    }
    return NULL;
}

static const Type *draw_type(Draw *draw, const TypePattern *pattern) {
    if (pattern->exact)
        return pattern->exact;
    if (pattern->sort)
        return draw_variable(draw, pattern);
    if (pattern->is_element)
        return draw->bindings.first_vector ? type_element(draw->arena, draw->bindings.first_vector) : NULL;
    Type *whole = ARENA_NEW(draw->arena, Type);
    whole->kind = TYPE_STRUCT;
    VECTOR_EACH (field, &pattern->fields) {
        VECTOR_PUSH(draw->arena, &whole->fields, draw_type(draw, *field));
        if (!VECTOR_LAST(&whole->fields))
            return NULL;
    }
    return whole;
}

TypeList ir_operation_draw_types(Arena *arena, const IrOperation *operation, const ShapeList *menu, Random *random) {
    // Most operations that are not lanewise still want equally many lanes throughout.
    bool is_lanewise = operation->definition.statement->definition == DEFINITION_IR_LANEWISE;
    Draw draw = {arena, menu, random, {.same_lanes = is_lanewise || random_below(random, 2)}};
    VECTOR_EACH (pattern, &operation->parameter_types) {
        const Type *type = draw.bindings.first_vector ? NULL : draw_type(&draw, *pattern);
        if (type && type->shape.is_vector)
            draw.bindings.first_vector = type;
    }
    TypeList types = {0};
    for (size_t i = 0; i <= operation->parameters.count; i++) {
        bool is_result = i == operation->parameters.count;
        VECTOR_PUSH(arena, &types,
                    draw_type(&draw, is_result ? operation->result_type : operation->parameter_types.items[i]));
        if (!VECTOR_LAST(&types))
            return (TypeList){0};
    }
    return types;
}
