// The built-in functions for those parts of semantics/dag/ that stand for a backend's C++.
#include "tablegen/cpp.h"
#include "tablegen/operands.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_ALTERNATIVES = 512,
    MOST_LOW_BITS = 16,
};

static Selection *selection_of(Interpreter *interpreter) {
    return (Selection *)host_of(interpreter, HOST_SELECTOR);
}

static Node *to_node(Interpreter *interpreter, Value value) {
    Node *node = value.kind == VALUE_OBJECT ? map_get(&selection_of(interpreter)->nodes_by_object, value.object) : NULL;
    if (!node)
        value_mismatch(interpreter, value, "a node");
    return node;
}

static Value call_demands(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    const char *condition = value_to_string(interpreter, arguments[0]);
    return value_boolean(text_list_contains(&selection_of(interpreter)->demands, condition));
}

static Value call_implies(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    const char *feature = value_to_string(interpreter, arguments[0]);
    return value_boolean(text_list_contains(&selection_of(interpreter)->subtarget.features, feature));
}

static Value call_is_big_endian(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)arguments;
    (void)count;
    return value_boolean(selection_of(interpreter)->layout.big_endian);
}

static Value call_arbitrary(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)arguments;
    (void)count;
    return value_truth(term_variable(selection_of(interpreter)->terms, VARIABLE_INPUT, 1, ARBITRARY));
}

static Value call_cpp_signed(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Term *bits = value_to_sized_bits(interpreter, arguments[1], value_to_width(interpreter, arguments[0]));
    return cpp_to_semantics(selection_of(interpreter), (CppValue){.bits = bits, .is_signed = true});
}

// Which alignments are cases follows from the node's own predicates, so nothing else may depend on its alignment.
// access(node, "type" | "kind" | "alignment")
static Value call_access(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Selection *selection = selection_of(interpreter);
    const Node *node = to_node(interpreter, arguments[0]);
    const char *part = value_to_string(interpreter, arguments[1]);
    if (!node->access.alignment)
        interpreter_fail(interpreter, "the node does not access memory");
    if (!text_equal(part, "alignment"))
        return value_number(text_equal(part, "type") ? node->access.type : node->access.kind);
    if (node != selection->choosing)
        selection_decline(selection, "only a predicate of the access itself can read its alignment");
    selection->has_read_alignment = true;
    return value_number(node->access.alignment);
}

// Whether nothing uses those bits of the node's last result.
static Value call_are_unused(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Terms *terms = interpreter->terms;
    Node *node = to_node(interpreter, arguments[0]);
    Term *are_unused = term_variable(terms, VARIABLE_INPUT, 1, "unused");
    Term *mask = value_to_bits(interpreter, arguments[1]);
    node->unused_bits = term_and(terms, mask, term_fill(terms, are_unused, mask->width));
    return value_truth(are_unused);
}

// A load's hint changes nothing.
static Value call_is_nontemporal(Interpreter *interpreter, const Value *arguments, size_t count) {
    Selection *selection = selection_of(interpreter);
    if (to_node(interpreter, arguments[0])->type->kind != TYPE_VOID)
        return call_arbitrary(interpreter, arguments, count);
    if (!selection->is_nontemporal)
        selection->is_nontemporal = term_variable(interpreter->terms, VARIABLE_INPUT, 1, "is non-temporal");
    return value_truth(selection->is_nontemporal);
}

static bool has_text(Selection *selection, const Tree *tree, const char *field, const char *wildcards) {
    const Record *record = backend_record(selection->backend, tree->head);
    bool found = record && backend_key_matches(wildcards, record_text(selection->arena, record, field));
    VECTOR_EACH (child, &tree->children)
        found |= has_text(selection, *child, field, wildcards);
    return found;
}

static Value call_result_has(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Selection *selection = selection_of(interpreter);
    const char *wildcards = value_to_string(interpreter, arguments[0]);
    return value_boolean(has_text(selection, selection->pattern->result, "AsmString", wildcards));
}

