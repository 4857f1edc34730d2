#include "prove/lemmas.h"

#include "prove/dump.h"
#include "prove/generalise.h"
#include "sem/path.h"
#include "sem/path_equality.h"
#include "term/names.h"
#include "term/walk.h"

enum {
    MOST_ROUNDS = 20,
    HARDER = 8,
    DEEPEST_DEFINITION = 3,
    MOST_UNEQUAL_PARTS = 12,
    ADDED_PER_ROUND = 3, // Premises, at first.
};

static const double EFFORT_AT_FIRST = 0.003;
static const double EFFORT_WITHOUT_PREMISES = 0.02;
static const double EFFORT_PER_GUESS = 0.05;
static const double EFFORT_TO_INSIST = 0.15;
static const double EFFORT_PER_DUTY = 0.3;
static const double EFFORT_TO_WASTE = 0.3; // On guesses that fail, beyond what is spent on those that hold.
static const double EFFORT_TO_WASTE_PER_STEP = 0.0005;

struct Lemmas {
    Search search;
    Diagnostics *diagnostics;
    Premises *premises;
    unsigned first_term; // The first that the IR did not make.
    Term *epoch;
    bool is_sparing;
    bool is_local;
    bool is_guess;
    bool is_duty;    // The lemma that is being tried has to hold.
    double patience; // By which the effort for those is multiplied.
    double credit;
    Map answers;  // By epoch, path and conclusion.
    Map compared; // By epoch. See PathOracle.
    Map abstract; // From a term to the same with a variable for each load.
};

typedef struct {
    AnswerKind kind;
    double effort;
} Remembered;

// A formula that is being refuted, and the truths that may be added to it.
typedef struct {
    Lemmas *lemmas;
    Term *reached;
    bool is_abstract;
    Term *formula;
    TermList spare;
    TermList conditional; // Premises that are not among the spare ones yet, since their paths make them large.
    TermList unexplored;  // Atoms whose premises have not been looked up.
    TermList names;       // Those whose definitions have not been added.
    Map seen;             // The atoms of the formula, and the truths that have been considered.
    Map near;             // The atoms of the premises among those.
    bool has_own_load;
    bool is_thorough; // Any of the path's conditions may be added.
    Map *cuts;        // From a term of the abstract formula to a variable. May be NULL.
} Question;

Lemmas *lemmas_create(Terms *terms, Solver *solver, Diagnostics *diagnostics) {
    Lemmas *lemmas = ARENA_NEW(terms->arena, Lemmas);
    *lemmas =
        (Lemmas){.search = search_create(solver, terms, terms->deadline), .diagnostics = diagnostics, .patience = 1};
    return lemmas;
}

void lemmas_begin(Lemmas *lemmas, Premises *premises, size_t steps, bool is_sparing) {
    lemmas->is_sparing = is_sparing;
    lemmas->premises = premises;
    lemmas->credit = EFFORT_TO_WASTE + EFFORT_TO_WASTE_PER_STEP * (double)steps;
    lemmas->first_term = lemmas->search.terms->count;
}

void lemmas_keep_local(Lemmas *lemmas) {
    lemmas->is_local = true;
}

void lemmas_try_harder(Lemmas *lemmas) {
    lemmas->patience = HARDER;
}

Term *lemmas_move(Lemmas *lemmas, Term *epoch) {
    Term *before = lemmas->epoch;
    lemmas->epoch = epoch;
    path_move(lemmas->search.terms, epoch);
    return before;
}

static Search *start_search(Lemmas *lemmas, double effort) {
    Search *search = &lemmas->search;
    search_charge(search);
    search->meter = search_create(search->solver, search->terms, search->terms->deadline).meter;
    meter_limit(&search->meter, effort);
    return search;
}

Search *lemmas_search(Lemmas *lemmas) {
    return start_search(lemmas, EFFORT_PER_GUESS);
}

