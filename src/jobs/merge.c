#include "jobs/merge.h"

#include "base/ledger.h"
#include "base/paths.h"
#include "report/document.h"
#include "report/fields.h"
#include "report/finding.h"

#include <stdlib.h>

// The shards of one run. A report that is no shard is a run by itself.
typedef struct {
    const char *identity;
    const char *first_path;
    unsigned count;
    const char **paths; // Of each shard that was seen.
} ShardedRun;

typedef struct {
    json_t *result;
    size_t run;
    size_t arrival;
} Item;

typedef struct {
    Arena *arena;
    Report *report;
    VECTOR(ShardedRun) runs;
    VECTOR(Item) items;
} Merger;

static size_t run_of(Merger *merger, const char *path, const json_t *shard) {
    unsigned count = shard ? (unsigned)number_at(shard, "count") : 1;
    const char *identity = shard ? arena_format(merger->arena, "%u %s", count, string_at(shard, "run")) : NULL;
    for (size_t i = 0; identity && i < merger->runs.count; i++)
        if (merger->runs.items[i].identity && text_equal(merger->runs.items[i].identity, identity))
            return i;
    VECTOR_PUSH(merger->arena, &merger->runs,
                (ShardedRun){identity, path, count, ARENA_ARRAY(merger->arena, const char *, count)});
    return merger->runs.count - 1;
}

static void add_document(Merger *merger, const char *path, const json_t *document) {
    Report *report = merger->report;
    const json_t *shard = json_object_get(document, "shard");
    size_t run = run_of(merger, path, shard);
    int index = shard ? number_at(shard, "index") : 1;
    const char **seen = &merger->runs.items[run].paths[index - 1];
    if (*seen) {
        diagnostics_file_error(report->diagnostics, path, "this is shard %d/%d again, after %s", index,
                               number_at(shard, "count"), *seen);
        return;
    }
    *seen = path;
    if (is_true_at(document, "partial")) {
        diagnostics_file_error(report->diagnostics, path, "this report is partial: its run did not finish");
        report->is_partial = true;
    }
    finding_merge_campaign(&report->campaign, json_object_get(document, "campaign"));
    report->is_testing |= json_object_get(json_object_get(document, "summary"), "agrees") != NULL;
    report->is_filtered |= is_true_at(document, "filtered");
    report->lacks_good |= is_true_at(document, "failures_only");
    if (report->baseline)
        baseline_note_merged(report->baseline, document);
    if (json_object_get(document, "since"))
        report->options.since = arena_format(merger->arena, "%s", string_at(document, "since"));
    JSON_EACH (skipped, json_object_get(document, "skipped"))
        report_skip(report, string_at(skipped, "file"), (unsigned)MAX(number_at(skipped, "line"), 0),
                    string_at(skipped, "reason"));
    JSON_EACH (error, json_object_get(document, "errors"))
        diagnostics_add(report->diagnostics,
                        (Diagnostic){string_at(error, "file"), (unsigned)MAX(number_at(error, "line"), 0),
                                     (unsigned)MAX(number_at(error, "column"), 0), string_at(error, "message"), ""});
    JSON_EACH (result, json_object_get(document, "results"))
        VECTOR_PUSH(merger->arena, &merger->items, (Item){json_incref(result), run, merger->items.count});
}

static void require_all_shards(const Merger *merger, const ShardedRun *run) {
    Text missing = {.arena = merger->arena};
    size_t count = 0;
    for (unsigned i = 0; i < run->count; i++) {
        if (run->paths[i])
            continue;
        text_separate(&missing, ", ");
        text_format(&missing, "%u/%u", i + 1, run->count);
        count++;
    }
    if (!count)
        return;
    merger->report->is_partial = true;
    diagnostics_file_error(
        merger->report->diagnostics, run->first_path, "shard%s %s of this report's run %s missing%s",
        count > 1 ? "s" : "", text_string(&missing), count > 1 ? "are" : "is",
        merger->runs.count > 1 ? "; some reports are of another run, with other inputs, options or isel-verify" : "");
}

