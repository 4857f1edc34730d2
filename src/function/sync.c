#include "function/sync.h"

#include "function/tails.h"
#include "sem/epoch.h"
#include "sem/path.h"
#include "sem/path_diagram.h"
#include "term/walk.h"

#include <limits.h>

enum {
    MOST_BRANCHES_TRIED = 2,
};

Term *sync_is_next(const Walker *walker, const IrArrival *arrival) {
    Terms *terms = walker->terms;
    const Memory *memory = &walker->host->memory;
    if (!arrival->memory.epoch || !epoch_may_be_same(terms, memory->state.epoch, arrival->memory.epoch))
        return term_truth(terms, false);
    return term_and(terms, path_given(terms, memory->reached, arrival->reached),
                    epoch_same(terms, memory->reached, memory->state.epoch, arrival->memory.epoch));
}

EventList sync_narrow(const Walker *walker, EventList events) {
    Terms *terms = walker->terms;
    EventList possible = {0};
    VECTOR_EACH (event, &events) {
        Term *is_next = sync_is_next(walker, &(*event)->before);
        if (term_is_ones(is_next))
            return (EventList){event, 1, 1};
        if (!term_is_zero(is_next))
            VECTOR_PUSH(terms->arena, &possible, *event);
    }
    EventList left = {0};
    VECTOR_EACH (event, &possible) {
        bool is_only = !left.count && event == &VECTOR_LAST(&possible);
        Term *is_not_next = term_not(terms, sync_is_next(walker, &(*event)->before));
        if (is_only || lemmas_decide(walker->flow->lemmas, walker->host->memory.reached, is_not_next, NULL, NULL) !=
                           ANSWER_UNSATISFIABLE)
            VECTOR_PUSH(terms->arena, &left, *event);
    }
    return left;
}

IrArrival sync_way(const Walker *walker, const IrArrivalList *ways, const IrArrival *merged) {
    IrArrival found = *merged;
    VECTOR_EACH (way, ways) {
        if (!term_is_ones(sync_is_next(walker, way)))
            continue;
        found.reached = way->reached;
        found.values = way->values;
        found.memory = way->memory;
        break;
    }
    return found;
}

void sync_place(const Walker *walker, Term *condition) {
    const Memory *memory = &walker->host->memory;
    const IrEvent *loop = walker->loop ? walker->loop->event : NULL;
    walker->flow->claim->place = (ClaimPlace){memory->state.epoch, term_and(walker->terms, memory->reached, condition),
                                              loop ? loop->epoch->id : 0};
}

void sync_require(const Walker *walker, const IrArrival *arrival, const char *message) {
    Claim *claim = walker->flow->claim;
    claim_require(claim, claim->defined, sync_is_next(walker, arrival), NO_STEP, message);
    if (arrival->memory.epoch)
        claim_require_memory(claim, arrival->memory, arrival->accesses, arrival->is_dead);
}

// Off the machine's path, its epoch says nothing of which premises hold.
Term *sync_path(const Walker *walker, Term *reached) {
    Lemmas *lemmas = walker->flow->lemmas;
    Term *epoch = lemmas_move(lemmas, walker->flow->ir->entry);
    bool is_same = lemmas_prove(lemmas, reached, walker->host->memory.reached);
    lemmas_move(lemmas, epoch);
    return is_same ? reached : walker->host->memory.reached;
}

Term *sync_path_by_ways(const Walker *walker, const IrEvent *event, const FlowStateList *states) {
    Terms *terms = walker->terms;
    Lemmas *lemmas = walker->flow->lemmas;
    Term *epoch = lemmas_move(lemmas, walker->flow->ir->entry);
    bool is_same = event->ways_in.count;
    VECTOR_EACH (way, &event->ways_in) {
        TermList paths = {0};
        VECTOR_EACH (state, states)
            if (epoch_may_be_same(terms, state->memory.epoch, way->memory.epoch))
                VECTOR_PUSH(terms->arena, &paths, state->reached);
        is_same = is_same && (term_list_contains(&paths, way->reached) ||
                              lemmas_insist(lemmas, way->reached, term_any(terms, &paths)));
    }
    lemmas_move(lemmas, epoch);
    return is_same ? event->before.reached : walker->host->memory.reached;
}

