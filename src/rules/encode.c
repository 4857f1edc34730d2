#include "rules/encode.h"

#include "ir/run.h"
#include "machine/allocation.h"
#include "machine/representation.h"
#include "prove/claim_volatile.h"
#include "sem/counterpart.h"
#include "term/evaluator.h"
#include "llvm/assembler.h"

enum {
    MOST_FLAG_BITS = 8,
};

// What a register that must be kept held after some packet.
typedef struct {
    const Cell *cell;
    Term *contents;
    const char *what;
} Kept;

typedef struct {
    const Rule *rule;
    Terms *terms;
    Diagnostics *diagnostics;
    Constants *constants;
    RuleBinding binding;
    IrRun *ir;
    RuleClaim *encoded;
    Claim *claim;
    VECTOR(Kept) kept;
} Encoder;

static void define_constants(Encoder *encoder) {
    VECTOR_EACH (constant, &encoder->rule->constants) {
        unsigned width = constant->type ? constant->type->shape.lane_width : 1;
        Term *bits = term_variable(encoder->terms, VARIABLE_INPUT, MAX(width, 1), constant->name);
        if (!constants_has(encoder->constants, constant->name))
            constants_define(encoder->constants, constant->name, bits);
        VECTOR_PUSH(encoder->terms->arena, &encoder->claim->constants, (Shown){.name = constant->name, .bits = bits});
    }
}

// What was evaluated since the last call is reached wherever all that has been assumed so far holds.
static void take_hazards(Encoder *encoder) {
    Claim *claim = encoder->claim;
    VECTOR_EACH (hazard, &encoder->constants->hazards) {
        hazard->condition = term_and(encoder->terms, claim->assumed, hazard->condition);
        VECTOR_PUSH(encoder->terms->arena, &claim->hazards, *hazard);
    }
    encoder->constants->hazards.count = 0;
}

static void assume_guards(Encoder *encoder) {
    Constants *constants = encoder->constants;
    encoder->claim->assumed = term_truth(encoder->terms, true);
    VECTOR_EACH (guard, &encoder->rule->guards) {
        Term *holds = value_to_truth(&constants->interpreter, constants_value(constants, *guard));
        take_hazards(encoder);
        encoder->claim->assumed = term_and(encoder->terms, encoder->claim->assumed, holds);
    }
}

static Shown show_register(const char *name, Term *contents) {
    return (Shown){
        .name = name, .bits = contents, .lanes = contents->width % WORD_BITS ? 1 : contents->width / WORD_BITS};
}

static IrValue place_input(Encoder *encoder, const IrVariable *variable, Home home) {
    Terms *terms = encoder->terms;
    IrValue value = ir_arbitrary(encoder->ir, variable->type, VARIABLE_INPUT, variable->name);
    Shape shape = variable->type->shape;
    if (home.condition) {
        value.bits = machine_condition(encoder->binding.machine, home.condition);
        return value;
    }
    const char *name = arena_format(terms->arena, "all of %s's register", variable->name);
    Term *arbitrary = term_variable(terms, VARIABLE_INPUT, home.held->class->stride, name);
    Term *contents = representation_contents(terms, home.held, shape, value.bits, arbitrary);
    registers_set_initial(&home.virtual->cell, contents);
    VECTOR_PUSH(terms->arena, &encoder->claim->junk, (Junk){arbitrary, show_register(name, contents)});
    if (type_is_scalar(variable->type, LANE_POINTER))
        VECTOR_PUSH(terms->arena, &encoder->claim->pointers, value.bits);
    return value;
}

static size_t packet_size(const Rule *rule, size_t first) {
    size_t end = first + 1;
    while (end < rule->emitted.count && rule->emitted.items[end].joins_previous)
        end++;
    return end - first;
}

static void note_kept(Encoder *encoder, const Cell *cell, const char *what) {
    if (cell->is_written)
        VECTOR_PUSH(encoder->terms->arena, &encoder->kept, (Kept){cell, cell->current, what});
}

