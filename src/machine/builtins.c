// Registers as locations, and the built-in functions of instruction bodies.
#include "machine/run.h"
#include "sem/counterpart.h"

#include "base/text.h"
#include "machine/allocation.h"

typedef struct {
    Location location;
    RegisterRef reference;
    bool whole;
} RegisterLocation;

static MachineRun *run_of(Interpreter *interpreter) {
    return (MachineRun *)host_of(interpreter, HOST_MACHINE);
}

static Term *read_register(Interpreter *interpreter, Location *location) {
    const RegisterLocation *place = (RegisterLocation *)location;
    MachineRun *run = run_of(interpreter);
    Term *contents = registers_read(&run->registers, place->reference, place->whole);
    return counterpart_narrow(&run->host.memory, interpreter_guard(interpreter), contents, NARROW_WHOLE);
}

static Term *latest_register(Interpreter *interpreter, Location *location) {
    const RegisterLocation *place = (RegisterLocation *)location;
    return registers_latest(&run_of(interpreter)->registers, place->reference, place->whole);
}

// Whether the packet has written to the register so far, or NULL if none of its instructions names it.
static Term *written_in_packet(MachineRun *run, RegisterRef reference) {
    TermList guards = {0};
    VECTOR_EACH (write, &run->packet.writes)
        if (registers_overlap(write->reference, reference))
            VECTOR_PUSH(run->interpreter.arena, &guards, write->guard);
    return guards.count ? term_any(run->registers.terms, &guards) : NULL;
}

// An interrupt may read such a register at any time, so even a write that is later undone is a fault.
static void check_reserved(Interpreter *interpreter, RegisterRef written) {
    MachineRun *run = run_of(interpreter);
    VECTOR_EACH (reservation, &run->set->target->reservations) {
        RegisterRef reserved = {reservation->place.class, NULL, reservation->place.number};
        if (features_include(run->features, reservation->features) && registers_overlap(written, reserved))
            host_record(interpreter, &run->faults, term_truth(interpreter->terms, true),
                        arena_format(interpreter->arena, "it writes to %s, which is reserved",
                                     registers_name(&run->registers, reserved)));
    }
}

static void write_register(Interpreter *interpreter, Location *location, Term *bits) {
    const RegisterLocation *place = (RegisterLocation *)location;
    MachineRun *run = run_of(interpreter);
    RegisterRef written = place->reference;
    Term *guard = interpreter_guard(interpreter);
    Term *is_written = written.class->file->ands_writes ? written_in_packet(run, written) : NULL;
    if (is_written) {
        Term *both = term_and(interpreter->terms, bits, latest_register(interpreter, location));
        bits = term_ite(interpreter->terms, is_written, both, bits);
    }
    check_reserved(interpreter, written);
    bits = counterpart_narrow(&run->host.memory, interpreter_guard(interpreter), bits, NARROW_OPERANDS);
    registers_write(&run->registers, written, place->whole, bits, guard);
    VECTOR_PUSH(interpreter->arena, &run->packet.writes, (PacketWrite){written, guard, run->host.trace.count - 1});
    VECTOR_EACH (known, &run->writes)
        if (known->class == written.class && known->virtual == written.virtual && known->number == written.number)
            return;
    VECTOR_PUSH(interpreter->arena, &run->writes, written);
}

static Value register_value(Arena *arena, RegisterRef reference, bool whole) {
    RegisterLocation *place = ARENA_NEW(arena, RegisterLocation);
    unsigned width = whole ? reference.class->stride : reference.class->width;
    *place = (RegisterLocation){{width, read_register, write_register, latest_register}, reference, whole};
    return value_location(&place->location);
}

Value machine_register_value(Arena *arena, RegisterRef reference) {
    return register_value(arena, reference, false);
}

static RegisterRef to_register(Interpreter *interpreter, Value value) {
    value = value_meaning(value);
    if (value.kind != VALUE_LOCATION || value.location->read != read_register)
        value_mismatch(interpreter, value, "a register");
    return ((RegisterLocation *)value.location)->reference;
}

static Value call_whole(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    return register_value(interpreter_locals(interpreter), to_register(interpreter, arguments[0]), true);
}

// If the producer is conditional and does not run, the value is arbitrary.
static Value call_forwarded(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    MachineRun *run = run_of(interpreter);
    Terms *terms = interpreter->terms;
    RegisterRef reference = to_register(interpreter, arguments[0]);
    VECTOR_PUSH(interpreter->arena, &run->packet.forwarded, reference);
    Term *latest = registers_latest(&run->registers, reference, false);
    Term *is_written = written_in_packet(run, reference);
    if (is_written)
        return value_bits(
            term_ite(terms, is_written, latest, term_variable(terms, VARIABLE_INPUT, latest->width, "undefined")));
    const char *message = arena_format(interpreter->arena, "no other instruction of the packet gives %s a new value",
                                       registers_name(&run->registers, reference));
    VECTOR_PUSH(interpreter->arena, &run->unencodable,
                (Failure){term_truth(terms, true), message, run->host.trace.count - 1});
    return value_bits(latest);
}

static Value call_bypass(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    MachineRun *run = run_of(interpreter);
    RegisterRef reference = to_register(interpreter, arguments[0]);
    if (!term_is_ones(interpreter_guard(interpreter)))
        interpreter_fail(interpreter, "a bypass cannot be conditional");
    registers_bypass(&run->registers, reference,
                     value_to_sized_bits(interpreter, arguments[1], reference.class->width));
    run->packet.bypasses = true;
    return (Value){0};
}

static Value call_extra_word(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    MachineRun *run = run_of(interpreter);
    VECTOR_PUSH(interpreter->arena, &run->packet.extra_words, value_to_truth(interpreter, arguments[0]));
    return (Value){0};
}

