#include "prove/explain.h"

#include "base/text.h"
#include "prove/result.h"
#include "term/walk.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    LARGEST_DECIMAL = 64,
};

typedef struct {
    const Claim *claim;
    Arena *arena;
    Evaluator *evaluator;
    const Obligation *obligation;
} Replay;

static void add_root(Arena *arena, TermList *roots, Term *term) {
    if (term)
        VECTOR_PUSH(arena, roots, term);
}

static void add_shown(Arena *arena, TermList *roots, const ShownList *list) {
    VECTOR_EACH (shown, list) {
        add_root(arena, roots, shown->bits);
        add_root(arena, roots, shown->poison);
    }
}

static void add_side(Arena *arena, TermList *roots, const Host *side) {
    VECTOR_EACH (step, &side->trace) {
        add_shown(arena, roots, &step->results);
        add_root(arena, roots, step->reached);
        VECTOR_EACH (splice, &step->splices)
            add_root(arena, roots, splice->value.term);
    }
    VECTOR_EACH (access, &side->memory.accesses) {
        add_root(arena, roots, access->address);
        add_root(arena, roots, access->guard);
        add_root(arena, roots, access->contents.bytes);
    }
}

// The refutation comes first, so that its bytes of memory keep their values.
static TermList everything_shown(const Claim *claim, Term *refutation) {
    Arena *arena = claim->terms->arena;
    TermList roots = {0};
    add_root(arena, &roots, refutation);
    VECTOR_EACH (obligation, &claim->obligations) {
        const Comparison *comparison = obligation->comparison;
        Term *const terms[] = {obligation->premise,
                               obligation->holds,
                               comparison ? comparison->expected : NULL,
                               comparison ? comparison->actual : NULL,
                               comparison ? comparison->poison : NULL,
                               comparison ? comparison->address : NULL};
        for (size_t i = 0; i < COUNT_OF(terms); i++)
            add_root(arena, &roots, terms[i]);
    }
    add_shown(arena, &roots, &claim->constants);
    add_shown(arena, &roots, &claim->inputs);
    VECTOR_EACH (junk, &claim->junk) {
        add_root(arena, &roots, junk->arbitrary);
        add_root(arena, &roots, junk->shown.bits);
    }
    add_side(arena, &roots, claim->ir);
    add_side(arena, &roots, claim->machine);
    return roots;
}

// The IR is shown making the choices that come closest to the machine.
static Evaluator *replay(const Claim *claim, Term *refutation, const Model *model) {
    Terms *terms = claim->terms;
    const Obligation **all = ARENA_ARRAY(terms->arena, const Obligation *, claim->obligations.count);
    for (size_t i = 0; i < claim->obligations.count; i++)
        all[i] = &claim->obligations.items[i];
    Map guesses = choices_guess(terms, all, claim->obligations.count);
    TermList roots = everything_shown(claim, refutation);
    TermList reached = term_collect(terms, roots.items, roots.count);
    VECTOR_EACH (term, &reached)
        add_root(terms->arena, &roots, map_get(&guesses, *term));
    Evaluator *evaluator = evaluator_create(terms, roots.items, roots.count);
    evaluator_load(evaluator, model);
    evaluator_run(evaluator);
    VECTOR_EACH (leaf, evaluator_leaves(evaluator)) {
        const Term *guessed = map_get(&guesses, *leaf);
        if (guessed)
            bits_copy(evaluator_input(evaluator, *leaf), 0, evaluator_value(evaluator, guessed).words, 0,
                      guessed->width);
    }
    evaluator_run(evaluator);
    return evaluator;
}

static Bits lane_of(const Replay *replay, const Term *term, unsigned lanes, unsigned lane) {
    unsigned width = term->width / lanes;
    uint64_t *words = ARENA_ARRAY(replay->arena, uint64_t, bits_word_count(width));
    bits_copy(words, 0, evaluator_value(replay->evaluator, term).words, lane * width, width);
    return (Bits){words, width};
}

static bool is_poison(const Replay *replay, const Term *poison, unsigned lane) {
    return poison && bits_get(evaluator_value(replay->evaluator, poison), lane);
}

