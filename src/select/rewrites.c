#include "select/rewrites.h"

#include "base/text.h"
#include "select/pieces.h"

#include <assert.h>
#include <ctype.h>

enum {
    MOST_FORMS = 8,
    MOST_NAMES = 24, // In one pattern, with those of add_context.
};

typedef struct {
    RewriteKind kind;
    const Expression *pattern;
    const Expression *replacement;
    const Expression *guard; // Or NULL.
} Rewrite;

typedef VECTOR(const Rewrite *) RewriteList;

struct Rewrites {
    Arena *arena;
    Ops *ops;
    VECTOR(Rewrite) all;
    const Definitions *shared; // From `let`.
    Map by_op;                 // To one RewriteList for each kind.
};

static const char *const VERBS[REWRITE_KIND_COUNT] = {"simplify", "equate", "try", "expand", "combine"};

static bool accept_continued(Scanner *scanner, const char *word) {
    Scanner ahead = *scanner;
    if (!scanner_skip_blank_lines(&ahead) || !scanner_accept(&ahead, word))
        return false;
    *scanner = ahead;
    scanner_skip_blank_lines(scanner);
    return true;
}

// statement = "let" name "=" expression | verb pattern "to" expression ("when" expression)?
static void parse_statement(Rewrites *rewrites, Scanner *scanner) {
    if (scanner_accept(scanner, "let")) {
        Name name = name_of(scanner_name(scanner, "a name"));
        scanner_expect(scanner, "=");
        Definitions *definition = ARENA_NEW(rewrites->arena, Definitions);
        Datum lambda = {.kind = DATUM_LAMBDA, .lambda = syntax_parse_expression(scanner), .closure = definition};
        *definition = (Definitions){name.hash, lambda, rewrites->shared};
        rewrites->shared = definition;
        return;
    }
    Rewrite rewrite = {0};
    while (rewrite.kind < REWRITE_KIND_COUNT && !scanner_accept(scanner, VERBS[rewrite.kind]))
        rewrite.kind++;
    if (rewrite.kind == REWRITE_KIND_COUNT)
        scanner_expected(scanner, "'let', 'simplify', 'combine', 'equate', 'try' or 'expand'");
    rewrite.pattern = syntax_parse_expression(scanner);
    if (!accept_continued(scanner, "to"))
        scanner_expected(scanner, "'to'");
    rewrite.replacement = syntax_parse_expression(scanner);
    rewrite.guard = accept_continued(scanner, "when") ? syntax_parse_expression(scanner) : NULL;
    VECTOR_PUSH(rewrites->arena, &rewrites->all, rewrite);
}

typedef struct {
    Rewrites *rewrites;
    Scanner scanner;
    const Expression *expression;
} Reading;

static void parse_text(void *context) {
    Reading *reading = context;
    if (!reading->rewrites)
        reading->expression = syntax_parse_expression(&reading->scanner);
    while (reading->rewrites && scanner_skip_blank_lines(&reading->scanner)) {
        parse_statement(reading->rewrites, &reading->scanner);
        scanner_expect_line_end(&reading->scanner);
    }
}

static const Expression *read_source(Arena *arena, Rewrites *rewrites, const Source *source) {
    Diagnostics diagnostics = {.arena = arena};
    Reading reading = {rewrites, {.arena = arena, .diagnostics = &diagnostics, .source = source}, NULL};
    if (!diagnostics_try(&diagnostics, parse_text, &reading))
        fatal("%s:%u: %s", source->path, diagnostics.errors.items[0].line, diagnostics.errors.items[0].message);
    return reading.expression;
}

const Expression *rewrites_parse(Arena *arena, const char *text) {
    return read_source(arena, NULL, source_create(arena, "a recipe", text, strlen(text)));
}

Rewrites *rewrites_load(Arena *arena, Ops *ops) {
    Rewrites *rewrites = ARENA_NEW(arena, Rewrites);
    *rewrites = (Rewrites){.arena = arena, .ops = ops};
    const char *folders[] = {"common", ops->platform->target->name};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        SourceList sources = files_embedded(arena, arena_format(arena, "specs/select/%s/", folders[i]));
        VECTOR_EACH (source, &sources)
            read_source(arena, rewrites, *source);
    }
    return rewrites;
}

// A callee may list several operations with `|`. `icmp` and `fcmp` stand for every predicate.
static bool names_op(Ops *ops, const Expression *callee, const Op *op) {
    if (callee->kind == EXPRESSION_BINARY)
        return names_op(ops, callee->operands.items[0], op) || names_op(ops, callee->operands.items[1], op);
    const char *name = callee->name.text;
    if (op->is_comparison && strlen(name) == strlen("icmp") && text_starts_with(op->name, name))
        return true;
    bool drops_prefix = text_starts_with(op->name, "llvm.") && !text_starts_with(name, "llvm_");
    const char *own = drops_prefix ? op->name + strlen("llvm.") : op->name;
    return name[0] == own[0] && strlen(name) == strlen(own) && formula_op(ops, name) == op;
}

