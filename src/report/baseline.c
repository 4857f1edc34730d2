#include "report/baseline.h"

#include "base/ledger.h"
#include "base/paths.h"
#include "report/fields.h"
#include "report/standing.h"
#include "report/subject.h"

#include <stdint.h>

// How well the file of a result fits that of an entry. Each further part at the end of both paths adds one.
static const size_t UNRELATED = 0;
static const size_t OTHER_NAME = 1;
static const size_t SAME_NAME = 2;
static const size_t SAME_FILE = SIZE_MAX;

typedef struct {
    const char *identity; // Its resolved path, or its path as it is written if there is no such file.
    bool exists;
} BaselineFile;

// A result of this run.
typedef struct {
    json_t *result;
    Subject subject;
    const BaselineFile *file;
    bool is_matched;
} Newcomer;

typedef struct BaselineEntry BaselineEntry;

// What has one target and one name.
typedef struct {
    VECTOR(BaselineEntry *) entries;
    VECTOR(Newcomer) waiting; // For an entry that no known failure takes.
} Namesakes;

struct BaselineEntry {
    Subject subject;
    const BaselineFile *file;
    const char *fingerprint; // Or "".
    Verdict verdict;
    Namesakes *namesakes;
    bool is_failure;
    bool is_matched;
    bool is_fixed;
    bool is_elsewhere; // It was matched in what may be another file, and so says something that the run does not.
};

struct Baseline {
    Arena *arena;
    VECTOR(BaselineEntry *) entries;
    Map namesakes;       // From a target and a name to their Namesakes.
    Map files;           // From a path to its File.
    Map known_files;     // By identity.
    Map seen;            // The targets of this run, and the identities of the files that it matched.
    Map merged_files;    // The identities of those that merged reports have results for.
    const char *here;    // The working folder, if merged runs may have read files that they have no results for.
    bool has_same_paths; // One of those files exists, so the baseline's paths hold from here.
    size_t unchecked_count;
    size_t new_count;
    size_t known_count;
};

static const char *copy_at(Arena *arena, const json_t *result, const char *key) {
    return arena_format(arena, "%s", string_at(result, key));
}

static Subject subject_of(Arena *arena, const json_t *result) {
    // A pattern that is reported at an edited line is still known by the place that makes it.
    const json_t *place = json_object_get(result, "instance") ? json_object_get(result, "instance") : result;
    return (Subject){copy_at(arena, result, "name"), copy_at(arena, place, "file"), (unsigned)number_at(place, "line"),
                     (unsigned)number_at(place, "column"), copy_at(arena, result, "target")};
}

static BaselineFile *file_at(Baseline *baseline, const char *path) {
    BaselineFile *file = map_get_string(&baseline->files, path);
    if (!file) {
        const char *resolved = path_resolve(baseline->arena, path);
        file = ARENA_NEW(baseline->arena, BaselineFile);
        *file = (BaselineFile){resolved ? resolved : path, resolved != NULL};
        map_put_string(baseline->arena, &baseline->files, path, file);
    }
    return file;
}

static Namesakes *namesakes_of(Baseline *baseline, const Subject *subject) {
    const char *key = arena_format(baseline->arena, "%s %s", subject->target, subject->name);
    Namesakes *namesakes = map_get_string(&baseline->namesakes, key);
    if (!namesakes) {
        namesakes = ARENA_NEW(baseline->arena, Namesakes);
        map_put_string(baseline->arena, &baseline->namesakes, key, namesakes);
    }
    return namesakes;
}

static bool is_failure(const json_t *result) {
    return standing_of(result) >= STANDING_KNOWN;
}

Baseline *baseline_create(Arena *arena, const json_t *results) {
    Baseline *baseline = ARENA_NEW(arena, Baseline);
    baseline->arena = arena;
    JSON_EACH (result, results) {
        BaselineEntry *entry = ARENA_NEW(arena, BaselineEntry);
        Subject subject = subject_of(arena, result);
        BaselineFile *file = file_at(baseline, subject.file);
        *entry = (BaselineEntry){subject,
                                 file,
                                 copy_at(arena, result, "fingerprint"),
                                 verdict_of(result),
                                 namesakes_of(baseline, &subject),
                                 .is_failure = is_failure(result)};
        VECTOR_PUSH(arena, &entry->namesakes->entries, entry);
        VECTOR_PUSH(arena, &baseline->entries, entry);
        map_put_string(arena, &baseline->known_files, file->identity, file);
    }
    return baseline;
}

