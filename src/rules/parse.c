// The clauses of a rule, and the checks that need all of them. A line in error is reported and skipped.
#include "rules/parser.h"

#include "base/text.h"
#include "sem/constants.h"

const IrVariable *rule_find_variable(const Rule *rule, const char *name, size_t *index) {
    const size_t *found = map_get_string(&rule->variables, name);
    if (!found)
        return NULL;
    *index = *found;
    return &rule->code.variables.items[*found];
}

bool rule_is_result(const Rule *rule, size_t variable) {
    VECTOR_EACH (result, &rule->results)
        if (*result == variable)
            return true;
    return false;
}

const Placement *rule_find_placement(const Rule *rule, const char *name) {
    VECTOR_EACH (placement, &rule->placements)
        if (text_equal(placement->name, name))
            return placement;
    return NULL;
}

// feature = "+"? name
static void parse_feature(Parser *parser) {
    Rule *rule = parser->rule;
    scanner_accept(&parser->scanner, "+");
    Position position = scanner_position(&parser->scanner);
    const char *name = scanner_word(&parser->scanner, ".-", "a feature");
    const Feature *feature = target_expect_feature(rule->platform->target, name, parser->scanner.diagnostics, position);
    if (text_equal(name, "soft-float")) // It takes away registers that the base has.
        parser_unsupported(parser, "the feature soft-float is not modelled in a rule");
    rule->features = features_union(rule->features, feature->implied);
}

// The name is declared before its type is read, so that an error there does not make every use one too.
static Declaration *declare(Parser *parser, DeclarationList *list, const char *name, Position position) {
    VECTOR_EACH (earlier, list)
        if (text_equal(earlier->name, name))
            parser_fail(parser, position, "%s is already listed", name);
    VECTOR_PUSH(parser->arena, list, (Declaration){.name = name, .position = position});
    return &VECTOR_LAST(list);
}

// constant = name ":" type
static void parse_constant(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    Position position = scanner_position(scanner);
    Declaration *constant = declare(parser, &parser->rule->constants, scanner_name(scanner, "a name"), position);
    scanner_expect(scanner, ":");
    position = scanner_position(scanner);
    constant->type = parser_type(parser);
    if (!type_is_scalar(constant->type, LANE_INTEGER))
        parser_fail(parser, position, "a constant has an integer type, such as i32");
}

// temp = "%" name ":" type
static void parse_temp(Parser *parser) {
    Position position = scanner_position(&parser->scanner);
    Declaration *temp = declare(parser, &parser->rule->temps, parser_value_name(parser), position);
    scanner_expect(&parser->scanner, ":");
    position = scanner_position(&parser->scanner);
    const Type *type = parser_type(parser);
    if (type->kind != TYPE_VALUE)
        parser_fail(parser, position, "a register holds a scalar or a vector");
    temp->type = type;
}

static void parse_result(Parser *parser) {
    Position position = scanner_position(&parser->scanner);
    declare(parser, &parser->results, parser_value_name(parser), position);
}

static _Noreturn void unknown_class(Parser *parser, const char *name, Position position) {
    const Platform *platform = parser->rule->platform;
    Suggestion suggestion = {.word = name};
    VECTOR_EACH (held, &platform->target->representations)
        suggestion_consider(&suggestion, held->class->name);
    VECTOR_EACH (condition, &platform->instructions->conditions)
        suggestion_consider(&suggestion, *condition);
    parser_fail(parser, position, "%s has no class '%s'%s", platform->target->name, name,
                suggestion_text(parser->arena, &suggestion));
}

// placement = "%" name ":" class
static void parse_placement(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    const Platform *platform = parser->rule->platform;
    Placement placement = {.position = scanner_position(scanner)};
    placement.name = parser_value_name(parser);
    if (rule_find_placement(parser->rule, placement.name))
        parser_fail(parser, placement.position, "%s is already placed", placement.name);
    scanner_expect(scanner, ":");
    Position position = scanner_position(scanner);
    const char *name = scanner_word(scanner, ".", "a register class or a condition");
    placement.class = target_class(platform->target, name);
    placement.condition = map_get_string(&platform->instructions->conditions_by_name, name);
    if (!placement.class && !placement.condition)
        unknown_class(parser, name, position);
    VECTOR_PUSH(parser->arena, &parser->rule->placements, placement);
}

static void parse_guard(Parser *parser) {
    const Expression *guard = syntax_parse_arithmetic(&parser->scanner);
    VECTOR_PUSH(parser->arena, &parser->rule->guards, guard);
    VECTOR_PUSH(parser->arena, &parser->expressions, (ExpressionUse){guard, NULL});
}

