#include "function/segment.h"
#include "function/prologue.h"

#include "base/text.h"
#include "ir/dynamic.h"
#include "ir/induction.h"
#include "prove/adoption.h"
#include "prove/claim_volatile.h"
#include "prove/prover.h"
#include "sem/counterpart.h"
#include "sem/epoch.h"
#include "sem/path_diagram.h"
#include "term/walk.h"

static DenormalMode denormal_mode(const Function *function) {
    const char *general = map_get_string(&function->ir->attributes, "denormal-fp-math");
    const char *single = map_get_string(&function->ir->attributes, "denormal-fp-math-f32");
    general = general ? general : "ieee";
    const char *inputs = strchr(general, ',') ? strchr(general, ',') + 1 : general;
    DenormalMode mode = {text_equal(inputs, "preserve-sign"), text_starts_with(general, "preserve-sign"), false};
    mode.is_other = (!mode.flushes_inputs && !text_equal(inputs, "ieee")) ||
                    (!mode.flushes_results && !text_starts_with(general, "ieee")) ||
                    (single && !text_equal(single, general));
    return mode;
}

static void prepare_side(Segment *segment, Host *host) {
    host->denormals = denormal_mode(segment->function);
    host->environment.is_strict = ir_is_strict(segment->function->ir);
    if (host->environment.is_strict &&
        (host->denormals.flushes_inputs || host->denormals.flushes_results || host->denormals.is_other))
        host_refuse(host, "strictfp with this denormal-fp-math");
    host->memory.regions = ARENA_NEW(segment->terms->arena, Regions);
}

Segment *segment_create(const Function *function, const Object *object, const Symbol *symbol, Decoder *decoder,
                        const Job *job) {
    Terms *terms = job->terms;
    const Target *target = function->platform->target;
    Segment *segment = ARENA_NEW(terms->arena, Segment);
    *segment = (Segment){.function = function,
                         .terms = terms,
                         .passing = convention_passing(terms->arena, function),
                         .claim = {.terms = terms, .may_be_vacuous = true}};
    segment->ir = ir_create(terms, target->layout, &function->ir->code,
                            constants_create(terms->arena, terms, job->diagnostics), job->diagnostics);
    segment->machine = machine_create(terms, function->platform->instructions, function->features, job->diagnostics);
    Host *machine = &segment->machine->host;
    prepare_side(segment, &segment->ir->host);
    prepare_side(segment, machine);
    machine->memory.unsupported = segment->passing.unsupported;

    segment->flow = (Flow){.function = function,
                           .symbol = symbol,
                           .run = segment->machine,
                           .decoder = decoder,
                           .ir = segment->ir,
                           .claim = &segment->claim,
                           .preserved = &segment->preserved,
                           .solver = job->solver,
                           .lemmas = lemmas_create(terms, job->solver, job->diagnostics),
                           .deadline = job->deadline};
    segment->flow.stack = stack_create(segment->machine, function, &segment->passing);
    segment->flow.image = image_create(terms, target, object, symbol, segment->machine);
    segment->flow.image->prover = segment->flow.lemmas;
    segment->flow.return_address =
        term_variable(terms, VARIABLE_INPUT, target->layout.pointer_width, "the return address");
    segment_place_globals(segment);
    return segment;
}

void segment_expect_events(Segment *segment, IrOptions options) {
    IrRun *ir = segment->ir;
    ir->options = options;
    ir->options.stack_alignment = segment->function->platform->target->convention.stack_alignment;
    path_start_diagrams(segment->terms, segment->opens_choices);
    ir->entry = ir->host.memory.state.epoch = segment->machine->host.memory.state.epoch =
        epoch_create(segment->terms, "the entry");
    if (options.settles_choices && !segment->terms->plain) {
        adoption_create(&ir->host, &segment->machine->host, &ir->open_nans, segment->flow.lemmas);
        ir->host.memory.naming = NAMES_GIVEN;
        segment->machine->host.memory.naming = NAMES_FOUND;
    }
    segment->claim.lemmas = segment->flow.lemmas;
    segment->claim.settles_choices = segment->flow.image->only_proves = options.settles_choices;
    segment->claim.defined = term_variable(segment->terms, VARIABLE_INPUT, 1, "the premises of a place");
}

