#include "sem/path_diagram.h"

#include "sem/diagrams.h"
#include "sem/path.h"
#include "term/walk.h"

#include <limits.h>

enum {
    STEPS_PER_QUESTION = 10000,
    STEPS_WITH_CHOICES = 100000,
    MOST_INTERVALS = 40,
    MOST_CASES = 12,
    MOST_NEW_LOGIC = 48,
    WIDEST_SUBJECT = 64,
    DEEPEST_SUBJECT = 12,
    MOST_ATOMS = 20000, // The recursion is as deep.
};

void path_start_diagrams(Terms *terms, bool opens_choices) {
    if (terms->plain)
        return;
    terms->diagrams = ARENA_NEW(terms->arena, PathDiagrams);
    *terms->diagrams = (PathDiagrams){terms, bdd_create(terms->arena, 0), .opens_choices = opens_choices};
}

void diagrams_allow_steps(PathDiagrams *diagrams) {
    diagrams->terms->work += diagrams->bdd.steps;
    diagrams->bdd.steps = 0;
    size_t steps = diagrams->opens_choices ? STEPS_WITH_CHOICES : STEPS_PER_QUESTION;
    diagrams->bdd.most_steps = diagrams->atoms < MOST_ATOMS ? steps : 0;
}

// The newest is at the top, so that a path is extended in one step.
static BddEdge new_atom(PathDiagrams *diagrams) {
    return bdd_variable(&diagrams->bdd, UINT_MAX - ++diagrams->atoms);
}

static BddEdge *bits_of(PathDiagrams *diagrams, Term *term, unsigned depth);

static BddEdge *new_bits(const PathDiagrams *diagrams, unsigned width) {
    return ARENA_ARRAY(diagrams->terms->arena, BddEdge, width);
}

static BddEdge *subject_bits(PathDiagrams *diagrams, Term *term) {
    Terms *terms = diagrams->terms;
    BddEdge *bits = new_bits(diagrams, term->width);
    for (unsigned i = 0; i < term->width; i++) {
        Term *bit = term_bit(terms, term, i);
        const BddEdge *known = map_get(&diagrams->subject_bits, bit);
        if (!known && diagrams->is_noting) {
            if (!map_get(&diagrams->edges, bit))
                *MAP_ENSURE(terms->arena, &diagrams->edges, bit, BddEdge) =
                    term_is_constant(bit) ? term_is_ones(bit) : new_atom(diagrams);
            map_put(terms->arena, &diagrams->subject_bits, bit, map_get(&diagrams->edges, bit));
            known = map_get(&diagrams->edges, bit);
        }
        if (!known)
            return NULL;
        bits[i] = *known;
    }
    return bits;
}

static BddEdge *plus_constant(PathDiagrams *diagrams, BddEdge *bits, const Term *constant) {
    Bdd *bdd = &diagrams->bdd;
    BddEdge carry = BDD_FALSE;
    for (unsigned i = 0; bits && i < constant->width; i++) {
        BddEdge bit = bits[i];
        bool is_one = bits_get(term_bits(constant), i);
        bits[i] = bdd_xor(bdd, bit, carry) ^ is_one;
        carry = is_one ? bdd_choose(bdd, bit, BDD_TRUE, carry) : bdd_and(bdd, bit, carry);
    }
    return bits;
}

static BddEdge *shifted(PathDiagrams *diagrams, const Term *shift, BddEdge *bits, const BddEdge *amount) {
    for (unsigned stage = 0; bits && amount && stage < shift->operands[1]->width; stage++) {
        BddEdge *next = new_bits(diagrams, shift->width);
        unsigned by = 1U << MIN(stage, 16U);
        for (unsigned i = 0; i < shift->width; i++) {
            unsigned from = shift->op == TERM_SHL ? i - by : i + by;
            next[i] = bdd_choose(&diagrams->bdd, amount[stage], from < shift->width ? bits[from] : BDD_FALSE, bits[i]);
        }
        bits = next;
    }
    return amount ? bits : NULL;
}

// The simplifier compares each arm of such a choice by itself.
static bool has_constant_arm(const Term *term, unsigned depth) {
    return term_is_constant(term) ||
           (term->op == TERM_ITE && depth < DEEPEST_SUBJECT / 2 &&
            (has_constant_arm(term->operands[1], depth + 1) || has_constant_arm(term->operands[2], depth + 1)));
}

