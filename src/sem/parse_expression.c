// The expression half of syntax.h.
#include "sem/syntax.h"

#include "base/map.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

enum {
    UNARY = 0,
    LONGEST_NUMBER = 1300,
    LONGEST_CHAIN = 1000, // Of binary operators, each of which deepens the tree.
};

// An operator comes before any whose spelling is a prefix of its own.
static const struct {
    const char *spelling;
    Operator operation;
    unsigned precedence;
} OPERATORS[] = {
    {"||", OPERATOR_OR_ELSE, 1},
    {"&&", OPERATOR_AND_THEN, 2},
    {"|", OPERATOR_OR, 3},
    {"^", OPERATOR_XOR, 4},
    {"&", OPERATOR_AND, 5},
    {"==", OPERATOR_EQUAL, 6},
    {"!=", OPERATOR_NOT_EQUAL, 6},
    {"<<", OPERATOR_SHIFT_LEFT, 8},
    {">>", OPERATOR_SHIFT_RIGHT, 8},
    {"<=", OPERATOR_LESS_EQUAL, 7},
    {">=", OPERATOR_GREATER_EQUAL, 7},
    {"<", OPERATOR_LESS, 7},
    {">", OPERATOR_GREATER, 7},
    {"+", OPERATOR_ADD, 9},
    {"-", OPERATOR_SUBTRACT, 9},
    {"*", OPERATOR_MULTIPLY, 10},
    {"/", OPERATOR_DIVIDE, 10},
    {"%", OPERATOR_REMAINDER, 10},
    {"-", OPERATOR_NEGATE, UNARY},
    {"~", OPERATOR_COMPLEMENT, UNARY},
    {"!", OPERATOR_NOT, UNARY},
};

typedef enum {
    DIALECT_FULL,
    DIALECT_ARITHMETIC,
} Dialect;

static Expression *parse_expression(Scanner *scanner, Dialect dialect);

Name name_of(const char *text) {
    return (Name){text, hash_bytes(text, strlen(text))};
}

static Expression *create(Scanner *scanner, ExpressionKind kind, Position position, Expression *first) {
    Expression *expression = ARENA_NEW(scanner->arena, Expression);
    *expression = (Expression){.kind = kind, .position = position};
    if (first)
        VECTOR_PUSH(scanner->arena, &expression->operands, first);
    return expression;
}

static void add_operand(Scanner *scanner, Expression *expression, Expression *operand) {
    VECTOR_PUSH(scanner->arena, &expression->operands, operand);
}

// Only the full dialect continues lines, so that in a rule a missing bracket is reported on its own line.
static void open_bracket(Scanner *scanner, const char *bracket, Dialect dialect) {
    scanner_expect(scanner, bracket);
    scanner->open_brackets += dialect == DIALECT_FULL;
}

static void close_bracket(Scanner *scanner, const char *bracket, Dialect dialect) {
    scanner_expect(scanner, bracket);
    scanner->open_brackets -= dialect == DIALECT_FULL;
}

static void continue_line(Scanner *scanner, Dialect dialect) {
    if (dialect == DIALECT_FULL)
        scanner_skip_blank_lines(scanner);
}

// number = digit+ | "0x" hex-digit+ | "0b" binary-digit+
static Expression *parse_number(Scanner *scanner) {
    Expression *number = create(scanner, EXPRESSION_NUMBER, scanner_position(scanner), NULL);
    const char *word = scanner_word(scanner, "", "a number");
    int prefix = word[0] == '0' ? tolower((unsigned char)word[1]) : 0;
    int base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : 10;
    const char *digits = base == 10 ? word : word + 2;
    const char *allowed = base == 16 ? "0123456789abcdefABCDEF" : base == 2 ? "01" : "0123456789";
    if (!*digits || digits[strspn(digits, allowed)])
        diagnostics_fail(scanner->diagnostics, number->position, "'%s' is not a number", word);
    if (base == 10 && prefix)
        diagnostics_fail(scanner->diagnostics, number->position,
                         "'%s' could be octal or decimal; write it with no leading zero, or with 0x", word);
    if (strlen(digits) > LONGEST_NUMBER)
        diagnostics_fail(scanner->diagnostics, number->position, "a number has at most %d digits", LONGEST_NUMBER);
    errno = 0;
    number->number = strtoll(digits, NULL, base);
    if (errno == ERANGE)
        number->name = name_of(word);
    return number;
}

// string = '"' (character | "${" expression "}")* '"'
static Expression *parse_string(Scanner *scanner) {
    Expression *string = create(scanner, EXPRESSION_STRING, scanner_position(scanner), NULL);
    scanner_expect(scanner, "\"");
    for (;;) {
        const char *start = scanner->source->text + scanner->offset;
        size_t length = 0;
        while (!strchr("\"\n", start[length]) && !text_starts_with(start + length, "${"))
            length++;
        Expression *text = create(scanner, EXPRESSION_TEXT, string->position, NULL);
        text->name.text = arena_string(scanner->arena, start, length);
        add_operand(scanner, string, text);
        scanner_advance(scanner, length);
        if (start[length] == '"') {
            scanner_advance(scanner, 1);
            return string;
        }
        if (start[length] != '$')
            diagnostics_fail(scanner->diagnostics, string->position, "this string does not end on its line");
        scanner_expect(scanner, "${");
        add_operand(scanner, string, parse_expression(scanner, DIALECT_FULL));
        scanner_expect(scanner, "}");
    }
}

