#include "tablegen/emit.h"

#include "machine/representation.h"
#include "tablegen/cpp.h"

enum {
    NUMBER_WIDTH = 64,
    MOST_LANES = 32, // Of a vector in which a constant picks a subregister.
};

typedef struct {
    unsigned offset;
    unsigned size;
    bool clears; // A write to it does not keep the rest of the register.
    bool is_confined;
} Part;

const char *emit_label(Selection *selection) {
    return arena_format(selection->arena, "%%t%u", ++selection->labels);
}

void emit_note(Selection *selection, const char *text, Emitted result) {
    Step step = {.text = text, .position = selection_position(selection, text)};
    unsigned width = result.bits->width;
    VECTOR_PUSH(selection->arena, &step.results,
                (Shown){.name = result.label, .bits = result.bits, .lanes = width % WORD_BITS ? 1 : width / WORD_BITS});
    VECTOR_PUSH(selection->arena, &selection->machine->host.trace, step);
}

RegisterRef emit_register(Selection *selection, const Record *record) {
    RegisterRef reference = {0};
    reference.class =
        backend_class(selection->arena, selection->backend, record, selection->features, &reference.number);
    if (!reference.class)
        selection_decline(selection, "the register%s %s is not modelled", record_is(record, "Register") ? "" : " class",
                          record->name);
    return reference;
}

unsigned emit_kept(Selection *selection, const Record *class) {
    if (backend_class_is_resized(selection->arena, selection->backend, class))
        selection_decline(selection, "the RegInfos of %s are not modelled", class->name);
    unsigned size = backend_class_size(selection->arena, selection->backend, class);
    unsigned width = emit_register(selection, class).class->width;
    return size ? MIN(size, width) : width;
}

Term *emit_resized(Selection *selection, Emitted value, unsigned width) {
    Terms *terms = selection->terms;
    if (value.kind == EMITTED_IMMEDIATE)
        selection_condemn(selection, "an immediate is given where a register is wanted");
    if (value.kind != EMITTED_VALUE)
        selection_decline(selection, "something other than a value is given for a register");
    if (value.may_be_frame_index)
        selection_decline(selection, "%s may be a frame index, and goes where none is known to be taken", value.label);
    if (width <= value.bits->width)
        return term_extract(terms, value.bits, 0, width);
    const char *name = arena_format(selection->arena, "the bits above %s", value.label);
    Term *above = term_variable(terms, VARIABLE_INPUT, width - value.bits->width, name);
    VECTOR_PUSH(selection->arena, &selection->claim->junk, (Junk){above, {.name = name, .bits = above, .lanes = 1}});
    return term_concat(terms, value.bits, above);
}

const Representation *emit_replication(Selection *selection, const Type *type) {
    const Target *target = selection->backend->platform->target;
    const Representation *held = target_representation(target, type->shape, selection->features, NULL);
    return held && held->layout == LAYOUT_REPLICATED ? held : NULL;
}

// A node that is not an input is selected by itself, so the result may use it only if it has one value. An input's
// register has its bits even if it is poison.
Emitted emit_node(Selection *selection, const Node *node) {
    Terms *terms = selection->terms;
    if (!node || node->physical)
        return (Emitted){.kind = EMITTED_RECORD, .record = node ? node->physical : NULL};
    Term *bits = node->value.bits;
    if (!bits || term_has_choices(bits) || (!node->is_input && !term_is_zero(node->value.poison)))
        selection_decline(selection, "the result uses a node that may have several values");
    if (node->is_constant)
        return (Emitted){.kind = EMITTED_IMMEDIATE, .bits = bits};
    if (!node->is_input)
        selection->unlike_rule = "the result uses a node that is not an input";
    const Representation *held = emit_replication(selection, node->type);
    if (held)
        bits =
            representation_contents(terms, held, node->type->shape, bits, term_number(terms, held->class->stride, 0));
    return (Emitted){
        .kind = EMITTED_VALUE, .bits = bits, .label = node->label, .may_be_frame_index = node->may_be_frame_index};
}

static const Node *named_node(Selection *selection, const Tree *tree) {
    const Node *node = map_get_string(&selection->named_nodes, tree->name);
    if (!node)
        selection_decline(selection, "the source has no operand $%s", tree->name);
    return node;
}

static unsigned width_of(Selection *selection, const Tree *tree) {
    return shape_width(selection_type(selection, tree->types.count ? tree->types.items[0] : "void")->shape);
}

static Emitted number(Selection *selection, unsigned width, int64_t value) {
    return (Emitted){.kind = EMITTED_IMMEDIATE, .bits = term_number(selection->terms, width, value)};
}

