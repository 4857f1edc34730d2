#include "superopt/pat.h"

#include "superopt/generalise.h"

#include <inttypes.h>
#include <stdarg.h>

static const double PROOF_SECONDS = 5;
// A pattern matches whatever these say. `disjoint` comes last, since a fragment can ask for it.
static const char *const FLAGS[] = {" nuw", " nsw",  " exact",    " nneg", " samesign", " noundef", " nnan",    " ninf",
                                    " nsz", " arcp", " contract", " afn",  " reassoc",  " fast",    " disjoint"};

// A value in the result of a pattern.
typedef struct {
    const char *text;
    Shape shape;
    bool clears_rest;
    bool keeps_rest;
} DagValue;

const char *pat_refuse(PatWriter *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    writer->obstacle = writer->obstacle ? writer->obstacle : arena_format_list(writer->arena, format, arguments);
    va_end(arguments);
    return "?";
}

const char *pat_type(Arena *arena, Shape shape) {
    const char *lane = arena_format(arena, "%c%u", shape.kind == LANE_FLOAT ? 'f' : 'i', shape.lane_width);
    return shape.is_vector ? arena_format(arena, "v%u%s", shape.lanes, lane) : lane;
}

static bool is_integer(Shape shape) {
    return !shape.is_vector && shape.kind == LANE_INTEGER;
}

static const char *subregister(PatWriter *writer, unsigned size, unsigned offset) {
    VECTOR_EACH (index, &writer->backend->subregisters)
        if (record_number(*index, "Size") == size && record_number(*index, "Offset") == offset)
            return (*index)->name;
    return pat_refuse(writer, "the backend has no subregister of %u bits", size);
}

static DagValue part_of(PatWriter *writer, DagValue whole, unsigned width, unsigned offset) {
    if (!is_integer(whole.shape))
        pat_refuse(writer, "it takes a part of a vector register");
    return (DagValue){arena_format(writer->arena, "(i%u (EXTRACT_SUBREG %s, %s))", width, whole.text,
                                   subregister(writer, width, offset)),
                      .shape = {LANE_INTEGER, width, 1, false}};
}

// The value in a register for the shape.
static const char *converted(PatWriter *writer, DagValue value, Shape shape) {
    Arena *arena = writer->arena;
    const char *type = pat_type(arena, shape);
    unsigned width = value.shape.lane_width;
    if (text_equal(type, pat_type(arena, value.shape)) || (shape.is_vector && value.shape.is_vector))
        return value.text;
    if (!is_integer(shape) || !is_integer(value.shape) || (value.keeps_rest && shape.lane_width > width))
        return pat_refuse(writer, "it uses a register that holds %s as %s", pat_type(arena, value.shape), type);
    if (shape.lane_width < width)
        return part_of(writer, value, shape.lane_width, 0).text;
    const char *index = subregister(writer, width, 0);
    if (value.clears_rest)
        return arena_format(arena, "(%s (SUBREG_TO_REG (%s 0), %s, %s))", type, type, value.text, index);
    return arena_format(arena, "(%s (INSERT_SUBREG (%s (IMPLICIT_DEF)), %s, %s))", type, type, value.text, index);
}

// `wanted` if the class has that type, and otherwise its first.
static Shape shape_in(PatWriter *writer, const Record *class, Shape wanted) {
    StringList types = record_list(writer->arena, class, "RegTypes");
    if (!text_list_contains(&types, pat_type(writer->arena, wanted)) &&
        (!types.count || !backend_shape(writer->backend, types.items[0], &wanted)))
        pat_refuse(writer, "the types of %s depend on the subtarget", class->name);
    VECTOR_PUSH(writer->arena, &writer->register_types, pat_type(writer->arena, wanted));
    return wanted;
}

static DagValue value_of(PatWriter *writer, unsigned index);

