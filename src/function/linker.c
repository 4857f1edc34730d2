#include "function/linker.h"

#include "base/files.h"
#include "run/known_bugs.h"
#include "targets/port.h"
#include "term/walk.h"

#include "run/placement.h"
#include <inttypes.h>
#include <stdlib.h>

enum {
    USUAL_DEPTH = 1024, // Of the stack, so that most versions of a function get the same layout.
    ALIGNMENT = 256,
    LEAST_ROOM = 512,
    STUB_SIZE = 4096,
    SLOT_SIZE = 64, // Of the stub's start, and of each stub for a callee.
    FIRST_CALLEE_SLOT = 4,
    LARGEST_SECTION = 1 << 18,
    SOME_ADDRESS = 1 << 20,
};

typedef struct {
    Segment *segment;
    Terms *terms;
    Image *image;
    const Chunk *code;
    const CodePort *port;
    Linked linked;
    uint64_t origin; // Of the snippet.
} Linker;

static uint64_t round_up(uint64_t number, uint64_t alignment) {
    return (number + alignment - 1) / alignment * alignment;
}

static void pin(Linker *linker, const Region *region, uint64_t address) {
    Term *anchor = region->anchor;
    uint64_t stride = placement_stride(linker->terms, region->base, anchor);
    map_put(linker->terms->arena, &linker->linked.addresses, anchor,
            term_number(linker->terms, anchor->width, (int64_t)(address / stride)));
}

static int64_t value_of(const Linker *linker, Term *term) {
    Term *constant = term_substitute(linker->terms, term, &linker->linked.addresses);
    return term_is_constant(constant) ? (int64_t)term_sign_extend(linker->terms, constant, WORD_BITS)->words[0] : 0;
}

static uint64_t stack_depth(Linker *linker) {
    const Region *stack = &linker->segment->flow.stack->region;
    pin(linker, stack, SOME_ADDRESS);
    int64_t lowest = SOME_ADDRESS;
    VECTOR_EACH (access, &linker->segment->machine->host.memory.accesses)
        if (access->region == stack && value_of(linker, access->address))
            lowest = MIN(lowest, value_of(linker, access->address));
    VECTOR_EACH (call, &linker->segment->flow.calls)
        if (value_of(linker, call->stack_pointer))
            lowest = MIN(lowest, value_of(linker, call->stack_pointer));
    VECTOR_EACH (object, &linker->segment->flow.stack->objects)
        lowest = MIN(lowest, value_of(linker, range_address(linker->terms, object->range)));
    return MAX(round_up((uint64_t)(SOME_ADDRESS - lowest) + ALIGNMENT, ALIGNMENT), USUAL_DEPTH);
}

static uint64_t place(Linker *linker, const Region *region, uint64_t alignment, uint64_t address) {
    address = round_up(address, alignment);
    pin(linker, region, address);
    return address + MAX(MIN(region->size, UINT32_MAX), 1);
}

static void lay_out_page(Linker *linker, uint64_t alignment) {
    const Segment *segment = linker->segment;
    Linked *linked = &linker->linked;
    const Region *stack = &segment->flow.stack->region;
    uint64_t top = ORACLE_PAGE_ADDRESS + stack_depth(linker);
    pin(linker, stack, top + alignment % ALIGNMENT);
    linked->stack_pointer = (uint64_t)value_of(linker, stack->base);
    linked->data = round_up(top + ALIGNMENT + stack->size, ALIGNMENT);
    uint64_t next = segment->buffer ? place(linker, segment->buffer, ALIGNMENT, linked->data) : linked->data;
    VECTOR_EACH (chunk, &linker->image->chunks)
        if (!(*chunk)->region.is_read_only)
            next = place(linker, &(*chunk)->region, (*chunk)->alignment, next);
    linked->pointees = round_up(next, ALIGNMENT);
    if (linked->pointees + LEAST_ROOM > ORACLE_PAGE_ADDRESS + ORACLE_PAGE_SIZE)
        linked->failure = "its frame and its variables do not fit in the oracle's page";
}

// The relocations that matter: in the code, those of the function alone.
static const Relocation *relocations_of(const Linker *linker, const Chunk *chunk, size_t *count) {
    const Symbol *symbol = linker->segment->flow.symbol;
    if (chunk == linker->code)
        return object_relocations(chunk->section, symbol->offset, object_end(symbol), count);
    return object_relocations(chunk->section, chunk->start, chunk->start + chunk->region.size, count);
}

