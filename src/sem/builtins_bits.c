// Built-in functions on bits and lists.
#include "sem/builtins.h"

#include "base/text.h"
#include "sem/host.h"
#include "sem/operators.h"

static Value call_width(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return value_number(value_width(interpreter, arguments[0]));
}

static Value call_length(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return value_number((int64_t)value_to_list(interpreter, arguments[0])->count);
}

// bits(w, x) cuts an integer, or bits that are at least as wide.
static Value call_bits(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    unsigned width = value_to_width(interpreter, arguments[0]);
    Value value = value_load(interpreter, arguments[1]);
    if (value.kind == VALUE_BITS && value.term->width > width)
        return value_bits(term_extract(interpreter->terms, value.term, 0, width));
    return value_bits(value_to_sized_bits(interpreter, value, width));
}

static Value extend(Interpreter *interpreter, const Value *arguments, Term *(*how)(Terms *, Term *, unsigned)) {
    Term *bits = value_to_bits(interpreter, arguments[0]);
    unsigned width = (unsigned)value_to_number(interpreter, arguments[1], bits->width, WIDEST_VALUE);
    return value_bits(how(interpreter->terms, bits, width));
}

static Value call_zext(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return extend(interpreter, arguments, term_zero_extend);
}

static Value call_sext(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return extend(interpreter, arguments, term_sign_extend);
}

static Value read_as_integer(Interpreter *interpreter, Value value, bool is_signed) {
    Term *bits = value_to_bits(interpreter, value);
    return value_integer(integer_of(interpreter->terms, bits, is_signed));
}

static Value call_signed(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return read_as_integer(interpreter, arguments[0], true);
}

static Value call_unsigned(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return read_as_integer(interpreter, arguments[0], false);
}

static Value call_lane(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return operator_lane(interpreter, arguments[0], arguments[1], arguments[2]);
}

// The highest part comes first, as in a manual.
static Value call_concat(Interpreter *interpreter, const Value *arguments, size_t count) {
    ValueList parts = {0};
    while (count--)
        VECTOR_PUSH(interpreter->arena, &parts, arguments[count]);
    return value_bits(value_to_bits(interpreter, value_list(interpreter->arena, parts)));
}

static Value call_ashr(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Term *bits = value_to_bits(interpreter, arguments[0]);
    Terms *terms = interpreter->terms;
    Integer amount = value_to_amount(interpreter, arguments[1]);
    Term *all_sign = term_fill(terms, term_sign(terms, bits), bits->width);
    Term *shifted = term_binary(terms, TERM_ASHR, bits, amount.term);
    return value_bits(term_ite(terms, integer_is_negative(terms, amount), all_sign, shifted));
}

static Value count_bits(Interpreter *interpreter, Value value, TermOp op) {
    Term *bits = value_to_bits(interpreter, value);
    return value_integer(integer_of(interpreter->terms, term_unary(interpreter->terms, op, bits), false));
}

static Value call_popcount(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return count_bits(interpreter, arguments[0], TERM_POPCOUNT);
}

static Value call_clz(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return count_bits(interpreter, arguments[0], TERM_CLZ);
}

static Value call_ctz(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return count_bits(interpreter, arguments[0], TERM_CTZ);
}

// Whether a condition is known while the definition runs, so that it can take a shorter way to the same result.
static Value call_known(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Value value = value_load(interpreter, arguments[0]);
    bool is_term = value.kind == VALUE_BITS || value.kind == VALUE_TRUTH;
    bool is_known = is_term ? term_is_constant(value.term) : value.kind != VALUE_INTEGER;
    // What is a constant in one line of assembly, such as an immediate, may be arbitrary in a rule.
    const Term *argument = is_term                       ? value.term
                           : value.kind == VALUE_INTEGER ? value.integer.term
                           : value.kind == VALUE_NUMBER  ? term_number(interpreter->terms, WORD_BITS, value.number)
                                                         : NULL;
    return value_boolean(is_known != host_takes_shortcut(interpreter, argument));
}

// The brackets keep it apart from memory.
static const char *function_name(Interpreter *interpreter, Value name) {
    return arena_format(interpreter->arena, "%s()", value_to_string(interpreter, name));
}

// uninterpreted(name, w, x, ...) is some function of its arguments, the same wherever the name is used.
static Value call_uninterpreted(Interpreter *interpreter, const Value *arguments, size_t count) {
    const char *name = function_name(interpreter, arguments[0]);
    unsigned width = value_to_width(interpreter, arguments[1]);
    TermList operands = {0};
    for (size_t i = 2; i < count; i++)
        VECTOR_PUSH(interpreter->arena, &operands, value_to_bits(interpreter, arguments[i]));
    return value_bits(term_apply(interpreter->terms, name, width, operands.items, operands.count));
}

// arguments_of(name, x) lists what that uninterpreted function was given, if x is plainly its result.
static Value call_arguments_of(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    const char *name = function_name(interpreter, arguments[0]);
    const Term *result = value_to_bits(interpreter, arguments[1]);
    if (interpreter->host && interpreter->host->shortcuts) // An arbitrary register is never plainly such a result.
        host_refuse(interpreter->host, "a dependence on arguments_of()");
    ValueList given = {0};
    for (unsigned i = 0; result->op == TERM_APPLY && text_equal(result->name, name) && i < result->count; i++)
        VECTOR_PUSH(interpreter->arena, &given, value_bits(result->operands[i]));
    return value_list(interpreter->arena, given);
}

const Builtin BIT_BUILTINS[] = {
    {"width", 1, 1, call_width},
    {"length", 1, 1, call_length},
    {"bits", 2, 2, call_bits},
    {"zext", 2, 2, call_zext},
    {"sext", 2, 2, call_sext},
    {"signed", 1, 1, call_signed},
    {"unsigned", 1, 1, call_unsigned},
    {"lane", 3, 3, call_lane},
    {"concat", 1, ANY_NUMBER_OF_ARGUMENTS, call_concat},
    {"ashr", 2, 2, call_ashr},
    {"popcount", 1, 1, call_popcount},
    {"clz", 1, 1, call_clz},
    {"ctz", 1, 1, call_ctz},
    {"known", 1, 1, call_known},
    {"uninterpreted", 3, ANY_NUMBER_OF_ARGUMENTS, call_uninterpreted},
    {"arguments_of", 2, 2, call_arguments_of},
    {0},
};
