#include "ir/blocks.h"

#include "ir/induction.h"
#include "ir/lifetimes.h"
#include "ir/loops.h"
#include "ir/provenance.h"
#include "sem/path.h"
#include "sem/path_diagram.h"

const char BEYOND_UNROLLING[] = "a loop goes round more often than it was unrolled";

typedef struct {
    IrRun *run;
    const IrFunction *function;
    LoopNest nest;
    IrArrivalList *arrivals; // For each block.
    IrArrivalList returns;
    const bool *is_shared; // By variable: another block than its own uses it.
} Runner;

typedef struct {
    IrRun *run;
    IrArrival *arrivals;
    size_t values;
} Joining;

static void absorb(void *context, size_t into, size_t from, Term *is_from) {
    const Joining *joining = context;
    IrArrival *joined = &joining->arrivals[into];
    const IrArrival *other = &joining->arrivals[from];
    for (size_t i = 0; i < joining->values; i++)
        joined->values[i] = ir_choose(joining->run, is_from, other->values[i], joined->values[i]);
    joined->memory = memory_join(&joining->run->host.memory, is_from, other->memory, joined->memory);
}

static IrArrival join(IrRun *run, const IrArrivalList *arrivals, size_t values) {
    if (!arrivals->count)
        return (IrArrival){.reached = term_truth(run->terms, false)};
    TermList reached = {0};
    VECTOR_EACH (arrival, arrivals)
        VECTOR_PUSH(run->terms->arena, &reached, arrival->reached);
    size_t index = path_join(run->terms, &reached, absorb, &(Joining){run, arrivals->items, values});
    arrivals->items[index].reached = reached.items[index];
    arrivals->items[index].accesses = run->host.memory.accesses.count;
    return arrivals->items[index];
}

static void run_instruction(IrRun *run, const IrInstruction *instruction) {
    size_t first = run->host.memory.accesses.count;
    ir_execute(run, instruction);
    lifetimes_pass(run->lifetimes, instruction);
    provenance_check(run, first);
    host_check_denormal_mode(&run->host, instruction->operation ? instruction->operation->name : "");
}

static void take_edge(Runner *runner, const IrEdge *edge, Term *condition) {
    IrRun *run = runner->run;
    IrArrival arrival = {edge->block, term_and(run->terms, run->host.memory.reached, condition),
                         ARENA_ARRAY(run->terms->arena, IrValue, edge->arguments.count),
                         .memory = memory_save(&run->host.memory)};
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
    if (value && value->width > 1)
        path_note_switch(run->terms, value);
    else if (value)
        VECTOR_PUSH(run->terms->arena, &run->branches,
                    (IrBranch){run->host.memory.reached, value, run->host.memory.state.epoch,
                               MAX(run->host.trace.count, 1) - 1});
    Term *is_left = term_truth(run->terms, true);
    for (size_t i = 0; i + !block->is_indirect < block->edges.count; i++) {
        Term *is_taken = term_equal(run->terms, value, ir_operand(run, &block->edges.items[i].when).bits);
        take_edge(runner, &block->edges.items[i], is_taken);
        is_left = term_and(run->terms, is_left, term_not(run->terms, is_taken));
    }
    if (block->is_indirect)
        ir_undefined_if(run, is_left, "it jumps to a block that is not listed");
    else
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
        IrArrival arrival = {0, run->host.memory.reached, ARENA_NEW(arena, IrValue),
                             .memory = memory_save(&run->host.memory)};
        if (block->value.type)
            *arrival.values = ir_keep_promises(run, ir_operand(run, &block->value), &runner->function->result_promises);
        VECTOR_PUSH(arena, &runner->returns, arrival);
    }
}

static void show_phis(Runner *runner, const IrBlock *block) {
    IrRun *run = runner->run;
    VECTOR_EACH (number, &block->phis) {
        const IrVariable *phi = &runner->function->code.variables.items[*number];
        host_begin_step(&run->host, arena_format(run->terms->arena, "%s = phi", phi->name), phi->position);
        ir_show(run, phi->name, run->values[*number], &VECTOR_LAST(&run->host.trace).results);
    }
}

