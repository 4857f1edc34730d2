#include "function/calls.h"

#include "base/text.h"
#include "function/byval.h"
#include "function/callees.h"
#include "function/dynamic.h"
#include "function/frame_address.h"
#include "function/parts.h"
#include "function/prologue.h"
#include "function/returned.h"
#include "function/routines.h"
#include "function/survey.h"
#include "function/sync.h"
#include "function/unwinding.h"
#include "ir/builtins.h"
#include "ir/provenance.h"
#include "sem/epoch.h"
#include "sem/path.h"

// A call as the machine makes it.
typedef struct {
    Walker *walker;
    Terms *terms;
    Claim *claim;
    Term *target;
    bool is_tail;
    PartSource source; // With the stack pointer that the callee starts with.
    bool is_variant;   // Of memcpy or its kin, which does not give its argument back.
} Call;

// One of the IR's calls that it may be.
typedef struct {
    const IrEvent *event;
    Passing passing;
    Term *is_it;
    Term *given_back; // The argument that the callee returns, or NULL.
} Candidate;

static Term *callee_of(const IrEvent *event) {
    return event->before.values[event->call->signature.parameters.count].bits;
}

static bool names(const Flow *flow, const IrEvent *event, Term *target) {
    if (!event->call || !event->call->name)
        return false;
    if (!event->call->is_routine)
        return image_is_callee(flow->image, target, callee_of(event));
    const char *name = image_callee_name(flow->image, target);
    // A trap is an instruction, and no library has a function of its name.
    if (!name || !text_equal(name, event->call->name) || text_starts_with(name, "llvm."))
        return false;
    const bool *is_exported_function = ir_own_symbol(flow->function->ir, name);
    if (is_exported_function)
        return *is_exported_function;
    const Symbol *symbol = map_get_string(&flow->image->object->symbols_by_name, name);
    return symbol && (routine_is_left_to_library(symbol) || map_get(&flow->image->named, symbol));
}

bool flow_never_returns(const Flow *flow, Term *target) {
    bool is_called = false;
    VECTOR_EACH (event, &flow->ir->events) {
        if (!names(flow, *event, target))
            continue;
        if (!(*event)->call->never_returns)
            return false;
        is_called = true;
    }
    return is_called;
}

// The IR's calls to that function, or else those through pointers.
static EventList calls_to(const Flow *flow, Term *target) {
    EventList direct = {0};
    EventList indirect = {0};
    VECTOR_EACH (event, &flow->ir->events) {
        if (names(flow, *event, target))
            VECTOR_PUSH(flow->image->terms->arena, &direct, *event);
        else if ((*event)->call && !(*event)->call->name)
            VECTOR_PUSH(flow->image->terms->arena, &indirect, *event);
    }
    return direct.count ? direct : indirect;
}

bool call_through_pointer_is_next(const Walker *walker, Term *reached) {
    Terms *terms = walker->terms;
    Term *is_any = term_truth(terms, false);
    bool has_switch = false;
    VECTOR_EACH (block, &walker->flow->function->ir->blocks)
        has_switch |= block->edges.count > 2;
    VECTOR_EACH (event, &walker->flow->ir->events) {
        if (walker->survey || !(*event)->call || (*event)->call->name)
            continue;
        // Each case of a switch may start with such a call, so there it must be one and the same.
        is_any =
            term_or(terms, has_switch ? term_truth(terms, false) : is_any, sync_is_next(walker, &(*event)->before));
        if (!term_is_zero(is_any) && lemmas_prove(walker->flow->lemmas, reached, is_any))
            return true;
    }
    return false;
}

bool call_is_expected(const Walker *walker, Term *target) {
    return calls_to(walker->flow, target).count;
}

static const char *name_of_callee(const Call *call) {
    const Walker *walker = call->walker;
    const char *name = image_callee_name(walker->flow->image, call->target);
    Term *offset = regions_distance(call->terms, walker->host->memory.regions, call->target, walker->code->region.base);
    VECTOR_EACH (symbol, &walker->flow->image->object->symbols)
        if (!name && symbol->size && symbol->section == walker->code->section && term_is_constant(offset) &&
            symbol->offset == offset->words[0])
            name = symbol->name;
    return name;
}

static const Convention *convention_of(const Call *call) {
    return &call->source.run->set->target->convention;
}

static RegisterRef reference_to(PhysicalRegister place) {
    return (RegisterRef){place.class, NULL, place.number};
}