static int compare_items(const void *left, const void *right) {
    const Item *a = left;
    const Item *b = right;
    int a_position = number_at(a->result, "position");
    int b_position = number_at(b->result, "position");
    if (a->run != b->run)
        return a->run < b->run ? -1 : 1;
    if (a_position != b_position)
        return a_position < b_position ? -1 : 1;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

static const char *key_of(Arena *arena, const json_t *result) {
    return arena_format(arena, "%s %s %s", string_at(result, "target"), string_at(result, "file"),
                        string_at(result, "name"));
}

// An earlier output in a folder that is merged is not read. So it may be replaced only if the inputs cover all of it.
static bool would_lose(const Merger *merger, const StringList *paths, const char *output) {
    Arena *arena = merger->arena;
    const char *resolved = text_ends_with(output, ".json") ? path_resolve(arena, output) : NULL;
    bool is_inside = false;
    VECTOR_EACH (path, paths) {
        const char *folder = path_resolve(arena, *path);
        is_inside |= resolved && folder && text_starts_with(resolved, arena_format(arena, "%s/", folder));
    }
    if (!is_inside || !ledger_is_renewed(output) || path_is_same_file(output, merger->report->options.baseline))
        return false;
    Map covered = {0};
    VECTOR_EACH (item, &merger->items)
        map_put_string(arena, &covered, key_of(arena, item->result), &covered);
    json_t *earlier = document_read(output, merger->report->diagnostics);
    const json_t *lost = NULL;
    JSON_EACH (result, json_object_get(earlier, "results"))
        lost = lost || map_get_string(&covered, key_of(arena, result)) ? lost : result;
    if (lost)
        diagnostics_file_error(merger->report->diagnostics, output,
                               "the output would replace this report, and no other has its result for %s; remove it, "
                               "or name another output",
                               string_at(lost, "name"));
    json_decref(earlier);
    return lost || !earlier;
}

// As in the commands themselves, a filter may name a rule, an instruction or a function without what follows it.
static bool is_selected(Arena *arena, const BatchOptions *options, const char *name) {
    const char *bracket = text_ends_with(name, "]") ? strrchr(name, '[') : NULL;
    return batch_selects(options, name) ||
           (bracket && batch_selects(options, arena_string(arena, name, (size_t)(bracket - name))));
}

void merge_reports(Arena *arena, const StringList *paths, const BatchOptions *options, Report *report) {
    Merger merger = {.arena = arena, .report = report};
    StringList files = files_find(arena, paths, ".json", report->diagnostics);
    report->is_partial = report->diagnostics->errors.count > 0;
    VECTOR_EACH (path, &files) {
        // A folder or a shell's `*.json` may take in the baseline, which would accept itself.
        if (path_is_same_file(*path, report->options.baseline)) {
            if (files.count == 1)
                diagnostics_file_error(report->diagnostics, *path,
                                       "nothing to check: this is the baseline, and there is no other report");
            continue;
        }
        json_t *document = document_read(*path, report->diagnostics);
        if (document)
            add_document(&merger, *path, document);
        report->is_partial |= !document;
        json_decref(document);
    }
    VECTOR_EACH (run, &merger.runs)
        require_all_shards(&merger, run);
    StringList outputs = {0};
    VECTOR_EACH (output, &report->options.paths)
        if (!would_lose(&merger, paths, *output))
            VECTOR_PUSH(arena, &outputs, *output);
    report->options.paths = outputs;
    report_print_errors(report);
    if (merger.items.count)
        qsort(merger.items.items, merger.items.count, sizeof(Item), compare_items);
    report_offer(report, NULL, 0);
    VECTOR_EACH (item, &merger.items) {
        json_object_del(item->result, "position");
        json_object_del(item->result, "baseline"); // Only this run's baseline counts.
        json_object_del(item->result, "changed");
        if (is_selected(arena, options, string_at(item->result, "name")) &&
            !finding_merge_repeat(report->results, item->result))
            report_add(report, item->result);
        else
            json_decref(item->result);
    }
}
