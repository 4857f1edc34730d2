// The types, variables and constants of reading.h.
#include "base/text.h"
#include "llvm/module.h"
#include "llvm/reading.h"

#include <gmp.h>

enum {
    MOST_MEMBERS = 1024, // Of an aggregate value.
};

static _Noreturn void refuse_type(Reading *reading, LLVMTypeRef type) {
    reading_refuse(reading, "the type %s", module_take_message(reading->arena, LLVMPrintTypeToString(type)));
}

static Shape scalar_shape(Reading *reading, LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMHalfTypeKind:
        return (Shape){LANE_FLOAT, 16, 1, false};
    case LLVMFloatTypeKind:
        return (Shape){LANE_FLOAT, 32, 1, false};
    case LLVMDoubleTypeKind:
        return (Shape){LANE_FLOAT, 64, 1, false};
    case LLVMFP128TypeKind:
        // A 32-bit target passes it in pieces.
        if (reading->operations->layout.pointer_width < WORD_BITS)
            break;
        reading->function->has_quad = true;
        return (Shape){LANE_FLOAT, 128, 1, false};
    case LLVMIntegerTypeKind:
        if (LLVMGetIntTypeWidth(type) > WIDEST_VALUE / 4)
            break;
        return (Shape){LANE_INTEGER, LLVMGetIntTypeWidth(type), 1, false};
    case LLVMPointerTypeKind:
        if (LLVMGetPointerAddressSpace(type))
            break;
        return (Shape){LANE_POINTER, reading->operations->layout.pointer_width, 1, false};
    default:
        break;
    }
    refuse_type(reading, type);
}

// A calling convention goes by the alignments of types, so it is known only for those that the module leaves alone.
static void check_alignment(Reading *reading, LLVMTypeRef type, const Type *ours) {
    LLVMTargetDataRef theirs = LLVMGetModuleDataLayout(reading->module->module);
    if (LLVMABIAlignmentOfType(theirs, type) != type_alignment(ours, &reading->operations->layout))
        reading_refuse(reading, "a datalayout that differs from that of %s in the size or alignment of %s",
                       reading->module->triple, module_take_message(reading->arena, LLVMPrintTypeToString(type)));
}

// Where only its layout matters, a long double is as good as any other sixteen bytes.
static const Type *convert_type(Reading *reading, LLVMTypeRef type, bool is_layout) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    Type converted = {.kind = TYPE_VALUE};
    if (kind == LLVMVoidTypeKind) {
        converted.kind = TYPE_VOID;
    } else if (kind == LLVMArrayTypeKind) {
        converted = (Type){.kind = TYPE_ARRAY, .length = LLVMGetArrayLength2(type)};
        VECTOR_PUSH(reading->arena, &converted.fields, convert_type(reading, LLVMGetElementType(type), is_layout));
    } else if (kind == LLVMStructTypeKind) {
        converted = (Type){.kind = TYPE_STRUCT, .is_packed = LLVMIsPackedStruct(type)};
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            VECTOR_PUSH(reading->arena, &converted.fields,
                        convert_type(reading, LLVMStructGetTypeAtIndex(type, i), is_layout));
    } else if (kind == LLVMVectorTypeKind) {
        converted.shape = scalar_shape(reading, LLVMGetElementType(type));
        converted.shape.lanes = LLVMGetVectorSize(type);
        converted.shape.is_vector = true;
        if ((uint64_t)converted.shape.lanes * converted.shape.lane_width > WIDEST_VALUE ||
            shape_is_quad(converted.shape))
            refuse_type(reading, type);
    } else if (is_layout && (kind == LLVMX86_FP80TypeKind || kind == LLVMFP128TypeKind)) {
        return type_of_shape(reading->arena, (Shape){LANE_INTEGER, WORD_BITS, 2, true});
    } else {
        converted.shape = scalar_shape(reading, type);
    }
    if (reading->module->has_own_layout && converted.kind == TYPE_VALUE)
        check_alignment(reading, type, &converted);
    return arena_copy(reading->arena, &converted, sizeof converted);
}

static uint64_t count_members(const Type *type) {
    uint64_t count = 0;
    VECTOR_EACH (field, &type->fields)
        count += count_members(*field);
    count = MAX(count, 1);
    return MIN(type->kind == TYPE_ARRAY ? count * MIN(type->length, UINT32_MAX) : count, UINT16_MAX);
}

const Type *reading_type(Reading *reading, LLVMTypeRef type) {
    const Type *converted = convert_type(reading, type, false);
    if (count_members(converted) > MOST_MEMBERS)
        refuse_type(reading, type);
    return converted;
}

