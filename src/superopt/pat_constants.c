// The constants of a pattern. A rule's guard becomes a PatLeaf for each, and an immediate an SDNodeXForm. Either sees
// one node, and so one constant.
#include "superopt/pat.h"

#include <inttypes.h>

static const char *const OPERATORS[] = {
    [OPERATOR_OR_ELSE] = "||",
    [OPERATOR_AND_THEN] = "&&",
    [OPERATOR_OR] = "|",
    [OPERATOR_XOR] = "^",
    [OPERATOR_AND] = "&",
    [OPERATOR_EQUAL] = "==",
    [OPERATOR_NOT_EQUAL] = "!=",
    [OPERATOR_SHIFT_LEFT] = "<<",
    [OPERATOR_SHIFT_RIGHT] = ">>",
    [OPERATOR_LESS_EQUAL] = "<=",
    [OPERATOR_GREATER_EQUAL] = ">=",
    [OPERATOR_LESS] = "<",
    [OPERATOR_GREATER] = ">",
    [OPERATOR_ADD] = "+",
    [OPERATOR_SUBTRACT] = "-",
    [OPERATOR_MULTIPLY] = "*",
    [OPERATOR_DIVIDE] = "/",
    [OPERATOR_REMAINDER] = "%",
    [OPERATOR_NEGATE] = "-",
    [OPERATOR_COMPLEMENT] = "~",
    [OPERATOR_NOT] = "!",
};

// A function of the rules, and the C++ before and after its argument.
static const char *const FUNCTIONS[][3] = {
    {"popcount", "llvm::popcount(uint64_t(", "))"},
    {"ctz", "llvm::countr_zero(uint64_t(", "))"},
    {"log2", "int64_t(Log2_64(", "))"},
    {"is_pow2", "isPowerOf2_64(", ")"},
    {"is_low_mask", "isMask_64(", ")"},
};

static const Expression *parse(Arena *arena, const char *expression) {
    return syntax_parse_arithmetic(&(Scanner){arena, &(Diagnostics){.arena = arena},
                                              .source = source_create(arena, "", expression, strlen(expression))});
}

// Notes the constant that the expression depends on.
static void find_symbol(PatWriter *writer, const Expression *expression, const char **symbol) {
    if (expression->kind == EXPRESSION_NAME && *symbol && !text_equal(*symbol, expression->name.text))
        pat_refuse(writer, "it relates two constants, and a predicate or a transform sees only one");
    if (expression->kind == EXPRESSION_NAME)
        *symbol = expression->name.text;
    for (size_t i = expression->kind == EXPRESSION_CALL; i < expression->operands.count; i++)
        find_symbol(writer, expression->operands.items[i], symbol);
}

static const char *cpp_of(PatWriter *writer, const Expression *expression);

static const char *cpp_operand(PatWriter *writer, const Expression *expression) {
    const char *text = cpp_of(writer, expression);
    return expression->kind == EXPRESSION_BINARY ? arena_format(writer->arena, "(%s)", text) : text;
}

static const char *cpp_of(PatWriter *writer, const Expression *expression) {
    Arena *arena = writer->arena;
    Expression *const *operands = expression->operands.items;
    if (expression->kind == EXPRESSION_NAME)
        return expression->name.text;
    if (expression->kind == EXPRESSION_NUMBER && !expression->name.text)
        return arena_format(arena, "%" PRId64, expression->number);
    if (expression->kind == EXPRESSION_UNARY)
        return arena_format(arena, "%s%s", OPERATORS[expression->operation], cpp_operand(writer, operands[0]));
    if (expression->kind == EXPRESSION_BINARY) {
        bool widens = expression->operation == OPERATOR_SHIFT_LEFT && operands[0]->kind == EXPRESSION_NUMBER;
        return arena_format(arena, widens ? "%sLL %s %s" : "%s %s %s", cpp_operand(writer, operands[0]),
                            OPERATORS[expression->operation], cpp_operand(writer, operands[1]));
    }
    const char *name = expression->kind == EXPRESSION_CALL ? operands[0]->name.text : "";
    if (text_equal(name, "signed"))
        return "N->getSExtValue()";
    if (text_equal(name, "mask")) {
        const char *count = cpp_operand(writer, operands[1]);
        const char *mask = arena_format(arena, "int64_t((uint64_t(1) << %s) - 1)", count);
        bool is_narrow = operands[1]->kind == EXPRESSION_NUMBER && operands[1]->number < WORD_BITS;
        return is_narrow ? mask : arena_format(arena, "(%s < 64 ? %s : -1)", count, mask); // C++ has no shift by 64.
    }
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++)
        if (text_equal(name, FUNCTIONS[i][0]))
            return arena_format(arena, "%s%s%s", FUNCTIONS[i][1], cpp_operand(writer, operands[1]), FUNCTIONS[i][2]);
    return pat_refuse(writer, "an expression of its constants has no C++");
}

