// The statements and functions of cpp.h.
#include "tablegen/cpp.h"

enum {
    MOST_STEPS = 20000,
    MOST_ITERATIONS = 256,
};

static void statement(CppFrame *frame);

static bool is_next(const CppFrame *frame, const char *token) {
    return text_equal(cpp_peek(frame, 0), token);
}

// Moves past one token, or past all that a bracket holds.
static void skip_group(CppFrame *frame) {
    int depth = 0;
    do {
        char first = *cpp_peek(frame, 0);
        if (!first)
            cpp_decline(frame);
        depth += (strchr("({[", first) != NULL) - (strchr(")}]", first) != NULL);
        frame->at++;
    } while (depth > 0);
}

// In what would otherwise be taken for one statement that ends at the next semicolon.
static bool may_start_statement(const CppFrame *frame) {
    static const char *const STARTS[] = {"{", "case", "default", "do", "for", "if", "switch", "while"};
    for (size_t i = 0; i < COUNT_OF(STARTS); i++)
        if (is_next(frame, STARTS[i]))
            return true;
    return false;
}

// A label could bring control back into a statement that is skipped.
static void skip_statement(CppFrame *frame) {
    cpp_descend(frame);
    if (cpp_accept(frame, "{")) {
        while (!cpp_accept(frame, "}"))
            skip_statement(frame);
    } else if (cpp_accept(frame, "switch")) {
        skip_group(frame);
        skip_group(frame);
    } else if (is_next(frame, "if") || is_next(frame, "for") || is_next(frame, "while")) {
        bool may_have_else = is_next(frame, "if");
        frame->at++;
        if (!is_next(frame, "("))
            cpp_decline(frame);
        skip_group(frame);
        skip_statement(frame);
        if (may_have_else && cpp_accept(frame, "else"))
            skip_statement(frame);
    } else {
        if (text_equal(cpp_peek(frame, 1), ":"))
            cpp_decline(frame);
        for (; !cpp_accept(frame, ";"); skip_group(frame))
            if (may_start_statement(frame))
                cpp_decline(frame);
    }
    frame->depth--;
}

static void declare(CppFrame *frame, const char *name, CppValue value) {
    VECTOR_PUSH(frame->selection->arena, &frame->variables, (CppVariable){name, value, frame->active, false});
}

// Takes a type only if a name follows it. A reference could change an integer from afar, so it must be constant.
// type = "const"? (integer_type | name) ("*" | "&")?
static bool accept_type(CppFrame *frame, CppType *type) {
    size_t start = frame->at;
    bool is_constant = cpp_accept(frame, "const");
    if (!cpp_accept_integer_type(frame, type) && cpp_is_name(cpp_peek(frame, 0))) {
        cpp_qualified_name(frame);
        *type = (CppType){0};
    }
    if ((!type->width && cpp_accept(frame, "*")) || (cpp_accept(frame, "&") && !is_constant))
        *type = (CppType){0};
    if (frame->at > start && cpp_is_name(cpp_peek(frame, 0)))
        return true;
    frame->at = start;
    return false;
}

// declarators = name ("=" expression)? ("," declarators)?
static void declarators(CppFrame *frame, CppType type) {
    bool is_reference = text_equal(frame->tokens->items[frame->at - 1], "&");
    do {
        const char *name = cpp_qualified_name(frame);
        CppValue value = {.bits = term_variable(frame->terms, VARIABLE_INPUT, MAX(type.width, 1), "undefined")};
        value.is_type = type.is_auto; // With no initialiser, it cannot be `auto` itself.
        size_t index = frame->variables.count;
        declare(frame, name, value);
        frame->variables.items[index].is_unset = true;
        if (cpp_accept(frame, "="))
            value = cpp_expression(frame);
        frame->variables.items[index] = (CppVariable){name, cpp_convert(frame, value, type), frame->active, false};
        if (is_reference && value.bits)
            frame->referable = MAX(frame->referable, index);
    } while (cpp_accept(frame, ","));
}

