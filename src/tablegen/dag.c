#include "tablegen/dag.h"

#include "tablegen/cpp.h"
#include "tablegen/declarations.h"
#include "term/walk.h"

enum {
    MOST_ARGUMENTS = 24,
    LARGEST_ALIGNMENT = 256,
    NUMBER_WIDTH = 32,
};

typedef struct {
    NodeAccess access;
    Term *condition;
} PossibleAccess;

typedef VECTOR(PossibleAccess) PossibleAccessList;

static Node *match(Selection *selection, const Tree *tree);

static Node *number_node(Selection *selection, int64_t number) {
    return selection_literal(selection, selection_integer(selection, NUMBER_WIDTH),
                             term_number(selection->terms, NUMBER_WIDTH, number));
}

static const Type *only_type(Selection *selection, const Tree *tree) {
    if (tree->types.count != 1)
        selection_decline(selection, "%s does not have one type", tree->head);
    return selection_type(selection, tree->types.items[0]);
}

// What is arbitrary restricts nothing, and leaving it out shows when a condition is no condition at all.
static Term *without_arbitrary(Terms *terms, Term *condition) {
    TermList all = {0};
    TermList kept = {0};
    term_push_conjuncts(terms, &all, condition);
    VECTOR_EACH (conjunct, &all) {
        const Term *core = (*conjunct)->op == TERM_NOT ? (*conjunct)->operands[0] : *conjunct;
        if (core->op != TERM_VARIABLE || core->name != ARBITRARY)
            VECTOR_PUSH(terms->arena, &kept, *conjunct);
    }
    return term_all(terms, &kept);
}

static Term *predicates_accept(Selection *selection, const Tree *tree, const Node *node) {
    Term *all = term_truth(selection->terms, true);
    for (size_t i = 0; i < tree->predicates.count && !term_is_zero(all); i++) {
        Term *accepts = cpp_run_predicate(selection, tree->predicates.items[i], node);
        all = term_and(selection->terms, all, without_arbitrary(selection->terms, accepts));
    }
    return all;
}

// An operand that a complex pattern makes is one of its registers, or else an immediate.
static Node *complex_part(Selection *selection, Term *bits) {
    VECTOR_EACH (node, &selection->nodes)
        if ((*node)->value.bits == bits && !(*node)->operation && !(*node)->parts.count && !term_is_constant(bits))
            return *node;
    if (!selection_is_of_constants(selection, bits))
        selection_decline(selection, "a complex pattern computes an operand from a register");
    return selection_literal(selection, selection_integer(selection, bits->width), bits);
}

// The name is "" for no register.
static Node *physical_part(Selection *selection, const char *name) {
    if (!*name)
        return NULL;
    Node *node = ARENA_NEW(selection->arena, Node);
    node->physical = selection_record(selection, name);
    return node;
}

// The children of a complex pattern name its operands. One of them may stand for several. The matcher checks
// nothing of them.
static void name_parts(Selection *selection, const Tree *tree, const Node *whole) {
    const NodeList *parts = &whole->parts;
    size_t taken = 0;
    VECTOR_EACH (each, &tree->children) {
        const Tree *child = *each;
        const Record *record = backend_record(selection->backend, child->head);
        const Tree *members = record ? record_dag(selection->arena, record, "MIOperandInfo") : NULL;
        size_t count = members ? MAX(members->children.count, 1) : 1;
        if (child->children.count || !child->name || record_is(record, "ComplexPattern") ||
            map_get_string(&selection->named_nodes, child->name) || taken + count > parts->count)
            selection_decline(selection, "the operands of the complex pattern %s are not plain names", tree->head);
        Node *named = selection_node(selection, only_type(selection, child), "");
        named->is_inseparable = whole->is_inseparable;
        named->parts = (NodeList){parts->items + taken, count, count};
        map_put_string(selection->arena, &selection->named_nodes, child->name, named);
        taken += count;
    }
}

