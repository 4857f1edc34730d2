#include "prove/solver.h"

#include "base/limit.h"
#include "prove/smt.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    // A context keeps every expression that was made in it, so it is replaced after this many.
    MOST_EXPRESSIONS = 200000,
};

static const double EFFORT_TO_START = 1e-3;
static const double MOST_MEGABYTES = 900;
static const double SHARE_OF_MEMORY = 0.8; // Z3 does not count what malloc adds.

struct Solver {
    Z3_context context;
    size_t expressions;
    unsigned steps; // Z3 counts them for the whole context.
    double budget;
    Dump *dump;
    Solver *printer;
    Memo memo;
};

Solver *solver_create(void) {
    Solver *solver = calloc(1, sizeof(Solver));
    if (!solver)
        fatal("out of memory");
    solver->budget = INFINITY;
    return solver;
}

static void stop(Solver *solver) {
    if (solver->context)
        Z3_del_context(solver->context);
    solver->context = NULL;
    solver->expressions = 0;
    solver->steps = 0;
}

void solver_destroy(Solver *solver) {
    if (solver->printer)
        solver_destroy(solver->printer);
    stop(solver);
    memo_clear(&solver->memo);
    free(solver);
}

// The steps that Z3 takes depend on what its context has seen, and ours on the memo.
void solver_begin_job(Solver *solver, unsigned steps) {
    if (steps) {
        stop(solver);
        memo_clear(&solver->memo);
    }
    solver->budget = steps ? steps / STEPS_PER_EFFORT : INFINITY;
    solver->dump = NULL;
}

double solver_budget(const Solver *solver) {
    return solver->budget;
}

void solver_charge(Solver *solver, double effort) {
    solver->budget -= effort;
}

Memo *solver_memo(Solver *solver) {
    return &solver->memo;
}

void solver_set_dump(Solver *solver, Dump *dump) {
    solver->dump = dump;
}

Dump *solver_dump(const Solver *solver) {
    return solver->dump;
}

static Z3_context start(Solver *solver) {
    if (solver->expressions > MOST_EXPRESSIONS)
        stop(solver);
    if (!solver->context) {
        // We never read the bits of a NaN. This keeps Z3 from making an uninterpreted function for them.
        Z3_global_param_set("rewriter.hi_fp_unspecified", "true");
        Z3_config config = Z3_mk_config();
        solver->context = Z3_mk_context(config);
        Z3_del_config(config);
        Z3_set_error_handler(solver->context, NULL);
    }
    return solver->context;
}

// It has a context of its own, so that writing a formula changes no later answer.
const char *solver_format(Solver *solver, Terms *terms, Term *formula, AnswerKind status, const char *title) {
    static const char *const STATUSES[] = {
        [ANSWER_UNSATISFIABLE] = "unsat", [ANSWER_SATISFIABLE] = "sat", [ANSWER_UNKNOWN] = "unknown"};
    if (!solver->printer)
        solver->printer = solver_create();
    Z3_context z3 = start(solver->printer);
    Translation translation = {.context = z3, .terms = terms, .is_standard = true};
    Z3_ast assertion = smt_translate(&translation, formula);
    solver->printer->expressions += translation.expressions.count;
    const char *logic = arena_format(terms->arena, "QF_%sBV%s", translation.has_functions ? "UF" : "",
                                     translation.has_floats ? "FP" : "");
    Z3_set_ast_print_mode(z3, Z3_PRINT_SMTLIB2_COMPLIANT);
    const char *script =
        Z3_benchmark_to_smtlib_string(z3, title, logic, STATUSES[status], "", (unsigned)translation.definitions.count,
                                      translation.definitions.items, assertion);
    return arena_string(terms->arena, script, strlen(script));
}

static Z3_tactic chain(Z3_context z3, const char *const *names) {
    Z3_tactic first = Z3_mk_tactic(z3, *names);
    Z3_tactic_inc_ref(z3, first);
    if (!names[1])
        return first;
    Z3_tactic rest = chain(z3, names + 1);
    Z3_tactic both = Z3_tactic_and_then(z3, first, rest);
    Z3_tactic_inc_ref(z3, both);
    Z3_tactic_dec_ref(z3, first);
    Z3_tactic_dec_ref(z3, rest);
    return both;
}

// Floating point always becomes bit-vectors first: Z3 4.8.12's own theory of it gives models that do not replay.
static Z3_solver engine_for(const Translation *translation) {
    static const char *const BITS[] = {"simplify", "propagate-values", "solve-eqs", "bit-blast", "sat", NULL};
    static const char *const FLOATS[] = {"simplify", "fpa2bv", "simplify", "bit-blast", "sat", NULL};
    static const char *const FLOATS_AND_FUNCTIONS[] = {"simplify", "fpa2bv", "simplify", "smt", NULL};
    Z3_context z3 = translation->context;
    if (!translation->has_floats && translation->terms->plain)
        return Z3_mk_solver(z3);
    Z3_tactic tactic = chain(z3, translation->has_functions ? FLOATS_AND_FUNCTIONS
                                 : translation->has_floats  ? FLOATS
                                                            : BITS);
    Z3_solver engine = Z3_mk_solver_from_tactic(z3, tactic);
    Z3_tactic_dec_ref(z3, tactic);
    return engine;
}

