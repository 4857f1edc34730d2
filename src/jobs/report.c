#include "jobs/report.h"

#include "base/clock.h"
#include "base/identity.h"
#include "base/ledger.h"
#include "base/paths.h"
#include "jobs/keys.h"
#include "prove/version.h"
#include "report/console.h"
#include "report/document.h"
#include "report/fields.h"
#include "report/finding.h"
#include "report/formats.h"
#include "report/groups.h"
#include "report/summary.h"
#include "llvm/version.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

// A checkpoint saves the work so far from a kill that cannot be caught.
static const double SECONDS_BETWEEN_CHECKPOINTS = 1;
static const double WORK_PER_CHECKPOINT = 50; // At least this many times what the last one took.

static json_t *errors_json(const Diagnostics *diagnostics) {
    json_t *errors = json_array();
    VECTOR_EACH (error, &diagnostics->errors)
        json_array_append_new(errors, json_pack("{s:o, s:i, s:i, s:o}", "file", result_string(error->file), "line",
                                                (int)error->line, "column", (int)error->column, "message",
                                                result_string(error->message)));
    return errors;
}

static bool is_unfiltered(const Report *report) {
    return !report->is_filtered && !report->options.since && !report->options.shard.count && !report->campaign;
}

static json_t *document_of(const Report *report, bool is_partial) {
    Arena *arena = report->diagnostics->arena;
    Shard shard = report->options.shard;
    json_t *summary = json_object();
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (verdict < VERDICT_AGREES || report->is_testing || report->counts[verdict])
            json_object_set_new(summary, verdict_name(verdict), json_integer((json_int_t)report->counts[verdict]));
    json_t *document = json_pack("{s:i, s:O, s:o, s:o, s:b, s:s, s:{s:s, s:s, s:s}}", "version", DOCUMENT_VERSION,
                                 "results", report->results, "errors", errors_json(report->diagnostics), "summary",
                                 summary, "partial", is_partial, "command", report->options.command, "tool", "version",
                                 ISEL_VERIFY_VERSION, "z3", version_of_z3(arena), "llvm", version_of_llvm(arena));
    // With --since, what is read depends on the shard's claims and on its cache.
    uint64_t texts = report->options.since ? 0 : files_hash_of_texts();
    if (shard.count)
        json_object_set_new(document, "shard",
                            json_pack("{s:i, s:i, s:o}", "index", (int)shard.index, "count", (int)shard.count, "run",
                                      json_sprintf("%016" PRIx64, hash_mix(report->run, texts))));
    bool is_whole_run = !is_partial && is_unfiltered(report) && !report->diagnostics->errors.count;
    if (report->baseline)
        json_object_set_new(document, "baseline", baseline_summary(report->baseline, is_whole_run));
    if (report->campaign)
        json_object_set(document, "campaign", report->campaign);
    if (report->options.since)
        json_object_set_new(document, "since", result_string(report->options.since));
    if (report->is_filtered)
        json_object_set_new(document, "filtered", json_true());
    if (report->lacks_good)
        json_object_set_new(document, "failures_only", json_true());
    if (json_array_size(report->skipped))
        json_object_set(document, "skipped", report->skipped);
    return document;
}

// Whether the report at that path brings up to date a baseline, or a report that `merge` was given.
static bool is_update(const ReportOptions *options, const char *path) {
    bool is_read = path_is_same_file(path, options->baseline);
    VECTOR_EACH (input, &options->inputs)
        is_read |= text_equal(options->command, "merge") && !options->is_filtered && path_is_same_file(path, *input);
    return is_read && format_for(path) == format_for(".json");
}

// The run's results, and after them those of the baseline that it has nothing to say about.
static json_t *updated_baseline(const Report *report) {
    Report whole = *report;
    bool is_whole_run = is_unfiltered(report);
    whole.options.shard.count = 0;
    whole.options.since = NULL;
    whole.is_filtered = whole.lacks_good = false;
    whole.results = json_copy(report->results);
    JSON_EACH (result, json_object_get(report->earlier, "results")) {
        if (!baseline_is_superseded(report->baseline, result_index, is_whole_run)) {
            json_array_append(whole.results, result);
            whole.counts[verdict_of(result)]++;
        }
    }
    json_t *document = document_of(&whole, false);
    json_decref(whole.results);
    return document;
}

