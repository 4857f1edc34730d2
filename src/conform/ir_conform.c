#include "conform/ir_conform.h"

#include "base/files.h"
#include "conform/ir_folding.h"
#include "conform/ir_running.h"
#include "llvm/inquiry.h"

enum {
    BATCH_SIZE = 32,
    // An instance costs far more to compile than to fold.
    TRIALS_OF_A_FOLDED_INSTANCE = 24,
    TRIALS_OF_A_COMPILED_INSTANCE = 48,
    FEWEST_INSTANCES = 3,
    FEWEST_TRIALS = 8,
};

typedef struct {
    Arena *arena;
    const ConformOptions *options;
    const Platform *platform;
    IrCheckList checks;
    BugList bugs;
    IrMachineList machines;
    VECTOR(Subject) subjects;
    VECTOR(IrTest) tests; // For each subject.
} Tester;

typedef struct {
    IrTest *test;
    Diagnostics *diagnostics;
    FeatureSet required;
} IrTestSetup;

static void read_definition(void *context) {
    IrTestSetup *preparation = context;
    const Platform *platform = preparation->test->platform;
    IrOperation *operation = preparation->test->operation;
    ir_operation_compile(platform->operations, operation, preparation->diagnostics);
    preparation->required =
        instruction_set_requirements(platform->instructions, &operation->definition, preparation->diagnostics);
}

static bool is_uninterpreted(const IrInstance *instance) {
    VECTOR_EACH (leaf, evaluator_leaves(instance->evaluator))
        if ((*leaf)->op == TERM_APPLY && !text_equal((*leaf)->name, MEMORY_FUNCTION))
            return true;
    return false;
}

// A definition that does not say what it requires is tried on all of them.
static IrMachineList machines_for(const Tester *tester, IrTest *test, FeatureSet required) {
    const Target *target = test->platform->target;
    IrMachine machine = {.features = features_union(target->base_features, required)};
    machine.oracle = oracle_choose(test->arena, target, machine.features, NULL, &test->finding->result.reason);
    if (!machine.oracle)
        return (IrMachineList){0};
    if (!test->operation || !test->operation->definition.statement->features)
        return tester->machines;
    return (IrMachineList){arena_copy(test->arena, &machine, sizeof machine), 1, 1};
}

// Folds what LLVM folds, and adds an order for the rest.
static void start_test(const Tester *tester, IrTest *test, Diagnostics *diagnostics, Solver *solver,
                       IrOrderList *orders) {
    IrTestSetup preparation = {.test = test, .diagnostics = diagnostics};
    test->finding->result = (Result){VERDICT_UNTESTED, "its result was always poison", NULL};
    test->finding->is_error = test->operation && !diagnostics_try(diagnostics, read_definition, &preparation);
    if (test->finding->is_error)
        return;
    IrCheckList obstacles = ir_checks_for(test->arena, test->checks, CHECK_UNTESTABLE, test->name);
    if (obstacles.count) {
        test->finding->result.reason = obstacles.items[0].because;
        return;
    }
    if (test->operation && (strstr(test->operation->definition.text, ": quad") ||
                            text_ends_with(test->operation->definition.text, "-> quad"))) {
        test->finding->result.reason = "a rule cannot have an fp128";
        return;
    }
    size_t inputs = tester->options->inputs;
    size_t wanted = inputs / (test->is_generic ? TRIALS_OF_A_FOLDED_INSTANCE : TRIALS_OF_A_COMPILED_INSTANCE);
    IrInstanceList instances = ir_instances(test, MAX(wanted, (size_t)FEWEST_INSTANCES), diagnostics);
    if (!instances.count)
        return;
    size_t trials = MAX((inputs + instances.count - 1) / instances.count, (size_t)FEWEST_TRIALS);
    IrInstanceList unfolded = {0};
    VECTOR_EACH (instance, &instances) {
        if (test->finding->result.verdict == VERDICT_WRONG)
            return;
        if (is_uninterpreted(instance))
            test->finding->result.reason = "its definition leaves the result uninterpreted";
        else if (!instance->results.count && !instance->accesses_memory)
            test->finding->result.reason = "it has no result to compare";
        else if (!test->is_generic || instance->accesses_memory || !ir_test_by_folding(test, solver, instance, trials))
            VECTOR_PUSH(test->arena, &unfolded, *instance);
    }
    if (!unfolded.count || test->finding->result.verdict == VERDICT_WRONG)
        return;
    IrOrder order = {test, unfolded, trials, machines_for(tester, test, preparation.required)};
    if (order.machines.count)
        VECTOR_PUSH(test->arena, orders, order);
}

