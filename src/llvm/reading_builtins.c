// The calls of reading.h that mean more than their callee's name: to C's library, and to intrinsics that are events.
#include "base/text.h"
#include "llvm/reading.h"

enum {
    LONGEST_INLINE_COMPARISON = 128,
};

// Each has an intrinsic of its name, and twins with an `f` for floats and an `l` for fp128.
static const char UNARY[] = " sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10 sqrt fabs floor"
                            " ceil trunc round roundeven rint nearbyint ";
static const char BINARY[] = " pow atan2 copysign ";
// A backend has nodes for these too.
static const char OTHER_MATHS[] = "fmin fminf fmax fmaxf fminimum_num* fmaximum_num* __sqrt*_finite ldexp ldexpf";

static const char *attribute(Reading *reading, LLVMValueRef call, const char *name) {
    const char *own = reading_attribute(reading, call, WHOLE_FUNCTION, name);
    return own ? own : reading_attribute(reading, reading_direct_callee(call), WHOLE_FUNCTION, name);
}

// The callee's name if a backend may take it for the C library's, and otherwise NULL.
static const char *library_name(Reading *reading, LLVMValueRef call) {
    LLVMValueRef callee = reading_direct_callee(call);
    if (!callee || !LLVMIsDeclaration(callee) || LLVMGetInstructionCallConv(call) != LLVMCCallConv ||
        LLVMGetTailCallKind(call) == LLVMTailCallKindMustTail ||
        LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(call)) || attribute(reading, call, "nobuiltin"))
        return NULL;
    size_t length = 0;
    const char *name = LLVMGetValueName2(callee, &length);
    name = arena_string(reading->arena, name, length);
    const Map *attributes = &reading->function->attributes;
    bool is_forbidden = map_get_string(attributes, "no-builtins") ||
                        map_get_string(attributes, arena_format(reading->arena, "no-builtin-%s", name));
    return is_forbidden ? NULL : name;
}

// The name of the function on doubles, if the call has the types of one of those that are listed.
static const char *maths_name(Reading *reading, LLVMValueRef call, const char *name) {
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(call));
    unsigned count = LLVMGetNumArgOperands(call);
    const char *suffix = kind == LLVMFloatTypeKind ? "f" : kind == LLVMFP128TypeKind ? "l" : "";
    if (!name || !(*suffix ? text_ends_with(name, suffix) : kind == LLVMDoubleTypeKind))
        return NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMTypeOf(LLVMGetOperand(call, i)) != LLVMTypeOf(call))
            return NULL;
    name = arena_string(reading->arena, name, strlen(name) - strlen(suffix));
    const char *listed = count == 1 ? UNARY : count == 2 ? BINARY : "";
    return !strchr(name, ' ') && strstr(listed, arena_format(reading->arena, " %s ", name)) ? name : NULL;
}

const char *reading_as_intrinsic(Reading *reading, LLVMValueRef call) {
    const char *name = maths_name(reading, call, library_name(reading, call));
    const char *memory = name ? attribute(reading, call, "memory") : NULL;
    return memory && text_equal(memory, "memory(none)") ? arena_format(reading->arena, "llvm.%s", name) : NULL;
}

static bool is_short_comparison(LLVMValueRef call, const IrInstruction *instruction, unsigned pointer_width) {
    const IrOperand *operands = instruction->operands.items;
    if (LLVMGetNumArgOperands(call) != 3 || !LLVMIsAConstantInt(LLVMGetOperand(call, 2)) ||
        !type_is_scalar(operands[0].type, LANE_POINTER) || !type_is_scalar(operands[1].type, LANE_POINTER) ||
        !type_is_scalar(operands[2].type, LANE_INTEGER) || operands[2].type->shape.lane_width != pointer_width ||
        !type_is_scalar(instruction->type, LANE_INTEGER) || instruction->type->shape.lane_width != 32)
        return false;
    return LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2)) - 1 < LONGEST_INLINE_COMPARISON;
}

