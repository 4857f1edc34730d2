#include "tablegen/encode.h"

#include "machine/representation.h"
#include "tablegen/dag.h"
#include "tablegen/declarations.h"
#include "targets/mode.h"

// The code runs with all features but those that exclude one that the pattern demands. What it needs is checked apart.
static void choose_subtarget(Selection *selection) {
    const Target *target = selection->backend->platform->target;
    selection->demands = subtarget_conjuncts(selection->arena, selection->pattern->condition);
    selection->subtarget = subtarget_of_pattern(selection->arena, selection->backend, selection->pattern);
    if (selection->backend->wrong_level)
        selection_decline(selection, "%s", selection->backend->wrong_level);
    selection_call(selection, "check_subtarget", NULL, 0);
    selection->flags = selection_names(selection, "subtarget_flags");
    selection->features = target_all_features(target);
    const ModePort *mode = mode_of(target);
    if (mode && text_list_contains(&selection->subtarget.features, mode->feature)) {
        selection->used_features = target_feature(target, mode->feature)->implied;
        selection->features = features_union(selection->features, selection->used_features);
    }
    Value absent = selection_call(selection, "absent_feature", NULL, 0);
    if (absent.kind == VALUE_STRING) {
        size_t index = (size_t)(target_feature(target, absent.string) - target->features.items);
        selection->features.words[index / WORD_BITS] &= ~(UINT64_C(1) << index % WORD_BITS);
    }
    selection->layout = target->layout;
    StringList orders = selection_names(selection, "byte_orders");
    selection->is_reversed = orders.count > 1 && selection_choose(selection, 2);
    selection->layout.big_endian = orders.count && text_equal(orders.items[selection->is_reversed], "big");
    if (selection->is_reversed)
        selection->cause = "on a big-endian target, which the pattern's Predicates allow";
    if (selection->layout.big_endian)
        selection->unlike_rule = "it is for a big-endian target";
    selection->machine = machine_create(selection->terms, selection->backend->platform->instructions,
                                        selection->features, selection->interpreter.diagnostics);
    selection->machine->host.memory.big_endian = selection->layout.big_endian;
}

// What a definition calls invalid, such as an intrinsic's immediate out of its range, is in no DAG.
static void begin_claim(Selection *selection) {
    Terms *terms = selection->terms;
    VECTOR_EACH (hazard, &selection->constants->hazards)
        selection->claim->assumed = term_and(terms, selection->claim->assumed, term_not(terms, hazard->condition));
    // The rest of the claim takes an overflow to wrap, as it mostly does, so that its counterexamples are real.
    Term *matches = selection->claim->assumed;
    selection->claim->assumed =
        term_and(terms, matches, term_not(terms, term_any(terms, &selection->doubtful_matches)));
    claim_begin(selection->claim, &selection->ir->host, &selection->ir->undefined, &selection->machine->host);
    VECTOR_EACH (overflow, &selection->overflows)
        claim_add(selection->claim, (Obligation){matches, term_not(terms, overflow->condition), overflow->message,
                                                 NO_STEP, .doubt = "C++ does not say what happens then"});
}

static void require_flags(Selection *selection, IrValue expected, Term *actual) {
    Terms *terms = selection->terms;
    Term *unused = selection->root->unused_bits;
    Term *excused = term_fill(terms, term_nonzero(terms, expected.poison), actual->width);
    if (unused)
        excused = term_or(terms, excused, term_zero_extend(terms, unused, actual->width));
    if (selection->assumptions & ASSUME_UNUSED_PARITY) {
        Value root = value_object(selection->root->object);
        Value parity = selection_call(selection, "unused_parity", &root, 1);
        if (parity.kind == VALUE_BITS)
            excused = term_or(terms, excused, term_zero_extend(terms, parity.term, actual->width));
    }
    Comparison comparison = {"the status", term_zero_extend(terms, expected.bits, actual->width), actual, excused,
                             NULL};
    selection->claim->shows_flags = true;
    selection->unlike_rule = "a result is in the flags";
    claim_require_result(selection->claim, comparison, term_truth(terms, true));
}

static void require_value(Selection *selection, IrValue expected, Emitted emitted, const char *name) {
    Terms *terms = selection->terms;
    Claim *claim = selection->claim;
    if (emitted.is_confined)
        claim->defect = "the result is a high byte, which cannot be copied to every register of its type";
    const Representation *held = emit_replication(selection, expected.type);
    Term *actual = emit_resized(selection, emitted, held ? held->class->stride : expected.bits->width);
    if (held) {
        Term *is_valid = NULL;
        actual = representation_value(terms, held, expected.type->shape, actual, &is_valid);
        claim_require(claim, claim->defined, is_valid, NO_STEP, "the bits of a lane of the result are not all equal");
    }
    claim_require_result(claim, (Comparison){name, expected.bits, actual, expected.poison, NULL},
                         term_truth(terms, true));
}

