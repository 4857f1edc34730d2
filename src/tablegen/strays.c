#include "tablegen/strays.h"

#include "base/map.h"
#include "base/paths.h"

// Past white space and comments.
static const char *next_token(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n");
        const char *end = text_starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
        if (!end && !text_starts_with(at, "//"))
            return at;
        at = end ? end + 2 : strchrnul(at, '\n');
    }
}

// include = "include" string. With a `#`, it is in a fragment of C++.
static StringList included_names(Arena *arena, const char *text) {
    static const char KEYWORD[] = "include";
    StringList names = {0};
    for (const char *at = text; (at = strstr(at, KEYWORD)); at++) {
        const char *name = next_token(at + strlen(KEYWORD));
        if (*name == '"' && (at == text || at[-1] != '#'))
            VECTOR_PUSH(arena, &names, arena_string(arena, name + 1, strcspn(name + 1, "\"\n")));
    }
    return names;
}

// NULL if there is no such file. A link is not the file that it leads to, as it may change by itself.
static const char *place_of(Arena *arena, const char *path) {
    const char *folder = path_resolve(arena, path) ? path_resolve(arena, path_folder(arena, path)) : NULL;
    return folder ? arena_format(arena, "%s/%s", folder, basename(path)) : NULL;
}

// In the order in which llvm-tblgen looks.
static StringList search_path(Arena *arena, const OutputOptions *options, const char *own) {
    StringList folders = {0};
    VECTOR_PUSH(arena, &folders, options->directory ? options->directory : ".");
    VECTOR_PUSH(arena, &folders, own);
    VECTOR_PUSH(arena, &folders, arena_format(arena, "%s/include", options->llvm_source));
    VECTOR_EACH (folder, &options->includes)
        VECTOR_PUSH(arena, &folders, *folder);
    return folders;
}

// The files that the name may lead to. The working folder's comes last, as another path to it says more.
static StringList files_named(Arena *arena, const char *name, const StringList *folders, const char **shadow) {
    StringList files = {0};
    for (size_t i = 1; *name != '/' && i < folders->count; i++) {
        const char *path = arena_format(arena, "%s/%s", folders->items[i], name);
        if (path_resolve(arena, path))
            VECTOR_PUSH(arena, &files, path);
    }
    const char *first = *name == '/' ? name : arena_format(arena, "%s/%s", folders->items[0], name);
    if (!path_resolve(arena, first))
        return files;
    if (files.count && !path_is_same_file(first, files.items[0]))
        *shadow = first;
    VECTOR_PUSH(arena, &files, first);
    return files;
}

static StringList included_files(Arena *arena, const OutputOptions *options, const char *backend, const char **shadow) {
    const char *own = arena_format(arena, "%s/lib/Target/%s", options->llvm_source, backend);
    StringList folders = search_path(arena, options, own);
    StringList reached = {0};
    Map seen = {0};
    for (size_t i = 0; i <= reached.count; i++) {
        const char *includer = i ? reached.items[i - 1] : arena_format(arena, "%s/%s.td", own, backend);
        Arena *scratch = arena_create();
        StringList names = included_names(arena, files_peek(scratch, includer, SIZE_MAX).data);
        arena_destroy(scratch);
        VECTOR_EACH (name, &names) {
            StringList files = files_named(arena, *name, &folders, shadow);
            VECTOR_EACH (path, &files) {
                const char *place = place_of(arena, *path);
                if (!place || map_get_string(&seen, place))
                    continue;
                map_put_string(arena, &seen, place, &seen);
                VECTOR_PUSH(arena, &reached, *path);
            }
        }
    }
    return reached;
}

StringList strays_find(Arena *arena, const OutputOptions *options, const char *backend,
                       const BackendInputList *inputs) {
    Map known = {0};
    VECTOR_EACH (input, inputs) {
        const char *place = place_of(arena, input->file.path);
        if (place)
            map_put_string(arena, &known, place, &known);
    }
    StringList included = included_files(arena, options, backend, &(const char *){NULL});
    StringList strays = {0};
    VECTOR_EACH (path, &included) {
        const char *place = place_of(arena, *path);
        if (!place || !map_get_string(&known, place))
            VECTOR_PUSH(arena, &strays, *path);
    }
    return strays;
}

const char *strays_find_shadow(Arena *arena, const OutputOptions *options, const char *backend) {
    const char *shadow = NULL;
    included_files(arena, options, backend, &shadow);
    return shadow;
}