// A subregister is its number, as it is to a transform.
static Emitted emit_leaf(Selection *selection, const Tree *tree) {
    int64_t value = 0;
    if (tree_to_number(tree, &value))
        return number(selection, tree->types.count ? width_of(selection, tree) : NUMBER_WIDTH, value);
    const Record *record = selection_record(selection, tree->head);
    const RecordList *subregisters = &selection->backend->subregisters;
    for (size_t i = 0; i < subregisters->count; i++)
        if (subregisters->items[i] == record)
            return number(selection, NUMBER_WIDTH, (int64_t)i + 1);
    return (Emitted){.kind = EMITTED_RECORD, .record = text_equal(tree->head, "zero_reg") ? NULL : record};
}

static Emitted operand(Selection *selection, const Tree *tree, size_t index, const char *label) {
    EmittedList results = {0};
    if (index < tree->children.count)
        results = emit_tree(selection, tree->children.items[index], label);
    if (!results.count)
        selection_decline(selection, "%s lacks an operand", tree->head);
    if (results.items[0].is_confined)
        selection_decline(selection, "a copy from a high byte is not modelled");
    return results.items[0];
}

static bool converts_constant(const Tree *tree) {
    return !tree->is_leaf && backend_key_matches("imm|fpimm", tree->head);
}

static Emitted emit_transform(Selection *selection, const Tree *tree) {
    const Tree *child = tree->children.count == 1 ? tree->children.items[0] : NULL;
    const Node *node = child && child->name ? named_node(selection, child) : NULL;
    if (node && node->parts.count)
        node = node->parts.count == 1 ? node->parts.items[0] : NULL;
    if (!node || node->physical) {
        Emitted given = operand(selection, tree, 0, NULL);
        if (given.kind != EMITTED_IMMEDIATE)
            selection_decline(selection, "the transform %s is not given a node", tree->head);
        node = selection_literal(selection, selection_integer(selection, given.bits->width), given.bits);
    } else if (node->is_selectable && converts_constant(child)) {
        node = selection_literal(selection, node->type, node->value.bits);
    }
    return (Emitted){.kind = EMITTED_IMMEDIATE, .bits = cpp_run_transform(selection, tree->head, node)};
}

// TableGen accepts any subregister of any value, and leaves it to the compiler to crash.
static void check_owner(Selection *selection, const Tree *owner, const Record *subregister, int64_t size) {
    const Value *types = backend_look_up(selection->backend, "subregister_owners", subregister->name);
    if (types && owner->types.count &&
        (!backend_key_matches(types->string, owner->types.items[0]) || size == width_of(selection, owner)))
        selection_decline(selection, "a register of type %s is not known to have a %s", owner->types.items[0],
                          subregister->name);
}

// Where TableGen does not know a subregister's place, it is one of some equal parts of the whole.
static Part part_at(Selection *selection, const Tree *tree, size_t index, unsigned whole, const Tree *owner) {
    Emitted given = operand(selection, tree, index, NULL);
    if (given.kind != EMITTED_IMMEDIATE)
        selection_decline(selection, "%s is not given a subregister", tree->head);
    const RecordList *all = &selection->backend->subregisters;
    int64_t which = selection_settle(selection, integer_of(selection->terms, given.bits, true), MOST_LANES);
    if (which < 1 || (size_t)which > all->count)
        selection_condemn(selection, "there is no such subregister");
    const Record *record = all->items[which - 1];
    const Value *share = backend_look_up(selection->backend, "subregisters", record->name);
    int64_t size = share ? whole / share[1].number : record_number(record, "Size");
    int64_t offset = share ? size * share[0].number : record_number(record, "Offset");
    if (size <= 0 || offset < 0 || size > WIDEST_VALUE || offset > WIDEST_VALUE)
        selection_decline(selection, "the subregister %s is not modelled", record->name);
    check_owner(selection, owner, record, size);
    const Record *holder = map_get(&selection->backend->misplaced, record);
    if (holder)
        selection_condemn(selection, arena_format(selection->arena, "the %s of %s is not the part that the index says",
                                                  record->name, holder->name));
    if (offset)
        selection->unlike_rule = "it uses a subregister that is not the lowest";
    return (Part){(unsigned)offset, (unsigned)size, selection_lists(selection, "clearing_subregisters", record->name),
                  selection_lists(selection, "confined_subregisters", record->name)};
}

static Emitted value_of(Term *bits, const char *label) {
    return (Emitted){.kind = EMITTED_VALUE, .bits = bits, .label = label};
}

static Emitted arbitrary_value(Selection *selection, unsigned width, const char *label) {
    Term *bits = term_variable(selection->terms, VARIABLE_INPUT, width, "undefined");
    return value_of(bits, label ? label : emit_label(selection));
}

static Emitted implicit_def(Selection *selection, const Tree *tree, const char *label) {
    return arbitrary_value(selection, width_of(selection, tree), label);
}