static const char *operand_text(PatWriter *writer, const ProgramNode *node, const MachineOperand *operand) {
    Arena *arena = writer->arena;
    if (operand->is_number)
        return pat_immediate(writer, operand->text, record_text(arena, operand->kind, "Type"));
    if (operand->slot == NO_INDEX)
        return arena_format(arena, "(%s %s)", pat_type(arena, shape_in(writer, operand->kind, (Shape){0})),
                            operand->text);
    int source = node->primitive->slots[operand->slot].source;
    if (source == NO_INDEX)
        return "(IMPLICIT_DEF)";
    DagValue value = value_of(writer, node->sources[source]);
    return converted(writer, value, shape_in(writer, operand->kind, value.shape));
}

static Opcode find_opcode(PatWriter *writer, unsigned index) {
    const Program *program = &writer->finding->program;
    const ProgramNode *node = &program->nodes.items[index];
    const Primitive *primitive = node->primitive;
    const Symbols *symbols = writer->symbols;
    if (primitive_reads_bank(primitive, writer->finding->catalogue->key.banks.flags))
        pat_refuse(writer, "one instruction reads the flags that another sets");
    for (unsigned i = 0; i < primitive->slot_count; i++)
        if (__builtin_popcountll(primitive->slots[i].allowed) == 1)
            pat_refuse(writer, "an instruction needs a fixed register");
    const char *immediates[MOST_IMMEDIATES] = {0};
    for (unsigned i = 0; i < primitive->immediate_count; i++) {
        immediates[i] = symbols->spell_immediate ? symbols->spell_immediate(symbols->context, program, index, i) : NULL;
        if (!immediates[i])
            immediates[i] = arena_format(writer->arena, "%" PRId64, node->setting.values[i]);
    }
    Opcode opcode = writer->obstacle ? (Opcode){0}
                                     : opcodes_find(writer->arena, writer->opcodes, writer->features, primitive,
                                                    &node->setting, immediates);
    VECTOR_EACH (limit, &opcode.limits)
        VECTOR_PUSH(writer->arena, &writer->limits, *limit);
    if (!opcode.instruction) {
        const char *const names[] = {"%r"};
        pat_refuse(writer, "no record of the backend is known for `%s`",
                   primitive_spell(writer->arena, writer->backend->platform->target, primitive,
                                   (Reference[MOST_SLOTS]){0}, names, node->setting.values, NULL));
    }
    return opcode;
}

static DagValue instruction_value(PatWriter *writer, unsigned index) {
    Arena *arena = writer->arena;
    const ProgramNode *node = &writer->finding->program.nodes.items[index];
    Opcode opcode = find_opcode(writer, index);
    if (!opcode.instruction)
        return (DagValue){.text = "?"};
    Shape shape = shape_in(writer, opcode.result_class, VECTOR_LAST(&writer->rule->code.instructions).type->shape);
    Text text = {.arena = arena};
    text_format(&text, "(%s", opcode.instruction->name); // With no cast, since the flags may be a second result.
    VECTOR_EACH (operand, &opcode.inputs)
        text_format(&text, "%s %s", operand == opcode.inputs.items ? "" : ",", operand_text(writer, node, operand));
    text_append(&text, ")");
    pat_add_predicates(writer, opcode.instruction, node->primitive->features);
    bool clears_rest = node->primitive->clears_top;
    bool is_tied = node->primitive->slots[node->primitive->result_slot].source != NO_INDEX;
    return (DagValue){text_string(&text), shape, clears_rest, !clears_rest && is_tied};
}

static DagValue value_of(PatWriter *writer, unsigned index) {
    const ProgramNode *node = &writer->finding->program.nodes.items[index];
    if (!node->primitive) {
        const IrVariable *input = rule_find_variable(writer->rule, window_input_name(index), &(size_t){0});
        return (DagValue){arena_format(writer->arena, "$%s", input->name + 1), .shape = input->type->shape};
    }
    const View *view = node->primitive->view;
    return view ? part_of(writer, value_of(writer, node->sources[0]), view->class->width,
                          view->slot * view->class->stride)
                : instruction_value(writer, index);
}