// Even a change that is undone counts: two inputs may be one value in one register, and a signal may use the stack.
static void note_registers_kept(Encoder *encoder) {
    const Registers *registers = &encoder->binding.machine->registers;
    VECTOR_EACH (virtual, &registers->virtuals)
        if ((*virtual)->is_input)
            note_kept(encoder, &(*virtual)->cell, "its input");
    VECTOR_EACH (file, &registers->target->files)
        for (unsigned i = 0; i < (*file)->cell_count; i++)
            if ((*file)->reserved >> i & 1)
                note_kept(encoder, &registers->files[(*file)->index][i], "the reserved register");
}

// Cut to its type, range(i8 0, 256) would be empty, and make every value poison.
static void check_ranges(Encoder *encoder, const IrPromises *promises, Position position) {
    Terms *terms = encoder->terms;
    Term *previous = NULL;
    for (size_t i = 0; i < promises->ranges.count; i++) {
        const IrOperand *bound = &promises->ranges.items[i];
        unsigned width = bound->type->shape.lane_width;
        Integer value = constants_evaluate(encoder->constants, bound->expression);
        if (term_is_zero(
                term_or(terms, integer_fits(terms, value, width, true), integer_fits(terms, value, width, false))))
            diagnostics_fail(encoder->diagnostics, position, "a bound of this range does not fit i%u", width);
        Term *bits = integer_bits(terms, value, width);
        if (i % 2 && bits == previous)
            diagnostics_fail(encoder->diagnostics, position, "the bounds of a range must differ");
        previous = bits;
    }
}

static void check_all_ranges(Encoder *encoder) {
    VECTOR_EACH (instruction, &encoder->rule->code.instructions) {
        check_ranges(encoder, &instruction->promises, instruction->position);
        VECTOR_EACH (operand, &instruction->operands)
            check_ranges(encoder, &operand->promises, instruction->position);
    }
}

static void run_both_sides(Encoder *encoder) {
    const IrCode *code = &encoder->rule->code;
    MachineRun *machine = encoder->binding.machine;
    encoder->ir = ir_create(encoder->terms, encoder->rule->platform->target->layout, code, encoder->constants,
                            encoder->diagnostics);
    encoder->ir->assumptions = encoder->rule->assumptions;
    for (size_t i = 0; i < code->variables.count; i++) {
        const IrVariable *variable = &code->variables.items[i];
        encoder->claim->shows_flags |= encoder->binding.homes[i].condition != NULL;
        if (!variable->is_input)
            continue;
        encoder->ir->values[i] = place_input(encoder, variable, encoder->binding.homes[i]);
        ir_show(encoder->ir, variable->name, encoder->ir->values[i], &encoder->claim->inputs);
    }
    VECTOR_EACH (instruction, &code->instructions)
        ir_execute(encoder->ir, instruction);
    machine->ruled_out = &encoder->ir->undefined;
    memory_expect(&machine->host.memory, &encoder->ir->host.memory);
    for (size_t first = 0, size = 0; first < encoder->binding.instructions.count; first += size) {
        size = packet_size(encoder->rule, first);
        packet_execute(machine, &encoder->binding.instructions.items[first], size, encoder->constants);
        note_registers_kept(encoder);
    }
}

static void require_registers_kept(Encoder *encoder) {
    VECTOR_EACH (kept, &encoder->kept) {
        const Cell *cell = kept->cell;
        unsigned lanes = show_register(cell->name, cell->initial).lanes;
        Comparison comparison = {cell->name, cell->initial, kept->contents, term_number(encoder->terms, lanes, 0),
                                 NULL};
        claim_compare(encoder->claim, comparison,
                      arena_format(encoder->terms->arena, "the code changes %s %s", kept->what, cell->name));
    }
}

static void note_junk(Encoder *encoder, const Cell *cell) {
    const char *name = arena_format(encoder->terms->arena, "%s on entry", cell->name);
    if (cell->initial && cell->initial->op == TERM_VARIABLE)
        VECTOR_PUSH(encoder->terms->arena, &encoder->claim->junk,
                    (Junk){cell->initial, show_register(name, cell->initial)});
}

