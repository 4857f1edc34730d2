#include "ir/provenance.h"

#include "base/nest.h"
#include "base/text.h"
#include "ir/events.h"
#include "sem/epoch.h"
#include "term/walk.h"

#include <stdlib.h>

enum {
    MOST_PROMISES = 4096, // Pairs of ranges that are said not to overlap.
};

static const AliasClass OUTSIDE_FRAME = {.avoids_frame = true};

static const char REACHES_ESCAPED[] = "a pointer may reach an alloca whose address has escaped";

typedef struct {
    const Region *region;
    size_t accesses; // How many had been made.
} Escape;

struct Provenance {
    const IrFunction *function;
    // By variable.
    size_t *roots;       // What it is derived from by getelementptr, phi, select and freeze.
    AliasClass *objects; // Of a root, without a tag.
    const IrGlobal **globals;
    bool *is_object;       // It is a global, an alloca or a byval argument.
    bool has_noalias;      // Or has objects in the frame, which no argument reaches.
    bool has_exposed_data; // A constant that the function may read holds an address as an integer.

    Term *const *placements;
    bool has_escape_from_frame;
    bool *shares_place; // By variable: it is an object in the frame, and another one lies there at other times.
    bool has_shared_escape;
    bool holds_own_address; // The address of an object in the frame is stored somewhere.
    size_t *first_escapes;  // By block: the instruction from which on an object in the frame may have escaped.
    bool has_escaped;       // That goes for the running instruction.

    Map classes;            // From an object to a map from a row of `tags_apart`.
    Map exposed;            // The regions whose addresses some integer holds.
    VECTOR(Escape) escaped; // Those, and the ones whose addresses are in ordinary memory or were hidden by a cut.
    size_t cut_accesses;    // How many had been made at the last cut.
};

static bool is_pointer(const Type *type) {
    return type->kind == TYPE_VALUE && type->shape.kind == LANE_POINTER;
}

static bool is_named(const IrInstruction *instruction, const char *prefix) {
    return instruction->operation && text_starts_with(instruction->operation->name, prefix);
}

// Whether its result is derived from its operands that are pointers, and from nothing else.
static bool passes_pointers(const IrInstruction *instruction) {
    return is_pointer(instruction->type) && !instruction->is_opaque &&
           (instruction->opcode == IR_GETELEMENTPTR || instruction->opcode == IR_FREEZE ||
            is_named(instruction, "select"));
}

static size_t root_of(const Provenance *provenance, const IrOperand *operand) {
    return operand->kind == IR_OPERAND_VARIABLE ? provenance->roots[operand->variable] : ROOT_SEVERAL;
}

// Returns whether that changed its root.
static bool derive(Provenance *provenance, size_t variable, const IrOperand *from) {
    size_t *root = &provenance->roots[variable];
    size_t added = is_pointer(from->type) ? root_of(provenance, from) : ROOT_UNSEEN;
    if (added == ROOT_UNSEEN || added == *root || *root == ROOT_SEVERAL)
        return false;
    *root = *root == ROOT_UNSEEN ? added : ROOT_SEVERAL;
    return true;
}

static bool derive_in_block(Provenance *provenance, const IrBlock *block) {
    const IrFunction *function = provenance->function;
    bool has_changed = false;
    for (size_t i = block->first; i < block->end; i++) {
        const IrInstruction *instruction = &function->code.instructions.items[i];
        for (size_t j = 0; passes_pointers(instruction) && j < instruction->operands.count; j++)
            has_changed |= derive(provenance, instruction->result, &instruction->operands.items[j]);
    }
    VECTOR_EACH (edge, &block->edges)
        for (size_t i = 0; i < edge->arguments.count; i++)
            has_changed |=
                derive(provenance, function->blocks.items[edge->block].phis.items[i], &edge->arguments.items[i]);
    return has_changed;
}

static void find_roots(Provenance *provenance) {
    const IrFunction *function = provenance->function;
    for (size_t i = 0; i < function->code.variables.count; i++)
        provenance->roots[i] = i;
    VECTOR_EACH (instruction, &function->code.instructions)
        if (passes_pointers(instruction))
            provenance->roots[instruction->result] = ROOT_UNSEEN;
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (phi, &block->phis)
            provenance->roots[*phi] = ROOT_UNSEEN;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        VECTOR_EACH (block, &function->blocks)
            has_changed |= derive_in_block(provenance, block);
    }
}

