#include "function/jumps.h"

#include "function/calls.h"
#include "function/outlined.h"
#include "function/routines.h"
#include "sem/counterpart.h"
#include "sem/path.h"
#include "term/names.h"
#include "term/walk.h"

enum {
    MOST_TARGETS = 512, // Of one jump.
};

static bool is_tracked(const Walker *walker) {
    return walker->flow->function->tracks_jumps && transfer_is_tracked_jump(walker->running->bundle->transfer);
}

static void arrive(Walker *walker, CfgNode *node, Term *reached) {
    FlowStateList *list = &walker->pending;
    for (RunningLoop *loop = walker->loop; loop; loop = loop->outer)
        list = loop->header == node ? &loop->again : list;
    VECTOR_PUSH(walker->terms->arena, list, walker_save(walker, node, reached));
}

void jumps_go_to(Walker *walker, uint64_t offset, Term *reached) {
    if (outlined_resume(walker, offset, reached))
        return;
    if (is_tracked(walker) && flow_contains(walker->flow, offset) && !term_is_zero(reached))
        walker_note_defect(walker, bundle_at(walker->bundles, offset)->transfer != TRANSFER_LANDING_PAD,
                           arena_format(walker->terms->arena,
                                        "an indirect jump that is tracked has no landing pad, which %s needs",
                                        walker->flow->function->protection));
    bundle_note_step(walker->bundles, walker->running->bundle, offset, reached);
    if (!flow_contains(walker->flow, offset))
        walker_fault(walker, reached, "it runs out of the function");
    else if (!term_is_zero(reached))
        arrive(walker, cfg_node(walker->cfg, offset, walker->running->is_computed ? walker->running : NULL), reached);
}

static bool selects(const Term *term) {
    bool is_logic = term->op == TERM_NOT || term->op == TERM_AND || term->op == TERM_XOR || term->op == TERM_ITE;
    return term->op == TERM_LOOKUP || premises_is_atom(term) || (term->width == 1 && !is_logic && term->count);
}

// What decides the offset in the terms of the IR's switch: a table's index or some of its bits. Or else the offset.
static Term *selector_of(Terms *terms, Term *offset) {
    TermList bits = {0};
    VECTOR_EACH (term, (TermList[]){term_collect_until(terms, offset, &(Map){0}, selects)}) {
        if ((*term)->op == TERM_LOOKUP)
            return (*term)->operands[0];
        if (selects(*term) && (*term)->width > 1)
            return offset;
        if (selects(*term))
            VECTOR_PUSH(terms->arena, &bits, *term);
    }
    return bits.count && bits.count < bits_needed(MOST_TARGETS) ? term_concat_list(terms, &bits) : offset;
}

// The part of the path that is about the same values as the term.
static Term *path_about(const Walker *walker, Term *reached, Term *term) {
    TermList literals = {0};
    VECTOR_EACH (literal, path_literals(walker->terms, reached))
        if (premises_share_an_atom(walker->flow->premises, *literal, term))
            VECTOR_PUSH(walker->terms->arena, &literals, *literal);
    return term_all(walker->terms, &literals);
}

// The solver only proposes the targets. That there are no others is left for the claim to prove.
static void follow_computed(Walker *walker, Term *offset, Term *reached) {
    Terms *terms = walker->terms;
    const Flow *flow = walker->flow;
    Term *selector = selector_of(terms, offset);
    Term *left = path_about(walker, reached, offset);
    Term *is_followed = term_truth(terms, false);
    bool is_checked = !term_is_ones(left);
    bool has_premises = false;
    for (unsigned count = 0; count < MOST_TARGETS; count++) {
        Term *roots[] = {left, offset, selector};
        for (size_t i = 0; has_premises && i < COUNT_OF(roots); i++)
            roots[i] = names_expand(terms, roots[i]);
        Search search = search_create(flow->solver, terms, flow->deadline);
        Answer answer = search_model(&search, roots[0]);
        search_charge(&search);
        if (answer.kind == ANSWER_UNKNOWN)
            walker->flow->undecided = answer.reason;
        if (answer.kind != ANSWER_SATISFIABLE)
            break;
        Evaluator *evaluator = evaluator_create(terms, roots, COUNT_OF(roots));
        evaluator_load(evaluator, &answer.model);
        evaluator_run(evaluator);
        uint64_t target = evaluator_value(evaluator, roots[1]).words[0];
        Term *is_chosen = term_equal(terms, selector, term_constant(terms, evaluator_value(evaluator, roots[2])));
        if (!has_premises && (!flow_contains(flow, target) || !is_checked)) {
            Term *premises = premises_at(flow->premises, walker->host->memory.state.epoch);
            left = term_all(terms, &(TermList){(Term *[]){left, reached, premises, flow->claim->assumed,
                                                          image_assumptions(flow->image)},
                                               5, 0});
            has_premises = true;
            continue;
        }
        if (!flow_contains(flow, target))
            break;
        Term *is_target = term_equal_number(terms, offset, (int64_t)target);
        Term *taken = term_and(terms, reached, is_chosen);
        walker_fault(walker, term_and(terms, taken, term_not(terms, is_target)), "it jumps out of the function");
        jumps_go_to(walker, target, taken);
        left = term_and(terms, left, term_not(terms, is_chosen));
        is_followed = term_or(terms, is_followed, is_chosen);
        if (count + 1 == MOST_TARGETS)
            host_refuse(walker->host, "a jump with so many targets");
    }
    walker_fault(walker, term_and(terms, reached, term_not(terms, is_followed)), "it jumps out of the function");
}