// assignment = ("++" | "--") name | name ("++" | "--") | name operator? "=" expression
static void assignment(CppFrame *frame) {
    bool is_prefix = is_next(frame, "++") || is_next(frame, "--");
    const char *name = cpp_peek(frame, is_prefix);
    const char *token = cpp_peek(frame, !is_prefix);
    bool is_step = text_equal(token, "++") || text_equal(token, "--");
    const char *operation = arena_string(frame->selection->arena, token, MAX(strlen(token), 1) - 1);
    bool is_compound = text_ends_with(token, "=") && (strlen(token) == 3 || strspn(operation, "+-*/%&|^"));
    CppVariable *variable = cpp_find_variable(frame, name);
    if (!variable || !variable->value.bits || !(is_step || is_compound || text_equal(token, "=")))
        cpp_decline(frame);
    if ((size_t)(variable - frame->variables.items) < frame->referable)
        selection_decline(frame->selection, "%s is assigned, and a reference may be bound to it", name);
    frame->at += 2;
    CppValue value = is_step ? cpp_number(frame, "1") : cpp_expression(frame);
    if (*operation)
        value = cpp_binary(frame, operation, variable->value, value);
    CppValue old = variable->value;
    value = cpp_convert(frame, value, (CppType){old.bits->width, old.is_signed, .is_auto = old.is_type});
    bool is_certain = frame->active == variable->declared_under;
    variable->value = is_certain ? value : cpp_select(frame, frame->active, value, variable->value);
}

static void declaration_or_assignment(CppFrame *frame) {
    CppType type = {0};
    if (accept_type(frame, &type))
        declarators(frame, type);
    else
        assignment(frame);
}

static Term *condition(CppFrame *frame) {
    return cpp_truth(frame, cpp_expression(frame));
}

// Runs the statement where the condition holds. Returns whether control comes out of it.
static Term *branch(CppFrame *frame, Term *entry) {
    size_t declared = frame->variables.count;
    frame->active = entry;
    statement(frame);
    frame->variables.count = declared;
    return frame->active;
}

// if = "if" "(" expression ")" statement ("else" statement)?
static void run_if(CppFrame *frame) {
    Terms *terms = frame->terms;
    Term *outer = frame->active;
    cpp_expect(frame, "(");
    Term *holds = condition(frame);
    cpp_expect(frame, ")");
    Term *entries[] = {term_and(terms, outer, holds), term_and(terms, outer, term_not(terms, holds))};
    Term *first = branch(frame, entries[0]);
    Term *second = cpp_accept(frame, "else") ? branch(frame, entries[1]) : entries[1];
    frame->active = first == entries[0] && second == entries[1] ? outer : term_or(terms, first, second);
}

// loop = "for" "(" declaration? ";" expression ";" assignment ")" statement | "while" "(" expression ")" statement
static void run_loop(CppFrame *frame, bool has_step) {
    Terms *terms = frame->terms;
    Term *outer_broken = frame->broken;
    size_t declared = frame->variables.count;
    frame->broken = term_truth(terms, false);
    cpp_expect(frame, "(");
    if (has_step)
        statement(frame);
    size_t test = frame->at;
    for (unsigned iterations = 0;; iterations++) {
        if (iterations > MOST_ITERATIONS)
            selection_decline(frame->selection, "a loop has no visible end");
        frame->at = test;
        Term *holds = condition(frame);
        frame->broken = term_or(terms, frame->broken, term_and(terms, frame->active, term_not(terms, holds)));
        cpp_expect(frame, has_step ? ";" : ")");
        size_t step = frame->at;
        while (has_step && !cpp_accept(frame, ")"))
            skip_group(frame);
        if (term_is_zero(branch(frame, term_and(terms, frame->active, holds))))
            break;
        if (has_step) {
            frame->at = step;
            assignment(frame);
            cpp_expect(frame, ")");
        }
    }
    frame->active = frame->broken;
    frame->broken = outer_broken;
    frame->variables.count = declared;
}

// Takes a label if one comes next, and says whether it fits. The default fits if `otherwise` holds.
static Term *accept_label(CppFrame *frame, CppValue subject, Term *otherwise) {
    Term *fits = NULL;
    if (cpp_accept(frame, "case"))
        fits = cpp_binary(frame, "==", subject, cpp_expression(frame)).bits;
    else if (cpp_accept(frame, "default"))
        fits = otherwise;
    if (fits)
        cpp_expect(frame, ":");
    return fits;
}

static bool is_at_declaration(CppFrame *frame) {
    size_t start = frame->at;
    bool is_declaration = !is_next(frame, "return") && accept_type(frame, &(CppType){0});
    frame->at = start;
    return is_declaration;
}