// names = name | "(" (name ("," name)*)? ")"
Names syntax_parse_names(Scanner *scanner) {
    Names names = {0};
    if (!scanner_at(scanner, "(")) {
        VECTOR_PUSH(scanner->arena, &names, name_of(scanner_name(scanner, "a name")));
        return names;
    }
    open_bracket(scanner, "(", DIALECT_FULL);
    if (!scanner_at(scanner, ")")) {
        do
            VECTOR_PUSH(scanner->arena, &names, name_of(scanner_name(scanner, "a name")));
        while (scanner_accept(scanner, ","));
    }
    close_bracket(scanner, ")", DIALECT_FULL);
    return names;
}

static Expression *parse_more_items(Scanner *scanner, Expression *first) {
    if (!scanner_at(scanner, ","))
        return first;
    Expression *list = create(scanner, EXPRESSION_LIST, first->position, first);
    while (scanner_accept(scanner, ",")) {
        continue_line(scanner, DIALECT_FULL);
        add_operand(scanner, list, parse_expression(scanner, DIALECT_FULL));
    }
    return list;
}

// items = expression ("," expression)*
Expression *syntax_parse_items(Scanner *scanner) {
    return parse_more_items(scanner, parse_expression(scanner, DIALECT_FULL));
}

// loop = names "in" (expression ("..<" | "..") expression | items)
Expression *syntax_parse_loop(Scanner *scanner, Names *names) {
    *names = syntax_parse_names(scanner);
    scanner_expect(scanner, "in");
    continue_line(scanner, DIALECT_FULL);
    Expression *first = parse_expression(scanner, DIALECT_FULL);
    if (!scanner_accept(scanner, ".."))
        return parse_more_items(scanner, first);
    Expression *range = create(scanner, EXPRESSION_RANGE, first->position, first);
    range->number = !scanner_accept(scanner, "<");
    add_operand(scanner, range, parse_expression(scanner, DIALECT_FULL));
    return range;
}

// list = "[" (expression ("," expression)* | expression "for" loop)? "]"
static Expression *parse_list(Scanner *scanner) {
    Expression *list = create(scanner, EXPRESSION_LIST, scanner_position(scanner), NULL);
    open_bracket(scanner, "[", DIALECT_FULL);
    while (!scanner_at(scanner, "]")) {
        add_operand(scanner, list, parse_expression(scanner, DIALECT_FULL));
        if (list->operands.count == 1 && scanner_accept(scanner, "for")) {
            list->kind = EXPRESSION_COMPREHENSION;
            add_operand(scanner, list, syntax_parse_loop(scanner, &list->names));
            break;
        }
        if (!scanner_accept(scanner, ","))
            break;
    }
    close_bracket(scanner, "]", DIALECT_FULL);
    return list;
}

static bool at_lambda(Scanner *scanner) {
    const char *rest = scanner_rest(scanner);
    if (*rest == '(') {
        rest += 1 + text_word_length(rest + 1, ", ");
        if (*rest++ != ')')
            return false;
    }
    rest += text_word_length(rest, "");
    return text_starts_with(rest + strspn(rest, " "), "=>");
}

// lambda = names "=>" expression
static Expression *parse_lambda(Scanner *scanner) {
    Expression *lambda = create(scanner, EXPRESSION_LAMBDA, scanner_position(scanner), NULL);
    lambda->names = syntax_parse_names(scanner);
    scanner_expect(scanner, "=>");
    continue_line(scanner, DIALECT_FULL);
    add_operand(scanner, lambda, parse_expression(scanner, DIALECT_FULL));
    return lambda;
}

// primary = number | name | string | list | "(" items ")"
static Expression *parse_primary(Scanner *scanner, Dialect dialect) {
    char next = scanner_peek(scanner);
    if (isdigit((unsigned char)next))
        return parse_number(scanner);
    if (dialect == DIALECT_FULL && (next == '"' || next == '['))
        return next == '"' ? parse_string(scanner) : parse_list(scanner);
    if (next == '(') {
        open_bracket(scanner, "(", dialect);
        Expression *inner = dialect == DIALECT_FULL ? syntax_parse_items(scanner) : parse_expression(scanner, dialect);
        close_bracket(scanner, ")", dialect);
        return inner;
    }
    Expression *name = create(scanner, EXPRESSION_NAME, scanner_position(scanner), NULL);
    name->name = name_of(scanner_name(scanner, "an expression"));
    return name;
}

// arguments = "(" (expression ("," expression)*)? ")"
static void parse_arguments(Scanner *scanner, Expression *call, Dialect dialect) {
    open_bracket(scanner, "(", dialect);
    if (!scanner_at(scanner, ")")) {
        do
            add_operand(scanner, call, parse_expression(scanner, dialect));
        while (scanner_accept(scanner, ","));
    }
    close_bracket(scanner, ")", dialect);
}