// The operand goes into a value with that root. Any other root than its own may then hide where the value came from.
static void note_use(Provenance *provenance, const IrOperand *operand, size_t user) {
    VECTOR_EACH (element, &operand->elements)
        note_use(provenance, element, ROOT_SEVERAL);
    size_t root = root_of(provenance, operand);
    if (root < ROOT_SEVERAL && root != user)
        provenance->objects[root].is_exclusive = false;
}

// A callee gets only a copy of a byval argument.
static bool is_copied(const IrInstruction *instruction, size_t operand) {
    return instruction->opcode == IR_CALL && operand < instruction->call->signature.parameters.count &&
           instruction->call->signature.parameters.items[operand].copied;
}

// Whether the instruction only accesses memory through that operand, or compares it.
static bool keeps_to_itself(const IrInstruction *instruction, size_t operand) {
    return instruction->opcode == IR_LIFETIME_START || instruction->opcode == IR_LIFETIME_END ||
           instruction->opcode == IR_LOAD || (instruction->opcode == IR_STORE && operand == 1) ||
           is_copied(instruction, operand) || is_named(instruction, "icmp") || is_named(instruction, "llvm.mem") ||
           is_named(instruction, "llvm.prefetch");
}

static void find_escapes(Provenance *provenance) {
    const IrFunction *function = provenance->function;
    VECTOR_EACH (instruction, &function->code.instructions)
        for (size_t i = 0; i < instruction->operands.count; i++)
            if (!keeps_to_itself(instruction, i))
                note_use(provenance, &instruction->operands.items[i],
                         passes_pointers(instruction) ? provenance->roots[instruction->result] : ROOT_SEVERAL);
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (edge, &block->edges)
            for (size_t i = 0; i < edge->arguments.count; i++)
                note_use(provenance, &edge->arguments.items[i],
                         provenance->roots[function->blocks.items[edge->block].phis.items[i]]);
}

static bool is_in_frame(const Provenance *provenance, size_t root) {
    return root < ROOT_SEVERAL && provenance->placements && provenance->placements[root];
}

// Objects that share a place count as one, so that each sees what the other has left there.
static void classify_frame(Provenance *provenance, const IrOptions *options) {
    provenance->placements = options->placements;
    for (size_t i = 0; options->placements && i < provenance->function->code.variables.count; i++) {
        if (!is_in_frame(provenance, i))
            continue;
        provenance->has_noalias = true;
        provenance->objects[i] = (AliasClass){options->slots[i] + 1, true, true, true, .is_exclusive = true};
    }
}

static bool is_of_frame(const Provenance *provenance, const IrOperand *operand) {
    return operand->elements.count || is_in_frame(provenance, root_of(provenance, operand));
}

// An address that is stored in the frame stays there until the frame is read.
static bool lets_frame_escape(const Provenance *provenance, const IrInstruction *instruction) {
    const IrOperand *operands = instruction->operands.items;
    bool reads = instruction->opcode == IR_LOAD || instruction->opcode == IR_CALL || is_named(instruction, "llvm.mem");
    if (instruction->opcode == IR_STORE && is_in_frame(provenance, root_of(provenance, &operands[1])))
        return false;
    for (size_t i = 0; i < instruction->operands.count; i++) {
        bool is_kept = passes_pointers(instruction) ? is_in_frame(provenance, provenance->roots[instruction->result])
                                                    : keeps_to_itself(instruction, i);
        if (is_of_frame(provenance, &operands[i]) && (!is_kept || (reads && provenance->holds_own_address)))
            return true;
    }
    return false;
}

// The index of the block's first instruction that does, or its end if only an edge does. Otherwise SIZE_MAX.
static size_t first_escape(const Provenance *provenance, const IrBlock *block) {
    for (size_t i = block->first; i < block->end; i++)
        if (lets_frame_escape(provenance, &provenance->function->code.instructions.items[i]))
            return i;
    VECTOR_EACH (edge, &block->edges)
        for (size_t i = 0; i < edge->arguments.count; i++)
            if (is_of_frame(provenance, &edge->arguments.items[i]) &&
                !is_in_frame(provenance,
                             provenance->roots[provenance->function->blocks.items[edge->block].phis.items[i]]))
                return block->end;
    return SIZE_MAX;
}