static void test_batch(void *context, TestBatch *batch) {
    const Tester *tester = context;
    IrTest *tests = arena_copy(batch->arena, tester->tests.items + batch->first, batch->count * sizeof(IrTest));
    Solver *solver = solver_create();
    IrOrderList orders = {0};
    for (size_t i = 0; i < batch->count; i++) {
        tests[i].arena = batch->arena;
        tests[i].finding = &batch->findings[i];
        start_test(tester, &tests[i], batch->diagnostics, solver, &orders);
    }
    ir_test_by_running(batch->arena, tester->platform->target, orders, solver);
    solver_destroy(solver);
    for (Finding *finding = batch->findings; finding < batch->findings + batch->count; finding++)
        if (finding->trials && finding->result.verdict == VERDICT_UNTESTED)
            finding->result = (Result){VERDICT_AGREES, "", NULL};
}

static const char *target_of_generic_operations(Arena *arena, const ConformOptions *options) {
    StringList names = options->targets.count ? options->targets : target_names(arena);
    Diagnostics ignored = {.arena = arena};
    VECTOR_EACH (name, &names) {
        SourceList description = files_embedded(arena, arena_format(arena, "specs/%s.xml", *name));
        const Target *target = description.count ? target_parse(arena, description.items[0], &ignored) : NULL;
        if (target && inquiry_is_host(target))
            return *name;
    }
    return names.items[0];
}

// The target that an intrinsic is named after, or NULL.
static const char *owner_of(Arena *arena, const StringList *targets, const char *name) {
    VECTOR_EACH (target, targets)
        if (text_starts_with(name, arena_format(arena, "llvm.%s.", *target)))
            return *target;
    return NULL;
}

// A filter may name a definition by its operation, or by its whole signature.
static void add_subject(Tester *tester, Subject subject, const char *name, IrOperation *operation, bool is_generic) {
    if (!batch_filters_select(&tester->options->filters, subject.name) &&
        !batch_filters_select(&tester->options->filters, name))
        return;
    subject.target = tester->platform->target->name;
    VECTOR_PUSH(tester->arena, &tester->subjects, subject);
    VECTOR_PUSH(tester->arena, &tester->tests,
                (IrTest){NULL, tester->platform, &tester->checks, &tester->bugs, name, operation, is_generic,
                         findings_random(tester->options, subject.name), NULL});
}

// Of two definitions with one signature, only the first is ever used.
static void add_definitions(Tester *tester, bool takes_generic) {
    Arena *arena = tester->arena;
    const char *target = tester->platform->target->name;
    const char *own_folder = arena_format(arena, "/%s/", target);
    StringList targets = target_names(arena);
    Map seen = {0};
    VECTOR_EACH (each, &tester->platform->operations->all) {
        IrOperation *operation = *each;
        const char *owner = owner_of(arena, &targets, operation->name);
        LineAndColumn place = position_resolve(operation->definition.statement->position);
        bool is_ours = owner ? text_equal(owner, target) : takes_generic || strstr(place.path, own_folder);
        if (is_ours && !map_get_string(&seen, operation->definition.text))
            add_subject(tester, (Subject){operation->definition.text, place.path, place.line, place.column, NULL},
                        operation->name, operation, !owner);
        map_put_string(arena, &seen, operation->definition.text, operation);
    }
}

static void add_built_in_operations(Tester *tester) {
    StringList seen = {0};
    VECTOR_EACH (check, &tester->checks) {
        VECTOR_EACH (name, &check->operations) {
            if (check->kind != CHECK_EXAMPLE || text_list_contains(&seen, *name))
                continue;
            VECTOR_PUSH(tester->arena, &seen, *name);
            add_subject(tester, (Subject){*name, IR_CHECKS_PATH, check->line, 1, NULL}, *name, NULL, true);
        }
    }
}

void conform_ir(Arena *arena, const ConformOptions *options, const Platform *platform, Report *report) {
    Tester tester = {arena, options, platform, .checks = ir_checks_read(arena)};
    bool takes_generic = text_equal(target_of_generic_operations(arena, options), platform->target->name);
    if (takes_generic)
        add_built_in_operations(&tester);
    add_definitions(&tester, takes_generic);
    if (!tester.subjects.count)
        return;
    tester.bugs = known_bugs_load(arena, report->diagnostics);
    tester.machines = ir_machines(arena, platform->target);
    findings_run(&(TestPlan){"ir", tester.subjects.items, tester.subjects.count, BATCH_SIZE, test_batch, &tester},
                 options, report);
}
