// The IR's operands, attributes and metadata, as they are written in `match`.
#include "rules/parser.h"

#include "base/text.h"
#include "term/floating.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

enum {
    MOST_MEMBERS = 4096,
};

// These promise nothing that the prover could use, or only allow less than it already demands.
static const char *const IDLE_ATTRIBUTES[] = {"immarg",    "zeroext",   "signext",        "inreg",
                                              "noalias",   "nocapture", "readonly",       "readnone",
                                              "writeonly", "captures",  "dereferenceable"};

void parser_unsupported(Parser *parser, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!parser->rule->unsupported)
        parser->rule->unsupported = arena_format_list(parser->arena, format, arguments);
    va_end(arguments);
    parser->is_line_unsupported = true;
    diagnostics_abandon(parser->scanner.diagnostics);
}

void parser_fail(Parser *parser, Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(parser->arena, format, arguments);
    va_end(arguments);
    diagnostics_fail(parser->scanner.diagnostics, position, "%s", message);
}

const char *parser_value_name(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    Position start = scanner_position(scanner);
    const char *rest = scanner_rest(scanner);
    if (rest[0] != '%' || !rest[1] || !(text_is_word_character(rest[1]) || strchr(".$-", rest[1])))
        scanner_expected(scanner, "a name such as %x");
    scanner_advance(scanner, 1);
    scanner_word(scanner, ".$-", "a name");
    return scanner_text_since(scanner, start);
}

const Type *parser_type(Parser *parser) {
    const Type *type = type_parse(&parser->scanner, parser->layout);
    if (type->kind == TYPE_UNMODELLED)
        parser_unsupported(parser, "the type %s is not modelled", type->name);
    return type;
}

size_t parser_add_variable(Parser *parser, IrVariable variable) {
    IrCode *code = &parser->rule->code;
    size_t index = code->variables.count;
    VECTOR_PUSH(parser->arena, &code->variables, variable);
    map_put_string(parser->arena, &parser->rule->variables, variable.name,
                   arena_copy(parser->arena, &index, sizeof index));
    return index;
}

static uint64_t member_count(const Type *type) {
    uint64_t count = type->kind == TYPE_VALUE;
    VECTOR_EACH (field, &type->fields) {
        uint64_t of_field = member_count(*field);
        count += MIN(of_field, (uint64_t)MOST_MEMBERS + 1);
    }
    return type->kind == TYPE_ARRAY ? MAX(count, 1) * type->length : count;
}

void parser_require_value_type(Parser *parser, const Type *type, Position position) {
    if (type->kind == TYPE_VOID)
        parser_fail(parser, position, "a value cannot have the type void");
    if (member_count(type) > MOST_MEMBERS)
        parser_unsupported(parser, "a value with more than %d members is not modelled", MOST_MEMBERS);
}

static void parse_variable(Parser *parser, IrOperand *operand) {
    Position position = scanner_position(&parser->scanner);
    const char *name = parser_value_name(parser);
    operand->kind = IR_OPERAND_VARIABLE;
    const IrVariable *variable = rule_find_variable(parser->rule, name, &operand->variable);
    if (!variable) {
        operand->variable = parser_add_variable(parser, (IrVariable){name, operand->type, position, true});
    } else if (variable->type && !type_equal(variable->type, operand->type)) {
        parser_fail(parser, position, "%s has the type %s, but is used here as %s", name,
                    type_format(parser->arena, variable->type), type_format(parser->arena, operand->type));
    }
}

static _Noreturn void wrong_constant(Parser *parser, Position position, const Type *type) {
    parser_fail(parser, position, "this is not a constant of the type %s", type_format(parser->arena, type));
}

static IrOperand parse_element(Parser *parser, const Type *type) {
    Position position = scanner_position(&parser->scanner);
    IrOperand element = parser_typed_operand(parser);
    if (!type_equal(element.type, type))
        parser_fail(parser, position, "expected the type %s, but this is %s", type_format(parser->arena, type),
                    type_format(parser->arena, element.type));
    if (element.kind == IR_OPERAND_VARIABLE)
        parser_fail(parser, position, "a constant cannot hold a variable");
    return element;
}

