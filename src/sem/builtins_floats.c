// Built-in functions on floating-point numbers, which are bits of 16, 32 or 64.
#include "sem/builtins.h"

#include "sem/host.h"
#include "term/floating.h"

static unsigned check_format(Interpreter *interpreter, unsigned width) {
    if (width != 16 && width != 32 && width != 64)
        interpreter_fail(interpreter, "a floating-point number has 16, 32 or 64 bits, but this has %u", width);
    return width;
}

static TermList floats(Interpreter *interpreter, const Value *arguments, size_t count) {
    unsigned width = check_format(interpreter, value_width(interpreter, arguments[0]));
    TermList operands = {0};
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(interpreter->arena, &operands, value_to_sized_bits(interpreter, arguments[i], width));
    return operands;
}

static void note_use(Interpreter *interpreter, TermOp op) {
    Host *host = interpreter->host;
    if (host)
        host->environment.last_use = host->trace.count;
    if (host && op != TERM_FNAN && op != TERM_FISNAN && op != TERM_FFROM_SIGNED)
        host->last_float_step = host->trace.count;
}

// The mode is a number, or two bits that need not be known. With no mode, the operation rounds to nearest.
static Term *rounded(Interpreter *interpreter, TermOp op, unsigned width, TermList operands, const Value *mode) {
    Terms *terms = interpreter->terms;
    note_use(interpreter, op);
    Value how = mode ? value_load(interpreter, *mode) : value_number(ROUND_NEAREST);
    if (how.kind == VALUE_NUMBER) {
        bool to_integer = op == TERM_FROUND || op == TERM_FTO_SIGNED;
        int64_t number = value_to_number(interpreter, how, 0, to_integer ? ROUND_NEAREST_AWAY : ROUND_TO_ZERO);
        return term_make(terms, op, width, (unsigned)number, operands.items, operands.count);
    }
    TermList results = {0};
    for (unsigned number = ROUND_NEAREST; number <= ROUND_TO_ZERO; number++)
        VECTOR_PUSH(interpreter->arena, &results, term_make(terms, op, width, number, operands.items, operands.count));
    return term_choose(terms, &results, value_to_sized_bits(interpreter, how, 2));
}

static const Value *optional(const Value *arguments, size_t count, size_t index) {
    return index < count ? &arguments[index] : NULL;
}

static Value arithmetic(Interpreter *interpreter, TermOp op, size_t arity, const Value *arguments, size_t count) {
    TermList operands = floats(interpreter, arguments, arity);
    return value_bits(rounded(interpreter, op, operands.items[0]->width, operands, optional(arguments, count, arity)));
}

static Value call_add(Interpreter *interpreter, const Value *arguments, size_t count) {
    return arithmetic(interpreter, TERM_FADD, 2, arguments, count);
}

static Value call_multiply(Interpreter *interpreter, const Value *arguments, size_t count) {
    return arithmetic(interpreter, TERM_FMUL, 2, arguments, count);
}

static Value call_divide(Interpreter *interpreter, const Value *arguments, size_t count) {
    return arithmetic(interpreter, TERM_FDIV, 2, arguments, count);
}

static Value call_fma(Interpreter *interpreter, const Value *arguments, size_t count) {
    return arithmetic(interpreter, TERM_FMA, 3, arguments, count);
}

static Value call_sqrt(Interpreter *interpreter, const Value *arguments, size_t count) {
    return arithmetic(interpreter, TERM_FSQRT, 1, arguments, count);
}

static Value call_round(Interpreter *interpreter, const Value *arguments, size_t count) {
    return arithmetic(interpreter, TERM_FROUND, 1, arguments, count);
}

static Value call_flush(Interpreter *interpreter, const Value *arguments, size_t count) {
    return arithmetic(interpreter, TERM_FFLUSH, 1, arguments, count);
}

static Value call_with_nan(Interpreter *interpreter, const Value *arguments, size_t count) {
    Value value = arithmetic(interpreter, TERM_FNAN, 2, arguments, count);
    Host *host = interpreter->host;
    return host && host->note_nan ? value_bits(host->note_nan(host, value_to_bits(interpreter, value))) : value;
}