static json_t *document_for(const Report *report, const char *path, bool is_partial) {
    bool is_baseline = path_is_same_file(path, report->options.baseline);
    json_t *document = is_baseline ? updated_baseline(report) : document_of(report, is_partial);
    if (path == report->options.failures || (is_baseline && is_true_at(report->earlier, "failures_only")))
        document_keep_failures(document);
    return document;
}

static void write_reports(const Report *report, bool is_last, Diagnostics *diagnostics) {
    bool is_partial = !is_last || report->is_partial;
    bool is_sound = !is_partial && !report->diagnostics->errors.count;
    VECTOR_EACH (path, &report->options.paths) {
        if ((is_update(&report->options, *path) || *path == report->options.failures) && !is_sound) {
            if (is_last)
                fprintf(stderr, "%s: note: it is left as it was, since the run is partial or has errors\n", *path);
        } else if (is_last || (!path_is_stream(*path) && (report->has_offers || ledger_is_renewed(*path)))) {
            // Until the command has read its input, any other file may turn out to be a part of that.
            Arena *scratch = arena_create();
            json_t *document = document_for(report, *path, is_partial);
            files_write(*path, format_for(*path)->format(scratch, document), diagnostics);
            json_decref(document);
            arena_destroy(scratch);
        }
    }
}

void report_write_output(const char *path, const char *contents, Diagnostics *diagnostics) {
    if (diagnostics->errors.count && !path_is_stream(path) && files_peek(diagnostics->arena, path, 1).length)
        fprintf(stderr, "%s: note: it is left as it was, since the run has errors\n", path);
    else
        files_write(path, contents, diagnostics);
}

// A failure to write is left for the end of the run to report, since it may pass.
static void checkpoint(Report *report) {
    double start = clock_seconds();
    Diagnostics ignored = {.arena = arena_create()};
    fflush(report->stream);
    if (report->cache)
        cache_save(report->cache, false);
    write_reports(report, false, &ignored);
    arena_destroy(ignored.arena);
    double now = clock_seconds();
    report->next_checkpoint = now + MAX(SECONDS_BETWEEN_CHECKPOINTS, (now - start) * WORK_PER_CHECKPOINT);
}

// Whether the file is missing, or is a report such as this run would write.
static bool is_earlier_report(const char *path, const char *command) {
    Arena *arena = arena_create();
    Text old = files_peek(arena, path, SIZE_MAX);
    const char *const marks[] = {"<testsuites name=\"isel-verify\"", "<title>isel-verify: ", "## isel-verify: ",
                                 "\"name\": \"isel-verify\",\n     \"version\"",
                                 arena_format(arena, "\n \"command\": \"%s\"", command)};
    bool is_report = access(path, F_OK) != 0;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        is_report |= strstr(old.data, marks[i]) != NULL;
    arena_destroy(arena);
    return is_report;
}

static void open_files(Report *report) {
    const ReportOptions *options = &report->options;
    Diagnostics *diagnostics = report->diagnostics;
    Arena *arena = diagnostics->arena;
    report->earlier = options->baseline ? document_read(options->baseline, diagnostics) : NULL;
    if (report->earlier)
        report->baseline = baseline_create(arena, json_object_get(report->earlier, "results"));
    VECTOR_EACH (path, &options->inputs)
        ledger_add_input(*path);
    VECTOR_EACH (path, &options->outputs)
        ledger_add_output(*path, false);
    VECTOR_EACH (path, &options->paths) {
        if (!format_for(*path))
            diagnostics_file_error(diagnostics, *path, "a report's name must end in %s", format_extensions(arena));
        else if (!path_is_stream(*path) && access(path_folder(arena, path_destination(arena, *path)), W_OK) != 0)
            diagnostics_file_error(diagnostics, *path, "cannot write the file: %s", strerror(errno));
        ledger_add_output(*path, is_update(options, *path) ||
                                     (!ledger_has_input(*path) && is_earlier_report(*path, options->command)));
    }
    if (options->cache)
        ledger_add_output(options->cache, false);
    if (diagnostics->errors.count || !ledger_allows_all(diagnostics))
        return;
    if (options->reproducers && !path_make_folder(arena, options->reproducers))
        diagnostics_file_error(diagnostics, options->reproducers, "cannot make the folder: %s", strerror(errno));
    if (options->cache && !diagnostics->errors.count) {
        report->tool = keys_tool(arena);
        report->cache = cache_open(arena, options->cache, arena_string(arena, report->tool, 16), diagnostics);
    }
}

