#include "base/paths.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40,
};

const char *path_resolve(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? arena_format(arena, "%s", resolved) : NULL;
}

const char *path_from_here(Arena *arena, const char *path) {
    const char *here = path_resolve(arena, ".");
    const char *resolved = path_resolve(arena, path);
    if (!resolved || !here)
        return path;
    return strncmp(resolved, here, strlen(here)) == 0 && resolved[strlen(here)] == '/' ? resolved + strlen(here) + 1
                                                                                       : resolved;
}

const char *path_folder(Arena *arena, const char *path) {
    return dirname(arena_format(arena, "%s", path));
}

const char *path_destination(Arena *arena, const char *path) {
    char link[PATH_MAX];
    ssize_t length = 0;
    for (int i = 0; i < MOST_LINKS && (length = readlink(path, link, sizeof link)) > 0; i++)
        path = *link == '/' ? arena_string(arena, link, (size_t)length)
                            : arena_format(arena, "%s/%.*s", path_folder(arena, path), (int)length, link);
    const char *folder = path_folder(arena, path);
    const char *resolved = path_resolve(arena, path);
    if (resolved || errno != ENOENT || strcmp(folder, path) == 0)
        return resolved ? resolved : path;
    const char *name = basename(arena_format(arena, "%s", path));
    folder = path_destination(arena, folder);
    return strcmp(name, ".") == 0 ? folder : arena_format(arena, "%s/%s", folder, name);
}

static bool leads_to(const char *path, const struct stat *file) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == file->st_dev && status.st_ino == file->st_ino;
}

bool path_is_same_file(const char *path, const char *other) {
    struct stat status;
    return other && stat(other, &status) == 0 && leads_to(path, &status);
}

FILE *path_standard_stream(const char *path) {
    struct stat status;
    if (fstat(STDOUT_FILENO, &status) == 0 && leads_to(path, &status))
        return stdout;
    return fstat(STDERR_FILENO, &status) == 0 && leads_to(path, &status) ? stderr : NULL;
}

bool path_is_stream(const char *path) {
    struct stat status;
    return path_standard_stream(path) ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

bool path_is_irregular(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

bool path_make_folder(Arena *arena, const char *path) {
    struct stat status;
    if (stat(path, &status) == 0) {
        errno = ENOTDIR;
        return S_ISDIR(status.st_mode);
    }
    return errno == ENOENT && path_make_folder(arena, path_folder(arena, path)) &&
           (mkdir(path, 0777) == 0 || errno == EEXIST);
}
