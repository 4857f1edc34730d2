#include "function/cfg.h"

#include "term/walk.h"

enum {
    MOST_JUMPS_IN_A_ROW = 8,
};

typedef VECTOR(CfgNode *) NodeList;

// A register that holds a place in the code, as for a hardware loop.
typedef struct CodeAddress CodeAddress;

struct CodeAddress {
    const Term *cell; // Its contents in the scratch state.
    uint64_t offset;
    const CodeAddress *earlier;
};

struct Cfg {
    Flow *flow;
    Terms *terms;
    Bundles *bundles;
    MachineRun *scratch;
    Term *base; // Of the function's section.

    CfgNode **nodes; // By offset in the function.
    CfgNode *entry;
    NodeList all;
    NodeList unexplored;
    Map branches; // From what a branch does to the first that does it.
    bool is_ordered;
    bool has_grown;
    NodeList order;
    size_t loop_count;
    bool is_irreducible;
};

static CfgNode *representative(CfgNode *node) {
    while (node->duplicate_of)
        node = node->duplicate_of;
    return node;
}

static CfgNode *decode(Cfg *cfg, uint64_t offset) {
    CfgNode **node = &cfg->nodes[offset - cfg->flow->symbol->offset];
    if (*node) {
        (*node)->is_join = true;
        return *node;
    }
    *node = ARENA_NEW(cfg->terms->arena, CfgNode);
    (*node)->bundle = bundle_at(cfg->bundles, offset);
    (*node)->number = cfg->all.count;
    VECTOR_PUSH(cfg->terms->arena, &cfg->all, *node);
    VECTOR_PUSH(cfg->terms->arena, &cfg->unexplored, *node);
    return *node;
}

static CfgNode *add_edge(Cfg *cfg, CfgNode *from, uint64_t offset) {
    if (!flow_contains(cfg->flow, offset))
        return NULL;
    CfgNode *to = decode(cfg, offset);
    to->addresses = to->addresses ? to->addresses : from->addresses;
    VECTOR_PUSH(cfg->terms->arena, &from->successors, to);
    cfg->has_grown = true;
    return to;
}

// Whether the scratch state is as it was. It is left so. What looks at a float may raise an exception.
static bool reset_scratch(MachineRun *run, bool may_load) {
    bool is_same = !run->faults.count && !run->host.memory.unsupported && !run->host.environment.last_use;
    VECTOR_EACH (access, &run->host.memory.accesses)
        is_same &= may_load && !access->is_store;
    VECTOR_EACH (file, &run->set->target->files) {
        for (Cell *cell = run->registers.files[(*file)->index];
             cell < run->registers.files[(*file)->index] + (*file)->cell_count; cell++) {
            is_same &= cell->current == cell->initial;
            cell->current = cell->initial;
        }
    }
    memory_reset(&run->host.memory);
    run->faults.count = run->host.environment.last_use = 0;
    run->host.memory.unsupported = NULL;
    return is_same;
}

// A return takes its target from the link register or from the stack.
static bool is_return(const Cfg *cfg, Term *target) {
    const Convention *convention = &cfg->scratch->set->target->convention;
    Map allowed = {0};
    const PhysicalRegister places[] = {convention->stack_pointer, convention->link};
    for (size_t i = 0; i < COUNT_OF(places) && places[i].class; i++)
        map_put(cfg->terms->arena, &allowed,
                cfg->scratch->registers.files[places[i].class->file->index][places[i].number].initial, target);
    TermList variables = term_variables(cfg->terms, target, VARIABLE_INPUT);
    VECTOR_EACH (variable, &variables)
        if (!map_get(&allowed, *variable))
            return false;
    return true;
}

static Term *offset_of(const Cfg *cfg, Term *address) {
    return regions_distance(cfg->terms, cfg->flow->run->host.memory.regions, address, cfg->base);
}

static void note_addresses(Cfg *cfg, CfgNode *node) {
    const Registers *registers = &cfg->scratch->registers;
    VECTOR_EACH (file, &registers->target->files) {
        for (unsigned i = 0; (*file)->cell_width == cfg->base->width && i < (*file)->cell_count; i++) {
            const Cell *cell = &registers->files[(*file)->index][i];
            Term *offset = cell->current == cell->initial ? NULL : offset_of(cfg, cell->current);
            if (offset && term_is_constant(offset))
                node->addresses =
                    arena_copy(cfg->terms->arena, &(CodeAddress){cell->initial, offset->words[0], node->addresses},
                               sizeof(CodeAddress));
        }
    }
}