void report_depend_on(Report *report, const char *text) {
    report->run = hash_mix(report->run, hash_bytes(text, strlen(text)));
}

bool report_begin(Report *report, Diagnostics *diagnostics, const ReportOptions *options) {
    *report = (Report){*options,
                       diagnostics,
                       stdout,
                       .is_filtered = options->is_filtered,
                       .surroundings = "",
                       .reproducers = {.folder = options->reproducers, .diagnostics = diagnostics},
                       .start = clock_seconds()};
    open_files(report);
    report_print_errors(report);
    if (diagnostics->errors.count) {
        json_decref(report->earlier);
        return false;
    }
    report->results = json_array();
    report->skipped = json_array();
    report_depend_on(report, IDENTITY_OF_CODE);
    if (!text_equal(options->command, "merge")) // It must first see what its output holds.
        checkpoint(report);
    return true;
}

size_t report_offer(Report *report, const Subject *subjects, size_t count) {
    for (size_t i = 0; i < count; i++) {
        report_depend_on(report, subjects[i].name);
        report_depend_on(report, subjects[i].target);
    }
    report->has_offers = true;
    report->offered += count;
    return report->offered - count;
}

const bool *report_share_files(Report *report, const StringList *paths) {
    Arena *arena = report->diagnostics->arena;
    Subject *files = ARENA_ARRAY(arena, Subject, paths->count);
    report->is_share = report->options.shard.count > 0;
    for (size_t i = 0; i < paths->count && report->is_share; i++) {
        Arena *scratch = arena_create();
        Text bytes = files_peek(scratch, paths->items[i], SIZE_MAX);
        files[i] = (Subject){.name = basename(paths->items[i]), .target = ""};
        report_depend_on(report, files[i].name);
        report->run = hash_mix(report->run, hash_bytes(bytes.data, bytes.length));
        arena_destroy(scratch);
    }
    return shard_choose(arena, report->options.shard, files, paths->count, 0);
}

void report_skip(Report *report, const char *path, unsigned line, const char *reason) {
    json_array_append_new(report->skipped, json_pack("{s:o, s:i, s:i, s:o}", "file", result_string(path), "line",
                                                     (int)line, "column", line > 0, "reason", result_string(reason)));
}

// What differs from a revision is printed at the end, in groups.
static void print_changes(const Report *report) {
    json_t *groups = groups_fold(report->results);
    JSON_EACH (result, groups)
        if (json_object_get(result, "since"))
            console_print_result(report->stream, result, report->options.is_verbose,
                                 terminal_has_colour(report->stream, report->options.colour));
    json_decref(groups);
}

static bool is_printed(const Report *report, const json_t *result) {
    if (json_object_get(result, "since"))
        return false;
    return standing_of(result) >= STANDING_UNDECIDED || report->options.is_verbose ||
           json_object_get(result, "constraints") ||
           (json_object_get(result, "confirmation") && !json_object_get(result, "cause")) ||
           has_string(result, "baseline", "fixed");
}

static void print_result(Report *report, const json_t *result) {
    if (!is_printed(report, result))
        return;
    progress_clear(&report->progress);
    console_print_result(report->stream, result, report->options.is_verbose,
                         terminal_has_colour(report->stream, report->options.colour));
}

void report_add_at(Report *report, size_t position, json_t *result) {
    if (report->options.shard.count)
        json_object_set_new(result, "position", json_integer((json_int_t)position));
    bool is_settled = !report->baseline || baseline_judge(report->baseline, result);
    reproducers_write(&report->reproducers, result);
    report->counts[verdict_of(result)]++;
    report->standings[standing_of(result)]++;
    if (is_settled)
        print_result(report, result);
    else
        VECTOR_PUSH(report->diagnostics->arena, &report->unsettled, result);
    json_array_append_new(report->results, result);
}

void report_add(Report *report, json_t *result) {
    Subject subject = {.name = string_at(result, "name"), .target = string_at(result, "target")};
    size_t position = report_offer(report, &subject, 1);
    if (*shard_choose(report->diagnostics->arena, report->options.shard, &subject, 1, position)) {
        report->expected++;
        report_add_at(report, position, result);
    } else {
        json_decref(result);
    }
}

