#include "function/unwinding.h"

#include "function/parts.h"
#include "term/walk.h"

// A return address may be saved with a signature.
static bool is_signed_form(Terms *terms, Term *saved, Term *value) {
    return saved->op == TERM_APPLY && term_list_contains((TermList[]){term_leaves(terms, saved)}, value);
}

// Whether some slot of the frame holds the value. Registers are saved first, and at the top.
static Term *is_in_frame(const Walker *walker, Term *value) {
    Terms *terms = walker->terms;
    const Flow *flow = walker->flow;
    int64_t size = value->width / 8;
    TermList cases = {0};
    VECTOR_EACH (slot, &flow->stack->slots) {
        PartSource source = {flow->run, &flow->stack->region, range_address(terms, *slot)};
        for (int64_t offset = slot->size - size; offset >= 0; offset -= flow->return_address->width / 8) {
            Term *saved =
                memory_order(&walker->host->memory, parts_read_stack(source, (uint64_t)offset, (unsigned)size));
            if (saved == value || (value == flow->return_address && is_signed_form(terms, saved, value)))
                return term_truth(terms, true);
            VECTOR_PUSH(terms->arena, &cases, term_equal(terms, saved, value));
        }
    }
    return term_any(terms, &cases);
}

static void require_kept(const Walker *walker, Term *is_kept, const char *name) {
    Claim *claim = walker->flow->claim;
    claim_add(claim, (Obligation){claim->defined, is_kept,
                                  arena_format(walker->terms->arena, "%s is lost at a call that may unwind", name),
                                  NO_STEP, .doubt = "the unwind tables might recover it"});
}

void unwinding_require(const Walker *walker, const IrCall *call, Term *link) {
    Terms *terms = walker->terms;
    const Flow *flow = walker->flow;
    if (!call->may_unwind || flow->is_provisional)
        return;
    const Convention *convention = &flow->run->set->target->convention;
    for (size_t i = 0; i < flow->preserved->count; i++) {
        RegisterRef place = {convention->preserved.items[i].class, NULL, convention->preserved.items[i].number};
        Term *value = flow->preserved->items[i];
        Term *is_kept = term_equal(terms, registers_latest(&flow->run->registers, place, false), value);
        if (!term_is_ones(is_kept) && !link)
            is_kept = term_or(terms, is_kept, is_in_frame(walker, value));
        require_kept(walker, is_kept, registers_name(&flow->run->registers, place));
    }
    require_kept(walker,
                 link ? term_equal(terms, link, flow->return_address) : is_in_frame(walker, flow->return_address),
                 "the return address");
}