static Term *likely_offset(const Cfg *cfg, const CfgNode *node, Term *target) {
    for (const CodeAddress *address = node->addresses; address && !is_return(cfg, target); address = address->earlier)
        if (address->cell == target)
            return term_number(cfg->terms, target->width, (int64_t)address->offset);
    return offset_of(cfg, target);
}

// Only the definitions say where an instruction may jump, so it is run on a scratch state.
static void explore_jumps(Cfg *cfg, CfgNode *node) {
    MachineRun *run = cfg->scratch;
    const Bundle *bundle = node->bundle;
    bundle_execute_on(cfg->bundles, bundle, run, cfg->base);
    note_addresses(cfg, node);
    bool goes_on = true;
    size_t edges = 0;
    VECTOR_EACH (jump, &run->jumps) {
        Term *offset = likely_offset(cfg, node, jump->target);
        if (jump->is_call) {
            goes_on &= !term_is_ones(jump->guard) || !flow_never_returns(cfg->flow, jump->target);
            continue;
        }
        if (term_is_constant(offset))
            edges += add_edge(cfg, node, offset->words[0]) != NULL;
        if (!term_is_constant(offset_of(cfg, jump->target)))
            node->is_computed |= !bundle_names_code(bundle) && !is_return(cfg, jump->target);
        node->may_leave |= !term_is_constant(offset);
        goes_on &= !term_is_ones(jump->guard);
    }
    // Duplicates are merged by where such a branch leads, so that may not be a guess.
    bool is_plain = run->jumps.count == 1 && edges == 1 && !bundle->symbol && !bundle->defect &&
                    term_is_constant(offset_of(cfg, run->jumps.items[0].target));
    is_plain &= !goes_on || add_edge(cfg, node, bundle->offset + bundle->size);
    bool is_dispatch =
        cfg->flow->labels.count && node->is_computed && run->jumps.count == 1 && !goes_on && !bundle->defect;
    bool only_jumps = reset_scratch(run, is_dispatch);
    if (only_jumps && is_plain)
        node->condition = run->jumps.items[0].guard;
    if (only_jumps && is_dispatch)
        node->dispatch = run->jumps.items[0].target;
}

static void explore(Cfg *cfg) {
    while (cfg->unexplored.count && !terms_are_spent(cfg->terms)) {
        CfgNode *node = cfg->unexplored.items[--cfg->unexplored.count];
        const Bundle *bundle = node->bundle;
        if (bundle->unsupported)
            continue;
        if (bundle->is_control) {
            explore_jumps(cfg, node);
            continue;
        }
        CfgNode *next = add_edge(cfg, node, bundle->offset + bundle->size);
        if (next)
            next->previous = node;
    }
    cfg->is_ordered = false;
}

static bool is_padding(Cfg *cfg, CfgNode *node) {
    const Bundle *bundle = node->bundle;
    if (node->is_tried || bundle->is_control || bundle->unsupported || bundle->defect || node->successors.count != 1)
        return node->is_padding;
    bundle_execute_on(cfg->bundles, bundle, cfg->scratch, cfg->base);
    node->is_tried = true;
    node->is_padding = reset_scratch(cfg->scratch, false) && bundle->transfer == TRANSFER_PLAIN;
    return node->is_padding;
}

static CfgNode *destination(Cfg *cfg, CfgNode *node) {
    for (unsigned i = 0; i < MOST_JUMPS_IN_A_ROW; i++) {
        if (!(node->condition && term_is_ones(node->condition)) && !(!node->is_join && is_padding(cfg, node)))
            break;
        bundle_note_reached(cfg->bundles, node->bundle);
        node = node->successors.items[0];
    }
    return representative(node);
}

static bool are_alike(const CfgNode *a, const CfgNode *b) {
    return a && b && bundles_are_alike(a->bundle, b->bundle);
}

// A rotated loop's guard is often the same code as its test. Only if the IR's loop is not rotated are they one.
static bool may_merge(const Cfg *cfg, const CfgNode *a, const CfgNode *b) {
    if ((a->loop == b->loop && !a->loop_end && !b->loop_end) || cfg->is_irreducible)
        return true;
    bool is_allowed = false;
    CfgNode *const loops[] = {a->loop, b->loop};
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        if (!loops[i])
            continue;
        loops[i]->can_merge_across = true;
        is_allowed |= loops[i]->merges_across;
    }
    return is_allowed;
}