// Takes the paths that have come to the block, and starts it with their values.
static IrArrival enter(Runner *runner, size_t index) {
    IrRun *run = runner->run;
    const IrBlock *block = &runner->function->blocks.items[index];
    IrArrival arrival = join(run, &runner->arrivals[index], block->phis.count);
    runner->arrivals[index].count = 0;
    // The order in which a path's comparisons are first met is that of their diagrams.
    path_key(run->terms, arrival.reached);
    run->host.memory.reached = arrival.reached;
    memory_restore(&run->host.memory, arrival.memory);
    lifetimes_enter(run->lifetimes, index);
    for (size_t i = 0; i < block->phis.count; i++) {
        if (arrival.values[i].bits)
            arrival.values[i].bits = memory_named(&run->host.memory, arrival.values[i].bits);
        run->values[block->phis.items[i]] = arrival.values[i];
    }
    return arrival;
}

static void run_block(Runner *runner, size_t index) {
    IrRun *run = runner->run;
    const IrBlock *block = &runner->function->blocks.items[index];
    show_phis(runner, block);
    for (size_t i = block->first; i < block->end && !host_must_stop(&run->host); i++) {
        provenance_move(run->provenance, index, i);
        run_instruction(run, &runner->function->code.instructions.items[i]);
    }
    if (!host_must_stop(&run->host))
        leave(runner, block);
}

static void run_range(Runner *runner, size_t first, size_t end);

static void run_body(Runner *runner, size_t header) {
    run_block(runner, header);
    run_range(runner, runner->nest.positions[header] + 1, runner->nest.ends[header]);
}

// Joining spoils the arrivals, so these are copies.
static IrArrivalList ways_to(const Runner *runner, size_t index) {
    Arena *arena = runner->run->terms->arena;
    size_t values = runner->function->blocks.items[index].phis.count;
    IrArrivalList ways = {0};
    for (size_t i = 0; runner->run->options.cuts && i < runner->arrivals[index].count; i++) {
        IrArrival way = runner->arrivals[index].items[i];
        way.values = arena_copy(arena, way.values, values * sizeof(IrValue));
        VECTOR_PUSH(arena, &ways, way);
    }
    return ways;
}

static IrEvent *cut(Runner *runner, size_t index, const char *text) {
    IrRun *run = runner->run;
    const IrBlock *block = &runner->function->blocks.items[index];
    IrArrivalList ways = ways_to(runner, index);
    IrArrival arrival = enter(runner, index);
    host_begin_step(&run->host, text, block->exit_position);
    IrEvent *event = ir_begin_event(run, arrival.values, NULL);
    event->before.block = index;
    event->ways_in = ways;
    ir_forget_objects(run);
    host_begin_step(&run->host, "an iteration starts", block->exit_position);
    return event;
}

// It is like the header of a loop that never goes round. The block is then left with one way in.
static void cut_join(Runner *runner, size_t index) {
    IrRun *run = runner->run;
    Arena *arena = run->terms->arena;
    const IrBlock *block = &runner->function->blocks.items[index];
    IrEvent *join = cut(runner, index, "paths join");
    join->is_join = true;
    IrArrival after = {index, run->host.memory.reached, ARENA_ARRAY(arena, IrValue, block->phis.count),
                       .memory = memory_save(&run->host.memory)};
    for (size_t i = 0; i < block->phis.count; i++) {
        const IrVariable *phi = &runner->function->code.variables.items[block->phis.items[i]];
        after.values[i] = ir_arbitrary_input(run, phi->type, phi->name);
        VECTOR_PUSH(arena, &join->phis, (IrPhi){phi->name, after.values[i], .step = NULL});
    }
    provenance_cut(run, join, join->before.values);
    VECTOR_PUSH(arena, &runner->arrivals[index], after);
}

static void cut_loop(Runner *runner, size_t header) {
    IrRun *run = runner->run;
    const IrBlock *block = &runner->function->blocks.items[header];
    IrEvent *loop = cut(runner, header, "a loop starts");
    induction_enter(run, runner->function, &runner->nest, loop);
    provenance_cut(run, loop, loop->before.values);
    run->loop = loop;
    run_body(runner, header);
    run->loop = loop->loop;
    if (host_must_stop(&run->host))
        return;
    loop->ways_round = ways_to(runner, header);
    loop->again = join(run, &runner->arrivals[header], block->phis.count);
    loop->again.is_dead = loop->before.is_dead;
    provenance_go_round(run, loop);
    induction_leave(run, runner->function, &runner->nest, loop);
}