// A volatile access has a defined size only if one instruction can make it.
static void check_volatile(Segment *segment, const IrInstruction *instruction) {
    const Function *function = segment->function;
    const Type *type = instruction->opcode == IR_LOAD ? instruction->type : instruction->operands.items[0].type;
    unsigned bytes = (shape_width(type->shape) + 7) / 8;
    if (ir_is_split_volatile(instruction))
        segment->volatile_doubt = "a volatile access of an odd size may be split in another way";
    else if (type->kind != TYPE_VALUE || __builtin_popcount(bytes) != 1 ||
             !target_representation(function->platform->target, type->shape, function->features, NULL))
        host_refuse(&segment->ir->host, arena_format(segment->terms->arena, "a volatile access of %s",
                                                     type_format(segment->terms->arena, type)));
    else if (instruction->alignment < bytes || !convention_is_legal(segment->terms->arena, function, type))
        segment->volatile_doubt = "the target may have no single instruction for this volatile access";
}

// A volatile store is required although the IR may be undefined after it.
static size_t first_volatile_store(const Segment *segment) {
    size_t first = NO_STEP;
    VECTOR_EACH (access, &segment->ir->host.memory.accesses)
        first = access->is_volatile && access->is_store ? MIN(first, access->step) : first;
    return first;
}

// The undefined behaviour that leaves nothing required of the machine.
static const FailureList *excusing_failures(const Segment *segment) {
    const IrRun *ir = segment->ir;
    size_t last = first_volatile_store(segment);
    FailureList *failures = ARENA_NEW(segment->terms->arena, FailureList);
    VECTOR_EACH (failure, &ir->undefined)
        if (failure->step <= last && host_step_of(&ir->host, failure)->epoch == ir->entry)
            VECTOR_PUSH(segment->terms->arena, failures, *failure);
    return failures;
}

static void move_to(Segment *segment, Term *epoch, Term *reached) {
    segment->claim.place = (ClaimPlace){epoch, reached, 0};
    lemmas_move(segment->flow.lemmas, epoch);
}

// A bound that holds in the first iteration, and that going round keeps, may be assumed in the loop.
static void assume_if_inductive(Segment *segment, const IrEvent *loop, const IrBound *bound) {
    Terms *terms = segment->terms;
    Lemmas *lemmas = segment->flow.lemmas;
    Term *again = loop->again.reached;
    lemmas_move(lemmas, loop->before.memory.epoch);
    if (!lemmas_insist(lemmas, loop->before.reached, bound->on_entry))
        return;
    lemmas_move(lemmas, loop->again.memory.epoch);
    if (lemmas_insist(lemmas, again, bound->when_again) &&
        (lemmas_insist(lemmas, term_truth(terms, true), bound->reason) ||
         lemmas_insist(lemmas, again, term_implies(terms, bound->holds, induction_next(terms, loop, bound->holds)))))
        VECTOR_PUSH(terms->arena, &segment->ir->undefined,
                    (Failure){term_and(terms, loop->before.reached, term_not(terms, bound->holds)),
                              "a loop cannot come to that state", loop->step + 1});
}

static void require_distances(Segment *segment, const IrEvent *loop, const IrArrival *edge) {
    Claim *claim = &segment->claim;
    move_to(segment, edge->memory.epoch, edge->reached);
    claim_require(claim, claim->defined, induction_keeps_distances(segment->terms, loop, edge->values), NO_STEP,
                  "a phi does not follow another as it was taken to");
}

static void state_events(Segment *segment) {
    Terms *terms = segment->terms;
    Claim *claim = &segment->claim;
    const IrRun *ir = segment->ir;
    // Events are told apart by their variables, which a counterexample must then do too.
    for (size_t i = 0; i <= ir->events.count; i++) {
        Term *is_own = term_equal_number(terms, i ? ir->events.items[i - 1]->epoch : ir->entry, (int64_t)i);
        VECTOR_PUSH(terms->arena, &segment->facts, is_own);
        premises_assume(segment->flow.premises, is_own);
    }
    VECTOR_EACH (each, &ir->events) {
        const IrEvent *loop = *each;
        if (loop->call || segment->flow.is_provisional)
            continue;
        require_distances(segment, loop, &loop->before);
        if (!loop->again.values)
            continue;
        if (segment->buffer)
            host_refuse(&segment->ir->host, "a loop in a function whose result is returned in memory");
        require_distances(segment, loop, &loop->again);
        claim_require(claim, claim->defined, induction_holds(terms, loop), NO_STEP,
                      "a phi does not grow as it was taken to");
        VECTOR_EACH (bound, &loop->bounds)
            assume_if_inductive(segment, loop, bound);
    }
    move_to(segment, ir->entry, term_truth(terms, true));
}

