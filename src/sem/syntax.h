// The syntax tree of the semantics language (docs/semantics.md), and its parser. Rule files use its expressions too.
#pragma once

#include "sem/scanner.h"

#include <stdint.h>

typedef struct {
    const char *text;
    uint64_t hash;
} Name;

Name name_of(const char *text);

// The names that a `let`, a `for` or a function binds. With several, a list is taken apart.
typedef VECTOR(Name) Names;

typedef enum {
    OPERATOR_OR_ELSE,
    OPERATOR_AND_THEN,
    OPERATOR_OR,
    OPERATOR_XOR,
    OPERATOR_AND,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_LESS_EQUAL,
    OPERATOR_GREATER_EQUAL,
    OPERATOR_LESS,
    OPERATOR_GREATER,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_NEGATE,
    OPERATOR_COMPLEMENT,
    OPERATOR_NOT,
} Operator;

typedef enum {
    EXPRESSION_NUMBER,        // `number`, or the digits in `name` when it does not fit.
    EXPRESSION_TEXT,          // `name`
    EXPRESSION_STRING,        // The operands, joined.
    EXPRESSION_NAME,          // `name`
    EXPRESSION_UNARY,         // `operation` 0
    EXPRESSION_BINARY,        // 0 `operation` 1
    EXPRESSION_CONDITIONAL,   // 0 ? 1 : 2
    EXPRESSION_CALL,          // 0(1, ...)
    EXPRESSION_METHOD,        // 0.name(1, ...)
    EXPRESSION_MEMBER,        // 0.name
    EXPRESSION_INDEX,         // 0[1]
    EXPRESSION_SLICE,         // 0[1:2]
    EXPRESSION_LIST,          // [0, ...]
    EXPRESSION_RANGE,         // 0 ..< 1, or 0 .. 1 when `number` is 1
    EXPRESSION_COMPREHENSION, // [0 for names in 1]
    EXPRESSION_LAMBDA,        // (names) => 0
} ExpressionKind;

typedef struct Expression Expression;

struct Expression {
    ExpressionKind kind;
    Position position;
    Operator operation;
    int64_t number;
    Name name;
    Names names;
    VECTOR(Expression *) operands;
};

typedef enum {
    STATEMENT_LET,        // let names = value
    STATEMENT_VAR,        // var names = value
    STATEMENT_REF,        // ref names = value
    STATEMENT_ASSIGN,     // target = value
    STATEMENT_CALL,       // value
    STATEMENT_RETURN,     // return value
    STATEMENT_IF,         // if value, body, otherwise
    STATEMENT_FOR,        // for names in value, body
    STATEMENT_FUNCTION,   // fn name(names), body
    STATEMENT_OPERAND,    // operand name(names), body
    STATEMENT_DEFINITION, // See DefinitionKind. The value is its text.
} StatementKind;

typedef enum {
    DEFINITION_INSTRUCTION,
    DEFINITION_SYNTAX,
    DEFINITION_CONDITION,
    DEFINITION_IR,
    DEFINITION_IR_LANEWISE,
    DEFINITION_IR_RAW,
} DefinitionKind;

typedef struct Statement Statement;
typedef VECTOR(Statement *) Block;

struct Statement {
    StatementKind kind;
    Position position;
    Name name;
    Names names;
    Expression *target;
    Expression *value;
    Block body;
    Block otherwise;

    DefinitionKind definition;
    bool is_control;      // It makes sense only within a function.
    Expression *features; // A definition's `requires` clause, or NULL.
    Expression *cost;     // Its `cost` clause, or NULL.
};

// The top-level statements that parse. Those that do not are reported.
Block syntax_parse_file(Arena *arena, const Source *source, Diagnostics *diagnostics);

Expression *syntax_parse_expression(Scanner *scanner);
// One expression, or a list if there are commas between several.
Expression *syntax_parse_items(Scanner *scanner);
// What follows `for`: the names, `in`, and a range or items.
Expression *syntax_parse_loop(Scanner *scanner, Names *names);
// One name, or several in parentheses.
Names syntax_parse_names(Scanner *scanner);

// The subset that rule files use: numbers, names, calls and C's operators.
Expression *syntax_parse_arithmetic(Scanner *scanner);
// The same, up to the first binary operator outside parentheses.
Expression *syntax_parse_arithmetic_operand(Scanner *scanner);