static void follow_escapes(Arena *arena, Provenance *provenance) {
    const IrFunction *function = provenance->function;
    size_t *firsts = provenance->first_escapes = ARENA_ARRAY(arena, size_t, function->blocks.count);
    for (size_t i = 0; provenance->placements && i < function->code.variables.count; i++)
        provenance->has_escape_from_frame |= is_in_frame(provenance, i) && !provenance->objects[i].is_exclusive;
    VECTOR_EACH (instruction, &function->code.instructions)
        provenance->holds_own_address |=
            instruction->opcode == IR_STORE && is_of_frame(provenance, instruction->operands.items);
    NodeNumbers work = {0};
    for (size_t i = 0; i < function->blocks.count; i++) {
        firsts[i] = provenance->has_escape_from_frame ? first_escape(provenance, &function->blocks.items[i]) : SIZE_MAX;
        if (firsts[i] != SIZE_MAX)
            VECTOR_PUSH(arena, &work, i);
    }
    while (work.count) {
        const IrBlock *block = &function->blocks.items[work.items[--work.count]];
        VECTOR_EACH (edge, &block->edges) {
            if (firsts[edge->block] == SIZE_MAX)
                VECTOR_PUSH(arena, &work, edge->block);
            firsts[edge->block] = 0;
        }
    }
    // What shares a place with an object that escapes may be reached like it.
    for (size_t i = 0; provenance->has_escape_from_frame && i < function->code.variables.count; i++)
        for (size_t j = 0; is_in_frame(provenance, i) && j < function->code.variables.count; j++)
            if (is_in_frame(provenance, j) && provenance->objects[j].object == provenance->objects[i].object)
                provenance->objects[i].is_exclusive &= provenance->objects[j].is_exclusive;
}

static void find_shared_places(Arena *arena, Provenance *provenance) {
    size_t count = provenance->function->code.variables.count;
    provenance->shares_place = ARENA_ARRAY(arena, bool, count);
    for (size_t i = 0; provenance->placements && i < count; i++) {
        size_t first = is_in_frame(provenance, i) ? provenance->objects[i].object - 1 : i;
        if (first == i)
            continue;
        provenance->shares_place[i] = provenance->shares_place[first] = true;
        provenance->has_shared_escape |= !provenance->objects[i].is_exclusive;
    }
}

void provenance_move(Provenance *provenance, size_t block, size_t instruction) {
    provenance->has_escaped = instruction >= provenance->first_escapes[block];
}

// A pointer that memcpy or its kin is given does not escape.
bool provenance_shows_frame(const Provenance *provenance, const IrCall *call) {
    VECTOR_EACH (instruction, &provenance->function->code.instructions)
        for (size_t i = 0; instruction->call == call && i < instruction->operands.count; i++)
            if (!is_copied(instruction, i) &&
                is_in_frame(provenance, root_of(provenance, &instruction->operands.items[i])))
                return true;
    return provenance->has_escape_from_frame;
}

static Term *object_holds(const IrRun *run, size_t variable, uint64_t size, Term *address) {
    Terms *terms = run->terms;
    if (!is_in_frame(run->provenance, variable))
        return term_truth(terms, false);
    return term_less(terms, term_subtract(terms, address, run->provenance->placements[variable]),
                     term_number(terms, address->width, (int64_t)size));
}

Term *provenance_frame_holds(const IrRun *run, Term *address) {
    const IrFunction *function = run->provenance->function;
    TermList cases = {0};
    VECTOR_EACH (instruction, &function->code.instructions)
        if (instruction->opcode == IR_ALLOCA)
            VECTOR_PUSH(run->terms->arena, &cases, object_holds(run, instruction->result, instruction->size, address));
    VECTOR_EACH (parameter, &function->parameters)
        if (parameter->copied)
            VECTOR_PUSH(run->terms->arena, &cases,
                        object_holds(run, parameter->variable, type_size(parameter->copied, &run->layout), address));
    return term_any(run->terms, &cases);
}