// Data may name more chunks than the code has.
static void find_all_chunks(const Linker *linker) {
    for (size_t i = 0; i < linker->image->chunks.count; i++) {
        const Chunk *chunk = linker->image->chunks.items[i];
        size_t count = 0;
        const Relocation *relocations =
            chunk->section && chunk->region.is_read_only ? relocations_of(linker, chunk, &count) : NULL;
        for (size_t j = 0; j < count; j++)
            if (image_relocation_kind(linker->image, &relocations[j]))
                image_relocate(linker->image, chunk->section, &relocations[j], 0);
    }
}

// The code comes last, so that the constants are within reach of a register that points at the start.
static void lay_out_snippet(Linker *linker) {
    uint64_t next = linker->origin + STUB_SIZE;
    for (int is_code = 0; is_code <= 1; is_code++) {
        VECTOR_EACH (each, &linker->image->chunks) {
            const Chunk *chunk = *each;
            if (!chunk->region.is_read_only || (chunk->section && chunk->section->is_code) != is_code)
                continue;
            if (chunk->region.size > LARGEST_SECTION || chunk->alignment > STUB_SIZE)
                linker->linked.failure = "a section is too large for the oracle";
            next = place(linker, &chunk->region, MAX(chunk->alignment, 4), next);
        }
    }
}

static void patch_data(Linker *linker, const Chunk *chunk, uint8_t *bytes, const Relocation *relocation,
                       unsigned size) {
    uint64_t start = relocation->offset - chunk->start;
    for (uint64_t offset = start; offset < MIN(start + size, chunk->region.size); offset++)
        bytes[offset] = (uint8_t)value_of(linker, image_byte(chunk, offset));
}

static void patch(Linker *linker, const Chunk *chunk, uint8_t *bytes) {
    const Flow *flow = &linker->segment->flow;
    size_t count = 0;
    const Relocation *relocations = relocations_of(linker, chunk, &count);
    for (size_t i = 0; i < count; i++) {
        const RelocationKind *kind = image_relocation_kind(linker->image, &relocations[i]);
        patch_data(linker, chunk, bytes, &relocations[i], kind ? kind->size : 0);
    }
    if (chunk != linker->code)
        return;
    VECTOR_EACH (field, &flow->fields) {
        Patch request = {linker->terms->arena, flow->function->platform->target,
                         flow->decoder,        bytes,
                         field->start,         field->end,
                         field->relocation,    (uint64_t)value_of(linker, field->value),
                         linker->origin,       (uint64_t)value_of(linker, chunk->region.base)};
        if (!linker->port->patch(&request))
            linker->linked.failure = "an address is out of its instruction's reach on the oracle";
    }
}

// A big-endian processor still fetches its instructions from the little end.
static void swap_instructions(const Linker *linker, uint8_t *bytes) {
    Map done = {0};
    VECTOR_EACH (offset, &linker->segment->flow.fetched) {
        uint32_t word;
        if (map_get(&done, bytes + *offset))
            continue;
        map_put(linker->terms->arena, &done, bytes + *offset, bytes);
        memcpy(&word, bytes + *offset, sizeof word);
        word = __builtin_bswap32(word);
        memcpy(bytes + *offset, &word, sizeof word);
    }
}

static void emit_chunk(Linker *linker, const Chunk *chunk, uint8_t *image) {
    uint8_t *bytes = image + ((uint64_t)value_of(linker, chunk->region.base) - linker->origin);
    if (!chunk->section) {
        patch_data(linker, chunk, bytes, &(Relocation){0}, (unsigned)chunk->region.size);
        return;
    }
    if (chunk->section->bytes)
        memcpy(bytes, chunk->section->bytes + chunk->start, chunk->region.size);
    patch(linker, chunk, bytes);
    if (chunk == linker->code && linker->image->object->big_endian)
        swap_instructions(linker, bytes);
}

static uint64_t base_of(const Linker *linker) {
    VECTOR_EACH (field, &linker->segment->flow.fields)
        if (image_relocation_kind(linker->image, field->relocation)->traits & RELOCATION_FROM_BASE)
            return linker->origin;
    return 0;
}

static const char *stubs_path(const Linker *linker) {
    return arena_format(linker->terms->arena, "specs/oracles/stubs/%s.s", linker->image->target->name);
}

static uint64_t jump_size(const Linker *linker) {
    static const char SETTING[] = ".set STUB_JUMP_SIZE,";
    return strtoull(strstr(files_embedded_text(linker->terms->arena, stubs_path(linker)), SETTING) + strlen(SETTING),
                    NULL, 0);
}

static uint64_t slot_of(size_t stub) {
    return (FIRST_CALLEE_SLOT + stub) * SLOT_SIZE;
}

