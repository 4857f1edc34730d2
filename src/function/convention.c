// LLVM breaks a value into parts of the types that registers hold, by the same steps on every target, and only then
// asks the target where each part goes.
#include "function/convention.h"

#include "base/text.h"
#include "targets/port.h"

enum {
    NARROWEST_CARRIER = 32,
    WIDEST_LANE = 64,
    WIDEST_VECTOR = 2048,
};

typedef struct {
    Arena *arena;
    const Function *function;
    const ConventionPort *port;
    PartList parts;
    size_t member;
} Breaker;

// The lane of a vector is first widened to a power of two, so its last parts may hold nothing.
static void break_scalar(Breaker *breaker, Shape shape, unsigned low, Extension extension) {
    unsigned width = shape.lane_width;
    Shape carrier = {LANE_FLOAT, width, 1, false};
    if (shape.kind != LANE_FLOAT)
        carrier = (Shape){LANE_INTEGER, width <= NARROWEST_CARRIER ? NARROWEST_CARRIER : breaker->port->widest_integer,
                          1, false};
    unsigned count = (width + carrier.lane_width - 1) / carrier.lane_width;
    count = shape.is_vector && count > 1 ? 1U << bits_needed(count - 1) : count;
    for (unsigned i = 0; i < count; i++) {
        unsigned start =
            (breaker->function->platform->target->layout.big_endian ? count - 1 - i : i) * carrier.lane_width;
        Part part = {.member = breaker->member,
                     .low = low + MIN(start, width),
                     .width = MIN(width - MIN(start, width), carrier.lane_width),
                     .count = start < width,
                     .carrier = carrier};
        if (part.width < carrier.lane_width) {
            part.extension = extension;
            part.extended_width = carrier.lane_width;
        }
        VECTOR_PUSH(breaker->arena, &breaker->parts, part);
    }
}

static bool is_legal(const Breaker *breaker, Shape shape) {
    return breaker->port->is_legal(breaker->function, shape);
}

// A target is asked only about the types that LLVM has a name for. Other lanes of an odd width are always promoted.
static bool is_odd(Shape shape) {
    if (shape.lane_width == 2 || shape.lane_width == 4)
        return shape_width(shape) != 256 && shape_width(shape) != 512;
    return shape.lane_width & (shape.lane_width - 1);
}

// Of a vector of floats whose lanes are not a power of two in number: whether LLVM has a name for its type.
static bool is_named(Shape shape) {
    return shape.lanes <= (shape.lane_width == 16 ? 7U : shape.lane_width == 32 ? 12U : 3U);
}

// The type of one register that takes the whole vector, if there is one.
static bool find_single_carrier(const Breaker *breaker, Shape shape, Shape *carrier) {
    *carrier = shape;
    if (is_legal(breaker, shape) || shape.lanes == 1)
        return is_legal(breaker, shape);
    Preference preference = breaker->port->prefer(breaker->function, shape);
    if (shape.lanes & (shape.lanes - 1)) {
        carrier->lanes = 1U << bits_needed(shape.lanes);
        while (shape.kind == LANE_FLOAT && !is_named(shape) && !is_legal(breaker, *carrier) &&
               shape_width(*carrier) < WIDEST_VECTOR)
            carrier->lanes *= 2;
        return is_legal(breaker, *carrier);
    }
    if (shape.kind == LANE_INTEGER && (is_odd(shape) || preference == PREFER_PROMOTING))
        for (carrier->lane_width = 1U << bits_needed(shape.lane_width); carrier->lane_width <= WIDEST_LANE;
             carrier->lane_width *= 2)
            if (is_legal(breaker, *carrier))
                return true;
    for (*carrier = shape; preference != PREFER_SPLITTING && shape_width(*carrier) <= WIDEST_VECTOR;
         carrier->lanes *= 2)
        if (is_legal(breaker, *carrier))
            return true;
    return false;
}

