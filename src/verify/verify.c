#include "verify/verify.h"

#include "base/clock.h"
#include "base/text.h"
#include "jobs/fingerprint.h"
#include "jobs/since.h"
#include "machine/allocation.h"
#include "prove/blame.h"
#include "rules/file.h"
#include "rules/guard.h"
#include "run/rule_reproducer.h"

typedef struct {
    const Platform *platform;
    const RuleFamily *family;
    size_t row;
    bool has_nodes; // Its file names nodes of a selection DAG, as those of `tablegen --write-rules` do.
} Instance;

typedef struct {
    const VerifyOptions *options;
    VECTOR(Instance) instances;
    VECTOR(Subject) subjects;
    size_t filtered_out;
} Verification;

static const Platform *platform_of(const RuleFile *file, bool has_nodes, Platforms *platforms,
                                   Diagnostics *diagnostics) {
    const Platform *platform =
        file->target ? (has_nodes ? platforms_get_with_nodes : platforms_get)(platforms, file->target) : NULL;
    if (platform || !file->target)
        return platform;
    StringList names = target_names(platforms->arena);
    Text known = {.arena = platforms->arena};
    VECTOR_EACH (name, &names) {
        text_separate(&known, ", ");
        text_append(&known, *name);
    }
    diagnostics_error(diagnostics, file->target_position, "unknown target '%s'; the targets are: %s", file->target,
                      text_string(&known));
    return NULL;
}

static void add_file(Arena *arena, Verification *verification, const Source *source, Platforms *platforms,
                     Diagnostics *diagnostics) {
    RuleFile file = rule_file_split(arena, source, diagnostics);
    bool has_nodes = strstr(source->text, "ISD.");
    const Platform *platform = platform_of(&file, has_nodes, platforms, diagnostics);
    for (size_t i = 0; platform && i < file.families.count; i++) {
        const RuleFamily *family = &file.families.items[i];
        LineAndColumn place = position_resolve(family->position);
        for (size_t row = 0; row < family->rows.count; row++) {
            const char *name = rule_instance_name(arena, family, row);
            const BatchOptions *batch = verification->options->batch;
            if (!batch_selects(batch, name) && !batch_selects(batch, family->name)) {
                verification->filtered_out++;
                continue;
            }
            VECTOR_PUSH(arena, &verification->instances, (Instance){platform, family, row, has_nodes});
            VECTOR_PUSH(arena, &verification->subjects,
                        (Subject){name, place.path, place.line, place.column, file.target});
        }
    }
}

static void describe_instance(void *context, size_t index, Text *input) {
    const Verification *verification = context;
    const Instance *instance = &verification->instances.items[index];
    const RuleFamily *family = instance->family;
    text_format(input, "nodes %d\n", instance->has_nodes);
    for (size_t i = 0; i < family->variables.count; i++)
        text_format(input, "for %s in %s\n", family->variables.items[i], family->rows.items[instance->row][i]);
    text_append(input, "body\n");
    text_append_span(input, family->position.source->text + family->body_start, family->body_end - family->body_start);
}

static void identify_instance(void *context, size_t index, Text *claim) {
    const Verification *verification = context;
    const Instance *instance = &verification->instances.items[index];
    const Source *body =
        rule_instance_text(claim->arena, instance->family, instance->row, &(Diagnostics){.arena = claim->arena});
    if (!body)
        describe_instance(context, index, claim);
    const char *comment = "//";
    for (const char *line = body ? body->text : ""; *line; line = fingerprint_add_line(claim, line, comment)) {
        const char *word = line + strspn(line, " \t");
        word = arena_string(claim->arena, word, text_word_length(word, ""));
        if (text_equal(word, "match") || text_equal(word, "emit"))
            comment = *word == 'm' ? ";" : instance->platform->target->comment;
    }
}

// An instruction is read only when it is bound, so all its spaces count, apart from those beside a comma.
static void add_emitted_words(const Rule *rule, Text *claim) {
    VECTOR_EACH (emitted, &rule->emitted) {
        const char *line = arena_string(claim->arena, emitted->start.source->text + emitted->start.offset,
                                        emitted->end - emitted->start.offset);
        StringList words = text_split(claim->arena, line, ", \t");
        VECTOR_EACH (word, &words)
            text_format(claim, "%s ", *word);
    }
}

// An edit of the spacing alone can make an error, as from `<=` to `< =` or from `%x` to `% x`.
static void compare_instance(void *context, size_t index, Text *claim) {
    const Verification *verification = context;
    const Instance *instance = &verification->instances.items[index];
    Diagnostics errors = {.arena = claim->arena};
    const Source *body = rule_instance_text(claim->arena, instance->family, instance->row, &errors);
    identify_instance(context, index, claim);
    if (!body)
        return;
    const Rule *rule = rule_parse(claim->arena, instance->platform, body, instance->family->position, &errors);
    if (rule->has_errors)
        text_append_span(claim, body->text, body->length);
    else
        add_emitted_words(rule, claim);
}

