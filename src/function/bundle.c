#include "function/bundle.h"

#include "base/text.h"
#include "targets/port.h"
#include "llvm/assembler.h"

#include <ctype.h>
#include <inttypes.h>

// A constant that stands for a relocated field, and what a reader would call it.
typedef struct {
    const char *name;
    const char *shown;
} Named;

// The function, or code that was outlined from it.
typedef struct {
    const Symbol *symbol;
    const DecoderState *states; // From its start, or NULL.
} Stretch;

struct Bundles {
    Flow *flow;
    Arena *arena;
    Constants *constants;
    VECTOR(Named) linked;
    const CodePort *port;
    VECTOR(Stretch) stretches; // The function is the first.
    Map reached;
    VECTOR(const Bundle *) in_order; // Those, as they were reached.
    Map fields;                      // The relocations that the flow knows of.
    const Symbol *symbol;            // One that the bundle names: a function, if there is one.
};

Bundles *bundles_create(Flow *flow) {
    Terms *terms = flow->run->registers.terms;
    Bundles bundles = {.flow = flow,
                       .arena = terms->arena,
                       .constants = constants_create(terms->arena, terms, flow->run->interpreter.diagnostics)};
    bundles.port = port_of(flow->run->set->target)->code;
    bundles_add(&bundles, flow->symbol);
    return arena_copy(terms->arena, &bundles, sizeof bundles);
}

void bundles_add(Bundles *bundles, const Symbol *code) {
    uint64_t mask = ~bundles->port->mode_bits;
    VECTOR_EACH (stretch, &bundles->stretches) {
        if (stretch->symbol == code)
            return;
        // What an instruction means may depend on where decoding has started.
        if ((code->offset & mask) < (object_end(stretch->symbol) & mask) &&
            (stretch->symbol->offset & mask) < (object_end(code) & mask)) {
            host_refuse(&bundles->flow->run->host, "an outlined function that overlaps another function");
            return;
        }
    }
    Stretch stretch = {code, NULL};
    if (bundles->port->scan)
        stretch.states = bundles->port->scan(bundles->arena, bundles->flow->function, code->section,
                                             code->offset & mask, object_end(code) & mask);
    VECTOR_PUSH(bundles->arena, &bundles->stretches, stretch);
}

static const Stretch *stretch_at(const Bundles *bundles, uint64_t offset) {
    VECTOR_EACH (stretch, &bundles->stretches)
        if (offset >= stretch->symbol->offset && offset < object_end(stretch->symbol))
            return stretch;
    return bundles->stretches.items;
}

static DecoderState state_at(const Bundles *bundles, uint64_t offset) {
    uint64_t mask = ~bundles->port->mode_bits;
    const Stretch *stretch = stretch_at(bundles, offset);
    return stretch->states ? stretch->states[(offset & mask) - (stretch->symbol->offset & mask)] : (DecoderState){0};
}

static const char *name_field(Fetch *fetch, const Relocation *relocation, int64_t addend, unsigned low,
                              unsigned width) {
    Bundles *bundles = fetch->context;
    Image *image = bundles->flow->image;
    Named linked = {arena_format(bundles->arena, "linked_%zu_", bundles->linked.count),
                    arena_format(bundles->arena, addend ? "%s%+" PRId64 : "%s", relocation->symbol->name, addend)};
    Term *value = image_relocate(image, fetch->section, relocation, addend);
    if (!map_get(&bundles->fields, relocation))
        VECTOR_PUSH(bundles->arena, &bundles->flow->fields, (FlowField){relocation, value, fetch->offset, fetch->end});
    map_put(bundles->arena, &bundles->fields, relocation, value);
    const RelocationKind *kind = image_relocation_kind(image, relocation);
    // An operand that extends its field by the sign does so to an unsigned relocation too.
    if (kind && kind->traits & RELOCATION_NARROW)
        value = term_sign_extend(image->terms, term_extract(image->terms, value, 0, 8 * kind->size), value->width);
    constants_define(bundles->constants, linked.name, term_extract(image->terms, value, low, width));
    VECTOR_PUSH(bundles->arena, &bundles->linked, linked);
    // A packet may both jump and name data.
    if (!bundle_names_code(&(Bundle){.symbol = bundles->symbol}) || (kind && kind->traits & RELOCATION_OF_STUB))
        bundles->symbol = relocation->symbol;
    return linked.name;
}

static const char *as_shown(const Bundles *bundles, const char *text) {
    for (size_t i = bundles->linked.count; i-- > 0 && strstr(text, "linked_");) {
        const Named *linked = &bundles->linked.items[i];
        const char *replaced = fetch_replace(&(Fetch){.arena = bundles->arena}, text, linked->name, linked->shown);
        text = replaced ? replaced : text;
    }
    return text;
}