static unsigned pushed_bytes(const Call *call) {
    return convention_of(call)->link.class ? 0 : call->source.pointer->width / 8;
}

static void write_register(const Call *call, RegisterRef place, Term *bits, Term *guard) {
    registers_write(&call->source.run->registers, place, false, bits, guard);
    registers_commit(&call->source.run->registers);
}

// All that the callee may overwrite becomes arbitrary, and it takes its return address off the stack.
static void clobber(const Call *call, uint64_t stack_size) {
    Walker *walker = call->walker;
    Registers *registers = &call->source.run->registers;
    const Convention *convention = convention_of(call);
    TermList kept = {0};
    VECTOR_EACH (place, &convention->preserved)
        VECTOR_PUSH(call->terms->arena, &kept, registers_latest(registers, reference_to(*place), false));
    VECTOR_EACH (each, &walker->cells)
        if (each->file->role != FILE_CONTROL && !(each->file->reserved >> each->index & 1))
            registers_cell(registers, each->file, each->index)->current = term_variable(
                call->terms, VARIABLE_INPUT, each->file->cell_width, walker->survey ? CALL_RESULT : CALLEE_JUNK);
    for (size_t i = 0; i < kept.count; i++)
        write_register(call, reference_to(convention->preserved.items[i]), kept.items[i],
                       term_truth(call->terms, true));
    stack_give_to_callee(walker->flow->stack, call->source.pointer, stack_size, call->is_tail);
    write_register(call, reference_to(convention->stack_pointer),
                   term_add_number(call->terms, call->source.pointer, pushed_bytes(call)),
                   term_truth(call->terms, true));
}

static void require(const Call *call, Term *holds, const char *message, const char *callee) {
    claim_require(call->claim, call->claim->defined, holds, NO_STEP, arena_format(call->terms->arena, message, callee));
}

static void require_argument(const Call *call, const Candidate *match, size_t index, const char *callee) {
    Terms *terms = call->terms;
    const PartList *parts = &match->passing.parameters[index];
    IrValue value = match->event->before.values[index];
    IrValue copy = match->event->copies[index];
    const char *name = arena_format(terms->arena, "argument %zu of the call to %s", index + 1, callee);
    if (!match->event->call->signature.parameters.items[index].copied) {
        parts_require(call->claim, call->source, parts, value, name, term_truth(terms, true));
        // An address may also be passed as an integer.
        if (type_is_scalar(value.type, LANE_POINTER) ||
            (type_is_scalar(value.type, LANE_INTEGER) &&
             value.bits->width == call->walker->flow->ir->layout.pointer_width))
            VECTOR_PUSH(terms->arena, &call->walker->flow->arguments,
                        (FlowPair){value.bits, parts_read(call->source, parts, 0, value.bits->width)});
    } else if (copy.bits) {
        Term *bytes = byval_read(call->source, parts, copy.bits->width / 8);
        claim_require_result(call->claim, (Comparison){name, copy.bits, bytes, copy.poison, NULL},
                             term_truth(terms, true));
    }
}

static void require_state(const Call *call, const Candidate *match, const char *callee) {
    Terms *terms = call->terms;
    const Passing *passing = &match->passing;
    Term *first_argument = term_add_number(terms, call->source.pointer, pushed_bytes(call));
    require(call, term_not(terms, ir_is_misaligned(terms, first_argument, passing->stack_alignment)),
            "the stack is not aligned at the call to %s", callee);
    if (!call->is_tail)
        prologue_require_at_call(call->walker, first_argument, passing->stack_size - pushed_bytes(call));
    VECTOR_EACH (each, &call->walker->cells)
        if (each->file->role == FILE_CONTROL || (each->file->reserved >> each->index & 1 && each->cell->current &&
                                                 each->cell->initial != call->walker->flow->stack->region.base))
            require(call, term_equal(terms, each->cell->current, each->cell->initial),
                    "a reserved or control register has changed at the call to %s", callee);
    if (!passing->vector_count.class)
        return;
    Term *count = registers_latest(&call->source.run->registers, passing->vector_count, false);
    require(call,
            term_less(terms, term_add_number(terms, count, -(int64_t)passing->vectors_used),
                      term_number(terms, count->width, (int64_t)(passing->vectors_in_all - passing->vectors_used + 1))),
            "the count of vector registers is wrong at the variadic call to %s", callee);
}

