#include "function/tails.h"

#include "sem/counterpart.h"
#include "sem/epoch.h"
#include "sem/path.h"
#include "sem/path_diagram.h"

#include <stdlib.h>

enum {
    MOST_PATHS = 24,
};

// An access, a call or a branch of the IR.
typedef struct {
    Term *reached;
    Term *epoch;
    Term *condition; // Of a branch.
    size_t step;
    size_t number;
    const void *key;
    size_t done; // The machine's steps when it had made it too, or 0.
} Task;

struct Tails {
    VECTOR(Task) tasks; // In the IR's order.
    Map by_key;         // Each access and each call is its own.
    Task *awaited;      // By the paths that are running apart, or NULL.
};

static int compare_tasks(const void *left, const void *right) {
    const Task *a = left;
    const Task *b = right;
    if (a->step != b->step)
        return a->step < b->step ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static void add_task(Arena *arena, struct Tails *tails, Task task) {
    task.number = tails->tasks.count;
    VECTOR_PUSH(arena, &tails->tasks, task);
}

static struct Tails *tails_of(Walker *walker) {
    Arena *arena = walker->terms->arena;
    const IrRun *ir = walker->flow->ir;
    if (walker->tails)
        return walker->tails;
    struct Tails *tails = walker->tails = ARENA_NEW(arena, struct Tails);
    VECTOR_EACH (access, &ir->host.memory.accesses)
        if (!access->region)
            add_task(arena, tails, (Task){access->guard, access->epoch, .step = access->step, .key = access});
    VECTOR_EACH (event, &ir->events)
        if ((*event)->call)
            add_task(
                arena, tails,
                (Task){(*event)->before.reached, (*event)->before.memory.epoch, .step = (*event)->step, .key = *event});
    VECTOR_EACH (branch, &ir->branches)
        add_task(arena, tails, (Task){branch->reached, branch->epoch, branch->condition, .step = branch->step});
    if (tails->tasks.count)
        qsort(tails->tasks.items, tails->tasks.count, sizeof(Task), compare_tasks);
    VECTOR_EACH (task, &tails->tasks)
        if (task->key)
            map_put(arena, &tails->by_key, task->key, task);
    return tails;
}

static bool may_do(Terms *terms, const FlowState *state, const Task *task) {
    return epoch_may_be_same(terms, state->memory.epoch, task->epoch) &&
           !path_implies(terms, state->reached, term_not(terms, task->reached));
}

// Moves them to the front.
static size_t count_who_may_do(Terms *terms, FlowStateList *states, const Task *task) {
    size_t count = 0;
    VECTOR_EACH (state, states) {
        FlowState moved = *state;
        if (may_do(terms, state, task)) {
            *state = states->items[count];
            states->items[count++] = moved;
        }
    }
    return count;
}

static bool is_ahead_of_some(Terms *terms, const FlowStateList *states, const Task *branch) {
    VECTOR_EACH (state, states)
        if (!term_is_constant(path_given(terms, state->reached, branch->condition)))
            return true;
    return false;
}

// The first access or call that is left for any of them decides, unless they all have to take one branch before it.
size_t tails_choose(Walker *walker, FlowStateList *states) {
    Terms *terms = walker->terms;
    if (walker->survey || !walker->flow->ir->entry)
        return states->count;
    struct Tails *tails = tails_of(walker);
    tails->awaited = NULL;
    const Task *last = NULL;
    size_t count = 0;
    bool have_met = false;
    VECTOR_EACH (task, &tails->tasks) {
        if (states->count < 2 || states->count > MOST_PATHS)
            break;
        if (!last || last->reached != task->reached || last->epoch != task->epoch)
            count = count_who_may_do(terms, states, last = task);
        if (!count)
            continue;
        if (task->condition) {
            have_met = is_ahead_of_some(terms, states, task) && (have_met || count == states->count);
        } else if (task->done) {
            have_met = false;
        } else {
            tails->awaited = !have_met && count < states->count ? task : NULL;
            break;
        }
    }
    return tails->awaited ? count : states->count;
}

static bool finish(const Walker *walker, Task *task) {
    bool is_new = task && !task->done;
    if (is_new)
        task->done = walker->host->trace.count;
    return is_new;
}

// Returns whether any was new. If the IR plainly has one here, those on the paths that lead on are still to come.
static bool finish_counterparts(const Walker *walker, const Access *access) {
    AccessReferences all = counterpart_all(&walker->host->memory, access);
    bool has_progress = false;
    VECTOR_EACH (own, &all)
        if (term_is_ones(path_given(walker->terms, access->guard, (*own)->guard)))
            has_progress |= finish(walker, map_get(&walker->tails->by_key, *own));
    if (has_progress)
        return true;
    VECTOR_EACH (own, &all)
        has_progress |= finish(walker, map_get(&walker->tails->by_key, *own));
    return has_progress;
}

// If the code accesses something else first, the task is taken to have been optimised away.
bool tails_note_accesses(Walker *walker, size_t first) {
    const Memory *memory = &walker->host->memory;
    if (walker->survey || !walker->flow->ir->entry)
        return false;
    struct Tails *tails = tails_of(walker);
    bool has_accessed = false;
    bool has_progress = false;
    for (const Access *access = memory->accesses.items + first;
         access < memory->accesses.items + memory->accesses.count; access++) {
        has_accessed |= !access->region;
        has_progress |= !access->region && finish_counterparts(walker, access);
    }
    if (tails->awaited && has_accessed && !has_progress)
        finish(walker, tails->awaited);
    return tails->awaited && has_accessed;
}

void tails_note_call(Walker *walker, const IrEvent *call) {
    struct Tails *tails = tails_of(walker);
    finish(walker, map_get(&tails->by_key, call));
}

void tails_rewind(Walker *walker, size_t steps) {
    for (size_t i = 0; walker->tails && i < walker->tails->tasks.count; i++)
        if (walker->tails->tasks.items[i].done > steps)
            walker->tails->tasks.items[i].done = 0;
}