static Term *image_of(const Question *question, Term *truth) {
    Lemmas *lemmas = question->lemmas;
    Terms *terms = lemmas->search.terms;
    if (!question->is_abstract)
        return truth;
    VECTOR_EACH (each, (TermList[]){term_collect_until(terms, truth, &lemmas->abstract, premises_is_atom)}) {
        Term *term = *each;
        if (map_get(&lemmas->abstract, term))
            continue;
        bool is_load = premises_is_atom(term) && term->op != TERM_VARIABLE;
        map_put(terms->arena, &lemmas->abstract, term,
                is_load ? term_variable(terms, VARIABLE_INPUT, term->width, "a load")
                        : term_rebuild(terms, term, &lemmas->abstract));
    }
    Term *image = map_get(&lemmas->abstract, truth);
    return question->cuts ? term_substitute(terms, image, question->cuts) : image;
}

static void keep_spare(Question *question, Term *truth) {
    Arena *arena = question->lemmas->search.terms->arena;
    if (!map_get(&question->seen, truth) && !term_has_choices(truth))
        VECTOR_PUSH(arena, &question->spare, truth);
    if (!premises_is_atom(truth))
        map_put(arena, &question->seen, truth, truth);
}

// What shares an atom with the formula may then be added in its turn.
static void add_truth(Question *question, Term *truth) {
    Lemmas *lemmas = question->lemmas;
    Terms *terms = lemmas->search.terms;
    question->formula = term_and(terms, question->formula, image_of(question, truth));
    VECTOR_EACH (term,
                 (TermList[]){question->is_abstract ? term_collect_until(terms, truth, &(Map){0}, premises_is_atom)
                                                    : term_collect(terms, &truth, 1)}) {
        if (!premises_is_atom(*term) || map_get(&question->seen, *term))
            continue;
        map_put(terms->arena, &question->seen, *term, *term);
        question->has_own_load |= (*term)->op != TERM_VARIABLE && (*term)->id >= lemmas->first_term;
        VECTOR_PUSH(terms->arena, &question->unexplored, *term);
        const Term *definition = names_definition(terms, *term);
        if (definition && (definition->op == TERM_ITE || !question->is_abstract))
            VECTOR_PUSH(terms->arena, &question->names, *term);
    }
}

static bool stays_local(const Lemmas *lemmas) {
    return lemmas->is_local && lemmas->is_guess;
}

static bool is_disjunction(const Term *truth) {
    const Term *inner = truth->op == TERM_NOT ? truth->operands[0] : truth;
    return inner->op == TERM_AND || inner->op == TERM_ITE;
}

static void keep_premises(Question *question, const TermList *truths) {
    Lemmas *lemmas = question->lemmas;
    VECTOR_EACH (truth, truths) {
        keep_spare(question, *truth);
        VECTOR_EACH (atom, premises_atoms(lemmas->premises, *truth))
            map_put(lemmas->search.terms->arena, &question->near, *atom, *atom);
    }
}

static void find_spare(Question *question) {
    Lemmas *lemmas = question->lemmas;
    PremisesAbout about = {.conditional = question->conditional};
    VECTOR_EACH (atom, &question->unexplored)
        premises_about(lemmas->premises, lemmas->epoch, question->reached, *atom, &about);
    question->unexplored.count = 0;
    question->conditional = about.conditional;
    keep_premises(question, &about.certain);
    VECTOR_EACH (literal, path_literals(lemmas->search.terms, question->reached)) {
        bool is_near = question->is_thorough;
        VECTOR_EACH (atom, premises_atoms(lemmas->premises, *literal))
            is_near |= map_get(&question->seen, *atom) || map_get(&question->near, *atom);
        if (is_near && !(stays_local(lemmas) && is_disjunction(*literal)))
            keep_spare(question, *literal);
    }
}