// A complex pattern is a function that gives the value that it matches, and a list of the operands that it makes of it.
static Node *match_complex(Selection *selection, const Tree *tree, const Record *record) {
    Interpreter *interpreter = &selection->interpreter;
    ValueList arguments = {0};
    const char *function =
        selection_template(selection, record_text(selection->arena, record, "SelectFunc"), &arguments);
    bool is_inseparable = selection_lists(selection, "inseparable_patterns", function);
    if (tree->children.count > 1 && is_inseparable)
        selection_decline(selection, "the operands of the complex pattern %s are modelled only together", function);
    const Type *type = only_type(selection, tree);
    const Tree *first = tree->children.count ? tree->children.items[0] : tree;
    const char *name = first->name ? first->name : "operand";
    VECTOR_PUSH(selection->arena, &arguments, value_string(name));
    VECTOR_PUSH(selection->arena, &arguments, value_number(shape_width(type->shape)));
    Value made = selection_call(selection, function, arguments.items, arguments.count);
    if (made.kind != VALUE_LIST || made.list->count != 2)
        selection_decline(selection, "the complex pattern %s is not modelled", function);
    Node *node = selection_node(selection, type, "");
    node->is_inseparable = is_inseparable;
    Term *bits = value_to_sized_bits(interpreter, made.list->items[0], shape_width(type->shape));
    VECTOR_EACH (part, value_to_list(interpreter, made.list->items[1])) {
        Node *made_of = part->kind == VALUE_STRING ? physical_part(selection, part->string)
                                                   : complex_part(selection, value_to_bits(interpreter, *part));
        if (made_of && made_of->value.bits == bits && !node->label)
            node->label = made_of->label;
        VECTOR_PUSH(selection->arena, &node->parts, made_of);
    }
    if ((int64_t)node->parts.count != record_number(record, "NumOperands"))
        selection_decline(selection, "the complex pattern %s has changed its operands", function);
    if (selection_lists(selection, "frame_patterns", function))
        node->parts.items[0]->may_be_frame_index = true;
    if (!node->label)
        node->label = arena_format(selection->arena, "(%s $%s)", tree->head, name);
    name_parts(selection, tree, node);
    selection_set_value(selection, node, (IrValue){type, bits, term_number(selection->terms, type->shape.lanes, 0), 0});
    return node;
}

// A condition code is its number, and a type is the width of its lanes.
static Node *match_other(Selection *selection, const Tree *tree, const Record *record) {
    const char *code = arena_format(selection->arena, "ISD::%s", tree->head);
    const int64_t *number =
        record_is(record, "CondCode") ? map_get_string(&selection->backend->enumerators, code) : NULL;
    return number_node(selection, number ? *number : selection_type(selection, tree->head)->shape.lane_width);
}

static Node *match_leaf(Selection *selection, const Tree *tree) {
    const Record *record = backend_record(selection->backend, tree->head);
    if (tree->types.count == 1 && text_equal(tree->types.items[0], "Other"))
        return match_other(selection, tree, record);
    if (record_is(record, "Intrinsic"))
        return number_node(selection, 0);
    if (record_is(record, "ComplexPattern"))
        return match_complex(selection, tree, record);
    const Type *type = only_type(selection, tree);
    int64_t number = 0;
    bool is_splat = text_equal(tree->head, "immAllZerosV") || text_equal(tree->head, "immAllOnesV");
    if (is_splat || (tree_to_number(tree, &number) && !type->shape.is_vector)) {
        number = is_splat ? -text_equal(tree->head, "immAllOnesV") : number;
        Node *literal =
            selection_literal(selection, type, term_number(selection->terms, shape_width(type->shape), number));
        literal->is_selectable = !is_splat;
        return literal;
    }
    if (!record_is(record, "Register"))
        return selection_input(selection, type, tree->name);
    Node *node = selection_input(selection, type, tree->head);
    VECTOR_PUSH(selection->arena, &selection->physical_inputs, (PhysicalInput){record, node});
    return node;
}

