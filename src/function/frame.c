#include "function/frame.h"

#include "function/variadic.h"
#include "ir/lifetimes.h"
#include "sem/epoch.h"
#include "sem/path.h"
#include "term/walk.h"

#include <stdlib.h>

// What speaks for a place.
enum {
    SAME_ACCESS = 1,
    SAME_CONSTANT = 4,
    SAME_VALUE = 30,
    SAME_INDEX = 1000,
    SAME_POINTER = 10000,
};

typedef struct {
    size_t variable;
    Term *address;
    uint64_t size;
    unsigned votes;
    size_t own_step; // Of the first accesses that voted for it.
    size_t machine_step;
    bool is_given; // To some callee, as the copy of a byval argument is.
} Site;

typedef VECTOR(Site) SiteList;

struct FrameLayout {
    Term *anchor; // Of the stack, in the run that found them.
    SiteList sites;
    bool has_overlap; // A likely place was not taken, since another alloca has it.
    bool is_final;    // A run with these found no more.
};

static const IrInstruction *alloca_of(const IrFunction *function, size_t variable) {
    VECTOR_EACH (instruction, &function->code.instructions)
        if (instruction->opcode == IR_ALLOCA && instruction->result == variable)
            return instruction;
    return NULL;
}

static ByteRange range_at(const Segment *segment, const Site *site) {
    return range_of(segment->terms, segment->machine->host.memory.regions, site->address, (unsigned)MAX(site->size, 1));
}

static bool overlap(const Segment *segment, const Site *a, const Site *b) {
    return !stack_are_apart(segment->flow.stack, range_at(segment, a), range_at(segment, b));
}

// A call that is not in tail position may overwrite the red zone.
static bool makes_calls(const IrFunction *function) {
    VECTOR_EACH (block, &function->blocks)
        for (size_t i = block->first; i < block->end; i++)
            if (function->code.instructions.items[i].opcode == IR_CALL &&
                !function->code.instructions.items[i].call->is_routine &&
                (i + 1 < block->end || !function->code.instructions.items[i].call->is_tail))
                return true;
    return false;
}

static bool is_placed(const FrameLayout *layout, size_t variable) {
    VECTOR_EACH (site, &layout->sites)
        if (site->variable == variable)
            return true;
    return false;
}

static bool may_hold(const Segment *segment, const IrInstruction *alloca, Term *address) {
    Stack *stack = segment->flow.stack;
    return stack_is_fixed(stack, address) &&
           term_is_zero(ir_is_misaligned(segment->terms, address, alloca->alignment)) &&
           term_is_ones(stack_is_below(stack, address, stack->region.base, 1 - (int64_t)MAX(alloca->size, 1)));
}

// Nothing is known yet of lifetimes, so these share no places.
static void add_hinted(Segment *segment, FrameLayout *layout, const AllocaHint *hint) {
    const IrInstruction *alloca = alloca_of(segment->function->ir, hint->variable);
    Site site = {hint->variable,
                 term_add_number(segment->terms, segment->flow.stack->region.base, -(int64_t)hint->depth),
                 alloca ? alloca->size : 0, .votes = SAME_POINTER};
    bool fits = alloca && !is_placed(layout, site.variable) && may_hold(segment, alloca, site.address);
    VECTOR_EACH (other, &layout->sites)
        fits = fits && !overlap(segment, &site, other);
    if (fits)
        VECTOR_PUSH(segment->terms->arena, &layout->sites, site);
}

