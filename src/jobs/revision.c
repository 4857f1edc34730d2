#include "jobs/revision.h"

#include "base/child.h"
#include "base/paths.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static const double GIT_SECONDS = 300;
static const char CHANGES[] = "diff --no-renames --ignore-submodules";

// Runs git in the folder, with the words of `fixed` and then those of `more`. Returns its complaint, or NULL.
static const char *run_git(Arena *arena, const char *folder, const char *fixed, const StringList *more, Text *output) {
    Command command = {.output = child_create_file(NULL, 0)};
    const char *const start[] = {"git", "--literal-pathspecs", "--no-optional-locks", "-C", folder};
    StringList words = text_split(arena, fixed, " ");
    for (size_t i = 0; i < COUNT_OF(start); i++)
        VECTOR_PUSH(arena, &command.arguments, start[i]);
    VECTOR_EACH (word, &words)
        VECTOR_PUSH(arena, &command.arguments, *word);
    VECTOR_EACH (word, more)
        VECTOR_PUSH(arena, &command.arguments, *word);
    ChildResult result = child_run(arena, &(Child){.command = &command, .seconds = GIT_SECONDS});
    *output = files_peek(arena, arena_format(arena, "/proc/self/fd/%d", command.output), SIZE_MAX);
    close(command.output);
    if (result.succeeded)
        return NULL;
    return *result.output ? arena_string(arena, result.output, strcspn(result.output, "\n")) : result.ending;
}

static StringList one_word(Arena *arena, const char *word) {
    StringList list = {0};
    VECTOR_PUSH(arena, &list, word);
    return list;
}

static const char *without_newline(const Text *output) {
    return arena_string(output->arena, output->data, output->length - text_ends_with(output->data, "\n"));
}

bool revision_open(Arena *arena, const char *name, const char *path, Diagnostics *diagnostics, Revision *revision) {
    struct stat status;
    const char *resolved = path_destination(arena, path);
    const char *folder =
        stat(resolved, &status) == 0 && S_ISDIR(status.st_mode) ? resolved : path_folder(arena, resolved);
    if (getenv("GIT_DIR")) // As in a hook. git then takes the folder that it runs in for the working tree's top.
        folder = ".";
    Text top;
    Text tree;
    const char *complaint = child_find_program(arena, "git")
                                ? run_git(arena, folder, "rev-parse --show-toplevel", &(StringList){0}, &top)
                                : "there is no git in PATH";
    if (complaint) {
        diagnostics_file_error(diagnostics, path, "--since needs a git checkout: %s", complaint);
        return false;
    }
    StringList named = one_word(arena, arena_format(arena, "%s^{tree}", name));
    if (run_git(arena, folder, "rev-parse --verify --quiet --end-of-options", &named, &tree)) {
        diagnostics_file_error(diagnostics, path, "git has no revision '%s' here; a shallow clone may need to fetch it",
                               name);
        return false;
    }
    *revision = (Revision){arena, diagnostics, without_newline(&top), without_newline(&tree)};
    return true;
}

const char *revision_relative(const Revision *revision, const char *path) {
    const char *resolved = path_resolve(revision->arena, path);
    size_t length = strlen(revision->top);
    if (!resolved || !text_starts_with(resolved, revision->top) || !strchr("/", resolved[length]))
        return NULL;
    return resolved[length] ? resolved + length + 1 : ".";
}

static Text ask(const Revision *revision, const char *fixed, const StringList *more) {
    Text output;
    const char *complaint = run_git(revision->arena, revision->top, fixed, more, &output);
    if (complaint)
        diagnostics_file_error(revision->diagnostics, revision->top, "git failed: %s", complaint);
    return output;
}

static StringList ask_for_names(const Revision *revision, const char *command, const StringList *paths, Map *set) {
    Arena *arena = revision->arena;
    Text output = ask(revision, arena_format(arena, "%s -z --name-only %s --", command, revision->tree), paths);
    StringList names = {0};
    for (const char *name = output.data; name < output.data + output.length; name += strlen(name) + 1) {
        VECTOR_PUSH(arena, &names, name);
        map_put_string(arena, set, name, set);
    }
    return names;
}

// git does not look at a file that is marked assume-unchanged or skip-worktree, so any of those may have changed.
// entry = tag " " name
static void add_unwatched(const Revision *revision, const StringList *paths, Map *changed) {
    Text output = ask(revision, "ls-files -z -v --", paths);
    for (const char *entry = output.data; entry < output.data + output.length; entry += strlen(entry) + 1)
        if (islower((unsigned char)*entry) || *entry == 'S')
            map_put_string(revision->arena, changed, entry + strlen("S "), changed);
}

// Adds the repository's symbolic links that are followed on the way to the path, by their names in it.
static void add_links(const Revision *revision, const char *path, Map *seen, StringList *links) {
    Arena *arena = revision->arena;
    for (const char *end = path; *end;) {
        end = strchrnul(end + 1, '/');
        if (map_get_span(seen, path, (size_t)(end - path)))
            continue;
        const char *step = arena_string(arena, path, (size_t)(end - path));
        map_put_string(arena, seen, step, seen);
        char target[PATH_MAX] = "";
        const char *folder =
            readlink(step, target, sizeof target - 1) > 0 ? path_resolve(arena, path_folder(arena, step)) : NULL;
        if (!folder)
            continue;
        const char *within = revision_relative(revision, folder);
        if (within)
            VECTOR_PUSH(arena, links,
                        text_equal(within, ".") ? basename(step)
                                                : arena_format(arena, "%s/%s", within, basename(step)));
        add_links(revision, *target == '/' ? target : arena_format(arena, "%s/%s", folder, target), seen, links);
    }
}