// The mnemonic, or in algebraic syntax the whole line without the numbers of its registers and immediates.
static const char *instruction_name(Arena *arena, const Target *target, const char *text) {
    if (!target->is_algebraic)
        return arena_string(arena, text, strcspn(text, " "));
    Text name = {.arena = arena};
    while (*text) {
        size_t length = MAX(text_word_length(text, ""), 1);
        bool is_register = length > 1 && isdigit((unsigned char)text[1]);
        bool is_number = isdigit((unsigned char)*text) || text_starts_with(text, "linked_");
        if (!is_number && !(*text == '-' && isdigit((unsigned char)text[1])))
            text_append_span(&name, text, is_register ? 1 : length);
        text += length;
    }
    return text_string(&name);
}

static bool is_control(const Operand *operand) {
    bool found = operand->form && operand->form->definition.statement->is_control;
    for (size_t i = 0; operand->form && i < operand->form->pieces.count; i++)
        found |= operand->form->pieces.items[i].kind && is_control(operand->holes[i]);
    return found;
}

static void note_lack(const Bundles *bundles, Bundle *bundle, const char *text, const char *features) {
    if (!bundle->defect)
        bundle->defect = arena_format(bundles->arena, "`%s` needs %s, which the function does not have",
                                      as_shown(bundles, text), features);
}

static bool bind(Bundles *bundles, Bundle *bundle, const Fetch *fetch, const char *text) {
    Flow *flow = bundles->flow;
    MachineRun *run = flow->run;
    Arena *arena = bundles->arena;
    const Source *source = source_create(arena, flow->image->object->path, text, strlen(text));
    Line line = {arena,         run->interpreter.diagnostics, run->set,
                 run->features, &run->registers.virtuals,     {source, 0},
                 source->length};
    Match match = match_line(&line);
    if (!match.instruction) {
        bundle->unmatched = as_shown(bundles, text);
        host_refuse(&run->host,
                    arena_format(arena, "the instruction %s", instruction_name(arena, run->set->target, text)));
        return false;
    }
    FeatureSet needed = operand_features(match.instruction);
    bundle->needed = features_union(bundle->needed, needed);
    bundle->is_control |= is_control(match.instruction);
    const Function *function = flow->function;
    if (function->dispute && !features_include(run->features, needed) && features_include(function->disputed, needed)) {
        if (!run->host.memory.unsupported)
            run->host.memory.unsupported = arena_format(
                arena, "`%s` needs %s: %s", as_shown(bundles, text),
                target_missing_features(arena, run->set->target, run->features, needed), function->dispute);
        return false;
    }
    if (!features_include(run->features, needed))
        note_lack(bundles, bundle, text, target_missing_features(arena, run->set->target, run->features, needed));
    if (fetch->lacking)
        note_lack(bundles, bundle, text, fetch->lacking);
    if (fetch->family && !target_has(run->set->target, needed, fetch->family) &&
        !features_include(fetch->twins, needed))
        host_refuse(&run->host, arena_format(arena, "the %s encoding of %s", fetch->family,
                                             instruction_name(arena, run->set->target, text)));
    VECTOR_PUSH(arena, &bundle->instructions, (BoundInstruction){line, match.instruction});
    return true;
}

// The port binds the relocations that start in the instruction. No other may touch it.
static void check_place(const Image *image, Fetch *fetch) {
    uint64_t start = fetch->offset;
    uint64_t end = start + fetch->size;
    size_t count = 0;
    const Relocation *near =
        object_relocations(fetch->section, start - MIN(start, RELOCATION_REACH), end + RELOCATION_REACH, &count);
    for (size_t i = 0; i < count; i++)
        if ((near[i].offset < start || near[i].offset >= end) && image_may_write(image, &near[i], start, end))
            fetch->unsupported = "a relocation that reaches into another instruction";
    unsigned alignment = port_of(image->target)->code->alignment;
    if (start % alignment || fetch->section->alignment < alignment)
        fetch->unsupported = "code that may be misaligned";
}