static bool reaches_exposed_data(Arena *arena, const IrFunction *function) {
    VECTOR(const IrDefinition *) pending = {0};
    Map seen = {0};
    VECTOR_EACH (global, &function->globals)
        VECTOR_PUSH(arena, &pending, global->definition);
    while (pending.count) {
        const IrDefinition *definition = pending.items[--pending.count];
        if (!definition || definition->is_mutable || map_get(&seen, definition))
            continue;
        map_put(arena, &seen, definition, &seen);
        VECTOR_EACH (datum, &definition->data) {
            if (datum->is_exposed && datum->target)
                return true;
            if (datum->target)
                VECTOR_PUSH(arena, &pending, datum->target);
        }
    }
    return false;
}

Provenance *provenance_create(Arena *arena, const IrFunction *function, const IrOptions *options) {
    size_t count = function->code.variables.count;
    Provenance *provenance = ARENA_NEW(arena, Provenance);
    *provenance = (Provenance){function, ARENA_ARRAY(arena, size_t, count), ARENA_ARRAY(arena, AliasClass, count + 1),
                               .globals = ARENA_ARRAY(arena, const IrGlobal *, count)};
    provenance->is_object = ARENA_ARRAY(arena, bool, count);
    VECTOR_EACH (instruction, &function->code.instructions)
        if (instruction->opcode == IR_ALLOCA)
            provenance->is_object[instruction->result] = true;
    VECTOR_EACH (parameter, &function->parameters) {
        provenance->has_noalias |= parameter->is_noalias;
        provenance->is_object[parameter->variable] = parameter->copied;
    }
    classify_frame(provenance, options);
    // An ordinary argument is told apart only from those that are noalias.
    VECTOR_EACH (parameter, &function->parameters)
        if (provenance->has_noalias && !is_in_frame(provenance, parameter->variable))
            provenance->objects[parameter->variable] = (AliasClass){
                parameter->variable + 1, true, parameter->is_noalias, .is_exclusive = parameter->is_noalias};
    VECTOR_EACH (global, &function->globals) {
        provenance->globals[global->variable] = global;
        provenance->is_object[global->variable] = true;
        provenance->objects[global->variable] = (AliasClass){global->variable + 1, .is_distinct = global->size > 0};
    }
    provenance->has_exposed_data = reaches_exposed_data(arena, function);
    find_roots(provenance);
    find_escapes(provenance);
    follow_escapes(arena, provenance);
    find_shared_places(arena, provenance);
    return provenance;
}

// The operand that an access goes through, or NULL. A target's gather may add any index to its pointer, and so reach
// any object, even if the index is a constant.
static const IrOperand *pointer_of(const IrRun *run, Term *address, bool is_store) {
    const IrInstruction *instruction = run->instruction;
    const IrOperand *operands = instruction->operands.items;
    if (!operands)
        return NULL;
    if (instruction->opcode != IR_DEFINED || is_named(instruction, "llvm.masked.") ||
        is_named(instruction, "llvm.load.relative"))
        return &operands[is_store];
    if (is_named(instruction, "llvm.mem"))
        return &operands[!is_store];
    const IrOperand *only = NULL;
    VECTOR_EACH (operand, &instruction->operands) {
        if (is_pointer(operand->type) && (only || operand->type->shape.is_vector))
            return NULL;
        only = is_pointer(operand->type) ? operand : only;
    }
    bool is_indexed = strstr(instruction->operation->name, "gather") || strstr(instruction->operation->name, "scatter");
    return only && !is_indexed && only->kind == IR_OPERAND_VARIABLE &&
                   term_is_constant(regions_distance(run->terms, run->host.memory.regions, address,
                                                     run->values[only->variable].bits))
               ? only
               : NULL;
}

static bool may_reach_frame(const IrRun *run, size_t root) {
    const Provenance *provenance = run->provenance;
    return is_in_frame(provenance, root) ||
           (provenance->has_escaped && !(root < ROOT_SEVERAL && run->code->variables.items[root].is_input));
}

// Metadata sets the IR's objects apart, which says nothing of two that the code has given one place.
static bool may_reach_shared_place(const IrRun *run, size_t root) {
    if (is_in_frame(run->provenance, root))
        return run->provenance->shares_place[root];
    return run->provenance->has_shared_escape && may_reach_frame(run, root);
}