static void merge_tail(Cfg *cfg, CfgNode *branch, const char *key) {
    CfgNode *first = map_get_string(&cfg->branches, key);
    if (!first)
        map_put_string(cfg->terms->arena, &cfg->branches, key, branch);
    for (CfgNode *copy = branch;
         first && representative(first) != representative(copy) && (branch->dispatch || may_merge(cfg, first, copy));) {
        bundle_note_reached(cfg->bundles, copy->bundle);
        representative(copy)->duplicate_of = representative(first);
        representative(first)->is_join = cfg->flow->has_merged = true;
        copy = copy->previous;
        first = are_alike(first->previous, copy) ? first->previous : NULL;
    }
}

// A duplicated tail ends in a branch, which may be inverted, or in an indirectbr. What leads up to it is the same
// bytes.
static void merge_duplicate(Cfg *cfg, CfgNode *branch) {
    if (branch->dispatch)
        merge_tail(cfg, branch,
                   arena_format(cfg->terms->arena, "%p %d", (void *)branch->dispatch, (int)branch->bundle->transfer));
    if (!branch->condition || branch->successors.count != 2 || branch->duplicate_of)
        return;
    bool is_negated = branch->condition->op == TERM_NOT;
    const char *key = arena_format(cfg->terms->arena, "%p %p %p",
                                   (void *)(is_negated ? branch->condition->operands[0] : branch->condition),
                                   (void *)destination(cfg, branch->successors.items[is_negated]),
                                   (void *)destination(cfg, branch->successors.items[!is_negated]));
    merge_tail(cfg, branch, key);
}

// A loop's header is the node by which it is entered. So an edge into a rotated loop is taken to lead to the later one.
static void add_successor(Arena *arena, NodeNumbers *successors, const CfgNode *from, CfgNode *to) {
    while (to->later_header && !(from && map_get(&to->members, from)))
        to = representative(to->later_header);
    VECTOR_PUSH(arena, successors, to->number + 1);
}

static void put_in_order(Cfg *cfg) {
    Arena *arena = arena_create();
    NodeNumbers *successors = ARENA_ARRAY(arena, NodeNumbers, cfg->all.count + 1);
    // The nest's node 0 leads to the entry, which may have been merged into any node.
    add_successor(arena, &successors[0], NULL, representative(cfg->entry));
    VECTOR_EACH (node, &cfg->all)
        for (size_t i = (*node)->successors.count; i-- > 0;)
            add_successor(arena, &successors[(*node)->number + 1], *node, representative((*node)->successors.items[i]));
    LoopNest nest = nest_find(arena, successors, cfg->all.count + 1);
    cfg->order.count = 0;
    for (size_t i = nest.order.count; i-- > 1;) {
        size_t number = nest.order.items[i];
        CfgNode *node = cfg->all.items[number - 1];
        node->position = i;
        node->loop_end = nest.ends[number];
        node->outer = nest.parents[number] == NO_NODE ? NULL : cfg->all.items[nest.parents[number] - 1];
        node->loop = node->loop_end ? node : node->outer;
        node->is_join |= node->loop_end > 0 || node->later_header;
        node->leads_to_computed = node->is_computed;
        VECTOR_EACH (successor, &node->successors)
            node->leads_to_computed |= representative(*successor)->leads_to_computed;
        VECTOR_PUSH(cfg->terms->arena, &cfg->order, node);
    }
    cfg->loop_count = nest.loop_count;
    cfg->is_irreducible = nest.is_irreducible;
    cfg->terms->work += cfg->all.count;
    cfg->is_ordered = true;
    arena_destroy(arena);
}

Cfg *cfg_create(Flow *flow, Bundles *bundles) {
    MachineRun *run = flow->run;
    Terms *terms = run->registers.terms;
    Cfg *cfg = ARENA_NEW(terms->arena, Cfg);
    *cfg = (Cfg){flow,
                 terms,
                 bundles,
                 machine_create(terms, run->set, run->features, run->interpreter.diagnostics),
                 image_section(flow->image, flow->symbol->section)->region.base,
                 .nodes = ARENA_ARRAY(terms->arena, CfgNode *, object_end(flow->symbol) - flow->symbol->offset + 1)};
    cfg->entry = decode(cfg, flow->symbol->offset);
    explore(cfg);
    return cfg;
}

