#include "llvm/folder.h"

#include "base/text.h"
#include "term/bits.h"
#include "llvm/module.h"

#include <llvm-c/Transforms/PassBuilder.h>

// Only instcombine picks a value for frozen poison.
static const char PASSES[] = "instsimplify,instcombine<no-verify-fixpoint>";

Datum datum_create(Arena *arena, Shape shape) {
    return (Datum){shape, ARENA_ARRAY(arena, uint64_t, bits_word_count(shape_width(shape))),
                   ARENA_ARRAY(arena, uint64_t, bits_word_count(shape.lanes))};
}

// The C API gives a wide integer only as text, such as "i128 -5".
static const uint64_t *read_integer(Arena *arena, LLVMValueRef constant, unsigned width) {
    uint64_t *words = ARENA_ARRAY(arena, uint64_t, bits_word_count(width));
    if (width <= WORD_BITS) {
        words[0] = LLVMConstIntGetZExtValue(constant);
        return words;
    }
    char *text = LLVMPrintValueToString(constant);
    mpz_t integer;
    mpz_init_set_str(integer, strchr(text, ' '), 10);
    bits_from_integer(words, width, integer);
    mpz_clear(integer);
    LLVMDisposeMessage(text);
    return words;
}

static bool read_constant(Arena *arena, LLVMValueRef value, Datum *datum) {
    LLVMTypeRef type = LLVMTypeOf(value);
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    unsigned width = LLVMGetIntTypeWidth(is_vector ? LLVMGetElementType(type) : type);
    *datum = datum_create(arena, (Shape){LANE_INTEGER, width, is_vector ? LLVMGetVectorSize(type) : 1, is_vector});
    if (!LLVMIsConstant(value))
        return false;
    for (unsigned i = 0; i < datum->shape.lanes; i++) {
        LLVMValueRef lane = is_vector ? LLVMGetAggregateElement(value, i) : value;
        if (lane && LLVMIsUndef(lane))
            bits_copy(datum->poison, i, (uint64_t[]){1}, 0, 1);
        else if (lane && LLVMIsAConstantInt(lane))
            bits_copy(datum->bits, i * width, read_integer(arena, lane, width), 0, width);
        else
            return false;
    }
    return true;
}

static DatumList read_observed(Arena *arena, LLVMValueRef function, LLVMValueRef observe) {
    LLVMValueRef call = LLVMGetPreviousInstruction(LLVMGetLastInstruction(LLVMGetEntryBasicBlock(function)));
    DatumList observed = {0};
    if (!call || !LLVMIsACallInst(call) || LLVMGetCalledValue(call) != observe)
        return observed;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        Datum datum;
        if (!read_constant(arena, LLVMGetOperand(call, i), &datum))
            return (DatumList){0};
        VECTOR_PUSH(arena, &observed, datum);
    }
    return observed;
}

static void run_passes(Arena *arena, Module *module) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(module->module, PASSES, NULL, options);
    LLVMDisposePassBuilderOptions(options);
    if (!error)
        return;
    char *message = LLVMGetErrorMessage(error);
    module->error = arena_format(arena, "%s", message);
    LLVMDisposeErrorMessage(message);
}

const char *folder_fold(Arena *arena, const Target *target, const StringList *bodies, DatumList *observed) {
    Text text = {.arena = arena};
    text_append(&text, "declare void @observe(...)\n");
    for (size_t i = 0; i < bodies->count; i++)
        text_format(&text, "define void @trial%zu() {\n%s\nret void\n}\n", i, bodies->items[i]);
    Module module = module_open(arena, target, "", text_string(&text));
    if (module_verify(arena, &module))
        run_passes(arena, &module);
    for (size_t i = 0; i < bodies->count && !module.error; i++)
        observed[i] = read_observed(arena, LLVMGetNamedFunction(module.module, arena_format(arena, "trial%zu", i)),
                                    LLVMGetNamedFunction(module.module, "observe"));
    module_close(&module);
    return module.error;
}