static Shape find_carrier(const Breaker *breaker, Shape shape) {
    Shape carrier;
    const ConventionPort *port = breaker->port;
    if (shape.lane_width == 1 && port->carry_mask && port->carry_mask(breaker->function, shape, &carrier))
        return carrier;
    if (find_single_carrier(breaker, shape, &carrier))
        return carrier;
    carrier = shape;
    if (shape.lanes & (shape.lanes - 1))
        carrier.lanes = 1;
    while (carrier.lanes > 1 && !is_legal(breaker, carrier))
        carrier.lanes /= 2;
    carrier.is_vector = is_legal(breaker, carrier);
    return carrier;
}

static void break_vector(Breaker *breaker, Shape shape) {
    shape.kind = shape.kind == LANE_POINTER ? LANE_INTEGER : shape.kind;
    Shape carrier = find_carrier(breaker, shape);
    for (unsigned lane = 0; lane < shape.lanes; lane += carrier.lanes) {
        Part part = {.member = breaker->member,
                     .low = lane * shape.lane_width,
                     .width = shape.lane_width,
                     .count = MIN(carrier.lanes, shape.lanes),
                     .carrier = carrier};
        if (carrier.is_vector)
            VECTOR_PUSH(breaker->arena, &breaker->parts, part);
        else
            break_scalar(breaker, shape, part.low, EXTEND_NONE);
    }
}

static PartList break_value(Arena *arena, const Function *function, const Type *type, Extension extension) {
    Breaker breaker = {.arena = arena, .function = function, .port = port_of(function->platform->target)->convention};
    TypeList members = convention_members(arena, type);
    for (; breaker.member < members.count; breaker.member++) {
        Shape shape = members.items[breaker.member]->shape;
        if (shape.is_vector)
            break_vector(&breaker, shape);
        else
            break_scalar(&breaker, shape, 0, extension);
    }
    return breaker.parts;
}

bool convention_is_legal(Arena *arena, const Function *function, const Type *type) {
    PartList parts = break_value(arena, function, type, EXTEND_NONE);
    if (parts.count != 1)
        return false;
    Shape carrier = parts.items[0].carrier;
    return !type->shape.is_vector ||
           (carrier.lanes == type->shape.lanes && carrier.lane_width == type->shape.lane_width);
}

// It is the type's preferred alignment. That of a struct comes from what its members need, not from what they prefer.
uint64_t convention_buffer_alignment(const Target *target, const Type *type) {
    const ConventionPort *port = port_of(target)->convention;
    uint64_t needed = type_alignment(type, &target->layout);
    if (type->kind == TYPE_ARRAY)
        return convention_buffer_alignment(target, type_member(type, 0));
    if (type->kind == TYPE_STRUCT)
        return MAX(needed, port->struct_alignment);
    if (type->shape.is_vector)
        return shape_width(type->shape) == 128 ? 16 : needed;
    return type_is_scalar(type, LANE_INTEGER) && type->shape.lane_width > 1 ? MAX(needed, port->integer_alignment)
                                                                            : needed;
}

static Passer create_passer(Arena *arena, const Function *function, bool is_result) {
    return (Passer){.arena = arena,
                    .function = function,
                    .is_result = is_result,
                    .taken = ARENA_ARRAY(arena, uint64_t, function->platform->target->files.count)};
}

static bool pass(Passer *passer, const Type *type, Extension extension, PartList *parts) {
    *parts = break_value(passer->arena, passer->function, type, extension);
    return port_of(passer->function->platform->target)->convention->assign(passer, type, parts);
}

static void pass_copy(Passer *passer, const IrParameter *parameter, PartList *parts) {
    const Target *target = passer->function->platform->target;
    const ConventionPort *port = port_of(target)->convention;
    uint64_t alignment = parameter->promises.alignment;
    if (!port->assign_copy || !alignment || alignment > target->convention.stack_alignment) {
        passer->unsupported = "this byval argument";
        return;
    }
    uint64_t size = type_size(parameter->copied, &target->layout);
    VECTOR_PUSH(passer->arena, parts, (Part){0});
    uint64_t depth = port->split_copy ? port->split_copy(passer, size, alignment, parts) : 0;
    uint64_t in_registers = (parts->count - 1) * target->layout.pointer_width / 8;
    uint64_t offset = port->assign_copy(passer, size - in_registers, alignment);
    parts->items->offset = in_registers ? -depth : offset;
}