static Value call_source_has(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Selection *selection = selection_of(interpreter);
    const char *wildcards = value_to_string(interpreter, arguments[0]);
    return value_boolean(has_text(selection, selection->pattern->source, "Opcode", wildcards));
}

// equals_if(node, premise, value)
static Value call_equals_if(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Node *node = to_node(interpreter, arguments[0]);
    node->other_premise = value_to_truth(interpreter, arguments[1]);
    node->other_value = value_to_sized_bits(interpreter, arguments[2], value_width(interpreter, arguments[0]));
    return (Value){0};
}

// A node with a flag such as `nsw` is poison in the lanes that break it. The DAG without the flag is another case.
// has_flag(node, lanes)
static Value call_has_flag(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Selection *selection = selection_of(interpreter);
    Node *node = to_node(interpreter, arguments[0]);
    if (node != VECTOR_LAST(&selection->nodes) || !node->value.poison)
        selection_decline(selection, "only a predicate of the node itself can read its flags");
    if (selection_choose(selection, 2))
        return value_boolean(false);
    Term *broken = value_to_sized_bits(interpreter, arguments[1], node->value.poison->width);
    node->value.poison = term_or(interpreter->terms, node->value.poison, broken);
    return value_boolean(true);
}

// The nodes that have run already do not see it, so it is passed on here.
static void make_poison(Selection *selection, Node *node, Term *lanes) {
    node->value.poison = term_or(selection->terms, node->value.poison, lanes);
    VECTOR_EACH (user, &selection->nodes) {
        VECTOR_EACH (argument, &(*user)->arguments) {
            if ((*argument)->object != node->object)
                continue;
            if (!selection_lists(selection, "nodes_that_pass_poison", (*user)->operation) ||
                (*user)->value.poison->width != lanes->width)
                selection_decline(selection, "an operand of %s is analysed, and may be poison", (*user)->operation);
            make_poison(selection, *user, lanes);
        }
    }
}

// The bits of the lanes that are not poison. That a node has any other lanes is a case of its own.
static Value call_unpoisoned_bits(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Selection *selection = selection_of(interpreter);
    Terms *terms = interpreter->terms;
    Node *node = to_node(interpreter, arguments[0]);
    if (node->is_constant || !selection_choose(selection, 2))
        return value_bits(term_number(terms, value_width(interpreter, arguments[0]), -1));
    if (node->type->kind != TYPE_VALUE || !node->value.poison)
        selection_decline(selection, "a node that does not have one result is analysed, and may be poison");
    Term *lanes = term_variable(terms, VARIABLE_INPUT, node->value.poison->width, "is poison");
    selection_assume(selection, term_nonzero(terms, lanes));
    make_poison(selection, node, lanes);
    selection->has_poison = true;
    selection->cause =
        arena_format(selection->arena, "when %s is poison, of which an analysis may say anything", node->label);
    TermList bits = {0};
    for (unsigned i = 0; i < lanes->width; i++)
        VECTOR_PUSH(selection->arena, &bits,
                    term_fill(terms, term_not(terms, term_bit(terms, lanes, i)), node->type->shape.lane_width));
    return value_bits(term_concat_list(terms, &bits));
}

static Value call_is_node(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return value_boolean(arguments->kind == VALUE_OBJECT &&
                         map_get(&selection_of(interpreter)->nodes_by_object, arguments->object));
}

static Value call_is_cpp_integer(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)interpreter;
    (void)count;
    return value_boolean(arguments->kind == VALUE_OBJECT && scope_find_own(arguments->object, name_of("pattern")));
}

static Value call_new_register(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Selection *selection = selection_of(interpreter);
    const Type *type = selection_integer(selection, value_to_width(interpreter, arguments[1]));
    return value_bits(selection_input(selection, type, value_to_string(interpreter, arguments[0]))->value.bits);
}

