#include "sem/path_equality.h"

#include "sem/counterpart.h"
#include "sem/diagrams.h"
#include "sem/epoch.h"
#include "sem/path_diagram.h"
#include "term/log.h"
#include "term/names.h"
#include "term/walk.h"

enum {
    MOST_CASES = 10000, // In one comparison of values.
    DEEPEST_CASE = 1000,
    MOST_STORES = 400, // That are put in order at once.
};

// Of one of the IR's stores.
typedef struct {
    const AliasClass *alias;
    Term *guard;
    Term *epoch;
    size_t step;
} Promise;

typedef VECTOR(Promise) PromiseList;

// These give some cases in which the two are the same, or none unless those include all of the path.
static BddEdge equal_cases(PathDiagrams *diagrams, BddEdge path, Term *a, Term *b, unsigned depth);

static bool includes(PathDiagrams *diagrams, BddEdge cases, BddEdge path) {
    return cases != BDD_FALSE && bdd_are_disjoint(&diagrams->bdd, path, cases ^ 1);
}

static void enter_case(PathDiagrams *diagrams, Term *condition, bool holds) {
    VECTOR_PUSH(diagrams->terms->arena, &diagrams->conditions,
                holds ? condition : term_not(diagrams->terms, condition));
}

// The oracle may use the diagrams too.
static BddEdge ask_oracle(PathDiagrams *diagrams, BddEdge path, Term *a, Term *b) {
    if (!diagrams->oracle || bdd_is_spent(&diagrams->bdd) || !diagrams->cases_left)
        return BDD_FALSE;
    PathDiagrams before = *diagrams;
    diagrams->conditions = (TermList){0};
    bool are_equal = before.oracle->are_equal(before.oracle, &before.conditions, a, b);
    diagrams_allow_steps(diagrams);
    diagrams->oracle = before.oracle;
    diagrams->conditions = before.conditions;
    diagrams->cases_left = before.cases_left;
    return are_equal ? path : BDD_FALSE;
}

static BddEdge equal_by_arms(PathDiagrams *diagrams, BddEdge path, const Term *choice, Term *other, unsigned depth) {
    BddEdge condition = diagrams_edge(diagrams, choice->operands[0]);
    BddEdge arms[2] = {BDD_FALSE, BDD_FALSE};
    for (unsigned i = 0; i < 2; i++) {
        BddEdge own = bdd_and(&diagrams->bdd, path, condition ^ i);
        Term *value =
            choice->op == TERM_FILL ? term_number(diagrams->terms, choice->width, -!i) : choice->operands[i + 1];
        if (own == BDD_FALSE)
            continue;
        enter_case(diagrams, choice->operands[0], !i);
        arms[i] = equal_cases(diagrams, own, value, other, depth);
        diagrams->conditions.count--;
        if (arms[i] == BDD_FALSE)
            return BDD_FALSE;
    }
    return bdd_choose(&diagrams->bdd, condition, arms[0], arms[1]);
}

// Operands that both have are set aside. The others pair off in order, or crosswise if there are two.
static BddEdge equal_by_operands(PathDiagrams *diagrams, BddEdge path, Term *a, Term *b, unsigned depth) {
    bool commutes = a->op == TERM_ADD || a->op == TERM_MUL || a->op == TERM_AND || a->op == TERM_XOR ||
                    a->op == TERM_EQ || a->op == TERM_FADD || a->op == TERM_FMUL;
    TermList sides[2] = {{a->operands, a->count, 0}, {b->operands, b->count, 0}};
    TermList rest[2] = {{0}};
    for (unsigned i = 0; i < 2; i++)
        VECTOR_EACH (operand, &sides[i])
            if (!commutes || a->count == 2 || !term_list_contains(&sides[!i], *operand))
                VECTOR_PUSH(diagrams->terms->arena, &rest[i], *operand);
    // What is set aside must come equally often on both sides.
    for (unsigned i = 1; commutes && a->count > 2 && i < a->count; i++)
        if (a->operands[i] == a->operands[i - 1] || b->operands[i] == b->operands[i - 1])
            return BDD_FALSE;
    BddEdge cases = BDD_FALSE;
    for (size_t turn = 0; rest[0].count == rest[1].count && turn <= (commutes && rest[0].count == 2) && !cases;
         turn++) {
        cases = BDD_TRUE;
        // A log's newest store comes before the older ones.
        for (size_t i = rest[0].count; i-- > 0 && cases != BDD_FALSE;)
            cases = bdd_and(&diagrams->bdd, cases,
                            equal_cases(diagrams, path, rest[0].items[i], rest[1].items[i ^ turn], depth));
    }
    return cases;
}