// Glue that a node gives in place of a value carries the flags. Some nodes give those without saying so.
static const Type *result_type(Selection *selection, const Tree *tree, const StringList *properties,
                               const char *opcode) {
    if (!tree->types.count &&
        (text_list_contains(properties, "SDNPOutGlue") || selection_lists(selection, "flag_nodes", opcode)))
        return selection_integer(selection, NUMBER_WIDTH);
    // A masked store that has an offset gives its next address, which its profile leaves out.
    if (text_equal(opcode, "ISD::MSTORE") && tree->children.count > 2 &&
        !text_equal(tree->children.items[2]->head, "undef"))
        return selection_integer(selection, selection->layout.pointer_width);
    if (tree->types.count == 1)
        return only_type(selection, tree);
    Type *type = ARENA_NEW(selection->arena, Type);
    type->kind = tree->types.count ? TYPE_STRUCT : TYPE_VOID;
    VECTOR_EACH (name, &tree->types)
        VECTOR_PUSH(selection->arena, &type->fields, selection_type(selection, *name));
    return type;
}

// A larger alignment is a case of its own only if the predicates may then accept more.
static void add_alignments(Selection *selection, const Tree *tree, Node *node, PossibleAccessList *possible) {
    for (; node->access.alignment <= LARGEST_ALIGNMENT; node->access.alignment *= 2) {
        selection->has_read_alignment = false;
        selection->choosing = node;
        Term *condition = predicates_accept(selection, tree, node);
        selection->choosing = NULL;
        if (!term_is_zero(condition))
            VECTOR_PUSH(selection->arena, possible, (PossibleAccess){node->access, condition});
        if (term_is_ones(condition) || !selection->has_read_alignment)
            return;
    }
}

// Its definition takes three more operands than the node: the width in memory, the kind, and the alignment.
static void choose_access(Selection *selection, const Tree *tree, Node *node, const char *opcode) {
    Interpreter *interpreter = &selection->interpreter;
    bool is_indexed =
        node->type->kind != TYPE_VOID && (text_equal(opcode, "ISD::STORE") || text_equal(opcode, "ISD::MSTORE"));
    bool is_store = node->type->kind == TYPE_VOID || is_indexed;
    const Type *type = is_store && node->arguments.count ? node->arguments.items[0]->type : node->type;
    type = type != node->type && type->kind == TYPE_STRUCT ? type->fields.items[0] : type;
    if (type->kind != TYPE_VALUE)
        selection_decline(selection, "this form of the node %s is not modelled", opcode);
    if (text_equal(opcode, "ISD::MLOAD") && tree->children.count > 1 &&
        !text_equal(tree->children.items[1]->head, "undef"))
        selection_decline(selection, "a masked load that may have an offset is not modelled");
    Value arguments[] = {value_string(opcode), value_number(backend_type_code(type->shape))};
    PossibleAccessList possible = {0};
    Value rows =
        selection_call(selection, is_indexed ? "indexed_accesses" : "accesses", arguments, COUNT_OF(arguments));
    VECTOR_EACH (row, value_to_list(interpreter, rows)) {
        const Value *items = row->list->items;
        node->access = (NodeAccess){items[0].number, items[1].number, items[2].number};
        add_alignments(selection, tree, node, &possible);
    }
    if (!possible.count)
        selection_decline(selection, "the kind of access of a node %s is not modelled", opcode);
    PossibleAccess chosen = possible.items[selection_choose(selection, possible.count)];
    node->access = chosen.access;
    selection_assume(selection, chosen.condition);
    if (!is_indexed && chosen.access.kind >= backend_global(selection->backend, "indexing").number)
        selection_condemn(selection, is_store ? "it also matches an indexed store, but gives no next address"
                                              : "it also matches an indexed load, but leaves out its offset");
    Value memory_type = value_number(chosen.access.type);
    const int64_t more[] = {selection_call(selection, "type_width", &memory_type, 1).number, chosen.access.kind,
                            chosen.access.alignment};
    for (size_t i = 0; i < COUNT_OF(more); i++)
        VECTOR_PUSH(selection->arena, &node->arguments, number_node(selection, more[i]));
}

static const char *step_text(Selection *selection, const Tree *tree, const Node *node) {
    Text text = {.arena = selection->arena};
    if (node->type->kind != TYPE_VOID)
        text_format(&text, "%s = ", node->label);
    text_append(&text, text_starts_with(node->operation, "llvm.") ? node->operation : tree->head);
    size_t count = node->arguments.count - node->factors - (node->access.alignment ? 3 : 0);
    for (size_t i = 0; i < count; i++)
        text_format(&text, "%s%s", i ? ", " : " ", node->arguments.items[i]->label);
    if (node->access.alignment) {
        Value arguments[] = {value_number(node->access.kind), value_number(node->access.alignment)};
        text_append(&text, selection_call(selection, "access_text", arguments, COUNT_OF(arguments)).string);
    }
    return text_string(&text);
}

