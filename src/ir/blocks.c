#include "ir/blocks.h"

#include "sem/path.h"

#define NO_VARIABLE SIZE_MAX

// An access, and the variable that its address is based on.
typedef struct {
    size_t access;
    size_t root;
} Rooted;

typedef struct {
    IrRun *run;
    const IrFunction *function;
    IrSpan span;
    IrArrivalList *arrivals; // For each block.
    IrArrivalList returns;
    size_t *roots; // For each variable, the one that it was derived from by getelementptr alone.
    VECTOR(Rooted) rooted;
} Runner;

// The latest arrivals come from the innermost branches, so they are joined first.
static IrArrival join(IrRun *run, const IrArrivalList *arrivals, size_t values) {
    if (!arrivals->count)
        return (IrArrival){.reached = term_truth(run->terms, false)};
    IrArrival joined = VECTOR_LAST(arrivals);
    for (size_t i = arrivals->count - 1; i-- > 0;) {
        Term *is_earlier = NULL;
        joined.reached = path_join(run->terms, arrivals->items[i].reached, joined.reached, &is_earlier);
        for (size_t j = 0; j < values; j++)
            joined.values[j] = ir_choose(run, is_earlier, arrivals->items[i].values[j], joined.values[j]);
    }
    return joined;
}

static size_t only_pointer_root(const Runner *runner, const IrInstruction *instruction) {
    size_t root = NO_VARIABLE;
    for (size_t i = instruction->opcode == IR_STORE; i < instruction->operands.count; i++) {
        const IrOperand *operand = &instruction->operands.items[i];
        if (operand->type->kind != TYPE_VALUE || operand->type->shape.kind != LANE_POINTER)
            continue;
        if (root != NO_VARIABLE || operand->kind != IR_OPERAND_VARIABLE)
            return NO_VARIABLE;
        root = runner->roots[operand->variable];
    }
    return root;
}

static bool is_noalias(const Runner *runner, size_t variable) {
    VECTOR_EACH (parameter, &runner->function->parameters)
        if (parameter->variable == variable)
            return parameter->is_noalias;
    return false;
}

// Only an argument or a global is certain not to be based on a noalias pointer.
static bool must_be_apart(const Runner *runner, size_t a, size_t b) {
    const IrVariable *variables = runner->function->code.variables.items;
    return a != b && (runner->span.assumes_no_aliasing || (variables[a].is_input && variables[b].is_input &&
                                                           (is_noalias(runner, a) || is_noalias(runner, b))));
}

static void check_global(const Runner *runner, const Access *access, size_t root) {
    IrRun *run = runner->run;
    Terms *terms = run->terms;
    VECTOR_EACH (global, &runner->function->globals) {
        if (global->variable != root || !global->is_sized)
            continue;
        Term *offset = regions_distance(terms, run->host.memory.regions, access->address, run->values[root].bits);
        Term *is_inside = region_holds(terms, &(Region){.size = global->size}, offset, access->size);
        ir_undefined_if(run, term_and(terms, access->guard, term_not(terms, is_inside)),
                        "the access leaves its global");
    }
}

static void check_access(Runner *runner, size_t index, size_t root) {
    IrRun *run = runner->run;
    Terms *terms = run->terms;
    const Access *accesses = run->host.memory.accesses.items;
    const Access *access = &accesses[index];
    const Region *region = access->region;
    check_global(runner, access, root);
    if (region) {
        Regions *regions = run->host.memory.regions;
        Term *offset = regions_distance(terms, regions, access->address, region->base);
        // An object's address that is only the index of a getelementptr does not say which object is accessed.
        bool is_index = root != NO_VARIABLE && !regions_find(terms, regions, run->values[root].bits).region;
        if (is_index || regions_find(terms, regions, offset).region)
            host_refuse(&run->host, arena_format(terms->arena, "arithmetic on the address of %s", region->name));
        Term *is_allowed = access->is_store && region->is_read_only ? term_truth(terms, false)
                                                                    : region_holds(terms, region, offset, access->size);
        ir_undefined_if(run, term_and(terms, access->guard, term_not(terms, is_allowed)),
                        "the object cannot take the access");
        if (access->is_volatile)
            host_refuse(&run->host, "a volatile access to an alloca or a constant");
    } else if (root != NO_VARIABLE) {
        VECTOR_EACH (earlier, &runner->rooted)
            if ((access->is_store || accesses[earlier->access].is_store) && must_be_apart(runner, root, earlier->root))
                ir_undefined_if(run, memory_overlaps(terms, access, &accesses[earlier->access]),
                                "noalias pointers alias");
        VECTOR_PUSH(terms->arena, &runner->rooted, (Rooted){index, root});
    }
}

static void run_instruction(Runner *runner, const IrInstruction *instruction) {
    IrRun *run = runner->run;
    size_t first = run->host.memory.accesses.count;
    size_t root = only_pointer_root(runner, instruction);
    ir_execute(run, instruction);
    if (instruction->opcode == IR_GETELEMENTPTR && root != NO_VARIABLE)
        runner->roots[instruction->result] = root;
    for (size_t i = first; i < run->host.memory.accesses.count; i++)
        check_access(runner, i, root);
    host_check_denormal_mode(&run->host, instruction->operation ? instruction->operation->name : "");
}