// In assembly, `C(%base)` and `C(,%index,4)` are a displacement before an address, and no call.
static bool at_arguments(Scanner *scanner) {
    const char *rest = scanner_rest(scanner);
    return *rest == '(' && !strchr("%,", rest[1 + strspn(rest + 1, " \t")]);
}

// suffix = arguments | "." name arguments? | "[" expression (":" expression)? "]"
static Expression *parse_suffix(Scanner *scanner, Expression *base, Dialect dialect) {
    if (at_arguments(scanner) && (dialect == DIALECT_FULL || base->kind == EXPRESSION_NAME)) {
        Expression *call = create(scanner, EXPRESSION_CALL, base->position, base);
        parse_arguments(scanner, call, dialect);
        return call;
    }
    if (dialect == DIALECT_FULL && !scanner_at(scanner, "..") && scanner_accept(scanner, ".")) {
        Expression *member = create(scanner, EXPRESSION_MEMBER, scanner_position(scanner), base);
        member->name = name_of(scanner_name(scanner, "a name"));
        if (at_arguments(scanner)) {
            member->kind = EXPRESSION_METHOD;
            parse_arguments(scanner, member, dialect);
        }
        return member;
    }
    if (dialect != DIALECT_FULL || !scanner_at(scanner, "["))
        return NULL;
    Expression *index = create(scanner, EXPRESSION_INDEX, scanner_position(scanner), base);
    open_bracket(scanner, "[", dialect);
    add_operand(scanner, index, parse_expression(scanner, dialect));
    if (scanner_accept(scanner, ":")) {
        index->kind = EXPRESSION_SLICE;
        add_operand(scanner, index, parse_expression(scanner, dialect));
    }
    close_bracket(scanner, "]", dialect);
    return index;
}

// unary = ("-" | "~" | "!" | "+") unary | primary suffix*
static Expression *parse_unary(Scanner *scanner, Dialect dialect) {
    unsigned depth = scanner->depth;
    scanner_descend(scanner);
    Position position = scanner_position(scanner);
    Expression *result = scanner_accept(scanner, "+") ? parse_unary(scanner, dialect) : NULL;
    for (size_t i = 0; i < COUNT_OF(OPERATORS) && !result; i++) {
        if (OPERATORS[i].precedence == UNARY && scanner_accept(scanner, OPERATORS[i].spelling)) {
            result = create(scanner, EXPRESSION_UNARY, position, parse_unary(scanner, dialect));
            result->operation = OPERATORS[i].operation;
        }
    }
    if (!result) {
        result = parse_primary(scanner, dialect);
        for (Expression *longer; (longer = parse_suffix(scanner, result, dialect)); scanner_descend(scanner))
            result = longer;
    }
    scanner->depth = depth;
    return result;
}

// binary = unary (operator unary)*, with C's precedence
static Expression *parse_binary(Scanner *scanner, Dialect dialect, unsigned weakest) {
    Expression *left = parse_unary(scanner, dialect);
    for (unsigned length = 0; length < LONGEST_CHAIN; length++) {
        size_t i = 0;
        while (i < COUNT_OF(OPERATORS) && !scanner_at(scanner, OPERATORS[i].spelling))
            i++;
        if (i == COUNT_OF(OPERATORS) || OPERATORS[i].precedence < weakest)
            return left;
        left = create(scanner, EXPRESSION_BINARY, scanner_position(scanner), left);
        left->operation = OPERATORS[i].operation;
        scanner_expect(scanner, OPERATORS[i].spelling);
        continue_line(scanner, dialect);
        add_operand(scanner, left, parse_binary(scanner, dialect, OPERATORS[i].precedence + 1));
    }
    diagnostics_fail(scanner->diagnostics, left->position, "an expression has at most %d operators in a row",
                     LONGEST_CHAIN);
}

// expression = lambda | binary ("?" expression ":" expression)?
static Expression *parse_expression(Scanner *scanner, Dialect dialect) {
    scanner_descend(scanner);
    bool is_lambda = dialect == DIALECT_FULL && at_lambda(scanner);
    Expression *result = is_lambda ? parse_lambda(scanner) : parse_binary(scanner, dialect, 1);
    if (scanner_at(scanner, "?")) {
        result = create(scanner, EXPRESSION_CONDITIONAL, scanner_position(scanner), result);
        for (unsigned arm = 0; arm < 2; arm++) {
            scanner_expect(scanner, arm == 0 ? "?" : ":");
            continue_line(scanner, dialect);
            add_operand(scanner, result, parse_expression(scanner, dialect));
        }
    }
    scanner_ascend(scanner);
    return result;
}

Expression *syntax_parse_expression(Scanner *scanner) {
    return parse_expression(scanner, DIALECT_FULL);
}

Expression *syntax_parse_arithmetic(Scanner *scanner) {
    return parse_expression(scanner, DIALECT_ARITHMETIC);
}

Expression *syntax_parse_arithmetic_operand(Scanner *scanner) {
    return parse_unary(scanner, DIALECT_ARITHMETIC);
}