static void decode(Bundles *bundles, Bundle *bundle) {
    Flow *flow = bundles->flow;
    const Symbol *code = stretch_at(bundles, bundle->offset)->symbol;
    Fetch fetch = {.arena = bundles->arena,
                   .function = flow->function,
                   .decoder = flow->decoder,
                   .mode = bundle->offset & bundles->port->mode_bits,
                   .state = state_at(bundles, bundle->offset),
                   .section = flow->symbol->section,
                   .offset = bundle->offset,
                   .is_entry = bundle->offset == code->offset,
                   .end = object_end(code),
                   .name = name_field,
                   .context = bundles};
    bundles->symbol = NULL;
    fetch.offset -= fetch.mode;
    fetch.end &= ~bundles->port->mode_bits;
    bundles->port->fetch(&fetch);
    if (fetch.size && !fetch.unsupported)
        check_place(flow->image, &fetch);
    if (fetch.unsupported || !fetch.size) {
        host_refuse(&flow->run->host, fetch.unsupported ? fetch.unsupported : "code that LLVM cannot disassemble");
        return;
    }
    bundle->size = fetch.size;
    bundle->transfer = fetch.transfer;
    bundle->defect = fetch.defect;
    bundle->encoding =
        fetch.encoding.text ? fetch.encoding : (Encoding){NULL, fetch.section->bytes + fetch.offset, fetch.size};
    bundle->misplaced_jump = fetch.misplaced_jump;
    bundle->stack_alignment = fetch.stack_alignment;
    bundle->symbol = bundles->symbol;
    bundle->instructions.capacity = fetch.instructions.count;
    bundle->instructions.items = ARENA_ARRAY(bundles->arena, BoundInstruction, fetch.instructions.count);
    VECTOR_EACH (text, &fetch.instructions)
        if (!bind(bundles, bundle, &fetch, *text))
            return;
}

// What the run is told while the bundle is decoded is kept for when it is reached.
const Bundle *bundle_at(Bundles *bundles, uint64_t offset) {
    const char **unsupported = &bundles->flow->run->host.memory.unsupported;
    const char *before = *unsupported;
    Bundle *bundle = ARENA_NEW(bundles->arena, Bundle);
    bundle->offset = offset;
    *unsupported = NULL;
    decode(bundles, bundle);
    bundle->unsupported = *unsupported;
    *unsupported = before;
    return bundle;
}

const Bundle *bundle_of_text(Bundles *bundles, const Bundle *caller, const char *text) {
    const char **unsupported = &bundles->flow->run->host.memory.unsupported;
    const char *before = *unsupported;
    Bundle bundle = {.offset = caller->offset, .size = caller->size};
    bool is_bound = bind(bundles, &bundle, &(Fetch){0}, text);
    *unsupported = before;
    return is_bound ? arena_copy(bundles->arena, &bundle, sizeof bundle) : NULL;
}

bool bundle_note_reached(Bundles *bundles, const Bundle *bundle) {
    Flow *flow = bundles->flow;
    if (bundle->unsupported) {
        image_refuse(flow->image, bundle->unsupported);
        flow->unmatched = bundle->unmatched;
        return false;
    }
    if (!map_get(&bundles->reached, bundle)) {
        VECTOR_PUSH(bundles->arena, &flow->fetched, bundle->offset);
        VECTOR_PUSH(bundles->arena, &bundles->in_order, bundle);
    }
    map_put(bundles->arena, &bundles->reached, bundle, bundles);
    flow->needed = features_union(flow->needed, bundle->needed);
    flow->defect = flow->defect ? flow->defect : bundle->defect;
    return true;
}

static void check_step(const Bundles *bundles, Host *host, const Bundle *from, uint64_t offset) {
    if (offset != from->offset + from->size && flow_contains(bundles->flow, offset) && state_at(bundles, offset).block)
        host_refuse(host, port_of(bundles->flow->image->target)->code->mode_bits
                              ? "a jump into an IT block"
                              : "a jump into a pair that a linker may rewrite");
}

void bundle_note_step(Bundles *bundles, const Bundle *from, uint64_t offset, Term *reached) {
    if (!term_is_zero(reached))
        check_step(bundles, &bundles->flow->run->host, from, offset);
}

bool bundles_are_alike(const Bundle *a, const Bundle *b) {
    return !a->symbol && !b->symbol && a->size == b->size && a->encoding.size == b->encoding.size &&
           memcmp(a->encoding.bytes, b->encoding.bytes, a->encoding.size) == 0;
}

static const char *encoded_text(const Bundles *bundles, Encoding encoding) {
    StringList read = {0};
    if (!encoding.text)
        decoder_read(bundles->arena, bundles->flow->decoder, encoding.bytes, encoding.size, 0, &read);
    return encoding.text ? encoding.text : read.items[0];
}

