// The files of a git revision, beside those of the working tree. It runs `git`, and changes nothing in the repository.
#pragma once

#include "base/files.h"

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const char *top;  // Of the working tree, resolved.
    const char *tree; // The revision's hash.
} Revision;

// In the repository that holds the path. Returns false after reporting why there is no such revision.
bool revision_open(Arena *arena, const char *name, const char *path, Diagnostics *diagnostics, Revision *revision);
// From the top of the working tree, or NULL if the path leads elsewhere or nowhere.
const char *revision_relative(const Revision *revision, const char *path);

typedef struct {
    const char *path;     // As the user would spell it.
    const char *relative; // As revision_relative gives it.
    bool differs;         // So does a file that git does not know.
    bool is_deleted;
    const Source *earlier; // If it differs, and the revision has it.
    bool is_foreign;       // It is outside the repository, and no changed link leads to it. So it has no history.
} RevisedFile;

typedef VECTOR(RevisedFile) RevisedFileList;

// The `files`, which were found under the `paths`, and then those with one of the `endings` that only the revision has
// there. If git fails, that is reported.
RevisedFileList revision_compare(const Revision *revision, const StringList *paths, const char *endings,
                                 const StringList *files);

// Lines that take the place of others. Either count may be 0, and then its start is the line before.
typedef struct {
    unsigned earlier_start;
    unsigned earlier_count;
    unsigned start;
    unsigned count;
} Hunk;

typedef VECTOR(Hunk) HunkList;

// For a file that both have.
HunkList revision_hunks(const Revision *revision, const RevisedFile *file);
