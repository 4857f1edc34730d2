// emit_instruction: runs one of LLVM's instructions as its line of assembly, and holds it to what its record declares.
//
// Every operand has a register of its own. An instruction reads all before it writes, so that covers each sharing of
// registers too, as long as the sharing can be encoded and no input is changed.
#include "machine/packet.h"
#include "tablegen/operands.h"
#include "term/walk.h"

typedef VECTOR(RegisterRef) RegisterRefList;

// The flags that one of LLVM's registers stands for, lowest bit first. The list is empty for any other register.
static RegisterRefList flags_of(Selection *selection, const char *name) {
    RegisterRefList flags = {0};
    const Value *row = selection_look_up(selection, "status_registers", name);
    for (size_t i = 0; row && i < row->list->count; i++) {
        const char *flag = row->list->items[i].string;
        VECTOR_EACH (class, &selection->backend->platform->target->classes) {
            int number = class_find_register(*class, flag, strlen(flag));
            if (number >= 0 && (*class)->file->role == FILE_FLAGS)
                VECTOR_PUSH(selection->arena, &flags, (RegisterRef){*class, NULL, (unsigned)number});
        }
    }
    return flags;
}

static void set_physical_inputs(Selection *selection) {
    Registers *registers = &selection->machine->registers;
    Term *always = term_truth(selection->terms, true);
    VECTOR_EACH (input, &selection->physical_inputs) {
        Emitted value = emit_node(selection, input->node);
        RegisterRefList flags = flags_of(selection, input->record->name);
        for (size_t i = 0; i < flags.count; i++)
            registers_write(
                registers, flags.items[i], false,
                term_bit(selection->terms, emit_resized(selection, value, (unsigned)flags.count), (unsigned)i), always);
        if (!flags.count) {
            RegisterRef reference = emit_register(selection, input->record);
            registers_write(registers, reference, false, emit_resized(selection, value, reference.class->width),
                            always);
        }
        selection->claim->shows_flags |= flags.count > 0;
        selection->unlike_rule = "it names a physical register";
    }
    registers_commit(registers);
}

// The words of the text without its operands, so that many instructions share one reason.
static _Noreturn void decline_line(const Operands *operands, const char *text) {
    Selection *selection = operands->selection;
    if (selection->backend->platform->target->is_algebraic)
        selection_decline(selection, "the instruction %s is not modelled", operands->record->name);
    selection_decline(selection, "a form of `%.*s` is not modelled", (int)strcspn(text, " "), text);
}

// A form that takes another part of a register than LLVM's class, or only one register of it, is another instruction.
static const Operand *match_form(const Operands *operands, const Line *line) {
    const Operand *instruction = match_line(line).instruction;
    if (!instruction)
        decline_line(operands, operands->line.text);
    OperandList leaves = operand_leaves(line->arena, instruction);
    VECTOR_EACH (leaf, &leaves) {
        RegisterRef reference = (*leaf)->reference;
        if (!reference.virtual || reference.class->stride != reference.virtual->home->stride)
            continue;
        size_t members = 0;
        for (size_t i = 0; i < MOST_REGISTERS_IN_CLASS; i++)
            members += reference.class->registers[i] != NULL;
        if (reference.class->width != reference.virtual->home->width || members < 2)
            decline_line(operands, operands->line.text);
    }
    return instruction;
}

static bool is_declared(const Operands *operands, RegisterRef written) {
    Selection *selection = operands->selection;
    StringList names = record_list(selection->arena, operands->record, "Defs");
    VECTOR_EACH (slot, &operands->slots)
        if (record_is(slot->record, "OptionalDefOperand") && slot->parts.count && slot->parts.items[0].record)
            VECTOR_PUSH(selection->arena, &names, slot->parts.items[0].record->name);
    VECTOR_EACH (slot, &operands->slots)
        if (slot->is_output && !slot->virtual &&
            registers_overlap(operands_only_register(selection, slot->class), written))
            return true;
    VECTOR_EACH (name, &names) {
        RegisterRefList flags = flags_of(selection, *name);
        RegisterRef reference = {0};
        reference.class = backend_class(selection->arena, selection->backend, backend_record(selection->backend, *name),
                                        selection->features, &reference.number);
        if (flags.count ? flags.items[0].class->file == written.class->file
                        : reference.class && registers_overlap(reference, written))
            return true;
    }
    return false;
}

// LLVM has no register for some flags, and orders the instructions that use those by their side effects.
static bool is_known_to_llvm(Selection *selection, const RegisterFile *file) {
    Value rows = backend_global(selection->backend, "status_registers");
    for (size_t i = 0; rows.kind == VALUE_LIST && i < rows.list->count; i++) {
        RegisterRefList flags = flags_of(selection, rows.list->items[i].list->items[0].string);
        if (flags.count && flags.items[0].class->file == file)
            return true;
    }
    return file->role == FILE_DATA;
}

static void require_declared_writes(const Operands *operands) {
    Selection *selection = operands->selection;
    MachineRun *machine = selection->machine;
    VECTOR_EACH (written, &machine->writes) {
        bool is_excused = !is_known_to_llvm(selection, written->class->file);
        const char *name = registers_name(&machine->registers, *written);
        if (written->virtual ? written->virtual->is_input : !is_excused && !is_declared(operands, *written))
            selection->claim->defect = arena_format(selection->arena, "%s writes %s, which its record does not declare",
                                                    operands->record->name, name);
    }
}

