#include "tablegen/declarations.h"

#include "base/known.h"
#include "machine/allocation.h"
#include "term/evaluator.h"
#include "term/walk.h"

#include <assert.h>

static RegisterRefList flags_in(Selection *selection, const Value *row) {
    RegisterRefList flags = {0};
    for (size_t i = 0; row && i < row->list->count; i++) {
        const char *flag = row->list->items[i].string;
        VECTOR_EACH (class, &selection->backend->platform->target->classes) {
            int number = class_find_register(*class, flag, strlen(flag));
            if (number >= 0 && (*class)->file->role == FILE_FLAGS)
                VECTOR_PUSH(selection->arena, &flags, (RegisterRef){*class, NULL, (unsigned)number});
        }
        assert(flags.count == i + 1);
    }
    return flags;
}

RegisterRefList declarations_flags(Selection *selection, const char *name) {
    return flags_in(selection, backend_look_up(selection->backend, "status_registers", name));
}

void declarations_check_fields(Selection *selection, const Record *record) {
    StringList fields = record_set_fields(selection->arena, record);
    VECTOR_EACH (field, &fields) {
        const char *refusal = known_refusal(selection->arena, INSTRUCTION_FIELDS, *field);
        if (refusal)
            selection_decline(selection, "%s", refusal);
    }
    if (record_number(record, "hasPostISelHook") && !selection_call(selection, "knows_hook", NULL, 0).number)
        selection_decline(selection, "the C++ that adjusts %s after selection is not modelled", record->name);
}

// The bits of a physical register that are also in the one that LLVM has that name for. All flags of a file are one.
static Term *bits_named(Selection *selection, RegisterRef reference, const char *name) {
    RegisterRefList flags = declarations_flags(selection, name);
    RegisterRef named = {0};
    named.class = backend_class(selection->arena, selection->backend, backend_record(selection->backend, name),
                                selection->features, &named.number);
    Term *none = term_number(selection->terms, reference.class->width, 0);
    if (flags.count && flags.items[0].class->file == reference.class->file)
        return term_not(selection->terms, none);
    if (!named.class || !registers_overlap(named, reference))
        return none;
    int offset = backend_first_bit(named) - backend_first_bit(reference);
    int low = MAX(offset, 0);
    int high = MIN(offset + (int)named.class->width, (int)none->width);
    return term_insert(selection->terms, none, (unsigned)low,
                       term_number(selection->terms, (unsigned)(high - low), -1));
}

// The bits of a physical register that are in `Defs` or in `Uses`, or in an operand of that direction.
static Term *declared_bits(const Operands *operands, RegisterRef reference, bool is_written) {
    Selection *selection = operands->selection;
    StringList names = record_list(selection->arena, operands->record, is_written ? "Defs" : "Uses");
    VECTOR_EACH (slot, &operands->slots) {
        if (slot->is_output && is_written && !slot->virtual)
            VECTOR_PUSH(selection->arena, &names, slot->class->name);
        VECTOR_EACH (part, &slot->parts)
            if (part->record && record_is(slot->record, "OptionalDefOperand") == is_written)
                VECTOR_PUSH(selection->arena, &names, part->record->name);
    }
    Term *bits = term_number(selection->terms, reference.class->width, 0);
    VECTOR_EACH (name, &names)
        bits = term_or(selection->terms, bits, bits_named(selection, reference, *name));
    return bits;
}

// Nothing keeps the other bits alive up to the instruction, so they stay arbitrary.
static void set_input(const Operands *operands, const char *name, RegisterRef reference, Term *bits) {
    Selection *selection = operands->selection;
    Terms *terms = selection->terms;
    Registers *registers = &selection->machine->registers;
    Term *used = declared_bits(operands, reference, false);
    Term *kept = term_and(terms, registers_latest(registers, reference, false), term_not(terms, used));
    registers_write(registers, reference, false, term_or(terms, term_and(terms, bits, used), kept),
                    term_truth(terms, true));
    if (!term_is_ones(used))
        selection->cause =
            arena_format(selection->arena, "and the Uses of %s do not cover %s", operands->record->name, name);
}

void declarations_set_inputs(const Operands *operands) {
    Selection *selection = operands->selection;
    VECTOR_EACH (input, &selection->physical_inputs) {
        const char *name = input->record->name;
        Emitted value = emit_node(selection, input->node);
        RegisterRefList flags = declarations_flags(selection, name);
        for (unsigned i = 0; i < flags.count; i++)
            set_input(operands, name, flags.items[i],
                      term_bit(selection->terms, emit_resized(selection, value, (unsigned)flags.count), i));
        if (!flags.count) {
            RegisterRef reference = emit_register(selection, input->record);
            set_input(operands, name, reference, emit_resized(selection, value, reference.class->width));
        }
        selection->claim->shows_flags |= flags.count > 0;
        selection->unlike_rule = "it names a physical register";
    }
    registers_commit(&selection->machine->registers);
}