static json_t *lanes_json(const Replay *replay, const Term *term, unsigned lanes, const Term *poison) {
    json_t *list = json_array();
    for (unsigned i = 0; i < lanes; i++) {
        Bits lane = lane_of(replay, term, lanes, i);
        const char *text = lane.width > 1 ? bits_format_hex(replay->arena, lane) : lane.words[0] ? "1" : "0";
        json_array_append_new(list, json_string(is_poison(replay, poison, i) ? "poison" : text));
    }
    return list;
}

static json_t *shown_json(const Replay *replay, const Shown *shown) {
    return json_pack("{s:s, s:o}", "name", shown->name, "lanes",
                     lanes_json(replay, shown->bits, shown->lanes, shown->poison));
}

static const char *number_text(const Replay *replay, Integer integer) {
    return bits_format_number(replay->arena, evaluator_value(replay->evaluator, integer.term), integer.is_signed,
                              LARGEST_DECIMAL);
}

static const char *address_text(const Replay *replay, uint64_t address) {
    return arena_format(replay->arena, "0x%" PRIx64, address);
}

static json_t *inputs_json(const Replay *replay) {
    const Claim *claim = replay->claim;
    json_t *inputs = json_array();
    VECTOR_EACH (constant, &claim->constants)
        json_array_append_new(inputs, json_pack("{s:s, s:[s]}", "name", constant->name, "lanes",
                                                number_text(replay, (Integer){constant->bits, false})));
    VECTOR_EACH (input, &claim->inputs)
        json_array_append_new(inputs, shown_json(replay, input));
    VECTOR_EACH (junk, &claim->junk)
        if (bits_count_ones(evaluator_value(replay->evaluator, junk->arbitrary)))
            json_array_append_new(inputs, shown_json(replay, &junk->shown));
    return inputs;
}

typedef struct {
    uint64_t address;
    uint64_t value;
} Byte;

static int compare_bytes(const void *left, const void *right) {
    uint64_t a = ((const Byte *)left)->address;
    uint64_t b = ((const Byte *)right)->address;
    return (a > b) - (a < b);
}

// The initial bytes that either side reads, in runs.
static json_t *memory_json(const Replay *replay) {
    VECTOR(Byte) bytes = {0};
    VECTOR_EACH (leaf, evaluator_leaves(replay->evaluator))
        if ((*leaf)->op == TERM_APPLY && text_equal((*leaf)->name, MEMORY_FUNCTION))
            VECTOR_PUSH(replay->arena, &bytes,
                        (Byte){evaluator_value(replay->evaluator, (*leaf)->operands[0]).words[0],
                               evaluator_value(replay->evaluator, *leaf).words[0]});
    if (bytes.count)
        qsort(bytes.items, bytes.count, sizeof(Byte), compare_bytes);
    json_t *runs = json_array();
    json_t *run = NULL;
    for (size_t i = 0; i < bytes.count; i++) {
        uint64_t gap = i ? bytes.items[i].address - bytes.items[i - 1].address : 2;
        if (gap > 1) {
            run = json_array();
            json_array_append_new(
                runs, json_pack("{s:s, s:o}", "address", address_text(replay, bytes.items[i].address), "bytes", run));
        }
        if (gap > 0)
            json_array_append_new(run, json_sprintf("%02x", (unsigned)bytes.items[i].value));
    }
    return runs;
}

static const char *step_text(const Replay *replay, const Step *step) {
    Text text = {.arena = replay->arena};
    size_t done = 0;
    VECTOR_EACH (splice, &step->splices) {
        if (splice->start < done)
            continue;
        text_append_span(&text, step->text + done, splice->start - done);
        text_append(&text, number_text(replay, splice->value));
        done = splice->start + splice->length;
    }
    text_append(&text, step->text + done);
    return text_string(&text);
}

// Adjacent accesses of one kind, such as the lanes of a masked load, are shown as one.
static json_t *accesses_json(const Replay *replay, const Host *side, size_t step) {
    json_t *accesses = json_array();
    json_t *size = NULL;
    uint64_t end = 0;
    bool was_store = false;
    VECTOR_EACH (access, &side->memory.accesses) {
        if (access->step != step || access->is_implied || !evaluator_holds(replay->evaluator, access->guard))
            continue;
        uint64_t address = evaluator_value(replay->evaluator, access->address).words[0];
        if (!size || address != end || access->is_store != was_store) {
            size = json_integer(0);
            json_array_append_new(accesses, json_pack("{s:s, s:s, s:o}", "kind", access->is_store ? "write" : "read",
                                                      "address", address_text(replay, address), "size", size));
        }
        json_integer_set(size, json_integer_value(size) + access->size);
        end = address + access->size;
        was_store = access->is_store;
    }
    return accesses;
}