void frame_apply(Segment *segment, const FrameLayout *found, const CodeHints *hints) {
    Terms *terms = segment->terms;
    const IrFunction *function = segment->function->ir;
    Stack *stack = segment->flow.stack;
    FrameLayout *layout = ARENA_NEW(terms->arena, FrameLayout);
    *layout = (FrameLayout){stack->region.anchor, .has_overlap = found && found->has_overlap,
                            .is_final = found && found->is_final};
    for (size_t i = 0; found && i < found->sites.count; i++) {
        Site site = found->sites.items[i];
        site.address = term_replace(terms, site.address, found->anchor, layout->anchor);
        VECTOR_PUSH(terms->arena, &layout->sites, site);
    }
    for (size_t i = 0; !found && !segment->passing.unsupported && i < function->parameters.count; i++) {
        const IrParameter *parameter = &function->parameters.items[i];
        if (parameter->copied)
            VECTOR_PUSH(terms->arena, &layout->sites,
                        (Site){parameter->variable,
                               term_add_number(terms, stack->region.base,
                                               (int64_t)segment->passing.parameters[i].items->offset),
                               type_size(parameter->copied, &segment->ir->layout), .votes = SAME_POINTER});
    }
    Site area = {.votes = SAME_POINTER};
    if (!found && variadic_fixed_area(segment, &area.variable, &area.address, &area.size))
        VECTOR_PUSH(terms->arena, &layout->sites, area);
    for (size_t i = 0; !found && !function->has_dynamic_frame && i < hints->allocas.count; i++)
        add_hinted(segment, layout, &hints->allocas.items[i]);
    segment->frame = layout;
    if (found && found->has_overlap)
        segment->place_doubt = "the code seems to give two allocas one place, which may be right if they take turns";
    if (!layout->sites.count)
        return;
    Term **addresses = segment->ir->options.placements =
        ARENA_ARRAY(terms->arena, Term *, function->code.variables.count);
    size_t *slots = ARENA_ARRAY(terms->arena, size_t, function->code.variables.count);
    bool has_calls = makes_calls(function);
    VECTOR_EACH (site, &layout->sites) {
        addresses[site->variable] = site->address;
        slots[site->variable] = site->variable;
        for (const Site *other = layout->sites.items; other < site; other++) {
            size_t theirs = slots[other->variable];
            for (const Site *each = layout->sites.items; each < site && overlap(segment, site, other); each++)
                slots[each->variable] = slots[each->variable] == theirs ? site->variable : slots[each->variable];
        }
        stack_add_object(stack, site->address, site->size, has_calls);
        VECTOR_PUSH(terms->arena, &segment->claim.allowances,
                    (Access){.address = site->address, .size = (unsigned)site->size, .guard = term_truth(terms, true)});
        if (site->votes < SAME_POINTER)
            segment->place_doubt = "the place of an alloca in the frame is only a guess";
    }
    segment->ir->options.slots = slots;
}

bool frame_is_open(const Segment *segment) {
    size_t unplaced = 0;
    VECTOR_EACH (instruction, &segment->function->ir->code.instructions)
        unplaced += instruction->opcode == IR_ALLOCA &&
                    !(segment->ir->options.placements && segment->ir->options.placements[instruction->result]);
    return unplaced && !segment->frame->is_final;
}

typedef struct {
    Segment *segment;
    const IrObject *object;
    const IrInstruction *alloca;
    Map sites; // Of the object, by address.
    VECTOR(Site *) all;
} Poll;

// The vote is for the place at which the IR's pointer would be the machine's.
static void vote(Poll *poll, Term *own, Term *machine, unsigned votes, const Access *by, const Access *like) {
    Terms *terms = poll->segment->terms;
    Regions *regions = poll->segment->ir->host.memory.regions;
    Term *fork = own->op == TERM_ITE && machine->op == TERM_ITE ? own->operands[0] : NULL;
    for (unsigned i = 1; fork && fork == machine->operands[0] && i <= 2; i++)
        if (regions_find(terms, regions, own->operands[i]).region == poll->object->region)
            vote(poll, own->operands[i], machine->operands[i], votes, by, like);
    Term *address = term_subtract(terms, machine, term_subtract(terms, own, poll->object->region->base));
    Site *site = map_get(&poll->sites, address);
    if (!site) {
        site = MAP_ENSURE(terms->arena, &poll->sites, address, Site);
        *site = (Site){poll->object->variable, address, poll->alloca->size, 0, by ? by->step : 0,
                       like ? like->step : 0,  false};
        Stack *stack = poll->segment->flow.stack;
        VECTOR_EACH (end, &stack->given)
            site->is_given |= stack_is_fixed(stack, address) && stack_is_fixed(stack, *end) &&
                              term_is_ones(stack_is_below(stack, address, *end, 0));
        if (may_hold(poll->segment, poll->alloca, address))
            VECTOR_PUSH(terms->arena, &poll->all, site);
    }
    site->votes += votes;
}

static bool points_into(const Poll *poll, const Host *host, Term *pointer, const Region *region) {
    return pointer->width == region->base->width &&
           regions_find(poll->segment->terms, host->memory.regions, pointer).region == region;
}

