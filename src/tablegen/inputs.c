#include "tablegen/inputs.h"

#include "base/digest.h"
#include "base/paths.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    OPEN_FOLDERS = 16,
};

static const char TARGETS[] = "lib/Target/";

typedef struct {
    Arena *arena;
    const Revision *revision;
    const char *own; // The backend's folder in the first root.
    BackendInputList inputs;
} Finder;

// `part` is a folder in the root, with its slash, or "".
static void add_folder(Finder *finder, size_t root, const char *root_path, const char *part, const char *endings) {
    Arena *arena = finder->arena;
    const char *folder = arena_format(arena, "%s%s%s", root_path, text_ends_with(root_path, "/") ? "" : "/", part);
    StringList folders = {0};
    VECTOR_PUSH(arena, &folders, folder);
    StringList paths = files_find(arena, &folders, endings, &(Diagnostics){.arena = arena});
    const char *relative = finder->revision ? revision_relative(finder->revision, folder) : NULL;
    RevisedFileList files =
        finder->revision ? revision_compare(finder->revision, &folders, endings, &paths) : (RevisedFileList){0};
    for (size_t i = 0; !finder->revision && i < paths.count; i++)
        VECTOR_PUSH(arena, &files, (RevisedFile){.path = paths.items[i]});
    VECTOR_EACH (file, &files) {
        const char *within = file->path + strlen(folder);
        if (file->is_deleted)
            within = text_equal(relative, ".") ? file->relative : file->relative + strlen(relative) + 1;
        const char *tail = arena_format(arena, "%s%s", part, within);
        // Edits are sought in the backend, so there a file with no history cannot pass for unchanged.
        file->differs &= !file->is_foreign || (!root && text_starts_with(tail, finder->own));
        VECTOR_PUSH(arena, &finder->inputs, (BackendInput){*file, root, tail});
    }
}

BackendInputList inputs_find(Arena *arena, const OutputOptions *options, const char *backend,
                             const Revision *revision) {
    Finder finder = {.arena = arena, .revision = revision, .own = arena_format(arena, "%s%s/", TARGETS, backend)};
    add_folder(&finder, 0, options->llvm_source, TARGETS, ".td");
    add_folder(&finder, 0, options->llvm_source, finder.own, OUTPUTS_CODE_ENDINGS);
    add_folder(&finder, 0, options->llvm_source, "include/", ".td");
    for (size_t i = 0; i < options->includes.count; i++)
        add_folder(&finder, i + 1, options->includes.items[i], "", ".td");
    return finder.inputs;
}

RevisedFileList inputs_own(Arena *arena, const BackendInputList *inputs, const char *backend) {
    const char *own = arena_format(arena, "%s%s/", TARGETS, backend);
    RevisedFileList files = {0};
    Map seen = {0};
    VECTOR_EACH (input, inputs) {
        const char *key = input->file.relative ? input->file.relative : input->file.path;
        bool is_foreign = text_starts_with(input->tail, TARGETS) && !text_starts_with(input->tail, own);
        if (!is_foreign && !map_get_string(&seen, key))
            VECTOR_PUSH(arena, &files, input->file);
        map_put_string(arena, &seen, key, &seen);
    }
    return files;
}

static int compare_inputs(const void *left, const void *right) {
    const BackendInput *a = left;
    const BackendInput *b = right;
    return a->root != b->root ? (a->root < b->root ? -1 : 1) : strcmp(a->tail, b->tail);
}

const char *inputs_earlier_digest(Arena *arena, const BackendInputList *inputs) {
    BackendInputList sorted = {0};
    VECTOR_EACH (input, inputs)
        if (!input->file.differs || input->file.earlier)
            VECTOR_PUSH(arena, &sorted, *input);
    if (sorted.count)
        qsort(sorted.items, sorted.count, sizeof *sorted.items, compare_inputs);
    Digest digest;
    digest_begin(&digest);
    VECTOR_EACH (input, &sorted) {
        Arena *scratch = arena_create();
        Text bytes = input->file.differs ? (Text){0} : files_peek(scratch, input->file.path, SIZE_MAX);
        digest_add_number(&digest, input->root);
        digest_add_string(&digest, input->tail);
        digest_add(&digest, bytes.data ? bytes.data : input->file.earlier->text,
                   bytes.data ? bytes.length : input->file.earlier->length);
        arena_destroy(scratch);
    }
    Fingerprint fingerprint = digest_fingerprint(&digest);
    return arena_format(arena, "%s", fingerprint.text);
}

uint64_t inputs_stamp(const BackendInputList *inputs) {
    uint64_t stamp = 0;
    VECTOR_EACH (input, inputs) {
        struct stat status = {0};
        if (!input->file.differs && stat(input->file.path, &status) == 0)
            stamp = hash_mix(hash_mix(stamp, status.st_ino), hash_bytes(&status.st_ctim, sizeof status.st_ctim));
    }
    return stamp;
}

// What has not changed is linked to.
static bool place(Arena *arena, const RevisedFile *file, const char *path) {
    if (file->differs && !file->earlier)
        return true;
    if (!path_make_folder(arena, path_folder(arena, path)))
        return false;
    if (!file->differs)
        return symlink(path_destination(arena, file->path), path) == 0;
    FILE *copy = fopen(path, "wx");
    bool is_written = copy && fputs(file->earlier->text, copy) >= 0;
    return copy && fclose(copy) == 0 && is_written;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

bool inputs_with_earlier(Arena *arena, const BackendInputList *inputs, const OutputOptions *options,
                         void (*use)(void *context, const OutputOptions *options), void *context,
                         Diagnostics *diagnostics) {
    const char *temporary = getenv("TMPDIR");
    char *folder = arena_format(arena, "%s/isel-verify-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    bool is_made = mkdtemp(folder);
    bool is_whole = is_made;
    folder = arena_format(arena, "%s", is_made ? path_destination(arena, folder) : folder);
    VECTOR_EACH (input, inputs)
        is_whole =
            is_whole && place(arena, &input->file, arena_format(arena, "%s/%zu/%s", folder, input->root, input->tail));
    OutputOptions earlier = {.llvm_source = arena_format(arena, "%s/0", folder),
                             .tblgen = options->tblgen,
                             .workers = options->workers,
                             .directory = folder};
    for (size_t i = 0; i < options->includes.count; i++)
        VECTOR_PUSH(arena, &earlier.includes, arena_format(arena, "%s/%zu", folder, i + 1));
    if (is_whole)
        use(context, &earlier);
    else
        diagnostics_file_error(diagnostics, folder, "cannot write the revision's files here: %s", strerror(errno));
    if (is_made)
        nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return is_whole;
}
