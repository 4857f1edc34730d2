#include "tablegen/operands.h"

static const Record *class_of(Selection *selection, const Record *record) {
    if (record_is(record, "RegisterOperand"))
        return selection_record(selection, record_text(selection->arena, record, "RegClass"));
    return record_is(record, "RegisterClass") || record_is(record, "PointerLikeRegClass") ||
                   record_is(record, "RegClassByHwMode")
               ? record
               : NULL;
}

static size_t part_count(Selection *selection, const Slot *slot) {
    const Tree *parts = slot->class ? NULL : record_dag(selection->arena, slot->record, "MIOperandInfo");
    return parts && parts->children.count ? parts->children.count : 1;
}

static void add_slots(Operands *operands, const char *field, bool is_output) {
    Selection *selection = operands->selection;
    const Tree *list = record_dag(selection->arena, operands->record, field);
    if (!list)
        selection_decline(selection, "the operands of %s cannot be read", operands->record->name);
    VECTOR_EACH (entry, &list->children) {
        if (!(*entry)->name)
            selection_decline(selection, "the operands of %s are not a plain list", operands->record->name);
        Slot slot = {.name = (*entry)->name, .entry = *entry, .record = selection_record(selection, (*entry)->head)};
        // An optional output gives no result. Like an input, it is a register that is named, or none.
        slot.is_output = is_output && !record_is(slot.record, "OptionalDefOperand");
        const Slot *previous = operands->slots.count ? &VECTOR_LAST(&operands->slots) : NULL;
        slot.class = class_of(selection, slot.record);
        slot.number = previous ? previous->number + part_count(selection, previous) : 0;
        VECTOR_PUSH(selection->arena, &operands->slots, slot);
    }
}

const Record *operands_part_record(Selection *selection, const Slot *slot, size_t index) {
    const Tree *parts = slot->class ? NULL : record_dag(selection->arena, slot->record, "MIOperandInfo");
    return parts && index < parts->children.count ? selection_record(selection, parts->children.items[index]->head)
                                                  : slot->record;
}

// operand = "$" name ("." part)?
static Slot *constrained_slot(Operands *operands, const char *name) {
    Arena *arena = operands->selection->arena;
    StringList words = text_split(arena, name, "$.");
    VECTOR_EACH (slot, &operands->slots) {
        if (!words.count || !text_equal(slot->name, words.items[0]))
            continue;
        if (slot->class && words.count == 1)
            return slot;
        const Tree *parts = slot->is_output || slot->tied ? NULL : record_dag(arena, slot->record, "MIOperandInfo");
        if (parts && parts->children.count == 1 && words.count == 1)
            return slot;
        for (size_t i = 0; parts && i < parts->children.count && words.count == 2; i++) {
            slot->tied_part = i;
            if (parts->children.items[i]->name && text_equal(parts->children.items[i]->name, words.items[1]))
                return slot;
        }
    }
    selection_decline(operands->selection, "a constraint on an operand that is not a register is not modelled");
}

// constraints = constraint ("," constraint)*
// constraint = "@earlyclobber" operand | operand "=" operand
static void constrain(Operands *operands) {
    Arena *arena = operands->selection->arena;
    StringList constraints = text_split(arena, record_text(arena, operands->record, "Constraints"), ",");
    VECTOR_EACH (constraint, &constraints) {
        StringList words = text_split(arena, *constraint, " \t=");
        if (!words.count)
            continue;
        Slot *last = constrained_slot(operands, VECTOR_LAST(&words));
        if (text_equal(words.items[0], "@earlyclobber")) {
            if (!last->is_output)
                selection_condemn(operands->selection,
                                  arena_format(arena, "$%s of %s is earlyclobber, which only an output can be",
                                               last->name, operands->record->name));
            last->is_early = true;
            continue;
        }
        last->tied = constrained_slot(operands, words.items[0]);
        last->tied->tied = last;
        if (last->is_output == last->tied->is_output)
            selection_decline(operands->selection, "a tie is not between an input and an output");
    }
}

// A register that comes after the last operand becomes an implicit use.
static bool is_implicit_use(const Operands *operands, const Slot *slot) {
    const Record *last = VECTOR_LAST(&slot->parts).record;
    StringList uses = record_list(operands->selection->arena, operands->record, "Uses");
    return slot == &VECTOR_LAST(&operands->slots) && last && text_list_contains(&uses, last->name);
}