// LLVM has no register for some flags, and orders the instructions that use those by their side effects.
static bool is_known_to_llvm(Selection *selection, const RegisterFile *file) {
    Value rows = backend_global(selection->backend, "status_registers");
    for (size_t i = 0; rows.kind == VALUE_LIST && i < rows.list->count; i++) {
        RegisterRefList flags = declarations_flags(selection, rows.list->items[i].list->items[0].string);
        if (flags.count && flags.items[0].class->file == file)
            return true;
    }
    return file->role == FILE_DATA;
}

static void check_writes(const Operands *operands) {
    Selection *selection = operands->selection;
    MachineRun *machine = selection->machine;
    VECTOR_EACH (written, &machine->writes) {
        if (written->virtual ? !written->virtual->is_input : !is_known_to_llvm(selection, written->class->file))
            continue;
        Term *declared = written->virtual ? NULL : declared_bits(operands, *written, true);
        if (!declared || !term_is_ones(declared))
            selection->claim->defect =
                arena_format(selection->arena, "%s writes %s, which its record %s", operands->record->name,
                             registers_name(&machine->registers, *written),
                             !declared || term_is_zero(declared) ? "does not declare" : "declares only in part");
    }
}

// What a node leaves in those flags, or NULL if it does not set them.
static Term *untracked_after(Selection *selection, const Node *node) {
    if (!node->operation)
        return NULL;
    Value arguments[] = {value_string(node->operation), value_object(node->object)};
    Value set = selection_call(selection, "untracked_flags_after", arguments, COUNT_OF(arguments));
    return set.kind == VALUE_BITS ? set.term : NULL;
}

static Term *untracked_of_source(Selection *selection) {
    Term *flags = NULL;
    VECTOR_EACH (node, &selection->nodes) {
        Term *set = untracked_after(selection, *node);
        flags = set ? set : flags;
    }
    return flags;
}

// LLVM moves, merges and drops a call by what its record says of memory, which stands for those flags too.
void declarations_check_intrinsic(Selection *selection, const Record *intrinsic, const Node *node,
                                  size_t first_access) {
    const AccessList *accesses = &selection->ir->host.memory.accesses;
    bool reads = false;
    bool writes = untracked_after(selection, node) != NULL;
    for (size_t i = first_access; i < accesses->count; i++) {
        reads |= !accesses->items[i].is_store;
        writes |= accesses->items[i].is_store;
    }
    StringList properties = record_list(selection->arena, intrinsic, "IntrProperties");
    VECTOR_EACH (property, &properties) {
        bool denies_write = writes && backend_key_matches("IntrNoMem|IntrReadMem", *property);
        if (denies_write || (reads && backend_key_matches("IntrNoMem|IntrWriteMem", *property)))
            selection->claim->defect = arena_format(selection->arena, "%s %s, but its record is %s", node->operation,
                                                    denies_write ? "writes" : "reads", *property);
    }
}

// Only a node that sets them itself is kept in order with the one that reads them.
static void check_untracked(const Operands *operands) {
    Selection *selection = operands->selection;
    Terms *terms = selection->terms;
    Value names = backend_global(selection->backend, "untracked_flags");
    RegisterRefList flags = flags_in(selection, names.kind == VALUE_LIST ? &names : NULL);
    bool writes = false;
    VECTOR_EACH (written, &selection->machine->writes)
        writes |= flags.count && written->class->file == flags.items[0].class->file;
    if (!writes)
        return;
    selection->sets_untracked = true;
    selection->unlike_rule = "a result is in the flags";
    TermList bits = {0};
    VECTOR_EACH (flag, &flags)
        VECTOR_PUSH(selection->arena, &bits, registers_read(&selection->machine->registers, *flag, false));
    Term *expected = untracked_of_source(selection);
    selection_mistake(selection,
                      expected ? term_not(terms, term_equal(terms, expected, term_concat_list(terms, &bits)))
                               : term_truth(terms, true),
                      arena_format(selection->arena, "%s sets the GE flags, %s", operands->record->name,
                                   expected ? "but not as the source does" : "which the source keeps"));
}

void declarations_check_end(Selection *selection) {
    if (!selection->sets_untracked && untracked_of_source(selection))
        selection->claim->defect = "the source sets the GE flags, and no instruction does";
}