// So that a code host can mark the whole rule, whichever of its lines was changed.
static void add_end_line(void *context, size_t index, json_t *result) {
    const Verification *verification = context;
    const RuleFamily *family = verification->instances.items[index].family;
    Position end = {family->position.source, family->body_end};
    LineAndColumn last = position_resolve(family->position);
    while (end.offset > family->body_start) {
        end.offset--;
        last = position_resolve(end);
        const char *text = last.line_start + strspn(last.line_start, " \t");
        if (*text != '\n' && *text && !text_starts_with(text, "//"))
            break;
        end.offset = (size_t)(last.line_start - end.source->text);
    }
    json_object_set_new(result, "end_line", json_integer(last.line));
}

// The search ends well before the job's time does, so that it cannot cost the verdict.
static void suggest_guard(const Rule *rule, Job *job) {
    GuardSearch search = {.solver = job->solver, .deadline = (clock_seconds() + job->deadline) / 2};
    const char *guard = guard_suggest(job->arena, rule, &search);
    if (guard && *guard)
        json_object_set_new(job->fields, "suggested_guard", result_string(guard));
}

typedef struct {
    const Rule *rule;
    Job *job;
} Retrial;

static Verdict decide_assuming(void *context, Assumptions added) {
    const Retrial *retrial = context;
    Rule rule = *retrial->rule;
    rule.assumptions |= added;
    const RuleClaim *encoded = rule_encode(&rule, retrial->job->terms, retrial->job->diagnostics);
    Result result = {VERDICT_UNKNOWN, "", NULL};
    bool is_decided = encoded && !encoded->undecided && batch_prove(retrial->job, &encoded->claim, &result);
    return is_decided ? result.verdict : VERDICT_UNKNOWN;
}

static bool verify_instance(void *context, Job *job) {
    const Verification *verification = context;
    const Instance *instance = &verification->instances.items[job->index];
    const Source *text = rule_instance_text(job->arena, instance->family, instance->row, job->diagnostics);
    if (!text)
        return false;
    Rule *rule = rule_parse(job->arena, instance->platform, text, instance->family->position, job->diagnostics);
    const RuleClaim *encoded = rule_encode(rule, job->terms, job->diagnostics);
    if (rule->expects_wrong)
        json_object_set_new(job->fields, "expect", json_string("wrong"));
    if (!encoded) {
        job->result = (Result){VERDICT_UNSUPPORTED, rule->unsupported, NULL};
        return !rule->has_errors;
    }
    if (!batch_prove(job, &encoded->claim, &job->result))
        return false;
    if (job->result.verdict == VERDICT_WRONG && job->options->wants_reproducers)
        reproduce_rule(job, rule, encoded);
    if (job->result.counterexample && !rule->expects_wrong)
        job->result.reason = blame_assumptions(&encoded->claim, encoded->ir, job->result.reason, "assume",
                                               decide_assuming, &(Retrial){rule, job});
    if (job->result.verdict == VERDICT_WRONG && !rule->expects_wrong)
        suggest_guard(rule, job);
    if (job->result.verdict == VERDICT_PROVED && encoded->undecided)
        job->result = (Result){VERDICT_UNKNOWN, encoded->undecided, NULL};
    if (job->result.verdict == VERDICT_PROVED && verification->options->wants_constraints) {
        StringList lines = allocation_describe(encoded->machine);
        json_t *constraints = json_array();
        VECTOR_EACH (line, &lines)
            json_array_append_new(constraints, result_string(*line));
        json_object_set_new(job->fields, "constraints", constraints);
    }
    return true;
}

static Batch batch_of(Verification *verification) {
    return (Batch){.subjects = verification->subjects.items,
                   .count = verification->subjects.count,
                   .options = verification->options->batch,
                   .decide = verify_instance,
                   .context = verification,
                   .describe = describe_instance,
                   .identify = identify_instance,
                   .compare = compare_instance,
                   .receive = add_end_line};
}

void verify_rules(Arena *arena, const VerifyOptions *options, Platforms *platforms, Report *report) {
    Diagnostics *diagnostics = platforms->diagnostics;
    Verification verification = {.options = options};
    StringList paths = files_find(arena, &options->paths, ".isel", diagnostics);
    Since *since = NULL;
    Verification earlier = {.options = options};
    Batch earlier_batch;
    if (report->options.since) {
        since = since_begin(arena, options->paths.items[0], platforms, report);
        if (!since)
            return;
        SourceList sources = since_narrow(since, &options->paths, ".isel", &paths);
        VECTOR_EACH (source, &sources)
            add_file(arena, &earlier, *source, platforms, &(Diagnostics){.arena = arena});
        earlier_batch = batch_of(&earlier);
        since_set_earlier(since, &earlier_batch);
    }
    VECTOR_EACH (path, &paths) {
        const Source *source = files_read(arena, *path, diagnostics);
        if (source)
            add_file(arena, &verification, source, platforms, diagnostics);
    }
    if (!since && !verification.instances.count && (verification.filtered_out || !diagnostics->errors.count))
        diagnostics_file_error(diagnostics, options->paths.items[0], "nothing to check: %s",
                               verification.filtered_out ? "no rule matches the filter" : "there are no rules");
    Batch batch = batch_of(&verification);
    batch.since = since;
    batch_run(&batch, report);
}
