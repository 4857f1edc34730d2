#include "ir/regroup.h"

#include "ir/run.h"
#include "term/walk.h"

enum {
    MOST_SUMMANDS = 63, // A set of them is a word.
};

typedef struct {
    Term *value;
    Term *factors[2]; // If it is a product that may be fused.
} Summand;

typedef struct {
    Term *result;
    VECTOR(Summand) summands;
    bool may_fuse; // All of its additions have `contract`.
} Sum;

// A summand, the sum of two trees, or with only `last`, a summand that is fused into its sum with that.
typedef struct Tree {
    size_t summand;
    const struct Tree *first;
    const struct Tree *last;
} Tree;

struct RegroupPlan {
    VECTOR(const Tree *) trees; // For each sum in the order of the run, or NULL.
};

struct Regrouping {
    Terms *terms;
    VECTOR(const Sum *) sums;
    Map open_sums; // From the result of an addition with `reassoc`, to its Sum.
    Map products;  // From the result of a multiplication with `contract`, to its Summand.

    // For planning.
    Map likely; // From a term to what it is if the IR follows the plan, and makes no other choice.
    Map keys;   // From an addition to the sum of the hashes of all its summands, as a constant.
};

static Term *bare(Term *number) {
    return number->op == TERM_FNAN ? number->operands[0] : number;
}

static bool is_addition(const Term *term) {
    return term->op == TERM_FADD || term->op == TERM_FMA;
}

static Term *product_in(Terms *terms, const Term *fma) {
    return bare(term_binary(terms, TERM_FMUL, fma->operands[0], fma->operands[1]));
}

// It does not recurse far, since operands get their keys first.
static Term *key_of(Regrouping *regrouping, Term *term) {
    Terms *terms = regrouping->terms;
    Term *key = map_get(&regrouping->keys, term);
    if (key || !is_addition(term))
        return key ? key : term_number(terms, WORD_BITS, (int64_t)hash_mix(0, term->id));
    Term *first = key_of(regrouping, term->op == TERM_FMA ? product_in(terms, term) : term->operands[0]);
    key = term_add(terms, first, key_of(regrouping, term->operands[term->count - 1]));
    map_put(terms->arena, &regrouping->keys, term, key);
    return key;
}

static Term *likely_value(Regrouping *regrouping, Term *value) {
    Terms *terms = regrouping->terms;
    Map *likely = &regrouping->likely;
    TermList order = term_collect_outside(terms, value, likely);
    VECTOR_EACH (term, &order) {
        if (map_get(likely, *term))
            continue;
        bool is_choice = (*term)->op == TERM_VARIABLE && term_has_choices(*term);
        Term *image = is_choice ? term_number(terms, (*term)->width, 0) : term_rebuild(terms, *term, likely);
        map_put(terms->arena, likely, *term, image);
        if (is_addition(image))
            key_of(regrouping, image);
    }
    return bare(map_get(likely, value));
}

// One attempt to find a sum's summands in a term of the machine's.
typedef struct {
    Arena *arena;
    Regrouping *regrouping;
    const Sum *sum;
    uint64_t unused;
    size_t additions;
} Match;

// Uses up a summand that is likely to be the term. NULL if there is none.
static Tree *take(Match *match, const Term *term, bool is_fused) {
    for (size_t i = 0; i < match->sum->summands.count; i++) {
        const Summand *summand = &match->sum->summands.items[i];
        if (!(match->unused >> i & 1) || (is_fused && !(summand->factors[0] && match->sum->may_fuse)) ||
            likely_value(match->regrouping, summand->value) != term)
            continue;
        match->unused ^= UINT64_C(1) << i;
        return arena_copy(match->arena, &(Tree){.summand = i}, sizeof(Tree));
    }
    return NULL;
}

// NULL if the term is not made of the unused summands.
static const Tree *tree_of(Match *match, const Term *term) {
    Tree *tree = take(match, term, false);
    if (tree || !is_addition(term) || ++match->additions >= match->sum->summands.count)
        return tree;
    bool is_fused = term->op == TERM_FMA;
    tree = is_fused ? take(match, product_in(match->regrouping->terms, term), true) : ARENA_NEW(match->arena, Tree);
    if (!is_fused)
        tree->first = tree_of(match, term->operands[0]);
    if (!tree || (!is_fused && !tree->first))
        return NULL;
    tree->last = tree_of(match, term->operands[term->count - 1]);
    return tree->last ? tree : NULL;
}