static void check_accesses(const Operands *operands, size_t first) {
    Selection *selection = operands->selection;
    const AccessList *accesses = &selection->machine->host.memory.accesses;
    for (const Access *access = accesses->items + first; access < accesses->items + accesses->count; access++)
        if (!backend_may_access(selection->backend, operands->record, access->is_store))
            selection->claim->defect =
                arena_format(selection->arena, "%s %s memory, but its record is not %s", operands->record->name,
                             access->is_store ? "writes" : "reads", access->is_store ? "mayStore" : "mayLoad");
}

// The processor scales an offset by what it accesses, whatever the operand's printer says.
static void check_units(const Operands *operands, size_t first) {
    Selection *selection = operands->selection;
    const AccessList *accesses = &selection->machine->host.memory.accesses;
    Value bytes = value_number(0);
    for (size_t i = first; i < accesses->count; i++)
        bytes.number += accesses->items[i].size;
    for (size_t i = 0; bytes.number && i < operands->slots.count; i++) {
        selection->operand = &operands->slots.items[i];
        selection_call(selection, "check_unit", &bytes, 1);
    }
}

// The record may be mistaken about its field, as about its sign. Our definition knows what the field holds.
static void check_extender(const Operands *operands) {
    Selection *selection = operands->selection;
    Terms *terms = selection->terms;
    if (selection->has_extender)
        selection_mistake(selection,
                          term_and(terms, term_any(terms, &selection->machine->extra_words),
                                   term_not(terms, selection->has_extender)),
                          arena_format(selection->arena, "the immediate needs an extender, which %s does not get",
                                       operands->record->name));
}

static bool may_share(const Slot *a, const Slot *b) {
    if (!a->virtual || !b->virtual || a->virtual == b->virtual || a->virtual->home->file != b->virtual->home->file ||
        a->virtual->home->stride != b->virtual->home->stride)
        return false;
    bool is_early = a->is_early || b->is_early || (a->tied && a->tied->is_early) || (b->tied && b->tied->is_early);
    return !is_early && !((a->is_output || a->tied) && (b->is_output || b->tied));
}

static void check_sharing(const Operands *operands, const Failure *failure) {
    Selection *selection = operands->selection;
    VECTOR(Slot) slots = {0};
    VECTOR_EACH (virtual, &operands->virtuals) {
        Slot slot = {.name = "address", .virtual = *virtual}; // Unless it is a whole operand.
        VECTOR_EACH (whole, &operands->slots)
            if (whole->virtual == *virtual)
                slot = *whole;
        VECTOR_PUSH(selection->arena, &slots, slot);
    }
    VECTOR_EACH (a, &slots) {
        for (const Slot *b = slots.items; b < a; b++)
            if (may_share(a, b) && term_is_ones(term_replace(selection->terms, failure->condition, a->virtual->number,
                                                             b->virtual->number)))
                selection->claim->defect =
                    arena_format(selection->arena, "the constraints of %s let $%s and $%s share a register, but %s",
                                 operands->record->name, b->name, a->name, failure->message);
    }
}

// The numbers that the allocator may give to one of the instruction's registers.
static uint64_t allocatable(const Operands *operands, size_t index) {
    const VirtualRegister *virtual = operands->virtuals.items[index];
    const RecordList *members = map_get(&operands->selection->backend->members, operands->classes.items[index]);
    uint64_t numbers = 0;
    for (size_t i = 0; members && i < members->count; i++) {
        const char *member = record_text(operands->selection->arena, members->items[i], "AsmName");
        int number = class_find_register(virtual->home, member, strlen(member));
        numbers |= number < 0 ? 0 : UINT64_C(1) << number;
    }
    return members ? numbers & virtual->allowed : virtual->allowed;
}

// Tries each way to give the registers from `index` on cells of their own. `taken` has those of the earlier ones.
static bool fails_apart(const Operands *operands, const Failure *failure, Evaluator *evaluator, uint64_t *taken,
                        size_t index) {
    if (index == operands->virtuals.count) {
        evaluator_run(evaluator);
        return evaluator_holds(evaluator, failure->condition);
    }
    const VirtualRegister *virtual = operands->virtuals.items[index];
    taken[index] = 0;
    if (!term_list_contains(evaluator_leaves(evaluator), virtual->number))
        return fails_apart(operands, failure, evaluator, taken, index + 1);
    uint64_t busy = 0;
    for (size_t i = 0; i < index; i++)
        busy |= operands->virtuals.items[i]->home->file == virtual->home->file ? taken[i] : 0;
    for (uint64_t rest = allocatable(operands, index); rest; rest &= rest - 1) {
        unsigned number = (unsigned)__builtin_ctzll(rest);
        taken[index] = class_cells_from(virtual->home, number * class_cells(virtual->home));
        *evaluator_input(evaluator, virtual->number) = number;
        if (!(taken[index] & busy) && fails_apart(operands, failure, evaluator, taken, index + 1))
            return true;
    }
    return false;
}