void baseline_note_merged(Baseline *baseline, const json_t *report) {
    Arena *arena = baseline->arena;
    JSON_EACH (result, json_object_get(report, "results"))
        map_put_string(arena, &baseline->merged_files, file_at(baseline, subject_of(arena, result).file)->identity,
                       baseline);
    if (json_object_get(report, "since") || is_true_at(report, "filtered") || is_true_at(report, "failures_only"))
        baseline->here = path_resolve(arena, ".");
}

static bool is_read(const Baseline *baseline, const BaselineFile *file) {
    return map_get_string(&baseline->merged_files, file->identity) ||
           (file->exists && ledger_has_input(file->identity));
}

// How many parts at the end of the paths are the same.
static size_t common_ending(const char *a, const char *b) {
    const char *a_end = a + strlen(a);
    const char *b_end = b + strlen(b);
    size_t count = 0;
    for (; a_end > a && b_end > b && a_end[-1] == b_end[-1]; a_end--, b_end--)
        count += a_end[-1] == '/';
    return count + (*a_end != '/' && (a_end == a || a_end[-1] == '/') && (b_end == b || b_end[-1] == '/'));
}

static bool is_here(const Baseline *baseline, const BaselineFile *file) {
    return baseline->here && text_starts_with(file->identity, baseline->here) &&
           file->identity[strlen(baseline->here)] == '/';
}

// The earlier file may have been renamed or moved, or be the same one in another checkout, which this run does not
// read.
static size_t fit_of(const Baseline *baseline, const BaselineFile *earlier, const BaselineFile *file) {
    if (text_equal(earlier->identity, file->identity))
        return SAME_FILE;
    size_t fit = OTHER_NAME + common_ending(earlier->identity, file->identity);
    if (earlier->exists && (fit < SAME_NAME || (is_here(baseline, earlier) && is_here(baseline, file))))
        return UNRELATED;
    return map_get_string(&baseline->known_files, file->identity) || is_read(baseline, earlier) ? UNRELATED : fit;
}

// A claim that was undecided and now has a counterexample is news.
static bool fared_no_better(const BaselineEntry *entry, const json_t *result) {
    return entry->is_failure && (entry->verdict == verdict_of(result) || standing_of(result) == STANDING_UNDECIDED);
}

static bool can_compare(const BaselineEntry *entry, const json_t *result) {
    return *entry->fingerprint && *string_at(result, "fingerprint");
}

static bool accepts(const BaselineEntry *entry, const json_t *result) {
    return fared_no_better(entry, result) &&
           (!can_compare(entry, result) || has_string(result, "fingerprint", entry->fingerprint));
}

// Of the entries whose files fit best, it is one that accepts the result if there is any.
static BaselineEntry *find_entry(const Baseline *baseline, const Namesakes *namesakes, const Newcomer *newcomer) {
    BaselineEntry *closest = NULL;
    size_t best = UNRELATED;
    VECTOR_EACH (entry, &namesakes->entries) {
        size_t fit = (*entry)->is_matched ? UNRELATED : fit_of(baseline, (*entry)->file, newcomer->file);
        if (fit > best || (closest && fit == best && !accepts(closest, newcomer->result) && (*entry)->is_failure)) {
            closest = *entry;
            best = fit;
        }
    }
    return closest;
}

static void match(Baseline *baseline, BaselineEntry *entry, Newcomer *newcomer) {
    size_t fit = fit_of(baseline, entry->file, newcomer->file);
    bool may_be_chance = fit == OTHER_NAME && entry->is_failure && !is_failure(newcomer->result);
    entry->is_elsewhere = (entry->file->exists && fit != SAME_FILE) || may_be_chance;
    if (!entry->is_elsewhere)
        map_put_string(baseline->arena, &baseline->seen, entry->file->identity, baseline);
    baseline->has_same_paths |= entry->file->exists && !entry->is_elsewhere;
    entry->is_matched = newcomer->is_matched = true;
    entry->subject = newcomer->subject;
    entry->is_fixed = entry->is_failure && entry->verdict != verdict_of(newcomer->result) &&
                      standing_of(newcomer->result) == STANDING_GOOD;
    if (entry->is_fixed)
        json_object_set_new(newcomer->result, "baseline", json_string("fixed"));
}