// `groups` maps a key to the TermList of the machine's additions that have it.
static const Tree *plan_sum(Arena *arena, Regrouping *regrouping, const Map *groups, const Sum *sum) {
    Terms *terms = regrouping->terms;
    Term *key = term_number(terms, WORD_BITS, 0);
    VECTOR_EACH (summand, &sum->summands)
        key = term_add(terms, key, key_of(regrouping, likely_value(regrouping, summand->value)));
    const TermList *group = map_get(groups, key);
    if (!group || term_list_contains(group, likely_value(regrouping, sum->result)))
        return NULL;
    VECTOR_EACH (term, group) {
        Match match = {arena, regrouping, sum, .unused = bits_low_mask((unsigned)sum->summands.count)};
        const Tree *tree = tree_of(&match, *term);
        if (!tree || match.unused)
            continue;
        map_put(terms->arena, &regrouping->likely, sum->result, *term);
        map_put(terms->arena, &regrouping->likely, bare(sum->result), *term);
        return tree;
    }
    return NULL;
}

const RegroupPlan *regroup_plan(Arena *arena, Regrouping *regrouping, const TermList *results) {
    Terms *terms = regrouping->terms;
    Map groups = {0};
    TermList code = term_collect(terms, results->items, results->count);
    VECTOR_EACH (term, &code) {
        const Term *key = is_addition(*term) ? key_of(regrouping, *term) : NULL;
        TermList *group = key ? MAP_ENSURE(terms->arena, &groups, key, TermList) : NULL;
        if (group)
            VECTOR_PUSH(terms->arena, group, *term);
    }
    RegroupPlan *plan = ARENA_NEW(arena, RegroupPlan);
    bool is_empty = true;
    VECTOR_EACH (sum, &regrouping->sums) {
        const Tree *tree = plan_sum(arena, regrouping, &groups, *sum);
        VECTOR_PUSH(arena, &plan->trees, tree);
        is_empty &= !tree;
    }
    return is_empty ? NULL : plan;
}

static Regrouping *regrouping_of(IrRun *run) {
    if (!run->regrouping) {
        run->regrouping = ARENA_NEW(run->terms->arena, Regrouping);
        run->regrouping->terms = run->terms;
    }
    return run->regrouping;
}

static bool has_flag(const IrRun *run, const char *name) {
    return ir_has_flag(run, name) || ir_has_flag(run, "fast");
}

static Term *negated(Terms *terms, Term *number) {
    return number ? term_xor(terms, number, term_power_of_two(terms, number->width, number->width - 1)) : NULL;
}

static Summand negated_summand(Terms *terms, Summand summand) {
    return (Summand){negated(terms, summand.value), {negated(terms, summand.factors[0]), summand.factors[1]}};
}

// A negation is exact, so that of a product is a product too.
static Summand summand_of(IrRun *run, Term *value) {
    const Summand *product = map_get(&run->regrouping->products, value);
    if (product)
        return *product;
    product = map_get(&run->regrouping->products, negated(run->terms, value));
    return product ? negated_summand(run->terms, *product) : (Summand){.value = value};
}

static void push_summands(IrRun *run, Sum *sum, Term *value, bool is_negated) {
    Terms *terms = run->terms;
    const Sum *inner = has_flag(run, "reassoc") && !is_negated ? map_get(&run->regrouping->open_sums, value) : NULL;
    if (inner && sum->summands.count + inner->summands.count < MOST_SUMMANDS) {
        VECTOR_EACH (summand, &inner->summands)
            VECTOR_PUSH(terms->arena, &sum->summands, *summand);
        sum->may_fuse &= inner->may_fuse;
        return;
    }
    Summand summand = summand_of(run, value);
    VECTOR_PUSH(terms->arena, &sum->summands, is_negated ? negated_summand(terms, summand) : summand);
}