static bool is_within(const char *name, const char *place) {
    return text_starts_with(name, place) && strchr("/", name[strlen(place)]);
}

// Where the links on the way to the files lead, if they have changed or stand in place of what the revision has.
static StringList relinked_places(const Revision *revision, const StringList *files) {
    Arena *arena = revision->arena;
    StringList links = {0};
    Map seen = {0};
    VECTOR_EACH (path, files)
        if (path_resolve(arena, *path))
            add_links(revision, *path, &seen, &links);
    StringList changes = links.count ? ask_for_names(revision, CHANGES, &links, &(Map){0}) : links;
    StringList places = {0};
    VECTOR_EACH (link, &links) {
        bool has_changed = false;
        VECTOR_EACH (name, &changes)
            has_changed |= is_within(*name, *link);
        const char *place =
            has_changed ? path_resolve(arena, arena_format(arena, "%s/%s", revision->top, *link)) : NULL;
        if (place)
            VECTOR_PUSH(arena, &places, place);
    }
    return places;
}

static bool is_relinked(Arena *arena, const char *path, const StringList *places) {
    const char *resolved = places->count ? path_resolve(arena, path) : NULL;
    VECTOR_EACH (place, places)
        if (resolved && is_within(resolved, *place))
            return true;
    return false;
}

static const Source *read_earlier(const Revision *revision, const RevisedFile *file) {
    Arena *arena = revision->arena;
    StringList blob = one_word(arena, arena_format(arena, "%s:%s", revision->tree, file->relative));
    Text bytes = ask(revision, "cat-file blob", &blob);
    return source_create(arena, file->path, bytes.data, bytes.length);
}

static bool has_ending(Arena *arena, const char *name, const char *endings) {
    StringList list = text_split(arena, endings, " ");
    VECTOR_EACH (ending, &list)
        if (strlen(name) >= strlen(*ending) && strcasecmp(name + strlen(name) - strlen(*ending), *ending) == 0)
            return true;
    return false;
}

// Whether files_find would have come to the file from one of the places, and not passed it over as hidden.
static bool is_found_from(const char *name, const StringList *places) {
    const char *last = basename(name);
    VECTOR_EACH (place, places) {
        size_t length = text_equal(*place, ".") ? 0 : strlen(*place);
        if (length && (!text_starts_with(name, *place) || name[length] != '/'))
            continue;
        const char *rest = name + length + (length > 0);
        bool is_hidden = text_starts_with(last, ".#") || text_starts_with(last, "._");
        for (; rest < last; rest = strchr(rest, '/') + 1)
            is_hidden |= *rest == '.';
        if (!is_hidden)
            return true;
    }
    return false;
}

RevisedFileList revision_compare(const Revision *revision, const StringList *paths, const char *endings,
                                 const StringList *files) {
    Arena *arena = revision->arena;
    StringList places = {0};
    VECTOR_EACH (path, paths)
        if (revision_relative(revision, *path))
            VECTOR_PUSH(arena, &places, revision_relative(revision, *path));
    Map tracked = {0};
    Map changed = {0};
    StringList changes = {0};
    if (places.count) {
        ask_for_names(revision, "ls-tree -r", &places, &tracked);
        changes = ask_for_names(revision, CHANGES, &places, &changed);
        add_unwatched(revision, &places, &changed);
    }
    StringList relinked = relinked_places(revision, files); // What a changed link leads to is new in that place.
    RevisedFileList list = {0};
    VECTOR_EACH (path, files) {
        RevisedFile file = {.path = *path, .relative = revision_relative(revision, *path)};
        bool is_newly_linked = is_relinked(arena, *path, &relinked);
        bool was_there = file.relative && map_get_string(&tracked, file.relative) && !is_newly_linked;
        file.is_foreign = !file.relative && !is_newly_linked;
        file.differs = !was_there || map_get_string(&changed, file.relative);
        file.earlier = was_there && file.differs ? read_earlier(revision, &file) : NULL;
        VECTOR_PUSH(arena, &list, file);
    }
    VECTOR_EACH (name, &changes) {
        RevisedFile file = {arena_format(arena, "%s/%s", revision->top, *name), *name, .differs = true,
                            .is_deleted = true};
        if (map_get_string(&tracked, *name) && has_ending(arena, *name, endings) && is_found_from(*name, &places) &&
            access(file.path, F_OK) != 0) {
            file.earlier = read_earlier(revision, &file);
            VECTOR_PUSH(arena, &list, file);
        }
    }
    return list;
}

// range = start ("," count)?
static const char *read_range(const char *text, unsigned *start, unsigned *count) {
    char *rest = NULL;
    *start = (unsigned)strtoul(text, &rest, 10);
    *count = *rest == ',' ? (unsigned)strtoul(rest + 1, &rest, 10) : 1;
    return rest;
}

// header = "@@ -" range " +" range
HunkList revision_hunks(const Revision *revision, const RevisedFile *file) {
    static const char HEADER[] = "\n@@ -";
    static const char DIFF[] = "diff -U0 --inter-hunk-context=0 --text --no-color --no-ext-diff --no-textconv";
    Arena *arena = revision->arena;
    StringList path = one_word(arena, file->relative);
    Text diff = ask(revision, arena_format(arena, "%s %s --", DIFF, revision->tree), &path);
    HunkList hunks = {0};
    for (const char *at = diff.data; (at = strstr(at, HEADER));) {
        Hunk hunk;
        at = read_range(at + strlen(HEADER), &hunk.earlier_start, &hunk.earlier_count);
        at = read_range(at + strspn(at, " +"), &hunk.start, &hunk.count);
        VECTOR_PUSH(arena, &hunks, hunk);
    }
    return hunks;
}