// An operand that has a default takes it, unless all those after it have one too and the pattern goes on.
static void fill_inputs(Operands *operands, const Tree *tree) {
    Selection *selection = operands->selection;
    Slot *optional = operands->slots.items + operands->slots.count;
    while (optional > operands->slots.items && record_is(optional[-1].record, "OperandWithDefaultOps"))
        optional--;
    size_t taken = 0;
    VECTOR_EACH (slot, &operands->slots) {
        bool has_default =
            record_is(slot->record, "OperandWithDefaultOps") && (slot < optional || taken == tree->children.count);
        const Tree *from = has_default ? record_dag(selection->arena, slot->record, "DefaultOps") : tree;
        size_t defaults_taken = 0;
        size_t *next = has_default ? &defaults_taken : &taken;
        size_t wanted = slot->is_output ? 0 : part_count(selection, slot);
        while (slot->parts.count < wanted && from && *next < from->children.count) {
            const Tree *child = from->children.items[(*next)++];
            bool is_tied = slot->tied && slot->parts.count == slot->tied_part;
            EmittedList given = emit_tree(selection, child, is_tied ? slot->tied->label : NULL);
            for (size_t i = 0; i < (child->name ? given.count : MIN(given.count, 1)); i++)
                VECTOR_PUSH(selection->arena, &slot->parts, given.items[i]);
        }
        if (slot->parts.count > wanted && is_implicit_use(operands, slot))
            slot->parts.count--;
        if (slot->parts.count != wanted)
            selection_decline(selection, "the operands that are given to %s do not fit its list",
                              operands->record->name);
    }
}

Emitted *operands_input(const Operands *operands, size_t number) {
    VECTOR_EACH (slot, &operands->slots)
        if (number - slot->number < slot->parts.count)
            return &slot->parts.items[number - slot->number];
    return NULL;
}

// A frame index becomes a register only where its distance from that can be added to an offset.
static void resolve_frame_indices(Operands *operands) {
    Selection *selection = operands->selection;
    selection->instruction = operands->record;
    VECTOR_EACH (slot, &operands->slots) {
        if (!slot->parts.count || !slot->parts.items[0].may_be_frame_index)
            continue;
        const Emitted *next = operands_input(operands, slot->number + 1);
        Value arguments[] = {value_string(text_lower_case(selection->arena, slot->name, strlen(slot->name))),
                             value_string(record_text(selection->arena, slot->record, "PrintMethod")),
                             value_boolean(next && next->kind == EMITTED_IMMEDIATE)};
        if (selection_call(selection, "takes_frame_index", arguments, COUNT_OF(arguments)).number)
            slot->parts.items[0].may_be_frame_index = false;
    }
}

static bool is_register(const Emitted *operand) {
    return operand && operand->kind != EMITTED_IMMEDIATE;
}

// A later pass may exchange two registers of an instruction that is isCommutable, so that is one more case. Unless the
// backend says otherwise, they are the first two machine operands after the outputs.
static void commute(Operands *operands) {
    Selection *selection = operands->selection;
    int64_t outputs = (int64_t)record_dag(selection->arena, operands->record, "OutOperandList")->children.count;
    Value first = value_number(outputs);
    selection->instruction = operands->record;
    Value numbers = selection_call(selection, "commuted_operands", &first, 1);
    if (numbers.kind == VALUE_LIST && !numbers.list->count)
        return;
    Emitted *pair[2];
    for (int i = 0; i < 2; i++)
        pair[i] = operands_input(operands,
                                 (size_t)(numbers.kind == VALUE_LIST ? numbers.list->items[i].number : outputs + i));
    if (!is_register(pair[0]) || !is_register(pair[1]) || !selection_choose(selection, 2))
        return;
    Emitted kept = *pair[0];
    *pair[0] = *pair[1];
    *pair[1] = kept;
    selection->is_commuted = true;
    selection->cause = arena_format(selection->arena, "when the operands of %s are exchanged, as isCommutable allows",
                                    operands->record->name);
    if (pair[0]->kind != pair[1]->kind)
        selection_condemn(selection, "a value changes places with a fixed register");
}

static VirtualRegister *add_virtual(Operands *operands, const Record *record, const RegisterClass *class,
                                    const char *label) {
    Selection *selection = operands->selection;
    VECTOR_PUSH(selection->arena, &operands->classes, record);
    const char *name = label;
    VECTOR_EACH (use, &operands->line.uses)
        if (text_equal(use->label, label))
            name = arena_format(selection->arena, "%s_%zu", label, operands->line.uses.count);
    VirtualRegister *virtual = registers_add_virtual(&selection->machine->registers, name, class);
    VECTOR_PUSH(selection->arena, &operands->virtuals, virtual);
    VECTOR_PUSH(selection->arena, &operands->line.uses, (RegisterUse){name, label, class});
    return virtual;
}

// A pointer's class depends on the subtarget, and is the usual one for an address.
static const RegisterClass *our_class(Selection *selection, const Record *class, unsigned *kept) {
    if (record_is(class, "RegisterClass")) {
        *kept = emit_kept(selection, class);
        return emit_register(selection, class).class;
    }
    *kept = selection->layout.pointer_width;
    Shape address = {LANE_INTEGER, *kept, 1, false};
    return target_representation(selection->backend->platform->target, address, selection->features, NULL)->class;
}