// Successors come first, so that a chain of duplicates is merged from its end.
CfgNode *cfg_prepare(Cfg *cfg) {
    VECTOR_EACH (node, &cfg->all)
        (*node)->duplicate_of = NULL;
    cfg->branches = (Map){0};
    put_in_order(cfg);
    // In a loop, a successor may come later.
    for (size_t i = 0; cfg->flow->merges_duplicates && i < cfg->order.count * (cfg->loop_count ? 2 : 1); i++)
        merge_duplicate(cfg, cfg->order.items[i % cfg->order.count]);
    if (cfg->flow->has_merged)
        put_in_order(cfg);
    cfg->has_grown = false;
    return representative(cfg->entry);
}

bool cfg_has_changed(Cfg *cfg) {
    if (!cfg->is_ordered)
        put_in_order(cfg);
    return cfg->has_grown && cfg->loop_count;
}

static bool is_within(const CfgNode *node, const CfgNode *header) {
    return node->position >= header->position && node->position < header->loop_end;
}

bool cfg_move_header(Cfg *cfg, CfgNode *header, CfgNode *later) {
    if (header->later_header || later->later_header || later == header)
        return false;
    header->later_header = later;
    VECTOR_EACH (member, &cfg->all)
        if (is_within(representative(*member), header))
            map_put(cfg->terms->arena, &header->members, *member, *member);
    cfg->has_grown = true;
    return true;
}

// The first later node of the loop that all ways on from the branch come to, unless they leave. Or NULL.
static CfgNode *meeting_after(const Cfg *cfg, const CfgNode *branch, const CfgNode *header) {
    size_t furthest = branch->position;
    for (size_t position = branch->position; position < header->loop_end; position++) {
        CfgNode *node = cfg->order.items[cfg->order.count - position];
        if (node != branch && position == furthest && node->loop == header)
            return node;
        VECTOR_EACH (successor, &node->successors) {
            const CfgNode *next = representative(*successor);
            if (next == header)
                return NULL;
            furthest = is_within(next, header) ? MAX(furthest, next->position) : furthest;
        }
    }
    return NULL;
}

static bool rotate_from(Cfg *cfg, CfgNode *header, CfgNode *node) {
    while (node->successors.count == 1 && !node->may_leave &&
           representative(node->successors.items[0])->position > node->position)
        node = representative(node->successors.items[0]);
    if (node->successors.count == 1 && node->may_leave && node->loop == header)
        return cfg_move_header(cfg, header, representative(node->successors.items[0]));
    if (node->successors.count != 2 || node->loop != header)
        return false;
    CfgNode *ways[] = {representative(node->successors.items[0]), representative(node->successors.items[1])};
    if (is_within(ways[0], header) != is_within(ways[1], header))
        return cfg_move_header(cfg, header, ways[is_within(ways[1], header)]);
    CfgNode *meeting = meeting_after(cfg, node, header);
    return meeting && meeting->successors.count && rotate_from(cfg, header, meeting);
}

bool cfg_rotate(Cfg *cfg, CfgNode *header) {
    return rotate_from(cfg, header, header);
}

bool cfg_merge_across(Cfg *cfg, CfgNode *header) {
    if (!header->can_merge_across || header->merges_across)
        return false;
    header->merges_across = cfg->has_grown = true;
    return true;
}

CfgNode *cfg_node(Cfg *cfg, uint64_t offset, CfgNode *from) {
    CfgNode *node = cfg->nodes[offset - cfg->flow->symbol->offset];
    for (size_t i = 0; from && node && i < from->successors.count; i++)
        if (from->successors.items[i] == node)
            return representative(node);
    if (from || !node) {
        node = from ? add_edge(cfg, from, offset) : decode(cfg, offset);
        explore(cfg);
    }
    return representative(node);
}

CfgNode *cfg_loop_within(const CfgNode *node, const CfgNode *loop) {
    CfgNode *header = NULL;
    for (CfgNode *each = node->loop; each && each != loop; each = each->outer)
        header = each;
    return header;
}

// Until a table has been followed, it is not known what comes after it, so all that leads there goes first.
bool cfg_precedes(Cfg *cfg, const CfgNode *a, const CfgNode *b) {
    if (!cfg->is_ordered)
        put_in_order(cfg);
    return a->leads_to_computed != b->leads_to_computed && !cfg->loop_count ? a->leads_to_computed
                                                                            : a->position < b->position;
}