static BddEdge *combined_bits(PathDiagrams *diagrams, Term *term, unsigned depth) {
    BddEdge *bits = new_bits(diagrams, term->width);
    BddEdge condition = term->op == TERM_ITE ? diagrams_edge(diagrams, term->operands[0]) : BDD_FALSE;
    for (unsigned i = term->op == TERM_ITE, low = 0; i < term->count; low += term->operands[i++]->width) {
        const BddEdge *own = bits_of(diagrams, term->operands[i], depth + 1);
        if (!own)
            return NULL;
        for (unsigned j = 0; j < (term->op == TERM_CONCAT ? term->operands[i]->width : term->width); j++) {
            if (term->op == TERM_CONCAT)
                bits[low + j] = own[j];
            else if (term->op == TERM_ITE)
                bits[j] = i == 1 ? own[j] : bdd_choose(&diagrams->bdd, condition, bits[j], own[j]);
            else
                bits[j] = term->op == TERM_FILL ? own[0] : term->op == TERM_NOT ? own[j] ^ 1 : own[term->parameter + j];
        }
    }
    return bits;
}

// NULL unless it is made of subjects' bits and constants, in the few ways in which a switch is lowered.
static BddEdge *bits_of(PathDiagrams *diagrams, Term *term, unsigned depth) {
    Term *const *operands = term->operands;
    if (term->width > WIDEST_SUBJECT || depth > DEEPEST_SUBJECT)
        return NULL;
    if (term_is_constant(term))
        return plus_constant(diagrams, new_bits(diagrams, term->width), term);
    if (term->op == TERM_ADD && term_is_constant(operands[0]))
        return plus_constant(diagrams, bits_of(diagrams, term_subtract(diagrams->terms, term, operands[0]), depth + 1),
                             operands[0]);
    if ((term->op == TERM_SHL || term->op == TERM_LSHR) && term_is_constant(operands[0]))
        return shifted(diagrams, term, bits_of(diagrams, operands[0], depth + 1),
                       bits_of(diagrams, operands[1], depth + 1));
    bool is_slice = term->op == TERM_EXTRACT && operands[0]->count && term_is_constant(operands[0]->operands[0]) &&
                    (operands[0]->op == TERM_ADD || operands[0]->op == TERM_SHL || operands[0]->op == TERM_LSHR);
    if (is_slice || term->op == TERM_CONCAT || term->op == TERM_FILL || term->op == TERM_NOT ||
        (term->op == TERM_ITE && has_constant_arm(term, 0)))
        return combined_bits(diagrams, term, depth);
    return subject_bits(diagrams, term);
}

void path_note_switch(Terms *terms, Term *subject) {
    PathDiagrams *diagrams = terms->diagrams;
    if (!diagrams)
        return;
    diagrams_allow_steps(diagrams);
    diagrams->is_noting = true;
    bits_of(diagrams, subject, 0);
    diagrams->is_noting = false;
}

// Returns false unless the atom tests a switch's subject.
static bool switch_test(PathDiagrams *diagrams, Term *atom, BddEdge *edge) {
    Bdd *bdd = &diagrams->bdd;
    bool is_comparison = atom->op == TERM_EQ || atom->op == TERM_ULT || atom->op == TERM_SLT;
    if (!diagrams->subject_bits.count ||
        (is_comparison && !term_is_constant(atom->operands[0]) && !term_is_constant(atom->operands[1])))
        return false;
    bool was_noting = diagrams->is_noting;
    diagrams->is_noting = false;
    const BddEdge *a = bits_of(diagrams, is_comparison ? atom->operands[0] : atom, 0);
    const BddEdge *b = a && is_comparison ? bits_of(diagrams, atom->operands[1], 0) : a;
    diagrams->is_noting = was_noting;
    if (!b)
        return false;
    *edge = is_comparison ? atom->op == TERM_EQ : *a;
    for (unsigned i = 0; is_comparison && i < atom->operands[0]->width; i++) {
        bool is_sign = atom->op == TERM_SLT && i + 1 == atom->operands[0]->width;
        BddEdge if_apart = atom->op == TERM_EQ ? BDD_FALSE : is_sign ? a[i] : b[i];
        *edge = bdd_choose(bdd, bdd_xor(bdd, a[i], b[i]), if_apart, *edge);
    }
    map_put(diagrams->terms->arena, &diagrams->switch_tests, atom, atom);
    return true;
}

static BddEdge atom_for(PathDiagrams *diagrams, Term *key) {
    if (!map_get(&diagrams->orders, key))
        *MAP_ENSURE(diagrams->terms->arena, &diagrams->orders, key, BddEdge) = new_atom(diagrams);
    return *(const BddEdge *)map_get(&diagrams->orders, key);
}

