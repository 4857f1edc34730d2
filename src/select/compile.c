#include "select/compile.h"

#include "base/files.h"
#include "function/byval.h"
#include "function/realignment.h"
#include "function/triple.h"
#include "function/variadic.h"
#include "select/allocate.h"
#include "select/data.h"
#include "select/emit.h"
#include "select/hints.h"
#include "select/intrinsics.h"
#include "select/redundancy.h"
#include "select/rewrites.h"

#include <assert.h>
#include <math.h>

enum {
    MOST_TRIALS = 48,            // Each emits and allocates the whole function again,
    MOST_SLOTS_FOR_TRIALS = 160, // so a long one gets none.
    MOST_FRAME_GUESSES = 4,      // The offsets of stack arguments depend on the frame, which depends on the code.
};

// What is kept for one platform.
typedef struct {
    Ops *ops;
    Rewrites *rewrites;
    TileCatalog *catalog;
    VECTOR(TargetInfo *) machines;
} PlatformRules;

struct Selector {
    Arena *arena;
    SelectorOptions options;
    Map backends;
};

Selector *selector_create(Arena *arena, const SelectorOptions *options) {
    return arena_copy(arena, &(Selector){.arena = arena, .options = *options}, sizeof(Selector));
}

static PlatformRules *backend_of(Selector *selector, const Platform *platform) {
    PlatformRules *backend = map_get(&selector->backends, platform);
    if (!backend) {
        backend = ARENA_NEW(selector->arena, PlatformRules);
        backend->ops = ops_create(selector->arena, platform);
        backend->rewrites = rewrites_load(selector->arena, backend->ops);
        backend->catalog = catalog_create(selector->arena, backend->ops, &selector->options.rules, true);
        map_put(selector->arena, &selector->backends, platform, backend);
    }
    return backend;
}

static TargetInfo *machine_of(Selector *selector, PlatformRules *backend, FeatureSet features) {
    VECTOR_EACH (machine, &backend->machines)
        if (memcmp(&(*machine)->features, &features, sizeof features) == 0)
            return *machine;
    VECTOR_PUSH(selector->arena, &backend->machines,
                target_info_load(selector->arena, backend->ops->platform, features));
    return VECTOR_LAST(&backend->machines);
}

typedef struct {
    Code *code;
    StackFrame frame;
    OutputLines lines;
    double cost;
} Trial;

static Trial run_trial(Emitter *emitter, Arena *arena, uint64_t frame_size) {
    Trial trial = {.code = emit_code(emitter, arena), .cost = INFINITY};
    if (!allocate_registers(trial.code))
        return trial;
    redundancy_remove(trial.code);
    if (!finish_frame(trial.code, frame_size, &trial.frame))
        return trial;
    trial.lines = finish_lines(trial.code, &trial.frame);
    trial.cost = 0;
    VECTOR_EACH (line, &trial.lines)
        trial.cost += line->instruction ? line->instruction->effects->cost : !line->is_label;
    return trial;
}

// The tiling cannot know which copies will be coalesced. So in a short function, each choice that costs about as much
// as the best is carried through allocation, and kept if the code gets cheaper.
static void improve(Emitter *emitter, Trial *best, uint64_t frame_size) {
    TileSlotList used = emitter->used;
    unsigned trials = 0;
    for (size_t i = 0; i < used.count && used.count <= MOST_SLOTS_FOR_TRIALS; i++) {
        TileSlot *slot = used.items[i];
        for (unsigned other = 0; other < slot->count && trials < MOST_TRIALS; other++) {
            unsigned before = slot->picked;
            if (other == before)
                continue;
            trials++;
            slot->picked = other;
            Trial trial = run_trial(emitter, best->code->arena, frame_size);
            if (trial.cost < best->cost - 0.01) {
                *best = trial;
                used = emitter->used;
            } else {
                slot->picked = before;
            }
        }
    }
}

static void try_strategies(Emitter *emitter, Trial *best, uint64_t frame_size) {
    bool has_copy = false;
    VECTOR_EACH (line, &best->lines)
        has_copy |= line->instruction && line->instruction->is_copy;
    for (unsigned strategy = 1; has_copy && strategy < STRATEGY_COUNT && emitter->used.count <= MOST_SLOTS_FOR_TRIALS;
         strategy++) {
        emitter->strategy = strategy;
        Trial trial = run_trial(emitter, best->code->arena, frame_size);
        if (trial.cost < best->cost - 0.01)
            *best = trial;
    }
}

static const char *keep_string(Arena *arena, const char *text) {
    return text ? arena_string(arena, text, strlen(text)) : NULL;
}

static const char SIGNED_RETURN[] = "a signed return address is not selected; -mbranch-protection=bti asks for none";

// The proof would not miss it.
static bool signs_return(const IrFunction *function, const char *scope) {
    const char *own = map_get_string(&function->attributes, "sign-return-address");
    return own && text_equal(own, scope);
}

static bool makes_call(const Code *code, bool counts_tail_calls) {
    VECTOR_EACH (block, &code->blocks) {
        if (counts_tail_calls && block->ending == ENDS_TAIL_CALLING)
            return true;
        VECTOR_EACH (instruction, &block->instructions)
            if (instruction->is_call)
                return true;
    }
    return false;
}