static bool has_op(Ops *ops, const Expression *pattern, const Op *op) {
    if (pattern->kind == EXPRESSION_INDEX)
        return has_op(ops, pattern->operands.items[0], op);
    if (pattern->kind == EXPRESSION_CALL)
        return names_op(ops, pattern->operands.items[0], op);
    if (pattern->kind == EXPRESSION_NAME)
        return op->kind == OP_CONSTANT;
    return pattern->kind == EXPRESSION_CONDITIONAL ? op->kind == OP_SELECT
                                                   : formula_operator(ops, pattern->operation) == op;
}

static const RewriteList *rewrites_for(Rewrites *rewrites, const Op *op, RewriteKind kind) {
    RewriteList *lists = map_get(&rewrites->by_op, op);
    if (!lists) {
        lists = ARENA_ARRAY(rewrites->arena, RewriteList, REWRITE_KIND_COUNT);
        VECTOR_EACH (rewrite, &rewrites->all)
            if (has_op(rewrites->ops, rewrite->pattern, op))
                VECTOR_PUSH(rewrites->arena, &lists[rewrite->kind], rewrite);
        map_put(rewrites->arena, &rewrites->by_op, op, lists);
    }
    return &lists[kind];
}

bool rewrites_cover(Rewrites *rewrites, const Op *op) {
    return rewrites_for(rewrites, op, REWRITE_EXPAND)->count || rewrites_for(rewrites, op, REWRITE_SIMPLIFY)->count;
}

typedef struct {
    Graph *graph;
    bool sees_forms;
    size_t count;
    Definitions *names; // Room for MOST_NAMES on the stack, since most matches fail.
} Matching;

static const Definitions *all_names(const Matching *matching) {
    return matching->count ? &matching->names[matching->count - 1]
                           : ((const Rewrites *)matching->graph->rewrites)->shared;
}

static void bind(Matching *matching, Name name, Datum value) {
    assert(matching->count < MOST_NAMES);
    matching->names[matching->count] = (Definitions){name.hash, value, all_names(matching)};
    matching->count++;
}

static const Datum *find_bound(const Matching *matching, Name name) {
    for (size_t i = 0; i < matching->count; i++)
        if (matching->names[i].hash == name.hash)
            return &matching->names[i].value;
    return NULL;
}

static bool is_number(const Node *node, Int128 number) {
    Int128 value = 0;
    return node_is_uniform(node, &value) &&
           (node_is_undefined(node) || value == number_cut(number, node->shape.lane_width));
}

// `C` takes a constant with equal lanes, as a number. `Cs` takes any constant, and `x` any node.
static bool match_name(Matching *matching, Name name, Node *node) {
    Datum value = datum_node(node);
    if (isupper((unsigned char)name.text[0]) && !name.text[1]) {
        value = (Datum){.width = node->shape.lane_width};
        if (!node_is_uniform(node, &value.number) || node_is_undefined(node))
            return false;
    } else if (isupper((unsigned char)name.text[0]) && !node->lanes) {
        return false;
    }
    const Datum *earlier = name.text[0] == '_' ? NULL : find_bound(matching, name);
    if (earlier)
        return earlier->node == value.node && earlier->number == value.number;
    bind(matching, name, value);
    return true;
}

static bool match_operand(Matching *matching, const Expression *pattern, Node *node);

static bool match_operation(Matching *matching, const Expression *pattern, Node *node) {
    if (!has_op(matching->graph->ops, pattern, node->op))
        return false;
    if (pattern->kind == EXPRESSION_NAME)
        return match_name(matching, pattern->name, node);
    if (pattern->kind == EXPRESSION_INDEX)
        return node->member == pattern->operands.items[1]->number + 1 &&
               match_operation(matching, pattern->operands.items[0], node);
    if (pattern->kind == EXPRESSION_UNARY) {
        bool is_negation = pattern->operation == OPERATOR_NEGATE;
        return is_number(node->operands[!is_negation], is_negation ? 0 : -1) &&
               match_operand(matching, pattern->operands.items[0], node->operands[is_negation]);
    }
    size_t first = pattern->kind == EXPRESSION_CALL;
    if (pattern->operands.count - first != node->count)
        return false;
    const Expression *callee = pattern->operands.items[0];
    if (first && (callee->kind == EXPRESSION_BINARY || (node->op->is_comparison && !strchr(callee->name.text, '_')))) {
        Name name = name_of(find_bound(matching, name_of("op")) ? "inner" : "op");
        bind(matching, name, (Datum){.kind = DATUM_OP, .node = node});
    }
    for (unsigned i = 0; i < node->count; i++)
        if (!match_operand(matching, pattern->operands.items[first + i], node->operands[i]))
            return false;
    return true;
}

static bool match_operand(Matching *matching, const Expression *pattern, Node *node) {
    if (pattern->kind == EXPRESSION_NAME)
        return match_name(matching, pattern->name, node);
    if (pattern->kind == EXPRESSION_NUMBER)
        return is_number(node, pattern->number);
    if (pattern->kind == EXPRESSION_UNARY && pattern->operands.items[0]->kind == EXPRESSION_NUMBER)
        return is_number(node, -pattern->operands.items[0]->number);
    NodeList forms = matching->sees_forms ? rewrites_inner_forms(matching->graph, node) : (NodeList){&node, 1, 1};
    size_t before = matching->count;
    VECTOR_EACH (form, &forms) {
        if (match_operation(matching, pattern, *form))
            return true;
        matching->count = before;
    }
    return false;
}

