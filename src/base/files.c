#include "base/files.h"

#include "base/map.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LARGEST_FILE_MIB = 64,
};

// Returns 0, or the cause as an errno value.
static int read_all(const char *path, size_t limit, Text *contents) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return errno;
    char buffer[1 << 16];
    struct stat status;
    int cause = fstat(fileno(file), &status) == 0 && (size_t)status.st_size > limit ? EFBIG : 0;
    while (!cause && !feof(file)) {
        text_append_span(contents, buffer, fread(buffer, 1, sizeof buffer, file));
        if (ferror(file))
            cause = errno;
        else if (contents->length > limit)
            cause = EFBIG;
    }
    fclose(file);
    return cause;
}

bool files_read_bytes(const char *path, unsigned limit_mib, Text *bytes, Diagnostics *diagnostics) {
    int cause = read_all(path, (size_t)limit_mib << 20, bytes);
    if (cause == EFBIG)
        diagnostics_file_error(diagnostics, path, "the file is larger than the limit of %u MiB", limit_mib);
    else if (cause)
        diagnostics_file_error(diagnostics, path, "cannot read the file: %s", strerror(cause));
    return !cause;
}

Source *files_read(Arena *arena, const char *path, Diagnostics *diagnostics) {
    Text contents = {.arena = arena_create()};
    Source *source = NULL;
    bool is_read = files_read_bytes(path, LARGEST_FILE_MIB, &contents, diagnostics);
    if (is_read && strlen(text_string(&contents)) != contents.length)
        diagnostics_file_error(diagnostics, path, "the file holds NUL bytes; save it as UTF-8 text");
    else if (is_read)
        source = source_create(arena, path, text_string(&contents), contents.length);
    arena_destroy(contents.arena);
    return source;
}

typedef struct {
    Arena *arena;
    StringList extensions;
    StringList found;
    Diagnostics *diagnostics;
    Map seen; // By device and inode, which ends cycles of links too.
    size_t repeats;
} Search;

static bool is_new(Search *search, const struct stat *status) {
    char *identity = arena_format(search->arena, "%jx:%jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
    if (map_get_string(&search->seen, identity)) {
        search->repeats++;
        return false;
    }
    map_put_string(search->arena, &search->seen, identity, identity);
    return true;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static void visit(Search *search, const char *path, bool named_by_user);

static void visit_folder(Search *search, const char *path) {
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_visible, alphasort);
    if (count < 0)
        diagnostics_file_error(search->diagnostics, path, "cannot read the folder: %s", strerror(errno));
    const char *separator = text_ends_with(path, "/") ? "" : "/";
    for (int i = 0; i < count; i++) {
        visit(search, arena_format(search->arena, "%s%s%s", path, separator, entries[i]->d_name), false);
        free(entries[i]);
    }
    free(entries);
}

static void visit(Search *search, const char *path, bool named_by_user) {
    bool wanted = named_by_user;
    VECTOR_EACH (extension, &search->extensions)
        wanted |= **extension == '.' && text_ends_with(path, *extension);
    struct stat status;
    if (stat(path, &status) != 0) {
        if (wanted)
            diagnostics_file_error(search->diagnostics, path, "cannot read the file: %s", strerror(errno));
    } else if (S_ISDIR(status.st_mode)) {
        if (is_new(search, &status))
            visit_folder(search, path);
    } else if (wanted && is_new(search, &status)) {
        VECTOR_PUSH(search->arena, &search->found, path);
    }
}

static size_t outcomes(const Search *search) {
    return search->found.count + search->repeats + search->diagnostics->errors.count;
}

StringList files_find(Arena *arena, const StringList *paths, const char *extension, Diagnostics *diagnostics) {
    Search search = {.arena = arena, .extensions = text_split(arena, extension, " "), .diagnostics = diagnostics};
    VECTOR_EACH (path, paths) {
        size_t before = outcomes(&search);
        visit(&search, *path, true);
        if (outcomes(&search) == before)
            diagnostics_file_error(diagnostics, *path, "the folder holds no %s files", extension);
    }
    return search.found;
}

static bool write_all(const char *path, const char *contents) {
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    bool written = fputs(contents, file) >= 0;
    return fclose(file) == 0 && written;
}

bool files_write(const char *path, const char *contents, Diagnostics *diagnostics) {
    const char *draft = arena_format(diagnostics->arena, "%s.%ld.tmp", path, (long)getpid());
    if (write_all(draft, contents) && rename(draft, path) == 0)
        return true;
    diagnostics_file_error(diagnostics, path, "cannot write the file: %s", strerror(errno));
    unlink(draft);
    return false;
}

SourceList files_embedded(Arena *arena, const char *prefix) {
    SourceList sources = {0};
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path; file++)
        if (text_starts_with(file->path, prefix))
            VECTOR_PUSH(arena, &sources,
                        source_create(arena, file->path, file->start, (size_t)(file->end - file->start)));
    return sources;
}

const char *files_embedded_text(Arena *arena, const char *path) {
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path; file++)
        if (text_equal(file->path, path))
            return source_create(arena, file->path, file->start, (size_t)(file->end - file->start))->text;
    fatal("%s is not compiled in", path);
}