// A function without a prologue leaves its return address in the register.
static const char *frame_problem(const Function *function, const Trial *trial) {
    if (trial->frame.prologue.count && signs_return(function->ir, "non-leaf"))
        return SIGNED_RETURN;
    uint64_t alignment = realignment_on_entry(function);
    bool may_be_misaligned = alignment < function->platform->target->convention.stack_alignment;
    if (realignment_is_needed(function) && makes_call(trial->code, may_be_misaligned))
        return "a call from a function that must realign its stack is not selected";
    VECTOR_EACH (parameter, &function->ir->parameters)
        if (may_be_misaligned && parameter->copied && parameter->promises.alignment > alignment)
            return "a byval argument that is aligned more strictly than the stack on entry is not selected";
    return NULL;
}

// Returns whether the guess at the frame's size was good enough. Otherwise it makes a better one.
static bool compile_with_frame(Tiling tiling, const Function *function, const SelectorOptions *options,
                               uint64_t *frame_size, Arena *kept, Compiled *compiled) {
    Arena *arena = tiling.graph->arena;
    Plan plan = plan_create(tiling.graph, function, *frame_size);
    Emitter emitter = {.plan = &plan, .tiling = &tiling};
    compiled->problem = plan.problem ? plan.problem : emit_prepare(&emitter);
    if (compiled->problem)
        return true;
    Trial best = run_trial(&emitter, arena, *frame_size);
    improve(&emitter, &best, *frame_size);
    try_strategies(&emitter, &best, *frame_size);
    compiled->problem = best.code->problem ? best.code->problem : frame_problem(function, &best);
    if (compiled->problem)
        return true;
    if (plan.uses_frame_size && best.frame.size != *frame_size) {
        *frame_size = best.frame.size;
        compiled->problem = "the size of the frame does not settle";
        return false;
    }
    best.lines = finish_islands(best.code, &best.lines);
    if (function_has(function, "packets"))
        finish_packets(best.code, &best.lines);
    compiled->text = keep_string(kept, finish_text(best.code, function, &best.lines, options->explains));
    compiled->hints = keep_string(kept, hints_text(&plan, best.code, &best.frame, &best.lines));
    compiled->instructions = finish_count(best.code, &best.lines);
    compiled->spills = best.code->spills;
    return true;
}

static bool has_unquotable_name(const IrFunction *function) {
    VECTOR_EACH (global, &function->globals)
        if (!symbol_can_name_global(global->symbol))
            return true;
    return !symbol_can_name_global(function->name) || !symbol_can_be_quoted(function->linkage.section) ||
           !symbol_can_be_quoted(function->linkage.comdat);
}

// The proof would not miss it. Without `sspreq`, LLVM gives one to no function that lacks an alloca.
static bool wants_stack_protector(const IrFunction *function) {
    bool has_alloca = false;
    VECTOR_EACH (instruction, &function->code.instructions)
        has_alloca |= instruction->opcode == IR_ALLOCA;
    return map_get_string(&function->attributes, "sspreq") ||
           (has_alloca &&
            (map_get_string(&function->attributes, "ssp") || map_get_string(&function->attributes, "sspstrong")));
}

static bool uses_thread_local(const IrFunction *function) {
    VECTOR_EACH (global, &function->globals)
        if (global->definition->linkage.is_thread_local)
            return true;
    return false;
}

static const char *thread_problem(const Function *function) {
    static const char *const OTHER_REGISTERS[] = {"read-tp-tpidrurw", "read-tp-tpidrprw"};
    if (!uses_thread_local(function->ir))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(OTHER_REGISTERS); i++)
        if (target_feature(function->platform->target, OTHER_REGISTERS[i]) &&
            function_has(function, OTHER_REGISTERS[i]))
            return "a thread pointer in another register than TPIDRURO is not selected";
    return triple_emulates_tls(function->triple) ? "emulated thread-local storage is not selected" : NULL;
}

// The rules are proved on a target's base, where a word may lie at any address.
static const char *alignment_problem(const Function *function) {
    const Target *target = function->platform->target;
    if (!target_feature(target, "strict-align") ||
        (!function_has(function, "strict-align") && (!target_feature(target, "v6") || function_has(function, "v6"))))
        return NULL;
    VECTOR_EACH (instruction, &function->ir->code.instructions) {
        if (instruction->opcode != IR_LOAD && instruction->opcode != IR_STORE)
            continue;
        const Type *type = instruction->opcode == IR_LOAD ? instruction->type : instruction->operands.items[0].type;
        if (instruction->alignment < type_alignment(type, &target->layout))
            return "an access with less than its type's alignment is not selected where alignment is strict";
    }
    return NULL;
}