static const AliasClass *class_of(IrRun *run, size_t root) {
    Provenance *provenance = run->provenance;
    const IrFunction *function = provenance->function;
    const AliasClass *unknown = &provenance->objects[function->code.variables.count];
    const AliasClass *object =
        root < ROOT_SEVERAL && provenance->objects[root].object ? &provenance->objects[root] : unknown;
    if (object == unknown && provenance->has_escape_from_frame && !may_reach_frame(run, root))
        object = &OUTSIDE_FRAME;
    // Unrolling puts several iterations in one epoch, and each may have declared its scopes anew.
    bool mixes_scopes = run->options.unrolling && function->has_loop && function->declares_scopes;
    // A volatile store is required even if a later access breaks what its tag promises.
    bool is_required = ir_has_flag(run, "volatile") && run->instruction->opcode != IR_LOAD;
    run->has_unused_promises |= mixes_scopes || (is_required && run->instruction->alias_tag);
    bool has_no_tag = mixes_scopes || is_required || may_reach_shared_place(run, root);
    size_t tag = has_no_tag ? 0 : run->instruction->alias_tag;
    if (!tag)
        return object != unknown || provenance->has_noalias ? object : NULL;
    const bool *row = function->tags_apart[tag];
    AliasClass *class = MAP_ENSURE(run->terms->arena, MAP_ENSURE(run->terms->arena, &provenance->classes, object, Map),
                                   row, AliasClass);
    *class = *object;
    class->tag = tag;
    class->tags_apart = row;
    return class;
}

// A table of addresses is read entry by entry, so the form of the address should not reach the rest of its section.
static Term *within_table(IrRun *run, const Access *access) {
    Terms *terms = run->terms;
    const IrGlobal *global = access->root < ROOT_SEVERAL ? run->provenance->globals[access->root] : NULL;
    if (!global || !global->is_sized || !global->has_contents || global->size < 2 ||
        !ir_holds_address(global->definition))
        return NULL;
    Term *start = run->values[access->root].bits;
    Term *offset = regions_distance(terms, run->host.memory.regions, access->address, start);
    if (regions_find(terms, run->host.memory.regions, offset).region)
        return NULL;
    offset = term_extract(terms, offset, 0, bits_needed(global->size - 1));
    return term_add(terms, start, term_zero_extend(terms, offset, start->width));
}

void provenance_label(IrRun *run, Access *access) {
    const IrOperand *pointer = run->provenance ? pointer_of(run, access->address, access->is_store) : NULL;
    access->root = pointer && is_pointer(pointer->type) ? root_of(run->provenance, pointer) : ROOT_UNSEEN;
    access->alias = access->root == ROOT_UNSEEN ? NULL : class_of(run, access->root);
    access->may_reach_frame = run->provenance && may_reach_frame(run, access->root);
    access->within = within_table(run, access);
}

static void check_global(IrRun *run, const Access *access) {
    size_t root = access->root;
    Terms *terms = run->terms;
    const IrGlobal *global = root < ROOT_SEVERAL ? run->provenance->globals[root] : NULL;
    if (!global || !global->is_sized)
        return;
    Term *offset = regions_distance(terms, run->host.memory.regions, access->address, run->values[root].bits);
    Term *is_inside = region_holds(terms, &(Region){.size = global->size}, offset, access->size);
    ir_undefined_if(run, term_and(terms, access->guard, term_not(terms, is_inside)), "the access leaves its global");
}

// An alloca that has a place in the frame is no region, but has its bounds all the same. A proof does without them.
static void check_placed(IrRun *run, const Access *access) {
    Terms *terms = run->terms;
    if (run->options.settles_choices || !is_in_frame(run->provenance, access->root))
        return;
    VECTOR_EACH (instruction, &run->code->instructions) {
        if (instruction->opcode != IR_ALLOCA || instruction->result != access->root)
            continue;
        Term *offset = term_subtract(terms, access->address, run->values[access->root].bits);
        Term *is_inside = region_holds(terms, &(Region){.size = instruction->size}, offset, access->size);
        ir_undefined_if(run, term_and(terms, access->guard, term_not(terms, is_inside)),
                        "the access leaves its object");
    }
}

// An address gets a region's anchor from a pointer to that region, unless an integer has held the anchor. Then the
// pointer may be to any object, and only its root can tell.
static bool points_into(const IrRun *run, size_t root, const Region *region) {
    const Provenance *provenance = run->provenance;
    bool is_exposed = map_get(&provenance->exposed, region) || (region->is_read_only && provenance->has_exposed_data);
    if (root != ROOT_UNSEEN && !is_exposed)
        return true;
    return root < ROOT_SEVERAL && provenance->is_object[root] &&
           regions_find(run->terms, run->host.memory.regions, run->values[root].bits).region == region;
}