static BddEdge equal_by_parts(PathDiagrams *diagrams, BddEdge path, const Term *whole, Term *other, unsigned depth) {
    BddEdge cases = BDD_TRUE;
    for (unsigned i = 0, low = 0; i < whole->count && cases != BDD_FALSE; low += whole->operands[i++]->width) {
        Term *part = term_extract(diagrams->terms, other, low, whole->operands[i]->width);
        cases = bdd_and(&diagrams->bdd, cases, equal_cases(diagrams, path, whole->operands[i], part, depth));
    }
    return cases;
}

static size_t find_store(const TermList *stores, const Term *address) {
    size_t found = 0;
    while (found < stores->count && stores->items[found]->operands[1] != address)
        found++;
    return found;
}

// The stores of a log that no later one hides, newest first, down to the first join that the path leaves open.
static Term *list_stores(PathDiagrams *diagrams, BddEdge path, Term *log, TermList *stores, BddEdge *cases) {
    while (term_is_log(log) && stores->count < MOST_STORES) {
        if (log->op == TERM_STORE) {
            if (find_store(stores, log->operands[1]) == stores->count)
                VECTOR_PUSH(diagrams->terms->arena, stores, log);
            log = log->operands[0];
            continue;
        }
        BddEdge condition = diagrams_edge(diagrams, log->operands[0]);
        bool is_first = includes(diagrams, condition, path);
        if (!is_first && !includes(diagrams, condition ^ 1, path))
            break;
        *cases = bdd_and(&diagrams->bdd, *cases, condition ^ !is_first);
        log = log->operands[is_first ? 1 : 2];
    }
    return log;
}

void path_note_store(Terms *terms, const Access *store) {
    for (unsigned i = 0; terms->diagrams && store->alias && !store->region && i < store->size; i++) {
        Term *address = term_add_number(terms, store->range.base, store->range.offset + i);
        PromiseList *promises = MAP_ENSURE(terms->arena, &terms->diagrams->stores, address, PromiseList);
        VECTOR_PUSH(terms->arena, promises, (Promise){store->alias, store->guard, store->epoch, store->step});
    }
}

void path_move(Terms *terms, Term *epoch) {
    if (terms->diagrams)
        terms->diagrams->epoch = epoch;
}

// Whether the IR makes the store on this path, before its next event and any volatile store that is owed.
static bool is_made(PathDiagrams *diagrams, BddEdge path, const Promise *store) {
    Term *now = diagrams->epoch;
    if (!now || !diagrams->counterparts || !includes(diagrams, diagrams_edge(diagrams, store->guard), path))
        return false;
    Term *is_due = counterpart_has_come_to(diagrams->counterparts, store->epoch, store->step);
    if (!term_is_ones(is_due) && !includes(diagrams, diagrams_edge(diagrams, is_due), path))
        return false;
    while (!epoch_has_begun(diagrams->terms, store->epoch, now)) {
        if (now->op != TERM_ITE)
            return false;
        BddEdge condition = diagrams_edge(diagrams, now->operands[0]);
        bool is_first = includes(diagrams, condition, path);
        if (!is_first && !includes(diagrams, condition ^ 1, path))
            return false;
        now = now->operands[is_first ? 1 : 2];
    }
    return true;
}

// Two stores may change places if they are to different bytes. What the IR promises of that holds only on this path.
static bool commute(PathDiagrams *diagrams, BddEdge path, const Term *a, const Term *b, BddEdge *cases) {
    if (log_are_apart(diagrams->terms, a->operands[1], b->operands[1]))
        return true;
    *cases = bdd_and(&diagrams->bdd, *cases, path);
    diagrams->promises_used++;
    VECTOR_EACH (first, (const PromiseList *)map_get(&diagrams->stores, a->operands[1]))
        VECTOR_EACH (second, (const PromiseList *)map_get(&diagrams->stores, b->operands[1]))
            if (first->epoch == second->epoch && alias_are_apart(first->alias, second->alias) &&
                is_made(diagrams, path, first) && is_made(diagrams, path, second))
                return true;
    return false;
}

