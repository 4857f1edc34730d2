// emit_instruction: runs one of LLVM's instructions as its line of assembly.
//
// Every operand has a register of its own. An instruction reads all before it writes, so that covers each sharing of
// registers too, as long as the sharing can be encoded and no input is changed.
#include "tablegen/declarations.h"

// The words of the text without its operands, so that many instructions share one reason.
static _Noreturn void decline_line(const Operands *operands, const char *text) {
    Selection *selection = operands->selection;
    if (selection->backend->platform->target->is_algebraic)
        selection_decline(selection, "the instruction %s is not modelled", operands->record->name);
    selection_decline(selection, "a form of `%.*s` is not modelled", (int)strcspn(text, " "), text);
}

// A form that takes another part of a register than LLVM's class, or only one register of it, is another instruction.
// Some classes leave it to the rest of the text to say which part is meant.
static const Operand *match_form(const Operands *operands, const Line *line) {
    const Operand *instruction = match_line(line).instruction;
    if (!instruction)
        decline_line(operands, operands->line.text);
    OperandList leaves = operand_leaves(line->arena, instruction);
    VECTOR_EACH (leaf, &leaves) {
        RegisterRef reference = (*leaf)->reference;
        if (!reference.virtual || reference.class->stride != reference.virtual->home->stride ||
            selection_lists(operands->selection, "unsized_classes", reference.class->name))
            continue;
        size_t members = 0;
        for (size_t i = 0; i < MOST_REGISTERS_IN_CLASS; i++)
            members += reference.class->registers[i] != NULL;
        if (reference.class->width != reference.virtual->home->width || members < 2)
            decline_line(operands, operands->line.text);
    }
    return instruction;
}

static Emitted implicit_result(Selection *selection, const char *name) {
    Registers *registers = &selection->machine->registers;
    RegisterRefList flags = declarations_flags(selection, name);
    TermList bits = {0};
    VECTOR_EACH (flag, &flags)
        VECTOR_PUSH(selection->arena, &bits, registers_read(registers, *flag, false));
    selection->status_register = flags.count ? name : selection->status_register;
    if (flags.count)
        return (Emitted){.kind = EMITTED_FLAGS, .bits = term_concat_list(selection->terms, &bits)};
    RegisterRef reference = {0};
    reference.class = backend_class(selection->arena, selection->backend, backend_record(selection->backend, name),
                                    selection->features, &reference.number);
    if (!reference.class)
        return (Emitted){.kind = EMITTED_RECORD};
    return (Emitted){EMITTED_VALUE, registers_read(registers, reference, false), .label = name};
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
    return (Emitted){EMITTED_VALUE, bits, class->offset ? NULL : whole, .label = slot->label};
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

// Copy propagation may use the input of such an instruction in place of its output.
static void require_copy(const Operands *operands, const Tree *tree, const EmittedList *results, const char *field) {
    Selection *selection = operands->selection;
    const Emitted *input = operands_input(operands, 1);
    if (!input || !results->count || !tree->types.count)
        selection_condemn(selection,
                          arena_format(selection->arena,
                                       "an instruction is %s, but does not have an output and then an input", field));
    unsigned width = shape_width(selection_type(selection, tree->types.items[0])->shape);
    Term *is_copy = term_equal(selection->terms, emit_resized(selection, results->items[0], width),
                               emit_resized(selection, *input, width));
    selection_mistake(selection, term_not(selection->terms, is_copy),
                      arena_format(selection->arena, "%s is %s, but does not copy its input", tree->head, field));
}

// The user of such an instruction's result may be given its address, and then reads the whole value from there.
static void require_plain_load(Selection *selection, const Tree *tree, const EmittedList *results, size_t first) {
    Terms *terms = selection->terms;
    const Memory *memory = &selection->machine->host.memory;
    if (first == memory->accesses.count || !results->count || !tree->types.count)
        return;
    const Access *access = &memory->accesses.items[first];
    unsigned width = shape_width(selection_type(selection, tree->types.items[0])->shape);
    Term *is_plain = term_truth(terms, false);
    if (access->size * 8 == width)
        is_plain = term_equal(terms, emit_resized(selection, results->items[0], width),
                              memory_contents(memory, access->address, access->size).bytes);
    selection_mistake(selection, term_not(terms, is_plain),
                      arena_format(selection->arena, "%s is canFoldAsLoad, but is not a plain load", tree->head));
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
    selection->has_extender = NULL;
    const char *text = operands->line.text = operands_spell(operands);
    declarations_check_fields(selection, record);
    VECTOR_PUSH(selection->arena, &selection->lines, operands->line);
    if (tree == selection->pattern->result)
        declarations_set_inputs(operands);

    BoundInstruction bound = {.line = {.arena = selection->arena,
                                       .diagnostics = selection->interpreter.diagnostics,
                                       .set = machine->set,
                                       .features = selection->features,
                                       .virtuals = &operands->virtuals,
                                       .start = selection_position(selection, text),
                                       .end = strlen(text)}};
    if (selection_call(selection, "has_namesakes", NULL, 0).number)
        bound.line.features = subtarget_feature_set(selection->backend, &selection->subtarget.features);
    bound.instruction = match_form(operands, &bound.line);
    bound.line.features = selection->features;
    selection->used_features = features_union(selection->used_features, operand_features(bound.instruction));
    if (!features_include(selection->features, selection->used_features))
        decline_line(operands, text);
    size_t first_access = machine->host.memory.accesses.count;
    size_t first_failure = machine->unallocatable.count;
    packet_execute(machine, &bound, 1, selection->constants);
    declarations_check_run(operands, &bound, first_access, first_failure);
    EmittedList results = results_of(operands);
    if (record_number(record, "isMoveReg"))
        require_copy(operands, tree, &results, "isMoveReg");
    if (record_number(record, "isBitcast"))
        require_copy(operands, tree, &results, "isBitcast");
    if (record_number(record, "canFoldAsLoad") && selection_call(selection, "folds_by_address", NULL, 0).number)
        require_plain_load(selection, tree, &results, first_access);
    forget_physical_writes(selection);
    return results;
}
