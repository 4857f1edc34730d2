#include "function/relation.h"

#include "function/dynamic.h"
#include "function/inference.h"
#include "function/parts.h"
#include "function/sync.h"
#include "ir/blocks.h"
#include "sem/path.h"
#include "sem/path_diagram.h"

enum {
    MOST_PASSES = 6,
    MOST_CERTAIN_ROUNDS = 1024,
    EXTRA_ROUNDS = 2, // That an unrolled loop of the machine gets, since it may have been rotated or pipelined.
};

// Checks the relation where the machine comes to the header.
typedef struct {
    Walker *walker;
    Relation *relation;
    const IrValue *values; // Of the phis.
    bool is_entry;
    bool is_final; // Nothing is dropped any more.
    bool has_dropped;
    Term **actual; // For each place.
    VECTOR(Tracked *) failed;
} Edge;

static Term *all_lanes_hold(Terms *terms, const Comparison *comparison) {
    unsigned width = comparison->expected->width / comparison->poison->width;
    TermList lanes = {0};
    for (unsigned i = 0; i < comparison->poison->width; i++)
        VECTOR_PUSH(terms->arena, &lanes,
                    term_or(terms, term_bit(terms, comparison->poison, i),
                            term_equal(terms, term_lane(terms, comparison->expected, width, i),
                                       term_lane(terms, comparison->actual, width, i))));
    return term_all(terms, &lanes);
}

// Requires it, unless it seems to be false and may be dropped. Returns whether it stays.
static bool keep(Edge *edge, Comparison comparison, bool may_drop) {
    Terms *terms = edge->walker->terms;
    Claim *claim = edge->walker->flow->claim;
    if (comparison.expected == comparison.actual)
        return true;
    AnswerKind kind = ANSWER_UNKNOWN;
    if (may_drop && !edge->is_final)
        kind = lemmas_decide(claim->lemmas, claim->place.reached, all_lanes_hold(terms, &comparison),
                             comparison.expected, comparison.actual);
    if (kind == ANSWER_UNKNOWN)
        claim_compare(claim, comparison,
                      arena_format(terms->arena, "%s is not where the loop's invariant has it", comparison.name));
    edge->has_dropped |= kind == ANSWER_SATISFIABLE;
    return kind != ANSWER_SATISFIABLE;
}

static bool keep_equal(Edge *edge, const Tracked *tracked, Term *expected, Term *actual) {
    const char *name = tracked->place.cell ? tracked->place.cell->name : "a slot of the stack";
    return keep(edge, (Comparison){name, expected, actual, term_truth(edge->walker->terms, false), NULL}, true);
}

static void drop_head(Tracked *tracked) {
    tracked->head = tracked->others.count ? tracked->others.items[--tracked->others.count] : (Head){0};
}

static void check_place(Edge *edge, Tracked *tracked, Term *actual) {
    Terms *terms = edge->walker->terms;
    Head *head = &tracked->head;
    Term *low_bits = head->width ? term_extract(terms, actual, 0, head->width) : NULL;
    for (unsigned i = 0, low = 0, width = 0; inference_field(tracked, i, &low, &width); i++) {
        bool is_sign = head->signs >> i & 1;
        if (!width || (!is_sign && (!(tracked->kept >> i & 1) || actual == tracked->entry)))
            continue;
        Term *expected = is_sign ? term_fill(terms, term_sign(terms, low_bits), width)
                                 : term_extract(terms, tracked->entry, low, width);
        if (!keep_equal(edge, tracked, expected, term_extract(terms, actual, low, width)))
            *(is_sign ? &head->signs : &tracked->kept) &= ~(1U << i);
    }
    if (!head->step || edge->is_entry)
        return;
    Term *current = term_extract(terms, inference_value(edge->relation, tracked), 0, head->width);
    if (!keep_equal(edge, tracked, term_add(terms, current, head->step), low_bits))
        drop_head(tracked);
}

static bool holds_member(const Tracked *tracked, size_t phi, size_t member) {
    return tracked->head.width && !tracked->head.step && tracked->head.phi == phi && tracked->head.member == member;
}

static Term *phi_in(Terms *terms, const Head *head, Term *contents) {
    Term *bits = term_extract(terms, contents, 0, head->width);
    return head->distance ? term_subtract(terms, bits, head->distance) : bits;
}

// One bit for each lane that the head has some of.
static Term *poison_of(Terms *terms, Term *poison, unsigned lane_width, const Head *head) {
    return term_extract(terms, poison, head->low / lane_width, MAX(head->width / lane_width, 1));
}