static void check_region(IrRun *run, const Access *access) {
    Terms *terms = run->terms;
    Regions *regions = run->host.memory.regions;
    const Region *region = access->region;
    Term *offset = regions_distance(terms, regions, access->address, region->base);
    if (regions_find(terms, regions, offset).region)
        host_refuse(&run->host, arena_format(terms->arena, "arithmetic on the address of %s", region->name));
    if (access->is_volatile && !run->options.seeks_places && term_list_contains(&run->alloca_anchors, region->anchor))
        host_refuse(&run->host, "a volatile access to an object whose place in the code is not known");
    Term *leaves = term_and(terms, access->guard, term_not(terms, region_holds(terms, region, offset, access->size)));
    if (points_into(run, access->root, region))
        ir_undefined_if(run, leaves, "the access leaves its object");
    else
        ir_unmodelled_if(
            run, leaves,
            arena_format(terms->arena, "a pointer that is computed from the address of %s may leave it", region->name));
    // A volatile store need not change memory: it may be meant to fault, or to program a flash memory.
    if (access->is_store && access->is_volatile && region->is_read_only)
        ir_unmodelled_if(run, access->guard, "a volatile store may reach a constant");
    else if (access->is_store)
        ir_undefined_if(run, term_and(terms, access->guard, term_not(terms, ir_is_writable(run, region))),
                        "the object cannot be written");
}

// Whether the access may be to a region although its address does not show that.
static bool may_reach_any(const IrRun *run, const Access *access) {
    bool is_input = access->root < ROOT_SEVERAL && run->code->variables.items[access->root].is_input;
    return !access->region &&
           (!is_input || (run->provenance->is_object[access->root] && !run->provenance->globals[access->root]));
}

static Term *reaches(Terms *terms, const Access *access, const Region *region) {
    Access object = {.address = region->base, .size = (unsigned)MIN(region->size, INT32_MAX), .guard = access->guard};
    return memory_overlaps(terms, access, &object);
}

// An anchor that has escaped may come back in a form that does not show it. A constant is then only read as arbitrary
// bytes, which proves nothing false.
static void check_escaped(IrRun *run, const Access *access) {
    Terms *terms = run->terms;
    if (!may_reach_any(run, access))
        return;
    VECTOR_EACH (each, &run->provenance->escaped) {
        const Region *region = each->region;
        if (!region->is_read_only)
            ir_unmodelled_if(run, reaches(terms, access, region), REACHES_ESCAPED);
        else if (!run->doubt && term_list_contains((TermList[]){term_leaves(terms, access->address)}, region->anchor))
            run->doubt = "a pointer may reach a constant whose address has escaped";
    }
}

static void note_escapes(IrRun *run, Term *bits, bool is_exposed) {
    Provenance *provenance = run->provenance;
    Regions *regions = run->host.memory.regions;
    TermList leaves = regions_find(run->terms, regions, bits).region ? term_leaves(run->terms, bits) : (TermList){0};
    VECTOR_EACH (leaf, &leaves) {
        const Region *region = map_get(&regions->by_anchor, *leaf);
        bool is_new = region;
        VECTOR_EACH (known, &provenance->escaped)
            is_new &= known->region != region;
        if (is_new)
            VECTOR_PUSH(run->terms->arena, &provenance->escaped, (Escape){region, run->host.memory.accesses.count});
        if (region && is_exposed)
            map_put(run->terms->arena, &provenance->exposed, region, *leaf);
    }
}

static void note_integers(IrRun *run, IrValue value) {
    for (uint64_t i = 0; value.members && i < type_member_count(value.type); i++)
        note_integers(run, value.members[i]);
    if (value.bits && !is_pointer(value.type))
        note_escapes(run, value.bits, true);
}

