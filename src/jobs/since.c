#include "jobs/since.h"

#include "base/digest.h"
#include "jobs/fingerprint.h"

#include <inttypes.h>

// line = name text variant family "\n", where each is a hash in hexadecimal.
enum {
    NAME_LENGTH = 16,
    TEXT_LENGTH = 32,
    VARIANT_START = NAME_LENGTH + TEXT_LENGTH,
    FAMILY_START = VARIANT_START + NAME_LENGTH,
    LINE_LENGTH = FAMILY_START + NAME_LENGTH + 1,
};

static void compare_semantics(Since *since, const Platforms *platforms) {
    Arena *arena = since->revision.arena;
    const SourceList *const lists[] = {&platforms->definitions, &platforms->declarations};
    StringList files = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        VECTOR_EACH (source, lists[i])
            VECTOR_PUSH(arena, &files, (*source)->path);
    RevisedFileList revised = revision_compare(&since->revision, &platforms->paths, ".sem features.xml", &files);
    Platforms earlier = *platforms;
    earlier.definitions = (SourceList){0};
    for (size_t i = 0; i < revised.count; i++) {
        const RevisedFile *file = &revised.items[i];
        bool differs = file->differs && !file->is_foreign;
        since->semantics_differ |= differs;
        if (text_ends_with(file->path, ".xml"))
            since->features_differ |= differs;
        else if (!differs || file->earlier)
            VECTOR_PUSH(arena, &earlier.definitions, differs ? file->earlier : platforms->definitions.items[i]);
    }
    StringList targets = target_names(arena);
    VECTOR_EACH (target, &targets)
        map_put_string(arena, &since->libraries, *target, fingerprint_library(arena, &earlier, *target).data);
}

Since *since_begin(Arena *arena, const char *path, const Platforms *platforms, Report *report) {
    Since *since = ARENA_NEW(arena, Since);
    *since = (Since){.report = report, .earlier = ""};
    if (!revision_open(arena, report->options.since, path, report->diagnostics, &since->revision))
        return NULL;
    report_depend_on(report, since->revision.tree);
    compare_semantics(since, platforms);
    return since;
}

SourceList since_narrow(const Since *since, const StringList *paths, const char *ending, StringList *files) {
    Arena *arena = since->revision.arena;
    RevisedFileList revised = revision_compare(&since->revision, paths, ending, files);
    SourceList earlier = {0};
    *files = (StringList){0};
    VECTOR_EACH (file, &revised) {
        if (!file->differs && !since->semantics_differ)
            continue;
        if (!file->is_deleted)
            VECTOR_PUSH(arena, files, file->path);
        Text same = file->differs ? (Text){0} : files_peek(arena, file->path, SIZE_MAX);
        if (same.data || file->earlier)
            VECTOR_PUSH(arena, &earlier,
                        same.data ? source_create(arena, file->path, same.data, same.length) : file->earlier);
    }
    return earlier;
}

void since_set_earlier(Since *since, const Batch *batch) {
    since->earlier = since_list(since->revision.arena, batch, since->report, &since->libraries);
    since->earlier_batch = batch;
}

// A file is known by its name and its folder's, which are the same in a copy of the tree.
static uint64_t name_hash(const Subject *subject, size_t length) {
    const char *file = subject->file + strlen(subject->file);
    for (int slashes = 0; file > subject->file && (slashes += file[-1] == '/') < 2;)
        file--;
    return hash_mix(hash_mix(hash_bytes(subject->name, length), hash_bytes(file, strlen(file))),
                    hash_bytes(subject->target, strlen(subject->target)));
}

// Of the name without the number that tells it from its namesakes, as in `f[RUN 2]` and `ADD32rr[fc36c228,2]`.
static size_t family_length(const Batch *batch, const char *name) {
    const char *bracket = batch->numbers_namesakes ? strrchr(name, '[') : NULL;
    return bracket ? (size_t)(bracket - name) + strcspn(bracket, " ,]") : strlen(name);
}

static uint64_t variant_hash(Arena *arena, const Batch *batch, size_t index, uint64_t family) {
    Text variant = {.arena = arena};
    if (batch->name_variant)
        batch->name_variant(batch->context, index, &variant);
    return hash_mix(family, hash_bytes(text_string(&variant), variant.length));
}