// Where the IR's value is poison, the phi goes on with what the machine has. So its copies must agree even then.
static void check_member(Edge *edge, size_t phi, size_t member, IrValue value) {
    Terms *terms = edge->walker->terms;
    Tracked *places = edge->relation->places.items;
    VECTOR(size_t) holders = {0};
    bool has_copies = false;
    Term *held = term_number(terms, value.bits->width, 0);
    for (size_t i = 0; i < edge->relation->places.count; i++) {
        if (!holds_member(&places[i], phi, member))
            continue;
        VECTOR_EACH (other, &holders)
            has_copies |= places[*other].head.low == places[i].head.low;
        VECTOR_PUSH(terms->arena, &holders, i);
        held = term_insert(terms, held, places[i].head.low, phi_in(terms, &places[i].head, edge->actual[i]));
    }
    const char *name = edge->relation->loop->phis.items[phi].name;
    Comparison whole =
        claim_settle(edge->walker->flow->claim, (Comparison){name, value.bits, held, value.poison, NULL});
    // A copy can be judged only against holders that are right.
    size_t failed = edge->failed.count;
    for (int is_copy = 0; is_copy <= 1 && edge->failed.count == failed; is_copy++) {
        VECTOR_EACH (index, &holders) {
            Tracked *tracked = &places[*index];
            const Head *head = &tracked->head;
            Term *poison = poison_of(terms, whole.poison, value.type->shape.lane_width, head);
            Comparison piece = {name, term_extract(terms, is_copy ? held : whole.expected, head->low, head->width),
                                phi_in(terms, head, edge->actual[*index]), is_copy ? term_not(terms, poison) : poison,
                                NULL};
            bool is_sure = head->score >= SURE_SCORE && !tracked->others.count && !has_copies;
            if (!term_is_ones(piece.poison) && !keep(edge, piece, !is_sure))
                VECTOR_PUSH(terms->arena, &edge->failed, tracked);
        }
    }
}

// Returns whether the relation is as it was. The machine is at the header.
static bool check_edge(Edge edge) {
    Arena *arena = edge.walker->terms->arena;
    Relation *relation = edge.relation;
    sync_place(edge.walker, term_truth(relation->terms, true));
    edge.actual = ARENA_ARRAY(arena, Term *, relation->places.count);
    for (size_t i = 0; i < relation->places.count; i++) {
        const Tracked *tracked = &relation->places.items[i];
        if (tracked->kept || tracked->head.width)
            edge.actual[i] = edge.is_entry ? tracked->entry : survey_read(edge.walker, tracked->place);
    }
    for (size_t i = 0; edge.values && i < relation->loop->phis.count; i++) {
        MemberList members = part_members(arena, edge.values[i]);
        for (size_t j = 0; j < members.count; j++)
            check_member(&edge, i, j, members.items[j]);
    }
    for (size_t i = 0; i < relation->places.count; i++)
        if (edge.actual[i])
            check_place(&edge, &relation->places.items[i], edge.actual[i]);
    // One that has another head to try may well be why the others failed.
    bool has_choice = false;
    VECTOR_EACH (tracked, &edge.failed)
        has_choice |= (*tracked)->others.count > 0;
    VECTOR_EACH (tracked, &edge.failed)
        if ((*tracked)->others.count || !has_choice || edge.is_entry)
            drop_head(*tracked);
    return !edge.has_dropped;
}

static void start_iteration(Walker *walker, Relation *relation) {
    MachinePlaceList places = {0};
    TermList values = {0};
    VECTOR_EACH (tracked, &relation->places) {
        VECTOR_PUSH(walker->terms->arena, &places, tracked->place);
        VECTOR_PUSH(walker->terms->arena, &values, inference_value(relation, tracked));
    }
    survey_write(walker, &places, values.items);
}