// An indirect call or jump needs a landing pad that takes it. `callee` is NULL for a routine.
static void check_landing(const Call *call, const IrCall *callee) {
    const Function *function = call->walker->flow->function;
    Transfer transfer = call->walker->running->bundle->transfer;
    if (!function->tracks_jumps || (transfer != TRANSFER_TRACKED_CALL && !transfer_is_tracked_jump(transfer)))
        return;
    if (callee && callee->may_lack_landing_pad)
        host_refuse(call->walker->host, "a tracked call of a function that may have no landing pad");
    if (transfer == TRANSFER_INNER_JUMP)
        walker_fault(call->walker, call->walker->host->memory.reached,
                     "its tail call uses a register that the callee's landing pad does not accept");
}

static void require_match(const Call *call, const Candidate *match) {
    Terms *terms = call->terms;
    const Flow *flow = call->walker->flow;
    const IrEvent *event = match->event;
    const char *callee = event->call->name ? event->call->name : "a pointer";
    sync_place(call->walker, match->is_it);
    if (!event->call->name)
        claim_compare(call->claim,
                      (Comparison){"the callee", callee_of(event), image_callee(flow->image, call->target),
                                   term_truth(terms, false), NULL},
                      "the code calls another address than the IR does");
    for (size_t i = 0; i < event->call->signature.parameters.count; i++)
        require_argument(call, match, i, callee);
    require_state(call, match, callee);
    check_landing(call, event->call);
    claim_require_memory(call->claim, event->before.memory, event->before.accesses, event->before.is_dead);
    if (call->is_tail && !event->call->is_tail && provenance_shows_frame(flow->ir->provenance, event->call))
        require(call, term_truth(terms, false), "the frame is gone at the call to %s, which may use an alloca", callee);
    if (!event->call->is_tail)
        dynamic_require_kept(call->walker, event);
    if (!call->is_tail && event->call->must_be_tail)
        require(call, term_truth(terms, false), "the musttail call to %s is no tail call", callee);
    if (call->is_tail && event->call->must_not_be_tail)
        require(call, term_truth(terms, false), "the call to %s is a tail call, which the IR forbids", callee);
}

static void place_result(const Call *call, const PartList *parts, const MemberList *members) {
    VECTOR_EACH (part, parts) {
        Term *junk = registers_latest(&call->source.run->registers, part->place, false);
        write_register(call, part->place, part_contents(call->terms, part, members->items[part->member].bits, junk),
                       term_truth(call->terms, true));
    }
}

// Where the call is another one than the match, the registers are as they were in `others`.
static void join_registers(const Call *call, Term *is_it, const FlowState *others) {
    for (size_t i = 0; i < call->walker->cells.count; i++) {
        Cell *cell = call->walker->cells.items[i].cell;
        if (others->cells[i] && cell->current != others->cells[i])
            cell->current = term_ite(call->terms, is_it, cell->current, others->cells[i]);
    }
}

// The first match is taken to be the call unless a later one is.
static void take_effect(const Call *call, const Candidate *match, bool is_first, const FlowState *before) {
    Arena *arena = call->terms->arena;
    Memory *memory = &call->walker->host->memory;
    const IrEvent *event = match->event;
    FlowState others = is_first ? *before : walker_save(call->walker, NULL, term_truth(call->terms, true));
    flow_restore(call->source.run, before);
    IrValue result = event->result;
    // A callee gives back the very argument that it was given, which is the IR's unless that is poison.
    if (event->call->returned)
        result.bits = match->given_back;
    place_result(call, &match->passing.result, (MemberList[]){part_members(arena, result)});
    if (match->passing.returned_address.count)
        place_result(call, &match->passing.returned_address,
                     (MemberList[]){part_members(arena, (IrValue){.bits = match->given_back})});
    sync_pass(call->walker, event);
    if (!is_first) {
        join_registers(call, match->is_it, &others);
        memory_restore(memory, memory_join(memory, match->is_it, memory->state, others.memory));
    }
    lemmas_move(call->walker->flow->lemmas, memory->state.epoch);
}

// The address of a result in memory, or the argument that is `returned`, or else `sret`.
static Term *find_given_back(const Call *call, const Candidate *match) {
    const IrCall *own = match->event->call;
    if (match->passing.result_address.count)
        return parts_read(call->source, &match->passing.result_address, 0, call->target->width);
    size_t index = own->returned;
    for (size_t i = 0; !index && i < own->signature.parameters.count; i++)
        index = own->signature.parameters.items[i].returned ? i + 1 : 0;
    const Term *bits = index ? match->event->before.values[index - 1].bits : NULL;
    return bits ? parts_read(call->source, &match->passing.parameters[index - 1], 0, bits->width) : NULL;
}

