#include "function/hints.h"

const HintIndex *hints_index(Arena *arena, const Function *function, const CodeHints *given) {
    if (!given->blocks.count || function->ir->has_dynamic_frame)
        return NULL;
    uint64_t size = VECTOR_LAST(&given->blocks).offset + 1;
    HintIndex hints = {ARENA_ARRAY(arena, const BlockHint *, size), size,
                       ARENA_ARRAY(arena, bool, function->ir->blocks.count)};
    // A block without code starts where the next one does, and gives way to it.
    VECTOR_EACH (block, &given->blocks)
        if (block->offset < size && block->block < function->ir->blocks.count)
            hints.by_offset[block->offset] = block;
    VECTOR_EACH (block, &given->blocks)
        if (hints_at(&hints, block->offset) == block)
            hints.is_hinted[block->block] = true;
    return arena_copy(arena, &hints, sizeof hints);
}