// Returns whether the relation held. The machine is then where it goes round, if it does.
static bool run_pass(Walker *walker, const FlowState *entry, Relation *relation, bool is_final) {
    const IrEvent *loop = relation->loop;
    walker_restore(walker, entry);
    if (!check_edge((Edge){walker, relation, loop->before.values, true, is_final, .has_dropped = false}))
        return false;
    sync_pass(walker, loop);
    start_iteration(walker, relation);
    FlowStateList again = walker_run_body(walker, entry->node, loop);
    if (!again.count || walker_has_stopped(walker))
        return true;
    RunningLoop running = {entry->node, walker->loop, .event = loop};
    if (!loop->ways_round.count) {
        again.items[0] = sync_join(walker, &again);
        again.count = again.items[0].cells != NULL;
    }
    walker->loop = &running;
    bool holds = true;
    for (const FlowState *state = again.items; holds && state < again.items + again.count; state++) {
        walker_restore(walker, state);
        IrArrival way = sync_way(walker, &loop->ways_round, &loop->again);
        holds = check_edge((Edge){walker, relation, way.values, false, is_final, .has_dropped = false});
        if (holds) {
            sync_require(walker, &way, "the code goes round a loop where the IR does not");
            dynamic_require_freed(walker, loop);
        }
    }
    walker->loop = running.outer;
    return holds;
}

// Returns whether it has changed the graph, since the code's loop does not start where the IR's does.
static bool moves_header(Walker *walker, const FlowState *entry, const IrEvent *loop, Term *reached) {
    if (lemmas_prove(walker->flow->lemmas, entry->reached, loop->before.reached))
        return reached != loop->before.reached && cfg_merge_across(walker->cfg, entry->node);
    return path_implies(walker->terms, loop->before.reached, entry->reached) && cfg_rotate(walker->cfg, entry->node);
}

static void restate_choices(Walker *walker, FlowState *state) {
    state->cells = arena_copy(walker->terms->arena, state->cells, walker->cells.count * sizeof(Term *));
    for (size_t i = 0; i < walker->cells.count; i++)
        if (state->cells[i] && walker->cells.items[i].file->role == FILE_DATA &&
            path_find_choice(walker->terms, state->cells[i]))
            state->cells[i] = sync_value(walker, state->cells[i]);
}

static void run_with(Walker *walker, FlowState entry, const IrEvent *loop) {
    bool is_hinted = walker_hint(walker, entry.node);
    Term *reached = is_hinted ? sync_path_by_ways(walker, loop, &(FlowStateList){&entry, 1, 1})
                              : sync_path(walker, loop->before.reached);
    if (!is_hinted && moves_header(walker, &entry, loop, reached))
        return;
    sync_place(walker, term_truth(walker->terms, true));
    sync_require(walker, &loop->before, "the code starts a loop where the IR does not");
    entry.reached = reached;
    if (!is_hinted)
        restate_choices(walker, &entry);
    Relation relation = inference_guess(walker, &entry, loop);
    WalkerMark mark = walker_mark(walker);
    for (unsigned pass = 1; !walker_has_stopped(walker) && !run_pass(walker, &entry, &relation, pass == MOST_PASSES);
         pass++)
        walker_rewind(walker, &mark);
}

// The survey of an outer loop needs only to know what this one may change.
static void run_in_survey(Walker *walker, const FlowState *entry) {
    Terms *terms = walker->terms;
    Relation relation = inference_guess(walker, entry, NULL);
    start_iteration(walker, &relation);
    Map *definitions = &walker->survey->definitions;
    Map images = {0};
    Term *is_first = term_variable(terms, VARIABLE_INPUT, 1, "the first iteration");
    map_put(terms->arena, definitions, relation.iteration, term_number(terms, relation.iteration->width, 0));
    VECTOR_EACH (tracked, &relation.places) {
        if (tracked->junk) {
            map_put(terms->arena, definitions, tracked->junk, tracked->entry);
            map_put(terms->arena, &walker->survey->likely, tracked->junk,
                    term_ite(terms, is_first, tracked->entry, inference_second_value(&relation, tracked, &images)));
        }
        if (tracked->surveyed && tracked->surveyed->is_live)
            VECTOR_PUSH(terms->arena, &walker->survey->used, tracked->entry);
    }
    survey_forget_memory(walker);
    walker_run_body(walker, entry->node, NULL);
}

// A round that is certain to follow is not counted.
static void unroll(Walker *walker, FlowState state) {
    Claim *claim = walker->flow->claim;
    const IrEvent *around = walker->loop ? walker->loop->event : NULL;
    unsigned left = walker->flow->ir->options.unrolling + EXTRA_ROUNDS;
    for (unsigned certain = 0; state.cells && left && !walker_has_stopped(walker);) {
        walker_restore(walker, &state);
        FlowStateList again = walker_run_body(walker, state.node, around);
        Term *before = state.reached;
        state = sync_join(walker, &again);
        left -= state.reached != before || ++certain > MOST_CERTAIN_ROUNDS;
    }
    if (!state.cells || walker_has_stopped(walker))
        return;
    walker_restore(walker, &state);
    if (!claim->lemmas) {
        if (!lemmas_prove(walker->flow->lemmas, state.reached, term_truth(walker->terms, false)))
            host_refuse(walker->host, "a loop that the IR does not have");
        return;
    }
    sync_place(walker, term_truth(walker->terms, true));
    claim_add(claim, (Obligation){claim->defined, term_truth(walker->terms, false),
                                  walker->flow->ir->options.unrolling ? BEYOND_UNROLLING
                                                                      : "a loop of the code matches none of the IR's",
                                  NO_STEP, .doubt = "that shows no bug"});
}