// Adds a few of the truths that the model breaks, the path's first. Returns whether there were any.
static bool add_broken(Question *question, const Model *model, unsigned most) {
    Terms *terms = question->lemmas->search.terms;
    find_spare(question);
    TermList roots = {0};
    VECTOR_PUSH(terms->arena, &roots, question->formula);
    VECTOR_EACH (truth, &question->spare)
        VECTOR_PUSH(terms->arena, &roots, image_of(question, *truth));
    Evaluator *evaluator = evaluator_create(terms, roots.items, roots.count);
    evaluator_load(evaluator, model);
    evaluator_run(evaluator);
    unsigned added = 0;
    for (size_t i = question->spare.count; i-- > 0 && added < most;) {
        if (evaluator_holds(evaluator, roots.items[i + 1]))
            continue;
        add_truth(question, question->spare.items[i]);
        added++;
    }
    if (added || !question->conditional.count || stays_local(question->lemmas))
        return added;
    keep_premises(question, &question->conditional);
    question->conditional.count = 0;
    return add_broken(question, model, most);
}

// Returns whether there were any.
static bool add_definitions(Question *question) {
    Terms *terms = question->lemmas->search.terms;
    TermList names = question->names;
    question->names = (TermList){0};
    VECTOR_EACH (name, &names)
        add_truth(question, term_equal(terms, *name, names_definition(terms, *name)));
    return names.count;
}

// A general formula is proved only once, but its model is not the formula's.
static AnswerKind refute(Search *search, Term *formula, bool generalises, Model *model, Diagnostics *diagnostics) {
    Answer answer = generalises ? search_general(search, formula) : (Answer){.kind = ANSWER_SATISFIABLE};
    if (answer.kind == ANSWER_SATISFIABLE && model)
        answer = search_model(search, formula);
    if (answer.kind == ANSWER_UNSATISFIABLE)
        dump_formula(search->solver, search->terms, formula, ANSWER_UNSATISFIABLE, "a lemma", diagnostics);
    if (model)
        *model = answer.model;
    return answer.kind;
}

// It starts with what the machine has computed, since the rest mostly says that the IR's value is not poison.
static AnswerKind refute_lazily(Question *question, Term *fails) {
    Lemmas *lemmas = question->lemmas;
    Terms *terms = lemmas->search.terms;
    const TermList *literals = path_literals(terms, fails);
    question->formula = term_truth(terms, true);
    VECTOR_EACH (literal, literals) {
        const Term *atom = (*literal)->op == TERM_NOT ? (*literal)->operands[0] : *literal;
        if (atom->id >= lemmas->first_term || literal == &VECTOR_LAST(literals))
            add_truth(question, *literal);
        else
            keep_spare(question, *literal);
    }
    for (unsigned round = 0, depth = 0; round < MOST_ROUNDS; round++) {
        Model model = {0};
        AnswerKind kind = refute(&lemmas->search, question->formula, !round, &model, lemmas->diagnostics);
        if (kind != ANSWER_SATISFIABLE)
            return kind;
        if (add_broken(question, &model, ADDED_PER_ROUND * (round + 1)) ||
            (depth++ < DEEPEST_DEFINITION && add_definitions(question)))
            continue;
        if (question->is_thorough || !lemmas->is_duty)
            return kind;
        question->is_thorough = true;
        if (!add_broken(question, &model, ADDED_PER_ROUND * (round + 1)))
            return kind;
    }
    return ANSWER_UNKNOWN;
}

static Term *unfolded(const Terms *terms, Term *term) {
    Term *definition = names_definition(terms, term);
    return definition && definition->op == TERM_ITE ? definition : term;
}

