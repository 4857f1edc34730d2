#include "hunt/campaign.h"

#include "base/clock.h"
#include "base/paths.h"
#include "function/triple.h"
#include "hunt/causes.h"
#include "hunt/huge_pages.h"
#include "report/fields.h"
#include "report/finding.h"
#include "llvm/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <strings.h>

enum {
    LARGEST_FILE_MIB = 16,
    BATCH_SIZE = 64,
    // What a round finds steers the next. They grow, since the workers wait for each other at the end of one.
    SMALLEST_ROUND = 8,
    LARGEST_ROUND = 1024,
    SECONDS_FOR_A_BATCH = 600,
};

typedef struct {
    Campaign campaign;
    Arena *arena;
    Report *report;
    double start;
    uint64_t first_batch; // Of the round, among this shard's.
    uint64_t digest;
    size_t reported;
    json_t *apart;       // The crashes, and what a real run contradicted. They are reported last.
    json_t *unexplained; // The first batch's field of that name, with the occurrences of all, or NULL.
} Hunt;

// The shards take turns.
static uint64_t batch_number(const Hunt *hunt, uint64_t own) {
    Shard shard = hunt->report->options.shard;
    return shard.count ? own * shard.count + shard.index - 1 : own;
}

static size_t batch_size(const Hunt *hunt, uint64_t own) {
    uint64_t before = batch_number(hunt, own) * BATCH_SIZE;
    unsigned limit = hunt->campaign.options->functions;
    return !limit ? BATCH_SIZE : before < limit ? MIN(limit - before, (uint64_t)BATCH_SIZE) : 0;
}

static json_t *work(void *context, size_t job) {
    Hunt *hunt = context;
    uint64_t own = hunt->first_batch + job;
    return campaign_run_batch(&hunt->campaign, batch_number(hunt, own), batch_size(hunt, own));
}

static void finish(void *context) {
    checker_finish(&((Hunt *)context)->campaign.checker);
}

static void write_files(Hunt *hunt, json_t *result) {
    static const char *const FILES[][2] = {{".ll", "ir"}, {".md", "issue"}, {".test.ll", "test"}};
    const char *module = string_at(result, "ir");
    const char *name = string_at(result, "name");
    // The hash keeps the files of other runs, which have another module under the same name.
    const char *stem =
        arena_format(hunt->arena, "%s/%.*s-%08x", hunt->campaign.options->output,
                     (int)MIN(text_word_length(name, ".+-"), 64), name, (unsigned)hash_bytes(module, strlen(module)));
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        const char *path = arena_format(hunt->arena, "%s%s", stem, FILES[i][0]);
        if (json_object_get(result, FILES[i][1]) && !path_resolve(hunt->arena, path) && !path_is_irregular(path))
            files_write(path, string_at(result, FILES[i][1]), hunt->report->diagnostics);
    }
    json_object_set_new(result, "reproducer_path", json_sprintf("%s.ll", stem));
}

// A baseline knows a cause by its name, whatever its module is.
static void publish(Hunt *hunt, json_t *result, bool is_new) {
    const char *name = cause_name(hunt->arena, json_object_get(result, "cause"));
    json_t *whole = batch_result_json(&(Subject){name, "hunt", 0, 0, hunt->campaign.shapes.platform->target->name},
                                      (Result){VERDICT_UNKNOWN, "", NULL}, clock_seconds() - hunt->start);
    json_object_update_missing_new(result, whole);
    json_object_set_new(result, "fingerprint", json_sprintf("%016" PRIx64, hash_bytes(name, strlen(name))));
    json_object_set_new(result, "occurrences", json_integer(1));
    if (is_new && hunt->campaign.options->output)
        write_files(hunt, result);
    if (verdict_of(result) == VERDICT_WRONG)
        report_add_at(hunt->report, hunt->reported++, json_incref(result));
    else
        json_array_append(hunt->apart, result);
}

static void receive_finding(Hunt *hunt, json_t *finding) {
    json_t *known = causes_find(hunt->campaign.causes, json_object_get(finding, "cause"));
    if (known) {
        bool is_first = !number_at(known, "occurrences");
        causes_absorb(known, finding);
        if (is_first)
            publish(hunt, known, false);
    } else if (json_object_get(finding, "ir")) {
        json_array_append(hunt->campaign.causes, finding);
        publish(hunt, finding, true);
    }
}