// After the loop, each of its variables has its value from the last iteration that ran.
static void merge_iteration(Runner *runner, size_t header, Term *reached, IrValue *merged) {
    IrRun *run = runner->run;
    for (size_t i = runner->nest.positions[header]; i < runner->nest.ends[header]; i++) {
        const IrBlock *block = &runner->function->blocks.items[runner->nest.order.items[i]];
        for (size_t j = 0; j < block->phis.count + block->end - block->first; j++) {
            const IrInstruction *instruction =
                j < block->phis.count ? NULL : &run->code->instructions.items[block->first + j - block->phis.count];
            size_t variable = instruction ? instruction->result : block->phis.items[j];
            if ((instruction && instruction->type->kind == TYPE_VOID) || !run->values[variable].type)
                continue;
            IrValue *value = &run->values[variable];
            if (merged[variable].type && (!runner->is_shared || runner->is_shared[variable]))
                *value = ir_choose(run, reached, *value, merged[variable]);
            merged[variable] = *value;
        }
    }
}

static void unroll_loop(Runner *runner, size_t header) {
    IrRun *run = runner->run;
    IrValue *merged = ARENA_ARRAY(run->terms->arena, IrValue, run->code->variables.count);
    for (unsigned round = 0; runner->arrivals[header].count && !host_must_stop(&run->host); round++) {
        if (round == run->options.unrolling) {
            IrArrival beyond = join(run, &runner->arrivals[header], 0);
            runner->arrivals[header].count = 0;
            run->host.memory.reached = beyond.reached;
            memory_restore(&run->host.memory, beyond.memory);
            host_begin_step(&run->host, "the loop goes on", runner->function->blocks.items[header].exit_position);
            ir_unmodelled_if(run, term_truth(run->terms, true), BEYOND_UNROLLING);
            return;
        }
        Term *reached = enter(runner, header).reached;
        run_body(runner, header);
        merge_iteration(runner, header, reached, merged);
    }
}

static void run_range(Runner *runner, size_t first, size_t end) {
    for (size_t position = first; position < end && !host_must_stop(&runner->run->host);) {
        size_t index = runner->nest.order.items[position];
        position = MAX(position + 1, runner->nest.ends[index]);
        if (!runner->arrivals[index].count)
            continue;
        if (runner->run->options.cuts && runner->run->options.cuts[index] && runner->arrivals[index].count > 1)
            cut_join(runner, index);
        if (runner->nest.ends[index]) {
            (runner->run->options.unrolling ? unroll_loop : cut_loop)(runner, index);
        } else {
            enter(runner, index);
            run_block(runner, index);
        }
    }
}

static LoopNest find_nest(Arena *arena, const IrFunction *function) {
    NodeNumbers *successors = ARENA_ARRAY(arena, NodeNumbers, function->blocks.count);
    for (size_t i = 0; i < function->blocks.count; i++)
        VECTOR_EACH (edge, &function->blocks.items[i].edges)
            VECTOR_PUSH(arena, &successors[i], edge->block);
    return nest_find(arena, successors, function->blocks.count);
}

IrArrival ir_run_blocks(IrRun *run, const IrFunction *function, bool assumes_no_aliasing) {
    Arena *arena = run->terms->arena;
    Runner runner = {run, function, find_nest(arena, function),
                     .arrivals = ARENA_ARRAY(arena, IrArrivalList, function->blocks.count)};
    if (runner.nest.is_irreducible)
        host_refuse(&run->host, "a loop with several entries");
    runner.is_shared = run->options.unrolling ? loops_find(arena, function).escapes : NULL;
    run->provenance = provenance_create(arena, function, &run->options);
    run->lifetimes = lifetimes_find(arena, function);
    run->null_is_valid = ir_null_is_valid(function);
    VECTOR_PUSH(arena, &runner.arrivals[0],
                (IrArrival){.reached = term_truth(run->terms, true), .memory = memory_save(&run->host.memory)});
    run_range(&runner, 0, runner.nest.order.count);
    run->host.memory.reached = NULL;
    if (host_must_stop(&run->host))
        return join(run, &(IrArrivalList){0}, 0);
    provenance_finish(run, assumes_no_aliasing);
    IrArrival returned = join(run, &runner.returns, function->result->kind != TYPE_VOID);
    memory_restore(&run->host.memory, returned.memory);
    return returned;
}