// How the two came by what they share is seldom why they are equal.
static bool are_equal_in_general(Lemmas *lemmas, Term *reached, Term *fails, Term *a, Term *b) {
    Search *search = &lemmas->search;
    Terms *terms = search->terms;
    if (term_has_choices(a) || term_has_choices(b))
        return false;
    Question question = {lemmas, reached, .is_abstract = true};
    a = image_of(&question, unfolded(terms, a));
    b = image_of(&question, unfolded(terms, b));
    Map cuts = generalise_shared(terms, a, b);
    if (!cuts.count)
        return false;
    question.cuts = &cuts;
    double outer = meter_limit(&search->meter, EFFORT_WITHOUT_PREMISES);
    AnswerKind kind = refute(search, term_substitute(terms, term_not(terms, term_equal(terms, a, b)), &cuts), true,
                             NULL, lemmas->diagnostics);
    if (kind == ANSWER_SATISFIABLE && lemmas->is_duty)
        kind = refute_lazily(&question, fails);
    search->meter.effort_limit = outer;
    return kind == ANSWER_UNSATISFIABLE;
}

static AnswerKind decide(Lemmas *lemmas, Term *reached, Term *fails, Term *const sides[2]) {
    if (sides[0] && are_equal_in_general(lemmas, reached, fails, sides[0], sides[1]))
        return ANSWER_UNSATISFIABLE;
    Question abstract = {lemmas, reached, .is_abstract = true};
    AnswerKind kind = refute_lazily(&abstract, fails);
    if (kind != ANSWER_SATISFIABLE || !abstract.has_own_load)
        return kind;
    return refute_lazily(&(Question){lemmas, reached, .is_abstract = false}, fails);
}

typedef struct {
    PathOracle oracle;
    Lemmas *lemmas;
    Term *reached;
    unsigned failures;
} Comparer;

static bool are_parts_equal(PathOracle *oracle, const TermList *conditions, Term *a, Term *b) {
    Comparer *comparer = (Comparer *)oracle;
    Lemmas *lemmas = comparer->lemmas;
    Terms *terms = lemmas->search.terms;
    Meter *meter = &lemmas->search.meter;
    Term *differ = term_not(terms, term_equal(terms, a, b));
    if (comparer->failures >= MOST_UNEQUAL_PARTS || term_is_ones(differ) || meter_is_spent(meter))
        return false;
    Term *reached = term_and(terms, comparer->reached, term_all(terms, conditions));
    if (term_has_choices(differ) || term_has_choices(reached))
        return false;
    const Term *distance = a->width > 1 && a->width <= WORD_BITS ? path_distance(terms, reached, a, b) : NULL;
    double outer = meter_limit(meter, lemmas->is_duty ? EFFORT_PER_GUESS * lemmas->patience : EFFORT_PER_GUESS);
    AnswerKind kind = term_is_zero(differ) || (distance && term_is_zero(distance))
                          ? ANSWER_UNSATISFIABLE
                          : decide(lemmas, reached, differ, (Term *[]){a, b});
    meter->effort_limit = outer;
    comparer->failures += kind != ANSWER_UNSATISFIABLE;
    return kind == ANSWER_UNSATISFIABLE;
}

// Two long computations mostly differ in a few small parts, or in where they make their choices.
static bool are_equal_by_parts(Lemmas *lemmas, Term *reached, Term *fails, Term *const sides[2]) {
    Terms *terms = lemmas->search.terms;
    const TermList *differ = path_literals(terms, term_not(terms, term_equal(terms, sides[0], sides[1])));
    VECTOR_EACH (literal, path_literals(terms, fails))
        if (!term_list_contains(differ, *literal))
            reached = term_and(terms, reached, *literal);
    Map *compared = MAP_ENSURE(terms->arena, &lemmas->compared, lemmas->epoch, Map);
    Comparer comparer = {{are_parts_equal, compared}, lemmas, reached, 0};
    return path_are_equal_by(terms, reached, sides[0], sides[1], &comparer.oracle);
}