// elements = (type constant ("," type constant)*)? closer
static void parse_elements(Parser *parser, IrOperand *operand, const char *closer) {
    Scanner *scanner = &parser->scanner;
    const Type *type = operand->type;
    bool is_vector = type->kind == TYPE_VALUE;
    uint64_t count = is_vector ? type->shape.lanes : type_member_count(type);
    operand->kind = IR_OPERAND_ELEMENTS;
    for (uint64_t i = 0; i < count; i++) {
        if (i && !scanner_accept(scanner, ","))
            parser_fail(parser, scanner_position(scanner), "%s has %ju elements, but this has %ju",
                        type_format(parser->arena, type), (uintmax_t)count, (uintmax_t)i);
        const Type *element = is_vector ? type_element(parser->arena, type) : type_member(type, i);
        VECTOR_PUSH(parser->arena, &operand->elements, parse_element(parser, element));
    }
    scanner_expect(scanner, closer);
}

static void use_expression(Parser *parser, IrOperand *operand, const Expression *expression) {
    operand->kind = IR_OPERAND_EXPRESSION;
    operand->expression = expression;
    VECTOR_PUSH(parser->arena, &parser->expressions, (ExpressionUse){expression, operand->index});
}

// vector = "<" elements | "splat" "(" type constant ")" | "lanes" "(" name ":" arithmetic ")"
static void parse_vector(Parser *parser, IrOperand *operand, Position position) {
    Scanner *scanner = &parser->scanner;
    if (scanner_accept(scanner, "<")) {
        parse_elements(parser, operand, ">");
        return;
    }
    if (scanner_accept(scanner, "splat")) {
        scanner_expect(scanner, "(");
        operand->kind = IR_OPERAND_ELEMENTS;
        VECTOR_PUSH(parser->arena, &operand->elements,
                    parse_element(parser, type_element(parser->arena, operand->type)));
    } else if (operand->type->shape.kind == LANE_INTEGER && scanner_accept(scanner, "lanes")) {
        scanner_expect(scanner, "(");
        operand->index = scanner_name(scanner, "a name for the lane's number");
        scanner_expect(scanner, ":");
        use_expression(parser, operand, syntax_parse_arithmetic(scanner));
    } else {
        parser_fail(parser, position, "expected a value of the type %s; a scalar becomes one with splat (%s ...)",
                    type_format(parser->arena, operand->type),
                    type_format(parser->arena, type_element(parser->arena, operand->type)));
    }
    scanner_expect(scanner, ")");
    operand->start = position.offset;
    operand->end = scanner->token_end;
}

static void use_bits(Parser *parser, IrOperand *operand, uint64_t bits) {
    operand->kind = IR_OPERAND_BITS;
    operand->words = arena_copy(parser->arena, &bits, sizeof bits);
}

// float = decimal with a point | "0x" the bits of a double | "0xH" the bits of a half
static void parse_float(Parser *parser, IrOperand *operand, Position position) {
    const char *rest = scanner_rest(&parser->scanner);
    unsigned width = operand->type->shape.lane_width;
    bool is_half = text_starts_with(rest, "0xH");
    char *end = NULL;
    uint64_t bits = 0;
    if (text_starts_with(rest, "0x")) {
        errno = 0;
        bits = strtoull(is_half ? rest + 3 : rest, &end, 16);
        if (errno)
            wrong_constant(parser, position, operand->type);
    } else {
        double number = strtod(rest, &end);
        memcpy(&bits, &number, sizeof bits);
        if (!memchr(rest, '.', (size_t)(end - rest)))
            wrong_constant(parser, position, operand->type);
    }
    if (is_half ? width != 16 || bits >> 16 : !floating_from_double(bits, width, &bits))
        parser_fail(parser, position, "this number is not exactly a %s", type_format(parser->arena, operand->type));
    scanner_advance(&parser->scanner, (size_t)(end - rest));
    use_bits(parser, operand, bits);
}