bool baseline_judge(Baseline *baseline, json_t *result) {
    Newcomer newcomer = {result, .subject = subject_of(baseline->arena, result)};
    newcomer.file = file_at(baseline, newcomer.subject.file);
    Namesakes *namesakes = namesakes_of(baseline, &newcomer.subject);
    BaselineEntry *entry = find_entry(baseline, namesakes, &newcomer);
    map_put_string(baseline->arena, &baseline->seen, newcomer.subject.target, baseline);
    bool is_known = is_failure(result) && entry && accepts(entry, result);
    if (is_known) {
        baseline->unchecked_count += !can_compare(entry, result);
        match(baseline, entry, &newcomer);
    } else if (entry) {
        VECTOR_PUSH(baseline->arena, &namesakes->waiting, newcomer);
    }
    if (!is_failure(result))
        return !entry || !entry->is_failure;
    if (entry && !is_known && fared_no_better(entry, result))
        json_object_set_new(result, "changed", json_true());
    json_object_set_new(result, "baseline", json_string(is_known ? "known" : "new"));
    baseline->known_count += is_known;
    baseline->new_count += !is_known;
    return true;
}

// Of the results whose files fit best, it is one that still fails if there is any.
static void match_closest(Baseline *baseline, BaselineEntry *entry, size_t least_fit) {
    Newcomer *closest = NULL;
    size_t best = UNRELATED;
    VECTOR_EACH (newcomer, &entry->namesakes->waiting) {
        size_t fit = newcomer->is_matched ? UNRELATED : fit_of(baseline, entry->file, newcomer->file);
        if (fit > best || (closest && fit == best && entry->is_failure && is_failure(newcomer->result))) {
            closest = newcomer;
            best = fit;
        }
    }
    if (closest && best >= least_fit)
        match(baseline, entry, closest);
}

void baseline_settle(Baseline *baseline) {
    const size_t fits[] = {SAME_FILE, SAME_NAME, OTHER_NAME};
    for (size_t i = 0; i < COUNT_OF(fits); i++)
        VECTOR_EACH (entry, &baseline->entries)
            if (!(*entry)->is_matched)
                match_closest(baseline, *entry, fits[i]);
}

static json_t *entry_json(const BaselineEntry *entry) {
    const Subject *subject = &entry->subject;
    return json_pack("{s:s, s:s, s:i, s:i, s:s, s:s}", "name", subject->name, "file", subject->file, "line",
                     (int)subject->line, "column", (int)subject->column, "target", subject->target, "was",
                     verdict_name(entry->verdict));
}

json_t *baseline_summary(const Baseline *baseline, bool is_whole_run) {
    json_t *fixed = json_array();
    json_t *vanished = json_array();
    VECTOR_EACH (entry, &baseline->entries) {
        if ((*entry)->is_fixed)
            json_array_append_new(fixed, entry_json(*entry));
        else if (is_whole_run && (*entry)->is_failure && !(*entry)->is_matched)
            json_array_append_new(vanished, entry_json(*entry));
    }
    return json_pack("{s:I, s:I, s:I, s:o, s:o}", "new", (json_int_t)baseline->new_count, "known",
                     (json_int_t)baseline->known_count, "without_fingerprint", (json_int_t)baseline->unchecked_count,
                     "fixed", fixed, "vanished", vanished);
}

bool baseline_is_superseded(const Baseline *baseline, size_t index, bool is_whole_run) {
    const BaselineEntry *entry = baseline->entries.items[index];
    const BaselineFile *file = entry->file;
    bool is_covered = map_get_string(&baseline->seen, file->identity) || is_read(baseline, file) ||
                      (!file->exists && baseline->has_same_paths);
    return (entry->is_matched && !entry->is_elsewhere) ||
           (is_whole_run && is_covered && map_get_string(&baseline->seen, entry->subject.target));
}