// The width of its type if that is an integer, or else 0.
static unsigned integer_width(Selection *selection, const Tree *tree) {
    return tree->types.count && *tree->types.items[0] == 'i' ? width_of(selection, tree) : 0;
}

// An integer gets a register of its own width, and LLVM copies that only to and from one that is as wide.
static void check_width(Selection *selection, const Tree *tree, unsigned width) {
    unsigned own = integer_width(selection, tree);
    if (own && width && own != width)
        selection_decline(selection, "a register of type %s is not known to have a copy to or from one of %u bits",
                          tree->types.items[0], width);
}

static Emitted copy(Selection *selection, const Tree *tree, const char *label) {
    Emitted value = operand(selection, tree, 0, label);
    check_width(selection, tree, integer_width(selection, tree->children.items[0]));
    value.whole = NULL;
    return value;
}

static const Record *class_at(Selection *selection, const Tree *tree, size_t index) {
    const Record *class = operand(selection, tree, index, NULL).record;
    if (record_is(class, "RegisterOperand"))
        class = selection_record(selection, record_text(selection->arena, class, "RegClass"));
    if (!class || !record_is(class, "RegisterClass"))
        selection_decline(selection, "%s is not given a register class", tree->head);
    return class;
}

// The same goes for a copy to any class.
static void check_copy(Selection *selection, const Tree *source, const Record *class) {
    const Backend *backend = selection->backend;
    Shape shape;
    if (!source->types.count || !backend_shape(backend, source->types.items[0], &shape))
        return;
    const Representation *held = target_representation(backend->platform->target, shape, selection->features, NULL);
    const RegisterClass *to = emit_register(selection, class).class;
    if (!held || (held->class->file == to->file && held->class->width == to->width))
        return;
    const char *pairs = backend_global(backend, "unlike_copies").string;
    if (!backend_key_matches(pairs, arena_format(selection->arena, "%s %s", held->class->name, to->name)) &&
        !backend_key_matches(pairs, arena_format(selection->arena, "%s %s", to->name, held->class->name)))
        selection_decline(selection, "a register of type %s is not known to have a copy to %s", source->types.items[0],
                          class->name);
}

static Emitted copy_to_regclass(Selection *selection, const Tree *tree, const char *label) {
    Emitted value = operand(selection, tree, 0, label);
    const Record *class = class_at(selection, tree, 1);
    check_copy(selection, tree->children.items[0], class);
    if (integer_width(selection, tree))
        check_copy(selection, tree, class);
    return value_of(emit_resized(selection, value, emit_kept(selection, class)), value.label);
}

static Emitted extract_subreg(Selection *selection, const Tree *tree, const char *label) {
    Emitted value = operand(selection, tree, 0, label);
    Part part = part_at(selection, tree, 1, value.bits ? value.bits->width : 0, tree->children.items[0]);
    check_width(selection, tree, part.size);
    Term *whole = emit_resized(selection, value, part.offset + part.size);
    value = value_of(term_extract(selection->terms, whole, part.offset, part.size), value.label);
    value.is_confined = part.is_confined;
    return value;
}

static Term *with_part(Selection *selection, Term *whole, Emitted value, Part part) {
    if (part.offset + part.size > whole->width)
        selection_condemn(selection, "the subregister lies outside its register");
    if (part.is_confined)
        selection_decline(selection, "a copy to a high byte is not modelled");
    return term_insert(selection->terms, whole, part.offset, emit_resized(selection, value, part.size));
}

static Emitted assembled(Selection *selection, const Tree *tree, Term *bits, const char *label) {
    Emitted result = value_of(bits, label ? label : emit_label(selection));
    selection->unlike_rule = "it builds a register from several values";
    emit_note(selection, arena_format(selection->arena, "%s = %s", result.label, tree->head), result);
    return result;
}

static Emitted insert_subreg(Selection *selection, const Tree *tree, const char *label) {
    Term *whole = emit_resized(selection, operand(selection, tree, 0, NULL), width_of(selection, tree));
    bool is_widening = text_equal(tree->children.items[0]->head, "IMPLICIT_DEF");
    Emitted value = operand(selection, tree, 1, is_widening ? label : NULL);
    Part part = part_at(selection, tree, 2, whole->width, tree);
    check_width(selection, tree->children.items[1], part.size);
    if (part.clears && !is_widening)
        whole = arbitrary_value(selection, whole->width, "").bits;
    whole = with_part(selection, whole, value, part);
    return is_widening ? value_of(whole, value.label) : assembled(selection, tree, whole, label);
}

