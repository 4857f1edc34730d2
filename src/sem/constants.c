#include "sem/constants.h"

#include "sem/operators.h"

static Value call_signed(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    if (arguments[0].kind != VALUE_OBJECT)
        interpreter_fail(interpreter, "signed() takes the name of a constant, whose type says where its sign is");
    return scope_find_own(arguments[0].object, name_of("signed"))->value;
}

static Value count_bits(Interpreter *interpreter, TermOp op, Integer integer) {
    return value_integer(integer_of(interpreter->terms, term_unary(interpreter->terms, op, integer.term), false));
}

static Value call_popcount(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Integer x = value_to_integer(interpreter, arguments[0]);
    interpreter_hazard(interpreter, integer_is_negative(interpreter->terms, x),
                       "popcount of a negative number is undefined");
    return count_bits(interpreter, TERM_POPCOUNT, x);
}

static Value call_ctz(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Integer x = value_to_integer(interpreter, arguments[0]);
    interpreter_hazard(interpreter, term_equal_number(interpreter->terms, x.term, 0), "ctz of 0 is undefined");
    return count_bits(interpreter, TERM_CTZ, x);
}

// Rounds down.
static Value call_log2(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Integer x = value_to_integer(interpreter, arguments[0]);
    Terms *terms = interpreter->terms;
    interpreter_hazard(interpreter, integer_less(terms, x, integer_number(terms, 1)),
                       "log2 of 0 or of a negative number is undefined");
    Term *zeros = term_unary(terms, TERM_CLZ, x.term);
    Term *highest = term_subtract(terms, term_number(terms, zeros->width, x.term->width - 1), zeros);
    return value_integer(integer_of(terms, term_extract(terms, highest, 0, bits_needed(x.term->width - 1)), false));
}

static Value call_mask(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Integer length = value_to_integer(interpreter, arguments[0]);
    Terms *terms = interpreter->terms;
    interpreter_hazard(interpreter, term_not(terms, integer_within(terms, length, 0, INTEGER_LARGEST_SHIFT)),
                       "a mask of fewer than 0 or more than 256 bits is undefined");
    unsigned width = (unsigned)MIN(bits_low_mask(length.term->width), (uint64_t)INTEGER_LARGEST_SHIFT);
    Term *above = term_binary(terms, TERM_SHL, term_number(terms, width, -1), length.term);
    return value_integer(integer_of(terms, term_not(terms, above), false));
}

// x > 0 && (x & (x + step)) == 0
static Value is_positive_and_disjoint(Interpreter *interpreter, Value value, int64_t step) {
    Integer x = value_to_integer(interpreter, value);
    Terms *terms = interpreter->terms;
    Term *disjoint = term_equal_number(terms, term_and(terms, x.term, term_add_number(terms, x.term, step)), 0);
    return value_truth(term_and(terms, integer_less(terms, integer_number(terms, 0), x), disjoint));
}

static Value call_is_pow2(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return is_positive_and_disjoint(interpreter, arguments[0], -1);
}

static Value call_is_low_mask(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return is_positive_and_disjoint(interpreter, arguments[0], 1);
}

static Value pick_if_less(Interpreter *interpreter, Value a, Value b, Value then, Value otherwise) {
    Value less = operator_binary(interpreter, OPERATOR_LESS, a, b);
    if (less.kind == VALUE_BOOLEAN)
        return value_meaning(less.number ? then : otherwise);
    return operator_select(interpreter, less.term, then, otherwise);
}

static Value call_min(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return pick_if_less(interpreter, arguments[0], arguments[1], arguments[0], arguments[1]);
}

static Value call_max(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return pick_if_less(interpreter, arguments[0], arguments[1], arguments[1], arguments[0]);
}

static Value call_abs(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Value negated = operator_unary(interpreter, OPERATOR_NEGATE, arguments[0]);
    return pick_if_less(interpreter, arguments[0], value_number(0), negated, arguments[0]);
}