void bundles_finish(Bundles *bundles) {
    const Flow *flow = bundles->flow;
    const Target *target = mode_target(bundles->arena, flow->function->platform->target, flow->function->features);
    if (!bundles->port->is_reassembled || !flow->fetched.count || flow->run->host.memory.unsupported)
        return;
    StringList texts = {0};
    Text listing = {.arena = bundles->arena};
    VECTOR_EACH (bundle, &bundles->in_order) {
        VECTOR_PUSH(bundles->arena, &texts, encoded_text(bundles, (*bundle)->encoding));
        text_format(&listing, "%s\n", VECTOR_LAST(&texts));
    }
    Assembly assembly = assembler_assemble(bundles->arena, target, text_string(&listing));
    const Object *object =
        assembly.object ? object_parse(bundles->arena, "", assembly.object, assembly.size, &(const char *){0}) : NULL;
    Section code = {0};
    for (size_t i = 0; object && i < object->sections.count; i++)
        code = object->sections.items[i].is_code ? object->sections.items[i] : code;
    size_t same = 0;
    for (size_t done = 0; code.bytes && same < texts.count; same++) {
        Encoding encoding = bundles->in_order.items[same]->encoding;
        if (done + encoding.size > code.size || memcmp(code.bytes + done, encoding.bytes, encoding.size) != 0)
            break;
        done += encoding.size;
    }
    if (assembly.errors.count)
        same = MIN(MAX(assembly.errors.items[0].line, 1), texts.count) - 1;
    if (same < texts.count)
        host_refuse(&flow->run->host, arena_format(bundles->arena, "an irregular encoding of `%s`", texts.items[same]));
}

static size_t place_in(const Bundle *bundle, const MachineRun *run, const Jump *jump) {
    size_t place = 0;
    while (bundle->instructions.items[place].line.start.source != run->host.trace.items[jump->step].position.source)
        place++;
    return place;
}

static void sort_jumps(const Bundle *bundle, MachineRun *run) {
    Jump *jumps = run->jumps.items;
    for (size_t i = 1; i < run->jumps.count; i++) {
        Jump moved = jumps[i];
        size_t j = i;
        for (; j > 0 && place_in(bundle, run, &jumps[j - 1]) > place_in(bundle, run, &moved); j--)
            jumps[j] = jumps[j - 1];
        jumps[j] = moved;
    }
}

// Bytes that exist were encodable. A definition that says otherwise of a constant does not cover them, and what it
// says of a relocated field is for the linker to check.
static void check_encodings(MachineRun *run, FailureList *failures) {
    VECTOR_EACH (failure, failures)
        if (term_is_constant(failure->condition))
            host_refuse(&run->host, arena_format(run->interpreter.arena,
                                                 "an instruction for which \"%s\" does not hold", failure->message));
    failures->count = 0;
}

static Term *latest_stack_pointer(MachineRun *run) {
    PhysicalRegister place = run->set->target->convention.stack_pointer;
    return registers_latest(&run->registers, (RegisterRef){place.class, NULL, place.number}, false);
}

static void check_stack_alignment(MachineRun *run, unsigned alignment) {
    Terms *terms = run->registers.terms;
    Term *low_bits = term_extract(terms, latest_stack_pointer(run), 0, bits_needed(alignment - 1));
    Term *is_misaligned = term_nonzero(terms, low_bits);
    if (run->host.memory.reached)
        is_misaligned = term_and(terms, run->host.memory.reached, is_misaligned);
    if (!term_is_zero(is_misaligned))
        VECTOR_PUSH(terms->arena, &run->faults,
                    (Failure){is_misaligned,
                              arena_format(terms->arena, "the stack pointer is not a multiple of %u", alignment),
                              run->host.trace.count - 1});
}

// A run on a scratch state hears of these too, so that no such branch is merged with a regular one and never run.
static void check_jumps(const Bundles *bundles, const Bundle *bundle, MachineRun *run, Term *base) {
    VECTOR_EACH (jump, &run->jumps) {
        Term *offset =
            regions_distance(run->registers.terms, bundles->flow->run->host.memory.regions, jump->target, base);
        if (bundle->misplaced_jump)
            host_refuse(&run->host, bundle->misplaced_jump);
        if (term_is_constant(offset))
            check_step(bundles, &run->host, bundle, offset->words[0]);
    }
}

void bundle_execute_on(Bundles *bundles, const Bundle *bundle, MachineRun *run, Term *base) {
    run->here = term_add_number(run->registers.terms, base, (int64_t)bundle->offset);
    run->next = term_add_number(run->registers.terms, base, (int64_t)(bundle->offset + bundle->size));
    run->return_address = bundles->flow->return_address;
    size_t first = run->host.trace.count;
    run->jumps.count = 0;
    Term *stack_before = bundle->stack_alignment ? latest_stack_pointer(run) : NULL;
    packet_execute(run, bundle->instructions.items, bundle->instructions.count, bundles->constants);
    if (stack_before && latest_stack_pointer(run) != stack_before)
        check_stack_alignment(run, bundle->stack_alignment);
    if (bundles->port->scan)
        check_jumps(bundles, bundle, run, base);
    sort_jumps(bundle, run);
    check_encodings(run, &run->unencodable);
    check_encodings(run, &run->unallocatable);
    for (Step *step = run->host.trace.items + first; first < run->host.trace.count; first++, step++) {
        step->text = as_shown(bundles, step->text);
        step->splices.count = 0;
        step->offset = (bundle->offset & ~bundles->port->mode_bits) + 1;
    }
}
