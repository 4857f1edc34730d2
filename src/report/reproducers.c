#include "report/reproducers.h"

#include "base/files.h"
#include "base/paths.h"
#include "prove/result.h"
#include "report/fields.h"

#include <errno.h>
#include <sys/stat.h>

enum {
    LONGEST_NAME = 100,
};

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

static const char *new_folder(Reproducers *reproducers, const json_t *result) {
    Arena *arena = reproducers->diagnostics->arena;
    const char *stem = plain_name(arena, string_at(result, "name"));
    const char *name = stem;
    // Shards may write to one folder, and know nothing of each other's names.
    if (json_object_get(result, "position"))
        name = arena_format(arena, "%s.%d", stem, number_at(result, "position"));
    for (unsigned number = 2; map_get_string(&reproducers->used_names, name); number++)
        name = arena_format(arena, "%s.%u", stem, number);
    map_put_string(arena, &reproducers->used_names, name, reproducers);
    return arena_format(arena, "%s%s%s", reproducers->folder, text_ends_with(reproducers->folder, "/") ? "" : "/",
                        name);
}

static bool write_files(const char *folder, json_t *files, Diagnostics *diagnostics) {
    Arena *arena = diagnostics->arena;
    if (!path_make_folder(arena, folder)) {
        diagnostics_file_error(diagnostics, folder, "cannot make the folder: %s", strerror(errno));
        return false;
    }
    for (void *file = json_object_iter(files); file; file = json_object_iter_next(files, file)) {
        const char *path = arena_format(arena, "%s/%s", folder, plain_name(arena, json_object_iter_key(file)));
        const char *text = string_of(json_object_iter_value(file));
        if (!files_write(path, text, diagnostics))
            return false;
        if (text_starts_with(text, "#!"))
            chmod(path, 0755);
    }
    return true;
}

void reproducers_write(Reproducers *reproducers, json_t *result) {
    json_t *files = json_object_get(result, "reproducer");
    if (!reproducers->folder || !json_object_size(files))
        return;
    const char *folder = new_folder(reproducers, result);
    if (write_files(folder, files, reproducers->diagnostics))
        json_object_set_new(result, "reproducer_path", result_string(folder));
    json_object_del(result, "reproducer");
}