static void parse_assumption(Parser *parser) {
    Position position = scanner_position(&parser->scanner);
    const char *name = scanner_word(&parser->scanner, "-", "an assumption, such as flush-denormals");
    const char *problem = assumptions_add(parser->arena, &parser->rule->assumptions, name);
    if (problem)
        parser_fail(parser, position, "%s", problem);
}

static void parse_expectation(Parser *parser) {
    scanner_expect(&parser->scanner, "wrong");
    parser->rule->expects_wrong = true;
}

static const struct {
    const char *keyword;
    void (*parse_item)(Parser *parser); // NULL for the start of a section.
    bool is_list;
    Section section;
} CLAUSES[] = {
    {"requires", parse_feature, true, SECTION_NONE},
    {"const", parse_constant, true, SECTION_NONE},
    {"when", parse_guard, false, SECTION_NONE},
    {"results", parse_result, true, SECTION_NONE},
    {"temp", parse_temp, true, SECTION_NONE},
    {"place", parse_placement, true, SECTION_NONE},
    {"assume", parse_assumption, false, SECTION_NONE},
    {"expect", parse_expectation, false, SECTION_NONE},
    {"match", NULL, false, SECTION_MATCH},
    {"emit", NULL, false, SECTION_EMIT},
};

void parser_suggest_clause(Suggestion *suggestion) {
    suggestion_consider(suggestion, "rule");
    for (size_t i = 0; i < COUNT_OF(CLAUSES); i++)
        suggestion_consider(suggestion, CLAUSES[i].keyword);
}

// clause = keyword (item ("," item)*)? newline
static void parse_clause(Parser *parser, size_t clause) {
    Scanner *scanner = &parser->scanner;
    Position position = scanner_position(scanner);
    scanner_expect(scanner, CLAUSES[clause].keyword);
    parser->section = CLAUSES[clause].section;
    if (parser->section != SECTION_NONE && parser->has_section[parser->section])
        parser_fail(parser, position, "this rule already has '%s'; is a 'rule' line missing?", CLAUSES[clause].keyword);
    parser->has_section[parser->section] = true;
    if (CLAUSES[clause].parse_item) {
        do
            CLAUSES[clause].parse_item(parser);
        while (CLAUSES[clause].is_list && scanner_accept(scanner, ","));
        scanner_expect_line_end(scanner);
    }
}

static _Noreturn void unknown_clause(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    Position position = scanner_position(scanner);
    const char *word = scanner_word(scanner, "", "a clause, such as 'match'");
    Suggestion suggestion = {.word = word};
    parser_suggest_clause(&suggestion);
    parser_fail(parser, position, "unknown clause '%s'%s", word, suggestion_text(parser->arena, &suggestion));
}

static void parse_line(void *context) {
    Parser *parser = context;
    size_t clause = 0;
    while (clause < COUNT_OF(CLAUSES) && !scanner_at(&parser->scanner, CLAUSES[clause].keyword))
        clause++;
    if (clause < COUNT_OF(CLAUSES))
        parse_clause(parser, clause);
    else if (parser->section == SECTION_MATCH)
        parser_instruction(parser);
    else if (parser->section == SECTION_EMIT)
        parser_emit_line(parser);
    else
        unknown_clause(parser);
}

static void complain(Parser *parser, Position position, const char *format, ...) PRINTF_LIKE(3, 4);

static void complain(Parser *parser, Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostics_error(parser->scanner.diagnostics, position, "%s", arena_format_list(parser->arena, format, arguments));
    va_end(arguments);
    parser->rule->has_errors = true;
}

static void check_expressions(Parser *parser) {
    Constants *names = constants_create(parser->arena, NULL, parser->scanner.diagnostics);
    VECTOR_EACH (constant, &parser->rule->constants) {
        if (constants_has(names, constant->name))
            complain(parser, constant->position, "'%s' is the name of a function", constant->name);
        else
            constants_define_number(names, constant->name, 0);
    }
    VECTOR_EACH (use, &parser->expressions)
        parser->rule->has_errors |= !constants_check(names, use->expression, use->index);
}

static const IrVariable *expect_variable(Parser *parser, const char *name, Position position, size_t *index) {
    const IrVariable *variable = rule_find_variable(parser->rule, name, index);
    if (!variable) {
        Suggestion suggestion = {.word = name};
        VECTOR_EACH (each, &parser->rule->code.variables)
            suggestion_consider(&suggestion, each->name);
        complain(parser, position, "undefined name %s%s", name, suggestion_text(parser->arena, &suggestion));
    }
    return variable;
}