// Two numbers are unordered, or equal, or else one is less than the other.
static BddEdge order_test(PathDiagrams *diagrams, const Term *atom) {
    Terms *terms = diagrams->terms;
    Bdd *bdd = &diagrams->bdd;
    bool is_float = atom->op == TERM_FLT || atom->op == TERM_FEQ;
    bool is_swapped = atom->operands[0]->id > atom->operands[1]->id;
    Term *a = atom->operands[is_swapped];
    Term *b = atom->operands[!is_swapped];
    BddEdge ordered = BDD_TRUE;
    for (unsigned i = 0; is_float && i < 2; i++)
        ordered = bdd_and(bdd, ordered, diagrams_edge(diagrams, term_unary(terms, TERM_FISNAN, atom->operands[i])) ^ 1);
    Term *equal = is_float ? term_binary(terms, TERM_FEQ, a, b) : term_equal(terms, a, b);
    BddEdge is_equal = is_float ? atom_for(diagrams, equal) : diagrams_edge(diagrams, equal);
    if (atom->op == TERM_FEQ)
        return bdd_and(bdd, ordered, is_equal);
    BddEdge is_less = atom_for(diagrams, term_binary(terms, atom->op, a, b));
    return bdd_and(bdd, ordered, bdd_and(bdd, is_equal ^ 1, is_less ^ is_swapped));
}

// The values of a number from `low` on, up to the next interval's.
typedef struct {
    uint64_t low;
    BddEdge edge;
} Interval;

typedef VECTOR(Interval) IntervalList;

// That a number lies from `low` to just before `end`, going round if need be.
typedef struct {
    Term *number;
    uint64_t low;
    uint64_t end;
} RangeTest;

static Term *without_constant(Terms *terms, Term *sum, uint64_t *constant) {
    ByteRange range = range_of(terms, NULL, sum, 1);
    *constant = (uint64_t)range.offset;
    return range.base;
}

// An equation is of the difference of its sides, taken the same way round however it is written.
static RangeTest equation_test(Terms *terms, Term *a, Term *b) {
    uint64_t constant = 0;
    Term *difference = without_constant(terms, term_subtract(terms, a, b), &constant);
    Term *opposite = term_negate(terms, difference);
    uint64_t mask = bits_low_mask(a->width);
    uint64_t value = opposite->id < difference->id ? constant : -constant;
    if (term_is_constant(difference))
        return (RangeTest){0};
    return (RangeTest){opposite->id < difference->id ? opposite : difference, value & mask, (value + 1) & mask};
}

// The carry out of x + c says that x is at least -c.
static RangeTest carry_test(Terms *terms, RangeTest bit) {
    Term *sum = bit.number->op == TERM_EXTRACT ? bit.number->operands[0] : NULL;
    unsigned width = bit.number->parameter;
    if (!sum || sum->op != TERM_ADD || sum->count != 2 || !term_is_constant(sum->operands[0]) || width < 2 ||
        width > WORD_BITS || term_unsigned_width(sum->operands[0]) > width ||
        term_unsigned_width(sum->operands[1]) > width)
        return bit;
    return (RangeTest){term_extract(terms, sum->operands[1], 0, width), -sum->operands[0]->words[0], 0};
}

static RangeTest range_test_of(Terms *terms, Term *atom) {
    Term *const *sides = atom->operands;
    if (atom->op == TERM_EQ && sides[0]->width > 1 && sides[0]->width <= WORD_BITS &&
        (sides[1]->op == TERM_ADD || !term_is_constant(sides[0])))
        return equation_test(terms, sides[0], sides[1]);
    bool is_comparison = atom->op == TERM_EQ || atom->op == TERM_ULT || atom->op == TERM_SLT;
    RangeTest test = {atom, 1, 2};
    if (is_comparison) {
        bool is_first = term_is_constant(atom->operands[0]);
        if (!term_is_constant(atom->operands[!is_first]) || atom->operands[0]->width > WORD_BITS)
            return (RangeTest){0};
        uint64_t constant = atom->operands[!is_first]->words[0];
        uint64_t lowest = atom->op == TERM_SLT ? UINT64_C(1) << (atom->operands[0]->width - 1) : 0;
        test = atom->op == TERM_EQ ? (RangeTest){atom->operands[is_first], constant, constant + 1}
               : is_first          ? (RangeTest){atom->operands[1], constant + 1, lowest}
                                   : (RangeTest){atom->operands[0], lowest, constant};
    }
    test = is_comparison ? test : carry_test(terms, test);
    Term *number = test.number;
    if (number->op == TERM_EXTRACT && number->parameter + number->width == number->operands[0]->width &&
        number->operands[0]->width <= WORD_BITS)
        test = (RangeTest){number->operands[0], test.low << number->parameter, test.end << number->parameter};
    number = test.number;
    if (number->op == TERM_ADD && term_is_constant(number->operands[0]))
        test = (RangeTest){term_subtract(terms, number, number->operands[0]), test.low - number->operands[0]->words[0],
                           test.end - number->operands[0]->words[0]};
    test.low &= bits_low_mask(test.number->width);
    test.end &= bits_low_mask(test.number->width);
    return test.number->width > 1 && test.low != test.end ? test : (RangeTest){0};
}

