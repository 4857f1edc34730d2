#include "report/reproducers.h"

#include "base/digest.h"
#include "base/files.h"
#include "base/ledger.h"
#include "base/paths.h"
#include "prove/result.h"
#include "report/fields.h"

#include <errno.h>

enum {
    LONGEST_NAME = 100,
};

// In each folder, a checksum of each file as we wrote it. One that was edited since is the user's.
static const char CHECKSUMS[] = ".isel-verify-checksums";

// A name that stays in its folder and needs no quotes: add[32,l] becomes add-32-l.
static const char *plain_name(Arena *arena, const char *name) {
    Text plain = {.arena = arena};
    for (const char *rest = name; *rest && plain.length < LONGEST_NAME;) {
        rest += plain.length ? 0 : strspn(rest, ".");
        size_t length = MIN(text_word_length(rest, "."), LONGEST_NAME - plain.length);
        if (length) {
            text_separate(&plain, "-");
            text_append_span(&plain, rest, length);
        }
        rest += length ? length : *rest != '\0';
    }
    return plain.length ? text_string(&plain) : "unnamed";
}

static const char *checksum_of(Arena *arena, const char *bytes, size_t size) {
    Digest digest;
    digest_begin(&digest);
    digest_add(&digest, bytes, size);
    Fingerprint checksum = digest_fingerprint(&digest);
    return arena_format(arena, "%s\n", checksum.text);
}

// Whether writing the files there would replace only what an earlier run wrote, and this one does not read.
static bool is_free(Arena *arena, const char *folder, json_t *files) {
    const char *list = arena_format(arena, "%s/%s", folder, CHECKSUMS);
    struct stat status;
    if ((lstat(folder, &status) == 0 && !S_ISDIR(status.st_mode)) || path_is_irregular(list))
        return false;
    Text checksums = files_peek(arena, list, SIZE_MAX);
    for (void *file = json_object_iter(files); file; file = json_object_iter_next(files, file)) {
        const char *path = arena_format(arena, "%s/%s", folder, plain_name(arena, json_object_iter_key(file)));
        if (lstat(path, &status) != 0 && errno != ENOTDIR)
            continue;
        if (path_is_irregular(path))
            return false;
        Text old = files_peek(arena, path, SIZE_MAX);
        if (!old.length || ledger_has_input(path) || !strstr(checksums.data, checksum_of(arena, old.data, old.length)))
            return false;
    }
    return true;
}

static const char *new_folder(Reproducers *reproducers, const json_t *result, json_t *files) {
    Arena *arena = reproducers->diagnostics->arena;
    const char *stem =
        arena_format(arena, "%s%s%s", reproducers->folder, text_ends_with(reproducers->folder, "/") ? "" : "/",
                     plain_name(arena, string_at(result, "name")));
    // Shards may write to one folder, and know nothing of each other's names.
    if (json_object_get(result, "position"))
        stem = arena_format(arena, "%s.%d", stem, number_at(result, "position"));
    const char *folder = stem;
    for (unsigned number = 2; map_get_string(&reproducers->used_names, folder) || !is_free(arena, folder, files);
         number++)
        folder = arena_format(arena, "%s.%u", stem, number);
    map_put_string(arena, &reproducers->used_names, folder, reproducers);
    return folder;
}

static bool write_files(const char *folder, json_t *files, Diagnostics *diagnostics) {
    Arena *arena = diagnostics->arena;
    if (!path_make_folder(arena, folder)) {
        diagnostics_file_error(diagnostics, folder, "cannot make the folder: %s", strerror(errno));
        return false;
    }
    Text checksums = {.arena = arena};
    for (void *file = json_object_iter(files); file; file = json_object_iter_next(files, file)) {
        const char *path = arena_format(arena, "%s/%s", folder, plain_name(arena, json_object_iter_key(file)));
        const char *text = string_of(json_object_iter_value(file));
        if (!files_write(path, text, diagnostics))
            return false;
        if (text_starts_with(text, "#!"))
            chmod(path, 0755);
        text_append(&checksums, checksum_of(arena, text, strlen(text)));
    }
    return files_write(arena_format(arena, "%s/%s", folder, CHECKSUMS), text_string(&checksums), diagnostics);
}

void reproducers_write(Reproducers *reproducers, json_t *result) {
    json_t *files = json_object_get(result, "reproducer");
    if (!reproducers->folder || !json_object_size(files))
        return;
    const char *folder = new_folder(reproducers, result, files);
    if (write_files(folder, files, reproducers->diagnostics))
        json_object_set_new(result, "reproducer_path", result_string(folder));
    json_object_del(result, "reproducer");
}