static Value call_new_constant(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Selection *selection = selection_of(interpreter);
    const Type *type = selection_integer(selection, value_to_width(interpreter, arguments[1]));
    return value_bits(selection_constant(selection, type, value_to_string(interpreter, arguments[0]))->value.bits);
}

static Value call_assume(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Term *truth = value_to_truth(interpreter, arguments[0]);
    selection_assume(selection_of(interpreter),
                     term_implies(interpreter->terms, interpreter_guard(interpreter), truth));
    return (Value){0};
}

static Value call_each_of(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    const ValueList *items = value_to_list(interpreter, arguments[0]);
    return items->items[selection_choose(selection_of(interpreter), items->count)];
}

static Value call_settled(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    unsigned limit = (unsigned)value_to_number(interpreter, arguments[1], 1, MOST_ALTERNATIVES);
    return value_number(selection_settle(selection_of(interpreter), value_to_amount(interpreter, arguments[0]), limit));
}

// Makes a case of the values of a constant whose low bits are zero, in which that shows in its term.
static Value call_split_low_bits(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    unsigned low_bits = (unsigned)value_to_number(interpreter, arguments[1], 1, MOST_LOW_BITS);
    selection_split(selection_of(interpreter), value_to_bits(interpreter, arguments[0]), (Split){.low_bits = low_bits});
    return (Value){0};
}

static Value call_misspelt(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Term *condition = value_to_truth(interpreter, arguments[0]);
    selection_mistake(selection_of(interpreter),
                      term_and(interpreter->terms, interpreter_guard(interpreter), condition),
                      value_to_string(interpreter, arguments[1]));
    return (Value){0};
}

static Value call_extends(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Selection *selection = selection_of(interpreter);
    Term *truth = value_to_truth(interpreter, arguments[0]);
    selection->has_extender =
        selection->has_extender ? term_or(interpreter->terms, selection->has_extender, truth) : truth;
    return (Value){0};
}

// The text for an integer in a line of assembly.
static Value call_immediate(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Selection *selection = selection_of(interpreter);
    Integer integer = value_to_integer(interpreter, arguments[0]);
    int64_t number = 0;
    if (integer_to_number(integer, &number))
        return value_string(arena_format(interpreter->arena, "%" PRId64, number));
    const char *name = arena_format(interpreter->arena, "immediate_%zu", selection->immediates.count);
    VECTOR_PUSH(interpreter->arena, &selection->immediates,
                integer_bits(interpreter->terms, integer, integer.term->width + !integer.is_signed));
    scope_define(interpreter->arena, selection->constants->scope, name_of(name), value_integer(integer));
    return value_string(name);
}

static const Record *current_instruction(Interpreter *interpreter) {
    if (!selection_of(interpreter)->instruction)
        interpreter_fail(interpreter, "no instruction is being spelt");
    return selection_of(interpreter)->instruction;
}

static const Slot *current_operand(Interpreter *interpreter) {
    if (!selection_of(interpreter)->operand)
        interpreter_fail(interpreter, "no operand is being spelt");
    return selection_of(interpreter)->operand;
}

// An assembler minds neither case nor indentation, and `{` may start the first of several syntaxes.
static const char *plain_spelling(Arena *arena, const char *text) {
    text += strspn(text, " \t{");
    return text_lower_case(arena, text, strlen(text));
}

static Value field_value(Interpreter *interpreter, const Record *record, Value name) {
    const char *field = value_to_string(interpreter, name);
    if (text_equal(field, "NAME"))
        return value_string(record->name);
    if (record_has_number(record, field))
        return value_string(arena_format(interpreter->arena, "%" PRId64, record_number(record, field)));
    const char *text = record_text(interpreter->arena, record, field);
    return value_string(text_equal(field, "AsmString") ? plain_spelling(interpreter->arena, text) : text);
}

