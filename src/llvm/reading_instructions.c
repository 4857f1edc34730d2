// The instructions of reading.h. The opcode, the flags and a predicate are taken from the text that LLVM prints, whose
// words are the names that the semantics use, and which has them in every version of LLVM.
#include "base/text.h"
#include "llvm/intrinsics.h"
#include "llvm/reading.h"

#include <llvm-c/Target.h>

static const char NONTEMPORAL[] = "nontemporal";
static const char PLAIN_TYPES[] = " void half bfloat float double ptr label token metadata target ";
static const char CONSTRAINED[] = "llvm.experimental.constrained.";
static const char *const IDLE_INTRINSICS[] = {"llvm.dbg.", "llvm.experimental.noalias.scope.decl", "llvm.donothing",
                                              "llvm.sideeffect", "llvm.va_end"};

static const char *take_word(Arena *arena, const char **text) {
    size_t length = strcspn(*text, " ");
    const char *word = arena_string(arena, *text, length);
    *text += length + ((*text)[length] == ' ');
    return word;
}

// Whether the text goes on with a flag or a predicate, known or not: a keyword that is not the start of a type, a
// call's convention or an attribute of its result.
static bool is_at_flag(Arena *arena, const char *text) {
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz_");
    if (!length || (text[length] != ' ' && text[length] != '('))
        return false;
    const char *word = arena_string(arena, text, length);
    return !strstr(PLAIN_TYPES, arena_format(arena, " %s ", word)) && !text_ends_with(word, "cc") &&
           !LLVMGetEnumAttributeKindForName(word, length);
}

const char *reading_words(Reading *reading, const char *text, StringList *flags) {
    Arena *arena = reading->arena;
    if (*text == '%')
        text = strstr(text[1] == '"' ? strchr(text + 2, '"') : text, " = ") + strlen(" = ");
    const char *opcode = take_word(arena, &text);
    if (text_ends_with(opcode, "tail"))
        opcode = take_word(arena, &text);
    while (is_at_flag(arena, text)) {
        const char *word = take_word(arena, &text);
        VECTOR_PUSH(arena, flags, arena_string(arena, word, strcspn(word, "(")));
    }
    if (!text_ends_with(opcode, "cmp") || !flags->count)
        return opcode;
    return arena_format(arena, "%s %s", opcode, flags->items[--flags->count]);
}

static void add_operands(Reading *reading, LLVMValueRef value, IrInstruction *instruction) {
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        VECTOR_PUSH(reading->arena, &instruction->operands,
                    reading_operand(reading, LLVMGetOperand(value, (unsigned)i)));
}

static void choose_definition(Reading *reading, IrInstruction *instruction, const char *kind, const char *name) {
    const IrOperationList *overloads = ir_operations_named(reading->operations, name);
    if (!overloads)
        reading_refuse(reading, "the %s %.*s", kind, (int)ir_operations_stem_length(name), name);
    bool has_quad = shape_is_quad(instruction->type->shape);
    VECTOR_EACH (operand, &instruction->operands) {
        has_quad |= shape_is_quad(operand->type->shape);
        if (operand->type->kind != TYPE_VALUE)
            reading_refuse(reading, "%s on aggregates", name);
    }
    VECTOR_EACH (flag, &instruction->flags)
        if (has_quad && strstr(" nnan ninf nsz fast ", arena_format(reading->arena, " %s ", *flag)))
            reading_refuse(reading, "the flag %s on fp128", *flag);
    instruction->operation = ir_operations_choose(reading->operations, overloads, instruction, reading->diagnostics);
    if (!instruction->operation)
        reading_refuse(reading, "the %s %s on these types", kind, name);
}

static bool is_register_output(const char *constraint) {
    return constraint[0] == '=' && constraint[1] && strchr("rvwx", constraint[1]) && !constraint[2];
}