static bool may_share(const Slot *a, const Slot *b) {
    if (!a->virtual || !b->virtual || a->virtual == b->virtual || a->virtual->home != b->virtual->home)
        return false;
    bool is_early = a->is_early || b->is_early || (a->tied && a->tied->is_early) || (b->tied && b->tied->is_early);
    return !is_early && !((a->is_output || a->tied) && (b->is_output || b->tied));
}

static void require_sharing(const Operands *operands, const Failure *failure) {
    Selection *selection = operands->selection;
    VECTOR_EACH (a, &operands->slots) {
        for (const Slot *b = operands->slots.items; b < a; b++)
            if (may_share(a, b) && term_is_ones(term_replace(selection->terms, failure->condition, a->virtual->number,
                                                             b->virtual->number)))
                selection->claim->defect =
                    arena_format(selection->arena, "the constraints of %s let $%s and $%s share a register, but %s",
                                 operands->record->name, b->name, a->name, failure->message);
    }
}

static Emitted implicit_result(Selection *selection, const char *name) {
    Registers *registers = &selection->machine->registers;
    RegisterRefList flags = flags_of(selection, name);
    TermList bits = {0};
    VECTOR_EACH (flag, &flags)
        VECTOR_PUSH(selection->arena, &bits, registers_read(registers, *flag, false));
    if (flags.count)
        return (Emitted){.kind = EMITTED_FLAGS, .bits = term_concat_list(selection->terms, &bits)};
    RegisterRef reference = {0};
    reference.class = backend_class(selection->arena, selection->backend, backend_record(selection->backend, name),
                                    selection->features, &reference.number);
    if (!reference.class)
        return (Emitted){.kind = EMITTED_RECORD};
    return (Emitted){EMITTED_VALUE, registers_read(registers, reference, false), NULL, name, NULL};
}

// Where every move clears the rest of its register, the bits that a class does not keep are either as they were or
// zero.
static Emitted output_of(Selection *selection, const Slot *slot) {
    Terms *terms = selection->terms;
    RegisterRef place = slot->virtual ? (RegisterRef){slot->virtual->home, slot->virtual, 0}
                                      : operands_only_register(selection, slot->class);
    const RegisterClass *class = place.class;
    Term *whole = registers_read(&selection->machine->registers, place, true);
    unsigned kept = record_is(slot->class, "RegisterClass") ? emit_kept(selection, slot->class) : class->width;
    Term *bits = term_extract(terms, whole, class->offset, kept);
    Value name = value_string(class->name);
    if (kept < whole->width && selection_call(selection, "moves_clear", &name, 1).number) {
        Term *stays = term_fill(terms, term_variable(terms, VARIABLE_INPUT, 1, "is not moved"), whole->width);
        bits = term_insert(terms, term_and(terms, whole, stays), 0, bits);
    }
    return (Emitted){EMITTED_VALUE, bits, class->offset ? NULL : whole, slot->label, NULL};
}

static EmittedList results_of(const Operands *operands) {
    Selection *selection = operands->selection;
    EmittedList results = {0};
    VECTOR_EACH (slot, &operands->slots)
        if (slot->is_output)
            VECTOR_PUSH(selection->arena, &results, output_of(selection, slot));
    StringList implicit = record_list(selection->arena, operands->record, "Defs");
    VECTOR_EACH (name, &implicit)
        VECTOR_PUSH(selection->arena, &results, implicit_result(selection, *name));
    return results;
}

// Other code may be scheduled between two instructions of a pattern.
static void forget_physical_writes(Selection *selection) {
    Terms *terms = selection->terms;
    Registers *registers = &selection->machine->registers;
    VECTOR_EACH (written, &selection->machine->writes)
        if (!written->virtual)
            registers_write(registers, *written, true,
                            term_variable(terms, VARIABLE_INPUT, written->class->stride, "undefined"),
                            term_truth(terms, true));
    registers_commit(registers);
}

EmittedList emit_instruction(Selection *selection, const Tree *tree, const Record *record, const char *label) {
    MachineRun *machine = selection->machine;
    selection->instruction = record;
    selection_call(selection, "check_instruction", NULL, 0);
    Operands *operands = operands_bind(selection, tree, record, label);
    selection->instruction = record;
    const char *text = operands->line.text = operands_spell(operands);
    VECTOR_PUSH(selection->arena, &selection->lines, operands->line);
    if (tree == selection->pattern->result)
        set_physical_inputs(selection);

    BoundInstruction bound = {.line = {.arena = selection->arena,
                                       .diagnostics = selection->interpreter.diagnostics,
                                       .set = machine->set,
                                       .features = selection->features,
                                       .virtuals = &operands->virtuals,
                                       .start = selection_position(selection, text),
                                       .end = strlen(text)}};
    bound.instruction = match_form(operands, &bound.line);
    selection->used_features = features_union(selection->used_features, operand_features(bound.instruction));
    if (!features_include(selection->features, selection->used_features))
        decline_line(operands, text);
    size_t first = machine->unallocatable.count;
    packet_execute(machine, &bound, 1, selection->constants);
    require_declared_writes(operands);
    for (size_t i = first; i < machine->unallocatable.count; i++)
        require_sharing(operands, &machine->unallocatable.items[i]);
    EmittedList results = results_of(operands);
    forget_physical_writes(selection);
    return results;
}