// A port counts from the first argument, which may lie above the return address.
static void skip_return_address(PartList *parts, uint64_t size) {
    VECTOR_EACH (part, parts)
        part->offset += part->place.class ? 0 : size;
}

Passing convention_passing(Arena *arena, const Function *function) {
    const IrFunction *ir = function->ir;
    const Target *target = function->platform->target;
    const ConventionPort *port = port_of(target)->convention;
    if (!strstr(port->conventions, arena_format(arena, " %s ", ir->convention)))
        return (Passing){.unsupported =
                             arena_format(arena, "the calling convention %s is not modelled", ir->convention)};
    const Type *pointer = type_of_shape(arena, (Shape){LANE_POINTER, target->layout.pointer_width, 1, false});
    uint64_t skipped = target->convention.link.class ? 0 : target->layout.pointer_width / 8;
    Passing passing = {.parameters = ARENA_ARRAY(arena, PartList, ir->parameters.count)};
    Passer results = create_passer(arena, function, true);
    Passer arguments = create_passer(arena, function, false);
    bool has_address = !pass(&results, ir->result, ir->result_extension, &passing.result);
    if (has_address) {
        passing.result.count = 0;
        memset(results.taken, 0, target->files.count * sizeof *results.taken);
        arguments.is_result_address = true;
        pass(&arguments, pointer, EXTEND_NONE, &passing.result_address);
    }
    for (size_t i = 0; i < ir->parameters.count; i++) {
        const IrParameter *parameter = &ir->parameters.items[i];
        has_address |= parameter->returned != NULL;
        arguments.is_unnamed = ir->is_variadic && i >= ir->fixed_count;
        arguments.is_result_address = parameter->returned != NULL;
        arguments.is_inreg = parameter->is_inreg;
        arguments.slot_alignment = parameter->stack_alignment;
        if (parameter->stack_alignment && !port->reads_slot_alignment)
            arguments.unsupported = "the attribute alignstack";
        if (parameter->copied)
            pass_copy(&arguments, parameter, &passing.parameters[i]);
        else
            pass(&arguments, ir->code.variables.items[parameter->variable].type, parameter->extension,
                 &passing.parameters[i]);
        skip_return_address(&passing.parameters[i], skipped);
    }
    if (has_address && port->returns_result_address)
        pass(&results, pointer, EXTEND_NONE, &passing.returned_address);
    if (ir->is_variadic && port->counts_vectors) {
        PhysicalRegister place = passer_sequence(&arguments, "vector_count")->items[0];
        passing.vector_count = (RegisterRef){place.class, NULL, place.number};
        passing.vectors_used = passer_first_free(&arguments, "vector_arguments");
        passing.vectors_in_all = passer_sequence(&arguments, "vector_arguments")->count;
    }
    passing.stack_alignment = MAX(arguments.alignment, target->convention.stack_alignment);
    passing.stack_size = arguments.stack + skipped;
    // The arguments and the return address together keep the stack aligned.
    if (text_equal(ir->convention, "tailcc")) {
        uint64_t alignment = target->convention.stack_alignment;
        passing.stack_size = (passing.stack_size + alignment - 1) / alignment * alignment;
        passing.popped = passing.stack_size - skipped;
        if (ir->is_variadic || passing.stack_alignment > alignment)
            arguments.unsupported = "tailcc with such arguments";
    }
    if (port->lay_out_variadic)
        port->lay_out_variadic(&arguments, &passing.variadic);
    const char *unsupported = results.unsupported ? results.unsupported : arguments.unsupported;
    passing.unsupported = unsupported ? arena_format(arena, "%s is not modelled", unsupported) : NULL;
    return passing;
}

Passing convention_of_call(Arena *arena, const Function *function, const IrFunction *signature) {
    const ConventionPort *port = port_of(function->platform->target)->convention;
    Function callee = *function;
    callee.ir = signature;
    if (port->choose_floats)
        port->choose_floats(&callee);
    return convention_passing(arena, &callee);
}