// A table's entries are followed one by one. Those of other functions are for the claim to rule out.
static void follow_table(Walker *walker, Term *offset, Term *reached, unsigned *entries) {
    Terms *terms = walker->terms;
    Regions *regions = walker->host->memory.regions;
    Term *fork = regions_find(terms, regions, offset).fork;
    if (term_is_zero(reached))
        return;
    if (fork && ++*entries <= MOST_TARGETS) {
        for (int holds = 0; holds <= 1; holds++)
            follow_table(walker,
                         regions_simplify(terms, regions, term_replace(terms, offset, fork, term_truth(terms, holds))),
                         term_and(terms, reached, holds ? fork : term_not(terms, fork)), entries);
        return;
    }
    offset = image_plain_offset(walker->flow->image, offset, reached);
    // An entry that leads back would look like a loop, although it may belong to another table.
    if (!term_is_constant(offset))
        follow_computed(walker, offset, reached);
    else if (!flow_contains(walker->flow, offset->words[0]))
        walker_fault(walker, reached, "it jumps out of the function");
    else if (offset->words[0] > walker->running->bundle->offset ||
             !lemmas_prove(walker->flow->lemmas, reached, term_truth(terms, false)))
        jumps_go_to(walker, offset->words[0], reached);
}

// A survey takes a jump through a table to lead where it has been seen to.
static void follow_edges(Walker *walker, Term *offset, Term *reached) {
    Terms *terms = walker->terms;
    offset = image_plain_offset(walker->flow->image, offset, reached);
    for (size_t i = 0; i < walker->running->successors.count; i++) {
        uint64_t target = walker->running->successors.items[i]->bundle->offset;
        Term *is_target = term_equal_number(terms, offset, (int64_t)target);
        jumps_go_to(walker, target, term_and(terms, reached, is_target));
        reached = term_and(terms, reached, term_not(terms, is_target));
    }
}

// One that goes through the stack or the link register looks like a return to the graph and to a survey.
static bool may_be_label(const Walker *walker, Term *target) {
    return walker->flow->labels.count && walker->running->bundle->transfer != TRANSFER_RETURN &&
           (walker->running->is_computed || !walker->survey) &&
           !term_list_contains((TermList[]){term_leaves(walker->terms, target)}, walker->flow->return_address);
}

static void follow_labels(Walker *walker, Term *target, Term *reached) {
    Terms *terms = walker->terms;
    Term *left = reached;
    VECTOR_EACH (label, &walker->flow->labels) {
        Term *is_it = term_equal(terms, target, *label);
        jumps_go_to(walker,
                    regions_distance(terms, walker->host->memory.regions, *label, walker->code->region.base)->words[0],
                    term_and(terms, reached, is_it));
        left = term_and(terms, left, term_not(terms, is_it));
    }
    walker_fault(walker, left, "it jumps to none of its blocks");
}

static void go_back(Walker *walker, Term *target, Term *reached) {
    Terms *terms = walker->terms;
    walker_fault(walker,
                 term_and(terms, reached, term_not(terms, term_equal(terms, target, walker->flow->return_address))),
                 "it does not go back to its return address");
    if (!term_is_zero(reached))
        VECTOR_PUSH(terms->arena, &walker->returns, walker_save(walker, NULL, reached));
}

// The packet's other jumps start from the state before the call.
static void follow_call(Walker *walker, const Bundle *bundle, Term *target, Term *reached, bool is_tail) {
    FlowState before = walker_save(walker, NULL, walker->host->memory.reached);
    walker_restore(walker, (FlowState[]){walker_save(walker, NULL, reached)});
    uint64_t next = bundle->offset + bundle->size;
    is_tail = is_tail && !outlined_passes_call_on(walker, &next);
    CallEnd end = call_follow(walker, target, is_tail);
    // The code may end here if the IR is undefined once the callee has returned, which is in the next epoch.
    if (!is_tail && !term_is_zero(end.reached) && !flow_contains(walker->flow, next) && !walker->outlined)
        host_begin_step(walker->host, "the callee returns", VECTOR_LAST(&walker->host->trace).position);
    if (is_tail && !term_is_zero(end.reached))
        go_back(walker, end.return_address, end.reached);
    else if (!is_tail)
        jumps_go_to(walker, next, end.reached);
    walker_restore(walker, &before);
}