bool reading_may_be_in_line(Reading *reading, LLVMValueRef call, IrInstruction *instruction) {
    const char *name = library_name(reading, call);
    if (name && (text_equal(name, "memcmp") || text_equal(name, "bcmp")))
        return is_short_comparison(call, instruction, reading->operations->layout.pointer_width);
    name = maths_name(reading, call, name);
    if (!name || !text_equal(name, "sqrt") || shape_is_quad(instruction->type->shape))
        return false;
    IrInstruction intrinsic = *instruction;
    intrinsic.operands.count = 1;
    instruction->operation = ir_operations_choose(
        reading->operations, ir_operations_named(reading->operations, "llvm.sqrt"), &intrinsic, reading->diagnostics);
    return instruction->operation;
}

bool reading_may_be_replaced(Reading *reading, LLVMValueRef call) {
    const char *name = library_name(reading, call);
    if (!name)
        return false;
    bool is_maths = maths_name(reading, call, name) || text_matches_any(name, OTHER_MATHS);
    const char *memory = attribute(reading, call, "memory");
    if (is_maths && memory && !strstr(memory, "write"))
        reading->function->excuse = arena_format(reading->arena, "what a backend knows of %s", name);
    if (text_equal(name, "memcmp") || text_equal(name, "bcmp"))
        return LLVMGetNumArgOperands(call) == 3 && LLVMIsAConstantInt(LLVMGetOperand(call, 2));
    return text_equal(name, "mempcpy") || text_matches_wildcards(name, "__*_chk");
}

bool reading_event(Reading *reading, LLVMValueRef value, const char *name, IrInstruction *instruction) {
    static const char *const EVENTS[] = {"llvm.trap", "llvm.ubsantrap", "llvm.debugtrap", "llvm.va_start",
                                         "llvm.va_copy"};
    name = arena_string(reading->arena, name, ir_operations_stem_length(name));
    size_t index = 0;
    while (index < COUNT_OF(EVENTS) && !text_equal(name, EVENTS[index]))
        index++;
    if (index == COUNT_OF(EVENTS))
        return false;
    IrCall *call = ARENA_NEW(reading->arena, IrCall);
    *call = (IrCall){.name = name,
                     .signature = {.name = "", .result = instruction->type, .convention = "ccc"},
                     .is_routine = true,
                     .never_returns = text_equal(name, "llvm.trap") || text_equal(name, "llvm.ubsantrap")};
    const Type *pointer =
        type_of_shape(reading->arena, (Shape){LANE_POINTER, reading->operations->layout.pointer_width, 1, false});
    for (unsigned i = 0; i < LLVMGetNumArgOperands(value); i++) {
        IrOperand operand = reading_operand(reading, LLVMGetOperand(value, i));
        VECTOR_PUSH(reading->arena, &instruction->operands, operand);
        VECTOR_PUSH(reading->arena, &call->signature.code.variables, (IrVariable){.name = "", .type = operand.type});
        VECTOR_PUSH(reading->arena, &call->signature.parameters, (IrParameter){.variable = i});
    }
    VECTOR_PUSH(reading->arena, &instruction->operands, (IrOperand){.kind = IR_OPERAND_ZERO, .type = pointer});
    instruction->opcode = IR_CALL;
    instruction->call = call;
    return true;
}

bool reading_frame_input(Reading *reading, LLVMValueRef call, const char *name, IrInstruction *instruction) {
    IrFunction *function = reading->function;
    name = arena_string(reading->arena, name, ir_operations_stem_length(name));
    size_t *input = text_equal(name, "llvm.frameaddress")    ? &function->frame_address
                    : text_equal(name, "llvm.returnaddress") ? &function->return_address
                                                             : NULL;
    if (!input)
        return false;
    if (!LLVMIsNull(LLVMGetOperand(call, 0)))
        reading_refuse(reading, "%s of an outer frame", name);
    if (!*input) {
        VECTOR_PUSH(reading->arena, &function->code.variables,
                    (IrVariable){name, instruction->type, instruction->position, true});
        *input = function->code.variables.count;
    }
    instruction->opcode = IR_FREEZE;
    instruction->promises = reading_call_promises(reading, call, LLVMAttributeReturnIndex, LLVMTypeOf(call));
    VECTOR_PUSH(reading->arena, &instruction->operands,
                (IrOperand){.kind = IR_OPERAND_VARIABLE, .type = instruction->type, .variable = *input - 1});
    return true;
}