// An external callee and its entry in the procedure linkage table lie at its stub, in the caller's instruction set.
static void add_stub(Linker *linker, const ExpectedCall *call) {
    Linked *linked = &linker->linked;
    VECTOR_EACH (stub, &linked->stubs)
        if (call->target || (stub->name && text_equal(stub->name, call->name)))
            return;
    uint64_t address = linker->origin + slot_of(linked->stubs.count);
    address |= linker->segment->flow.symbol->offset & linker->port->mode_bits;
    const Symbol *symbol = map_get_string(&linker->image->object->symbols_by_name, call->name);
    const Chunk *own = symbol ? map_get(&linker->image->replaced, symbol) : NULL;
    own = own ? own : map_get_string(&linker->image->externals, call->name);
    if (own) {
        pin(linker, &own->region, address);
        address = (uint64_t)value_of(linker, own->region.base);
    } else if (symbol && symbol->section) {
        const Chunk *section = map_get(&linker->image->pieces, symbol->section);
        address = section ? (uint64_t)value_of(linker, section->region.base) + symbol->offset : address;
    }
    VECTOR_EACH (chunk, &linker->image->chunks)
        if (symbol && map_get(&linker->image->stubs, (*chunk)->region.base) == symbol)
            pin(linker, &(*chunk)->region, address);
    VECTOR_PUSH(linker->terms->arena, &linked->stubs, (CalleeStub){call->name, address});
}

static void lay_out_stubs(Linker *linker) {
    Linked *linked = &linker->linked;
    if (!linked->calls.count)
        return;
    VECTOR_PUSH(linker->terms->arena, &linked->stubs, (CalleeStub){NULL, linker->origin + slot_of(0)});
    VECTOR_EACH (call, &linked->calls)
        add_stub(linker, call);
    if (slot_of(linked->stubs.count) > STUB_SIZE)
        linked->failure = "it has too many callees for the oracle";
    // A callee in the object gets a jump to its stub, which must not reach into the function or into another.
    const Symbol *symbol = linker->segment->flow.symbol;
    uint64_t start = (uint64_t)value_of(linker, linker->code->region.base) + symbol->offset;
    uint64_t reach = jump_size(linker);
    VECTOR_EACH (stub, &linked->stubs) {
        bool is_crowded = start - stub->address < reach;
        VECTOR_EACH (other, &linked->stubs)
            is_crowded |= other != stub && other->address - stub->address < reach;
        if (is_crowded)
            linked->failure = "a callee is too short to be replaced by a stub";
    }
}

// The code that calls the function, and the stubs.
static void emit_start(const Linker *linker, Text *text) {
    const Linked *linked = &linker->linked;
    text_format(text, ".set delta, %" PRId64 "\n", (int64_t)(linked->stack_pointer - oracle_stack_pointer()));
    text_format(text, ".set base, %" PRIu64 "\nstub:\n", base_of(linker));
    if (linked->stubs.count)
        text_format(text,
                    ".set STUB_STACK_POINTER, %d\n.set STUB_NUMBER, %d\n%s"
                    ".if resumes\nstub_resume\n.else\nstub_jump begin, 0\n.endif\n.org stub + %d\nbegin:\n",
                    STUB_STACK_POINTER, STUB_NUMBER, files_embedded_text(text->arena, stubs_path(linker)), SLOT_SIZE);
    text_append(text, linker->image->object->big_endian ? linker->port->call_big_endian : linker->port->call);
    for (size_t i = 0; i < linked->stubs.count; i++)
        text_format(text, ".org stub + %" PRIu64 "\ncallee_%zu:\nstub_stop %zu, %" PRIu64 "\n", slot_of(i), i, i + 1,
                    linked->stubs.items[i].address & linker->port->mode_bits);
    text_format(text, ".org stub + %d\n", STUB_SIZE);
}

// Returns how many bytes the jump to a stub takes the place of, which is 0 if no callee starts there.
static uint64_t emit_jump(const Linker *linker, Text *text, uint64_t offset) {
    VECTOR_EACH (stub, &linker->linked.stubs) {
        uint64_t mode = stub->address & linker->port->mode_bits;
        if (stub->address - mode != linker->origin + offset)
            continue;
        text_format(text, "\nstub_jump callee_%td, %" PRIu64, stub - linker->linked.stubs.items, mode);
        return jump_size(linker);
    }
    return 0;
}

