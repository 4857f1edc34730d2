#include "function/dynamic.h"
#include "function/frame_address.h"
#include "function/jumps.h"
#include "function/relation.h"
#include "function/sync.h"
#include "function/tails.h"
#include "function/traps.h"
#include "prove/adoption.h"
#include "sem/counterpart.h"
#include "sem/path.h"

enum {
    MOST_STEPS = 50000,
};

// A cell that has not been used yet has no term, and stands for its initial one.
void flow_restore(MachineRun *run, const FlowState *state) {
    Term *const *value = state->cells;
    VECTOR_EACH (file, &run->set->target->files) {
        Cell *cells = run->registers.files[(*file)->index];
        for (unsigned i = 0; value && i < (*file)->cell_count; i++, value++)
            cells[i].current = *value ? *value : cells[i].initial;
    }
    memory_restore(&run->host.memory, state->memory);
}

static FlowState state_as_it_is(const Walker *walker, CfgNode *node, Term *reached) {
    FlowState state = {node, reached, ARENA_ARRAY(walker->terms->arena, Term *, walker->cells.count),
                       memory_save(&walker->host->memory)};
    for (size_t i = 0; i < walker->cells.count; i++)
        state.cells[i] = walker->cells.items[i].cell->current;
    return state;
}

// An instruction that jumps under a condition writes its registers under the same one, which a path then knows.
FlowState walker_save(const Walker *walker, CfgNode *node, Term *reached) {
    const Memory *memory = &walker->host->memory;
    FlowState state = state_as_it_is(walker, node, reached);
    for (size_t i = 0; i < walker->cells.count; i++)
        state.cells[i] = state.cells[i] ? counterpart_narrow(memory, reached, state.cells[i], NARROW_WHOLE) : NULL;
    if (state.memory.epoch)
        state.memory.epoch = counterpart_narrow(memory, reached, state.memory.epoch, 0);
    return state;
}

void walker_restore(Walker *walker, const FlowState *state) {
    flow_restore(walker->flow->run, state);
    walker->host->memory.reached = state->reached;
    lemmas_move(walker->flow->lemmas, state->memory.epoch);
}

typedef struct {
    const Walker *walker;
    FlowState *states;
} Joining;

static void absorb(void *context, size_t into, size_t from, Term *is_earlier) {
    const Walker *walker = ((Joining *)context)->walker;
    FlowState *later = &((Joining *)context)->states[into];
    const FlowState *earlier = &((Joining *)context)->states[from];
    later->memory = memory_join(&walker->host->memory, is_earlier, earlier->memory, later->memory);
    later->cells = arena_copy(walker->terms->arena, later->cells, walker->cells.count * sizeof(Term *));
    for (size_t i = 0; i < walker->cells.count; i++) {
        Term *initial = walker->cells.items[i].cell->initial;
        if (later->cells[i] != earlier->cells[i])
            later->cells[i] = term_ite(walker->terms, is_earlier, earlier->cells[i] ? earlier->cells[i] : initial,
                                       later->cells[i] ? later->cells[i] : initial);
    }
}

FlowState walker_join(const Walker *walker, const FlowStateList *states) {
    if (!states->count)
        return (FlowState){.reached = term_truth(walker->terms, false)};
    TermList reached = {0};
    VECTOR_EACH (state, states)
        VECTOR_PUSH(walker->terms->arena, &reached, state->reached);
    size_t index = path_join(walker->terms, &reached, absorb, &(Joining){walker, states->items});
    states->items[index].reached = reached.items[index];
    return states->items[index];
}

void walker_fault(const Walker *walker, Term *condition, const char *message) {
    if (!term_is_zero(condition))
        VECTOR_PUSH(walker->terms->arena, &walker->flow->run->faults,
                    (Failure){condition, message, MAX(walker->host->trace.count, 1) - 1});
}

bool flow_contains(const Flow *flow, uint64_t offset) {
    return offset >= flow->symbol->offset && offset < object_end(flow->symbol);
}

void walker_note_defect(const Walker *walker, bool is_present, const char *defect) {
    if (is_present && !walker->flow->defect)
        walker->flow->defect = defect;
}

