#include "conform/comparison.h"

#include "conform/findings.h"
#include "conform/prediction.h"

#include <inttypes.h>

enum {
    VARIANTS = 128, // A bit that stays the same over this many choices of what is open is taken to be defined.
    VECTOR_LANE_WIDTH = 32,
};

typedef struct {
    Arena *arena;
    const Instance *instance;
    const Observation *observation;
    Predictor *predictor;
    size_t size;

    // Of the current trial.
    const uint8_t *inputs;
    const uint8_t *observed;
    TrialStatus status;
    uint8_t *predicted;
    const char *fault;
    uint8_t *variant;
} Comparer;

static Bits bits_at(const Comparer *comparer, const uint8_t *bytes, unsigned width) {
    uint64_t *words = ARENA_ARRAY(comparer->arena, uint64_t, bits_word_count(width));
    memcpy(words, bytes, (width + 7) / 8);
    return (Bits){words, width};
}

static unsigned lane_width_of(const Slot *slot) {
    return slot->width > WORD_BITS && slot->width % VECTOR_LANE_WIDTH == 0 ? VECTOR_LANE_WIDTH : slot->width;
}

static bool differs(const Slot *slot, const uint8_t *a, const uint8_t *b) {
    return memcmp(a + slot->offset, b + slot->offset, slot->size) != 0;
}

// With `is_output`, only the cells that the definition writes or the observer changed.
static json_t *cells_json(const Comparer *comparer, const uint8_t *trial, bool is_output) {
    json_t *cells = json_array();
    VECTOR_EACH (slot, &comparer->instance->slots) {
        bool is_changed = comparer->status == TRIAL_COMPLETED && differs(slot, comparer->inputs, comparer->observed);
        bool is_idle_flag = slot->place.file->role == FILE_FLAGS && !slot->cell->is_used;
        if (slot->width && (is_changed || (is_output ? slot->cell->is_written : !is_idle_flag)))
            json_array_append_new(cells, findings_shown(comparer->arena, slot->cell->name,
                                                        bits_at(comparer, trial + slot->offset, slot->width),
                                                        lane_width_of(slot)));
    }
    return cells;
}

static const char *window_address(const Comparer *comparer) {
    return arena_format(comparer->arena, "%#x", ORACLE_PAGE_ADDRESS + comparer->instance->snippet.window_offset);
}

// The bytes that the definition may load.
static json_t *memory_json(const Comparer *comparer, const Addresses *addresses) {
    const Instance *instance = comparer->instance;
    const Memory *memory = &instance->run->host.memory;
    json_t *runs = json_array();
    json_t *bytes = NULL;
    for (size_t offset = 0; offset < instance->snippet.window_size; offset++) {
        uint64_t address = ORACLE_PAGE_ADDRESS + instance->snippet.window_offset + offset;
        bool is_loaded = false;
        for (size_t i = 0; i < memory->accesses.count; i++)
            is_loaded |=
                !memory->accesses.items[i].is_store && address - *addresses->starts[i] < memory->accesses.items[i].size;
        if (is_loaded && !bytes) {
            bytes = json_array();
            json_array_append_new(
                runs, json_pack("{s:o, s:o}", "address", json_sprintf("%#" PRIx64, address), "bytes", bytes));
        }
        if (is_loaded)
            json_array_append_new(bytes, json_sprintf("%02x", comparer->inputs[instance->window_start + offset]));
        else
            bytes = NULL;
    }
    return runs;
}

static json_t *accesses_json(const Comparer *comparer, const Addresses *addresses) {
    const Memory *memory = &comparer->instance->run->host.memory;
    json_t *accesses = json_array();
    for (size_t i = 0, next = 0; i < memory->accesses.count; i = next) {
        const Access *first = &memory->accesses.items[i];
        uint64_t size = 0;
        while (next < memory->accesses.count && memory->accesses.items[next].is_store == first->is_store &&
               *addresses->starts[next] == *addresses->starts[i] + size)
            size += memory->accesses.items[next++].size;
        json_array_append_new(accesses,
                              json_pack("{s:s, s:i, s:o}", "kind", first->is_store ? "store" : "load", "size",
                                        (int)size, "address", json_sprintf("%#" PRIx64, *addresses->starts[i])));
    }
    return accesses;
}

static json_t *outcome_json(const Comparer *comparer, const char *who, TrialStatus status, const uint8_t *outputs) {
    const char *ending = status == TRIAL_FAULTED ? " faults" : status == TRIAL_ILLEGAL ? " refuses it" : NULL;
    return json_pack("{s:o, s:o}", "text", json_sprintf("  %s%s", who, ending ? ending : " completes"), "results",
                     ending ? json_array() : cells_json(comparer, outputs, true));
}

static Result explain(const Comparer *comparer, const char *reason, json_t *difference) {
    Addresses addresses = addresses_create(comparer->instance, &(TermList){0});
    addresses_evaluate(&addresses, comparer->inputs);
    json_t *defined = outcome_json(comparer, "the definition", comparer->fault ? TRIAL_FAULTED : TRIAL_COMPLETED,
                                   comparer->predicted);
    json_t *observed = outcome_json(comparer, comparer->observation->observer, comparer->status, comparer->observed);
    json_t *steps = json_pack("[{s:s, s:o}, o, o]", "text", comparer->instance->text, "accesses",
                              accesses_json(comparer, &addresses), defined, observed);
    return (Result){VERDICT_WRONG, reason,
                    json_pack("{s:o, s:o, s:o, s:o*}", "inputs", cells_json(comparer, comparer->inputs, false),
                              "memory", memory_json(comparer, &addresses), "machine", steps, "difference", difference)};
}

