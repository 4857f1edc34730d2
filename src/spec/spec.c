#include "spec/spec.h"

#include "spec/document.h"
#include "spec/vendor.h"

// An entry may have hundreds of claims, of which few take long. Together they get this many times the limit of one.
static const double TIMEOUTS_PER_ENTRY = 6;

static const Vendor *const VENDORS[] = {&INTEL_VENDOR, &AARCH32_VENDOR, &AARCH64_VENDOR};

typedef struct {
    const char *vendor;
    const char *entries; // Patterns.
    const char *summary;
} KnownError;

typedef struct {
    const Vendor *vendor;
    const VendorCatalogue *catalogue;
    const VendorEntry *entry;
    const Platform *platform;
} Case;

typedef struct {
    Arena *arena;
    const SpecOptions *options;
    VendorCatalogue catalogues[COUNT_OF(VENDORS)];
    VECTOR(KnownError) known_errors;
    BugList oracle_bugs;
    VECTOR(Case) cases;
    VECTOR(Subject) subjects;
    Report *report;
    Map drafted; // The templates that were printed.
} SpecRun;

// A vendor's folder holds indexes and such as well, so only a file that the user named must be of use.
static void read_file(SpecRun *run, const char *path, Diagnostics *diagnostics) {
    const Source *source = files_read(run->arena, path, diagnostics);
    xmlDoc *document = source ? xml_read(source, NULL, diagnostics) : NULL;
    if (!document)
        return;
    const xmlNode *root = xmlDocGetRootElement(document);
    bool is_read = false;
    for (size_t i = 0; i < COUNT_OF(VENDORS); i++) {
        if (xml_is(root, VENDORS[i]->root)) {
            VENDORS[i]->read(&run->catalogues[i], source, root);
            is_read = true;
        }
    }
    if (!is_read && text_list_contains(&run->options->paths, path))
        diagnostics_error(diagnostics, xml_position(source, root),
                          "the document is a <%s>, and neither Intel's <%s> nor Arm's <%s>", (const char *)root->name,
                          INTEL_VENDOR.root, AARCH32_VENDOR.root);
    xmlFreeDoc(document);
}

static void read_known_errors(SpecRun *run, Diagnostics *diagnostics) {
    Arena *arena = run->arena;
    xmlDoc *document = document_read_notes(arena, "known-errors", diagnostics);
    if (!document)
        return;
    DOCUMENT_EACH (node, xmlDocGetRootElement(document), "error")
        VECTOR_PUSH(arena, &run->known_errors,
                    (KnownError){xml_attribute(arena, node, "vendor", ""),
                                 document_text(arena, document_find(node->children, "entries")),
                                 xml_attribute(arena, node, "summary", "")});
    xmlFreeDoc(document);
}

// Entries that would have one name are numbered in their order.
static void add_cases(SpecRun *run, size_t index, Platforms *platforms) {
    Arena *arena = run->arena;
    const Vendor *vendor = VENDORS[index];
    VendorCatalogue *catalogue = &run->catalogues[index];
    const BatchOptions *batch = run->options->batch;
    const Platform *platform = NULL;
    Map name_counts = {0};
    VECTOR_EACH (entry, &catalogue->entries) {
        if (!batch_selects(batch, entry->name) && !batch_selects(batch, entry->instruction))
            continue;
        if (!platform && !vendor->prepare(catalogue))
            return;
        platform = platforms_get(platforms, vendor->target);
        unsigned *count = map_get_string(&name_counts, entry->name);
        count = count ? count : ARENA_NEW(arena, unsigned);
        map_put_string(arena, &name_counts, entry->name, count);
        const char *name = ++*count > 1 ? arena_format(arena, "%s [%u]", entry->name, *count) : entry->name;
        LineAndColumn place = position_resolve(entry->position);
        VECTOR_PUSH(arena, &run->cases, (Case){vendor, catalogue, entry, platform});
        VECTOR_PUSH(arena, &run->subjects, (Subject){name, place.path, place.line, place.column, vendor->target});
    }
}