// The whole is tried briefly first, since small terms need not be alike to be equal.
static AnswerKind decide_equal(Lemmas *lemmas, Term *reached, Term *fails, Term *const sides[2]) {
    Meter *meter = &lemmas->search.meter;
    double outer = meter_limit(meter, EFFORT_AT_FIRST);
    AnswerKind kind = decide(lemmas, reached, fails, sides);
    meter->effort_limit = outer;
    if (kind == ANSWER_UNSATISFIABLE || are_equal_by_parts(lemmas, reached, fails, sides))
        return ANSWER_UNSATISFIABLE;
    return kind == ANSWER_UNKNOWN ? decide(lemmas, reached, fails, sides) : kind;
}

static AnswerKind answer(Lemmas *lemmas, Term *reached, Term *conclusion, Term *const sides[2], double effort) {
    Terms *terms = lemmas->search.terms;
    // That the code is on a path of the IR's is mostly what its own path says already.
    if (conclusion->op == TERM_AND && terms->diagrams)
        conclusion = path_given(terms, reached, conclusion);
    Term *fails = terms->plain ? term_not(terms, conclusion) : path_given(terms, reached, term_not(terms, conclusion));
    if (term_is_zero(fails) || term_is_zero(reached) ||
        (sides[0] && path_are_equal(terms, reached, sides[0], sides[1])))
        return ANSWER_UNSATISFIABLE;
    if (!lemmas->premises || (lemmas->is_sparing && effort != EFFORT_TO_INSIST) || terms->plain ||
        term_has_choices(fails))
        return ANSWER_UNKNOWN;
    // That a path is not taken is a matter of its own branches.
    Term *question = term_is_ones(fails) ? reached : fails;
    Map *in_epoch = MAP_ENSURE(terms->arena, &lemmas->answers, lemmas->epoch, Map);
    Remembered *known = MAP_ENSURE(terms->arena, MAP_ENSURE(terms->arena, in_epoch, reached, Map), fails, Remembered);
    bool is_guess = effort <= EFFORT_PER_GUESS;
    // Most guesses that hold cost next to nothing, so they are still tried when others have wasted the credit.
    effort = is_guess && lemmas->credit <= 0 ? EFFORT_AT_FIRST : effort;
    if (known->effort && (known->kind != ANSWER_UNKNOWN || known->effort >= effort))
        return known->kind;
    if ((is_guess && lemmas->credit <= -EFFORT_TO_WASTE) || term_has_choices(question))
        return ANSWER_UNKNOWN;
    lemmas->is_guess = is_guess;
    lemmas->is_duty = effort == EFFORT_PER_DUTY;
    double before = meter_spent(&start_search(lemmas, lemmas->is_duty ? effort * lemmas->patience : effort)->meter);
    *known =
        (Remembered){(sides[0] && terms->diagrams ? decide_equal : decide)(lemmas, reached, question, sides), effort};
    if (is_guess)
        lemmas->credit +=
            (known->kind == ANSWER_UNSATISFIABLE ? 1 : -1) * (meter_spent(&lemmas->search.meter) - before);
    start_search(lemmas, 0);
    return known->kind;
}

bool lemmas_prove(Lemmas *lemmas, Term *reached, Term *conclusion) {
    return answer(lemmas, reached, conclusion, (Term *[2]){0}, EFFORT_PER_GUESS) == ANSWER_UNSATISFIABLE;
}

bool lemmas_prove_equal(Lemmas *lemmas, Term *reached, Term *a, Term *b) {
    return answer(lemmas, reached, term_equal(lemmas->search.terms, a, b), (Term *[]){a, b}, EFFORT_PER_GUESS) ==
           ANSWER_UNSATISFIABLE;
}

bool lemmas_insist(Lemmas *lemmas, Term *reached, Term *conclusion) {
    return answer(lemmas, reached, conclusion, (Term *[2]){0}, EFFORT_TO_INSIST) == ANSWER_UNSATISFIABLE;
}

AnswerKind lemmas_decide(Lemmas *lemmas, Term *reached, Term *conclusion, Term *a, Term *b) {
    return answer(lemmas, reached, conclusion, (Term *[]){a, b}, EFFORT_PER_DUTY);
}
