#include "report/report.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "report/console.h"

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

void report_add(Report *report, json_t *result) {
    Verdict verdict = verdict_of(result);
    bool expects_wrong = json_object_get(result, "expect") != NULL;
    bool is_good = verdict == (expects_wrong ? VERDICT_WRONG : VERDICT_PROVED);
    bool is_undecided = verdict == VERDICT_UNKNOWN || verdict == VERDICT_UNSUPPORTED;
    report->counts[verdict]++;
    report->expected_wrong += expects_wrong && is_good;
    report->failures += !is_good && !is_undecided;
    if (!is_good || report->is_verbose || json_object_get(result, "constraints"))
        console_print_result(stdout, result, is_good ? "note" : is_undecided ? "warning" : "error");
    json_array_append_new(report->results, result);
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
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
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
        if (verdict != VERDICT_PROVED && !report->counts[verdict])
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
    print_summary(report);
    json_decref(report->results);
    if (report->diagnostics->errors.count)
        return EXIT_BAD_INPUT;
    if (report->failures)
        return EXIT_WRONG;
    return report->counts[VERDICT_UNKNOWN] + report->counts[VERDICT_UNSUPPORTED] ? EXIT_UNDECIDED : EXIT_ALL_GOOD;
}