// Calls of one function are often told apart by a constant that they are given.
static bool has_other_constant(const Call *call, const Candidate *match) {
    const IrEvent *event = match->event;
    for (size_t i = 0; i < event->call->signature.parameters.count; i++) {
        IrValue value = event->before.values[i];
        if (value.bits && term_is_zero(value.poison) && !event->call->signature.parameters.items[i].copied &&
            term_is_zero(term_equal(call->terms, value.bits,
                                    parts_read(call->source, &match->passing.parameters[i], 0, value.bits->width))))
            return true;
    }
    return false;
}

static Candidate match_with(const Call *call, const IrEvent *event) {
    Walker *walker = call->walker;
    Candidate match = {event, convention_of_call(call->terms->arena, walker->flow->function, &event->call->signature),
                       .is_it = sync_is_next(walker, &event->before)};
    image_refuse(walker->flow->image, match.passing.unsupported);
    match.given_back = host_must_stop(walker->host) ? NULL : find_given_back(call, &match);
    if (match.given_back && call->is_variant)
        match.given_back = term_variable(call->terms, VARIABLE_INPUT, match.given_back->width, CALLEE_JUNK);
    return match;
}

typedef VECTOR(Candidate) CandidateList;

static CandidateList find_matches(const Call *call, EventList named) {
    Walker *walker = call->walker;
    EventList possible = {0};
    EventList likely = {0};
    VECTOR_EACH (event, &named) {
        if (term_is_zero(sync_is_next(walker, &(*event)->before)))
            continue;
        Candidate match = match_with(call, *event);
        VECTOR_PUSH(call->terms->arena, &possible, *event);
        if (!host_must_stop(walker->host) && !has_other_constant(call, &match))
            VECTOR_PUSH(call->terms->arena, &likely, *event);
    }
    CandidateList matches = {0};
    bool is_guess = likely.count && walker->flow->claim->settles_choices;
    VECTOR_EACH (event, (EventList[]){sync_narrow(walker, is_guess ? likely : possible)})
        VECTOR_PUSH(call->terms->arena, &matches, match_with(call, *event));
    return matches;
}

// Returns whether the IR should be run again, with a call for its copies of this length. A provisional run notes them
// all.
static bool note_copy(const Call *call, const char *name) {
    Flow *flow = call->walker->flow;
    VECTOR_EACH (instruction, &flow->function->ir->code.instructions) {
        if (!name || !instruction->call || !instruction->call->is_routine ||
            !text_equal(instruction->call->name, name) || instruction->call->signature.parameters.count != 3)
            continue;
        Passing passing = convention_of_call(call->terms->arena, flow->function, &instruction->call->signature);
        Term *length = parts_read(call->source, &passing.parameters[2], 0, call->target->width);
        bool is_new = term_is_constant(length) && !ir_calls_for_length(flow->ir, length->words[0]);
        if (is_new || (term_is_constant(length) && flow->is_provisional))
            VECTOR_PUSH(call->terms->arena, &flow->copy_lengths, length->words[0]);
        return is_new && !flow->is_provisional;
    }
    return false;
}

static void pop_arguments(const Call *call, const CandidateList *matches) {
    uint64_t popped = matches->count ? matches->items->passing.popped : 0;
    VECTOR_EACH (match, matches)
        if (match->passing.popped != popped)
            host_refuse(call->walker->host, "one call for several that pop different arguments");
    if (popped)
        write_register(call, reference_to(convention_of(call)->stack_pointer),
                       term_add_number(call->terms, stack_pointer(call->walker->flow->stack), (int64_t)popped),
                       term_truth(call->terms, true));
}

// The return does not show this if the callee only unwinds, or goes on by tail calls for ever.
static void require_frame_gone(const Call *call, const IrCall *callee, const char *name, Term *link) {
    Terms *terms = call->terms;
    const Flow *flow = call->walker->flow;
    if (!call->is_tail || !(callee->must_be_tail || callee->may_unwind))
        return;
    uint64_t popped = pushed_bytes(call) + convention_passing(terms->arena, flow->function).popped;
    Term *expected = term_add_number(terms, flow->stack->region.base, (int64_t)popped);
    const char *message = arena_format(terms->arena, "the stack pointer is not restored at the tail call to %s",
                                       name ? name : "a pointer");
    bool is_certain = callee->must_be_tail || link == flow->return_address;
    claim_add(call->claim,
              (Obligation){call->claim->defined, term_equal(terms, stack_pointer(flow->stack), expected), message,
                           NO_STEP, .doubt = is_certain ? NULL : "the jump may be an ordinary call"});
}

