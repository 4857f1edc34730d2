#include "prove/branch.h"

#include "prove/blast.h"

enum {
    DEEPEST_SEARCH = 4,
    MOST_SEARCHED_OPERANDS = 4,
    WIDEST_SUBJECT = 5,
    WEIGHT_OF_AN_OPERAND = 4, // Against that of a result.
};

typedef struct {
    Arena *arena;
    Map scores;
    Term *best;
    unsigned best_score;
} Ballot;

static void vote(Ballot *ballot, Term *subject, unsigned weight) {
    if (subject->op == TERM_NOT)
        subject = subject->operands[0];
    unsigned *score = map_get(&ballot->scores, subject);
    if (!score) {
        score = ARENA_NEW(ballot->arena, unsigned);
        map_put(ballot->arena, &ballot->scores, subject, score);
    }
    *score += weight;
    if (*score > ballot->best_score) {
        ballot->best = subject;
        ballot->best_score = *score;
    }
}

// How many of the term's operands are searched.
static unsigned searched(const Term *term, unsigned depth) {
    bool is_transparent = !blast_is_hard(term) && term->op != TERM_APPLY && term->op != TERM_ITE && term->width > 1;
    return is_transparent && depth < DEEPEST_SEARCH && term->count <= MOST_SEARCHED_OPERANDS ? term->count : 0;
}

// The copies of a sign in an extension select nothing.
static void vote_in_operand(Ballot *ballot, const Term *term, unsigned depth) {
    if (term->op == TERM_ITE || (term->op == TERM_FILL && term->operands[0]->op != TERM_EXTRACT))
        vote(ballot, term->operands[0], WEIGHT_OF_AN_OPERAND);
    for (unsigned i = 0; i < searched(term, depth); i++)
        vote_in_operand(ballot, term->operands[i], depth + 1);
}

// A count of bits is settled by the bits.
static void vote_in_address(Ballot *ballot, Term *term, unsigned depth) {
    if (term->op == TERM_POPCOUNT)
        term = term->operands[0];
    if (term_is_constant(term) || term->op == TERM_FILL)
        return;
    if (term->width <= WIDEST_SUBJECT || term->op == TERM_ITE) {
        vote(ballot, term->width <= WIDEST_SUBJECT ? term : term->operands[0], WEIGHT_OF_AN_OPERAND);
        return;
    }
    for (unsigned i = 0; i < searched(term, depth); i++)
        vote_in_address(ballot, term->operands[i], depth + 1);
}

static bool is_hard_result(const Term *term, unsigned depth) {
    for (unsigned i = 0; i < searched(term, depth); i++)
        if (is_hard_result(term->operands[i], depth + 1))
            return true;
    return blast_is_hard(term);
}

Term *branch_subject(Terms *terms, const TermList *order) {
    Ballot ballot = {.arena = terms->arena};
    VECTOR_EACH (each, order) {
        const Term *term = *each;
        for (unsigned i = 0; blast_is_hard(term) && i < term->count; i++)
            vote_in_operand(&ballot, term->operands[i], 0);
        if (term->op == TERM_APPLY && term->count == 1 && term->operands[0]->width > WIDEST_SUBJECT)
            vote_in_address(&ballot, term->operands[0], 0);
        if (term->op == TERM_ITE && is_hard_result(term->operands[1], 0) && is_hard_result(term->operands[2], 0))
            vote(&ballot, term->operands[0], 1);
    }
    return ballot.best;
}