// A node that its constants make poison, such as a shift by too much, is folded away before anything selects it.
static void assume_not_folded(Selection *selection, const Node *node) {
    Term *poison = node->value.poison;
    if (poison && !term_is_zero(poison) && selection_is_of_constants(selection, poison))
        selection_assume(selection, term_not(selection->terms, term_equal_number(selection->terms, poison, -1)));
}

// Every node uses the same variables of the code: one for each argument, and the last for the result.
static void execute(Selection *selection, const Tree *tree, Node *node, const IrOperationList *overloads) {
    IrRun *run = selection->ir;
    IrInstruction *instruction = ARENA_NEW(selection->arena, IrInstruction);
    node->label = arena_format(selection->arena, "%%t%u", ++selection->labels);
    *instruction =
        (IrInstruction){.type = node->type, .result = MOST_ARGUMENTS, .text = step_text(selection, tree, node)};
    instruction->flags = selection->flags;
    instruction->position = selection_position(selection, instruction->text);
    for (size_t i = 0; i < node->arguments.count && i < MOST_ARGUMENTS; i++) {
        const Node *argument = node->arguments.items[i];
        run->values[i] = argument->value.members ? argument->value.members[0] : argument->value;
        if (!run->values[i].bits)
            selection_decline(selection, "an operand of %s has no value", node->operation);
        run->values[i].type = argument->type->kind == TYPE_VALUE ? argument->type : run->values[i].type;
        VECTOR_PUSH(selection->arena, &instruction->operands,
                    (IrOperand){.kind = IR_OPERAND_VARIABLE, .type = run->values[i].type, .variable = i});
    }
    instruction->operation = ir_operations_choose(selection->backend->platform->operations, overloads, instruction,
                                                  run->interpreter.diagnostics);
    if (!instruction->operation || node->arguments.count > MOST_ARGUMENTS)
        selection_decline(selection, "%s is not modelled for these operands", node->operation);
    run->code->variables.items[MOST_ARGUMENTS].name = node->label;
    ir_execute(run, instruction);
    VECTOR_EACH (failure, &run->undefined)
        if (term_is_ones(failure->condition))
            selection_rule_out(selection);
    selection_set_value(selection, node, node->type->kind == TYPE_VOID ? (IrValue){0} : run->values[MOST_ARGUMENTS]);
    assume_not_folded(selection, node);
}

static const Type *as_declared(Arena *arena, const Type *type, const char *declared) {
    bool is_pointer = text_ends_with(declared, "ptr_ty") && type->kind == TYPE_VALUE;
    return is_pointer ? type_with_lanes_of(arena, type, LANE_POINTER, type->shape.lane_width) : type;
}

// The DAG has an integer where an intrinsic takes or gives a pointer.
static void restore_pointers(Selection *selection, Node *node, const Record *intrinsic) {
    Arena *arena = selection->arena;
    StringList types = record_list(arena, intrinsic, "ParamTypes");
    for (size_t i = 0; i < types.count && i < node->arguments.count; i++) {
        const Type *type = as_declared(arena, node->arguments.items[i]->type, types.items[i]);
        if (type == node->arguments.items[i]->type)
            continue;
        node->arguments.items[i] = arena_copy(arena, node->arguments.items[i], sizeof(Node));
        node->arguments.items[i]->type = type;
    }
    types = record_list(arena, intrinsic, "RetTypes");
    if (types.count == 1)
        node->type = as_declared(arena, node->type, types.items[0]);
    for (size_t i = 0; i < types.count && i < node->type->fields.count; i++)
        node->type->fields.items[i] = as_declared(arena, node->type->fields.items[i], types.items[i]);
}

static const char *operation_name(Selection *selection, const char *opcode) {
    const char *colons = strstr(opcode, "::");
    return colons ? arena_format(selection->arena, "%.*s.%s", (int)(colons - opcode), opcode, colons + 2) : opcode;
}