// integer = "true" | "false" | number | constant's name | "(" arithmetic ")"
static void parse_integer(Parser *parser, IrOperand *operand, Position position) {
    Scanner *scanner = &parser->scanner;
    bool is_true = scanner_accept(scanner, "true");
    if (is_true || scanner_accept(scanner, "false")) {
        if (operand->type->shape.lane_width != 1)
            wrong_constant(parser, position, operand->type);
        use_bits(parser, operand, is_true);
        return;
    }
    const char *rest = scanner_rest(scanner);
    bool is_literal = isdigit((unsigned char)rest[*rest == '-']);
    use_expression(parser, operand, syntax_parse_arithmetic_operand(scanner));
    if (!is_literal) {
        operand->start = position.offset;
        operand->end = scanner->token_end;
    }
    if (scanner_peek(scanner) && strchr("+-*/&|^<?", scanner_peek(scanner)))
        parser_fail(parser, position, "an expression must be in parentheses here");
}

static void parse_constant(Parser *parser, IrOperand *operand, Position position) {
    Scanner *scanner = &parser->scanner;
    const Type *type = operand->type;
    if (type->kind != TYPE_VALUE) {
        scanner_expect(scanner, type->kind == TYPE_ARRAY ? "[" : type->is_packed ? "<{" : "{");
        parse_elements(parser, operand, type->kind == TYPE_ARRAY ? "]" : type->is_packed ? "}>" : "}");
    } else if (type->shape.is_vector) {
        parse_vector(parser, operand, position);
    } else if (type->shape.kind == LANE_FLOAT) {
        parse_float(parser, operand, position);
    } else if (type->shape.kind == LANE_INTEGER) {
        parse_integer(parser, operand, position);
    } else if (scanner_accept(scanner, "null")) {
        operand->kind = IR_OPERAND_ZERO;
    } else if (scanner_at(scanner, "@")) {
        parser_unsupported(parser, "a global is not modelled in a rule");
    } else {
        wrong_constant(parser, position, type);
    }
}

// operand = "%" name | "poison" | "undef" | "zeroinitializer" | constant
IrOperand parser_operand(Parser *parser, const Type *type) {
    Scanner *scanner = &parser->scanner;
    Position position = scanner_position(scanner);
    IrOperand operand = {.type = type};
    parser_require_value_type(parser, type, position);
    if (scanner_at_line_end(scanner))
        scanner_expected(scanner, "an operand");
    if (scanner_at(scanner, "%"))
        parse_variable(parser, &operand);
    else if (scanner_accept(scanner, "poison"))
        operand.kind = IR_OPERAND_POISON;
    else if (scanner_accept(scanner, "undef"))
        operand.kind = IR_OPERAND_UNDEF;
    else if (scanner_accept(scanner, "zeroinitializer"))
        operand.kind = IR_OPERAND_ZERO;
    else
        parse_constant(parser, &operand, position);
    return operand;
}

IrOperand parser_typed_operand(Parser *parser) {
    return parser_operand(parser, parser_type(parser));
}

uint64_t parser_alignment(Parser *parser) {
    Position position = scanner_position(&parser->scanner);
    unsigned alignment = scanner_unsigned(&parser->scanner, UINT32_MAX, "an alignment");
    if (__builtin_popcount(alignment) != 1)
        parser_fail(parser, position, "an alignment is a power of two");
    return alignment;
}

static void add_bound(Parser *parser, IrPromises *promises, const Type *type) {
    Position position = scanner_position(&parser->scanner);
    IrOperand bound = parser_operand(parser, type);
    if (!type_is_scalar(type, LANE_INTEGER) || bound.kind != IR_OPERAND_EXPRESSION)
        parser_fail(parser, position, "the bound of a range is an integer constant");
    bound.end = bound.start;
    VECTOR_PUSH(parser->arena, &promises->ranges, bound);
}

