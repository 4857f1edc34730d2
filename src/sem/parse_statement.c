// The statement half of syntax.h. A block is the lines below its header that are indented further.
#include "sem/syntax.h"

typedef struct {
    Scanner scanner;
    Block *file;
} Parser;

static Statement *parse_statement(Scanner *scanner, size_t indentation);

// The column of the next statement, counting from 1, or 0 at the end of the file.
static size_t next_indentation(Scanner *scanner) {
    if (!scanner_skip_blank_lines(scanner))
        return 0;
    size_t start = scanner->offset;
    while (start > 0 && scanner->source->text[start - 1] != '\n')
        start--;
    return scanner->offset - start + 1;
}

static Statement *create(Scanner *scanner, StatementKind kind, Position position) {
    Statement *statement = ARENA_NEW(scanner->arena, Statement);
    *statement = (Statement){.kind = kind, .position = position};
    return statement;
}

// clause = ("requires" items | "cost" expression) newline
static bool parse_clause(Scanner *scanner, Statement *definition) {
    if (!definition->features && scanner_accept(scanner, "requires"))
        definition->features = syntax_parse_items(scanner);
    else if (!definition->cost && scanner_accept(scanner, "cost"))
        definition->cost = syntax_parse_expression(scanner);
    else
        return false;
    scanner_expect_line_end(scanner);
    return true;
}

// block = newline clause* statement*, where only a definition has clauses, or may have no statement
static Block parse_block(Scanner *scanner, size_t outer, Statement *definition) {
    scanner_expect_line_end(scanner);
    Position header_end = scanner_position(scanner);
    size_t indentation = next_indentation(scanner);
    if (indentation <= outer && !definition)
        diagnostics_fail(scanner->diagnostics, header_end, "expected an indented block below this line");
    scanner_descend(scanner);
    Block block = {0};
    for (size_t next = indentation; next > outer; next = next_indentation(scanner)) {
        if (next != indentation)
            diagnostics_fail(scanner->diagnostics, scanner_position(scanner),
                             "this line is not indented like the others in its block");
        if (!definition || block.count || !parse_clause(scanner, definition))
            VECTOR_PUSH(scanner->arena, &block, parse_statement(scanner, indentation));
    }
    scanner_ascend(scanner);
    return block;
}

// if = "if" expression block ("else" (if | block))?
static void parse_if(Scanner *scanner, Statement *statement, size_t indentation) {
    statement->kind = STATEMENT_IF;
    statement->value = syntax_parse_expression(scanner);
    statement->body = parse_block(scanner, indentation, NULL);
    if (next_indentation(scanner) != indentation || !scanner_accept(scanner, "else"))
        return;
    scanner_descend(scanner);
    if (scanner_at(scanner, "if"))
        VECTOR_PUSH(scanner->arena, &statement->otherwise, parse_statement(scanner, indentation));
    else
        statement->otherwise = parse_block(scanner, indentation, NULL);
    scanner_ascend(scanner);
}

// body = "=" items newline | block
static void parse_function_body(Scanner *scanner, Statement *function, size_t indentation) {
    function->kind = STATEMENT_FUNCTION;
    if (!scanner_accept(scanner, "=")) {
        function->body = parse_block(scanner, indentation, NULL);
        return;
    }
    scanner_skip_blank_lines(scanner);
    Statement *result = create(scanner, STATEMENT_RETURN, scanner_position(scanner));
    result->value = syntax_parse_items(scanner);
    VECTOR_PUSH(scanner->arena, &function->body, result);
    scanner_expect_line_end(scanner);
}

// The word is no keyword anywhere else.
static bool accept_control(Scanner *scanner) {
    Scanner ahead = *scanner;
    if (!scanner_accept(&ahead, "control") || !(scanner_at(&ahead, "insn") || scanner_at(&ahead, "syntax")))
        return false;
    *scanner = ahead;
    return true;
}

static bool accept_definition_kind(Scanner *scanner, DefinitionKind *kind) {
    if (scanner_accept(scanner, "insn"))
        *kind = DEFINITION_INSTRUCTION;
    else if (scanner_accept(scanner, "syntax"))
        *kind = DEFINITION_SYNTAX;
    else if (scanner_accept(scanner, "condition"))
        *kind = DEFINITION_CONDITION;
    else if (!scanner_accept(scanner, "ir"))
        return false;
    else if (scanner_accept(scanner, "lanewise"))
        *kind = DEFINITION_IR_LANEWISE;
    else
        *kind = scanner_accept(scanner, "raw") ? DEFINITION_IR_RAW : DEFINITION_IR;
    return true;
}

// definition = ("control"? ("insn" | "syntax") | "condition" | "ir" ("lanewise" | "raw")?)
//              expression ("for" loop)* block
static Statement *parse_definition(Scanner *scanner, Statement *definition, size_t indentation) {
    definition->kind = STATEMENT_DEFINITION;
    definition->value = syntax_parse_expression(scanner);
    Block outermost = {0};
    Block *innermost = &outermost;
    unsigned depth = scanner->depth;
    for (; scanner_accept(scanner, "for"); scanner_descend(scanner)) {
        Statement *loop = create(scanner, STATEMENT_FOR, definition->position);
        loop->value = syntax_parse_loop(scanner, &loop->names);
        VECTOR_PUSH(scanner->arena, innermost, loop);
        innermost = &loop->body;
    }
    VECTOR_PUSH(scanner->arena, innermost, definition);
    definition->body = parse_block(scanner, indentation, definition);
    scanner->depth = depth;
    return outermost.items[0];
}