// The matcher checks the type of an operand, but not which result of its node it is. Flags are no operand of
// arithmetic.
static void check_result_number(Selection *selection, const Node *operand) {
    const Type *type = operand->type;
    if (type->kind != TYPE_STRUCT || selection_lists(selection, "nodes_with_flags", operand->operation))
        return;
    for (size_t i = 1; i < type->fields.count; i++)
        if (backend_type_code(type->fields.items[i]->shape) == backend_type_code(type->fields.items[0]->shape))
            selection_decline(selection, "an operand may be any of the results of %s", operand->operation);
}

// C++ counts the chain, and an intrinsic's number, among the operands.
static void match_operands(Selection *selection, const Tree *tree, Node *node, bool has_chain, bool is_intrinsic) {
    ValueList operands = {0};
    if (has_chain)
        VECTOR_PUSH(selection->arena, &operands, value_string("the chain"));
    for (size_t i = 0; i < tree->children.count; i++) {
        Node *operand = match(selection, tree->children.items[i]);
        check_result_number(selection, operand);
        VECTOR_PUSH(selection->arena, &operands, value_object(operand->object));
        if (i > 0 || !is_intrinsic)
            VECTOR_PUSH(selection->arena, &node->arguments, operand);
    }
    scope_define(selection->arena, node->object, name_of("operands"), value_list(selection->arena, operands));
}

// Glue that a node takes in place of an operand brings it the flags, which become its last argument.
static void add_glued_flags(Selection *selection, Node *node, const char *opcode, const StringList *properties) {
    const Value *row = backend_look_up(selection->backend, "glued_flags", opcode);
    if (!row || !(text_list_contains(properties, "SDNPInGlue") || text_list_contains(properties, "SDNPOptInGlue")))
        return;
    if (selection->physical_inputs.count)
        selection_decline(selection, "the source takes the flags twice");
    Node *flags = selection_input(selection, selection_integer(selection, NUMBER_WIDTH), row->string);
    VECTOR_PUSH(selection->arena, &selection->physical_inputs,
                (PhysicalInput){selection_record(selection, row->string), flags});
    VECTOR_PUSH(selection->arena, &node->arguments, flags);
}

// A complex pattern that wants its parent may have a second function, which says what it checks there.
static void assume_of_parent(Selection *selection, const Tree *tree, const Node *parent) {
    for (size_t i = 0; i < tree->children.count; i++) {
        const Record *record = backend_record(selection->backend, tree->children.items[i]->head);
        if (!record_is(record, "ComplexPattern") || map_get(&selection->repeated, tree->children.items[i]))
            continue;
        const char *function = record_text(selection->arena, record, "SelectFunc");
        Value arguments[] = {value_object(parent->object), value_number((int64_t)i)};
        selection_call(selection, arena_format(selection->arena, "%s_parent", function), arguments,
                       COUNT_OF(arguments));
    }
}

// Where a sum may be fused with a product, it has another definition, which takes the two factors too.
static const IrOperationList *contracted(Selection *selection, Node *node, const IrOperationList *overloads) {
    Value object = value_object(node->object);
    Value fused = selection_call(selection, "contraction", &object, 1);
    if (fused.kind != VALUE_LIST || !fused.list->count)
        return overloads;
    const Node *product = map_get(&selection->nodes_by_object, fused.list->items[1].object);
    VECTOR_EACH (factor, &product->arguments)
        VECTOR_PUSH(selection->arena, &node->arguments, *factor);
    node->factors = product->arguments.count;
    return ir_operations_named(selection->backend->platform->operations, fused.list->items[0].string);
}