// `it` is the node, `w` the width of its lanes and `n` their number, and `v` the width of its first operand's lanes.
static void add_context(Matching *matching, Node *node) {
    Graph *graph = matching->graph;
    bind(matching, name_of("it"), datum_node(node));
    bind(matching, name_of("w"), datum_number(node->shape.lane_width));
    bind(matching, name_of("n"), datum_number(node->shape.lanes));
    bind(matching, name_of("v"), datum_number(node->count ? node->operands[0]->shape.lane_width : 0));
    bind(matching, name_of("word"), datum_number(graph->machine->target->layout.pointer_width));
    bind(matching, name_of("vector"), datum_number(node->shape.is_vector));
    bind(matching, name_of("false"), datum_node(graph_number(graph, shape_integer(1), 0)));
}

static bool allows(Graph *graph, const Expression *guard, const Definitions *names, Node *node) {
    Formula formula = {.graph = graph, .root = node};
    return !guard || (formula_number(&formula, names, guard) && !formula.has_failed);
}

void rewrites_match(Graph *graph, const Expression *pattern, const Expression *guard, Node *node, RewriteFound *found,
                    void *context) {
    VECTOR_EACH (form, rewrites_forms(graph, node)) {
        Definitions room[MOST_NAMES];
        Matching matching = {graph, .sees_forms = true, .names = room};
        bool matches = pattern->kind == EXPRESSION_NAME ? *form == node && match_name(&matching, pattern->name, node)
                                                        : match_operation(&matching, pattern, *form);
        if (matches && allows(graph, guard, all_names(&matching), node))
            found(context,
                  formula_keep(graph->arena, all_names(&matching), ((const Rewrites *)graph->rewrites)->shared));
    }
}

static Node *apply(Graph *graph, const Rewrite *rewrite, Node *node) {
    Definitions room[MOST_NAMES];
    Matching matching = {graph, .sees_forms = rewrite->kind >= REWRITE_TRY, .names = room};
    if (!match_operation(&matching, rewrite->pattern, node))
        return NULL;
    add_context(&matching, node);
    const Definitions *names = all_names(&matching);
    if (!allows(graph, rewrite->guard, names, node))
        return NULL;
    Formula formula = {.graph = graph, .root = node};
    Node *result = formula_node(&formula, formula_evaluate(&formula, names, rewrite->replacement), node->shape);
    if (formula.has_failed || shape_width(result->shape) != shape_width(node->shape))
        return NULL;
    return graph_bitcast(graph, result, node->shape);
}

static void add_once(Graph *graph, NodeList *list, Node *node) {
    VECTOR_EACH (earlier, list)
        if (*earlier == node)
            return;
    VECTOR_PUSH(graph->arena, list, node);
}

void rewrites_apply(Graph *graph, RewriteKind kind, Node *node, NodeList *results) {
    VECTOR_EACH (rewrite, rewrites_for(graph->rewrites, node->op, kind)) {
        Node *result = apply(graph, *rewrite, node);
        if (result && result != node)
            add_once(graph, results, result);
    }
}

static Node *simplify(Graph *graph, Node *node) {
    VECTOR_EACH (rewrite, rewrites_for(graph->rewrites, node->op, REWRITE_SIMPLIFY)) {
        Node *result = apply(graph, *rewrite, node);
        if (result)
            return result;
    }
    return node;
}

Graph *rewrites_graph(Arena *arena, const TargetInfo *machine, Rewrites *rewrites) {
    Graph graph = {
        .arena = arena, .machine = machine, .ops = rewrites->ops, .simplify = simplify, .rewrites = rewrites};
    return arena_copy(arena, &graph, sizeof graph);
}

const NodeList *rewrites_forms(Graph *graph, Node *node) {
    if (node->forms.count)
        return &node->forms;
    NodeList forms = {0};
    VECTOR_PUSH(graph->arena, &forms, node);
    node->forms = forms;
    Node *commuted = pieces_commute(graph, node);
    if (commuted)
        VECTOR_PUSH(graph->arena, &forms, commuted);
    for (size_t i = 0; i < forms.count && forms.count < MOST_FORMS; i++)
        rewrites_apply(graph, REWRITE_EQUATE, forms.items[i], &forms);
    node->forms = forms;
    return &node->forms;
}

NodeList rewrites_inner_forms(Graph *graph, Node *node) {
    NodeList forms = *rewrites_forms(graph, node);
    forms.capacity = forms.count;
    for (Node *seen = node; forms.count < 2 * (size_t)MOST_FORMS && (seen = pieces_see_through(graph, seen));) {
        size_t before = forms.count;
        VECTOR_EACH (form, rewrites_forms(graph, seen))
            add_once(graph, &forms, *form);
        if (forms.count == before)
            break;
    }
    return forms;
}