// It claims that the rest of the register is zero, and does nothing to make it so. Before LLVM 23, its first operand
// was that zero.
static Emitted subreg_to_reg(Selection *selection, const Tree *tree, const char *label) {
    size_t first = tree->children.count > 2;
    Emitted value = operand(selection, tree, first, label);
    Emitted around = value.whole ? value_of(value.whole, value.label) : value;
    Term *whole = emit_resized(selection, around, width_of(selection, tree));
    Part part = part_at(selection, tree, first + 1, whole->width, tree);
    check_width(selection, tree->children.items[first], part.size);
    return value_of(with_part(selection, whole, around, part), value.label);
}

static Emitted reg_sequence(Selection *selection, const Tree *tree, const char *label) {
    Term *whole = arbitrary_value(selection, emit_kept(selection, class_at(selection, tree, 0)), "").bits;
    for (size_t i = 1; i < tree->children.count; i += 2) {
        Emitted value = operand(selection, tree, i, NULL);
        Part part = part_at(selection, tree, i + 1, whole->width, tree);
        check_width(selection, tree->children.items[i], part.size);
        whole = with_part(selection, whole, value, part);
    }
    return assembled(selection, tree, whole, label);
}

static const struct {
    const char *name;
    Emitted (*emit)(Selection *selection, const Tree *tree, const char *label);
} GENERIC_INSTRUCTIONS[] = {
    {"IMPLICIT_DEF", implicit_def},         {"COPY", copy},
    {"COPY_TO_REGCLASS", copy_to_regclass}, {"EXTRACT_SUBREG", extract_subreg},
    {"INSERT_SUBREG", insert_subreg},       {"SUBREG_TO_REG", subreg_to_reg},
    {"REG_SEQUENCE", reg_sequence},
};

static EmittedList only(Selection *selection, Emitted emitted) {
    EmittedList list = {0};
    VECTOR_PUSH(selection->arena, &list, emitted);
    return list;
}

// How many operands of a complex pattern the matcher passes on for a name that is written so.
static size_t written_parts(Selection *selection, const Tree *tree) {
    const Record *record = backend_record(selection->backend, tree->head);
    if (record_is(record, "ComplexPattern"))
        return (size_t)record_number(record, "NumOperands");
    const Tree *parts = record ? record_dag(selection->arena, record, "MIOperandInfo") : NULL;
    return parts ? MAX(parts->children.count, 1) : 1;
}

// A name stands for the node of the source. Only `imm` or `fpimm` before it keeps a constant out of a register.
static EmittedList emit_named(Selection *selection, const Tree *tree) {
    const Node *node = named_node(selection, tree);
    bool converts = converts_constant(tree);
    if (node == selection->root && (node->operation || (node->is_selectable && !converts)))
        selection_condemn(selection, "the result uses the node that it replaces");
    size_t count = written_parts(selection, tree);
    if (count > MAX(node->parts.count, 1) || (count < node->parts.count && node->is_inseparable))
        selection_decline(selection, "$%s has another number of operands in the result than in the source", tree->name);
    EmittedList parts = {0};
    for (size_t i = 0; i < MIN(count, node->parts.count); i++)
        VECTOR_PUSH(selection->arena, &parts, emit_node(selection, node->parts.items[i]));
    if (parts.count)
        return parts;
    Emitted emitted = emit_node(selection, node);
    if (converts && !node->is_constant)
        selection_decline(selection, "$%s is an `%s` in the result, but not in the source", tree->name, tree->head);
    if (converts && node->type->shape.kind == LANE_FLOAT)
        selection_decline(selection, "a floating-point immediate is not modelled");
    if (!converts && node->is_selectable) {
        selection->unlike_rule = "a constant is selected into a register";
        emitted = value_of(emitted.bits, emit_label(selection));
        emitted.is_selected_constant = true;
    }
    return only(selection, emitted);
}

EmittedList emit_tree(Selection *selection, const Tree *tree, const char *label) {
    if (tree->name)
        return emit_named(selection, tree);
    if (tree->is_leaf)
        return only(selection, emit_leaf(selection, tree));
    for (size_t i = 0; i < COUNT_OF(GENERIC_INSTRUCTIONS); i++)
        if (text_equal(tree->head, GENERIC_INSTRUCTIONS[i].name))
            return only(selection, GENERIC_INSTRUCTIONS[i].emit(selection, tree, label));
    const Record *record = selection_record(selection, tree->head);
    if (record_is(record, "Instruction"))
        return emit_instruction(selection, tree, record, label);
    if (record_is(record, "SDNodeXForm"))
        return only(selection, emit_transform(selection, tree));
    if (!record_is(record, "ValueType"))
        selection_decline(selection, "the operator %s is not modelled in a result", tree->head);
    if (tree->children.count && text_equal(tree->children.items[0]->head, "undef_tied_input"))
        return only(selection,
                    arbitrary_value(selection, shape_width(selection_type(selection, tree->head)->shape), label));
    return only(selection, operand(selection, tree, 0, label));
}