static Result explain_outputs(const Comparer *comparer) {
    const Instance *instance = comparer->instance;
    const char *name = "memory";
    size_t offset = instance->window_start;
    unsigned width = instance->snippet.window_size * 8;
    unsigned lane_width = 8;
    for (size_t i = instance->slots.count; i-- > 0;) {
        const Slot *slot = &instance->slots.items[i];
        if (differs(slot, comparer->predicted, comparer->observed)) {
            name = slot->cell->name;
            offset = slot->offset;
            width = slot->width;
            lane_width = lane_width_of(slot);
        }
    }
    json_t *difference =
        findings_difference(comparer->arena, name, bits_at(comparer, comparer->observed + offset, width),
                            bits_at(comparer, comparer->predicted + offset, width), lane_width);
    if (offset == instance->window_start)
        json_object_set_new(difference, "address", json_string(window_address(comparer)));
    return explain(comparer, arena_format(comparer->arena, "%s differs on %s", name, comparer->observation->observer),
                   difference);
}

static Result explain_status(const Comparer *comparer) {
    Arena *arena = comparer->arena;
    const char *observer = comparer->observation->observer;
    const char *reason = NULL;
    if (comparer->status == TRIAL_ILLEGAL)
        reason = arena_format(arena, "it is an illegal instruction on %s, which has all that it requires", observer);
    else if (comparer->status == TRIAL_FAULTED)
        reason = arena_format(arena, "it faults on %s, but not by the definition", observer);
    else if (comparer->fault)
        reason = arena_format(arena, "it does not fault on %s, but by the definition %s", observer, comparer->fault);
    else
        reason = arena_format(arena, "it also changes %s on %s", comparer->observation->snippet->stray, observer);
    return explain(comparer, reason, NULL);
}

static bool statuses_agree(const Comparer *comparer, const char *fault) {
    return comparer->status == (fault ? TRIAL_FAULTED : TRIAL_COMPLETED);
}

static bool outcomes_agree(const Comparer *comparer) {
    return statuses_agree(comparer, comparer->fault) &&
           (comparer->fault || memcmp(comparer->predicted, comparer->observed, comparer->size) == 0);
}

// A bit is open if some variant gives it the observed value. The prediction takes that value, and so does its fault.
static void yield_where_open(Comparer *comparer) {
    for (unsigned variant = 1; variant < VARIANTS && !outcomes_agree(comparer); variant++) {
        const char *fault = predictor_run(comparer->predictor, comparer->inputs, comparer->variant, variant);
        if (!statuses_agree(comparer, fault))
            continue;
        comparer->fault = fault;
        for (size_t i = 0; !fault && i < comparer->size; i++) {
            uint8_t observed = comparer->observed[i];
            comparer->predicted[i] =
                observed ^ ((comparer->predicted[i] ^ observed) & (comparer->variant[i] ^ observed));
        }
    }
}

static bool has_covered_input(const Comparer *comparer, const KnownBug *bug) {
    const Instance *instance = comparer->instance;
    VECTOR_EACH (slot, &instance->slots)
        if (slot->cell->is_read && known_bug_covers_input(bug, comparer->inputs + slot->offset, slot->width / 8))
            return true;
    const Memory *memory = &instance->run->host.memory;
    for (size_t i = 0; i < memory->accesses.count; i++) {
        const uint8_t *bytes = predictor_accessed(comparer->predictor, comparer->inputs, i);
        if (bytes && known_bug_covers_input(bug, bytes, memory->accesses.items[i].size))
            return true;
    }
    return false;
}

static bool excuses(const Comparer *comparer, const KnownBug *bug) {
    if (comparer->status != TRIAL_COMPLETED && comparer->status != TRIAL_FAULTED)
        return false;
    if (comparer->fault ? known_bug_misses_fault(bug, comparer->fault)
                        : comparer->status == TRIAL_FAULTED && bug->adds_faults)
        return true;
    return has_covered_input(comparer, bug);
}

static const KnownBug *find_excuse(const Comparer *comparer) {
    VECTOR_EACH (bug, &comparer->observation->bugs)
        if (excuses(comparer, *bug))
            return *bug;
    return NULL;
}

Agreement comparison_make(Arena *arena, const Instance *instance, const Observation *observation) {
    const Snippet *snippet = observation->snippet;
    Comparer comparer = {arena, instance, observation, predictor_create(instance), .size = snippet_trial_size(snippet)};
    comparer.predicted = arena_allocate(instance->arena, comparer.size);
    comparer.variant = arena_allocate(instance->arena, comparer.size);
    Agreement agreement = {.is_uninterpreted = predictor_is_uninterpreted(comparer.predictor)};
    for (size_t i = 0; i < snippet->trials && !agreement.disagreement.reason; i++) {
        comparer.inputs = snippet->inputs + i * comparer.size;
        comparer.observed = snippet->outputs + i * comparer.size;
        comparer.status = snippet->statuses[i];
        comparer.fault = predictor_run(comparer.predictor, comparer.inputs, comparer.predicted, 0);
        if (predictor_is_open(comparer.predictor))
            yield_where_open(&comparer);
        if (outcomes_agree(&comparer))
            ++*(comparer.fault ? &agreement.faulted : &agreement.completed);
        else if (find_excuse(&comparer))
            agreement.excuse = find_excuse(&comparer);
        else if (statuses_agree(&comparer, comparer.fault))
            agreement.disagreement = explain_outputs(&comparer);
        else
            agreement.disagreement = explain_status(&comparer);
    }
    return agreement;
}