static bool has_same_layout(const Reading *reading, LLVMTypeRef type, const Type *ours) {
    LLVMTargetDataRef theirs = LLVMGetModuleDataLayout(reading->module->module);
    const DataLayout *layout = &reading->operations->layout;
    if (!LLVMTypeIsSized(type) || LLVMABISizeOfType(theirs, type) != type_size(ours, layout))
        return false;
    if (ours->kind == TYPE_ARRAY)
        return has_same_layout(reading, LLVMGetElementType(type), type_member(ours, 0));
    for (unsigned i = 0; i < ours->fields.count; i++)
        if (LLVMOffsetOfElement(theirs, type, i) != type_member_offset(ours, i, layout) ||
            !has_same_layout(reading, LLVMStructGetTypeAtIndex(type, i), type_member(ours, i)))
            return false;
    return true;
}

const Type *reading_memory_type(Reading *reading, LLVMTypeRef type) {
    const Type *converted = convert_type(reading, type, true);
    if (!has_same_layout(reading, type, converted))
        reading_refuse(reading, "a data layout other than the target's");
    return converted;
}

size_t reading_add_variable(Reading *reading, LLVMValueRef value, const char *name, Position position) {
    IrCode *code = &reading->function->code;
    bool is_input = LLVMIsAArgument(value) || LLVMIsAGlobalValue(value);
    VECTOR_PUSH(reading->arena, &code->variables,
                (IrVariable){name, reading_type(reading, LLVMTypeOf(value)), position, is_input});
    size_t index = code->variables.count - 1;
    map_put(reading->arena, &reading->variables, value, arena_copy(reading->arena, &index, sizeof index));
    return index;
}

static size_t add_constant_expression(Reading *reading, LLVMValueRef value) {
    const char *text = module_take_message(reading->arena, LLVMPrintValueToString(value));
    size_t type_length = strlen(module_take_message(reading->arena, LLVMPrintTypeToString(LLVMTypeOf(value))));
    Listed listed = {text + type_length + 1, reading->function->position};
    size_t index = reading_add_variable(reading, value, "a constant", listed.position);
    IrInstruction instruction;
    reading_instruction(reading, value, listed, &instruction);
    VECTOR_PUSH(reading->arena, &reading->constants, instruction);
    return index;
}

size_t reading_variable(Reading *reading, LLVMValueRef value) {
    const size_t *known = map_get(&reading->variables, value);
    if (known)
        return *known;
    if (LLVMIsAGlobalValue(value))
        return reading_global(reading, value);
    if (LLVMIsAConstantExpr(value))
        return add_constant_expression(reading, value);
    const Listed *listed = map_get(&reading->listed, value);
    if (!listed)
        reading_refuse(reading, "the address of another function's block");
    const char *name = arena_string(reading->arena, listed->text, (size_t)(strstr(listed->text, " = ") - listed->text));
    return reading_add_variable(reading, value, name, listed->position);
}

const uint64_t *reading_integer_words(Arena *arena, LLVMValueRef value, unsigned width) {
    uint64_t *words = ARENA_ARRAY(arena, uint64_t, bits_word_count(width));
    if (width <= WORD_BITS) {
        *words = LLVMConstIntGetZExtValue(value);
        return words;
    }
    mpz_t number;
    mpz_init_set_str(number, strchr(module_take_message(arena, LLVMPrintValueToString(value)), ' '), 10);
    mpz_fdiv_r_2exp(number, number, width);
    mpz_export(words, NULL, -1, sizeof *words, 0, 0, number);
    mpz_clear(number);
    return words;
}

IrOperand reading_constant(Reading *reading, LLVMValueRef value, const Type *type) {
    IrOperand operand = {.kind = IR_OPERAND_VARIABLE, .type = type};
    if (LLVMIsUndef(value)) {
        operand.kind = LLVMIsPoison(value) ? IR_OPERAND_POISON : IR_OPERAND_UNDEF;
    } else if (!type->shape.is_vector && (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value))) {
        unsigned width = type->shape.lane_width;
        operand.kind = IR_OPERAND_BITS;
        operand.words = reading_integer_words(
            reading->arena, LLVMConstBitCast(value, LLVMIntTypeInContext(reading->module->context, width)), width);
    } else if (LLVMIsNull(value)) {
        operand.kind = IR_OPERAND_ZERO;
    } else if (LLVMIsAConstantExpr(value) || (type->kind == TYPE_VALUE && !type->shape.is_vector)) {
        operand.variable = reading_variable(reading, value);
    } else {
        operand.kind = IR_OPERAND_ELEMENTS;
        const Type *lane = type->kind == TYPE_VALUE ? type_element(reading->arena, type) : NULL;
        for (unsigned i = 0; i < (lane ? type->shape.lanes : type_member_count(type)); i++)
            VECTOR_PUSH(
                reading->arena, &operand.elements,
                reading_constant(reading, LLVMGetAggregateElement(value, i), lane ? lane : type_member(type, i)));
    }
    return operand;
}

IrOperand reading_operand(Reading *reading, LLVMValueRef value) {
    const Type *type = reading_type(reading, LLVMTypeOf(value));
    if (LLVMIsAConstant(value))
        return reading_constant(reading, value, type);
    return (IrOperand){.kind = IR_OPERAND_VARIABLE, .type = type, .variable = reading_variable(reading, value)};
}
