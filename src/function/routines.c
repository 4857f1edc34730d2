#include "function/routines.h"

#include "base/text.h"
#include "targets/port.h"

bool routine_is_left_to_library(const Symbol *symbol) {
    return !symbol->section && !symbol->common_alignment && !symbol->visibility;
}

// Templates are matched without regard to case or spacing, and symbols are not.
static const char *external_name(const Walker *walker, Term *target) {
    Image *image = walker->flow->image;
    const char *name = image_callee_name(image, target);
    const Symbol *symbol = name ? map_get_string(&image->object->symbols_by_name, name) : NULL;
    // The object may be only a part of the module's.
    if (!symbol || !routine_is_left_to_library(symbol) || ir_own_symbol(walker->flow->function->ir, name))
        return NULL;
    return !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")] ? name : NULL;
}

static const Bundle *find(const Walker *walker, const char *kind, Term *target, const char *qualifier) {
    const char *name = external_name(walker, target);
    return name ? bundle_of_text(walker->bundles, walker->running->bundle,
                                 arena_format(walker->terms->arena, "%s %s%s", kind, name, qualifier))
                : NULL;
}

// A routine follows C's convention, whichever its caller has.
static bool has_soft_float(const Function *function) {
    const ConventionPort *port = port_of(function->platform->target)->convention;
    Function callee = *function;
    callee.ir = &(IrFunction){.convention = "ccc"};
    if (port->choose_floats)
        port->choose_floats(&callee);
    return callee.passes_floats_as_integers;
}

// A function of the C library may set errno, so the code may not call one that the IR has no use for.
static bool has_intrinsic(Arena *arena, const IrFunction *function, const char *name) {
    static const char SUFFIXES[] = "() (f) (l) (f128)";
    VECTOR_EACH (instruction, &function->code.instructions) {
        // A call of sqrt has the intrinsic as its operation, but allows no routine of another width to set errno.
        if (instruction->opcode == IR_CALL && !(instruction->operation && text_equal(instruction->call->name, name)))
            continue;
        const char *own = instruction->operation ? instruction->operation->name : "";
        own = text_equal(own, "frem") ? "fmod" : text_starts_with(own, "llvm.") ? own + strlen("llvm.") : NULL;
        if (own && text_starts_with(name, own) && strstr(SUFFIXES, arena_format(arena, "(%s)", name + strlen(own))))
            return true;
    }
    return false;
}

// Code that calls one of these for any other triple may not link.
static bool is_in_library(const char *name, const char *triple) {
    static const struct {
        const char *names;
        const char *triples;
    } RARE[] = {
        {"*f128", "*-gnu*"},        // They are glibc's.
        {"__aeabi_h2f", "*-eabi*"}, // libgcc has other names for these two.
        {"__aeabi_f2h", "*-eabi*"},
    };
    for (size_t i = 0; i < COUNT_OF(RARE); i++)
        if (text_matches_wildcards(name, RARE[i].names))
            return text_matches_wildcards(triple, RARE[i].triples);
    return true;
}

const Bundle *routine_at(const Walker *walker, Term *target) {
    const char *name = external_name(walker, target);
    if (!name || !is_in_library(name, walker->flow->function->triple) ||
        (!text_starts_with(name, "__") && !has_intrinsic(walker->terms->arena, walker->flow->function->ir, name)))
        return NULL;
    return find(walker, "routine", target, has_soft_float(walker->flow->function) ? " with soft float" : "");
}

// The module need not say that the code is position-independent.
static bool may_use_stub(const Walker *walker) {
    const Bundle *bundle = walker->running->bundle;
    size_t count = 0;
    const Relocation *relocations =
        object_relocations(walker->code->section, bundle->offset, bundle->offset + bundle->size, &count);
    for (size_t i = 0; i < count; i++) {
        const RelocationKind *kind = image_relocation_kind(walker->flow->image, &relocations[i]);
        if (kind && kind->traits & RELOCATION_ASKS_FOR_STUB)
            return true;
    }
    return walker->flow->function->is_pic;
}

const Bundle *routine_helper_at(const Walker *walker, Term *target) {
    return find(walker, "helper", target, may_use_stub(walker) ? " through a stub" : "");
}

const Bundle *routine_variant_at(const Walker *walker, Term *target, const char **other) {
    static const char *const QUALIFIERS[] = {" as memcpy", " as memmove", " as memset"};
    for (size_t i = 0; i < COUNT_OF(QUALIFIERS); i++) {
        const Bundle *variant = find(walker, "routine", target, QUALIFIERS[i]);
        if (!variant)
            continue;
        *other = QUALIFIERS[i] + strlen(" as ");
        return variant;
    }
    return NULL;
}

static void check_entry(Walker *walker, Term *pointer) {
    Terms *terms = walker->terms;
    Term *reached = walker->host->memory.reached;
    const Convention *convention = &walker->flow->run->set->target->convention;
    walker_fault(walker, term_and(terms, reached, ir_is_misaligned(terms, pointer, convention->stack_alignment)),
                 "it calls a routine with a misaligned stack");
    VECTOR_EACH (each, &walker->cells)
        if (each->file->role == FILE_CONTROL && each->cell->current)
            walker_fault(
                walker,
                term_and(terms, reached, term_not(terms, term_equal(terms, each->cell->current, each->cell->initial))),
                "it calls a routine with a control register changed");
}

RoutineResultList routine_run(Walker *walker, const Bundle *routine, Term *pointer) {
    MachineRun *run = walker->flow->run;
    check_entry(walker, pointer);
    // The caller's packet may have more jumps to follow.
    size_t jumps = run->jumps.count;
    bundle_execute_on(walker->bundles, routine, run, walker->code->region.base);
    run->jumps.count = jumps;
    walker->flow->calls_routine = true;
    RoutineResultList results = {0};
    VECTOR_EACH (place, &run->writes)
        VECTOR_PUSH(walker->terms->arena, &results,
                    (RoutineResult){*place, registers_latest(&run->registers, *place, false)});
    return results;
}

void routine_enter_helper(Walker *walker) {
    MachineRun *run = walker->flow->run;
    // The caller's packet keeps its own jumps.
    run->jumps.items = NULL;
    run->jumps.count = run->jumps.capacity = 0;
    walker->flow->calls_routine = true;
}

static size_t count_calls(const IrFunction *function, const char *name) {
    size_t count = 0;
    VECTOR_EACH (instruction, &function->code.instructions)
        count += instruction->call && instruction->call->name && !instruction->call->is_routine &&
                 text_equal(instruction->call->name, name);
    return count;
}

static size_t count_references(const Symbol *code, const char *name) {
    size_t all = 0;
    const Relocation *relocations =
        object_relocations(code->section, code->offset, code->size ? code->offset + code->size : UINT64_MAX, &all);
    size_t count = 0;
    for (size_t i = 0; i < all; i++)
        count += relocations[i].symbol && text_equal(relocations[i].symbol->name, name);
    return count;
}

const char *routine_replaced(const IrFunction *function, const Symbol *code) {
    VECTOR_EACH (instruction, &function->code.instructions) {
        const IrCall *call = instruction->call;
        if (call && call->may_be_replaced && count_references(code, call->name) < count_calls(function, call->name))
            return call->name;
    }
    return NULL;
}

bool routine_may_be_variant(const Object *object) {
    VECTOR_EACH (symbol, &object->symbols)
        if (!symbol->section && text_starts_with(symbol->name, "__") && strstr(symbol->name, "_mem"))
            return true;
    return false;
}