const char *since_list(Arena *arena, const Batch *batch, const Report *report, const Map *libraries) {
    Text list = {.arena = arena};
    for (size_t i = 0; i < batch->count; i++) {
        const Subject *subject = &batch->subjects[i];
        Text claim = {.arena = arena_create()};
        (batch->compare ? batch->compare : batch->identify)(batch->context, i, &claim);
        fingerprint_add_semantics(&claim, arena_string(claim.arena, text_string(&claim), claim.length),
                                  report->options.command, map_get_string(libraries, subject->target));
        Digest digest;
        digest_begin(&digest);
        digest_add_string(&digest, subject->target);
        digest_add(&digest, text_string(&claim), claim.length);
        Fingerprint text = digest_fingerprint(&digest);
        uint64_t family = name_hash(subject, family_length(batch, subject->name));
        text_format(&list, "%0*" PRIx64 "%.*s%0*" PRIx64 "%0*" PRIx64 "\n", NAME_LENGTH,
                    name_hash(subject, strlen(subject->name)), TEXT_LENGTH, text.text, NAME_LENGTH,
                    variant_hash(claim.arena, batch, i, family), NAME_LENGTH, family);
        arena_destroy(claim.arena);
    }
    return text_string(&list);
}

typedef struct EarlierClaim EarlierClaim;

struct EarlierClaim {
    bool is_taken;
    EarlierClaim *next; // That is the same in what is being compared.
};

typedef struct {
    const Since *since;
    const char *current;
    size_t count;
    Change *changes;
    EarlierClaim *claims;
    size_t earlier_count;
} Pairing;

// Pairs off the claims that are left, where that part of their lines is the same.
static void pair_off(const Pairing *pairing, size_t start, size_t length, ChangeKind kind) {
    Arena *arena = arena_create();
    Map firsts = {0};
    for (size_t i = pairing->earlier_count; i-- > 0;) {
        if (pairing->claims[i].is_taken)
            continue;
        const char *key = arena_string(arena, pairing->since->earlier + i * LINE_LENGTH + start, length);
        pairing->claims[i].next = map_get_string(&firsts, key);
        map_put_string(arena, &firsts, key, &pairing->claims[i]);
    }
    for (size_t i = 0; i < pairing->count; i++) {
        if (pairing->changes[i].kind != CHANGE_ADDED)
            continue;
        EarlierClaim *claim = map_get_span(&firsts, pairing->current + i * LINE_LENGTH + start, length);
        while (claim && claim->is_taken)
            claim = claim->next;
        if (claim) {
            claim->is_taken = true;
            pairing->changes[i] = (Change){kind, kind == CHANGE_EDITED && !pairing->since->semantics_differ,
                                           (size_t)(claim - pairing->claims)};
        }
    }
    arena_destroy(arena);
}

static const char *family_at(Arena *arena, const char *list, size_t index) {
    return arena_string(arena, list + index * LINE_LENGTH + FAMILY_START, NAME_LENGTH);
}

// Where a family has gained or lost a claim, a name may have passed to another, whose earlier verdict says nothing.
static void pair_off_by_name(const Pairing *pairing) {
    Arena *arena = arena_create();
    bool *was_left = ARENA_ARRAY(arena, bool, pairing->count);
    for (size_t i = 0; i < pairing->count; i++)
        was_left[i] = pairing->changes[i].kind == CHANGE_ADDED;
    pair_off(pairing, 0, NAME_LENGTH, CHANGE_EDITED);
    Map uneven = {0};
    for (size_t i = 0; i < pairing->earlier_count; i++)
        if (!pairing->claims[i].is_taken)
            map_put_string(arena, &uneven, family_at(arena, pairing->since->earlier, i), &uneven);
    for (size_t i = 0; i < pairing->count; i++)
        if (pairing->changes[i].kind == CHANGE_ADDED)
            map_put_string(arena, &uneven, family_at(arena, pairing->current, i), &uneven);
    for (size_t i = 0; i < pairing->count; i++)
        if (was_left[i] && map_get_string(&uneven, family_at(arena, pairing->current, i)))
            pairing->changes[i].may_be_known = false;
    arena_destroy(arena);
}

const Change *since_compare(const Since *since, const Batch *batch) {
    Arena *arena = since->revision.arena;
    size_t earlier_count = strlen(since->earlier) / LINE_LENGTH;
    Pairing pairing = {since,
                       since_list(arena, batch, since->report, &since->report->users_semantics),
                       batch->count,
                       ARENA_ARRAY(arena, Change, batch->count),
                       ARENA_ARRAY(arena, EarlierClaim, earlier_count),
                       earlier_count};
    for (size_t i = 0; i < batch->count; i++)
        pairing.changes[i].kind = CHANGE_ADDED;
    if (!since->features_differ) {
        pair_off(&pairing, 0, NAME_LENGTH + TEXT_LENGTH, CHANGE_NONE);
        pair_off(&pairing, NAME_LENGTH, TEXT_LENGTH, CHANGE_NONE);
    }
    if (batch->name_variant)
        pair_off(&pairing, VARIANT_START, NAME_LENGTH, CHANGE_EDITED);
    pair_off_by_name(&pairing);
    return pairing.changes;
}

const Batch *since_earlier_batch(const Since *since) {
    return since->load ? since->load(since->context) : since->earlier_batch;
}