static void note_all_junk(Encoder *encoder) {
    const Registers *registers = &encoder->binding.machine->registers;
    const Target *target = registers->target;
    VECTOR_EACH (virtual, &registers->virtuals)
        if (!(*virtual)->is_input)
            note_junk(encoder, &(*virtual)->cell);
    VECTOR_EACH (file, &target->files) {
        for (const Cell *cell = registers->files[(*file)->index];
             cell < registers->files[(*file)->index] + (*file)->cell_count; cell++) {
            note_junk(encoder, cell);
            encoder->claim->shows_flags |= (*file)->role == FILE_FLAGS && cell->is_read;
        }
    }
}

static void require_result(Encoder *encoder, size_t index) {
    Terms *terms = encoder->terms;
    MachineRun *machine = encoder->binding.machine;
    const IrVariable *variable = &encoder->rule->code.variables.items[index];
    Home home = encoder->binding.homes[index];
    IrValue expected = ir_use(encoder->ir, index);
    Term *is_valid = term_truth(terms, true);
    Term *actual = NULL;
    if (home.condition) {
        actual = machine_condition(machine, home.condition);
    } else {
        Term *contents = registers_read(&machine->registers, (RegisterRef){home.held->class, home.virtual, 0}, true);
        actual = representation_value(terms, home.held, variable->type->shape, contents, &is_valid);
    }
    claim_require(encoder->claim, encoder->claim->defined, is_valid, NO_STEP,
                  arena_format(terms->arena, "the bits of a lane of %s are not all equal", variable->name));
    claim_require_result(encoder->claim, (Comparison){variable->name, expected.bits, actual, expected.poison, NULL},
                         term_truth(terms, true));
}

static const char *missing_features(const Encoder *encoder, FeatureSet needed, const char *user) {
    const Rule *rule = encoder->rule;
    if (features_include(rule->features, needed))
        return NULL;
    return arena_format(encoder->terms->arena, "%s needs %s, which the rule does not require", user,
                        target_missing_features(encoder->terms->arena, rule->platform->target, rule->features, needed));
}

static const char *text_of(const Line *line) {
    return arena_string(line->arena, line->start.source->text + line->start.offset, line->end - line->start.offset);
}

// Which slots and resources an instruction takes is known only to LLVM's assembler.
static const char *illegal_packet(const Encoder *encoder) {
    Arena *arena = encoder->terms->arena;
    Target assembler = *encoder->rule->platform->target;
    assembler.assembler_cpu = target_cpu(&assembler, encoder->rule->features);
    assembler.assembler_features = assembler.packet_features;
    for (size_t first = 0, size = 0; first < encoder->binding.instructions.count; first += size) {
        const BoundInstruction *packet = &encoder->binding.instructions.items[first];
        size = packet_size(encoder->rule, first);
        if (size == 1 || size > assembler.packet_words)
            continue;
        const char *text = packet_stand_in(arena, packet, size);
        Assembly assembly = assembler_assemble(arena, &assembler, arena_format(arena, "%s\n", text));
        if (assembly.errors.count)
            return arena_format(arena,
                                "the packet that starts with `%s` is illegal: as `%s`, the assembler says \"%s\"",
                                text_of(&packet->line), text, assembly.errors.items[0].message);
    }
    return NULL;
}

static const char *find_defect(Encoder *encoder) {
    const RuleBinding *binding = &encoder->binding;
    Arena *arena = encoder->terms->arena;
    const char *defect = NULL;
    for (size_t i = 0; i < binding->instructions.count && !defect; i++) {
        const BoundInstruction *bound = &binding->instructions.items[i];
        defect = missing_features(encoder, operand_features(bound->instruction),
                                  arena_format(arena, "`%s`", text_of(&bound->line)));
    }
    for (const Home *home = binding->homes; home < binding->homes + encoder->rule->code.variables.count && !defect;
         home++)
        if (home->virtual && home->virtual->cell.is_used)
            defect = missing_features(encoder, home->held->features,
                                      arena_format(arena, "the class of %s", home->virtual->cell.name));
    const char *reason = NULL;
    Allocation allocation = defect ? ALLOCATION_POSSIBLE : allocation_search(binding->machine, &reason);
    if (allocation == ALLOCATION_UNDECIDED)
        encoder->encoded->undecided = "the search for an assignment of registers reached its limit";
    return allocation == ALLOCATION_IMPOSSIBLE
               ? arena_format(arena, "no assignment of registers can encode it: %s", reason)
               : defect;
}