// switch = "switch" "(" expression ")" "{" ("case" expression ":" | "default" ":" | statement)* "}"
static void run_switch(CppFrame *frame) {
    Terms *terms = frame->terms;
    Term *outer = frame->active;
    Term *outer_broken = frame->broken;
    cpp_expect(frame, "(");
    CppValue subject = cpp_expression(frame);
    cpp_expect(frame, ")");
    cpp_expect(frame, "{");
    size_t start = frame->at;
    size_t declared = frame->variables.count;
    Term *none_fits = term_truth(terms, true);
    bool has_default = false;
    bool has_declared = false;
    while (!cpp_accept(frame, "}")) {
        has_default |= is_next(frame, "default");
        Term *fits = accept_label(frame, subject, term_truth(terms, false));
        if (fits && has_declared)
            selection_decline(frame->selection, "a switch may jump past a declaration");
        has_declared |= !fits && is_at_declaration(frame);
        if (fits)
            none_fits = term_and(terms, none_fits, term_not(terms, fits));
        else
            skip_statement(frame);
    }
    frame->at = start;
    frame->active = term_truth(terms, false);
    frame->broken = has_default ? frame->active : term_and(terms, outer, none_fits);
    while (!cpp_accept(frame, "}")) {
        Term *fits = accept_label(frame, subject, none_fits);
        if (fits)
            frame->active = term_or(terms, frame->active, term_and(terms, outer, fits));
        else
            statement(frame);
    }
    frame->active = term_or(terms, frame->active, frame->broken);
    frame->broken = outer_broken;
    frame->variables.count = declared;
}

static void give(CppFrame *frame, CppValue value) {
    value = cpp_convert(frame, value, frame->result_type);
    frame->result = frame->has_result ? cpp_select(frame, frame->active, value, frame->result) : value;
    frame->has_result = true;
    frame->active = term_truth(frame->terms, false);
}

static void stop_with_mistake(CppFrame *frame, const char *what) {
    Selection *selection = frame->selection;
    selection_mistake(selection, frame->active, arena_format(selection->arena, "%s %s", selection->task, what));
    frame->active = term_truth(frame->terms, false);
}

// One that ends in a semicolon.
static void simple_statement(CppFrame *frame) {
    if (cpp_accept(frame, "return")) {
        give(frame, cpp_expression(frame));
    } else if (frame->broken && cpp_accept(frame, "break")) {
        frame->broken = term_or(frame->terms, frame->broken, frame->active);
        frame->active = term_truth(frame->terms, false);
    } else if (cpp_accept(frame, "llvm_unreachable")) {
        skip_group(frame);
        stop_with_mistake(frame, "reaches llvm_unreachable");
    } else if (cpp_accept(frame, "assert") || is_next(frame, "[")) {
        skip_group(frame);
    } else if (is_next(frame, "(") && text_equal(cpp_peek(frame, 1), "void")) {
        skip_group(frame);
        cpp_qualified_name(frame);
    } else if (!is_next(frame, ";")) {
        declaration_or_assignment(frame);
    }
    cpp_expect(frame, ";");
}

static void statement(CppFrame *frame) {
    if (++*frame->steps > MOST_STEPS)
        selection_decline(frame->selection, "it runs for too long");
    cpp_descend(frame);
    if (term_is_zero(frame->active)) {
        skip_statement(frame);
    } else if (cpp_accept(frame, "{")) {
        size_t declared = frame->variables.count;
        while (!cpp_accept(frame, "}"))
            statement(frame);
        frame->variables.count = declared;
    } else if (cpp_accept(frame, "if")) {
        run_if(frame);
    } else if (cpp_accept(frame, "switch")) {
        run_switch(frame);
    } else if (is_next(frame, "for") || is_next(frame, "while")) {
        run_loop(frame, text_equal(frame->tokens->items[frame->at++], "for"));
    } else {
        simple_statement(frame);
    }
    frame->depth--;
}

static CppValue run_body(CppFrame *frame) {
    VECTOR_EACH (token, frame->tokens)
        if (**token == '#' || map_get_string(&frame->selection->backend->outputs.helpers.macros, *token))
            selection_decline(frame->selection, "'%s' needs the preprocessor", *token);
    statement(frame);
    stop_with_mistake(frame, "ends without returning");
    if (!frame->has_result)
        selection_decline(frame->selection, "it returns nothing");
    return frame->result;
}

