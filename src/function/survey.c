#include "function/survey.h"

#include "sem/counterpart.h"
#include "term/walk.h"

enum {
    MOST_TRIES = 3,
};

MachinePlaceList survey_places(Walker *walker) {
    Arena *arena = walker->terms->arena;
    MachinePlaceList places = {0};
    VECTOR_EACH (each, &walker->cells)
        VECTOR_PUSH(arena, &places,
                    (MachinePlace){.cell = registers_cell(&walker->flow->run->registers, each->file, each->index),
                                   .width = each->file->cell_width});
    VECTOR_EACH (slot, &walker->flow->stack->slots)
        if (slot->size <= WIDEST_VALUE / 8)
            VECTOR_PUSH(arena, &places, (MachinePlace){NULL, *slot, slot->size * 8});
    return places;
}

Term *survey_read(const Walker *walker, MachinePlace place) {
    const Memory *memory = &walker->host->memory;
    if (place.cell)
        return place.cell->current;
    return memory_order(memory, memory_contents_at(memory, &walker->flow->stack->region, place.slot, NULL).bytes);
}

void survey_write(Walker *walker, const MachinePlaceList *places, Term *const *values) {
    Terms *terms = walker->terms;
    Memory *memory = &walker->host->memory;
    const Region *stack = &walker->flow->stack->region;
    memory_replace(memory, stack, arena_format(terms->arena, "%s at term %u", STACK_FUNCTION, terms->count));
    for (size_t i = 0; i < places->count; i++) {
        const MachinePlace *place = &places->items[i];
        if (place->cell)
            place->cell->current = values[i];
        else
            memory_set(memory, stack, range_address(terms, place->slot), memory_order(memory, values[i]));
    }
}

static bool is_same_place(MachinePlace a, MachinePlace b) {
    return a.cell == b.cell && a.width == b.width && a.slot.base == b.slot.base && a.slot.offset == b.slot.offset;
}

const SurveyedPlace *survey_find(const Survey *survey, MachinePlace place, size_t index) {
    if (index < survey->places.count && is_same_place(survey->places.items[index].place, place))
        return &survey->places.items[index];
    VECTOR_EACH (each, &survey->places)
        if (is_same_place(each->place, place))
            return each;
    return NULL;
}

void survey_forget_memory(Walker *walker) {
    memory_replace(&walker->host->memory, NULL,
                   arena_format(walker->terms->arena, "memory at term %u", walker->terms->count));
}

void survey_note_call(Walker *walker) {
    survey_forget_memory(walker);
    VECTOR_EACH (each, &walker->cells)
        if (each->file->role == FILE_DATA)
            VECTOR_PUSH(walker->terms->arena, &walker->survey->used, each->cell->current);
}

// The code could not be followed without the addresses of its frame and its tables, or without its modes.
static bool is_needed(const Walker *walker, size_t index, Term *entry) {
    if (index < walker->cells.count && walker->cells.items[index].file->role == FILE_CONTROL)
        return true;
    if (!regions_find(walker->terms, walker->host->memory.regions, entry).region)
        return false;
    return term_leaves(walker->terms, entry).count == 1;
}

static void note_states(const Walker *walker, const FlowStateList *states, size_t first) {
    for (size_t i = first; i < states->count; i++) {
        VECTOR_PUSH(walker->terms->arena, &walker->survey->used, states->items[i].reached);
        for (size_t j = 0; j < walker->cells.count; j++)
            VECTOR_PUSH(walker->terms->arena, &walker->survey->used, states->items[i].cells[j]);
    }
}

static void find_live(const Walker *walker, const WalkerMark *mark) {
    Terms *terms = walker->terms;
    Survey *survey = walker->survey;
    const AccessList *accesses = &walker->host->memory.accesses;
    for (const Access *access = accesses->items + mark->accesses; access < accesses->items + accesses->count;
         access++) {
        VECTOR_PUSH(terms->arena, &survey->used, access->address);
        VECTOR_PUSH(terms->arena, &survey->used, access->guard);
        VECTOR_PUSH(terms->arena, &survey->used, access->contents.bytes);
    }
    note_states(walker, &walker->pending, 0);
    note_states(walker, &walker->returns, mark->returns);
    for (const RunningLoop *loop = walker->loop; loop; loop = loop->outer)
        note_states(walker, &loop->again, 0);
    VECTOR_EACH (place, &survey->places)
        VECTOR_PUSH(terms->arena, &survey->used, place->next);
    size_t kept = 0;
    VECTOR_EACH (term, &survey->used)
        if (*term)
            survey->used.items[kept++] = *term;
    Map is_used = {0};
    TermList parts = term_collect(terms, survey->used.items, kept);
    VECTOR_EACH (term, &parts)
        if ((*term)->op == TERM_VARIABLE)
            map_put(terms->arena, &is_used, *term, *term);
    VECTOR_EACH (place, &survey->places)
        place->is_live = !place->place.cell || !place->variable || map_get(&is_used, place->variable);
}

