#include "report/report.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "report/console.h"
#include "report/coverage.h"
#include "report/ranking.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    REPORT_VERSION = 1,
};

bool report_begin(Report *report, Diagnostics *diagnostics, StringList paths, bool is_verbose) {
    *report = (Report){diagnostics, paths, is_verbose, .start = clock_seconds()};
    VECTOR_EACH (path, &paths) {
        if (!text_ends_with(*path, ".json"))
            diagnostics_file_error(diagnostics, *path, "a report's name must end in .json");
        else if (access(dirname(arena_format(diagnostics->arena, "%s", *path)), W_OK) != 0)
            diagnostics_file_error(diagnostics, *path, "cannot write the file: %s", strerror(errno));
    }
    report_print_errors(report);
    if (!diagnostics->errors.count)
        report->results = json_array();
    return report->results != NULL;
}

static Verdict verdict_of(const json_t *result) {
    Verdict verdict = VERDICT_PROVED;
    while (!text_equal(verdict_name(verdict), json_string_value(json_object_get(result, "verdict"))))
        verdict++;
    return verdict;
}

static Verdict good_verdict(const Report *report) {
    return report->is_testing ? VERDICT_AGREES : VERDICT_PROVED;
}

void report_add(Report *report, json_t *result) {
    Verdict verdict = verdict_of(result);
    bool expects_wrong = json_object_get(result, "expect") != NULL;
    bool is_good = verdict == (expects_wrong ? VERDICT_WRONG : good_verdict(report));
    bool is_undecided = verdict == VERDICT_UNKNOWN || verdict == VERDICT_UNSUPPORTED || verdict == VERDICT_UNTESTED;
    report->counts[verdict]++;
    report->expected_wrong += expects_wrong && is_good;
    report->failures += !is_good && !is_undecided;
    if ((!is_good && verdict != VERDICT_UNTESTED) || report->is_verbose || json_object_get(result, "constraints"))
        console_print_result(stdout, result, is_good ? "note" : is_undecided ? "warning" : "error");
    json_array_append_new(report->results, result);
}

json_t *report_pack_errors(const Diagnostics *diagnostics) {
    json_t *errors = json_array();
    VECTOR_EACH (error, &diagnostics->errors)
        json_array_append_new(errors, json_pack("[o, i, i, o, o]", result_string(error->file), (int)error->line,
                                                (int)error->column, result_string(error->message),
                                                result_string(error->excerpt)));
    return errors;
}

void report_add_errors(Report *report, const json_t *errors) {
    for (size_t i = 0; i < json_array_size(errors); i++) {
        Diagnostic error = {0};
        json_unpack(json_array_get(errors, i), "[s, i, i, s, s]", &error.file, &error.line, &error.column,
                    &error.message, &error.excerpt);
        diagnostics_add(report->diagnostics, error);
    }
    report_print_errors(report);
}

void report_print_errors(Report *report) {
    if (report->errors_printed < report->diagnostics->errors.count)
        fflush(stdout);
    while (report->errors_printed < report->diagnostics->errors.count)
        diagnostic_print(&report->diagnostics->errors.items[report->errors_printed++], stderr);
}

static void write_json(const Report *report) {
    json_t *errors = json_array();
    VECTOR_EACH (error, &report->diagnostics->errors)
        json_array_append_new(errors, json_pack("{s:o, s:i, s:i, s:o}", "file", result_string(error->file), "line",
                                                (int)error->line, "column", (int)error->column, "message",
                                                result_string(error->message)));
    json_t *summary = json_object();
    for (Verdict verdict = 0; verdict < (report->is_testing ? VERDICT_COUNT : VERDICT_AGREES); verdict++)
        json_object_set_new(summary, verdict_name(verdict), json_integer((json_int_t)report->counts[verdict]));
    json_t *whole = json_pack("{s:i, s:O, s:o, s:o}", "version", REPORT_VERSION, "results", report->results, "errors",
                              errors, "summary", summary);
    char *text = json_dumps(whole, JSON_INDENT(1) | JSON_REAL_PRECISION(4));
    VECTOR_EACH (path, &report->paths)
        files_write(*path, arena_format(report->diagnostics->arena, "%s\n", text), report->diagnostics);
    free(text);
    json_decref(whole);
}

static void print_summary(const Report *report) {
    Text counts = {.arena = report->diagnostics->arena};
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (verdict != good_verdict(report) && !report->counts[verdict])
            continue;
        text_separate(&counts, ", ");
        text_format(&counts, "%zu %s", report->counts[verdict], verdict_name(verdict));
        if (verdict == VERDICT_WRONG && report->expected_wrong)
            text_format(&counts, " (%zu as expected)", report->expected_wrong);
    }
    size_t errors = report->diagnostics->errors.count;
    if (errors)
        text_format(&counts, ", %zu error%s", errors, errors == 1 ? "" : "s");
    printf("%s in %.2f s\n", text_string(&counts), clock_seconds() - report->start);
}

ExitStatus report_finish(Report *report) {
    if (report->paths.count)
        write_json(report);
    report_print_errors(report);
    if (report->is_testing)
        coverage_print(stdout, report->diagnostics->arena, report->results);
    ranking_print(stdout, report->diagnostics->arena, report->results, report->is_verbose);
    print_summary(report);
    json_decref(report->results);
    if (report->diagnostics->errors.count)
        return EXIT_BAD_INPUT;
    if (report->failures)
        return EXIT_WRONG;
    if (report->is_testing && !report->counts[VERDICT_AGREES])
        return EXIT_UNDECIDED;
    return report->counts[VERDICT_UNKNOWN] + report->counts[VERDICT_UNSUPPORTED] ? EXIT_UNDECIDED : EXIT_ALL_GOOD;
}