static Value call_convert(Interpreter *interpreter, const Value *arguments, size_t count) {
    unsigned width = check_format(interpreter, value_to_width(interpreter, arguments[1]));
    TermList operand = floats(interpreter, arguments, 1);
    return value_bits(rounded(interpreter, TERM_FCONVERT, width, operand, optional(arguments, count, 2)));
}

static Value call_from_integer(Interpreter *interpreter, const Value *arguments, size_t count) {
    Integer integer = value_to_integer(interpreter, arguments[0]);
    unsigned width = check_format(interpreter, value_to_width(interpreter, arguments[1]));
    Term *bits = integer_bits(interpreter->terms, integer, integer.term->width + !integer.is_signed);
    TermList operand = {.items = &bits, .count = 1};
    return value_bits(rounded(interpreter, TERM_FFROM_SIGNED, width, operand, optional(arguments, count, 2)));
}

// Two spare bits keep a result that is out of range for `w` bits, signed or unsigned, out of range.
static Value call_to_integer(Interpreter *interpreter, const Value *arguments, size_t count) {
    unsigned width = value_to_width(interpreter, arguments[1]) + 2;
    TermList operand = floats(interpreter, arguments, 1);
    Term *bits = rounded(interpreter, TERM_FTO_SIGNED, width, operand, optional(arguments, count, 2));
    return value_integer(integer_of(interpreter->terms, bits, true));
}

static Value predicate(Interpreter *interpreter, TermOp op, const Value *arguments, size_t count) {
    TermList operands = floats(interpreter, arguments, count);
    note_use(interpreter, op);
    return value_truth(term_make(interpreter->terms, op, 1, 0, operands.items, count));
}

static Value call_equal(Interpreter *interpreter, const Value *arguments, size_t count) {
    return predicate(interpreter, TERM_FEQ, arguments, count);
}

static Value call_less(Interpreter *interpreter, const Value *arguments, size_t count) {
    return predicate(interpreter, TERM_FLT, arguments, count);
}

static Value call_is_nan(Interpreter *interpreter, const Value *arguments, size_t count) {
    return predicate(interpreter, TERM_FISNAN, arguments, count);
}

static bool is_strict(const Interpreter *interpreter) {
    return interpreter->host && interpreter->host->environment.is_strict;
}

// Where every way through a definition is to be checked, the one for `strictfp` has nothing to be compared with.
static bool asks_if_strict(const Interpreter *interpreter) {
    if (interpreter->host && interpreter->host->shortcuts)
        host_refuse(interpreter->host, "a dependence on strictfp");
    return is_strict(interpreter);
}

static Value call_is_strict(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)arguments;
    (void)count;
    return value_boolean(asks_if_strict(interpreter));
}

static Value call_current_mode(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)arguments;
    (void)count;
    if (!asks_if_strict(interpreter))
        return value_number(ROUND_NEAREST);
    interpreter->host->environment.needs_rounding = true;
    return value_number(interpreter->host->environment.rounding);
}

// raises(condition, exception)
static Value call_raises(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    if (!is_strict(interpreter))
        return (Value){0};
    FloatEnvironment *environment = &interpreter->host->environment;
    environment->last_account = interpreter->host->trace.count;
    host_record(interpreter, &environment->raised, value_to_truth(interpreter, arguments[0]),
                value_to_string(interpreter, arguments[1]));
    return (Value){0};
}

const Builtin FLOAT_BUILTINS[] = {
    {"float_add", 2, 3, call_add},
    {"float_multiply", 2, 3, call_multiply},
    {"float_divide", 2, 3, call_divide},
    {"float_fma", 3, 4, call_fma},
    {"float_sqrt", 1, 2, call_sqrt},
    {"float_round", 2, 2, call_round},
    {"float_convert", 2, 3, call_convert},
    {"float_from_integer", 2, 3, call_from_integer},
    {"float_to_integer", 3, 3, call_to_integer},
    {"float_equal", 2, 2, call_equal},
    {"float_less", 2, 2, call_less},
    {"is_nan", 1, 1, call_is_nan},
    {"flush", 1, 1, call_flush},
    {"with_nan", 2, 2, call_with_nan},
    {"is_strict", 0, 0, call_is_strict},
    {"current_mode", 0, 0, call_current_mode},
    {"raises", 2, 2, call_raises},
    {0},
};