// The frame's objects are gone once the function returns.
static const bool *frame_objects(const Segment *segment) {
    Term *const *placements = segment->ir->options.placements;
    size_t count = segment->function->ir->code.variables.count;
    bool *is_object = ARENA_ARRAY(segment->terms->arena, bool, count);
    for (size_t i = 0; placements && i < count; i++)
        is_object[i] = placements[i];
    return is_object;
}

static bool writes_unnamed_section(const Segment *segment) {
    VECTOR_EACH (chunk, &segment->flow.image->chunks)
        if ((*chunk)->section && !(*chunk)->region.is_read_only)
            return true;
    return false;
}

static void require_lemmas(Segment *segment, const TermList *lemmas) {
    VECTOR_EACH (lemma, lemmas)
        claim_require(&segment->claim, segment->claim.defined, *lemma, NO_STEP, IMAGE_MISPLACED);
}

static bool implies(void *flow, Term *epoch, Term *premise, Term *conclusion) {
    Lemmas *lemmas = ((Flow *)flow)->lemmas;
    Term *before = lemmas_move(lemmas, epoch);
    bool holds = lemmas_prove(lemmas, premise, conclusion);
    lemmas_move(lemmas, before);
    return holds;
}

static bool are_equal(void *flow, Term *epoch, Term *premise, Term *a, Term *b) {
    Lemmas *lemmas = ((Flow *)flow)->lemmas;
    Term *before = lemmas_move(lemmas, epoch);
    bool holds = lemmas_prove_equal(lemmas, premise, a, b);
    lemmas_move(lemmas, before);
    return holds;
}

static Term *find_base(void *flow, Term *premise, Term *base) {
    return twins_address(((Flow *)flow)->twins, premise, base);
}

static Term *find_condition(void *flow, Term *premise, Term *condition) {
    return twins_condition(((Flow *)flow)->twins, premise, condition);
}

// Lets the machine go on with the IR's terms wherever they are proved to be equal to its own.
static void unsettle(void *context, Access *load) {
    claim_unsettle_strays(((const Flow *)context)->claim, load);
}

static void follow_ir(Segment *segment) {
    const Host *ir = &segment->ir->host;
    Flow *flow = &segment->flow;
    flow->premises = premises_create(segment->terms, ir, &segment->ir->undefined, true);
    VECTOR_EACH (fact, &segment->facts)
        premises_assume(flow->premises, *fact);
    lemmas_begin(flow->lemmas, flow->premises, ir->trace.count, flow->is_provisional);
    if (segment->opens_choices)
        lemmas_try_harder(flow->lemmas);
    if (flow->hints)
        lemmas_keep_local(flow->lemmas);
    flow->twins = twins_create(segment->terms, flow->lemmas, ir);
    flow->merges = merges_create(segment->terms, flow->lemmas, flow->twins, ir);
    memory_expect(&segment->machine->host.memory, &ir->memory);
    Counterparts *counterparts = segment->machine->host.memory.counterparts;
    counterparts->implies = implies;
    counterparts->are_equal = are_equal;
    counterparts->find_base = find_base;
    counterparts->find_condition = find_condition;
    counterparts->unsettle = flow->is_provisional ? NULL : unsettle;
    counterparts->context = flow;
}