static void watch(void *context, double fraction) {
    Report *report = context;
    if (report->campaign)
        progress_show_campaign(&report->progress, report->campaign, report->results);
    else
        progress_show(&report->progress, fraction, report->counts, report->expected);
    if (clock_seconds() > report->next_checkpoint)
        checkpoint(report);
}

void report_run_pool(Report *report, const Pool *pool, size_t results, bool winds_down) {
    bool is_refused = !ledger_allows_all(report->diagnostics); // By now the input is known, and no time is spent yet.
    report_print_errors(report);
    report->is_partial |= is_refused;
    if (is_refused)
        exit(report_finish(report));
    report->expected += results;
    progress_begin(&report->progress);
    pool_run_watched(pool, &(Watcher){watch, report, winds_down});
    progress_clear(&report->progress);
    report->is_partial |= pool_stopping_signal() != 0;
    if (pool_stopping_signal() && !winds_down)
        report_finish(report);
}

json_t *report_pack_errors(const Diagnostics *diagnostics) {
    json_t *errors = json_array();
    VECTOR_EACH (error, &diagnostics->errors)
        json_array_append_new(errors, json_pack("[o, i, i, o, o]", result_string(error->file), (int)error->line,
                                                (int)error->column, result_string(error->message),
                                                result_string(error->excerpt)));
    return errors;
}

void report_place_error(json_t *packed, unsigned line) {
    json_array_set_new(packed, 1, json_integer(line));
    json_array_set_new(packed, 2, json_integer(1));
}

void report_unpack_errors(Diagnostics *diagnostics, const json_t *errors) {
    JSON_EACH (packed, errors) {
        Diagnostic error = {0};
        json_unpack(packed, "[s, i, i, s, s]", &error.file, &error.line, &error.column, &error.message, &error.excerpt);
        diagnostics_add(diagnostics, error);
    }
}

void report_add_errors(Report *report, const json_t *errors) {
    report_unpack_errors(report->diagnostics, errors);
    report_print_errors(report);
}

void report_print_errors(Report *report) {
    while (report->errors_printed < report->diagnostics->errors.count) {
        progress_clear(&report->progress);
        fflush(stdout);
        console_print_error(stderr, &report->diagnostics->errors.items[report->errors_printed++],
                            terminal_has_colour(stderr, report->options.colour));
    }
}

static ExitStatus status_of(const Report *report) {
    if (report->diagnostics->errors.count || report->is_partial)
        return EXIT_BAD_INPUT;
    if (report->standings[STANDING_FAILED])
        return EXIT_WRONG;
    // Whether a test ran at all is a question about the whole run, and not about a shard.
    bool ran_nothing = report->standings[STANDING_UNTESTED] == json_array_size(report->results);
    if (report->is_testing && ran_nothing && !report->options.shard.count)
        return EXIT_UNDECIDED;
    return report->standings[STANDING_UNDECIDED] ? EXIT_UNDECIDED : EXIT_ALL_GOOD;
}

ExitStatus report_finish(Report *report) {
    bool has_hunted = report->campaign && (report->options.shard.count || finding_campaign_has_run(report->campaign));
    bool may_be_empty = report->is_share || has_hunted || report->options.since ||
                        ((json_array_size(report->skipped) || report->lacks_good) && !report->is_filtered);
    if (report->has_offers && !report->offered && !may_be_empty && !report->diagnostics->errors.count &&
        !report->is_partial)
        diagnostics_file_error(report->diagnostics, "isel-verify", "nothing to check");
    if (report->baseline)
        baseline_settle(report->baseline);
    VECTOR_EACH (result, &report->unsettled)
        print_result(report, *result);
    if (report->cache)
        cache_save(report->cache, true);
    write_reports(report, true, report->diagnostics);
    report_print_errors(report);
    print_changes(report);
    json_t *document = document_of(report, report->is_partial);
    if (!report->options.only_prints)
        summary_print(report->stream, document, clock_seconds() - report->start, report->options.is_verbose,
                      terminal_has_colour(report->stream, report->options.colour));
    json_decref(document);
    ExitStatus status = status_of(report);
    json_decref(report->results);
    json_decref(report->skipped);
    json_decref(report->campaign);
    json_decref(report->earlier);
    if (pool_stopping_signal()) {
        // Dying of the signal tells a shell to stop its script too.
        fflush(NULL);
        signal(pool_stopping_signal(), SIG_DFL);
        raise(pool_stopping_signal());
    }
    return status;
}
