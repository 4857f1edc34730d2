// The files that a backend is made from, in the working tree and in a git revision.
#pragma once

#include "jobs/revision.h"
#include "tablegen/outputs.h"

typedef struct {
    RevisedFile file;
    size_t root;      // 0 for the sources, and from 1 for the folders of -I.
    const char *tail; // Its path within that.
} BackendInput;

typedef VECTOR(BackendInput) BackendInputList;

// `backend` is as for outputs_get. Without a revision, no file differs. Nor does one outside the repository.
BackendInputList inputs_find(Arena *arena, const OutputOptions *options, const char *backend, const Revision *revision);
// Each file once, without those of the other backends.
RevisedFileList inputs_own(Arena *arena, const BackendInputList *inputs, const char *backend);
// A hash of their names and of the texts that they have in the revision.
const char *inputs_earlier_digest(Arena *arena, const BackendInputList *inputs);
// It changes when one of those texts that is read from the working tree is written to, even if that is undone.
uint64_t inputs_stamp(const BackendInputList *inputs);

// Lays out the revision's files in a temporary folder, calls `use` with the options that lead there, and removes it.
// Returns false after reporting that the folder could not be made.
bool inputs_with_earlier(Arena *arena, const BackendInputList *inputs, const OutputOptions *options,
                         void (*use)(void *context, const OutputOptions *options), void *context,
                         Diagnostics *diagnostics);
