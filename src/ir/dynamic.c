#include "ir/dynamic.h"

#include "ir/events.h"
#include "sem/path.h"
#include "sem/path_diagram.h"

static size_t current_step(const IrRun *run) {
    return run->host.trace.count - 1;
}

// No stack holds half of the address space.
static Term *size_of(IrRun *run, IrValue count) {
    Terms *terms = run->terms;
    unsigned width = run->layout.pointer_width;
    uint64_t each = run->instruction->size;
    unsigned widest = MAX(width, count.bits->width);
    Term *wide = term_zero_extend(terms, count.bits, widest);
    Term *most = term_number(terms, widest, (int64_t)(bits_low_mask(width - 1) / MAX(each, 1)));
    if (each)
        ir_undefined_if(run, term_and(terms, term_not(terms, count.poison), term_less(terms, most, wide)),
                        "no stack can hold the alloca");
    return term_multiply(terms, term_extract(terms, wide, 0, width), term_number(terms, width, (int64_t)each));
}

IrValue ir_dynamic_alloca(IrRun *run, IrValue count) {
    Terms *terms = run->terms;
    unsigned width = run->layout.pointer_width;
    if (!run->options.settles_choices || term_has_choices(count.bits))
        host_refuse(&run->host, "such a dynamic alloca");
    IrDynamic *object = ARENA_NEW(terms->arena, IrDynamic);
    *object = (IrDynamic){.place.name = "a dynamic alloca",
                          .alignment = MAX(run->instruction->alignment, run->options.stack_alignment),
                          .size = size_of(run, count),
                          .reached = run->host.memory.reached,
                          .epoch = run->host.memory.state.epoch,
                          .step = current_step(run),
                          .instruction = run->instruction};
    region_anchor(terms, &object->place, width, object->alignment, width);
    VECTOR_PUSH(terms->arena, &run->dynamics, object);
    return (IrValue){run->instruction->type, object->place.base, term_truth(terms, false), NULL};
}

IrValue ir_stack_save(IrRun *run) {
    IrValue saved = ir_arbitrary(run, run->instruction->type, VARIABLE_INPUT, "a saved stack pointer");
    *MAP_ENSURE(run->terms->arena, &run->stack_saves, saved.bits, size_t) = current_step(run);
    return saved;
}

void ir_stack_restore(IrRun *run, IrValue saved) {
    const size_t *step = map_get(&run->stack_saves, saved.bits);
    VECTOR_PUSH(run->terms->arena, &run->stack_restores,
                (IrRestore){run->host.memory.reached, step ? *step : SIZE_MAX, current_step(run)});
}

Term *ir_dynamic_is_live(const IrRun *run, const IrDynamic *object, size_t step) {
    Terms *terms = run->terms;
    Term *is_live = object->step < step ? object->reached : term_truth(terms, false);
    VECTOR_EACH (restore, &run->stack_restores)
        if (restore->saved < object->step && object->step < restore->step && restore->step < step)
            is_live = term_and(terms, is_live, term_not(terms, restore->reached));
    return is_live;
}

// Whether all of memory becomes arbitrary between the two, on each path that has both.
static bool is_forgotten(const IrRun *run, const IrRestore *restore, const Access *load) {
    Term *path = term_and(run->terms, restore->reached, load->guard);
    Term *any = term_truth(run->terms, false);
    VECTOR_EACH (event, &run->events)
        if ((*event)->memory && restore->step < (*event)->step && (*event)->step < load->step)
            any = term_or(run->terms, any, (*event)->before.reached);
    return path_implies(run->terms, path, any);
}

static bool has_alloca_between(const IrRun *run, size_t first, size_t end) {
    VECTOR_EACH (object, &run->dynamics)
        if (first < (*object)->step && (*object)->step < end)
            return true;
    return false;
}

static bool is_idle_between(const IrRun *run, size_t first, size_t end) {
    VECTOR_EACH (event, &run->events)
        if (first < (*event)->step && (*event)->step < end)
            return false;
    VECTOR_EACH (access, &run->host.memory.accesses)
        if (!access->region && first < access->step && access->step < end)
            return false;
    return !has_alloca_between(run, first, end);
}

bool ir_dynamic_frees_first(const IrRun *run, const IrEvent *loop) {
    VECTOR_EACH (restore, &run->stack_restores)
        if (restore->saved < loop->step && loop->step < restore->step && restore->reached == loop->before.reached &&
            is_idle_between(run, loop->step, restore->step))
            return true;
    return false;
}

void ir_dynamic_finish(IrRun *run) {
    VECTOR_EACH (restore, &run->stack_restores)
        VECTOR_EACH (access, &run->host.memory.accesses)
            if (!access->is_store && !access->region && !host_must_stop(&run->host) &&
                has_alloca_between(run, restore->step, access->step) && !is_forgotten(run, restore, access))
                host_refuse(&run->host, "a load that follows llvm.stackrestore and a new alloca so closely");
}