// Takes out the first of the stores that does what `wanted` does, if it can be moved to the front.
static bool take_store(PathDiagrams *diagrams, BddEdge path, const Term *wanted, TermList *stores, BddEdge *cases,
                       unsigned depth) {
    size_t found = find_store(stores, wanted->operands[1]);
    for (size_t i = 0; found == stores->count && i < stores->count; i++)
        if (!term_is_zero(term_equal(diagrams->terms, wanted->operands[1], stores->items[i]->operands[1])) &&
            equal_cases(diagrams, path, wanted->operands[1], stores->items[i]->operands[1], depth) != BDD_FALSE)
            found = i;
    if (found == stores->count)
        return false;
    const Term *store = stores->items[found];
    BddEdge own = BDD_TRUE;
    for (size_t i = 0; i < found; i++)
        if (!commute(diagrams, path, store, stores->items[i], &own))
            return false;
    for (unsigned i = 1; i <= 2 && own != BDD_FALSE; i++)
        own = bdd_and(&diagrams->bdd, own, equal_cases(diagrams, path, wanted->operands[i], store->operands[i], depth));
    if (own == BDD_FALSE)
        return false;
    *cases = bdd_and(&diagrams->bdd, *cases, own);
    memmove(stores->items + found, stores->items + found + 1, (--stores->count - found) * sizeof(Term *));
    return true;
}

static Term *rebuilt_log(PathDiagrams *diagrams, Term *log, const TermList *stores, size_t first) {
    for (size_t i = stores->count; i-- > first;)
        log = log_store(diagrams->terms, log, stores->items[i]->operands[1], stores->items[i]->operands[2]);
    return log;
}

// The two may have their stores in different orders, and their joins at different places among them.
static BddEdge equal_logs(PathDiagrams *diagrams, BddEdge path, Term *a, Term *b, unsigned depth) {
    if (!diagrams->cases_left || depth >= DEEPEST_CASE || bdd_is_spent(&diagrams->bdd))
        return BDD_FALSE;
    diagrams->cases_left--;
    BddEdge cases = BDD_TRUE;
    TermList stores[2] = {{0}};
    Term *rest[] = {list_stores(diagrams, path, a, &stores[0], &cases),
                    list_stores(diagrams, path, b, &stores[1], &cases)};
    size_t taken = 0;
    while (taken < stores[0].count && take_store(diagrams, path, stores[0].items[taken], &stores[1], &cases, depth))
        taken++;
    if (taken)
        return bdd_and(&diagrams->bdd, cases,
                       equal_cases(diagrams, path, rebuilt_log(diagrams, rest[0], &stores[0], taken),
                                   rebuilt_log(diagrams, rest[1], &stores[1], 0), depth));
    Term *join = rest[1]->op == TERM_JOIN ? rest[1] : NULL;
    if (!join || stores[1].count >= MOST_STORES)
        return BDD_FALSE;
    BddEdge condition = diagrams_edge(diagrams, join->operands[0]);
    BddEdge arms[2];
    for (unsigned i = 0; i < 2; i++) {
        enter_case(diagrams, join->operands[0], !i);
        arms[i] = equal_logs(diagrams, bdd_and(&diagrams->bdd, path, condition ^ i), a, b, depth + 1);
        diagrams->conditions.count--;
        if (arms[i] == BDD_FALSE)
            return BDD_FALSE;
    }
    return bdd_choose(&diagrams->bdd, condition, arms[0], arms[1]);
}

static bool hides_store(PathDiagrams *diagrams, BddEdge path, const Term *store) {
    TermList older = {0};
    list_stores(diagrams, path, store->operands[0], &older, &(BddEdge){BDD_TRUE});
    return find_store(&older, store->operands[1]) < older.count;
}

static bool is_choice(const Term *term) {
    return term->op == TERM_ITE || term->op == TERM_JOIN;
}

// The name that the term is, or is a slice of. Or NULL.
static Term *name_in(const PathDiagrams *diagrams, Term *term) {
    Term *whole = term->op == TERM_EXTRACT ? term->operands[0] : term;
    return names_definition(diagrams->terms, whole) ? whole : NULL;
}