static Pat write_with(PatWriter writer, const Symbols *symbols) {
    Arena *arena = writer.arena;
    writer.symbols = symbols;
    writer.records = (Text){.arena = arena};
    writer.rule = finding_parse(arena, writer.finding->platform, finding_text(arena, writer.finding, symbols));
    // The source needs the result's limits, but its obstacles are the more telling.
    PatWriter trial = writer;
    pat_source(&trial);
    writer.obstacle = trial.obstacle;
    const char *result = writer.obstacle
                             ? ""
                             : converted(&writer, value_of(&writer, writer.finding->program.results.items[0]),
                                         VECTOR_LAST(&writer.rule->code.instructions).type->shape);
    const char *source = pat_source(&writer);
    for (size_t i = 0; i < writer.finding->window->inputs.count; i++)
        if (*result == '$' || !strstr(result, arena_format(arena, "$%s", window_input_name(i) + 1)))
            pat_refuse(&writer, "it needs no instruction, or not all of its inputs, which is for the DAG combiner");
    if (!writer.obstacle)
        pat_complete_predicates(&writer);
    VECTOR_EACH (name, &writer.predicates)
        text_format(&writer.records, "%s%s%s", name == writer.predicates.items ? "let Predicates = [" : ", ", *name,
                    name == &VECTOR_LAST(&writer.predicates) ? "] in\n" : "");
    text_format(&writer.records, "def : Pat<%s,\n          %s>;\n", source, result);
    return (Pat){writer.obstacle ? NULL : text_string(&writer.records), writer.obstacle};
}

static bool can_be_written(void *context, const Symbols *symbols) {
    return write_with(*(const PatWriter *)context, symbols).text;
}

// Without the first `count` of the flags, `range` and `nofpclass`, and the argument that makes a count of zero poison.
static const Window *without_flags(Arena *arena, const Window *window, size_t count) {
    Window *plain = arena_copy(arena, window, sizeof *window);
    plain->match = (StringList){0};
    VECTOR_EACH (line, &window->match) {
        Text text = {.arena = arena};
        for (const char *at = *line; *at;) {
            bool is_promise = text_starts_with(at, " range(") || text_starts_with(at, " nofpclass(");
            size_t skipped = is_promise ? strcspn(at, ")") + 1 : 0;
            for (size_t i = 0; i < count; i++)
                skipped = text_starts_with(at, FLAGS[i]) ? strlen(FLAGS[i]) : skipped;
            text_append_span(&text, at, !skipped);
            at += MAX(skipped, 1U);
        }
        const char *kept = text_string(&text);
        if (text_ends_with(kept, " true)")) // The argument may have attributes.
            kept = arena_format(arena, "%.*sfalse)", (int)(text.length - strlen("true)")), kept);
        VECTOR_PUSH(arena, &plain->match, kept);
    }
    return plain;
}

Pat pat_write(Arena *arena, const Opcodes *opcodes, FeatureSet features, const Finding *finding, Solver *solver,
              double seconds) {
    Finding plain = *finding;
    PatWriter writer = {arena, opcodes, opcodes_backend(opcodes), features, .finding = &plain};
    for (size_t count = COUNT_OF(FLAGS); count >= COUNT_OF(FLAGS) - 1; count--) {
        plain.window = without_flags(arena, finding->window, count);
        Pat exact = write_with(writer, &(Symbols){0});
        if (exact.obstacle)
            return exact;
        const char *rule = finding_text(arena, &plain, &(Symbols){0});
        if (finding_prove(arena, plain.platform, rule, solver, PROOF_SECONDS).verdict != VERDICT_PROVED)
            continue;
        const Symbols *general =
            generalise_finding(arena, &plain, &(Generalising){solver, seconds, can_be_written, &writer});
        return general ? write_with(writer, general) : exact;
    }
    return (Pat){NULL, "it is not proved without flags such as nsw and nnan, which a pattern does not see"};
}