static void split_at(PathDiagrams *diagrams, IntervalList *intervals, uint64_t low) {
    size_t at = 0;
    while (at + 1 < intervals->count && intervals->items[at + 1].low <= low)
        at++;
    if (intervals->items[at].low == low)
        return;
    VECTOR_PUSH(diagrams->terms->arena, intervals, (Interval){0});
    Interval *lower = &intervals->items[at];
    memmove(lower + 1, lower, (intervals->count - at - 1) * sizeof(Interval));
    BddEdge is_higher = new_atom(diagrams);
    lower[1] = (Interval){low, bdd_and(&diagrams->bdd, lower->edge, is_higher)};
    lower->edge = bdd_and(&diagrams->bdd, lower->edge, is_higher ^ 1);
}

// The constants that one number is compared with cut its values into intervals, each with its own condition.
static BddEdge range_test(PathDiagrams *diagrams, RangeTest test) {
    IntervalList *intervals = MAP_ENSURE(diagrams->terms->arena, &diagrams->intervals, test.number, IntervalList);
    if (!intervals->count)
        VECTOR_PUSH(diagrams->terms->arena, intervals, (Interval){0, BDD_TRUE});
    if (intervals->count > MOST_INTERVALS || diagrams->atoms + 2 >= MOST_ATOMS)
        return new_atom(diagrams);
    diagrams_allow_steps(diagrams);
    split_at(diagrams, intervals, test.low);
    split_at(diagrams, intervals, test.end);
    BddEdge edge = BDD_FALSE;
    VECTOR_EACH (interval, intervals)
        if (test.low < test.end ? interval->low >= test.low && interval->low < test.end
                                : interval->low >= test.low || interval->low < test.end)
            edge = bdd_choose(&diagrams->bdd, interval->edge, BDD_TRUE, edge);
    return edge;
}

static bool is_atom(const Term *term);

static bool has_few_cases(PathDiagrams *diagrams, Term *truth, unsigned *cases) {
    Terms *terms = diagrams->terms;
    truth = truth->op == TERM_NOT ? truth->operands[0] : truth;
    Term *fork = map_get(&diagrams->edges, truth) || !is_atom(truth) ? NULL : path_find_choice(terms, truth);
    if (!fork)
        return true;
    for (int holds = 0; holds <= 1; holds++)
        if (++*cases > MOST_CASES || !has_few_cases(diagrams, path_cofactor(terms, truth, fork, holds), cases))
            return false;
    return true;
}

// A backend may test each of a phi's values before the join, or test once after it what the IR tests in each block.
static bool choice_test(PathDiagrams *diagrams, Term *atom, BddEdge *edge) {
    Terms *terms = diagrams->terms;
    Term *fork = diagrams->opens_choices ? path_find_choice(terms, atom) : NULL;
    if (!fork || !has_few_cases(diagrams, atom, &(unsigned){0}))
        return false;
    BddEdge condition = diagrams_edge(diagrams, fork);
    BddEdge then = diagrams_edge(diagrams, path_cofactor(terms, atom, fork, true));
    BddEdge otherwise = diagrams_edge(diagrams, path_cofactor(terms, atom, fork, false));
    diagrams_allow_steps(diagrams);
    *edge = bdd_choose(&diagrams->bdd, condition, then, otherwise);
    return true;
}

static BddEdge atom_edge(PathDiagrams *diagrams, Term *atom) {
    BddEdge edge = BDD_FALSE;
    if (term_is_constant(atom))
        return term_is_ones(atom);
    if (switch_test(diagrams, atom, &edge) || choice_test(diagrams, atom, &edge))
        return edge;
    RangeTest test = range_test_of(diagrams->terms, atom);
    if (test.number)
        return range_test(diagrams, test);
    bool is_order = atom->op == TERM_FLT || atom->op == TERM_FEQ ||
                    ((atom->op == TERM_ULT || atom->op == TERM_SLT) && !term_is_constant(atom->operands[0]) &&
                     !term_is_constant(atom->operands[1]));
    return is_order ? order_test(diagrams, atom) : new_atom(diagrams);
}