static void take_edge(Runner *runner, const IrEdge *edge, Term *condition) {
    IrRun *run = runner->run;
    IrArrival arrival = {edge->block, term_and(run->terms, run->host.memory.reached, condition),
                         ARENA_ARRAY(run->terms->arena, IrValue, edge->arguments.count)};
    if (term_is_zero(arrival.reached))
        return;
    for (size_t i = 0; i < edge->arguments.count; i++)
        arrival.values[i] = ir_operand(run, &edge->arguments.items[i]);
    VECTOR_PUSH(run->terms->arena, &runner->arrivals[edge->block], arrival);
}

static void branch(Runner *runner, const IrBlock *block) {
    IrRun *run = runner->run;
    Term *value = NULL;
    if (block->value.type) {
        IrValue decider = ir_keep_promises(run, ir_operand(run, &block->value), &(IrPromises){.noundef = true});
        value = ir_freeze(run, (IrValue){decider.type, decider.bits, term_truth(run->terms, false), NULL}).bits;
    }
    Term *is_left = term_truth(run->terms, true);
    for (size_t i = 0; i + 1 < block->edges.count; i++) {
        Term *is_taken = term_equal(run->terms, value, ir_operand(run, &block->edges.items[i].when).bits);
        take_edge(runner, &block->edges.items[i], is_taken);
        is_left = term_and(run->terms, is_left, term_not(run->terms, is_taken));
    }
    take_edge(runner, &VECTOR_LAST(&block->edges), is_left);
}

static void leave(Runner *runner, const IrBlock *block) {
    IrRun *run = runner->run;
    Arena *arena = run->terms->arena;
    host_begin_step(&run->host, block->exit_text, block->exit_position);
    if (block->exit == IR_EXIT_BRANCH) {
        branch(runner, block);
    } else if (block->exit == IR_EXIT_UNREACHABLE) {
        ir_undefined_if(run, term_truth(run->terms, true), "it reaches `unreachable`");
    } else {
        IrArrival arrival = {.reached = run->host.memory.reached, .values = ARENA_NEW(arena, IrValue)};
        if (block->value.type)
            *arrival.values = ir_keep_promises(run, ir_operand(run, &block->value), &runner->function->result_promises);
        VECTOR_PUSH(arena, &runner->returns, arrival);
    }
}

static void enter(Runner *runner, const IrBlock *block, IrArrival arrival) {
    IrRun *run = runner->run;
    run->host.memory.reached = arrival.reached;
    for (size_t i = 0; i < block->phis.count; i++) {
        const IrVariable *phi = &runner->function->code.variables.items[block->phis.items[i]];
        run->values[block->phis.items[i]] = arrival.values[i];
        host_begin_step(&run->host, arena_format(run->terms->arena, "%s = phi", phi->name), phi->position);
        ir_show(run, phi->name, arrival.values[i], &VECTOR_LAST(&run->host.trace).results);
    }
}

static Runner create_runner(IrRun *run, const IrFunction *function, IrSpan span) {
    Arena *arena = run->terms->arena;
    Runner runner = {.run = run, .function = function, .span = span};
    runner.arrivals = ARENA_ARRAY(arena, IrArrivalList, function->blocks.count);
    runner.roots = ARENA_ARRAY(arena, size_t, function->code.variables.count);
    for (size_t i = 0; i < function->code.variables.count; i++)
        runner.roots[i] = i;
    return runner;
}

IrOutcome ir_run_blocks(IrRun *run, const IrFunction *function, IrSpan span) {
    Runner runner = create_runner(run, function, span);
    run->null_is_valid = ir_null_is_valid(function);
    run->host.memory.reached = term_truth(run->terms, true);
    for (size_t index = span.first; index < function->blocks.count; index++) {
        const IrBlock *block = &function->blocks.items[index];
        if (index != span.first) {
            if (!runner.arrivals[index].count || (span.stops && span.stops[index]))
                continue;
            enter(&runner, block, join(run, &runner.arrivals[index], block->phis.count));
            runner.arrivals[index].count = 0;
        }
        for (size_t i = block->first; i < block->end; i++)
            run_instruction(&runner, &function->code.instructions.items[i]);
        leave(&runner, block);
    }
    run->host.memory.reached = NULL;

    IrOutcome outcome = {.returned = join(run, &runner.returns, function->result->kind != TYPE_VOID)};
    for (size_t index = 0; index < function->blocks.count; index++) {
        if (!runner.arrivals[index].count)
            continue;
        if (!span.stops || !span.stops[index])
            host_refuse(&run->host, "a loop");
        VECTOR_PUSH(run->terms->arena, &outcome.stopped,
                    join(run, &runner.arrivals[index], function->blocks.items[index].phis.count));
    }
    return outcome;
}