void provenance_check(IrRun *run, size_t first) {
    const IrInstruction *instruction = run->instruction;
    for (size_t i = first; i < run->host.memory.accesses.count; i++) {
        const Access access = run->host.memory.accesses.items[i];
        check_global(run, &access);
        check_placed(run, &access);
        (access.region ? check_region : check_escaped)(run, &access);
        if (access.is_store && !access.region)
            note_escapes(run, access.contents.bytes, false);
    }
    if (instruction->type->kind != TYPE_VOID)
        note_integers(run, run->values[instruction->result]);
    if ((instruction->is_opaque || is_named(instruction, "llvm.load.relative")) && is_pointer(instruction->type))
        note_escapes(run, run->values[instruction->result].bits, true);
    // An operation on vectors of pointers, or an intrinsic, may hide an anchor as arithmetic does.
    VECTOR_EACH (operand, &instruction->operands)
        if (instruction->opcode == IR_DEFINED && is_pointer(instruction->type) && !passes_pointers(instruction) &&
            operand->kind == IR_OPERAND_VARIABLE)
            note_escapes(run, run->values[operand->variable].bits, false);
}

static void hide_addresses(IrRun *run, IrValue value) {
    for (uint64_t i = 0; value.members && i < type_member_count(value.type); i++)
        hide_addresses(run, value.members[i]);
    if (!value.bits || !regions_find(run->terms, run->host.memory.regions, value.bits).region)
        return;
    TermList leaves = term_leaves(run->terms, value.bits);
    VECTOR_EACH (object, &run->objects)
        if (term_list_contains(&leaves, object->region->anchor))
            note_escapes(run, object->region->base, false);
}

void provenance_cut(IrRun *run, const IrEvent *event, const IrValue *values) {
    const AccessList *accesses = &run->host.memory.accesses;
    if (!run->objects.count || run->options.seeks_places)
        return;
    for (size_t i = 0; i < event->phis.count; i++)
        if (!event->phis.items[i].step)
            hide_addresses(run, values[i]);
    for (size_t *next = &run->provenance->cut_accesses; *next < accesses->count; ++*next)
        if (accesses->items[*next].is_store)
            hide_addresses(run, (IrValue){.bits = accesses->items[*next].contents.bytes});
}

void provenance_go_round(IrRun *run, const IrEvent *loop) {
    if (!loop->again.values || run->options.seeks_places)
        return;
    provenance_cut(run, loop, loop->again.values);
    VECTOR_EACH (escape, &run->provenance->escaped) {
        for (size_t i = loop->before.accesses; !escape->region->is_read_only && i < escape->accesses; i++) {
            const Access *access = &run->host.memory.accesses.items[i];
            if (may_reach_any(run, access))
                VECTOR_PUSH(run->terms->arena, &run->host.unmodelled,
                            (Failure){reaches(run->terms, access, escape->region), REACHES_ESCAPED, access->step});
        }
    }
}

// Those that may be taken as one range come together, by their offsets.
static int compare_accesses(const void *left, const void *right) {
    const Access *a = left;
    const Access *b = right;
    const int64_t differences[] = {
        (int64_t)a->range.base->id - b->range.base->id,
        (int64_t)a->guard->id - b->guard->id,
        a->epoch ? (int64_t)a->epoch->id - b->epoch->id : 0,
        a->is_store - b->is_store,
        (int64_t)(a->alias ? a->alias->object : 0) - (int64_t)(b->alias ? b->alias->object : 0),
        (int64_t)(a->alias ? a->alias->tag : 0) - (int64_t)(b->alias ? b->alias->tag : 0),
        a->range.offset - b->range.offset,
    };
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i])
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

// A range has one step, and what is undefined after a volatile store must not seem to come before it.
static bool are_parted(const AccessList *volatile_stores, const Access *a, const Access *b) {
    VECTOR_EACH (store, volatile_stores)
        if ((a->step <= store->step) != (b->step <= store->step))
            return true;
    return false;
}

static AccessList ranges_of(IrRun *run, bool takes_all) {
    AccessList accesses = {0};
    AccessList volatile_stores = {0};
    VECTOR_EACH (access, &run->host.memory.accesses) {
        if (access->region ? takes_all && access->alias : takes_all || access->alias)
            VECTOR_PUSH(run->terms->arena, &accesses, *access);
        if (access->is_volatile && access->is_store)
            VECTOR_PUSH(run->terms->arena, &volatile_stores, *access);
    }
    if (accesses.count)
        qsort(accesses.items, accesses.count, sizeof(Access), compare_accesses);
    AccessList ranges = {0};
    VECTOR_EACH (access, &accesses) {
        Access *last = ranges.count ? &VECTOR_LAST(&ranges) : NULL;
        if (last && last->range.base == access->range.base && last->guard == access->guard &&
            last->epoch == access->epoch && last->is_store == access->is_store && last->alias == access->alias &&
            access->range.offset <= range_end(last->range) && !are_parted(&volatile_stores, last, access))
            last->size = last->range.size =
                (unsigned)(MAX(range_end(last->range), range_end(access->range)) - last->range.offset);
        else
            VECTOR_PUSH(run->terms->arena, &ranges, *access);
    }
    return ranges;
}