// Only a class or a tie can make registers low, consecutive or the same.
static void check_apart(const Operands *operands, const Failure *failure) {
    Selection *selection = operands->selection;
    Evaluator *evaluator = evaluator_create(selection->terms, &failure->condition, 1);
    if (fails_apart(operands, failure, evaluator, ARENA_ARRAY(selection->arena, uint64_t, operands->virtuals.count), 0))
        selection->claim->defect = arena_format(selection->arena, "%s can be given registers that it cannot encode: %s",
                                                operands->record->name, failure->message);
}

// The line with physical registers for some of its virtual ones.
static const char *text_with(const Operands *operands, Line line, const Map *registers) {
    Text text = {.arena = line.arena};
    for (const char *at = operands->line.text; *at;) {
        const VirtualRegister *virtual = match_virtual(&operands->virtuals, at);
        const char *physical = virtual ? map_get(registers, virtual) : NULL;
        size_t length = virtual ? strlen(virtual->cell.name) : 1;
        if (physical)
            text_format(&text, "%s%s", line.set->target->register_prefix, physical);
        else
            text_append_span(&text, at, length);
        at += length;
    }
    return text_string(&text);
}

// The form that it then has, or NULL.
static const Operand *match_with(const Operands *operands, Line line, const Map *registers) {
    const char *text = text_with(operands, line, registers);
    line.start = selection_position(operands->selection, text);
    line.end = strlen(text);
    return match_line(&line).instruction;
}

// One text may have several encodings. A register that only the record's own can name singles that one out.
static FeatureSet features_of_encoding(const Operands *operands, const BoundInstruction *bound, FeatureSet available) {
    Map registers = {0};
    VECTOR_EACH (virtual, &operands->virtuals) {
        Value class = value_string((*virtual)->home->name);
        Value sample = selection_call(operands->selection, "distinctive_register", &class, 1);
        if (sample.kind == VALUE_STRING && *sample.string)
            map_put(bound->line.arena, &registers, *virtual, (void *)sample.string);
    }
    Line line = bound->line;
    line.features = available;
    const Operand *instruction = match_with(operands, line, &registers);
    return operand_features(instruction ? instruction : bound->instruction);
}

static bool is_of_another_kind(Selection *selection, const Record *member, const RegisterClass *home) {
    unsigned number = 0;
    const RegisterClass *class =
        backend_class(selection->arena, selection->backend, member, selection->features, &number);
    return class && (class->file != home->file || class->width != home->width);
}

// The allocator may pick any member of the class, and a copy from a special one may be coalesced. The others that we do
// not know are reserved, or need features that we lack.
static void check_class(const Operands *operands, const Line *line, RegisterRef taken, const Record *class) {
    Selection *selection = operands->selection;
    const RegisterClass *home = taken.virtual->home;
    const RecordList *members = map_get(&selection->backend->members, class);
    Value name = value_string(home->name);
    bool is_whole_operand = false;
    VECTOR_EACH (slot, &operands->slots)
        is_whole_operand |= slot->virtual == taken.virtual;
    Value arguments[] = {name, value_boolean(is_whole_operand)};
    Value reach = selection_call(selection, "registers_reached", arguments, COUNT_OF(arguments));
    bool has_wider_form = taken.class->stride != home->stride;
    for (size_t i = 0; members && i < members->count; i++) {
        const char *member = record_text(selection->arena, members->items[i], "AsmName");
        int number = class_find_register(home, member, strlen(member));
        bool fits = !reach.number || number < reach.number;
        Map registers = {0};
        if (selection_lists(selection, "special_registers", member)) {
            map_put(selection->arena, &registers, taken.virtual, (void *)member);
            Value text = value_string(text_with(operands, *line, &registers));
            fits = fits && match_with(operands, *line, &registers) &&
                   !selection_call(selection, "is_unpredictable", &text, 1).number;
        } else if (number < 0) {
            fits = fits && !is_of_another_kind(selection, members->items[i], home);
        } else if (fits && !has_wider_form && !taken.class->registers[number]) {
            map_put(selection->arena, &registers, taken.virtual, (void *)member);
            fits = has_wider_form = match_with(operands, *line, &registers) != NULL;
        }
        // The record's encoding is one that has such registers, so our definition is of another.
        Value sample = fits ? (Value){0} : selection_call(selection, "distinctive_register", &name, 1);
        if (sample.kind == VALUE_STRING && *sample.string)
            selection_decline(selection, "the encoding of %s is not modelled", operands->record->name);
        if (!fits) {
            selection->claim->defect = arena_format(selection->arena, "%s cannot encode %s, which is in its class %s",
                                                    operands->record->name, member, class->name);
            return;
        }
    }
}