bool segment_run(Segment *segment, bool assumes_no_aliasing) {
    Claim *claim = &segment->claim;
    MachineRun *machine = segment->machine;
    VECTOR_EACH (instruction, &segment->function->ir->code.instructions)
        if (instruction->opcode != IR_DEFINED && text_list_contains(&instruction->flags, "volatile"))
            check_volatile(segment, instruction);
    if (segment_obstacle(segment).reason)
        return false;
    segment->returned = ir_run_blocks(segment->ir, segment->function->ir, assumes_no_aliasing);
    segment_store_result(segment);
    ir_dynamic_finish(segment->ir);
    if (segment->ir->dynamics.count && map_get_string(&segment->function->ir->attributes, "probe-stack"))
        host_refuse(&segment->ir->host, "a dynamic alloca with stack probes");
    if (segment->ir->constants->hazards.count)
        host_refuse(&segment->ir->host, "IR that is valid only for some values");
    if (segment_obstacle(segment).reason)
        return false;

    machine->ruled_out = excusing_failures(segment);
    segment->flow.stack->is_rough = segment->flow.is_provisional;
    follow_ir(segment);
    claim->ir = &segment->ir->host;
    claim->machine = &machine->host;
    if (segment->ir->entry)
        state_events(segment);
    claim->assumed = term_all(segment->terms, &segment->facts);
    segment->flow.ir_returned = segment->returned;
    segment->flow.ir_returned.is_dead = frame_objects(segment);
    flow_run(&segment->flow);
    if (segment->has_unplaced_global && writes_unnamed_section(segment))
        host_refuse(&machine->host, "a variable that has no symbol");
    if (segment_obstacle(segment).reason || segment->flow.is_provisional || flow_has_better_guess(&segment->flow))
        return false;

    claim->assumed = term_and(segment->terms, claim->assumed, image_assumptions(segment->flow.image));
    move_to(segment, segment->ir->entry, term_truth(segment->terms, true));
    claim_begin(claim, &segment->ir->host, &segment->ir->undefined, &machine->host);
    claim_forbid(claim, claim->defined, &machine->faults, "the code faults: ");
    require_lemmas(segment, &segment->flow.stack->lemmas);
    VECTOR_EACH (excess, &segment->flow.stack->excesses)
        claim_add(claim, (Obligation){
                             claim->defined, term_not(segment->terms, excess->condition), excess->message, excess->step,
                             .doubt = excess->message == STACK_OBJECT_OUTSIDE ? "the pointer may have no right to it"
                                                                              : "the stack may have room for it"});
    claim_forbid(claim, claim->defined, &segment->flow.image->lemmas, "");
    size_t before = claim->obligations.count;
    claim_require_accesses(claim);
    if (!segment->ir->entry)
        claim_require_until_volatile_stores(claim, &machine->faults, before);
    else if ((segment->function->ir->has_loop || segment->ir->options.cuts) && !segment->ir->options.unrolling)
        claim_require_volatile_in_loops(claim);
    for (size_t i = before; i < claim->obligations.count && !claim->doubt; i++)
        if (claim->obligations.items[i].is_doubtful)
            claim->doubt = segment->volatile_doubt;
    return true;
}

static void add_value(Arena *arena, TermList *list, const IrValue *value) {
    if (value->bits)
        VECTOR_PUSH(arena, list, value->bits);
    for (uint64_t i = 0; value->members && i < type_member_count(value->type); i++)
        add_value(arena, list, &value->members[i]);
}

static bool has_an_address(const Segment *segment, const TermList *roots) {
    TermList all = term_collect(segment->terms, roots->items, roots->count);
    VECTOR_EACH (anchor, &segment->ir->alloca_anchors)
        if (term_list_contains(&all, *anchor))
            return true;
    return false;
}

// The claim must hold wherever the IR's own objects lie. If their addresses show, that is more than the IR asks.
static bool shows_an_address(const Segment *segment) {
    Terms *terms = segment->terms;
    TermList shown = {0};
    if (segment->returned.values)
        add_value(terms->arena, &shown, segment->returned.values);
    VECTOR_EACH (pair, &segment->flow.arguments)
        VECTOR_PUSH(terms->arena, &shown, pair->expected);
    VECTOR_EACH (access, &segment->ir->host.memory.accesses) {
        if (access->region && !access->region->is_visible)
            continue;
        VECTOR_PUSH(terms->arena, &shown, access->guard);
        VECTOR_PUSH(terms->arena, &shown, access->contents.bytes);
    }
    return has_an_address(segment, &shown);
}

static bool branches_on_an_address(const Segment *segment) {
    TermList conditions = {0};
    VECTOR_EACH (branch, &segment->ir->branches)
        VECTOR_PUSH(segment->terms->arena, &conditions, branch->condition);
    return has_an_address(segment, &conditions);
}

static void note_junk(Segment *segment, const Cell *cell) {
    Arena *arena = segment->terms->arena;
    if (!cell->initial || cell->initial->op != TERM_VARIABLE)
        return;
    Term *contents = map_get(&segment->entry, cell);
    Shown shown = {.name = arena_format(arena, "%s on entry", cell->name), .bits = contents ? contents : cell->initial};
    shown.lanes = shown.bits->width % WORD_BITS ? 1 : shown.bits->width / WORD_BITS;
    VECTOR_PUSH(arena, &segment->claim.junk, (Junk){cell->initial, shown});
}

// More is required after a volatile store than the IR asks. So only a run with nothing undefined in it shows a bug.
static void doubt_volatile_stores(Segment *segment) {
    Terms *terms = segment->terms;
    ObligationList *obligations = &segment->claim.obligations;
    Term *is_undefined = term_truth(terms, false);
    VECTOR_EACH (failure, &segment->ir->undefined)
        is_undefined = term_or(terms, is_undefined, failure->condition);
    for (size_t i = obligations->count; i-- > 0;) {
        Obligation plain = obligations->items[i];
        if (plain.doubt || plain.comparison)
            continue;
        obligations->items[i].doubt = "what is undefined after a volatile store might allow it";
        plain.holds = term_or(terms, is_undefined, plain.holds);
        if (!segment->claim.settles_choices && !term_has_choices(is_undefined))
            VECTOR_PUSH(terms->arena, obligations, plain);
    }
}

