#include "machine/run.h"

#include "base/text.h"

#include <inttypes.h>

MachineRun *machine_create(Terms *terms, const InstructionSet *set, FeatureSet features, Diagnostics *diagnostics) {
    MachineRun *run = ARENA_NEW(terms->arena, MachineRun);
    const DataLayout *layout = &set->target->layout;
    run->host.kind = HOST_MACHINE;
    run->host.memory =
        (Memory){.terms = terms, .address_width = layout->pointer_width, .big_endian = layout->big_endian};
    run->interpreter =
        (Interpreter){.arena = terms->arena, .diagnostics = diagnostics, .terms = terms, .host = &run->host};
    run->set = set;
    run->features = features;
    run->registers = registers_create(terms, set->target);
    return run;
}

static void add_failure(MachineRun *run, FailureList *failures, Term *condition, const char *message) {
    if (!term_is_zero(condition))
        VECTOR_PUSH(run->interpreter.arena, failures, (Failure){condition, message, run->host.trace.count - 1});
}

// The definition sees the immediate as it is when it can be encoded. That it can is an obligation of its own.
static Value bind_immediate(MachineRun *run, const Line *line, const Operand *operand, Constants *constants) {
    Terms *terms = run->registers.terms;
    const OperandKind *kind = operand->kind;
    Integer value = constants_evaluate(constants, operand->expression);
    if (operand->expression->kind != EXPRESSION_NUMBER)
        VECTOR_PUSH(terms->arena, &VECTOR_LAST(&run->host.trace).splices,
                    (Splice){operand->start - line->start.offset, operand->end - operand->start, value});
    if (kind->is == OPERAND_DATA) {
        Term *fits = term_or(terms, integer_fits(terms, value, kind->width, true),
                             integer_fits(terms, value, kind->width, false));
        add_failure(run, &run->unencodable, term_not(terms, fits),
                    arena_format(terms->arena, "the immediate does not fit in %u bits", kind->width));
        return value_bits(integer_bits(terms, value, kind->width));
    }
    add_failure(
        run, &run->unencodable, term_not(terms, integer_within(terms, value, kind->lowest, kind->highest)),
        arena_format(terms->arena, "the immediate must be from %" PRId64 " to %" PRId64, kind->lowest, kind->highest));
    bool is_signed = kind->lowest < 0;
    uint64_t magnitude = is_signed ? (uint64_t)MAX(kind->highest, ~kind->lowest) : (uint64_t)kind->highest;
    return value_integer(integer_of(terms, integer_bits(terms, value, bits_needed(magnitude) + is_signed), is_signed));
}

static Value bind(MachineRun *run, const Line *line, const Operand *operand, Constants *constants);

// Runs a form's body with its holes bound. An alternative with one hole and no `means` stands for that hole.
static Value run_form(MachineRun *run, const Line *line, const Operand *operand, Constants *constants) {
    Interpreter *interpreter = &run->interpreter;
    const Form *form = operand->form;
    Scope *scope = scope_create(interpreter->locals, form->definition.scope);
    for (size_t i = 0; i < form->pieces.count; i++)
        if (form->pieces.items[i].kind)
            scope_define(interpreter->locals, scope, form->pieces.items[i].name,
                         bind(run, line, operand->holes[i], constants));
    size_t holes = scope->bindings.count;
    interpreter_run(interpreter, scope, &form->definition.statement->body);
    if (holes == 1 && !scope_find_own(scope, name_of("means")))
        scope_define(interpreter->locals, scope, name_of("means"), scope->bindings.items[0].value);
    return value_object(scope);
}

static Value bind(MachineRun *run, const Line *line, const Operand *operand, Constants *constants) {
    if (operand->form)
        return run_form(run, line, operand, constants);
    if (operand->expression)
        return bind_immediate(run, line, operand, constants);
    registers_restrict(operand->reference);
    return machine_register_value(run->interpreter.locals, operand->reference);
}

// A virtual register is shown whole if the instruction wrote only a part of it.
static Shown show_write(MachineRun *run, RegisterRef reference) {
    const VirtualRegister *virtual = reference.virtual;
    if (virtual && reference.class->width < virtual->home->width)
        reference = (RegisterRef){virtual->home, reference.virtual, 0};
    Shown shown = {registers_name(&run->registers, reference), registers_latest(&run->registers, reference, false), 1,
                   NULL, reference.class->file->role == FILE_FLAGS};
    unsigned lane_width = virtual && virtual->lane_width ? virtual->lane_width : MIN(shown.bits->width, WORD_BITS);
    if (lane_width >= 8 && shown.bits->width % lane_width == 0)
        shown.lanes = shown.bits->width / lane_width;
    return shown;
}

void machine_execute(MachineRun *run, const Line *line, const Operand *instruction, Constants *constants) {
    Terms *terms = run->registers.terms;
    const char *text = line->start.source->text + line->start.offset;
    host_begin_step(&run->host, arena_string(terms->arena, text, line->end - line->start.offset), line->start);
    run->interpreter.steps = 0;
    run->parts.count = 0;
    run->writes.count = 0;
    run->interpreter.locals = arena_scratch(terms->arena);
    run->registers.uses = &VECTOR_LAST(&run->host.trace).uses;
    run_form(run, line, instruction, constants);
    run->registers.uses = NULL;
    run->interpreter.locals = NULL;
    const char *mnemonic = arena_string(terms->arena, text, strcspn(text, " \n"));
    host_check_denormal_mode(&run->host, mnemonic);
    host_check_exceptions(&run->host, text_equal(mnemonic, "routine") ? VECTOR_LAST(&run->host.trace).text : mnemonic);

    VECTOR_EACH (part, &run->parts)
        add_failure(run, &run->unallocatable, term_and(terms, part->needed, part->forbidden),
                    arena_format(terms->arena, "one operand needs %s, and another cannot have it", part->name));
    ShownList *results = &VECTOR_LAST(&run->host.trace).results;
    *results = (ShownList){ARENA_ARRAY(terms->arena, Shown, run->writes.count), 0, run->writes.count};
    VECTOR_EACH (written, &run->writes)
        VECTOR_PUSH(terms->arena, results, show_write(run, *written));
}

void machine_commit(MachineRun *run) {
    registers_commit(&run->registers);
    memory_commit(&run->host.memory);
    run->extra_words = run->packet.extra_words;
    run->packet = (PacketState){0};
}

Term *machine_condition(MachineRun *run, const Definition *condition) {
    Interpreter *interpreter = &run->interpreter;
    Scope *scope = scope_create(interpreter->arena, condition->scope);
    return value_to_truth(interpreter, interpreter_run(interpreter, scope, &condition->statement->body));
}
