#include "tablegen/earlier.h"

#include "jobs/keys.h"
#include "tablegen/strays.h"

// The cache has one list from the last run without --since, and one from the last run with it.
static const char *const SLOTS[] = {"list of a working tree", "list of a revision"};

static const char *key_of(const EarlierBackend *earlier, const char *slot) {
    Text filters = {.arena = earlier->arena};
    VECTOR_EACH (filter, &earlier->options->batch->filters)
        text_format(&filters, "%s\n", *filter);
    Fingerprint key =
        keys_job(&(KeyOptions){.tool = earlier->report->tool}, earlier->report->surroundings, slot, &filters);
    return arena_format(earlier->arena, "%s", key.text);
}

static const char *find_changed(const Revision *revision, const StringList *paths) {
    RevisedFileList revised = paths->count ? revision_compare(revision, paths, ".td", paths) : (RevisedFileList){0};
    VECTOR_EACH (file, &revised)
        if (file->differs && !file->is_foreign)
            return file->path;
    return NULL;
}

// An `include` may have led to such a file, and have come to one of the strays only since that is gone.
static const char *find_deleted_namesake(const Revision *revision, const StringList *strays) {
    Text names = {.arena = revision->arena};
    VECTOR_EACH (path, strays)
        text_format(&names, "%s ", basename(*path));
    StringList top = {0};
    VECTOR_PUSH(revision->arena, &top, revision->top);
    RevisedFileList deleted = revision_compare(revision, &top, text_string(&names), &(StringList){0});
    return deleted.count ? deleted.items[0].path : NULL;
}

static void find_inputs(EarlierBackend *earlier, const Revision *revision) {
    const char *tblgen = earlier->options->outputs.tblgen;
    earlier->inputs = inputs_find(earlier->arena, &earlier->options->outputs, earlier->backend, revision);
    StringList strays = strays_find(earlier->arena, &earlier->options->outputs, earlier->backend, &earlier->inputs);
    earlier->changed_stray = revision ? find_changed(revision, &strays) : NULL;
    if (revision && strays.count && !earlier->changed_stray)
        earlier->changed_stray = find_deleted_namesake(revision, &strays);
    earlier->stamp = inputs_stamp(&earlier->inputs);
    // The key holds the user's semantics as they are now, and the digest holds only the inputs.
    if (earlier->report->cache && !strays.count && !(earlier->since && earlier->since->semantics_differ))
        earlier->digest =
            arena_format(earlier->arena, "%s %s\n", inputs_earlier_digest(earlier->arena, &earlier->inputs),
                         tblgen ? basename(tblgen) : "");
}

static const char *cached_list(const EarlierBackend *earlier) {
    for (size_t i = 0; earlier->digest && i < COUNT_OF(SLOTS); i++) {
        const char *value = cache_find(earlier->report->cache, key_of(earlier, SLOTS[i]));
        if (value && text_starts_with(value, earlier->digest))
            return value + strlen(earlier->digest);
    }
    return NULL;
}

// If a file was edited while llvm-tblgen ran, the list may not be of the texts that the digest is of.
static void keep_list(const EarlierBackend *earlier, const char *list) {
    if (earlier->digest && !earlier->report->diagnostics->errors.count &&
        inputs_stamp(&earlier->inputs) == earlier->stamp)
        cache_add(earlier->report->cache, key_of(earlier, SLOTS[earlier->since != NULL]),
                  arena_format(earlier->arena, "%s%s", earlier->digest, list));
}

// A full path leads out of the copy of the revision, to the file as it is now.
static bool includes_edit(const EarlierBackend *earlier, const OutputOptions *sources) {
    StringList included = strays_find(earlier->arena, sources, earlier->backend, &(BackendInputList){0});
    StringList outside = {0};
    VECTOR_EACH (path, &included)
        if (!text_starts_with(*path, sources->directory))
            VECTOR_PUSH(earlier->arena, &outside, *path);
    return find_changed(&earlier->since->revision, &outside) != NULL;
}

static void load_from(void *context, const OutputOptions *sources) {
    EarlierBackend *earlier = context;
    Diagnostics errors = {.arena = earlier->arena};
    earlier->batch = includes_edit(earlier, sources) ? NULL : earlier->load(earlier->context, sources, &errors);
    if (!earlier->batch)
        fprintf(stderr, "isel-verify: note: the backend cannot be read as it is in %s, so all its patterns are new\n",
                earlier->report->options.since);
}

static const Batch *load_once(void *context) {
    EarlierBackend *earlier = context;
    if (!earlier->is_loaded)
        inputs_with_earlier(earlier->arena, &earlier->inputs, &earlier->options->outputs, load_from, earlier,
                            earlier->report->diagnostics);
    earlier->is_loaded = true;
    return earlier->batch;
}

// A cached list says where each pattern is in the batch, which another llvm-tblgen of the same name might not keep.
static const Batch *load_as_listed(void *context) {
    const EarlierBackend *earlier = context;
    const Batch *batch = load_once(context);
    const Since *since = earlier->since;
    return batch && text_equal(since_list(earlier->arena, batch, since->report, &since->libraries), since->earlier)
               ? batch
               : NULL;
}

bool earlier_begin(EarlierBackend *earlier, const Platforms *platforms) {
    earlier->since = since_begin(earlier->arena, earlier->options->outputs.llvm_source, platforms, earlier->report);
    if (earlier->since)
        find_inputs(earlier, &earlier->since->revision);
    return earlier->since != NULL;
}

static bool has_difference(const EarlierBackend *earlier) {
    VECTOR_EACH (input, &earlier->inputs)
        if (input->file.differs)
            return true;
    return false;
}

bool earlier_is_same(const EarlierBackend *earlier) {
    const char *main_file = arena_format(earlier->arena, "lib/Target/%s/%s.td", earlier->backend, earlier->backend);
    bool exists = false;
    VECTOR_EACH (input, &earlier->inputs)
        exists |= text_equal(input->tail, main_file);
    return exists && !has_difference(earlier) && !earlier->changed_stray && !earlier->since->semantics_differ &&
           (!earlier->digest || cached_list(earlier));
}

void earlier_compare(EarlierBackend *earlier, const Batch *current) {
    Since *since = earlier->since;
    if (earlier->changed_stray) {
        fprintf(stderr, "%s: note: this changed file is outside the backend's folders, so all the patterns are new\n",
                earlier->changed_stray);
        return;
    }
    const char *list = cached_list(earlier);
    if (list) {
        since->earlier = list;
        since->load = load_as_listed;
        since->context = earlier;
        return;
    }
    const Batch *batch = has_difference(earlier) ? load_once(earlier) : current;
    if (batch) {
        since_set_earlier(since, batch);
        keep_list(earlier, since->earlier);
    }
}

void earlier_note_inputs(EarlierBackend *earlier) {
    if (earlier->report->cache && earlier->options->outputs.llvm_source)
        find_inputs(earlier, NULL);
}

void earlier_remember(EarlierBackend *earlier, const Batch *current) {
    const Report *report = earlier->report;
    if (earlier->digest && !cached_list(earlier))
        keep_list(earlier, since_list(earlier->arena, current, report, &report->users_semantics));
}