static Value call_instruction_field(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return field_value(interpreter, current_instruction(interpreter), arguments[0]);
}

static Value call_operand_field(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return field_value(interpreter, current_operand(interpreter)->record, arguments[0]);
}

static Value call_operand_number(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)arguments;
    (void)count;
    return value_number((int64_t)current_operand(interpreter)->number);
}

// The bits of the operand that are in the instruction's word, which lists them as in `{ 0, imm{3}, imm{2} }`.
// With an argument, they are those of that part of an operand such as `(shifted $Rm, $shift):$both`.
static Value call_encoded_bits(Interpreter *interpreter, const Value *arguments, size_t count) {
    const Tree *entry = current_operand(interpreter)->entry;
    if (count) {
        size_t part = (size_t)value_to_number(interpreter, arguments[0], 0, INT32_MAX);
        if (part >= entry->children.count || !entry->children.items[part]->name)
            selection_decline(selection_of(interpreter), "a part of the operand $%s has no name", entry->name);
        entry = entry->children.items[part];
    }
    const char *wanted = arena_format(interpreter->arena, " %s", entry->name);
    const char *word = record_text(interpreter->arena, current_instruction(interpreter), "Inst");
    uint32_t mask = 0;
    for (const char *at = word; (at = strstr(at, wanted)); at++) {
        const char *after = at + strlen(wanted);
        if (!text_is_word_character(*after)) // A `bit` has no index.
            mask |= UINT32_C(1) << (*after == '{' ? strtoul(after + 1, NULL, 10) % 32 : 0);
    }
    return value_bits(term_number(interpreter->terms, 32, mask));
}

static Value call_is_like(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return value_boolean(
        backend_key_matches(value_to_string(interpreter, arguments[1]), value_to_string(interpreter, arguments[0])));
}

static Value call_is_among(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    const char *names = value_to_string(interpreter, arguments[1]);
    return value_boolean(fnmatch(names, value_to_string(interpreter, arguments[0]), FNM_EXTMATCH) == 0);
}

static Value call_decline(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    selection_decline(selection_of(interpreter), "%s", value_to_string(interpreter, arguments[0]));
}

const Builtin SELECTOR_BUILTINS[] = {
    {"demands", 1, 1, call_demands},
    {"implies", 1, 1, call_implies},
    {"is_big_endian", 0, 0, call_is_big_endian},
    {"is_among", 2, 2, call_is_among},
    {"arbitrary", 0, 0, call_arbitrary},
    {"cpp_signed", 2, 2, call_cpp_signed},
    {"access", 2, 2, call_access},
    {"are_unused", 2, 2, call_are_unused},
    {"is_nontemporal", 1, 1, call_is_nontemporal},
    {"result_has", 1, 1, call_result_has},
    {"source_has", 1, 1, call_source_has},
    {"equals_if", 3, 3, call_equals_if},
    {"has_flag", 2, 2, call_has_flag},
    {"unpoisoned_bits", 1, 1, call_unpoisoned_bits},
    {"is_node", 1, 1, call_is_node},
    {"is_cpp_integer", 1, 1, call_is_cpp_integer},
    {"new_register", 2, 2, call_new_register},
    {"new_constant", 2, 2, call_new_constant},
    {"assume", 1, 1, call_assume},
    {"each_of", 1, 1, call_each_of},
    {"settled", 2, 2, call_settled},
    {"split_low_bits", 2, 2, call_split_low_bits},
    {"misspelt", 2, 2, call_misspelt},
    {"extends", 1, 1, call_extends},
    {"immediate", 1, 1, call_immediate},
    {"instruction_field", 1, 1, call_instruction_field},
    {"operand_field", 1, 1, call_operand_field},
    {"encoded_bits", 0, 1, call_encoded_bits},
    {"is_like", 2, 2, call_is_like},
    {"operand_number", 0, 0, call_operand_number},
    {"decline", 1, 1, call_decline},
    {0},
};