static void receive_novelty(Hunt *hunt, const json_t *novelty) {
    Campaign *campaign = &hunt->campaign;
    size_t before = campaign->instructions.count;
    JSON_EACH (form, json_object_get(novelty, "instructions"))
        if (!map_get_string(&campaign->instructions, string_of(form)))
            map_put_string(hunt->arena, &campaign->instructions, arena_format(hunt->arena, "%s", string_of(form)),
                           hunt);
    if (campaign->instructions.count > before && *string_at(novelty, "definition"))
        VECTOR_PUSH(hunt->arena, &campaign->novelties,
                    (Novelty){arena_format(hunt->arena, "%s", string_at(novelty, "definition")),
                              (size_t)number_at(novelty, "processor")});
}

static void update_status(Hunt *hunt) {
    json_t *summary = hunt->report->campaign;
    json_object_set_new(summary, "instructions", json_integer((json_int_t)hunt->campaign.instructions.count));
    json_object_set_new(summary, "seconds", json_real(clock_seconds() - hunt->start));
    json_object_set_new(summary, "digest", json_sprintf("%016" PRIx64, hunt->digest));
}

static void deliver(void *context, size_t job, json_t *answer, const char *failure) {
    Hunt *hunt = context;
    json_t *counts = json_object_get(hunt->report->campaign, "functions");
    if (failure) {
        progress_clear(&hunt->report->progress);
        fprintf(stderr, "isel-verify: warning: batch %" PRIu64 " was lost: %s\n",
                batch_number(hunt, hunt->first_batch + job), failure);
        json_object_set_new(
            counts, "lost",
            json_integer(number_at(counts, "lost") + (json_int_t)batch_size(hunt, hunt->first_batch + job)));
    }
    finding_add_counts(counts, json_object_get(answer, "counts"));
    hunt->digest += (uint64_t)json_integer_value(json_object_get(answer, "digest"));
    JSON_EACH (novelty, json_object_get(answer, "novelties"))
        receive_novelty(hunt, novelty);
    JSON_EACH (finding, json_object_get(answer, "findings"))
        receive_finding(hunt, finding);
    json_t *unexplained = json_object_get(answer, "unexplained");
    if (unexplained && hunt->unexplained)
        json_object_set_new(hunt->unexplained, "occurrences",
                            json_integer((json_int_t)number_at(hunt->unexplained, "occurrences") +
                                         number_at(unexplained, "occurrences")));
    else if (unexplained)
        hunt->unexplained = json_incref(unexplained);
    update_status(hunt);
}

// Functions that may hide a new cause. A baseline accepts as many again only among the very same functions.
static void report_gap(Hunt *hunt, const char *name, int count, const char *fate, json_t *fields) {
    if (!count)
        return;
    const char *reason = arena_format(hunt->arena, "%d function%s %s", count, count == 1 ? " was" : "s were", fate);
    json_t *result = batch_result_json(&(Subject){name, "hunt", 0, 0, hunt->campaign.shapes.platform->target->name},
                                       (Result){VERDICT_UNKNOWN, reason, NULL}, clock_seconds() - hunt->start);
    json_object_update(result, fields);
    json_object_set_new(result, "fingerprint", json_sprintf("%016" PRIx64, hash_mix(hunt->digest, (uint64_t)count)));
    report_add_at(hunt->report, hunt->reported++, result);
}

// The rule files count as all texts do.
static void depend_on_inputs(const Campaign *campaign, Arena *arena, Report *report) {
    report_depend_on(report, campaign->compiler.release);
    VECTOR_EACH (seed, &campaign->seeds)
        report_depend_on(report, arena_format(arena, "%" PRIx64, hash_bytes(seed->bytes.data, seed->bytes.length)));
}

static void run_rounds(Hunt *hunt) {
    Campaign *campaign = &hunt->campaign;
    while (clock_seconds() < campaign->deadline && !batch_is_interrupted() && batch_size(hunt, hunt->first_batch)) {
        size_t jobs = MIN(MAX(hunt->first_batch / 2, SMALLEST_ROUND), LARGEST_ROUND);
        while (!batch_size(hunt, hunt->first_batch + jobs - 1))
            jobs--;
        Pool pool = {jobs,
                     campaign->options->modules.batch->workers,
                     SECONDS_FOR_A_BATCH,
                     hunt,
                     work,
                     finish,
                     .deliver = deliver};
        campaign->bulletin = bulletin_create();
        report_run_pool(hunt->report, &pool, 0, true);
        bulletin_destroy(&campaign->bulletin);
        hunt->first_batch += jobs;
    }
}

