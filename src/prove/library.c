#include "prove/library.h"

#include "base/text.h"
#include "term/walk.h"

static bool is_open(const Term *leaf) {
    return leaf->op == TERM_APPLY && (text_starts_with(leaf->name, "libm.") || text_starts_with(leaf->name, "opaque."));
}

// An estimate is modelled as any function, but processors give one that is symmetric about zero.
static bool has_mirror_image(Terms *terms, const Term *leaf, const TermList *leaves) {
    if (leaf->op != TERM_APPLY || !text_equal(leaf->name, "rcp()"))
        return false;
    Term *operand = leaf->operands[0];
    Term *negated = term_xor(terms, operand, term_power_of_two(terms, operand->width, operand->width - 1));
    VECTOR_EACH (other, leaves)
        if ((*other)->op == TERM_APPLY && text_equal((*other)->name, leaf->name) && (*other)->operands[0] == negated)
            return true;
    return false;
}

const char *library_doubt(Terms *terms, Term *term) {
    TermList leaves = term_leaves(terms, term);
    VECTOR_EACH (leaf, &leaves) {
        if (has_mirror_image(terms, *leaf, &leaves))
            return "that depends on whether an estimate is symmetric about zero, which no manual says";
        if (!is_open(*leaf))
            continue;
        const char *name = strchr((*leaf)->name, '.') + 1;
        return arena_format(terms->arena, "that depends on the values of %.*s, which are not modelled",
                            (int)strcspn(name, ".("), name);
    }
    return NULL;
}