static const char *emit(Linker *linker) {
    Arena *arena = linker->terms->arena;
    const Flow *flow = &linker->segment->flow;
    lay_out_snippet(linker);
    lay_out_stubs(linker);
    if (linker->linked.failure)
        return "";
    uint64_t size = 0;
    VECTOR_EACH (chunk, &linker->image->chunks)
        if ((*chunk)->region.is_read_only)
            size = MAX(size, round_up((uint64_t)value_of(linker, (*chunk)->region.base) - linker->origin +
                                          (*chunk)->region.size,
                                      8));
    uint8_t *image = arena_allocate(arena, size);
    VECTOR_EACH (chunk, &linker->image->chunks)
        if ((*chunk)->region.is_read_only)
            emit_chunk(linker, *chunk, image);

    Text text = {.arena = arena};
    uint64_t entry = (uint64_t)value_of(linker, linker->code->region.base) + flow->symbol->offset - linker->origin;
    emit_start(linker, &text);
    bool is_in_row = false;
    for (uint64_t offset = STUB_SIZE; offset < size;) {
        uint64_t replaced = emit_jump(linker, &text, offset);
        if (!replaced)
            text_format(&text,
                        offset == entry            ? "\nentry: .byte %u"
                        : is_in_row && offset % 32 ? ",%u"
                                                   : "\n.byte %u",
                        image[offset]);
        is_in_row = !replaced;
        offset += MAX(replaced, 1);
    }
    if (linker->linked.stubs.count)
        text_append(&text, "\nstub_end");
    text_append(&text, "\ndone:");
    return text_string(&text);
}

static const Oracle *choose_oracle(const Segment *segment, const Target *target, const char **reason) {
    Arena *arena = segment->terms->arena;
    BugList bugs = known_bugs_load(arena, &(Diagnostics){.arena = arena});
    StringList lines = {0};
    VECTOR_EACH (step, &segment->machine->host.trace)
        VECTOR_PUSH(arena, &lines, step->text);
    return known_bugs_choose_oracle(arena, &bugs, target, segment->flow.needed, &lines, reason);
}

// Returns why the callees can have no stubs, or NULL.
static const char *prepare_calls(Linker *linker) {
    const IrRun *ir = linker->segment->ir;
    Linked *linked = &linker->linked;
    for (size_t i = 0; ir->entry && i <= ir->events.count; i++) {
        Term *epoch = i ? ir->events.items[i - 1]->epoch : ir->entry;
        map_put(linker->terms->arena, &linked->addresses, epoch, term_number(linker->terms, epoch->width, (int64_t)i));
    }
    linked->calls = callees_expected(linker->segment);
    if (linked->calls.count &&
        (!files_embedded(linker->terms->arena, stubs_path(linker)).count || !oracle_code_address(linked->oracle)))
        return arena_format(linker->terms->arena, "there are no stubs for callees on %s", oracle_name(linked->oracle));
    return callees_obstacle(linker->segment, &linked->calls);
}

Linked linker_link(Segment *segment, uint64_t alignment) {
    const Target *target = segment->function->platform->target;
    Linker linker = {
        .segment = segment, .terms = segment->terms, .image = segment->flow.image, .port = port_of(target)->code};
    linker.code = image_section(linker.image, segment->flow.symbol->section);
    if (target->layout.big_endian && !linker.port->call_big_endian)
        return (Linked){.failure = "the oracle is little-endian"};
    DenormalMode mode = segment->machine->host.denormals;
    if ((mode.flushes_inputs || mode.flushes_results) && segment->machine->host.last_float_step)
        return (Linked){.failure = "the oracles run with subnormal numbers turned on"};
    VECTOR_EACH (access, &segment->ir->host.memory.accesses)
        if (access->is_volatile)
            return (Linked){.failure = "a run cannot watch volatile accesses"};
    if (segment->passing.popped)
        return (Linked){.failure = "the oracles do not call functions that pop their arguments"};
    if (segment->function->ir->return_address)
        return (Linked){.failure = "the oracles choose the return address"};
    if (ir_is_strict(segment->function->ir))
        return (Linked){.failure = "the oracles do not set the rounding mode, or report exceptions"};
    if (segment->flow.calls_routine)
        return (Linked){.failure = "the oracles have no library routines"};
    if (segment->machine->thread_pointer)
        return (Linked){.failure = "the oracles have no thread-local variables"};
    const char *reason = NULL;
    linker.linked.oracle = choose_oracle(segment, target->usual, &reason);
    if (!linker.linked.oracle)
        return (Linked){.failure = reason};
    callees_prepare(segment);
    reason = prepare_calls(&linker);
    if (reason)
        return (Linked){.failure = reason};
    find_all_chunks(&linker);
    lay_out_page(&linker, alignment);
    uint64_t address = oracle_code_address(linker.linked.oracle);
    linker.origin = address ? address : SOME_ADDRESS;
    linker.linked.assembly = emit(&linker);
    if (!address) {
        linker.origin += SOME_ADDRESS;
        if (!text_equal(emit(&linker), linker.linked.assembly))
            return (Linked){.failure = "its code holds addresses, and the oracle's are not known"};
    }
    return linker.linked;
}