static Node *match_operation(Selection *selection, const Tree *tree, const Record *record, const char *opcode) {
    const Record *first =
        tree->children.count ? backend_record(selection->backend, tree->children.items[0]->head) : NULL;
    const Record *intrinsic = record_is(first, "Intrinsic") ? first : NULL;
    const char *name =
        intrinsic ? backend_intrinsic_name(selection->arena, intrinsic) : operation_name(selection, opcode);
    const IrOperationList *overloads = ir_operations_named(selection->backend->platform->operations, name);
    if (!overloads)
        selection_decline(
            selection, "the %s is not modelled",
            arena_format(selection->arena, intrinsic ? "intrinsic %s" : "node %s", intrinsic ? name : opcode));
    StringList properties = record_list(selection->arena, record, "Properties");
    Node *node = selection_node(selection, result_type(selection, tree, &properties, opcode), opcode);
    node->operation = name;
    bool has_chain = text_list_contains(&properties, "SDNPHasChain");
    if (!has_chain && (text_list_contains(&properties, "SDNPMemOperand") || strstr(opcode, "::STRICT_")))
        selection_decline(selection, "the node %s has a chain, but %s lacks SDNPHasChain", opcode, tree->head);
    match_operands(selection, tree, node, has_chain, intrinsic != NULL);
    assume_of_parent(selection, tree, node);
    add_glued_flags(selection, node, opcode, &properties);
    if (intrinsic)
        restore_pointers(selection, node, intrinsic);
    else if (text_list_contains(&properties, "SDNPMemOperand"))
        choose_access(selection, tree, node, opcode);
    size_t first_access = selection->ir->host.memory.accesses.count;
    execute(selection, tree, node, contracted(selection, node, overloads));
    if (intrinsic)
        declarations_check_intrinsic(selection, intrinsic, node, first_access);
    return node;
}

static Node *match_operator(Selection *selection, const Tree *tree) {
    const Record *record = selection_record(selection, tree->head);
    const char *opcode = record_text(selection->arena, record, "Opcode");
    if (record_is(record, "ComplexPattern"))
        return match_complex(selection, tree, record);
    if (!record_is(record, "SDNode"))
        selection_decline(selection, "the operator %s is not modelled", tree->head);
    // The address of a constant pool is some constant too.
    if (backend_key_matches("ISD::*Constant|ISD::*ConstantFP|ISD::TargetConstantPool", opcode)) {
        Node *constant = selection_constant(selection, only_type(selection, tree), tree->name);
        constant->is_selectable = !text_starts_with(opcode, "ISD::Target");
        return constant;
    }
    if (text_equal(opcode, "ISD::CONDCODE"))
        return number_node(selection,
                           selection_choose(selection, backend_global(selection->backend, "setcc_codes").list->count));
    return match_operation(selection, tree, record, opcode);
}

// The claim checks that another term for the value is one.
static void assume_predicates(Selection *selection, const Tree *tree, Node *node) {
    Terms *terms = selection->terms;
    Term *accept = predicates_accept(selection, tree, node);
    selection_assume(selection, accept);
    if (!node->other_value || !node->value.bits || !term_is_ones(term_implies(terms, accept, node->other_premise)))
        return;
    selection_mistake(selection, term_not(terms, term_equal(terms, node->value.bits, node->other_value)),
                      "equals_if() is given another value than the node's");
    node->value.bits = node->other_value;
}

// Where a name comes again, the matcher checks only that the node is the same.
static Node *match(Selection *selection, const Tree *tree) {
    Node *node = tree->name ? map_get_string(&selection->named_nodes, tree->name) : NULL;
    if (node && !node->value.type && node->parts.count)
        selection_decline(selection, "an operand of a complex pattern is matched again");
    if (node) {
        map_put(selection->arena, &selection->repeated, tree, node);
        return node;
    }
    node = tree->is_leaf ? match_leaf(selection, tree) : match_operator(selection, tree);
    if (!node->access.alignment)
        assume_predicates(selection, tree, node);
    if (tree->name)
        map_put_string(selection->arena, &selection->named_nodes, tree->name, node);
    return node;
}

const Node *dag_match(Selection *selection) {
    IrCode *code = ARENA_NEW(selection->arena, IrCode);
    code->variables.count = MOST_ARGUMENTS + 1;
    code->variables.items = ARENA_ARRAY(selection->arena, IrVariable, code->variables.count);
    selection->ir =
        ir_create(selection->terms, selection->layout, code, selection->constants, selection->interpreter.diagnostics);
    selection->ir->assumptions = selection->assumptions;
    return match(selection, selection->pattern->source);
}