// A backend merges what comes before a loop with the like code at the end of its body, calls included.
static bool comes_to_loop_later(const Walker *walker, Term *reached) {
    const IrEvent *running = walker->loop ? walker->loop->event : NULL;
    VECTOR_EACH (event, &walker->flow->ir->events)
        if (ir_event_is_loop(*event) && (*event)->loop == running &&
            path_implies(walker->terms, (*event)->before.reached, reached))
            return true;
    return false;
}

static bool is_at_loop(Walker *walker, const FlowState *state) {
    walker_restore(walker, state);
    VECTOR_EACH (event, &walker->flow->ir->events)
        if (ir_event_is_loop(*event) && term_is_ones(sync_is_next(walker, &(*event)->before)))
            return true;
    return false;
}

bool relation_choose_header(Walker *walker, CfgNode *header) {
    const FlowState *best = NULL;
    bool has_others = false;
    VECTOR_EACH (state, &walker->pending)
        has_others |= state->node->loop == header && state->node != header;
    VECTOR_EACH (state, &walker->pending)
        if (has_others && !walker->survey && state->node->loop == header && (!best || state->node == header) &&
            is_at_loop(walker, state))
            best = state;
    return best && best->node != header && cfg_move_header(walker->cfg, header, best->node);
}

void relation_run_loop(Walker *walker, FlowState entry) {
    if (walker->survey) {
        run_in_survey(walker, &entry);
        return;
    }
    walker_restore(walker, &entry);
    const BlockHint *hint = walker_hint(walker, entry.node);
    EventList loops = {0};
    VECTOR_EACH (event, &walker->flow->ir->events)
        if (ir_event_is_loop(*event) && (!hint || (*event)->before.block == hint->block))
            VECTOR_PUSH(walker->terms->arena, &loops, *event);
    loops = sync_narrow(walker, loops);
    if (loops.count) {
        walker->flow->stack->is_closed = true;
        run_with(walker, entry, loops.items[0]);
    } else if (!comes_to_loop_later(walker, entry.reached) || !cfg_rotate(walker->cfg, entry.node)) {
        unroll(walker, entry);
    }
}

// Returns whether the relation is as it was.
static bool check_ways_in(Walker *walker, Relation *relation, const FlowStateList *states, bool is_final) {
    const IrEvent *join = relation->loop;
    bool holds = true;
    VECTOR_EACH (state, states) {
        walker_restore(walker, state);
        VECTOR_EACH (tracked, &relation->places)
            if (tracked->head.width)
                tracked->entry = survey_read(walker, tracked->place);
        IrArrival way = sync_way(walker, &join->ways_in, &join->before);
        holds &= check_edge((Edge){walker, relation, way.values, true, is_final, .has_dropped = false});
    }
    return holds;
}

void relation_pass_join(Walker *walker, const IrEvent *join, const BlockHint *hint, const FlowStateList *states) {
    walker->flow->stack->is_closed = true;
    VECTOR_EACH (state, states) {
        state->reached = merges_path(walker->flow->merges, state->reached);
        walker_restore(walker, state);
        IrArrival way = sync_way(walker, &join->ways_in, &join->before);
        sync_place(walker, term_truth(walker->terms, true));
        sync_require(walker, &way, "the code comes to a block where the IR does not");
    }
    FlowState merged = walker_join(walker, (FlowStateList[]){walker_copy_states(walker->terms->arena, states)});
    walker_restore(walker, &merged);
    Relation relation = inference_at_join(walker, join, hint);
    for (unsigned pass = 1; !check_ways_in(walker, &relation, states, pass == MOST_PASSES);)
        pass++;
    walker_restore(walker, &merged);
    VECTOR_EACH (tracked, &relation.places)
        tracked->entry = survey_read(walker, tracked->place);
    walker->host->memory.reached = sync_path_by_ways(walker, join, states);
    sync_pass(walker, join);
    start_iteration(walker, &relation);
}