static json_t *step_json(const Replay *replay, const Host *side, size_t index, bool is_at_fault) {
    const Step *step = &side->trace.items[index];
    json_t *results = json_array();
    VECTOR_EACH (shown, &step->results)
        if (!is_at_fault && (!shown->is_flag || replay->claim->shows_flags))
            json_array_append_new(results, shown_json(replay, shown));
    return json_pack("{s:o*, s:o, s:i, s:o, s:o, s:b}", "offset",
                     step->offset ? json_integer((json_int_t)step->offset - 1) : NULL, "text",
                     result_string(step_text(replay, step)), "line", (int)position_resolve(step->position).line,
                     "results", results, "accesses", accesses_json(replay, side, index), "at_fault", is_at_fault);
}

// The trace ends at the instruction at fault, if there is one.
static json_t *trace_json(const Replay *replay, const Host *side, size_t at_fault) {
    json_t *steps = json_array();
    for (size_t i = 0; i < side->trace.count && i <= at_fault; i++)
        if (!side->trace.items[i].reached || evaluator_holds(replay->evaluator, side->trace.items[i].reached))
            json_array_append_new(steps, step_json(replay, side, i, i == at_fault));
    return steps;
}

static json_t *difference_json(const Replay *replay, const Comparison *comparison) {
    unsigned lanes = comparison->poison->width;
    json_t *differing = json_array();
    unsigned first_bit = 0;
    for (unsigned i = 0; i < lanes; i++) {
        Bits expected = lane_of(replay, comparison->expected, lanes, i);
        Bits actual = lane_of(replay, comparison->actual, lanes, i);
        if (is_poison(replay, comparison->poison, i) || bits_equal(expected, actual))
            continue;
        while (!json_array_size(differing) && bits_get(expected, first_bit) == bits_get(actual, first_bit))
            first_bit++;
        json_array_append_new(differing, json_integer(i));
    }
    const Term *address = comparison->address;
    return json_pack("{s:s, s:s*, s:o, s:o, s:o, s:i}", "name", comparison->name, "address",
                     address ? address_text(replay, evaluator_value(replay->evaluator, address).words[0]) : NULL,
                     "expected", lanes_json(replay, comparison->expected, lanes, comparison->poison), "actual",
                     lanes_json(replay, comparison->actual, lanes, NULL), "lanes", differing, "bit", (int)first_bit);
}

static bool is_broken(const Evaluator *evaluator, const Obligation *obligation) {
    return evaluator_holds(evaluator, obligation->premise) && !evaluator_holds(evaluator, obligation->holds);
}

Explanation explain_counterexample(const Claim *claim, const Goal *goal, Term *refutation, const Model *model) {
    Replay run = {claim, claim->terms->arena, replay(claim, refutation, model), NULL};
    VECTOR_EACH (obligation, &goal->obligations)
        if (!run.obligation && is_broken(run.evaluator, *obligation))
            run.obligation = *obligation;
    if (!run.obligation)
        return (Explanation){0};
    const Comparison *comparison = run.obligation->comparison;
    json_t *counterexample = json_pack("{s:o, s:o, s:o, s:o, s:o?, s:b}", "inputs", inputs_json(&run), "memory",
                                       memory_json(&run), "ir", trace_json(&run, claim->ir, NO_STEP), "machine",
                                       trace_json(&run, claim->machine, run.obligation->step), "difference",
                                       comparison ? difference_json(&run, comparison) : NULL, "ir_may_choose",
                                       term_has_choices(goal->holds));
    if (claim->observe) {
        Model replayed = evaluator_model(run.evaluator);
        claim->observe(claim->context, run.obligation, &replayed);
    }
    return (Explanation){run.obligation, counterexample};
}

const char *explain_constants(const Claim *claim, const Model *model) {
    Text text = {.arena = claim->terms->arena};
    VECTOR_EACH (constant, &claim->constants) {
        const Term *value = map_get(model, constant->bits);
        text_separate(&text, ", ");
        text_format(&text, "%s = %s", constant->name,
                    value ? bits_format_number(text.arena, term_bits(value), false, LARGEST_DECIMAL) : "0");
    }
    return text_string(&text);
}
