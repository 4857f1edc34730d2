// Matches places with phis, as the compiler's hints say.
#include "function/inference.h"

#include "function/parts.h"
#include "sem/path.h"

// The bits of the hint's phi that start at the place's lowest bit. Its width is 0 if there are none.
static Head hinted_head(Walker *walker, const Relation *relation, const PhiHint *hint, MachinePlace place) {
    Terms *terms = walker->terms;
    uint64_t skipped = 0;
    if (hint->file ? hint->index >= hint->file->cell_count ||
                         place.cell != registers_cell(&walker->flow->run->registers, hint->file, (unsigned)hint->index)
                   : place.cell != NULL)
        return (Head){0};
    if (!hint->file) {
        Term *start = term_add_number(terms, stack_pointer(walker->flow->stack), (int64_t)hint->index);
        ByteRange slot = range_of(terms, walker->host->memory.regions, start, 1);
        skipped = slot.base == place.slot.base ? 8 * (uint64_t)(place.slot.offset - slot.offset) : UINT64_MAX;
    }
    if (skipped >= hint->width || hint->phi >= relation->loop->phis.count)
        return (Head){0};
    const IrPhi *phi = &relation->loop->phis.items[hint->phi];
    MemberList members = part_members(terms->arena, phi->value);
    Head head = {MIN(place.width, hint->width - (unsigned)skipped),
                 phi->step,
                 phi->leader ? phi->leader - 1 : hint->phi,
                 hint->member,
                 hint->low + (unsigned)skipped,
                 .distance = phi->distance};
    if (head.member >= members.count)
        return (Head){0};
    Shape shape = members.items[head.member].type->shape;
    bool is_in_one_lane = head.low % shape.lane_width + head.width <= shape.lane_width;
    bool is_whole_lanes = head.low % shape.lane_width == 0 && head.width % shape.lane_width == 0;
    bool fits = phi->step || phi->leader ? !head.low && head.width == shape_width(shape)
                                         : (uint64_t)head.low + head.width <= shape_width(shape);
    return fits && (is_in_one_lane || is_whole_lanes) ? head : (Head){0};
}

// A counter that starts with the IR's own term has the IR's term in every iteration.
static void start_like_ir(Walker *walker, Tracked *tracked, IrValue first) {
    Terms *terms = walker->terms;
    Term *own = term_extract(terms, tracked->entry, 0, tracked->head.width);
    if (lemmas_prove_equal(walker->flow->lemmas, walker->host->memory.reached, own, first.bits))
        tracked->entry = term_insert(terms, tracked->entry, 0, first.bits);
}

void inference_follow_hints(Walker *walker, Relation *relation, const BlockHint *block) {
    VECTOR_EACH (tracked, &relation->places) {
        VECTOR_EACH (hint, &block->phis) {
            Head head = hinted_head(walker, relation, hint, tracked->place);
            if (!head.width)
                continue;
            // The place of a phi that is not used may have been given to another.
            if (tracked->head.width)
                VECTOR_PUSH(walker->terms->arena, &tracked->others, tracked->head);
            tracked->head = head;
            tracked->kept = 0;
            if (head.step)
                start_like_ir(walker, tracked, relation->loop->before.values[hint->phi]);
        }
    }
}

// A register may still have what was stored to a phi's slot, or was copied to its register, on every path. It is taken
// for the widest such phi.
static Head head_of_copy(const Relation *relation, const Tracked *copy) {
    Terms *terms = relation->terms;
    Head best = {0};
    VECTOR_EACH (holder, &relation->places) {
        unsigned width = holder->head.width;
        Term *merged =
            width > best.width && width <= copy->place.width ? term_extract(terms, holder->entry, 0, width) : NULL;
        if (merged && path_find_choice(terms, merged) && term_extract(terms, copy->entry, 0, width) == merged)
            best = holder->head;
    }
    return best;
}

void inference_find_copies(Relation *relation) {
    VECTOR_EACH (tracked, &relation->places)
        if (!tracked->head.width && tracked->place.cell)
            tracked->head = head_of_copy(relation, tracked);
}