static void check_constant_accesses(const Walker *walker, size_t first) {
    Terms *terms = walker->terms;
    const Memory *memory = &walker->host->memory;
    for (size_t i = first; i < memory->accesses.count; i++) {
        const Access *access = &memory->accesses.items[i];
        if (!access->region || !access->region->is_read_only)
            continue;
        Term *offset = regions_distance(terms, memory->regions, access->address, access->region->base);
        Term *is_allowed =
            access->is_store ? term_truth(terms, false) : region_holds(terms, access->region, offset, access->size);
        walker_fault(walker, term_and(terms, access->guard, term_not(terms, is_allowed)),
                     arena_format(terms->arena, access->is_store ? "it writes to %s" : "it reads beyond %s",
                                  access->region->name));
    }
}

// An instruction that jumps may write registers under the same condition.
static Term *take_twin(const Walker *walker, Term *reached, Term *condition) {
    Terms *terms = walker->terms;
    Term *twin = sync_branch(walker, reached, condition);
    for (size_t i = 0; twin != condition && reached == walker->host->memory.reached && i < walker->cells.count; i++) {
        Term **value = &walker->cells.items[i].cell->current;
        Term *own = *value && (*value)->op == TERM_ITE ? (*value)->operands[0] : NULL;
        if (own && (own == condition || own == term_not(terms, condition)))
            *value = term_ite(terms, own == condition ? twin : term_not(terms, twin), (*value)->operands[1],
                              (*value)->operands[2]);
    }
    return twin;
}

// In a packet, the first jump that is taken wins.
Term *walker_execute(Walker *walker, Term *reached, const Bundle *bundle) {
    Terms *terms = walker->terms;
    MachineRun *run = walker->flow->run;
    size_t accesses = walker->host->memory.accesses.count;
    size_t faults = run->faults.count;
    Term *stack_before = stack_pointer(walker->flow->stack);
    Term *kept_frame_pointer = frame_address_is_kept(walker->flow);
    bundle_execute_on(walker->bundles, bundle, run, walker->code->region.base);
    Term *left = traps_follow(walker, faults);
    for (; faults < run->faults.count; faults++)
        if (run->faults.items[faults].condition == reached)
            left = term_truth(terms, false);
    check_constant_accesses(walker, accesses);
    frame_address_require_at_loads(walker->flow, accesses, kept_frame_pointer);
    dynamic_follow(walker, accesses, stack_before);
    stack_check(walker->flow->stack, accesses, stack_before);
    VECTOR_EACH (jump, &run->jumps) {
        jump->guard = take_twin(walker, left, jump->guard);
        Term *taken = term_and(terms, left, jump->guard);
        MemoryState memory = memory_save(&walker->host->memory);
        stack_release(walker->flow->stack, stack_before, taken);
        if (!term_is_zero(taken))
            jumps_follow(walker, bundle, jump, taken);
        memory_restore(&walker->host->memory, memory);
        left = term_and(terms, left, term_not(terms, jump->guard));
    }
    stack_release(walker->flow->stack, stack_before, left);
    return left;
}

bool flow_has_better_guess(const Flow *flow) {
    const IrRun *ir = flow->ir;
    return (flow->copy_lengths.count && !flow->is_provisional) ||
           (flow->seeks_frame_address && frame_address_find(flow)) ||
           (adoption_fused_widths(flow->run->host.nans) & ir->asked_fused & ~ir->options.fused);
}

bool walker_has_stopped(Walker *walker) {
    if (walker->host->trace.count > MOST_STEPS)
        walker->flow->undecided = "the code is too long";
    return walker->flow->undecided || host_must_stop(walker->host) || flow_has_better_guess(walker->flow) ||
           cfg_has_changed(walker->cfg);
}

const BlockHint *walker_hint(const Walker *walker, const CfgNode *node) {
    return hints_at(walker->flow->hints, node->bundle->offset - walker->flow->symbol->offset);
}

// Runs on from the machine's state until the path ends, or another one might join it.
static void walk(Walker *walker, CfgNode *node) {
    Flow *flow = walker->flow;
    while (!walker_has_stopped(walker)) {
        walker->running = node;
        const Bundle *bundle = node->bundle;
        if (!bundle_note_reached(walker->bundles, bundle) || walker->host->memory.unsupported)
            return;
        size_t accesses = walker->host->memory.accesses.count;
        Term *reached = walker_execute(walker, walker->host->memory.reached, bundle);
        bool may_join = tails_note_accesses(walker, accesses);
        uint64_t offset = bundle->offset + bundle->size;
        if (term_is_zero(reached))
            return;
        node = !flow->run->jumps.count && flow_contains(flow, offset) ? cfg_node(walker->cfg, offset, NULL) : NULL;
        if (node)
            node->is_join |= may_join || walker_hint(walker, node);
        if (!node || node->is_join) {
            jumps_go_to(walker, offset, reached);
            return;
        }
    }
}