// Without any text, or with just a `nop`, it only hides a value from the optimiser, or does nothing.
static bool read_assembly(Reading *reading, LLVMValueRef call, IrInstruction *instruction) {
    size_t length = 0;
    const char *code = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    bool is_empty = !length || text_equal(arena_string(reading->arena, code, length), "nop");
    const char *text = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    StringList constraints = text_split(reading->arena, arena_string(reading->arena, length ? text : "", length), ",");
    size_t count = LLVMGetNumArgOperands(call);
    bool is_identity = count == 1 && constraints.count >= 2 && text_equal(constraints.items[0], "=r") &&
                       text_equal(constraints.items[1], "0") && LLVMTypeOf(call) == LLVMTypeOf(LLVMGetOperand(call, 0));
    bool has_unused_output = !LLVMGetFirstUse(call) && constraints.count && is_register_output(constraints.items[0]);
    for (size_t i = is_identity ? 2 : has_unused_output; i < constraints.count; i++)
        is_empty &= text_starts_with(constraints.items[i], "~{") && !text_equal(constraints.items[i], "~{memory}");
    if (!is_empty || (!is_identity && (count || (instruction->type->kind != TYPE_VOID && !has_unused_output))))
        reading_refuse(reading, "inline assembly");
    if (!is_identity)
        return false;
    instruction->opcode = IR_FREEZE;
    instruction->is_opaque = true;
    VECTOR_PUSH(reading->arena, &instruction->operands, reading_operand(reading, LLVMGetOperand(call, 0)));
    return true;
}

// A name that LLVM does not know is that of an ordinary function, however much it looks like an intrinsic's. Only the
// semantics can make it one, for a backend that this LLVM lacks.
static void require_intrinsic(Reading *reading, const char *name) {
    if (intrinsic_exists(name))
        return;
    const IrOperationList *overloads = ir_operations_named(reading->operations, name);
    if (!overloads || intrinsic_exists(overloads->items[0]->name))
        reading_refuse(reading, "the intrinsic %s", name);
}

// As ir/constrained.h says. A comparison's predicate is a part of its name, and `fcmps` has the flag "signalling".
static void read_constrained(Reading *reading, LLVMValueRef call, const char *stem, IrInstruction *instruction) {
    Arena *arena = reading->arena;
    const char *name = arena_string(arena, stem, strcspn(stem, "."));
    if (text_equal(name, "fcmps"))
        VECTOR_PUSH(arena, &instruction->flags, "signalling");
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        unsigned length = 0;
        const char *text = LLVMGetMDString(argument, &length);
        if (!text) {
            IrOperand operand = reading_operand(reading, argument);
            operand.promises = reading_call_promises(reading, call, i + 1, LLVMTypeOf(argument));
            VECTOR_PUSH(arena, &instruction->operands, operand);
        } else if (text_starts_with(name, "fcmp") && !memchr(text, '.', length)) {
            name = arena_format(arena, "fcmp %.*s", (int)length, text);
        } else {
            VECTOR_PUSH(arena, &instruction->flags, arena_string(arena, text, length));
        }
    }
    instruction->promises = reading_call_promises(reading, call, LLVMAttributeReturnIndex, LLVMTypeOf(call));
    const char *intrinsic = arena_format(arena, "llvm.%s", name);
    choose_definition(reading, instruction, "constrained",
                      ir_operations_named(reading->operations, intrinsic) ? intrinsic : name);
}

