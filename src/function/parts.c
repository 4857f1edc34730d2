#include "function/parts.h"

static void add_members(Arena *arena, IrValue value, MemberList *members) {
    if (value.bits)
        VECTOR_PUSH(arena, members, value);
    for (uint64_t i = 0; value.members && i < type_member_count(value.type); i++)
        add_members(arena, value.members[i], members);
}

MemberList part_members(Arena *arena, IrValue value) {
    MemberList members = {0};
    add_members(arena, value, &members);
    return members;
}

// A register that is made of narrower ones is reversed one doubleword at a time.
static unsigned field_offset(const Part *part, unsigned index) {
    unsigned lane_width = part->carrier.lane_width;
    unsigned cell_width = part->place.class ? part->place.class->file->cell_width : 0;
    unsigned group = MIN(shape_width(part->carrier), MAX(cell_width, WORD_BITS)) / lane_width;
    return (part->is_reversed && part->place.class ? index ^ (group - 1) : index) * lane_width;
}

static Term *extended(Terms *terms, const Part *part, Term *field) {
    if (part->extension == EXTEND_NONE)
        return field;
    return (part->extension == EXTEND_SIGN ? term_sign_extend : term_zero_extend)(terms, field, part->extended_width);
}

Term *part_contents(Terms *terms, const Part *part, Term *value, Term *arbitrary) {
    if (part->width == part->carrier.lane_width && part->count > 1 && !part->is_reversed)
        return term_insert(terms, arbitrary, 0, term_extract(terms, value, part->low, part->count * part->width));
    for (unsigned i = 0; i < part->count; i++) {
        Term *field = term_extract(terms, value, part->low + i * part->width, part->width);
        arbitrary = term_insert(terms, arbitrary, field_offset(part, i), extended(terms, part, field));
    }
    return arbitrary;
}

Term *part_bytes(const Memory *memory, const Part *part, Term *bits) {
    TermList lanes = {0};
    for (unsigned i = 0; i < part->carrier.lanes; i++)
        VECTOR_PUSH(memory->terms->arena, &lanes,
                    memory_order(memory, term_lane(memory->terms, bits, part->carrier.lane_width, i)));
    return term_concat_list(memory->terms, &lanes);
}

Term *parts_read_stack(PartSource source, uint64_t offset, unsigned size) {
    const Memory *memory = &source.run->host.memory;
    Term *address = term_add_number(memory->terms, source.pointer, (int64_t)offset);
    ByteRange range = range_of(memory->terms, memory->regions, address, size);
    // A tail call may pass on a byval argument where it lies, and its bytes are ordinary memory.
    bool is_lent = source.stack->is_lent && source.stack->is_lent(source.stack, &range);
    Term *bytes = (is_lent ? memory_peek(memory, range) : memory_contents_at(memory, source.stack, range, NULL)).bytes;
    return range.size == size
               ? bytes
               : term_concat(memory->terms, bytes, parts_read_stack(source, offset + range.size, size - range.size));
}

static Term *contents_of(PartSource source, const Part *part) {
    if (part->place.class)
        return registers_latest(&source.run->registers, part->place, false);
    return part_bytes(&source.run->host.memory, part,
                      parts_read_stack(source, part->offset, shape_width(part->carrier) / 8));
}

Term *parts_read(PartSource source, const PartList *parts, size_t member, unsigned width) {
    Terms *terms = source.run->registers.terms;
    Term *bits = term_number(terms, width, 0);
    VECTOR_EACH (part, parts) {
        if (part->member != member || !part->count)
            continue;
        Term *contents = contents_of(source, part);
        TermList fields = {0};
        for (unsigned i = 0; i < part->count; i++)
            VECTOR_PUSH(terms->arena, &fields, term_extract(terms, contents, field_offset(part, i), part->width));
        bits = term_insert(terms, bits, part->low, term_concat_list(terms, &fields));
    }
    return bits;
}

static void require_extended(Claim *claim, PartSource source, const Part *part, Term *is_open, const char *name) {
    Terms *terms = claim->terms;
    Term *contents = contents_of(source, part);
    Term *field = term_extract(terms, contents, field_offset(part, 0), part->width);
    claim_compare(claim,
                  (Comparison){name, extended(terms, part, field),
                               term_extract(terms, contents, 0, part->extended_width), is_open, NULL},
                  arena_format(terms->arena, "%s is not extended as its attribute promises", name));
}

void parts_require(Claim *claim, PartSource source, const PartList *parts, IrValue value, const char *name,
                   Term *happens) {
    Terms *terms = claim->terms;
    MemberList members = part_members(terms->arena, value);
    for (size_t i = 0; i < members.count; i++) {
        IrValue member = members.items[i];
        const char *own = value.bits ? name : arena_format(terms->arena, "member %zu of %s", i, name);
        Term *actual = parts_read(source, parts, i, member.bits->width);
        claim_require_result(claim, (Comparison){own, member.bits, actual, member.poison, NULL}, happens);
        VECTOR_EACH (part, parts)
            if (part->member == i && part->count && part->extension != EXTEND_NONE)
                require_extended(claim, source, part, term_or(terms, member.poison, term_not(terms, happens)), own);
    }
}
