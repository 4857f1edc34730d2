#include "function/fast_math.h"

#include "base/text.h"
#include "ir/operations.h"

// Arithmetic and comparisons. What only moves a number, as a `select` does, may still be given a NaN.
static const char *const OPERATIONS[] = {"fadd",   "fsub",     "fmul",         "fdiv",      "frem",
                                         "fcmp *", "llvm.fma", "llvm.fmuladd", "llvm.sqrt", "llvm.m??num"};

static const struct {
    const char *option;
    const char *flag;
} MODES[] = {{"fp-contract", "contract"},
             {"no-nans-fp-math", "nnan"},
             {"no-infs-fp-math", "ninf"},
             {"no-signed-zeros-fp-math", "nsz"}};

// As in llc, an attribute overrides the option of its name.
static bool is_on(const Function *function, const char *option) {
    const char *value = map_get_string(&function->ir->attributes, option);
    return value ? text_equal(value, "true") : text_list_contains(&function->float_options, option);
}

static bool takes(const IrInstruction *instruction, const char *flag) {
    const char *name = instruction->opcode == IR_DEFINED ? instruction->operation->name : "";
    if (text_equal(flag, "contract"))
        return text_equal(name, "fadd") || text_equal(name, "fsub") || text_equal(name, "fmul");
    bool found = text_equal(flag, "nsz") && text_equal(name, "select");
    for (size_t i = 0; i < COUNT_OF(OPERATIONS); i++)
        found |= text_matches_wildcards(name, OPERATIONS[i]);
    return found;
}

const Function *fast_math_expand(Arena *arena, const Function *function) {
    StringList flags = {0};
    for (size_t i = 0; i < COUNT_OF(MODES); i++)
        if (is_on(function, MODES[i].option))
            VECTOR_PUSH(arena, &flags, MODES[i].flag);
    if (!flags.count || function->unsupported || ir_is_strict(function->ir))
        return function;
    IrFunction *ir = arena_copy(arena, function->ir, sizeof *ir);
    IrCode *code = &ir->code;
    code->instructions.capacity = code->instructions.count;
    code->instructions.items =
        arena_copy(arena, code->instructions.items, code->instructions.count * sizeof(IrInstruction));
    VECTOR_EACH (instruction, &code->instructions) {
        StringList all = {0};
        VECTOR_EACH (flag, &instruction->flags)
            VECTOR_PUSH(arena, &all, *flag);
        VECTOR_EACH (flag, &flags)
            if (takes(instruction, *flag))
                VECTOR_PUSH(arena, &all, *flag);
        instruction->flags = all;
    }
    Function *expanded = arena_copy(arena, function, sizeof *function);
    expanded->ir = ir;
    return expanded;
}