// NULL if the tree uses a summand twice, or in a way that the flags do not allow. The functions are add and fuse.
static Term *build(Interpreter *interpreter, const Value *functions, const Sum *sum, const Tree *tree,
                   uint64_t *unused) {
    Term *operands[3] = {0};
    size_t count = 0;
    if (tree->first) {
        operands[count++] = build(interpreter, functions, sum, tree->first, unused);
    } else if (*unused >> tree->summand & 1) {
        const Summand *summand = &sum->summands.items[tree->summand];
        *unused ^= UINT64_C(1) << tree->summand;
        if (!tree->last)
            return summand->value;
        for (; count < 2 && sum->may_fuse; count++)
            operands[count] = summand->factors[count];
    }
    if (!operands[0])
        return NULL;
    operands[count] = build(interpreter, functions, sum, tree->last, unused);
    if (!operands[count++])
        return NULL;
    Value arguments[3];
    for (size_t i = 0; i < count; i++)
        arguments[i] = value_bits(operands[i]);
    return value_to_bits(interpreter, interpreter_call(interpreter, functions[!tree->first], arguments, count));
}

// A result that was simplified to an older term may also be that of an instruction without the flag.
static bool is_own(const Term *result, const Term *a, const Term *b) {
    return result->op == TERM_FNAN && term_has_choices(result->operands[1]) && result->id > MAX(a->id, b->id);
}

Value regroup_call_regrouped(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    IrRun *run = (IrRun *)host_of(interpreter, HOST_IR);
    Terms *terms = run->terms;
    Regrouping *regrouping = regrouping_of(run);
    Sum *sum = ARENA_NEW(terms->arena, Sum);
    *sum = (Sum){.result = value_to_bits(interpreter, arguments[0]), .may_fuse = has_flag(run, "contract")};
    Term *a = value_to_bits(interpreter, arguments[1]);
    Term *b = value_to_bits(interpreter, arguments[2]);
    push_summands(run, sum, a, false);
    push_summands(run, sum, b, term_is_ones(value_to_truth(interpreter, arguments[3])));
    bool is_open = has_flag(run, "reassoc") && is_own(sum->result, a, b);

    const RegroupPlan *plan = run->regroup_plan;
    size_t index = regrouping->sums.count;
    const Tree *tree = plan && index < plan->trees.count ? plan->trees.items[index] : NULL;
    uint64_t unused = bits_low_mask((unsigned)sum->summands.count);
    Term *way = tree ? build(interpreter, &arguments[4], sum, tree, &unused) : NULL;
    if (way && !unused && run->options.settles_choices) // Or a loop might see it made anew in each iteration.
        sum->result = way;
    else if (way && !unused)
        sum->result = term_ite(terms, term_variable(terms, VARIABLE_CHOICE, 1, "regroups"), way, sum->result);

    VECTOR_PUSH(terms->arena, &regrouping->sums, sum);
    // So is its sum with -0, which is how older IR negates.
    Summand last = VECTOR_LAST(&sum->summands);
    if (sum->may_fuse && sum->summands.count == 2 && last.factors[0] && term_is_zero(negated(terms, a)) &&
        is_own(sum->result, a, b)) {
        last.value = sum->result;
        map_put(terms->arena, &regrouping->products, last.value, arena_copy(terms->arena, &last, sizeof last));
    }
    if (is_open)
        map_put(terms->arena, &regrouping->open_sums, sum->result, sum);
    return value_bits(sum->result);
}

Value regroup_call_as_product(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)count;
    IrRun *run = (IrRun *)host_of(interpreter, HOST_IR);
    Arena *arena = run->terms->arena;
    Summand product = {value_to_bits(interpreter, arguments[0]),
                       {value_to_bits(interpreter, arguments[1]), value_to_bits(interpreter, arguments[2])}};
    if (has_flag(run, "contract") && is_own(product.value, product.factors[0], product.factors[1]))
        map_put(arena, &regrouping_of(run)->products, product.value, arena_copy(arena, &product, sizeof product));
    return arguments[0];
}

void regroup_fence(Regrouping *regrouping) {
    if (!regrouping)
        return;
    regrouping->open_sums = (Map){0};
    regrouping->products = (Map){0};
}

Value regroup_call_fence(Interpreter *interpreter, const Value *arguments, size_t count) {
    (void)arguments;
    (void)count;
    regroup_fence(((IrRun *)host_of(interpreter, HOST_IR))->regrouping);
    return (Value){0};
}