// Removes the states that wait at the node. Unless it takes all, some may be left for later.
static FlowStateList take_pending(Walker *walker, const CfgNode *node, bool takes_all) {
    FlowStateList taken = {0};
    size_t kept = 0;
    VECTOR_EACH (state, &walker->pending) {
        if (state->node == node)
            VECTOR_PUSH(walker->terms->arena, &taken, *state);
        else
            walker->pending.items[kept++] = *state;
    }
    walker->pending.count = kept;
    for (size_t count = takes_all ? taken.count : tails_choose(walker, &taken); taken.count > count;)
        VECTOR_PUSH(walker->terms->arena, &walker->pending, taken.items[--taken.count]);
    return taken;
}

// Leaves the machine in the join of the states that wait at the node. Returns whether it can be there.
static bool join_pending(Walker *walker, const CfgNode *node, bool takes_all) {
    FlowStateList states = take_pending(walker, node, takes_all || walker->flow->hints);
    const BlockHint *hint = walker->survey || !states.count ? NULL : walker_hint(walker, node);
    for (size_t i = 0; hint && i < walker->flow->ir->events.count; i++) {
        const IrEvent *event = walker->flow->ir->events.items[i];
        if (!event->is_join || event->before.block != hint->block)
            continue;
        relation_pass_join(walker, event, hint, &states);
        return !term_is_zero(walker->host->memory.reached);
    }
    FlowState state = sync_join(walker, &states);
    walker_restore(walker, &state);
    return state.cells;
}

// The first node with a state that waits, among those of the loop. All are in a NULL one.
static CfgNode *first_pending(Walker *walker, const CfgNode *loop) {
    CfgNode *first = NULL;
    VECTOR_EACH (state, &walker->pending)
        if ((!loop || (state->node->position > loop->position && state->node->position < loop->loop_end)) &&
            (!first || cfg_precedes(walker->cfg, state->node, first)))
            first = state->node;
    return first;
}

static void run_pending(Walker *walker, const CfgNode *loop);

// What enters a loop elsewhere than at its header first runs on until it comes there.
static void run_loop(Walker *walker, CfgNode *header) {
    if (relation_choose_header(walker, header))
        return;
    RunningLoop approach = {header, walker->loop, .event = walker->loop ? walker->loop->event : NULL};
    walker->loop = &approach;
    run_pending(walker, header);
    walker->loop = approach.outer;
    VECTOR_EACH (state, &approach.again)
        VECTOR_PUSH(walker->terms->arena, &walker->pending, *state);
    if (join_pending(walker, header, true) && !walker_has_stopped(walker))
        relation_run_loop(walker, state_as_it_is(walker, header, walker->host->memory.reached));
}

static void run_pending(Walker *walker, const CfgNode *loop) {
    for (CfgNode *node; !walker_has_stopped(walker) && (node = first_pending(walker, loop));) {
        CfgNode *header = cfg_loop_within(node, loop);
        if (header)
            run_loop(walker, header);
        else if (join_pending(walker, node, false))
            walk(walker, node);
    }
}

FlowStateList walker_run_body(Walker *walker, CfgNode *header, const IrEvent *event) {
    RunningLoop loop = {header, walker->loop, .event = event};
    walker->loop = &loop;
    walk(walker, header);
    run_pending(walker, header);
    walker->loop = loop.outer;
    return loop.again;
}

FlowStateList walker_copy_states(Arena *arena, const FlowStateList *states) {
    return (FlowStateList){arena_copy(arena, states->items, states->count * sizeof(FlowState)), states->count,
                           states->count};
}

WalkerMark walker_mark(const Walker *walker) {
    Arena *arena = walker->terms->arena;
    const Flow *flow = walker->flow;
    const TermList *matched = &walker->counterparts->matched;
    const TermList *held = &walker->counterparts->held;
    WalkerMark mark = {.pending = walker_copy_states(arena, &walker->pending),
                       .returns = walker->returns.count,
                       .steps = walker->host->trace.count,
                       .accesses = walker->host->memory.accesses.count,
                       .faults = flow->run->faults.count,
                       .excesses = flow->stack->excesses.count,
                       .is_frame_closed = flow->stack->is_closed,
                       .lemmas = flow->image->lemmas.count,
                       .obligations = flow->claim->obligations.count,
                       .adoptions = adoption_mark(walker->host->nans),
                       .matched = arena_copy(arena, matched->items, matched->count * sizeof(Term *)),
                       .held = arena_copy(arena, held->items, held->count * sizeof(Term *))};
    for (const RunningLoop *loop = walker->loop; loop; loop = loop->outer)
        VECTOR_PUSH(arena, &mark.again, loop->again.count);
    return mark;
}