static const Builtin FUNCTIONS[] = {
    {"signed", 1, 1, call_signed},
    {"popcount", 1, 1, call_popcount},
    {"ctz", 1, 1, call_ctz},
    {"log2", 1, 1, call_log2},
    {"mask", 1, 1, call_mask},
    {"is_pow2", 1, 1, call_is_pow2},
    {"is_low_mask", 1, 1, call_is_low_mask},
    {"min", 2, 2, call_min},
    {"max", 2, 2, call_max},
    {"abs", 1, 1, call_abs},
    {0},
};

Constants *constants_create(Arena *arena, Terms *terms, Diagnostics *diagnostics) {
    Constants *constants = ARENA_NEW(arena, Constants);
    constants->interpreter = (Interpreter){.arena = arena, .diagnostics = diagnostics, .terms = terms};
    constants->interpreter.hazards = &constants->hazards;
    Scope *functions = scope_create(arena, NULL);
    scope_define_builtins(arena, functions, FUNCTIONS);
    constants->scope = scope_create(arena, functions);
    return constants;
}

void constants_define(Constants *constants, const char *name, Term *bits) {
    Interpreter *interpreter = &constants->interpreter;
    Arena *arena = interpreter->arena;
    Scope *readings = scope_create(arena, constants->scope);
    scope_define(arena, readings, name_of("means"), value_integer(integer_of(interpreter->terms, bits, false)));
    scope_define(arena, readings, name_of("signed"), value_integer(integer_of(interpreter->terms, bits, true)));
    scope_define(arena, constants->scope, name_of(name), value_object(readings));
}

void constants_define_number(Constants *constants, const char *name, int64_t number) {
    scope_define(constants->interpreter.arena, constants->scope, name_of(name), value_number(number));
}

bool constants_has(Constants *constants, const char *name) {
    return scope_find(constants->scope, name_of(name)) != NULL;
}

static bool check_name(Constants *constants, const Expression *name, const Expression *call) {
    Diagnostics *diagnostics = constants->interpreter.diagnostics;
    const char *text = name->name.text;
    const Binding *binding = scope_find(constants->scope, name->name);
    const Builtin *function = binding && binding->value.kind == VALUE_BUILTIN ? binding->value.builtin : NULL;
    if (!binding)
        diagnostics_error(diagnostics, name->position, "undefined %s '%s'%s", call ? "function" : "name", text,
                          scope_suggest(constants->interpreter.arena, constants->scope, text));
    else if (!call != !function)
        diagnostics_error(diagnostics, name->position, "'%s' is %s function", text, function ? "a" : "not a");
    else if (call && call->operands.count - 1 != function->fewest_arguments)
        diagnostics_error(diagnostics, name->position, "%s takes %u argument%s", text, function->fewest_arguments,
                          function->fewest_arguments == 1 ? "" : "s");
    else
        return true;
    return false;
}

bool constants_check(Constants *constants, const Expression *expression, const char *index) {
    if (expression->kind == EXPRESSION_NAME)
        return (index && strcmp(expression->name.text, index) == 0) || check_name(constants, expression, NULL);
    bool is_call = expression->kind == EXPRESSION_CALL;
    bool is_good = !is_call || check_name(constants, expression->operands.items[0], expression);
    for (size_t i = is_call; i < expression->operands.count; i++)
        is_good &= constants_check(constants, expression->operands.items[i], index);
    return is_good;
}

Value constants_value(Constants *constants, const Expression *expression) {
    return value_meaning(interpreter_evaluate(&constants->interpreter, constants->scope, expression));
}

Integer constants_evaluate(Constants *constants, const Expression *expression) {
    return value_to_integer(&constants->interpreter, constants_value(constants, expression));
}

Integer constants_evaluate_lane(Constants *constants, const Expression *expression, const char *index, unsigned lane) {
    Interpreter *interpreter = &constants->interpreter;
    Scope *scope = scope_create(interpreter->arena, constants->scope);
    scope_define(interpreter->arena, scope, name_of(index), value_number(lane));
    return value_to_integer(interpreter, interpreter_evaluate(interpreter, scope, expression));
}