static void skip_brackets(Scanner *scanner, const char *opener, const char *closer) {
    if (!scanner_accept(scanner, opener))
        return;
    scanner_advance(scanner, strcspn(scanner_rest(scanner), arena_format(scanner->arena, "%s\n", closer)));
    scanner_expect(scanner, closer);
}

static bool accept_idle_attribute(Scanner *scanner) {
    for (size_t i = 0; i < COUNT_OF(IDLE_ATTRIBUTES); i++) {
        if (scanner_accept(scanner, IDLE_ATTRIBUTES[i])) {
            skip_brackets(scanner, "(", ")");
            return true;
        }
    }
    return false;
}

// attribute = "noundef" | "nonnull" | "align" number | "range" "(" type constant "," constant ")" | idle
void parser_attributes(Parser *parser, IrPromises *promises) {
    Scanner *scanner = &parser->scanner;
    for (;;) {
        if (scanner_accept(scanner, "noundef")) {
            promises->noundef = true;
        } else if (scanner_accept(scanner, "nonnull")) {
            promises->nonnull = true;
        } else if (scanner_accept(scanner, "align")) {
            promises->alignment = parser_alignment(parser);
        } else if (scanner_accept(scanner, "range")) {
            scanner_expect(scanner, "(");
            const Type *type = parser_type(parser);
            add_bound(parser, promises, type);
            scanner_expect(scanner, ",");
            add_bound(parser, promises, type);
            scanner_expect(scanner, ")");
        } else if (scanner_accept(scanner, "nofpclass")) {
            parser_unsupported(parser, "the attribute nofpclass is not modelled");
        } else if (!accept_idle_attribute(scanner)) {
            return;
        }
    }
}

// metadata = "!" name "!" (number | "{" ... "}")
void parser_metadata(Parser *parser, IrInstruction *instruction, bool is_call) {
    Scanner *scanner = &parser->scanner;
    scanner_expect(scanner, "!");
    Position position = scanner_position(scanner);
    const char *name = scanner_word(scanner, ".", "the metadata's name");
    bool is_load = instruction->opcode == IR_LOAD;
    if (!is_load && text_equal(name, "nonnull"))
        parser_fail(parser, position, "only a load can have !nonnull");
    if (!is_load && !is_call && text_equal(name, "range"))
        parser_fail(parser, position, "only a load or a call can have !range");
    scanner_expect(scanner, "!");
    instruction->promises.noundef |= is_load && text_equal(name, "noundef");
    if (text_equal(name, "nontemporal"))
        VECTOR_PUSH(parser->arena, &instruction->flags, name);
    instruction->promises.nonnull |= text_equal(name, "nonnull");
    if (text_equal(name, "range") && scanner_accept(scanner, "{")) {
        do
            add_bound(parser, &instruction->promises, parser_type(parser));
        while (scanner_accept(scanner, ","));
        scanner_expect(scanner, "}");
    } else if (text_equal(name, "range")) {
        parser_fail(parser, scanner_position(scanner), "write the range in place, as in !range !{i32 0, i32 10}");
    } else if (scanner_at(scanner, "{")) {
        skip_brackets(scanner, "{", "}");
    } else {
        scanner_unsigned(scanner, UINT32_MAX, "the metadata's number");
    }
}

void parser_check_promises(Parser *parser, const IrPromises *promises, const Type *type, Position position) {
    bool is_value = type->kind == TYPE_VALUE;
    if ((promises->nonnull || promises->alignment) && !(is_value && type->shape.kind == LANE_POINTER))
        parser_fail(parser, position, "only a pointer can be nonnull or aligned");
    VECTOR_EACH (bound, &promises->ranges)
        if (promises->ranges.count % 2 || !is_value || !type_equal(bound->type, type_element(parser->arena, type)))
            parser_fail(parser, position, "a range is a pair of bounds of the value's own type");
}