static Term *follow_matches(const Call *call, const CandidateList *matches, const char *name, Term *link) {
    Terms *terms = call->terms;
    Walker *walker = call->walker;
    Term *is_any = term_truth(terms, false);
    uint64_t stack_size = pushed_bytes(call);
    bool returns = false;
    VECTOR_EACH (match, matches) {
        is_any = term_or(terms, is_any, match->is_it);
        stack_size = MAX(stack_size, match->passing.stack_size);
        returns |= !match->event->call->never_returns;
    }
    sync_place(walker, term_truth(terms, true));
    require(call, is_any, "the code calls %s where the IR does not", name ? name : "a pointer");
    if (matches->count == 1)
        matches->items->is_it = term_truth(terms, true);
    VECTOR_EACH (match, matches)
        require_match(call, match);
    Term *reached =
        matches->count == 1 ? sync_path(walker, matches->items->event->before.reached) : walker->host->memory.reached;
    // Where the IR is undefined before it comes to the call, its epoch must not be taken to have begun.
    if (reached == walker->host->memory.reached)
        reached = term_and(terms, reached, path_given(terms, reached, is_any));
    clobber(call, stack_size);
    pop_arguments(call, matches);
    VECTOR_EACH (match, matches) {
        if (match->passing.result_address.count && (matches->count > 1 || match->event->call->returned))
            host_refuse(walker->host, "such a call whose result is returned in memory");
        else if (match->passing.result_address.count)
            returned_store(walker, match->event->result, match->given_back,
                           term_add_number(terms, call->source.pointer, (int64_t)stack_size));
    }
    // These must hold whatever the callee has written, which includes its result's buffer.
    VECTOR_EACH (match, matches) {
        sync_place(walker, match->is_it);
        require_frame_gone(call, match->event->call, name, link);
        unwinding_require(walker, match->event->call, link);
        if (!call->is_tail || !match->event->call->is_tail)
            frame_address_require_at_call(walker->flow, match->event);
    }
    FlowState before = walker_save(walker, NULL, term_truth(terms, true));
    VECTOR_EACH (match, matches)
        take_effect(call, match, match == matches->items, &before);
    if (!call->claim->settles_choices)
        callees_note(walker->flow, call->source.pointer, stack_size);
    return returns ? reached : term_truth(terms, false);
}

static bool is_named(const IrFunction *function, const char *symbol) {
    VECTOR_EACH (global, &function->globals)
        if (text_equal(global->symbol, symbol))
            return true;
    VECTOR_EACH (instruction, &function->code.instructions)
        if (instruction->call && instruction->call->is_routine && text_equal(instruction->call->name, symbol))
            return true;
    return false;
}

static bool calls_pointer(const IrFunction *function) {
    VECTOR_EACH (instruction, &function->code.instructions)
        if (instruction->call && !instruction->call->name)
            return true;
    return false;
}

static Term *return_address_of(const Call *call) {
    const Convention *convention = convention_of(call);
    if (convention->link.class)
        return registers_latest(&call->source.run->registers, reference_to(convention->link), false);
    return memory_order(&call->walker->host->memory, parts_read_stack(call->source, 0, pushed_bytes(call)));
}

Term *call_root_fails(const Walker *walker, Term *target) {
    const Flow *flow = walker->flow;
    VECTOR_EACH (event, &flow->ir->events) {
        if (walker->survey || !(*event)->call || !builtin_is_root((*event)->call) || !names(flow, *event, target))
            continue;
        Passing passing = convention_of_call(walker->terms->arena, flow->function, &(*event)->call->signature);
        if (!passing.unsupported)
            return builtin_root_fails(walker->terms, parts_read((PartSource){flow->run, NULL, NULL}, passing.parameters,
                                                                0, (*event)->before.values[0].bits->width));
    }
    return NULL;
}

// The routine's definition, unless the IR calls it too. Then it is an ordinary callee, but for sqrt where that
// succeeds.
static const Bundle *find_routine(const Call *call) {
    Walker *walker = call->walker;
    Term *fails = call_root_fails(walker, call->target);
    bool succeeds = fails && term_is_zero(path_given(call->terms, walker->host->memory.reached, fails));
    VECTOR_EACH (event, &walker->flow->ir->events)
        if (!succeeds && names(walker->flow, *event, call->target))
            return NULL;
    return routine_at(walker, call->target);
}