static void load_files(Arena *arena, Campaign *campaign, Diagnostics *diagnostics) {
    SourceList library =
        files_embedded(arena, arena_format(arena, "patterns/%s/", campaign->shapes.platform->target->name));
    VECTOR_EACH (source, &library)
        shapes_add(arena, &campaign->shapes, *source, diagnostics);
    StringList paths = files_find(arena, &campaign->options->modules.paths, ".ll or .bc or .isel", diagnostics);
    VECTOR_EACH (path, &paths) {
        SeedFile file = {*path, {.arena = arena}};
        const char *extension = strrchr(*path, '.');
        bool has_rules = extension && strcasecmp(extension, ".isel") == 0;
        const Source *rules = has_rules ? files_read(arena, *path, diagnostics) : NULL;
        if (rules)
            shapes_add(arena, &campaign->shapes, rules, diagnostics);
        else if (files_read_bytes(*path, LARGEST_FILE_MIB, &file.bytes, diagnostics) && file.bytes.length)
            VECTOR_PUSH(arena, &campaign->seeds, file);
    }
}

static void load_baseline(Campaign *campaign, const Report *report) {
    JSON_EACH (result, json_object_get(report->earlier, "results")) {
        if (!json_is_object(json_object_get(result, "cause")) ||
            !has_string(result, "target", campaign->shapes.platform->target->name))
            continue;
        json_t *copy = json_deep_copy(result);
        json_object_del(copy, "occurrences");
        json_array_append_new(campaign->causes, copy);
    }
}

static const char *normal_triple(Arena *arena, Diagnostics *diagnostics, const char *wanted) {
    IrModule *module = reader_open(arena, "", "", 0, wanted, diagnostics);
    const char *triple = reader_triple(module);
    reader_close(module);
    return triple;
}

static bool prepare(Arena *arena, Campaign *campaign, Platforms *platforms) {
    const HuntOptions *options = campaign->options;
    Diagnostics *diagnostics = platforms->diagnostics;
    const char *triple = normal_triple(arena, diagnostics, options->modules.overrides.triple);
    const Target *target = triple_target(arena, triple);
    if (!target) {
        diagnostics_file_error(diagnostics, "isel-verify", "%s", triple_refusal(arena, triple));
        return false;
    }
    campaign->shapes.platform = platforms_get(platforms, target->name);
    campaign->recipes = recipes_load(arena);
    load_files(arena, campaign, diagnostics);
    if (options->output && !diagnostics->errors.count && !path_make_folder(arena, options->output))
        diagnostics_file_error(diagnostics, options->output, "cannot make the folder: %s", strerror(errno));
    bool is_ready = !diagnostics->errors.count &&
                    compiler_create(arena, options->modules.llc, &options->modules, &campaign->compiler, diagnostics) &&
                    settings_load(arena, &campaign->checker, &campaign->compiler, triple, &campaign->settings);
    checker_finish(&campaign->checker); // Each worker makes a solver of its own.
    return is_ready;
}

void hunt_run(Arena *arena, const HuntOptions *options, Platforms *platforms, Report *report) {
    Hunt hunt = {{options, {platforms, options->modules.batch, options->modules.llc_timeout, NULL}, .causes = NULL},
                 arena,
                 report,
                 .start = clock_seconds()};
    if (!prepare(arena, &hunt.campaign, platforms))
        return;
    hunt.campaign.deadline = hunt.start + options->seconds;
    hunt.campaign.causes = json_array();
    hunt.apart = json_array();
    report->campaign = json_pack("{s:I, s:{}}", "seed", (json_int_t)options->seed, "functions");
    report_offer(report, NULL, 0); // The input has been read, so the reports may be written from now on.
    depend_on_inputs(&hunt.campaign, arena, report);
    load_baseline(&hunt.campaign, report);
    huge_pages_for_programs();
    huge_pages_for_heap();
    run_rounds(&hunt);
    JSON_EACH (result, hunt.apart)
        report_add_at(report, hunt.reported++, json_incref(result));
    report_gap(&hunt, "unexplained", number_at(hunt.unexplained, "occurrences"),
               "wrong in a batch, but not alone or too late to be reduced; the JSON report has the first such batch",
               hunt.unexplained);
    report_gap(&hunt, "lost", number_at(json_object_get(report->campaign, "functions"), "lost"), "lost with a worker",
               NULL);
    update_status(&hunt);
    json_decref(hunt.unexplained);
    json_decref(hunt.apart);
    json_decref(hunt.campaign.causes);
}
