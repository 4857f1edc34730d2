// The source of a pattern: a rule's `match` as SelectionDAG's nodes.
#include "superopt/pat.h"

#include <inttypes.h>

// The operations whose node has another name. The others keep theirs, without "llvm.".
static const char *const NODES[][2] = {
    {"lshr", "srl"},
    {"ashr", "sra"},
    {"bitcast", "bitconvert"},
    {"sitofp", "sint_to_fp"},
    {"uitofp", "uint_to_fp"},
    {"fptosi", "fp_to_sint"},
    {"fptoui", "fp_to_uint"},
    {"fpext", "fpextend"},
    {"llvm.sadd.sat", "saddsat"},
    {"llvm.uadd.sat", "uaddsat"},
    {"llvm.ssub.sat", "ssubsat"},
    {"llvm.usub.sat", "usubsat"},
};

static const char DISJOINT[] = "def " PAT_STEM "_or_disjoint : PatFrag<(ops node:$a, node:$b), (or node:$a, node:$b),\n"
                               "  [{ return N->getFlags().hasDisjoint(); }]>;\n";

// A node, and the fragment that stands for it in the pattern.
typedef struct {
    const char *node;
    const char *fragment;
    IrOperandList operands;
} DagNode;

static bool is_same_value(const IrOperand *a, const IrOperand *b) {
    return a->kind == IR_OPERAND_VARIABLE && b->kind == IR_OPERAND_VARIABLE && a->variable == b->variable;
}

static DagNode node_of(PatWriter *writer, const IrInstruction *instruction) {
    const char *name = instruction->operation ? instruction->operation->name : "";
    DagNode node = {name + (text_starts_with(name, "llvm.") ? strlen("llvm.") : 0), NULL, instruction->operands};
    for (size_t i = 0; i < COUNT_OF(NODES); i++)
        node.node = text_equal(name, NODES[i][0]) ? NODES[i][1] : node.node;
    const IrOperand *operands = instruction->operands.items;
    if (text_matches_wildcards(name, "?cmp *")) {
        const char *predicate = name + strlen("icmp ");
        node.node = "setcc";
        node.fragment = arena_format(writer->arena, "set%s",
                                     text_equal(predicate, "ord")   ? "o"
                                     : text_equal(predicate, "uno") ? "uo"
                                                                    : predicate + (*predicate == 's'));
        if (text_equal(predicate, "true") || text_equal(predicate, "false"))
            pat_refuse(writer, "`%s` is folded before selection", name);
    } else if (text_starts_with(name, "llvm.fsh") && is_same_value(&operands[0], &operands[1])) {
        node.node = text_equal(name, "llvm.fshl") ? "rotl" : "rotr";
        node.operands.items++;
        node.operands.count--;
    } else if (text_equal(name, "llvm.abs") || text_equal(name, "llvm.ctlz") || text_equal(name, "llvm.cttz")) {
        node.operands.count = 1;
    } else if (text_list_contains(&instruction->flags, "disjoint")) {
        node.fragment = PAT_STEM "_or_disjoint";
        if (!strstr(text_string(&writer->records), DISJOINT))
            text_append(&writer->records, DISJOINT);
    }
    return node;
}

static bool has_type(const Tree *tree, const char *type) {
    return tree->types.count && text_equal(tree->types.items[0], type);
}

static const Tree *find_in(const Tree *tree, const char *node, const char *type, const char *first) {
    if (!tree->is_leaf && text_equal(tree->head, node) && has_type(tree, type) && tree->children.count &&
        has_type(tree->children.items[0], first))
        return tree;
    VECTOR_EACH (child, &tree->children) {
        const Tree *found = find_in(*child, node, type, first);
        if (found)
            return found;
    }
    return NULL;
}