static void require_results(Selection *selection, const EmittedList *results) {
    IrValue value = selection->root->value;
    size_t count = value.members ? value.type->fields.count : value.bits != NULL;
    for (size_t i = 0; i < count; i++) {
        IrValue expected = value.members ? value.members[i] : value;
        size_t place = i < selection->pattern->order.count ? selection->pattern->order.items[i] : i;
        if (place >= results->count || results->items[place].kind == EMITTED_RECORD)
            selection_decline(selection, "a result is in a register that is not modelled");
        if (place != i) {
            selection->cause = "as `set` lists the outputs in another order";
            selection->unlike_rule = "its results are in another order";
        }
        if (results->items[place].kind == EMITTED_FLAGS)
            require_flags(selection, expected, results->items[place].bits);
        else
            require_value(selection, expected, results->items[place],
                          i ? arena_format(selection->arena, "result %zu", i) : "the result");
    }
    selection->result_label = count ? results->items[0].label : NULL;
}

// Whether the source's store is non-temporal is for its predicates to say.
static void check_nontemporal(Selection *selection) {
    Terms *terms = selection->terms;
    Trace *source = &selection->ir->host.trace;
    VECTOR_EACH (step, &selection->machine->host.trace) {
        if (!step->is_nontemporal || !source->count || VECTOR_LAST(source).is_nontemporal)
            continue;
        VECTOR_LAST(source).is_nontemporal = true;
        selection->unlike_rule = "its store is non-temporal";
        selection_mistake(
            selection, selection->is_nontemporal ? term_not(terms, selection->is_nontemporal) : term_truth(terms, true),
            "the result's store is non-temporal, and so weakly ordered, but the source's need not be");
    }
}

static bool has_name(const Tree *tree) {
    bool found = tree->name;
    VECTOR_EACH (child, &tree->children)
        found |= has_name(*child);
    return found;
}

// A result without an instruction or an input is an IMPLICIT_DEF, whatever copies it.
static void check_frozen(Selection *selection) {
    if (selection->lines.count || has_name(selection->pattern->result))
        return;
    VECTOR_EACH (node, &selection->nodes)
        if ((*node)->operation && text_equal((*node)->operation, "ISD.FREEZE"))
            selection_condemn(selection,
                              "what is frozen has one value, but each use of an IMPLICIT_DEF may see another");
}

static void encode(void *context) {
    Selection *selection = context;
    Claim *claim = selection->claim;
    if (!selection->pattern->source || !selection->pattern->result)
        selection_decline(selection, "the pattern cannot be read");
    choose_subtarget(selection);
    selection->root = dag_match(selection);
    selection->machine->ruled_out = &selection->ir->undefined;
    EmittedList results = emit_tree(selection, selection->pattern->result, selection->root->label);
    check_nontemporal(selection);
    check_frozen(selection);
    declarations_check_end(selection);
    begin_claim(selection);
    claim_forbid(claim, claim->defined, &selection->mistakes, "");
    claim_forbid(claim, claim->defined, &selection->machine->unencodable, "");
    claim_forbid(claim, claim->defined, &selection->machine->faults, "the code faults: ");
    claim_require_accesses(claim);
    require_results(selection, &results);
    claim_require_stored_values(claim);
    claim->doubt = selection->ir->doubt ? selection->ir->doubt : claim->doubt;
}

static const char *whole_reason(const Selection *selection, const Diagnostics *diagnostics) {
    const char *reason = diagnostics->errors.count ? diagnostics->errors.items[0].message : selection->reason;
    if (selection->task)
        return arena_format(selection->arena, "in %s (hash %s), %s", selection->task, selection->body_hash, reason);
    if (!diagnostics->errors.count)
        return reason;
    const Diagnostic *error = diagnostics->errors.items;
    return arena_format(selection->arena, "a definition does not apply: %s:%u: %s", error->file, error->line, reason);
}

void encode_case(Selection *selection) {
    Arena *arena = selection->arena = selection->terms->arena;
    Diagnostics *diagnostics = arena_copy(arena, &(Diagnostics){.arena = arena}, sizeof(Diagnostics));
    selection->host.kind = HOST_SELECTOR;
    selection->interpreter =
        (Interpreter){.arena = arena, .diagnostics = diagnostics, .terms = selection->terms, .host = &selection->host};
    selection->constants = constants_create(arena, selection->terms, diagnostics);
    selection->claim = ARENA_NEW(arena, Claim);
    selection->claim->terms = selection->terms;
    selection->claim->assumed = term_truth(selection->terms, true);
    selection->outcome = CASE_UNSUPPORTED;
    if (diagnostics_try(diagnostics, encode, selection))
        selection->outcome = CASE_CLAIMED;
    if (selection->outcome == CASE_UNSUPPORTED)
        selection->reason = whole_reason(selection, diagnostics);
    if (selection->outcome != CASE_LEFT_OVER && selection->outcome != CASE_MALFORMED)
        return;
    begin_claim(selection);
    selection->claim->defect = NULL;
    claim_require(selection->claim, selection->claim->defined, term_truth(selection->terms, false), NO_STEP,
                  selection->reason);
}