static bool read_call(Reading *reading, LLVMValueRef call, IrInstruction *instruction) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (LLVMIsAInlineAsm(callee))
        return read_assembly(reading, call, instruction);
    size_t length = 0;
    const char *name = LLVMGetValueName2(callee, &length);
    const char *intrinsic = reading_as_intrinsic(reading, call);
    name = intrinsic ? intrinsic : arena_string(reading->arena, name, length);
    if (!LLVMIsAFunction(callee) || !text_starts_with(name, "llvm.")) {
        reading_call(reading, call, instruction);
        return true;
    }
    require_intrinsic(reading, name);
    if (text_starts_with(name, CONSTRAINED) && ir_is_strict(reading->function)) {
        read_constrained(reading, call, name + strlen(CONSTRAINED), instruction);
        return true;
    }
    reading->function->declares_scopes |= text_equal(name, "llvm.experimental.noalias.scope.decl");
    for (size_t i = 0; i < COUNT_OF(IDLE_INTRINSICS); i++)
        if (text_starts_with(name, IDLE_INTRINSICS[i]))
            return false;
    if (text_starts_with(name, "llvm.lifetime.")) {
        // Before LLVM 22, a size comes first.
        instruction->opcode = text_starts_with(name, "llvm.lifetime.start") ? IR_LIFETIME_START : IR_LIFETIME_END;
        VECTOR_PUSH(reading->arena, &instruction->operands,
                    reading_operand(reading, LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1)));
        return true;
    }
    if (text_starts_with(name, "llvm.stacksave") || text_starts_with(name, "llvm.stackrestore")) {
        reading->function->has_dynamic_frame = true;
        instruction->opcode = LLVMGetNumArgOperands(call) ? IR_STACK_RESTORE : IR_STACK_SAVE;
        if (instruction->opcode == IR_STACK_RESTORE)
            VECTOR_PUSH(reading->arena, &instruction->operands, reading_operand(reading, LLVMGetOperand(call, 0)));
        return true;
    }
    if (reading_event(reading, call, name, instruction) || reading_frame_input(reading, call, name, instruction))
        return true;
    if (!ir_operations_named(reading->operations, name))
        reading_refuse(reading, "the intrinsic %.*s", (int)ir_operations_stem_length(name), name);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        IrOperand operand = reading_operand(reading, argument);
        operand.promises = reading_call_promises(reading, call, i + 1, LLVMTypeOf(argument));
        VECTOR_PUSH(reading->arena, &instruction->operands, operand);
    }
    instruction->promises = reading_call_promises(reading, call, LLVMAttributeReturnIndex, LLVMTypeOf(call));
    choose_definition(reading, instruction, "intrinsic", name);
    instruction->call = reading_routine(reading, call, instruction->operation->name);
    return true;
}

static void read_access(Reading *reading, LLVMValueRef value, IrInstruction *instruction, IrOpcode opcode) {
    if (text_list_contains(&instruction->flags, "atomic"))
        reading_refuse(reading, "an atomic access");
    instruction->opcode = opcode;
    instruction->alignment = LLVMGetAlignment(value);
    LLVMTypeRef type = LLVMTypeOf(opcode == IR_LOAD ? value : LLVMGetOperand(value, 0));
    if (reading_type(reading, type)->kind != TYPE_VALUE)
        reading_memory_type(reading, type);
}

static void read_alloca(Reading *reading, LLVMValueRef value, IrInstruction *instruction) {
    LLVMValueRef count = LLVMGetOperand(value, 0);
    LLVMBasicBlockRef block = LLVMGetInstructionParent(value);
    bool is_dynamic = !LLVMIsAConstantInt(count) || LLVMGetIntTypeWidth(LLVMTypeOf(count)) > WORD_BITS ||
                      block != LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(block));
    uint64_t each = type_size(reading_memory_type(reading, LLVMGetAllocatedType(value)), &reading->operations->layout);
    if (__builtin_mul_overflow(each, is_dynamic ? 1 : LLVMConstIntGetZExtValue(count), &instruction->size) ||
        instruction->size >> 28)
        reading_refuse(reading, "an alloca of 256 MiB or more");
    if (strstr(instruction->text, "alloca inalloca ") || strstr(instruction->text, "alloca swifterror "))
        reading_refuse(reading, "an inalloca or swifterror alloca");
    if (is_dynamic)
        VECTOR_PUSH(reading->arena, &instruction->operands, reading_operand(reading, count));
    reading->function->has_dynamic_frame |= is_dynamic;
    instruction->opcode = is_dynamic ? IR_DYNAMIC_ALLOCA : IR_ALLOCA;
    instruction->alignment = LLVMGetAlignment(value);
}