// The machine may have merged the IR's access with its neighbours.
static void vote_by_access(Poll *poll, const Access *own, const Access *machine) {
    Terms *terms = poll->segment->terms;
    bool is_fixed = stack_is_fixed(poll->segment->flow.stack, machine->range.base);
    if (is_fixed != (own->range.base == poll->object->region->base))
        return;
    if (!is_fixed || !own->is_store) {
        if (own->size == machine->size)
            vote(poll, own->address, machine->address, is_fixed ? SAME_ACCESS : SAME_INDEX, own, machine);
        return;
    }
    unsigned size = MIN(own->size, machine->size);
    for (unsigned at = 0; at + size <= MAX(own->size, machine->size); at += size) {
        unsigned in_own = own->size > size ? at : 0;
        Term *bytes = term_extract(terms, own->contents.bytes, 8 * in_own, 8 * size);
        bool is_same = bytes == term_extract(terms, machine->contents.bytes, 8 * (at - in_own), 8 * size);
        if (is_same || own->size == machine->size)
            vote(poll, term_add_number(terms, own->address, in_own),
                 term_add_number(terms, machine->address, at - in_own),
                 !is_same                  ? SAME_ACCESS
                 : term_is_constant(bytes) ? SAME_CONSTANT
                                           : SAME_VALUE,
                 own, machine);
    }
}

static void poll_object(Poll *poll) {
    Terms *terms = poll->segment->terms;
    const Host *ir = &poll->segment->ir->host;
    const Host *machine = &poll->segment->machine->host;
    const Region *region = poll->object->region;
    const Region *stack = &poll->segment->flow.stack->region;
    VECTOR_EACH (pair, &poll->segment->flow.arguments)
        if (points_into(poll, ir, pair->expected, region))
            vote(poll, pair->expected, pair->actual, SAME_POINTER, NULL, NULL);
    VECTOR_EACH (own, &ir->memory.accesses) {
        bool stores_it = own->is_store && points_into(poll, ir, own->contents.bytes, region);
        for (size_t i = 0; (stores_it || own->region == region) && i < machine->memory.accesses.count; i++) {
            const Access *like = &machine->memory.accesses.items[i];
            if (like->is_store != own->is_store || like->is_implied ||
                !epoch_may_be_same(terms, own->epoch, like->epoch) ||
                term_is_zero(path_given(terms, like->guard, own->guard)))
                continue;
            if (stores_it && points_into(poll, machine, like->contents.bytes, stack))
                vote(poll, own->contents.bytes, like->contents.bytes,
                     own->address == like->address ? SAME_INDEX : SAME_CONSTANT, own, like);
            if (own->region == region && (like->region == stack || like->is_lent))
                vote_by_access(poll, own, like);
        }
    }
}

static bool is_unlikely(const Site *site) {
    return site->is_given && site->votes < SAME_POINTER;
}

// Among equals, both sides are taken to come to their objects in the same order.
static int compare_sites(const void *left, const void *right) {
    const Site *a = *(Site *const *)left;
    const Site *b = *(Site *const *)right;
    if (is_unlikely(a) != is_unlikely(b))
        return is_unlikely(a) ? 1 : -1;
    if (a->votes != b->votes)
        return a->votes > b->votes ? -1 : 1;
    if (a->own_step != b->own_step)
        return a->own_step < b->own_step ? -1 : 1;
    if (a->machine_step != b->machine_step)
        return a->machine_step < b->machine_step ? -1 : 1;
    return (a->address->id > b->address->id) - (a->address->id < b->address->id);
}

static bool fits(const Segment *segment, const FrameLayout *layout, const Site *site) {
    VECTOR_EACH (other, &layout->sites)
        if (lifetimes_meet(segment->ir->lifetimes, site->variable, other->variable) && overlap(segment, site, other))
            return false;
    return true;
}

const FrameLayout *frame_improve(Segment *segment) {
    Arena *arena = segment->terms->arena;
    FrameLayout *layout = arena_copy(arena, segment->frame, sizeof(FrameLayout));
    Poll poll = {.segment = segment};
    VECTOR_EACH (object, &segment->ir->objects) {
        poll.object = object;
        poll.alloca = alloca_of(segment->function->ir, object->variable);
        poll.sites = (Map){0};
        if (!terms_are_spent(segment->terms))
            poll_object(&poll);
    }
    if (poll.all.count)
        qsort(poll.all.items, poll.all.count, sizeof(Site *), compare_sites);
    VECTOR_EACH (site, &poll.all) {
        if (is_placed(layout, (*site)->variable))
            continue;
        if (fits(segment, layout, *site))
            VECTOR_PUSH(arena, &layout->sites, **site);
        else
            layout->has_overlap = true;
    }
    layout->is_final = layout->sites.count == segment->frame->sites.count;
    return layout;
}