// An unrolled loop's ordinary load may be taken for a volatile one that it aliases, which can fake a counterexample.
static bool may_confuse_loads(const IrRun *run) {
    bool has_load[2] = {false, false};
    VECTOR_EACH (access, &run->host.memory.accesses)
        has_load[access->is_volatile] |= !access->is_store && !access->region;
    return run->options.unrolling && run->provenance->function->has_loop && has_load[false] && has_load[true];
}

// What tags say of two accesses to one object of the frame is no part of a proof.
static bool has_promise_within_object(const IrRun *run) {
    const AccessList *accesses = &run->host.memory.accesses;
    VECTOR_EACH (store, accesses) {
        if (!store->is_store || !store->region || !store->alias || !store->alias->tag)
            continue;
        VECTOR_EACH (other, accesses)
            if (other->region == store->region && other->range.base != store->range.base &&
                alias_are_apart(store->alias, other->alias))
                return true;
    }
    return false;
}

void provenance_finish(IrRun *run, bool assumes_no_aliasing) {
    VECTOR_EACH (parameter, &run->provenance->function->parameters)
        run->has_unused_promises |=
            parameter->is_noalias && !run->provenance->objects[parameter->variable].is_exclusive;
    bool confuses_loads = may_confuse_loads(run);
    run->has_unused_promises |= confuses_loads;
    if (run->options.settles_choices)
        return;
    run->has_unused_promises |= has_promise_within_object(run);
    AccessList ranges = ranges_of(run, assumes_no_aliasing);
    size_t promises = 0;
    for (size_t i = 0; i < ranges.count && !host_must_stop(&run->host); i++) {
        const Access *a = &ranges.items[i];
        for (const Access *b = ranges.items; b < a && b->range.base != a->range.base; b++, run->terms->work++) {
            bool matters = a->is_store || b->is_store || (assumes_no_aliasing && confuses_loads);
            // Within an object of the frame, only what the IR does set apart is taken to be apart.
            bool is_assumed = assumes_no_aliasing && !a->region;
            if (!matters || a->region != b->region || !(is_assumed || alias_are_apart(a->alias, b->alias)))
                continue;
            if (++promises > MOST_PROMISES && !assumes_no_aliasing) {
                run->has_unused_promises = true;
                return;
            }
            Term *is_at_once = epoch_same(run->terms, a->guard, a->epoch, b->epoch);
            Failure overlap = {term_and(run->terms, is_at_once, memory_overlaps(run->terms, a, b)), "pointers alias",
                               MAX(a->step, b->step)};
            VECTOR_PUSH(run->terms->arena, &run->undefined, overlap);
        }
    }
}

bool ir_lets_alloca_escape(Arena *arena, const IrFunction *function) {
    size_t count = function->code.variables.count;
    Term **placements = ARENA_ARRAY(arena, Term *, count);
    Term any = {0};
    VECTOR_EACH (instruction, &function->code.instructions)
        if (instruction->opcode == IR_ALLOCA)
            placements[instruction->result] = &any;
    VECTOR_EACH (parameter, &function->parameters)
        placements[parameter->variable] = parameter->copied ? &any : NULL;
    VECTOR_EACH (instruction, &function->code.instructions)
        if (instruction->call && instruction->call->is_routine && instruction->opcode != IR_CALL)
            return true;
    IrOptions options = {.placements = placements, .slots = ARENA_ARRAY(arena, size_t, count)};
    return provenance_create(arena, function, &options)->has_escape_from_frame;
}

bool ir_shows_alloca(Arena *arena, const IrFunction *function, size_t variable, const IrCall *call) {
    size_t count = function->code.variables.count;
    Term **placements = ARENA_ARRAY(arena, Term *, count);
    placements[variable] = &(Term){0};
    IrOptions options = {.placements = placements, .slots = ARENA_ARRAY(arena, size_t, count)};
    return provenance_shows_frame(provenance_create(arena, function, &options), call);
}