const char *selector_refusal(Arena *arena, const Function *function) {
    if (function->unsupported)
        return function->unsupported;
    if (function->ir->labels.count)
        return "the address of a block is not selected";
    if (function->ir->frame_address || function->ir->return_address)
        return "llvm.frameaddress and llvm.returnaddress are not selected";
    if (function->ir->has_dynamic_frame)
        return "a dynamic alloca is not selected";
    if (byval_is_split(arena, function))
        return "a byval argument that starts in registers is not selected";
    if (wants_stack_protector(function->ir))
        return "a stack protector is not selected; -fno-stack-protector asks for none";
    if (signs_return(function->ir, "all"))
        return SIGNED_RETURN;
    const char *name = function->platform->target->name;
    bool has_recipes = files_embedded(arena, arena_format(arena, "specs/select/%s.xml", name)).count;
    return has_recipes ? NULL : arena_format(arena, "there is no selector for %s", name);
}

static const char *refusal_of(Arena *arena, const Function *function) {
    const char *refusal = selector_refusal(arena, function);
    if (refusal || (refusal = alignment_problem(function)) || (refusal = thread_problem(function)))
        return refusal;
    if (has_unquotable_name(function->ir))
        return "it uses a name that assembly cannot hold";
    if (function->lacks_double_precision && function_has(function, "vfp2"))
        return "code for a floating-point unit without double precision is not selected";
    return NULL;
}

// `rules` are for this function alone.
static Compiled compile(Selector *selector, Arena *arena, const Function *function, const SourceList *rules) {
    PlatformRules *backend = backend_of(selector, function->platform);
    Compiled compiled = {.assumptions = selector->options.assumptions};
    Tiling tiling = {
        .machine = machine_of(selector, backend, function->features),
        .catalogs = {backend->catalog, rules->count ? catalog_create(arena, backend->ops, rules, false) : NULL},
        .features = features_union(function->features, function->platform->target->base_features),
        .assumptions = compiled.assumptions};
    compiled.lacks_duplexes = function->platform->target->packet_words && !function_has(function, "duplex");
    compiled.preamble = finish_preamble(arena, tiling.machine);
    uint64_t frame_size = 0;
    bool is_settled = false;
    for (unsigned guess = 0; guess < MOST_FRAME_GUESSES && !is_settled; guess++) {
        Arena *scratch = arena_create(); // The graph is large, and the proof can use its memory.
        tiling.graph = rewrites_graph(scratch, tiling.machine, backend->rewrites);
        tiling.graph->function = function;
        tiling.graph->is_pic = function->is_pic || !target_info_recipe(tiling.machine, RECIPE_GLOBAL, "absolute", NULL);
        is_settled = compile_with_frame(tiling, function, &selector->options, &frame_size, arena, &compiled);
        compiled.problem = keep_string(arena, compiled.problem);
        arena_destroy(scratch);
    }
    return compiled;
}

Compiled selector_compile(Selector *selector, Arena *arena, const Function *function, const Source *extra_rules) {
    function = variadic_expand(arena, function);
    const char *refusal = refusal_of(arena, function);
    if (refusal)
        return (Compiled){.problem = refusal};
    SourceList rules = {0};
    if (extra_rules)
        VECTOR_PUSH(arena, &rules, extra_rules);
    Compiled compiled = compile(selector, arena, function, &rules);
    if (!compiled.problem)
        return compiled;
    PlatformRules *backend = backend_of(selector, function->platform);
    size_t given = rules.count;
    intrinsic_add_rules(arena, machine_of(selector, backend, function->features), &function->ir->code, &rules);
    return rules.count > given ? compile(selector, arena, function, &rules) : compiled;
}

Object *compiled_assemble(Arena *arena, const Target *target, bool lacks_duplexes, const char *text,
                          Diagnostics *errors) {
    Target assembler = *target;
    if (lacks_duplexes)
        assembler.assembler_features = arena_format(arena, "%s,-duplex", target->assembler_features);
    return object_assemble(arena, &assembler, source_create(arena, "the selected code", text, strlen(text)), errors);
}

const char *compiled_refusal(Arena *arena, const Diagnostic *error) {
    const char *line = error->excerpt ? error->excerpt + strspn(error->excerpt, "\t ") : "";
    return arena_format(arena, "the assembler refuses `%s`: %s", line, error->message);
}

bool compiled_prove_in(const Object *object, Assumptions assumptions, const Function *function, Job *job) {
    ProofOptions options = {.assumptions = assumptions, .hints = hints_read(job->arena, object, function)};
    return function_prove(function, object, &options, job);
}

bool compiled_prove(const Compiled *compiled, const Function *function, Job *job) {
    const char *text =
        arena_format(job->arena, "%s%s%s%s", compiled->preamble, compiled->text, compiled->hints ? compiled->hints : "",
                     data_text(job->arena, function->platform->target, data_reached(job->arena, function->ir)));
    Diagnostics errors = {.arena = job->arena};
    Object *object = compiled_assemble(job->arena, function->platform->target, compiled->lacks_duplexes, text, &errors);
    if (!object) {
        job->result = (Result){VERDICT_UNSUPPORTED, compiled_refusal(job->arena, &errors.errors.items[0]), NULL};
        return true;
    }
    object->is_fragment = true;
    return compiled_prove_in(object, compiled->assumptions, function, job);
}