// An input in a condition is a function of the flags. Two of them, as in cc.e and cc.ne, need not be arbitrary.
static bool are_conditions_independent(const Encoder *encoder) {
    const IrCode *code = &encoder->rule->code;
    TermList inputs = {0};
    for (size_t i = 0; i < code->variables.count; i++)
        if (code->variables.items[i].is_input && encoder->binding.homes[i].condition)
            VECTOR_PUSH(encoder->terms->arena, &inputs, encoder->ir->values[i].bits);
    if (!inputs.count)
        return true;
    Evaluator *evaluator = evaluator_create(encoder->terms, inputs.items, inputs.count);
    unsigned bits = 0;
    VECTOR_EACH (flag, evaluator_leaves(evaluator))
        bits += (*flag)->width;
    if (bits > MOST_FLAG_BITS || inputs.count > bits)
        return false;
    bool is_seen[1 << MOST_FLAG_BITS] = {0};
    size_t combinations = 0;
    for (uint64_t flags = 0; flags < UINT64_C(1) << bits; flags++) {
        uint64_t rest = flags;
        VECTOR_EACH (flag, evaluator_leaves(evaluator)) {
            *evaluator_input(evaluator, *flag) = rest & bits_low_mask((*flag)->width);
            rest >>= (*flag)->width;
        }
        evaluator_run(evaluator);
        size_t values = 0;
        VECTOR_EACH (input, &inputs)
            values = values << 1 | evaluator_holds(evaluator, *input);
        combinations += !is_seen[values];
        is_seen[values] = true;
    }
    return combinations == (size_t)1 << inputs.count;
}

static void encode(void *context) {
    Encoder *encoder = context;
    Claim *claim = encoder->claim;
    const MachineRun *machine = encoder->binding.machine;
    assume_guards(encoder);
    check_all_ranges(encoder);
    run_both_sides(encoder);
    take_hazards(encoder);
    note_all_junk(encoder);

    claim_begin(claim, &encoder->ir->host, &encoder->ir->undefined, &machine->host);
    claim_forbid(claim, claim->assumed, &machine->unencodable, "");
    claim_forbid(claim, claim->defined, &machine->faults, "the code faults: ");
    size_t before = claim->obligations.count;
    claim_require_accesses(claim);
    claim_require_until_volatile_stores(claim, &machine->faults, before);
    require_registers_kept(encoder);
    VECTOR_EACH (result, &encoder->rule->results)
        require_result(encoder, *result);
    claim_require_stored_values(claim);
    if (encoder->ir->doubt)
        claim->doubt = encoder->ir->doubt;
    if (!are_conditions_independent(encoder))
        encoder->encoded->undecided = "the conditions that hold its inputs cannot take all values at once";
    claim->defect = find_defect(encoder);
    if (!claim->defect)
        claim->defect = illegal_packet(encoder);
}

RuleClaim *rule_encode(Rule *rule, Terms *terms, Diagnostics *diagnostics) {
    Encoder encoder = {.rule = rule, .terms = terms, .diagnostics = diagnostics};
    encoder.encoded = ARENA_NEW(terms->arena, RuleClaim);
    encoder.claim = &encoder.encoded->claim;
    encoder.claim->terms = terms;
    encoder.constants = constants_create(terms->arena, terms, diagnostics);
    define_constants(&encoder);
    encoder.binding = rule_bind(rule, terms, encoder.constants, diagnostics);
    encoder.encoded->machine = encoder.binding.machine;
    if (!rule->has_errors && !rule->unsupported)
        rule->has_errors = !diagnostics_try(diagnostics, encode, &encoder);
    encoder.encoded->ir = encoder.ir;
    encoder.encoded->binding = encoder.binding;
    return rule->has_errors || rule->unsupported ? NULL : encoder.encoded;
}