static void fill(Selection *selection, VirtualRegister *virtual, unsigned kept, Emitted value) {
    const RegisterClass *class = virtual->home;
    value.bits = emit_resized(selection, value, kept);
    Term *contents = emit_resized(selection, value, class->stride);
    if (class->offset)
        contents =
            term_insert(selection->terms, term_variable(selection->terms, VARIABLE_INPUT, class->stride, "undefined"),
                        class->offset, value.bits);
    registers_set_initial(&virtual->cell, contents);
}

RegisterRef operands_only_register(Selection *selection, const Record *class) {
    RegisterRef reference = record_is(class, "RegisterClass") ? emit_register(selection, class) : (RegisterRef){0};
    for (unsigned i = 0; reference.class && i < MOST_REGISTERS_IN_CLASS; i++)
        if (i != reference.number && reference.class->registers[i])
            return (RegisterRef){0};
    return reference;
}

static const char *hold_in_only_register(Selection *selection, RegisterRef only, Emitted value) {
    Registers *registers = &selection->machine->registers;
    registers_write(registers, only, false, emit_resized(selection, value, only.class->width),
                    term_truth(selection->terms, true));
    registers_commit(registers);
    selection->unlike_rule = "it names a physical register";
    return registers_name(registers, only);
}

const char *operands_hold(Operands *operands, const Record *class, Emitted value) {
    Selection *selection = operands->selection;
    unsigned kept = 0;
    const Record *resolved = class_of(selection, class);
    if (!resolved && value.is_selected_constant)
        selection_condemn(selection, "a constant that the result does not call `imm` is selected into a register, "
                                     "where an immediate is wanted");
    if (!resolved)
        selection_decline(selection, "a value is given where an immediate is wanted");
    RegisterRef only = operands_only_register(selection, resolved);
    if (only.class)
        return hold_in_only_register(selection, only, value);
    const RegisterClass *home = our_class(selection, resolved, &kept);
    value.bits = emit_resized(selection, value, kept);
    VirtualRegister *virtual = add_virtual(operands, resolved, home, value.label);
    fill(selection, virtual, kept, value);
    virtual->is_input = true;
    return virtual->cell.name;
}

static void make_input(Operands *operands, Slot *slot) {
    size_t count = operands->virtuals.count;
    slot->text = operands_hold(operands, slot->class, slot->parts.items[0]);
    slot->virtual = operands->virtuals.count > count ? VECTOR_LAST(&operands->virtuals) : NULL;
}

// The register allocator copies a tied input to the output, if it is not there already.
static void make_output(Operands *operands, Slot *slot) {
    Selection *selection = operands->selection;
    unsigned kept = 0;
    if (!slot->class)
        selection_decline(selection, "an output of %s is not a register", operands->record->name);
    Emitted value = slot->tied ? slot->tied->parts.items[slot->tied->tied_part] : (Emitted){0};
    RegisterRef only = operands_only_register(selection, slot->class);
    if (only.class) {
        selection->unlike_rule = "it names a physical register";
        slot->text = slot->tied ? hold_in_only_register(selection, only, value)
                                : registers_name(&selection->machine->registers, only);
        return;
    }
    slot->virtual = add_virtual(operands, slot->class, our_class(selection, slot->class, &kept), slot->label);
    slot->text = slot->virtual->cell.name;
    if (!slot->tied)
        return;
    our_class(selection, slot->tied->class ? slot->tied->class : slot->class, &kept);
    fill(selection, slot->virtual, MIN(kept, slot->virtual->home->width), value);
    slot->tied->virtual = slot->virtual;
    if (text_equal(value.label, slot->label))
        return;
    CodeLine line = {0};
    VECTOR_PUSH(selection->arena, &line.uses, (RegisterUse){slot->label, slot->label, slot->virtual->home});
    VECTOR_PUSH(selection->arena, &line.uses, (RegisterUse){value.label, value.label, slot->virtual->home});
    VECTOR_PUSH(selection->arena, &selection->lines, line);
    const char *text = arena_format(selection->arena, "%s = COPY %s", slot->label, value.label);
    value.label = slot->label;
    emit_note(selection, text, value);
}

Operands *operands_bind(Selection *selection, const Tree *tree, const Record *record, const char *label) {
    Operands *operands = ARENA_NEW(selection->arena, Operands);
    *operands = (Operands){.selection = selection, .record = record};
    add_slots(operands, "OutOperandList", true);
    add_slots(operands, "InOperandList", false);
    constrain(operands);
    VECTOR_EACH (slot, &operands->slots)
        if (slot->is_output)
            slot->label = label && slot == operands->slots.items ? label : emit_label(selection);
    fill_inputs(operands, tree);
    resolve_frame_indices(operands);
    if (record_number(record, "isCommutable") && !selection->is_commuted)
        commute(operands);
    VECTOR_EACH (slot, &operands->slots) {
        if (slot->is_output)
            make_output(operands, slot);
        else if (slot->class && !slot->tied && slot->parts.items[0].kind != EMITTED_RECORD)
            make_input(operands, slot);
    }
    return operands;
}