static void add_mask(Reading *reading, LLVMValueRef value, IrInstruction *instruction) {
    IrOperand mask = {.kind = IR_OPERAND_ELEMENTS,
                      .type = type_with_lanes_of(reading->arena, instruction->type, LANE_INTEGER, 32)};
    const Type *lane = type_element(reading->arena, mask.type);
    for (unsigned i = 0; i < LLVMGetNumMaskElements(value); i++) {
        int source = LLVMGetMaskValue(value, i);
        IrOperand element = {.kind = source < 0 ? IR_OPERAND_POISON : IR_OPERAND_BITS, .type = lane};
        element.words = arena_copy(reading->arena, &(uint64_t){(uint32_t)source}, sizeof(uint64_t));
        VECTOR_PUSH(reading->arena, &mask.elements, element);
    }
    VECTOR_PUSH(reading->arena, &instruction->operands, mask);
}

static void read_operation(Reading *reading, LLVMValueRef value, IrInstruction *instruction, const char *name) {
    LLVMOpcode opcode = LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : LLVMGetConstOpcode(value);
    if (opcode == LLVMLandingPad || (opcode == LLVMShuffleVector && !LLVMIsAInstruction(value)))
        reading_refuse(reading, "the IR instruction %s", name);
    add_operands(reading, value, instruction);
    if (opcode == LLVMLoad || opcode == LLVMStore) {
        read_access(reading, value, instruction, opcode == LLVMLoad ? IR_LOAD : IR_STORE);
    } else if (opcode == LLVMGetElementPtr) {
        instruction->opcode = IR_GETELEMENTPTR;
        instruction->indexed = reading_memory_type(reading, LLVMGetGEPSourceElementType(value));
    } else if (opcode == LLVMBitCast && type_is_scalar(instruction->type, LANE_POINTER) &&
               type_is_scalar(instruction->operands.items[0].type, LANE_POINTER)) {
        // What is left of a cast between typed pointers keeps its provenance, as an offset of nothing does.
        instruction->opcode = IR_GETELEMENTPTR;
        instruction->indexed = instruction->type;
    } else if (opcode == LLVMExtractValue || opcode == LLVMInsertValue) {
        instruction->opcode = opcode == LLVMExtractValue ? IR_EXTRACTVALUE : IR_INSERTVALUE;
        for (unsigned i = 0; i < LLVMGetNumIndices(value); i++)
            VECTOR_PUSH(reading->arena, &instruction->indices, LLVMGetIndices(value)[i]);
    } else if (opcode == LLVMFreeze) {
        instruction->opcode = IR_FREEZE;
    } else if (opcode == LLVMSelect && instruction->type->kind != TYPE_VALUE) {
        instruction->opcode = IR_SELECT;
    } else {
        if (opcode == LLVMShuffleVector)
            add_mask(reading, value, instruction);
        choose_definition(reading, instruction, "IR instruction", name);
    }
}

bool reading_instruction(Reading *reading, LLVMValueRef value, Listed listed, IrInstruction *instruction) {
    *instruction = (IrInstruction){.text = listed.text, .position = listed.position};
    const char *name = reading_words(reading, listed.text, &instruction->flags);
    instruction->type = reading_type(reading, LLVMTypeOf(value));
    if (LLVMIsAAllocaInst(value))
        read_alloca(reading, value, instruction);
    else if (!LLVMIsACallInst(value))
        read_operation(reading, value, instruction, name);
    else if (!read_call(reading, value, instruction))
        return false;
    reading_check_flags(reading, &instruction->flags);
    if (LLVMGetMetadata(value, LLVMGetMDKindIDInContext(reading->module->context, NONTEMPORAL, sizeof NONTEMPORAL - 1)))
        VECTOR_PUSH(reading->arena, &instruction->flags, NONTEMPORAL);
    reading_metadata(reading, value, &instruction->promises);
    instruction->alias_tag = reading_alias_tag(reading, value);
    if (instruction->type->kind != TYPE_VOID)
        instruction->result = reading_variable(reading, value);
    return true;
}