// What a cut makes arbitrary may come from an earlier choice, which can then not be made with that state in sight.
static void fix_earlier_choices(const IrRun *ir, ClaimPlace *place) {
    unsigned latest = VECTOR_LAST(epoch_cases(ir->terms, place->epoch))->id;
    VECTOR_EACH (event, &ir->events)
        if (!(*event)->call && (*event)->epoch->id <= latest)
            place->loop = MAX(place->loop, (*event)->epoch->id);
}

// The code may move an access across a callee that does not touch it, or leave out a call that does nothing.
static void close_events(Segment *segment) {
    bool has_limited_call = false;
    bool may_read_more = false;
    VECTOR_EACH (event, &segment->ir->events) {
        has_limited_call |= (*event)->call && (*event)->call->may_move;
        may_read_more |= (*event)->call && (*event)->call->says_dereferenceable;
    }
    VECTOR_EACH (obligation, &segment->claim.obligations) {
        bool is_of_value = obligation->comparison && !obligation->comparison->address;
        if (obligation->comparison && obligation->place.epoch)
            fix_earlier_choices(segment->ir, &obligation->place);
        if (!obligation->doubt && may_read_more && text_equal(obligation->message, CLAIM_STRAY_READ))
            obligation->doubt = "what a call says is dereferenceable might allow it";
        if (!obligation->doubt && text_equal(obligation->message, CLAIM_STRAY_WRITE) &&
            prologue_may_probe(segment->flow.function, &segment->machine->host, obligation->step))
            obligation->doubt = "it may be a probe of the stack";
        if (!obligation->doubt && has_limited_call && !is_of_value)
            obligation->doubt = "the attributes of a callee might allow it";
    }
    if (first_volatile_store(segment) != NO_STEP)
        doubt_volatile_stores(segment);
    claim_close(&segment->claim, segment->flow.premises, segment->ir->entry, segment->machine->host.nans);
}

// As on Android.
static bool may_load_guard_of_thread(const Segment *segment) {
    const Function *function = segment->function;
    VECTOR_EACH (global, &function->ir->globals)
        if (global->linkage.is_thread_local)
            return false;
    return segment->machine->thread_pointer && function->platform->target->convention.link.class &&
           map_get_string(&segment->flow.image->object->symbols_by_name, "__stack_chk_fail");
}

void segment_finish(Segment *segment) {
    Claim *claim = &segment->claim;
    const Registers *registers = &segment->machine->registers;
    if (segment->ir->entry)
        close_events(segment);
    else
        claim_require_stored_values(claim);
    VECTOR_EACH (file, &registers->target->files) {
        for (unsigned i = 0; i < (*file)->cell_count; i++) {
            const Cell *cell = &registers->files[(*file)->index][i];
            note_junk(segment, cell);
            claim->shows_flags |= (*file)->role == FILE_FLAGS && cell->is_read;
        }
    }
    const char *doubt = segment->function->doubt ? segment->function->doubt : segment->function->ir->doubt;
    if (segment->ir->doubt || (doubt && (segment->ir->host.environment.last_use || segment->function->ir->has_quad)))
        claim->doubt = segment->ir->doubt ? segment->ir->doubt : doubt;
    if (segment->ir->alloca_anchors.count && shows_an_address(segment))
        claim->doubt = "the address of an alloca or of a private constant shows, and the code may choose it";
    if (segment->ir->alloca_anchors.count && branches_on_an_address(segment))
        segment->place_doubt = "a branch depends on the address of an alloca, and the code may choose it";
    VECTOR_EACH (chunk, &segment->flow.image->chunks)
        if ((*chunk)->contents.stray_pages.count)
            segment->place_doubt = "the many addresses beside a table were taken to be any bytes";
    if (may_load_guard_of_thread(segment))
        segment->place_doubt = "the stack protector's guard may be thread-local, which is not modelled";
    VECTOR_EACH (obligation, &claim->obligations)
        obligation->doubt = obligation->doubt ? obligation->doubt : segment->place_doubt;
    claim->defect = segment->flow.defect;
}

Result segment_obstacle(const Segment *segment) {
    const char *unsupported = segment->ir->host.memory.unsupported;
    if (!unsupported)
        unsupported = segment->machine->host.memory.unsupported;
    return unsupported ? result_of_obstacle(unsupported) : (Result){VERDICT_UNKNOWN, segment->flow.undecided, NULL};
}