static Value call_stores_last(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)arguments;
    (void)count;
    run_of(interpreter)->packet.stores_last = true;
    return (Value){0};
}

static Value call_number(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    Term *number = registers_number(&run_of(interpreter)->registers, to_register(interpreter, arguments[0]));
    return value_integer(integer_of(interpreter->terms, number, false));
}

// A virtual register is never given a reserved one.
static Value call_is_reserved(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    RegisterRef reference = to_register(interpreter, arguments[0]);
    const RegisterClass *class = reference.class;
    return value_boolean(!reference.virtual &&
                         class_cells_from(class, reference.number * class_cells(class)) & class->file->reserved);
}

static Value call_undefined(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    unsigned width = value_to_width(interpreter, arguments[0]);
    return value_bits(term_variable(run_of(interpreter)->registers.terms, VARIABLE_INPUT, width, "undefined"));
}

static Value call_has(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    MachineRun *run = run_of(interpreter);
    const char *name = value_to_string(interpreter, arguments[0]);
    const Feature *feature =
        target_expect_feature(run->set->target, name, interpreter->diagnostics, interpreter->position);
    map_put(interpreter->terms->arena, &run->asked_features, feature, run);
    return value_boolean(features_include(run->features, feature->implied));
}

// Whether the condition is plainly one under which nothing is claimed, so that a body may ignore that case.
static Value call_ruled_out(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    const FailureList *ruled_out = run_of(interpreter)->ruled_out;
    Term *condition = value_to_truth(interpreter, arguments[0]);
    for (size_t i = 0; ruled_out && i < ruled_out->count; i++)
        if (ruled_out->items[i].condition == condition)
            return value_boolean(true);
    if (ruled_out && counterpart_rules_out(&interpreter->host->memory, condition))
        return value_boolean(true);
    if (term_is_constant(condition) || !host_takes_shortcut(interpreter, condition))
        return value_boolean(false);
    Term **ignored = &interpreter->host->shortcuts->ruled_out;
    *ignored = *ignored ? term_or(interpreter->terms, *ignored, condition) : condition;
    return value_boolean(true);
}

static Value call_fault(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    MachineRun *run = run_of(interpreter);
    Term *condition = value_to_truth(interpreter, arguments[0]);
    host_record(interpreter, &run->faults, condition, value_to_string(interpreter, arguments[1]));
    return (Value){0};
}

// An encoding does not depend on the path that execution takes, so the condition is not guarded.
static Value call_encodable(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    MachineRun *run = run_of(interpreter);
    Term *violated = term_not(interpreter->terms, value_to_truth(interpreter, arguments[0]));
    bool is_about_registers = violated->contains & VARIABLE_REGISTER;
    if (is_about_registers && violated->contains != VARIABLE_REGISTER)
        interpreter_fail(interpreter, "this condition must be about register numbers or about immediates, not both");
    Failure failure = {violated, value_to_string(interpreter, arguments[1]), run->host.trace.count - 1};
    if (!term_is_zero(violated))
        VECTOR_PUSH(interpreter->arena, is_about_registers ? &run->unallocatable : &run->unencodable, failure);
    return (Value){0};
}

static EncodingPart *part_named(Interpreter *interpreter, Value name_value) {
    MachineRun *run = run_of(interpreter);
    const char *name = value_to_string(interpreter, name_value);
    VECTOR_EACH (part, &run->parts)
        if (text_equal(part->name, name))
            return part;
    Term *never = term_truth(interpreter->terms, false);
    VECTOR_PUSH(interpreter->arena, &run->parts, (EncodingPart){name, never, never});
    return &VECTOR_LAST(&run->parts);
}

static Term *optional_condition(Interpreter *interpreter, const Value *arguments, size_t count) {
    return value_to_truth(interpreter, count > 1 ? arguments[1] : value_boolean(true));
}

static Value call_needs(Interpreter *interpreter, const Value *arguments, size_t count) {
    EncodingPart *part = part_named(interpreter, arguments[0]);
    part->needed = term_or(interpreter->terms, part->needed, optional_condition(interpreter, arguments, count));
    return (Value){0};
}

static Value call_forbids(Interpreter *interpreter, const Value *arguments, size_t count) {
    EncodingPart *part = part_named(interpreter, arguments[0]);
    part->forbidden = term_or(interpreter->terms, part->forbidden, optional_condition(interpreter, arguments, count));
    return (Value){0};
}

// An intrinsic may call it too.
static Value call_nontemporal(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)arguments;
    (void)count;
    if (!interpreter->host || !interpreter->host->trace.count)
        interpreter_fail(interpreter, "no instruction is running");
    VECTOR_LAST(&interpreter->host->trace).is_nontemporal = true;
    return (Value){0};
}

const Builtin MACHINE_BUILTINS[] = {
    {"whole", 1, 1, call_whole},
    {"forwarded", 1, 1, call_forwarded},
    {"bypass", 2, 2, call_bypass},
    {"extra_word", 1, 1, call_extra_word},
    {"stores_last", 0, 0, call_stores_last},
    {"nontemporal", 0, 0, call_nontemporal},
    {"number", 1, 1, call_number},
    {"is_reserved", 1, 1, call_is_reserved},
    {"undefined", 1, 1, call_undefined},
    {"has", 1, 1, call_has},
    {"ruled_out", 1, 1, call_ruled_out},
    {"fault", 2, 2, call_fault},
    {"encodable", 2, 2, call_encodable},
    {"needs", 1, 2, call_needs},
    {"forbids", 1, 2, call_forbids},
    {0},
};