// A known error excuses a disagreement, unless an oracle was asked and did not side with us.
static void excuse(const SpecRun *run, const Case *item, Job *job) {
    const char *side = json_string_value(json_object_get(json_object_get(job->fields, "confirmation"), "sides_with"));
    if (job->result.verdict != VERDICT_WRONG || (side && !text_equal(side, "definition")))
        return;
    VECTOR_EACH (error, &run->known_errors) {
        if (text_equal(error->vendor, item->vendor->name) && text_matches_any(item->entry->name, error->entries)) {
            json_object_update_new(job->fields,
                                   json_pack("{s:s, s:s}", "expect", "wrong", "known_error", error->summary));
            job->result.reason = arena_format(job->arena, "%s (a known error: %s)", job->result.reason, error->summary);
            return;
        }
    }
}

typedef struct {
    EntryProof proof;
    const Case *item;
} Attempt;

static void prove_once(void *context) {
    Attempt *attempt = context;
    attempt->item->vendor->prove(&attempt->proof, attempt->item->entry, attempt->item->catalogue->shared);
}

static void prove(void *context) {
    entry_proof_run(&((Attempt *)context)->proof, prove_once, context);
}

static bool decide(void *context, Job *job) {
    const SpecRun *run = context;
    const Case *item = &run->cases.items[job->index];
    Attempt attempt = {{.job = job,
                        .platform = item->platform,
                        .is_in_mode = item->entry->is_in_mode,
                        .oracle_bugs = run->options->confirms ? &run->oracle_bugs : NULL,
                        .wants_drafts = run->options->wants_drafts,
                        .timeout = run->options->batch->timeout,
                        .end = job->deadline,
                        .drafts = {.arena = job->arena}},
                       item};
    job->result = (Result){VERDICT_PROVED, "", NULL};
    json_object_update_new(job->fields, json_pack("{s:s, s:o, s:[]}", "vendor", item->vendor->name, "instruction",
                                                  result_string(item->entry->instruction), "forms"));
    bool has_run = diagnostics_try(job->diagnostics, prove, &attempt);
    entry_proof_close(&attempt.proof);
    excuse(run, item, job);
    return has_run;
}

static void identify(void *context, size_t index, Text *claim) {
    const Case *item = &((const SpecRun *)context)->cases.items[index];
    item->vendor->identify(claim, item->entry, item->catalogue->shared);
}

// Several entries may describe one form, and the first draft of it is printed.
static void print_drafts(void *context, size_t index, json_t *result) {
    (void)index;
    SpecRun *run = context;
    const char *draft = json_string_value(json_object_get(result, "draft"));
    for (const char *end = NULL; draft && (end = strstr(draft, "\n\n")); draft = end + 2) {
        const char *heading = strchr(draft, '\n') + 1;
        char *key = arena_string(run->arena, heading, strcspn(heading, "\n"));
        progress_clear(&run->report->progress);
        if (!map_get_string(&run->drafted, key))
            printf("%.*s\n\n", (int)(end - draft), draft);
        map_put_string(run->arena, &run->drafted, key, key);
    }
    fflush(stdout);
}

void spec_compare(Arena *arena, const SpecOptions *options, Platforms *platforms, Report *report) {
    Diagnostics *diagnostics = platforms->diagnostics;
    SpecRun run = {.arena = arena, .options = options, .report = report};
    for (size_t i = 0; i < COUNT_OF(VENDORS); i++)
        run.catalogues[i] = (VendorCatalogue){.arena = arena, .diagnostics = diagnostics};
    StringList paths = files_find(arena, &options->paths, ".xml", diagnostics);
    VECTOR_EACH (path, &paths)
        read_file(&run, *path, diagnostics);
    read_known_errors(&run, diagnostics);
    if (options->confirms)
        run.oracle_bugs = known_bugs_load(arena, diagnostics);
    size_t entries = 0;
    for (size_t i = 0; i < COUNT_OF(VENDORS); i++) {
        add_cases(&run, i, platforms);
        entries += run.catalogues[i].entries.count;
    }
    if (!run.cases.count && !diagnostics->errors.count)
        diagnostics_file_error(diagnostics, options->paths.items[0], "nothing to check: %s",
                               entries ? "no entry matches the filter" : "there are no intrinsics and no encodings");
    BatchOptions limits = *options->batch;
    limits.timeout *= TIMEOUTS_PER_ENTRY;
    batch_run(&(Batch){.subjects = run.subjects.items,
                       .count = run.subjects.count,
                       .options = &limits,
                       .decide = decide,
                       .context = &run,
                       .identify = identify,
                       .receive = print_drafts},
              report);
}