static BddEdge equal_by_structure(PathDiagrams *diagrams, BddEdge path, Term *a, Term *b, unsigned depth) {
    // A load needs no log where no store comes before it.
    if ((a->op == TERM_READ) != (b->op == TERM_READ)) {
        Term *read = a->op == TERM_READ ? a : b;
        BddEdge is_empty = equal_cases(diagrams, path, read->operands[0], log_empty(diagrams->terms), depth);
        return is_empty == BDD_FALSE
                   ? BDD_FALSE
                   : bdd_and(&diagrams->bdd, is_empty,
                             equal_cases(diagrams, path, read->operands[2], read == a ? b : a, depth));
    }
    if (a->op == TERM_FFROM_SIGNED && b->op == a->op && a->parameter == b->parameter && a->count == 1 &&
        b->count == 1) {
        unsigned width = MAX(a->operands[0]->width, b->operands[0]->width);
        return equal_cases(diagrams, path, term_sign_extend(diagrams->terms, a->operands[0], width),
                           term_sign_extend(diagrams->terms, b->operands[0], width), depth);
    }
    bool is_alike = a->op == b->op && a->count && a->count == b->count && a->parameter == b->parameter &&
                    (a->op != TERM_APPLY || strcmp(a->name, b->name) == 0);
    return is_alike ? equal_by_operands(diagrams, path, a, b, depth) : BDD_FALSE;
}

// For a constant, a backend may use a register that it has just found to hold it.
static BddEdge equal_by_test(const PathDiagrams *diagrams, Term *constant, Term *other) {
    Terms *terms = diagrams->terms;
    if (!term_is_constant(constant) || is_choice(other) || term_is_log(other))
        return BDD_FALSE;
    const BddEdge *test = map_get(&diagrams->edges, term_equal(terms, constant, other));
    if (!test && term_is_zero(constant) && other->op == TERM_EXTRACT)
        test = map_get(&diagrams->edges, term_not(terms, term_nonzero(terms, other->operands[0])));
    return test ? *test : BDD_FALSE;
}

static BddEdge equal_by_form(PathDiagrams *diagrams, BddEdge path, Term *a, Term *b, unsigned depth) {
    Bdd *bdd = &diagrams->bdd;
    if (a->width == 1 && diagrams_are_quick_for(diagrams, a, &(unsigned){0}) &&
        diagrams_are_quick_for(diagrams, b, &(unsigned){0})) {
        BddEdge first = diagrams_edge(diagrams, a);
        BddEdge cases = bdd_xor(bdd, first, diagrams_edge(diagrams, b)) ^ 1;
        if (includes(diagrams, cases, path))
            return cases;
    }
    BddEdge tested = term_is_constant(a) ? equal_by_test(diagrams, a, b) : equal_by_test(diagrams, b, a);
    if (includes(diagrams, tested, path))
        return tested;
    // The newer name may be defined by the older one.
    Term *names[] = {name_in(diagrams, a), name_in(diagrams, b)};
    if (names[0] || names[1]) {
        bool is_first = names[0] && (!names[1] || names[0]->id > names[1]->id);
        Term *name = names[!is_first];
        const Term *slice = is_first ? a : b;
        Term *unfolded = term_extract(diagrams->terms, names_definition(diagrams->terms, name),
                                      slice == name ? 0 : slice->parameter, a->width);
        return equal_cases(diagrams, path, unfolded, is_first ? b : a, depth);
    }
    if (is_choice(a) && is_choice(b)) {
        BddEdge first = diagrams_edge(diagrams, a->operands[0]);
        bool splits_a = bdd_level(bdd, first) <= bdd_level(bdd, diagrams_edge(diagrams, b->operands[0]));
        return equal_by_arms(diagrams, path, splits_a ? a : b, splits_a ? b : a, depth);
    }
    if (is_choice(a) || is_choice(b))
        return equal_by_arms(diagrams, path, is_choice(a) ? a : b, is_choice(a) ? b : a, depth);
    if (a->op == TERM_CONCAT || b->op == TERM_CONCAT)
        return equal_by_parts(diagrams, path, a->op == TERM_CONCAT ? a : b, a->op == TERM_CONCAT ? b : a, depth);
    if ((a->op == TERM_FILL) != (b->op == TERM_FILL))
        return equal_by_arms(diagrams, path, a->op == TERM_FILL ? a : b, a->op == TERM_FILL ? b : a, depth);
    if (a->op == TERM_STORE && b->op == TERM_STORE && a->operands[1] != b->operands[1])
        return equal_logs(diagrams, path, a, b, depth);
    BddEdge cases = equal_by_structure(diagrams, path, a, b, depth);
    if (cases == BDD_FALSE && a->op == TERM_STORE && b->op == TERM_STORE &&
        (hides_store(diagrams, path, a) || hides_store(diagrams, path, b)))
        return equal_logs(diagrams, path, a, b, depth);
    if (cases == BDD_FALSE && diagrams->oracle) {
        Term *pruned[] = {a->op == TERM_READ ? log_prune(diagrams->terms, a) : a,
                          b->op == TERM_READ ? log_prune(diagrams->terms, b) : b};
        if (pruned[0] != a || pruned[1] != b)
            return equal_cases(diagrams, path, pruned[0], pruned[1], depth);
    }
    bool are_loads = a->op == TERM_APPLY && b->op == TERM_APPLY;
    return cases != BDD_FALSE || are_loads || term_is_log(a) || term_is_log(b) ? cases
                                                                               : ask_oracle(diagrams, path, a, b);
}