// binding = ("let" | "var" | "ref") names "=" items
static void parse_binding(Scanner *scanner, Statement *statement, StatementKind kind) {
    statement->kind = kind;
    statement->names = syntax_parse_names(scanner);
    scanner_expect(scanner, "=");
    scanner_skip_blank_lines(scanner);
    statement->value = syntax_parse_items(scanner);
}

// action = expression "=" expression | call
static void parse_action(Scanner *scanner, Statement *statement) {
    statement->value = syntax_parse_expression(scanner);
    if (scanner_accept(scanner, "=")) {
        statement->kind = STATEMENT_ASSIGN;
        statement->target = statement->value;
        scanner_skip_blank_lines(scanner);
        statement->value = syntax_parse_expression(scanner);
    } else if (statement->value->kind != EXPRESSION_CALL && statement->value->kind != EXPRESSION_METHOD) {
        diagnostics_fail(scanner->diagnostics, statement->position, "expected a statement");
    }
}

// simple = (binding | "means" expression | "return" items? | action) newline
static void parse_simple(Scanner *scanner, Statement *statement) {
    if (scanner_accept(scanner, "let")) {
        parse_binding(scanner, statement, STATEMENT_LET);
    } else if (scanner_accept(scanner, "var")) {
        parse_binding(scanner, statement, STATEMENT_VAR);
    } else if (scanner_accept(scanner, "ref")) {
        parse_binding(scanner, statement, STATEMENT_REF);
    } else if (scanner_accept(scanner, "means")) {
        statement->kind = STATEMENT_REF;
        VECTOR_PUSH(scanner->arena, &statement->names, name_of("means"));
        statement->value = syntax_parse_expression(scanner);
    } else if (scanner_accept(scanner, "return")) {
        statement->kind = STATEMENT_RETURN;
        statement->value = scanner_at_line_end(scanner) ? NULL : syntax_parse_items(scanner);
    } else if (scanner_at(scanner, "requires") || scanner_at(scanner, "cost")) {
        diagnostics_fail(scanner->diagnostics, statement->position, "this clause belongs first in a definition, once");
    } else {
        parse_action(scanner, statement);
    }
    scanner_expect_line_end(scanner);
}

// statement = definition | if | "for" loop block | "fn" name names body | "write" name block
//           | "operand" name names? block | simple
static Statement *parse_statement(Scanner *scanner, size_t indentation) {
    Statement *statement = create(scanner, STATEMENT_CALL, scanner_position(scanner));
    statement->is_control = accept_control(scanner);
    if (accept_definition_kind(scanner, &statement->definition))
        return parse_definition(scanner, statement, indentation);
    if (scanner_accept(scanner, "if")) {
        parse_if(scanner, statement, indentation);
    } else if (scanner_accept(scanner, "for")) {
        statement->kind = STATEMENT_FOR;
        statement->value = syntax_parse_loop(scanner, &statement->names);
        statement->body = parse_block(scanner, indentation, NULL);
    } else if (scanner_at(scanner, "write") || scanner_accept(scanner, "fn")) {
        statement->name = name_of(scanner_name(scanner, "the function's name"));
        statement->names = syntax_parse_names(scanner);
        parse_function_body(scanner, statement, indentation);
    } else if (scanner_accept(scanner, "operand")) {
        statement->kind = STATEMENT_OPERAND;
        statement->name = name_of(scanner_name(scanner, "the operand's name"));
        if (scanner_at(scanner, "("))
            statement->names = syntax_parse_names(scanner);
        statement->body = parse_block(scanner, indentation, NULL);
    } else {
        parse_simple(scanner, statement);
    }
    return statement;
}

static void parse_top_level(void *context) {
    Parser *parser = context;
    Scanner *scanner = &parser->scanner;
    if (next_indentation(scanner) != 1)
        diagnostics_fail(scanner->diagnostics, scanner_position(scanner), "this line is indented under nothing");
    VECTOR_PUSH(scanner->arena, parser->file, parse_statement(scanner, 1));
}

Block syntax_parse_file(Arena *arena, const Source *source, Diagnostics *diagnostics) {
    Block file = {0};
    Parser parser = {{.arena = arena, .diagnostics = diagnostics, .source = source}, &file};
    while (scanner_skip_blank_lines(&parser.scanner)) {
        Scanner start = parser.scanner;
        if (diagnostics_try(diagnostics, parse_top_level, &parser))
            continue;
        parser.scanner = start;
        do
            scanner_skip_line(&parser.scanner);
        while (next_indentation(&parser.scanner) > 1 || scanner_at(&parser.scanner, "else"));
    }
    return file;
}