// The body runs under the caller's condition, unless that is false: the call must have a value of its type even then.
// function = ("static" | "inline" | "constexpr")* type name "(" (type name ("," type name)*)? ")" "const"? block
CppValue cpp_call_helper(CppFrame *caller, const CppTokens *definition, const CppValueList *arguments) {
    Selection *selection = caller->selection;
    CppFrame frame = {selection, caller->terms, definition, 0, caller->depth, caller->steps, .active = caller->active};
    size_t mistakes = selection->mistakes.count;
    size_t overflows = selection->overflows.count;
    if (term_is_zero(frame.active))
        frame.active = term_truth(frame.terms, true);
    while (cpp_accept(&frame, "static") || cpp_accept(&frame, "inline") || cpp_accept(&frame, "constexpr"))
        continue;
    if (!accept_type(&frame, &frame.result_type))
        cpp_decline(&frame);
    cpp_qualified_name(&frame);
    cpp_expect(&frame, "(");
    for (size_t i = 0; i < arguments->count; i++) {
        CppType type = {0};
        if ((i && !cpp_accept(&frame, ",")) || !accept_type(&frame, &type))
            cpp_decline(&frame);
        const char *name = cpp_qualified_name(&frame);
        declare(&frame, name, cpp_convert(&frame, arguments->items[i], type));
    }
    cpp_expect(&frame, ")");
    cpp_accept(&frame, "const");
    CppValue result = run_body(&frame);
    if (term_is_zero(caller->active)) {
        selection->mistakes.count = mistakes;
        selection->overflows.count = overflows;
    }
    return result;
}

// A body that has a definition of ours, under the hash of its text, is not run.
static CppValue run_on_node(Selection *selection, const char *kind, const char *name, const Map *bodies,
                            const Node *node, CppType result_type) {
    static const char *const NAMES_OF_NODE[] = {"Node", "Op", "V"};
    const CppTokens *body = map_get_string(bodies, name);
    if (!body)
        selection_decline(selection, "the %s %s has no code", kind, name);
    size_t steps = 0;
    CppFrame frame = {selection, selection->terms, body, .steps = &steps, .result_type = result_type};
    frame.active = term_truth(selection->terms, true);
    selection->task = arena_format(selection->arena, "the %s %s", kind, name);
    Value object = value_object(node->object);
    for (size_t i = 0; i < COUNT_OF(NAMES_OF_NODE); i++)
        declare(&frame, NAMES_OF_NODE[i], (CppValue){.object = object});
    const char *hash = cpp_hash(selection->arena, body);
    const Value *ours = backend_look_up(selection->backend, "known_bodies", hash);
    selection->body_hash = hash;
    CppValue result = ours ? cpp_from_semantics(&frame, interpreter_call(&selection->interpreter, *ours, &object, 1))
                           : run_body(&frame);
    return cpp_convert(&frame, result, result_type);
}

// Where it makes a mistake or overflows it is taken to accept, so that this is not assumed away.
Term *cpp_run_predicate(Selection *selection, const char *name, const Node *node) {
    const Map *bodies = &selection->backend->outputs.matcher.predicates;
    size_t first = selection->mistakes.count;
    size_t first_overflow = selection->overflows.count;
    Term *accepts = run_on_node(selection, "predicate", name, bodies, node, (CppType){1, false, false}).bits;
    for (size_t i = first; i < selection->mistakes.count; i++)
        accepts = term_or(selection->terms, accepts, selection->mistakes.items[i].condition);
    for (size_t i = first_overflow; i < selection->overflows.count; i++) {
        Term *overflows = selection->overflows.items[i].condition;
        VECTOR_PUSH(selection->arena, &selection->doubtful_matches,
                    term_and(selection->terms, overflows, term_not(selection->terms, accepts)));
        accepts = term_or(selection->terms, accepts, overflows);
    }
    selection->task = selection->body_hash = NULL;
    return accepts;
}

Term *cpp_run_transform(Selection *selection, const char *name, const Node *node) {
    const Map *bodies = &selection->backend->outputs.matcher.transforms;
    Value made = run_on_node(selection, "transform", name, bodies, node, (CppType){0}).object;
    cpp_require_target_constant(selection, made);
    Term *bits = value_to_bits(&selection->interpreter, selection_call(selection, "constant_of", &made, 1));
    selection->task = selection->body_hash = NULL;
    return bits;
}