// What is read from constants can be compared with the IR's only if the address shows where they are.
static Term *table_of(const Walker *walker, const SurveyedPlace *known) {
    if (!known || known->next == known->value ||
        !term_is_constant(term_subtract(walker->terms, known->next, known->value)))
        return NULL;
    const Region *region = regions_find(walker->terms, walker->host->memory.regions, known->value).region;
    return region && region->is_read_only && region->base->width == known->value->width ? region->base : NULL;
}

static void run_once(Walker *walker, const FlowState *entry, const Survey *earlier) {
    Terms *terms = walker->terms;
    Survey *survey = walker->survey;
    walker_restore(walker, entry);
    MachinePlaceList places = survey_places(walker);
    Term **values = ARENA_ARRAY(terms->arena, Term *, places.count);
    for (size_t i = 0; i < places.count; i++)
        values[i] = survey_read(walker, places.items[i]);
    survey->first_term = terms->count;
    for (size_t i = 0; i < places.count; i++) {
        const SurveyedPlace *known = earlier ? survey_find(earlier, places.items[i], i) : NULL;
        SurveyedPlace place = {places.items[i], .table = table_of(walker, known)};
        if ((known && known->next != known->value) || !is_needed(walker, i, values[i])) {
            place.variable = term_variable(terms, VARIABLE_INPUT, place.place.width, "in some iteration");
            values[i] = place.table ? term_add(terms, place.table, place.variable) : place.variable;
        }
        place.value = values[i];
        VECTOR_PUSH(terms->arena, &survey->places, place);
    }
    survey_write(walker, &places, values);
    survey_forget_memory(walker);
    walker->host->memory.reached = term_truth(terms, true);
    WalkerMark mark = walker_mark(walker);
    FlowStateList again = walker_run_body(walker, entry->node, NULL);
    FlowState next = walker_join(walker, &again);
    if (next.cells)
        walker_restore(walker, &next);
    VECTOR_EACH (place, &survey->places)
        place->next = next.cells ? survey_read(walker, place->place) : place->value;
    VECTOR_PUSH(terms->arena, &survey->used, next.reached);
    find_live(walker, &mark);
    survey->end_term = terms->count;
    walker_rewind(walker, &mark);
}

// It is not if the loop changes an address that it was taken to keep, or reads a slot that only it writes.
static bool is_complete(Walker *walker, const Survey *survey) {
    VECTOR_EACH (place, &survey->places)
        if (place->value->id < survey->first_term && place->next != place->value)
            return false;
    return survey_places(walker).count == survey->places.count;
}

const Survey *survey_of(Walker *walker, const FlowState *entry) {
    Survey *survey = map_get(&walker->surveys, entry->node);
    if (survey)
        return survey;
    Memory *memory = &walker->host->memory;
    Survey *outer = walker->survey;
    Counterparts *counterparts = memory->counterparts;
    const char *unsupported = memory->unsupported;
    struct PathDiagrams *diagrams = walker->terms->diagrams;
    bool is_rough = walker->flow->image->is_rough;
    walker->terms->diagrams = NULL;
    walker->flow->image->is_rough = true;
    Memory nothing = {.terms = walker->terms};
    memory->counterparts = &(Counterparts){&nothing, .first_term = counterparts->first_term};
    for (unsigned tries = 0; tries < MOST_TRIES && (!survey || !is_complete(walker, survey)); tries++) {
        walker->survey = ARENA_NEW(walker->terms->arena, Survey);
        run_once(walker, entry, survey);
        survey = walker->survey;
    }
    memory->unsupported = unsupported;
    memory->counterparts = counterparts;
    walker->terms->diagrams = diagrams;
    walker->flow->image->is_rough = is_rough;
    walker->survey = outer;
    map_put(walker->terms->arena, &walker->surveys, entry->node, survey);
    return survey;
}