// A sum of bits is arithmetic, whose diagrams grow quickly.
static bool is_atom(const Term *term) {
    for (unsigned i = 0; term->op == TERM_XOR && i < term->count; i++)
        if (term->operands[i]->op == TERM_EXTRACT)
            return true;
    return term->op != TERM_NOT && term->op != TERM_AND && term->op != TERM_XOR && term->op != TERM_ITE;
}

static BddEdge known_edge(const PathDiagrams *diagrams, const Term *truth) {
    return *(const BddEdge *)map_get(&diagrams->edges, truth);
}

static BddEdge combine(PathDiagrams *diagrams, Term *truth) {
    Bdd *bdd = &diagrams->bdd;
    if (is_atom(truth))
        return atom_edge(diagrams, truth);
    BddEdge edge = known_edge(diagrams, truth->operands[0]);
    if (truth->op == TERM_ITE)
        return bdd_choose(bdd, edge, known_edge(diagrams, truth->operands[1]),
                          known_edge(diagrams, truth->operands[2]));
    for (unsigned i = 1; i < truth->count; i++)
        edge = (truth->op == TERM_AND ? bdd_and : bdd_xor)(bdd, edge, known_edge(diagrams, truth->operands[i]));
    return edge ^ (truth->op == TERM_NOT);
}

// What takes too long becomes an atom. The steps that the caller had left are left to it.
BddEdge diagrams_edge(PathDiagrams *diagrams, Term *truth) {
    if (map_get(&diagrams->edges, truth))
        return known_edge(diagrams, truth);
    size_t steps = diagrams->bdd.steps;
    VECTOR_EACH (each, (TermList[]){term_collect_until(diagrams->terms, truth, &diagrams->edges, is_atom)}) {
        if (map_get(&diagrams->edges, *each))
            continue;
        diagrams_allow_steps(diagrams);
        BddEdge edge = combine(diagrams, *each);
        *MAP_ENSURE(diagrams->terms->arena, &diagrams->edges, *each, BddEdge) =
            bdd_is_spent(&diagrams->bdd) ? new_atom(diagrams) : edge;
    }
    diagrams->bdd.steps = steps;
    return known_edge(diagrams, truth);
}

void path_equate(Terms *terms, Term *a, Term *b) {
    PathDiagrams *diagrams = terms->diagrams;
    if (!diagrams || a == b || term_is_constant(a) || term_is_constant(b))
        return;
    bool keeps_a = map_get(&diagrams->edges, a) || (!map_get(&diagrams->edges, b) && (!is_atom(a) || is_atom(b)));
    BddEdge edge = diagrams_edge(diagrams, keeps_a ? a : b);
    if (!map_get(&diagrams->edges, keeps_a ? b : a))
        *MAP_ENSURE(terms->arena, &diagrams->edges, keeps_a ? b : a, BddEdge) = edge;
}

bool path_is_switch_test(Terms *terms, Term *atom) {
    if (!terms->diagrams || !terms->diagrams->subject_bits.count)
        return false;
    diagrams_edge(terms->diagrams, atom);
    return map_get(&terms->diagrams->switch_tests, atom) || map_get(&terms->diagrams->subject_bits, atom);
}

bool path_implies(Terms *terms, Term *reached, Term *condition) {
    PathDiagrams *diagrams = terms->diagrams;
    if (!diagrams)
        return reached == condition;
    BddEdge premise = diagrams_edge(diagrams, reached);
    BddEdge conclusion = diagrams_edge(diagrams, condition);
    diagrams_allow_steps(diagrams);
    return bdd_are_disjoint(&diagrams->bdd, premise, conclusion ^ 1);
}

const void *path_key(Terms *terms, Term *truth) {
    return terms->diagrams ? term_number(terms, 32, diagrams_edge(terms->diagrams, truth)) : truth;
}

bool diagrams_are_quick_for(const PathDiagrams *diagrams, const Term *truth, unsigned *size) {
    if (is_atom(truth) || map_get(&diagrams->edges, truth))
        return true;
    for (unsigned i = 0; i < truth->count; i++)
        if (++*size > MOST_NEW_LOGIC || !diagrams_are_quick_for(diagrams, truth->operands[i], size))
            return false;
    return true;
}