static Term *first_argument(const Call *call) {
    return term_add_number(call->terms, call->source.pointer, pushed_bytes(call));
}

static void follow_routine(const Call *call, const Bundle *routine) {
    check_landing(call, NULL);
    RoutineResultList results = routine_run(call->walker, routine, first_argument(call));
    clobber(call, pushed_bytes(call));
    VECTOR_EACH (result, &results)
        write_register(call, result->place, result->bits, term_truth(call->terms, true));
}

// The IR's calls of what the routine is a variant of.
static EventList calls_of(const Flow *flow, const char *routine) {
    EventList events = {0};
    VECTOR_EACH (event, &flow->ir->events)
        if ((*event)->call && (*event)->call->is_routine && text_equal((*event)->call->name, routine))
            VECTOR_PUSH(flow->image->terms->arena, &events, *event);
    return events;
}

// It is one of the IR's calls that are `named`, or else the code is wrong.
static CallEnd follow_events(const Call *call, EventList named, const char *name, CallEnd end) {
    Terms *terms = call->terms;
    Walker *walker = call->walker;
    const Flow *flow = walker->flow;
    CandidateList matches = find_matches(call, named);
    bool may_go_on = !matches.count && !call->is_tail && !flow_never_returns(flow, call->target);
    // What the rest of the code does with its frame is worth seeing even so.
    if (may_go_on && flow->is_provisional) {
        VECTOR_EACH (event, &named)
            if (!matches.count &&
                (*event)->epoch->id > VECTOR_LAST(epoch_cases(terms, walker->host->memory.state.epoch))->id)
                VECTOR_PUSH(terms->arena, &matches, match_with(call, *event));
        if (!matches.count) {
            clobber(call, pushed_bytes(call));
            return (CallEnd){walker->host->memory.reached, NULL};
        }
    }
    if (host_must_stop(walker->host))
        return end;
    end.reached = follow_matches(call, &matches, name, end.return_address);
    // The call may be in a loop that shows only once a later jump table has been followed.
    if (may_go_on && !matches.count && walker->running->leads_to_computed && flow->claim->settles_choices)
        end.reached = walker->host->memory.reached;
    return end;
}

CallEnd call_follow(Walker *walker, Term *target, bool is_tail) {
    Terms *terms = walker->terms;
    Flow *flow = walker->flow;
    Call call = {walker, terms,   flow->claim,
                 target, is_tail, .source = {flow->run, &flow->stack->region, stack_pointer(flow->stack)}};
    call.source.pointer = term_add_number(terms, call.source.pointer, is_tail ? 0 : -(int64_t)pushed_bytes(&call));
    CallEnd end = {term_truth(terms, false), is_tail ? return_address_of(&call) : NULL};
    const Bundle *routine = find_routine(&call);
    if (routine) {
        follow_routine(&call, routine);
        end.reached = walker->host->memory.reached;
        return end;
    }
    if (walker->survey) {
        survey_note_call(walker);
        clobber(&call, pushed_bytes(&call));
        end.reached = flow_never_returns(flow, target) ? end.reached : walker->host->memory.reached;
        return end;
    }
    const char *name = name_of_callee(&call);
    const Bundle *variant =
        name && is_named(flow->function->ir, name) ? NULL : routine_variant_at(walker, target, &name);
    if ((call.is_variant = variant))
        routine_run(walker, variant, first_argument(&call));
    if (note_copy(&call, name))
        return end;
    EventList named = variant ? calls_of(flow, name) : calls_to(flow, target);
    if (name && text_equal(name, "memcpy") && !is_named(flow->function->ir, name) &&
        is_named(flow->function->ir, "memmove")) {
        flow->undecided = "the code calls memcpy for llvm.memmove, which is wrong if the blocks can overlap";
        return end;
    }
    if (name ? !is_named(flow->function->ir, name) && !(named.count && named.items[0]->call->name)
             : !named.count && !(flow->is_provisional && calls_pointer(flow->function->ir))) {
        host_refuse(walker->host, name ? arena_format(terms->arena, "a call to %s", name) : "a call");
        return end;
    }
    // The IR makes no calls, and its claim has no places at which to require one.
    if (!flow->ir->entry) {
        walker_fault(walker, walker->host->memory.reached,
                     arena_format(terms->arena, "it calls %s where the IR does not", name));
        return end;
    }
    return follow_events(&call, named, name, end);
}