void sync_pass(Walker *walker, const IrEvent *event) {
    Memory *memory = &walker->host->memory;
    memory->state.epoch = event->epoch;
    if (event->call)
        tails_note_call(walker, event);
    ir_event_write(walker->flow->ir, event, memory);
    lemmas_move(walker->flow->lemmas, event->epoch);
}

// The machine is likely to be at the IR's first branch that its path has not decided yet.
static Term *branch_here(const Walker *walker, Term *reached, Term *condition) {
    Terms *terms = walker->terms;
    Lemmas *lemmas = walker->flow->lemmas;
    unsigned tries = 0;
    VECTOR_EACH (branch, &walker->flow->ir->branches) {
        if (!epoch_may_be_same(terms, walker->host->memory.state.epoch, branch->epoch) ||
            !path_implies(terms, reached, branch->reached))
            continue;
        Term *own = path_given(terms, reached, branch->condition);
        Term *special = term_is_constant(own) ? own : path_specialise(terms, reached, own);
        if (term_is_constant(special) || !premises_share_an_atom(walker->flow->premises, special, condition))
            continue;
        Term *oriented = twins_orient(walker->flow->twins, special, condition);
        if (!oriented)
            continue;
        own = oriented == special ? own : term_not(terms, own);
        if (path_key(terms, oriented) == path_key(terms, condition))
            return own;
        if (lemmas_decide(lemmas, reached, term_equal(terms, condition, own), condition, own) == ANSWER_UNSATISFIABLE)
            return own;
        if (++tries == MOST_BRANCHES_TRIED)
            break;
    }
    return NULL;
}

Term *sync_branch(const Walker *walker, Term *reached, Term *condition) {
    Twins *twins = walker->flow->twins;
    if (walker->survey || twins_knows(twins, condition))
        return condition;
    Term *twin = twins_same(twins, condition);
    twin = twin || !walker->flow->ir->entry ? twin : branch_here(walker, reached, condition);
    return twin ? twin : twins_condition(twins, reached, condition);
}

Term *sync_value(void *context, Term *contents) {
    const Walker *walker = context;
    const Flow *flow = walker->flow;
    Term *reached = walker->host->memory.reached;
    if (walker->survey || !reached)
        return contents;
    contents = levels_restate(&flow->stack->levels, reached, contents);
    contents = merges_value(flow->merges, walker->host->memory.state.epoch, reached,
                            memory_named(&walker->host->memory, contents));
    return flow->is_provisional
               ? contents
               : twins_value(flow->twins, reached, contents, walker->host->memory.address_width == 32 ? 32 : UINT_MAX);
}

// x86's backend divides in 32 bits on a path of its own where the operands are small.
static void widen_divisions(const Walker *walker, FlowState *state) {
    Term *epoch = lemmas_move(walker->flow->lemmas, state->memory.epoch);
    for (size_t i = 0; i < walker->cells.count; i++) {
        Term *wide = state->cells[i] ? twins_division(walker->flow->twins, state->reached, state->cells[i]) : NULL;
        if (wide == state->cells[i])
            continue;
        state->cells = arena_copy(walker->terms->arena, state->cells, walker->cells.count * sizeof(Term *));
        state->cells[i] = wide;
    }
    lemmas_move(walker->flow->lemmas, epoch);
}

FlowState sync_join(Walker *walker, const FlowStateList *states) {
    Merges *merges = walker->flow->merges;
    if (walker->survey)
        return walker_join(walker, states);
    VECTOR_EACH (state, states)
        state->reached = merges_path(merges, state->reached);
    VECTOR_EACH (state, states)
        if (states->count > 1)
            widen_divisions(walker, state);
    size_t kept = 0;
    VECTOR_EACH (state, states)
        if (!term_is_zero(state->reached))
            states->items[kept++] = *state;
    FlowState state = walker_join(walker, &(FlowStateList){states->items, kept, kept});
    if (kept < 2)
        return state;
    state.reached = merges_path(merges, state.reached);
    // The epoch says which premises count, so it must be right even where they do not hold.
    if (state.memory.epoch)
        state.memory.epoch = merges_value(merges, NULL, state.reached, state.memory.epoch);
    return state;
}
