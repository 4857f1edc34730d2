#include "spec/hearing.h"

#include "base/clock.h"
#include "machine/form_name.h"
#include "spec/confirm.h"

static unsigned gravity(Verdict verdict) {
    return verdict == VERDICT_WRONG ? 3 : verdict == VERDICT_UNKNOWN ? 2 : verdict != VERDICT_PROVED;
}

// The gravest result stands, and of those the first.
static void record(Hearing *hearing, Result result) {
    Job *job = hearing->job;
    if (gravity(result.verdict) <= gravity(job->result.verdict)) {
        json_decref(result.counterexample);
        return;
    }
    json_object_del(result.counterexample, "ir");
    job->result = (Result){result.verdict, arena_format(job->arena, "%s", result.reason), result.counterexample};
}

Pairing *hearing_pair(Hearing *hearing) {
    if (hearing->scratch)
        arena_destroy(hearing->scratch);
    hearing->scratch = arena_create();
    return pairing_create(terms_create(hearing->scratch, hearing->job->terms->plain), hearing->platform,
                          hearing->job->diagnostics);
}

static void record_form(Hearing *hearing, const Pairing *pairing, Verdict verdict) {
    Form *form = (Form *)pairing->instruction->form;
    LineAndColumn place = position_resolve(form->definition.statement->position);
    const char *name = form_name(hearing->scratch, pairing->line.set, form, pairing->line.diagnostics);
    json_t *item = json_pack("{s:o, s:o, s:i, s:s}", "name", result_string(name), "file", result_string(place.path),
                             "line", (int)place.line, "verdict", verdict_name(verdict));
    json_t *forms = json_object_get(hearing->job->fields, "forms");
    for (size_t i = 0; i < json_array_size(forms); i++) {
        if (json_equal(json_array_get(forms, i), item)) {
            json_decref(item);
            return;
        }
    }
    json_array_append_new(forms, item);
}

static Result prove_when(Hearing *hearing, Pairing *pairing, Term *condition) {
    Claim claim = pairing_claim(pairing, condition);
    Result result = {VERDICT_UNKNOWN, "the claim is in error", NULL};
    hearing->job->deadline = MIN(clock_seconds() + hearing->timeout, hearing->end);
    batch_prove(hearing->job, &claim, &result);
    if (result.verdict == VERDICT_VACUOUS)
        return (Result){VERDICT_UNSUPPORTED, "the definition always faults, or takes no such immediate", NULL};
    return result;
}

// An oracle has one page of memory, so the counterexample is looked for again within it.
static Result confirm(Hearing *hearing, Pairing *pairing, Result result) {
    Term *is_runnable = confirm_condition(pairing);
    Result runnable = term_is_ones(is_runnable) ? result : prove_when(hearing, pairing, is_runnable);
    Confirmation confirmation = {.account = "no such input was found that an oracle can run"};
    if (runnable.verdict == VERDICT_WRONG) {
        if (runnable.counterexample != result.counterexample)
            json_decref(result.counterexample);
        result = runnable;
        confirmation = confirm_counterexample(pairing, result.counterexample, hearing->oracle_bugs);
    }
    if (confirmation.oracle)
        json_object_set_new(hearing->job->fields, "confirmation",
                            json_pack("{s:s, s:s}", "oracle", confirmation.oracle, "sides_with", confirmation.side));
    result.reason = arena_format(hearing->scratch, "%s, and %s", result.reason, confirmation.account);
    return result;
}

bool hearing_prove(Hearing *hearing, Pairing *pairing, size_t instances) {
    Result result = prove_when(hearing, pairing, term_truth(pairing->terms, true));
    if (result.verdict == VERDICT_WRONG && hearing->oracle_bugs)
        result = confirm(hearing, pairing, result);
    if (result.verdict == VERDICT_UNKNOWN)
        json_object_set_new(hearing->job->fields, "undecided", result_string(pairing->line.start.source->text));
    record_form(hearing, pairing, result.verdict);
    record(hearing, result);
    hearing->proved += result.verdict == VERDICT_PROVED ? instances : 0;
    return result.verdict == VERDICT_PROVED;
}

void hearing_refuse(Hearing *hearing, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(hearing, (Result){VERDICT_UNSUPPORTED, arena_format_list(hearing->job->arena, format, arguments), NULL});
    va_end(arguments);
}

void hearing_lack(Hearing *hearing, const char *text, size_t instances) {
    if (!hearing->lacking)
        hearing->first_lacking = arena_format(hearing->job->arena, "%s", text);
    hearing->lacking += instances;
}

bool hearing_is_over(Hearing *hearing) {
    if (clock_seconds() > hearing->end)
        record(hearing, (Result){VERDICT_UNKNOWN, OUT_OF_TIME, NULL});
    return gravity(hearing->job->result.verdict) >= gravity(VERDICT_UNKNOWN);
}

void hearing_close(Hearing *hearing) {
    Job *job = hearing->job;
    const char *lacking = hearing->first_lacking;
    if (!hearing->proved && lacking)
        hearing_refuse(hearing, "no definition of `%.*s` takes these operands", (int)strcspn(lacking, " "), lacking);
    else if (!hearing->proved)
        hearing_refuse(hearing, "the pseudocode defines no instance that was tried");
    if (lacking && job->result.verdict == VERDICT_PROVED)
        job->result.reason = arena_format(
            job->arena, "there is no definition of `%s`%s", lacking,
            hearing->lacking > 1 ? arena_format(job->arena, ", or of %zu more", hearing->lacking - 1) : "");
    if (lacking)
        json_object_set_new(job->fields, "lacking", result_string(lacking));
    if (hearing->drafts.length)
        json_object_set_new(job->fields, "draft", result_string(text_string(&hearing->drafts)));
    json_object_set_new(job->fields, "instances", json_integer((json_int_t)hearing->proved));
    if (hearing->scratch)
        arena_destroy(hearing->scratch);
}