typedef struct {
    BddEdge cases;
    BddEdge failed;     // The last path on which they were not found to be the same.
    bool uses_promises; // So there is more in each epoch's own record.
} Compared;

static Compared *compared_in(Arena *arena, Map *all, Term *a, Term *b) {
    return MAP_ENSURE(arena, MAP_ENSURE(arena, all, a->id < b->id ? a : b, Map), a->id < b->id ? b : a, Compared);
}

static Map *promised_now(PathDiagrams *diagrams) {
    const void *key = diagrams->epoch ? (const void *)diagrams->epoch : diagrams;
    return MAP_ENSURE(diagrams->terms->arena, &diagrams->promised, key, Map);
}

static BddEdge equal_cases(PathDiagrams *diagrams, BddEdge path, Term *a, Term *b, unsigned depth) {
    Arena *arena = diagrams->terms->arena;
    if (a == b)
        return BDD_TRUE;
    if (a->width != b->width || (term_is_constant(a) && term_is_constant(b)) || depth >= DEEPEST_CASE)
        return BDD_FALSE;
    Compared *known = compared_in(arena, &diagrams->compared, a, b);
    if (known->uses_promises && !includes(diagrams, known->cases, path)) {
        known = compared_in(arena, promised_now(diagrams), a, b);
        diagrams->promises_used++;
    }
    if (diagrams->oracle && !includes(diagrams, known->cases, path))
        known = compared_in(arena, diagrams->oracle->compared, a, b);
    if (includes(diagrams, known->cases, path))
        return known->cases;
    if (known->failed == path || !diagrams->cases_left)
        return BDD_FALSE;
    diagrams->cases_left--;
    size_t promises = diagrams->promises_used;
    BddEdge cases = equal_by_form(diagrams, path, a, b, depth + 1);
    if (!diagrams->oracle && diagrams->promises_used != promises) {
        known->uses_promises = true;
        known = compared_in(arena, promised_now(diagrams), a, b);
    }
    BddEdge all = bdd_choose(&diagrams->bdd, cases, BDD_TRUE, known->cases);
    if (bdd_is_spent(&diagrams->bdd))
        return BDD_FALSE;
    known->cases = all;
    known->failed = cases == BDD_FALSE && diagrams->cases_left ? path : known->failed;
    return cases == BDD_FALSE ? BDD_FALSE : all;
}

bool path_are_equal(Terms *terms, Term *reached, Term *a, Term *b) {
    return path_are_equal_by(terms, reached, a, b, NULL);
}

bool path_are_equal_by(Terms *terms, Term *reached, Term *a, Term *b, PathOracle *oracle) {
    PathDiagrams *diagrams = terms->diagrams;
    if (!diagrams || a == b)
        return a == b;
    BddEdge path = diagrams_edge(diagrams, reached);
    diagrams_allow_steps(diagrams);
    diagrams->cases_left = MOST_CASES;
    diagrams->oracle = oracle;
    bool is_equal = path == BDD_FALSE || includes(diagrams, equal_cases(diagrams, path, a, b, 0), path);
    terms->work += MOST_CASES - diagrams->cases_left;
    return is_equal && !bdd_is_spent(&diagrams->bdd);
}