void walker_rewind(Walker *walker, const WalkerMark *mark) {
    Flow *flow = walker->flow;
    Memory *memory = &walker->host->memory;
    walker->pending = walker_copy_states(walker->terms->arena, &mark->pending);
    walker->returns.count = mark->returns;
    walker->host->trace.count = mark->steps;
    walker->host->last_float_step = walker->host->last_mode_step = memory->last_try = 0;
    FloatEnvironment *environment = &walker->host->environment;
    environment->last_use = environment->last_account = 0;
    while (environment->raised.count && VECTOR_LAST(&environment->raised).step >= mark->steps)
        environment->raised.count--;
    memory->accesses.count = memory->committed = mark->accesses;
    flow->run->faults.count = mark->faults;
    flow->stack->excesses.count = mark->excesses;
    flow->stack->is_closed = mark->is_frame_closed;
    flow->image->lemmas.count = mark->lemmas;
    flow->claim->obligations.count = mark->obligations;
    adoption_rewind(walker->host->nans, mark->adoptions);
    stack_rewind(flow->stack, mark->steps);
    tails_rewind(walker, mark->steps);
    while (flow->calls.count && VECTOR_LAST(&flow->calls).step >= mark->steps)
        flow->calls.count--;
    for (size_t i = 0; i < walker->counterparts->matched.count; i++) {
        walker->counterparts->matched.items[i] = mark->matched[i];
        walker->counterparts->held.items[i] = mark->held[i];
    }
    RunningLoop *loop = walker->loop;
    for (size_t i = 0; loop && i < mark->again.count; i++, loop = loop->outer)
        loop->again.count = mark->again.items[i];
}

static Walker create_walker(Flow *flow) {
    Registers *registers = &flow->run->registers;
    Walker walker = {.flow = flow,
                     .terms = registers->terms,
                     .host = &flow->run->host,
                     .counterparts = flow->run->host.memory.counterparts,
                     .bundles = bundles_create(flow),
                     .code = image_section(flow->image, flow->symbol->section)};
    VECTOR_EACH (file, &registers->target->files)
        for (unsigned i = 0; i < (*file)->cell_count; i++)
            VECTOR_PUSH(walker.terms->arena, &walker.cells,
                        (WalkerCell){&registers->files[(*file)->index][i], *file, i});
    walker.cfg = cfg_create(flow, walker.bundles);
    return walker;
}

void flow_run(Flow *flow) {
    Walker walker = create_walker(flow);
    Arena *arena = walker.terms->arena;
    if (flow->function->landing_pad)
        walker_note_defect(&walker, !transfer_takes_calls(bundle_at(walker.bundles, flow->symbol->offset)->transfer),
                           arena_format(arena, "it does not start with %s, which %s needs", flow->function->landing_pad,
                                        flow->function->protection));
    flow->run->registers.restate = walker.terms->diagrams ? sync_value : NULL;
    flow->run->registers.context = &walker;
    dynamic_enter(&walker);
    FlowState start = walker_save(&walker, NULL, term_truth(walker.terms, true));
    WalkerMark mark = walker_mark(&walker);
    do {
        walker_rewind(&walker, &mark);
        walker.surveys = (Map){0};
        start.node = cfg_prepare(walker.cfg);
        VECTOR_PUSH(arena, &walker.pending, start);
        run_pending(&walker, NULL);
    } while (cfg_has_changed(walker.cfg) && !flow->undecided && !host_must_stop(walker.host));
    bundles_finish(walker.bundles);
    flow->returned = sync_join(&walker, &walker.returns);
    if (flow->ir->entry && flow->returned.cells && !walker_has_stopped(&walker)) {
        walker_restore(&walker, &flow->returned);
        sync_place(&walker, term_truth(walker.terms, true));
        sync_require(&walker, &flow->ir_returned, "the code returns where the IR does not");
    }
    walker.host->memory.reached = NULL;
    flow->run->registers.restate = NULL;
}