// A node that none of the backend's patterns has is taken to be lowered before selection.
static const Tree *find_precedent(const PatWriter *writer, const char *node, const char *type, const char *first) {
    VECTOR_EACH (pattern, &writer->backend->outputs.matcher.patterns) {
        const Tree *found = pattern->source ? find_in(pattern->source, node, type, first) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

static const char *instruction_text(PatWriter *writer, const IrInstruction *instruction);

static const char *constant_text(PatWriter *writer, const IrOperand *operand, const char *type) {
    Shape shape = operand->type->shape;
    const Expression *expression = operand->kind == IR_OPERAND_EXPRESSION ? operand->expression : NULL;
    if (shape.is_vector || shape.kind != LANE_INTEGER || shape.lane_width > WORD_BITS)
        return pat_refuse(writer, "a constant of the type %s is no leaf of the DAG", type);
    if (expression && expression->kind == EXPRESSION_NAME)
        return pat_symbol(writer, expression->name.text, type);
    bool is_negated = expression && expression->kind == EXPRESSION_UNARY && expression->operation == OPERATOR_NEGATE;
    expression = is_negated ? expression->operands.items[0] : expression;
    if (expression ? expression->kind != EXPRESSION_NUMBER
                   : operand->kind != IR_OPERAND_BITS && operand->kind != IR_OPERAND_ZERO)
        return pat_refuse(writer, "one of its constants is no number");
    uint64_t bits = !expression             ? (operand->words ? operand->words[0] : 0)
                    : expression->name.text ? strtoull(expression->name.text, NULL, 0)
                                            : (uint64_t)expression->number;
    // It is an amount, which the node's own type might not even hold.
    if (!text_equal(type, pat_type(writer->arena, shape)) && (is_negated || bits >= shape.lane_width))
        return pat_refuse(writer, "the DAG combiner first reduces the amount of a shift");
    unsigned spare = WORD_BITS - shape.lane_width;
    return arena_format(writer->arena, "(%s %" PRId64 ")", type,
                        (int64_t)((is_negated ? -bits : bits) << spare) >> spare);
}

// `type` is the one that the node wants, which for the amount of a shift need not be the IR's.
static const char *operand_text(PatWriter *writer, const IrOperand *operand, const char *type) {
    if (operand->kind != IR_OPERAND_VARIABLE)
        return constant_text(writer, operand, type);
    if (!text_equal(type, pat_type(writer->arena, operand->type->shape)))
        return pat_refuse(writer, "the backend first converts the amount of a shift to %s", type);
    const IrCode *code = &writer->rule->code;
    VECTOR_EACH (instruction, &code->instructions)
        if (instruction->result == operand->variable)
            return instruction_text(writer, instruction);
    return arena_format(writer->arena, "%s:$%s", type, code->variables.items[operand->variable].name + 1);
}

static const char *instruction_text(PatWriter *writer, const IrInstruction *instruction) {
    Arena *arena = writer->arena;
    if (instruction->opcode != IR_DEFINED || instruction->type->kind != TYPE_VALUE)
        return pat_refuse(writer, "`%s` is no single node", instruction->text + strspn(instruction->text, " "));
    DagNode node = node_of(writer, instruction);
    const char *type = pat_type(arena, instruction->type->shape);
    const char *first = pat_type(arena, node.operands.items[0].type->shape);
    const Tree *precedent = find_precedent(writer, node.node, type, first);
    if (!precedent)
        return pat_refuse(writer, "no pattern of the backend has `%s` on %s, so it is lowered before selection",
                          node.node,
                          text_equal(first, type) ? type : arena_format(arena, "%s that gives %s", first, type));
    bool shifts = text_matches_wildcards(node.node, "sr?") || text_matches_wildcards(node.node, "rot?") ||
                  text_equal(node.node, "shl") || text_matches_wildcards(node.node, "fsh?");
    Text text = {.arena = arena};
    text_format(&text, "(%s (%s", type, node.fragment ? node.fragment : node.node);
    for (size_t i = 0; i < node.operands.count; i++) {
        const IrOperand *operand = &node.operands.items[i];
        const StringList *own = &VECTOR_LAST(&precedent->children)->types;
        bool is_amount = shifts && i + 1 == node.operands.count && own->count;
        text_format(&text, "%s %s", i ? "," : "",
                    operand_text(writer, operand, is_amount ? own->items[0] : pat_type(arena, operand->type->shape)));
    }
    text_append(&text, "))");
    return text_string(&text);
}

const char *pat_source(PatWriter *writer) {
    return instruction_text(writer, &VECTOR_LAST(&writer->rule->code.instructions));
}