static void find_results(Parser *parser) {
    Rule *rule = parser->rule;
    VECTOR_EACH (result, &parser->results) {
        size_t index = 0;
        const IrVariable *variable = expect_variable(parser, result->name, result->position, &index);
        if (variable && variable->is_input)
            complain(parser, result->position, "%s is an input, and 'match' does not define it", result->name);
        else if (variable)
            VECTOR_PUSH(parser->arena, &rule->results, index);
    }
    const IrInstruction *last = &VECTOR_LAST(&rule->code.instructions);
    if (!parser->results.count && last->type->kind != TYPE_VOID)
        VECTOR_PUSH(parser->arena, &rule->results, last->result);
}

static void check_variables(Parser *parser) {
    const Rule *rule = parser->rule;
    bool *is_used = ARENA_ARRAY(parser->arena, bool, rule->code.variables.count);
    VECTOR_EACH (instruction, &rule->code.instructions)
        VECTOR_EACH (operand, &instruction->operands)
            if (operand->kind == IR_OPERAND_VARIABLE)
                is_used[operand->variable] = true;
    for (size_t i = 0; i < rule->code.variables.count; i++) {
        const IrVariable *variable = &rule->code.variables.items[i];
        bool is_result = rule_is_result(rule, i);
        if (!is_used[i] && !is_result)
            complain(parser, variable->position, "%s is neither used nor a result", variable->name);
        else if ((is_result || variable->is_input) && variable->type->kind != TYPE_VALUE)
            complain(parser, variable->position, "%s is an aggregate, which no register holds; use its members",
                     variable->name);
    }
}

static void check_placement(Parser *parser, const Placement *placement) {
    size_t index = 0;
    const IrVariable *variable = expect_variable(parser, placement->name, placement->position, &index);
    if (!variable)
        return;
    Shape shape = variable->type->shape;
    const Target *target = parser->rule->platform->target;
    if (!variable->is_input && !rule_is_result(parser->rule, index))
        complain(parser, placement->position, "%s is neither an input nor a result", placement->name);
    else if (placement->condition && (shape.lane_width != 1 || shape.is_vector))
        complain(parser, placement->position, "a condition holds an i1, but %s is %s", placement->name,
                 type_format(parser->arena, variable->type));
    else if (placement->class && !target_representation(target, shape, target_all_features(target), placement->class))
        complain(parser, placement->position, "the class %s cannot hold %s", placement->class->name,
                 type_format(parser->arena, variable->type));
}

// These checks would only repeat an earlier error, or trip over a line that is not modelled.
static void check_whole(Parser *parser) {
    Rule *rule = parser->rule;
    if (!parser->has_section[SECTION_EMIT] || !rule->code.instructions.count) {
        complain(parser, rule->position, "this rule has no %s",
                 rule->code.instructions.count ? "'emit'" : "'match' with an instruction in it");
        return;
    }
    find_results(parser);
    if (parser->results.count > rule->results.count)
        return;
    check_variables(parser);
    size_t index = 0;
    VECTOR_EACH (temp, &rule->temps)
        if (rule_find_variable(rule, temp->name, &index))
            complain(parser, temp->position, "%s is already a name in 'match'", temp->name);
    VECTOR_EACH (placement, &rule->placements)
        check_placement(parser, placement);
}

Rule *rule_parse(Arena *arena, const Platform *platform, const Source *body, Position position,
                 Diagnostics *diagnostics) {
    Rule *rule = ARENA_NEW(arena, Rule);
    *rule = (Rule){.platform = platform, .position = position, .features = platform->target->base_features};
    Parser parser = {.arena = arena, .rule = rule, .layout = &platform->target->layout};
    parser.scanner = (Scanner){.arena = arena, .diagnostics = diagnostics, .source = body};
    while (scanner_skip_blank_lines(&parser.scanner)) {
        Scanner start = parser.scanner;
        parser.is_line_unsupported = false;
        if (!diagnostics_try(diagnostics, parse_line, &parser)) {
            rule->has_errors |= !parser.is_line_unsupported;
            rule->is_incomplete = true;
            parser.scanner = start;
            scanner_skip_line(&parser.scanner);
        }
        parser.scanner.semicolon_comments = parser.section == SECTION_MATCH;
    }
    if (parser.open_packet.source)
        complain(&parser, parser.open_packet, "this packet has no '}'");
    check_expressions(&parser);
    if (!rule->is_incomplete)
        check_whole(&parser);
    return rule;
}