static void check_classes(const Operands *operands, const BoundInstruction *bound) {
    OperandList leaves = operand_leaves(bound->line.arena, bound->instruction);
    VECTOR_EACH (leaf, &leaves)
        for (size_t i = 0; i < operands->virtuals.count; i++)
            if ((*leaf)->reference.virtual == operands->virtuals.items[i])
                check_class(operands, &bound->line, (*leaf)->reference, operands->classes.items[i]);
}

// A class of pointers has no members, and is known by its name.
static void check_beside_confined(const Operands *operands, const Record *class, bool is_whole_operand) {
    Selection *selection = operands->selection;
    const RecordList *members = map_get(&selection->backend->members, class);
    bool is_pointer = record_is(class, "PointerLikeRegClass") || record_is(class, "RegClassByHwMode");
    for (size_t i = 0; i < (members ? members->count : is_pointer); i++) {
        const char *name = members ? record_text(selection->arena, members->items[i], "AsmName") : class->name;
        Value arguments[] = {value_string(name), value_boolean(is_whole_operand)};
        if (!selection_call(selection, "fits_beside_confined", arguments, COUNT_OF(arguments)).number) {
            selection->claim->defect = arena_format(selection->arena, "%s cannot encode a high byte together with %s",
                                                    operands->record->name, name);
            return;
        }
    }
}

// The allocator keeps to the classes, and does not know which registers exclude each other.
static void check_confined(const Operands *operands) {
    bool is_confined = false;
    VECTOR_EACH (slot, &operands->slots)
        VECTOR_EACH (part, &slot->parts)
            is_confined |= part->is_confined;
    VECTOR_EACH (slot, &operands->slots)
        for (size_t i = 0; is_confined && i < MAX(slot->parts.count, 1); i++)
            check_beside_confined(operands,
                                  slot->class ? slot->class : operands_part_record(operands->selection, slot, i),
                                  slot->class != NULL);
}

// The instruction needs what our definition requires, and also what its own record says.
static void check_features(const Operands *operands, const BoundInstruction *bound) {
    Selection *selection = operands->selection;
    const LeastSubtarget *subtarget = &selection->subtarget;
    StringList waived = selection_names(selection, "waived_features");
    FeatureSet available = features_union(subtarget_feature_set(selection->backend, &subtarget->features),
                                          subtarget_feature_set(selection->backend, &waived));
    FeatureSet needed = features_of_encoding(operands, bound, available);
    const char *missing = NULL;
    LeastSubtarget own = subtarget_of_instruction(selection->arena, selection->backend, operands->record);
    StringList more = selection_names(selection, "needed_features");
    VECTOR_EACH (feature, &more)
        VECTOR_PUSH(selection->arena, &own.features, *feature);
    VECTOR_EACH (feature, &own.features)
        if (!missing && !text_list_contains(&subtarget->features, *feature))
            missing = *feature;
    if (!missing && !features_include(available, needed))
        missing = target_missing_features(selection->arena, selection->backend->platform->target, available, needed);
    const char *name = operands->record->name;
    if (own.unknown && !text_list_contains(&selection->demands, own.unknown))
        selection_decline(selection, "%s needs `%s`, which is not known, and is not among the pattern's Predicates",
                          name, own.unknown);
    if (missing && subtarget->unknown)
        selection_decline(selection, "%s needs %s, and it is not known whether `%s` implies that", name, missing,
                          subtarget->unknown);
    if (missing)
        selection->claim->defect =
            arena_format(selection->arena, "%s needs %s, which the pattern's Predicates do not imply", name, missing);
}

void declarations_check_run(const Operands *operands, const BoundInstruction *bound, size_t first_access,
                            size_t first_failure) {
    const FailureList *failures = &operands->selection->machine->unallocatable;
    check_classes(operands, bound);
    check_confined(operands);
    check_features(operands, bound);
    check_accesses(operands, first_access);
    check_units(operands, first_access);
    check_writes(operands);
    check_untracked(operands);
    check_extender(operands);
    for (size_t i = first_failure; i < failures->count; i++) {
        check_sharing(operands, &failures->items[i]);
        check_apart(operands, &failures->items[i]);
    }
}