// Nothing, if the code reads the constant only as signed.
static const char *declaration_for(Arena *arena, const char *name, const char *code) {
    for (const char *at = code; *at; at += MAX(text_word_length(at, ""), 1U))
        if (text_word_length(at, "") == strlen(name) && text_starts_with(at, name))
            return arena_format(arena, "  int64_t %s = N->getZExtValue();\n", name);
    return "";
}

static void add_conjuncts(PatWriter *writer, const Expression *guard, const char *name, Text *condition) {
    if (guard->kind == EXPRESSION_BINARY && guard->operation == OPERATOR_AND_THEN) {
        VECTOR_EACH (operand, &guard->operands)
            add_conjuncts(writer, *operand, name, condition);
        return;
    }
    const char *symbol = NULL;
    find_symbol(writer, guard, &symbol);
    if (!symbol || !text_equal(symbol, name))
        return;
    bool is_alternative = guard->kind == EXPRESSION_BINARY && guard->operation == OPERATOR_OR_ELSE;
    text_separate(condition, " && ");
    text_append(condition, (is_alternative ? cpp_operand : cpp_of)(writer, guard));
}

// C++ has no exact integers, so a constant must fit a signed one.
static void limit_to_63_bits(PatWriter *writer, const char *name, Text *condition) {
    text_format(condition, "%s >= 0", name);
    for (size_t i = 0; i < writer->rule->constants.count; i++)
        if (text_equal(writer->rule->constants.items[i].name, name) && (int64_t)writer->symbols->examples[i] < 0)
            pat_refuse(writer, "a constant does not fit an int64_t");
}

const char *pat_symbol(PatWriter *writer, const char *name, const char *type) {
    Arena *arena = writer->arena;
    const char *known = map_get_string(&writer->symbol_types, name);
    if (known && !text_equal(known, type))
        return pat_refuse(writer, "one constant would be two nodes, of %s and %s", known, type);
    map_put_string(arena, &writer->symbol_types, name, (void *)type);
    Text condition = {.arena = arena};
    if (text_equal(type, "i64"))
        limit_to_63_bits(writer, name, &condition);
    VECTOR_EACH (guard, &writer->rule->guards)
        add_conjuncts(writer, *guard, name, &condition);
    VECTOR_EACH (limit, &writer->limits)
        add_conjuncts(writer, parse(arena, *limit), name, &condition);
    if (!condition.length)
        return arena_format(arena, "(%s imm:$%s)", type, name);
    if (!known)
        text_format(&writer->records, "def " PAT_STEM "_%s : PatLeaf<(%s imm), [{\n%s  return %s;\n}]>;\n", name, type,
                    declaration_for(arena, name, condition.data), text_string(&condition));
    return arena_format(arena, PAT_STEM "_%s:$%s", name, name);
}

const char *pat_immediate(PatWriter *writer, const char *expression, const char *type) {
    Arena *arena = writer->arena;
    const Expression *parsed = parse(arena, expression);
    const char *symbol = NULL;
    find_symbol(writer, parsed, &symbol);
    if (!symbol) {
        const char *number = opcodes_evaluate(arena, expression);
        return number ? arena_format(arena, "(%s %s)", type, number)
                      : pat_refuse(writer, "%s is no number", expression);
    }
    const char *code = cpp_of(writer, parsed);
    const char *body = arena_format(arena, "%s  return CurDAG->getTargetConstant(uint%s_t(%s), SDLoc(N), MVT::%s);\n",
                                    declaration_for(arena, symbol, code), type + 1, code, type);
    const char *name = map_get_string(&writer->transforms, body);
    if (!name) {
        name = arena_format(arena, PAT_STEM "_xform%zu", writer->transforms.count + 1);
        map_put_string(arena, &writer->transforms, body, (void *)name);
        text_format(&writer->records, "def %s : SDNodeXForm<imm, [{\n%s}]>;\n", name, body);
    }
    return arena_format(arena, "(%s $%s)", name, symbol);
}
