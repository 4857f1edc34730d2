#include "base/paths.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

const char *path_resolve(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? arena_format(arena, "%s", resolved) : NULL;
}

const char *path_folder(Arena *arena, const char *path) {
    return dirname(arena_format(arena, "%s", path));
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