// It runs like one more instruction, after the packet that leads to it.
static void follow_helper(Walker *walker, const Bundle *helper, Term *reached) {
    MachineRun *run = walker->flow->run;
    MachineRun caller = *run;
    FlowState before = walker_save(walker, NULL, walker->host->memory.reached);
    walker_restore(walker, (FlowState[]){walker_save(walker, NULL, reached)});
    routine_enter_helper(walker);
    walker_execute(walker, reached, helper);
    run->jumps = caller.jumps;
    walker_restore(walker, &before);
}

// A call of sqrt is an event only where it fails.
static void follow_calls(Walker *walker, const Bundle *bundle, Term *target, Term *reached, bool is_tail) {
    Term *fails = call_root_fails(walker, target);
    if (!fails)
        follow_call(walker, bundle, target, reached, is_tail);
    for (int holds = 0; fails && holds <= 1; holds++) {
        Term *condition = holds ? fails : term_not(walker->terms, fails);
        if (!lemmas_prove(walker->flow->lemmas, reached, term_not(walker->terms, condition)))
            follow_call(walker, bundle, target, term_and(walker->terms, reached, condition), is_tail);
    }
}

// As a switch's table does, although all of its cases may lead on to one call through a pointer.
static bool stays_inside(const Walker *walker, Term *offset, Term *reached) {
    Terms *terms = walker->terms;
    const Flow *flow = walker->flow;
    size_t lemmas = flow->image->lemmas.count;
    Term *plain = image_plain_offset(flow->image, offset, reached);
    // This is only a question, so nothing is required of a table that leads to other sections.
    Term *is_elsewhere =
        flow->image->lemmas.count > lemmas ? VECTOR_LAST(&flow->image->lemmas).condition : term_truth(terms, false);
    flow->image->lemmas.count = lemmas;
    Term *past_entry = term_add_number(terms, plain, -(int64_t)flow->symbol->offset - 1);
    Term *size = term_number(terms, offset->width, (int64_t)(object_end(flow->symbol) - flow->symbol->offset - 1));
    return lemmas_insist(flow->lemmas, reached, term_less(terms, past_entry, size)) &&
           lemmas_insist(flow->lemmas, reached, term_not(terms, is_elsewhere));
}

void jumps_follow(Walker *walker, const Bundle *bundle, const Jump *jump, Term *reached) {
    Terms *terms = walker->terms;
    Regions *regions = walker->host->memory.regions;
    Term *target =
        regions_simplify(terms, regions, counterpart_narrow(&walker->host->memory, reached, jump->target, 0));
    Term *offset = regions_distance(terms, regions, target, walker->code->region.base);
    bool is_known = term_is_constant(offset);
    // A packet that returns may name a function for some other purpose.
    bool is_named = target != walker->flow->return_address && bundle_names_code(bundle);
    const Region *region = regions_find(terms, regions, target).region;
    bool returns = !is_known && (!region || region == &walker->flow->stack->region);
    if (returns && !jump->is_call && !is_named && may_be_label(walker, target)) {
        follow_labels(walker, target, reached);
        return;
    }
    bool leaves =
        is_known ? !flow_contains(walker->flow, offset->words[0]) &&
                       (offset->words[0] != object_end(walker->flow->symbol) || call_is_expected(walker, target) ||
                        outlined_at(walker, target))
                 : is_named || (bundle->transfer != TRANSFER_RETURN && target != walker->flow->return_address &&
                                (returns || term_is_constant(regions_distance(terms, regions, target, region->base))) &&
                                call_is_expected(walker, target));
    leaves = leaves || (!is_known && !returns && !jump->is_call && call_through_pointer_is_next(walker, reached) &&
                        !stays_inside(walker, offset, reached));
    const char *shadow = walker->flow->function->shadow_stack;
    if (jump->is_call || leaves) {
        if (shadow && bundle->transfer == TRANSFER_RETURN)
            walker_note_defect(walker, true,
                               arena_format(terms->arena, "it calls by a return, which %s forbids", shadow));
        const Bundle *helper = routine_helper_at(walker, target);
        const Symbol *outlined = outlined_at(walker, target);
        if (outlined)
            outlined_follow(walker, outlined, jump->is_call, reached);
        else if (helper)
            follow_helper(walker, helper, reached);
        else
            follow_calls(walker, bundle, target, reached, !jump->is_call);
        return;
    }
    if (shadow && returns != (bundle->transfer == TRANSFER_RETURN))
        walker_note_defect(
            walker, true,
            arena_format(terms->arena, "it returns by a jump or jumps by a return, which %s forbids", shadow));
    walker_note_defect(walker, returns && is_tracked(walker), "it returns by a jump that branch protection tracks");
    if (is_known)
        jumps_go_to(walker, offset->words[0], reached);
    else if (returns)
        go_back(walker, target, reached);
    else if (walker->survey)
        follow_edges(walker, offset, reached);
    else
        follow_table(walker, offset, reached, &(unsigned){0});
}