static void set_limits(Z3_context z3, Z3_solver engine, Limits limits) {
    char megabytes[32];
    double bytes = (double)Z3_get_estimated_alloc_size() + MAX(limit_memory_left(), 0) * SHARE_OF_MEMORY;
    snprintf(megabytes, sizeof megabytes, "%.0f", MIN(bytes / (1 << 20) + 1, MOST_MEGABYTES));
    Z3_global_param_set("memory_max_size", megabytes);
    Z3_params parameters = Z3_mk_params(z3);
    Z3_params_inc_ref(z3, parameters);
    Z3_params_set_uint(z3, parameters, Z3_mk_string_symbol(z3, "timeout"),
                       (unsigned)(MIN(limits.seconds, 1e6) * 1000) + 1);
    if (limits.effort * STEPS_PER_EFFORT < INT32_MAX)
        Z3_params_set_uint(z3, parameters, Z3_mk_string_symbol(z3, "rlimit"),
                           (unsigned)(limits.effort * STEPS_PER_EFFORT) + 1);
    Z3_params_set_bool(z3, parameters, Z3_mk_string_symbol(z3, "ctrl_c"), false);
    Z3_solver_set_params(z3, engine, parameters);
    Z3_params_dec_ref(z3, parameters);
}

// A value that Z3 leaves open stays zero. Replaying the model shows whether that was right.
static Term *value_in(const Translation *translation, Z3_model model, const Term *leaf) {
    Z3_context z3 = translation->context;
    uint64_t *words = ARENA_ARRAY(translation->terms->arena, uint64_t, bits_word_count(leaf->width));
    Z3_ast value = NULL;
    if (Z3_model_eval(z3, model, smt_bits(translation, leaf), true, &value) && Z3_is_numeral_ast(z3, value)) {
        mpz_t number;
        mpz_init_set_str(number, Z3_get_numeral_string(z3, value), 10);
        bits_from_integer(words, leaf->width, number);
        mpz_clear(number);
    }
    return term_constant(translation->terms, (Bits){words, leaf->width});
}

static Model read_model(const Translation *translation, Z3_solver engine) {
    Z3_context z3 = translation->context;
    Z3_model z3_model = Z3_solver_get_model(z3, engine);
    Model model = {0};
    if (!z3_model)
        return model;
    Z3_model_inc_ref(z3, z3_model);
    VECTOR_EACH (leaf, &translation->leaves)
        map_put(translation->terms->arena, &model, *leaf, value_in(translation, z3_model, *leaf));
    Z3_model_dec_ref(z3, z3_model);
    return model;
}

static double effort_spent(Solver *solver, Z3_solver engine) {
    Z3_context z3 = solver->context;
    unsigned before = solver->steps;
    Z3_stats statistics = Z3_solver_get_statistics(z3, engine);
    if (!statistics)
        return EFFORT_TO_START;
    Z3_stats_inc_ref(z3, statistics);
    for (unsigned i = 0; i < Z3_stats_size(z3, statistics); i++)
        if (strcmp(Z3_stats_get_key(z3, statistics, i), "rlimit count") == 0 && Z3_stats_is_uint(z3, statistics, i))
            solver->steps = Z3_stats_get_uint_value(z3, statistics, i);
    Z3_stats_dec_ref(z3, statistics);
    return EFFORT_TO_START + (solver->steps - before) / STEPS_PER_EFFORT;
}

static const char *explain_unknown(Arena *arena, const char *z3_reason) {
    if (strstr(z3_reason, "timeout") || strstr(z3_reason, "cancel") || strstr(z3_reason, "resource"))
        return OUT_OF_TIME;
    if (strstr(z3_reason, "memory"))
        return OUT_OF_MEMORY;
    return arena_format(arena, "the solver gave up: %s", z3_reason);
}

Answer solver_check(Solver *solver, Terms *terms, Term *formula, Limits limits) {
    if (limits.seconds <= 0 || limits.effort <= 0)
        return (Answer){.kind = ANSWER_UNKNOWN, .reason = OUT_OF_TIME};
    Z3_context z3 = start(solver);
    Translation translation = {.context = z3, .terms = terms};
    Z3_ast assertion = smt_translate(&translation, formula);
    solver->expressions += translation.expressions.count;

    Z3_solver engine = engine_for(&translation);
    Z3_solver_inc_ref(z3, engine);
    set_limits(z3, engine, limits);
    Z3_solver_assert(z3, engine, assertion);
    Z3_lbool result = Z3_get_error_code(z3) == Z3_OK ? Z3_solver_check(z3, engine) : Z3_L_UNDEF;
    Z3_error_code error = Z3_get_error_code(z3);
    Answer answer = {.kind = ANSWER_UNKNOWN};
    if (error != Z3_OK)
        answer.reason = explain_unknown(terms->arena, Z3_get_error_msg(z3, error));
    else if (result == Z3_L_UNDEF)
        answer.reason = explain_unknown(terms->arena, Z3_solver_get_reason_unknown(z3, engine));
    else if (result == Z3_L_TRUE)
        answer = (Answer){.kind = ANSWER_SATISFIABLE, .model = read_model(&translation, engine)};
    else
        answer.kind = ANSWER_UNSATISFIABLE;
    answer.effort = effort_spent(solver, engine);
    Z3_solver_dec_ref(z3, engine);
    Z3_global_param_set("memory_max_size", "0"); // Outside a check, Z3 would not survive meeting it.
    if (error != Z3_OK)
        stop(solver);
    return answer;
}
